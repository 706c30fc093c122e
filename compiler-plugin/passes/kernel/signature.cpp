#include "passes/kernel/signature.h"

#include "passes/ir/functions.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace offramp {
namespace {

Type *typeOfAdded(Role role, LLVMContext &context) {
  switch (role) {
  case Role::Scratch:
  case Role::Done:
  case Role::Shared: return PointerType::getUnqual(context);

  default: return Type::getInt64Ty(context);
  }
}

} // namespace

Signature::Signature(Function &function, ArrayRef<Parameter> parameters)
    : owner(&function), parameters(parameters) {
  assert(parameters.size() == function.arg_size() && "every parameter has one role");
}

const Parameter &Signature::of(const Argument &argument) const {
  assert(argument.getParent() == owner && "the value belongs to another function");
  return parameters[argument.getArgNo()];
}

Argument *Signature::find(Role role, unsigned index) const {
  const auto *found = llvm::find(parameters, Parameter{role, index});
  assert(found != parameters.end() && "the function has no parameter of that role");
  return owner->getArg(found - parameters.begin());
}

unsigned Signature::extraSlotOf(const Argument &argument) const {
  assert(of(argument).isExtra());
  return count_if(ArrayRef(parameters).take_front(argument.getArgNo()),
                  [](const Parameter &each) { return each.isExtra(); });
}

Signature Signature::cloneWith(ArrayRef<Parameter> more) const {
  const auto types = map_to_vector(
      more, [&](const Parameter &each) { return typeOfAdded(each.role, owner->getContext()); });
  SmallVector<Parameter> all{ArrayRef(parameters)};
  append_range(all, more);
  return {*cloneWithParameters(*owner, types), all};
}

} // namespace offramp
