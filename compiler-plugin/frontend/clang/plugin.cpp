// The entry point of the front end: reads its arguments and turns OpenACC on.
#include "frontend/clang/clause_list.h"
#include "frontend/clang/consumer.h"

#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace offramp::frontend {
namespace {

bool applyArgument(StringRef argument, Settings &settings) {
  Options &options = settings.options;
  if (argument.consume_front("cubin="))
    return !argument.getAsInteger(10, options.cubinArchitecture);
  if (argument.consume_front("default-device=")) {
    settings.defaultDevice = deviceTypeNamed(argument);
    return settings.defaultDevice != acc_device_none;
  }
  if (argument.consume_front("keep="))
    options.keepDirectory = argument;
  else if (argument.consume_front("schedule="))
    options.schedule = argument;
  else if (argument == "stages")
    options.printsStages = true;
  else if (argument == "report")
    options.report = true;
  else if (argument == "vendor-habits")
    options.vendorHabits = true;
  else if (argument == "no-ptx")
    options.emitPtx = false;
  else if (argument == "no-opencl")
    options.emitOpenCl = false;
  else if (argument == "safe-pointers")
    settings.safePointers = true;
  else
    return false;
  return true;
}

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    DiagnosticsEngine &engine = compiler.getDiagnostics();
    for (const std::string &argument : arguments)
      if (!applyArgument(argument, settings))
        engine.Report(engine.getCustomDiagID(DiagnosticsEngine::Error,
                                             "the offramp plugin has no argument '%0'"))
            << argument;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    // -fopenacc would do this too, but it prints a warning that no flag silences.
    compiler.getLangOpts().OpenACC = true;
    if (settings.options.vendorHabits && compiler.getLangOpts().CPlusPlus)
      compiler.getPreprocessor().getIdentifierTable().get("restrict", tok::kw_restrict);

    CodeGenOptions &codeGen = compiler.getCodeGenOpts();
    settings.options.hostOptimises = codeGen.OptimizationLevel > 0;
    settings.options.lineTables = codeGen.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly;
    // The passes report source lines. Tracking them emits no debug information.
    if (!settings.options.lineTables) codeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    return makeConsumer(compiler, settings);
  }

  Settings settings;
};

const FrontendPluginRegistry::Add<Action> registration("offramp", "Compiles OpenACC directives");

} // namespace
} // namespace offramp::frontend
