#include "base/origin.h"

#include "base/caller.h"
#include "base/text.h"

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <set>
#include <tuple>

namespace offramp {
namespace {

struct LabelOrder {
  static auto key(const Label &l) { return std::tie(l.line, l.caller, l.name, l.file, l.routine); }
  bool operator()(const Label &a, const Label &b) const { return key(a) < key(b); }
};

struct Labels {
  std::mutex mutex;
  std::set<Label, LabelOrder> all;
  std::array<std::atomic<const Label *>, 1024> recent{};
};

const char *orEmpty(const char *text) { return text ? text : ""; }

bool matches(const Label &label, const char *name, const Origin &origin) {
  if (label.caller != origin.caller || std::strcmp(label.name.c_str(), name) != 0) return false;
  if (!origin.source) return label.file.empty() && label.routine == orEmpty(origin.routine);
  return label.line == origin.source->line && label.file == orEmpty(origin.source->file);
}

} // namespace

const Label &internLabel(const char *name, const Origin &origin) {
  Labels &labels = immortal<Labels>();
  uint64_t key = reinterpret_cast<uintptr_t>(name) + reinterpret_cast<uintptr_t>(origin.caller) +
                 (origin.source ? origin.source->line : 0);
  auto &recent = labels.recent[(key * 0x9e3779b97f4a7c15) >> 54];
  name = orEmpty(name);
  const Label *known = recent.load(std::memory_order_acquire);
  if (known && matches(*known, name, origin)) return *known;

  Label label{name, "", "", 0, orEmpty(origin.routine), origin.caller};
  if (origin.source) {
    label.file = orEmpty(origin.source->file);
    label.function = orEmpty(origin.source->function);
    label.line = origin.source->line;
  }
  std::lock_guard lock(labels.mutex);
  known = &*labels.all.insert(std::move(label)).first;
  recent.store(known, std::memory_order_release);
  return *known;
}

std::string Label::place() const {
  if (!file.empty()) return format("%s:%u", file.c_str(), line);
  if (!caller) return routine.empty() ? "the end of the program" : routine;
  return routine.empty() ? describeCaller(caller) : routine + " from " + describeCaller(caller);
}

const char *constructName(acc_construct_t construct) {
  static constexpr std::array names = {"parallel",  "kernels",   "loop",   "data",    "enter data",
                                       "exit data", "host_data", "atomic", "declare", "init",
                                       "shutdown",  "set",       "update", "routine", "wait",
                                       "routine",   "serial"};
  return names.at(construct);
}

std::string describe(const Origin &origin) {
  const Label &label = internLabel(nullptr, origin);
  if (origin.construct == acc_construct_runtime_api) return label.place();
  std::string text = format("'%s' at %s", constructName(origin.construct), label.place().c_str());
  return label.function.empty() ? text : text + " in " + label.function;
}

} // namespace offramp
