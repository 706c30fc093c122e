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

} // namespace
} // namespace offramp::test
