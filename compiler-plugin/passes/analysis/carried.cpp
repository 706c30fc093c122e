#include "passes/analysis/carried.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

struct Operation {
  Operator op = Operator::Add;
  bool isUnsigned = false;

  bool operator==(const Operation &) const = default;
};

/// The operation of "if (test) running = other", where `test` compares the two.
std::optional<Operation> extremum(const CmpInst &test, bool takenIfTrue, const Value *running,
                                  const Value *other) {
  CmpInst::Predicate predicate = takenIfTrue ? test.getPredicate() : test.getInversePredicate();
  if (test.getOperand(0) == running && test.getOperand(1) == other)
    predicate = CmpInst::getSwappedPredicate(predicate);
  else if (test.getOperand(0) != other || test.getOperand(1) != running)
    return std::nullopt;
  const bool isUnsigned = CmpInst::isUnsigned(predicate);
  switch (CmpInst::getStrictPredicate(predicate)) {
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_UGT:
  case CmpInst::ICMP_SGT:
  case CmpInst::ICMP_UGT: return Operation{Operator::Max, isUnsigned};
  case CmpInst::FCMP_OLT:
  case CmpInst::FCMP_ULT:
  case CmpInst::ICMP_SLT:
  case CmpInst::ICMP_ULT: return Operation{Operator::Min, isUnsigned};
  default: return std::nullopt;
  }
}

/// The operation that `use`, a running value, takes part in as a reduction's would.
std::optional<Operation> operationAt(const Use &use) {
  auto *instruction = cast<Instruction>(use.getUser());
  const unsigned position = use.getOperandNo();
  if (auto *call = dyn_cast<IntrinsicInst>(instruction)) {
    switch (call->getIntrinsicID()) {
    case Intrinsic::fmuladd:
    case Intrinsic::fma: return position == 2 ? std::optional(Operation{}) : std::nullopt;
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum:
    case Intrinsic::smax: return Operation{Operator::Max};
    case Intrinsic::minnum:
    case Intrinsic::minimumnum:
    case Intrinsic::smin: return Operation{Operator::Min};
    case Intrinsic::umax: return Operation{Operator::Max, true};
    case Intrinsic::umin: return Operation{Operator::Min, true};
    default: return std::nullopt;
    }
  }
  if (match(instruction, m_LogicalAnd())) return Operation{Operator::BitAnd};
  if (match(instruction, m_LogicalOr())) return Operation{Operator::BitOr};
  if (auto *select = dyn_cast<SelectInst>(instruction); select && position != 0) {
    auto *test = dyn_cast<CmpInst>(select->getCondition());
    if (!test || !test->hasOneUse()) return std::nullopt;
    return extremum(*test, position == 2, use, select->getOperand(3 - position));
  }
  switch (instruction->getOpcode()) {
  case Instruction::Sub:
  case Instruction::FSub: return position == 0 ? std::optional(Operation{}) : std::nullopt;
  case Instruction::Add:
  case Instruction::FAdd: return Operation{};
  case Instruction::Shl:
    return position == 0 ? std::optional(Operation{Operator::Multiply}) : std::nullopt;
  case Instruction::Mul:
  case Instruction::FMul: return Operation{Operator::Multiply};
  case Instruction::And: return Operation{Operator::BitAnd};
  case Instruction::Or: return Operation{Operator::BitOr};
  case Instruction::Xor: return Operation{Operator::BitXor};
  default: return std::nullopt;
  }
}

/// The values that a running value flows into, if all of them do one operation.
class Chain {
public:
  /// `isEnd` accepts the uses at which the chain stops.
  bool grow(Value *start, function_ref<bool(const Use &)> isEnd) {
    values.insert(start);
    for (size_t next = 0; next < values.size(); ++next)
      for (const Use &use : values[next]->uses())
        if (!isEnd(use) && !follow(use)) return false;
    return all_of(drop_begin(values), [&](Value *value) { return isSound(*cast<User>(value)); });
  }

  bool contains(Value *value) const { return values.contains(value); }
  bool agree(Operation next) {
    if (operation && *operation != next) return false;
    operation = next;
    return true;
  }

