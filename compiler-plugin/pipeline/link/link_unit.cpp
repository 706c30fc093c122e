#include "pipeline/link/link_unit.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace offramp {
namespace {

/// A later version of Offramp reads every earlier version. Keys that the JSON lacks have their
/// default values, so a new key needs no new version.
constexpr uint32_t formatVersion = 1;
constexpr StringLiteral magic = "OFRL";

/// The bitcode and then the description follow it, and then zeros up to the next unit.
struct Header {
  char magic[4];
  support::ulittle32_t version;
  support::ulittle32_t bitcodeSize;
  support::ulittle32_t descriptionSize;
};

// Each list of fields serves both directions.

template <class T, class Visit> void forOptions(T &options, Visit visit) {
  visit("report", options.report);
  visit("vendor_habits", options.vendorHabits);
  visit("line_tables", options.lineTables);
  visit("ptx", options.emitPtx);
  visit("opencl", options.emitOpenCl);
  visit("cubin", options.cubinArchitecture);
  visit("keep", options.keepDirectory);
}

template <class T, class Visit> void forRegion(T &region, Visit visit) {
  visit("construct", region.construct);
  visit("file", region.file);
  visit("function", region.function);
  visit("line", region.line);
  visit("column", region.column);
  visit("has_num_gangs", region.hasNumGangs);
}

template <class T, class Visit> void forArgument(T &argument, Visit visit) {
  visit("text", argument.text);
  visit("kind", argument.kind);
  visit("size", argument.size);
  visit("word", argument.word);
  visit("restrict", argument.isRestrict);
  visit("scalar", argument.isScalar);
  visit("variable", argument.isVariable);
  visit("exposed", argument.isExposed);
  visit("pointed_to", argument.isPointedTo);
  visit("only_if_reduced", argument.onlyIfReduced);
  visit("live_out", argument.isLiveOut);
}

auto writerTo(json::Object &object) {
  return [&object]<class T>(StringLiteral key, const T &field) {
    if constexpr (std::is_same_v<T, std::string>)
      object[key] = json::isUTF8(field) ? field : json::fixUTF8(field);
    else
      object[key] = static_cast<int64_t>(field);
  };
}

auto readerFrom(const json::Object &object) {
  return [&object]<class T>(StringLiteral key, T &field) {
    if constexpr (std::is_same_v<T, std::string>)
      field = object.getString(key).value_or("").str();
    else
      field = static_cast<T>(object.getInteger(key).value_or(field));
  };
}

std::string describe(ArrayRef<Region> regions, const Options &options) {
  json::Array list;
  for (const Region &region : regions) {
    json::Array arguments;
    for (const RegionArgument &argument : region.arguments) {
      json::Object entry;
      forArgument(argument, writerTo(entry));
      arguments.push_back(std::move(entry));
    }
    json::Object entry{{"body", region.body->getName()},
                       {"code", region.code->getName()},
                       {"arguments", std::move(arguments)}};
    forRegion(region, writerTo(entry));
    list.push_back(std::move(entry));
  }
  json::Object description{{"regions", std::move(list)}};
  forOptions(options, writerTo(description));
  std::string text;
  raw_string_ostream(text) << json::Value(std::move(description));
  return text;
}

SmallVector<const json::Object *> objectsAt(const json::Object &parent, StringRef key) {
  SmallVector<const json::Object *> objects;
  if (const json::Array *list = parent.getArray(key))
    for (const json::Value &element : *list)
      if (const json::Object *object = element.getAsObject()) objects.push_back(object);
  return objects;
}

Error damaged() { return createStringError("the section '" + linkSection + "' is damaged"); }

} // namespace

std::string storeUnit(const Module &code, ArrayRef<Region> regions, const Options &options) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(code, stream);
  const std::string description = regions.empty() ? "" : describe(regions, options);
  Header header{};
  copy(magic, header.magic);
  header.version = formatVersion;
  header.bitcodeSize = bitcode.size();
  header.descriptionSize = description.size();
  return std::string(reinterpret_cast<const char *>(&header), sizeof header) + bitcode +
         description;
}

Expected<std::vector<StoredUnit>> splitUnits(StringRef section) {
  std::vector<StoredUnit> units;
  while (!(section = section.ltrim('\0')).empty()) {
    if (section.size() < sizeof(Header) || !section.starts_with(magic)) return damaged();
    const auto &header = *reinterpret_cast<const Header *>(section.data());
    if (header.version > formatVersion)
      return createStringError("an object of this link was compiled by a later version of Offramp; "
                               "link with that version");
    section = section.drop_front(sizeof header);
    const uint64_t size = uint64_t{header.bitcodeSize} + header.descriptionSize;
    if (section.size() < size) return damaged();
    units.push_back(
        {section.slice(header.bitcodeSize, size), section.take_front(header.bitcodeSize)});
    section = section.drop_front(size);
  }
  return units;
}

Expected<UnitRegions> loadRegions(const StoredUnit &unit, Module &linked) {
  Expected<json::Value> parsed = json::parse(unit.description);
  if (!parsed) return parsed.takeError();
  const json::Object *description = parsed->getAsObject();
  if (!description) return damaged();
  UnitRegions result;
  forOptions(result.options, readerFrom(*description));
  for (const json::Object *entry : objectsAt(*description, "regions")) {
    Region &region = result.regions.emplace_back();
    forRegion(region, readerFrom(*entry));
    for (const json::Object *argument : objectsAt(*entry, "arguments"))
      forArgument(region.arguments.emplace_back(), readerFrom(*argument));
    region.body = linked.getFunction(entry->getString("body").value_or(""));
    if (!region.body) return damaged();
    region.code = new GlobalVariable(linked, Type::getInt8Ty(linked.getContext()), true,
                                     GlobalValue::ExternalLinkage, nullptr,
                                     entry->getString("code").value_or(""));
    region.code->setVisibility(GlobalValue::HiddenVisibility);
  }
  return result;
}

} // namespace offramp
