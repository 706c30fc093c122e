#include "frontend/clang/pragma_filter.h"

#include "frontend/clang/containers.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Lookup.h>
#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace offramp::frontend {

static StringRef nameOf(const Token &token) {
  return token.isAnnotation() || !token.getIdentifierInfo() ? ""
                                                            : token.getIdentifierInfo()->getName();
}

static bool isOneOf(const Token &token, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, nameOf(token));
}

static Token punctuation(tok::TokenKind kind, SourceLocation location) {
  Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
  return token;
}

PragmaFilter::PragmaFilter(Preprocessor &preprocessor)
    : PragmaHandler("acc"), preprocessor(preprocessor) {
  // After each of these Sema leaves an AST that the lowering either handles or refuses.
  for (const diag::kind ignored : std::initializer_list<diag::kind>{
           diag::err_acc_clause_in_clause_region, diag::err_acc_int_arg_invalid,
           diag::err_acc_construct_one_clause_of, diag::err_acc_intervening_code,
           diag::err_acc_not_a_var_ref_cache, diag::err_acc_routine_overload_set,
           diag::err_acc_loop_variable, diag::err_acc_loop_variable_type,
           diag::err_acc_loop_not_monotonic, diag::err_acc_loop_terminating_condition,
           diag::warn_acc_deprecated_alias_name, diag::ext_acc_array_section_use_device_declare,
           diag::warn_acc_cache_var_not_outside_loop, diag::warn_acc_var_referenced_lacks_op,
           diag::warn_acc_var_referenced_non_const_array})
    preprocessor.getDiagnostics().setSeverity(ignored, diag::Severity::Ignored, {});
}

void PragmaFilter::install() {
  // Handlers are removed by name and released, never deleted, so the parser's own removal at its
  // end takes this one out again.
  preprocessor.RemovePragmaHandler(this);
  preprocessor.AddPragmaHandler(this);
}

std::string PragmaFilter::spelling(SourceLocation location) const {
  SmallString<32> buffer;
  return preprocessor.getSpelling(preprocessor.getSourceManager().getSpellingLoc(location), buffer)
      .str();
}

Token PragmaFilter::word(StringRef name, SourceLocation location) {
  Token token = punctuation(tok::identifier, location);
  token.setIdentifierInfo(preprocessor.getIdentifierInfo(name));
  return token;
}

std::optional<Operator> PragmaFilter::reductionOperator(const OpenACCClause &clause) const {
  const auto *list = dyn_cast<OpenACCPrivateClause>(&clause);
  if (!list || spelling(clause.getBeginLoc()) != "reduction") return std::nullopt;
  const std::string written = spelling(list->getLParenLoc());
  // Partial differences are summed.
  return llvm::StringSwitch<std::optional<Operator>>(written)
      .Case("-", Operator::Add)
      .Case("and", Operator::And)
      .Case("or", Operator::Or)
      .Case("bitand", Operator::BitAnd)
      .Case("bitor", Operator::BitOr)
      .Case("xor", Operator::BitXor)
      .Default(enumeratorNamed<Operator>(written));
}

std::string PragmaFilter::deviceTypeName(const DeviceTypeArgument &argument) const {
  if (!argument.getIdentifierInfo()) return "*";
  const std::string written = StringRef(spelling(argument.getLoc())).lower();
  StringRef name = written;
  name.consume_front("acc_device_");
  return name.str();
}

ArrayRef<WrittenLevel> PragmaFilter::writtenLevels(SourceLocation directive) const {
  const auto found = levels.find(directive);
  return found == levels.end() ? ArrayRef<WrittenLevel>() : ArrayRef(found->second);
}

void PragmaFilter::noteLevel(ArrayRef<Token> clause, SourceLocation directive) {
  WrittenLevel level{nameOf(clause[0]).str(), clause[0].getLocation(), false, std::nullopt};
  if (clause.size() > 3) {
    level.hasArgument = !isOneOf(clause[2], {"dim", "static"});
    const Token &last = clause[clause.size() - 2];
    int64_t value = 0;
    if (level.hasArgument && last.is(tok::numeric_constant) &&
        clause[clause.size() - 3].isOneOf(tok::l_paren, tok::colon) &&
        !StringRef(preprocessor.getSpelling(last)).getAsInteger(0, value))
      level.constant = value;
  }
  levels[directive].push_back(std::move(level));
}

