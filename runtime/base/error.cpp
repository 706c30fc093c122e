#include "base/error.h"

namespace offramp {

void failDevice(gpuctx_status status, const std::string &doing) {
  acc_error_t code = acc_error_system;
  switch (status) {
  case GPUCTX_ERROR_OUT_OF_MEMORY: code = acc_error_out_of_memory; break;
  case GPUCTX_ERROR_FAULT: code = acc_error_execution; break;
  case GPUCTX_ERROR_UNAVAILABLE:
  case GPUCTX_ERROR_SHUT_DOWN:
  case GPUCTX_ERROR_FORKED: code = acc_error_device_unavailable; break;
  case GPUCTX_ERROR_INVALID:
  case GPUCTX_ERROR_WRONG_CONTEXT:
  case GPUCTX_ERROR_OUT_OF_RANGE:
  case GPUCTX_ERROR_NOT_FOUND: code = acc_error_invalid_argument; break;
  default: break;
  }
  throw Error(code, "cannot " + doing + ": " + gpuctx_last_error(), status);
}

} // namespace offramp
