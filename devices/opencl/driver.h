#pragma once

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "core/support/error.h"
#include "core/support/shared_library.h"

#include <atomic>
#include <memory>
#include <type_traits>
#include <vector>

namespace gpucontext::opencl {

// clang-format off
#define GPUCONTEXT_OPENCL_FUNCTIONS(X)                                                             \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                    \
  X(clCreateContext) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo)                    \
  X(clCreateCommandQueue) X(clRetainCommandQueue) X(clReleaseCommandQueue)                         \
  X(clGetCommandQueueInfo) X(clFlush) X(clFinish)                                                  \
  X(clCreateBuffer) X(clCreateSubBuffer) X(clRetainMemObject) X(clReleaseMemObject)                \
  X(clGetMemObjectInfo) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)                           \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer)     \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)                \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clWaitForEvents)                \
  X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)                                   \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)                      \
  X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clReleaseProgram)                                 \
  X(clCreateKernel) X(clReleaseKernel) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo)              \
  X(clSetKernelArg) X(clEnqueueNDRangeKernel)

// Null with a loader for OpenCL 1.2.
#define GPUCONTEXT_OPENCL_SVM_FUNCTIONS(X)                                                         \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                          \
  X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo)

// clang-format on

/// A function of the driver. The program's exit replaces it, while a queue's thread may still call
/// it.
template <class Function> struct Entry {
  std::atomic<Function *> target = nullptr;

  operator Function *() const { return target.load(std::memory_order_relaxed); }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define GPUCONTEXT_DECLARE_ENTRY(symbol) Entry<decltype(::symbol)> symbol;

struct Driver {
  GPUCONTEXT_OPENCL_FUNCTIONS(GPUCONTEXT_DECLARE_ENTRY)
  GPUCONTEXT_OPENCL_SVM_FUNCTIONS(GPUCONTEXT_DECLARE_ENTRY)
};

/// Filled in before any device exists, and constant from then on until the program ends.
extern Driver api;
void loadDriver();
/// Once the drivers are loaded: arranges that no call reaches them after their own destructors.
/// Each call then fails with GPUCTX_ERROR_SHUT_DOWN.
void retireDriverAtExit();

[[noreturn]] void failCall(cl_int result, const char *what);

inline void check(cl_int result, const char *what) {
  if (result != CL_SUCCESS) failCall(result, what);
}
/// For calls that wait, whose failure means that some queued work failed.
void checkWait(cl_int result, const char *what);

struct Release {
  void operator()(cl_context handle) const { api.clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { api.clReleaseCommandQueue(handle); }
  void operator()(cl_mem handle) const { api.clReleaseMemObject(handle); }
  void operator()(cl_event handle) const { api.clReleaseEvent(handle); }
  void operator()(cl_program handle) const { api.clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { api.clReleaseKernel(handle); }
};
template <class Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Function, class... Arguments>
auto create(const char *what, Function function, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  const auto handle = function(arguments..., &result);
  check(result, what);
  return Owned<std::remove_const_t<decltype(handle)>>(handle);
}

template <class Value, class Function, class... Keys>
Value query(const char *what, Function function, Keys... keys) {
  Value value{};
  check(function(keys..., sizeof(Value), &value, nullptr), what); // NOLINT(bugprone-sizeof-*)
  return value;
}

template <class Element, class Function, class... Keys>
std::vector<Element> queryList(const char *what, Function function, Keys... keys) {
  size_t size = 0;
  check(function(keys..., 0, nullptr, &size), what);
  std::vector<Element> list(size / sizeof(Element)); // NOLINT(bugprone-sizeof-*)
  if (size != 0) check(function(keys..., size, list.data(), nullptr), what);
  return list;
}

template <class Function, class... Keys>
std::string queryText(const char *what, Function function, Keys... keys) {
  std::vector<char> text = queryList<char>(what, function, keys...);
  text.push_back('\0');
  return text.data();
}

// Each passes the function's name along for messages.
#define CALL(function, ...) check(api.function(__VA_ARGS__), #function)
#define CREATE(function, ...) create(#function, +api.function, __VA_ARGS__)
#define QUERY(Value, function, ...) query<Value>(#function, +api.function, __VA_ARGS__)
#define QUERY_LIST(Element, function, ...) queryList<Element>(#function, +api.function, __VA_ARGS__)
#define QUERY_TEXT(function, ...) queryText(#function, +api.function, __VA_ARGS__)

} // namespace gpucontext::opencl
