// An IRBuilder that also writes structured control flow.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace offramp {

/// Always stands before an instruction. A callback leaves it where its code ends.
class Emitter : public llvm::IRBuilder<> {
public:
  using Body = llvm::function_ref<void()>;
  using Properties = llvm::ArrayRef<llvm::Metadata *>;

  /// A mutable value, which SROA later takes out of memory.
  class Variable {
  public:
    Variable(Emitter &emitter, llvm::Value *initial, const llvm::Twine &name = "");
    llvm::Value *get() const { return emitter->CreateLoad(home->getAllocatedType(), home); }
    void set(llvm::Value *value) const { emitter->CreateStore(value, home); }

  private:
    Emitter *emitter;
    llvm::AllocaInst *home;
  };

  explicit Emitter(llvm::Instruction *before) : llvm::IRBuilder<>(before) {}

  llvm::Module &module() const { return *GetInsertBlock()->getModule(); }
  llvm::AllocaInst *local(llvm::Type *type);
  /// An array in the gang's shared memory.
  llvm::Value *shared(llvm::Type *element, uint64_t count);

  void ifThen(llvm::Value *condition, Body then, Body otherwise = nullptr);
  void returnIf(llvm::Value *condition);
  /// `properties` go into the loop's llvm.loop metadata.
  void whileLoop(llvm::function_ref<llvm::Value *()> condition, Body body,
                 Properties properties = {});
  /// Unsigned, and `end + step` must not wrap.
  void forRange(llvm::Value *begin, llvm::Value *end, llvm::Value *step,
                llvm::function_ref<void(llvm::Value *)> body, Properties properties = {});

  /// The llvm.loop metadata of a loop with these properties.
  llvm::MDNode *loopIdentity(Properties properties);
  /// A loop property that unrolls by `count`; 1 forbids it.
  llvm::Metadata *unroll(unsigned count);
  llvm::Metadata *loopOption(llvm::StringRef name, unsigned value);
  llvm::Value *word(llvm::Value *value) { return CreateZExtOrTrunc(value, getInt64Ty()); }
  llvm::Value *min(llvm::Value *a, llvm::Value *b) {
    return CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b);
  }
  llvm::Value *divideUp(llvm::Value *a, llvm::Value *b);
};

} // namespace offramp
