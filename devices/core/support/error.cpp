#include "core/support/error.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <pthread.h>

namespace gpucontext {
namespace {

std::string formatList(const char *pattern, va_list values) {
  char *text = nullptr;
  if (vasprintf(&text, pattern, values) < 0) throw std::bad_alloc();
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text;
}

// A thread_local string would be destroyed before exit handlers, which still make calls.
pthread_key_t lastErrorKey() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, std::free);
    return made;
  }();
  return key;
}

gpuctx_status report(gpuctx_status status, const char *text) {
  std::free(pthread_getspecific(lastErrorKey()));
  pthread_setspecific(lastErrorKey(), strdup(text));
  return status;
}

} // namespace

std::string format(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  std::string text = formatList(pattern, values);
  va_end(values);
  return text;
}

void fail(gpuctx_status status, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  const std::string text = formatList(pattern, values);
  va_end(values);
  throw Error(status, text);
}

gpuctx_status reportCurrentException() noexcept {
  try {
    throw;
  } catch (const Error &error) {
    return report(error.status, error.what());
  } catch (const std::bad_alloc &) {
    return report(GPUCTX_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception &error) {
    return report(GPUCTX_ERROR_DRIVER, error.what());
  } catch (...) {
    return report(GPUCTX_ERROR_FAULT, "a host function threw an exception");
  }
}

} // namespace gpucontext

const char *gpuctx_last_error() {
  const void *text = pthread_getspecific(gpucontext::lastErrorKey());
  return text ? static_cast<const char *>(text) : "";
}

const char *gpuctx_status_name(gpuctx_status status) {
  switch (status) {
  case GPUCTX_OK: return "success";
  case GPUCTX_ERROR_INVALID: return "invalid argument";
  case GPUCTX_ERROR_UNAVAILABLE: return "unavailable";
  case GPUCTX_ERROR_UNSUPPORTED: return "unsupported";
  case GPUCTX_ERROR_OUT_OF_MEMORY: return "out of memory";
  case GPUCTX_ERROR_WRONG_CONTEXT: return "wrong context";
  case GPUCTX_ERROR_OUT_OF_RANGE: return "out of range";
  case GPUCTX_ERROR_NOT_FOUND: return "not found";
  case GPUCTX_ERROR_BUILD: return "build failure";
  case GPUCTX_ERROR_FAULT: return "kernel fault";
  case GPUCTX_ERROR_DRIVER: return "driver failure";
  case GPUCTX_ERROR_SHUT_DOWN: return "driver shut down";
  case GPUCTX_ERROR_FORKED: return "used after fork";
  }
  return "unknown status";
}
