#pragma once

#include "base/text.h"

#include <acc_callback.h>
#include <gpucontext.h>

#include <stdexcept>

namespace offramp {

/// The one way to fail inside the runtime. The first line of the text is the cause; any others
/// are detail and advice. The C boundary (entry.h) adds the source line and stops the program.
class OFFRAMP_SHARED Error : public std::runtime_error {
public:
  Error(acc_error_t code, const std::string &text, gpuctx_status status = GPUCTX_OK)
      : std::runtime_error(text), code(code), status(status) {}

  acc_error_t code;
  gpuctx_status status;
};

/// Throws the device layer's last error. `doing` completes "cannot ...".
[[noreturn]] OFFRAMP_SHARED void failDevice(gpuctx_status status, const std::string &doing);

inline void check(gpuctx_status status, const char *doing) {
  if (status != GPUCTX_OK) [[unlikely]]
    failDevice(status, doing);
}

/// For waiting and releasing, which stay harmless once the driver has gone.
inline void checkUnlessGone(gpuctx_status status, const char *doing) {
  if (status != GPUCTX_ERROR_SHUT_DOWN && status != GPUCTX_ERROR_FORKED) check(status, doing);
}

} // namespace offramp
