#include "fixture.h"

#include "base/error.h"
#include "device/device.h"

#include <offramp/replay.h>
#include <standin.h>

#include <sys/wait.h>
#include <unistd.h>

// Makes each driver call of a scenario fail in turn, on the stand-in that ACC_DEVICE_TYPE selects.
namespace offramp::test {
namespace {

constexpr int noCallFailed = 3;
constexpr int wrongData = 4;
constexpr int size = 70000;

// The stand-in's kernels do nothing, so a transfer is the only thing that changes these.
std::vector<int> sent = counting(size, 1);
std::vector<int> received(size);
std::array<int, 3> small = {1, 2, 3};

bool dataIsWhole() {
  return sent == counting(size, 1) && small == std::array{1, 2, 3} &&
         (received == sent || received == std::vector<int>(size));
}

void scenario() {
  int *pointer = sent.data();
  int sum = 5;
  HandRegion region({section(OFFRAMP_COPY, "sent", pointer, 0, size).attaching(&pointer),
                     whole(OFFRAMP_COPY, "first", small[0]), whole(OFFRAMP_COPY, "last", small[2]),
                     whole(OFFRAMP_FIRSTPRIVATE, "middle", small[1]),
                     whole(OFFRAMP_COPYIN, "pointer", pointer)});
  region.request.gang_scratch = 16;
  region.pointer("pointer", pointer, updates, 0)
      .scalar("sum", sum, updates)
      .taking(OFFRAMP_PARAMETER_SCRATCH)
      .taking(OFFRAMP_PARAMETER_STATUS);
  region.run();
  region.run(1);
  acc_wait_async(1, 2);
  void *block = nullptr;
  while (!block) block = acc_malloc(size * sizeof(int));
  acc_memcpy_to_device_async(block, sent.data(), size * sizeof(int), 2);
  acc_memcpy_from_device_async(received.data(), block, size * sizeof(int), 2);
  acc_async_test(2);
  acc_wait_all();
  acc_free(block);
  HandRegion idle;
  offramp_record_begin(3);
  idle.run(3);
  offramp_recording *recording = offramp_record_end(3);
  offramp_replay(recording, acc_async_sync);
  offramp_free_recording(recording);
  acc_shutdown(acc_device_current);
  if (received != sent || sum != 5) _exit(wrongData);
}

[[noreturn]] void runFailing(uint64_t call) {
  alarm(20);
  std::atexit([] {
    if (!dataIsWhole()) _exit(wrongData);
    if (!standin_failed()) _exit(noCallFailed);
  });
  standin_fail(nullptr, call, 0);
  scenario();
  if (standin_live(nullptr) != 0) std::fprintf(stderr, "leaked: %s", standin_live_report());
  std::exit(0);
}

TEST(Faults, EachDriverCallFailsWithAClearErrorOrIsDoneWithout) {
  int stops = 0;
  uint64_t call = 1;
  for (;; ++call) {
    testing::internal::CaptureStderr();
    pid_t child = fork();
    if (child == 0) runFailing(call);
    int status = 0;
    waitpid(child, &status, 0);
    std::string errors = testing::internal::GetCapturedStderr();
    SCOPED_TRACE(testing::Message() << "call " << call << ": " << errors);
    ASSERT_TRUE(WIFEXITED(status)) << "signal " << WTERMSIG(status);
    if (WEXITSTATUS(status) == 1) {
      ++stops;
      EXPECT_THAT(errors, testing::ContainsRegex("^offramp: error: .*\n  in "));
      continue;
    }
    EXPECT_EQ(errors, "");
    if (WEXITSTATUS(status) == noCallFailed) break;
    ASSERT_EQ(WEXITSTATUS(status), 0);
  }
  EXPECT_GT(stops, 30);
  std::printf("%d of %d failing calls stopped the program\n", stops, static_cast<int>(call - 1));
}

TEST(Faults, ADeviceWhoseStartFailedCanBeStartedAgain) {
  Directive declared(OFFRAMP_DECLARE, {whole(OFFRAMP_COPYIN, "small", small)});
  offramp_register_declare(&declared.site, declared.values.data());
  Device &device = findDevice(*findDeviceType(acc_get_device_type()), 0);
  int refusals = 0;
  for (uint64_t call = 1; !device.running(); ++call) {
    standin_fail(nullptr, call, 0);
    try {
      device.start();
      if (standin_failed()) device.shutDown();
    } catch (const Error &) {
      ++refusals;
      EXPECT_EQ(standin_live(nullptr), 0U) << standin_failed() << standin_live_report();
    }
  }
  standin_fail(nullptr, 0, 0);
  EXPECT_GT(refusals, 2);
  EXPECT_EQ(deviceCopy(small), small);
  offramp_unregister_declare(&declared.site);
}

TEST(Faults, OnceTheDriverHasGoneWaitingAndDeletingAreHarmless) {
  if (acc_get_device_type() != acc_device_nvidia) GTEST_SKIP() << "only CUDA shuts itself down";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto late = [] {
    void *block = acc_malloc(8);
    acc_copyin_async(&small, sizeof small, 1);
    acc_copyin(sent.data(), 8);
    standin_shut_down(1);
    acc_wait_all();
    acc_delete(&small, sizeof small);
    acc_free(block);
    std::fputs("harmless\n", stderr);
    acc_update_self(sent.data(), 8);
  };
  EXPECT_STOPS(late(), "harmless\nofframp: error: cannot copy 8 bytes");
}

} // namespace
} // namespace offramp::test
