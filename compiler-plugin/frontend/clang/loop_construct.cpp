// The loop construct: its schedule, its nest, and its private and reduction variables.
#include "frontend/clang/loop_form.h"
#include "frontend/clang/lowering.h"
#include "frontend/clang/private_copies.h"
#include "frontend/clang/routine_table.h"

#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {
namespace {

constexpr std::array<llvm::StringLiteral, 3> levelNames{"gang", "worker", "vector"};
constexpr std::array<llvm::StringLiteral, 3> sizeNames{"num_gangs", "num_workers", "vector_length"};

/// The slot of the next loop of a nest, in the body at `slot`.
Stmt **findLoop(Stmt **slot) {
  if (isa<ForStmt, CXXForRangeStmt>(*slot)) return slot;
  if (auto *attributed = dyn_cast<AttributedStmt>(*slot))
    if (isa<ForStmt, CXXForRangeStmt>(attributed->getSubStmt())) *slot = attributed->getSubStmt();
  if (!isa<CompoundStmt>(*slot)) return isa<ForStmt, CXXForRangeStmt>(*slot) ? slot : nullptr;
  for (Stmt *&child : (*slot)->children())
    if (Stmt **found = findLoop(&child)) return found;
  return nullptr;
}

bool isOnlyLoop(Stmt *body) {
  auto *block = dyn_cast<CompoundStmt>(body);
  return block ? block->size() == 1 && isOnlyLoop(block->body_front()) : true;
}

class LoopLowering {
public:
  LoopLowering(Lowering &lowering, OpenACCConstructStmt &construct)
      : lowering(lowering), builder(lowering.builder), construct(construct),
        clauses(construct.clauses(), lowering.unit.filter), region(lowering.region),
        isCombined(isa<OpenACCCombinedConstruct>(construct)),
        variables(lowering, clauses, isCombined ? region->before : before) {}

  Stmt *run() {
    lowering.hasOrphanedLoop |= !region;
    checkDroppedLevels();
    llvm::json::Object description = describe("");
    bool isSequential = description.getString("mode") == "seq";
    depth = depthOf("");
    llvm::json::Object variants;
    for (const std::string &type : clauses.deviceTypes()) {
      llvm::json::Object own = describe(type);
      isSequential &= own.getString("mode") == "seq";
      depth = std::max(depth, depthOf(type));
      variants[type] = std::move(own);
    }
    if (!variants.empty()) description["device_types"] = std::move(variants);
    noteResults(description);

    Stmt *loop = associatedStatement(construct);
    std::vector<Reduction> reductions = lowerBody(loop, isSequential);
    if (!readNest(loop)) return loop;
    if (!isSequential) isSequential = !checkCountable(description);
    before.push_back(isSequential ? buildSequential()
                                  : buildCounted(std::move(description), reductions));
    return builder.block(before);
  }

private:
  bool isUnder(offramp_construct kind) const { return region && region->construct == kind; }

  /// Sema drops a level that repeats an enclosing one, which under `kernels` asks for a 2-D launch.
  void checkDroppedLevels() {
    for (const WrittenLevel &level :
         lowering.unit.filter.writtenLevels(construct.getDirectiveLoc())) {
      if (llvm::any_of(clauses.all(), [&](auto *c) { return c->getBeginLoc() == level.location; }))
        continue;
      if (isUnder(OFFRAMP_KERNELS))
        before.push_back(lowering.note(level.location, "the nested '" + level.name +
                                                           "' clause is only a hint: the compiler "
                                                           "chooses this loop's level"));
      else
        builder.error(level.location, "a '" + level.name +
                                          "' loop cannot be inside a loop or routine of the same "
                                          "or a lower level");
    }
  }

  int64_t depthOf(StringRef type) const {
    int64_t loops = 1;
    if (const auto *collapse = clauses.find<OpenACCCollapseClause>(type))
      loops = builder.constant(collapse->getLoopCount()).value_or(1);
    if (const auto *tile = clauses.find<OpenACCTileClause>(type))
      loops = std::max<int64_t>(loops, tile->getSizeExprs().size());
    return loops;
  }