/// The number of tokens in the clause that `tokens` starts with.
static size_t clauseLength(ArrayRef<Token> tokens) {
  if (tokens.size() < 2 || tokens[1].isNot(tok::l_paren)) return 1;
  int depth = 0;
  for (size_t i = 1; i < tokens.size(); ++i) {
    depth += tokens[i].is(tok::l_paren) - tokens[i].is(tok::r_paren);
    if (depth == 0) return i + 1;
  }
  return tokens.size();
}

/// Of each variable in a clause's list, the last name ahead of its subscripts.
static std::vector<std::string> listedNames(ArrayRef<Token> clause) {
  std::vector<std::string> names(1);
  int depth = 0;
  for (const Token &token : clause) {
    depth +=
        token.isOneOf(tok::l_paren, tok::l_square) - token.isOneOf(tok::r_paren, tok::r_square);
    if (depth == 1 && token.is(tok::identifier)) names.back() = nameOf(token);
    if (depth == 1 && token.is(tok::comma)) names.emplace_back();
  }
  return names;
}

static bool isReduction(ArrayRef<Token> clause) {
  return nameOf(clause[0]) == "reduction" && clause.size() > 5 && clause[3].is(tok::colon) &&
         (isOneOf(clause[2], {"max", "min"}) ||
          clause[2].isOneOf(tok::plus, tok::minus, tok::star, tok::amp, tok::pipe, tok::caret,
                            tok::ampamp, tok::pipepipe));
}

static bool isDataClause(ArrayRef<Token> clause) {
  StringRef name = nameOf(clause[0]);
  std::ignore = name.consume_front("present_or_") || (name != "present" && name.consume_front("p"));
  return clause.size() > 3 && clause.back().is(tok::r_paren) &&
         llvm::is_contained({"copy", "copyin", "copyout", "create", "present", "no_create",
                             "delete", "self", "host", "device", "use_device"},
                            name);
}

/// The position of the bracket or parenthesis that the last token closes; 0 if there is none.
static size_t lastOpening(ArrayRef<Token> tokens) {
  size_t at = tokens.size() - 1;
  for (int depth = 0; at > 0; --at) {
    depth += tokens[at].isOneOf(tok::r_paren, tok::r_square, tok::r_brace) -
             tokens[at].isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    if (depth == 0) break;
  }
  return at;
}

/// See containers.h. The list is read backwards, since each variable ends with its brackets.
void PragmaFilter::appendWithStandIns(ArrayRef<Token> clause, Tokens &adapted) {
  declareStandIn(*sema);
  const size_t start = adapted.size();
  const auto prepend = [&](ArrayRef<Token> tokens) {
    adapted.insert(adapted.begin() + start, tokens.begin(), tokens.end());
  };
  prepend(clause.back());
  for (ArrayRef<Token> rest = clause.drop_back(); !rest.empty();) {
    size_t first = rest.size();
    const bool endsVariable = adapted[start].isOneOf(tok::comma, tok::r_paren);
    while (endsVariable && rest[first - 1].is(tok::r_square) &&
           lastOpening(rest.take_front(first)) > 2)
      first = lastOpening(rest.take_front(first));
    if (first == rest.size()) {
      first = rest.back().isOneOf(tok::r_paren, tok::r_square) ? lastOpening(rest) : first - 1;
      prepend(rest.drop_front(first));
    } else {
      const SourceLocation location = rest[first].getLocation();
      prepend(rest.drop_front(first));
      prepend({punctuation(tok::comma, location), word(standInName, location)});
      if (first > 6 && rest[first - 4].is(tok::period) &&
          isOneOf(rest[first - 3], {"data", "get"}) && rest[first - 2].is(tok::l_paren))
        first -= 4;
    }
    rest = rest.take_front(first);
  }
}

