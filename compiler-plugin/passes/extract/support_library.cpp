#include "passes/extract/support_library.h"

#include "passes/extract/host_habits.h"
#include "passes/extract/library_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace offramp {
namespace {

// The two differ in how they pass complex numbers and structs.
alignas(4) const unsigned char forX86[] = {
#include "support_library_x86_64.inc"
};
alignas(4) const unsigned char forArm[] = {
#include "support_library_aarch64.inc"
};

std::unique_ptr<Module> openLibrary(LLVMContext &context, const Triple &triple) {
  const StringRef bytes = toStringRef(triple.isAArch64() ? ArrayRef(forArm) : ArrayRef(forX86));
  return cantFail(getLazyBitcodeModule(MemoryBufferRef(bytes, "support library"), context));
}

} // namespace

bool isSupportFunction(StringRef name) {
  static const StringSet<> names = [] {
    LLVMContext context;
    const std::unique_ptr<Module> library = openLibrary(context, Triple());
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
  // The linker would define these too.
  SmallVector<std::pair<Function *, std::string>> undecided;
  for (Function &function : module)
    if (function.hasFnAttribute(undecidedAttribute))
      undecided.emplace_back(&function, function.getName());
  for (Function *function : make_first_range(undecided)) function->setName("offramp.undecided");

  SmallPtrSet<const Function *, 32> defined;
  for (const Function &function : module)
    if (!function.isDeclaration()) defined.insert(&function);

  std::unique_ptr<Module> library = openLibrary(module.getContext(), module.getTargetTriple());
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
  for (const auto &[function, name] : undecided) {
    if (Function *ours = module.getFunction(name); ours && ours->isDeclaration()) {
      ours->replaceAllUsesWith(function);
      ours->eraseFromParent();
    } else if (ours) {
      ours->setName(name + ".library");
    }
    function->setName(name);
  }
}

} // namespace offramp
