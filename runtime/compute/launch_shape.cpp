#include "compute/launch_shape.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace offramp {
namespace {

uint64_t times(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t plus(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

uint64_t divideUp(uint64_t a, uint64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

/// The largest power of two within `wanted` and `limit`, but no more than `extent` can use.
uint32_t fit(uint64_t wanted, uint64_t limit, uint64_t extent) {
  uint64_t size = std::bit_floor(std::max<uint64_t>(std::min(wanted, limit), 1));
  return static_cast<uint32_t>(extent < size ? std::bit_ceil(extent) : size);
}

uint64_t gangScratch(const offramp_launch_request &request, const LaunchShape &shape) {
  uint64_t worker = plus(request.worker_scratch, times(shape.vector, request.lane_scratch));
  return plus(request.gang_scratch, times(shape.workers, worker));
}

constexpr uint32_t warpSize = 32;
constexpr uint32_t gangThreads = 256;

class Chooser {
public:
  Chooser(const offramp_kernel &kernel, const offramp_variant_request &whole,
          const ShapeTraits &traits, uint64_t scratchBudget)
      : kernel(kernel), whole(whole), request(whole.launch), traits(traits),
        scratchBudget(scratchBudget), fewGangs((request.flags & OFFRAMP_LAUNCH_FEW_GANGS) != 0) {
    shape.strip = std::max(request.strip, 1U);
  }

  LaunchShape choose() {
    const bool isCpu = traits.kind == ShapeTraits::Kind::Cpu;
    if (!isCpu) chooseBlock();
    while (traits.fixedVector == 0 && gangScratch(request, shape) > scratchBudget &&
           shape.workers * shape.vector > 1)
      (shape.workers > 1 ? shape.workers : shape.vector) /= 2;
    const uint64_t perGang = gangScratch(request, shape);
    const uint64_t affordable = perGang > 0 ? scratchBudget / perGang : UINT32_MAX;
    const bool statesGangs = std::ranges::any_of(whole.wanted_gangs, std::identity());
    const uint64_t room = std::min(isCpu ? cpuGangs() : deviceGangs(statesGangs), affordable);

    uint64_t total = 1;
    for (uint8_t dimension = 0; dimension < 3; ++dimension) {
      const uint64_t wanted = whole.wanted_gangs[dimension];
      const uint64_t useful =
          wanted != 0 ? std::min(allowForStaleness(wanted, dimension), affordable / total)
                      : std::min(tiles(dimension), room / total);
      const uint64_t asked = request.gangs[dimension];
      shape.gangs[dimension] =
          asked != 0 ? asked : std::clamp<uint64_t>(useful, 1, traits.maxGrid[dimension]);
      total = times(total, shape.gangs[dimension]);
    }
    if (fewGangs && !statesGangs) evenOutStrips();
    shape.scratchBytes = plus(OFFRAMP_SCRATCH_HEADER, times(total, perGang));
    // Only NVIDIA's GPUs have a fence that reaches the host, so only there is the word set.
    shape.worthPolling =
        traits.warps && (total == 1 || (kernel.flags & OFFRAMP_KERNEL_JOINS_GANGS) != 0);
    return shape;
  }

private:
  uint64_t extent(uint8_t dimension) const {
    return dimension == OFFRAMP_NO_DIMENSION ? OFFRAMP_UNKNOWN_EXTENT : request.extents[dimension];
  }

  uint64_t iterations() const {
    return times(request.extents[0], times(request.extents[1], request.extents[2]));
  }

  /// Smaller gangs spread long iterations more evenly over the multiprocessors.
  bool isLong() const { return kernel.iteration_cost == UINT32_MAX; }

  uint64_t resident() const {
    const uint64_t blocks = traits.residentBlocks[std::countr_zero(shape.workers * shape.vector)];
    if (whole.shared_bytes == 0) return blocks;
    const uint64_t perUnit =
        traits.sharedLimit / plus(traits.staticSharedBytes, whole.shared_bytes);
    return std::min(blocks, traits.computeUnits * std::max<uint64_t>(perUnit, 1));
  }

  /// The gangs along a dimension that give each thread one iteration, or one strip.
  uint64_t tiles(uint8_t dimension) const {
    const bool isCpu = traits.kind == ShapeTraits::Kind::Cpu;
    if (extent(dimension) == OFFRAMP_UNKNOWN_EXTENT) return isCpu ? UINT64_MAX : resident();
    const uint64_t tile = uint64_t{dimension == kernel.vector_dimension ? shape.vector : 1} *
                          (dimension == kernel.worker_dimension ? shape.workers : 1) *
                          (dimension == kernel.strip_dimension ? shape.strip : 1);
    return allowForStaleness(divideUp(extent(dimension), tile), dimension);
  }

  /// A stale estimate must not leave a long loop to a few gangs.
  uint64_t allowForStaleness(uint64_t needed, uint8_t dimension) const {
    const bool mayBeLonger = (request.flags & OFFRAMP_LAUNCH_ESTIMATED) != 0 && dimension == 0 &&
                             times(request.extents[1], request.extents[2]) == 1;
    const uint64_t gangsPerUnit = traits.kind == ShapeTraits::Kind::Cpu ? 1 : 4;
    return mayBeLonger ? std::max(needed, gangsPerUnit * traits.computeUnits) : needed;
  }

  uint64_t allTiles() const { return times(tiles(0), times(tiles(1), tiles(2))); }

  /// Lanes for loops inside the gangs' loop: enough for the inner loop, or to fill the device.
  uint32_t innerLanes() const {
    // A length that is loaded, like a sparse row's, is usually short.
    constexpr uint32_t lanesForUnknown = 8;
    constexpr uint32_t fewestLanes = 4;
    const bool isKnown = request.vector_extent != OFFRAMP_UNKNOWN_EXTENT;
    uint32_t lanes = isKnown ? warpSize : lanesForUnknown;
    if (isKnown && whole.lane_iterations != 0) {
      lanes = std::max(fit(request.vector_extent / whole.lane_iterations, warpSize, UINT64_MAX),
                       fewestLanes);
      if (lanes == warpSize)
        lanes = std::max(
            fit(request.vector_extent / whole.wide_lane_iterations, gangThreads, UINT64_MAX),
            lanes);
    }
    if (kernel.max_workers == 1 || kernel.worker_dimension == OFFRAMP_NO_DIMENSION)
      lanes = std::max(lanes, isKnown && whole.lane_iterations == 1 ? warpSize : gangThreads / 2);
    const uint64_t capacity = uint64_t{traits.residentBlocks[8]} * gangThreads;
    while (lanes < gangThreads && times(iterations(), lanes) < capacity / 2) lanes *= 2;
    return fit(lanes, gangThreads, request.vector_extent);
  }

  /// Lanes along the rows of a grid: as many as leave few of them idle at a row's end.
  uint32_t rowLanes() const {
    uint32_t lanes = 2 * warpSize;
    if (kernel.strip_dimension == kernel.worker_dimension) lanes = gangThreads;
    if (isLong()) lanes = warpSize;
    if (whole.row_lanes != 0) lanes = whole.row_lanes;
    const uint64_t row = extent(kernel.vector_dimension);
    while (lanes > warpSize / 4 && times(divideUp(row, lanes), lanes) - row > row / 8) lanes /= 2;
    while (lanes < gangThreads && times(lanes, extent(kernel.worker_dimension)) < gangThreads)
      lanes *= 2;
    return lanes;
  }

  uint32_t preferredLanes() const {
    if (request.vector != 0) return request.vector;
    const bool hasInnerLoops = request.vector_extent != 1;
    if (kernel.vector_dimension == OFFRAMP_NO_DIMENSION) return innerLanes();
    if (hasInnerLoops) return kernel.max_workers > 1 ? warpSize : gangThreads / 2;
    if (kernel.worker_dimension != kernel.vector_dimension) return rowLanes();
    uint32_t lanes = isLong() ? gangThreads / 2 : gangThreads;
    while (isLong() && lanes > warpSize && iterations() < uint64_t{lanes} * traits.computeUnits)
      lanes /= 2;
    return lanes;
  }

  void chooseBlock() {
    if (traits.fixedVector != 0) {
      shape.vector = traits.fixedVector;
      shape.workers = traits.fixedWorkers;
      return;
    }
    const uint64_t widest =
        request.vector_extent == 1 ? extent(kernel.vector_dimension) : UINT64_MAX;
    const bool synchronises = (kernel.flags & OFFRAMP_KERNEL_VECTOR_SYNC) != 0;
    // With no warps such a block has one worker, so its lanes must fill a wave.
    const uint32_t least =
        synchronises && !traits.warps && request.vector == 0 ? traits.leastThreads : 1;
    shape.vector = fit(std::max(preferredLanes(), least),
                       std::min<uint32_t>(kernel.max_vector, traits.maxThreads), widest);
    const bool isAlone = synchronises && (!traits.warps || shape.vector > warpSize);
    const uint32_t most = std::min(gangThreads, traits.maxThreads) / shape.vector;
    const uint32_t usual = isLong() ? gangThreads / 2 / shape.vector : most;
    shape.workers = isAlone ? 1
                            : fit(request.workers != 0 ? request.workers : usual,
                                  std::min<uint32_t>(kernel.max_workers, most),
                                  extent(kernel.worker_dimension));
  }

  /// Trades the length of a strip for enough gangs to fill the device.
  void shortenStrip() {
    // A strip of long iterations is unrolled and jammed, so it is of use only whole.
    if (isLong() && allTiles() < resident() / 2) shape.strip = 1;
    while (!isLong() && shape.strip > 1 && allTiles() < (fewGangs ? 1 : 4) * resident())
      shape.strip /= 2;
  }

  /// A variant that states its gangs has counted on the strip that it asked for.
  uint64_t deviceGangs(bool keepsStrip) {
    if (!keepsStrip) shortenStrip();
    // One gang is done with a short loop sooner than several can be seen to be.
    constexpr uint64_t oneGangWork = 16 << 10;
    if (times(iterations(), kernel.iteration_cost) <= oneGangWork &&
        (request.flags & OFFRAMP_LAUNCH_ESTIMATED) == 0)
      return 1;
    // An H100 starts a gang every 1.2 ns at most, which is slower than short ones end.
    constexpr uint64_t mostRounds = 24;
    if (!fewGangs)
      return kernel.vector_dimension == OFFRAMP_NO_DIMENSION ? mostRounds * resident() : UINT32_MAX;
    // Each lane's array is filled and folded, which more gangs only add to.
    if (request.lane_scratch != 0 && !(request.flags & OFFRAMP_LAUNCH_PRIVATE_SCRATCH))
      return traits.computeUnits;
    if (kernel.strip_dimension == OFFRAMP_NO_DIMENSION && whole.row_lanes == 0) return resident();
    // The tiles of a grid take unequal times, which more gangs than fit at once even out.
    constexpr uint64_t leastRounds = 6;
    return std::clamp(whole.row_lanes != 0 ? allTiles() / leastRounds : 0, 4 * resident(),
                      16 * resident());
  }

  uint64_t cpuGangs() const {
    constexpr uint64_t emulatedGangs = 4;
    if (traits.emulated) return std::max<uint64_t>(traits.computeUnits, emulatedGangs);
    // Instructions that are worth waking another thread for.
    constexpr uint64_t threadWork = 24 << 10;
    if ((request.flags & OFFRAMP_LAUNCH_ESTIMATED) != 0) return traits.computeUnits;
    const uint64_t work = times(iterations(), kernel.iteration_cost);
    // A thread that ends early takes gangs from the others, which evens out iterations of unequal
    // length and cores of unequal speed.
    constexpr uint64_t mostRounds = 8, gangWork = 8 * threadWork, gangIterations = 64;
    const uint64_t rounds = std::min(
        std::min(work / gangWork, iterations() / gangIterations) / traits.computeUnits, mostRounds);
    if (rounds > 1 && traits.computeUnits > 1 && !fewGangs &&
        iterations() != OFFRAMP_UNKNOWN_EXTENT)
      return rounds * traits.computeUnits;
    return std::clamp<uint64_t>(work / threadWork, 1, traits.computeUnits);
  }

  /// Lengthens the strips a little, so that the gangs all run the same number of them.
  void evenOutStrips() {
    const uint8_t dimension = kernel.strip_dimension;
    if (dimension == OFFRAMP_NO_DIMENSION || tiles(dimension) <= shape.gangs[dimension]) return;
    const uint64_t rounds = tiles(dimension) / shape.gangs[dimension];
    const uint64_t threads = dimension == kernel.worker_dimension ? shape.workers : 1;
    shape.strip = divideUp(extent(dimension), rounds * shape.gangs[dimension] * threads);
  }

  const offramp_kernel &kernel;
  const offramp_variant_request &whole;
  const offramp_launch_request &request;
  const ShapeTraits &traits;
  uint64_t scratchBudget;
  bool fewGangs;
  LaunchShape shape;
};

} // namespace

LaunchShape chooseShape(const offramp_kernel &kernel, const offramp_variant_request &request,
                        const ShapeTraits &traits, uint64_t scratchBudget) {
  return Chooser(kernel, request, traits, scratchBudget).choose();
}

} // namespace offramp
