#include "opencl/opencl_engine.h"

#include <algorithm>
#include <array>
#include <cinttypes>

namespace gpucontext::opencl {

OpenclEngine::OpenclEngine(const OpenclDevice &device, const EngineOptions &options)
    : device(device), waitMode(options.waitMode) {
  traits.wantsPinnedMemory = traits.bouncesSmallReads = device.separateMemory;
  traits.storesBinaries = !device.cachesItself;
  if (auto *adopted = static_cast<cl_context>(options.adopted)) {
    const auto members = QUERY_LIST(cl_device_id, clGetContextInfo, adopted, CL_CONTEXT_DEVICES);
    if (std::ranges::count(members, device.handle) == 0)
      fail(GPUCTX_ERROR_WRONG_CONTEXT, "the cl_context does not hold %s", device.info.id);
    CALL(clRetainContext, adopted);
    context.reset(adopted);
  } else {
    const std::array<cl_context_properties, 3> properties = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform), 0};
    context = CREATE(clCreateContext, properties.data(), 1, &device.handle, nullptr, nullptr);
  }
}

Address OpenclEngine::allocate(uint64_t size) {
  if (!(device.info.flags & GPUCTX_DEVICE_REAL_ADDRESSES)) {
    cl_int result = CL_SUCCESS;
    Owned<cl_mem> memory(
        api.clCreateBuffer(context.get(), CL_MEM_READ_WRITE, size, nullptr, &result));
    if (result == CL_INVALID_BUFFER_SIZE || result == CL_MEM_OBJECT_ALLOCATION_FAILURE) return 0;
    check(result, "clCreateBuffer");
    return addresses.addMemory(std::move(memory), size);
  }
  // A driver may refuse to align to more than its largest type, of 128 bytes.
  constexpr uint64_t alignment = 256;
  void *pointer = api.clSVMAlloc(context.get(), CL_MEM_READ_WRITE, size, 0);
  if (addressOf(pointer) % alignment != 0) {
    api.clSVMFree(context.get(), pointer);
    size += alignment;
    pointer = api.clSVMAlloc(context.get(), CL_MEM_READ_WRITE, size, 0);
  }
  if (pointer) addresses.addShared(pointer, size);
  return roundUp(addressOf(pointer), alignment);
}

void OpenclEngine::free(Range range) noexcept {
  quietly([&] {
    const MemoryObject object = addresses.remove(range.base);
    if (!object.memory) api.clSVMFree(context.get(), pointerTo(object.base));
  });
}

Range OpenclEngine::wrap(void *native, uint64_t size) {
  auto *memory = static_cast<cl_mem>(native);
  if (QUERY(cl_context, clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != context.get())
    fail(GPUCTX_ERROR_WRONG_CONTEXT, "the cl_mem belongs to another context");
  if (QUERY(cl_mem_object_type, clGetMemObjectInfo, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    fail(GPUCTX_ERROR_INVALID, "the cl_mem is not a buffer");
  const uint64_t whole = QUERY(size_t, clGetMemObjectInfo, memory, CL_MEM_SIZE);
  if (size > whole)
    fail(GPUCTX_ERROR_OUT_OF_RANGE,
         "%" PRIu64 " bytes are out of range of a cl_mem of %" PRIu64 " bytes", size, whole);
  CALL(clRetainMemObject, memory);
  return {addresses.addMemory(Owned<cl_mem>(memory), whole), size ? size : whole};
}

// OpenCL has no call for this. Every vendor pins a mapped buffer of host memory.
void *OpenclEngine::allocatePinned(size_t size) {
  Owned<cl_mem> memory = CREATE(clCreateBuffer, context.get(),
                                CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr);
  const std::lock_guard lock(pinnedMutex);
  if (!mappingQueue) mappingQueue = CREATE(clCreateCommandQueue, context.get(), device.handle, 0);
  cl_int result = CL_SUCCESS;
  void *host =
      api.clEnqueueMapBuffer(mappingQueue.get(), memory.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                             0, size, 0, nullptr, nullptr, &result);
  check(result, "clEnqueueMapBuffer");
  pinned.emplace(host, std::move(memory));
  return host;
}

void OpenclEngine::freePinned(void *host) noexcept {
  const std::lock_guard lock(pinnedMutex);
  const auto found = pinned.find(host);
  if (found == pinned.end()) return free({addressOf(host), 0}); // from allocateCoherent
  api.clEnqueueUnmapMemObject(mappingQueue.get(), found->second.get(), host, 0, nullptr, nullptr);
  api.clFinish(mappingQueue.get());
  pinned.erase(found);
}

std::optional<CoherentMemory> OpenclEngine::allocateCoherent(size_t size) {
  constexpr cl_device_svm_capabilities needed =
      CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS;
  if ((device.sharing & needed) != needed) return std::nullopt;
  void *pointer = api.clSVMAlloc(
      context.get(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, size,
      0);
  if (!pointer) fail(GPUCTX_ERROR_OUT_OF_MEMORY, "clSVMAlloc has no room for %zu bytes", size);
  addresses.addShared(pointer, size);
  return CoherentMemory{pointer, addressOf(pointer)};
}

void *OpenclEngine::native(gpuctx_ownership ownership) {
  if (ownership == GPUCTX_RETAIN) CALL(clRetainContext, context.get());
  return context.get();
}

void *OpenclEngine::nativeMemory(Address address, gpuctx_ownership ownership, uint64_t &offset) {
  const AddressSpace::View view = addresses.view(context.get(), address);
  if (ownership == GPUCTX_RETAIN) CALL(clRetainMemObject, view.memory);
  offset = view.offset;
  return view.memory;
}

} // namespace gpucontext::opencl
