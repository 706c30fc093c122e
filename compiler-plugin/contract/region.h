// A compute construct as the host lowering hands it to the region compiler.
#pragma once

#include "offramp/abi.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace offramp {

struct RegionArgument {
  std::string text;
  offramp_argument_kind kind = OFFRAMP_ARGUMENT_VALUE;
  /// Bytes of a VALUE or a SCALAR, and of an OBJECT when they are a constant; otherwise 0.
  uint64_t size = 0;
  /// The first of its words, which numberWords works out.
  unsigned word = 0;
  offramp_type type = OFFRAMP_TYPE_OTHER;
  /// An index into the directive's items.
  int32_t item = OFFRAMP_NO_ITEM;
  /// The pointer is `restrict`, or -Msafeptr says so.
  bool isRestrict = false;
  /// An OBJECT of arithmetic or pointer type.
  bool isScalar = false;
  /// An OBJECT or SCALAR that is a whole variable, and so overlaps no other such argument.
  bool isVariable = false;
  /// A SCALAR that a pointer, a reference or a function could name too.
  bool isExposed = false;
  /// A SCALAR that is firstprivate by the specification. Only the result of a reduction that the
  /// passes infer is stored back (-acc).
  bool onlyIfReduced = false;
  /// The size of the struct that an OBJECT is or a POINTER leads to, if the region may use more of
  /// it than one array; otherwise 0.
  uint64_t structSize = 0;
  /// The region uses only members within these bytes of that struct. Both are 0 if it is not known.
  uint64_t membersBegin = 0;
  uint64_t membersEnd = 0;

  unsigned wordCount() const {
    const auto valueWords = static_cast<unsigned>((size + 7) / 8);
    if (kind == OFFRAMP_ARGUMENT_VALUE) return valueWords;
    return kind == OFFRAMP_ARGUMENT_SCALAR ? 2 + valueWords : 1;
  }
};

inline void numberWords(std::vector<RegionArgument> &arguments) {
  unsigned next = 0;
  for (RegionArgument &argument : arguments) {
    argument.word = next;
    next += argument.wordCount();
  }
}

struct Region {
  offramp_construct construct = OFFRAMP_PARALLEL;
  std::string file;
  std::string function;
  unsigned line = 0;
  unsigned column = 0;
  /// `void (ptr slots)`, as docs/markers.md describes it.
  llvm::Function *body = nullptr;
  std::vector<RegionArgument> arguments;
  bool hasNumGangs = false;
  /// It is a twin of another region for unusual data, so it gets one schedule and no report.
  bool isRare = false;
  /// Its object has code for it, and the link compiles it again only for other files' functions.
  bool hasOwnCode = false;
  /// A hidden declaration of the region's offramp_region_code, which compileRegions defines.
  llvm::GlobalVariable *code = nullptr;

  unsigned wordCount() const {
    return arguments.empty() ? 0 : arguments.back().word + arguments.back().wordCount();
  }
};

} // namespace offramp
