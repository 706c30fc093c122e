#pragma once

/// Marks what libofframp-gomp.so, offramp-info and the tests reach inside libofframp.so. These
/// symbols have the version OFFRAMP_PRIVATE and may change with every release.
#define OFFRAMP_SHARED __attribute__((visibility("default")))

/// Defines a function of the public C interface.
#define OFFRAMP_PUBLIC extern "C" __attribute__((visibility("default")))

namespace offramp {

/// A process-wide object that is never destroyed, since users' static destructors may call us.
template <class T> T &immortal() {
  static T &object = *new T;
  return object;
}

} // namespace offramp
