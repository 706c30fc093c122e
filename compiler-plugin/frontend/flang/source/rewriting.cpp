#include "frontend/flang/source/rewriting.h"

#include "frontend/flang/source/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

using namespace llvm;

namespace offramp::flang {
namespace {

constexpr unsigned unknownDepth = UINT_MAX;

/// A block lets the calls use their module with no change to the procedure's declarations.
std::string inBlock(const std::string &calls) {
  return "block; use offramp_directives; " + calls + "end block";
}

std::string callOf(StringRef routine, size_t construct) {
  return formatv("call offramp_{0}({1}_8); ", routine, construct);
}

/// Whether it declares variables. It may miss some that do.
bool declaresVariables(StringRef statement) {
  // An assignment or the name of a construct may start with these words.
  const size_t colon = findOutside(statement, ':');
  const size_t end = std::min(colon, findOutside(statement, '='));
  return (end == StringRef::npos || statement.substr(end).starts_with("::")) &&
         any_of(split("real integer logical complex character doubleprecision type( class( "
                      "dimension common save implicit !$accdeclare",
                      ' '),
                [&](StringRef word) { return statement.starts_with(word); });
}

class SourceRewriter {
public:
  SourceRewriter(const std::vector<SourceLine> &lines, Diagnostics &diagnostics)
      : statements(withoutLabelledLoops(splitStatements(lines))), loops(findLoops(statements)),
        diagnostics(diagnostics), after(statements.size()) {
    for (const DoLoop &loop : loops) loopAt[loop.begin] = &loop;
  }

  RewrittenSource run(bool offloadsConcurrent) {
    for (at = 0; at < statements.size(); ++at) {
      Statement &statement = statements[at];
      result.statements.push_back(statement.place);
      StringRef text = statement.compact;
      if (!declares.empty() && !declaresVariables(text))
        for (const size_t each : std::exchange(declares, {}))
          write(statements[each].text, statements[each].place);
      if (text.consume_front("!$acc")) {
        if (std::optional<Directive> directive = parseDirective(text, statement.place, diagnostics))
          rewrite(*directive);
      } else {
        noteInterface(text);
        if (const DoLoop *loop = loopAt.lookup(at)) visit(*loop, offloadsConcurrent);
        const auto header = headers.find(at);
        if (header == headers.end())
          write(statement.label + " " + statement.text);
        else
          for (const std::string &line : header->second)
            write(std::exchange(statement.label, "") + " " + line);
      }
      for (const std::string &line : reverse(after[at])) write(line);
    }
    for (const size_t index : open)
      diagnostics.error(result.constructs[index].place,
                        "this construct has no '!$acc end " + result.constructs[index].name + "'");
    return std::move(result);
  }

private:
  void write(const std::string &line) { write(line, statements[at].place); }

  void write(const std::string &line, const Place &place) {
    if (place.line != written.line + 1 || place.file != written.file)
      result.text +=
          formatv("#line {0} \"{1}\"\n", place.line, join(split(place.file, '"'), "\"\""));
    written = place;
    result.text += line + "\n";
  }

  void fail(const Twine &message) { diagnostics.error(statements[at].place, message); }

  void noteInterface(StringRef text) {
    // The name of a variable or of a construct may start with these words.
    if (findOutside(text, '=') != StringRef::npos || findOutside(text, ':') != StringRef::npos)
      return;
    interfaceDepth += text.starts_with("interface") || text == "abstractinterface";
    interfaceDepth -= text.starts_with("endinterface");
  }

  std::string evaluate(Operand &operand, bool isVariable) {
    // A common block is no expression, and `*` leaves a size to the compiler.
    if (operand.text == "*" || (isVariable && operand.text.front() == '/')) return "";
    operand.id = ++operandCount;
    return formatv("call offramp_{0}({1}_8, {2}); ", isVariable ? "variable" : "value", operand.id,
                   operand.text);
  }

  /// Adds a construct, and returns the calls that evaluate its operands and begin it.
  std::string begin(Construct added) {
    Construct &construct = result.constructs.emplace_back(std::move(added));
    construct.first = at;
    construct.last = std::max(construct.last, at);
    std::string calls;
    for (Clause &clause : construct.clauses)
      for (Operand &operand : clause.operands) {
        if (construct.level > 0) continue;
        // A hint needs only the array, and its bounds may lie outside it.
        if (clause.name == "cache" && operand.text.back() == ')')
          operand.text.resize(lastSubscripts(operand.text));
        if (clause.name != "collapse" || !all_of(operand.text, isDigit))
          calls += evaluate(operand, clause.namesVariables);
      }
    for (Operand &operand : construct.control)
      calls += evaluate(operand, &operand == construct.control.data());
    return calls + callOf("begin", last());
  }

  static size_t lastSubscripts(StringRef text) {
    const StringRef part = splitOutside(text, '%').back();
    return part.data() - text.data() + part.find('(');
  }

  size_t last() const { return result.constructs.size() - 1; }

