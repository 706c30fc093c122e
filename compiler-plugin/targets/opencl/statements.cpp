#include "targets/opencl/statements.h"

#include "contract/gpu_primitives.h"
#include "targets/gpu/print_format.h"
#include "targets/opencl/expressions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace offramp::opencl {
namespace {

using Text = std::string;

Text stringLiteral(StringRef text) {
  Text literal = "\"";
  for (const unsigned char c : text) {
    if (c == '\n')
      literal += "\\n";
    else if (isPrint(c) && !StringRef("\"\\?").contains(c))
      literal += c;
    else
      literal += formatv("\\{0}{1}{2}", c >> 6, c >> 3 & 7, c & 7);
  }
  return literal + '"';
}

class StatementPrinter {
public:
  StatementPrinter(const Instruction &instruction, Values &values)
      : instruction(instruction), values(values) {}

  std::vector<Text> print() {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const StringRef callee = call ? call->getCalledOperand()->getName() : "";
    if (const auto *access = dyn_cast<LoadInst>(&instruction))
      load(*access);
    else if (const auto *access = dyn_cast<StoreInst>(&instruction))
      store(*access);
    else if (const auto *access = dyn_cast<AtomicRMWInst>(&instruction))
      update(*access);
    else if (const auto *access = dyn_cast<AtomicCmpXchgInst>(&instruction))
      exchange(*access);
    else if (const auto *order = dyn_cast<FenceInst>(&instruction))
      fence(*order);
    else if (callee == "printf")
      printCall(*call);
    else if (callee == gpu::warpBarrier)
      lines.push_back("warp_barrier(" + values.get(*call->getArgOperand(0)) + ");");
    else if (instruction.getType()->isVoidTy())
      expressionFor(instruction, 0, values);
    else if (!isa<AllocaInst>(instruction))
      assign();
    return std::move(lines);
  }

private:
  Text result(unsigned leaf = 0) { return values.variable(instruction, leaf); }

  void assign() {
    for (unsigned leaf = 0, count = leavesOf(instruction.getType()).size(); leaf < count; ++leaf) {
      const Text target = result(leaf);
      lines.push_back(target + " = " +
                      (isa<PHINode>(instruction) ? values.incoming(instruction, leaf)
                                                 : expressionFor(instruction, leaf, values)) +
                      ";");
    }
  }

  /// Repeats a statement for each space that the pointer can point into.
  void access(const Value &pointer, function_ref<Text(Space, const Text &)> statement) {
    Spaces left = values.spacesOf(pointer);
    // Nothing that is well defined writes to a constant.
    if (!isa<LoadInst>(instruction)) left &= ~ConstantMemory;
    Text prefix;
    for (const Space space : allSpaces) {
      if (!(left & space)) continue;
      left &= ~space;
      if (left)
        prefix +=
            formatv("if ({0} >> {1} == {2}) ", values.get(pointer), tagShift, unsigned{space});
      lines.push_back(prefix + statement(space, values.pointer(pointer, space)));
      prefix = "else ";
    }
  }

  Text memoryType(Type *type) {
    const Text scalar = values.typeName(type->getScalarType());
    return type->isVectorTy() ? scalar + utostr(leavesOf(type).size()) : scalar;
  }

  /// A volatile access is as much of an atomic one as OpenCL 1.2 has, and bypasses a GPU's L1.
  Text place(Space space, const Text &address, Type *type) {
    if (instruction.isAtomic() && type->getScalarSizeInBits() > 64)
      return values.refuse("it has an atomic operation on 16 bytes");
    const bool isVolatile = instruction.isVolatile() || instruction.isAtomic();
    return formatv("*({0}{1} any_{2} *){3}", isVolatile ? "volatile " : "", qualifierOf(space),
                   memoryType(type), address);
  }

  void load(const LoadInst &load) {
    Type *type = load.getType();
    access(*load.getPointerOperand(), [&](Space space, const Text &address) -> Text {
      Text value = place(space, address, type);
      if (type->isPointerTy() && values.spacesOf(load) == Global)
        value = values.untag(value, Global);
      if (!type->isVectorTy()) return result() + " = " + value + ";";
      Text text = formatv("{{ {0} t = {1};", memoryType(type), value);
      for (unsigned leaf = 0; leaf < leavesOf(type).size(); ++leaf)
        text += formatv(" {0} = t.s{1:x-};", result(leaf), leaf);
      return text + " }";
    });
  }

  void store(const StoreInst &store) {
    const Value &stored = *store.getValueOperand();
    Type *type = stored.getType();
    SmallVector<Text> leaves;
    for (unsigned leaf = 0; leaf < leavesOf(type).size(); ++leaf)
      leaves.push_back(values.get(stored, leaf));
    const Text value = type->isVectorTy()
                           ? formatv("({0})({1})", memoryType(type), join(leaves, ", "))
                           : leaves[0];
    access(*store.getPointerOperand(), [&](Space space, const Text &address) {
      return place(space, address, type) + " = " + value + ";";
    });
  }

