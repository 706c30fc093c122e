// Cuts drafted nests out of their function.
#pragma once

#include "passes/plan/draft.h"

namespace offramp {

/// Replaces each draft, and those inside it, by the call that Nest describes. Whatever markers
/// remain get their serial meaning.
void outlineNests(llvm::Function &function, std::vector<Draft> &drafts, NestTable &nests);

} // namespace offramp
