// Builds a program's images on idle cores while it sets its data up. A first run would otherwise
// stop at the first launch from each file, to compile that file's kernels.
#pragma once

#include "device/context.h"

namespace offramp {

void registerImage(offramp_image &image);
/// Waits for a build of the image that is under way.
void forgetImage(offramp_image &image);

/// Starts on the registered images that the device would have to compile.
void startEarlyBuilds(const std::shared_ptr<Context> &context);
/// Starts no more for the device, or for any if it is null, and waits for those under way.
void stopEarlyBuilds(const Device *device);

} // namespace offramp
