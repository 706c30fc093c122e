// Rewrites the two markers that Clang's AST cannot express into the form of docs/markers.md.
//
// CodeGen outlines a captured statement into a function that has no name in the AST. So the front
// end stores the result of a stand-in marker after the slots, which ties it to the call:
//
//   before:  slots[n] = __offramp_captured_compute(description, values...);
//            body(slots);
//   after:   __offramp_compute(description, body, slots, values...);
//
// And only an annotation can stand between a variable's declaration and its initialiser:
//
//   before:  llvm.var.annotation(&x, "offramp.fresh");
//   after:   __offramp_fresh(&x);
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace offramp {

/// Returns false after reporting a stand-in that is tied to no call.
[[nodiscard]] bool rewriteClangIdioms(llvm::Module &module);

} // namespace offramp
