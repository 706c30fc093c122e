#include "passes/plan/unflatten.h"

#include "contract/stable_sort.h"
#include "passes/ir/slice.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// Shorter rows would leave lanes idle, which the flat loop does not.
constexpr int64_t shortestRow = 8;
/// For a loop that stands for three or more, so that no dividend can wrap around.
constexpr int64_t largestExtent = 1 << 15;

/// An instruction that is `scale` times a quotient or a remainder.
struct Division {
  Instruction *instruction = nullptr;
  Value *dividend = nullptr;
  Value *divisor = nullptr;
  bool isQuotient = false;
  uint64_t scale = 1;
  /// The dividend is the loop's iteration number and this many times the divisor.
  Polynomial multiple;
};

/// LLVM has made shifts and masks of the divisions by a power of two. `count` is the loop's.
std::optional<Division> asDivision(Instruction &instruction, const Value &count) {
  Type *type = instruction.getType();
  if (!type->isIntegerTy(32) && !type->isIntegerTy(64)) return std::nullopt;
  const auto of = [&](Value *dividend, unsigned bits, bool isQuotient, unsigned scale = 0) {
    constexpr unsigned mostBits = 30;
    return std::max(bits, scale) > mostBits
               ? std::nullopt
               : std::optional(Division{&instruction,
                                        dividend,
                                        ConstantInt::get(type, 1U << bits),
                                        isQuotient,
                                        1U << scale,
                                        {}});
  };
  if (const unsigned opcode = instruction.getOpcode(); instruction.isIntDivRem())
    return Division{&instruction,
                    instruction.getOperand(0),
                    instruction.getOperand(1),
                    opcode == Instruction::SDiv || opcode == Instruction::UDiv,
                    1,
                    {}};
  Value *dividend = nullptr, *unshifted = nullptr;
  const APInt *constant = nullptr;
  unsigned low = 0, length = 0;
  if (match(&instruction, m_Shr(m_Value(dividend), m_APInt(constant))))
    return of(dividend, constant->getLimitedValue(64), true);
  if (!match(&instruction, m_And(m_Value(dividend), m_APInt(constant))) ||
      !constant->isShiftedMask(low, length))
    return std::nullopt;
  if (low == 0) return of(dividend, length, false);
  if (match(dividend, m_Shl(m_Value(unshifted), m_SpecificInt(low))) &&
      low + length < type->getIntegerBitWidth())
    return of(unshifted, length, false, low);
  // A mask that keeps all the high bits of the loop's own variable rounds it down.
  const auto *most = dyn_cast<ConstantInt>(&count);
  const bool keepsAll = low + length + 1 >= type->getIntegerBitWidth() ||
                        (most && most->getZExtValue() <= uint64_t{1} << (low + length));
  return keepsAll ? of(dividend, low, true, low) : std::nullopt;
}

class Unflattener {
public:
  Unflattener(Loop &loop, Subscripts &subscripts)
      : loop(loop), subscripts(subscripts), loops(subscripts.loops()),
        counted(*loops.counted(loop)), function(*loop.getHeader()->getParent()),
        parameters(make_pointer_range(function.args())),
        prover(subscripts, Prover::Mode::MayAssume, &loop) {}

