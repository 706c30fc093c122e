#include "passes/analysis/dependence.h"

#include "contract/attributes.h"

using namespace llvm;

namespace offramp {
namespace {

/// One access of a pair: `size` bytes at `offset` from their common base.
struct Side {
  Exact offset;
  int64_t size = 0;
  Loop *innermost = nullptr;
  /// The loop whose iterations are compared.
  Loop *loop = nullptr;
};

/// The loop directly inside `outside` that holds `inner`; null if that is `outside` itself.
Loop *outermostIn(Loop *outside, Loop *inner) {
  while (inner != outside && inner->getParentLoop() != outside) inner = inner->getParentLoop();
  return inner == outside ? nullptr : inner;
}

/// Whether the polynomial has one value while `inner` and the loops around it run, up to `outside`.
bool isFixedAround(const Polynomial &polynomial, Loop *inner, Loop *outside,
                   Subscripts &subscripts) {
  const Loop *loop = outermostIn(outside, inner);
  return !loop || all_of(polynomial.symbols(), [&](Polynomial::Symbol symbol) {
    const Subscripts::Meaning meaning = subscripts.meaning(symbol);
    return meaning.loop ? !loop->contains(meaning.loop)
                        : subscripts.loops().isInvariant(meaning.value, *loop);
  });
}

/// Shows that one iteration's first access never meets another iteration's second.
class PairTest {
public:
  /// The loops around `outside`, and that loop itself, stay in one iteration.
  PairTest(Loop *outside, Subscripts &subscripts, Side a, Side b)
      : outside(outside), subscripts(subscripts), a(std::move(a)), b(std::move(b)) {}

  bool prove(Prover &prover) {
    if (!prover.holds(a.offset, a.innermost) || !prover.holds(b.offset, b.innermost)) return false;
    const auto attempt = [&](function_ref<bool(Prover &)> proof) {
      Prover trial = prover;
      if (!proof(trial)) return false;
      prover = std::move(trial);
      return true;
    };
    if (a.loop && b.loop) {
      if (attempt([&](Prover &trial) { return stepsApart(trial, 0); })) return true;
      for (const Polynomial &pitch : otherStrides())
        if (attempt([&](Prover &trial) { return stepsApart(trial, pitch); })) return true;
    }
    return attempt([&](Prover &trial) { return liesBelow(trial, a, b); }) ||
           attempt([&](Prover &trial) { return liesBelow(trial, b, a); });
  }

private:
  SmallVector<Polynomial, 0> otherStrides() {
    SmallVector<Polynomial, 0> strides;
    for (const Side *side : {&a, &b})
      for (Loop *inner = side->innermost; inner != outside; inner = inner->getParentLoop()) {
        if (inner == side->loop) continue;
        const auto stride = side->offset.value.slope(subscripts.counter(*inner));
        if (stride && *stride != 0 && !is_contained(strides, *stride)) strides.push_back(*stride);
      }
    return strides;
  }

  /// Both move by one stride, and what else separates them is less than that. With a `pitch`, this
  /// holds within rows of that many bytes, and the whole loop stays inside one row.
  bool stepsApart(Prover &prover, const Polynomial &pitch) {
    const std::optional<Polynomial> stride = a.offset.value.slope(subscripts.counter(*a.loop));
    if (!stride || *stride == 0 || stride != b.offset.value.slope(subscripts.counter(*b.loop)))
      return false;
    if (!isFixed(*stride) || !isFixed(pitch)) return false;
    prover.expectSmallSizes();
    const auto rest = [&](const Side &side) {
      const Polynomial moving = *stride * Polynomial::symbol(subscripts.counter(*side.loop));
      return prover.range((side.offset.value - moving).divide(pitch).second, side.innermost,
                          outside);
    };
    const std::optional<Polynomial> step = prover.magnitude(*stride, outside);
    const std::optional<Interval> restA = rest(a);
    const std::optional<Interval> restB = rest(b);
    if (!step || !restA || !restB) return false;
    const std::array<Polynomial, 2> spreads = {restA->high - restB->low + a.size,
                                               restB->high - restA->low + b.size};
    const auto allWithin = [&](const Polynomial &room) {
      return all_of(spreads, [&](const Polynomial &spread) {
        return prover.nonNegative(room - spread, outside);
      });
    };
    if (!allWithin(*step)) return false;
    if (pitch == 0) return true;
    const std::optional<Polynomial> row = prover.magnitude(pitch, outside);
    const Exact count = subscripts.count(*a.loop);
    return row && isFixed(count.value) && prover.holds(count, outside) &&
           allWithin(*row - *step * (count.value - 1));
  }

