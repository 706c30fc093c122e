#include "core/support/shared_library.h"
#include "cuda/cuda_stream.h"
#include "libraries/transport.h"

namespace gpucontext::cuda {
namespace {

// gpuctx_type and gpuctx_reduction have NCCL's numbers, and TransportId the size of its id.
struct Nccl {
  Nccl() {
    const SharedLibrary library({"libnccl.so.2"}, "collectives on CUDA need NCCL (libnccl2)");
    library.bind(errorString, "ncclGetErrorString");
    library.bind(getUniqueId, "ncclGetUniqueId");
    library.bind(initRank, "ncclCommInitRank");
    library.bind(destroy, "ncclCommDestroy");
    library.bind(reduce, "ncclReduce");
    library.bind(allReduce, "ncclAllReduce");
    library.bind(reduceScatter, "ncclReduceScatter");
    library.bind(broadcast, "ncclBroadcast");
    library.bind(allGather, "ncclAllGather");
  }
  void check(int result) const {
    if (result != 0) fail(GPUCTX_ERROR_DRIVER, "NCCL failed: %s", errorString(result));
  }

  const char *(*errorString)(int);
  int (*getUniqueId)(TransportId *);
  int (*initRank)(void **, int, TransportId, int);
  int (*destroy)(void *);
  int (*reduce)(const void *, void *, size_t, int, int, int, void *, CUstream);
  int (*allReduce)(const void *, void *, size_t, int, int, void *, CUstream);
  int (*reduceScatter)(const void *, void *, size_t, int, int, void *, CUstream);
  int (*broadcast)(const void *, void *, size_t, int, int, void *, CUstream);
  int (*allGather)(const void *, void *, size_t, int, void *, CUstream);
};

class NcclTransport final : public Transport {
public:
  NcclTransport(CudaEngine &engine, const TransportId &id, uint32_t ownRank, uint32_t ranks)
      : engine(engine) {
    rank = ownRank;
    size = ranks;
    const Scope scope(engine.context);
    api.check(api.initRank(&handle, static_cast<int>(size), id, static_cast<int>(rank)));
  }
  ~NcclTransport() override {
    engine.cleanUp([&] {
      if (cu.ctxSynchronize.unchecked() != CUDA_ERROR_DEINITIALIZED) api.destroy(handle);
    });
  }

  void run(Stream &stream, const Collective &call) override {
    stream.startHeld();
    const Scope scope(engine.context);
    api.check(enqueue(call, pointerTo(call.from.base), pointerTo(call.to.base),
                      static_cast<CudaStream &>(stream).handle));
  }

private:
  int enqueue(const Collective &call, const void *from, void *to, CUstream stream) const {
    const auto root = static_cast<int>(call.root);
    switch (call.pattern) {
    case Pattern::Reduce:
      return api.reduce(from, to, call.count, call.type, call.reduction, root, handle, stream);
    case Pattern::AllReduce:
      return api.allReduce(from, to, call.count, call.type, call.reduction, handle, stream);
    case Pattern::ReduceScatter:
      return api.reduceScatter(from, to, call.count, call.type, call.reduction, handle, stream);
    case Pattern::Broadcast:
      return api.broadcast(from, to, call.count, call.type, root, handle, stream);
    default: return api.allGather(from, to, call.count, call.type, handle, stream);
    }
  }

  const Nccl &api = loaded<Nccl>();
  CudaEngine &engine;
  void *handle = nullptr;
};

} // namespace
} // namespace gpucontext::cuda

namespace gpucontext {

TransportId makeNcclId() {
  const auto &api = loaded<cuda::Nccl>();
  TransportId id{};
  api.check(api.getUniqueId(&id));
  return id;
}

std::unique_ptr<Transport> joinNccl(Engine &engine, const TransportId &id, uint32_t rank,
                                    uint32_t size) {
  return std::make_unique<cuda::NcclTransport>(static_cast<cuda::CudaEngine &>(engine), id, rank,
                                               size);
}

} // namespace gpucontext
