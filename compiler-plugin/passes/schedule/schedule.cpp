#include "passes/schedule/schedule.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr std::array<StringLiteral, 6> innerWords = {"lanes",         "thread",   "split-rows",
                                                     "split-columns", "interior", "triangle"};
constexpr std::array<StringLiteral, 4> atomicWords = {"plain", "histogram", "runs", "counter"};
constexpr unsigned largestNumber = 1024;

std::string listOf(ArrayRef<unsigned> numbers) {
  return join(map_range(numbers, [](unsigned each) { return utostr(each); }), ",");
}

std::string jamsOf(const NestSchedule &nest) {
  SmallVector<std::string> parts;
  for (const Jam &jam : ArrayRef(nest.jams).take_front(nest.order.size()))
    parts.push_back(utostr(jam.count) + (jam.run == 1 ? "" : "/" + utostr(jam.run)));
  return join(parts, ",");
}

bool readNumber(StringRef text, unsigned &number) {
  return to_integer(text.trim(), number, 10) && number <= largestNumber;
}

bool readList(StringRef text, SmallVectorImpl<unsigned> &numbers) {
  return all_of(split(text, ','),
                [&](StringRef each) { return readNumber(each, numbers.emplace_back()); });
}

template <class Enum> bool readWord(StringRef text, ArrayRef<StringLiteral> words, Enum &value) {
  const auto *found = find(words, text.trim());
  value = static_cast<Enum>(found - words.begin());
  return found != words.end();
}

bool readJams(StringRef text, NestSchedule &nest) {
  size_t position = 0;
  for (const StringRef part : split(text, ',')) {
    if (position == nest.jams.size()) return false;
    Jam &jam = nest.jams[position++];
    const auto [count, run] = part.split('/');
    if (!readNumber(count, jam.count) || (!run.empty() && !readNumber(run, jam.run)) ||
        jam.count == 0 || jam.run == 0 || jam.count % jam.run != 0)
      return false;
  }
  return true;
}

bool readStep(StringRef name, StringRef value, Schedule &schedule) {
  NestSchedule &nest = schedule.nests.back();
  if (name == "inner") return readWord(value, innerWords, schedule.inner);
  if (name == "atomics") return readWord(value, atomicWords, schedule.atomics);
  if (name == "privates") return schedule.sharesPrivates = value.trim() == "shared";
  if (name == "stage") return readList(value, schedule.staged);
  if (name == "chunk") return readNumber(value, schedule.chunk);
  if (name == "order") return readList(value, nest.order);
  if (name == "jam") return readJams(value, nest);
  if (name == "grid") return readNumber(value, nest.gridLanes);
  if (name == "widen") return readNumber(value, nest.widened) && nest.widened != 0;
  if (name == "unroll") return readNumber(value, nest.unroll);
  if (name == "prefetch") return readNumber(value, nest.prefetch);
  SmallVector<unsigned> sizes;
  if (name != "block" || !readList(value, sizes) || sizes.size() > 2) return false;
  schedule.block = {sizes.front(), sizes.size() == 2 ? sizes.back() : 1};
  return true;
}

} // namespace

StringRef Schedule::strategy() const {
  if (atomics == Atomics::Histogram || atomics == Atomics::Counter)
    return atomicWords[static_cast<size_t>(atomics)];
  if (isSplit()) return "split";
  if (inner == Inner::Interior) return "interior";
  if (sharesPrivates) return "privates";
  if (block) return "tiled";
  return inner == Inner::Thread ? "thread" : "general";
}

std::string toString(const Schedule &schedule) {
  SmallVector<std::string> steps;
  const auto add = [&](bool isTaken, StringRef name, const Twine &value) {
    if (isTaken) steps.push_back((name + "(" + value + ")").str());
  };
  add(schedule.inner != Schedule::Inner::Lanes, "inner",
      innerWords[static_cast<size_t>(schedule.inner)]);
  for (const NestSchedule &nest : schedule.nests) {
    if (&nest != schedule.nests.begin()) steps.emplace_back(";");
    add(true, "order", listOf(nest.order));
    add(nest.gridLanes != 0, "grid", Twine(nest.gridLanes));
    add(nest.jammed() > 1, "jam", jamsOf(nest));
    add(nest.widened > 1, "widen", Twine(nest.widened));
    add(nest.unroll != 0, "unroll", Twine(nest.unroll));
    add(nest.prefetch != 0, "prefetch", utostr(nest.prefetch));
  }
  if (schedule.block) add(true, "block", listOf({schedule.block->vector, schedule.block->workers}));
  add(!schedule.staged.empty(), "stage", listOf(schedule.staged));
  add(schedule.chunk != 0, "chunk", Twine(schedule.chunk));
  add(schedule.atomics != Schedule::Atomics::Plain, "atomics",
      atomicWords[static_cast<size_t>(schedule.atomics)]);
  add(schedule.sharesPrivates, "privates", "shared");
  return join(steps, " ");
}

Expected<Schedule> parseSchedule(StringRef text) {
  Schedule schedule;
  schedule.nests.emplace_back();
  const std::string lower = text.lower();
  for (StringRef rest = StringRef(lower).trim(); !rest.empty(); rest = rest.ltrim()) {
    if (rest.consume_front(";")) {
      schedule.nests.emplace_back();
      continue;
    }
    const size_t end = rest.find(')');
    const auto [name, value] = rest.take_front(end).split('(');
    if (end == StringRef::npos || !readStep(name.trim(), value, schedule))
      return createStringError("'" + rest.take_front(end == StringRef::npos ? end : end + 1) +
                               "' is no step of a schedule, as 'jam(1,4)' is");
    rest = rest.drop_front(end + 1);
  }
  return schedule;
}

} // namespace offramp
