// MPI for Flang, from an MPI library that was built with gfortran. The two compilers call a
// subroutine alike, but Flang reads neither gfortran's `mpi.mod` nor all of Open MPI's `mpif.h`.
#pragma once

#include "driver/arguments.h"

namespace offramp::driver {

/// If the -I flags reach such a library, returns a folder with an `mpi.mod` and an `mpif.h` for
/// Flang, which the first call makes in the user's cache. Otherwise returns an empty string.
std::string provideMpiModule(const Arguments &arguments, const std::string &flang);

} // namespace offramp::driver
