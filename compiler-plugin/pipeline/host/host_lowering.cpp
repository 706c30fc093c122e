#include "pipeline/host/host_lowering.h"

#include "contract/markers.h"
#include "contract/report.h"
#include "contract/verifier.h"
#include "passes/arguments/entry.h"

#include "contract/attributes.h"
#include "pipeline/compile_regions.h"
#include "pipeline/host/clang_idioms.h"
#include "pipeline/host/data_report.h"
#include "pipeline/host/dying_locals.h"
#include "pipeline/host/site_descriptor.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

void markRoutines(Module &module, const ModuleDescription &description, const CallBase &marker) {
  for (const RoutineDescription &routine : description.routines) {
    Function *function = routine.operand != 0
                             ? dyn_cast<Function>(marker.getArgOperand(routine.operand))
                             : module.getFunction(routine.symbol);
    if (!function) continue;
    function->addFnAttr(routineAttribute, spelling(routine.level));
    if (!routine.bind.empty()) function->addFnAttr(bindAttribute, routine.bind);
  }
}

void lowerOffsets(Module &module) {
  for (CallBase *call : callsOf(module, marker::offset)) {
    call->replaceAllUsesWith(
        IRBuilder<>(call).CreatePtrAdd(call->getArgOperand(0), call->getArgOperand(1)));
    eraseMarker(*call);
  }
}

Region regionOf(const SiteDescription &site) {
  Region region;
  region.construct = site.construct;
  region.file = site.file;
  region.function = site.function;
  region.line = site.line;
  region.column = site.column;
  region.arguments = site.arguments;
  region.hasNumGangs = site.hasNumGangs;
  region.isRare = site.isRare;
  return region;
}

class HostLowering {
public:
  HostLowering(Module &module, const Options &options) : module(module) {
    lowered.options = options;
  }

  LoweredModule run() {
    lowerEach(marker::dataBegin, [](SiteDescriptor &site) {
      return callWithValues(site, "offramp_data_begin", site.builder.getPtrTy());
    });
    lowerEach(marker::directive, [](SiteDescriptor &site) {
      return callWithValues(site, "offramp_directive", site.builder.getVoidTy());
    });
    lowerEach(marker::useDevice, [](SiteDescriptor &site) {
      return site.call("offramp_use_device", site.builder.getPtrTy(),
                       {site.site(), site.takeInt32(), site.take()});
    });
    lowerEach(marker::deviceDirective, lowerDeviceDirective);
    lowerEach(marker::declare, [this](SiteDescriptor &site) { return lowerDeclare(site); });
    for (CallBase *marker : callsOf(module, marker::dataEnd)) lowerDataEnd(*marker);
    for (CallBase *marker : callsOf(module, marker::note)) {
      report(*marker->getFunction(), placeOf(marker->getDebugLoc()),
             descriptionOf<NoteDescription>(*marker).message, lowered.options);
      eraseMarker(*marker);
    }
    for (CallBase *marker : callsOf(module, marker::compute)) lowerCompute(*marker);
    return std::move(lowered);
  }

private:
  void lowerEach(StringRef name, function_ref<CallInst *(SiteDescriptor &)> lower) {
    for (CallBase *marker : callsOf(module, name)) {
      SiteDescriptor site(*marker);
      if (name != marker::useDevice)
        reportData(*marker->getFunction(), site.description, lowered.options);
      CallInst *call = lower(site);
      marker->replaceAllUsesWith(
          call->getType()->isVoidTy()
              ? static_cast<Value *>(Constant::getNullValue(marker->getType()))
              : call);
      eraseMarker(*marker);
    }
  }

  static CallInst *callWithValues(SiteDescriptor &site, StringRef name, Type *result) {
    return site.call(name, result, {site.site(), site.takeItemValues(), site.takeOrder()});
  }

  static CallInst *lowerDeviceDirective(SiteDescriptor &site) {
    Value *type = site.takeInt32(), *number = site.takeInt32();
    Value *queue = site.hasMore() ? site.spill(site.takeInt32(), "queue") : site.spill({}, "");
    return site.call("offramp_device_directive", site.builder.getVoidTy(),
                     {site.site(), type, number, queue});
  }

  CallInst *lowerDeclare(SiteDescriptor &site) {
    Type *voidType = site.builder.getVoidTy();
    Constant *descriptor = site.site();
    CallInst *call =
        site.call("offramp_register_declare", voidType, {descriptor, site.takeItemValues()});
    Function *destructor =
        Function::Create(FunctionType::get(voidType, false), GlobalValue::InternalLinkage,
                         "offramp.undeclare", module);
    site.builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", destructor));
    site.builder.SetCurrentDebugLocation({});
    site.call("offramp_unregister_declare", voidType, descriptor);
    site.builder.CreateRetVoid();
    // After the program's own destructors, which may still run regions.
    appendToGlobalDtors(module, destructor, 101);
    return call;
  }

  void lowerDataEnd(CallBase &marker) {
    IRBuilder<> builder(&marker);
    const FunctionCallee end =
        module.getOrInsertFunction("offramp_data_end", builder.getVoidTy(), builder.getPtrTy());
    builder.CreateCall(end, builder.CreateLoad(builder.getPtrTy(), marker.getArgOperand(0)))
        ->setDoesNotThrow();
    eraseMarker(marker);
  }

  void lowerCompute(CallBase &marker) {
    SiteDescriptor site(marker);
    if (!site.description.isRare)
      reportData(*marker.getFunction(), site.description, lowered.options);
    Region region = regionOf(site.description);
    region.body = cast<Function>(marker.getArgOperand(marker::computeBody));
    region.body->setName("offramp.body." + region.function + "." + Twine(region.line));
    region.code = new GlobalVariable(module, site.builder.getInt8Ty(), true,
                                     GlobalValue::ExternalLinkage, nullptr, "offramp.code");
    region.code->setVisibility(GlobalValue::HiddenVisibility);

    site.call("offramp_compute", site.builder.getVoidTy(),
              {site.computeSite(region, buildHostVersion(region)), site.takeItemValues(),
               marker.getArgOperand(marker::computeSlots), site.takeOrder(), site.takeOptions()});
    eraseMarker(marker);
    lowered.regions.push_back(std::move(region));
  }

  Module &module;
  LoweredModule lowered;
};

} // namespace

std::optional<LoweredModule> lowerHostMarkers(Module &module) {
  if (!rewriteClangIdioms(module) || !verifyMarkers(module, Provenance::FrontEnd))
    return std::nullopt;
  const std::vector<CallBase *> calls = callsOf(module, marker::module);
  if (calls.empty()) return std::nullopt;
  const auto description = descriptionOf<ModuleDescription>(*calls.front());
  useLanguageOf(description.options);
  markRoutines(module, description, *calls.front());
  if (description.options.unified)
    IRBuilder<>(calls.front())
        .CreateCall(module.getOrInsertFunction("offramp_use_unified_memory",
                                               Type::getVoidTy(module.getContext())));
  for (CallBase *call : calls) eraseMarker(*call);
  lowerOffsets(module);
  awaitDownloadsIntoDyingLocals(module);
  return HostLowering(module, description.options).run();
}

} // namespace offramp
