#include "contract/writer.h"

#include "contract/schema.h"

#include <cassert>

using namespace llvm;

namespace offramp {
namespace {

template <class T> json::Value encode(const T &field) {
  if constexpr (std::is_same_v<T, std::string>) {
    return json::isUTF8(field) ? field : json::fixUTF8(field);
  } else if constexpr (std::is_enum_v<T>) {
    return spelling(field);
  } else if constexpr (std::is_integral_v<T>) {
    return field;
  } else if constexpr (std::is_same_v<T, Leaf>) {
    const auto *type =
        find(make_second_range(leafTypes()), Leaf{0, field.kind, field.bits}).getCurrent();
    assert(type != leafTypes().end() && "a front end reduces only the types of the contract");
    return json::Array{field.offset, type->first};
  } else if constexpr (requires { typename T::mapped_type; }) {
    json::Object entries;
    for (const auto &[name, value] : field) entries[name] = encode(value);
    return entries;
  } else if constexpr (requires { typename T::value_type; }) {
    json::Array elements;
    for (const auto &element : field) elements.push_back(encode(element));
    return elements;
  } else {
    return toJson(field);
  }
}

} // namespace

template <class Description> json::Object toJson(const Description &description) {
  using schema::Presence;
  json::Object object;
  const auto write = [&](StringLiteral key, const auto &field, Presence = Presence::Optional) {
    object[key] = encode(field);
  };
  const auto omit = [&](StringLiteral key, const auto &field,
                        Presence presence = Presence::Optional) {
    if (presence == Presence::Optional && object[key] == encode(field)) object.erase(key);
  };
  const Description defaults{};
  schema::forEachKey(description, write);
  schema::forEachKey(defaults, omit);
  return object;
}

#define OFFRAMP_INSTANTIATE(Description) template json::Object toJson(const Description &);
OFFRAMP_FOR_EACH_DESCRIPTION(OFFRAMP_INSTANTIATE)
#undef OFFRAMP_INSTANTIATE

} // namespace offramp
