#include "pipeline/link/deferral.h"

#include "contract/attributes.h"
#include "contract/report.h"
#include "passes/extract/device_code.h"
#include "passes/extract/library_calls.h"
#include "pipeline/link/call_targets.h"
#include "pipeline/link/link_unit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace offramp {
namespace {

StringRef boundName(const Function &function) {
  return function.getFnAttribute(bindAttribute).getValueAsString();
}

/// The name of a routine that `body` reaches and this module does not define, or nothing.
/// `mayBeOwn` is set if it reaches one that is the library's unless another file defines it.
StringRef findForeignRoutine(const Function &body, bool &mayBeOwn) {
  SetVector<const User *> reached;
  reached.insert(&body);
  const auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(operand))
        reached.insert(cast<User>(operand));
  };
  for (size_t i = 0; i < reached.size(); ++i) {
    const auto *function = dyn_cast<Function>(reached[i]);
    if (!function) {
      const auto *global = dyn_cast<GlobalVariable>(reached[i]);
      if (!global || global->isConstant()) addOperands(*reached[i]);
      continue;
    }
    const bool isRoutine = function->hasFnAttribute(routineAttribute);
    if (const StringRef bound = boundName(*function); !bound.empty()) {
      function = body.getParent()->getFunction(bound);
      if (!function) return bound;
    }
    mayBeOwn |= mayBeProgramsOwn(*function);
    if (function->isDeclaration() && isRoutine && !isLibraryFunction(*function))
      return function->getName();
    for (const Instruction &instruction : instructions(function)) addOperands(instruction);
  }
  return {};
}

/// An inline function needs no export, as each file that calls it has a copy.
bool isExported(const GlobalValue &value) {
  return !value.isDeclaration() && !value.isDiscardableIfUnused();
}

SetVector<Function *> findExportedRoutines(Module &module) {
  SetVector<Function *> routines;
  for (Function &function : module) {
    if (!function.hasFnAttribute(routineAttribute)) continue;
    if (isExported(function)) routines.insert(&function);
    Function *bound = module.getFunction(boundName(function));
    if (bound && isExported(*bound)) routines.insert(bound);
  }
  return routines;
}

/// Differs between the objects of a link, even those made from one source file.
std::string uniqueSuffix(const Module &host, const Module &device) {
  std::string identity = host.getSourceFileName() + utostr(StructuralHash(device, true));
  for (const GlobalValue &value : host.global_values())
    if (!value.isDeclaration()) identity += value.getName();
  return "." + utohexstr(xxh3_64bits(identity), true);
}

/// Gives the device's definition of each routine every name that the host has for it.
void exportRoutines(Module &host, ArrayRef<Function *> routines, DeviceCode &code) {
  for (Function *root : code.roots)
    if (!root->isDeclaration()) root->setLinkage(GlobalValue::InternalLinkage);
  const auto exportAs = [&](const GlobalValue &original, Function *clone) {
    if (clone->isDeclaration()) return;
    if (clone->getName() == original.getName())
      clone->setLinkage(original.getLinkage());
    else if (!code.module->getNamedValue(original.getName()))
      GlobalAlias::create(original.getLinkage(), original.getName(), clone);
  };
  DenseMap<const GlobalObject *, Function *> clones;
  for (const auto [routine, clone] : zip(routines, code.roots)) {
    exportAs(*routine, clone);
    clones[routine] = clone;
  }
  for (const GlobalAlias &alias : host.aliases())
    if (Function *clone = clones.lookup(alias.getAliaseeObject()); clone && isExported(alias))
      exportAs(alias, clone);
}

/// The object that offramp-link makes takes the address of each variable that device code uses.
void exposeGlobals(Module &host, DeviceCode &code, StringRef suffix) {
  SmallVector<GlobalValue *> kept;
  for (GlobalVariable &declaration : code.module->globals()) {
    GlobalVariable *global = code.hostGlobals.lookup(&declaration);
    if (!global || global->isDeclarationForLinker()) continue;
    kept.push_back(global);
    if (!global->hasLocalLinkage()) continue;
    GlobalAlias *alias = GlobalAlias::create(GlobalValue::ExternalLinkage,
                                             "offramp." + global->getName() + suffix, global);
    alias->setVisibility(GlobalValue::HiddenVisibility);
    declaration.addAttribute(sourceNameAttribute, global->getName());
    declaration.setName(alias->getName());
  }
  if (!kept.empty()) appendToCompilerUsed(host, kept);
}

