#include "frontend/flang/source/directive.h"

#include "frontend/flang/source/text.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp::flang {
namespace {

enum class Form : uint8_t { Bare, Variables, Values, MaybeValues, Words };

struct ClauseRule {
  StringLiteral spelling;
  Form form;
  /// The modifiers, or the keywords of values, separated by blanks.
  StringLiteral words = "";
  StringLiteral name = spelling;
};

constexpr StringLiteral copyModifiers = "always alwaysin alwaysout capture";
constexpr ClauseRule clauseRules[] = {
    {"copy", Form::Variables, copyModifiers},
    {"pcopy", Form::Variables, "", "copy"},
    {"present_or_copy", Form::Variables, "", "copy"},
    {"copyin", Form::Variables, "always alwaysin capture readonly"},
    {"pcopyin", Form::Variables, "", "copyin"},
    {"present_or_copyin", Form::Variables, "", "copyin"},
    {"copyout", Form::Variables, "always alwaysout capture zero"},
    {"pcopyout", Form::Variables, "", "copyout"},
    {"present_or_copyout", Form::Variables, "", "copyout"},
    {"create", Form::Variables, "capture zero"},
    {"pcreate", Form::Variables, "", "create"},
    {"present_or_create", Form::Variables, "", "create"},
    {"present", Form::Variables},
    {"no_create", Form::Variables},
    {"delete", Form::Variables},
    {"attach", Form::Variables},
    {"detach", Form::Variables},
    {"deviceptr", Form::Variables},
    {"device", Form::Variables},
    {"host", Form::Variables, "", "self"},
    {"use_device", Form::Variables},
    {"private", Form::Variables},
    {"firstprivate", Form::Variables},
    {"reduction", Form::Variables, "+ - * max min iand ior ieor .and. .or. .eqv. .neqv."},
    {"cache", Form::Variables, "readonly"},
    {"if", Form::Values},
    {"self", Form::MaybeValues},
    {"async", Form::MaybeValues},
    {"wait", Form::MaybeValues, "devnum queues"},
    {"num_gangs", Form::Values},
    {"num_workers", Form::Values},
    {"vector_length", Form::Values},
    {"gang", Form::MaybeValues, "num dim static"},
    {"worker", Form::MaybeValues, "num"},
    {"vector", Form::MaybeValues, "length"},
    {"collapse", Form::Values, "force"},
    {"tile", Form::Values},
    {"device_num", Form::Values},
    {"default_async", Form::Values},
    {"default", Form::Words, "none present"},
    {"bind", Form::Words},
    {"routine", Form::Words},
    {"device_type", Form::Words},
    {"dtype", Form::Words, "", "device_type"},
    {"seq", Form::Bare},
    {"auto", Form::Bare},
    {"independent", Form::Bare},
    {"finalize", Form::Bare},
    {"if_present", Form::Bare},
    {"nohost", Form::Bare},
    {"read", Form::Bare},
    {"write", Form::Bare},
    {"update", Form::Bare},
    {"capture", Form::Bare},
};

#define DATA                                                                                       \
  "if async wait device_type default copy copyin copyout create no_create present deviceptr "      \
  "attach "
#define SHAPE "num_gangs num_workers vector_length "
constexpr StringLiteral loopClauses =
    "collapse gang worker vector seq auto independent tile private reduction device_type";

/// Each directive with the clauses that it takes. Flang reads those of `declare`.
constexpr std::pair<StringLiteral, StringLiteral> directiveRules[] = {
    {"parallel", DATA SHAPE "self private firstprivate reduction"},
    {"serial", DATA "self private firstprivate reduction"},
    {"kernels", DATA SHAPE "self"},
    {"data", DATA},
    {"enter data", "if async wait copyin create attach"},
    {"exit data", "if async wait copyout delete detach finalize"},
    {"host_data", "if use_device if_present"},
    {"update", "if async wait device_type if_present self device"},
    {"wait", "if async"},
    {"init", "if device_type device_num"},
    {"shutdown", "if device_type device_num"},
    {"set", "if device_type device_num default_async"},
    {"loop", loopClauses},
    {"cache", ""},
    {"atomic", "if read write update capture"},
    {"routine", "gang worker vector seq bind nohost device_type"},
    {"declare", ""},
};
#undef DATA
#undef SHAPE

constexpr StringLiteral perDeviceType =
    "async wait num_gangs num_workers vector_length collapse gang worker vector seq auto "
    "independent tile bind";

bool isAmong(StringRef word, StringRef words) { return is_contained(split(words, ' '), word); }

class DirectiveParser {
public:
  DirectiveParser(StringRef text, const Place &place, Diagnostics &diagnostics)
      : rest(text), diagnostics(diagnostics) {
    directive.place = place;
    directive.endLine = place.line;
  }

