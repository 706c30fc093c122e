#include "libraries/blas.h"

#include "core/queue/queue.h"

#include <cinttypes>
#include <gpucontext_blas.h>

namespace gpucontext {

BlasCall asGemm(BlasCall call) {
  const BlasCall::Routine routine = std::exchange(call.routine, BlasCall::Routine::Gemm);
  if (routine == BlasCall::Routine::Ger) {
    call.transposeA = true;
  } else if (routine == BlasCall::Routine::Gemv) { // y^T = x^T op(A)^T
    const int outputs = call.transposeA ? call.n : call.m;
    call.k = call.transposeA ? call.m : call.n;
    call.m = 1;
    call.n = outputs;
    call.transposeB = !std::exchange(call.transposeA, false);
    std::swap(call.a, call.b);
  }
  return call;
}

namespace {

using Routine = BlasCall::Routine;

BlasRunner *blasOf(gpuctx_backend backend, gpuctx_type type) {
  switch (backend) {
#ifdef GPUCONTEXT_CUDA
  case GPUCTX_CUDA: return loadCublas();
#endif
#ifdef GPUCONTEXT_OPENCL
  case GPUCTX_OPENCL: return loadClblast();
#endif
  default: return loadOpenblas(type);
  }
}

int narrow(uint64_t value, const char *what) {
  if (value > INT32_MAX)
    fail(GPUCTX_ERROR_OUT_OF_RANGE, "%s is %" PRIu64 ", past BLAS's limit of %d", what, value,
         INT32_MAX);
  return static_cast<int>(value);
}

bool isTransposed(gpuctx_transpose transpose) {
  if (static_cast<unsigned>(transpose) > GPUCTX_TRANSPOSED)
    fail(GPUCTX_ERROR_INVALID, "%d is not a gpuctx_transpose", static_cast<int>(transpose));
  return transpose == GPUCTX_TRANSPOSED;
}

/// Checks the arguments of one call, and queues it.
class Request {
public:
  Request(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout, uint64_t batch)
      : queue(usable(queue, "the queue")), rowMajor(layout == GPUCTX_ROW_MAJOR) {
    if (type != GPUCTX_F16 && type != GPUCTX_F32 && type != GPUCTX_F64)
      fail(GPUCTX_ERROR_INVALID, "BLAS takes only floating-point types");
    if (static_cast<unsigned>(layout) > GPUCTX_COLUMN_MAJOR)
      fail(GPUCTX_ERROR_INVALID, "%d is not a gpuctx_layout", static_cast<int>(layout));
    call.type = type;
    call.batch = narrow(batch, "the batch");
  }

  Operand matrix(const char *name, gpuctx_operand given, int rows, int columns, bool transposed) {
    if (rowMajor != transposed) std::swap(rows, columns);
    return operand(name, given, rows, columns);
  }
  Operand vector(const char *name, gpuctx_operand given, int length) {
    return operand(name, given, 1, length);
  }

  void submit(const gpuctx_order *order) {
    if (call.m == 0 || call.n == 0 || call.batch == 0)
      return queue.submit(order, Effect::Device, [](Stream &) {});
    if (call.batch > 1 && call.c.batchStride == 0)
      fail(GPUCTX_ERROR_INVALID, "the members of a batch cannot share their result");
    if (call.batch > 1 || call.type == GPUCTX_F16) call = asGemm(call);
    BlasRunner *run = blasOf(queue.context->info.backend, call.type);
    queue.submit(order, Effect::Native,
                 [run, call = call, engine = queue.context->engine.get()](Stream &stream) {
                   run(*engine, stream, call);
                 });
  }

  gpuctx_queue &queue;
  const bool rowMajor;
  BlasCall call{};

private:
  /// `lines` runs of `length` adjacent elements.
  Operand operand(const char *name, gpuctx_operand given, uint64_t length, uint64_t lines) {
    const int step = narrow(given.step, "a step");
    if (given.step < std::max<uint64_t>(length, 1))
      fail(GPUCTX_ERROR_INVALID, "the step of %s is %d, but must be at least %" PRIu64, name, step,
           std::max<uint64_t>(length, 1));
    const uint64_t size = sizeOf(call.type);
    const uint64_t stride = call.batch > 1 ? given.batch_stride : 0;
    uint64_t bytes = 0;
    if (length != 0 && lines != 0 && call.batch != 0 &&
        (__builtin_mul_overflow(stride, call.batch - 1, &bytes) ||
         __builtin_add_overflow(bytes, (lines - 1) * step + length, &bytes) ||
         __builtin_mul_overflow(bytes, size, &bytes)))
      fail(GPUCTX_ERROR_OUT_OF_RANGE, "%s is larger than the address space", name);
    try {
      const Address address = queue.resolve(given.place, bytes);
      if (address % size != 0) fail(GPUCTX_ERROR_INVALID, "it is not aligned to its elements");
      return {address, step, static_cast<int64_t>(stride)};
    } catch (const Error &error) {
      fail(error.status, "operand %s: %s", name, error.what());
    }
  }
};

} // namespace
} // namespace gpucontext

