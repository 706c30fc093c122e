#include "device/callbacks.h"
#include "device/context.h"
#include "device/launch.h"
#include "tools/tools.h"

namespace offramp {
namespace {

std::string launchDetails(const Event &event) {
  std::string gangs = std::to_string(event.gangs[0]);
  for (size_t d = 1; d < (event.gangs[2] > 1 ? 3 : event.gangs[1] > 1 ? 2 : 1); ++d)
    gangs += "x" + std::to_string(event.gangs[d]);
  const acc_launch_event_info &launch = event.details.launch_event;
  return format(" gangs=%s workers=%zu vector=%zu kernel=%s", gangs.c_str(), launch.num_workers,
                launch.vector_length, launch.kernel_name);
}

std::string dataDetails(const acc_data_event_info &data) {
  std::string text = format(" bytes=%zu", data.bytes);
  if (data.host_ptr) text += format(" host=%p", data.host_ptr);
  text += format(" address=%p", data.device_ptr);
  if (data.implicit) text += " implicit";
  return data.var_name ? text + " variable=" + data.var_name : text;
}

const char *verbOf(acc_event_t type) {
  switch (type) {
  case acc_ev_enqueue_launch_start: return "launch";
  case acc_ev_enqueue_upload_start: return "upload";
  case acc_ev_enqueue_download_start: return "download";
  case acc_ev_create: return "create";
  case acc_ev_delete: return "delete";
  case acc_ev_alloc: return "alloc";
  case acc_ev_free: return "free";
  default: return "wait";
  }
}

void logEvent(acc_callback_info *info, acc_event_info *details, acc_api_info *) {
  const Event &event = Event::of(info);
  const Device &device = event.queue->context.device;
  const Label &label = event.launch ? *event.launch->label : internLabel(nullptr, *event.origin);
  std::string line = format("offramp: %s %s %s device=%d", verbOf(info->event_type),
                            label.place().c_str(), device.kind.name, device.number);
  line += event.queue->synchronous() ? " queue=sync" : format(" queue=%d", event.queue->number);
  if (event.launch)
    line += launchDetails(event);
  else if (info->event_type != acc_ev_wait_start)
    line += dataDetails(details->data_event);
  else if (info->async != info->async_queue)
    line += format(" by=%zd", info->async);
  printError(line + "\n");
}

} // namespace

void startLog(uint32_t topics) {
  if (topics & LogLaunch) registerTool(logEvent, {acc_ev_enqueue_launch_start});
  if (topics & LogData)
    registerTool(logEvent, {acc_ev_create, acc_ev_delete, acc_ev_enqueue_upload_start,
                            acc_ev_enqueue_download_start});
  if (topics & LogWait) registerTool(logEvent, {acc_ev_wait_start});
  if (topics & LogAlloc) registerTool(logEvent, {acc_ev_alloc, acc_ev_free});
}

} // namespace offramp
