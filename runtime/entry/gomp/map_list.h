#pragma once

#include "base/handles.h"
#include "base/origin.h"

#include <cstring>

namespace offramp::gomp {

/// What GCC asks for one entry of a directive.
enum class Kind : uint8_t {
  Alloc = 0x00,
  To = 0x01,
  From = 0x02,
  ToFrom = 0x03,
  Pointer = 0x04,    // of a Fortran argument, or in the descriptor before it; the size is a bias
  Descriptor = 0x05, // followed by the entry of its data pointer
  Present = 0x06,
  Delete = 0x07,
  DevicePointer = 0x08,
  DeviceResident = 0x09,
  Link = 0x0a,
  NoCreate = 0x0b,
  Firstprivate = 0x0c,
  FirstprivateInteger = 0x0d, // the address is the value
  UseDevice = 0x0e,
  ZeroLength = 0x0f,
  UseDeviceIfPresent = 0x10,
  Release = 0x17,
  Struct = 0x1c, // the size counts the members that follow
  AlwaysPointer = 0x1d,
  DeleteZeroLength = 0x1f,
  Attach = 0x50, // the size of these three is a bias
  Detach = 0x51,
  ForceDetach = 0xd1,
  UnorderedStruct = 0x5c,
  // In `exit data` these mean `finalize`, and in `update` that there is no `if_present`.
  ForceAlloc = 0x80,
  ForceTo = 0x81,
  ForceFrom = 0x82,
  ForceToFrom = 0x83
};

/// The three arrays in which GCC passes the clauses of a directive.
struct MapList {
  size_t count;
  void **addresses;
  const size_t *sizes;
  const uint16_t *kinds;

  Kind kind(size_t i) const { return static_cast<Kind>(kinds[i] & 0xff); }
  uintptr_t host(size_t i) const { return addressOf(addresses[i]); }
  uint64_t alignment(size_t i) const { return uint64_t{1} << (kinds[i] >> 8 & 63); }
  bool is(size_t i, Kind wanted) const { return i < count && kind(i) == wanted; }

  /// The value of the pointer that the entry is the address of.
  uintptr_t pointerValue(size_t i) const {
    uintptr_t value = 0;
    std::memcpy(&value, addresses[i], sizeof value);
    return value;
  }
};

/// GCC passes its flags inverted. This one stands for an `if` clause that is false.
inline bool staysOnHost(int flags) { return (~flags & 1) != 0; }

} // namespace offramp::gomp

/// The origin of the directive that called the function that this is written in.
#define OFFRAMP_GCC_DIRECTIVE(construct)                                                           \
  (::offramp::Origin{nullptr, construct, nullptr, __builtin_return_address(0)})
