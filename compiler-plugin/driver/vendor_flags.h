// The flags of NVIDIA's compilers, and what each means here. The same table makes docs/flags.md.
#pragma once

#include <string>
#include <string_view>

namespace offramp::driver {

enum Compiler : unsigned { Clang = 1, Flang = 2, Gfortran = 4 };

struct VendorFlag {
  enum Treatment {
    /// The parser has code for it.
    Own,
    /// It stands for other flags, in which `$` is its value.
    Becomes,
    /// It asks for what happens anyway.
    Needless,
    /// It cannot change a correct program's result, and gets a warning that it has no effect.
    Hint,
    Refused
  };

  /// Separated by spaces. One with no value matches any value, and a final `*` any ending.
  std::string_view spellings;
  Treatment treatment;
  /// The other flags, or else what the user is told.
  std::string_view text = {};
  unsigned compilers = Clang | Flang | Gfortran;
};

/// The first row for `flag`, which is written as in "-gpu=loadcache:l1". Null if there is none.
const VendorFlag *findVendorFlag(std::string_view flag, Compiler compiler);

/// The name for -march of a processor that -tp names.
std::string processorName(std::string name);

std::string vendorFlagsAsMarkdown();

} // namespace offramp::driver
