#pragma once

#include "table/data_action.h"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace offramp {

class Connection;

/// The attached pointers of one device, with their counts (OpenACC 2.6.8).
class Attachments {
public:
  /// Attaches the pointer of each action that has one, if it and its target are present.
  void attach(Connection &connection, Queue &queue, std::span<DataAction> actions);
  /// The same for a pointer in a snapshot, which needs no detaching. The caller flushes the batch.
  static void attachInCopy(Connection &connection, Queue &queue, DataAction &action,
                           const DataAction &copy);

  enum class Detach {
    One,
    All,
    /// Leaves the device's value for the next attach to find. A compute construct that restored it
    /// would pull it from under the same construct running on another queue.
    Lazily
  };
  /// Detaches the pointer of each action that is marked `attached`.
  void detach(Connection &connection, Queue &queue, std::span<const DataAction> actions,
              Detach how);

  /// A pointer whose device copy differs from the host's.
  struct Slot {
    uintptr_t host;
    gpuctx_address deviceValue;
    gpuctx_address target; // in the mapping that it was attached to, which its value may lie below
  };
  /// Those in a range of `parent`. Ahead of an upload, a pointer that the host has changed since
  /// it was attached is no longer attached.
  std::vector<Slot> within(const Mapping &parent, uintptr_t host, uint64_t size, bool uploading);

  /// The host addresses of the attached pointers whose targets lie in the range.
  std::vector<uintptr_t> leadingInto(const DataAction &range);

  /// `parent` has left the table.
  void forget(const Mapping &parent);
  void clear();

private:
  struct Entry {
    const Mapping *parent = nullptr;
    uintptr_t hostValue = 0;
    gpuctx_address deviceValue = 0; // equal to hostValue once restored
    gpuctx_address target = 0;
    std::atomic<uint32_t> count = 0;
    size_t shape = 0; // a hash of the bounds, if the pointer starts a descriptor
    Queue *writer = nullptr;
    QueueSet users = 0; // that are ordered after the writer
  };

  Entry *entryFor(uintptr_t pointer, const MappingView &parent);
  void attachOne(Connection &connection, Queue &queue, const DataAction &action,
                 const MappingView &parent, gpuctx_address value,
                 std::unique_lock<std::shared_mutex> &changing);
  static void store(Connection &connection, Queue &queue, const DataAction &action,
                    const MappingView &parent, Entry &entry, gpuctx_address value);

  std::shared_mutex mutex;
  std::map<uintptr_t, Entry> entries;
};

} // namespace offramp
