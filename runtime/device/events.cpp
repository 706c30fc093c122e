#include "device/events.h"

#include "device/callbacks.h"
#include "device/launch.h"
#include "device/thread_state.h"

#include <cstddef>

namespace offramp {
namespace {

constexpr int specificationVersion = 202506;

bool isCompute(acc_construct_t construct) {
  return construct == acc_construct_parallel || construct == acc_construct_kernels ||
         construct == acc_construct_serial;
}

/// Whether the event happens with no directive or routine of its own kind.
bool isImplicit(acc_event_t type, acc_construct_t construct, const Queue *queue) {
  switch (type) {
  case acc_ev_device_init_start:
    return construct != acc_construct_init && construct != acc_construct_runtime_api;
  case acc_ev_enter_data_start:
  case acc_ev_exit_data_start: return isCompute(construct);
  case acc_ev_wait_start: return queue && queue->synchronous();
  default: return false;
  }
}

acc_device_api apiOf(acc_device_t type) {
  if (type == acc_device_nvidia) return acc_device_api_cuda;
  return type == acc_device_opencl ? acc_device_api_opencl : acc_device_api_none;
}

} // namespace

Event &Event::describe(acc_event_t type, const Device *device) {
  static const Origin nowhere;
  const ThreadState &thread = thisThread();
  *this = {};
  origin = thread.origin ? thread.origin : &nowhere;
  const offramp_source *source = origin->source;
  acc_device_t deviceType = device ? device->kind.type : acc_device_none;
  info = {type,
          sizeof info,
          specificationVersion,
          deviceType,
          device ? device->number : -1,
          thread.id,
          acc_async_sync,
          acc_async_sync,
          source ? source->file : nullptr,
          source ? source->function : nullptr,
          source ? static_cast<int>(source->line) : -1,
          source ? static_cast<int>(source->end_line) : -1,
          -1,
          -1};
  details.other_event = {type, sizeof details.other_event, origin->construct,
                         isImplicit(type, origin->construct, nullptr), nullptr};
  api = {apiOf(deviceType), sizeof api, deviceType, 0, device ? device->handle : nullptr,
         nullptr,           nullptr};
  return *this;
}

Event &Event::describe(acc_event_t type, Queue &on, Region *within) {
  describe(type, &on.context.device);
  queue = &on;
  region = within;
  info.async = info.async_queue = on.number;
  details.other_event.implicit = isImplicit(type, origin->construct, queue);
  api.context_handle = on.context.handle();
  api.async_handle = on.handle();
  return *this;
}

Event &Event::describe(acc_event_t type, Queue &awaited, const Queue &waiting) {
  describe(type, awaited);
  info.async = waiting.number;
  return *this;
}

Event &Event::describe(acc_event_t type, Queue &on, const EventData &data) {
  describe(type, on);
  extent = std::max(data.bytes, data.extent);
  mapping = data.mapping;
  details.data_event = {type,
                        sizeof details.data_event,
                        origin->construct,
                        data.implicit,
                        nullptr,
                        data.text,
                        data.bytes,
                        pointerTo(data.host),
                        pointerTo(data.device)};
  return *this;
}

Event &Event::describe(acc_event_t type, Queue &on, const KernelLaunch &what) {
  describe(type, on);
  launch = &what;
  const gpuctx_launch_config &config = what.config;
  std::copy_n(config.grid, 3, gangs);
  details.launch_event = {type,
                          sizeof details.launch_event,
                          origin->construct,
                          0,
                          nullptr,
                          what.label->name.c_str(),
                          gangs[0] * gangs[1] * gangs[2],
                          config.block[1],
                          config.block[0],
                          gangs};
  return *this;
}

void Event::raise() { dispatch(*this); }

void Event::raiseEnd() {
  info.event_type = details.event_type = static_cast<acc_event_t>(info.event_type + 1);
  dispatch(*this);
}

} // namespace offramp
