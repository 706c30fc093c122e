#include "targets/opencl/kernel_printer.h"

#include "contract/attributes.h"
#include "contract/gpu_primitives.h"
#include "offramp/abi.h"
#include "targets/kernel_module.h"
#include "targets/opencl/statements.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

using namespace llvm;

namespace offramp::opencl {
namespace {

using Text = std::string;

bool isCallTo(const Instruction &instruction, StringRef name) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == name;
}

bool impliesWarps(Value *condition) {
  using namespace PatternMatch;
  Value *left = nullptr, *right = nullptr;
  if (match(condition, m_LogicalAnd(m_Value(left), m_Value(right))))
    return impliesWarps(left) || impliesWarps(right);
  const auto *instruction = dyn_cast<Instruction>(condition);
  return instruction && isCallTo(*instruction, gpu::hasWarps);
}

/// Each natural loop is a `for` statement, which can carry a pragma. Other edges are gotos, which
/// suit every driver, as they all compile through a graph of blocks.
class KernelPrinter {
public:
  KernelPrinter(Function &kernel, Spaces inherited, ConstantPool &constants)
      : kernel(kernel), values(kernel, inherited, constants), dominators(kernel),
        loops(dominators) {
    whereShared = whereBarriersAreShared();
    sharesOneBarrier = !whereShared.empty();
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel)) {
      const Loop *loop = loops.getLoopFor(block);
      if (loops.isLoopHeader(block)) members[loop->getParentLoop()].push_back(block);
      members[loop].push_back(block);
      numbers.try_emplace(block, numbers.size());
    }
  }

  Expected<Text> print() {
    const Text parameters = printParameters();
    const size_t start = body.size();
    printMembers(nullptr);
    if (sharesOneBarrier) {
      Text cases;
      for (unsigned i = 1; i <= barrierCount; ++i) cases += formatv(" RESUME({0})", i);
      body.insert(start, formatv("  BEGIN_SHARED_BARRIER({0},{1});\n", whereShared, cases).str());
      line("SHARED_BARRIER();");
    }
    const Text declarations = values.declarations();
    if (!values.limit().empty()) return createStringError(values.limit());

    Text text = formatv("kernel void {0}({1}) {{\n{2}{3}}\n", kernel.getName(), parameters,
                        declarations, body);
    if (kernel.hasFnAttribute(fixedBlockAttribute))
      text.insert(0, formatv("#ifdef OFFRAMP_NVIDIA\n"
                             "__attribute__((reqd_work_group_size({0}, {1}, 1)))\n#endif\n",
                             OFFRAMP_FIXED_VECTOR, OFFRAMP_FIXED_WORKERS)
                         .str());
    if (const StringRef block = kernel.getFnAttribute(blockAttribute).getValueAsString();
        !block.empty())
      text.insert(0, formatv("__attribute__((reqd_work_group_size({0},1)))\n", block).str());
    const SmallVector<Text> needs = needsOfDevice();
    return needs.empty() ? text : "#if " + join(needs, " && ") + "\n" + text + "#endif\n";
  }

