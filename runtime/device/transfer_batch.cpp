#include "device/transfer_batch.h"

#include "device/context.h"
#include "device/events.h"

#include <algorithm>
#include <cstring>

namespace offramp {
namespace {

/// Below this a copy's cost is mostly that of the call.
constexpr uint64_t smallBytes = 8192;
constexpr uint64_t largestMerged = uint64_t{256} << 10;
/// Beyond this, a copy of an upload's source costs more than a wait for its queue.
constexpr uint64_t largestSnapshot = uint64_t{1} << 20;

EventData eventData(const DataAction &action, uintptr_t host, gpuctx_address device,
                    uint64_t size) {
  return {action.text, host, device, size, action.has(OFFRAMP_ITEM_IMPLICIT)};
}

void checkCopy(gpuctx_status status, const char *text, uint64_t size, const char *direction) {
  if (status != GPUCTX_OK) [[unlikely]]
    failDevice(status, format("copy %s%s %s the device", describeBytes(size).c_str(),
                              text ? format(" of '%s'", text).c_str() : "", direction));
}

void write(Queue &queue, gpuctx_address device, const void *from, uint64_t size, const char *text,
           const gpuctx_order *order) {
  checkCopy(gpuctx_write(queue.submit(), gpuctx_at(device), from, size, order), text, size, "to");
}

/// A pointer is detached when its target is deleted, which must work after the driver has gone.
void writeWords(Queue &queue, gpuctx_address device, const void *from, uint64_t size) {
  checkUnlessGone(gpuctx_write(queue.submit(), gpuctx_at(device), from, size, &snapshotOrder),
                  "set a pointer on the device");
}

/// Reading the source at once is cheaper than reading it in queue order, and is safe for a local
/// that dies before the wait. An emulated device still reads late, to show a missing wait.
bool mayReadNow(const Queue &queue, const DataAction &action, const TransferBatch::Piece &piece) {
  if (queue.synchronous()) return true;
  Context &context = queue.context;
  if (context.info.backend == GPUCTX_EMULATED && !action.has(OFFRAMP_ITEM_IMPLICIT)) return false;
  return !queue.recording && !context.mayBeWritten(piece.host, piece.size);
}

std::atomic<bool> readsEarly = false;

/// Whether an async upload must have read its source when it returns. If so, this waits for the
/// downloads into that source.
bool mustReadNow(Queue &queue, uintptr_t host, uint64_t size) {
  if (!readsEarly.load(std::memory_order_relaxed) || queue.synchronous() || queue.recording ||
      gpuctx_is_pinned(queue.context.handle(), pointerTo(host), size))
    return false;
  queue.context.awaitDownloads(host, size);
  return true;
}

void read(Queue &queue, void *to, gpuctx_address device, uint64_t size, const char *text) {
  checkCopy(gpuctx_read(queue.submit(), to, gpuctx_at(device), size, queue.blockingIfSynchronous()),
            text, size, "from");
}

/// Calls `visit(run, bytes)` for each run of pieces that may be copied as one.
template <class Held, class Joins, class Visit>
void forEachMerged(std::vector<Held> &held, Joins joins, Visit visit) {
  std::sort(held.begin(), held.end(),
            [](const Held &a, const Held &b) { return a.device < b.device; });
  for (auto first = held.begin(); first != held.end();) {
    gpuctx_address end = first->device + first->size;
    auto last = first + 1;
    for (; last != held.end() && first->block != 0 && last->block == first->block &&
           end - first->device < largestMerged && joins(*last, end);
         ++last)
      end = std::max(end, last->device + last->size);
    visit(std::span(first, last), end - first->device);
    first = last;
  }
  held.clear();
}

void copyBoxes(Queue &queue, const DataAction &action, std::span<const offramp_bound> outer,
               const gpuctx_box &box, uintptr_t host, gpuctx_address device, bool toDevice) {
  const gpuctx_order *order = queue.blockingIfSynchronous();
  if (outer.empty()) {
    gpuctx_status status =
        toDevice ? gpuctx_write_box(queue.submit(), gpuctx_at(device), pointerTo(host), &box, order)
                 : gpuctx_read_box(queue.submit(), pointerTo(host), gpuctx_at(device), &box, order);
    return checkCopy(status, action.text, box.row_bytes * box.rows * box.slices,
                     toDevice ? "to" : "from");
  }
  for (int64_t i = 0; i < outer.front().length; ++i) {
    uint64_t offset = i * pitchOf(outer.front());
    copyBoxes(queue, action, outer.subspan(1), box, host + offset, device + offset, toDevice);
  }
}

} // namespace

void readUploadsEarly() { readsEarly = true; }

void TransferBatch::upload(Queue &queue, const DataAction &action, const Piece &piece) {
  bool small = piece.size <= smallBytes;
  bool early = mustReadNow(queue, piece.host, piece.size);
  bool snapshot = action.has(DataAction::snapshot) || (small && mayReadNow(queue, action, piece)) ||
                  (early && piece.size <= largestSnapshot);
  if (small && snapshot && !observed()) return uploads.push_back({piece, action.text, 0});
  EventPair events(acc_ev_enqueue_upload_start, queue,
                   eventData(action, piece.host, piece.device, piece.size));
  write(queue, piece.device, pointerTo(piece.host), piece.size, action.text,
        snapshot && (small || !queue.synchronous()) ? &snapshotOrder
        : early                                     ? &blockingOrder
                                                    : queue.blockingIfSynchronous());
  events.end();
}

void TransferBatch::uploadWord(Queue &queue, const DataAction &action, const Piece &piece,
                               uint64_t word) {
  // Tools see no event for this: it moves no variable, and the host holds no such value.
  uploads.push_back({{0, piece.device, sizeof word, piece.block}, action.text, word});
  if (uploads.size() * sizeof word >= largestMerged) flushUploads(queue);
}

void TransferBatch::download(Queue &queue, const DataAction &action, const Piece &piece) {
  if (piece.size <= smallBytes && queue.synchronous() && !observed())
    return downloads.push_back({piece, action.text, 0});
  EventPair events(acc_ev_enqueue_download_start, queue,
                   eventData(action, piece.host, piece.device, piece.size));
  read(queue, pointerTo(piece.host), piece.device, piece.size, action.text);
  queue.noteDownload(piece.host, piece.size);
  events.end();
}

void TransferBatch::flushUploads(Queue &queue) {
  auto source = [](const Held &piece) -> const void * {
    return piece.host ? pointerTo(piece.host) : &piece.word;
  };
  forEachMerged(
      uploads,
      [](const Held &next, gpuctx_address end) { return next.fresh || next.device <= end; },
      [&](std::span<Held> run, uint64_t bytes) {
        const Held &first = run.front();
        const void *from = source(first);
        if (run.size() > 1) {
          staging.resize(bytes);
          for (const Held &piece : run)
            std::memcpy(&staging[piece.device - first.device], source(piece), piece.size);
          from = staging.data();
        }
        if (std::all_of(run.begin(), run.end(), [](const Held &piece) { return piece.host == 0; }))
          writeWords(queue, first.device, from, bytes);
        else
          write(queue, first.device, from, bytes, first.text, &snapshotOrder);
      });
}

void TransferBatch::flushDownloads(Queue &queue) {
  forEachMerged(
      downloads,
      [](const Held &next, gpuctx_address end) { return next.device <= end + smallBytes; },
      [&](std::span<Held> run, uint64_t bytes) {
        const Held &first = run.front();
        if (run.size() == 1)
          return read(queue, pointerTo(first.host), first.device, bytes, first.text);
        staging.resize(bytes);
        read(queue, staging.data(), first.device, bytes, first.text);
        for (const Held &piece : run)
          std::memcpy(pointerTo(piece.host), &staging[piece.device - first.device], piece.size);
      });
}

void TransferBatch::transferStrided(Queue &queue, const DataAction &action, gpuctx_address device,
                                    bool toDevice) {
  std::span<const offramp_bound> outer = action.strided;
  gpuctx_box box{action.elementSize, 1, 1, {}, {}};
  for (; outer.back().length == 1 || pitchOf(outer.back()) == box.row_bytes;
       outer = outer.first(outer.size() - 1))
    box.row_bytes *= outer.back().length;
  for (int level = 0; level < 2 && !outer.empty(); outer = outer.first(outer.size() - 1)) {
    if (outer.back().length == 1) continue;
    (level == 0 ? box.rows : box.slices) = outer.back().length;
    box.to_pitch[level] = box.from_pitch[level] = pitchOf(outer.back());
    ++level;
  }
  uint64_t bytes = action.elementSize;
  for (const offramp_bound &bound : action.strided) bytes *= bound.length;
  EventData data = eventData(action, action.host, device, bytes);
  data.extent = action.size;
  EventPair events(toDevice ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start, queue,
                   data);
  bool early = toDevice && mustReadNow(queue, action.host, action.size);
  copyBoxes(queue, action, outer, box, action.host, device, toDevice);
  if (!toDevice) queue.noteDownload(action.host, action.size);
  if (early) queue.finish();
  events.end();
}

} // namespace offramp