  bool liesBelow(Prover &prover, const Side &lower, const Side &upper) {
    const std::optional<Interval> low = prover.range(lower.offset.value, lower.innermost, outside);
    const std::optional<Interval> high = prover.range(upper.offset.value, upper.innermost, outside);
    return low && high && prover.nonNegative(high->low - low->high - lower.size, outside);
  }

  bool isFixed(const Polynomial &polynomial) {
    return isFixedAround(polynomial, a.innermost, outside, subscripts) &&
           isFixedAround(polynomial, b.innermost, outside, subscripts);
  }

  Loop *outside;
  Subscripts &subscripts;
  Side a;
  Side b;
};

/// Whether the accesses never meet while the `compared` loops are in different iterations, or with
/// null loops, at all.
bool proveApart(const Access &a, const Access &b, std::array<Loop *, 2> compared, Loop *outside,
                Subscripts &subscripts, Prover::Mode mode, Assumptions &assumptions) {
  if (!a.size || !b.size) return false;
  Loops &loops = subscripts.loops();
  const Address first = subscripts.address(*a.pointer);
  const Address second = subscripts.address(*b.pointer);
  const std::array<Loop *, 2> innermost = {loops.loopOf(*a.instruction),
                                           loops.loopOf(*b.instruction)};
  const auto keepsBase = [&](Loop *inner) {
    const Loop *loop = outermostIn(outside, inner);
    return !loop || loops.isInvariant(first.base, *loop);
  };
  if (first.base != second.base || !all_of(innermost, keepsBase)) return false;
  PairTest test(outside, subscripts, {first.offset, *a.size, innermost[0], compared[0]},
                {second.offset, *b.size, innermost[1], compared[1]});
  for (const Prover::Mode each : {Prover::Mode::Outright, mode}) {
    Prover prover(subscripts, each, innermost);
    if (!test.prove(prover)) continue;
    for (const Polynomial &assumption : prover.assumptions())
      if (!is_contained(assumptions, assumption)) assumptions.push_back(assumption);
    return true;
  }
  return false;
}

std::string quoted(const Value &value) { return "'" + sourceName(value) + "'"; }

/// Their order does not matter, as when iterations raise a flag.
bool storeOneValue(const Access &a, const Access &b, const Loop &loop) {
  const auto valueOf = [&](const Access &access) -> const Value * {
    const auto *store = dyn_cast<StoreInst>(access.instruction);
    // Aligned scalars either coincide or are apart.
    const bool isWhole = store && store->isSimple() && access.size <= 8 &&
                         access.size <= static_cast<int64_t>(store->getAlign().value());
    return isWhole ? store->getValueOperand() : nullptr;
  };
  const Value *value = valueOf(a);
  return value && value == valueOf(b) && loop.isLoopInvariant(value);
}

/// Whether the loop's iterations may make two atomic operations in any order. If a loop around it
/// explains them, and nobody has asked for this one to be parallel, only blind updates may.
bool mayReorderAtomics(const Loop &loop, const Access &a, const Access &b) {
  bool isInMarked = false;
  for (const Loop *around = loop.getParentLoop(); around; around = around->getParentLoop())
    isInMarked |= loopMarker(*around) != nullptr;
  const auto kindOf = [&](const Access &access) {
    const auto *update = dyn_cast<AtomicRMWInst>(access.instruction);
    if (!update || !update->use_empty() ||
        (update->isFloatingPointOperation() && loop.isLoopInvariant(*access.pointer)))
      return AtomicRMWInst::BAD_BINOP;
    switch (const AtomicRMWInst::BinOp operation = update->getOperation()) {
    case AtomicRMWInst::Sub: return AtomicRMWInst::Add;
    case AtomicRMWInst::FSub: return AtomicRMWInst::FAdd;
    case AtomicRMWInst::Xchg:
    case AtomicRMWInst::Nand: return AtomicRMWInst::BAD_BINOP;
    default: return operation;
    }
  };
  // An update that has no instruction, such as a float's with a double, is a loop of exchanges.
  const auto isScatteredUpdate = [&](const Access &access) {
    return !loop.isLoopInvariant(*access.pointer) &&
           any_of(access.pointer->get()->users(), IsaPred<AtomicCmpXchgInst>);
  };
  return !isInMarked || loopMarker(loop) || (isScatteredUpdate(a) && isScatteredUpdate(b)) ||
         (kindOf(a) != AtomicRMWInst::BAD_BINOP && kindOf(a) == kindOf(b));
}

/// Empty if the pair is harmless.
std::string testPair(Loop &loop, const Access &write, const Access &other, Subscripts &subscripts,
                     Prover::Mode mode, Assumptions &assumptions) {
  Loops &loops = subscripts.loops();
  const bool areAtomic = write.isAtomic() && other.isAtomic();
  if ((areAtomic && mayReorderAtomics(loop, write, other)) || !loops.mayShareObject(write, other))
    return {};
  for (const Access *access : {&write, &other})
    if (!access->base)
      return "it calls " + quoted(*cast<CallInst>(access->instruction)->getCalledOperand());
  if (write.base != other.base) return quoted(*write.base) + " may overlap " + quoted(*other.base);

  if (proveApart(write, other, {&loop, &loop}, loop.getParentLoop(), subscripts, mode, assumptions))
    return {};
  if (areAtomic) return "its atomic operations on " + quoted(*write.base) + " keep their order";
  return "one iteration may write an element of " + quoted(*write.base) + " that another " +
         (other.reads ? "reads" : "writes");
}

} // namespace

Independence testIndependence(Loop &loop, ArrayRef<Access> accesses, Subscripts &subscripts,
                              Prover::Mode mode) {
  Independence result;
  for (const Access &write : accesses) {
    if (!write.writes) continue;
    for (const Access &other : accesses) {
      if (other.writes && &other < &write) continue;
      if (storeOneValue(write, other, loop)) {
        Assumptions unused;
        if (!testPair(loop, write, other, subscripts, Prover::Mode::Outright, unused).empty())
          for (Instruction *store : {write.instruction, other.instruction})
            store->setMetadata(oneValueMetadata, MDNode::get(store->getContext(), {}));
        continue;
      }
      result.obstacle = testPair(loop, write, other, subscripts, mode, result.assumptions);
      if (!result.obstacle.empty()) return {result.obstacle, {}};
    }
  }
  return result;
}

bool meetOnlyInEqualIterations(const NestedAccess &a, const NestedAccess &b, Loop *outside,
                               Subscripts &subscripts, Prover::Mode mode,
                               Assumptions &assumptions) {
  const auto isAligned = [&](const auto &pair) {
    const auto [first, second] = pair;
    if (!subscripts.loops().counted(*first) || !subscripts.loops().counted(*second)) return false;
    const Polynomial count = subscripts.count(*first).value;
    return count == subscripts.count(*second).value &&
           isFixedAround(count, first, outside, subscripts) &&
           proveApart(a.access, b.access, {first, second}, outside, subscripts, mode, assumptions);
  };
  Assumptions before = assumptions;
  if (!a.nest.empty() && a.nest.size() == b.nest.size() && all_of(zip(a.nest, b.nest), isAligned))
    return true;
  assumptions = std::move(before);
  return proveApart(a.access, b.access, {}, outside, subscripts, mode, assumptions);
}

} // namespace offramp