  /// A call such as atomic_min((volatile global int *)p, ...), less its other arguments.
  Text atomicCall(StringRef operation, Space space, const Text &address, Type *type,
                  bool isSigned) {
    Text typeName = values.typeName(type);
    if (type->getScalarSizeInBits() > 64)
      return values.refuse("it has an atomic operation on 16 bytes");
    const bool isWide = type->getScalarSizeInBits() == 64;
    if (isWide) values.require("cl_khr_int64_base_atomics");
    if (isWide && is_contained({"min", "max", "and", "or", "xor"}, operation))
      values.require("cl_khr_int64_extended_atomics");
    Text name = (isWide ? "atom_" : "atomic_") + operation.str();
    if (type->isFloatingPointTy()) name = formatv("add_{0}_{1}", qualifierOf(space), typeName);
    return formatv("{0}((volatile {1} {2} *){3}", name, qualifierOf(space),
                   StringRef(typeName).drop_front(isSigned), address);
  }

  void update(const AtomicRMWInst &update) {
    using Op = AtomicRMWInst;
    Type *type = update.getType();
    const Op::BinOp operation = update.getOperation();
    const bool isSigned = operation == Op::Min || operation == Op::Max;
    const StringRef name = Op::getOperationName(operation).ltrim("uf");
    const Text cast = "(" + values.typeName(type).substr(isSigned) + ")";
    const Text operand = cast + values.get(*update.getValOperand());
    access(*update.getPointerOperand(), [&](Space space, const Text &address) -> Text {
      if (space != Private)
        return formatv("{0} = {1}, {2});", result(),
                       atomicCall(name, space, address, type, isSigned), operand);
      return formatv("{{ {0} = {1}; {1} = plain_{2}({3}{0}, {4}); }", result(),
                     place(space, address, type), name, cast, operand);
    });
  }

  void exchange(const AtomicCmpXchgInst &exchange) {
    Type *type = exchange.getCompareOperand()->getType();
    const Text expected = values.get(*exchange.getCompareOperand());
    const Text desired = values.get(*exchange.getNewValOperand());
    access(*exchange.getPointerOperand(), [&](Space space, const Text &address) -> Text {
      if (space != Private)
        return formatv("{0} = {1}, {2}, {3});", result(),
                       atomicCall("cmpxchg", space, address, type, false), expected, desired);
      return formatv("{{ {0} = {1}; if ({0} == {2}) {1} = {3}; }", result(),
                     place(space, address, type), expected, desired);
    });
    lines.push_back(formatv("{0} = {1} == {2};", result(1), result(), expected));
  }

  void fence(const FenceInst &fence) {
    const StringRef scope =
        fence.getContext().getSyncScopeName(fence.getSyncScopeID()).value_or("");
    lines.push_back(
        formatv("fence_{0}();", scope == "block" || scope == "host" ? scope : "device"));
  }

  void printCall(const CallInst &call) {
    const std::optional<PrintCall> simple = simplifyPrintCall(call);
    if (!simple) {
      values.refuse("it calls printf with a format that is not a constant or lacks arguments");
      return;
    }
    Text text = "printf(" + stringLiteral(simple->format);
    for (const auto [argument, conversion] : zip(simple->arguments, simple->conversions))
      text += ", " + printArgument(*argument, conversion);
    lines.push_back(result() + " = " + text + ");");
  }

  Text printArgument(const Value &argument, char conversion) {
    if (conversion == '*')
      return values.refuse("it calls printf with a width that is not a constant");
    if (conversion == 'b') return "(int)(char)" + values.get(argument);
    if (conversion == 'B') return "(uint)(uchar)" + values.get(argument);
    if (conversion == 'p') return "(global void *)" + values.get(argument);
    if (conversion == 's') {
      if (values.spacesOf(argument) != ConstantMemory)
        return values.refuse("it prints a string that is not a literal");
      return "printable((constant char *)" + values.pointer(argument, ConstantMemory) + ")";
    }
    if (!argument.getType()->isIntegerTy()) return values.get(argument);
    const bool isSigned = StringRef("dic").contains(conversion);
    return "(" + values.typeName(argument.getType()).substr(isSigned) + ")" + values.get(argument);
  }

  const Instruction &instruction;
  Values &values;
  std::vector<Text> lines;
};

} // namespace

std::vector<std::string> statementsFor(const Instruction &instruction, Values &values) {
  return StatementPrinter(instruction, values).print();
}

} // namespace offramp::opencl