using namespace gpucontext;

// A row-major matrix is its own transpose in column-major order, so each routine computes the
// transposed result.

gpuctx_status gpuctx_gemm_batched(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout,
                                  gpuctx_transpose opA, gpuctx_transpose opB, uint64_t m,
                                  uint64_t n, uint64_t k, double alpha, gpuctx_operand a,
                                  gpuctx_operand b, double beta, gpuctx_operand c, uint64_t batch,
                                  const gpuctx_order *order) {
  return guarded([&] {
    Request request(queue, type, layout, batch);
    BlasCall &call = request.call;
    call = {Routine::Gemm,
            type,
            isTransposed(opA),
            isTransposed(opB),
            narrow(m, "m"),
            narrow(n, "n"),
            narrow(k, "k"),
            call.batch,
            alpha,
            beta,
            {},
            {},
            {}};
    call.a = request.matrix("A", a, call.m, call.k, call.transposeA);
    call.b = request.matrix("B", b, call.k, call.n, call.transposeB);
    call.c = request.matrix("C", c, call.m, call.n, false);
    if (request.rowMajor) {
      std::swap(call.a, call.b);
      std::swap(call.transposeA, call.transposeB);
      std::swap(call.m, call.n);
    }
    request.submit(order);
  });
}

gpuctx_status gpuctx_gemv_batched(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout,
                                  gpuctx_transpose opA, uint64_t m, uint64_t n, double alpha,
                                  gpuctx_operand a, gpuctx_operand x, double beta, gpuctx_operand y,
                                  uint64_t batch, const gpuctx_order *order) {
  return guarded([&] {
    Request request(queue, type, layout, batch);
    BlasCall &call = request.call;
    call = {Routine::Gemv,
            type,
            isTransposed(opA),
            false,
            narrow(m, "m"),
            narrow(n, "n"),
            0,
            call.batch,
            alpha,
            beta,
            {},
            {},
            {}};
    call.a = request.matrix("A", a, call.m, call.n, false);
    call.b = request.vector("x", x, call.transposeA ? call.m : call.n);
    call.c = request.vector("y", y, call.transposeA ? call.n : call.m);
    if (request.rowMajor) {
      call.transposeA = !call.transposeA;
      std::swap(call.m, call.n);
    }
    request.submit(order);
  });
}

gpuctx_status gpuctx_ger_batched(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout,
                                 uint64_t m, uint64_t n, double alpha, gpuctx_operand x,
                                 gpuctx_operand y, gpuctx_operand a, uint64_t batch,
                                 const gpuctx_order *order) {
  return guarded([&] {
    Request request(queue, type, layout, batch);
    BlasCall &call = request.call;
    call = {
        Routine::Ger, type, false, false, narrow(m, "m"), narrow(n, "n"), 1, call.batch, alpha, 1,
        {},           {},   {}};
    call.a = request.vector("x", x, call.m);
    call.b = request.vector("y", y, call.n);
    call.c = request.matrix("A", a, call.m, call.n, false);
    if (request.rowMajor) {
      std::swap(call.a, call.b);
      std::swap(call.m, call.n);
    }
    request.submit(order);
  });
}

gpuctx_status gpuctx_gemm(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout,
                          gpuctx_transpose opA, gpuctx_transpose opB, uint64_t m, uint64_t n,
                          uint64_t k, double alpha, gpuctx_operand a, gpuctx_operand b, double beta,
                          gpuctx_operand c, const gpuctx_order *order) {
  return gpuctx_gemm_batched(queue, type, layout, opA, opB, m, n, k, alpha, a, b, beta, c, 1,
                             order);
}

gpuctx_status gpuctx_gemv(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout,
                          gpuctx_transpose opA, uint64_t m, uint64_t n, double alpha,
                          gpuctx_operand a, gpuctx_operand x, double beta, gpuctx_operand y,
                          const gpuctx_order *order) {
  return gpuctx_gemv_batched(queue, type, layout, opA, m, n, alpha, a, x, beta, y, 1, order);
}

gpuctx_status gpuctx_ger(gpuctx_queue *queue, gpuctx_type type, gpuctx_layout layout, uint64_t m,
                         uint64_t n, double alpha, gpuctx_operand x, gpuctx_operand y,
                         gpuctx_operand a, const gpuctx_order *order) {
  return gpuctx_ger_batched(queue, type, layout, m, n, alpha, x, y, a, 1, order);
}
