#include "passes/extract/virtual_tables.h"

#include "contract/attributes.h"
#include "contract/report.h"
#include "passes/ir/functions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

SmallVector<uint64_t, 2> offsetsOfPoints(const GlobalVariable &table) {
  SmallVector<uint64_t, 2> offsets;
  const auto *parts = cast<ConstantStruct>(table.getInitializer());
  const DataLayout &layout = table.getDataLayout();
  for (const Use &part : parts->operands()) {
    const auto entries = cast<Constant>(part)->operands();
    // A table with no functions, which only places virtual bases, is entered at its end.
    const auto *first =
        find_if(entries, [](Value *each) { return isa<Function, GlobalAlias>(each); });
    offsets.push_back(
        layout.getStructLayout(parts->getType())->getElementOffset(part.getOperandNo()) +
        (first - entries.begin()) * layout.getPointerSize());
  }
  return offsets;
}

Constant *pointAt(Constant *table, uint64_t offset) {
  return ConstantExpr::getGetElementPtr(
      Type::getInt8Ty(table->getContext()), table,
      ConstantInt::get(Type::getInt64Ty(table->getContext()), offset));
}

/// Clang says of each member function how many bytes its `this` has. The first part of a table
/// holds every function that the class itself declares.
uint64_t objectSize(const GlobalVariable &table) {
  uint64_t size = 0;
  for (const Value *entry : table.getInitializer()->getAggregateElement(0U)->operand_values())
    if (const auto *method = dyn_cast<Function>(entry->stripPointerCastsAndAliases());
        method && !method->arg_empty()) {
      const unsigned self = method->hasStructRetAttr() && method->arg_size() > 1 ? 1 : 0;
      size = std::max(size, alignTo(method->getParamDereferenceableBytes(self),
                                    method->getParamAlign(self).valueOrOne()));
    }
  return size;
}

} // namespace

bool isVirtualTable(const GlobalValue &global) {
  return global.getName().starts_with("_ZTV") || global.getName().starts_with("_ZTC");
}

SmallVector<GlobalVariable *> virtualTablesOf(Module &host) {
  SmallVector<GlobalVariable *> tables;
  for (GlobalVariable &table : host.globals())
    if (isVirtualTable(table) && table.hasInitializer() &&
        isa<ConstantStruct>(table.getInitializer()) &&
        !StringRef(userName(table.getName())).contains(" for std::"))
      tables.push_back(&table);
  return tables;
}

SmallVector<Constant *> addressPoints(ArrayRef<GlobalVariable *> tables) {
  SmallVector<Constant *> points;
  for (GlobalVariable *table : tables)
    for (const uint64_t offset : offsetsOfPoints(*table)) points.push_back(pointAt(table, offset));
  return points;
}

Constant *hostAddressOf(GlobalObject &object) {
  const Attribute symbol = isa<Function>(object)
                               ? cast<Function>(object).getFnAttribute(hostSymbolAttribute)
                               : cast<GlobalVariable>(object).getAttribute(hostSymbolAttribute);
  if (!symbol.isValid()) return &object;
  // The first byte gives the same symbol another name than the copy has.
  return object.getParent()->getOrInsertGlobal(("\1" + symbol.getValueAsString()).str(),
                                               Type::getInt8Ty(object.getContext()));
}

void registerClasses(Module &host) {
  constexpr StringLiteral name = "offramp.register_classes";
  if (host.getFunction(name)) return;
  Function *constructor = createFunction(host, {}, name);
  IRBuilder<> builder(&constructor->getEntryBlock());
  const FunctionCallee tell = host.getOrInsertFunction(
      "offramp_register_class", builder.getVoidTy(), builder.getPtrTy(), builder.getInt64Ty());
  for (GlobalVariable *table : virtualTablesOf(host))
    for (const uint64_t offset : offsetsOfPoints(*table))
      builder.CreateCall(
          tell, {pointAt(hostAddressOf(*table), offset), builder.getInt64(objectSize(*table))});
  builder.CreateRetVoid();
  constexpr int beforeProgramsOwn = 101;
  appendToGlobalCtors(host, constructor, beforeProgramsOwn);
}

} // namespace offramp
