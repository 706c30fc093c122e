#include "table/present_table.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>

namespace offramp {
namespace {

/// The table beside a list that is searched from end to end.
class TableAndModel {
public:
  void insert(uintptr_t host, uint64_t size, Count count) {
    MappingView view = table.insert({host, size, deviceOf(host)}, count, nullptr, 0);
    RC_ASSERT(static_cast<bool>(view) == (firstOverlap(host, size) == model.end()));
    if (view) model[host] = {size, count == Count::Structured, count == Count::Dynamic};
  }

  MappingView find(uintptr_t host, uint64_t size) {
    MappingView view = table.find(*cache, host, size);
    auto expected = firstOverlap(host, size);
    RC_ASSERT(static_cast<bool>(view) == (expected != model.end()));
    if (view)
      RC_ASSERT(view.host == expected->first && view.end == view.host + expected->second.size &&
                view.device == deviceOf(view.host));
    return view;
  }

  void hold(uintptr_t host, Count count) {
    if (MappingView view = find(host, 1)) {
      RC_ASSERT(table.hold(view, count));
      ++(count == Count::Structured ? model[view.host].structured : model[view.host].dynamic);
    }
  }

  void releaseStructured(uintptr_t host) {
    MappingView view = find(host, 1);
    if (!view || model[view.host].structured == 0) return;
    --model[view.host].structured;
    settle(view, table.release(*view.mapping));
  }

  void releaseDynamic(uintptr_t host, PresentTable::Release how) {
    MappingView view = find(host, 1);
    if (!view) return;
    uint32_t &count = model[view.host].dynamic;
    PresentTable::Outcome outcome = table.releaseDynamic(view, how);
    RC_ASSERT((outcome == PresentTable::Outcome::NotHeld) == (count == 0));
    if (count != 0) count = how == PresentTable::Release::All ? 0 : count - 1;
    settle(view, outcome == PresentTable::Outcome::Removed);
  }

  void findByDevice(uintptr_t host) {
    std::optional<Placement> found = table.findByDevice(deviceOf(host), 1);
    auto expected = firstOverlap(host, 1);
    RC_ASSERT(found.has_value() == (expected != model.end()));
    if (found) RC_ASSERT(found->host == expected->first);
  }

  void compareAll() {
    std::vector<MappingSummary> all = table.summarise();
    RC_ASSERT(all.size() == model.size() && table.empty() == model.empty());
    auto expected = model.begin();
    for (const MappingSummary &mapping : all) {
      const auto &[host, entry] = *expected++;
      RC_ASSERT(mapping.host == host && mapping.structuredCount == entry.structured &&
                mapping.dynamicCount == entry.dynamic);
    }
  }

private:
  struct Entry {
    uint64_t size;
    uint32_t structured;
    uint32_t dynamic;
  };
  static gpuctx_address deviceOf(uintptr_t host) { return host + 0x100000; }

  std::map<uintptr_t, Entry>::iterator firstOverlap(uintptr_t host, uint64_t size) {
    return std::find_if(model.begin(), model.end(), [&](const auto &each) {
      return each.first < host + size && host < each.first + each.second.size;
    });
  }

  void settle(const MappingView &view, bool removed) {
    RC_ASSERT(removed == (model[view.host].structured + model[view.host].dynamic == 0));
    if (!removed) return;
    model.erase(view.host);
    table.recycle(*view.mapping);
    RC_ASSERT(!table.hold(view, Count::Structured) && !table.hold(view, Count::Dynamic));
  }

  PresentTable table;
  std::unique_ptr<LookupCache> cache = std::make_unique<LookupCache>();
  std::map<uintptr_t, Entry> model;
};

void step(TableAndModel &both, unsigned operation, uintptr_t host, uint64_t size) {
  Count count = operation % 2 ? Count::Structured : Count::Dynamic;
  switch (operation % 10) {
  case 0:
  case 1: return both.insert(host, size, count);
  case 2:
  case 3: return both.hold(host, count);
  case 4:
  case 5: return both.releaseStructured(host);
  case 6: return both.releaseDynamic(host, PresentTable::Release::One);
  case 7: return both.releaseDynamic(host, PresentTable::Release::All);
  case 8: return both.findByDevice(host);
  default: both.find(host, size);
  }
}

// RC_PARAMS, which CMake sets, holds the seed.
TEST(PresentTable, AgreesWithAModelOnCrowdedRanges) {
  EXPECT_TRUE(rc::check([](const std::vector<uint32_t> &steps) {
    TableAndModel both;
    for (uint32_t bits : steps) step(both, bits % 10, 1 + bits / 10 % 24, 1 + bits / 240 % 6);
    both.compareAll();
  }));
}

TEST(PresentTable, AgreesWithAModelWhileItsLeavesSplitAndEmpty) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
  TableAndModel both;
  constexpr uintptr_t span = 2500;
  for (int wave = 0; wave < 2; ++wave) {
    for (int i = 0; i < 6000; ++i)
      step(both, random() % 3 ? random() % 2 : random(), 1 + random() % span, 1 + random() % 3);
    both.compareAll();
    for (uintptr_t i = 0; i < 4 * span; ++i) {
      uintptr_t host = 1 + (wave ? i : 4 * span - i) % span;
      both.releaseStructured(host);
      both.releaseDynamic(host, PresentTable::Release::All);
    }
    both.compareAll();
  }
}

} // namespace
} // namespace offramp
