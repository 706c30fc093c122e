// The loops of a nest that holds no other nest, with the sequential loops inside it, and each of
// its accesses as a function of their iteration numbers.
//
// Accesses that differ only by constant numbers of iterations, or by a place within a record, form
// a reference group. Those numbers are the distances at which one reuses or depends on another:
//
//     u[j-1][i], u[j][i+1], u[j][i]   ->   strides (8n, 8), shifts (-1, 0), (0, 1), (0, 0)
//     p[i].x, p[i].z                  ->   stride 24, fields 0 and 16
#pragma once

#include "passes/analysis/subscripts.h"
#include "passes/analysis/variation.h"
#include "passes/plan/nest.h"
#include <deque>

namespace offramp {

struct TreeLoop {
  LoopLabel label;
  /// Null for the nest's own loops, which come first.
  llvm::Loop *loop = nullptr;
  /// The sequential loop around a sequential loop.
  std::optional<unsigned> parent;
  std::optional<uint64_t> count;
  Polynomial::Symbol counter = 0;
  /// It is counted, and all iterations of the nest run it equally often.
  bool isUniform = true;
  /// Some pass through the code around it may leave it out.
  bool isConditional = false;
};

struct Reference {
  Access access;
  /// In iterations of each loop, and in bytes.
  llvm::SmallVector<int64_t, 4> shift;
  int64_t field = 0;
  /// Some iteration of the loop around it may leave it out.
  bool isConditional = false;
};

struct ReferenceGroup {
  /// For rows behind pointers this is the table, and the rows count as lying far apart.
  llvm::Value *base = nullptr;
  bool hasRowPointers = false;
  int64_t size = 0;
  /// The sequential loop that holds the accesses.
  std::optional<unsigned> loop;
  /// Bytes from one iteration of each loop to the next; nothing where that is irregular.
  llvm::SmallVector<std::optional<Polynomial>, 4> strides;
  /// The same where subscripts are not clamped and do not wrap around.
  llvm::SmallVector<std::optional<Polynomial>, 4> usualStrides;
  /// Its members there, with those of later groups that then become part of it and so have none.
  llvm::SmallVector<Reference, 0> usualMembers;
  Polynomial rest;
  llvm::SmallVector<Reference, 0> members;
  llvm::SmallVector<Polynomial, 0> provisos;

  bool movesAlong(unsigned each) const { return strides[each] != Polynomial(0); }
  bool reads() const;
  bool writes() const;
  /// A stride with usual values in place of the unknown ones.
  double usualStride(unsigned each) const;
  /// The least and the greatest shift along a loop, and the same of the fields.
  std::pair<int64_t, int64_t> shifts(unsigned each) const;
  std::pair<int64_t, int64_t> fields() const;
};

class LoopTree {
public:
  /// `body` is the nest's body or a copy of it, and `call` stands for the nest.
  LoopTree(llvm::Function &body, const Nest &nest, const llvm::CallInst &call);

  llvm::Function &body;
  const Nest &nest;
  std::vector<TreeLoop> loops;
  std::vector<ReferenceGroup> groups;

  Loops &facts() const { return *loopFacts; }
  Subscripts &subscripts() const { return *addresses; }
  /// Bit d is set if the value may change along the nest's loop d.
  unsigned variationOf(const llvm::Value *value) const;
  /// Whether a gang's threads can take iterations of the body in step, and whether one thread can
  /// take several so.
  bool canTile() const { return isTileable; }
  bool canJam() const { return isTileable && !hasDynamicLocals; }
  /// Whether a sequential loop moves a window over elements that the nest's other iterations read
  /// too.
  bool slides(const ReferenceGroup &group, unsigned loop) const;
  std::optional<unsigned> loopAround(const llvm::Instruction &instruction) const;
  /// Whether the access is to a local, a constant or a reduction's copy. Those have no group.
  bool isLocal(const Access &access) const;
  /// Whether something in the body may write what `access` touches.
  bool mayBeWritten(const Access &access) const;

private:
  void addLoops(const llvm::CallInst &call);
  bool isConditional(const llvm::BasicBlock &block, const llvm::Loop *around) const;
  bool changesAlong(llvm::Value *value, unsigned loop) const;
  std::optional<Polynomial> strideOf(const Address &address, const Subscripts &subscripts,
                                     unsigned loop, const Access &access) const;
  /// A group with the access as its only member.
  ReferenceGroup groupOf(const Access &access, Subscripts &subscripts) const;
  void guessStrides(Subscripts guesses);
  void addReference(const Access &access);

  llvm::FunctionAnalysisManager analyses;
  std::unique_ptr<Loops> loopFacts;
  std::unique_ptr<Subscripts> addresses;
  llvm::PostDominatorTree postDominators;
  std::deque<Variation> variations;
  std::optional<Variation> ofCopies;
  llvm::SmallVector<Access, 0> writes;
  bool isTileable = true;
  bool hasDynamicLocals = false;
};

} // namespace offramp
