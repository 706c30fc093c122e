#pragma once

#include <string>

namespace offramp {

/// The place that a return address belongs to: "solver.f90:12 in step" if the program has debug
/// information, and otherwise such as "main+0x2f".
std::string describeCaller(const void *address);

} // namespace offramp
