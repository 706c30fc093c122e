#include "passes/arguments/exposure.h"

#include "contract/markers.h"
#include "passes/analysis/counted_loop.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/arguments/entry.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace offramp {
namespace {

/// Whether one of the accesses writes what the other could touch, going by their types.
bool mayConflict(const Access &a, const Access &b, AAResults &aliases) {
  const bool isComparable =
      a.base && b.base && a.instruction->getFunction() == b.instruction->getFunction();
  return (a.writes || b.writes) &&
         !(isComparable && aliases.isNoAlias(anywhereIn(a), anywhereIn(b)));
}

bool mayConflict(const PointerUses &a, const PointerUses &b, AAResults &aliases) {
  if (a.escapes || b.escapes) return (a.writes() && b.reads()) || (a.reads() && b.writes());
  return any_of(a.accesses, [&](const Access &first) {
    return any_of(b.accesses,
                  [&](const Access &second) { return mayConflict(first, second, aliases); });
  });
}

bool mayBeOneObject(const RegionArgument &scalar, const RegionArgument &other) {
  if (other.kind == OFFRAMP_ARGUMENT_SCALAR && !other.isExposed) return false;
  return &other != &scalar && isAddress(other) && !other.isRestrict &&
         !(scalar.isVariable && other.isVariable);
}

} // namespace

std::vector<uint8_t> findExposure(Function &entry, ArrayRef<RegionArgument> arguments,
                                  FunctionAnalysisManager &analyses) {
  std::vector<uint8_t> exposure(arguments.size());
  if (none_of(arguments, [](const RegionArgument &each) { return each.isExposed; }))
    return exposure;
  AAResults &aliases = analyses.getResult<AAManager>(entry);
  const PointerUses loaded{.accesses = accessesThroughLoadedPointers(entry)};
  for (const auto [scalar, flags] : zip(arguments, exposure)) {
    if (!scalar.isExposed) continue;
    const PointerUses own = traceUses(*entry.getArg(scalar.word));
    if (mayConflict(own, loaded, aliases))
      flags = OFFRAMP_ACCESS_EXPOSED | OFFRAMP_ACCESS_BEHIND_POINTERS;
    for (const RegionArgument &other : arguments)
      if (mayBeOneObject(scalar, other) &&
          mayConflict(own, traceUses(*entry.getArg(other.word)), aliases))
        flags |= OFFRAMP_ACCESS_EXPOSED;
    if (flags != 0 && scalar.isVariable) flags |= OFFRAMP_ACCESS_VARIABLE;
  }
  return exposure;
}

} // namespace offramp
