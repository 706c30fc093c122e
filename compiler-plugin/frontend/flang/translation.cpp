#include "frontend/flang/translation.h"

#include "frontend/flang/arrays/array_syntax.h"
#include "frontend/flang/arrays/intrinsics.h"
#include "frontend/flang/lowering/constructs.h"
#include "frontend/flang/lowering/declarations.h"
#include "frontend/flang/source/dialects.h"

#include <flang/Optimizer/Transforms/Passes.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <mlir/Pass/PassManager.h>

using namespace mlir;

namespace offramp::flang {
namespace {

llvm::cl::list<std::string> arguments("offramp", llvm::cl::desc("An argument of Offramp's plugin"));

Settings readSettings() {
  Settings settings;
  for (const std::string &argument : arguments)
    if (!settings.apply(argument))
      llvm::reportFatalUsageError(llvm::Twine("the offramp plugin has no argument '") + argument +
                                  "'");
  return settings;
}

/// Null unless the statement is of another way to program a GPU.
const char *refusalOf(StringRef statement, const Settings &settings) {
  if (isCudaFortran(statement))
    return "this is CUDA Fortran, which Offramp does not compile. Use OpenACC directives, or call "
           "CUDA C through bind(c) interfaces";
  // Directives that only declare or move data do no harm when there is no target region.
  if (statement = statement.ltrim();
      settings.refusesOmpTarget && statement.consume_front("!$omp") &&
      (statement = statement.ltrim()).consume_front("target") &&
      llvm::none_of(std::array{"data", "enter", "exit", "update"},
                    [&](StringRef word) { return statement.ltrim().starts_with(word); }))
    return "OpenMP's target regions are not offloaded. Use OpenACC directives, or replace "
           "-mp=gpu by -mp to run this on the host";
  return nullptr;
}

/// The regions, the routines, and what they call in this file. What they call in another is
/// taken for a routine, which the link then finds or misses.
llvm::SetVector<Operation *> findDeviceCode(Unit &unit) {
  llvm::SetVector<Operation *> functions(unit.regions.begin(), unit.regions.end());
  functions.insert_range(llvm::make_first_range(unit.routines));
  const SymbolTable symbols(unit.module);
  const auto add = [&](SymbolRefAttr name) {
    if (auto function = symbols.lookup<func::FuncOp>(name.getRootReference()))
      functions.insert(function);
  };
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->walk([&](Operation *each) {
      if (auto call = dyn_cast<fir::CallOp>(each); call && call.getCallee()) add(*call.getCallee());
      if (auto call = dyn_cast<fir::DispatchOp>(each))
        for (fir::TypeInfoOp type : unit.module.getOps<fir::TypeInfoOp>())
          type.walk([&](fir::DTEntryOp binding) {
            if (binding.getMethod() == call.getMethod()) add(binding.getProc());
          });
    });
  functions.remove_if([&](Operation *each) {
    auto function = cast<func::FuncOp>(each);
    const StringRef name = function.getName();
    const bool isUsers =
        name.starts_with("_Q") || (fir::hasBindcAttr(each) && !name.starts_with("acc_"));
    if (function.isDeclaration() && isUsers) unit.routines.try_emplace(each);
    return function.isDeclaration();
  });
  return functions;
}

/// The callee gets a copy of the object's descriptor. LLVM then sees that no call changes the type
/// in the original, and makes the call a direct one.
void protectDynamicType(fir::DispatchOp call) {
  const std::optional<uint32_t> position = call.getPassArgPos();
  if (!position) return;
  OpOperand &object = call.getArgsMutable()[*position];
  if (isa<fir::BaseBoxType>(object.get().getType()))
    object.set(Emitter(call).make<fir::ReboxOp>(object.get().getType(), object.get(), mlir::Value(),
                                                mlir::Value()));
}

/// Flang puts automatic arrays on the stack, which programs written for gfortran or NVIDIA's
/// compiler overflow. -fstack-arrays moves them back.
bool moveAutomaticArraysToHeap(ModuleOp module, const llvm::SetVector<Operation *> &deviceCode) {
  auto passes = PassManager::on<func::FuncOp>(module.getContext());
  passes.enableVerifier(false);
  passes.addPass(fir::createMemoryAllocationOpt({.dynamicArrayOnHeap = true}));
  return llvm::all_of(module.getOps<func::FuncOp>(), [&](func::FuncOp function) {
    const auto isAutomatic = [](fir::AllocaOp each) { return each.hasShapeOperands(); };
    return deviceCode.contains(function) ||
           llvm::none_of(function.getOps<fir::AllocaOp>(), isAutomatic) ||
           succeeded(passes.run(function));
  });
}

} // namespace

struct Translation::State {
  Settings settings = readSettings();
  Diagnostics diagnostics;
  RewrittenSource source;
};

Translation::Translation() : state(std::make_unique<State>()) {}
Translation::~Translation() = default;

bool needsRewriting(const std::string &text) {
  const Settings settings = readSettings();
  return StringRef(text).contains("!$acc") ||
         (settings.offloadsConcurrent && StringRef(text).contains("concurrent")) ||
         llvm::any_of(llvm::split(text, '\n'),
                      [&](StringRef line) { return refusalOf(line, settings); });
}

bool isLenient() { return readSettings().options.vendorHabits; }

std::optional<std::string> Translation::rewrite(const std::vector<SourceLine> &lines) {
  for (const SourceLine &line : lines)
    if (const char *refusal = refusalOf(line.text, state->settings)) {
      state->diagnostics.error({line.file, line.number, 1}, refusal);
      return std::nullopt;
    }
  state->source = rewriteSource(lines, state->settings.offloadsConcurrent, state->diagnostics);
  if (state->diagnostics.hasErrors) return std::nullopt;
  return state->source.text;
}

bool Translation::lower(ModuleOp module, const Context &context) {
  Settings &settings = state->settings;
  settings.options.isFortran = true;
  settings.options.hostOptimises = context.optimises;
  settings.options.lineTables = context.hasDebugInfo;
  if (state->source.text.empty() && context.declared.empty() && !settings.concernEveryFile()) {
    rebaseShiftedArrays(module);
    return moveAutomaticArraysToHeap(module, {});
  }

  Unit unit{module, state->source, settings, context, state->diagnostics};
  for (func::FuncOp function : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (function.getName().contains("_acc_declare_")) function.erase();
  findRoutines(unit);
  for (const func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    Procedure procedure(unit, function);
    lowerDeclares(procedure);
    lowerConstructs(procedure);
  }
  if (unit.diagnostics.hasErrors) return false;
  const llvm::SetVector<Operation *> deviceCode = findDeviceCode(unit);
  for (Operation *function : deviceCode) function->walk(protectDynamicType);
  for (const func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (!deviceCode.contains(function)) mapReallocations(unit, function);
  defineConstructor(unit);
  if (unit.diagnostics.hasErrors) return false;
  rebaseShiftedArrays(module);
  return moveAutomaticArraysToHeap(module, deviceCode) &&
         (deviceCode.empty() || expandArraySyntax(module, deviceCode.getArrayRef()));
}

} // namespace offramp::flang
