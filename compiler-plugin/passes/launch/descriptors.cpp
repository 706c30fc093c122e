#include "passes/launch/descriptors.h"

#include "contract/attributes.h"
#include "contract/report.h"
#include "passes/ir/functions.h"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

/// A pointer, or a Fortran descriptor, whose type has no name.
bool startsWithPointer(Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  const bool isDescriptor =
      speaksFortran() && record && record->isLiteral() && record->getNumElements() != 0;
  return (isDescriptor ? record->getElementType(0) : type)->isPointerTy();
}

/// libstdc++'s three pointers, or libc++'s vector.
bool isVector(const StructType &record) {
  const StringRef name = record.hasName() ? record.getName() : "";
  return name.contains("::_Vector_impl_data") || name.starts_with("class.std::__1::vector");
}

/// Visits the pointers and vectors in an object, its members and its small arrays.
void forEachPointer(Type *type, const DataLayout &layout, uint64_t offset,
                    function_ref<void(uint64_t offset, uint32_t flags)> visit) {
  constexpr uint64_t longestArray = 64;
  if (type->isPointerTy()) return visit(offset, 0);
  if (auto *array = dyn_cast<ArrayType>(type); array && array->getNumElements() <= longestArray)
    for (const uint64_t index : seq(array->getNumElements()))
      forEachPointer(array->getElementType(), layout,
                     offset + index * layout.getTypeAllocSize(array->getElementType()), visit);
  auto *record = dyn_cast<StructType>(type);
  if (!record || !record->isSized()) return;
  if (isVector(*record)) return visit(offset, OFFRAMP_ITEM_VECTOR);
  for (const auto [index, member] : enumerate(record->elements()))
    forEachPointer(member, layout, offset + layout.getStructLayout(record)->getElementOffset(index),
                   visit);
}

class Writer {
public:
  explicit Writer(Module &host) : host(host), builder(host.getContext()) {}

  Constant *imageValue(ArrayRef<TargetCode> codes) {
    SmallVector<Constant *> objects;
    for (const TargetCode &code : codes) {
      SmallVector<Constant *> omissions;
      for (const auto &[kernel, reason] : code.omissions)
        omissions.push_back(record<offramp_omission>({text(kernel), text(reason)}));
      for (const CodeObject &object : code.objects)
        objects.push_back(record<offramp_code_object>(
            {builder.getInt32(object.format), builder.getInt32(object.architecture),
             builder.getInt32(object.flags), builder.getInt32(omissions.size()), array(omissions),
             text(object.bytes), builder.getInt64(object.bytes.size())}));
    }
    // The fields of version 1 stay empty.
    return record<offramp_image>({builder.getInt32(OFFRAMP_ABI_VERSION), builder.getInt32(0),
                                  null(), null(), null(), builder.getInt64(0), null(),
                                  array(objects), builder.getInt64(objects.size())});
  }

  GlobalVariable *image() {
    Constant *value = imageValue({});
    auto *global = new GlobalVariable(host, value->getType(), false, GlobalValue::InternalLinkage,
                                      value, "offramp.image");
    const auto caller = [&](StringRef verb) {
      Function *function = createFunction(host, {}, ("offramp." + verb + "_image").str());
      builder.SetInsertPoint(&function->getEntryBlock());
      builder.CreateCall(host.getOrInsertFunction(("offramp_" + verb + "_image").str(),
                                                  builder.getVoidTy(), builder.getPtrTy()),
                         global);
      builder.CreateRetVoid();
      return function;
    };
    // The lowest priority that programs may use, so that these enclose their own.
    constexpr int priority = 101;
    appendToGlobalCtors(host, caller("register"), priority);
    appendToGlobalDtors(host, caller("unregister"), priority);
    return global;
  }

