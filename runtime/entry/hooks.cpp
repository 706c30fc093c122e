#include "device/hooks.h"

#include "compute/early_builds.h"
#include "compute/image_registry.h"
#include "data/declarations.h"
#include "tools/tools.h"

namespace offramp::hooks {

void processStarts() { startTools(settings()); }

void exitBegins() { stopEarlyBuilds(nullptr); }

void processEnds() { finishTools(); }

void deviceStarts(const std::shared_ptr<Context> &context, const std::function<void()> &publish) {
  mapDeclarations(context, publish);
  startEarlyBuilds(context);
}

void deviceStops(const Device &device) {
  stopEarlyBuilds(&device);
  unloadImages(device);
  stopForeignCode(device);
}

} // namespace offramp::hooks
