#include "entry/gomp/dimensions.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace offramp::gomp {
namespace {

constexpr uint32_t warp = 32;
/// Each worker of several warps takes one of the block's 16 barriers, and the gang takes another.
constexpr uint32_t mostWideWorkers = 15;
/// GCC gives each gang an equal share of a loop, so a second wave evens out the slow ones.
constexpr uint32_t waves = 2;
constexpr uint32_t fewWarpsPerUnit = 4;

Dimensions parseSetting(const char *value) {
  std::string text = value ? value : "";
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  Dimensions dimensions = {};
  const char *at = text.data(), *end = at + text.size();
  for (uint32_t &dimension : dimensions) {
    if (at != end && *at != ':') at = std::from_chars(at, end, dimension).ptr;
    if (at != end && *at == ':' && &dimension != &dimensions.back()) ++at;
  }
  if (at != end || dimensions[2] % warp != 0)
    throw Error(acc_error_invalid_argument,
                format("GOMP_OPENACC_DIM is '%s'\nit takes gangs:workers:lanes, where any number "
                       "may be left out and the lanes are a multiple of 32",
                       value));
  return dimensions;
}

uint32_t residentBlocks(RegionKernel &kernel, uint32_t threads) {
  std::atomic<uint32_t> &known = kernel.residentBlocks.at((threads - 1) / warp);
  uint32_t blocks = known.load(std::memory_order_relaxed);
  if (blocks == 0) {
    check(gpuctx_kernel_resident_blocks(kernel.handle.get(), threads, 0, &blocks), "size a kernel");
    known.store(blocks = std::max(blocks, 1U), std::memory_order_relaxed);
  }
  return blocks;
}

/// The most workers with which the device holds as many threads as it can.
uint32_t fillingWorkers(RegionKernel &kernel, uint32_t lanes, uint32_t most) {
  const auto resident = [&](uint32_t workers) {
    return workers * residentBlocks(kernel, workers * lanes);
  };
  uint32_t best = most;
  for (uint32_t workers = most; workers > most / 2; --workers)
    if (resident(workers) > resident(best)) best = workers;
  return best;
}

} // namespace

const Dimensions &dimensionsSetting() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  static const Dimensions dimensions = parseSetting(std::getenv("GOMP_OPENACC_DIM"));
  return dimensions;
}

gpuctx_launch_config chooseDimensions(RegionKernel &kernel, const Dimensions &clauses,
                                      Gangs choice) {
  Dimensions chosen = kernel.fixed;
  for (const Dimensions &source : {clauses, dimensionsSetting()})
    for (size_t d = 0; d < chosen.size(); ++d)
      if (chosen[d] == 0) chosen[d] = source[d];
  auto [gangs, workers, lanes] = chosen;
  if (lanes == 0) lanes = warp;

  // OpenACC 2.5.11 lets a device lower the number of workers, but GCC may have compiled it in.
  uint32_t mostWorkers = kernel.maxThreads / lanes;
  if (lanes > warp) mostWorkers = std::min(mostWorkers, mostWideWorkers);
  if (kernel.fixed[1] == 0)
    workers = std::clamp(workers ? workers : fillingWorkers(kernel, lanes, mostWorkers), 1U,
                         std::max(mostWorkers, 1U));
  if (workers > mostWorkers)
    throw Error(acc_error_invalid_argument,
                format("kernel %s was compiled for %u workers of %u lanes, but the device can run "
                       "only %u such workers in a gang\nlower num_workers or vector_length",
                       kernel.label->name.c_str(), workers, lanes, mostWorkers));
  uint32_t warps = (workers * lanes + warp - 1) / warp;
  if (gangs == 0 && choice == Gangs::Few)
    gangs = kernel.computeUnits * std::max(fewWarpsPerUnit / warps, 1U);
  // A gang of many warps holds its place until the last of them ends, so it needs more waves.
  if (gangs == 0) gangs = waves * warps * residentBlocks(kernel, workers * lanes);
  return {{gangs, 1, 1}, {lanes, workers, 1}, GPUCTX_LAUNCH_LOADS_POINTERS, {}};
}

} // namespace offramp::gomp
