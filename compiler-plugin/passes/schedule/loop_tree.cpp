#include "passes/schedule/loop_tree.h"

#include "contract/stable_sort.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <numeric>

using namespace llvm;

namespace offramp {
namespace {

/// The bytes that one byte of a table of row pointers counts for.
constexpr int64_t rowSpacing = 100003;
/// A constant stride beyond this is that of a row, and not of a record.
constexpr int64_t largestRecord = 1024;

template <class... Analyses> void registerAll(FunctionAnalysisManager &analyses) {
  (analyses.registerPass([] { return Analyses(); }), ...);
}

/// Takes whole iterations out of the offset, the largest strides first.
void decompose(Polynomial offset, ReferenceGroup &group, Reference &reference) {
  SmallVector<unsigned> order;
  for (unsigned loop = 0; loop < group.strides.size(); ++loop)
    if (group.strides[loop] && group.movesAlong(loop)) order.push_back(loop);
  stableSort(order, [&](unsigned a, unsigned b) {
    return std::abs(group.usualStride(a)) > std::abs(group.usualStride(b));
  });
  reference.shift.assign(group.strides.size(), 0);
  for (const unsigned loop : order) {
    const Polynomial &stride = *group.strides[loop];
    const auto &[monomial, unit] = stride.leadingTerm();
    const bool isRecord = monomial.empty() && std::abs(unit) <= largestRecord;
    const int64_t size = std::abs(unit);
    const bool isLast = loop == order.back();
    const int64_t steps = divideFloorSigned(
        offset.coefficientOf(monomial) + (isRecord || isLast ? 0 : size / 2), size);
    reference.shift[loop] = unit < 0 ? -steps : steps;
    offset = offset - stride * reference.shift[loop];
  }
  reference.field = offset.constantTerm();
  group.rest = offset - reference.field;
}

bool areAlike(const ReferenceGroup &a, const ReferenceGroup &b) {
  return std::tie(a.base, a.hasRowPointers, a.size, a.loop, a.strides, a.rest) ==
         std::tie(b.base, b.hasRowPointers, b.size, b.loop, b.strides, b.rest);
}

} // namespace

bool ReferenceGroup::reads() const {
  return any_of(members, [](const Reference &each) { return each.access.reads; });
}

bool ReferenceGroup::writes() const {
  return any_of(members, [](const Reference &each) { return each.access.writes; });
}

double ReferenceGroup::usualStride(unsigned each) const {
  const std::optional<Polynomial> &stride = usualStrides[each];
  return stride ? stride->evaluate([](auto) { return tuning::usualSize; })
                : tuning::usualGatherStride;
}

std::pair<int64_t, int64_t> ReferenceGroup::shifts(unsigned each) const {
  const auto [least, most] =
      std::ranges::minmax_element(members, {}, [&](const Reference &r) { return r.shift[each]; });
  return {least->shift[each], most->shift[each]};
}

std::pair<int64_t, int64_t> ReferenceGroup::fields() const {
  const auto [least, most] = std::ranges::minmax_element(members, {}, &Reference::field);
  return {least->field, most->field};
}

LoopTree::LoopTree(Function &body, const Nest &nest, const CallInst &call)
    : body(body), nest(nest), postDominators(body) {
  registerAll<PassInstrumentationAnalysis, DominatorTreeAnalysis, LoopAnalysis, AssumptionAnalysis,
              TargetLibraryAnalysis, TargetIRAnalysis, BasicAA, TypeBasedAA>(analyses);
  analyses.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    aliases.registerFunctionAnalysis<TypeBasedAA>();
    return aliases;
  });
  loopFacts = std::make_unique<Loops>(body, analyses);
  addresses = std::make_unique<Subscripts>(*loopFacts);
  addLoops(call);
  const Subscripts guesses = addresses->guessing();

  SmallVector<Access, 0> accesses;
  for (BasicBlock *block : ReversePostOrderTraversal(&body))
    for (Instruction &instruction : *block) {
      append_range(accesses, accessesOf(instruction));
      const auto *local = dyn_cast<AllocaInst>(&instruction);
      hasDynamicLocals |= local && !local->isStaticAlloca();
    }
  for (const Access &access : accesses) {
    isTileable &= access.pointer && !access.instruction->isVolatile();
    if (access.writes) writes.push_back(access);
    if (!isLocal(access) && access.size) addReference(access);
  }
  guessStrides(guesses);
  isTileable &= all_of(nest.reductions, [](const NestReduction &each) { return each.isSmall; });
}