  void region(const CompiledRegion &compiled, GlobalVariable *image) {
    SmallVector<Constant *> variants(compiled.kernels.size());
    for (const PackagedKernel &each : compiled.kernels)
      variants[each.variant.index] = variant(each, image);
    compiled.variantArray->replaceInitializer(ConstantStruct::getAnon(host.getContext(), variants));

    const Arguments &arguments = compiled.arguments;
    SmallVector<Constant *> globals;
    for (const auto [argument, global] :
         zip(drop_begin(arguments.all, compiled.region->arguments.size()), compiled.hostGlobals))
      globals.push_back(record<offramp_global>(
          {text(argument.text), global, builder.getInt64(argument.size),
           builder.getInt32(argument.word),
           builder.getInt32(
               (startsWithPointer(global->getValueType()) ? OFFRAMP_GLOBAL_POINTER : 0) |
               (global->isConstant() ? OFFRAMP_GLOBAL_CONST : 0))}));

    SmallVector<Constant *> pointers;
    for (const auto &global : enumerate(compiled.hostGlobals))
      if (Type *type = global.value()->getValueType();
          !arguments.canBeChecked && !startsWithPointer(type))
        forEachPointer(type, host.getDataLayout(), 0, [&](uint64_t offset, uint32_t flags) {
          pointers.push_back(
              record<offramp_global_pointer>({builder.getInt32(global.index()),
                                              builder.getInt32(flags), builder.getInt64(offset)}));
        });

    Constant *common = record<offramp_region_code>(
        {compiled.drive, orNull(compiled.reaches.measure), bytes(arguments.access),
         bytes(compiled.reaches.exact), array(globals), null(), builder.getInt32(globals.size()),
         builder.getInt32(OFFRAMP_VERSIONED_CODE), builder.getInt32(arguments.wordCount()),
         builder.getInt32(compiled.wantsDisjoint), builder.getInt64(compiled.carryBytes)});
    GlobalVariable &code = *compiled.region->code;
    code.replaceInitializer(record<offramp_versioned_code>(
        {common, builder.getInt32(OFFRAMP_ABI_VERSION), builder.getInt32(variants.size()),
         compiled.variantArray, array(pointers), builder.getInt32(pointers.size()),
         builder.getInt32(arguments.storesIndirectly ? 0 : OFFRAMP_NO_INDIRECT_STORES)}));
    code.setConstant(true);
    code.setAlignment(Align(alignof(offramp_versioned_code)));
    // Only a code that is completed at link time has its site in another object.
    if (!code.use_empty())
      code.setLinkage(code.hasExternalWeakLinkage() ? GlobalValue::WeakAnyLinkage
                                                    : GlobalValue::InternalLinkage);
  }

private:
  Constant *variant(const PackagedKernel &packaged, GlobalVariable *image) {
    const Variant &variant = packaged.variant;
    const LaunchRequirements &needs = variant.kernel.requirements;
    const Block block = needs.block.value_or(Block{0, 0});
    return record<offramp_variant>(
        {kernel(packaged, image), text(variant.name),
         builder.getInt32((variant.isOptional ? OFFRAMP_VARIANT_OPTIONAL : 0) |
                          (needs.needsAllGangs ? OFFRAMP_VARIANT_NEEDS_ALL_GANGS : 0) |
                          (needs.needsWarps ? OFFRAMP_VARIANT_NEEDS_WARPS : 0)),
         builder.getInt16(block.vector), builder.getInt16(block.workers),
         orNull(host.getFunction(packaged.name + cpuCheckedSuffix.str()))});
  }

  Constant *kernel(const PackagedKernel &packaged, GlobalVariable *image) {
    const Variant &variant = packaged.variant;
    const bool isGpu = variant.target->isGpu();
    const LaunchHints &hints = variant.kernel.hints;
    const auto parameters = map_to_vector(packaged.parameters, [&](const offramp_parameter &each) {
      return record<offramp_parameter>({builder.getInt32(each.kind), builder.getInt32(each.index)});
    });
    const auto cpu = [&](StringRef suffix) {
      return orNull(isGpu ? nullptr : host.getFunction(packaged.name + suffix.str()));
    };
    return record<offramp_kernel>(
        {text(packaged.name), orNull(isGpu ? image : nullptr), cpu(""), cpu(cpuV3Suffix), null(),
         null(), array(parameters), builder.getInt32(parameters.size()),
         builder.getInt32(variant.place.line), builder.getInt32(variant.flags),
         builder.getInt32(variant.kernel.iterationCost.value_or(UINT32_MAX)),
         builder.getInt16(variant.kernel.maxLanes), builder.getInt16(variant.kernel.maxWorkers),
         builder.getInt8(hints.vectorDimension), builder.getInt8(hints.workerDimension),
         builder.getInt8(OFFRAMP_NO_DIMENSION), builder.getInt8(0), null()});
  }

  template <class Struct> Constant *record(ArrayRef<Constant *> fields) {
    Constant *value = ConstantStruct::getAnon(fields);
    if (host.getDataLayout().getTypeAllocSize(value->getType()) != sizeof(Struct))
      reportFatalInternalError("a descriptor does not match offramp/abi.h");
    return value;
  }

  Constant *null() { return Constant::getNullValue(builder.getPtrTy()); }
  Constant *orNull(Constant *value) { return value ? value : null(); }

  Constant *stored(Constant *value) {
    auto *global = new GlobalVariable(host, value->getType(), true, GlobalValue::PrivateLinkage,
                                      value, "offramp.data");
    global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return global;
  }

  Constant *text(StringRef string) {
    return string.empty() ? null()
                          : stored(ConstantDataArray::getString(host.getContext(), string));
  }
  Constant *bytes(ArrayRef<uint8_t> values) {
    return values.empty() ? null() : stored(ConstantDataArray::get(host.getContext(), values));
  }
  Constant *array(ArrayRef<Constant *> records) {
    return records.empty() ? null() : stored(ConstantStruct::getAnon(records));
  }

  Module &host;
  IRBuilder<> builder;
};

} // namespace

GlobalVariable *createVariantArray(Module &host, unsigned count) {
  auto *type = ArrayType::get(Type::getInt8Ty(host.getContext()), count * sizeof(offramp_variant));
  auto *array = new GlobalVariable(host, type, false, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(type), "offramp.variants");
  array->setAlignment(Align(alignof(offramp_variant)));
  return array;
}

GlobalVariable *defineDescriptors(Module &host, ArrayRef<CompiledRegion> regions) {
  Writer writer(host);
  GlobalVariable *image = writer.image();
  for (const CompiledRegion &region : regions) writer.region(region, image);
  return image;
}

void fillImage(GlobalVariable &image, ArrayRef<TargetCode> codes) {
  image.setInitializer(Writer(*image.getParent()).imageValue(codes));
}

} // namespace offramp