  std::optional<Operation> operation;
  SmallVector<Update, 1> updates;
  /// The running value is a `bool`, which is a byte at rest and a bit in operations.
  bool isBool = false;

private:
  bool follow(const Use &use) {
    User *user = use.getUser();
    // The test of a maximum is judged with its select.
    if (isa<CmpInst>(user)) {
      auto *select = user->hasOneUse() ? dyn_cast<SelectInst>(user->user_back()) : nullptr;
      return select && any_of(drop_begin(select->operands()),
                              [&](const Use &arm) { return arm == use.get() && operationAt(arm); });
    }
    values.insert(user);
    if (const std::optional<Operation> next = operationAt(use)) {
      updates.push_back({cast<Instruction>(user), use.getOperandNo()});
      return agree(*next);
    }
    if (match(user, m_NUWTrunc(m_Value())) && user->getType()->isIntegerTy(1)) return isBool = true;
    if (isa<ZExtInst>(user)) return isBool && use->getType()->isIntegerTy(1);
    return isa<PHINode, FPExtInst, FPTruncInst>(user) ||
           (isa<SelectInst>(user) && use.getOperandNo() != 0);
  }

  /// An operation takes the running value once, and a choice has it on every side.
  bool isSound(User &user) const {
    const size_t running = count_if(user.operands(), [&](Value *each) { return contains(each); });
    if (any_of(updates, [&](const Update &each) { return each.operation == &user; }))
      return running == 1;
    return running == user.getNumOperands() - (isa<SelectInst>(user) ? 1 : 0);
  }

  SetVector<Value *> values;
};

std::optional<Reduction> describe(const Chain &chain, Type &type, const Value &named) {
  const std::optional<Operation> &operation = chain.operation;
  std::optional<Leaf> leaf = leafFor(type);
  if (!operation || !leaf) return std::nullopt;
  if (chain.isBool) {
    if (leaf->bits != 8 || !is_contained({Operator::BitAnd, Operator::BitOr}, operation->op))
      return std::nullopt;
    leaf->kind = Leaf::Bool;
  }
  if (operation->isUnsigned && leaf->kind == Leaf::Signed) leaf->kind = Leaf::Unsigned;
  Reduction reduction{sourceName(named), operation->op, leaf->bits / 8, {*leaf}};
  reduction.inferred = true;
  return reduction;
}

std::optional<Reduction> matchReduction(PHINode &phi, const CountedLoop &counted, Chain &chain) {
  const Loop &loop = *counted.loop;
  const auto isEnd = [&](const Use &use) {
    return use.getUser() == &phi || !counted.holds(use.getUser());
  };
  if (!chain.grow(&phi, isEnd) ||
      !chain.contains(phi.getIncomingValueForBlock(loop.getLoopLatch())))
    return std::nullopt;
  // Another variable of the loop would take the running value with it.
  for (PHINode &other : loop.getHeader()->phis())
    if (&other != &phi && chain.contains(&other)) return std::nullopt;
  return describe(chain, *phi.getType(), phi);
}

Carried::Kind classifyAssigned(PHINode &phi, const CountedLoop &counted) {
  const Loop &loop = *counted.loop;
  const SetVector<Value *> copies = copiesOf(phi, loop);
  Carried::Kind kind = Carried::LastValue;
  for (Value *copy : copies)
    for (const Use &use : copy->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      const bool passesOn =
          copies.contains(user) && !(isa<SelectInst>(user) && use.getOperandNo() == 0);
      if (passesOn || !counted.holds(user)) continue;
      if (copy == &phi) return Carried::Recurrence;
      kind = Carried::Temporary;
    }
  if (kind == Carried::LastValue) return kind;
  // A temporary is not computed from its own earlier value.
  SetVector<Value *> reached(copies.begin(), copies.end());
  for (size_t next = 0; next < reached.size(); ++next)
    for (User *user : reached[next]->users()) {
      if (!loop.contains(cast<Instruction>(user))) continue;
      if (copies.contains(user) && !copies.contains(reached[next])) return Carried::Recurrence;
      reached.insert(user);
    }
  return kind;
}

/// The operation of "if (other > *p) *p = other", for the test that uses `load`.
std::optional<Operation> guardedStore(LoadInst &load, CmpInst &test, StoreInst *&store) {
  auto *branch = test.hasOneUse() ? dyn_cast<BranchInst>(test.user_back()) : nullptr;
  if (!branch) return std::nullopt;
  for (const unsigned side : {0U, 1U}) {
    BasicBlock *taken = branch->getSuccessor(side);
    store = dyn_cast<StoreInst>(&taken->front());
    if (store && taken->size() == 2 && taken->getSinglePredecessor() &&
        taken->getSingleSuccessor() == branch->getSuccessor(1 - side) &&
        store->getPointerOperand() == load.getPointerOperand())
      return extremum(test, side == 0, &load, store->getValueOperand());
  }
  return std::nullopt;
}

