#include "device/thread_state.h"

#include "device/process_life.h"

#include <pthread.h>
#include <unistd.h>

namespace offramp {

__thread ThreadState *currentThread = nullptr;

namespace {

std::atomic<int> threadsStarted = 0;
std::atomic<int> threadsLive = 0;

/// The main thread's choice of device, which a new thread starts from: a rank that has picked its
/// GPU does not expect its workers on another.
struct MainChoice {
  std::mutex mutex;
  ThreadState::Choice choice;
};

void endThread(void *state) {
  currentThread = nullptr;
  delete static_cast<ThreadState *>(state);
}

} // namespace

ThreadState::ThreadState() : id(threadsStarted++) {
  ++threadsLive;
  if (!devicesUsable()) return;
  MainChoice &main = immortal<MainChoice>();
  std::lock_guard lock(main.mutex);
  choice = main.choice;
}

ThreadState::~ThreadState() { --threadsLive; }

int liveThreads() { return threadsLive; }

ThreadState &startThread() {
  // Unlike thread_local, a key's destructor does not run at exit, ahead of static destructors.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, endThread) != 0)
      throw Error(acc_error_system, "cannot create a thread-specific key");
    return created;
  }();
  currentThread = new ThreadState;
  pthread_setspecific(key, currentThread);
  startProcess();
  return *currentThread;
}

void ThreadState::dropEndedConnections() {
  uint64_t now = contextEpoch.load();
  if (epoch == now) return;
  epoch = now;
  current = nullptr;
  for (std::unique_ptr<Connection> &connection : connections) {
    // After a failure or a fork the connection may be in use further up the stack, or its locks
    // held.
    if (!devicesUsable())
      std::ignore = connection.release();
    else if (connection && connection->context.device.running() != connection->owner)
      connection.reset();
  }
}

Connection *ThreadState::runningConnection(Device &with) {
  dropEndedConnections();
  if (connections.size() <= with.index) connections.resize(with.index + 1);
  if (!connections[with.index])
    if (std::shared_ptr<Context> context = with.running())
      connections[with.index] = std::make_unique<Connection>(std::move(context));
  return connections[with.index].get();
}

Connection *ThreadState::runningConnection() {
  if (current && epoch == contextEpoch.load(std::memory_order_relaxed)) return current;
  if (!devicesUsable() || (!currentDevice && runningContexts().empty())) return nullptr;
  return runningConnection(device()) ? &connect() : nullptr;
}

Connection &ThreadState::connection(Device &with) {
  for (;;) {
    if (Connection *running = runningConnection(with)) return *running;
    with.start();
  }
}

Connection &ThreadState::connect() {
  Connection &made = connection(device());
  // CUDA's runtime, its libraries and a GPU-aware MPI all use the thread's current context.
  checkUnlessGone(gpuctx_context_make_current(made.context.handle()), "select the device");
  return *(current = &made);
}

const DeviceType &ThreadState::deviceType() {
  if (!choice.type) choice.type = &defaultDeviceType();
  return *choice.type;
}

int ThreadState::deviceNumber(const DeviceType &kind) {
  std::optional<int> &number = choice.numbers[kind.backend];
  if (!number) number = defaultDeviceNumber(kind);
  return *number;
}

Device &ThreadState::device() {
  if (!currentDevice) currentDevice = &findDevice(deviceType(), deviceNumber(deviceType()));
  return *currentDevice;
}

const DeviceType &ThreadState::resolveType(int type) {
  if (const DeviceType *kind = findDeviceType(type)) return *kind;
  switch (type) {
  case acc_device_current: return deviceType();
  case acc_device_default: return defaultDeviceType();
  case acc_device_not_host:
    return deviceType().type != acc_device_host ? deviceType() : acceleratorType();
  case acc_device_radeon: return deviceTypes[GPUCTX_OPENCL];
  default:
    throw Error(acc_error_device_type_unavailable, format("%d is not a type of device", type));
  }
}

void ThreadState::selectType(const DeviceType &kind) {
  Device &chosen = findDevice(kind, deviceNumber(kind));
  if (&chosen == currentDevice) return;
  choice.type = &kind;
  choiceChanged();
  currentDevice = &chosen;
}

void ThreadState::selectNumber(const DeviceType &kind, int number) {
  if (number < 0) number = defaultDeviceNumber(kind);
  if (choice.numbers[kind.backend] == number) return;
  findDevice(kind, number);
  choice.numbers[kind.backend] = number;
  choiceChanged();
}

void ThreadState::choiceChanged() {
  current = nullptr;
  currentDevice = nullptr;
  if (threadId() != getpid()) return;
  MainChoice &main = immortal<MainChoice>();
  std::lock_guard lock(main.mutex);
  main.choice = choice;
}

int ThreadState::resolveSpecialAsync(int async) const {
  switch (async) {
  case acc_async_sync: return acc_async_sync;
  case acc_async_noval: return defaultAsync;
  case acc_async_default: return 0;
  default:
    throw Error(acc_error_invalid_async,
                format("%d is not an async value\n"
                       "use a queue number from 0 up, acc_async_noval or acc_async_sync",
                       async));
  }
}

} // namespace offramp
