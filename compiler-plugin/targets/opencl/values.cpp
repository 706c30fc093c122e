#include "targets/opencl/values.h"

#include "contract/attributes.h"
#include "contract/report.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <llvm/IR/Operator.h>
#include <map>

using namespace llvm;

namespace offramp::opencl {
namespace {

std::string floatLiteral(const APFloat &value, bool isDouble) {
  if (!value.isNormal() && !value.isZero())
    return formatv("as_{0}({1})", isDouble ? "double" : "float",
                   integerLiteral(value.bitcastToAPInt()));
  char digits[32];
  constexpr auto style = std::chars_format::scientific;
  char *end = isDouble ? std::to_chars(digits, std::end(digits), value.convertToDouble(), style).ptr
                       : std::to_chars(digits, std::end(digits), value.convertToFloat(), style).ptr;
  const std::string text = std::string(digits, end) + (isDouble ? "" : "f");
  return value.isNegative() ? "(" + text + ")" : text;
}

std::pair<uint64_t, Align> extentOf(const Value &object) {
  if (const auto *local = dyn_cast<AllocaInst>(&object))
    return {*local->getAllocationSize(local->getDataLayout()), local->getAlign()};
  const auto &shared = cast<GlobalVariable>(object);
  const DataLayout &layout = shared.getDataLayout();
  return {layout.getTypeAllocSize(shared.getValueType()), layout.getPreferredAlign(&shared)};
}

std::string arrayDeclaration(Space space, const Twine &name, uint64_t size, Align alignment) {
  return formatv("  {0} uchar {1}[{2}] __attribute__((aligned({3})));\n", qualifierOf(space), name,
                 std::max<uint64_t>(size, 1), alignment.value());
}

} // namespace

SmallVector<Type *, 4> leavesOf(Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return SmallVector<Type *, 4>(vector->getNumElements(), vector->getElementType());
  SmallVector<Type *, 4> leaves;
  if (type->isStructTy())
    for (Type *field : type->subtypes()) leaves.append(leavesOf(field));
  else if (type->isArrayTy())
    for (uint64_t i = 0; i < type->getArrayNumElements(); ++i)
      leaves.append(leavesOf(type->getArrayElementType()));
  else if (!type->isVoidTy())
    leaves.push_back(type);
  return leaves;
}

std::string integerLiteral(const APInt &value) {
  const unsigned width = value.getBitWidth();
  if (width > 64)
    return formatv("((ulong2)({0}, {1}))", integerLiteral(value.trunc(64)),
                   integerLiteral(value.lshr(64).trunc(64)));
  const uint64_t number = value.getZExtValue();
  return (number >> 20 ? "0x" + utohexstr(number) : utostr(number)) + (width > 32 ? "UL" : "U");
}

std::string Values::typeName(Type *scalar) {
  if (scalar->isFloatTy()) return "float";
  if (scalar->isPointerTy()) return "ulong";
  if (scalar->isDoubleTy()) {
    require("cl_khr_fp64");
    return "double";
  }
  if (!scalar->isIntegerTy()) return refuse("it uses a 16-bit floating-point type");
  const unsigned width = scalar->getIntegerBitWidth();
  if (width > 128) return refuse("it uses an integer of more than 128 bits");
  if (width == 1) return "bool";
  if (width == 8) return "uchar";
  if (width == 16) return "ushort";
  return width <= 32 ? "uint" : width <= 64 ? "ulong" : "ulong2";
}

std::string Values::variable(const Value &value, unsigned leaf) {
  const unsigned number = variables.try_emplace(&value, variables.size()).first->second;
  const bool hasLeaves = value.getType()->isAggregateType() || value.getType()->isVectorTy();
  return "v" + utostr(number) + (hasLeaves ? "_" + utostr(leaf) : "");
}

std::string Values::incoming(const Value &phi, unsigned leaf) {
  return variable(phi, leaf) + "_in";
}

std::string Values::get(const Value &value, unsigned leaf) {
  if (value.getType()->isPointerTy()) return pointer(value, anySpace);
  const auto *known = dyn_cast<Constant>(&value);
  return known ? constant(*known, leaf) : variable(value, leaf);
}

std::string Values::getLike(const Value &value, const Value &result, unsigned leaf) {
  return value.getType()->isPointerTy() ? pointer(value, spacesOf(result)) : get(value, leaf);
}

std::string Values::constant(const Constant &value, unsigned leaf) {
  Type *type = value.getType();
  if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned i = 0; const Constant *element = value.getAggregateElement(i); ++i) {
      const size_t count = leavesOf(element->getType()).size();
      if (leaf < count) return get(*element, leaf);
      leaf -= count;
    }
  } else if (isa<UndefValue>(value)) {
    return constant(*Constant::getNullValue(type), 0);
  } else if (const auto *address = dyn_cast<PtrToIntOperator>(&value);
             address && type->isIntegerTy(64)) {
    return get(*address->getPointerOperand());
  } else if (const auto *integer = dyn_cast<ConstantInt>(&value)) {
    return integerLiteral(integer->getValue());
  } else if (const auto *real = dyn_cast<ConstantFP>(&value)) {
    if (!typeName(type).empty()) return floatLiteral(real->getValueAPF(), type->isDoubleTy());
  }
  return refuse("it uses a constant that OpenCL C cannot express");
}

