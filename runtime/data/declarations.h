#pragma once

#include "device/connection.h"

#include <functional>

/// Variables of declare directives at file scope, which are present on every device that runs.
namespace offramp {

/// `key` identifies the declaration. The actions' texts must last until it is removed.
OFFRAMP_SHARED void addDeclaration(const void *key, const Origin &origin,
                                   std::vector<DataAction> actions);
OFFRAMP_SHARED void removeDeclaration(const void *key);

/// Another compiler's interface, which keeps code and variables of its own on each device.
struct ForeignCodeHooks {
  void (*start)(Connection &) = nullptr; // before any other thread can use the device
  void (*stop)(const Device &) = nullptr;
};
OFFRAMP_SHARED void setForeignCodeHooks(ForeignCodeHooks hooks);
void stopForeignCode(const Device &device);

/// Maps all of them on a device that is starting. No declaration is added before `publish` returns.
void mapDeclarations(const std::shared_ptr<Context> &context, const std::function<void()> &publish);

} // namespace offramp
