#include "opencl/driver.h"
#include <cstdlib>
#include <limits>
#include <tuple>

namespace gpucontext::opencl {

constinit Driver api;

namespace {

const char *nameOf(cl_int result) {
#define NAME(code)                                                                                 \
  case code: return #code;
  // clang-format off
  switch (result) {
    NAME(CL_DEVICE_NOT_FOUND) NAME(CL_DEVICE_NOT_AVAILABLE) NAME(CL_COMPILER_NOT_AVAILABLE)
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE) NAME(CL_OUT_OF_RESOURCES) NAME(CL_OUT_OF_HOST_MEMORY)
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE) NAME(CL_MEM_COPY_OVERLAP) NAME(CL_MAP_FAILURE)
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET) NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    NAME(CL_INVALID_VALUE) NAME(CL_INVALID_DEVICE) NAME(CL_INVALID_CONTEXT)
    NAME(CL_INVALID_COMMAND_QUEUE) NAME(CL_INVALID_MEM_OBJECT) NAME(CL_INVALID_BINARY)
    NAME(CL_INVALID_BUILD_OPTIONS) NAME(CL_INVALID_PROGRAM_EXECUTABLE) NAME(CL_INVALID_ARG_VALUE)
    NAME(CL_INVALID_ARG_SIZE) NAME(CL_INVALID_KERNEL_ARGS) NAME(CL_INVALID_WORK_GROUP_SIZE)
    NAME(CL_INVALID_WORK_ITEM_SIZE) NAME(CL_INVALID_GLOBAL_OFFSET) NAME(CL_INVALID_EVENT)
    NAME(CL_INVALID_OPERATION) NAME(CL_INVALID_BUFFER_SIZE) NAME(CL_INVALID_GLOBAL_WORK_SIZE)
  default: return "OpenCL error";
  }
  // clang-format on
#undef NAME
}

gpuctx_status statusOf(cl_int result) {
  switch (result) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY: return GPUCTX_ERROR_OUT_OF_MEMORY;
  case CL_INVALID_BINARY:
  case CL_INVALID_BUILD_OPTIONS: return GPUCTX_ERROR_BUILD;
  case CL_INVALID_ARG_VALUE:
  case CL_INVALID_ARG_SIZE:
  case CL_MISALIGNED_SUB_BUFFER_OFFSET: return GPUCTX_ERROR_INVALID;
  default: return GPUCTX_ERROR_DRIVER;
  }
}

/// No driver gives this result.
constexpr cl_int driverGone = std::numeric_limits<cl_int>::min();

template <class Result, class... Arguments> Result refuse([[maybe_unused]] Arguments... arguments) {
  if constexpr (std::is_same_v<Result, cl_int>) {
    return driverGone;
  } else {
    const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if constexpr (std::is_same_v<decltype(last), cl_int *const>)
      if (last) *last = driverGone;
    return Result();
  }
}

template <class Result, class... Arguments> void retire(Entry<Result(Arguments...)> &function) {
  if (function) function.target = refuse<Result, Arguments...>;
}

} // namespace

#define GPUCONTEXT_BIND_REQUIRED(symbol)                                                           \
  {                                                                                                \
    decltype(&::symbol) found = nullptr;                                                           \
    library.bind(found, #symbol);                                                                  \
    api.symbol.target = found;                                                                     \
  }
#define GPUCONTEXT_BIND_OPTIONAL(symbol)                                                           \
  {                                                                                                \
    decltype(&::symbol) found = nullptr;                                                           \
    library.bindIfPresent(found, #symbol);                                                         \
    api.symbol.target = found;                                                                     \
  }

void loadDriver() {
  const SharedLibrary library({"libOpenCL.so.1"},
                              "install ocl-icd-libopencl1 and a driver, such as pocl-opencl-icd");
  GPUCONTEXT_OPENCL_FUNCTIONS(GPUCONTEXT_BIND_REQUIRED)
  GPUCONTEXT_OPENCL_SVM_FUNCTIONS(GPUCONTEXT_BIND_OPTIONAL)
}

#define GPUCONTEXT_RETIRE(symbol) retire(api.symbol);

void retireDriverAtExit() {
  std::atexit([] {
    GPUCONTEXT_OPENCL_FUNCTIONS(GPUCONTEXT_RETIRE)
    GPUCONTEXT_OPENCL_SVM_FUNCTIONS(GPUCONTEXT_RETIRE)
  });
}

void failCall(cl_int result, const char *what) {
  if (result == driverGone)
    fail(GPUCTX_ERROR_SHUT_DOWN,
         "%s failed: the program is ending, and the OpenCL driver has shut down", what);
  fail(statusOf(result), "%s failed: %s (%d)", what, nameOf(result), result);
}

void checkWait(cl_int result, const char *what) {
  if (result == CL_OUT_OF_HOST_MEMORY || result == driverGone) failCall(result, what);
  if (result != CL_SUCCESS)
    fail(GPUCTX_ERROR_FAULT, "%s failed: %s (%d); a kernel has probably crashed", what,
         nameOf(result), result);
}

} // namespace gpucontext::opencl
