#pragma once

#include <cstdint>
#include <functional>
#include <pthread.h>

namespace gpucontext {

/// The cores that this process may run on.
uint32_t usableCores();

/// A thread with a stack big enough for kernels' private arrays, which std::thread cannot ask for.
/// It leaves the application's signals to the application's threads. Destruction joins it.
class Thread {
public:
  Thread(const char *name, std::function<void()> body);
  Thread(const Thread &) = delete;
  Thread &operator=(const Thread &) = delete;
  ~Thread();

private:
  std::function<void()> body;
  pthread_t handle{};
};

} // namespace gpucontext
