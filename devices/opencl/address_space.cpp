#include "opencl/address_space.h"

#include <algorithm>
#include <cinttypes>

namespace gpucontext::opencl {

const MemoryObject *MemorySnapshot::find(Address address) const {
  const auto after = std::ranges::upper_bound(objects, address, {}, &MemoryObject::base);
  if (after == objects.begin()) return nullptr;
  const MemoryObject &object = *std::prev(after);
  return address - object.base <= object.size ? &object : nullptr;
}

void AddressSpace::addShared(void *pointer, uint64_t size) {
  const std::lock_guard lock(mutex);
  entries.emplace(addressOf(pointer), Entry{{addressOf(pointer), size, nullptr}, nullptr});
  ++version;
}

Address AddressSpace::addMemory(Owned<cl_mem> memory, uint64_t size) {
  const std::lock_guard lock(mutex);
  const MemoryObject object{nextMadeUp, size, memory.get()};
  nextMadeUp += roundUp(size, miB) + miB;
  entries.emplace(object.base, Entry{object, std::move(memory)});
  ++version;
  return object.base;
}

std::map<Address, AddressSpace::Entry>::iterator AddressSpace::holding(Address address) {
  auto entry = entries.upper_bound(address);
  if (entry != entries.begin()) --entry;
  if (entry == entries.end() || address - entry->first >= entry->second.object.size)
    fail(GPUCTX_ERROR_NOT_FOUND, "%#" PRIx64 " is not memory of this OpenCL context", address);
  return entry;
}

MemoryObject AddressSpace::remove(Address address) {
  const std::lock_guard lock(mutex);
  const auto entry = holding(address);
  const MemoryObject object = entry->second.object;
  entries.erase(entry);
  ++version;
  return object;
}

AddressSpace::View AddressSpace::view(cl_context context, Address address) {
  const std::lock_guard lock(mutex);
  auto &[object, memory] = holding(address)->second;
  if (!memory)
    memory = CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, object.size,
                    pointerTo(object.base));
  return {memory.get(), address - object.base};
}

std::shared_ptr<const MemorySnapshot> AddressSpace::takeSnapshot() {
  const std::lock_guard lock(mutex);
  if (latest && latest->version == version) return latest;
  auto snapshot = std::make_shared<MemorySnapshot>();
  snapshot->version = version;
  for (const auto &[base, entry] : entries) {
    snapshot->objects.push_back(entry.object);
    if (!entry.object.memory) snapshot->sharedPointers.push_back(pointerTo(base));
  }
  return latest = std::move(snapshot);
}

} // namespace gpucontext::opencl
