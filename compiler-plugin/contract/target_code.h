// What a target makes of a file's kernels, on its way into the file's offramp_image.
#pragma once

#include "offramp/abi.h"

#include <map>
#include <string>
#include <vector>

namespace offramp {

/// See offramp_code_object.
struct CodeObject {
  offramp_code_format format;
  unsigned architecture = 0;
  /// enum offramp_code_flag.
  uint32_t flags = 0;
  std::string bytes;
};

struct TargetCode {
  std::vector<CodeObject> objects;
  /// The kernels that the objects lack, each with a reason such as "it allocates memory".
  std::map<std::string, std::string> omissions;
};

} // namespace offramp