void PragmaFilter::adaptClauses(Tokens &tokens) {
  const Token directive = tokens.front();
  const bool mayReduce = isOneOf(directive, {"parallel", "serial", "loop"}) ||
                         (tokens.size() > 1 && nameOf(tokens[1]) == "loop");
  bool hasLevel = false;
  Tokens adapted;
  for (MutableArrayRef<Token> rest = tokens; !rest.empty();) {
    MutableArrayRef<Token> clause = rest.take_front(clauseLength(rest));
    rest = rest.drop_front(clause.size());
    hasLevel |= isOneOf(clause[0], {"gang", "worker", "vector", "seq"});
    if (isOneOf(clause[0], {"gang", "worker", "vector"}))
      noteLevel(clause, directive.getLocation());
    if (isOneOf(clause[0], {"device_type", "dtype"})) {
      // Sema knows a fixed list of names, so ours borrow two of them.
      for (Token &name : clause.drop_front()) {
        if (isOneOf(name, {"opencl", "acc_device_opencl"}))
          name = word("radeon", name.getLocation());
        if (isOneOf(name, {"emulated", "acc_device_emulated"}))
          name = word("acc_device_nvidia", name.getLocation());
      }
    }
    if (mayReduce && isReduction(clause)) {
      // Sema refuses reductions of complex numbers, but lets any variable be private.
      adapted.push_back(word("private", clause[0].getLocation()));
      adapted.push_back(punctuation(tok::l_paren, clause[2].getLocation()));
      clause = clause.drop_front(4);
    }
    if (sema && sema->getLangOpts().CPlusPlus && isDataClause(clause) &&
        !isOneOf(directive, {"declare"}) &&
        (nameOf(clause[0]) != "self" || nameOf(directive) == "update"))
      appendWithStandIns(clause, adapted);
    else
      llvm::append_range(adapted, clause);
  }
  if (nameOf(directive) == "cache") cached[directive.getLocation()] = listedNames(tokens);
  if (nameOf(directive) == "routine" && clauseLength(tokens) == 4)
    routineNames[directive.getLocation()] = nameOf(tokens[2]);
  if (nameOf(directive) == "routine" && !hasLevel)
    adapted.insert(adapted.begin() + clauseLength(adapted), word("seq", directive.getLocation()));
  tokens = std::move(adapted);
}

/// The declaration itself, also if it is a using-declaration. Null for anything but one name.
NamedDecl *PragmaFilter::lookUp(const Token &name) const {
  if (name.isNot(tok::identifier)) return nullptr;
  LookupResult result(*sema, name.getIdentifierInfo(), name.getLocation(),
                      Sema::LookupOrdinaryName);
  result.suppressDiagnostics();
  sema->LookupName(result, sema->getCurScope());
  return result.isSingleResult() ? *result.begin() : nullptr;
}

/// The specification wants constants, and NVIDIA's compilers take variables. A size is only a hint.
void PragmaFilter::dropVariableTileSizes(Tokens &tokens) {
  const auto isVariable = [&](const Token &token) {
    const NamedDecl *found = lookUp(token);
    const auto *variable = dyn_cast_or_null<VarDecl>(found);
    if (!variable)
      return isa_and_nonnull<FieldDecl>(found) || token.isOneOf(tok::arrow, tok::period);
    const Expr *initial = variable->getAnyInitializer();
    return !variable->getType().isConstQualified() || !initial ||
           !(initial->isValueDependent() || initial->isIntegerConstantExpr(sema->Context));
  };
  for (size_t at = 0; at < tokens.size(); at += clauseLength(ArrayRef(tokens).drop_front(at))) {
    if (nameOf(tokens[at]) != "tile") continue;
    for (size_t first = at + 2; first < at + clauseLength(ArrayRef(tokens).drop_front(at));) {
      size_t end = first;
      while (end < tokens.size() && !tokens[end].isOneOf(tok::comma, tok::r_paren))
        end += tokens[end].is(tok::l_paren) ? clauseLength(ArrayRef(tokens).drop_front(end - 1)) - 1
                                            : 1;
      if (std::any_of(tokens.begin() + first, tokens.begin() + end, isVariable)) {
        DiagnosticsEngine &engine = preprocessor.getDiagnostics();
        engine.Report(tokens[first].getLocation(),
                      engine.getCustomDiagID(
                          DiagnosticsEngine::Remark,
                          "a tile size that is no constant is only a hint, and is not used"));
        tokens[first] = punctuation(tok::star, tokens[first].getLocation());
        tokens.erase(tokens.begin() + first + 1, tokens.begin() + end);
        end = first + 1;
      }
      first = end + 1;
    }
  }
}

