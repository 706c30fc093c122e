#include "frontend/clang/clause_list.h"

#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace offramp::frontend {

ClauseList::ClauseList(ArrayRef<const OpenACCClause *> written, const PragmaFilter &filter) {
  SmallVector<std::string, 2> current{"all"};
  for (const OpenACCClause *clause : written) {
    // Sema adds the default one of seq, auto and independent, with no location.
    if (clause->getBeginLoc().isInvalid()) continue;
    clauses.push_back(clause);
    const auto *types = dyn_cast<OpenACCDeviceTypeClause>(clause);
    if (!types) {
      for (const std::string &name : current) groups[name].push_back(clause);
      continue;
    }
    current.clear();
    for (const DeviceTypeArgument &argument : types->getArchitectures()) {
      const std::string name = filter.deviceTypeName(argument);
      current.push_back(name == "default" ? "*" : name);
      if (groups.try_emplace(current.back()).second && current.back() != "*") names.push_back(name);
    }
  }
}

Expressions ClauseList::select(AstBuilder &builder,
                               llvm::function_ref<Expressions(StringRef)> valuesFor) const {
  Expressions values = valuesFor("");
  for (const std::string &name : names) {
    Expr *isCurrent =
        builder.binary(BO_EQ, builder.call("acc_get_device_type", builder.context.IntTy, {}),
                       builder.integer(deviceTypeNamed(name)));
    Expressions own = valuesFor(name);
    const size_t count = std::max(own.size(), values.size());
    own.resize(count, builder.integer(0));
    values.resize(count, builder.integer(0));
    for (auto [value, ownValue] : llvm::zip_equal(values, own))
      if (!builder.constant(value) || builder.constant(value) != builder.constant(ownValue))
        value = builder.select(isCurrent, ownValue, value);
  }
  return values;
}

} // namespace offramp::frontend
