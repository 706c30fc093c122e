#include "targets/background_job.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

using namespace llvm;

namespace offramp {
namespace {

void collectError(const DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream text(static_cast<std::vector<std::string> *>(errors)->emplace_back());
  DiagnosticPrinterRawOStream printer(text);
  diagnostic->print(printer);
}

} // namespace

BackgroundJob::BackgroundJob(const Target &target, const Module &kernels, Options options)
    : target(target), options(std::move(options)) {
  constexpr std::optional<unsigned> stackBytes = 8 << 20; // what Clang wants for itself
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(kernels, stream, true);
  worker = thread(stackBytes, [this] { run(); });
}

BackgroundJob::~BackgroundJob() {
  if (worker.joinable()) worker.join();
}

void BackgroundJob::run() {
  LLVMContext context;
  context.setDiagnosticHandlerCallBack(collectError, &errors);
  Expected<std::unique_ptr<Module>> kernels = parseBitcodeFile({bitcode, "kernels"}, context);
  if (!kernels) return errors.push_back(toString(kernels.takeError()));
  result = target.emit(std::move(*kernels), nullptr, options);
}

TargetCode BackgroundJob::finish(LLVMContext &context) {
  worker.join();
  for (const std::string &error : errors) context.emitError(error);
  return std::move(result);
}

} // namespace offramp
