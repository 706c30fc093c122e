#include "passes/launch/package.h"

#include "contract/attributes.h"
#include "passes/arguments/entry.h"
#include "passes/ir/functions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Nothing for the parameters that place a CPU's gang.
std::optional<offramp_parameter> sourceOf(const Argument &parameter,
                                          const VersionRequest &request) {
  const unsigned position = parameter.getArgNo();
  const unsigned carry = request.entry.arg_size();
  const unsigned hidden = parameter.getParent()->arg_size() - HiddenParameterCount;
  if (position < request.arguments.wordCount()) {
    if (!parameter.getType()->isPointerTy()) return {{OFFRAMP_PARAMETER_WORD, position}};
    return {{OFFRAMP_PARAMETER_ARGUMENT, request.arguments.startingAt(position).value_or(0)}};
  }
  if (position < carry) return {{OFFRAMP_PARAMETER_STATUS, 0}};
  if (position == carry) return {{OFFRAMP_PARAMETER_CARRY, 0}};
  if (position < hidden) return {{OFFRAMP_PARAMETER_EXTRA, position - carry - 1}};
  switch (position - hidden) {
  case ScratchParameter: return {{OFFRAMP_PARAMETER_SCRATCH, 0}};
  case StripParameter: return {{OFFRAMP_PARAMETER_STRIP, 0}};
  case DoneParameter: return {{OFFRAMP_PARAMETER_DONE, 0}};
  case WindowBeginParameter: return {{OFFRAMP_PARAMETER_EXTRA, hidden - carry - 1}};
  case WindowSizeParameter: return {{OFFRAMP_PARAMETER_EXTRA, hidden - carry}};
  default: return std::nullopt;
  }
}

/// The kernel's code has come from many functions; gives its lines one scope again.
void adoptLocations(Function &kernel, const Place &place) {
  LLVMContext &context = kernel.getContext();
  const auto units = kernel.getParent()->debug_compile_units();
  if (units.empty()) {
    stripDebugInfo(kernel);
    return;
  }
  auto *file = DIFile::get(context, place.file, (*units.begin())->getDirectory());
  auto *type =
      DISubroutineType::get(context, DINode::FlagZero, 0, MDTuple::get(context, {nullptr}));
  auto *whole = DISubprogram::getDistinct(context, file, kernel.getName(), "", file, place.line,
                                          type, place.line, nullptr, 0, 0, DINode::FlagZero,
                                          DISubprogram::SPFlagDefinition, *units.begin());
  kernel.setSubprogram(whole);
  const auto adopt = [&](const DILocation *old) {
    if (!old) return DILocation::get(context, place.line, 0, whole);
    return DILocation::get(context, old->getLine(), old->getColumn(),
                           DILexicalBlockFile::get(context, whole, old->getFile(), 0));
  };
  for (Instruction &instruction : instructions(kernel)) {
    instruction.setDebugLoc(adopt(instruction.getDebugLoc()));
    updateLoopMetadataDebugLocations(instruction, [&](Metadata *operand) -> Metadata * {
      const auto *old = dyn_cast_or_null<DILocation>(operand);
      return old ? adopt(old) : operand;
    });
  }
}

} // namespace

SmallVector<offramp_parameter> packageKernel(const Variant &variant, StringRef name,
                                             const VersionRequest &request) {
  Function &scheduled = *variant.kernel.function;
  request.optimiser.tidy(scheduled);
  if (variant.forGpu && readOldValuesFromParameters(scheduled, request.arguments))
    request.optimiser.tidy(scheduled);

  IRBuilder<> builder(scheduled.getContext());
  Type *pointer = builder.getPtrTy();
  SmallVector<offramp_parameter> sources;
  SmallVector<Argument *> used;
  SmallVector<Type *> types;
  for (Argument &parameter : scheduled.args())
    if (const auto source = sourceOf(parameter, request); source && !parameter.use_empty()) {
      sources.push_back(*source);
      used.push_back(&parameter);
      const bool isAddress =
          parameter.getType()->isPointerTy() && source->kind != OFFRAMP_PARAMETER_EXTRA;
      types.push_back(isAddress ? pointer : builder.getInt64Ty());
    }
  Function &kernel = *createFunction(
      *scheduled.getParent(), variant.forGpu ? types : SmallVector<Type *>(3, pointer), name);
  kernel.setLinkage(GlobalValue::ExternalLinkage);
  kernel.setDoesNotThrow();
  kernel.addFnAttr(
      kernelAttribute,
      utostr(std::min(maxGangThreads, variant.kernel.maxLanes * variant.kernel.maxWorkers)));
  if (variant.kernel.wishes.wantsRegisters) kernel.addFnAttr(manyLoadsAttribute);
  if (variant.isRare && !variant.forGpu) compileQuickly(kernel);
  if (variant.flags & OFFRAMP_KERNEL_FIXED_BLOCK) kernel.addFnAttr(fixedBlockAttribute);
  builder.SetInsertPoint(&kernel.getEntryBlock());

  auto operands = map_to_vector(scheduled.args(), [](Argument &parameter) -> Value * {
    return PoisonValue::get(parameter.getType());
  });
  SmallVector<Value *> words;
  if (variant.forGpu) {
    for (const auto [own, parameter] : zip(kernel.args(), used)) {
      words.push_back(&own);
      own.setName(parameter->getName());
      // As attributes of the kernel itself they say the most to a GPU's compiler.
      for (const auto kind : {Attribute::NoAlias, Attribute::ReadOnly})
        if (parameter->hasAttribute(kind)) own.addAttr(kind);
      parameter->removeAttr(Attribute::NoAlias);
    }
  } else {
    words = loadWords(builder, kernel.getArg(0), types, types.size());
    const SmallVector<Type *> triple(3, builder.getInt64Ty());
    copy(concat<Value *const>(loadWords(builder, kernel.getArg(1), triple, 3),
                              loadWords(builder, kernel.getArg(2), triple, 3)),
         operands.begin() + variant.kernel.hidden(PlaceParameters)->getArgNo());
  }
  for (const auto [parameter, word] : zip(used, words))
    operands[parameter->getArgNo()] = fromWord(builder, word, parameter->getType());
  CallInst *call = builder.CreateCall(&scheduled, operands);
  builder.CreateRetVoid();
  InlineFunctionInfo inlined;
  InlineFunction(*call, inlined, false, nullptr, false);
  if (request.options.lineTables) adoptLocations(kernel, variant.place);
  return sources;
}

} // namespace offramp
