#include "grammar/parse.h"

#include "grammar/builder/builder.h"
#include "grammar/syntax/diagnosis.h"
#include "grammar/syntax/keywords.h"
#include "grammar/syntax/other_statements.h"
#include "grammar/syntax/parser.h"
#include "grammar/syntax/scanner.h"
#include "grammar/syntax/spelled_names.h"
#include "grammar/text.h"

namespace sluice::sql {
namespace {

using syntax::Builder;
using syntax::Context;
using syntax::P;
using syntax::Parser;
using syntax::Tokens;

Position position_at(std::size_t offset) { return {static_cast<std::uint32_t>(offset)}; }

std::optional<ParseError> check_raw_text(std::string_view text) {
  if (text.size() > max_text_bytes) {
    return ParseError{.kind = ParseErrorKind::too_large,
                      .message = "The text is longer than 1 MiB.",
                      .hint = "Send a shorter statement."};
  }
  // Spark substitutes ${...} before it reads anything, even inside strings and comments.
  if (const std::size_t offset = text.find("${"); offset != std::string_view::npos) {
    return ParseError{.kind = ParseErrorKind::substitution,
                      .message = "The warehouse would substitute `${...}` before it reads the statement.",
                      .hint = R"(Pass values as :name parameters. To write these characters in a string, use '$\{'.)",
                      .at = position_at(offset)};
  }
  if (const auto offset = first_invalid_utf8(text)) {
    return ParseError{.message = "The text is not valid UTF-8.", .at = position_at(*offset)};
  }
  return std::nullopt;
}

// Lends out the thread's parser, which is costly to make, and frees what it built.
class ParserLoan {
 public:
  ParserLoan() = default;
  ParserLoan(const ParserLoan&) = delete;
  ParserLoan& operator=(const ParserLoan&) = delete;
  ~ParserLoan() { parser_.close(); }

  Parser& on(Tokens& tokens) {
    parser_.open(tokens.list);
    return parser_;
  }

 private:
  static Parser& thread_parser() {
    thread_local Parser parser;
    return parser;
  }
  Parser& parser_ = thread_parser();
};

template <typename Read>
auto parse_with(std::string_view text, Context context, Read read)
    -> Parsed<std::invoke_result_t<Read, ParserLoan&, Tokens&>> {
  if (auto error = check_raw_text(text)) return std::unexpected(*std::move(error));
  Tokens tokens;
  tokens.list.reserve(text.size() / 4 + 8);
  syntax::scan(text, tokens.list);
  syntax::expand_spelled_names(tokens);
  syntax::settle_keywords(tokens.list, context);
  try {
    ParserLoan parser;
    return read(parser, tokens);
  } catch (const syntax::Mismatch& mismatch) {
    return std::unexpected(syntax::diagnose(tokens.list, mismatch));
  } catch (ParseError& error) {
    return std::unexpected(std::move(error));
  }
}

void require_constant_names(const Tokens& tokens) {
  if (tokens.dynamic_name) throw ParseError{.message = "IDENTIFIER needs a constant here.", .at = *tokens.dynamic_name};
}

P::ScriptContext* read_script(ParserLoan& parser, Tokens& tokens) {
  try {
    return parser.on(tokens).script();
  } catch (const syntax::Mismatch& mismatch) {
    if (!syntax::fold_other_statement(tokens.list, mismatch.index)) throw;
  }
  return parser.on(tokens).script();
}

}  // namespace

Parsed<Script> parse(std::string_view text) {
  return parse_with(text, Context::statement, [](ParserLoan& parser, Tokens& tokens) {
    Script script{.dynamic_name = tokens.dynamic_name};
    for (auto* statement : read_script(parser, tokens)->statements) {
      script.statements.push_back(Builder().statement(statement));
    }
    return script;
  });
}

Parsed<Expr> parse_expression(std::string_view text) {
  return parse_with(text, Context::expression, [](ParserLoan& parser, Tokens& tokens) {
    require_constant_names(tokens);
    return Builder().expression(parser.on(tokens).loneExpression()->value);
  });
}

Parsed<Name> parse_name(std::string_view text) {
  return parse_with(text, Context::type, [](ParserLoan& parser, Tokens& tokens) {
    require_constant_names(tokens);
    return syntax::name_of(parser.on(tokens).loneName()->value);
  });
}

Parsed<DataType> parse_type(std::string_view text) {
  return parse_with(text, Context::type, [](ParserLoan& parser, Tokens& tokens) {
    return syntax::type_of(parser.on(tokens).loneType()->value);
  });
}

Parsed<DataType> parse_schema(std::string_view text) {
  if (auto type = parse_type(text)) return type;
  return parse_with(text, Context::type, [](ParserLoan& parser, Tokens& tokens) {
    return syntax::struct_of(parser.on(tokens).loneFields()->fields);
  });
}

std::string without_literals(std::string_view text) {
  std::vector<syntax::Token> tokens;
  syntax::scan(text.substr(0, max_text_bytes), tokens);
  tokens.pop_back();
  std::string result;
  syntax::TokenType previous = P::LPAREN;
  for (const syntax::Token& token : tokens) {
    const bool touches = syntax::is_one_of(token.type, P::COMMA, P::DOT, P::RPAREN) ||
                         syntax::is_one_of(previous, P::DOT, P::LPAREN, P::COLON) ||
                         (previous == P::GREATER && syntax::is_one_of(token.type, P::GREATER, P::EQUAL));
    if (!touches) result += ' ';
    // An INVALID token may be a string that was never closed.
    result += syntax::is_one_of(token.type, P::NUMBER, P::STRING, P::INVALID) ? "?" : lower_case(token.text);
    previous = token.type;
  }
  return result;
}

}  // namespace sluice::sql
