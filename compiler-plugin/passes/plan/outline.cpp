#include "passes/plan/outline.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Utils/Local.h>

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// The largest reduction that each thread keeps to itself.
constexpr uint64_t smallReductionBytes = 256;

class Outliner {
public:
  Outliner(Draft &draft, NestTable &nests)
      : draft(draft), nests(nests), parent(*draft.entry->getParent()),
        context(parent.getContext()) {}

  void run() {
    df_iterator_default_set<BasicBlock *> seen;
    seen.insert(draft.exit);
    blocks.insert_range(depth_first_ext(draft.entry, seen));
    start = BasicBlock::Create(context, "iteration", &parent, draft.entry);
    IRBuilder<>(start).CreateBr(draft.entry);
    draft.entry->replacePhiUsesWith(draft.before, start);
    blocks.insert(start);

    describeOperands();
    for (Draft::Member &member : reverse(draft.members)) runOnce(member);
    privatise();
    collectInputs();
    moveIntoFunction();
  }

private:
  /// Adds a parameter, for which a temporary instruction stands until the body exists.
  Value *addOperand(Value *atCall) {
    operands.push_back(atCall);
    standIns.push_back(new FreezeInst(PoisonValue::get(atCall->getType()), "", start->begin()));
    return standIns.back();
  }

  void describeOperands() {
    nest.depth = draft.members.size();
    nest.distribution = draft.distribution;
    nest.joinsGangs = draft.joinsGangs;
    IRBuilder<> before(draft.before->getTerminator());
    for (Draft::Member &member : draft.members) {
      Value *count = member.count;
      if (mayBeEmpty(member))
        count = before.CreateBinaryIntrinsic(Intrinsic::umax, count, before.getInt64(1));
      Value *iteration = addOperand(count);
      member.iteration->replaceAllUsesWith(iteration);
      member.iteration->eraseFromParent();
      member.iteration = cast<Instruction>(iteration);
    }
    for (const auto [index, member] : enumerate(draft.members))
      for (const Induction &induction : member.inductions) {
        const bool isNeverNegative = induction.noSignedWrap &&
                                     match(induction.start, m_NonNegative()) &&
                                     match(induction.step, m_NonNegative());
        nest.inductions.push_back({static_cast<unsigned>(index), induction.noSignedWrap,
                                   dyn_cast<ConstantInt>(induction.step), isNeverNegative});
        inductionValues[induction.phi] = addOperand(induction.start);
      }
    for (const Draft::Member &member : draft.members)
      for (const Induction &induction : member.inductions) addOperand(induction.step);
    for (const Draft::Reduced &each : draft.reductions) {
      const auto *count = dyn_cast<ConstantInt>(each.count);
      nest.reductions.push_back(
          {each.reduction, each.delivery,
           count && each.reduction.leaves.size() <= mostLeavesInRegisters &&
               count->getZExtValue() <= smallReductionBytes / each.reduction.size,
           count ? count->getZExtValue() : 0});
      inside[each.handle] = addOperand(each.first);
    }
    for (const Draft::Reduced &each : draft.reductions) addOperand(each.count);
  }

  bool mayBeEmpty(const Draft::Member &member) const {
    return draft.visitsEmptyLoops && member.header != draft.entry;
  }

  /// Turns a loop into its one iteration.
  void runOnce(Draft::Member &member) {
    BasicBlock *done = BasicBlock::Create(context, "done", &parent, member.exit);
    blocks.insert(done);
    IRBuilder<> atDone(done);
    atDone.SetInsertPoint(atDone.CreateBr(member.exit));
    member.exit->replacePhiUsesWith(member.header, done);
    member.latch->getTerminator()->replaceSuccessorWith(member.header, done);
    member.latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);

    df_iterator_default_set<BasicBlock *> own;
    own.insert(done);
    own.insert(member.exit);
    for ([[maybe_unused]] BasicBlock *block : depth_first_ext(member.header, own)) continue;
    own.erase(member.exit);

    IRBuilder<> atTop(member.header, member.header->getFirstInsertionPt());
    for (const Induction &each : member.dependentInductions) {
      Value *first = each.phi->getIncomingValue(each.phi->getIncomingBlock(0) == member.latch);
      inductionValues[each.phi] = inductionValue(atTop, first, each.step, member.iteration);
    }
    SmallVector<std::pair<PHINode *, PHINode *>> results;
    for (PHINode &phi : member.header->phis()) {
      PHINode *result = atDone.CreatePHI(phi.getType(), 2);
      result->addIncoming(phi.removeIncomingValue(member.latch, false), member.latch);
      result->addIncoming(phi.getIncomingValue(0), member.header);
      results.emplace_back(&phi, result);
    }
    for (const auto &[phi, result] : results) {
      phi->replaceUsesWithIf(result, [&](const Use &use) {
        return !own.contains(cast<Instruction>(use.getUser())->getParent());
      });
      phi->replaceAllUsesWith(inductionValues.lookup_or(phi, phi->getIncomingValue(0)));
      phi->eraseFromParent();
    }