/// Sema takes a variable that a using-declaration has brought in only by its full name.
void PragmaFilter::qualifyUsedNames(Tokens &tokens) {
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (!tokens[at - 1].isOneOf(tok::l_paren, tok::comma, tok::colon)) continue;
    const auto *shadow = dyn_cast_or_null<UsingShadowDecl>(lookUp(tokens[at]));
    if (!shadow || !isa<VarDecl>(shadow->getTargetDecl())) continue;
    const SourceLocation location = tokens[at].getLocation();
    Tokens qualifier{punctuation(tok::coloncolon, location)};
    for (const DeclContext *around = shadow->getTargetDecl()->getDeclContext(); around;
         around = around->getParent())
      if (const auto *named = dyn_cast<NamedDecl>(around); named && named->getIdentifier())
        qualifier.insert(qualifier.begin(), {punctuation(tok::coloncolon, location),
                                             word(named->getName(), location)});
    tokens.insert(tokens.begin() + at, qualifier.begin(), qualifier.end());
    at += qualifier.size();
  }
}

/// Sema allows no member in use_device, so such a directive becomes `data present`, or
/// `data no_create` if it has if_present.
void PragmaFilter::disguiseHostData(Tokens &tokens) {
  if (llvm::none_of(tokens,
                    [](const Token &token) { return token.isOneOf(tok::period, tok::arrow); }))
    return;
  bool ifPresent = false;
  Tokens adapted{word("data", tokens.front().getLocation())};
  SmallVector<size_t, 1> lists;
  for (ArrayRef<Token> rest = ArrayRef(tokens).drop_front(); !rest.empty();) {
    const ArrayRef<Token> clause = rest.take_front(clauseLength(rest));
    rest = rest.drop_front(clause.size());
    if (!isOneOf(clause[0], {"use_device", "if", "if_present"}) && clause[0].isNot(tok::comma))
      return;
    if (nameOf(clause[0]) == "use_device") lists.push_back(adapted.size());
    if (nameOf(clause[0]) == "if_present")
      ifPresent = true;
    else if (clause[0].isNot(tok::comma))
      llvm::append_range(adapted, clause);
  }
  for (const size_t list : lists)
    adapted[list] = word(ifPresent ? "no_create" : "present", adapted[list].getLocation());
  tokens = std::move(adapted);
}

/// Sema wants a function right after `routine`, so a following `extern "C"` goes in front.
void PragmaFilter::moveLinkageAhead(Tokens &tokens) {
  Tokens next(1);
  preprocessor.Lex(next.back());
  if (next.back().is(tok::kw_extern)) preprocessor.Lex(next.emplace_back());
  const bool isLinkage = next.size() == 2 && next.back().is(tok::string_literal);
  if (isLinkage) preprocessor.Lex(next.emplace_back());
  if (isLinkage && next.back().is(tok::l_brace)) {
    tokens.insert(tokens.begin(), next.begin(), next.end());
    return;
  }
  const auto moved = next.begin() + (isLinkage ? 2 : 0);
  tokens.insert(tokens.begin(), next.begin(), moved);
  tokens.append(moved, next.end());
}

void PragmaFilter::HandlePragma(Preprocessor &, PragmaIntroducer introducer, Token &) {
  seen = true;
  Tokens tokens;
  Token token;
  for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token))
    tokens.push_back(token);
  if (sema) dropVariableTileSizes(tokens);
  if (sema) qualifyUsedNames(tokens);
  if (!tokens.empty()) adaptClauses(tokens);
  if (!tokens.empty() && nameOf(tokens[0]) == "host_data") disguiseHostData(tokens);
  const bool isUnnamedRoutine =
      tokens.size() > 1 && nameOf(tokens[0]) == "routine" && tokens[1].isNot(tok::l_paren);

  tokens.insert(tokens.begin(), punctuation(tok::annot_pragma_openacc, introducer.Loc));
  tokens.push_back(punctuation(tok::annot_pragma_openacc_end, token.getLocation()));
  // Reading on past the end of a file would destroy the lexer that called this handler.
  if (isUnnamedRoutine && preprocessor.getLangOpts().CPlusPlus && introducer.Kind == PIK_HashPragma)
    if (const auto next = Lexer::findNextToken(token.getLocation(), preprocessor.getSourceManager(),
                                               preprocessor.getLangOpts());
        next && next->isNot(tok::eof))
      moveLinkageAhead(tokens);

  auto stream = std::make_unique<Token[]>(tokens.size());
  llvm::copy(tokens, stream.get());
  preprocessor.EnterTokenStream(std::move(stream), tokens.size(), true, false);
}

} // namespace offramp::frontend
