#include "passes/plan/likely_windows.h"

#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr int64_t largestRadius = 4;
constexpr size_t mostParameters = 3;

/// A loop of `scale * parameter + added` iterations over the taps of a window.
struct Window {
  Argument *parameter;
  int64_t scale, added;
  /// Each iteration takes a tap on either side.
  bool isTwoSided = false;

  int64_t valueFor(int64_t radius) const {
    return isTwoSided || scale == 2 ? radius : 2 * radius + 1 - added;
  }
};

std::optional<Window> countedByParameter(Loop &loop, Subscripts &subscripts) {
  if (!subscripts.loops().counted(loop)) return std::nullopt;
  const Polynomial count = subscripts.count(loop).value;
  const auto symbols = count.symbols();
  if (symbols.size() != 1) return std::nullopt;
  auto *parameter = dyn_cast_or_null<Argument>(subscripts.meaning(symbols.front()).value);
  const int64_t scale = count.slope(symbols.front()).value_or(0).constant().value_or(0);
  if (!parameter || (scale != 1 && scale != 2) || std::abs(count.constantTerm()) > 1)
    return std::nullopt;
  return Window{parameter, scale, count.constantTerm()};
}

} // namespace

std::vector<SmallVector<LikelyValue>> guessWindows(Loops &loops) {
  Subscripts guesses(loops, Subscripts::Wrapping::Guess);
  MapVector<Argument *, Window> windows;
  SmallPtrSet<const Loop *, 4> slidAlong;
  for (Loop *loop : loops.info().getLoopsInPreorder()) {
    std::optional<Window> window =
        loop->getLoopDepth() > 2 ? countedByParameter(*loop, guesses) : std::nullopt;
    if (!window || any_of(loops.accesses(*loop), [&](const Access &access) {
          return access.writes && !isa_and_nonnull<AllocaInst, CallInst>(access.base) &&
                 guesses.stride(access, *loop) != Polynomial(0);
        }))
      continue;
    bool goesUp = false, goesDown = false;
    for (const Access &access : loops.accesses(*loop)) {
      const Polynomial own = guesses.stride(access, *loop).value_or(0);
      for (Loop *around = loop->getParentLoop(); around && own != 0;
           around = around->getParentLoop()) {
        const std::optional<Polynomial> stride = guesses.stride(access, *around);
        const std::optional<Window> other = countedByParameter(*around, guesses);
        if ((stride != own && stride != -own) || (other && other->parameter == window->parameter))
          continue;
        (stride == own ? goesUp : goesDown) = true;
        slidAlong.insert(around);
      }
    }
    window->isTwoSided = goesUp && goesDown;
    if (goesUp || goesDown) windows.insert({window->parameter, *window});
  }
  std::vector<SmallVector<LikelyValue>> all;
  if (slidAlong.size() < 2 || windows.size() > mostParameters) return all;
  for (int64_t radius = 1; radius <= largestRadius; ++radius) {
    SmallVector<LikelyValue> &values = all.emplace_back();
    for (const auto &[parameter, window] : windows)
      values.push_back({parameter, window.valueFor(radius)});
  }
  return all;
}

} // namespace offramp
