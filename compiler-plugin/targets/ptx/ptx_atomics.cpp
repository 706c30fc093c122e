#include "targets/ptx/ptx_atomics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace offramp {
namespace {

/// LLVM's default scope is the whole system, which is slower than the device.
void setAtomicScopes(Function &function) {
  LLVMContext &context = function.getContext();
  for (Instruction &instruction : instructions(function)) {
    if (!instruction.isAtomic()) continue;
    const SyncScope::ID scope = *getAtomicSyncScopeID(&instruction);
    if (scope == context.getOrInsertSyncScopeID("host"))
      setAtomicSyncScopeID(&instruction, SyncScope::System);
    else if (scope != context.getOrInsertSyncScopeID("block"))
      setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID("device"));
  }
}

/// The back end drops the ordering of an atomic update.
void fenceOrderedUpdates(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (!update) continue;
    const AtomicOrdering ordering = update->getOrdering();
    const AtomicOrdering strength = ordering == AtomicOrdering::SequentiallyConsistent
                                        ? ordering
                                        : AtomicOrdering::AcquireRelease;
    if (isReleaseOrStronger(ordering))
      IRBuilder<>(update).CreateFence(strength, update->getSyncScopeID());
    if (isAcquireOrStronger(ordering))
      IRBuilder<>(update->getNextNode())
          .CreateFence(AtomicOrdering::AcquireRelease, update->getSyncScopeID());
  }
}

/// PTX has no atomic update of a thread's own memory, and that needs none.
void lowerLocalUpdates(Function &function, bool isKernel, bool mayLoadLocals) {
  const auto mayBeLocal = [&](const Value *object) {
    if (isa<Constant>(object)) return false;
    return isa<Argument>(object) ? !isKernel : isa<AllocaInst>(object) || mayLoadLocals;
  };
  SmallVector<Instruction *> updates;
  for (Instruction &instruction : instructions(function)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) continue;
    const Value *address = instruction.getOperand(0);
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects, nullptr, 0);
    if (address->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GENERIC &&
        any_of(objects, mayBeLocal))
      updates.push_back(&instruction);
  }
  for (Instruction *update : updates) {
    Value *address = update->getOperand(0);
    Instruction *plain = update;
    if (!isa<AllocaInst>(getUnderlyingObject(address, 0))) {
      Instruction *yes = nullptr, *no = nullptr;
      SplitBlockAndInsertIfThenElse(
          IRBuilder<>(update).CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {address}),
          update->getIterator(), &yes, &no);
      plain = IRBuilder<>(yes).Insert(update->clone());
      BasicBlock *after = update->getParent();
      update->moveBefore(no->getIterator());
      if (!update->use_empty()) {
        PHINode *result = PHINode::Create(update->getType(), 2, "", after->begin());
        update->replaceAllUsesWith(result);
        result->addIncoming(plain, plain->getParent());
        result->addIncoming(update, update->getParent());
      }
    }
    if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(plain))
      lowerAtomicCmpXchgInst(exchange);
    else
      lowerAtomicRMWInst(cast<AtomicRMWInst>(plain));
  }
}

/// ptxas does this by itself only in a kernel with no fence. `red` sends no answer back.
void dropUnusedAtomicResults(Function &kernel) {
  auto *global = PointerType::get(kernel.getContext(), NVPTXAS::ADDRESS_SPACE_GLOBAL);
  const auto isGlobal = [](const Value *object) { return isa<Argument>(object); };
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (!update || !update->use_empty() || update->getOrdering() != AtomicOrdering::Monotonic ||
        update->getSyncScopeID() != kernel.getContext().getOrInsertSyncScopeID("device") ||
        !is_contained({AtomicRMWInst::Add, AtomicRMWInst::FAdd}, update->getOperation()))
      continue;
    Type *type = update->getType();
    const unsigned bits = type->getScalarSizeInBits();
    SmallVector<const Value *> objects;
    getUnderlyingObjects(update->getPointerOperand(), objects, nullptr, 0);
    if (type->isVectorTy() || (bits != 32 && bits != 64) || !all_of(objects, isGlobal)) continue;
    IRBuilder<> builder(update);
    Value *amount = builder.CreateBitCast(update->getValOperand(), builder.getIntNTy(bits));
    builder.CreateCall(
        InlineAsm::get(
            FunctionType::get(builder.getVoidTy(), {global, amount->getType()}, false),
            formatv("red.global.add.{0}{1} [$0], $1;", type->isIntegerTy() ? 'u' : 'f', bits).str(),
            bits == 32 ? "l,r,~{memory}" : "l,l,~{memory}", true),
        {builder.CreateAddrSpaceCast(update->getPointerOperand(), global), amount});
    update->eraseFromParent();
  }
}

/// The back end would send even an atomic or volatile load of read-only memory through the
/// non-coherent cache, and crashes on the former.
void keepOrderedLoadsCoherent(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || load->isSimple()) continue;
    load->setMetadata(LLVMContext::MD_invariant_load, nullptr);
    SmallVector<const Value *> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, 0);
    for (const Value *object : objects)
      if (const auto *parameter = dyn_cast<Argument>(object))
        function.removeParamAttr(parameter->getArgNo(), Attribute::NoAlias);
      else if (const auto *table = dyn_cast<GlobalVariable>(object))
        const_cast<GlobalVariable *>(table)->setConstant(false);
  }
}

} // namespace

void prepareAtomics(Function &function) {
  setAtomicScopes(function);
  fenceOrderedUpdates(function);
}

void finishAtomics(Function &function, bool isKernel, bool mayLoadLocals) {
  lowerLocalUpdates(function, isKernel, mayLoadLocals);
  if (isKernel) dropUnusedAtomicResults(function);
  keepOrderedLoadsCoherent(function);
}

} // namespace offramp
