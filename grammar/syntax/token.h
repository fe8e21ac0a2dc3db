#pragma once

#include <SqlParser.h>

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/parse.h"

namespace sluice::sql::syntax {

using P = SqlParser;
using TokenType = std::size_t;
inline constexpr TokenType end_of_text = antlr4::Token::EOF;

// A view of the text. Of ANTLR's interface the parser needs only the type.
struct Token final : antlr4::Token {
  Token(TokenType token_type, std::string_view written, std::size_t start)
      : type(token_type), text(written), offset(static_cast<std::uint32_t>(start)) {}

  TokenType type;
  std::string_view text;
  std::uint32_t offset;
  bool is_word = false;  // Bare: a keyword, or a name without backticks.

  std::size_t getType() const override { return type; }
  std::string getText() const override { return std::string(text); }
  std::string toString() const override { return getText(); }
  std::size_t getLine() const override { return 0; }
  std::size_t getCharPositionInLine() const override { return offset; }
  std::size_t getChannel() const override { return DEFAULT_CHANNEL; }
  std::size_t getTokenIndex() const override { return 0; }
  std::size_t getStartIndex() const override { return offset; }
  std::size_t getStopIndex() const override { return offset + text.size() - 1; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
};

// The last token is always the end of the text.
struct Tokens {
  std::vector<Token> list;
  std::forward_list<std::string> spelled_names;  // What tokens from IDENTIFIER('...') are views of.
  std::optional<Position> dynamic_name;
};

inline const Token& token_of(const antlr4::Token* token) { return static_cast<const Token&>(*token); }

template <typename... Types>
constexpr bool is_one_of(TokenType type, Types... types) {
  return ((type == static_cast<TokenType>(types)) || ...);
}

[[noreturn]] inline void fail(const Token& at, std::string message, std::string hint = {}) {
  throw ParseError{.message = std::move(message), .hint = std::move(hint), .at = {at.offset}};
}

}  // namespace sluice::sql::syntax
