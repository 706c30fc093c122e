#pragma once

#include "core/backend.h"

namespace gpucontext {

/// gpuctx_write and gpuctx_read for a range that has been checked.
void write(gpuctx_queue &queue, Range to, const void *from, const gpuctx_order *order);
void read(gpuctx_queue &queue, void *to, Range from, const gpuctx_order *order);

} // namespace gpucontext
