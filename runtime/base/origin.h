#pragma once

#include "base/linkage.h"

#include <acc_callback.h>
#include <offramp/abi.h>

#include <string>

namespace offramp {

/// The place in the user's program that a call into the runtime came from.
struct Origin {
  const offramp_source *source = nullptr; // null if only the caller's address is known
  acc_construct_t construct = acc_construct_runtime_api;
  const char *routine = nullptr; // the acc_* routine, if it is one
  const void *caller = nullptr;  // a return address
};

/// A name and its origin, copied so that they outlive a library that is unloaded. Equal labels are
/// one object, which lives for ever.
struct Label {
  std::string name; // a variable as written, or a kernel; may be empty
  std::string file;
  std::string function;
  uint32_t line = 0;
  std::string routine;
  const void *caller = nullptr;

  /// Such as "solver.c:12" or "acc_copyin from main+0x2f".
  OFFRAMP_SHARED std::string place() const;
};

OFFRAMP_SHARED const Label &internLabel(const char *name, const Origin &origin);

/// Such as "parallel construct at solver.c:12 in step".
std::string describe(const Origin &origin);
const char *constructName(acc_construct_t construct);

} // namespace offramp

/// The origin of the public routine that this is written in.
#define OFFRAMP_ROUTINE                                                                            \
  (::offramp::Origin{nullptr, acc_construct_runtime_api, __func__, __builtin_return_address(0)})
