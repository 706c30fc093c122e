// The stand-in libOpenCL's devices, contexts and memory: two GPUs like those of NVIDIA's platform.
#include "opencl_handles.h"

#include <CL/cl_ext.h>
#include <array>

using namespace standin;

namespace {

_cl_device_id devices[deviceCount] = {{0}, {1}};

Side onHost(const void *address) {
  return {static_cast<char *>(const_cast<void *>(address)), 0, 0,
          findAllocation(address) != nullptr};
}

Side inBuffer(cl_command_queue queue, cl_mem memory, size_t offset) {
  if (live(memory).context != live(queue).context) violation("a cl_mem of another context");
  if (offset >= memory->size) violation("an offset past the end of a cl_mem");
  return {memory->bytes.get() + offset, 0, 0, true};
}

Side pitched(Side side, const size_t *origin, const size_t *extent, size_t row, size_t slice) {
  if (row < extent[0] || slice < row * extent[1] || slice % row != 0) violation("a bad pitch");
  return {side.start + origin[0] + origin[1] * row + origin[2] * slice, row, slice,
          side.mustBeAllocated};
}

cl_int enqueue(cl_command_queue queue, cl_bool blocking, Work work, cl_mem first = nullptr,
               cl_mem second = nullptr) {
  live(queue).timeline->add(
      [work = std::move(work), held = std::array{first ? first->bytes : nullptr,
                                                 second ? second->bytes : nullptr}] { work(); });
  if (blocking) queue->timeline->finish();
  return CL_SUCCESS;
}

cl_mem makeMemory(cl_context context, std::shared_ptr<char> bytes, size_t size) {
  auto *memory = new _cl_mem;
  memory->context = context;
  memory->bytes = std::move(bytes);
  memory->size = size;
  return memory;
}

} // namespace

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *platforms, cl_uint *count) {
  ENTER;
  if (count) *count = 1;
  if (platforms) *platforms = reinterpret_cast<cl_platform_id>(devices);
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t size, void *value,
                         size_t *actual) {
  ENTER;
  return Answer{size, value, actual}.text("Stand-in platform");
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint room, cl_device_id *list,
                      cl_uint *count) {
  ENTER;
  if (count) *count = deviceCount;
  for (cl_uint index = 0; list && index < room; ++index) list[index] = &devices[index];
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void *value,
                       size_t *actual) {
  ENTER;
  const bool isMixed = setting("STANDIN_MIXED"), isAmd = isMixed && device == &devices[1];
  const Answer answer{size, value, actual};
  switch (key) {
  case CL_DEVICE_NAME: return answer.text("Stand-in GPU");
  case CL_DEVICE_VENDOR: return answer.text(isAmd ? "Advanced Micro Devices, Inc." : "Nobody");
  case CL_DRIVER_VERSION: return answer.text("1.0");
  case CL_DEVICE_VERSION:
    return answer.text(setting("STANDIN_NO_SVM") ? "OpenCL 1.2" : "OpenCL 3.0");
  case CL_DEVICE_EXTENSIONS:
    return answer.text(isAmd     ? "cl_khr_fp64 cl_amd_device_attribute_query"
                       : isMixed ? ""
                                 : "cl_khr_fp64 cl_nv_device_attribute_query");
  case CL_DEVICE_WAVEFRONT_WIDTH_AMD: return answer(cl_uint{64});
  case CL_DEVICE_SVM_CAPABILITIES: return answer(cl_ulong{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER});
  case CL_DEVICE_SINGLE_FP_CONFIG: return answer(cl_ulong{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT});
  case CL_DEVICE_TYPE: return answer(cl_ulong{CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return answer(cl_bool{CL_FALSE});
  case CL_DEVICE_QUEUE_PROPERTIES: return answer(cl_ulong{CL_QUEUE_PROFILING_ENABLE});
  case CL_DEVICE_MAX_COMPUTE_UNITS: return answer(cl_uint{132});
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer(size_t{1024});
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer(std::array<size_t, 3>{1024, 1024, 64});
  case CL_DEVICE_MAX_PARAMETER_SIZE: return answer(size_t{4352});
  case CL_DEVICE_GLOBAL_MEM_SIZE:
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer(cl_ulong{deviceCapacity()});
  case CL_DEVICE_LOCAL_MEM_SIZE: return answer(cl_ulong{48 << 10});
  case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return answer(cl_uint{9});
  case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return answer(cl_uint{0});
  case CL_DEVICE_WARP_SIZE_NV: return answer(cl_uint{32});
  default: return CL_INVALID_VALUE;
  }
}

cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *list,
                           void (*)(const char *, const void *, size_t, void *), void *,
                           cl_int *result) {
  ENTER_CREATE;
  auto *context = new _cl_context;
  context->device = *list;
  return context;
}

cl_int clRetainContext(cl_context context) { RETAIN(context); }
cl_int clReleaseContext(cl_context context) { RELEASE(context); }

cl_int clGetContextInfo(cl_context context, cl_context_info key, size_t size, void *value,
                        size_t *actual) {
  ENTER;
  const Answer answer{size, value, actual};
  return key == CL_CONTEXT_DEVICES ? answer(live(context).device)
                                   : answer(live(context).references);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *result) {
  ENTER_CREATE;
  if (flags & CL_MEM_USE_HOST_PTR) {
    requireAllocated(host, size);
    return makeMemory(context, {static_cast<char *>(host), [](char *) {}}, size);
  }
  char *bytes =
      allocate(size, flags & CL_MEM_ALLOC_HOST_PTR ? -1 : live(context).device->index, context);
  if (!bytes) return refuse(result, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  return makeMemory(context, {bytes, deallocate}, size);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags, cl_buffer_create_type, const void *info,
                         cl_int *result) {
  ENTER_CREATE;
  const auto &part = *static_cast<const cl_buffer_region *>(info);
  if (part.origin % 128 != 0) return refuse(result, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  return makeMemory(live(parent).context, {parent->bytes, parent->bytes.get() + part.origin},
                    part.size);
}

cl_int clRetainMemObject(cl_mem memory) { RETAIN(memory); }
cl_int clReleaseMemObject(cl_mem memory) { RELEASE(memory); }

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info key, size_t size, void *value,
                          size_t *actual) {
  ENTER;
  const Answer answer{size, value, actual};
  switch (key) {
  case CL_MEM_CONTEXT: return answer(live(memory).context);
  case CL_MEM_TYPE: return answer(cl_mem_object_type{CL_MEM_OBJECT_BUFFER});
  case CL_MEM_SIZE: return answer(live(memory).size);
  case CL_MEM_REFERENCE_COUNT: return answer(live(memory).references);
  default: return CL_INVALID_VALUE;
  }
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags, size_t size, cl_uint) {
  const Call call(__func__, CL_OUT_OF_RESOURCES);
  if (setting("STANDIN_NO_SVM")) violation("the device has no shared virtual memory");
  return call.error ? nullptr : allocate(size, live(context).device->index, context);
}

void clSVMFree(cl_context context, void *pointer) {
  const Call call(__func__, CL_OUT_OF_RESOURCES);
  live(context);
  deallocate(pointer);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool, cl_map_flags,
                         size_t offset, size_t, cl_uint, const cl_event *, cl_event *,
                         cl_int *result) {
  ENTER_CREATE;
  return inBuffer(queue, memory, offset).start;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *, cl_uint,
                               const cl_event *, cl_event *) {
  ENTER;
  inBuffer(queue, memory, 0);
  return CL_SUCCESS;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                          size_t size, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, blocking, copyWork(onHost(to), onHost(from), size));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern, size_t width,
                           size_t size, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, false,
                 fillWork(static_cast<char *>(to), pattern, width, size / width, width));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem to, const void *pattern, size_t width,
                           size_t offset, size_t size, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, false,
                 fillWork(inBuffer(queue, to, offset).start, pattern, width, size / width, width),
                 to);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, blocking, copyWork(inBuffer(queue, to, offset), onHost(from), size), to);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, blocking, copyWork(onHost(to), inBuffer(queue, from, offset), size), from);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                           size_t toOffset, size_t size, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  return enqueue(queue, false,
                 copyWork(inBuffer(queue, to, toOffset), inBuffer(queue, from, fromOffset), size),
                 to, from);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem to, cl_bool blocking,
                                const size_t *origin, const size_t *hostOrigin,
                                const size_t *extent, size_t row, size_t slice, size_t hostRow,
                                size_t hostSlice, const void *from, cl_uint, const cl_event *,
                                cl_event *) {
  ENTER;
  const Side target = pitched(inBuffer(queue, to, 0), origin, extent, row, slice);
  const Side source = pitched(onHost(from), hostOrigin, extent, hostRow, hostSlice);
  return enqueue(queue, blocking, copyWork(target, source, extent[0], extent[1], extent[2]), to);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem from, cl_bool blocking,
                               const size_t *origin, const size_t *hostOrigin, const size_t *extent,
                               size_t row, size_t slice, size_t hostRow, size_t hostSlice, void *to,
                               cl_uint, const cl_event *, cl_event *) {
  ENTER;
  const Side target = pitched(onHost(to), hostOrigin, extent, hostRow, hostSlice);
  const Side source = pitched(inBuffer(queue, from, 0), origin, extent, row, slice);
  return enqueue(queue, blocking, copyWork(target, source, extent[0], extent[1], extent[2]), from);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *fromOrigin, const size_t *toOrigin,
                               const size_t *extent, size_t fromRow, size_t fromSlice, size_t toRow,
                               size_t toSlice, cl_uint, const cl_event *, cl_event *) {
  ENTER;
  if (from == to && (fromRow != toRow || fromSlice != toSlice)) return CL_INVALID_VALUE;
  const Side target = pitched(inBuffer(queue, to, 0), toOrigin, extent, toRow, toSlice);
  const Side source = pitched(inBuffer(queue, from, 0), fromOrigin, extent, fromRow, fromSlice);
  return enqueue(queue, false, copyWork(target, source, extent[0], extent[1], extent[2]), to, from);
}
