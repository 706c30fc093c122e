// What a front end tells the passes: the markers, and the description that each one carries.
// docs/markers.md is the guide. Nothing here depends on a front end's types or on LLVM's IR.
#pragma once

#include "contract/options.h"
#include "contract/region.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace offramp {

namespace marker {
/// Inside regions and routines.
inline constexpr llvm::StringLiteral loop = "__offramp_loop";
inline constexpr llvm::StringLiteral seq = "__offramp_seq";

inline constexpr llvm::StringLiteral reduction = "__offramp_reduction";
inline constexpr llvm::StringLiteral fresh = "__offramp_fresh";
inline constexpr llvm::StringLiteral cache = "__offramp_cache";
inline constexpr llvm::StringLiteral offset = "__offramp_offset";
inline constexpr llvm::StringLiteral temporary = "__offramp_temporary";
inline constexpr llvm::StringLiteral release = "__offramp_release";

/// Outside regions.
inline constexpr llvm::StringLiteral module = "__offramp_module";
inline constexpr llvm::StringLiteral compute = "__offramp_compute";
inline constexpr llvm::StringLiteral dataBegin = "__offramp_data_begin";
inline constexpr llvm::StringLiteral dataEnd = "__offramp_data_end";
inline constexpr llvm::StringLiteral directive = "__offramp_directive";
inline constexpr llvm::StringLiteral declare = "__offramp_declare";
inline constexpr llvm::StringLiteral useDevice = "__offramp_use_device";
inline constexpr llvm::StringLiteral deviceDirective = "__offramp_device_directive";
inline constexpr llvm::StringLiteral note = "__offramp_note";

/// Clang's stand-ins for `compute` and `fresh`, which its AST cannot express. The second is the
/// text of an annotation.
inline constexpr llvm::StringLiteral capturedCompute = "__offramp_captured_compute";
inline constexpr llvm::StringLiteral freshAnnotation = "offramp.fresh";

/// The positions of operands. The description is always the first.
enum : uint8_t { loopCounter = 1, loopCount = 2, loopReductions = 3 };
enum : uint8_t { reductionFirst = 1, reductionCount = 2 };
enum : uint8_t { cacheAddresses = 1 };
enum : uint8_t { computeBody = 1, computeSlots = 2, computeValues = 3 };

/// The numbers of operands: of an order before its queues, and of offramp_compute_options.
enum : uint8_t { orderFields = 3, optionFields = 6 };
} // namespace marker

enum class Level : uint8_t { Gang, Worker, Vector, Seq };
enum class LoopMode : uint8_t { Independent, Auto, Seq };

/// The clauses of a loop on one device type.
struct LoopDirective {
  std::string variable;
  LoopMode mode = LoopMode::Auto;
  bool gang = false;
  bool worker = false;
  bool vector = false;
  /// The loop belongs to the `collapse` or `tile` nest of the loop around it.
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

struct LoopDescription {
  LoopDirective common;
  /// What replaces `common` on these device types, but for its variable and its ceiling.
  std::map<std::string, LoopDirective> deviceTypes;
};

/// Last is the passes' own. Its leaves are a value and a u64 key, and the larger key wins.
enum class Operator : uint8_t { Add, Multiply, Max, Min, BitAnd, BitOr, BitXor, And, Or, Last };

/// One scalar of a reduction's element.
struct Leaf {
  enum Kind : uint8_t { Bool, Signed, Unsigned, Real, Complex };
  uint64_t offset = 0;
  Kind kind = Signed;
  /// Of one part, for a complex number.
  unsigned bits = 0;

  bool operator==(const Leaf &) const = default;
  uint64_t bytes() const { return kind == Complex ? bits / 4 : bits / 8; }
  bool supports(Operator op) const {
    if (kind == Complex) return op == Operator::Add || op == Operator::Multiply;
    return kind != Real || op < Operator::BitAnd || op > Operator::BitXor;
  }
};

struct Reduction {
  std::string variable;
  Operator op = Operator::Add;
  uint64_t size = 0;
  llvm::SmallVector<Leaf, 2> leaves;
  bool ofRegion = false;
  /// The passes found it, and no marker stands for it.
  bool inferred = false;

  bool combinesLike(const Reduction &other) const {
    return op == other.op && leaves == other.leaves;
  }
};

struct CacheDescription {
  std::vector<std::string> variables;
};

struct NoteDescription {
  std::string message;
};

/// The fields of offramp_item.
struct ItemDescription {
  std::string text;
  offramp_action action = OFFRAMP_COPY;
  offramp_type type = OFFRAMP_TYPE_OTHER;
  uint16_t flags = 0;
  uint16_t rank = 0;
  uint16_t indirect = 0;
  /// The report leaves it out.
  bool isQuiet = false;
};

/// A directive outside regions.
struct SiteDescription {
  offramp_construct construct = OFFRAMP_PARALLEL;
  uint16_t flags = 0;
  std::string file;
  std::string function;
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  std::vector<ItemDescription> items;
  /// The number of operands that stand for the async and wait clauses.
  uint16_t orderOperands = 0;

  /// Only a compute construct has these.
  std::vector<RegionArgument> arguments;
  bool hasOptions = false;
  bool hasNumGangs = false;
  bool isRare = false;
};

struct RoutineDescription {
  std::string symbol;
  /// If it is not 0, this operand of the module's marker is the function, whatever its symbol.
  unsigned operand = 0;
  Level level = Level::Seq;
  /// The symbol that device code calls instead.
  std::string bind;
};

struct ModuleDescription {
  Options options;
  std::vector<RoutineDescription> routines;
};

/// The names of the enumerators, in their order.
llvm::ArrayRef<llvm::StringLiteral> spellings(Level);
llvm::ArrayRef<llvm::StringLiteral> spellings(LoopMode);
llvm::ArrayRef<llvm::StringLiteral> spellings(Operator);
llvm::ArrayRef<llvm::StringLiteral> spellings(offramp_action);
llvm::ArrayRef<llvm::StringLiteral> spellings(offramp_argument_kind);
llvm::ArrayRef<llvm::StringLiteral> spellings(offramp_construct);
llvm::ArrayRef<llvm::StringLiteral> spellings(offramp_type);

template <class Enum>
  requires requires(Enum value) { spellings(value); }
llvm::StringRef spelling(Enum value) {
  return spellings(value)[static_cast<size_t>(value)];
}

template <class Enum> std::optional<Enum> enumeratorNamed(llvm::StringRef name) {
  for (const auto [index, each] : llvm::enumerate(spellings(Enum{})))
    if (each == name) return static_cast<Enum>(index);
  return std::nullopt;
}

/// The types that a leaf can have, each at offset 0, with their names.
llvm::ArrayRef<std::pair<llvm::StringLiteral, Leaf>> leafTypes();

} // namespace offramp
