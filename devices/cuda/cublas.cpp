#include "core/support/shared_library.h"
#include "cuda/cuda_stream.h"
#include "libraries/blas.h"

namespace gpucontext::cuda {
namespace {

// Scalars and operands are passed by address, so one signature serves every precision.
struct Cublas {
  Cublas() {
    const SharedLibrary library(
        {cu.version >= 13000 ? "libcublas.so.13" : "libcublas.so.12", "libcublas.so.12",
         "libcublas.so"},
        "BLAS on CUDA needs cuBLAS, from the CUDA toolkit's libcublas package");
    library.bind(create, "cublasCreate_v2");
    library.bind(destroy, "cublasDestroy_v2");
    library.bind(setStream, "cublasSetStream_v2");
    library.bind(statusName, "cublasGetStatusName");
    library.bind(gemm[0], "cublasSgemm_v2");
    library.bind(gemm[1], "cublasDgemm_v2");
    library.bind(gemv[0], "cublasSgemv_v2");
    library.bind(gemv[1], "cublasDgemv_v2");
    library.bind(ger[0], "cublasSger_v2");
    library.bind(ger[1], "cublasDger_v2");
    library.bind(gemmBatched, "cublasGemmStridedBatchedEx");
  }

  void check(int status) const {
    constexpr int allocationFailed = 3;
    if (status != 0)
      fail(status == allocationFailed ? GPUCTX_ERROR_OUT_OF_MEMORY : GPUCTX_ERROR_DRIVER,
           "cuBLAS failed: %s", statusName(status));
  }

  using In = const void *;
  int (*create)(void **);
  int (*destroy)(void *);
  int (*setStream)(void *, CUstream);
  const char *(*statusName)(int);
  int (*gemm[2])(void *, int, int, int, int, int, In, In, int, In, int, In, void *, int);
  int (*gemv[2])(void *, int, int, int, In, In, int, In, int, In, void *, int);
  int (*ger[2])(void *, int, int, In, In, int, In, int, void *, int);
  int (*gemmBatched)(void *, int, int, int, int, int, In, In, int, int, int64_t, In, int, int,
                     int64_t, In, void *, int, int, int64_t, int, int, int);
};

/// One for each stream: a handle has a workspace, which streams must not share.
struct CublasHandle final : Resource {
  explicit CublasHandle(const Cublas &api) : api(api) { api.check(api.create(&handle)); }
  ~CublasHandle() override {
    CUcontext current = nullptr;
    if (cu.ctxGetCurrent.unchecked(&current) != CUDA_ERROR_DEINITIALIZED) api.destroy(handle);
  }
  const Cublas &api;
  void *handle = nullptr;
};

void runCublas(Engine &, Stream &anyStream, const BlasCall &call) {
  const Cublas &api = loaded<Cublas>();
  auto &stream = static_cast<CudaStream &>(anyStream);
  stream.startHeld();
  const Scope scope(stream.engine.context);
  if (!stream.blasState) {
    auto state = std::make_unique<CublasHandle>(api);
    api.check(api.setStream(state->handle, stream.handle));
    stream.blasState = std::move(state);
  }
  void *handle = static_cast<CublasHandle &>(*stream.blasState).handle;

  // Halves are multiplied and summed in single precision.
  const bool wide = call.type == GPUCTX_F64;
  const auto narrowAlpha = static_cast<float>(call.alpha),
             narrowBeta = static_cast<float>(call.beta);
  const void *alpha = wide ? static_cast<const void *>(&call.alpha) : &narrowAlpha;
  const void *beta = wide ? static_cast<const void *>(&call.beta) : &narrowBeta;
  void *a = pointerTo(call.a.address), *b = pointerTo(call.b.address),
       *c = pointerTo(call.c.address);
  if (call.routine == BlasCall::Routine::Gemv)
    return api.check(api.gemv[wide](handle, call.transposeA, call.m, call.n, alpha, a, call.a.step,
                                    b, call.b.step, beta, c, call.c.step));
  if (call.routine == BlasCall::Routine::Ger)
    return api.check(api.ger[wide](handle, call.m, call.n, alpha, a, call.a.step, b, call.b.step, c,
                                   call.c.step));
  if (call.batch == 1 && call.type != GPUCTX_F16)
    return api.check(api.gemm[wide](handle, call.transposeA, call.transposeB, call.m, call.n,
                                    call.k, alpha, a, call.a.step, b, call.b.step, beta, c,
                                    call.c.step));
  constexpr int real32 = 0, real64 = 1, real16 = 2, compute32 = 68, compute64 = 70,
                anyAlgorithm = -1;
  const int stored = wide ? real64 : call.type == GPUCTX_F32 ? real32 : real16;
  api.check(api.gemmBatched(handle, call.transposeA, call.transposeB, call.m, call.n, call.k, alpha,
                            a, stored, call.a.step, call.a.batchStride, b, stored, call.b.step,
                            call.b.batchStride, beta, c, stored, call.c.step, call.c.batchStride,
                            call.batch, wide ? compute64 : compute32, anyAlgorithm));
}

} // namespace
} // namespace gpucontext::cuda

gpucontext::BlasRunner *gpucontext::loadCublas() {
  loaded<cuda::Cublas>();
  return cuda::runCublas;
}