  std::optional<Directive> run() {
    directive.isEnd = rest.consume_front("end");
    const auto *rule = find_if(directiveRules, [&](const auto &each) {
      return rest.consume_front(withoutBlanks(each.first));
    });
    if (rule == std::end(directiveRules)) return fail("'" + rest + "' is no OpenACC directive");
    directive.name = rule->first;
    allowed = rule->second;
    directive.isCombined = directive.isCompute() && rest.consume_front("loop");
    if (directive.isCombined) allowed += (" " + loopClauses).str();
    if (directive.name == "declare") return directive;

    if (rest.starts_with("(") && isAmong(directive.name, "wait cache routine") &&
        !parseClause(*longestClause(directive.name)))
      return std::nullopt;
    while (rest.consume_front(","), !rest.empty()) {
      const ClauseRule *clause = longestClause(rest);
      if (!clause || directive.isEnd || !isAmong(clause->name, allowed)) {
        StringRef word = rest;
        return fail("'" +
                    (clause             ? StringRef(clause->spelling)
                     : isAlpha(rest[0]) ? takeName(word)
                                        : rest) +
                    "' is no clause of '" + directive.name + "'");
      }
      rest = rest.drop_front(clause->spelling.size());
      if (!parseClause(*clause)) return std::nullopt;
    }
    return check();
  }

private:
  std::nullopt_t fail(const Twine &message) {
    diagnostics.error(directive.place, message);
    return std::nullopt;
  }

  static const ClauseRule *longestClause(StringRef text) {
    const ClauseRule *found = nullptr;
    for (const ClauseRule &rule : clauseRules)
      if (text.starts_with(rule.spelling) &&
          (!found || rule.spelling.size() > found->spelling.size()))
        found = &rule;
    return found;
  }

  bool parseClause(const ClauseRule &rule) {
    Clause clause{rule.name.str()};
    clause.deviceTypes = deviceTypes;
    const Form form =
        rule.name == "self" && directive.name == "update" ? Form::Variables : rule.form;
    const std::optional<StringRef> inside =
        form == Form::Bare ? std::nullopt : takeParenthesised(rest);
    std::string fault;
    if (inside ? inside->empty() : form != Form::Bare && form != Form::MaybeValues)
      fault = "needs a list in parentheses";
    else if (!deviceTypes.empty() && rule.name != "device_type" &&
             !isAmong(rule.name, perDeviceType))
      fault = "cannot follow 'device_type'";
    else if (inside)
      fault = form == Form::Variables ? readVariables(*inside, rule, clause)
              : form == Form::Words   ? readWords(*inside, rule, clause)
                                      : readValues(*inside, rule, clause);
    if (!fault.empty()) return fail("'" + rule.spelling + "' " + fault), false;
    // On the other directives it is an operand, and starts no group of clauses.
    if (rule.name == "device_type" && !isAmong(directive.name, "init shutdown set"))
      deviceTypes = clause.modifiers;
    else
      directive.clauses.push_back(std::move(clause));
    return true;
  }

  static std::string readVariables(StringRef list, const ClauseRule &rule, Clause &clause) {
    clause.namesVariables = true;
    if (const size_t colon = findOutside(list, ':'); colon != StringRef::npos) {
      for (const StringRef word : split(list.take_front(colon), ',')) {
        if (!isAmong(word, rule.words)) return ("does not take '" + word + "'").str();
        clause.modifiers.push_back(word.str());
      }
      list = list.drop_front(colon + 1);
    }
    if (rule.name == "reduction" && clause.modifiers.size() != 1)
      return "needs an operator, as in reduction(+:total)";
    // NVIDIA's compiler takes a variable that is named twice, and a comma at the end.
    for (const StringRef variable : splitOutside(list, ','))
      if (!variable.empty() &&
          none_of(clause.operands, [&](const Operand &other) { return other.text == variable; }))
        clause.operands.push_back({variable.str()});
    return clause.operands.empty() ? "names no variable" : "";
  }