private:
  /// Conditions for the preprocessor. One kernel that a device cannot take would fail the build of
  /// the whole file, so the source leaves it out there.
  SmallVector<Text> needsOfDevice() const {
    constexpr uint64_t leastLocalMemory = 32 << 10; // of any device, by OpenCL 1.2
    SmallVector<Text> needs;
    const auto atLeast = [&](StringRef macro, uint64_t amount) {
      needs.push_back(formatv("(!defined({0}) || {0} >= {1})", macro, amount));
    };
    for (const StringRef extension : values.extensions())
      needs.push_back(formatv("defined({0})", extension));
    if (kernel.hasFnAttribute(needsWarpsAttribute)) needs.emplace_back("IS_NVIDIA");
    if (kernel.hasFnAttribute(blockAttribute))
      atLeast("OFFRAMP_MAX_THREADS", kernel.getFnAttributeAsParsedInteger(kernelAttribute));
    // The margin is for alignment, and for what a driver keeps in local memory itself.
    if (const uint64_t bytes = staticSharedBytes(kernel) + 64; bytes > leastLocalMemory)
      atLeast("OFFRAMP_LOCAL_BYTES", bytes);
    return needs;
  }

  void line(const Twine &text) { body += Text(2 * depth, ' ') + text.str() + '\n'; }

  /// Whether `block` has a barrier that drivers other than NVIDIA's can reach.
  bool hasBarrier(const BasicBlock *block) const {
    if (none_of(*block, [](const Instruction &each) { return isCallTo(each, gpu::gangBarrier); }))
      return false;
    for (const DomTreeNode *above = dominators[block]; above; above = above->getIDom()) {
      const auto *branch = dyn_cast<BranchInst>(above->getBlock()->getTerminator());
      if (branch && branch->isConditional() && impliesWarps(branch->getCondition()) &&
          dominators.dominates({branch->getParent(), branch->getSuccessor(0)}, block))
        return false;
    }
    return true;
  }

  /// The drivers on which the kernel needs a shared barrier, as a condition; see the prelude.
  StringRef whereBarriersAreShared() const {
    SmallVector<const BasicBlock *> barriers;
    for (const BasicBlock &block : kernel)
      if (hasBarrier(&block)) barriers.push_back(&block);
    if (barriers.empty()) return {};
    if (any_of(instructions(kernel),
               [](const Instruction &each) { return isCallTo(each, stopSymbol); }))
      return "!IS_NVIDIA";
    const PostDominatorTree postDominators(kernel);
    const auto runsOnce = [&](const BasicBlock *block) {
      return !loops.getLoopFor(block) && postDominators.dominates(block, &kernel.getEntryBlock());
    };
    return all_of(barriers, runsOnce) ? "" : "NEEDS_ONE_BARRIER";
  }

  Text printParameters() {
    SmallVector<Text> list;
    for (const Argument &parameter : kernel.args()) {
      const unsigned n = parameter.getArgNo();
      Text value = formatv("word{0}", n);
      if (parameter.getType()->isPointerTy()) {
        const bool isAlone = parameter.hasNoAliasAttr();
        list.push_back(formatv("\n    {1}global uchar *{2}buffer{0}, long offset{0}", n,
                               isAlone && parameter.onlyReadsMemory() ? "const " : "",
                               isAlone ? "restrict " : ""));
        value = formatv("(global uchar *)buffer{0} + offset{0}", n);
      } else {
        list.push_back("\n    ulong " + value);
      }
      if (!parameter.use_empty()) line(values.variable(parameter) + " = " + value + ";");
    }
    // The type gives the memory its alignment.
    if (kernel.hasFnAttribute(launchSharedAttribute))
      list.emplace_back("\n    local uint4 *launch_shared");
    return list.empty() ? "void" : join(list, ",");
  }

  /// The blocks directly in `loop`, and the loops directly in it.
  void printMembers(const Loop *loop) {
    const ArrayRef<BasicBlock *> blocks = members[loop];
    for (const auto [index, block] : enumerate(blocks)) {
      const Loop *inner = loops.getLoopFor(block);
      if (block != &kernel.getEntryBlock() && (!loop || block != loop->getHeader()))
        line(formatv("b{0}:;", numbers[block]));
      if (inner != loop)
        printLoop(*inner);
      else
        printBlock(*block, index + 1 < blocks.size() ? blocks[index + 1]
                           : loop                    ? loop->getHeader()
                                                     : nullptr);
    }
  }

  void printLoop(const Loop &loop) {
    // The unrolling that was asked for has been done.
    if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) body += "#pragma unroll 1\n";
    line("for (;;) {");
    ++depth;
    if (sharesOneBarrier && any_of(loop.blocks(), [&](auto *block) { return hasBarrier(block); }))
      line(formatv("PASS_SHARED_BARRIER({0});", ++barrierCount));
    printMembers(&loop);
    if (continued.contains(&loop)) line(formatv("next{0}:;", numbers[loop.getHeader()]));
    --depth;
    line("}");
  }

  void printBlock(const BasicBlock &block, const BasicBlock *following) {
    for (const Instruction &instruction : block) {
      if (instruction.isTerminator())
        printTerminator(instruction, following);
      else if (isCallTo(instruction, stopSymbol))
        return line(sharesOneBarrier ? "STOP_AT_SHARED_BARRIER();" : "STOP();");
      else if (!isCallTo(instruction, gpu::gangBarrier))
        for (const Text &statement : statementsFor(instruction, values)) line(statement);
      else if (sharesOneBarrier && hasBarrier(&block))
        line(formatv("VISIT_SHARED_BARRIER({0});", ++barrierCount));
      else
        line("gang_barrier();");
    }
  }

  Text edge(const BasicBlock &from, const BasicBlock &to, const BasicBlock *following = nullptr) {
    SmallVector<Text> statements;
    for (const PHINode &phi : to.phis())
      for (unsigned leaf = 0; leaf < leavesOf(phi.getType()).size(); ++leaf)
        statements.push_back(
            formatv("{0} = {1};", values.incoming(phi, leaf),
                    values.getLike(*phi.getIncomingValueForBlock(&from), phi, leaf)));
    if (&to != following) {
      const Loop *loop = loops.getLoopFor(&to);
      const bool isBackEdge = loops.isLoopHeader(&to) && loop->contains(&from);
      if (isBackEdge) continued.insert(loop);
      statements.push_back(formatv("goto {0}{1};", isBackEdge ? "next" : "b", numbers[&to]));
    }
    return join(statements, " ");
  }

  void printTerminator(const Instruction &terminator, const BasicBlock *following) {
    const BasicBlock &block = *terminator.getParent();
    const BasicBlock *otherwise = nullptr;
    if (const auto *branch = dyn_cast<BranchInst>(&terminator)) {
      const bool isInverted = branch->getSuccessor(0) == following;
      otherwise = branch->getSuccessor(branch->isConditional() && !isInverted);
      if (branch->isConditional())
        line(formatv("if ({0}{1}) {{ {2} }", isInverted ? "!" : "",
                     values.get(*branch->getCondition()),
                     edge(block, *branch->getSuccessor(isInverted))));
    } else if (const auto *choice = dyn_cast<SwitchInst>(&terminator)) {
      if (choice->getCondition()->getType()->getIntegerBitWidth() > 64)
        values.refuse("it switches on a 128-bit integer");
      line("switch (" + values.get(*choice->getCondition()) + ") {");
      for (const auto &option : choice->cases())
        line(formatv("case {0}: {1}", values.get(*option.getCaseValue()),
                     edge(block, *option.getCaseSuccessor())));
      line("}");
      otherwise = choice->getDefaultDest();
    } else {
      return line(sharesOneBarrier ? "END_AT_SHARED_BARRIER();" : "return;");
    }
    if (const Text text = edge(block, *otherwise, following); !text.empty()) line(text);
  }

  Function &kernel;
  Values values;
  DominatorTree dominators;
  LoopInfo loops;
  /// In order, for each loop and for none: its own blocks, and the header of each inner loop.
  std::map<const Loop *, SmallVector<BasicBlock *>> members;
  DenseMap<const BasicBlock *, unsigned> numbers;
  SmallPtrSet<const Loop *, 8> continued;
  StringRef whereShared;
  bool sharesOneBarrier = false;
  unsigned barrierCount = 0;
  unsigned depth = 1;
  Text body;
};

} // namespace

Expected<std::string> printKernel(Function &kernel, Spaces inherited, ConstantPool &constants) {
  return KernelPrinter(kernel, inherited, constants).print();
}

} // namespace offramp::opencl