  void rewrite(Directive &directive) {
    const std::string &name = directive.name;
    if (directive.isEnd) return end(directive);
    if (name == "declare") return declares.push_back(at);
    if (name == "routine") {
      if (interfaceDepth == 0 || directive.find("routine"))
        result.routines.push_back({directive, at});
      return;
    }
    if (isInCompute() && name != "loop" && name != "cache" && name != "atomic")
      return fail("'" + name + "' cannot be used inside a compute construct");
    if (name == "loop" || directive.isCombined) return awaitLoop(directive);
    if (name == "atomic") return rewriteAtomic(directive);
    if (directive.isCompute() || name == "data" || name == "host_data") {
      write(inBlock(begin({directive})));
      open.push_back(last());
      if (directive.isCompute()) compute = {last(), statements.size()};
      return;
    }
    // The operands of a directive that is not carried out may be out of bounds.
    const Clause *condition = directive.find("if");
    const std::string test = condition ? condition->operands.front().text : "";
    erase_if(directive.clauses, [](const Clause &clause) { return clause.name == "if"; });
    const std::string calls = begin({directive});
    write(inBlock(test.empty() ? calls
                               : "if (offramp_true(" + test + ")) then; " + calls + "end if; "));
  }

  bool isInCompute() const { return compute && at <= compute->second; }

  void end(const Directive &directive) {
    // NVIDIA's compiler lets `end parallel loop` close a `parallel`.
    const bool closes = !open.empty() && result.constructs[open.back()].name == directive.name;
    // These end directives are optional.
    if (!closes && (directive.isCombined || directive.name == "loop" || directive.name == "atomic"))
      return;
    if (!closes) {
      // And it lets `end parallel` close a `parallel loop`.
      if (compute && !isInCompute() && result.constructs[compute->first].isCombined &&
          result.constructs[compute->first].name == directive.name)
        return compute.reset();
      return fail("'!$acc end " + directive.name + "' closes no such construct");
    }
    Construct &construct = result.constructs[open.back()];
    construct.endLine = directive.place.line;
    construct.last = at;
    if (construct.isCompute()) compute.reset();
    write(inBlock(callOf("end", open.pop_back_val())));
  }

  size_t nextStatement(size_t from) const {
    do ++from;
    while (from < statements.size() && StringRef(statements[from].text).starts_with("!dir$"));
    return from;
  }

  void rewriteAtomic(const Directive &directive) {
    const size_t end = at + 1 + (directive.find("capture") != nullptr);
    for (size_t each = at + 1; each <= end; ++each)
      if (each >= statements.size() || loopAt.contains(each) ||
          findOutside(statements[each].compact, '=') == StringRef::npos)
        return fail(end == at + 1 ? "'atomic' needs an assignment"
                                  : "'atomic capture' needs two assignments");
    write(inBlock(begin({directive})));
    after[end].push_back(inBlock(callOf("end", last())));
  }

  void awaitLoop(Directive &directive) {
    const DoLoop *loop = loopAt.lookup(nextStatement(at));
    if (!loop) return fail("this directive needs a 'do' loop");
    if (directive.name == "loop") return rewriteNest(directive, *loop);
    const Directive own = takeLoop(directive);
    beginCombined({directive}, *loop);
    rewriteNest(own, *loop);
  }

  void beginCombined(Construct construct, const DoLoop &loop) {
    construct.endLine = statements[loop.end].place.line;
    construct.last = loop.end;
    write(std::exchange(statements[loop.begin].label, "") + " " + inBlock(begin(construct)));
    compute = {last(), loop.end};
    after[loop.end].push_back(inBlock(callOf("end", last())));
  }

  void visit(const DoLoop &loop, bool offloadsConcurrent) {
    if (loop.isConcurrent && !headers.contains(loop.begin) &&
        (isInCompute() || offloadsConcurrent)) {
      const bool isCombined = !isInCompute();
      const Place &place = statements[at].place;
      if (isCombined)
        beginCombined({{"parallel", true, false, {}, place}, {}, 0, false, true}, loop);
      rewriteNest({"loop", isCombined, false, {}, place}, loop);
    }
    if (isInCompute())
      for (const LoopControl &control : loop.controls)
        result.constructs[compute->first].loopVariables.insert(control.variable);
  }

  static unsigned deepestNest(const Directive &directive) {
    unsigned depth = nestDepth(directive, "", unknownDepth);
    for (const std::string &type : directive.deviceTypes())
      depth = std::max(depth, nestDepth(directive, type, unknownDepth));
    return depth;
  }

  bool holdsOnlyLoop(const DoLoop &loop) const {
    const DoLoop *inner = loopAt.lookup(loop.begin + 1);
    return inner && inner->end + 1 == loop.end && !inner->controls.empty();
  }

