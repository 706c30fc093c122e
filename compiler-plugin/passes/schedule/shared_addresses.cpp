#include "passes/schedule/shared_addresses.h"

#include "passes/analysis/subscripts.h"
#include "passes/ir/slice.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace offramp {
namespace {

class AddressSharer {
public:
  AddressSharer(Function &body, ArrayRef<Value *> moving, FunctionAnalysisManager &analyses)
      : body(body), moving(moving), loops(body, analyses),
        subscripts(loops, Subscripts::Wrapping::Symbol) {}

  /// Returns whether an address had a loaded pointer for its base.
  bool run() {
    bool followsPointers = false;
    SmallVector<std::pair<Use *, Value *>> changes;
    for (BasicBlock *block : ReversePostOrderTraversal(&body))
      for (Instruction *instruction : to_vector(make_pointer_range(*block))) {
        if (!isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) continue;
        Use *pointer = accessesOf(*instruction).front().pointer;
        const Address address = subscripts.address(*pointer);
        if (isa<AllocaInst>(address.base)) continue;
        followsPointers |= isa<LoadInst>(address.base);
        changes.emplace_back(pointer, form(*instruction, *pointer, address));
      }
    for (const auto &[pointer, value] : changes) pointer->set(value);
    return followsPointers;
  }

private:
  /// The addresses that lie a constant distance apart.
  struct Row {
    Polynomial offset;
    Instruction *firstAccess;
    Value *pointer;
    int64_t constant;
  };

  Value *form(Instruction &access, Value *own, const Address &address) {
    const int64_t constant = address.offset.value.constantTerm();
    const Polynomial offset = address.offset.value - constant;
    std::vector<Row> &rows = rowsOf[address.base];
    const Row *nearest = nullptr;
    double least = HUGE_VAL;
    for (const Row &row : rows) {
      const Polynomial distance = offset - row.offset;
      const double size =
          std::abs(distance.evaluate([](auto) { return tuning::usualSize; })) + !(distance == 0);
      if (size < least && isFixed(distance) &&
          loops.loopOf(*row.firstAccess) == loops.loopOf(access) &&
          loops.dominators().dominates(row.firstAccess, &access))
        std::tie(nearest, least) = std::pair(&row, size);
    }
    IRBuilder<> builder(&access);
    if (!nearest) {
      rows.push_back({offset, &access, own, constant});
      return own;
    }
    if (least != 0) {
      const Row next{offset, &access,
                     builder.CreatePtrAdd(nearest->pointer, bytes(offset - nearest->offset)),
                     nearest->constant};
      nearest = &rows.emplace_back(next);
    }
    return constant == nearest->constant
               ? nearest->pointer
               : builder.CreatePtrAdd(nearest->pointer,
                                      builder.getInt64(constant - nearest->constant));
  }

  bool isFixed(const Polynomial &distance) {
    return all_of(distance.symbols(), [&](Polynomial::Symbol symbol) {
      const auto [known, isNew] = fixedSymbols.try_emplace(symbol);
      if (Value *value = subscripts.meaning(symbol).value; isNew && value)
        known->second = isFunctionOf(
            value, [&](Value *leaf) { return isa<Argument>(leaf) && !is_contained(moving, leaf); });
      return known->second;
    });
  }

  Value *bytes(const Polynomial &distance) {
    for (const auto &[known, value] : distances)
      if (known == distance) return value;
    IRBuilder<> builder(&body.getEntryBlock().front());
    const auto parameters = to_vector_of<Value *>(make_pointer_range(body.args()));
    return distances.emplace_back(distance, subscripts.emit(distance, builder, parameters)).second;
  }

  Function &body;
  ArrayRef<Value *> moving;
  Loops loops;
  Subscripts subscripts;
  DenseMap<Value *, std::vector<Row>> rowsOf;
  DenseMap<Polynomial::Symbol, bool> fixedSymbols;
  std::vector<std::pair<Polynomial, Value *>> distances;
};

} // namespace

void shareAddresses(Function &body, ArrayRef<Value *> moving, Optimiser &optimiser) {
  // Rows behind pointers are seen to be equal only once the loads of those pointers have merged.
  constexpr unsigned deepestPointers = 3;
  for (unsigned round = 0; round < deepestPointers; ++round) {
    const bool followsPointers = AddressSharer(body, moving, optimiser.freshAnalyses()).run();
    optimiser.tidy(body);
    if (!followsPointers) break;
  }
}

} // namespace offramp
