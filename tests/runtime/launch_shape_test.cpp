#include "compute/launch_shape.h"

#include <gtest/gtest.h>

namespace offramp::test {
namespace {

LaunchShape shapeOfShortLoop(bool warps, bool fixedBlock = false) {
  offramp_kernel kernel{};
  kernel.max_vector = 256;
  kernel.max_workers = kernel.iteration_cost = 1;
  kernel.strip_dimension = OFFRAMP_NO_DIMENSION;
  offramp_launch_request request{};
  request.extents[0] = 1000;
  request.extents[1] = request.extents[2] = request.vector_extent = 1;
  ShapeTraits traits{.kind = ShapeTraits::Kind::Gpu,
                     .warps = warps,
                     .computeUnits = 8,
                     .maxThreads = 256,
                     .fixedVector = fixedBlock ? 32U : 0,
                     .fixedWorkers = fixedBlock ? 4U : 0,
                     .maxGrid = {65535, 65535, 65535}};
  traits.residentBlocks.fill(64);
  offramp_variant_request whole{};
  whole.launch = request;
  return chooseShape(kernel, whole, traits, 1 << 20);
}

TEST(LaunchShape, AShortLoopGetsOneGangThatIsPolledOnlyWhereItCanSignal) {
  for (const bool warps : {true, false}) {
    const LaunchShape shape = shapeOfShortLoop(warps);
    EXPECT_EQ(shape.gangs, (std::array<uint64_t, 3>{1, 1, 1}));
    EXPECT_EQ(shape.worthPolling, warps);
  }
}

TEST(LaunchShape, AFixedBlockIsKeptWhateverTheLoop) {
  const LaunchShape shape = shapeOfShortLoop(true, true);
  EXPECT_EQ(shape.vector, OFFRAMP_FIXED_VECTOR);
  EXPECT_EQ(shape.workers, OFFRAMP_FIXED_WORKERS);
}

TEST(LaunchShape, ALoneWorkerFillsAWave) {
  offramp_kernel kernel{};
  kernel.flags = OFFRAMP_KERNEL_VECTOR_SYNC;
  kernel.max_vector = kernel.max_workers = 256;
  kernel.vector_dimension = kernel.strip_dimension = OFFRAMP_NO_DIMENSION;
  offramp_variant_request rows{};
  rows.launch.extents[0] = 1 << 20;
  rows.launch.extents[1] = rows.launch.extents[2] = 1;
  rows.launch.vector_extent = OFFRAMP_UNKNOWN_EXTENT;
  ShapeTraits traits{.kind = ShapeTraits::Kind::Gpu, .leastThreads = 64, .maxThreads = 256};
  traits.residentBlocks.fill(64);
  EXPECT_EQ(chooseShape(kernel, rows, traits, 1 << 20).vector, 64U);
}

} // namespace
} // namespace offramp::test
