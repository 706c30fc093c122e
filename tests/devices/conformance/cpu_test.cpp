#include "fixture.h"

#include <atomic>
#include <cmath>
#include <latch>
#include <set>
#include <thread>

class CpuDevice : public OnDevice {
protected:
  void SetUp() override {
    if (!onCpu()) GTEST_SKIP() << "not a CPU back end";
    gpuctx_context_options options{};
    options.threads = 4;
    context = gpuctx::Context(deviceId(), options);
    queue = gpuctx::Queue(context);
  }
  /// Calls body(block) for each block, and waits.
  template <class Body>
  void forEachBlock(const gpuctx::Queue &on, uint64_t blocks, const Body &body) {
    const auto call = [](const void *parameters, const uint64_t block[3], const uint64_t[3]) {
      (**static_cast<const Body *const *>(parameters))(block[0]);
    };
    const gpuctx_argument argument = gpuctx::argument(reinterpret_cast<uintptr_t>(&body));
    const gpuctx_launch_config config = gpuctx::line(blocks);
    gpuctx::check(gpuctx_launch(on.get(), gpuctx::Kernel(context, call, "body").get(), &config,
                                &argument, 1, &gpuctx::blocking));
  }
};

TEST_F(CpuDevice, RunsOneBlockOnTheCallingThread) {
  std::thread::id runner;
  forEachBlock(queue, 1, [&](uint64_t) { runner = std::this_thread::get_id(); });
  EXPECT_EQ(runner, std::this_thread::get_id());
}

TEST_F(CpuDevice, StartsEachThreadOnTheSameBlocksEachTime) {
  const uint32_t threads = context.info().compute_units;
  if (info.backend == GPUCTX_MULTICORE) {
    EXPECT_EQ(threads, 4U);
  }
  std::vector<std::thread::id> runners[2];
  for (auto &each : runners) {
    each.resize(threads);
    std::latch together(threads);
    forEachBlock(queue, 2 * each.size(), [&](uint64_t block) {
      if (block % 2 != 0) return;
      together.arrive_and_wait();
      each[block / 2] = std::this_thread::get_id();
    });
  }
  EXPECT_EQ(runners[0], runners[1]);
  EXPECT_EQ(std::set(runners[0].begin(), runners[0].end()).size(), threads);
}

TEST_F(CpuDevice, LetsAThreadThatHasEndedHelpOneThatIsHeldUp) {
  const uint64_t threads = context.info().compute_units;
  if (threads == 1) GTEST_SKIP() << "there is one thread";
  std::latch secondRan(1);
  std::thread::id runners[2];
  forEachBlock(queue, 2 * threads, [&](uint64_t block) {
    if (block >= 2) return std::this_thread::sleep_for(std::chrono::milliseconds(1));
    runners[block] = std::this_thread::get_id();
    block == 0 ? secondRan.wait() : secondRan.count_down();
  });
  EXPECT_NE(runners[0], runners[1]);
}

TEST_F(CpuDevice, RunsEachBlockOnceEvenFromInsideAKernel) {
  for (const uint64_t blocks : {2, 3, 5, 1001}) {
    std::vector<std::atomic<int>> runs(blocks * 3);
    forEachBlock(queue, 3, [&](uint64_t outer) {
      forEachBlock(gpuctx::Queue(context), blocks,
                   [&](uint64_t inner) { ++runs[outer * blocks + inner]; });
    });
    EXPECT_TRUE(
        std::ranges::all_of(runs, [](const std::atomic<int> &count) { return count == 1; }));
  }
}

TEST_F(CpuDevice, HasRoomForBigPrivateArraysOnItsOwnThreads) {
  if (info.backend == GPUCTX_HOST) GTEST_SKIP() << "host has no threads of its own";
  std::atomic<int> result{0};
  const auto call = [](void *out) {
    volatile char big[32 << 20];
    for (size_t at = sizeof big; at > 0; at -= 4096) big[at - 1] = 1;
    *static_cast<std::atomic<int> *>(out) = big[4095] == 1;
    static_cast<std::atomic<int> *>(out)->notify_one();
  };
  gpuctx::check(gpuctx_call(queue.get(), call, &result, nullptr));
  result.wait(0);
  queue.finish();
  EXPECT_EQ(result, 1);
}

TEST_F(CpuDevice, ReportsAKernelThatThrowsAndCarriesOn) {
  EXPECT_THAT(
      [&] {
        forEachBlock(queue, 4, [](uint64_t block) {
          if (block == 3) throw std::logic_error("block 3");
        });
      },
      testing::ThrowsMessage<gpuctx::Error>("block 3"));
  EXPECT_EQ(download(upload(Ints{1})), Ints{1});
}

TEST_F(CpuDevice, EmulatedExposesMissingUpdates) {
  if (info.backend != GPUCTX_EMULATED) GTEST_SKIP() << "not an emulated device";
  for (int round = 0; round < 2; ++round) {
    const gpuctx_address block = allocate(64, queue.get());
    EXPECT_TRUE(std::isnan(download<double>(gpuctx_at(block), 8)[7]));
    queue.fill(gpuctx_at(block), 1.0, 8);
    gpuctx::check(gpuctx_free(context.get(), queue.get(), block));
  }
  int onHost = 0;
  EXPECT_REFUSED(gpuctx_read(queue.get(), &onHost, gpuctx_at(reinterpret_cast<uintptr_t>(&onHost)),
                             4, nullptr),
                 GPUCTX_ERROR_NOT_FOUND, "not in a live allocation");
}

TEST_F(CpuDevice, WrapsHostMemoryAndHasNoNativeHandles) {
  Ints values = sequence(4);
  gpuctx::Buffer wrapped;
  gpuctx::check(gpuctx_buffer_wrap(context.get(), values.data(), 16, wrapped.out()));
  add(queue, wrapped.at(), 4, 1);
  queue.finish();
  EXPECT_EQ(values, sequence(4, 1));
  void *native = nullptr;
  EXPECT_REFUSED(gpuctx_queue_native(queue.get(), GPUCTX_BORROW, &native), GPUCTX_ERROR_UNSUPPORTED,
                 "no native");
}
