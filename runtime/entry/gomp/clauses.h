#pragma once

#include "data/data_environment.h"
#include "entry/gomp/map_list.h"

namespace offramp::gomp {

/// The data clauses of a compute construct, a data construct or `enter data`, as actions.
///
/// The pointers and descriptors of Fortran's own variables get no mapping: each launch carries
/// fresh ones in its ArgumentBlock. Those that are present anyway, as members of a derived type or
/// through `declare`, are refreshed and attached.
class Clauses {
public:
  enum class Use {
    EnterData,
    Data,
    Compute,
    /// The same, but small variables that are absent are left to the ArgumentBlock.
    ComputeCarryingScalars
  };

  /// On shared memory there are no actions.
  Clauses(Connection &connection, const MapList &maps, Use use);

  void enter(Connection &connection, Queue &queue, Count count);

  /// The action of an entry of a compute construct, or null.
  const DataAction *actionOf(size_t entry) const {
    return indices[entry] == none ? nullptr : &actions[indices[entry]];
  }

  /// Whether leaving writes to what may be a temporary of the caller's.
  bool copiesScalarOut() const;

  std::vector<DataAction> actions;
  /// The ranges that Fortran deviceptr clauses name.
  std::vector<std::pair<uintptr_t, uint64_t>> deviceRanges;

private:
  static constexpr size_t none = SIZE_MAX;

  void addEntry(Connection &connection, const MapList &maps, size_t i);
  size_t addStruct(Connection &connection, const MapList &maps, size_t i);
  void addData(Connection &connection, const MapList &maps, size_t i, offramp_action what);
  void addDescriptor(Connection &connection, const MapList &maps, size_t i);
  bool computes() const { return use >= Use::Compute; }

  Use use;
  std::vector<size_t> indices;
  /// The first action and the number of actions of each struct with several members.
  std::vector<std::pair<size_t, size_t>> structs;
  std::vector<DataAction> staleDescriptors;
};

/// The data constructs that this thread is in, innermost first.
struct OpenScope {
  OpenScope *outer = nullptr;
  Device *device = nullptr;
  uint64_t contextSerial = 0;
  std::optional<Clauses> clauses; // unless there is nothing to undo
};
OpenScope *&innermostScope();

/// Whether an enclosing data construct has named the address in a deviceptr clause.
bool inDevicePointerClause(uintptr_t address);

/// The action for a clause's kind, unless it is no kind of data.
std::optional<offramp_action> dataActionOf(Kind kind);

/// The action for an entry that is the address of a pointer. It does nothing for a global that
/// the device shares with the host.
DataAction pointerAction(Connection &connection, const MapList &maps, size_t i,
                         offramp_action what);
/// Whether the device has a copy of its own of the address.
bool hasDeviceCopy(Connection &connection, uintptr_t host);

/// Makes an upload read the host at once. GCC passes scalars in temporaries that die with the call.
void readHostNow(Connection &connection, DataAction &action);

/// A variable up to this size may be such a temporary.
inline constexpr uint64_t largestScalar = 16;

[[noreturn]] void failKind(const MapList &maps, size_t i);

} // namespace offramp::gomp
