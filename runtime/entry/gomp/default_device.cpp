// What a program of GCC's would set up before main, if its compiler could add code to it.
#include "base/handles.h"

#include <offramp/abi.h>

#include <dlfcn.h>

namespace offramp::gomp {
namespace {

[[gnu::constructor]] void startProgram() {
  offramp_read_uploads_early();
  // offramp-fc gives -acc=TYPE as the value of a symbol.
  if (const void *type = dlsym(RTLD_DEFAULT, "offramp_default_device_type"))
    offramp_prefer_device_type(static_cast<int32_t>(addressOf(type)));
}

} // namespace
} // namespace offramp::gomp
