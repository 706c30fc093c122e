#include "passes/analysis/subscripts.h"

#include "passes/ir/slice.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// Past this, a value is better taken as one symbol.
constexpr size_t maxTerms = 48;

Exact joined(Polynomial value, Exact a, const Exact &b) {
  for (const Polynomial &proviso : b.provisos)
    if (!is_contained(a.provisos, proviso)) a.provisos.push_back(proviso);
  return {std::move(value), std::move(a.provisos)};
}

Exact operator+(const Exact &a, const Exact &b) { return joined(a.value + b.value, a, b); }
Exact operator*(const Exact &a, const Exact &b) { return joined(a.value * b.value, a, b); }
Exact number(int64_t value) { return {value, {}}; }

/// X, for the forms of "X, or 0 if the loop does not run".
Value *withoutEmptyCase(Value *count, const LoopInfo &loops) {
  Value *span = nullptr;
  if (match(count, m_Select(m_Value(), m_Value(span), m_Zero())) ||
      match(count, m_Select(m_Value(), m_Zero(), m_Value(span))) ||
      match(count, m_SMax(m_Value(span), m_Zero())))
    return span;
  // What a loop's header takes is of the iteration before.
  if (auto *phi = dyn_cast<PHINode>(count);
      phi && phi->getNumIncomingValues() == 2 && !loops.isLoopHeader(phi->getParent()))
    for (const unsigned side : {0U, 1U})
      if (match(phi->getIncomingValue(side), m_Zero())) return phi->getIncomingValue(1 - side);
  return nullptr;
}

} // namespace

Polynomial::Symbol Subscripts::symbolFor(const Meaning &meaning) {
  const size_t index = find(meanings, meaning) - meanings.begin();
  if (index == meanings.size()) meanings.push_back(meaning);
  return index;
}

Polynomial::Symbol Subscripts::declareCounter(Value &iteration) {
  outerCounters.push_back(&iteration);
  return symbolFor({nullptr, &iteration});
}

void Subscripts::declareInduction(Value &value, Value &iteration, Value &step, bool noSignedWrap) {
  outerInductions[&value] = {&iteration, &step, noSignedWrap};
}

/// A polynomial that has the bits of `value`, if it is cut down to the width of `value`.
Polynomial Subscripts::modulo(Value *value, unsigned depth) {
  constexpr unsigned deepest = 12;
  if (const auto *constant = dyn_cast<ConstantInt>(value)) return constant->getSExtValue();
  Value *a = nullptr, *b = nullptr;
  uint64_t shift = 0;
  const auto of = [&](Value *operand) { return modulo(operand, depth + 1); };
  std::optional<Polynomial> result;
  if (depth == deepest)
    result = std::nullopt;
  else if (match(value, m_AddLike(m_Value(a), m_Value(b))))
    result = of(a) + of(b);
  else if (match(value, m_Sub(m_Value(a), m_Value(b))))
    result = of(a) - of(b);
  else if (match(value, m_Mul(m_Value(a), m_Value(b))))
    result = of(a) * of(b);
  else if (match(value, m_Shl(m_Value(a), m_ConstantInt(shift))) && shift < 63)
    result = of(a) * (int64_t{1} << shift);
  return result && result->terms().size() <= maxTerms
             ? *result
             : Polynomial::symbol(symbolFor({nullptr, value}));
}

Polynomial::Symbol Subscripts::symbolForWrapped(Value *value, bool isSigned) {
  const Polynomial bits = modulo(value);
  for (const auto &[known, first] : wrapped)
    if (first->getType() == value->getType() && known == bits)
      return symbolFor({nullptr, first, isSigned});
  wrapped.emplace_back(bits, value);
  return symbolFor({nullptr, value, isSigned});
}

const Induction *Subscripts::inductionOf(Value *value) {
  auto *phi = dyn_cast<PHINode>(value);
  Loop *loop = phi ? loopFacts.loopOf(*phi) : nullptr;
  const CountedLoop *counted = loop ? loopFacts.counted(*loop) : nullptr;
  return counted ? counted->induction(phi) : nullptr;
}

Exact Subscripts::advance(const Induction &induction) {
  const Exact iteration{Polynomial::symbol(counter(*loopFacts.loopOf(*induction.phi))), {}};
  return integer(induction.step, true) * iteration;
}

