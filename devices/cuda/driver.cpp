#include "cuda/driver.h"

#include "core/support/shared_library.h"

namespace gpucontext::cuda {

constinit Driver cu;

namespace {

constinit thread_local CUcontext lastSeenCurrent = nullptr;

gpuctx_status statusOf(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return GPUCTX_ERROR_OUT_OF_MEMORY;
  case CUDA_ERROR_DEINITIALIZED: return GPUCTX_ERROR_SHUT_DOWN;
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_STUB_LIBRARY: return GPUCTX_ERROR_UNAVAILABLE;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return GPUCTX_ERROR_BUILD;
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED: return GPUCTX_ERROR_FAULT;
  default: return GPUCTX_ERROR_DRIVER;
  }
}

} // namespace

void loadDriver() {
  const SharedLibrary library({"libcuda.so.1"}, "it comes with NVIDIA's driver");
  if (!library.find("cuLaunchKernelEx"))
    fail(GPUCTX_ERROR_DRIVER, "NVIDIA's driver is older than CUDA 11.8");
#define GPUCONTEXT_BIND(member, symbol) library.bind(cu.member.function, cu.member.name = #symbol);
  GPUCONTEXT_CUDA_FUNCTIONS(GPUCONTEXT_BIND)
  GPUCONTEXT_BIND(eventElapsedTime, cuEventElapsedTime)
  GPUCONTEXT_BIND(streamGetCaptureInfo, cuStreamGetCaptureInfo_v2)
  GPUCONTEXT_BIND(memPrefetch, cuMemPrefetchAsync)
  GPUCONTEXT_BIND(graphSetKernel, cuGraphExecKernelNodeSetParams)
#undef GPUCONTEXT_BIND
  // From CUDA 12.8, and some thirty times faster.
  if (library.find("cuEventElapsedTime_v2"))
    library.bind(cu.eventElapsedTime.function, "cuEventElapsedTime_v2");
  library.bindIfPresent(cu.funcGetParamInfo.function,
                        cu.funcGetParamInfo.name = "cuFuncGetParamInfo");
  library.bindIfPresent(cu.moduleGetFunctionCount.function,
                        cu.moduleGetFunctionCount.name = "cuModuleGetFunctionCount");
  library.bindIfPresent(cu.moduleEnumerateFunctions.function,
                        cu.moduleEnumerateFunctions.name = "cuModuleEnumerateFunctions");
  library.bindIfPresent(cu.funcLoad.function, cu.funcLoad.name = "cuFuncLoad");
  library.bindIfPresent(cu.ctxGetId.function, cu.ctxGetId.name = "cuCtxGetId");
  cu.init(0U);
  cu.driverGetVersion(&cu.version);
}

void failCall(CUresult result, const char *what) {
  if (result == CUDA_ERROR_DEINITIALIZED)
    fail(GPUCTX_ERROR_SHUT_DOWN, "%s failed: the process is exiting and CUDA has shut down", what);
  const char *name = nullptr, *meaning = nullptr;
  cu.getErrorName.unchecked(result, &name);
  cu.getErrorString.unchecked(result, &meaning);
  fail(statusOf(result), "%s failed: %s (%s, %d)", what, meaning ? meaning : "unknown error",
       name ? name : "CUresult", static_cast<int>(result));
}

Scope::Scope(CUcontext context) {
  CUcontext current = nullptr;
  cu.ctxGetCurrent(&current);
  if (!current) {
    cu.ctxSetCurrent(context);
    current = context;
  } else if (current != context) {
    cu.ctxPush(context);
    pushed = true;
  }
  lastSeenCurrent = current;
}

Scope::~Scope() {
  CUcontext popped = nullptr;
  if (pushed) cu.ctxPop.unchecked(&popped);
}

bool Scope::likelyCurrent(CUcontext context) { return lastSeenCurrent == context; }

} // namespace gpucontext::cuda
