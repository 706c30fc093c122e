#include "base/settings.h"
#include "checks/checks.h"
#include "compute/early_builds.h"
#include "compute/host_path.h"
#include "compute/image_registry.h"
#include "compute/region.h"
#include "data/data_environment.h"
#include "device/emulated_gang.h"
#include "device/open_run.h"
#include "entry/entry.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>

namespace offramp {
namespace {

/// Borrows the thread's Region. A region nested in a callback or in host code gets a new one.
class RegionLease {
public:
  explicit RegionLease(ThreadState &thread)
      : thread(thread), region(std::move(thread.spareRegion)) {
    if (!region) region = std::make_shared<Region>();
  }
  ~RegionLease() { thread.spareRegion = std::move(region); }
  Region &operator*() const { return *region; }

private:
  ThreadState &thread;
  std::shared_ptr<Region> region;
};

uint64_t positive(int64_t value, const char *clause) {
  if (value > 0) return value;
  throw Error(acc_error_invalid_argument,
              format("%s is %" PRId64 ", but must be positive", clause, value));
}

/// Programs for NVIDIA's compilers divide a small size by a block's, and get 0.
uint64_t gangCount(int64_t value) {
  if (value != 0 || !followsVendorHabits) return positive(value, "num_gangs");
  if (static std::atomic_flag isTold; !isTold.test_and_set())
    printError("offramp: warning: num_gangs is 0, so one gang runs\n  in " +
               describe(*thisThread().origin) + "\n");
  return 1;
}

void readOptions(Region &region, const offramp_compute_options *options) {
  uint64_t flags = options ? options->flags : 0;
  for (size_t d = 0; d < 3; ++d)
    region.num_gangs[d] = flags & OFFRAMP_COMPUTE_NUM_GANGS ? gangCount(options->num_gangs[d]) : 0;
  // These two are preferences, which OpenACC 2.5.11 and 2.5.12 let a device lower.
  auto preference = [](int64_t value, const char *clause) {
    return static_cast<uint32_t>(std::min<uint64_t>(positive(value, clause), 1U << 20));
  };
  region.num_workers =
      flags & OFFRAMP_COMPUTE_NUM_WORKERS ? preference(options->num_workers, "num_workers") : 0;
  region.vector_length = flags & OFFRAMP_COMPUTE_VECTOR_LENGTH
                             ? preference(options->vector_length, "vector_length")
                             : 0;
}

void runHostVersion(Region &region) {
  const offramp_compute_site &site = *region.site;
  region.hostWords.resize(site.word_count);
  writeHostWords(site, region.slots, region.hostWords.data());
  site.host(region.hostWords.data());
}

bool copiesOut(const Region &region) {
  return std::any_of(region.actions.begin(), region.actions.end(), [](const DataAction &action) {
    return action.copiesOut() && (action.created || action.has(OFFRAMP_ITEM_ALWAYS_OUT));
  });
}

/// `sequel` is empty for code that knows nothing of runs.
void runOnDevice(Region &region, const offramp_item_value *values, std::optional<uint32_t> sequel) {
  Connection &connection = *region.connection;
  Queue &queue = *region.queue;
  region.code = region.site->code;
  if (!region.code)
    throw Error(
        acc_error_other,
        "this region calls a routine of another file, so its kernels are finished at link time\n"
        "link the program with offramp-cc or offramp-c++");
  checkAbiVersion(*region.code);
  region.device_type = connection.context.device.kind.type;

  EventPair construct(acc_ev_compute_construct_start, queue);
  EventPair entering(acc_ev_enter_data_start, queue, &region);
  bindArguments(region, values);
  if (connection.context.info.backend == GPUCTX_EMULATED ||
      (observed() && (settings().checks & CheckStale)))
    findMistakes(region);
  entering.end();

  findAliasing(region);
  region.mayPoll = queue.synchronous() && queue.slot.mailbox->coherent && !copiesOut(region);
  region.mayHold =
      sequel && !region.runsAlone && !connection.context.runsAsyncAtOnce && !mustKeepWaits();
  const bool staysOpen = region.mayHold && sequel == OFFRAMP_CONSTRUCT_FOLLOWS;
  region.dropsWait = staysOpen && queue.synchronous() && !queue.needsFinish() &&
                     !copiesOut(region) && isOutOfHostsSight(region);
  driveKernels(region);
  if (region.dropsWait) queue.putOffFinish();
  if (region.dropsWait || (staysOpen && !queue.synchronous()))
    leaveRunOpen(thisThread(), queue);
  else if (!queue.synchronous())
    queue.startHeld();
  if (!region.assembledParts.empty()) returnParts(region);
  if (!region.watchedParts.empty()) returnChanges(region);

  EventPair leaving(acc_ev_exit_data_start, queue, &region);
  leaveData(connection, queue, region.actions, Attachments::Detach::Lazily);
  leaving.end();
  queue.finishIfSynchronous();
  if (region.runsAlone) queue.finish();
  if (!staysOpen) settle(thisThread());
  if (region.resultBytes != 0) deliverResults(region);
  construct.end();
}

/// No exception may pass through `drive`, which is the compiler's code.
template <class Work> decltype(auto) fromDrive(offramp_region *region, Work work) {
  try {
    return work(*static_cast<Region *>(region));
  } catch (const std::exception &error) {
    stopProgram(error, *thisThread().origin);
  }
}

void compute(const offramp_compute_site *site, const offramp_item_value *values, void *const *slots,
             const offramp_order *order, const offramp_compute_options *options,
             std::optional<uint32_t> sequel) {
  enterRuntime(originOf(site->site), [&](ThreadState &thread) {
    RegionLease lease(thread);
    Region &region = *lease;
    region.site = site;
    region.slots = slots;
    readOptions(region, options);
    if (options && (options->flags & OFFRAMP_COMPUTE_ON_HOST)) {
      settle(thread);
      return runOnLocalThread(thread, order, [&] { runHostVersion(region); });
    }
    region.connection = &thread.connection();
    region.queue = &queueFor(thread, *region.connection, order);
    settleOthers(thread, *region.connection, *region.queue);
    if (region.connection->context.info.backend != GPUCTX_HOST)
      return runOnDevice(region, values, sequel);
    decodeItems(site->site, values, Rows::Skip, region.actions); // for its checks of the sections
    runOnHostDevice(*region.queue, site->site.source.function, [&] { runHostVersion(region); });
  });
}

} // namespace

OFFRAMP_PUBLIC void offramp_compute(const offramp_compute_site *site,
                                    const offramp_item_value *values, void *const *slots,
                                    const offramp_order *order,
                                    const offramp_compute_options *options) {
  compute(site, values, slots, order, options, std::nullopt);
}

OFFRAMP_PUBLIC void offramp_compute_in_run(const offramp_compute_site *site,
                                           const offramp_item_value *values, void *const *slots,
                                           const offramp_order *order,
                                           const offramp_compute_options *options,
                                           uint32_t sequel) {
  compute(site, values, slots, order, options, sequel);
}

OFFRAMP_PUBLIC void offramp_start_held() {
  if (currentThread && currentThread->hasOpenRun)
    enterRuntime({nullptr, acc_construct_runtime_api, "a launch"}, startHeldLaunches);
}

OFFRAMP_PUBLIC void offramp_settle() {
  const int userError = errno;
  if (currentThread) settle(*currentThread);
  errno = userError;
}

OFFRAMP_PUBLIC void offramp_launch(offramp_region *region, offramp_kernel *kernel,
                                   const offramp_launch_request *request) {
  static constexpr offramp_variant plain{};
  fromDrive(region,
            [&](Region &run) { launchKernel(run, *kernel, plain, {*request, {}, 0, 0, 0, 0}); });
}

OFFRAMP_PUBLIC int32_t offramp_launch_variant(offramp_region *region, offramp_variant *variant,
                                              const offramp_variant_request *request) {
  return fromDrive(
      region, [&](Region &run) { return launchKernel(run, variant->kernel, *variant, *request); });
}

OFFRAMP_PUBLIC void offramp_reserve_carry(offramp_region *region, uint64_t bytes) {
  fromDrive(region, [&](Region &run) { reserveCarry(run, bytes); });
}

OFFRAMP_PUBLIC uint64_t offramp_fetch(offramp_region *region, uint64_t offset) {
  return fromDrive(region, [&](Region &run) { return fetchWord(run, offset); });
}

OFFRAMP_PUBLIC void offramp_check_address(const void *address) {
  EmulatedGang::checkAddress(addressOf(address));
}

OFFRAMP_PUBLIC void offramp_note_block(const void *block, uint64_t size) {
  EmulatedGang::noteBlock(addressOf(block), size);
}

OFFRAMP_PUBLIC void offramp_register_image(offramp_image *image) {
  try {
    registerImage(*image);
  } catch (const std::exception &error) {
    stopProgram(error, {nullptr, acc_construct_runtime_api, "the loading of a library"});
  }
}

OFFRAMP_PUBLIC void offramp_unregister_image(offramp_image *image) {
  try {
    unregisterImage(*image);
  } catch (const std::exception &error) {
    stopProgram(error, {nullptr, acc_construct_runtime_api, "the unloading of a library"});
  }
}

} // namespace offramp
