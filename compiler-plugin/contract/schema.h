// The keys of each description. The writer and the reader both follow these lists, so a new key is
// one line here. A key that is absent leaves its field at the struct's default.
#pragma once

#include "contract/descriptions.h"

#include <concepts>

namespace offramp::schema {

enum class Presence : uint8_t { Optional, Required };

/// `Struct`, const or not.
template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

void forEachKey(Is<LoopDirective> auto &loop, auto &key) {
  key("variable", loop.variable);
  key("mode", loop.mode);
  key("gang", loop.gang);
  key("worker", loop.worker);
  key("vector", loop.vector);
  key("inner", loop.inner);
  key("gang_dimension", loop.gangDimension);
  key("gang_static", loop.gangStatic);
  key("num_gangs", loop.numGangs);
  key("num_workers", loop.numWorkers);
  key("vector_length", loop.vectorLength);
  key("tile", loop.tile);
  key("routine", loop.ceiling);
}

void forEachKey(Is<LoopDescription> auto &loop, auto &key) {
  forEachKey(loop.common, key);
  key("device_types", loop.deviceTypes);
}

void forEachKey(Is<Reduction> auto &reduction, auto &key) {
  key("variable", reduction.variable);
  key("operator", reduction.op, Presence::Required);
  key("size", reduction.size, Presence::Required);
  key("leaves", reduction.leaves, Presence::Required);
  key("region", reduction.ofRegion);
}

void forEachKey(Is<CacheDescription> auto &cache, auto &key) {
  key("variables", cache.variables, Presence::Required);
}

void forEachKey(Is<NoteDescription> auto &note, auto &key) {
  key("message", note.message, Presence::Required);
}

void forEachKey(Is<ItemDescription> auto &item, auto &key) {
  key("text", item.text, Presence::Required);
  key("action", item.action, Presence::Required);
  key("type", item.type);
  key("flags", item.flags);
  key("rank", item.rank);
  key("indirect", item.indirect);
  key("quiet", item.isQuiet);
}

void forEachKey(Is<RegionArgument> auto &argument, auto &key) {
  key("text", argument.text, Presence::Required);
  key("kind", argument.kind, Presence::Required);
  key("size", argument.size);
  key("type", argument.type);
  key("item", argument.item);
  key("restrict", argument.isRestrict);
  key("scalar", argument.isScalar);
  key("variable", argument.isVariable);
  key("exposed", argument.isExposed);
  key("only_if_reduced", argument.onlyIfReduced);
  key("struct_size", argument.structSize);
  key("members_begin", argument.membersBegin);
  key("members_end", argument.membersEnd);
}

/// A directive has all the keys of the Region that it becomes.
template <class T>
  requires Is<T, Region> || Is<T, SiteDescription>
void forEachKey(T &site, auto &key) {
  key("construct", site.construct, Presence::Required);
  key("file", site.file);
  key("function", site.function);
  key("line", site.line);
  key("column", site.column);
  key("arguments", site.arguments);
  key("has_num_gangs", site.hasNumGangs);
  key("rare", site.isRare);
  if constexpr (Is<T, SiteDescription>) {
    key("end_line", site.endLine);
    key("flags", site.flags);
    key("items", site.items);
    key("order", site.orderOperands);
    key("options", site.hasOptions);
  }
}

void forEachKey(Is<Options> auto &options, auto &key) {
  key("report", options.report);
  key("vendor_habits", options.vendorHabits);
  key("host_optimises", options.hostOptimises);
  key("keep_waits", options.keepsWaits);
  key("managed", options.managed);
  key("unified", options.unified);
  key("line_tables", options.lineTables);
  key("fortran", options.isFortran);
  key("ptx", options.emitPtx);
  key("opencl", options.emitOpenCl);
  key("cubin", options.cubinArchitectures);
  key("native_cubin", options.nativeArchitectures);
  key("keep", options.keepDirectory);
  key("stages", options.printsStages);
  key("schedule", options.schedule);
  key("private_bytes", options.privateBytes);
}

void forEachKey(Is<RoutineDescription> auto &routine, auto &key) {
  key("symbol", routine.symbol);
  key("operand", routine.operand);
  key("level", routine.level);
  key("bind", routine.bind);
}

void forEachKey(Is<ModuleDescription> auto &module, auto &key) {
  key("options", module.options);
  key("routines", module.routines);
}

} // namespace offramp::schema

/// Applies `X` to each type that can be written and read by itself.
#define OFFRAMP_FOR_EACH_DESCRIPTION(X)                                                            \
  X(LoopDescription)                                                                               \
  X(Reduction)                                                                                     \
  X(CacheDescription)                                                                              \
  X(NoteDescription)                                                                               \
  X(SiteDescription)                                                                               \
  X(ModuleDescription)                                                                             \
  X(Options)                                                                                       \
  X(Region)
