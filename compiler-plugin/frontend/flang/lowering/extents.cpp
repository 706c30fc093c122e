#include "frontend/flang/lowering/extents.h"

#include <llvm/ADT/EquivalenceClasses.h>

using namespace mlir;

namespace offramp::flang {
namespace {

bool nothingIsWrittenBetween(Operation *a, Operation *b) {
  if (a->getBlock() != b->getBlock()) return false;
  if (b->isBeforeInBlock(a)) std::swap(a, b);
  for (; a != b; a = a->getNextNode())
    if (!isa<fir::LoadOp, fir::AllocaOp, hlfir::DeclareOp, fir::DummyScopeOp>(a) &&
        !isMemoryEffectFree(a))
      return false;
  return true;
}

/// Whether the indices are those of the expression's own element, moved by the lower bounds.
bool isOwnElement(ValueRange indices, hlfir::ElementalOp expression) {
  return llvm::equal(indices, expression.getIndices(), [](Value index, Value own) {
    auto moved = index.getDefiningOp<arith::AddIOp>();
    return (moved ? moved.getLhs() : index) == own;
  });
}

/// Adds the whole variables that have the shape of `array`.
void findConforming(Value array, SmallVectorImpl<Operation *> &variables) {
  if (auto loaded = array.getDefiningOp<fir::LoadOp>()) array = loaded.getMemref();
  if (auto variable = array.getDefiningOp<hlfir::DeclareOp>()) variables.push_back(variable);
  auto expression = array.getDefiningOp<hlfir::ElementalOp>();
  if (!expression) return;
  for (Operation &each : *expression.getBody())
    if (auto inner = dyn_cast<hlfir::ApplyOp>(each);
        inner && isOwnElement(inner.getIndices(), expression))
      findConforming(inner.getExpr(), variables);
    else if (auto element = dyn_cast<hlfir::DesignateOp>(each);
             element && !element.getComponent() && isOwnElement(element.getIndices(), expression))
      findConforming(element.getMemref(), variables);
}

bool mayBeReassociated(const Variable &variable, const Span &region) {
  return variable.isPointer() && llvm::any_of(usesOf(variable, region), [](OpOperand *use) {
           return !isa<fir::LoadOp>(use->getOwner());
         });
}

} // namespace

bool isSameNumber(Value a, Value b) {
  if (a == b) return true;
  Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
  if (!first || !second || first->getNumRegions() != 0 || first->getName() != second->getName() ||
      a.getType() != b.getType() ||
      cast<OpResult>(a).getResultNumber() != cast<OpResult>(b).getResultNumber() ||
      first->getAttrDictionary() != second->getAttrDictionary())
    return false;
  return (isa<fir::LoadOp>(first) ? nothingIsWrittenBetween(first, second)
                                  : isMemoryEffectFree(first)) &&
         llvm::equal(first->getOperands(), second->getOperands(), isSameNumber);
}

void shareExtents(Emitter &host, const Span &region, MutableArrayRef<Capture> captures) {
  llvm::EquivalenceClasses<Capture *> shapes;
  region.walk([&](Operation *statement) {
    if (statement->getBlock() != host.getBlock()) return;
    SmallVector<Operation *> variables;
    if (isa<hlfir::AssignOp, hlfir::DotProductOp>(statement))
      for (const Value operand : statement->getOperands()) findConforming(operand, variables);
    else if (isa<hlfir::ElementalOp>(statement))
      findConforming(statement->getResult(0), variables);
    Capture *first = nullptr;
    for (Capture &capture : captures)
      if (llvm::is_contained(variables, capture.declaration) && !capture.layout.extents.empty() &&
          !has(capture.variable.root, VariableFlag::optional) &&
          !mayBeReassociated({capture.declaration}, region))
        shapes.unionSets(first = first ? first : &capture, &capture);
  });
  for (Capture &capture : captures) {
    const Capture *leader = shapes.contains(&capture) ? shapes.getLeaderValue(&capture) : &capture;
    if (leader == &capture) continue;
    Value differs = host.createBool(host.location, false);
    for (const auto [own, shared] : llvm::zip_equal(capture.layout.extents, leader->layout.extents))
      differs =
          host.make<arith::OrIOp>(differs, host.compare(arith::CmpIPredicate::ne, own, shared));
    const auto [first, second] = std::minmax(leader->argument.text, capture.argument.text);
    host.failIf(
        differs,
        "'" + first + "' and '" + second +
            "' have different shapes, but an array statement in this compute construct joins them");
    capture.layout.extents = leader->layout.extents;
  }
}

} // namespace offramp::flang
