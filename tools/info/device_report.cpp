#include "reports.h"

#include "base/error.h"
#include "base/settings.h"
#include "device/device.h"

#include <cstdio>

namespace offramp {
namespace {

Report describe(const Device &device) {
  const gpuctx_device_info &info = *gpuctx_device_describe(device.handle);
  bool onCpuThreads = info.backend == GPUCTX_MULTICORE && settings().cores != 0;
  Report report = {{"type", device.kind.name},
                   {"number", device.number},
                   {"id", info.id},
                   {"name", info.name},
                   {"vendor", info.vendor},
                   {"driver", info.driver},
                   {"gpu", (info.flags & GPUCTX_DEVICE_GPU) != 0},
                   {"shared_memory", (info.flags & GPUCTX_DEVICE_SHARED_MEMORY) != 0},
                   {"stored_pointers", (info.flags & GPUCTX_DEVICE_REAL_ADDRESSES) != 0},
                   {"double", (info.flags & GPUCTX_DEVICE_DOUBLE) != 0},
                   {"memory_bytes", info.memory_bytes},
                   {"compute_units", onCpuThreads ? settings().cores : info.compute_units},
                   {"max_threads", info.max_threads}};
  if (info.compute_capability) report["compute_capability"] = info.compute_capability;
  report["settings"] = {{"ACC_DEVICE_TYPE", device.kind.name},
                        {"ACC_DEVICE_NUM", std::to_string(device.number)}};
  return report;
}

std::string text(const Report &value) { return value.get<std::string>(); }

void printDevice(const Report &device, bool chosen) {
  std::string type = text(device["type"]);
  int number = device["number"];
  std::printf("%s device %d: %s%s\n", type.c_str(), number, text(device["name"]).c_str(),
              chosen ? " (the default)" : "");
  std::printf("  select with    ACC_DEVICE_TYPE=%s ACC_DEVICE_NUM=%d\n", type.c_str(), number);
  std::printf("  vendor         %s\n", text(device["vendor"]).c_str());
  std::printf("  driver         %s\n", text(device["driver"]).c_str());
  std::printf("  memory         %s, %s\n", roundBytes(device["memory_bytes"].get<double>()).c_str(),
              device["shared_memory"].get<bool>() ? "shared with the host" : "separate");
  std::printf("  compute units  %d\n", device["compute_units"].get<int>());
  if (int capability = device.value("compute_capability", 0))
    std::printf("  capability     %d.%d\n", capability / 10, capability % 10);
  if (!device["double"].get<bool>()) std::printf("  limit          no double precision\n");
  if (!device["stored_pointers"].get<bool>())
    std::printf("  limit          no shared virtual memory, so no attached pointers\n");
}

} // namespace

Report reportDevices() {
  settings();
  Report report = {{"version", 1}, {"devices", Report::array()}, {"missing", Report::array()}};
  for (const DeviceType &kind : deviceTypes) {
    std::string why;
    int count = countDevices(kind, &why);
    if (count == 0) report["missing"].push_back({{"type", kind.name}, {"reason", why}});
    for (int number = 0; number < count; ++number)
      report["devices"].push_back(describe(findDevice(kind, number)));
  }
  const DeviceType &kind = defaultDeviceType();
  int number = defaultDeviceNumber(kind);
  report["default"] = {
      {"type", kind.name}, {"number", number}, {"available", number < countDevices(kind)}};
  return report;
}

void printDevices(const Report &report) {
  const Report &chosen = report["default"];
  for (const Report &device : report["devices"])
    printDevice(device, device["type"] == chosen["type"] && device["number"] == chosen["number"]);
  for (const Report &missing : report["missing"])
    std::printf("%s: no device: %s\n", text(missing["type"]).c_str(),
                text(missing["reason"]).c_str());
  if (!chosen["available"].get<bool>())
    std::printf(
        "ACC_DEVICE_TYPE and ACC_DEVICE_NUM select %s device %d, which this machine lacks\n",
        text(chosen["type"]).c_str(), chosen["number"].get<int>());
}

} // namespace offramp
