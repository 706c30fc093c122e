#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace offramp::gomp {

/// Gangs, workers and vector lanes. Zero leaves one to be chosen.
using Dimensions = std::array<uint32_t, 3>;

/// The nvptx code and the tables that GCC has put in one program or shared library.
struct Image {
  struct Kernel {
    const void *hostFunction;
    const char *name;
    Dimensions fixed;
  };
  struct Variable {
    uintptr_t host;
    uint64_t size;
    const char *name;
    bool link; // the device's global is a pointer to wherever the variable is mapped
  };

  std::vector<std::string_view> ptxObjects;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  /// From GCC 15 on, there may be kernels that construct and destroy C++ globals.
  bool mayConstruct = false;

  /// The definition of a kernel; empty if GCC has not marked it as it usually does.
  std::string_view ptxOf(const Kernel &kernel) const;
};

/// Reads the arguments of GOMP_offload_register_ver. Throws for a version that it does not know.
Image readImage(unsigned version, const void *hostTable, const void *data);

} // namespace offramp::gomp