/// The store that ends the update which `load` begins.
StoreInst *matchUpdate(LoadInst &load, Chain &chain) {
  StoreInst *store = nullptr;
  if (auto *test = load.hasOneUse() ? dyn_cast<CmpInst>(load.user_back()) : nullptr) {
    const std::optional<Operation> operation = guardedStore(load, *test, store);
    return operation && chain.agree(*operation) ? store : nullptr;
  }
  SmallVector<StoreInst *, 1> stores;
  const auto isEnd = [&](const Use &use) {
    auto *end = dyn_cast<StoreInst>(use.getUser());
    if (!end || end->getPointerOperand() != load.getPointerOperand()) return false;
    stores.push_back(end);
    return true;
  };
  return chain.grow(&load, isEnd) && !stores.empty() ? stores.back() : nullptr;
}

} // namespace

std::optional<Leaf> leafFor(Type &type) {
  const unsigned bits = type.getPrimitiveSizeInBits();
  if (type.isFloatTy() || type.isDoubleTy()) return Leaf{0, Leaf::Real, bits};
  if (type.isIntegerTy(1)) return Leaf{0, Leaf::Bool, 8};
  if (type.isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, bits))
    return Leaf{0, Leaf::Signed, bits};
  return std::nullopt;
}

SetVector<Value *> copiesOf(PHINode &phi, const Loop &loop) {
  SetVector<Value *> copies;
  copies.insert(&phi);
  for (size_t next = 0; next < copies.size(); ++next)
    for (const Use &use : copies[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      const bool joins = isa<PHINode>(user) ? user->getParent() != loop.getHeader()
                                            : isa<SelectInst>(user) && use.getOperandNo() != 0;
      if (joins && loop.contains(user)) copies.insert(user);
    }
  return copies;
}

SmallVector<Carried, 0> classifyCarried(const CountedLoop &counted) {
  SmallVector<Carried, 0> all;
  for (PHINode &phi : counted.loop->getHeader()->phis()) {
    Carried &carried = all.emplace_back();
    carried.phi = &phi;
    carried.isLiveOut = any_of(phi.users(), [&](User *user) { return !counted.holds(user); });
    Chain chain;
    if (std::optional<Reduction> reduction = matchReduction(phi, counted, chain)) {
      carried.updates = std::move(chain.updates);
      carried.kind = Carried::Reduction;
      carried.reduction = std::move(*reduction);
    } else if (counted.induction(&phi)) {
      carried.kind = Carried::Induction;
    } else if (phi.getDataLayout().getTypeStoreSize(phi.getType()) <= 8) {
      carried.kind = classifyAssigned(phi, counted);
    }
  }
  return all;
}

std::optional<Reduction> matchMemoryReduction(ArrayRef<Access> accesses,
                                              SmallVectorImpl<Update> *updates) {
  std::optional<Reduction> result;
  const auto agree = [&](std::optional<Reduction> next) {
    if (!next || (result && !result->combinesLike(*next))) return false;
    if (!result) result = std::move(next);
    return true;
  };
  SmallPtrSet<Value *, 8> explained;
  for (const Access &access : accesses) {
    if (access.isAtomic() || access.instruction->isVolatile()) return std::nullopt;
    if (const CallInst *inner = asCallTo(access.instruction, marker::reduction)) {
      Reduction reduction = reductionOf(*inner);
      reduction.inferred = true;
      reduction.ofRegion = false;
      if (access.size != static_cast<int64_t>(reduction.size) || !agree(reduction))
        return std::nullopt;
    } else if (auto *load = dyn_cast<LoadInst>(access.instruction)) {
      Chain chain;
      StoreInst *store = matchUpdate(*load, chain);
      if (!store || !agree(describe(chain, *load->getType(), *access.base))) return std::nullopt;
      explained.insert(store);
      if (updates) updates->append(chain.updates);
      for (const Access &other : accesses)
        if (isa<StoreInst>(other.instruction) && chain.contains(other.instruction->getOperand(0)))
          explained.insert(other.instruction);
    }
  }
  const bool complete = all_of(accesses, [&](const Access &access) {
    return explained.contains(access.instruction) || isa<LoadInst>(access.instruction) ||
           asCallTo(access.instruction, marker::reduction);
  });
  return complete ? result : std::nullopt;
}

SmallVector<MemoryReduction, 0> findMemoryReductions(const Loop &loop, Loops &loops) {
  MapVector<Value *, SmallVector<Access>> byAddress;
  for (const Access &access : loops.accesses(loop))
    if (access.pointer && loop.isLoopInvariant(*access.pointer) &&
        !loops.isPrivate(*access.base, loop))
      byAddress[*access.pointer].push_back(access);
  SmallVector<MemoryReduction, 0> found;
  for (auto &[address, accesses] : byAddress)
    if (std::optional<Reduction> reduction = matchMemoryReduction(accesses))
      found.push_back({std::move(*reduction), std::move(accesses)});
  return found;
}

} // namespace offramp
