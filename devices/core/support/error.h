#pragma once

#include <gpucontext.h>

#include <stdexcept>
#include <string>

namespace gpucontext {

/// The one way to fail inside the library. `guarded` turns it into a status at the C boundary.
class Error : public std::runtime_error {
public:
  Error(gpuctx_status status, const std::string &text) : runtime_error(text), status(status) {}
  gpuctx_status status;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void fail(gpuctx_status status, const char *pattern, ...);

/// Makes the exception being handled the thread's last error.
gpuctx_status reportCurrentException() noexcept;

template <class Body> gpuctx_status guarded(Body &&body) noexcept {
  try {
    body();
    return GPUCTX_OK;
  } catch (...) {
    return reportCurrentException();
  }
}

/// For clean-up, which has nobody to tell. Returns whether `body` succeeded.
template <class Body> bool quietly(Body &&body) noexcept {
  try {
    body();
    return true;
  } catch (...) {
    return false;
  }
}

template <class T> T &required(T *pointer, const char *what) {
  if (!pointer) fail(GPUCTX_ERROR_INVALID, "%s is null", what);
  return *pointer;
}

/// An out parameter, cleared so that a failed call leaves nothing to release.
template <class T> T &output(T *pointer) { return required(pointer, "the result pointer") = T{}; }

} // namespace gpucontext
