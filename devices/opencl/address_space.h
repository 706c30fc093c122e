#pragma once

#include "core/backend.h"
#include "opencl/driver.h"

#include <atomic>
#include <map>
#include <mutex>

namespace gpucontext::opencl {

/// One allocation: shared virtual memory at its real address, or a cl_mem at a made-up one.
struct MemoryObject {
  Address base;
  uint64_t size;
  cl_mem memory; // null for shared virtual memory
};

/// The objects at one moment, in order. A stream keeps one, so that launches take no shared lock.
struct MemorySnapshot {
  /// The object that holds `address` or ends there, or null.
  const MemoryObject *find(Address address) const;

  uint64_t version = 0;
  std::vector<MemoryObject> objects;
  std::vector<void *> sharedPointers;
};

/// The allocations of a context.
class AddressSpace {
public:
  void addShared(void *pointer, uint64_t size);
  Address addMemory(Owned<cl_mem> memory, uint64_t size);
  /// Returns the object that held `address`, whose cl_mem is then released.
  MemoryObject remove(Address address);

  void refresh(std::shared_ptr<const MemorySnapshot> &snapshot) {
    if (!snapshot || snapshot->version != version.load(std::memory_order_acquire))
      snapshot = takeSnapshot();
  }

  struct View {
    cl_mem memory;
    size_t offset;
  };
  /// `address` as a cl_mem, made on first use for shared virtual memory.
  View view(cl_context context, Address address);

private:
  struct Entry {
    MemoryObject object;
    Owned<cl_mem> memory;
  };

  std::shared_ptr<const MemorySnapshot> takeSnapshot();
  std::map<Address, Entry>::iterator holding(Address address);

  std::mutex mutex;
  std::map<Address, Entry> entries;
  std::atomic<uint64_t> version{1};
  std::shared_ptr<const MemorySnapshot> latest;
  // No pointer has these bits, so the host faults on a made-up address.
  Address nextMadeUp = Address{0x4c} << 56;
};

} // namespace gpucontext::opencl
