#pragma once

#include "core/support/error.h"

#include <array>
#include <cuda.h>

namespace gpucontext::cuda {

// Each symbol is spelt with its version, so that a newer cuda.h cannot ask for a newer driver.
#define GPUCONTEXT_CUDA_FUNCTIONS(X)                                                               \
  X(init, cuInit)                                                                                  \
  X(driverGetVersion, cuDriverGetVersion)                                                          \
  X(getErrorName, cuGetErrorName)                                                                  \
  X(getErrorString, cuGetErrorString)                                                              \
  X(deviceGetCount, cuDeviceGetCount)                                                              \
  X(deviceGet, cuDeviceGet)                                                                        \
  X(deviceGetName, cuDeviceGetName)                                                                \
  X(deviceGetAttribute, cuDeviceGetAttribute)                                                      \
  X(deviceTotalMem, cuDeviceTotalMem_v2)                                                           \
  X(deviceCanAccessPeer, cuDeviceCanAccessPeer)                                                    \
  X(primaryRetain, cuDevicePrimaryCtxRetain)                                                       \
  X(primaryGetState, cuDevicePrimaryCtxGetState)                                                   \
  X(primaryRelease, cuDevicePrimaryCtxRelease_v2)                                                  \
  X(ctxGetCurrent, cuCtxGetCurrent)                                                                \
  X(ctxSetCurrent, cuCtxSetCurrent)                                                                \
  X(ctxPush, cuCtxPushCurrent_v2)                                                                  \
  X(ctxPop, cuCtxPopCurrent_v2)                                                                    \
  X(ctxGetDevice, cuCtxGetDevice)                                                                  \
  X(ctxGetLimit, cuCtxGetLimit)                                                                    \
  X(ctxSetLimit, cuCtxSetLimit)                                                                    \
  X(ctxSynchronize, cuCtxSynchronize)                                                              \
  X(ctxEnablePeerAccess, cuCtxEnablePeerAccess)                                                    \
  X(memAlloc, cuMemAlloc_v2)                                                                       \
  X(memAllocManaged, cuMemAllocManaged)                                                            \
  X(memFree, cuMemFree_v2)                                                                         \
  X(memGetInfo, cuMemGetInfo_v2)                                                                   \
  X(memHostAlloc, cuMemHostAlloc)                                                                  \
  X(memFreeHost, cuMemFreeHost)                                                                    \
  X(memHostGetDevicePointer, cuMemHostGetDevicePointer_v2)                                         \
  X(pointerGetAttributes, cuPointerGetAttributes)                                                  \
  X(memcpyHtoD, cuMemcpyHtoDAsync_v2)                                                              \
  X(memcpyDtoH, cuMemcpyDtoHAsync_v2)                                                              \
  X(memcpyDtoD, cuMemcpyDtoDAsync_v2)                                                              \
  X(memcpyPeer, cuMemcpyPeerAsync)                                                                 \
  X(memcpy3D, cuMemcpy3DAsync_v2)                                                                  \
  X(memsetD8, cuMemsetD8Async)                                                                     \
  X(memsetD16, cuMemsetD16Async)                                                                   \
  X(memsetD32, cuMemsetD32Async)                                                                   \
  X(memsetD2D32, cuMemsetD2D32Async)                                                               \
  X(streamCreate, cuStreamCreate)                                                                  \
  X(streamDestroy, cuStreamDestroy_v2)                                                             \
  X(streamGetCtx, cuStreamGetCtx)                                                                  \
  X(streamQuery, cuStreamQuery)                                                                    \
  X(streamSynchronize, cuStreamSynchronize)                                                        \
  X(streamWaitEvent, cuStreamWaitEvent)                                                            \
  X(streamBeginCapture, cuStreamBeginCapture_v2)                                                   \
  X(streamEndCapture, cuStreamEndCapture)                                                          \
  X(graphInstantiate, cuGraphInstantiateWithFlags)                                                 \
  X(graphLaunch, cuGraphLaunch)                                                                    \
  X(graphDestroy, cuGraphDestroy)                                                                  \
  X(graphExecDestroy, cuGraphExecDestroy)                                                          \
  X(eventCreate, cuEventCreate)                                                                    \
  X(eventDestroy, cuEventDestroy_v2)                                                               \
  X(eventRecord, cuEventRecord)                                                                    \
  X(eventQuery, cuEventQuery)                                                                      \
  X(eventSynchronize, cuEventSynchronize)                                                          \
  X(linkCreate, cuLinkCreate_v2)                                                                   \
  X(linkAddData, cuLinkAddData_v2)                                                                 \
  X(linkComplete, cuLinkComplete)                                                                  \
  X(linkDestroy, cuLinkDestroy)                                                                    \
  X(moduleLoadData, cuModuleLoadData)                                                              \
  X(moduleGetGlobal, cuModuleGetGlobal_v2)                                                         \
  X(moduleUnload, cuModuleUnload)                                                                  \
  X(moduleGetFunction, cuModuleGetFunction)                                                        \
  X(funcGetAttribute, cuFuncGetAttribute)                                                          \
  X(funcSetAttribute, cuFuncSetAttribute)                                                          \
  X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor)                                        \
  X(launchKernelEx, cuLaunchKernelEx)

