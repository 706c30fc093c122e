// The markers of docs/markers.md, as the passes read them.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <string>

namespace offramp {

namespace marker {
inline constexpr llvm::StringLiteral loop = "__offramp_loop";
inline constexpr llvm::StringLiteral reduction = "__offramp_reduction";
inline constexpr llvm::StringLiteral fresh = "__offramp_fresh";
inline constexpr llvm::StringLiteral cache = "__offramp_cache";
inline constexpr llvm::StringLiteral seq = "__offramp_seq";

/// Operands of the loop marker and of the reduction marker, after their descriptions.
enum : uint8_t { loopCounter = 1, loopCount = 2, loopReductions = 3 };
enum : uint8_t { reductionFirst = 1, reductionCount = 2 };
} // namespace marker

/// `value` if it is a call to the function `name`, else null.
llvm::CallInst *asCallTo(llvm::Value *value, llvm::StringRef name);
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &function, llvm::StringRef name);

/// Tells the optimiser how little each marker does, and that none may be copied or merged.
void declareMarkerEffects(llvm::Module &module);

enum class Level : uint8_t { Gang, Worker, Vector, Seq };
enum class LoopMode : uint8_t { Independent, Auto, Seq };

struct LoopDirective {
  std::string variable;
  LoopMode mode = LoopMode::Auto;
  bool gang = false;
  bool worker = false;
  bool vector = false;
  bool inner = false;
  unsigned gangDimension = 1;
  int64_t gangStatic = 0;
  uint64_t numGangs = 0;
  uint64_t numWorkers = 0;
  uint64_t vectorLength = 0;
  llvm::SmallVector<uint64_t, 3> tile;
  /// The outermost level that the enclosing routine may use.
  Level ceiling = Level::Gang;

  bool namesLevel() const { return gang || worker || vector; }
};

/// The clauses that hold on `deviceType`, which is a key of "device_types" or empty.
LoopDirective loopDirective(const llvm::CallInst &loopMarker, llvm::StringRef deviceType);
llvm::SmallVector<std::string> deviceTypesNamedBy(const llvm::CallInst &loopMarker);
std::string cachedVariables(const llvm::CallInst &cacheMarker);

/// Last is the passes' own. Its leaves are a value and a u64 key, and the larger key wins.
enum class Operator : uint8_t { Add, Multiply, Max, Min, BitAnd, BitOr, BitXor, And, Or, Last };

struct Leaf {
  enum Kind : uint8_t { Bool, Signed, Unsigned, Real, Complex };
  uint64_t offset = 0;
  Kind kind = Signed;
  /// Of one part, for a complex number.
  unsigned bits = 0;

  bool operator==(const Leaf &) const = default;
};

struct Reduction {
  std::string variable;
  Operator op = Operator::Add;
  uint64_t size = 0;
  llvm::SmallVector<Leaf, 2> leaves;
  bool ofRegion = false;
  bool inferred = false;

  bool combinesLike(const Reduction &other) const {
    return op == other.op && leaves == other.leaves;
  }
};

llvm::StringRef spelling(Operator op);
/// Reads the description that is the first operand of `call`.
Reduction reductionOf(const llvm::CallInst &call);

/// Gives one marker its serial meaning and erases it.
void lowerSerially(llvm::CallInst &call);
/// The same for every marker of `function`.
void lowerSerially(llvm::Function &function);

} // namespace offramp