  std::optional<Restructuring> run() {
    const std::vector<Division> all = findDivisions();
    if (all.empty() || !isPlain()) return std::nullopt;
    const Legality legality =
        checkLegality(loop, directiveOf(loop)->mode, subscripts, Prover::Mode::MayAssume);
    if (legality.freedom != Legality::Any) return std::nullopt;

    const Polynomial count = subscripts.count(loop).value, divisor = divisorOf(all.front());
    const auto divisions = to_vector<0>(
        make_filter_range(all, [&](const Division &each) { return divisorOf(each) == divisor; }));
    const bool isOneRow = count == divisor && loopMarker(loop);
    const auto [quotient, rest] = count.divide(divisor);
    // LLVM turns `t / n * n` into `t - t % n`.
    const auto findsRow = [](const Division &each) {
      return each.isQuotient || any_of(each.instruction->users(), IsaPred<SubOperator>);
    };
    // `i / 32` and `i % period` seldom come with a whole number of rows.
    if (rest != 0 && (divisor.constant() || none_of(divisions, findsRow))) return std::nullopt;

    const LoopLabel label = labelOf(loop, directiveOf(loop)->variable, loops);
    Restructuring done{legality.assumptions, label.place, ""};
    append_range(done.assumptions, prover.assumptions());
    for (const Division &each : divisions) assumeModest(each.multiple * divisor, done.assumptions);
    IRBuilder<> before(loop.getLoopPreheader()->getTerminator());
    width = recomputeFrom(divisions.front().divisor, before, parameters);
    done.assumptions.push_back(Polynomial(maxIntN(width->getType()->getIntegerBitWidth())) -
                               valueOf(counted.count));
    if (isOneRow) {
      IRBuilder<> builder(&*bodyOf(loop)->getFirstInsertionPt());
      replace(divisions, ConstantInt::get(width->getType(), 0),
              builder.CreateTrunc(counterOf(loop), width->getType(), "", true, true));
      return done;
    }
    done.assumptions.push_back(divisor - shortestRow);
    Value *length = before.CreateSExt(width, before.getInt64Ty());
    Value *whole = before.CreateUDiv(
        counted.count, before.CreateBinaryIntrinsic(Intrinsic::umax, length, before.getInt64(1)));
    // A later step may have to see that the number of rows is a divisor too.
    Value *rows = rest == 0 && subscripts.isKnownAtLaunch(quotient)
                      ? before.CreateBinaryIntrinsic(Intrinsic::smax,
                                                     subscripts.emit(quotient, before, parameters),
                                                     before.getInt64(0))
                      : whole;
    Value *isRagged =
        before.CreateOr(before.CreateICmpNE(rows, whole),
                        before.CreateICmpNE(before.CreateMul(whole, length), counted.count));
    done.assumptions.push_back(-valueOf(before.CreateZExt(isRagged, before.getInt64Ty())));
    const std::string name = nameOf(*divisions.front().divisor);
    done.remark =
        label.subject() + ": runs as a nest with rows of " + name + ", if that divides its count";
    split(rows, length, divisions, label.variable.empty() ? "" : label.variable + " / " + name,
          label.variable.empty() ? "" : label.variable + " % " + name);
    return done;
  }

private:
  Polynomial divisorOf(const Division &division) {
    return subscripts.integer(division.divisor, true).value;
  }

  Polynomial valueOf(Value *value) { return subscripts.integer(value, true).value; }

  static Value *counterOf(const Loop &loop) {
    return loopMarker(loop)->getArgOperand(marker::loopCounter);
  }

  static std::string nameOf(Value &value) {
    if (const auto *constant = dyn_cast<ConstantInt>(&value))
      return std::to_string(constant->getSExtValue());
    if (isa<CastInst, FreezeInst>(value)) return nameOf(*cast<User>(value).getOperand(0));
    Value *a = nullptr, *b = nullptr;
    if (match(&value, m_Mul(m_Value(a), m_Value(b))))
      return "(" + nameOf(*a) + " * " + nameOf(*b) + ")";
    if (ConstantInt *added = nullptr; match(&value, m_Add(m_Value(a), m_ConstantInt(added))))
      return "(" + nameOf(*a) + (added->isNegative() ? " - " : " + ") +
             toString(added->getValue().abs(), 10, false) + ")";
    return isa<Argument>(value) ? value.getName().str() : "...";
  }

  /// Whether the polynomial is the same throughout the loop, and neither is negative nor overflows
  /// once `assumeModest` has bounded its symbols.
  bool isEarlierRows(const Polynomial &rows) {
    return all_of(rows.terms(), [](const auto &term) { return term.second > 0; }) &&
           rows.evaluate([](auto) { return largestExtent; }) < 0x1p62 &&
           all_of(
               rows.symbols(),
               [&](Polynomial::Symbol symbol) {
                 const Subscripts::Meaning meaning = subscripts.meaning(symbol);
                 if (!meaning.loop) return isKnownAtLaunch(meaning.value);
                 return meaning.loop != &loop && meaning.loop->contains(&loop) &&
                        loopMarker(*meaning.loop) &&
                        isKnownAtLaunch(loops.counted(*meaning.loop)->count);
               });
  }

