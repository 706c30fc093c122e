#pragma once

#include <cstdint>

namespace offramp::gomp {

/// Whether the address lies among the constants of the program or of one of its libraries. Fortran
/// passes literals and named constants by reference, and GCC does not say when it maps one.
bool isReadOnly(uintptr_t address);

} // namespace offramp::gomp
