#include "pipeline/compile_regions.h"

#include "contract/attributes.h"
#include "passes/arguments/entry.h"
#include "passes/extract/device_code.h"
#include "passes/extract/globals.h"
#include "passes/ir/functions.h"
#include "passes/launch/descriptors.h"
#include "passes/launch/drive.h"
#include "passes/launch/package.h"
#include "targets/ptx/ptx_job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

Place placeOf(const Region &region) { return {region.file, region.line, region.column}; }

void keep(Module &host, const Options &options, StringRef text, StringRef extension) {
  if (options.keepDirectory.empty() || text.empty()) return;
  SmallString<256> path(options.keepDirectory);
  sys::path::append(path, sys::path::stem(host.getSourceFileName()) + "." + extension);
  Error problem = errorCodeToError(sys::fs::create_directories(options.keepDirectory));
  if (!problem)
    problem = writeToOutput(path, [&](raw_ostream &file) {
      file << text;
      return Error::success();
    });
  if (problem)
    host.getContext().emitError("cannot write the kernels to '" + path +
                                "': " + toString(std::move(problem)));
}

class Compiler {
public:
  Compiler(Module &host, ArrayRef<Region> regions, const Options &options)
      : host(host), regions(regions), options(options) {}

  ImageCompletion run() {
    const auto entries = map_to_vector(regions, buildEntry);
    device = extractDeviceCode(host, entries, options);
    for (Function *entry : entries) entry->eraseFromParent();
    optimiser.flatten(*device.module);
    bool succeeded = true;
    for (const auto [region, entry] : zip(regions, device.roots))
      succeeded &= checkDeviceCode(*entry) && compile(region, *entry);
    if (!succeeded) return nullptr;

    std::unique_ptr<PtxJob> job;
    if (options.emitPtx) job = std::make_unique<PtxJob>(*moduleOf(gpuKernels), options);
    TargetText openCl;
    if (options.emitOpenCl) openCl = emitOpenCl(moduleOf(gpuKernels), options);
    emitCpu(moduleOf(cpuKernels), host, options);
    for (const CompiledRegion &region : compiled) warnOfLimits(region, openCl);
    GlobalVariable *image = defineDescriptors(host, compiled, openCl);
    keep(host, options, openCl.text, "cl");
    return [job = std::move(job), image, options = options] {
      if (!job) return;
      const TargetText ptx = job->finish(image->getContext());
      addPtx(*image, ptx, options.cubinArchitecture);
      keep(*image->getParent(), options, ptx.text, "ptx");
    };
  }

private:
  /// Drops the hints, and refuses the loops that inlining has not brought into the region.
  bool settleMarkers(Function &entry) {
    for (CallInst *call : callsTo(entry, marker::cache)) {
      report(entry, offramp::placeOf(call->getDebugLoc()),
             "cache(" + cachedVariables(*call) + ") is a hint, left to the device's own cache",
             options);
      call->eraseFromParent();
    }
    const auto functions = reachableFrom(entry);
    for (Function *callee : drop_begin(functions)) {
      for (const CallInst *call : callsTo(*callee, marker::loop)) {
        const LoopDirective loop = loopDirective(*call, "");
        if (!loop.gang && loop.ceiling != Level::Gang) continue;
        error(entry, offramp::placeOf(call->getDebugLoc()),
              "a recursive routine cannot share a loop out among gangs");
        return false;
      }
      lowerSerially(*callee);
    }
    return true;
  }

