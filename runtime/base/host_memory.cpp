#include "base/host_memory.h"

#include "base/handles.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace offramp {
namespace {

/// Has the system read a byte of each page. Where it is not allowed to, the answer is no.
bool hasGuardPage(uintptr_t host, uint64_t size) {
  const auto pageSize = static_cast<uintptr_t>(getpagesize());
  std::array<iovec, 64> pages{};
  std::array<char, 64> bytes{};
  for (uintptr_t next = host; next < host + size;) {
    size_t count = 0;
    for (; count < pages.size() && next < host + size; next = (next & -pageSize) + pageSize)
      pages[count++] = {pointerTo(next), 1};
    const iovec into{bytes.data(), count};
    const ssize_t read = process_vm_readv(getpid(), &into, 1, pages.data(), count, 0);
    if (read != static_cast<ssize_t>(count)) return read >= 0 || errno == EFAULT;
  }
  return false;
}

} // namespace

bool hostRangeExists(uintptr_t host, uint64_t size) {
  uintptr_t page = host & -static_cast<uintptr_t>(getpagesize());
  return msync(pointerTo(page), host + size - page, MS_ASYNC) == 0;
}

bool isReadable(uintptr_t host, uint64_t size, uint64_t margin) {
  margin = std::min(margin, size);
  return hostRangeExists(host, size) &&
         (margin == 0 ||
          (!hasGuardPage(host, margin) && !hasGuardPage(host + size - margin, margin)));
}

} // namespace offramp