  void assumeModest(const Polynomial &rows, Assumptions &assumptions) {
    for (const Polynomial::Symbol symbol : rows.symbols()) {
      Loop *around = subscripts.meaning(symbol).loop;
      const Polynomial size =
          around ? valueOf(loops.counted(*around)->count) : Polynomial::symbol(symbol);
      assumptions.append({size, Polynomial(largestExtent) - size});
    }
  }

  /// The largest divisor comes first, as the others then divide its remainder.
  std::vector<Division> findDivisions() {
    std::vector<Division> found;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block) {
        std::optional<Division> division = asDivision(instruction, *counted.count);
        if (!division || block == loop.getHeader() || !isKnownAtLaunch(division->divisor)) continue;
        const Polynomial divisor = divisorOf(*division);
        if (divisor.constant().value_or(shortestRow) < shortestRow) continue;
        // What fits a signed number and is not negative means the same to an unsigned division.
        const Exact dividend = subscripts.integer(division->dividend, true);
        const auto [multiple, rest] =
            (dividend.value - Polynomial::symbol(subscripts.counter(loop))).divide(divisor);
        if (rest != 0 || (multiple != 0 && division->scale != 1) ||
            !isEarlierRows(multiple * divisor) || !isEarlierRows(multiple) ||
            !prover.holds(dividend, &loop))
          continue;
        division->multiple = multiple;
        found.push_back(*division);
      }
    const auto usualSize = [&](const Division &each) {
      return divisorOf(each).evaluate([](auto) { return 1000; });
    };
    stableSort(found,
               [&](const Division &a, const Division &b) { return usualSize(a) > usualSize(b); });
    erase_if(found, [&, type = found.empty() ? nullptr : found.front().instruction->getType()](
                        const Division &each) { return each.instruction->getType() != type; });
    return found;
  }

  bool isPlain() {
    const auto isUsedInside = [&](const Induction &induction) {
      return all_of(induction.phi->users(), [&](const User *user) { return counted.holds(user); });
    };
    return isKnownAtLaunch(counted.count) && bodyOf(loop)->getSinglePredecessor() &&
           counted.exit->getSinglePredecessor() && !isa<PHINode>(counted.exit->front()) &&
           all_of(counted.inductions, isUsedInside);
  }

  void replace(ArrayRef<Division> divisions, Value *row, Value *column) {
    for (const Division &each : divisions) {
      IRBuilder<> builder(each.instruction);
      Value *multiple =
          subscripts.emit(each.multiple, builder, [&](const Subscripts::Meaning &meaning) {
            return meaning.loop ? counterOf(*meaning.loop)
                                : recomputeFrom(meaning.value, builder, parameters);
          });
      Value *part = each.isQuotient
                        ? builder.CreateNSWAdd(
                              row, builder.CreateTrunc(multiple, row->getType(), "", true, true))
                        : column;
      each.instruction->replaceAllUsesWith(
          builder.CreateMul(part, ConstantInt::get(part->getType(), each.scale), "", true, true));
    }
  }

  /// The loop becomes the inner one, and a new loop around it takes over its directive.
  void split(Value *rows, Value *length, ArrayRef<Division> divisions, std::string rowName,
             std::string columnName) {
    BasicBlock *preheader = loop.getLoopPreheader(), *header = loop.getHeader(),
               *latch = loop.getLoopLatch(), *body = bodyOf(loop);
    CallInst *call = loopMarker(loop);
    const DebugLoc location = call ? call->getDebugLoc() : loop.getStartLoc();
    LoopDirective outer = directiveOf(loop).value(), inner;
    // Its independence has been shown, and might not be again from the new subscripts.
    outer.mode = LoopMode::Independent;
    outer.variable = std::move(rowName);
    inner.variable = std::move(columnName);
    inner.inner = true;
    inner.ceiling = outer.ceiling;
    SmallVector<Value *> operands{rows};
    if (call) append_range(operands, drop_begin(call->args(), marker::loopReductions));

    const auto newBlock = [&](BasicBlock *before) {
      return BasicBlock::Create(function.getContext(), "", &function, before);
    };
    BasicBlock *top = newBlock(header), *start = newBlock(header), *end = newBlock(counted.exit);
    preheader->getTerminator()->replaceSuccessorWith(header, top);
    IRBuilder<>(start).CreateBr(header);
    IRBuilder<>(end).CreateBr(top);
    header->replacePhiUsesWith(preheader, start);
    for (PHINode &phi : header->phis()) {
      if (counted.induction(&phi)) continue;
      PHINode *carried = IRBuilder<>(top).CreatePHI(phi.getType(), 2, phi.getName());
      phi.replaceUsesWithIf(carried, [&](const Use &use) { return !counted.holds(use.getUser()); });
      carried->addIncoming(phi.getIncomingValueForBlock(start), preheader);
      carried->addIncoming(&phi, end);
      phi.setIncomingValueForBlock(start, carried);
    }
    header->getTerminator()->eraseFromParent();
    if (call) lowerSerially(*call);
    body->splice(body->getFirstInsertionPt(), header, header->getFirstNonPHIIt(), header->end());
    const LoopBlocks overRows{preheader, top, start, end, counted.exit},
        inRow{start, header, body, latch, end};
    addDirective(overRows, outer, operands, location);
    addDirective(inRow, inner, length, location);
    Value *row = addCounter(overRows, width->getType()),
          *column = addCounter(inRow, width->getType());
    replace(divisions, row, column);

    IRBuilder<> builder(&*body->getFirstInsertionPt());
    Value *iteration =
        builder.CreateAdd(builder.CreateMul(row, width, "", true, true), column, "", true, true);
    for (const Induction &induction : counted.inductions) {
      Type *type = induction.phi->getType();
      const bool isUnit = type->isIntegerTy() && match(induction.step, m_One()) &&
                          type->getIntegerBitWidth() >= width->getType()->getIntegerBitWidth();
      induction.phi->replaceAllUsesWith(
          isUnit ? builder.CreateAdd(induction.start, builder.CreateZExt(iteration, type, "", true),
                                     "", induction.noUnsignedWrap, induction.noSignedWrap)
                 : inductionValue(builder, induction.start, induction.step,
                                  builder.CreateZExt(iteration, builder.getInt64Ty(), "", true)));
      induction.phi->eraseFromParent();
    }
  }

  Loop &loop;
  Subscripts &subscripts;
  Loops &loops;
  const CountedLoop &counted;
  Function &function;
  const SmallVector<Value *> parameters;
  Prover prover;
  /// The divisor, ahead of the loop.
  Value *width = nullptr;
};

