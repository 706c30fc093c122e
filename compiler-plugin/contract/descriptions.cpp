#include "contract/descriptions.h"

using namespace llvm;

namespace offramp {

ArrayRef<StringLiteral> spellings(Level) {
  static constexpr StringLiteral names[] = {"gang", "worker", "vector", "seq"};
  return names;
}

ArrayRef<StringLiteral> spellings(LoopMode) {
  static constexpr StringLiteral names[] = {"independent", "auto", "seq"};
  return names;
}

ArrayRef<StringLiteral> spellings(Operator) {
  static constexpr StringLiteral names[] = {"+", "*", "max", "min", "&",
                                            "|", "^", "&&",  "||",  "last"};
  return names;
}

ArrayRef<StringLiteral> spellings(offramp_action) {
  static constexpr StringLiteral names[] = {
      "copy",   "copyin", "copyout", "create", "present",         "no_create", "delete",
      "attach", "detach", "self",    "device", "device_resident", "link",      "firstprivate"};
  static_assert(std::size(names) == OFFRAMP_FIRSTPRIVATE + 1);
  return names;
}

ArrayRef<StringLiteral> spellings(offramp_argument_kind) {
  static constexpr StringLiteral names[] = {"value",   "word",      "object",
                                            "pointer", "deviceptr", "scalar"};
  static_assert(std::size(names) == OFFRAMP_ARGUMENT_SCALAR + 1);
  return names;
}

ArrayRef<StringLiteral> spellings(offramp_construct) {
  static constexpr StringLiteral names[] = {
      "parallel",  "serial",  "kernels", "data", "enter data", "exit data", "update",
      "host_data", "declare", "wait",    "init", "shutdown",   "set"};
  static_assert(std::size(names) == OFFRAMP_SET + 1);
  return names;
}

ArrayRef<StringLiteral> spellings(offramp_type) {
  static constexpr StringLiteral names[] = {"other", "i8",  "i16", "i32", "i64", "u8",
                                            "u16",   "u32", "u64", "f32", "f64", "pointer"};
  static_assert(std::size(names) == OFFRAMP_TYPE_POINTER + 1);
  return names;
}

ArrayRef<std::pair<StringLiteral, Leaf>> leafTypes() {
  static constexpr std::pair<StringLiteral, Leaf> types[] = {
      {"bool", {0, Leaf::Bool, 8}},     {"i8", {0, Leaf::Signed, 8}},
      {"i16", {0, Leaf::Signed, 16}},   {"i32", {0, Leaf::Signed, 32}},
      {"i64", {0, Leaf::Signed, 64}},   {"u8", {0, Leaf::Unsigned, 8}},
      {"u16", {0, Leaf::Unsigned, 16}}, {"u32", {0, Leaf::Unsigned, 32}},
      {"u64", {0, Leaf::Unsigned, 64}}, {"f32", {0, Leaf::Real, 32}},
      {"f64", {0, Leaf::Real, 64}},     {"c32", {0, Leaf::Complex, 32}},
      {"c64", {0, Leaf::Complex, 64}}};
  return types;
}

} // namespace offramp
