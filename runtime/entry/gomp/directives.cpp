// GCC's directives other than the compute constructs.
#include "data/data_directives.h"
#include "data/data_errors.h"
#include "device/events.h"
#include "entry/entry.h"
#include "entry/gomp/clauses.h"
#include "entry/gomp/read_only.h"
#include "entry/gomp/wait_list.h"

namespace offramp::gomp {
namespace {

void enter(Clauses &clauses, Connection &connection, Queue &queue, Count count) {
  EventPair events(acc_ev_enter_data_start, queue);
  clauses.enter(connection, queue, count);
  queue.finishIfSynchronous();
  events.end();
}

void enterDynamically(ThreadState &thread, const MapList &maps, const offramp_order *order) {
  Connection &connection = thread.connection();
  Queue &queue = queueFor(thread, connection, order);
  Clauses clauses(connection, maps, Clauses::Use::EnterData);
  enter(clauses, connection, queue, Count::Dynamic);
}

bool finalizes(Kind kind) {
  return kind == Kind::ForceFrom || kind == Kind::Delete || kind == Kind::ForceDetach;
}

/// Whether the entry deletes the descriptor of a member that lies in a larger mapping. GCC adds
/// such an entry by itself, and its `finalize` must not take the whole derived type with it.
bool deletesEmbeddedDescriptor(Connection &connection, const MapList &maps, size_t i) {
  if (!maps.is(i, Kind::Delete)) return false;
  for (size_t other = 0; other < maps.count; ++other)
    if (maps.is(other, Kind::Descriptor) && maps.host(other) == maps.host(i)) {
      MappingView view = connection.find(maps.host(i), 1);
      return view && view.end - view.host > maps.sizes[i];
    }
  return false;
}

void exitDynamically(ThreadState &thread, const MapList &maps, const offramp_order *order) {
  Connection *connection = thread.runningConnection();
  std::vector<DataAction> actions, parents;
  Finalize finalize = Finalize::No;
  for (size_t i = 0; i < maps.count; ++i) {
    if (finalizes(maps.kind(i))) finalize = Finalize::Yes;
    if (!maps.host(i)) continue;
    switch (maps.kind(i)) {
    case Kind::From:
    case Kind::ForceFrom:
      actions.push_back(actionOn(isReadOnly(maps.host(i)) ? OFFRAMP_DELETE : OFFRAMP_COPYOUT,
                                 maps.addresses[i], maps.sizes[i]));
      break;
    case Kind::Release:
    case Kind::Delete:
      (connection && deletesEmbeddedDescriptor(*connection, maps, i) ? parents : actions)
          .push_back(actionOn(OFFRAMP_DELETE, maps.addresses[i], maps.sizes[i]));
      break;
    case Kind::Pointer:
    case Kind::AlwaysPointer:
    case Kind::Detach:
    case Kind::ForceDetach:
      if (connection && hasDeviceCopy(*connection, maps.host(i)))
        actions.push_back(pointerAction(*connection, maps, i, OFFRAMP_DETACH));
      break;
    case Kind::Descriptor:
    case Kind::Struct:
    case Kind::UnorderedStruct:
    case Kind::ZeroLength:
    case Kind::DeleteZeroLength: break;
    default: failKind(maps, i);
    }
  }
  runExitData(thread, actions, order, finalize);
  if (!parents.empty()) runExitData(thread, parents, order, Finalize::No);
}

/// An update has at least one clause, so GCC has dropped them all.
void warnOfEmptyUpdate(const Origin &origin) {
  static std::atomic<bool> warned = false;
  if (!warned.exchange(true))
    printError("offramp: warning: the 'update' at " + internLabel(nullptr, origin).place() +
               " copies nothing\n  GCC drops a whole 'declare' variable from an update. Name a "
               "section of it, or call\n  acc_update_device or acc_update_self.\n");
}

void update(ThreadState &thread, const MapList &maps, const offramp_order *order) {
  Connection &connection = thread.connection();
  if (maps.count == 0 && !connection.context.sharedMemory) warnOfEmptyUpdate(*thread.origin);
  std::vector<DataAction> actions, pointers;
  IfAbsent ifAbsent = IfAbsent::Skip;
  bool toDevice = false;
  for (size_t i = 0; i < maps.count; ++i) {
    Kind kind = maps.kind(i);
    if (kind == Kind::ForceTo || kind == Kind::ForceFrom) ifAbsent = IfAbsent::Fail;
    if (!maps.host(i)) continue;
    switch (kind) {
    case Kind::To:
    case Kind::ForceTo:
    case Kind::From:
    case Kind::ForceFrom:
      toDevice = kind == Kind::To || kind == Kind::ForceTo;
      actions.push_back(actionOn(toDevice ? OFFRAMP_UPDATE_DEVICE : OFFRAMP_UPDATE_SELF,
                                 maps.addresses[i], maps.sizes[i]));
      if (toDevice && maps.sizes[i] <= largestScalar) readHostNow(connection, actions.back());
      break;
    case Kind::Descriptor:
      // That of a `declare` array, which routines use, and which acc_create knows nothing of.
      if (toDevice && maps.is(i + 1, Kind::Pointer) && hasDeviceCopy(connection, maps.host(i))) {
        actions.push_back(actionOn(OFFRAMP_UPDATE_DEVICE, maps.addresses[i], maps.sizes[i]));
        actions.back().flags |= DataAction::snapshot;
        pointers.push_back(pointerAction(connection, maps, i + 1, OFFRAMP_ATTACH));
      }
      break;
    case Kind::Pointer:
    case Kind::AlwaysPointer:
    case Kind::Attach:
    case Kind::Struct:
    case Kind::UnorderedStruct:
    case Kind::ZeroLength: break;
    default: failKind(maps, i);
    }
  }
  runUpdate(thread, actions, order, ifAbsent);
  if (!pointers.empty()) runEnterData(thread, pointers, order);
}

bool isHostData(const MapList &maps) {
  return maps.is(0, Kind::UseDevice) || maps.is(0, Kind::UseDeviceIfPresent);
}

void useDevice(Connection &connection, const MapList &maps) {
  for (size_t i = 0; i < maps.count; ++i) {
    if (!maps.is(i, Kind::UseDevice) && !maps.is(i, Kind::UseDeviceIfPresent)) failKind(maps, i);
    uintptr_t host = maps.host(i);
    if (std::optional<gpuctx_address> device = deviceAddressOf(connection, host))
      maps.addresses[i] = pointerTo(*device);
    else if (host && maps.is(i, Kind::UseDevice) &&
             !gpuctx_lookup(connection.context.handle(), host, nullptr, nullptr))
      failAbsent(connection.context, {host, 1, nullptr, OFFRAMP_UPDATE_DEVICE});
  }
}

void beginScope(ThreadState &thread, int flags, const MapList &maps) {
  auto scope = std::make_unique<OpenScope>();
  if (!staysOnHost(flags)) {
    Connection &connection = thread.connection();
    if (isHostData(maps)) {
      useDevice(connection, maps);
    } else {
      scope->device = &connection.context.device;
      scope->contextSerial = connection.context.serial;
      enter(scope->clauses.emplace(connection, maps, Clauses::Use::Data), connection,
            connection.synchronousQueue(), Count::Structured);
    }
  }
  scope->outer = innermostScope();
  innermostScope() = scope.release();
}

void endScope(ThreadState &thread) {
  std::unique_ptr<OpenScope> scope(innermostScope());
  if (!scope) throw Error(acc_error_other, "a data construct ends that this thread did not begin");
  innermostScope() = scope->outer;
  if (!scope->clauses) return;
  Connection *connection = thread.runningConnection(*scope->device);
  if (!connection || connection->context.serial != scope->contextSerial) return;
  Queue &queue = connection->synchronousQueue();
  EventPair events(acc_ev_exit_data_start, queue);
  leaveData(*connection, queue, scope->clauses->actions, Attachments::Detach::One);
  queue.finishIfSynchronous();
  events.end();
}

bool exits(Kind kind) {
  return kind == Kind::From || kind == Kind::Release || kind == Kind::Detach || finalizes(kind);
}

/// GCC calls this at the start of a scope with a declare directive, and at its end with the
/// opposite kinds.
void declare(ThreadState &thread, const MapList &maps) {
  for (size_t i = 0; i < maps.count; ++i) {
    MapList one{1, maps.addresses + i, maps.sizes + i, maps.kinds + i};
    if (exits(maps.kind(i))) {
      exitDynamically(thread, one, nullptr);
    } else if (maps.is(i, Kind::Present)) {
      // Nothing at the end of the scope would give up a count.
      Connection &connection = thread.connection();
      DataAction action = actionOn(OFFRAMP_PRESENT, maps.addresses[i], maps.sizes[i]);
      if (!connection.context.sharedMemory && action.size != 0 &&
          !connection.find(action.host, action.size).covers(action.host, action.size))
        failAbsent(connection.context, action);
    } else {
      enterDynamically(thread, one, nullptr);
    }
  }
}

using Directive = void(ThreadState &, const MapList &, const offramp_order *);

void runDirective(const Origin &origin, Directive *directive, int flags, const MapList &maps,
                  int async, int waitCount, va_list &queues) {
  if (staysOnHost(flags)) return;
  enterRuntime(origin, [&](ThreadState &thread) {
    WaitList waits;
    waits.async = async;
    waits.read(waitCount, queues);
    offramp_order order = waits.order();
    directive(thread, maps, &order);
  });
}

bool anyExits(const MapList &maps) {
  for (size_t i = 0; i < maps.count; ++i)
    if (exits(maps.kind(i))) return true;
  return false;
}

} // namespace

// NOLINTBEGIN(cert-dcl50-cpp, modernize-avoid-variadic-functions)
#define OFFRAMP_DATA_DIRECTIVE(name, construct, directive)                                         \
  OFFRAMP_PUBLIC void name(int flags, size_t count, void **addresses, size_t *sizes,               \
                           uint16_t *kinds, int async, int waitCount, ...) {                       \
    MapList maps{count, addresses, sizes, kinds};                                                  \
    va_list queues;                                                                                \
    va_start(queues, waitCount);                                                                   \
    runDirective(OFFRAMP_GCC_DIRECTIVE(construct), directive, flags, maps, async, waitCount,       \
                 queues);                                                                          \
    va_end(queues);                                                                                \
  }

OFFRAMP_DATA_DIRECTIVE(GOACC_enter_data, acc_construct_enter_data, enterDynamically)
OFFRAMP_DATA_DIRECTIVE(GOACC_exit_data, acc_construct_exit_data, exitDynamically)
OFFRAMP_DATA_DIRECTIVE(GOACC_update, acc_construct_update, update)
// Before GCC 12, only the kinds told the first two apart.
OFFRAMP_DATA_DIRECTIVE(GOACC_enter_exit_data,
                       anyExits(maps) ? acc_construct_exit_data : acc_construct_enter_data,
                       anyExits(maps) ? exitDynamically : enterDynamically)

OFFRAMP_PUBLIC void GOACC_wait(int async, int waitCount, ...) {
  va_list queues;
  va_start(queues, waitCount);
  enterRuntime(OFFRAMP_GCC_DIRECTIVE(acc_construct_wait), [&](ThreadState &thread) {
    WaitList waits;
    waits.async = async;
    waits.read(waitCount, queues);
    if (waitCount == 0) waits.waitForAll();
    wait(thread, waits.order());
  });
  va_end(queues);
}
// NOLINTEND(cert-dcl50-cpp, modernize-avoid-variadic-functions)

OFFRAMP_PUBLIC void GOACC_data_start(int flags, size_t count, void **addresses, size_t *sizes,
                                     uint16_t *kinds) {
  MapList maps{count, addresses, sizes, kinds};
  enterRuntime(
      OFFRAMP_GCC_DIRECTIVE(isHostData(maps) ? acc_construct_host_data : acc_construct_data),
      [&](ThreadState &thread) { beginScope(thread, flags, maps); });
}

OFFRAMP_PUBLIC void GOACC_data_end() {
  enterRuntime(OFFRAMP_GCC_DIRECTIVE(acc_construct_data), endScope);
}

OFFRAMP_PUBLIC void GOACC_declare(int flags, size_t count, void **addresses, size_t *sizes,
                                  uint16_t *kinds) {
  if (staysOnHost(flags)) return;
  enterRuntime(OFFRAMP_GCC_DIRECTIVE(acc_construct_declare),
               [&](ThreadState &thread) { declare(thread, {count, addresses, sizes, kinds}); });
}

} // namespace offramp::gomp