  void describeLevel(llvm::json::Object &description, size_t level, const OpenACCClause *clause,
                     const Expr *size) {
    description[levelNames[level]] = true;
    if (const auto known = builder.constant(size)) {
      description[sizeNames[level]] = *known;
    } else if (size) {
      if (region) region->levelArguments[level].push_back(mutableExpression(size));
    } else {
      // Sema drops the argument outside `kernels`, where NVIDIA's compiler takes it as a hint.
      for (const WrittenLevel &written :
           lowering.unit.filter.writtenLevels(construct.getDirectiveLoc())) {
        if (written.location != clause->getBeginLoc() || !written.hasArgument) continue;
        if (written.constant)
          description[sizeNames[level]] = *written.constant;
        else
          before.push_back(
              lowering.note(written.location, "the argument of '" + written.name +
                                                  "' is only a hint, and is not used"));
      }
    }
  }

  void describeGang(llvm::json::Object &description, const OpenACCGangClause &gang) {
    const Expr *size = nullptr;
    description["gang_dimension"] = 1;
    for (unsigned i = 0; i < gang.getNumExprs(); ++i) {
      const auto [kind, argument] = gang.getExpr(i);
      if (kind == OpenACCGangKind::Num)
        size = argument;
      else if (kind == OpenACCGangKind::Dim)
        description["gang_dimension"] = builder.constant(argument);
      else
        description["gang_static"] =
            isa<OpenACCAsteriskSizeExpr>(argument) ? -1 : builder.constant(argument).value_or(-1);
    }
    describeLevel(description, 0, &gang, size);
  }

  llvm::json::Object describe(StringRef type) {
    llvm::json::Object description;
    if (const auto *gang = clauses.find<OpenACCGangClause>(type)) describeGang(description, *gang);
    if (const auto *worker = clauses.find<OpenACCWorkerClause>(type))
      describeLevel(description, 1, worker, worker->getIntExpr());
    if (const auto *vector = clauses.find<OpenACCVectorClause>(type))
      describeLevel(description, 2, vector, vector->getIntExpr());
    const bool isIndependent = clauses.find<OpenACCIndependentClause>(type) ||
                               !(isUnder(OFFRAMP_KERNELS) || clauses.find<OpenACCAutoClause>(type));
    const bool isSequential = clauses.find<OpenACCSeqClause>(type) || isUnder(OFFRAMP_SERIAL);
    description["mode"] = isSequential ? "seq" : isIndependent ? "independent" : "auto";
    if (depthOf(type) > 1) description["collapse"] = depthOf(type);
    if (const auto *tile = clauses.find<OpenACCTileClause>(type)) {
      llvm::json::Array sizes;
      for (const Expr *size : tile->getSizeExprs())
        sizes.push_back(isa<OpenACCAsteriskSizeExpr>(size) ? 0
                                                           : builder.constant(size).value_or(0));
      description["tile"] = std::move(sizes);
    }
    if (!region) description["routine"] = routineLevel(description);
    return description;
  }

  /// A function with no routine directive has the level that its loop asks for.
  std::string routineLevel(const llvm::json::Object &description) const {
    if (const auto level = lowering.unit.routines.levelOf(lowering.function)) return *level;
    for (const StringRef level : levelNames)
      if (description.get(level)) return level.str();
    return "seq";
  }

  void noteResults(const llvm::json::Object &description) {
    if (!region || lowering.parallelLoopDepth > 0) return;
    const bool isGangLocal = !isCombined && !description.get("gang") &&
                             (description.get("worker") || description.get("vector") ||
                              description.getString("mode") == "seq");
    for (Reduction reduction : variables.reductions) {
      // The host evaluates the bounds again, as those of this loop are the region's own locals.
      if (!isCombined && !reduction.section.dimensions.empty()) {
        if (!region->isInvariant(builder.context, reduction.written)) continue;
        reduction.section = Section::of(builder, reduction.written);
      }
      if (!isCombined && isa<ArraySubscriptExpr>(reduction.section.place)) continue;
      (isGangLocal ? region->gangLocalResults : region->results).push_back(std::move(reduction));
    }
  }

  /// Lowers the constructs in the loop. Returns its reductions and those that it inherits.
  std::vector<Reduction> lowerBody(Stmt *&loop, bool isSequential) {
    const llvm::SaveAndRestore outer(lowering.reductions);
    const llvm::SaveAndRestore nesting(lowering.parallelLoopDepth,
                                       lowering.parallelLoopDepth + !isSequential);
    variables.enter(lowering);
    std::vector<Reduction> reductions;
    const size_t inherited = lowering.reductions.size() - variables.reductions.size();
    for (auto [index, reduction] : llvm::enumerate(lowering.reductions)) {
      const Uses uses = usesOf(builder.context, loop, reduction.section.place);
      const bool isTarget = reduction.section.isPointer() && uses.used;
      if (index >= inherited || uses.mayChange() || isTarget) reductions.push_back(reduction);
    }
    loop = lowering.lower(loop);
    return reductions;
  }

