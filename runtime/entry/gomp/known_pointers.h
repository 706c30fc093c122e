#pragma once

#include <cstdint>

/// GCC hands a Fortran scalar that is allocatable or a pointer to a compute construct as eight
/// plain bytes, and counts on an earlier data directive having mapped the pointer. Mapping every
/// such pointer would cost a transfer for each dummy array, so they are only remembered.
namespace offramp::gomp {

void rememberPointer(uintptr_t address, uintptr_t value);
/// Whether a data directive saw this value in a pointer at this address.
bool isKnownPointer(uintptr_t address, uintptr_t value);

} // namespace offramp::gomp
