// The allocation functions of files compiled with -gpu=managed, and the C library's functions
// through which any other code may release their blocks.
#include "entry/managed/pool.h"

#include "base/handles.h"

#include <offramp/abi.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <new>

namespace offramp {
namespace {

const ManagedSlab *slabOf(void *block) { return managedRanges.find(addressOf(block)); }

void *allocateAligned(size_t alignment, size_t size) {
  if (size > SIZE_MAX / 2) return nullptr;
  // Every size class from eight times a power of two on is a multiple of it.
  const size_t padded = alignment <= 16        ? size
                        : size < 8 * alignment ? std::bit_ceil(std::max(size, alignment))
                                               : size;
  if (alignment <= ManagedSlab::granule)
    if (void *block = managed::allocate(padded); block || !managed::usesHostHeap()) return block;
  return alignment <= 16 ? std::malloc(size) : memalign(alignment, size);
}

void *orNoMemory(void *block) {
  if (!block) errno = ENOMEM;
  return block;
}

/// The definition that this library hides. Null while the search itself calls it.
template <class Function> Function *hidden(std::atomic<Function *> &known, const char *name) {
  static __thread bool isSearching __attribute__((tls_model("initial-exec"))) = false;
  if (Function *found = known.load(std::memory_order_relaxed); found || isSearching) return found;
  isSearching = true;
  known = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
  isSearching = false;
  return known;
}

std::atomic<void (*)(void *)> nextFree;
std::atomic<void *(*)(void *, size_t)> nextRealloc;
std::atomic<size_t (*)(void *)> nextUsableSize;

} // namespace

OFFRAMP_PUBLIC void *offramp_managed_malloc(size_t size) {
  return orNoMemory(allocateAligned(1, size));
}

OFFRAMP_PUBLIC void *offramp_managed_calloc(size_t count, size_t size) {
  size_t bytes = 0;
  void *block = __builtin_mul_overflow(count, size, &bytes) ? nullptr : allocateAligned(1, bytes);
  return block ? std::memset(block, 0, bytes) : orNoMemory(block);
}

OFFRAMP_PUBLIC void *offramp_managed_aligned_alloc(size_t alignment, size_t size) {
  return orNoMemory(allocateAligned(alignment, size));
}

OFFRAMP_PUBLIC int offramp_managed_posix_memalign(void **block, size_t alignment, size_t size) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void *)) return EINVAL;
  void *made = allocateAligned(alignment, size);
  if (made) *block = made;
  return made ? 0 : ENOMEM;
}

OFFRAMP_PUBLIC void *offramp_managed_realloc(void *block, size_t size) {
  if (!block) return offramp_managed_malloc(size);
  const ManagedSlab *slab = slabOf(block);
  if (!slab) return hidden(nextRealloc, "realloc")(block, size);
  if (size <= slab->blockSize && size > slab->blockSize / 2) return block;
  void *moved = size == 0 ? nullptr : offramp_managed_malloc(size);
  if (moved) std::memcpy(moved, block, std::min<size_t>(size, slab->blockSize));
  if (moved || size == 0) managed::release(block, *slab);
  return moved;
}

OFFRAMP_PUBLIC void offramp_managed_free(void *block) {
  if (const ManagedSlab *slab = slabOf(block))
    managed::release(block, *slab);
  else if (auto *next = hidden(nextFree, "free"))
    next(block);
}

OFFRAMP_PUBLIC void *offramp_managed_aligned_new(size_t size, size_t alignment) {
  if (void *block = allocateAligned(alignment, size)) return block;
  throw std::bad_alloc();
}

OFFRAMP_PUBLIC void *offramp_managed_new(size_t size) {
  if (void *block = managed::allocate(size)) return block;
  if (!managed::usesHostHeap()) throw std::bad_alloc();
  return operator new(size);
}

OFFRAMP_PUBLIC void offramp_managed_delete(void *block) {
  const ManagedSlab *slab = slabOf(block);
  slab ? managed::release(block, *slab) : operator delete(block);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
OFFRAMP_PUBLIC void free(void *block) noexcept { offramp_managed_free(block); }

OFFRAMP_PUBLIC void *realloc(void *block, size_t size) noexcept {
  return slabOf(block) ? offramp_managed_realloc(block, size)
                       : hidden(nextRealloc, "realloc")(block, size);
}

OFFRAMP_PUBLIC size_t malloc_usable_size(void *block) noexcept {
  const ManagedSlab *slab = slabOf(block);
  return slab ? slab->blockSize : hidden(nextUsableSize, "malloc_usable_size")(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// Flang's runtime allocates too, so offramp-flang links with --wrap=malloc.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
OFFRAMP_PUBLIC void *__wrap_malloc(size_t size) { return offramp_managed_malloc(size); }

} // namespace offramp
