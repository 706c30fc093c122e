#pragma once

#include "device/queue.h"
#include "table/data_action.h"

namespace offramp {

/// The copies of one construct in one direction. Large ones are queued at once. Small ones wait
/// for flush(), where those that lie close together in one device block become a single copy.
/// While tools are observing, nothing is merged, so that they see each variable.
class OFFRAMP_SHARED TransferBatch {
public:
  struct Piece {
    uintptr_t host = 0;
    gpuctx_address device = 0;
    uint64_t size = 0;
    gpuctx_address block = 0; // the allocation that it lies in, or 0 if unknown
    bool fresh = false;       // the rest of the block holds nothing yet
  };

  void upload(Queue &queue, const DataAction &action, const Piece &piece);
  void download(Queue &queue, const DataAction &action, const Piece &piece);
  /// Stores a pointer's value, which need not be that of the host's copy.
  void uploadWord(Queue &queue, const DataAction &action, const Piece &piece, uint64_t word);
  /// The elements of a strided action, whose first is at `device`.
  static void transferStrided(Queue &queue, const DataAction &action, gpuctx_address device,
                              bool toDevice);

  void flush(Queue &queue) {
    if (!uploads.empty()) flushUploads(queue);
    if (!downloads.empty()) flushDownloads(queue);
  }

private:
  struct Held : Piece {
    const char *text;
    uint64_t word; // the source if `host` is 0
  };

  void flushUploads(Queue &queue);
  void flushDownloads(Queue &queue);

  std::vector<Held> uploads;
  std::vector<Held> downloads;
  std::vector<char> staging;
};

/// offramp_read_uploads_early.
void readUploadsEarly();

/// Calls `visit(offset, size)` for each contiguous run of a strided action.
template <class Visit>
void forEachRun(std::span<const offramp_bound> bounds, uint64_t runBytes, uint64_t offset,
                Visit visit) {
  if (bounds.empty()) return visit(offset, runBytes);
  const offramp_bound &outer = bounds.front();
  if (bounds.size() == 1 && pitchOf(outer) == runBytes)
    return visit(offset, runBytes * outer.length);
  for (int64_t i = 0; i < outer.length; ++i)
    forEachRun(bounds.subspan(1), runBytes, offset + i * pitchOf(outer), visit);
}

} // namespace offramp
