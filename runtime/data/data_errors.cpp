#include "data/data_errors.h"

#include "base/settings.h"

#include <algorithm>
#include <cinttypes>

namespace offramp {
namespace {

constexpr size_t mostListed = 5;

std::string rangeOf(const DataAction &action) {
  return format("\nit is %s at %#" PRIxPTR " on the host", describeBytes(action.size).c_str(),
                action.host);
}

/// "a" for "a[0:n]".
std::string variableOf(const char *text) {
  std::string name = text ? text : "";
  while (name.ends_with(']') && name.rfind('[') != std::string::npos) name.erase(name.rfind('['));
  return name;
}

/// The mappings that the user may have meant: those of the same name, and those close by.
std::string nearby(Context &context, const char *name, uintptr_t host, uint64_t size) {
  if (context.table.empty()) return "\nnothing is mapped on this device";
  std::string text;
  size_t listed = 0;
  std::string variable = variableOf(name);
  if (!variable.empty())
    for (const MappingSummary &mapping : context.table.summarise())
      if (variableOf(mapping.label->name.c_str()) == variable && listed++ < mostListed)
        text += "\nthe same name is mapped at another address: " + describe(mapping);
  for (const MappingSummary &mapping : context.table.neighbours(host)) {
    bool before = mapping.host <= host;
    text +=
        format("\nthe nearest mapping %s %s %s it: %s", before ? "ends" : "starts",
               describeBytes(before ? host - mapping.end() : mapping.host - (host + size)).c_str(),
               before ? "before" : "after", describe(mapping).c_str());
  }
  return text;
}

std::string elsewhere(const Context &context, uintptr_t host, uint64_t size) {
  std::string text;
  for (const std::shared_ptr<Context> &other : runningContexts())
    if (other.get() != &context && !other->table.summarise(host, host + size).empty())
      text += "\nit is present on " + other->device.name() + ", which is not the current device";
  return text;
}

} // namespace

std::string describe(const Placement &mapping) {
  const Label &label = *mapping.label;
  return format("%s%s at %#" PRIxPTR ", mapped %s %s",
                label.name.empty() ? "" : ("'" + label.name + "', ").c_str(),
                describeBytes(mapping.size).c_str(), mapping.host, label.file.empty() ? "by" : "at",
                label.place().c_str());
}

void failAbsent(Context &context, const DataAction &action) {
  std::string text =
      action.name() + " is not present on " + context.device.name() + rangeOf(action);
  text += nearby(context, action.text, action.host, action.size);
  text += elsewhere(context, action.host, action.size);
  if (action.text)
    text += format("\nmap it first, with 'enter data copyin(%s)' or an enclosing data construct",
                   action.text);
  else
    text += "\nmap it first, with acc_copyin, acc_create or a data clause";
  if (action.action != OFFRAMP_PRESENT && action.text) text += ", or add if_present";
  throw Error(acc_error_not_present, text);
}

void failPartlyPresent(Context &context, const DataAction &action) {
  std::string text =
      action.name() + " is only partly present on " + context.device.name() + rangeOf(action);
  std::vector<MappingSummary> overlapping = context.table.summarise(action.host, action.end());
  for (size_t i = 0; i < std::min(overlapping.size(), mostListed); ++i) {
    const MappingSummary &mapping = overlapping[i];
    text +=
        format("\nits bytes %" PRIuPTR " to %" PRIuPTR " are in %s",
               std::max(mapping.host, action.host) - action.host,
               std::min(mapping.end(), action.end()) - action.host - 1, describe(mapping).c_str());
  }
  if (overlapping.size() > mostListed)
    text += format("\nand it overlaps %zu more mappings", overlapping.size() - mostListed);
  text +=
      "\nmap the whole range in one clause, or name only the part that is present; if the older "
      "mapping is of memory since freed, it lacks an 'exit data delete'";
  throw Error(acc_error_partly_present, text);
}

void failUnmappedPointer(Context &context, const char *name, uintptr_t target) {
  throw Error(acc_error_not_present,
              format("the region uses '%s', which points to data that is not present on %s\n"
                     "it points to %#" PRIxPTR " on the host%s%s\n"
                     "give it a data clause that states its length, such as copy(%s[0:n])",
                     name, context.device.name().c_str(), target,
                     nearby(context, name, target, 1).c_str(),
                     elsewhere(context, target, 1).c_str(), name));
}

void failAllocation(Context &context, gpuctx_status status, uint64_t size,
                    const std::string &what) {
  if (status != GPUCTX_ERROR_OUT_OF_MEMORY) failDevice(status, "allocate memory for " + what);
  std::string text =
      format("%s is out of memory: cannot allocate %s for %s", context.device.name().c_str(),
             describeBytes(size).c_str(), what.c_str());
  if (gpuctx_memory_usage usage{}; gpuctx_context_memory(context.handle(), &usage) == GPUCTX_OK)
    text += format("\nthis program uses %s there, and %s more is available",
                   roundBytes(static_cast<double>(usage.in_use)).c_str(),
                   roundBytes(static_cast<double>(usage.available)).c_str());
  if (uint64_t limit = settings().memoryLimit)
    text += "\nOFFRAMP_MEMORY_LIMIT is " + roundBytes(static_cast<double>(limit));

  std::vector<std::pair<uint64_t, std::string>> largest;
  std::vector<MappingSummary> mappings = context.table.summarise();
  auto top = mappings.begin() + static_cast<ptrdiff_t>(std::min(mappings.size(), mostListed));
  std::partial_sort(mappings.begin(), top, mappings.end(),
                    [](const Placement &a, const Placement &b) { return a.size > b.size; });
  for (auto each = mappings.begin(); each != top; ++each)
    largest.emplace_back(each->size, describe(*each));
  std::lock_guard lock(context.userBlockMutex);
  for (const auto &[address, block] : context.userBlocks)
    if (largest.size() < mostListed || block.size > largest[mostListed - 1].first) {
      largest.emplace_back(block.size, describeBytes(block.size) + " from " + block.label->place());
      std::sort(largest.begin(), largest.end(), std::greater());
      largest.resize(std::min(largest.size(), mostListed));
    }
  if (!largest.empty()) text += "\nthe largest blocks are:";
  for (const auto &[bytes, line] : largest) text += "\n  " + line;
  throw Error(acc_error_out_of_memory, text, status);
}

} // namespace offramp
