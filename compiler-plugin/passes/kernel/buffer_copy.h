// The copies between an array and its buffer in shared memory, which all threads of a gang make
// together. Adjacent threads take the cells that are adjacent in the array.
#pragma once

#include "passes/ir/emitter.h"
#include "passes/schedule/staging_plan.h"

namespace offramp {

struct BufferPlace {
  /// The buffer, and the element of the array that belongs in its first cell.
  llvm::Value *shared = nullptr;
  llvm::Value *array = nullptr;
  /// With rows behind pointers: where the first row's pointer is. `array` is then an offset.
  llvm::Value *table = nullptr;
  /// For each axis: i64 bytes in the array and in the table, and the i32 iterations that exist.
  llvm::SmallVector<llvm::Value *, 4> strides, tableStrides, iterations;
};

class BufferCopy {
public:
  /// `thread` is an i32 below `threads`.
  BufferCopy(const Buffer &buffer, BufferPlace place, llvm::Value *thread, unsigned threads);

  /// The cells of one thread.
  unsigned rounds() const { return llvm::divideCeil(buffer.cells(), threads); }
  /// A cell that no iteration reads becomes 0. The rounds are taken in order.
  llvm::Value *load(Emitter &emit, unsigned round);
  void fill(Emitter &emit, unsigned round, llvm::Value *value) const;
  void storeAll(Emitter &emit);

private:
  /// A number that is the sum of a part that depends on the thread, or null, and a constant.
  struct Index {
    llvm::Value *own = nullptr;
    int64_t constant = 0;
  };
  using Cell = llvm::SmallVector<Index, 4>;

  Cell cellOf(Emitter &emit, unsigned round) const;
  llvm::Value *isWithin(Emitter &emit, const Cell &cell, llvm::ArrayRef<Buffer::Box> boxes) const;
  llvm::Value *offsetOf(Emitter &emit, const Cell &cell,
                        llvm::ArrayRef<llvm::Value *> strides) const;
  llvm::Value *inBuffer(Emitter &emit, const Cell &cell) const;
  /// Calls `access` with the cell's address in the array, if it lies in one of the boxes.
  void inArray(Emitter &emit, unsigned round, llvm::ArrayRef<Buffer::Box> boxes,
               llvm::function_ref<void(llvm::Value *)> access);

  const Buffer &buffer;
  const BufferPlace place;
  llvm::Value *thread;
  const unsigned threads;
  llvm::Type *element;
  /// Of the round before.
  llvm::Value *address = nullptr;
};

} // namespace offramp
