#include "frontend/flang/lowering/site.h"

#include "contract/stable_sort.h"

using namespace mlir;

namespace offramp::flang {
namespace {

uint16_t modifiersOf(const Clause &clause) {
  const auto flag = [&](bool isSet, uint16_t value) { return isSet ? value : 0; };
  const bool always = clause.has("always");
  return flag(clause.has("zero"), OFFRAMP_ITEM_ZERO) |
         flag(clause.has("readonly"), OFFRAMP_ITEM_READONLY) |
         flag(clause.has("capture"), OFFRAMP_ITEM_CAPTURE) |
         flag(clause.has("alwaysin") || (always && clause.name != "copyout"),
              OFFRAMP_ITEM_ALWAYS_IN) |
         flag(clause.has("alwaysout") || (always && clause.name != "copyin"),
              OFFRAMP_ITEM_ALWAYS_OUT);
}

Layout layoutOfBlock(Emitter &emit, StringRef symbol) {
  auto global = emit.getModule().lookupSymbol<fir::GlobalOp>(symbol);
  Layout layout;
  layout.element = emit.getNoneType();
  layout.address = emit.pointer(emit.make<fir::AddrOfOp>(global.resultType(), global.getSymbol()));
  layout.elementBytes = emit.index(static_cast<int64_t>(emit.sizeOf(global.getType())));
  return layout;
}

/// The descriptor of the allocatable or pointer that `part` is a section of, or null.
Value descriptorBehind(Value part) {
  auto selection = part.getDefiningOp<hlfir::DesignateOp>();
  auto loaded = selection && !selection.getComponent()
                    ? selection.getMemref().getDefiningOp<fir::LoadOp>()
                    : nullptr;
  return loaded ? loaded.getMemref() : Value();
}

/// The selection, if the designator is one element of an array of a built-in type.
hlfir::DesignateOp elementOf(const Designator &designator) {
  auto selection = designator.part ? designator.part.getDefiningOp<hlfir::DesignateOp>() : nullptr;
  return selection && !selection.getIndices().empty() &&
                 fir::isa_trivial(fir::unwrapRefType(selection.getType())) &&
                 !selection.getComplexPart() && (designator.variable || !selection.getComponent())
             ? selection
             : nullptr;
}

/// Makes `a(:n, :m)` of the element `a(n, m)`.
void extendToLowerBounds(Emitter &emit, const Designator &designator, Layout &layout) {
  hlfir::DesignateOp element = elementOf(designator);
  const Layout whole = element.getComponent() ? layoutOf(emit, designator.variable.value())
                                              : layoutOf(emit, element.getMemref());
  const Value shape = element.getComponentShape();
  auto shifted = shape ? shape.getDefiningOp<fir::ShapeShiftOp>() : nullptr;
  Value before = emit.index(0);
  for (const auto [dimension, subscript] : llvm::enumerate(element.getIndices())) {
    const Value lower =
        shifted ? shifted.getOrigins()[dimension]
        : element.getComponent()
            ? emit.index(1)
            : hlfir::genLBound(emit.location, emit, hlfir::Entity(element.getMemref()), dimension);
    const Value steps = emit.subtract(emit.convert(emit.getIndexType(), subscript),
                                      emit.convert(emit.getIndexType(), lower));
    layout.extents.push_back(emit.add(steps, emit.index(1)));
    before = emit.add(before, emit.multiply(steps, whole.strides[dimension]));
  }
  const Value first = emit.pointer(emit.subtract(emit.word(layout.address), emit.word(before)));
  layout.address = emit.select(emit.isNull(layout.address), layout.address, first);
  layout.strides = whole.strides;
  layout.isContiguous = whole.isContiguous && layout.extents.size() == 1;
}

} // namespace

offramp_type scalarTypeOf(Type type) {
  if (const auto complex = dyn_cast<ComplexType>(type)) type = complex.getElementType();
  if (type.isF32()) return OFFRAMP_TYPE_F32;
  if (type.isF64()) return OFFRAMP_TYPE_F64;
  const auto logical = dyn_cast<fir::LogicalType>(type);
  const unsigned bytes = logical            ? logical.getFKind()
                         : type.isInteger() ? type.getIntOrFloatBitWidth() / 8
                                            : 0;
  return bytes == 0 || bytes > 8
             ? OFFRAMP_TYPE_OTHER
             : static_cast<offramp_type>(OFFRAMP_TYPE_I8 + llvm::Log2_32(bytes));
}

Layout layoutOf(Emitter &emit, const Designator &designator) {
  if (!designator.block.empty()) return layoutOfBlock(emit, designator.block);
  if (!designator.part) return layoutOf(emit, *designator.variable);
  Layout layout = layoutOf(emit, designator.part);
  if (const Value descriptor = descriptorBehind(designator.part))
    layout.descriptor = emit.pointer(descriptor);
  if (!designator.variable) return layout;
  if (const Layout whole = layoutOf(emit, *designator.variable); whole.mayBeNull) {
    layout.mayBeNull = true;
    layout.address = emit.select(emit.isNull(whole.address), whole.address, layout.address);
  }
  return layout;
}

Item makeItem(Emitter &emit, Designator designator, const Layout &layout, offramp_action action,
              uint16_t flags) {
  // Only a descriptor inside an object, or one that `declare` names, can be on the device.
  const std::optional<Variable> &variable = designator.variable;
  const bool attaches =
      layout.descriptor && action != OFFRAMP_FIRSTPRIVATE &&
      (!variable || !variable->components.empty() || !variable->global().empty() ||
       variable->root.getMemref().getDefiningOp() == nullptr);
  // Like a bare pointer in C, it may be empty.
  if (layout.isAssumedSize) flags |= OFFRAMP_ITEM_TARGET;
  const std::string text = designator.text;
  Item item{
      {text, action, scalarTypeOf(layout.element),
       static_cast<uint16_t>(flags | (attaches ? OFFRAMP_ITEM_DESCRIPTOR : 0))},
      std::move(designator),
      {layout.address, emit.word(layout.elementBytes), attaches ? layout.descriptor : emit.null()},
      layout};
  if (layout.isContiguous) {
    item.values[1] = emit.word(emit.multiply(layout.count(emit), layout.elementBytes));
    return item;
  }
  item.description.rank = layout.extents.size();
  for (const auto [extent, stride] :
       llvm::zip(llvm::reverse(layout.extents), llvm::reverse(layout.strides))) {
    const Value length =
        layout.mayBeNull ? emit.select(emit.isNull(layout.address), emit.index(0), extent) : extent;
    item.values.append({emit.word(0), emit.word(length), emit.word(stride)});
  }
  return item;
}

Site::Site(offramp_construct construct, const Place &place, StringRef function) {
  description.construct = construct;
  description.file = place.file;
  description.function = function;
  description.line = description.endLine = place.line;
}

Site::Site(Procedure &procedure, Emitter &emit, const Construct &directive)
    : Site(enumeratorNamed<offramp_construct>(directive.name).value_or(OFFRAMP_DATA),
           directive.place, nameOf(procedure.function)) {
  description.endLine = directive.endLine;
  if (directive.find("finalize")) description.flags |= OFFRAMP_SITE_FINALIZE;
  if (directive.find("if_present")) description.flags |= OFFRAMP_SITE_IF_PRESENT;
  for (const Clause &clause : directive.clauses)
    if (clause.namesVariables) addDataClause(procedure, emit, clause, directive.place);
  addOrder(procedure, emit, directive);
  if (description.construct == OFFRAMP_UPDATE) return;
  // An object comes before its components, and leaves after them.
  const int sign = description.construct == OFFRAMP_EXIT_DATA ? -1 : 1;
  stableSort(items, [&](const Item &a, const Item &b) {
    return sign * llvm::count(a.designator.text, '%') < sign * llvm::count(b.designator.text, '%');
  });
}

void Site::addDataClause(Procedure &procedure, Emitter &emit, const Clause &clause,
                         const Place &place) {
  const std::optional<offramp_action> action = enumeratorNamed<offramp_action>(clause.name);
  if (clause.name != "deviceptr" && (!action || action == OFFRAMP_FIRSTPRIVATE)) return;
  for (const Operand &operand : clause.operands) {
    const std::optional<Designator> designator = procedure.designatorOf(operand, place);
    if (!designator) continue;
    const bool namesDescriptor = action == OFFRAMP_ATTACH || action == OFFRAMP_DETACH;
    if (!namesDescriptor)
      clauses.push_back({*designator, !action                       ? VisibleClause::DevicePointer
                                      : action == OFFRAMP_NO_CREATE ? VisibleClause::NoCreate
                                                                    : VisibleClause::Mapped});
    if (!action) continue;
    Layout layout = layoutOf(emit, *designator);
    if (namesDescriptor && !layout.descriptor) {
      procedure.unit.diagnostics.error(place, "'" + operand.text +
                                                  "' is neither a pointer nor allocatable");
      continue;
    }
    // NVIDIA's compiler reads `a(n)` as `a(:n)`, and the specification as one element.
    if (!namesDescriptor && elementOf(*designator)) {
      if (procedure.unit.settings.options.vendorHabits)
        extendToLowerBounds(emit, *designator, layout);
      else if (description.construct != OFFRAMP_UPDATE && !operand.text.ends_with("(1)"))
        Diagnostics::warn(place, "'" + operand.text +
                                     "' names one element; -acc reads each subscript 'n' as ':n'");
    }
    if (layout.isAssumedSize) {
      if (action != OFFRAMP_PRESENT && action != OFFRAMP_NO_CREATE)
        procedure.unit.diagnostics.error(place, "the size of '" + operand.text +
                                                    "' is unknown; name a section of it");
      // Its first element stands for it.
      layout.extents.clear();
    }
    add(makeItem(emit, *designator, layout, *action, modifiersOf(clause)));
  }
}

Site Site::beside(offramp_construct construct) const {
  Site other(construct, {description.file, description.line, 0}, description.function);
  other.description.flags = description.flags & (OFFRAMP_SITE_FINALIZE | OFFRAMP_SITE_IF_PRESENT);
  other.description.orderOperands = description.orderOperands;
  other.order = order;
  return other;
}

int32_t Site::add(Item item) {
  ItemDescription &added = item.description;
  if (description.construct <= OFFRAMP_DATA && movesData(added.action))
    for (auto [index, other] : llvm::enumerate(items))
      if (movesData(other.description.action) && other.description.text == added.text &&
          other.designator.variable == item.designator.variable) {
        other.description.flags |= added.flags;
        other.description.action = combinedAction(other.description.action, added.action);
        return static_cast<int32_t>(index);
      }
  items.push_back(std::move(item));
  return static_cast<int32_t>(items.size() - 1);
}

void Site::addOrder(Procedure &procedure, Emitter &emit, const Construct &directive) {
  if (directive.name != "wait" && llvm::none_of(directive.clauses, [](const Clause &clause) {
        return clause.name == "async" || clause.name == "wait";
      }))
    return;
  const auto valueOf = [&](const Operand &operand) {
    return emit.word(procedure.valueOf(operand));
  };
  order = forCurrentDevice(emit, directive, [&](StringRef type) {
    const Clause *async = directive.find("async", type);
    Values values{!async                    ? emit.word(acc_async_sync)
                  : async->operands.empty() ? emit.word(acc_async_noval)
                                            : valueOf(async->operands.front()),
                  {},
                  emit.word(OFFRAMP_NO_DEVICE_NUM)};
    bool waitsForAll = directive.name == "wait" && !directive.find("wait");
    for (const Clause *wait : directive.findAll("wait", type)) {
      const size_t before = values.size();
      for (const Operand &operand : wait->operands)
        (operand.keyword == "devnum" ? values[2] : values.emplace_back()) = valueOf(operand);
      waitsForAll |= values.size() == before;
    }
    values[1] = emit.word(waitsForAll ? OFFRAMP_WAIT_ALL
                                      : static_cast<int64_t>(values.size()) - marker::orderFields);
    return values;
  });
  description.orderOperands = order.size();
}

Value Site::call(Emitter &emit, StringRef marker, ValueRange before, ValueRange after) {
  Values operands(before);
  description.items.clear();
  for (const Item &item : items) {
    description.items.push_back(item.description);
    operands.append(item.values);
  }
  operands.append(order);
  llvm::append_range(operands, after);
  return emit.call(marker, emit.pointerType(), emit.describe(description), operands);
}

Values forCurrentDevice(Emitter &emit, const Directive &directive,
                        llvm::function_ref<Values(StringRef)> valuesFor) {
  Values values = valuesFor("");
  for (const std::string &type : directive.deviceTypes()) {
    const Value isCurrent =
        emit.compare(arith::CmpIPredicate::eq,
                     emit.word(emit.call("acc_get_device_type", emit.getI32Type(), {})),
                     emit.word(deviceTypeNamed(type)));
    Values own = valuesFor(type);
    const size_t count = std::max(own.size(), values.size());
    own.resize(count, emit.word(0));
    values.resize(count, emit.word(0));
    for (auto [value, ownValue] : llvm::zip_equal(values, own))
      value = emit.select(isCurrent, ownValue, value);
  }
  return values;
}

Value conditionOf(const Procedure &procedure, Emitter &emit, const Clause *clause) {
  if (!clause) return {};
  if (clause->operands.empty()) return emit.createBool(emit.location, true);
  return emit.compare(arith::CmpIPredicate::ne,
                      emit.word(procedure.valueOf(clause->operands.front())), emit.word(0));
}

} // namespace offramp::flang
