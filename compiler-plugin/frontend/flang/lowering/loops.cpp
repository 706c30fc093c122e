// The loop construct and the cache directive.
#include "frontend/flang/lowering/copies.h"
#include "frontend/flang/lowering/host_association.h"

#include <llvm/ADT/StringExtras.h>

using namespace mlir;

namespace offramp::flang {
namespace {

class LoopLowering {
public:
  LoopLowering(Procedure &procedure, const Construct &loop, const Calls &calls,
               Surroundings &inside)
      : procedure(procedure), loop(loop), calls(calls), inside(inside), region(inside.region),
        emit(calls.begin) {}

  void run() {
    if (loop.level == 0) readNamedDepth();
    LoopDescription description{describe(""), {}};
    bool isSequential = description.common.mode == LoopMode::Seq;
    for (const std::string &type : loop.deviceTypes())
      isSequential &= (description.deviceTypes[type] = describe(type)).mode == LoopMode::Seq;
    if (loop.level > 0) isSequential = !inside.isInParallelLoop || isSequential;
    if (!isSequential && !checkCountable(description.common)) isSequential = true;

    Values copies;
    if (loop.level == 0) {
      if (!region) rebuildHostTuples(calls.span());
      for (const bool isCopied : {false, true})
        for (const Variable &variable :
             variablesOf(procedure, loop, isCopied ? "firstprivate" : "private"))
          inside.nestPrivates.emplace_back(variable, isCopied);
      copies = startReductions(description.common, isSequential);
      inside.isInParallelLoop |= !isSequential;
    }
    if (calls.done) count(description, isSequential, copies);
    Operation *start = calls.done ? calls.step : calls.begin;
    if (!loop.holdsPrivates || !start) return;
    for (const auto &[variable, isCopied] : std::exchange(inside.nestPrivates, {})) {
      const Span body(start, calls.end);
      if (isCopied || !fir::isa_trivial(fir::unwrapRefType(variable.type())) ||
          mayChange(variable, body))
        makePrivate(procedure, variable, isCopied, start, body, region);
      else if (!usesOf(variable, body).empty())
        Diagnostics::warn(loop.place, "'" + variable.text() +
                                          "' is private but never set, so it "
                                          "keeps the value that it has outside the loop");
    }
  }

private:
  bool isUnder(offramp_construct kind) const {
    return region && region->site.description.construct == kind;
  }

  void readNamedDepth() {
    int64_t named = 0;
    for (const Clause &clause : loop.clauses) {
      if (clause.name != "collapse" || clause.operands.front().id == 0) continue;
      const int64_t depth = constantOf(procedure.valueOf(clause.operands.front())).value_or(0);
      if (depth < 1 || depth > loop.nestSize || (named != 0 && named != depth))
        procedure.unit.diagnostics.error(
            loop.place, "'collapse' needs one constant, and as many tightly nested 'do' loops");
      inside.namedDepth = named = depth;
    }
  }

  /// A size that is no constant gives `unknown`.
  int64_t hint(const Clause &clause, const Operand &operand, int64_t unknown) {
    if (operand.id == 0) return unknown;
    if (const std::optional<int64_t> known = constantOf(procedure.valueOf(operand)))
      return std::max<int64_t>(*known, 0);
    procedure.note(emit, "the size '" + operand.text + "' of '" + clause.name +
                             "' is only a hint, and is not used");
    return unknown;
  }

  LoopDirective describe(StringRef type) {
    LoopDirective result;
    if (!loop.control.empty()) result.variable = loop.control.front().text;
    const auto has = [&](StringRef clause) { return loop.find(clause, type) != nullptr; };
    if (loop.level > 0) {
      result.inner = loop.level < nestDepth(loop, type, inside.namedDepth) && !has("seq");
      if (!result.inner) result.mode = LoopMode::Seq;
      return result;
    }
    result.mode = loopModeOf(
        {has("seq"), has("independent") || (loop.isConcurrent && !has("auto")), has("auto")},
        region ? std::optional(region->site.description.construct) : std::nullopt);
    const auto readLevel = [&](StringRef name, uint64_t &size) {
      const Clause *clause = loop.find(name, type);
      for (const Operand &operand : clause ? ArrayRef(clause->operands) : ArrayRef<Operand>())
        if (operand.keyword == "dim")
          result.gangDimension = hint(*clause, operand, 1);
        else if (operand.keyword == "static")
          result.gangStatic = hint(*clause, operand, -1);
        else
          size = hint(*clause, operand, 0);
      return clause != nullptr;
    };
    result.gang = readLevel("gang", result.numGangs);
    result.worker = readLevel("worker", result.numWorkers);
    result.vector = readLevel("vector", result.vectorLength);
    if (const Clause *tile = loop.find("tile", type))
      for (const Operand &size : tile->operands) result.tile.push_back(hint(*tile, size, 0));
    if (!region) {
      const auto *routine = procedure.unit.routines.find(procedure.function);
      result.ceiling =
          routine != procedure.unit.routines.end() ? routine->second.level : levelAskedBy(result);
    }
    return result;
  }

  bool checkCountable(const LoopDirective &directive) {
    std::string obstacle;
    if (!calls.done)
      obstacle = "it has no index";
    else if (calls.step && leavesEarly())
      obstacle = "a statement jumps out of it";
    if (obstacle.empty()) return true;
    if (directive.mode != LoopMode::Independent)
      procedure.note(emit, "loop runs sequentially: " + obstacle);
    else if (directive.namesLevel() && !procedure.unit.settings.options.vendorHabits)
      procedure.unit.diagnostics.error(loop.place, "this loop cannot run in parallel: " + obstacle);
    else
      Diagnostics::warn(loop.place, "this loop runs sequentially: " + obstacle);
    return false;
  }

