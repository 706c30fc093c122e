#include "device/callbacks.h"

#include "device/thread_state.h"

#include <algorithm>
#include <mutex>

namespace offramp {

std::atomic<bool> anyCallbacks = false;

namespace {

struct Registration {
  acc_callback callback;
  int count;
  bool enabled;
  bool ours;
};

struct Table {
  std::array<std::vector<Registration>, acc_ev_last> registered;
  std::array<bool, acc_ev_last> disabled{}; // that of acc_ev_none covers every event
};

/// A change makes a new table, so that dispatch takes no lock and a callback may register others.
struct Registry {
  std::mutex mutex;
  std::shared_ptr<const Table> table = std::make_shared<Table>();
  std::atomic<uint64_t> version = 1;
  std::atomic<bool> anyForeign = false;
};

template <class Edit> void change(Edit edit) {
  Registry &registry = immortal<Registry>();
  std::lock_guard lock(registry.mutex);
  auto table = std::make_shared<Table>(*registry.table);
  edit(*table);
  anyCallbacks = std::any_of(table->registered.begin(), table->registered.end(),
                             [](const auto &list) { return !list.empty(); });
  registry.anyForeign = std::ranges::any_of(table->registered, [](const auto &list) {
    return !std::ranges::all_of(list, &Registration::ours);
  });
  registry.table = std::move(table);
  ++registry.version;
}

std::shared_ptr<const Table> tableFor(ThreadState &thread) {
  Registry &registry = immortal<Registry>();
  if (thread.callbacksVersion != registry.version.load(std::memory_order_acquire)) {
    std::lock_guard lock(registry.mutex);
    // A private copy, so that threads do not share a reference count.
    thread.callbacks = std::make_shared<Table>(*registry.table);
    thread.callbacksVersion = registry.version;
  }
  return std::static_pointer_cast<const Table>(thread.callbacks);
}

void set(acc_event_t type, acc_callback callback, acc_register_t how, bool on) {
  if (static_cast<unsigned>(type) >= acc_ev_last)
    throw Error(acc_error_invalid_argument, format("%d is not an acc_event_t", type));
  if (how == acc_toggle_per_thread) {
    if (type != acc_ev_none || callback)
      throw Error(acc_error_invalid_argument,
                  "acc_toggle_per_thread takes acc_ev_none and a null callback");
    thisThread().callbacksDisabled = !on;
    return;
  }
  if (how != acc_reg && how != acc_toggle)
    throw Error(acc_error_invalid_argument, format("%d is not an acc_register_t", how));
  if (how == acc_reg && (!callback || type == acc_ev_none))
    throw Error(acc_error_invalid_argument, "acc_reg takes an event and a callback");

  change([&](Table &table) {
    auto &list = table.registered[type];
    auto found = std::find_if(list.begin(), list.end(),
                              [&](const Registration &each) { return each.callback == callback; });
    if (!callback) {
      table.disabled[type] = !on;
    } else if (found == list.end()) {
      if (how == acc_reg && on) list.push_back({callback, 1, true, false});
    } else if (how == acc_toggle) {
      found->enabled = on;
    } else if ((found->count += on ? 1 : -1) == 0) {
      list.erase(found);
    }
  });
}

bool isEnd(acc_event_t type) {
  if (type >= acc_ev_enter_data_start) return type % 2 == acc_ev_enter_data_end % 2;
  return type == acc_ev_device_init_end || type == acc_ev_device_shutdown_end;
}

} // namespace

void registerCallback(acc_event_t type, acc_callback callback, acc_register_t how) {
  set(type, callback, how, true);
}

void unregisterCallback(acc_event_t type, acc_callback callback, acc_register_t how) {
  set(type, callback, how, false);
}

void registerTool(acc_callback callback, std::initializer_list<acc_event_t> types) {
  change([&](Table &table) {
    for (acc_event_t type : types) table.registered[type].push_back({callback, 1, true, true});
  });
}

bool anyForeignCallbacks() { return immortal<Registry>().anyForeign; }

void dropCallbacks() {
  change([](Table &table) {
    for (auto &list : table.registered)
      std::erase_if(list, [](const Registration &each) { return !each.ours; });
  });
}

void dispatch(Event &event) {
  ThreadState &thread = thisThread();
  std::shared_ptr<const Table> table = tableFor(thread);
  acc_event_t type = event.info.event_type;
  bool others =
      !thread.callbacksDisabled && !table->disabled[type] && !table->disabled[acc_ev_none];
  const auto &list = table->registered[type];
  for (size_t i = 0; i < list.size(); ++i) {
    const Registration &each = list[isEnd(type) ? list.size() - 1 - i : i];
    if (each.ours || (others && each.enabled))
      each.callback(&event.info, &event.details, &event.api);
  }
}

} // namespace offramp