std::optional<Exact> Subscripts::arithmetic(Instruction &instruction, bool isSigned,
                                            bool &mayWrap) {
  const auto operand = [&](unsigned index) {
    Value *value = instruction.getOperand(index);
    // An unsigned `i - 1` is an addition of 0xffffffff that wraps.
    return integer(value, isSigned || (mayWrap && isa<ConstantInt>(value)));
  };
  if (const Induction *induction = inductionOf(&instruction)) {
    mayWrap = !(isSigned ? induction->noSignedWrap : induction->noUnsignedWrap);
    return integer(induction->start, isSigned) + advance(*induction);
  }
  if (isa<OverflowingBinaryOperator, TruncInst>(instruction))
    mayWrap = !(isSigned ? instruction.hasNoSignedWrap() : instruction.hasNoUnsignedWrap());
  uint64_t shift = 0;
  switch (instruction.getOpcode()) {
  case Instruction::Add: return operand(0) + operand(1);
  case Instruction::Sub: return operand(0) + operand(1) * number(-1);
  case Instruction::Mul: return operand(0) * operand(1);
  case Instruction::Shl:
    if (!match(instruction.getOperand(1), m_ConstantInt(shift)) || shift > 62) return std::nullopt;
    return operand(0) * number(int64_t{1} << shift);
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(instruction).isDisjoint()) return std::nullopt;
    return operand(0) + operand(1);
  case Instruction::Xor:
    if (!match(instruction.getOperand(1), m_AllOnes())) return std::nullopt;
    mayWrap = !isSigned;
    return number(-1) + operand(0) * number(-1);
  case Instruction::SExt: mayWrap = !isSigned; return integer(instruction.getOperand(0), true);
  case Instruction::ZExt: return integer(instruction.getOperand(0), instruction.hasNonNeg());
  case Instruction::Trunc: return operand(0);
  default: return wrapping == Wrapping::Guess ? guess(instruction, isSigned) : std::nullopt;
  }
}

bool Subscripts::hasCounter(const Polynomial &polynomial) const {
  return any_of(polynomial.symbols(), [&](Polynomial::Symbol symbol) {
    return meanings[symbol].loop || is_contained(outerCounters, meanings[symbol].value);
  });
}

/// As in `coarse[i / 2]`, whose accesses lie at least as close together as those of `coarse[i]`.
static bool isCoarsening(Instruction &instruction) {
  using namespace PatternMatch;
  constexpr uint64_t largestFactor = 8;
  uint64_t by = 0;
  return (match(&instruction, m_IDiv(m_Value(), m_ConstantInt(by))) && by <= largestFactor) ||
         (match(&instruction, m_Shr(m_Value(), m_ConstantInt(by))) && by <= Log2_64(largestFactor));
}

std::optional<Exact> Subscripts::guess(Instruction &instruction, bool isSigned) {
  SmallVector<Value *, 2> choices;
  if (isa<SelectInst>(instruction))
    choices = {instruction.getOperand(1), instruction.getOperand(2)};
  else if (isa<MinMaxIntrinsic>(instruction))
    choices = {instruction.getOperand(0), instruction.getOperand(1)};
  else if (const unsigned opcode = instruction.getOpcode();
           opcode == Instruction::SRem || opcode == Instruction::URem || opcode == Instruction::And)
    choices = {instruction.getOperand(0)};
  else if (isCoarsening(instruction))
    choices = {instruction.getOperand(0)};
  for (Value *choice : choices) {
    Exact own = integer(choice, isSigned);
    if (!hasCounter(own.value)) continue;
    if (!instruction.isIntDivRem() || isCoarsening(instruction)) return own;
    // As in `(i - 1 + n) % n`.
    const Polynomial less = own.value - integer(instruction.getOperand(1), isSigned).value;
    if (less.terms().size() < own.value.terms().size()) own.value = less;
    return own;
  }
  return std::nullopt;
}

Exact Subscripts::integer(Value *value, bool isSigned) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  // Addresses wrap at 64 bits too, so there the sign does not matter.
  isSigned |= bits >= 64;
  if (const auto *constant = dyn_cast<ConstantInt>(value); constant && bits <= 64)
    return number(isSigned ? constant->getSExtValue()
                           : static_cast<int64_t>(constant->getZExtValue()));
  if (const auto known = integers.find({value, isSigned}); known != integers.end())
    return known->second;

  bool mayWrap = false;
  auto *instruction = dyn_cast<Instruction>(value);
  std::optional<Exact> result;
  if (instruction && bits <= 64) result = arithmetic(*instruction, isSigned, mayWrap);
  if (const auto outer = outerInductions.find(value); outer != outerInductions.end()) {
    const auto [iteration, step, noSignedWrap] = outer->second;
    mayWrap = !(isSigned && noSignedWrap);
    result = Exact{Polynomial::symbol(symbolFor({nullptr, value, isSigned})), {}} +
             integer(step, true) * integer(iteration, true);
  }
  if (result && mayWrap && bits < 64 && wrapping == Wrapping::Symbol) {
    result = Exact{Polynomial::symbol(symbolForWrapped(value, isSigned)), {}};
  } else if (result && mayWrap && bits < 64) {
    if (hasCounter(result->value)) {
      result->provisos.push_back(result->value - (isSigned ? minIntN(bits) : 0));
      result->provisos.push_back(Polynomial(maxIntN(isSigned ? bits : bits + 1)) - result->value);
    } else {
      result.reset();
    }
  }
  if (!result || result->value.terms().size() > maxTerms)
    result = Exact{Polynomial::symbol(symbolFor({nullptr, value, isSigned})), {}};
  integers[{value, isSigned}] = *result;
  return *result;
}

