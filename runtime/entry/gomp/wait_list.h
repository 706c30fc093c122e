#pragma once

#include "device/ordering.h"

#include <cstdarg>

namespace offramp::gomp {

/// The async and wait clauses of a directive, whose queues GCC passes as variable arguments.
class WaitList {
public:
  int async = acc_async_sync;

  void read(int count, va_list &arguments) {
    for (int i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized, clang-analyzer-security.VAList)
      int queue = va_arg(arguments, int);
      // This is how GCC writes a wait clause with no argument.
      if (queue == acc_async_noval)
        all = true;
      else
        queues.push_back(queue);
    }
  }
  void waitForAll() { all = true; }

  offramp_order order() const {
    return {async, all ? OFFRAMP_WAIT_ALL : static_cast<int32_t>(queues.size()), queues.data(),
            OFFRAMP_NO_DEVICE_NUM, 0};
  }

private:
  std::vector<int32_t> queues;
  bool all = false;
};

} // namespace offramp::gomp
