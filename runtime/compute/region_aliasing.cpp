#include "compute/region.h"

#include <algorithm>

namespace offramp {
namespace {

struct Range {
  gpuctx_address begin = 0;
  gpuctx_address end = UINT64_MAX;

  bool overlaps(const Range &other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
};

/// The device bytes that a binding can access, as far as is known without measuring.
Range extentOf(const Region &region, size_t index) {
  const Binding &binding = region.bindings[index];
  gpuctx_address address = region.words[binding.word];
  if (binding.action != OFFRAMP_NO_ITEM && region.actions[binding.action].device != 0)
    return {address + region.sections[index].begin, address + region.sections[index].end};
  // On shared memory a clause promises nothing, but a variable's own size does.
  if (binding.kind == OFFRAMP_ARGUMENT_SCALAR) return {address, address + binding.size};
  // A pointer to the start of a block may also stand for the end of the block before it.
  if (const ManagedSlab *slab = managedRanges.find(address);
      slab && slab->blockOf(address) == address)
    return {address == slab->base ? address : address - slab->blockSize, address + slab->blockSize};
  return {};
}

Range reachOf(Region &region, size_t index) {
  Range extent = extentOf(region, index);
  offramp_reach reach = region.reaches()[index];
  if (reach.begin >= reach.end) return {0, 0};
  gpuctx_address address = region.words[region.bindings[index].word];
  Range reached{address + reach.begin, address + reach.end};
  if (!isKnown(reach) || reached.begin > reached.end) return extent;
  return {std::max(extent.begin, reached.begin), std::min(extent.end, reached.end)};
}

bool mayAlias(const Binding &binding) {
  return binding.isAddress() && binding.isUsed() && binding.result < 0 &&
         !(binding.access & OFFRAMP_ACCESS_RESTRICT);
}

/// Whether the other binding may reach a scalar that lies at `place` on the device.
bool mayReach(Region &region, size_t index, const Binding &scalar, Range place) {
  const Binding &other = region.bindings[index];
  if (!mayAlias(other) || !place.overlaps(extentOf(region, index))) return false;
  if (isKnown(region.reaches()[index]) || !(scalar.access & OFFRAMP_ACCESS_VARIABLE))
    return place.overlaps(reachOf(region, index));
  // No arithmetic leads from one variable to another.
  gpuctx_address address = region.words[other.word];
  return place.overlaps({address, address + 1});
}

bool hasAnotherName(Region &region, const Binding &scalar) {
  Connection &connection = *region.connection;
  Range onHost{scalar.host, scalar.host + scalar.size};
  // What is not on the device, no pointer there can reach.
  std::optional<Range> place;
  if (const DataAction *copy = scalar.action < 0 ? nullptr : &region.actions[scalar.action];
      copy && copy->action == OFFRAMP_FIRSTPRIVATE) // of the assembled struct around it
    place = {copy->device + (onHost.begin - copy->host), copy->device + (onHost.end - copy->host)};
  else if (MappingView view = connection.find(scalar.host, scalar.size))
    place = {view.deviceAddress(scalar.host), view.deviceAddress(scalar.host) + scalar.size};
  else if (connection.context.shares(scalar.host))
    place = onHost;
  if (place && (scalar.access & OFFRAMP_ACCESS_BEHIND_POINTERS)) return true;
  for (size_t index = 0; index < region.bindings.size(); ++index) {
    const Binding &other = region.bindings[index];
    if (&other == &scalar || !(scalar.writes() || other.writes())) continue;
    if (other.kind == OFFRAMP_ARGUMENT_SCALAR
            ? onHost.overlaps({other.host, other.host + other.size})
            : place && mayReach(region, index, scalar, *place))
      return true;
  }
  return false;
}

/// Whether the region changes the scalar under one of the two names, and uses it under the other.
bool areTwins(Region &region, const Binding &scalar, size_t index) {
  const Binding &twin = region.bindings[index];
  if (&twin == &scalar || twin.host != scalar.host || !twin.isUsed()) return false;
  if (twin.kind != OFFRAMP_ARGUMENT_POINTER)
    return twin.size == scalar.size && (twin.writes() || scalar.writes());
  if (!twin.writes() || scalar.writes()) return false;
  // The scalar may be the first of an array's elements, of which the pointer reaches only others.
  offramp_reach reach = region.reaches()[index];
  return isKnown(reach) && reach.begin <= 0 && reach.end > 0;
}

/// A scalar that the code cannot use in place travels as a copy, which a write under another name
/// would not reach.
void refuseTwinScalars(Region &region) {
  for (const Binding &scalar : region.bindings) {
    if (scalar.kind != OFFRAMP_ARGUMENT_SCALAR || !scalar.isUsed() ||
        (scalar.access & OFFRAMP_ACCESS_EXPOSED))
      continue;
    for (size_t twin = 0; twin < region.bindings.size(); ++twin)
      if (areTwins(region, scalar, twin))
        throw Error(
            acc_error_invalid_argument,
            format("the region writes '%s', and also reaches it as '%s' through a pointer or "
                   "reference, or in a function\nname both in a data construct around the region",
                   scalar.text, region.bindings[twin].text));
  }
}

} // namespace

bool scalarsMayAlias(Region &region) {
  return std::any_of(region.bindings.begin(), region.bindings.end(), [&](const Binding &binding) {
    return (binding.access & OFFRAMP_ACCESS_EXPOSED) && hasAnotherName(region, binding);
  });
}

void findAliasing(Region &region) {
  if (region.site->site.construct == OFFRAMP_KERNELS) refuseTwinScalars(region);
  region.disjoint = 0;
  if (!region.code->wants_disjoint) return;
  size_t count = region.bindings.size();
  for (size_t w = 0; w < count; ++w) {
    if (!region.bindings[w].writes() || !mayAlias(region.bindings[w])) continue;
    Range written = extentOf(region, w);
    for (size_t other = 0; other < count; ++other) {
      const Binding &binding = region.bindings[other];
      if (other == w || !mayAlias(binding) || (other < w && binding.writes())) continue;
      if (written.overlaps(extentOf(region, other)) &&
          reachOf(region, w).overlaps(reachOf(region, other)))
        return;
    }
  }
  region.disjoint = 1;
}

} // namespace offramp
