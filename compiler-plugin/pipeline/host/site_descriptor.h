// The static descriptors of a directive, and the values that go with them (offramp/abi.h).
#pragma once

#include "contract/descriptions.h"

#include <llvm/IR/IRBuilder.h>

namespace offramp {

class SiteDescriptor {
public:
  explicit SiteDescriptor(llvm::CallBase &marker);

  /// An offramp_site.
  llvm::Constant *site();
  /// An offramp_compute_site.
  llvm::Constant *computeSite(const Region &region, llvm::Function *hostVersion);

  /// These consume the marker's arguments, so they are called in this order. The pointers are null
  /// if the directive has no such clauses.
  llvm::Value *takeItemValues();
  llvm::Value *takeOrder();
  llvm::Value *takeOptions();
  llvm::Value *take() { return marker.getArgOperand(next++); }
  llvm::Value *takeInt32() { return builder.CreateTrunc(take(), builder.getInt32Ty()); }
  bool hasMore() const { return next < marker.arg_size(); }

  /// Stores `values` one after another in a new local, and returns its address.
  llvm::Value *spill(llvm::ArrayRef<llvm::Value *> values, const llvm::Twine &name);
  llvm::CallInst *call(llvm::StringRef name, llvm::Type *result,
                       llvm::ArrayRef<llvm::Value *> arguments);

  const SiteDescription description;
  llvm::IRBuilder<> builder;

private:
  llvm::Constant *siteFields();
  llvm::Constant *global(llvm::Constant *value, const llvm::Twine &name);
  llvm::Constant *table(llvm::ArrayRef<llvm::Constant *> rows, const llvm::Twine &name);
  llvm::Constant *text(const std::string &value);
  llvm::Constant *null() { return llvm::ConstantPointerNull::get(builder.getPtrTy()); }

  llvm::CallBase &marker;
  llvm::Module &module;
  unsigned next;
};

} // namespace offramp
