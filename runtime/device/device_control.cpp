#include "device/device_control.h"

#include "device/process_life.h"

#include <algorithm>

namespace offramp {

int currentRadeon(ThreadState &thread) {
  const std::vector<int> all = radeonDevices();
  if (all.empty()) return -1;
  const auto found = std::ranges::find(all, thread.deviceNumber(deviceTypes[GPUCTX_OPENCL]));
  return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

void selectDevice(ThreadState &thread, int type, int number) {
  if (type == acc_device_radeon && (number != OFFRAMP_NO_DEVICE_NUM || currentRadeon(thread) < 0))
    number = openclNumberOfRadeon(number);
  const DeviceType &kind = thread.resolveType(type);
  if (number != OFFRAMP_NO_DEVICE_NUM) thread.selectNumber(kind, number);
  thread.selectType(kind);
  // The program may go on with CUDA itself, and must find that device current.
  if (kind.type == acc_device_nvidia &&
      (number != OFFRAMP_NO_DEVICE_NUM || thread.device().running()))
    checkUnlessGone(gpuctx_context_make_current(thread.connection().context.handle()),
                    "select the device");
}

void initDevice(ThreadState &thread, int type, int number) {
  selectDevice(thread, type, number);
  thread.connection().synchronousQueue();
}

void shutDownDevice(ThreadState &thread, int type, int number) {
  if (!devicesUsable()) return;
  if (type == acc_device_radeon && number != OFFRAMP_NO_DEVICE_NUM)
    number = openclNumberOfRadeon(number);
  const DeviceType &kind = thread.resolveType(type);
  if (number != OFFRAMP_NO_DEVICE_NUM) return findDevice(kind, number).shutDown();
  for (const std::shared_ptr<Context> &context : runningContexts())
    if (context->device.kind.type == kind.type) context->device.shutDown();
}

void setDefaultAsync(ThreadState &thread, int async) {
  thread.defaultAsync = thread.resolveAsync(async);
}

} // namespace offramp