void LoopTree::addLoops(const CallInst &call) {
  // Counting a loop adds instructions, which the variations must cover.
  const auto sequential = loopFacts->info().getLoopsInPreorder();
  for (Loop *loop : sequential) loopFacts->counted(*loop);
  // Each thread has its own copy of a reduction.
  const auto copies = map_to_vector(seq(nest.reductions.size()), [&](size_t index) -> Value * {
    return body.getArg(nest.copyAt(index));
  });
  if (!copies.empty()) ofCopies.emplace(body, copies);
  SmallVector<Value *> all(copies);
  for (unsigned loop = 0; loop < nest.depth; ++loop) {
    const auto seeds = map_to_vector(
        nest.moving(loop), [&](unsigned operand) -> Value * { return body.getArg(operand); });
    append_range(all, seeds);
    variations.emplace_back(body, seeds);
    TreeLoop &own = loops.emplace_back();
    own.label = nest.distribution.labels[loop];
    own.counter = addresses->declareCounter(*body.getArg(loop));
    if (const auto *count = dyn_cast<ConstantInt>(call.getArgOperand(loop)))
      own.count = count->getZExtValue();
  }
  const Variation whole(body, all);
  isTileable = !ordersMemory(body) && whole.isStructured() &&
               all_of(variations, std::mem_fn(&Variation::isStructured));
  for (const auto [index, induction] : enumerate(nest.inductions)) {
    Value *step = call.getArgOperand(nest.stepAt(index));
    addresses->declareInduction(*body.getArg(nest.inductionAt(index)), *body.getArg(induction.loop),
                                isa<ConstantInt>(step) ? *step : *body.getArg(nest.stepAt(index)),
                                induction.noSignedWrap);
  }
  for (Loop *loop : sequential) {
    const CountedLoop *counted = loopFacts->counted(*loop);
    TreeLoop own;
    own.label = labelOf(*loop, "", *loopFacts);
    own.loop = loop;
    if (Loop *parent = loop->getParentLoop()) own.parent = loopAround(parent->getHeader()->front());
    if (counted) own.count = counted->constantCount();
    own.counter = addresses->counter(*loop);
    own.isUniform = counted && !whole.isDivergent(loop->getHeader()) &&
                    (!own.parent || loops[*own.parent].isUniform);
    own.isConditional = isConditional(*loop->getHeader(), loop->getParentLoop());
    loops.push_back(std::move(own));
  }
}

bool LoopTree::isConditional(const BasicBlock &block, const Loop *around) const {
  if (!around) return !postDominators.dominates(&block, &body.getEntryBlock());
  return &block == around->getHeader() || !loopFacts->runsInEveryIteration(block, *around);
}

unsigned LoopTree::variationOf(const Value *value) const {
  unsigned mask = 0;
  for (const auto [loop, variation] : enumerate(variations))
    mask |= static_cast<unsigned>(variation.varies(value)) << loop;
  return mask;
}

bool LoopTree::slides(const ReferenceGroup &group, unsigned loop) const {
  return group.usualStrides[loop] && any_of(seq(nest.depth), [&](unsigned own) {
           return group.usualStrides[own] &&
                  std::abs(group.usualStride(own)) == std::abs(group.usualStride(loop));
         });
}

std::optional<unsigned> LoopTree::loopAround(const Instruction &instruction) const {
  const Loop *loop = loopFacts->loopOf(instruction);
  if (!loop) return std::nullopt;
  return std::ranges::find(loops, loop, &TreeLoop::loop) - loops.begin();
}

bool LoopTree::isLocal(const Access &access) const {
  const auto *parameter = dyn_cast_or_null<Argument>(access.base);
  return !access.base || isa<AllocaInst, Constant>(access.base) ||
         (parameter && nest.isCopy(parameter->getArgNo()));
}

