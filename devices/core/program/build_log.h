#pragma once

#include <string_view>

namespace gpucontext {

/// Fails with the compiler's log and the numbered source: all of a short one, and of a long one the
/// lines around those that the log names.
[[noreturn]] void failBuild(std::string_view log, std::string_view source);

} // namespace gpucontext
