#include "device/hooks.h"

#include "compute/image_registry.h"
#include "data/declarations.h"
#include "tools/tools.h"

namespace offramp::hooks {

void processStarts() { startTools(settings()); }

void processEnds() { finishTools(); }

void deviceStarts(const std::shared_ptr<Context> &context, const std::function<void()> &publish) {
  mapDeclarations(context, publish);
}

void deviceStops(const Device &device) {
  unloadImages(device);
  stopForeignCode(device);
}

} // namespace offramp::hooks
