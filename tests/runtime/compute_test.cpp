#include "fixture.h"

#include <offramp/replay.h>

#include <atomic>
#include <thread>

namespace offramp::test {
namespace {

using testing::ElementsAre;
using Compute = OnDevice;
using SeparateCompute = OnSeparateMemory;

class KernelCompute : public OnDevice {
  void SetUp() override {
    if (acc_get_device_type() == acc_device_host) GTEST_SKIP() << "the host launches no kernel";
  }
};

void addOne(Words words) { *words.address<int>(0) += 1; }

TEST_F(Compute, APointerMayLieFarOutsideItsSection) {
  std::vector<int> a = counting(1003);
  int *p = a.data();
  HandRegion({section(OFFRAMP_COPY, "p[1000:2]", p, 1000, 2)})
      .pointer("p", p, updates, 0)
      .doing([](Words words) { words.address<int>(0)[1001] *= 2; })
      .run();
  EXPECT_EQ(a[1001], 2002);
}

TEST_F(Compute, APointerWithNoClauseHasItsExactReachCopied) {
  std::vector<int> a = counting(4);
  int *p = a.data();
  HandRegion()
      .pointer("p", p, updates)
      .reaching(4, 12)
      .doing([](Words words) { words.address<int>(0)[2] += words.address<int>(0)[1]; })
      .run();
  EXPECT_THAT(a, ElementsAre(0, 1, 3, 3));
}

TEST_F(SeparateCompute, APointerWithNoClauseFindsItsMapping) {
  std::vector<int> a = counting(4);
  int *p = &a[1];
  int *unused = a.data() + 100;
  acc_copyin(a.data(), 16);
  HandRegion region;
  region.pointer("p", p, updates).pointer("unused", unused, 0).doing(addOne).run();
  EXPECT_EQ(deviceCopy(a[1]), 2);
  EXPECT_EQ(a[1], 1);
  EXPECT_LE(region.measurements, 1);
}

TEST_F(SeparateCompute, ABiasedPointerWithNoClauseFindsItsMappingByItsReach) {
  std::vector<int> a = counting(8);
  int *p = a.data();
  acc_copyin(&a[4], 8);
  HandRegion()
      .pointer("p", p, updates)
      .reaching(8, 32, false)
      .doing([](Words words) { words.address<int>(0)[5] = 50; })
      .run();
  EXPECT_EQ(deviceCopy(a[5]), 50);
}

TEST_F(SeparateCompute, AnImplicitClauseUsesThePartThatIsPresent) {
  std::array<int, 8> a{};
  acc_copyin(&a[2], 8);
  HandRegion({whole(OFFRAMP_COPY, "a", a).with(OFFRAMP_ITEM_IMPLICIT)})
      .object("a", a, writes, 0)
      .doing([](Words words) { words.address<int>(0)[3] = 30; })
      .run();
  EXPECT_EQ(deviceCopy(a[3]), 30);
  EXPECT_FALSE(acc_is_present(&a, sizeof a));
}

TEST_F(SeparateCompute, AnImplicitClausePicksThePartThatTheRegionReaches) {
  std::array<int, 8> a{};
  acc_copyin(&a[0], 16);
  acc_copyin(&a[4], 16);
  HandRegion({whole(OFFRAMP_COPY, "a", a).with(OFFRAMP_ITEM_IMPLICIT)})
      .object("a", a, writes, 0)
      .reaching(20, 24)
      .doing([](Words words) { words.address<int>(0)[5] = 50; })
      .run();
  EXPECT_EQ(deviceCopy(a[5]), 50);
}

TEST_F(SeparateCompute, AStructWhoseMembersWereMappedApartWorksAsOne) {
  struct Pair {
    std::array<int, 4> in;
    std::array<int, 100> gap;
    std::array<int, 4> out;
  } pair{{1, 2, 3, 4}, {}, {}};
  acc_create(&pair.out, 16);
  acc_copyin(&pair.in, 16);
  pair.in = {};
  HandRegion({whole(OFFRAMP_COPY, "pair", pair).with(OFFRAMP_ITEM_IMPLICIT)})
      .object("pair", pair, updates, 0)
      .doing([](Words words) { words.address<Pair>(0)->out = words.address<Pair>(0)->in; })
      .run();
  EXPECT_THAT(deviceCopy(pair.out), ElementsAre(1, 2, 3, 4));
}

TEST_F(Compute, AnImplicitCopyComesBackIfAnotherNameWritesIt) {
  std::array<int, 2> a = {4, 0};
  int *p = &a[1];
  HandRegion({whole(OFFRAMP_COPY, "a", a).with(OFFRAMP_ITEM_IMPLICIT)})
      .object("a", a, reads, 0)
      .pointer("p", p, writes)
      .doing([](Words words) { *words.address<int>(3) = *words.address<int>(0); })
      .run();
  EXPECT_EQ(a[1], 4);
}

TEST_F(Compute, WhatIsNotChangedIsNotWrittenSinceItMayBeAConstant) {
  static const std::array<int, 2> table = {4, 5};
  static const int literal = 3;
  int sum = 0;
  HandRegion({whole(OFFRAMP_COPY, "table", table).with(OFFRAMP_ITEM_IMPLICIT)})
      .object("table", table, reads, 0)
      .scalar("literal", literal, updates)
      .scalar("sum", sum, updates)
      .doing([](Words words) {
        *words.address<int>(6) = words.address<int>(0)[1] + *words.address<int>(3);
      })
      .run();
  EXPECT_EQ(sum, 8);
}

TEST_F(Compute, AsyncRegionsAccumulateInAScalarThatALaterOneReads) {
  int sum = 1;
  int seen = 0;
  HandRegion add;
  add.scalar("sum", sum, updates).doing(addOne);
  for (int i = 0; i < 5; ++i) add.run(1);
  HandRegion read;
  read.scalar("sum", sum, reads)
      .scalar("seen", seen, writes)
      .doing([](Words words) { *words.address<int>(3) = words.value<int>(2); })
      .run(1);
  acc_wait(1);
  EXPECT_EQ(sum, 6);
  EXPECT_EQ(seen, 6);
}

TEST_F(SeparateCompute, APresentScalarIsReadAndWrittenOnTheDevice) {
  int x = 1;
  int seen = 0;
  acc_copyin(&x, sizeof x);
  HandRegion().scalar("x", x, updates).doing(addOne).run();
  HandRegion().scalar("x", x, reads).doing([&](Words words) { seen = words.value<int>(2); }).run();
  EXPECT_EQ(x, 1);
  EXPECT_EQ(seen, 2);
}

TEST_F(KernelCompute, FirstprivateIsCopiedWhenTheRegionIsQueued) {
  std::vector<int> a(5000, 7);
  int *p = a.data();
  int seen = 0;
  HandRegion region({section(OFFRAMP_FIRSTPRIVATE, "p[1:4999]", p, 1, 4999)});
  region.pointer("p", p, reads, 0)
      .doing([&](Words words) { seen = words.address<int>(0)[4999]; })
      .run(1);
  a[4999] = 8;
  acc_wait(1);
  EXPECT_EQ(seen, 7);
}

TEST_F(KernelCompute, CaptureMakesACopyEvenOnSharedMemory) {
  int x = 1;
  Directive(OFFRAMP_DATA, {whole(OFFRAMP_COPY, "x", x).with(OFFRAMP_ITEM_CAPTURE)}).around([&] {
    x = 100;
    HandRegion({whole(OFFRAMP_PRESENT, "x", x)}).object("x", x, updates, 0).doing(addOne).run();
  });
  EXPECT_EQ(x, 2);
}

TEST_F(KernelCompute, ArgumentsAreDisjointOnlyIfTheirRangesAreKnownApart) {
  std::vector<int> a = counting(8);
  int *p = a.data();
  acc_copyin(p, 32);
  auto disjoint = [&](int *q, bool measurable, uint8_t promise = 0) {
    HandRegion region;
    region.code.wants_disjoint = 1;
    region.pointer("p", p, writes | promise).reaching(0, 16).pointer("q", q, reads);
    if (measurable) region.reaching(0, 16);
    region.run();
    return region.disjoint;
  };
  EXPECT_TRUE(disjoint(p + 4, true));
  EXPECT_FALSE(disjoint(p + 3, true));
  EXPECT_FALSE(disjoint(p + 4, false));
  EXPECT_TRUE(disjoint(p + 4, false, OFFRAMP_ACCESS_RESTRICT));
  std::vector<int> b = counting(4);
  acc_copyin(b.data(), 16);
  EXPECT_EQ(disjoint(b.data(), false), !sharedMemory());
}

TEST_F(KernelCompute, ScratchStartsWithAZeroHeaderAsItGrows) {
  for (uint64_t bytes : {uint64_t{16}, uint64_t{1} << 20, uint64_t{40} << 20, uint64_t{16}}) {
    HandRegion region;
    region.request.gang_scratch = bytes;
    region.taking(OFFRAMP_PARAMETER_SCRATCH)
        .doing([&](Words words) {
          char *scratch = words.address<char>(0);
          EXPECT_EQ(std::count(scratch, scratch + OFFRAMP_SCRATCH_HEADER, 0),
                    OFFRAMP_SCRATCH_HEADER);
          scratch[OFFRAMP_SCRATCH_HEADER] = scratch[OFFRAMP_SCRATCH_HEADER + bytes - 1] = 1;
        })
        .run();
  }
}

TEST_F(Compute, CodeKnowsWhichDeviceItIsOn) {
  acc_device_t type = acc_get_device_type();
  std::array<int, 3> answers{};
  HandRegion region;
  region.doing([&](Words) {
    answers = {acc_on_device(type), acc_on_device(acc_device_host),
               acc_on_device(acc_device_not_host)};
  });
  region.run();
  EXPECT_THAT(answers, ElementsAre(1, type == acc_device_host, type != acc_device_host));
  offramp_compute_options onHost{{}, 0, 0, OFFRAMP_COMPUTE_ON_HOST};
  region.run(acc_async_sync, &onHost);
  EXPECT_THAT(answers, ElementsAre(type == acc_device_host, 1, 0));
}

TEST_F(SeparateCompute, DataOutlivesTheAsyncWorkThatUsesIt) {
  int x = 1;
  HandRegion region({whole(OFFRAMP_PRESENT, "x", x)});
  region.object("x", x, updates, 0).doing(addOne);
  Directive(OFFRAMP_DATA, {whole(OFFRAMP_COPY, "x", x)}).around([&] { region.run(3); });
  EXPECT_EQ(x, 2);
}

TEST_F(SeparateCompute, RegionsOnTwoQueuesDoNotDetachEachOthersPointer) {
  std::array<int, 2> cells = {5, 6};
  int *holder = cells.data();
  acc_copyin(&cells, sizeof cells);
  acc_copyin(static_cast<void *>(&holder), sizeof holder);
  std::atomic<int> attached = 0;
  void *expected = acc_deviceptr(&cells);
  HandRegion region({whole(OFFRAMP_PRESENT, "holder", holder),
                     whole(OFFRAMP_PRESENT, "cells", cells).attaching(&holder)});
  region.object("holder", holder, reads, 0).doing([&](Words words) {
    attached += *words.address<void *>(0) == expected;
  });
  for (int i = 0; i < 40; ++i) region.run(i % 2);
  acc_wait_all();
  EXPECT_EQ(attached, 40);
  acc_copyout(static_cast<void *>(&holder), sizeof holder);
  EXPECT_EQ(holder, cells.data());
}

TEST_F(KernelCompute, ARecordingRunsOnlyWhenReplayedAndOnAnyQueue) {
  int x = 0;
  int total = 0;
  acc_copyin(&x, sizeof x);
  HandRegion step({whole(OFFRAMP_PRESENT, "x", x)});
  step.object("x", x, updates, 0)
      .scalar("total", total, updates)
      .taking(OFFRAMP_PARAMETER_SCRATCH)
      .doing([](Words words) { *words.address<int>(3) += ++*words.address<int>(0); });
  offramp_record_begin(1);
  step.run(1);
  step.run(1);
  offramp_recording *recording = offramp_record_end(1);
  acc_wait_all();
  EXPECT_EQ(total, 0);
  offramp_replay(recording, 1);
  offramp_replay(recording, 2);
  offramp_replay(recording, acc_async_sync);
  offramp_free_recording(recording);
  EXPECT_EQ(deviceCopy(x), 6);
  EXPECT_EQ(total, 21);
}

TEST_F(Compute, SixteenThreadsMixMappingsLaunchesWaitsAndDeviceSwitches) {
  static const std::vector<int> table = counting(300000);
  static std::array<int, 4> common = {1, 2, 3, 4};
  struct Shared {
    int *cells = common.data();
  } shared;
  int devices = std::min(acc_get_num_devices(acc_device_current), 2);
  std::vector<std::thread> threads;
  threads.reserve(16);
  for (int id = 0; id < 16; ++id)
    threads.emplace_back([&, id] {
      int own = 0;
      int sum = 0;
      const int *p = table.data();
      HandRegion region({whole(OFFRAMP_PRESENT, "own", own),
                         section(OFFRAMP_COPYIN, "table", const_cast<int *>(p), 0, 300000),
                         whole(OFFRAMP_COPYIN, "shared", shared),
                         whole(OFFRAMP_COPYIN, "shared.cells", common).attaching(&shared.cells)});
      region.object("own", own, updates, 0)
          .pointer("p", p, reads, 1)
          .object("shared", shared, reads, 2)
          .scalar("sum", sum, updates)
          .doing([](Words words) {
            *words.address<int>(9) +=
                words.address<int>(3)[299999] + words.address<Shared>(6)->cells[3];
            addOne(words);
          });
      for (int round = 1; round <= 30; ++round) {
        acc_set_device_num((id + round) % devices, acc_device_current);
        int async = round % 3 == 0 ? acc_async_sync : id % 5;
        acc_copyin_async(&own, sizeof own, async);
        region.run(async);
        acc_copyout_async(&own, sizeof own, async);
        acc_free(acc_malloc(100));
        round % 2 ? acc_wait(async) : acc_wait_all();
        ASSERT_EQ(own, round);
        ASSERT_EQ(sum, round * 300003);
      }
    });
  for (std::thread &thread : threads) thread.join();
  EXPECT_EQ(acc_is_present(table.data(), 1), sharedMemory());
}

} // namespace
} // namespace offramp::test