    Instruction *test = member.header->getTerminator();
    IRBuilder<> atTest(test);
    Value *runs = mayBeEmpty(member) ? atTest.CreateIsNotNull(member.count) : atTest.getTrue();
    atTest.CreateCondBr(runs, test->getSuccessor(test->getSuccessor(0) == member.exit), done);
    test->eraseFromParent();
  }

  bool isInside(const Value *value) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && blocks.contains(instruction->getParent());
  }

  void privatise() {
    for (AllocaInst *local : draft.privates) {
      if (inside.contains(local)) continue;
      Instruction *copy = local->clone();
      copy->insertBefore(start->begin());
      copy->setName(local->getName());
      inside[local] = copy;
    }
  }

  bool dependsOnPrivate(Value *value) const {
    SetVector<Value *> sources;
    sources.insert(value);
    for (size_t next = 0; next < sources.size(); ++next) {
      if (inside.contains(sources[next])) return true;
      if (auto *own = dyn_cast<Instruction>(sources[next]); own && isPortableArithmetic(*own))
        sources.insert_range(own->operand_values());
    }
    return false;
  }

  /// The value as the body sees it. An address inside a private object is formed again.
  Value *import(Value *value) {
    if (!isa<Instruction, Argument>(value) || isInside(value)) return value;
    if (Value *known = inside.lookup(value)) return known;
    if (Value *known = inputs.lookup(value)) return known;
    if (!dependsOnPrivate(value)) return inputs[value] = addOperand(value);
    Instruction *copy = cast<Instruction>(value)->clone();
    for (Use &operand : copy->operands()) operand.set(import(operand));
    copy->insertBefore(start->getTerminator()->getIterator());
    return inside[value] = copy;
  }

  void collectInputs() {
    SmallVector<Instruction *> all;
    for (BasicBlock *block : blocks) append_range(all, make_pointer_range(*block));
    for (Instruction *instruction : all) {
      // Each iteration has its own locals anyway.
      if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
        continue;
      }
      for (Use &operand : instruction->operands()) operand.set(import(operand));
    }
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        mapDescribedValues(instruction, [&](Value *value) {
          return isInside(value) ? value : inside.lookup_or(value, inputs.lookup(value));
        });
  }

  void moveIntoFunction() {
    const auto types = map_to_vector(operands, [](Value *value) { return value->getType(); });
    nest.body = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                 GlobalValue::InternalLinkage, "nest", parent.getParent());
    nest.body->splice(nest.body->end(), &parent, start->getIterator());
    BasicBlock *end = BasicBlock::Create(context, "end", nest.body);
    IRBuilder<>(end).CreateRetVoid();
    for (BasicBlock *block : blocks) {
      if (block != start) nest.body->splice(end->getIterator(), &parent, block->getIterator());
      block->getTerminator()->replaceSuccessorWith(draft.exit, end);
    }
    for (const auto [standIn, parameter] : zip(standIns, nest.body->args())) {
      standIn->replaceAllUsesWith(&parameter);
      standIn->eraseFromParent();
    }
    Instruction *jump = draft.before->getTerminator();
    jump->replaceSuccessorWith(draft.entry, draft.exit);
    IRBuilder<>(jump).CreateCall(nest.body, operands);
    nests.add(std::move(nest));
  }

  Draft &draft;
  NestTable &nests;
  Function &parent;
  LLVMContext &context;
  Nest nest;
  BasicBlock *start = nullptr;
  SetVector<BasicBlock *> blocks;
  SmallVector<Value *> operands;
  SmallVector<Instruction *> standIns;
  DenseMap<Value *, Value *> inductionValues;
  /// What replaces a private object or a reduction's handle, and the addresses inside them.
  DenseMap<Value *, Value *> inside;
  DenseMap<Value *, Value *> inputs;
};

void outline(std::vector<Draft> &drafts, NestTable &nests) {
  for (Draft &draft : drafts) {
    outline(draft.children, nests);
    Outliner(draft, nests).run();
  }
}

} // namespace

void outlineNests(Function &function, std::vector<Draft> &drafts, NestTable &nests) {
  for (CallInst *call : callsTo(function, marker::loop)) lowerSerially(*call);
  outline(drafts, nests);
  for (Function *each : nests.tree(function)) lowerSerially(*each);
}

} // namespace offramp