/// Tries the loops of the `collapse` nest that starts at `root`.
std::optional<Restructuring> unflattenNest(Loop &root, Subscripts &subscripts) {
  for (Loop *loop = &root;; loop = loop->getSubLoops().front()) {
    const std::optional<LoopDirective> directive = directiveOf(*loop);
    if (!directive || directive->inner != (loop != &root) || directive->mode == LoopMode::Seq ||
        directive->ceiling != Level::Gang || directive->gangStatic != 0 ||
        !directive->tile.empty() || !subscripts.loops().counted(*loop))
      return std::nullopt;
    // The loops of a `collapse` clause share one mode, and only this one will be shown to be free.
    if (directive->mode != LoopMode::Independent && hasCollapsedChild(*loop)) return std::nullopt;
    if (std::optional<Restructuring> done = Unflattener(*loop, subscripts).run()) return done;
    if (loop->getSubLoops().size() != 1) return std::nullopt;
  }
}

} // namespace

std::optional<Restructuring> unflattenLoop(Subscripts &subscripts, bool isSplit) {
  for (Loop *loop : loopsWithFreeGangs(subscripts.loops(), isSplit))
    if (std::optional<Restructuring> done = unflattenNest(*loop, subscripts)) return done;
  return std::nullopt;
}

} // namespace offramp
