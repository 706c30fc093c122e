#pragma once

#include "base/origin.h"

#include <exception>

namespace offramp {

/// Reads the settings and loads the tools, once. It touches no device.
void startProcess();
/// Arranges for queues to be drained at exit, ahead of the shutdown of the driver just started.
void noteDeviceStarted();

/// False in a child that was forked after a device started, and once the program is failing. Then
/// no context counts as running, so that waiting and deleting are harmless.
OFFRAMP_SHARED bool devicesUsable();
void requireUsableDevices();
void requireUnforked();
/// glibc has gettid only from 2.30.
int threadId();
OFFRAMP_SHARED bool processExiting();

/// Calls the error callbacks, prints the error and ends the program with status 1.
[[noreturn]] OFFRAMP_SHARED void stopProgram(const std::exception &error, const Origin &origin);

/// stopProgram calls it with its message.
void setErrorRoutine(void (*routine)(char *));

/// Whether the program has CUDA's runtime, or had opened its driver before its first directive.
bool usesCudaItself();

} // namespace offramp