  bool compile(const Region &region, Function &root) {
    if (!settleMarkers(root)) return false;
    auto [entry, globals] = passGlobals(root);
    erase_if(globals, [](GlobalVariable *global) { return global->getName() == statusSymbol; });
    if (region.construct == OFFRAMP_SERIAL) lowerSerially(*entry);

    CompiledRegion result;
    result.region = &region;
    for (GlobalVariable *global : globals)
      result.hostGlobals.push_back(device.hostGlobals.lookup(global));
    result.arguments = settleArguments(*entry, region, globals, optimiser.freshAnalyses());
    if (any_of(region.arguments, [](auto &each) { return each.kind == OFFRAMP_ARGUMENT_SCALAR; }))
      optimiser.simplify(*entry);
    {
      Loops loops(*entry, optimiser.freshAnalyses());
      Subscripts subscripts(loops);
      result.reaches = measureReaches(*entry, result.arguments, subscripts, host);
    }

    const VersionRequest request{*entry, region, result.arguments, host, nests, optimiser, options};
    std::vector<PlannedVersion> versions;
    unsigned kernelCount = 0;
    for (Version &version : buildVersions(request)) {
      auto launches = planLaunches(version, request, kernelCount);
      if (!launches) return false;
      result.wantsDisjoint |= version.needsDisjoint;
      result.carryBytes = std::max(result.carryBytes, version.pieces.carryBytes);
      versions.push_back({std::move(version), std::move(*launches)});
    }
    if (versions.empty()) return false;
    result.kernelArray = createKernelArray(host, kernelCount);
    result.drive = buildDrive(versions, *result.kernelArray, request);
    for (const PlannedVersion &version : versions)
      for (const Launch &launch : version.launches)
        for (const Variant &variant : launch.variants)
          result.kernels.push_back(package(variant, request));
    compiled.push_back(std::move(result));
    return true;
  }

  std::string nameFor(const Variant &variant, const Region &region) {
    constexpr size_t longest = 48;
    std::string stem = "acc_";
    for (const char letter : StringRef(region.function).take_front(longest))
      if (isAlnum(letter) || stem.back() != '_') stem += isAlnum(letter) ? letter : '_';
    stem += "_" + utostr(variant.place.line) + (variant.forGpu ? "" : "_cpu");
    std::string name = stem;
    for (unsigned count = 2; host.getNamedValue(name) || device.module->getNamedValue(name);
         ++count)
      name = stem + "_" + utostr(count);
    return name;
  }

  PackagedKernel package(const Variant &variant, const VersionRequest &request) {
    PackagedKernel result{variant, nameFor(variant, request.region), {}};
    result.parameters = packageKernel(variant, result.name, request);
    Function *kernel = device.module->getFunction(result.name);
    (variant.forGpu ? gpuKernels : cpuKernels).push_back(kernel);
    if (!variant.forGpu && variant.isHot) {
      ValueToValueMapTy map;
      cpuKernels.push_back(CloneFunction(kernel, map));
      cpuKernels.back()->setName(result.name + cpuV3Suffix);
    }
    return result;
  }

  /// A module of the kernels and what they use.
  std::unique_ptr<Module> moduleOf(ArrayRef<Function *> kernels) {
    SetVector<const Value *> used(kernels.begin(), kernels.end());
    for (size_t next = 0; next < used.size(); ++next) {
      const auto addOperands = [&](const User &user) {
        for (const Value *operand : user.operands())
          if (isa<Constant>(operand) && !isa<ConstantData>(operand)) used.insert(operand);
      };
      addOperands(*cast<User>(used[next]));
      if (const auto *function = dyn_cast<Function>(used[next]))
        for (const Instruction &instruction : instructions(*function)) addOperands(instruction);
    }
    ValueToValueMapTy map;
    std::unique_ptr<Module> module = CloneModule(
        *device.module, map, [&](const GlobalValue *each) { return used.contains(each); });
    for (const GlobalValue &original : device.module->global_values())
      if (!used.contains(&original)) cast<GlobalValue>(map[&original])->eraseFromParent();
    if (!options.lineTables) StripDebugInfo(*module);
    if (verifyModule(*module, &errs())) reportFatalInternalError("Offramp made an invalid kernel");
    return module;
  }

  void warnOfLimits(const CompiledRegion &region, const TargetText &openCl) {
    for (const PackagedKernel &kernel : region.kernels) {
      const std::string limit = openCl.limits.lookup(kernel.name);
      if (limit.empty()) continue;
      warn(*region.drive, placeOf(*region.region),
           "this region cannot run on opencl devices: " + limit);
      return;
    }
  }

  Module &host;
  ArrayRef<Region> regions;
  const Options &options;
  DeviceCode device;
  Optimiser optimiser;
  NestTable nests;
  std::vector<CompiledRegion> compiled;
  SmallVector<Function *> gpuKernels;
  SmallVector<Function *> cpuKernels;
};

} // namespace

ImageCompletion compileRegions(Module &module, ArrayRef<Region> regions, const Options &options) {
  if (regions.empty()) return [] {};
  return Compiler(module, regions, options).run();
}

} // namespace offramp
