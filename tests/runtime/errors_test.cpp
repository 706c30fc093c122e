#include "fixture.h"

#include <acc_callback.h>
#include <offramp/replay.h>

#include <sys/wait.h>
#include <unistd.h>

namespace offramp::test {
namespace {

using Errors = OnSeparateMemory;
std::array<int, 100> data;

void enter(const Clause &clause) { Directive(OFFRAMP_ENTER_DATA, {clause}).run(); }
Clause slice(offramp_action action, const char *text, int64_t lower, int64_t length) {
  return section(action, text, data.data(), lower, length);
}

TEST_F(Errors, AbsentDataIsNamedWithItsLineItsNeighboursAndARemedy) {
  enter(slice(OFFRAMP_COPYIN, "a[0:10]", 0, 10));
  EXPECT_STOPS(HandRegion({slice(OFFRAMP_PRESENT, "a[20:5]", 20, 5)}).run(),
               "'a\\[20:5\\]' is not present.*hand.c:10.*20 bytes.*ends 40 bytes before it: "
               "'a\\[0:10\\]'.*mapped at hand.c:10.*enter data copyin\\(a\\[20:5\\]\\)");
}

TEST_F(Errors, AScalarThatCodeCannotUseInPlaceMustHaveOneName) {
  int x = 0;
  HandRegion region;
  region.directive.site.construct = OFFRAMP_KERNELS;
  region.scalar("x", x, updates).scalar("twin", x, reads);
  EXPECT_STOPS(region.run(), "writes 'x', and also reaches it as 'twin'");

  int *alias = &x;
  HandRegion throughPointer;
  throughPointer.directive.site.construct = OFFRAMP_KERNELS;
  throughPointer.scalar("x", x, reads).pointer("alias", alias, writes).reaching(0, sizeof x);
  EXPECT_STOPS(throughPointer.run(), "'x', and also reaches it as 'alias' through a pointer");
}

TEST_F(Errors, PartlyPresentDataNamesWhatItOverlaps) {
  enter(slice(OFFRAMP_COPYIN, "a[0:10]", 0, 10));
  EXPECT_STOPS(enter(slice(OFFRAMP_COPYIN, "a[5:10]", 5, 10)),
               "partly present.*bytes 0 to 19 are in 'a\\[0:10\\]'");
  EXPECT_STOPS(acc_update_self(data.data(), 44), "partly present.*acc_update_self");
  EXPECT_STOPS(acc_delete(data.data(), 44), "partly present");
}

TEST_F(Errors, DataOnAnotherDeviceIsPointedOut) {
  acc_copyin(&data, sizeof data);
  acc_set_device_num(1, acc_device_current);
  EXPECT_STOPS(acc_update_self(&data, sizeof data), "it is present on emulated device 0");
}

TEST_F(Errors, APointerThatNeedsAClauseIsNamed) {
  int *p = data.data();
  EXPECT_STOPS(HandRegion().pointer("weights", p, reads).run(),
               "uses 'weights'.*copy\\(weights\\[0:n\\]\\)");
  EXPECT_STOPS(HandRegion().pointer("p", p, reads).reaching(0, 8, false).run(), "uses 'p'");
  EXPECT_STOPS(
      HandRegion({}, OFFRAMP_SITE_DEFAULT_PRESENT).pointer("p", p, reads).reaching(0, 8).run(),
      "uses 'p'");
}

TEST_F(Errors, AnEmptySectionDoesNotExcuseASureAccess) {
  int *p = data.data();
  HandRegion({slice(OFFRAMP_COPY, "p[0:0]", 0, 0)})
      .pointer("p", p, reads, 0)
      .reaching(0, 8, false)
      .run();
  EXPECT_STOPS(HandRegion({slice(OFFRAMP_COPY, "p[0:0]", 0, 0)})
                   .pointer("p", p, reads, 0)
                   .reaching(0, 8)
                   .run(),
               "uses 'p'");
}

TEST_F(Errors, ARegionMayNotSurelyLeaveThePartThatIsPresent) {
  acc_copyin(&data, 40);
  EXPECT_STOPS(HandRegion({whole(OFFRAMP_COPY, "data", data).with(OFFRAMP_ITEM_IMPLICIT)})
                   .object("data", data, reads, 0)
                   .reaching(0, 44)
                   .run(),
               "'data' is only partly present");
}

TEST_F(Errors, BadSectionsAndShapesAreRefusedAtOnce) {
  EXPECT_STOPS(enter(slice(OFFRAMP_CREATE, "a[0:n]", 0, -1)),
               "'a\\[0:n\\]' has a negative length, -1");
  EXPECT_STOPS(enter(slice(OFFRAMP_CREATE, "a[0:n]", 0, INT64_MAX)), "overflow");
  EXPECT_STOPS(enter(slice(OFFRAMP_CREATE, "a[k:1]", INT64_MAX, 1)), "overflow");
  EXPECT_STOPS(enter(section<int>(OFFRAMP_COPYIN, "p[0:1]", nullptr, 0, 1)), "null pointer");
  EXPECT_STOPS(acc_copyin(&data, SIZE_MAX), "overflows");
  offramp_compute_options none{{0, 1, 1}, 0, 0, OFFRAMP_COMPUTE_NUM_GANGS};
  EXPECT_STOPS(HandRegion().run(acc_async_sync, &none), "num_gangs is 0, but must be positive");
  auto hugePrivate = [] {
    HandRegion region;
    region.request.gang_scratch = uint64_t{1} << 55;
    region.taking(OFFRAMP_PARAMETER_SCRATCH).run();
  };
  EXPECT_STOPS(hugePrivate(), "out of memory.*private and reduction copies");
}

TEST_F(Errors, BadArgumentsOfRoutinesAreCaught) {
  auto *block = static_cast<char *>(acc_malloc(64));
  EXPECT_STOPS(acc_free(block + 8), "acc_malloc.*acc_free.*8 bytes into a block of 64 bytes");
  EXPECT_STOPS((acc_free(block), acc_free(block)), "has been freed");
  EXPECT_STOPS((acc_map_data(&data, block, 8), acc_free(block)), "call acc_unmap_data first");
  EXPECT_STOPS(acc_map_data(&data, block, sizeof data), "past the end");
  EXPECT_STOPS((acc_create(&data, 4), acc_map_data(&data, block, 8)), "present already");
  EXPECT_STOPS((acc_create(&data, 4), acc_unmap_data(&data)), "not mapped by acc_map_data");
  EXPECT_STOPS(acc_memcpy_to_device(&data, block, 4), "destination.* is not an address on");
  EXPECT_STOPS(acc_memcpy_device(block, block + 4, 8), "overlap");
  EXPECT_STOPS(acc_attach(nullptr), "null");
  EXPECT_STOPS(acc_wait(-7), "-7 is not an async value.*acc_wait");
  EXPECT_STOPS(acc_set_device_num(9999, acc_device_current), "no emulated device 9999");
  EXPECT_STOPS(acc_set_device_type(acc_device_radeon), "no radeon device");
  EXPECT_STOPS(acc_init(static_cast<acc_device_t>(77)), "77 is not a type of device");
}

TEST_F(Errors, AFailedAssertionNamesItsKernelAlsoWhenAsync) {
  HandRegion region;
  region.taking(OFFRAMP_PARAMETER_STATUS).doing([](Words words) {
    *words.address<offramp_status>(0) = {OFFRAMP_FAILED_ASSERT, 42};
  });
  EXPECT_STOPS(region.run(), "assertion failed.*line 42.*kernel hand from hand.c:11");
  EXPECT_STOPS((region.run(5), acc_wait(5)), "assertion failed.*acc_wait.*hand.c:11, on queue 5");
  EXPECT_STOPS((region.run(5), exit(0)), "assertion failed.*the end of the program");
}

TEST_F(Errors, CodeForALaterAbiIsRefused) {
  Directive directive(OFFRAMP_WAIT, {});
  directive.site.abi_version = 99;
  EXPECT_STOPS(directive.run(), "version 99 of Offramp's ABI");
}

TEST_F(Errors, AReplayChecksThatItsDataIsStillPresent) {
  enter(whole(OFFRAMP_COPYIN, "data", data));
  HandRegion region({whole(OFFRAMP_PRESENT, "data", data)});
  offramp_record_begin(1);
  region.run(1);
  EXPECT_STOPS(acc_wait(1), "while it is being recorded");
  offramp_recording *recording = offramp_record_end(1);
  acc_delete(&data, sizeof data);
  EXPECT_STOPS(offramp_replay(recording, 1),
               "'data', mapped at hand.c:10, which has been unmapped");
  offramp_free_recording(recording);
  EXPECT_STOPS(offramp_record_end(1), "not being recorded");
}

TEST_F(Errors, TheErrorCallbackComesFirstAndDestructorsStayHarmless) {
  auto fail = [] {
    acc_callback_register(
        acc_ev_error,
        [](acc_callback_info *, acc_event_info *event, acc_api_info *) {
          std::fprintf(stderr, "code %d\n", event->error_event.error_code);
        },
        acc_reg);
    std::atexit([] {
      acc_wait_all();
      acc_delete(&data, 4);
      std::fputs("handler ran\n", stderr);
    });
    acc_update_self(&data, 4);
  };
  EXPECT_STOPS(fail(), "code 10\nofframp: error.*handler ran");
}

TEST_F(Errors, AChildForkedAfterTheStartMayWaitAndDeleteButNotWork) {
  auto inChild = [] {
    acc_copyin(&data, 4);
    if (fork() == 0) {
      alarm(20);
      acc_wait_all();
      acc_delete(&data, 4);
      std::fputs("harmless\n", stderr);
      acc_copyin(&data, 4);
      _exit(0);
    }
    int status = 0;
    wait(&status);
    acc_update_self(&data, 4);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 2);
  };
  EXPECT_STOPS(inChild(), "harmless.*forked after a device had started");
}

/// The settings are read once, so these start a process of their own, with no fixture.
void withSetting(const char *name, const char *value, const std::function<void()> &body) {
  setenv(name, value, 1);
  body();
  std::exit(0);
}

TEST(Limits, AtTheMemoryLimitThePoolIsTrimmedAndThenAllocationFails) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto fill = [] {
    static std::array<char, 40 << 20> first, second;
    acc_free(acc_malloc(50 << 20));
    enter(whole(OFFRAMP_CREATE, "first", first));
    if (!acc_malloc(40 << 20)) std::fputs("null\n", stderr);
    enter(whole(OFFRAMP_CREATE, "second", second));
  };
  EXPECT_STOPS(withSetting("OFFRAMP_MEMORY_LIMIT", "64 MiB", fill),
               "null.*out of memory.*41943040 bytes.*'second'.*OFFRAMP_MEMORY_LIMIT is 64.0 "
               "MiB.*largest.*'first'");
}

TEST(Limits, ABadSettingStopsTheProgramAtItsFirstCall) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_STOPS(withSetting("OFFRAMP_LOG", "everything", acc_wait_all),
               "OFFRAMP_LOG is 'everything'");
  EXPECT_STOPS(withSetting("ACC_DEVICE_NUM", "50", acc_get_device_type),
               "no emulated device 50.*ACC_DEVICE_NUM");
  EXPECT_STOPS(withSetting("ACC_PROFLIB", "absent.so", acc_wait_all), "ACC_PROFLIB: absent.so");
  EXPECT_STOPS(withSetting("OFFRAMP_TRACE", "/dev/null/trace", acc_wait_all),
               "cannot write OFFRAMP_TRACE");
}

TEST(Limits, AutoGivesEachLocalRankADeviceInTurn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto report = [] {
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "5", 1);
    std::exit(acc_get_device_num(acc_device_current) == 5 % acc_get_num_devices(acc_device_current)
                  ? 7
                  : 0);
  };
  EXPECT_EXIT(withSetting("ACC_DEVICE_NUM", "auto", report), testing::ExitedWithCode(7), "");
}

} // namespace
} // namespace offramp::test
