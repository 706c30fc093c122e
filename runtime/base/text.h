#pragma once

#include "base/linkage.h"

#include <cstdint>
#include <string>

namespace offramp {

[[gnu::format(printf, 1, 2)]] OFFRAMP_SHARED std::string format(const char *pattern, ...);

/// Such as "1536 bytes (1.5 KiB)".
std::string describeBytes(uint64_t bytes);
/// Such as "1.5 KiB".
OFFRAMP_SHARED std::string roundBytes(double bytes);

/// Indents every line but the first.
std::string indentDetail(const std::string &text);

/// Writes to standard error in one piece, so that threads and ranks do not interleave.
OFFRAMP_SHARED void printError(const std::string &text);

} // namespace offramp
