#include "core/support/thread.h"

#include "core/backend.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sched.h>
#include <sys/resource.h>
#include <thread>

namespace gpucontext {
namespace {

// What works on the main thread must work on a worker. Untouched pages cost nothing.
size_t stackBytes() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  return roundUp(std::clamp<uint64_t>(limit.rlim_cur, 64 * miB, 512 * miB), miB);
}

} // namespace

uint32_t usableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

Thread::Thread(const char *name, std::function<void()> body) : body(std::move(body)) {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGUSR2})
    sigaddset(&blocked, number);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes());
  const auto start = [](void *self) -> void * {
    static_cast<Thread *>(self)->body();
    return nullptr;
  };
  const int error = pthread_create(&handle, &attributes, start, this);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error != 0) fail(GPUCTX_ERROR_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(error));
  pthread_setname_np(handle, name);
}

Thread::~Thread() { pthread_join(handle, nullptr); }

} // namespace gpucontext
