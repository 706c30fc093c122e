#pragma once

#include "entry/gomp/kernel_table.h"

namespace offramp::gomp {

enum class Gangs { Many, Few };

/// The launch of a kernel on a GPU. Each dimension comes from the first of these that has it: the
/// image, the construct's clauses, GOMP_OPENACC_DIM, and our own choice.
gpuctx_launch_config chooseDimensions(RegionKernel &kernel, const Dimensions &clauses,
                                      Gangs choice);

/// The value of GOMP_OPENACC_DIM, which is read once. Throws if it is malformed.
const Dimensions &dimensionsSetting();

} // namespace offramp::gomp
