// The lowering of each kind of construct, and what a construct knows of those around it.
#pragma once

#include "frontend/flang/lowering/deep_copy.h"

namespace offramp::flang {

/// A reduction that is under way. The code in its construct names `copy`.
struct ActiveReduction {
  Variable copy;
  Reduction description;
  /// The copy as a whole, and the elements of it that are reduced.
  Layout layout;
  mlir::Value first, count;
};

/// A compute construct between the lowering of its clauses and its outlining.
struct ComputeRegion {
  const Construct &construct;
  const Calls &calls;
  Site site;
  /// The clauses of the data constructs around it, and `default` from here or there.
  std::vector<VisibleClause> visible;
  std::string defaultClause;
  Values options{};
  /// Whether `if` and `self` leave it on the device; null if it has neither.
  mlir::Value onDevice{};

  std::vector<Variable> firstprivates{};
  /// What its reductions leave for the host.
  std::vector<Variable> results{};
  std::vector<Variable> atomicTargets{};
  /// The pointer components such as `x(k)%p` that it follows and that the host can find.
  std::vector<Variable> elementPointers{};
};

struct Surroundings {
  std::vector<VisibleClause> visible{};
  std::string defaultClause{};
  ComputeRegion *region = nullptr;
  std::vector<ActiveReduction> reductions{};
  bool isInParallelLoop = false;
  /// The value of a named constant in the `collapse` clause of the nest.
  unsigned namedDepth = 1;
  /// The private variables of a nest, until the loop that holds them, with whether each is copied.
  std::vector<std::pair<Variable, bool>> nestPrivates{};
};

/// Each takes what the construct is inside, and leaves what its body is inside.
void lowerLoop(Procedure &procedure, const Construct &loop, const Calls &calls,
               Surroundings &inside);
void lowerAtomic(Procedure &procedure, const Construct &atomic, const Calls &calls,
                 Surroundings &inside);
void lowerCache(Procedure &procedure, const Construct &cache, const Calls &calls);
void lowerHostData(Procedure &procedure, const Construct &construct, const Calls &calls,
                   Surroundings &inside);
void lowerExecutable(Procedure &procedure, const Construct &directive, const Calls &calls);

struct DataScope {
  /// The address of the runtime's handle.
  mlir::Value handle;
  DeepScope deep;
};

/// Inner constructs must be ended first.
DataScope beginData(Procedure &procedure, const Construct &data, const Calls &calls,
                    Surroundings &inside);
void checkDataInRoutine(Procedure &procedure, const Construct &data, const Calls &calls);
void endData(const Calls &calls, const DataScope &scope);

std::unique_ptr<ComputeRegion> beginCompute(Procedure &procedure, const Construct &construct,
                                            const Calls &calls, Surroundings &inside);

/// Lowers all the constructs of a procedure.
void lowerConstructs(Procedure &procedure);

} // namespace offramp::flang
