#include "contract/reader.h"

#include "contract/schema.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Support/JSON.h>

#include <limits>
#include <utility>

using namespace llvm;

namespace offramp {
namespace {

/// Each `read` returns false at the first problem, and its callers then spell out the path to it.
class Reader {
public:
  explicit Reader(Provenance provenance) : isStored(provenance == Provenance::Stored) {}

  template <class T> bool read(const json::Value &value, T &field) {
    if constexpr (std::is_enum_v<T>)
      return readEnumerator(value, field);
    else if constexpr (std::is_integral_v<T>)
      return readInteger(value, field);
    else if constexpr (requires { typename T::mapped_type; })
      return readMap(value, field);
    else if constexpr (requires { typename T::value_type; })
      return readList(value, field);
    else
      return readStruct(value, field);
  }

  Error error() const {
    if (path.empty()) return createStringError("its description " + problem);
    return createStringError("the key '" + StringRef(path).ltrim('.') + "' " + problem);
  }

private:
  bool fail(const Twine &message) {
    problem = message.str();
    return false;
  }
  bool within(const Twine &step) {
    path = step.str() + path;
    return false;
  }

  bool read(const json::Value &value, std::string &field) {
    if (!value.getAsString()) return fail("must be a string");
    field = *value.getAsString();
    return true;
  }

  bool read(const json::Value &value, bool &field) {
    if (value.getAsBoolean())
      field = *value.getAsBoolean();
    else if (isStored && value.getAsInteger())
      field = value.getAsInteger() != 0;
    else
      return fail("must be true or false");
    return true;
  }

  /// A list of architectures may be one number, or 0 for none.
  bool read(const json::Value &value, std::vector<unsigned> &field) {
    if (!value.getAsInteger()) return readList(value, field);
    return value.getAsInteger() == 0 || read(value, field.emplace_back());
  }

  bool read(const json::Value &value, Leaf &leaf) {
    const json::Array *pair = value.getAsArray();
    if (!pair || pair->size() != 2) return fail("must be [offset, type]");
    const auto *type = find_if(
        leafTypes(), [&](const auto &each) { return pair->back().getAsString() == each.first; });
    if (type == leafTypes().end())
      return fail("must have one of the types " + join(make_first_range(leafTypes()), ", "));
    leaf = type->second;
    return read(pair->front(), leaf.offset) || within("[0]");
  }

  template <class T> bool readInteger(const json::Value &value, T &field) {
    const std::optional<int64_t> number = value.getAsInteger();
    if (!number) return fail("must be an integer");
    // An object may hold the constant of a clause such as `vector(-1)` as it was written.
    if (!std::in_range<T>(*number) && !isStored) return fail("is out of range");
    field = static_cast<T>(*number);
    return true;
  }

  template <class Enum> bool readEnumerator(const json::Value &value, Enum &field) {
    const ArrayRef<StringLiteral> names = spellings(field);
    if (const auto named = enumeratorNamed<Enum>(value.getAsString().value_or("")))
      field = *named;
    else if (isStored && value.getAsUINT64().value_or(names.size()) < names.size())
      field = static_cast<Enum>(*value.getAsUINT64());
    else
      return fail("must be one of '" + join(names, "', '") + "'");
    return true;
  }

  template <class List> bool readList(const json::Value &value, List &list) {
    if (!value.getAsArray()) return fail("must be an array");
    for (const auto [index, element] : enumerate(*value.getAsArray()))
      if (!read(element, list.emplace_back())) return within("[" + Twine(index) + "]");
    return true;
  }

  template <class Map> bool readMap(const json::Value &value, Map &map) {
    if (!value.getAsObject()) return fail("must be an object");
    for (const auto &[name, element] : *value.getAsObject())
      if (!read(element, map[name.str()])) return within("." + name.str());
    return true;
  }

  template <class Struct> bool readStruct(const json::Value &value, Struct &fields) {
    using schema::Presence;
    const json::Object *object = value.getAsObject();
    if (!object) return fail("must be an object");
    SmallVector<StringRef, 16> known;
    const auto readKey = [&](StringLiteral key, auto &field,
                             Presence presence = Presence::Optional) {
      known.push_back(key);
      if (!problem.empty()) return;
      if (const json::Value *found = object->get(key))
        read(*found, field);
      else if (presence == Presence::Required)
        fail("is missing");
      if (!problem.empty()) within("." + key);
    };
    schema::forEachKey(fields, readKey);
    if (!problem.empty()) return false;
    if constexpr (requires { fields.arguments; }) numberWords(fields.arguments);
    for (const StringRef key : make_first_range(*object))
      if (!isStored && !is_contained(known, key)) return fail("is unknown") || within("." + key);
    return true;
  }

  const bool isStored;
  std::string path;
  std::string problem;
};

} // namespace

template <class Description>
Expected<Description> fromJson(const json::Value &value, Provenance provenance) {
  Reader reader(provenance);
  Description description;
  if (!reader.read(value, description)) return reader.error();
  return description;
}

template <class Description>
Expected<Description> readDescription(const CallBase &marker, Provenance provenance) {
  StringRef text;
  if (marker.arg_empty() || !marker.getArgOperand(0)->getType()->isPointerTy() ||
      !getConstantStringInfo(marker.getArgOperand(0), text))
    return createStringError("its first operand must be a constant string");
  Expected<json::Value> parsed = json::parse(text);
  if (!parsed)
    return createStringError("its description is not JSON: " + toString(parsed.takeError()));
  return fromJson<Description>(*parsed, provenance);
}

#define OFFRAMP_INSTANTIATE(Description)                                                           \
  template Expected<Description> fromJson(const json::Value &, Provenance);                        \
  template Expected<Description> readDescription(const CallBase &, Provenance);
OFFRAMP_FOR_EACH_DESCRIPTION(OFFRAMP_INSTANTIATE)
#undef OFFRAMP_INSTANTIATE

} // namespace offramp
