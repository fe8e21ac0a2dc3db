#include "grammar/syntax/spelled_names.h"

#include <algorithm>
#include <span>

#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

bool starts_clause(const Token& word, const Token& next) {
  return word.type == P::IDENTIFIER && next.type == P::LPAREN;
}

// The index after the parenthesis that closes the one at `open`, or that of the end of the text.
std::size_t after_group(const std::vector<Token>& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i + 1 < tokens.size(); ++i) {
    if (tokens[i].type == P::LPAREN) ++depth;
    if (tokens[i].type == P::RPAREN && --depth == 0) return i + 1;
  }
  return tokens.size() - 1;
}

// Strings that are adjacent or joined by ||, or the arguments of one concat(...).
std::optional<std::string> constant_text(std::span<const Token> argument) {
  const bool is_concat = argument.size() > 3 && ascii_upper_case(argument[0].text) == "CONCAT" &&
                         argument[1].type == P::LPAREN && argument.back().type == P::RPAREN;
  if (is_concat) argument = argument.subspan(2, argument.size() - 3);
  std::string text;
  bool after_string = false;
  for (const Token& token : argument) {
    const bool joins = token.type == P::CONCAT || (is_concat && token.type == P::COMMA);
    if (token.type != P::STRING && !(joins && after_string)) return std::nullopt;
    after_string = token.type == P::STRING;
    if (after_string) text += decode_string(token.text);
  }
  return after_string ? std::optional(text) : std::nullopt;
}

void append_name(const Token& clause, std::string_view text, std::vector<Token>& out) {
  std::vector<Token> parts;
  scan(text, parts);
  parts.pop_back();
  bool is_name = parts.size() % 2 == 1;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Token& part = parts[i];
    is_name = is_name && (i % 2 == 1 ? part.type == P::DOT : part.is_word || part.type == P::QUOTED_NAME);
    if (part.is_word) part.type = P::NAME;
    part.offset = clause.offset;
  }
  if (is_name) {
    out.insert(out.end(), parts.begin(), parts.end());
  } else {
    out.emplace_back(P::INVALID, clause.text, clause.offset);
  }
}

}  // namespace

void expand_spelled_names(Tokens& tokens) {
  const std::vector<Token>& in = tokens.list;
  if (std::ranges::adjacent_find(in, starts_clause) == in.end()) return;

  std::vector<Token> out;
  for (std::size_t i = 0; i < in.size();) {
    if (i + 1 == in.size() || !starts_clause(in[i], in[i + 1])) {
      out.push_back(in[i++]);
      continue;
    }
    const std::size_t end = after_group(in, i + 1);
    if (in[end - 1].type != P::RPAREN) {
      out.emplace_back(P::INVALID, in[i].text, in[i].offset);
    } else if (auto text = constant_text(std::span(in).subspan(i + 2, end - i - 3))) {
      append_name(in[i], tokens.spelled_names.emplace_front(*std::move(text)), out);
    } else {
      if (!tokens.dynamic_name) tokens.dynamic_name = Position{in[i].offset};
      out.emplace_back(P::QUOTED_NAME, "``", in[i].offset);
    }
    i = end;
  }
  tokens.list = std::move(out);
}

}  // namespace sluice::sql::syntax
