#include "base/settings.h"
#include "device/callbacks.h"
#include "device/context.h"
#include "tools/device_timer.h"
#include "tools/tools.h"

#include <algorithm>
#include <cinttypes>

namespace offramp {
namespace {

/// Fewer calls than this are not taken for a loop.
constexpr uint64_t manyCalls = 10;

struct Row {
  TimedWork last{};
  uint64_t calls = 0;
  uint64_t bytes = 0;
  int64_t time = 0;
  uint64_t repeats = 0; // transfers of a host address that this line has lately moved
  std::array<const void *, 4> recentHosts{};
  uint64_t mostThreads = 0;

  bool isLaunch() const { return last.kind == acc_ev_enqueue_launch_start; }
  std::string what() const {
    const char *verb = isLaunch()                                 ? "kernel"
                       : last.kind == acc_ev_enqueue_upload_start ? "upload"
                                                                  : "download";
    return verb + (" " + last.label->name);
  }
};

using Rows = std::map<std::tuple<const Device *, const Label *, acc_event_t>, Row>;

void count(const TimedWork &work) {
  Row &row = immortal<Rows>()[{&work.queue->context.device, work.label, work.kind}];
  row.last = work;
  row.bytes += work.bytes;
  row.time += work.duration;
  row.repeats +=
      std::find(row.recentHosts.begin(), row.recentHosts.end(), work.host) != row.recentHosts.end();
  row.recentHosts[row.calls++ % row.recentHosts.size()] = work.host;
  row.mostThreads = std::max(row.mostThreads, work.gangs * work.workers * work.vector);
}

double milliseconds(int64_t time) { return static_cast<double>(time) / 1e6; }

std::string table(const std::vector<const Row *> &rows, int64_t total) {
  int placeWidth = 4;
  for (const Row *row : rows)
    placeWidth = std::max<int>(placeWidth, row->last.label->place().size());
  std::string text = format("%-*s %9s %11s %6s %10s %10s %7s  %s\n", placeWidth, "line", "calls",
                            "total ms", "share", "mean us", "moved", "GB/s", "what");
  for (const Row *row : rows) {
    auto time = static_cast<double>(std::max<int64_t>(row->time, 1));
    auto bytes = static_cast<double>(row->bytes);
    text += format(
        "%-*s %9" PRIu64 " %11.3f %5.1f%% %10.1f %10s %7s  %s\n", placeWidth,
        row->last.label->place().c_str(), row->calls, milliseconds(row->time),
        100 * time / static_cast<double>(total), time / 1e3 / static_cast<double>(row->calls),
        row->isLaunch() ? "" : roundBytes(bytes).c_str(),
        row->isLaunch() ? "" : format("%.1f", bytes / time).c_str(), row->what().c_str());
  }
  return text;
}

std::string adviceOnKernel(const Row &row) {
  const TimedWork &work = row.last;
  if (work.serialLoop)
    return format("a loop ran serially (%.3f ms in all). Compile with -Minfo to see why, and add "
                  "'loop independent' if its iterations are.",
                  milliseconds(row.time));
  if (row.calls < manyCalls || work.construct == acc_construct_serial ||
      row.mostThreads * 4 > work.fillingThreads)
    return {};
  return format("%" PRIu64 " launches were too small to fill the device: at most %" PRIu64
                " threads, of the %" PRIu64 " that it runs at once. Collapse or merge loops, or "
                "queue them with async.",
                row.calls, row.mostThreads, work.fillingThreads);
}

std::string adviceOnCopy(const Row &row, int64_t total) {
  const TimedWork &work = row.last;
  if (row.calls < manyCalls || row.repeats * 2 < row.calls || row.bytes / row.calls < 1024)
    return {};
  // An update is deliberate, so it is worth a word only if it is costly.
  bool deliberate =
      work.construct == acc_construct_update || work.construct == acc_construct_runtime_api;
  if (deliberate && row.time * 4 < total) return {};
  const std::string &name = work.label->name;
  return format("%s was copied %s the device %" PRIu64
                " times (%s), as if on every pass of a loop. %s",
                name.empty() ? "the same data" : ("'" + name + "'").c_str(),
                work.kind == acc_ev_enqueue_upload_start ? "to" : "from", row.calls,
                roundBytes(static_cast<double>(row.bytes)).c_str(),
                deliberate ? "Move only the part that is needed, or move it less often."
                           : "Put a data construct around the loop.");
}

std::string report(const Device &device, std::vector<const Row *> rows) {
  auto key = [](const Row *row) {
    const Label &label = *row->last.label;
    return std::tie(label.file, label.line, label.caller, row->last.kind, label.name);
  };
  std::sort(rows.begin(), rows.end(), [&](const Row *a, const Row *b) { return key(a) < key(b); });
  int64_t total = 1;
  for (const Row *row : rows) total += row->time;
  std::optional<int> rank = settings().worldRank;
  std::string text = format("offramp: profile of %s (%s)%s: %.3f ms of device time\n",
                            device.name().c_str(), gpuctx_device_describe(device.handle)->name,
                            rank ? format(" on rank %d", *rank).c_str() : "", milliseconds(total));
  text += table(rows, total);

  std::sort(rows.begin(), rows.end(), [](const Row *a, const Row *b) { return a->time > b->time; });
  for (const Row *row : rows)
    if (std::string advice = row->isLaunch() ? adviceOnKernel(*row) : adviceOnCopy(*row, total);
        !advice.empty())
      text += "advice: " + row->last.label->place() + ": " + advice + "\n";
  return text;
}

/// The timer has stopped by now, so the rows are at rest.
void print(acc_callback_info *, acc_event_info *, acc_api_info *) {
  std::map<size_t, std::pair<const Device *, std::vector<const Row *>>> byDevice;
  for (const auto &[key, row] : immortal<Rows>()) {
    auto &[device, rows] = byDevice[std::get<0>(key)->index];
    device = std::get<0>(key);
    rows.push_back(&row);
  }
  std::fflush(stdout);
  for (const auto &[index, entry] : byDevice) printError(report(*entry.first, entry.second));
}

} // namespace

void startProfile() {
  timeDeviceWork(count, Timing::Exact);
  registerTool(print, {acc_ev_runtime_shutdown});
}

} // namespace offramp
