#include "pipeline/host/data_report.h"

#include "contract/report.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace offramp {

void reportData(const Function &function, const SiteDescription &site, const Options &options) {
  MapVector<std::string, SmallVector<std::string>, StringMap<unsigned>> clauses;
  for (const ItemDescription &item : site.items) {
    const bool isImplicit = item.flags & OFFRAMP_ITEM_IMPLICIT;
    if (!item.isQuiet)
      clauses[(isImplicit ? "implicit " : "") + spelling(item.action).str()].push_back(item.text);
  }
  for (const RegionArgument &argument : site.arguments)
    if (argument.kind == OFFRAMP_ARGUMENT_SCALAR && argument.item == OFFRAMP_NO_ITEM &&
        !argument.onlyIfReduced)
      clauses["implicit copy"].push_back(argument.text);
  for (const auto &[clause, variables] : clauses)
    report(function, {site.file, site.line, site.column},
           spelling(site.construct) + ": " + clause + "(" + join(variables, ", ") + ")", options);
}

} // namespace offramp
