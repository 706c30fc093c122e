#include "fixture.h"

#include "compute/code_objects.h"
#include "device/device.h"

#include <cuda.h>
#include <standin.h>

// Which device and which code a program gets, with both stand-ins loaded. Each case is a process,
// since the choice is made once.
namespace offramp::test {
namespace {

void exitWith(bool holds) { std::exit(holds ? 0 : 2); }

#define EXPECT_ALONE(statement, pattern) EXPECT_EXIT(statement, testing::ExitedWithCode(0), pattern)

bool runsOnOpencl(int number) {
  return acc_get_device_type() == acc_device_opencl &&
         acc_get_device_num(acc_device_opencl) == number;
}

TEST(Choice, ADriverThatDoesNotStartIsNamed) {
  EXPECT_ALONE(
      (standin_fail("cuInit", 1, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH), exitWith(runsOnOpencl(0))),
      "NVIDIA's driver does not start, so the program runs on opencl\n.*cuInit");
  EXPECT_ALONE((standin_fail("cuInit", 1, CUDA_ERROR_NO_DEVICE), exitWith(runsOnOpencl(0))), "^$");
}

TEST(Choice, AProgramWithDoublesPassesOverAGpuWithout) {
  const auto choose = [] {
    setenv("STANDIN_MIXED", "1", 1);
    standin_fail("cuInit", 1, CUDA_ERROR_NO_DEVICE);
    static const offramp_code_object code{
        OFFRAMP_FORMAT_OPENCL_C, 0, OFFRAMP_CODE_DOUBLE, 0, nullptr, "", 0};
    static offramp_image image{};
    image.abi_version = OFFRAMP_ABI_VERSION;
    image.objects = &code;
    image.object_count = 1;
    offramp_register_image(&image);
    exitWith(runsOnOpencl(1));
  };
  EXPECT_ALONE(choose(), "^$");
}

TEST(Choice, RadeonNamesTheAmdGpus) {
  const auto bySetting = [] {
    setenv("STANDIN_MIXED", "1", 1);
    setenv("ACC_DEVICE_TYPE", "Radeon", 1);
    exitWith(runsOnOpencl(1) && acc_get_num_devices(acc_device_radeon) == 1);
  };
  const auto byRoutine = [](int number) {
    setenv("STANDIN_MIXED", "1", 1);
    acc_set_device_num(number, acc_device_radeon);
    const gpuctx_device_info &info =
        *gpuctx_device_describe(findDevice(deviceTypes[GPUCTX_OPENCL], 1).handle);
    exitWith(runsOnOpencl(1) && acc_get_device_num(acc_device_radeon) == 0 &&
             info.warp_size == 64 && info.max_grid[0] * uint64_t{info.max_threads} <= UINT32_MAX);
  };
  EXPECT_ALONE(bySetting(), "^$");
  EXPECT_ALONE(byRoutine(0), "^$");
  EXPECT_STOPS(byRoutine(1), "no radeon device 1");
}

TEST(Choice, PtxTakesThePlaceOfRefusedMachineCode) {
  const auto launch = [] {
    static const std::array<char, 128> noCode{};
    static offramp_image image{
        OFFRAMP_ABI_VERSION,
        90,
        ".version 7.8\n.target sm_70\n.address_size 64\n.visible .entry refused() {}",
        nullptr,
        noCode.data(),
        noCode.size(),
        nullptr,
        nullptr,
        0};
    const ImageProgram program =
        buildProgram(*findDevice(deviceTypes[GPUCTX_CUDA], 0).start(), image,
                     {OFFRAMP_FORMAT_CUBIN, 90, 0, 0, nullptr, noCode.data(), noCode.size()});
    exitWith(program.handle != nullptr);
  };
  EXPECT_ALONE(launch(), "^$");
}

TEST(Choice, AMisspeltSettingIsNamed) {
  const auto startWith = [](const char *name) {
    setenv(name, "1", 1);
    exitWith(acc_get_device_type() == acc_device_nvidia);
  };
  EXPECT_ALONE(startWith("OFFRAMP_PROFLIE"), "did you mean OFFRAMP_PROFILE");
  EXPECT_ALONE(startWith("offramp_log"), "did you mean OFFRAMP_LOG");
  EXPECT_ALONE(startWith("OFFRAMP_ROOT"), "^$");
}

} // namespace
} // namespace offramp::test