bool LoopTree::mayBeWritten(const Access &access) const {
  return any_of(writes,
                [&](const Access &write) { return loopFacts->mayShareObject(access, write); });
}

bool LoopTree::changesAlong(Value *value, unsigned loop) const {
  // As a symbol, an induction of the nest stands for its start.
  if (!isa<Instruction>(value)) return false;
  if (loop < nest.depth)
    return variations[loop].varies(value) || (ofCopies && ofCopies->varies(value));
  return !loopFacts->isInvariant(value, *loops[loop].loop);
}

std::optional<Polynomial> LoopTree::strideOf(const Address &address, const Subscripts &subscripts,
                                             unsigned loop, const Access &access) const {
  std::optional<Polynomial> slope = address.offset.value.slope(loops[loop].counter);
  if (const Loop *own = loops[loop].loop; own && !own->contains(access.instruction))
    return slope == Polynomial(0) ? slope : std::nullopt;
  const auto changes = [&](Polynomial::Symbol symbol) {
    Value *value = subscripts.meaning(symbol).value;
    return value && changesAlong(value, loop);
  };
  const auto isCounter = [&](Polynomial::Symbol symbol) {
    return std::ranges::count(loops, symbol, &TreeLoop::counter) != 0;
  };
  if (!slope || changesAlong(address.base, loop) ||
      any_of(address.offset.value.symbols(), changes) || any_of(slope->symbols(), isCounter))
    return std::nullopt;
  return slope;
}

ReferenceGroup LoopTree::groupOf(const Access &access, Subscripts &subscripts) const {
  Address address = subscripts.address(*access.pointer);
  ReferenceGroup group;
  group.size = access.size.value_or(0);
  group.loop = loopAround(*access.instruction);
  while (auto *row = dyn_cast<LoadInst>(address.base)) {
    const Address table = subscripts.address(row->getPointerOperand());
    if (variationOf(row) == 0 && !loopFacts->loopOf(*row)) break;
    // Each level must outweigh those below it.
    address.offset.value =
        table.offset.value * (group.hasRowPointers ? rowSpacing * 1009 : rowSpacing) +
        address.offset.value;
    append_range(address.offset.provisos, table.offset.provisos);
    address.base = table.base;
    group.hasRowPointers = true;
  }
  group.base = address.base;
  for (unsigned loop = 0; loop < loops.size(); ++loop)
    group.strides.push_back(strideOf(address, subscripts, loop, access));
  group.usualStrides = group.strides;
  Reference reference{
      access,
      {},
      0,
      isConditional(*access.instruction->getParent(), loopFacts->loopOf(*access.instruction))};
  decompose(address.offset.value, group, reference);

  group.members.push_back(std::move(reference));
  group.provisos.assign(address.offset.provisos.begin(), address.offset.provisos.end());
  return group;
}

void LoopTree::addReference(const Access &access) {
  const ReferenceGroup group = groupOf(access, *addresses);
  const auto same =
      find_if(groups, [&](const ReferenceGroup &other) { return areAlike(other, group); });
  if (same == groups.end()) return groups.push_back(group);
  same->members.push_back(group.members.front());
  for (const Polynomial &proviso : group.provisos)
    if (!is_contained(same->provisos, proviso)) same->provisos.push_back(proviso);
}

void LoopTree::guessStrides(Subscripts guesses) {
  std::vector<ReferenceGroup> guessed;
  for (ReferenceGroup &group : groups) {
    if (!is_contained(group.strides, std::nullopt)) {
      group.usualMembers = group.members;
      guessed.push_back(groupOf(group.members.front().access, guesses));
      continue;
    }
    const ReferenceGroup own = guessed.emplace_back(groupOf(group.members.front().access, guesses));
    group.usualStrides = own.strides;
    ReferenceGroup &first =
        groups[find_if(guessed, [&](const ReferenceGroup &other) { return areAlike(other, own); }) -
               guessed.begin()];
    for (const Reference &member : group.members)
      first.usualMembers.push_back(groupOf(member.access, guesses).members.front());
  }
}

} // namespace offramp
