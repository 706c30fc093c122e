#pragma once

#include "base/settings.h"

/// The tools that settings switch on. Each is a client of the callback interface.
namespace offramp {

void startTools(const Settings &settings);
/// At the very end, after the program's destructors.
void finishTools();

void loadToolLibraries(const std::vector<std::string> &paths);
void startLog(uint32_t topics);
void startProfile();
void startTrace(const std::string &file, std::optional<int> rank);
void startNvtx();

} // namespace offramp
