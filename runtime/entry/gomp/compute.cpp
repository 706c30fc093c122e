// GCC's parallel, serial and kernels constructs, which it does not tell apart.
#include "compute/host_path.h"
#include "entry/entry.h"
#include "entry/gomp/argument_block.h"
#include "entry/gomp/dimensions.h"
#include "entry/gomp/wait_list.h"

namespace offramp::gomp {
namespace {

using HostFunction = void(void *);

struct Construct {
  int flags;
  HostFunction *function;
  MapList maps;
  Dimensions dimensions = {};
  WaitList waits = {};

  void setDimension(size_t d, int value) {
    static constexpr std::array clauses = {"num_gangs", "num_workers", "vector_length"};
    if (value < 0)
      throw Error(acc_error_invalid_argument,
                  format("%s is %d, but must be positive", clauses.at(d), value));
    dimensions.at(d) = value;
  }
};

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized, clang-analyzer-security.VAList)
void readTags(Construct &construct, va_list &arguments) {
  enum Code { DimensionsFollow = 1, Async = 2, WaitsFollow = 3 };
  constexpr int queueFollows = 0xffff;
  while (unsigned tag = va_arg(arguments, unsigned)) {
    int operand = static_cast<int>(tag & 0xffff);
    // The bits between the code and the operand would name a device type, and never do.
    switch (tag >> 16) {
    case DimensionsFollow << 12:
      for (size_t d = 0; d < construct.dimensions.size(); ++d)
        if (operand >> d & 1) construct.setDimension(d, va_arg(arguments, int));
      break;
    case Async << 12:
      construct.waits.async = operand == queueFollows ? va_arg(arguments, int) : operand;
      break;
    case WaitsFollow << 12: construct.waits.read(operand, arguments); break;
    default:
      throw Error(acc_error_other,
                  format("GCC passed the launch tag %#x, which Offramp does not know", tag));
    }
  }
}
// NOLINTEND(clang-analyzer-valist.Uninitialized, clang-analyzer-security.VAList)

/// The kernel of `emulated`: one gang that runs the host version on device addresses.
void runHostVersion(const void *parameters, const uint64_t *, const uint64_t *) {
  struct {
    HostFunction *function;
    void *arguments;
  } call{};
  std::memcpy(&call, parameters, sizeof call);
  call.function(call.arguments);
}

void launchKernel(const Construct &construct, RegionKernel &kernel, Queue &queue,
                  ArgumentBlock &block, Gangs gangs) {
  auto word = [](auto *value) {
    return gpuctx_argument{GPUCTX_ARGUMENT_VALUE, 8, reinterpret_cast<uintptr_t>(value), 0};
  };
  std::array arguments = {word(runHostVersion), word(construct.function), gpuctx_argument()};
  KernelLaunch described{kernel.handle.get(),
                         kernel.label,
                         {{1, 1, 1}, {1, 1, 1}, GPUCTX_LAUNCH_LOADS_POINTERS, {}},
                         arguments};
  if (kernel.image) {
    described.config = chooseDimensions(kernel, construct.dimensions, gangs);
    described.arguments = described.arguments.last(1);
  }
  std::unique_lock turn(queue.launchMutex, std::defer_lock);
  if (!queue.synchronous()) turn.lock();
  arguments.back() = word(pointerTo(block.send()));
  launch(queue, described);
  block.collect();
}

void runOnDevice(const Construct &construct, Connection &connection, Queue &queue,
                 const Origin &origin) {
  RegionKernel &kernel =
      findKernel(connection, reinterpret_cast<const void *>(construct.function), origin);
  // A kernel reaches a `link` variable through its mapping, however small it is.
  bool links = kernel.image && kernel.image->hasLinks();
  EventPair events(acc_ev_compute_construct_start, queue);
  EventPair entering(acc_ev_enter_data_start, queue);
  Clauses clauses(connection, construct.maps,
                  links ? Clauses::Use::Compute : Clauses::Use::ComputeCarryingScalars);
  clauses.enter(connection, queue, Count::Structured);
  if (links) kernel.image->updateLinks(connection, queue);
  ArgumentBlock block(connection, queue, construct.maps, clauses, kernel.uses);
  entering.end();

  bool paced = kernel.image && queue.synchronous();
  bool few = paced && kernel.pacer.wantsFew();
  auto start = std::chrono::steady_clock::now();
  launchKernel(construct, kernel, queue, block, few ? Gangs::Few : Gangs::Many);

  EventPair leaving(acc_ev_exit_data_start, queue);
  bool returnsScalar = clauses.copiesScalarOut();
  leaveData(connection, queue, clauses.actions, Attachments::Detach::Lazily);
  leaving.end();
  if (returnsScalar)
    queue.finish();
  else
    queue.finishIfSynchronous();
  if (paced) kernel.pacer.note(few, std::chrono::steady_clock::now() - start);
  events.end();
}

void run(ThreadState &thread, const Construct &construct) {
  offramp_order order = construct.waits.order();
  auto hostVersion = [&] { construct.function(static_cast<void *>(construct.maps.addresses)); };
  if (staysOnHost(construct.flags)) return runOnLocalThread(thread, &order, hostVersion);
  Connection &connection = thread.connection();
  Queue &queue = queueFor(thread, connection, &order);
  if (connection.context.info.backend == GPUCTX_HOST)
    runOnHostDevice(queue, "region", hostVersion);
  else
    runOnDevice(construct, connection, queue, *thread.origin);
}

} // namespace

// NOLINTBEGIN(cert-dcl50-cpp, modernize-avoid-variadic-functions)
OFFRAMP_PUBLIC void GOACC_parallel_keyed(int flags, HostFunction *function, size_t count,
                                         void **addresses, size_t *sizes, uint16_t *kinds, ...) {
  va_list arguments;
  va_start(arguments, kinds);
  enterRuntime(OFFRAMP_GCC_DIRECTIVE(acc_construct_parallel), [&](ThreadState &thread) {
    Construct construct{flags, function, {count, addresses, sizes, kinds}};
    readTags(construct, arguments);
    run(thread, construct);
  });
  va_end(arguments);
}

/// GCC 5 called this.
OFFRAMP_PUBLIC void GOACC_parallel(int flags, HostFunction *function, size_t count,
                                   void **addresses, size_t *sizes, uint16_t *kinds, int, int, int,
                                   int async, int waitCount, ...) {
  va_list arguments;
  va_start(arguments, waitCount);
  enterRuntime(OFFRAMP_GCC_DIRECTIVE(acc_construct_parallel), [&](ThreadState &thread) {
    Construct construct{flags, function, {count, addresses, sizes, kinds}};
    construct.waits.async = async;
    construct.waits.read(waitCount, arguments);
    run(thread, construct);
  });
  va_end(arguments);
}
// NOLINTEND(cert-dcl50-cpp, modernize-avoid-variadic-functions)

/// Its host versions called these two, and are run as one thread.
OFFRAMP_PUBLIC int GOACC_get_num_threads() { return 1; }
OFFRAMP_PUBLIC int GOACC_get_thread_num() { return 0; }

} // namespace offramp::gomp
