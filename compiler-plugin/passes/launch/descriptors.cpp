#include "passes/launch/descriptors.h"

#include "passes/ir/functions.h"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

class Writer {
public:
  explicit Writer(Module &host) : host(host), builder(host.getContext()) {}

  Constant *imageValue(const TargetText &ptx, unsigned cubinArchitecture, Constant *openCl) {
    return record<offramp_image>({builder.getInt32(OFFRAMP_ABI_VERSION),
                                  builder.getInt32(ptx.binary.empty() ? 0 : cubinArchitecture),
                                  text(ptx.text), openCl, text(ptx.binary),
                                  builder.getInt64(ptx.binary.size()), null()});
  }

  GlobalVariable *image(const TargetText &openCl) {
    Constant *value = imageValue({}, 0, text(openCl.text));
    auto *global = new GlobalVariable(host, value->getType(), false, GlobalValue::InternalLinkage,
                                      value, "offramp.image");
    Function *unregister = createFunction(host, {}, "offramp.unregister_image");
    builder.SetInsertPoint(&unregister->getEntryBlock());
    builder.CreateCall(host.getOrInsertFunction("offramp_unregister_image", builder.getVoidTy(),
                                                builder.getPtrTy()),
                       global);
    builder.CreateRetVoid();
    // The lowest priority that programs may use, so that it runs after their own destructors.
    constexpr int priority = 101;
    appendToGlobalDtors(host, unregister, priority);
    return global;
  }

  void region(const CompiledRegion &compiled, const TargetText &openCl, GlobalVariable *image) {
    const auto kernels = map_to_vector(
        compiled.kernels, [&](const PackagedKernel &each) { return kernel(each, openCl, image); });
    compiled.kernelArray->replaceInitializer(ConstantStruct::getAnon(host.getContext(), kernels));

    const Arguments &arguments = compiled.arguments;
    SmallVector<Constant *> globals;
    for (const auto [argument, global] :
         zip(drop_begin(arguments.all, compiled.region->arguments.size()), compiled.hostGlobals))
      globals.push_back(
          record<offramp_global>({text(argument.text), global, builder.getInt64(argument.size),
                                  builder.getInt32(argument.word),
                                  builder.getInt32(global->getValueType()->isPointerTy())}));

    GlobalVariable &code = *compiled.region->code;
    code.replaceInitializer(record<offramp_region_code>(
        {compiled.drive, orNull(compiled.reaches.measure), bytes(arguments.access),
         bytes(compiled.reaches.exact), array(globals), compiled.kernelArray,
         builder.getInt32(globals.size()), builder.getInt32(kernels.size()),
         builder.getInt32(arguments.wordCount()), builder.getInt32(compiled.wantsDisjoint),
         builder.getInt64(compiled.carryBytes)}));
    code.setConstant(true);
    code.setAlignment(Align(alignof(offramp_region_code)));
    // Only a code that is completed at link time has its site in another object.
    if (!code.use_empty()) code.setLinkage(GlobalValue::InternalLinkage);
  }

private:
  Constant *kernel(const PackagedKernel &packaged, const TargetText &openCl,
                   GlobalVariable *image) {
    const Variant &variant = packaged.variant;
    const ShapeWishes &wishes = variant.kernel.wishes;
    const auto parameters = map_to_vector(packaged.parameters, [&](const offramp_parameter &each) {
      return record<offramp_parameter>({builder.getInt32(each.kind), builder.getInt32(each.index)});
    });
    const auto cpu = [&](StringRef suffix) {
      return orNull(variant.forGpu ? nullptr : host.getFunction(packaged.name + suffix.str()));
    };
    return record<offramp_kernel>(
        {text(packaged.name), orNull(variant.forGpu ? image : nullptr), cpu(""), cpu(cpuV3Suffix),
         null(), text(openCl.limits.lookup(packaged.name)), array(parameters),
         builder.getInt32(parameters.size()), builder.getInt32(variant.place.line),
         builder.getInt32(variant.flags),
         builder.getInt32(variant.kernel.iterationCost.value_or(UINT32_MAX)),
         builder.getInt16(variant.kernel.maxLanes), builder.getInt16(variant.kernel.maxWorkers),
         builder.getInt8(wishes.vectorDimension), builder.getInt8(wishes.workerDimension),
         builder.getInt8(wishes.stripDimension), builder.getInt8(0), null()});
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

GlobalVariable *createKernelArray(Module &host, unsigned count) {
  auto *type = ArrayType::get(Type::getInt8Ty(host.getContext()), count * sizeof(offramp_kernel));
  auto *array = new GlobalVariable(host, type, false, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(type), "offramp.kernels");
  array->setAlignment(Align(alignof(offramp_kernel)));
  return array;
}

GlobalVariable *defineDescriptors(Module &host, ArrayRef<CompiledRegion> regions,
                                  const TargetText &openCl) {
  Writer writer(host);
  GlobalVariable *image = writer.image(openCl);
  for (const CompiledRegion &region : regions) writer.region(region, openCl, image);
  return image;
}

void addPtx(GlobalVariable &image, const TargetText &ptx, unsigned cubinArchitecture) {
  constexpr unsigned openClField = 3;
  Constant *openCl = image.getInitializer()->getAggregateElement(openClField);
  image.setInitializer(Writer(*image.getParent()).imageValue(ptx, cubinArchitecture, openCl));
}

} // namespace offramp
