#pragma once

#include "device/connection.h"
#include "entry/gomp/image.h"

namespace offramp::gomp {

/// An image on one device, with its `declare` variables in the present table.
class LoadedImage {
public:
  /// On `emulated` there is nothing to build, and the variables are the host's own.
  LoadedImage(Connection &connection, const Image &image);

  KernelHandle kernel(const char *name) const;

  bool hasLinks() const { return !links.empty(); }
  /// Points the device's `link` variables at their mappings, ahead of a kernel on this queue.
  void updateLinks(Connection &connection, Queue &queue);

  /// For an image that is unloaded while the device runs on.
  void unload(Connection &connection);

private:
  struct Link {
    uintptr_t host;
    uint64_t size;
    gpuctx_address slot;
    gpuctx_address value = 0;
    const Queue *writer = nullptr;
  };

  void build(Connection &connection, const Image &image);
  void shareWithHost(Connection &connection, const Image &image);
  void mapVariable(Connection &connection, const Image::Variable &variable, gpuctx_address device);
  void runIfDefined(Connection &connection, const char *name);

  ProgramHandle program;
  bool mayConstruct = false;
  std::vector<DataAction> held;
  std::vector<BufferHandle> wrapped;
  std::mutex linkMutex;
  std::vector<Link> links;
};

} // namespace offramp::gomp
