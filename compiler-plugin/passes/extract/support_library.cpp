#include "passes/extract/support_library.h"

#include "passes/extract/host_habits.h"
#include "passes/extract/library_calls.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace offramp {
namespace {

alignas(4) const unsigned char bitcode[] = {
#include "support_library.inc"
};

std::unique_ptr<Module> openLibrary(LLVMContext &context) {
  const StringRef bytes(reinterpret_cast<const char *>(bitcode), sizeof bitcode);
  return cantFail(getLazyBitcodeModule(MemoryBufferRef(bytes, "support library"), context));
}

} // namespace

bool isSupportFunction(StringRef name) {
  static const StringSet<> names = [] {
    LLVMContext context;
    const std::unique_ptr<Module> library = openLibrary(context);
    StringSet<> defined;
    for (const Function &function : *library)
      if (!function.isDeclaration() && !function.hasLocalLinkage())
        defined.insert(function.getName());
    return defined;
  }();
  return names.contains(name);
}

void defineSupportFunctions(Module &module) {
  const auto isWanted = [](const Function &function) {
    return function.isDeclaration() && !function.use_empty() && !function.isIntrinsic() &&
           !function.getName().starts_with("__offramp_") && isSupportFunction(function.getName());
  };
  if (none_of(module, isWanted)) return;

  SmallPtrSet<const Function *, 32> defined;
  for (const Function &function : module)
    if (!function.isDeclaration()) defined.insert(&function);

  std::unique_ptr<Module> library = openLibrary(module.getContext());
  cantFail(library->materializeMetadata());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  while (!library->named_metadata_empty())
    library->eraseNamedMetadata(&*library->named_metadata_begin());
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);

  SmallVector<Function *> added;
  for (Function &function : module)
    if (!function.isDeclaration() && !defined.contains(&function)) added.push_back(&function);
  for (Function *function : added) {
    function->setLinkage(GlobalValue::InternalLinkage);
    removeHostHabits(*function);
    rewriteLibraryCalls(*function);
  }
}

} // namespace offramp
