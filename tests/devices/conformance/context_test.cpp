#include "fixture.h"

#include <sys/wait.h>
#include <unistd.h>

using Contexts = OnDevice;

TEST_F(Contexts, DescribeTheirDevice) {
  EXPECT_STRNE(info.name, "");
  EXPECT_GE(info.compute_units, 1U);
  EXPECT_GE(info.max_threads, 1U);
  EXPECT_GE(info.max_grid[2], 65535U);
  EXPECT_GE(info.memory_bytes, info.max_allocation_bytes);
  EXPECT_EQ(info.warp_size, info.compute_capability ? 32U : 1U);
  EXPECT_EQ(has(GPUCTX_DEVICE_SHARED_MEMORY),
            info.backend == GPUCTX_MULTICORE || info.backend == GPUCTX_HOST);
}

TEST_F(Contexts, AreFoundByIdAsPeopleTypeIt) {
  std::string typed = std::string(" ") + info.id + "\r\n";
  typed[1] = static_cast<char>(std::toupper(typed[1]));
  gpuctx_device *device = nullptr;
  ASSERT_EQ(gpuctx_device_find(typed.c_str(), &device), GPUCTX_OK);
  EXPECT_EQ(device, gpuctx_context_device(context.get()));
  EXPECT_REFUSED(gpuctx_device_find((std::string(info.id) + "99").c_str(), &device),
                 GPUCTX_ERROR_UNAVAILABLE, info.id);
  EXPECT_REFUSED(gpuctx_device_find("abacus", &device), GPUCTX_ERROR_INVALID, "try cuda0");
  EXPECT_REFUSED(gpuctx_device_get(info.backend, 99, &device), GPUCTX_ERROR_UNAVAILABLE, "99");
  EXPECT_EQ(device, nullptr);
}

TEST_F(Contexts, LiveAsLongAsTheirObjects) {
  const gpuctx::Buffer buffer = upload(sequence(10));
  add(queue, buffer.at(), 10, 5);
  addKernel = {};
  context = {};
  EXPECT_EQ(download(buffer), sequence(10, 5));
}

TEST_F(Contexts, RefuseEachOthersObjects) {
  const gpuctx::Context other(otherDeviceId());
  const gpuctx::Buffer foreign(other, 64);
  const gpuctx::Kernel foreignKernel = testKernel(other, "add"),
                       kernel = testKernel(context, "add");
  int value = 0;
  EXPECT_REFUSED(gpuctx_write(queue.get(), foreign.at(), &value, 4, nullptr),
                 GPUCTX_ERROR_WRONG_CONTEXT, "the buffer belongs to another context");
  const gpuctx_launch_config config = gpuctx::line(1);
  const gpuctx_argument arguments[] = {gpuctx::argument(foreign), gpuctx::argument(uint64_t{1}),
                                       gpuctx::argument(1)};
  EXPECT_REFUSED(gpuctx_launch(queue.get(), foreignKernel.get(), &config, arguments, 3, nullptr),
                 GPUCTX_ERROR_WRONG_CONTEXT, "the kernel");
  EXPECT_REFUSED(gpuctx_launch(queue.get(), kernel.get(), &config, arguments, 3, nullptr),
                 GPUCTX_ERROR_WRONG_CONTEXT, "the buffer");
  gpuctx_address address = 0;
  EXPECT_REFUSED(gpuctx_allocate(other.get(), queue.get(), 8, &address), GPUCTX_ERROR_WRONG_CONTEXT,
                 "the queue");
}

TEST_F(Contexts, WorkSideBySideOnOneThread) {
  for (const std::string &id : {std::string(info.id), otherDeviceId()}) {
    const gpuctx::Context other(id);
    const gpuctx::Queue otherQueue(other);
    const gpuctx::Kernel otherAdd = testKernel(other, "add");
    const gpuctx::Buffer here = upload(Ints{0}), there(other, 4);
    otherQueue.fill(there.at(), 100, 1);
    for (int round = 0; round < 10; ++round) {
      add(queue, here.at(), 1, 1);
      otherQueue.launch(otherAdd, gpuctx::line(1), there, uint64_t{1}, 2);
    }
    int result = 0;
    otherQueue.read(&result, there.at(), 4, gpuctx::blocking);
    EXPECT_EQ(result, 120);
    EXPECT_EQ(download(here), Ints{10});
  }
}

TEST_F(Contexts, GiveTheSameResultsInEachWaitMode) {
  for (const gpuctx_wait_mode mode : {GPUCTX_WAIT_SPIN, GPUCTX_WAIT_BLOCK}) {
    gpuctx_context_options options{};
    options.wait_mode = mode;
    addKernel = {};
    context = gpuctx::Context(deviceId(), options);
    queue = gpuctx::Queue(context);
    const gpuctx::Buffer buffer = upload(sequence(1000));
    add(queue, buffer.at(), 1000, 1);
    queue.mark().wait();
    add(queue, buffer.at(), 1000, 1);
    EXPECT_EQ(download(buffer), sequence(1000, 2));
  }
}

TEST_F(Contexts, RefuseNullsAndBadOptions) {
  gpuctx_queue *made = nullptr;
  EXPECT_REFUSED(gpuctx_queue_create(nullptr, 0, &made), GPUCTX_ERROR_INVALID, "context is null");
  EXPECT_REFUSED(gpuctx_queue_create(context.get(), 0, nullptr), GPUCTX_ERROR_INVALID, "null");
  EXPECT_REFUSED(gpuctx_queue_create(context.get(), 64, &made), GPUCTX_ERROR_INVALID, "flags");
  gpuctx_context *opened = nullptr;
  gpuctx_context_options options{};
  EXPECT_REFUSED(gpuctx_context_open(info.id, &options, &opened), GPUCTX_ERROR_INVALID,
                 "struct_size");
  options.struct_size = sizeof options;
  options.threads = 1U << 20;
  EXPECT_REFUSED(gpuctx_context_open(info.id, &options, &opened), GPUCTX_ERROR_INVALID, "limit");
}

TEST_F(Contexts, GiveAForkedChildAnErrorNotAHang) {
  gpuctx::Buffer buffer = upload(sequence(1000));
  add(queue, buffer.at(), 1000, 1);
  const pid_t child = fork();
  if (child == 0) {
    const bool refused = gpuctx_queue_finish(queue.get()) == GPUCTX_ERROR_FORKED;
    buffer = {};
    queue = {};
    gpuctx_context *fresh = nullptr;
    const gpuctx_status status = gpuctx_context_open(info.id, nullptr, &fresh);
    _exit(refused && status == (onCpu() ? GPUCTX_OK : GPUCTX_ERROR_FORKED) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(download(buffer), sequence(1000, 1));
}

TEST_F(Contexts, LetTheProcessExitWithWorkStillQueued) {
  const auto leave = [&] {
    const gpuctx::Buffer buffer = upload(Ints(300'000));
    static auto *const result = new Ints(300'000);
    // PoCL compiles a kernel at its first launch, on a thread that does not survive the exit.
    add(queue, buffer.at(), result->size(), 1);
    queue.finish();
    for (int round = 0; round < 20; ++round) {
      add(queue, buffer.at(), result->size(), 1);
      queue.read(result->data(), buffer.at(), buffer.size());
    }
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "");
}
