#include "device/context.h"
#include "tools/construct_events.h"
#include "tools/device_timer.h"
#include "tools/tools.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cinttypes>
#include <cstring>
#include <filesystem>
#include <set>
#include <unistd.h>

namespace offramp {
namespace {

constexpr size_t bufferBytes = size_t{64} << 10;
constexpr int64_t longestDelay = 500'000'000;

std::string jsonString(const std::string &text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Chrome's trace-event format as an array, which viewers accept even if a crash cuts off its end.
/// The host is process 0 with a track for each thread; each device is a process with one for each
/// queue.
class Trace {
public:
  void open(const std::string &name) {
    path = name;
    file = std::fopen(path.c_str(), "we");
    if (!file)
      throw Error(acc_error_system,
                  format("cannot write OFFRAMP_TRACE, %s: %s", path.c_str(), std::strerror(errno)));
    // The buffer is ours, so that a forked child does not write it out a second time.
    std::setvbuf(file, nullptr, _IONBF, 0);
    owner = getpid();
    buffer = R"([{"ph":"M","pid":0,"name":"process_name","args":{"name":"host"}})";
    flush();
  }

  void addHost(const Event &event, const char *name, int64_t end) {
    const Label &label = internLabel(name, *event.origin);
    std::lock_guard lock(mutex);
    if (named.insert({0, event.info.thread_id}).second)
      nameTrack("thread", 0, event.info.thread_id, format("thread %d", event.info.thread_id));
    add(0, event.info.thread_id, label, "", event.startTime, end - event.startTime, {});
  }

  void addDevice(const TimedWork &work) {
    const Queue &queue = *work.queue;
    const Device &device = queue.context.device;
    auto process = static_cast<int>(device.index + 1);
    // Async numbers stay the same track when the device starts again.
    int64_t track = queue.synchronous() ? queue.index : int64_t{queue.number} + 1000;
    std::lock_guard lock(mutex);
    if (named.insert({process, -1}).second) nameTrack("process", process, 0, device.name());
    if (named.insert({process, track}).second)
      nameTrack("thread", process, track,
                queue.synchronous() ? format("synchronous queue %u", queue.index)
                                    : format("queue %d", queue.number));
    if (work.kind == acc_ev_enqueue_launch_start)
      add(process, track, *work.label, "", work.start, work.duration,
          {{"gangs", work.gangs}, {"workers", work.workers}, {"vector", work.vector}});
    else
      add(process, track, *work.label,
          work.kind == acc_ev_enqueue_upload_start ? "upload " : "download ", work.start,
          work.duration, {{"bytes", work.bytes}});
  }

  void close() {
    std::lock_guard lock(mutex);
    buffer += "\n]\n";
    flush();
    if (file) std::fclose(std::exchange(file, nullptr));
  }

private:
  void nameTrack(const char *kind, int process, int64_t track, const std::string &name) {
    buffer +=
        format(",\n"
               R"({"ph":"M","pid":%d,"tid":%)" PRId64 R"(,"name":"%s_name","args":{"name":%s}})",
               process, track, kind, jsonString(name).c_str());
  }

  /// A launch adds two spans, for which printf would take a microsecond.
  void addNumber(std::string_view key, uint64_t value) {
    std::array<char, 32> text;
    char *end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
    buffer.append(",\"").append(key).append("\":").append(text.data(), end);
  }

  void addTime(std::string_view key, uint64_t nanoseconds) {
    addNumber(key, nanoseconds / 1000);
    buffer += '.';
    for (const unsigned place : {100, 10, 1})
      buffer += static_cast<char>('0' + nanoseconds / place % 10);
  }

  void add(int process, int64_t track, const Label &label, const char *verb, int64_t start,
           int64_t duration, std::initializer_list<std::pair<std::string_view, uint64_t>> details) {
    std::string &fixed = texts[{&label, verb}];
    if (fixed.empty())
      fixed = R"(,"name":)" + jsonString(verb + label.name) + R"(,"args":{"line":)" +
              jsonString(label.place());
    duration = std::max<int64_t>(duration, 0);
    buffer += ",\n{\"ph\":\"X\"";
    addNumber("pid", process);
    addNumber("tid", track);
    addTime("ts", start);
    addTime("dur", duration);
    buffer += fixed;
    for (const auto &[key, value] : details) addNumber(key, value);
    buffer += "}}";
    if (buffer.size() >= bufferBytes || start + duration - lastFlush > longestDelay) flush();
  }

  void flush() {
    if (file && owner == getpid() &&
        std::fwrite(buffer.data(), 1, buffer.size(), file) != buffer.size()) {
      // A full disk ends the trace, not the job.
      printError(format("offramp: warning: the trace ends here, as %s cannot be written: %s\n",
                        path.c_str(), std::strerror(errno)));
      std::fclose(std::exchange(file, nullptr));
    }
    buffer.clear();
    lastFlush = hostTime();
  }

  std::mutex mutex;
  std::string path;
  std::FILE *file = nullptr;
  pid_t owner = 0;
  std::string buffer;
  int64_t lastFlush = 0;
  std::set<std::pair<int, int64_t>> named;
  std::map<std::pair<const Label *, const char *>, std::string> texts;
};

} // namespace

void startTrace(const std::string &file, std::optional<int> rank) {
  std::filesystem::path path = file;
  if (rank) path.replace_extension(std::to_string(*rank) + path.extension().string());
  immortal<Trace>().open(path);
  timeDeviceWork([](const TimedWork &work) { immortal<Trace>().addDevice(work); }, Timing::Light);
  registerForConstructs(
      [](acc_callback_info *info, acc_event_info *, acc_api_info *) {
        if (Event &event = Event::of(info); spanName(event)) event.startTime = hostTime();
      },
      [](acc_callback_info *info, acc_event_info *, acc_api_info *) {
        const Event &event = Event::of(info);
        if (const char *name = spanName(event)) immortal<Trace>().addHost(event, name, hostTime());
      });
  registerTool(
      [](acc_callback_info *, acc_event_info *, acc_api_info *) { immortal<Trace>().close(); },
      {acc_ev_runtime_shutdown});
}

} // namespace offramp
