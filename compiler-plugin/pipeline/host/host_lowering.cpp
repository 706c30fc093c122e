#include "pipeline/host/host_lowering.h"

#include "contract/report.h"
#include "passes/arguments/entry.h"
#include "pipeline/compile_regions.h"
#include "pipeline/host/data_report.h"
#include "pipeline/host/site_descriptor.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

Options readOptions(const Description &description) {
  Options options;
  options.report = description.flag("report");
  options.vendorHabits = description.flag("vendor_habits");
  options.hostOptimises = description.flag("host_optimises");
  options.lineTables = description.flag("line_tables");
  options.emitPtx = !description.flag("no_ptx");
  options.emitOpenCl = !description.flag("no_opencl");
  options.cubinArchitecture = description.integer("cubin");
  options.keepDirectory = description.text("keep");
  return options;
}

void applyAttributes(Module &module, const Description &description, const CallBase &marker) {
  for (const Description &routine : description.parts("routines")) {
    const uint64_t argument = routine.integer("argument");
    Function *function = argument && argument < marker.arg_size()
                             ? dyn_cast<Function>(marker.getArgOperand(argument))
                             : module.getFunction(routine.text("symbol"));
    if (!function) continue;
    function->addFnAttr("offramp-routine", routine.text("level"));
    if (routine.flag("nohost")) function->addFnAttr("offramp-nohost");
    if (!routine.text("bind").empty()) function->addFnAttr("offramp-bind", routine.text("bind"));
  }
  for (const std::string &symbol : description.texts("declared"))
    if (GlobalVariable *variable = module.getNamedGlobal(symbol))
      variable->addAttribute("offramp-declare");
}

void markFreshObjects(Module &module) {
  for (CallBase *annotation : callsOf(module, "llvm.var.annotation.p0.p0")) {
    StringRef text;
    if (!getConstantStringInfo(annotation->getArgOperand(1), text) || text != "offramp.fresh")
      continue;
    IRBuilder<> builder(annotation);
    const FunctionCallee fresh =
        module.getOrInsertFunction("__offramp_fresh", builder.getVoidTy(), builder.getPtrTy());
    builder.CreateCall(fresh, annotation->getArgOperand(0))->setDoesNotThrow();
    eraseMarker(*annotation);
  }
}

void lowerOffsets(Module &module) {
  for (CallBase *marker : callsOf(module, "__offramp_offset")) {
    marker->replaceAllUsesWith(
        IRBuilder<>(marker).CreatePtrAdd(marker->getArgOperand(0), marker->getArgOperand(1)));
    eraseMarker(*marker);
  }
}

Region readRegion(const Description &description) {
  Region region;
  region.construct = static_cast<offramp_construct>(description.integer("construct"));
  region.file = description.text("file");
  region.function = description.text("function");
  region.line = description.integer("line");
  region.column = description.integer("column");
  region.hasNumGangs = description.flag("has_num_gangs");
  for (const Description &described : description.parts("arguments")) {
    RegionArgument argument;
    argument.text = described.text("text");
    argument.kind = static_cast<offramp_argument_kind>(described.integer("kind"));
    argument.size = described.integer("size");
    argument.word = region.wordCount();
    argument.isRestrict = described.flag("restrict");
    argument.isVariable = described.flag("variable");
    argument.isExposed = described.flag("exposed");
    argument.isPointedTo = described.flag("pointed_to");
    argument.isScalar = described.flag("scalar");
    argument.onlyIfReduced = described.flag("only_if_reduced");
    argument.isLiveOut = described.flag("live_out");
    region.arguments.push_back(std::move(argument));
  }
  return region;
}

/// The marker's result is stored after the slots, which then go to the call of the body.
CallBase *bodyCallOf(CallBase &marker) {
  auto *store = marker.hasOneUse() ? dyn_cast<StoreInst>(marker.user_back()) : nullptr;
  if (!store) return nullptr;
  for (User *user : getUnderlyingObject(store->getPointerOperand())->users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()) {
      store->eraseFromParent();
      return isa<InvokeInst>(call) ? changeToCall(cast<InvokeInst>(call)) : call;
    }
  }
  return nullptr;
}

class HostLowering {
public:
  HostLowering(Module &module, const Options &options) : module(module) {
    lowered.options = options;
  }

  LoweredModule run() {
    lowerEach("__offramp_data_begin", [](SiteDescriptor &site) {
      return callWithValues(site, "offramp_data_begin", site.builder.getPtrTy());
    });
    lowerEach("__offramp_directive", [](SiteDescriptor &site) {
      return callWithValues(site, "offramp_directive", site.builder.getVoidTy());
    });
    lowerEach("__offramp_use_device", [](SiteDescriptor &site) {
      return site.call("offramp_use_device", site.builder.getPtrTy(),
                       {site.site(), site.takeInt32(), site.take()});
    });
    lowerEach("__offramp_device_directive", lowerDeviceDirective);
    lowerEach("__offramp_declare", [this](SiteDescriptor &site) { return lowerDeclare(site); });
    for (CallBase *marker : callsOf(module, "__offramp_data_end")) lowerDataEnd(*marker);
    for (CallBase *marker : callsOf(module, "__offramp_note")) {
      report(*marker->getFunction(), placeOf(marker->getDebugLoc()),
             Description(*marker).text("message"), lowered.options);
      eraseMarker(*marker);
    }
    for (CallBase *marker : callsOf(module, "__offramp_compute")) lowerCompute(*marker);
    return std::move(lowered);
  }

private:
  void lowerEach(StringRef name, function_ref<CallInst *(SiteDescriptor &)> lower) {
    for (CallBase *marker : callsOf(module, name)) {
      SiteDescriptor site(*marker);
      if (name != "__offramp_use_device")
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
    CallBase *bodyCall = bodyCallOf(marker);
    if (!bodyCall) {
      error(*marker.getFunction(), placeOf(marker.getDebugLoc()), "a compute marker has no body");
      return;
    }
    reportData(*marker.getFunction(), site.description, lowered.options);
    Region region = readRegion(site.description);
    region.body = bodyCall->getCalledFunction();
    region.body->setName("offramp.body." + region.function + "." + Twine(region.line));
    region.code = new GlobalVariable(module, site.builder.getInt8Ty(), true,
                                     GlobalValue::ExternalLinkage, nullptr, "offramp.code");
    region.code->setVisibility(GlobalValue::HiddenVisibility);

    site.builder.SetInsertPoint(bodyCall);
    site.builder.SetCurrentDebugLocation(marker.getDebugLoc());
    site.call("offramp_compute", site.builder.getVoidTy(),
              {site.computeSite(region, buildHostVersion(region)), site.takeItemValues(),
               bodyCall->getArgOperand(0), site.takeOrder(), site.takeOptions()});
    bodyCall->eraseFromParent();
    eraseMarker(marker);
    lowered.regions.push_back(std::move(region));
  }

  Module &module;
  LoweredModule lowered;
};

} // namespace

std::optional<LoweredModule> lowerHostMarkers(Module &module) {
  const std::vector<CallBase *> markers = callsOf(module, "__offramp_module");
  if (markers.empty()) return std::nullopt;
  const Description description(*markers.front());
  applyAttributes(module, description, *markers.front());
  for (CallBase *marker : markers) eraseMarker(*marker);
  markFreshObjects(module);
  lowerOffsets(module);
  return HostLowering(module, readOptions(description.part("options"))).run();
}

} // namespace offramp
