#include "contract/verifier.h"

#include "contract/markers.h"
#include "contract/report.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

/// The first thing that is wrong with one call of a marker.
///
/// A signature has a letter for each type: `p` for a pointer, `w` for a 64-bit word, `b` for a
/// truth value of any width, and `v` for void.
class CallCheck {
public:
  CallCheck(const CallBase &call, Provenance provenance) : call(call), provenance(provenance) {}

  std::string problem;

  void loop() {
    const auto loop = read<LoopDescription>();
    signature('b', "pww", 'p');
    gangDimension(loop.common, "");
    for (const auto &[name, own] : loop.deviceTypes) {
      require(is_contained({"nvidia", "opencl", "multicore", "emulated", "host", "radeon"}, name),
              "device_types." + name, "is not a device type");
      gangDimension(own, "device_types." + name + ".");
    }
  }

  void reduction() {
    const auto reduction = read<Reduction>();
    signature('p', "ppw");
    require(reduction.op != Operator::Last, "operator", "must be an operator of OpenACC");
    require(!reduction.leaves.empty(), "leaves", "must not be empty");
    uint64_t end = 0;
    for (const auto [index, leaf] : enumerate(reduction.leaves)) {
      const std::string key = ("leaves[" + Twine(index) + "]").str();
      require(leaf.supports(reduction.op), key, "has a type that the operator does not apply to");
      end = std::max(end, leaf.offset + leaf.bytes());
    }
    require(end <= reduction.size, "size", "is too small for the leaves");
  }

  void cache() {
    const size_t count = read<CacheDescription>().variables.size();
    signature('v', "p" + std::string(call.arg_size() > 1 ? count : 0, 'p'));
  }

  void note() {
    read<NoteDescription>();
    signature('v', "p");
  }

  void module() {
    const auto module = read<ModuleDescription>();
    signature('v', "p", 'p');
    for (const auto [index, routine] : enumerate(module.routines)) {
      const std::string key = ("routines[" + Twine(index) + "]").str();
      require(routine.operand < call.arg_size(), key + ".operand", "is out of range");
      require(routine.operand != 0 || !routine.symbol.empty(), key + ".symbol", "is missing");
    }
  }

  void compute() {
    const SiteDescription site = readSite({OFFRAMP_PARALLEL, OFFRAMP_SERIAL, OFFRAMP_KERNELS});
    signature('p', "ppp" + valuesOf(site) +
                       std::string(site.hasOptions ? marker::optionFields : 0, 'w'));
    if (!problem.empty()) return;
    const auto *body = dyn_cast<Function>(call.getArgOperand(marker::computeBody));
    if (!body || body->isDeclaration() || body->isVarArg() || body->arg_size() != 1 ||
        !fits(body->getReturnType(), 'v') || !fits(body->getArg(0)->getType(), 'p'))
      fail("its body must be a function `void (ptr)` that the module defines");
    if (!call.use_empty()) fail("its result must not be used");
    for (const auto [index, argument] : enumerate(site.arguments)) {
      const std::string key = ("arguments[" + Twine(index) + "]").str();
      const bool hasValue =
          argument.kind == OFFRAMP_ARGUMENT_VALUE || argument.kind == OFFRAMP_ARGUMENT_SCALAR;
      const bool isScalar = argument.kind == OFFRAMP_ARGUMENT_SCALAR;
      require(argument.item >= OFFRAMP_NO_ITEM && argument.item < std::ssize(site.items),
              key + ".item", "is out of range");
      require(!hasValue || argument.size <= UINT16_MAX, key + ".size", "is too large for a value");
      require(!(isScalar || argument.isScalar) || argument.size != 0, key + ".size", "is missing");
      require(isScalar || !argument.isExposed, key + ".exposed", "applies only to a scalar");
      require(argument.word <= UINT16_MAX, "arguments", "has too many words");
    }
  }

  void data(std::initializer_list<offramp_construct> constructs) {
    signature('p', "p" + valuesOf(readSite(constructs)));
  }

  void declare() {
    const SiteDescription site = readSite({OFFRAMP_DECLARE});
    require(site.orderOperands == 0, "order", "does not apply to this marker");
    signature('p', "p" + valuesOf(site));
  }

  void useDevice() {
    const SiteDescription site = readSite({OFFRAMP_HOST_DATA});
    signature('p', "pwp");
    if (!problem.empty()) return;
    const auto *index = dyn_cast<ConstantInt>(call.getArgOperand(1));
    require(index && index->getValue().ult(site.items.size()), "items",
            "must have the item whose index is the second operand");
  }

  void deviceDirective() {
    readSite({OFFRAMP_INIT, OFFRAMP_SHUTDOWN, OFFRAMP_SET});
    signature('p', call.arg_size() > 3 ? "pwww" : "pww");
  }

