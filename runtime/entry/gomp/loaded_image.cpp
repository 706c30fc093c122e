#include "entry/gomp/loaded_image.h"

#include "data/data_environment.h"
#include "entry/gomp/sum_reductions.h"

namespace offramp::gomp {

LoadedImage::LoadedImage(Connection &connection, const Image &image) {
  if (connection.context.info.backend == GPUCTX_CUDA)
    build(connection, image);
  else if (!image.variables.empty())
    shareWithHost(connection, image);
}

void LoadedImage::build(Connection &connection, const Image &image) {
  std::string ptx;
  for (std::string_view object : image.ptxObjects) {
    ptx += connection.context.info.compute_capability >= 60 ? withAtomicSums(object) : object;
    ptx += '\0';
  }
  gpuctx_program *built = nullptr;
  if (gpuctx_status status = gpuctx_program_create(connection.context.handle(), GPUCTX_PTX_OBJECTS,
                                                   ptx.data(), ptx.size(), nullptr, &built);
      status != GPUCTX_OK)
    failDevice(status, "build GCC's kernels for " + connection.context.device.name());
  program.reset(built);
  for (const Image::Variable &variable : image.variables) {
    gpuctx_address address = 0;
    uint64_t size = 0;
    check(gpuctx_program_global(built, variable.name, &address, &size), "find a declared variable");
    if (variable.link)
      links.push_back({variable.host, variable.size, address});
    else
      mapVariable(connection, variable, address);
  }
  mayConstruct = image.mayConstruct;
  runIfDefined(connection, "__do_global_ctors__entry");
}

/// The host version of a region names these variables directly, so it cannot be given copies.
void LoadedImage::shareWithHost(Connection &connection, const Image &image) {
  for (const Image::Variable &variable : image.variables) {
    if (variable.size == 0 || connection.find(variable.host, variable.size)) continue;
    gpuctx_buffer *buffer = nullptr;
    check(gpuctx_buffer_wrap(connection.context.handle(), pointerTo(variable.host), variable.size,
                             &buffer),
          "share a declared variable with the host");
    wrapped.emplace_back(buffer);
    mapVariable(connection, variable, variable.host);
  }
  printError(format(
      "offramp: warning: %s cannot separate the 'declare' variables of GCC's code from the host's\n"
      "  One is '%s'. A missing update of one goes unnoticed, and a routine that\n"
      "  follows a pointer or allocatable in one reaches the host's data.\n",
      connection.context.device.name().c_str(), image.variables[0].name));
}

void LoadedImage::mapVariable(Connection &connection, const Image::Variable &variable,
                              gpuctx_address device) {
  if (variable.size == 0) return;
  Placement placement{variable.host, variable.size, device,
                      &internLabel(variable.name, {nullptr, acc_construct_declare, "declare"})};
  placement.borrowed = placement.declared = true;
  if (MappingView view =
          connection.context.table.insert(placement, Count::Structured, nullptr, 0)) {
    held.push_back({variable.host, variable.size, nullptr, OFFRAMP_CREATE});
    held.back().mapping = view.mapping;
  } else if (connection.find(variable.host, variable.size).device != device) {
    throw Error(acc_error_present,
                format("'%s' is in a declare directive of GCC's code, but is present already\n"
                       "declare it in the files of one compiler and of one library only",
                       variable.name));
  }
}

KernelHandle LoadedImage::kernel(const char *name) const {
  gpuctx_kernel *found = nullptr;
  check(gpuctx_kernel_create(program.get(), name, &found), "load a kernel");
  return KernelHandle(found);
}

void LoadedImage::runIfDefined(Connection &connection, const char *name) {
  gpuctx_kernel *found = nullptr;
  if (!mayConstruct || gpuctx_kernel_create(program.get(), name, &found) != GPUCTX_OK) return;
  KernelHandle owner(found);
  gpuctx_launch_config config{{1, 1, 1}, {1, 1, 1}, 0, {}};
  checkUnlessGone(gpuctx_launch(connection.synchronousQueue().handle(), found, &config, nullptr, 0,
                                &blockingOrder),
                  "construct or destroy the device's global objects");
}

void LoadedImage::updateLinks(Connection &connection, Queue &queue) {
  std::lock_guard lock(linkMutex);
  for (Link &link : links) {
    MappingView view = connection.find(link.host, link.size);
    if (!view) continue;
    queue.use(*view.mapping);
    gpuctx_address value = view.deviceAddress(link.host);
    // Another queue's store of the same value may not have happened yet.
    if (link.value == value && link.writer == &queue) continue;
    check(gpuctx_write(queue.submit(), gpuctx_at(link.slot), &value, sizeof value, &snapshotOrder),
          "set a link variable on the device");
    link.value = value;
    link.writer = &queue;
  }
}

void LoadedImage::unload(Connection &connection) {
  runIfDefined(connection, "__do_global_dtors__entry");
  Queue &queue = connection.synchronousQueue();
  leaveData(connection, queue, held, Attachments::Detach::One);
  queue.finishIfSynchronous();
}

} // namespace offramp::gomp
