// ANTLR's parser, made safe and quick: it stops at the first error, counts nesting, and reads our token list in place.
#pragma once

#include "grammar/syntax/token.h"

namespace sluice::sql::syntax {

// Thrown when the grammar does not accept a token.
struct Mismatch {
  std::size_t index = 0;
  antlr4::misc::IntervalSet expected;
};

class TokenCursor final : public antlr4::TokenStream {
 public:
  void open(std::vector<Token>& tokens) {
    first_ = current_ = tokens.data();
    last_ = &tokens.back();
  }
  Token* current() const { return current_; }

  Token* LT(ssize_t k) override {
    if (k > 0) return current_ + std::min(k - 1, last_ - current_);
    return current_ - first_ >= -k ? current_ + k : nullptr;
  }
  std::size_t LA(ssize_t k) override { return k == 1 ? current_->type : LT(k)->type; }
  void consume() override { current_ += current_ == last_ ? 0 : 1; }
  std::size_t index() override { return static_cast<std::size_t>(current_ - first_); }
  void seek(std::size_t index) override { current_ = first_ + index; }
  std::size_t size() override { return static_cast<std::size_t>(last_ - first_) + 1; }
  Token* get(std::size_t index) const override { return first_ + index; }

  // Only ANTLR's own error messages would use these.
  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  Token* first_ = nullptr;
  Token* current_ = nullptr;
  Token* last_ = nullptr;
};

// Rules throw Mismatch, or ParseError past the nesting limit. What they return lives until `close`.
class Parser final : public SqlParser {
 public:
  Parser();

  void open(std::vector<Token>& tokens);
  void close();

  antlr4::Token* match(std::size_t type) override;
  antlr4::Token* consume() override;
  void enterRule(antlr4::ParserRuleContext* context, std::size_t state, std::size_t rule) override;
  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, std::size_t /*alternative*/) override {}

 private:
  TokenCursor cursor_;
  int nesting_ = 0;
};

ParseError too_deep(const Token& at);

}  // namespace sluice::sql::syntax