  /// The loops that the directive covers; none after an error.
  SmallVector<const DoLoop *> findNest(const Directive &directive, const DoLoop &outermost) {
    const unsigned depth = deepestNest(directive);
    SmallVector<const DoLoop *> nest{&outermost};
    // Only Flang knows a named constant, so each loop that it could cover is made ready.
    while (depth == unknownDepth && !nest.back()->controls.empty() && holdsOnlyLoop(*nest.back()))
      nest.push_back(nest.back() + 1);
    if (depth == unknownDepth) return nest;
    for (size_t indices = outermost.controls.size(); depth > 1 && indices < depth;) {
      const DoLoop *next = nest.back() + 1;
      if (indices == 0 || next == loops.data() + loops.size() || next->begin > nest.back()->end ||
          next->controls.empty()) {
        fail("this directive needs " + Twine(depth) + " nested 'do' loops");
        return {};
      }
      nest.push_back(next);
      indices += next->controls.size();
    }
    return nest;
  }

  void rewriteNest(Directive directive, const DoLoop &outermost) {
    const SmallVector<const DoLoop *> nest = findNest(directive, outermost);
    if (nest.empty()) return;
    if (headers.contains(outermost.begin))
      return fail("the loop already belongs to the directive of a loop around it");
    if (outermost.controls.empty()) {
      // It stays as it is, with its private variables.
      write(inBlock(begin({directive})));
      result.constructs.back().holdsPrivates = true;
      result.constructs.back().last = outermost.end;
      return after[outermost.end].push_back(inBlock(callOf("end", last())));
    }
    size_t indices = 0;
    for (const DoLoop *loop : nest) {
      append_range(directive.clauses, loop->locality);
      indices += loop->controls.size();
    }
    if (nest.back()->isConcurrent)
      directive.clauses.push_back({"collapse", {{std::to_string(indices)}}});
    // Code between the loops of a nest may use the private variables too.
    const auto *holder = find_if(nest, [&](const DoLoop *loop) {
      return loop == nest.back() || !holdsOnlyLoop(*loop) || deepestNest(directive) == unknownDepth;
    });
    unsigned level = 0;
    for (const DoLoop *loop : nest) rewriteLoop(directive, *loop, level, loop == *holder);
    result.constructs[last() + 1 - level].nestSize = level;
  }

  /// The indices of `do concurrent` become loops of their own. The innermost keeps the name.
  void rewriteLoop(const Directive &directive, const DoLoop &loop, unsigned &level, bool holds) {
    std::vector<std::string> &lines = headers[loop.begin];
    std::vector<std::string> &ends = after[loop.end];
    for (const LoopControl &control : loop.controls) {
      const bool isInnermost = &control == &loop.controls.back();
      if (!loop.indexType.empty()) {
        lines.push_back("block; " + loop.indexType + " :: " + control.variable);
        ends.emplace_back("end block");
      }
      Construct construct{directive,
                          {{control.variable}, {control.first}, {control.last}, {control.step}},
                          level++,
                          holds && isInnermost,
                          loop.isConcurrent};
      construct.place.line = level == 1 ? directive.place.line : statements[loop.begin].place.line;
      construct.last = loop.end;
      lines.push_back(inBlock(begin(construct)));
      lines.push_back(isInnermost && !loop.name.empty() ? loop.name + ": do" : "do");
      lines.push_back(inBlock(formatv("if (offramp_done({0}_8)) exit; ", last()).str() +
                              callOf("step", last())));
      ends.push_back(inBlock(callOf("end", last())));
      if (!isInnermost) ends.emplace_back("end do");
    }
    if (!loop.mask.empty()) lines.push_back("if (.not. (" + loop.mask + ")) cycle");
  }

  std::vector<Statement> statements;
  const std::vector<DoLoop> loops;
  Diagnostics &diagnostics;
  llvm::DenseMap<size_t, const DoLoop *> loopAt;
  /// By statement: the lines that replace a `do`, and those that follow, the last one first.
  std::map<size_t, std::vector<std::string>> headers;
  std::vector<std::vector<std::string>> after;

  RewrittenSource result;
  size_t at = 0;
  Place written;
  unsigned operandCount = 0;
  int interfaceDepth = 0;
  /// Flang needs a variable's declaration first, so `declare` directives wait for those that
  /// follow.
  SmallVector<size_t> declares;
  /// The constructs that wait for their `end` directives.
  SmallVector<size_t> open;
  /// The latest compute construct, and its last statement.
  std::optional<std::pair<size_t, size_t>> compute;
};

} // namespace

unsigned nestDepth(const Directive &loop, StringRef deviceType, unsigned namedDepth) {
  unsigned depth = 1;
  if (const Clause *collapse = loop.find("collapse", deviceType))
    if (!to_integer(collapse->operands.front().text, depth, 10)) depth = namedDepth;
  const Clause *tile = loop.find("tile", deviceType);
  return tile ? std::max<unsigned>(depth, tile->operands.size()) : depth;
}

RewrittenSource rewriteSource(const std::vector<SourceLine> &lines, bool offloadsConcurrent,
                              Diagnostics &diagnostics) {
  return SourceRewriter(lines, diagnostics).run(offloadsConcurrent);
}

} // namespace offramp::flang
