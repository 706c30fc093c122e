#include "pipeline/host/site_descriptor.h"

#include "contract/reader.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {

// The layouts below are written out field by field.
static_assert(sizeof(offramp_site) == 48 && sizeof(offramp_item) == 16 &&
              sizeof(offramp_item_value) == 32 && sizeof(offramp_bound) == 24 &&
              sizeof(offramp_order) == 24 && sizeof(offramp_argument) == 24 &&
              sizeof(offramp_compute_site) == 80 && sizeof(offramp_compute_options) == 48);

SiteDescriptor::SiteDescriptor(CallBase &marker)
    : description(descriptionOf<SiteDescription>(marker)), builder(&marker), marker(marker),
      module(*marker.getModule()),
      next(description.construct <= OFFRAMP_KERNELS ? marker::computeValues : 1) {}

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
  for (const ItemDescription &item : description.items)
    items.push_back(
        ConstantStruct::getAnon({text(item.text), builder.getInt8(item.action),
                                 builder.getInt8(item.type), builder.getInt16(item.flags),
                                 builder.getInt16(item.rank), builder.getInt16(item.indirect)}));
  return ConstantStruct::getAnon(
      {builder.getInt32(OFFRAMP_ABI_VERSION), builder.getInt16(description.construct),
       builder.getInt16(description.flags), text(description.file), text(description.function),
       builder.getInt32(description.line), builder.getInt32(description.endLine),
       table(items, "items"), builder.getInt64(items.size())});
}

Constant *SiteDescriptor::site() { return global(siteFields(), "site"); }

Constant *SiteDescriptor::computeSite(const Region &region, Function *hostVersion) {
  SmallVector<Constant *> arguments;
  for (const RegionArgument &argument : region.arguments)
    arguments.push_back(ConstantStruct::getAnon(
        {text(argument.text), builder.getInt8(argument.kind), builder.getInt8(argument.type),
         builder.getInt16(argument.word),
         ConstantInt::getSigned(builder.getInt32Ty(), argument.item),
         builder.getInt64(argument.kind == OFFRAMP_ARGUMENT_POINTER ? argument.structSize
                                                                    : argument.size)}));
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
  for (const ItemDescription &item : description.items) {
    Value *base = take(), *size = take(), *pointer = take();
    SmallVector<Value *> bounds(3 * item.rank);
    for (Value *&bound : bounds) bound = take();
    values.append({base, size, spill(bounds, "bounds"), pointer});
  }
  return spill(values, "items");
}

Value *SiteDescriptor::takeOrder() {
  if (description.orderOperands == 0) return null();
  Value *async = takeInt32(), *waitCount = takeInt32(), *waitDevice = takeInt32();
  SmallVector<Value *> queues(description.orderOperands - marker::orderFields);
  for (Value *&queue : queues) queue = takeInt32();
  return spill({async, waitCount, spill(queues, "queues"), waitDevice, builder.getInt32(0)},
               "order");
}

Value *SiteDescriptor::takeOptions() {
  SmallVector<Value *> fields(description.hasOptions ? marker::optionFields : 0);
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
