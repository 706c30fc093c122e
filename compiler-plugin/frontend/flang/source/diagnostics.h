// The front end's errors and warnings, at the user's own file and line.
#pragma once

#include "contract/report.h"

#include <llvm/Support/WithColor.h>

namespace offramp::flang {

class Diagnostics {
public:
  void error(const Place &place, const llvm::Twine &message) {
    llvm::WithColor::error(llvm::errs(), prefix(place)) << message << '\n';
    hasErrors = true;
  }
  static void warn(const Place &place, const llvm::Twine &message) {
    llvm::WithColor::warning(llvm::errs(), prefix(place)) << message << '\n';
  }

  bool hasErrors = false;

private:
  static std::string prefix(const Place &place) {
    return place.file + ":" + std::to_string(place.line);
  }
};

} // namespace offramp::flang