/// An undefined symbol draws in the archive member of a routine that only devices call. With no
/// relocation, it is no error if it stays undefined.
void requestRoutines(Module &host, const Module &device) {
  for (const Function &function : device)
    if (function.isDeclaration() && function.hasFnAttribute(routineAttribute) &&
        !isLibraryFunction(function) && !function.getName().contains('"'))
      host.appendModuleInlineAsm((".globl \"" + function.getName() + "\"").str());
}

/// See linked.c.
void demandOfframpLink(Module &host) {
  auto *proof = new GlobalVariable(host, Type::getInt8Ty(host.getContext()), true,
                                   GlobalValue::ExternalLinkage, nullptr,
                                   "link_this_openacc_program_with_offramp_cc");
  proof->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(host, new GlobalVariable(host, proof->getType(), true, GlobalValue::PrivateLinkage,
                                        proof, "offramp.needs_link"));
}

void embed(Module &host, StringRef unit) {
  Constant *bytes = ConstantDataArray::getString(host.getContext(), unit, false);
  auto *global = new GlobalVariable(host, bytes->getType(), true, GlobalValue::PrivateLinkage,
                                    bytes, "offramp.unit");
  global->setSection(linkSection);
  global->setAlignment(Align(8));
  // This also keeps it from --gc-sections.
  appendToUsed(host, global);
}

} // namespace

std::vector<Region> deferRegions(Module &module, ArrayRef<Region> regions, const Options &options) {
  const bool hasRoutines =
      any_of(module, [](const Function &each) { return each.hasFnAttribute(routineAttribute); });
  const SetVector<Function *> routines = findExportedRoutines(module);
  std::vector<Function *> roots(routines.begin(), routines.end());
  std::vector<Region> now;
  std::vector<Region> deferred;
  SmallVector<FunctionType *> openCalls;
  for (const Region &region : regions) {
    bool mayBeOwn = false;
    const StringRef routine = hasRoutines ? findForeignRoutine(*region.body, mayBeOwn) : "";
    const SmallVector<FunctionType *> own = findOpenCalls(*region.body, options);
    append_range(openCalls, own);
    if (routine.empty()) now.push_back(region);
    if (routine.empty() && own.empty() && !mayBeOwn) continue;
    deferred.emplace_back(region).hasOwnCode = routine.empty();
    roots.push_back(region.body);
    if (routine.empty()) continue;
    report(*region.body, {region.file, region.line, region.column},
           "compiled when the program is linked, as '" + userName(routine) + "' is in another file",
           options);
  }
  Function *targets = options.isFortran ? nullptr : listCallTargets(module, openCalls);
  if (targets) roots.push_back(targets);
  if (roots.empty()) return now;

  DeviceCode code = extractDeviceCode(module, roots, options, IndirectCalls::Keep);
  if (targets) targets->eraseFromParent();
  const std::string suffix = uniqueSuffix(module, *code.module);
  exportRoutines(module, routines.getArrayRef(), code);
  exposeGlobals(module, code, suffix);
  if (targets) code.roots.back()->setName("offramp.targets" + suffix);
  if (targets) code.roots.back()->setLinkage(GlobalValue::WeakAnyLinkage);
  if (!options.isFortran) linkTargetsToHost(module, *code.module, suffix);
  requestRoutines(module, *code.module);
  for (const auto [index, region] : enumerate(deferred)) {
    Function *clone = code.roots[routines.size() + index];
    // The region's code for the CPU is compiled for the processor that its file was.
    for (const StringRef name : {"target-cpu", "target-features", "tune-cpu"})
      if (region.body->hasFnAttribute(name)) clone->addFnAttr(region.body->getFnAttribute(name));
    region.body = clone;
    region.body->setName("offramp.body." + Twine(index) + suffix);
    region.body->setLinkage(GlobalValue::ExternalLinkage);
    region.code->setName("offramp.code." + Twine(index) + suffix);
    region.code->setLinkage(GlobalValue::ExternalWeakLinkage);
  }
  if (!all_of(deferred, std::mem_fn(&Region::hasOwnCode))) demandOfframpLink(module);
  embed(module, storeUnit(*code.module, deferred, options));
  return now;
}

} // namespace offramp