/// A driver function that knows its name, for messages.
template <class Signature> struct Entry {
  template <class... Arguments> CUresult unchecked(Arguments... arguments) const {
    return function(arguments...);
  }
  template <class... Arguments> void operator()(Arguments... arguments) const {
    check(function(arguments...));
  }
  void check(CUresult result) const;

  Signature *function = nullptr;
  const char *name = nullptr;
};

/// The first version of CUDA_KERNEL_NODE_PARAMS, which later headers name differently.
struct KernelNodeParameters {
  CUfunction function;
  std::array<unsigned, 3> grid, block;
  unsigned sharedBytes;
  void **parameters, **extra;
};

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUCONTEXT_DECLARE(member, symbol) Entry<decltype(symbol)> member;
  GPUCONTEXT_CUDA_FUNCTIONS(GPUCONTEXT_DECLARE)
#undef GPUCONTEXT_DECLARE
  Entry<CUresult(float *, CUevent, CUevent)> eventElapsedTime;
  Entry<CUresult(CUfunction, size_t, size_t *, size_t *)> funcGetParamInfo; // null before 12.4
  // These three came with it.
  Entry<CUresult(unsigned *, CUmodule)> moduleGetFunctionCount;
  Entry<CUresult(CUfunction *, unsigned, CUmodule)> moduleEnumerateFunctions;
  Entry<CUresult(CUfunction)> funcLoad;
  Entry<CUresult(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **,
                 size_t *)>
      streamGetCaptureInfo;
  Entry<CUresult(CUgraphExec, CUgraphNode, const KernelNodeParameters *)> graphSetKernel;
  Entry<CUresult(CUcontext, unsigned long long *)> ctxGetId; // null before 12.0
  Entry<CUresult(CUdeviceptr, size_t, CUdevice, CUstream)> memPrefetch;
  int version = 0;
};

/// Filled in before any device exists, and constant from then on.
extern Driver cu;
void loadDriver();

[[noreturn]] void failCall(CUresult result, const char *what);

template <class Signature> void Entry<Signature>::check(CUresult result) const {
  if (result != CUDA_SUCCESS) failCall(result, name);
}

/// Makes a context current for a while. A thread that had none keeps it, as with CUDA's runtime;
/// one that had another gets that back.
class Scope {
public:
  explicit Scope(CUcontext context);
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope();

  /// Whether `context` was this thread's own when last we looked.
  static bool likelyCurrent(CUcontext context);

private:
  bool pushed = false;
};

} // namespace gpucontext::cuda
