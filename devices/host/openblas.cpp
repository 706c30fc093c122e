#include "core/support/shared_library.h"
#include "libraries/blas.h"

namespace gpucontext {
namespace {

template <class Real> struct Cblas {
  static constexpr int columnMajor = 102, asIs = 111, transposed = 112;

  Cblas() {
    const SharedLibrary library({"libopenblas.so.0"},
                                "BLAS on the CPU needs OpenBLAS (libopenblas0)");
    constexpr bool single = sizeof(Real) == sizeof(float);
    library.bind(gemm, single ? "cblas_sgemm" : "cblas_dgemm");
    library.bind(gemv, single ? "cblas_sgemv" : "cblas_dgemv");
    library.bind(ger, single ? "cblas_sger" : "cblas_dger");
  }

  static void run(Engine &, Stream &, const BlasCall &call) {
    const Cblas &api = loaded<Cblas>();
    const int opA = call.transposeA ? transposed : asIs, opB = call.transposeB ? transposed : asIs;
    const auto alpha = static_cast<Real>(call.alpha), beta = static_cast<Real>(call.beta);
    for (int member = 0; member < call.batch; ++member) {
      const auto start = [&](const Operand &operand) {
        return reinterpret_cast<Real *>(pointerTo(operand.address)) + member * operand.batchStride;
      };
      Real *a = start(call.a), *b = start(call.b), *c = start(call.c);
      if (call.routine == BlasCall::Routine::Gemm)
        api.gemm(columnMajor, opA, opB, call.m, call.n, call.k, alpha, a, call.a.step, b,
                 call.b.step, beta, c, call.c.step);
      else if (call.routine == BlasCall::Routine::Gemv)
        api.gemv(columnMajor, opA, call.m, call.n, alpha, a, call.a.step, b, call.b.step, beta, c,
                 call.c.step);
      else
        api.ger(columnMajor, call.m, call.n, alpha, a, call.a.step, b, call.b.step, c, call.c.step);
    }
  }

  void (*gemm)(int, int, int, int, int, int, Real, Real *, int, Real *, int, Real, Real *, int);
  void (*gemv)(int, int, int, int, Real, Real *, int, Real *, int, Real, Real *, int);
  void (*ger)(int, int, int, Real, Real *, int, Real *, int, Real *, int);
};

} // namespace

BlasRunner *loadOpenblas(gpuctx_type type) {
  if (type == GPUCTX_F16) fail(GPUCTX_ERROR_UNSUPPORTED, "OpenBLAS has no half precision");
  return type == GPUCTX_F32 ? loaded<Cblas<float>>().run : loaded<Cblas<double>>().run;
}

} // namespace gpucontext
