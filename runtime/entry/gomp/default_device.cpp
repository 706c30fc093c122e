// offramp-fc cannot add code to a program, so it gives -acc=TYPE as the value of a symbol.
#include "base/handles.h"

#include <offramp/abi.h>

#include <dlfcn.h>

namespace offramp::gomp {
namespace {

[[gnu::constructor]] void preferLinkedDeviceType() {
  if (const void *type = dlsym(RTLD_DEFAULT, "offramp_default_device_type"))
    offramp_prefer_device_type(static_cast<int32_t>(addressOf(type)));
}

} // namespace
} // namespace offramp::gomp
