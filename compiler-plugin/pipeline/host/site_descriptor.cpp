#include "pipeline/host/site_descriptor.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace offramp {

// The layouts below are written out field by field.
static_assert(sizeof(offramp_site) == 48 && sizeof(offramp_item) == 16 &&
              sizeof(offramp_item_value) == 32 && sizeof(offramp_bound) == 24 &&
              sizeof(offramp_order) == 24 && sizeof(offramp_argument) == 24 &&
              sizeof(offramp_compute_site) == 80 && sizeof(offramp_compute_options) == 48);

SiteDescriptor::SiteDescriptor(CallBase &marker)
    : description(marker), builder(&marker), marker(marker), module(*marker.getModule()) {}

Constant *SiteDescriptor::global(Constant *value, const Twine &name) {
  return new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value,
                            "offramp." + name);
}

Constant *SiteDescriptor::table(ArrayRef<Constant *> rows, const Twine &name) {
  if (rows.empty()) return null();
  return global(ConstantArray::get(ArrayType::get(rows[0]->getType(), rows.size()), rows), name);
}

Constant *SiteDescriptor::text(const std::string &value) {
  return builder.CreateGlobalString(value, "offramp.text");
}

Constant *SiteDescriptor::siteFields() {
  SmallVector<Constant *> items;
  for (const Description &item : description.parts("items"))
    items.push_back(ConstantStruct::getAnon(
        {text(item.text("text")), builder.getInt8(item.integer("action")),
         builder.getInt8(item.integer("type")), builder.getInt16(item.integer("flags")),
         builder.getInt16(item.integer("rank")), builder.getInt16(item.integer("indirect"))}));
  return ConstantStruct::getAnon(
      {builder.getInt32(OFFRAMP_ABI_VERSION), builder.getInt16(description.integer("construct")),
       builder.getInt16(description.integer("flags")), text(description.text("file")),
       text(description.text("function")), builder.getInt32(description.integer("line")),
       builder.getInt32(description.integer("end_line")), table(items, "items"),
       builder.getInt64(items.size())});
}

Constant *SiteDescriptor::site() { return global(siteFields(), "site"); }

Constant *SiteDescriptor::computeSite(const Region &region, Function *hostVersion) {
  SmallVector<Constant *> arguments;
  const std::vector<Description> described = description.parts("arguments");
  for (const auto &[argument, details] : zip_equal(region.arguments, described))
    arguments.push_back(ConstantStruct::getAnon(
        {text(argument.text), builder.getInt8(argument.kind),
         builder.getInt8(details.integer("type")), builder.getInt16(argument.word),
         ConstantInt::getSigned(builder.getInt32Ty(), details.integer("item")),
         builder.getInt64(argument.size)}));
  return global(
      ConstantStruct::getAnon({siteFields(), table(arguments, "arguments"),
                               builder.getInt32(arguments.size()),
                               builder.getInt32(region.wordCount()), hostVersion, region.code}),
      "site");
}

Value *SiteDescriptor::spill(ArrayRef<Value *> values, const Twine &name) {
  if (values.empty()) return null();
  const auto types = map_to_vector(values, [](Value *value) { return value->getType(); });
  auto *type = StructType::get(module.getContext(), types);
  BasicBlock &entry = marker.getFunction()->getEntryBlock();
  Value *local = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  for (const auto [index, value] : enumerate(values))
    builder.CreateStore(value, builder.CreateStructGEP(type, local, index));
  return local;
}

Value *SiteDescriptor::takeItemValues() {
  SmallVector<Value *> values;
  for (const Description &item : description.parts("items")) {
    Value *base = take(), *size = take(), *pointer = take();
    SmallVector<Value *> bounds(3 * item.integer("rank"));
    for (Value *&bound : bounds) bound = take();
    values.append({base, size, spill(bounds, "bounds"), pointer});
  }
  return spill(values, "items");
}

Value *SiteDescriptor::takeOrder() {
  const int64_t count = description.integer("order");
  if (count < 3) return null();
  Value *async = takeInt32(), *waitCount = takeInt32(), *waitDevice = takeInt32();
  SmallVector<Value *> queues(count - 3);
  for (Value *&queue : queues) queue = takeInt32();
  return spill({async, waitCount, spill(queues, "queues"), waitDevice, builder.getInt32(0)},
               "order");
}

Value *SiteDescriptor::takeOptions() {
  SmallVector<Value *> fields(description.flag("options") ? 6 : 0);
  for (Value *&field : fields) field = take();
  return spill(fields, "options");
}

CallInst *SiteDescriptor::call(StringRef name, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](Value *value) { return value->getType(); });
  CallInst *made = builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
  made->setDoesNotThrow();
  return made;
}

} // namespace offramp
