#include "entry/gomp/read_only.h"

#include <link.h>
#include <span>

namespace offramp::gomp {

bool isReadOnly(uintptr_t address) {
  auto holdsIt = [](dl_phdr_info *object, size_t, void *wanted) -> int {
    uintptr_t offset = *static_cast<uintptr_t *>(wanted) - object->dlpi_addr;
    for (const ElfW(Phdr) &segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (offset - segment.p_vaddr < segment.p_memsz &&
          (segment.p_type == PT_GNU_RELRO ||
           (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))))
        return 1;
    return 0;
  };
  return dl_iterate_phdr(holdsIt, &address) != 0;
}

} // namespace offramp::gomp
