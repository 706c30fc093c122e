#pragma once

#include <string>
#include <string_view>

namespace offramp::gomp {

/// Each gang of GCC's ends a `+` reduction with a compare-and-swap loop on one address, whose cost
/// grows with the square of their number. Returns the PTX with an atomic addition in that place.
/// The result needs compute capability 6.0.
std::string withAtomicSums(std::string_view ptx);

} // namespace offramp::gomp