std::string Values::pointer(const Value &value, Spaces wanted) {
  if (isa<ConstantData>(value))
    return isTagged(wanted) ? "0UL" : formatv("(({0} uchar *)0)", qualifierOf(Space(wanted))).str();
  std::string text = isa<Constant, AllocaInst>(value) ? object(value) : variable(value);
  const Spaces own = spacesOf(value);
  if (own == wanted || (isTagged(own) && isTagged(wanted))) return text;
  if (isTagged(own)) return untag(text, Space(wanted));
  // The pointer derives from an undefined one.
  if (!isTagged(wanted)) return formatv("(({0} uchar *)0)", qualifierOf(Space(wanted)));
  if (own == Global) return "((ulong)" + text + ")";
  return formatv("({0:x}UL + (ulong)({1} - {2}))", tagOf(Space(own)), text, arena(Space(own)));
}

std::string Values::untag(const std::string &tagged, Space space) {
  if (space == Global) return "((global uchar *)" + tagged + ")";
  return formatv("({0} + (long)({1} - {2:x}UL))", arena(space), tagged, tagOf(space));
}

std::string Values::arena(Space space) {
  if (space == ConstantMemory) return formatv("((constant uchar *){0})", ConstantPool::name);
  arenas |= space;
  return (qualifierOf(space) + "_arena").str();
}

std::string Values::object(const Value &value) {
  const auto *local = dyn_cast<AllocaInst>(&value);
  if (local && !isa<ConstantInt>(local->getArraySize()))
    return refuse("it has a local array whose length is known only at run time");
  if (spacesOf(value) == ConstantMemory) {
    const std::optional<uint64_t> offset = constants.offsetOf(cast<GlobalVariable>(value));
    if (!offset)
      return refuse("it uses '" + userName(value.getName()) +
                    "', which holds the address of a function");
    if (!constants.fits()) return refuse("the constant tables of its file exceed 64 KiB");
    return formatv("({0} + {1})", arena(ConstantMemory), *offset);
  }
  if (!local && value.getName() == launchSharedSymbol) {
    usesLaunchShared = true;
    return "((local uchar *)launch_shared)";
  }
  if (!local && !isa<GlobalVariable>(value))
    return refuse("it takes the address of the function '" + userName(value.getName()) + "'");
  return "m" + utostr(objects.try_emplace(&value, objects.size()).first->second);
}

std::string Values::objectDeclarations(Space space) {
  std::string text;
  uint64_t end = 0;
  Align strictest;
  for (const auto &[object, number] : objects) {
    if (spacesOf(*object) != space) continue;
    const auto [size, alignment] = extentOf(*object);
    if (!(arenas & space)) {
      text += arrayDeclaration(space, "m" + Twine(number), size, alignment);
      continue;
    }
    const uint64_t offset = alignTo(end, alignment);
    text += formatv("  {0} uchar *m{1} = {2} + {3};\n", qualifierOf(space), number, arena(space),
                    offset);
    end = offset + size;
    strictest = std::max(strictest, alignment);
  }
  return arenas & space ? arrayDeclaration(space, arena(space), end, strictest) + text : text;
}

std::string Values::declarations() {
  constexpr size_t namesInLine = 12;
  std::map<std::string, std::vector<std::string>> namesByType;
  for (const auto &[value, number] : variables)
    for (const auto [leaf, type] : enumerate(leavesOf(value->getType()))) {
      const bool isPointer = value->getType()->isPointerTy() && !isTagged(spacesOf(*value));
      auto &names = namesByType[isPointer ? (qualifierOf(Space(spacesOf(*value))) + " uchar").str()
                                          : typeName(type)];
      const std::string star = isPointer ? "*" : "";
      names.push_back(star + variable(*value, leaf));
      if (isa<PHINode>(value)) names.push_back(star + incoming(*value, leaf));
    }
  // That memory is a parameter, so it cannot lie in the arena that tagged pointers count from.
  if (usesLaunchShared && (arenas & Local))
    refuse("it has a pointer that may or may not reach shared memory of run-time size");
  std::string text = objectDeclarations(Local) + objectDeclarations(Private);
  for (const auto &[type, names] : namesByType)
    for (size_t i = 0; i < names.size(); i += namesInLine)
      text += "  " + type + " " +
              join(ArrayRef(names).drop_front(i).take_front(namesInLine), ", ") + ";\n";
  return text;
}

std::string Values::refuse(const Twine &reason) {
  if (firstReason.empty()) firstReason = reason.str();
  return {};
}

} // namespace offramp::opencl
