// Several iterations of a nest, run in step by one thread. Their inner loops become one, in which
// they share loads, hide each other's latency and fill a CPU's vectors. Each iteration's arithmetic
// keeps its order.
#pragma once

#include "passes/plan/nest.h"

namespace offramp {

struct Lockstep {
  /// Called like the nest's body, it runs `width` iterations of `loop` from that one on.
  llvm::Function *body = nullptr;
  unsigned loop = 0;
  unsigned width = 0;
};

/// Nothing if the iterations may take different paths, or more than `limit` instructions of one
/// would have to be copied.
std::optional<Lockstep> inLockstep(const Nest &nest, unsigned loop, unsigned width, unsigned limit);

} // namespace offramp