  /// Any number of operands of the type `more` may follow, if that is given.
  void signature(char result, const std::string &operands, char more = 0) {
    if (!isa<CallInst>(call)) fail("it must be a plain call");
    if (!fits(call.getType(), result)) fail("its result must be " + nameOf(result));
    if (call.arg_size() < operands.size() || (!more && call.arg_size() > operands.size()))
      fail("it has " + Twine(call.arg_size()) + " operands, but needs " + Twine(operands.size()));
    for (const auto [index, operand] : enumerate(call.args())) {
      const char wanted = index < operands.size() ? operands[index] : more;
      if (!fits(operand->getType(), wanted))
        fail("its operand " + Twine(index) + " must be " + nameOf(wanted));
    }
  }

private:
  static bool fits(const Type *type, char letter) {
    if (letter == 'p') return type == PointerType::getUnqual(type->getContext());
    if (letter == 'w') return type->isIntegerTy(64);
    return letter == 'b' ? type->isIntegerTy() : type->isVoidTy();
  }
  static StringRef nameOf(char letter) {
    if (letter == 'p') return "a pointer";
    if (letter == 'w') return "an i64";
    return letter == 'b' ? "an integer" : "void";
  }

  void fail(const Twine &message) {
    if (problem.empty()) problem = message.str();
  }
  void require(bool holds, const Twine &key, const Twine &message) {
    if (!holds) fail("the key '" + key + "' " + message);
  }

  template <class Description> Description read() {
    Expected<Description> description = readDescription<Description>(call, provenance);
    if (description) return std::move(*description);
    fail(toString(description.takeError()));
    return {};
  }

  void gangDimension(const LoopDirective &loop, const Twine &prefix) {
    require(loop.gangDimension >= 1 && loop.gangDimension <= 3, prefix + "gang_dimension",
            "must be 1, 2 or 3");
  }

  SiteDescription readSite(std::initializer_list<offramp_construct> constructs) {
    SiteDescription site = read<SiteDescription>();
    require(is_contained(constructs, site.construct), "construct",
            "cannot be '" + spelling(site.construct) + "' for this marker");
    require(site.orderOperands == 0 || site.orderOperands >= marker::orderFields, "order",
            "must be 0, or at least 3");
    return site;
  }

  /// The signature of the items and the order.
  static std::string valuesOf(const SiteDescription &site) {
    std::string letters;
    for (const ItemDescription &item : site.items)
      letters += "pwp" + std::string(size_t{3} * item.rank, 'w');
    return letters + std::string(site.orderOperands, 'w');
  }

  const CallBase &call;
  const Provenance provenance;
};

constexpr std::pair<StringLiteral, void (*)(CallCheck &)> checks[] = {
    {marker::module, [](CallCheck &c) { c.module(); }},
    {marker::loop, [](CallCheck &c) { c.loop(); }},
    {marker::seq, [](CallCheck &c) { c.signature('v', ""); }},
    {marker::reduction, [](CallCheck &c) { c.reduction(); }},
    {marker::fresh, [](CallCheck &c) { c.signature('v', "p"); }},
    {marker::cache, [](CallCheck &c) { c.cache(); }},
    {marker::offset, [](CallCheck &c) { c.signature('p', "pw"); }},
    {marker::temporary, [](CallCheck &c) { c.signature('p', "w"); }},
    {marker::release, [](CallCheck &c) { c.signature('v', "p"); }},
    {marker::compute, [](CallCheck &c) { c.compute(); }},
    {marker::dataBegin, [](CallCheck &c) { c.data({OFFRAMP_DATA, OFFRAMP_DECLARE}); }},
    {marker::dataEnd, [](CallCheck &c) { c.signature('v', "p"); }},
    {marker::directive,
     [](CallCheck &c) {
       c.data({OFFRAMP_ENTER_DATA, OFFRAMP_EXIT_DATA, OFFRAMP_UPDATE, OFFRAMP_WAIT});
     }},
    {marker::declare, [](CallCheck &c) { c.declare(); }},
    {marker::useDevice, [](CallCheck &c) { c.useDevice(); }},
    {marker::deviceDirective, [](CallCheck &c) { c.deviceDirective(); }},
    {marker::note, [](CallCheck &c) { c.note(); }}};

} // namespace

bool verifyMarkers(Module &module, Provenance provenance) {
  const bool isDescribed =
      provenance == Provenance::Stored || !callsOf(module, marker::module).empty();
  bool isValid = true;
  for (const auto &[name, check] : checks) {
    const Function *callee = module.getFunction(name);
    if (!callee) continue;
    const auto isCall = [](const Use &use) {
      const auto *call = dyn_cast<CallBase>(use.getUser());
      return call && call->isCallee(&use);
    };
    if (!callee->isDeclaration() || !all_of(callee->uses(), isCall)) {
      module.getContext().emitError("the marker '" + name + "' may only be declared and called");
      isValid = false;
    }
    for (const CallBase *call : callsOf(module, name)) {
      CallCheck result(*call, provenance);
      check(result);
      if (!isDescribed)
        result.problem = ("the module has no call of '" + marker::module + "'").str();
      if (result.problem.empty()) continue;
      error(*call->getFunction(), placeOf(call->getDebugLoc()),
            "bad marker '" + name + "': " + result.problem);
      isValid = false;
    }
  }
  return isValid;
}

} // namespace offramp
