#include "pipeline/host/data_report.h"

#include "contract/report.h"
#include "offramp/abi.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp {

static constexpr std::array<StringLiteral, OFFRAMP_FIRSTPRIVATE + 1> actionNames{
    "copy",   "copyin", "copyout", "create", "present",         "no_create", "delete",
    "attach", "detach", "self",    "device", "device_resident", "link",      "firstprivate"};
static constexpr std::array<StringLiteral, OFFRAMP_DECLARE + 1> constructNames{
    "parallel",  "serial", "kernels",   "data",   "enter data",
    "exit data", "update", "host_data", "declare"};

void reportData(const Function &function, const Description &site, const Options &options) {
  const auto construct = static_cast<size_t>(site.integer("construct"));
  if (construct >= constructNames.size()) return;
  MapVector<std::string, SmallVector<std::string>, StringMap<unsigned>> clauses;
  for (const Description &item : site.parts("items")) {
    const auto action = static_cast<size_t>(item.integer("action"));
    if (item.flag("quiet") || action >= actionNames.size()) continue;
    const bool isImplicit = item.integer("flags") & OFFRAMP_ITEM_IMPLICIT;
    clauses[(isImplicit ? "implicit " : "") + actionNames[action].str()].push_back(
        item.text("text"));
  }
  for (const Description &argument : site.parts("arguments")) {
    if (argument.integer("kind") != OFFRAMP_ARGUMENT_SCALAR || argument.flag("only_if_reduced"))
      continue;
    clauses[argument.flag("explicit") ? "copy" : "implicit copy"].push_back(argument.text("text"));
  }
  const Place place{site.text("file"), static_cast<unsigned>(site.integer("line")),
                    static_cast<unsigned>(site.integer("column"))};
  for (const auto &[clause, variables] : clauses)
    report(function, place,
           constructNames[construct] + ": " + clause + "(" + join(variables, ", ") + ")", options);
}

} // namespace offramp