  bool readNest(Stmt *loop) {
    // Each form refers to a slot in the body of the one before it, so none may move.
    nest.reserve(depth);
    for (Stmt **slot = findLoop(&loop); static_cast<int64_t>(nest.size()) < depth;) {
      if (!slot) {
        builder.error(construct.getBeginLoc(),
                      "this directive needs " + Twine(depth) + " nested 'for' loops");
        return false;
      }
      slots.push_back(slot);
      nest.emplace_back(lowering, *slot);
      if (static_cast<int64_t>(nest.size()) < depth) slot = findLoop(&nest.back().body);
    }
    return true;
  }

  bool checkCountable(const llvm::json::Object &description) {
    for (const LoopForm &form : nest) {
      const std::string obstacle = form.obstacle();
      if (obstacle.empty()) continue;
      const bool hasLevel =
          llvm::any_of(levelNames, [&](StringRef l) { return description.get(l); });
      if (description.getString("mode") != "independent")
        before.push_back(lowering.note(builder.location, "loop runs sequentially: " + obstacle));
      else if (hasLevel)
        builder.error(builder.location, "this loop cannot run in parallel: " + obstacle);
      else
        builder.warn(builder.location, "this loop runs sequentially: " + obstacle);
      return false;
    }
    return true;
  }

  Copies privateCopies() {
    Copies copies;
    for (const Section &section : variables.privates) {
      const bool isLoopVariable = llvm::any_of(
          nest, [&](const LoopForm &form) { return form.variableName() == section.text; });
      if (!isLoopVariable) addPrivateCopy(lowering, copies, section);
    }
    return copies;
  }

  Stmt *buildSequential() {
    for (size_t d = nest.size() - 1; d > 0; --d) *slots[d] = nest[d].sequential();
    Stmt *loop = privateCopies().around(lowering, nest.front().sequential());
    if (!isCombined || !isUnder(OFFRAMP_PARALLEL)) return loop;
    Copies results;
    for (const Reduction &reduction : variables.reductions)
      addReduction(lowering, results, reduction, ReductionScope::Region);
    return results.around(lowering, loop);
  }

  llvm::json::Object describeInner(int64_t level) const {
    const auto variant = [&](StringRef type) {
      const bool isPart = level < depthOf(type) && !clauses.find<OpenACCSeqClause>(type);
      return isPart ? llvm::json::Object{{"inner", true}} : llvm::json::Object{{"mode", "seq"}};
    };
    llvm::json::Object description = variant(""), variants;
    for (const std::string &type : clauses.deviceTypes()) variants[type] = variant(type);
    if (!variants.empty()) description["device_types"] = std::move(variants);
    return description;
  }

  Stmt *buildCounted(llvm::json::Object description, ArrayRef<Reduction> reductions) {
    // Code between the loops of a nest may use the private variables too.
    size_t holder = 0;
    while (holder + 1 < nest.size() && isOnlyLoop(nest[holder].body)) ++holder;
    for (size_t d = nest.size(); d-- > 0;) {
      if (d == holder) nest[d].body = privateCopies().around(lowering, nest[d].body);
      if (d > 0) *slots[d] = nest[d].counted(describeInner(d), {}, {});
    }
    Copies results;
    Expressions markers;
    for (const Reduction &reduction : reductions)
      markers.push_back(addReduction(lowering, results, reduction, ReductionScope::Loop));
    nest.front().body = lowering.rewriter.bind(nest.front().body, results.bindings);
    return nest.front().counted(std::move(description), results.declarations, markers);
  }

  Lowering &lowering;
  AstBuilder &builder;
  OpenACCConstructStmt &construct;
  const ClauseList clauses;
  RegionFacts *region;
  const bool isCombined;
  Statements before;
  const PrivateClauses variables;
  int64_t depth = 1;
  std::vector<LoopForm> nest;
  SmallVector<Stmt **> slots;
};

} // namespace

Stmt *lowerLoop(Lowering &lowering, OpenACCConstructStmt &construct) {
  return LoopLowering(lowering, construct).run();
}

} // namespace offramp::frontend
