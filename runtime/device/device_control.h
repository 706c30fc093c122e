#pragma once

#include "device/thread_state.h"

/// The init, shutdown and set directives and their routines. `type` is an acc_device_t, and
/// `number` may be OFFRAMP_NO_DEVICE_NUM.
namespace offramp {

OFFRAMP_SHARED void selectDevice(ThreadState &thread, int type, int number);
OFFRAMP_SHARED void initDevice(ThreadState &thread, int type, int number);
/// With no number, all devices of the type.
OFFRAMP_SHARED void shutDownDevice(ThreadState &thread, int type, int number);
/// The thread's OpenCL device, numbered among the AMD GPUs, or -1.
int currentRadeon(ThreadState &thread);
void setDefaultAsync(ThreadState &thread, int async);

} // namespace offramp
