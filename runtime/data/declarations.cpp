#include "data/declarations.h"

#include "data/data_environment.h"
#include "device/process_life.h"
#include "device/thread_state.h"

#include <list>
#include <utility>

namespace offramp {
namespace {

struct Declaration {
  const void *key;
  Origin origin;
  std::vector<DataAction> actions;
  /// By Device::index: the context that it is mapped in, and what it holds there.
  std::map<size_t, std::pair<uint64_t, std::vector<DataAction>>> held;
};

struct Declarations {
  std::recursive_mutex mutex;
  std::list<Declaration> all;
  ForeignCodeHooks foreignCode;
};

void map(Declaration &declaration, Connection &connection) {
  Context &context = connection.context;
  if (context.sharedMemory) return;
  struct OwnOrigin {
    const Origin *outer;
    ~OwnOrigin() { thisThread().origin = outer; }
  } own{std::exchange(thisThread().origin, &declaration.origin)};
  std::vector<DataAction> actions = declaration.actions;
  enterData(connection, connection.synchronousQueue(), actions, Count::Structured);
  declaration.held[context.device.index] = {context.serial, std::move(actions)};
}

} // namespace

void addDeclaration(const void *key, const Origin &origin, std::vector<DataAction> actions) {
  std::erase_if(actions, [](const DataAction &action) { return action.action == OFFRAMP_LINK; });
  for (DataAction &action : actions) {
    // Other compilers put a variable's initialiser in the device image, and programs rely on it.
    action.action = OFFRAMP_COPYIN;
    action.flags |= DataAction::declared;
    action.strided = {};
  }
  Declarations &declarations = immortal<Declarations>();
  std::lock_guard lock(declarations.mutex);
  Declaration &added =
      declarations.all.emplace_back(Declaration{key, origin, std::move(actions), {}});
  for (const std::shared_ptr<Context> &context : runningContexts())
    if (Connection *connection = thisThread().runningConnection(context->device)) {
      map(added, *connection);
      connection->synchronousQueue().finishIfSynchronous();
    }
}

void removeDeclaration(const void *key) {
  if (!devicesUsable()) return;
  Declarations &declarations = immortal<Declarations>();
  std::lock_guard lock(declarations.mutex);
  for (auto each = declarations.all.begin(); each != declarations.all.end(); ++each) {
    if (each->key != key) continue;
    for (const std::shared_ptr<Context> &context : runningContexts()) {
      auto &[serial, actions] = each->held[context->device.index];
      if (serial != context->serial || processExiting()) continue;
      Connection &connection = thisThread().connection(context->device);
      leaveData(connection, connection.synchronousQueue(), actions, Attachments::Detach::One);
      connection.synchronousQueue().finishIfSynchronous();
    }
    declarations.all.erase(each);
    return;
  }
}

void setForeignCodeHooks(ForeignCodeHooks hooks) {
  Declarations &declarations = immortal<Declarations>();
  std::lock_guard lock(declarations.mutex);
  declarations.foreignCode = hooks;
}

void stopForeignCode(const Device &device) {
  Declarations &declarations = immortal<Declarations>();
  std::lock_guard lock(declarations.mutex);
  if (declarations.foreignCode.stop) declarations.foreignCode.stop(device);
}

void mapDeclarations(const std::shared_ptr<Context> &context,
                     const std::function<void()> &publish) {
  Declarations &declarations = immortal<Declarations>();
  std::lock_guard lock(declarations.mutex);
  if (!declarations.all.empty() || declarations.foreignCode.start) {
    auto connection = std::make_unique<Connection>(context);
    if (declarations.foreignCode.start) declarations.foreignCode.start(*connection);
    for (Declaration &declaration : declarations.all) map(declaration, *connection);
    connection->synchronousQueue().finishIfSynchronous();
  }
  publish();
}

} // namespace offramp
