#include "contract/maths.h"

#include <llvm/IR/Function.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr MathsFunction functions[] = {
    {"acos", "ff", Intrinsic::acos},
    {"acosh", "ff"},
    {"asin", "ff", Intrinsic::asin},
    {"asinh", "ff"},
    {"atan", "ff", Intrinsic::atan},
    {"atan2", "fff", Intrinsic::atan2},
    {"atanh", "ff"},
    {"cbrt", "ff"},
    {"ceil", "ff", Intrinsic::ceil},
    {"copysign", "fff", Intrinsic::copysign},
    {"cos", "ff", Intrinsic::cos},
    {"cosh", "ff", Intrinsic::cosh},
    {"erf", "ff"},
    {"erfc", "ff"},
    {"exp", "ff", Intrinsic::exp},
    {"exp10", "ff", Intrinsic::exp10},
    {"exp2", "ff", Intrinsic::exp2},
    {"expm1", "ff"},
    {"fabs", "ff", Intrinsic::fabs},
    {"fdim", "fff"},
    {"floor", "ff", Intrinsic::floor},
    {"fma", "ffff", Intrinsic::fma},
    {"fmax", "fff", Intrinsic::maxnum},
    {"fmin", "fff", Intrinsic::minnum},
    {"fmod", "fff"},
    {"hypot", "fff"},
    {"ilogb", "if"},
    {"j0", "ff"},
    {"j1", "ff"},
    {"jn", "fif"},
    {"ldexp", "ffi", Intrinsic::ldexp},
    {"lgamma", "ff"},
    {"log", "ff", Intrinsic::log},
    {"log10", "ff", Intrinsic::log10},
    {"log1p", "ff"},
    {"log2", "ff", Intrinsic::log2},
    {"logb", "ff"},
    {"nearbyint", "ff", Intrinsic::nearbyint},
    {"nextafter", "fff"},
    {"pow", "fff", Intrinsic::pow},
    {"powi", "ffi", Intrinsic::powi},
    {"remainder", "fff"},
    {"rint", "ff", Intrinsic::rint},
    {"round", "ff", Intrinsic::round},
    {"roundeven", "ff", Intrinsic::roundeven},
    {"sin", "ff", Intrinsic::sin},
    {"sinh", "ff", Intrinsic::sinh},
    {"sqrt", "ff", Intrinsic::sqrt},
    {"tan", "ff", Intrinsic::tan},
    {"tanh", "ff", Intrinsic::tanh},
    {"tgamma", "ff"},
    {"trunc", "ff", Intrinsic::trunc},
    {"y0", "ff"},
    {"y1", "ff"},
    {"yn", "fif"},
};

bool hasSignature(const Function &function, StringRef signature, Type::TypeID floating) {
  const ArrayRef<Type *> types = function.getFunctionType()->subtypes();
  return types.size() == signature.size() && all_of(zip(types, signature), [&](const auto &pair) {
           const auto &[type, letter] = pair;
           return letter == 'i' ? type->isIntegerTy(32) : type->getTypeID() == floating;
         });
}

} // namespace

const MathsFunction *findMathsFunction(const Function &function) {
  if (!function.isDeclarationForLinker()) return nullptr;
  for (const MathsFunction &entry : functions) {
    if (function.isIntrinsic()) {
      if (entry.intrinsic && entry.intrinsic == function.getIntrinsicID()) return &entry;
      continue;
    }
    // powi is no function of the C library, so one of that name is the user's.
    StringRef suffix = function.getName();
    if (entry.intrinsic == Intrinsic::powi || !suffix.consume_front(entry.name)) continue;
    if ((suffix.empty() && hasSignature(function, entry.signature, Type::DoubleTyID)) ||
        (suffix == "f" && hasSignature(function, entry.signature, Type::FloatTyID)))
      return &entry;
  }
  return nullptr;
}

} // namespace offramp