  bool leavesEarly() const {
    const Span body(calls.step, calls.done);
    return body.finalReturn || !body.exits.empty();
  }

  void noteResult(const Variable &variable, const LoopDirective &directive) {
    if (!region || inside.isInParallelLoop) return;
    if (isUnder(OFFRAMP_PARALLEL) && reducesWithinGang(directive, loop.isCombined)) {
      // A variable that the region sets itself is each gang's own.
      const Span own = calls.span();
      for (OpOperand *use : usesOf(variable, region->calls.span()))
        if (isa<hlfir::AssignOp>(use->getOwner()) && !own.contains(use->getOwner())) return;
    }
    region->results.push_back(variable);
  }

  /// Starts the loop's own reductions, and those of constructs around it whose variables it
  /// changes.
  Values startReductions(const LoopDirective &directive, bool isSequential) {
    const Span span = calls.span();
    std::vector<ActiveReduction> own = reductionsOf(procedure, emit, loop);
    for (ActiveReduction &reduction : own) {
      noteResult(reduction.copy, directive);
      llvm::erase_if(inside.nestPrivates,
                     [&](const auto &each) { return each.first == reduction.copy; });
      reduction.description.ofRegion = isSequential;
    }
    if (isSequential && !(loop.isCombined && isUnder(OFFRAMP_PARALLEL))) {
      // The loops inside it inherit them.
      for (ActiveReduction &reduction : own) reduction.description.ofRegion = false;
      llvm::append_range(inside.reductions, own);
      return {};
    }
    for (ActiveReduction outer : std::exchange(inside.reductions, {})) {
      const auto isSame = [&](const ActiveReduction &each) { return each.copy == outer.copy; };
      outer.description.ofRegion = false;
      if (llvm::none_of(own, isSame) && mayChange(outer.copy, span) &&
          !llvm::is_contained(llvm::make_first_range(inside.nestPrivates), outer.copy))
        own.push_back(outer);
    }
    Values copies;
    for (ActiveReduction &reduction : own) copies.push_back(startReduction(emit, reduction, span));
    inside.reductions = std::move(own);
    return copies;
  }

  void count(const LoopDescription &description, bool isSequential, ValueRange copies) {
    const Value named = procedure.entityOf(loop.control[0]);
    const Type type = fir::unwrapPassByRefType(fir::unwrapRefType(named.getType()));
    std::optional<Variable> variable = variableOf(named);
    if (!variable || !type.isInteger())
      return procedure.unit.diagnostics.error(loop.place, "the loop's variable must be an integer");
    const auto operand = [&](size_t index) {
      return emit.convert(type, procedure.valueOf(loop.control[index]));
    };
    const Value first = operand(1), step = operand(3);
    const Value distance =
        emit.add(emit.subtract(emit.word(operand(2)), emit.word(first)), emit.word(step));
    const Value trips = emit.make<arith::MaxSIOp>(
        emit.createOrFold<arith::DivSIOp>(emit.location, distance, emit.word(step)), emit.word(0));

    llvm::erase_if(inside.nestPrivates, [&](const auto &each) { return each.first == *variable; });
    Value address;
    if (isSequential && !loop.isConcurrent) {
      address = isa<fir::ReferenceType>(named.getType()) && !fir::isBoxAddress(named.getType())
                    ? named
                    : emit.convert(fir::ReferenceType::get(type), layoutOf(emit, named).address);
    } else {
      const Span span = calls.span();
      Layout own;
      own.element = type;
      own.address = emit.pointer(address = emit.local(type));
      hlfir::DeclareOp copy = declareLike(
          emit, *variable,
          address.getType() == variable->type() ? address : storageAt(emit, variable->type(), own),
          span);
      rebind(*variable, copy, span);
      if (address.getType() == variable->type()) address = copy.getBase();
    }
    const Value counter = emit.local(emit.getI64Type()), next = emit.local(type);
    emit.store(emit.word(0), counter);
    emit.store(first, next);

    Emitter test(calls.done);
    const Value iteration = test.load(counter), value = test.load(next);
    test.store(value, address);
    Value more;
    if (isSequential) {
      test.call(marker::seq, {}, {});
      more = test.compare(arith::CmpIPredicate::slt, iteration, trips);
    } else {
      more = test.call(marker::loop, test.getI1Type(),
                       {test.describe(description), iteration, trips}, copies);
    }
    const Value isDone = test.make<arith::XOrIOp>(more, test.createBool(test.location, true));
    for (Operation *user : llvm::make_early_inc_range(calls.done->getUsers())) {
      user->getResult(0).replaceAllUsesWith(isDone);
      user->erase();
    }
    if (!calls.step) return;
    Emitter advance(calls.step);
    constexpr auto noWrap = arith::IntegerOverflowFlags::nsw;
    advance.store(advance.make<arith::AddIOp>(iteration, advance.word(1), noWrap), counter);
    advance.store(advance.make<arith::AddIOp>(value, step, noWrap), next);
  }

  Procedure &procedure;
  const Construct &loop;
  const Calls &calls;
  Surroundings &inside;
  ComputeRegion *region;
  Emitter emit;
};

} // namespace

void lowerLoop(Procedure &procedure, const Construct &loop, const Calls &calls,
               Surroundings &inside) {
  LoopLowering(procedure, loop, calls, inside).run();
}

void lowerCache(Procedure &procedure, const Construct &cache, const Calls &calls) {
  Emitter emit(calls.begin);
  CacheDescription description;
  for (const Operand &operand : cache.clauses.front().operands)
    if (procedure.designatorOf(operand, cache.place)) description.variables.push_back(operand.text);
  if (!description.variables.empty())
    emit.call(marker::cache, {}, emit.describe(description), ValueRange());
}

} // namespace offramp::flang