Address Subscripts::address(Value *pointer) {
  if (const Induction *induction = inductionOf(pointer)) {
    const Address start = address(induction->start);
    return {start.base, start.offset + advance(*induction)};
  }
  auto *element = dyn_cast<GetElementPtrInst>(pointer);
  SmallMapVector<Value *, APInt, 4> indices;
  APInt constant(64, 0);
  if (!element || !element->collectOffset(element->getDataLayout(), 64, indices, constant))
    return {pointer, {}};
  Address result = address(element->getPointerOperand());
  result.offset = result.offset + number(constant.getSExtValue());
  for (const auto &[index, scale] : indices)
    result.offset = result.offset + integer(index, true) * number(scale.getSExtValue());
  return result;
}

Exact Subscripts::count(Loop &loop) {
  Value *value = loopFacts.counted(loop)->count;
  Value *narrow = nullptr;
  if (match(value, m_ZExt(m_SMax(m_Value(narrow), m_Zero())))) return integer(narrow, true);
  // Flang counts `last - first + 1` as `max(last - first, -1) + 1`.
  if (match(value, m_Add(m_SMax(m_Value(narrow), m_AllOnes()), m_One())))
    return integer(narrow, true) + number(1);
  Value *span = withoutEmptyCase(value, loopFacts.info());
  Exact result = integer(span ? span : value, true);
  // A loop that the passes have made counts up to another's count.
  const auto symbols = result.value.symbols();
  if (symbols.size() != 1 || result.value != Polynomial::symbol(symbols.front())) return result;
  const Meaning only = meanings[symbols.front()];
  span = only.value && !isa<PHINode>(only.value) ? withoutEmptyCase(only.value, loopFacts.info())
                                                 : nullptr;
  if (!span) return result;
  const Exact running = integer(span, only.isSigned);
  return joined(running.value, result, running);
}

std::optional<Polynomial> Subscripts::stride(const Access &access, Loop &loop) {
  if (!access.pointer) return std::nullopt;
  const Address where = address(*access.pointer);
  // What is computed from this loop's own iteration is irregular; inner loops do not matter.
  const auto isRegular = [&](Value *value) {
    SmallVector<Value *> pending{value};
    SmallPtrSet<Value *, 16> seen;
    while (!pending.empty()) {
      auto *instruction = dyn_cast<Instruction>(pending.pop_back_val());
      if (!instruction || !loop.contains(instruction) || !seen.insert(instruction).second) continue;
      if (isa<PHINode>(instruction) && instruction->getParent() == loop.getHeader()) return false;
      append_range(pending, instruction->operands());
    }
    return true;
  };
  const bool regular = isRegular(where.base) && all_of(where.offset.value.symbols(), [&](auto id) {
                         return meanings[id].loop || isRegular(meanings[id].value);
                       });
  if (!regular) return std::nullopt;
  return where.offset.value.slope(counter(loop));
}

bool Subscripts::isKnownAtLaunch(const Polynomial &polynomial) const {
  return all_of(polynomial.symbols(), [&](Polynomial::Symbol symbol) {
    return meanings[symbol].value && offramp::isKnownAtLaunch(meanings[symbol].value);
  });
}

Value *Subscripts::emit(const Polynomial &polynomial, IRBuilderBase &builder,
                        ArrayRef<Value *> parameters) const {
  return emit(polynomial, builder, [&](const Meaning &meaning) {
    return builder.CreateFreeze(recomputeFrom(meaning.value, builder, parameters));
  });
}

Value *Subscripts::emit(const Polynomial &polynomial, IRBuilderBase &builder,
                        function_ref<Value *(const Meaning &)> valueOf) const {
  Value *sum = builder.getInt64(0);
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    Value *product = builder.getInt64(coefficient);
    for (const Polynomial::Symbol symbol : monomial) {
      Value *factor = valueOf(meanings[symbol]);
      product = builder.CreateMul(
          product, builder.CreateIntCast(factor, sum->getType(), meanings[symbol].isSigned));
    }
    sum = builder.CreateAdd(sum, product);
  }
  return sum;
}

} // namespace offramp
