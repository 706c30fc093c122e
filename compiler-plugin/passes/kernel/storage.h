// Homes for the objects that gangs, workers and lanes have to themselves.
#pragma once

#include "passes/kernel/threads.h"

#include <array>

namespace offramp {

/// One object for each team of a kind, side by side.
struct TeamArray {
  llvm::Value *base = nullptr;
  llvm::Value *stride = nullptr;

  llvm::Value *at(Emitter &emit, llvm::Value *globalIndex) const {
    return emit.CreatePtrAdd(base, emit.CreateMul(globalIndex, stride));
  }
};

class Storage {
public:
  /// `start` is an instruction that comes before all of the kernel's own.
  Storage(const Threads &threads, llvm::Value *scratch, llvm::Instruction *start);

  /// In the launch's scratch memory. Reports an error at `place` unless `bytes` is known at launch.
  TeamArray reserve(Team team, llvm::Value *bytes, const Place &place);
  /// Moves the kernel's locals that are shared or large to shared or scratch memory. The threads'
  /// own arrays go to `launchShared`, the shared memory that is sized at launch, if that is given.
  void placeLocals(const Place &place, llvm::Value *launchShared);
  /// What each thread needs of that memory.
  llvm::Value *sharedBytesPerThread() const { return threadBytes; }

  /// A counter that is zero when a kernel starts, and must be so when it ends.
  llvm::Value *ticket() const { return scratch; }
  /// What has been reserved for each team of the kind, as a function of the parameters.
  llvm::Value *bytesFor(Team team) const { return totals[static_cast<size_t>(team)]; }
  bool isUsed() const { return used; }
  /// The scratch holds nothing of a lane but its private arrays.
  bool holdsOnlyPrivates() const { return onlyPrivates; }
  bool hasFailed() const { return failed; }

private:
  llvm::Value *homeFor(llvm::AllocaInst &local, Team team, bool isRepeated, const Place &place);

  llvm::Value *inSharedMemory(llvm::AllocaInst &local, llvm::Value *launchShared);

  const Threads &threads;
  llvm::Value *scratch;
  llvm::Instruction *start;
  llvm::Value *next;
  std::array<llvm::Value *, 3> totals{};
  uint64_t sharedBytes = 0;
  bool used = false;
  llvm::Value *threadBytes;
  bool onlyPrivates = true;
  bool failed = false;
};

} // namespace offramp
