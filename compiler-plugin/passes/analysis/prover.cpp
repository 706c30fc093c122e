#include "passes/analysis/prover.h"

using namespace llvm;

namespace offramp {

Value *emitCheck(const Assumptions &assumptions, const Subscripts &subscripts,
                 IRBuilderBase &builder, ArrayRef<Value *> parameters) {
  Value *all = builder.getTrue();
  for (const Polynomial &assumption : assumptions)
    all = builder.CreateAnd(
        builder.CreateIsNotNeg(subscripts.emit(assumption, builder, parameters)), all);
  return all;
}

Prover::Prover(Subscripts &subscripts, Mode mode, ArrayRef<Loop *> running)
    : subscripts(&subscripts), mode(mode) {
  for (Loop *inner : running)
    for (Loop *loop = inner; loop; loop = loop->getParentLoop())
      if (subscripts.loops().counted(*loop))
        if (Exact count = subscripts.count(*loop); count.provisos.empty())
          counts.push_back(std::move(count.value));
}

bool Prover::isEvident(const Polynomial &polynomial) const {
  const auto isNonNegative = [&](Polynomial::Symbol symbol) {
    const Subscripts::Meaning meaning = subscripts->meaning(symbol);
    return meaning.loop || !meaning.isSigned || any_of(counts, [&](const Polynomial &count) {
             return (count - Polynomial::symbol(symbol)).constant().value_or(2) <= 1;
           });
  };
  const auto hasNoNegativeTerm = [&](const Polynomial &sum) {
    return all_of(sum.terms(), [&](const auto &term) {
      return term.second > 0 && all_of(term.first, isNonNegative);
    });
  };
  // As 8 n - 8 is, within a loop of n iterations.
  const auto followsFrom = [&](const Polynomial &count) {
    if (count.constant()) return false;
    const auto &[monomial, unit] = count.leadingTerm();
    const int64_t times = unit > 0 ? polynomial.coefficientOf(monomial) / unit : 0;
    return times > 0 && hasNoNegativeTerm(polynomial - (count - 1) * times);
  };
  return hasNoNegativeTerm(polynomial) || any_of(counts, followsFrom);
}

// An assumption that fails at launch costs all the others too, so only likely ones are made. They
// hold when all sizes are alike, or when those that bound no loop are the products of those that
// do.
bool Prover::isPlausible(const Polynomial &polynomial) const {
  const auto boundsLoop = [&](Polynomial::Symbol symbol) {
    return any_of(counts,
                  [&](const Polynomial &count) { return is_contained(count.symbols(), symbol); });
  };
  const auto holdsAt = [&](double size, double pitch) {
    return polynomial.evaluate([&](auto symbol) { return boundsLoop(symbol) ? size : pitch; }) >= 0;
  };
  constexpr double small = 8, usual = 100;
  return holdsAt(usual, usual) || holdsAt(usual, 2 * usual * usual) ||
         holdsAt(usual, 2 * usual * usual * usual) || (expectsSmallSizes && holdsAt(small, small));
}

bool Prover::nonNegative(const Polynomial &polynomial, Loop *scope) {
  if (isEvident(polynomial)) return true;
  Prover attempt = *this;
  if (scope) {
    const std::optional<Polynomial> least = attempt.minimumIn(polynomial, *scope);
    if (!least || !attempt.nonNegative(*least, scope->getParentLoop())) return false;
    *this = std::move(attempt);
    return true;
  }
  if (mode == Mode::Outright || !subscripts->isKnownAtLaunch(polynomial) ||
      !isPlausible(polynomial))
    return false;
  if (!is_contained(assumed, polynomial)) assumed.push_back(polynomial);
  return true;
}

bool Prover::holds(const Exact &exact, Loop *scope) {
  return all_of(exact.provisos, [&](const Polynomial &each) { return nonNegative(each, scope); });
}

std::optional<Polynomial> Prover::magnitude(const Polynomial &polynomial, Loop *scope) {
  if (isEvident(-polynomial)) return -polynomial;
  if (nonNegative(polynomial, scope)) return polynomial;
  if (nonNegative(-polynomial, scope)) return -polynomial;
  return std::nullopt;
}

std::optional<Polynomial> Prover::minimumIn(const Polynomial &polynomial, Loop &loop) {
  Loops &loops = subscripts->loops();
  const auto isFixed = [&](const Polynomial &part) {
    return all_of(part.symbols(), [&](Polynomial::Symbol symbol) {
      const Subscripts::Meaning meaning = subscripts->meaning(symbol);
      // The counter of a loop that has ended stands for its last value, which is not modelled.
      return meaning.loop ? meaning.loop->contains(&loop) : loops.isInvariant(meaning.value, loop);
    });
  };
  const Polynomial::Symbol counter = subscripts->counter(loop);
  const std::optional<Polynomial> slope = polynomial.slope(counter);
  if (!slope || !isFixed(polynomial)) return std::nullopt;
  if (*slope == 0) return polynomial;

  const std::optional<Polynomial> size = magnitude(*slope, loop.getParentLoop());
  if (!size) return std::nullopt;
  Polynomial first = polynomial - *slope * Polynomial::symbol(counter);
  if (*size == *slope) return first;
  const Exact count = subscripts->count(loop);
  if (!holds(count, loop.getParentLoop())) return std::nullopt;
  return first + *slope * (count.value - 1);
}

std::optional<Polynomial> Prover::minimum(Polynomial polynomial, Loop *inner, Loop *fixed) {
  for (Loop *loop = inner; loop != fixed; loop = loop->getParentLoop()) {
    std::optional<Polynomial> least = minimumIn(polynomial, *loop);
    if (!least) return std::nullopt;
    polynomial = std::move(*least);
  }
  return polynomial;
}

std::optional<Interval> Prover::range(const Polynomial &polynomial, Loop *inner, Loop *fixed) {
  const std::optional<Polynomial> low = minimum(polynomial, inner, fixed);
  const std::optional<Polynomial> high = low ? minimum(-polynomial, inner, fixed) : std::nullopt;
  if (!low || !high) return std::nullopt;
  return Interval{*low, -*high};
}

} // namespace offramp