  static std::string readValues(StringRef list, const ClauseRule &rule, Clause &clause) {
    for (const StringRef piece : splitOutside(list, ',')) {
      StringRef keyword;
      const SmallVector<StringRef> parts = splitOutside(piece, ':');
      if (parts.empty()) return "has an empty value";
      for (const StringRef &part : parts) {
        if (&part != &parts.back() && keyword.empty() && isAmong(part, rule.words)) {
          keyword = part;
        } else if (part.empty() || (&part != &parts.back() && keyword != "devnum")) {
          return ("does not take '" + part + ":'").str();
        } else {
          clause.operands.push_back({part.str(), keyword.str()});
          keyword = "";
        }
      }
    }
    const bool takesSeveral = isAmong(rule.name, "wait gang tile num_gangs");
    if (rule.name == "num_gangs" && clause.operands.size() > 3) return "takes up to three values";
    return clause.operands.size() > 1 && !takesSeveral ? "takes one value" : "";
  }

  static std::string readWords(StringRef list, const ClauseRule &rule, Clause &clause) {
    for (const StringRef word : splitOutside(list, ',')) {
      if (!rule.words.empty() && !isAmong(word, rule.words))
        return ("does not take '" + word + "'").str();
      clause.modifiers.push_back(word.str());
    }
    return "";
  }

  std::optional<Directive> check() {
    std::vector<std::string> types = directive.deviceTypes();
    for (const std::string &type : types.emplace_back(), types) {
      const auto has = [&](StringRef name) { return directive.find(name, type) != nullptr; };
      if (has("seq") && directive.name != "routine" &&
          (has("gang") || has("worker") || has("vector")) && type.empty())
        return fail("a 'seq' loop cannot be a 'gang', 'worker' or 'vector' loop too");
    }
    const bool namesData = any_of(directive.clauses, std::mem_fn(&Clause::namesVariables));
    if (!directive.isEnd && !namesData &&
        is_contained({"enter data", "exit data", "update", "host_data", "cache"}, directive.name))
      return fail("'" + directive.name + "' names no variable");
    return directive;
  }

  StringRef rest;
  Diagnostics &diagnostics;
  Directive directive;
  std::string allowed;
  std::vector<std::string> deviceTypes;
};

} // namespace

SmallVector<const Clause *, 2> Directive::findAll(StringRef clause, StringRef deviceType) const {
  const bool isNamed = any_of(
      clauses, [&](const Clause &each) { return is_contained(each.deviceTypes, deviceType); });
  SmallVector<const Clause *, 2> own, common;
  for (const Clause &each : clauses) {
    if (each.name != clause) continue;
    if (each.deviceTypes.empty()) common.push_back(&each);
    if (is_contained(each.deviceTypes, isNamed ? deviceType : "*")) own.push_back(&each);
  }
  return own.empty() ? common : own;
}

const Clause *Directive::find(StringRef clause, StringRef deviceType) const {
  const auto all = findAll(clause, deviceType);
  return all.empty() ? nullptr : all.back();
}

std::vector<std::string> Directive::deviceTypes() const {
  std::vector<std::string> types;
  for (const Clause &clause : clauses)
    for (const std::string &type : clause.deviceTypes)
      if (isAmong(type, "nvidia opencl multicore emulated") && !is_contained(types, type))
        types.push_back(type);
  return types;
}

std::optional<Directive> parseDirective(StringRef text, const Place &place,
                                        Diagnostics &diagnostics) {
  return DirectiveParser(text, place, diagnostics).run();
}

Directive takeLoop(Directive &combined) {
  Directive loop{"loop", true, false, {}, combined.place};
  for (Clause &clause : std::exchange(combined.clauses, {}))
    (isAmong(clause.name, loopClauses) ? loop : combined).clauses.push_back(std::move(clause));
  return loop;
}

} // namespace offramp::flang
