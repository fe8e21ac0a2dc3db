#include "grammar/syntax/parser.h"

namespace sluice::sql::syntax {
namespace {

// No repair and no skipping: a repaired statement is not the one that was asked for.
class StopAtFirstError final : public antlr4::ANTLRErrorStrategy {
 public:
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { stop(*parser); }
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& /*error*/) override { stop(*parser); }
  void recover(antlr4::Parser* parser, std::exception_ptr /*error*/) override { stop(*parser); }
  bool inErrorRecoveryMode(antlr4::Parser* /*parser*/) override { return false; }
  void reset(antlr4::Parser* /*parser*/) override {}
  void sync(antlr4::Parser* /*parser*/) override {}
  void reportMatch(antlr4::Parser* /*parser*/) override {}

 private:
  [[noreturn]] static void stop(antlr4::Parser& parser) {
    throw Mismatch{.index = parser.getTokenStream()->index(), .expected = parser.getExpectedTokens()};
  }
};

}  // namespace

Parser::Parser() : SqlParser(nullptr) {
  _input = &cursor_;
  setBuildParseTree(false);
  removeErrorListeners();
  setErrorHandler(std::make_shared<StopAtFirstError>());
  getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
}

void Parser::open(std::vector<Token>& tokens) {
  close();
  cursor_.open(tokens);
}

void Parser::close() {
  _tracker.reset();
  _ctx = nullptr;
  nesting_ = 0;
  setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);
}

antlr4::Token* Parser::match(std::size_t type) {
  return cursor_.current()->type == type ? consume() : _errHandler->recoverInline(this);
}

// Every way in which the grammar can recurse passes one of these tokens, so the count bounds the stack.
antlr4::Token* Parser::consume() {
  Token* token = cursor_.current();
  const auto is_in = [&](std::size_t rule) { return _ctx->getRuleIndex() == rule; };
  const TokenType type = token->type;
  if (is_one_of(type, LPAREN, LBRACKET, CASE) || (type == LESS && is_in(RuleDataType))) {
    if (++nesting_ > max_nesting) throw too_deep(*token);
  } else if (is_one_of(type, RPAREN, RBRACKET) || (type == END && is_in(RuleSpecialTerm)) ||
             (type == GREATER && is_in(RuleDataType))) {
    --nesting_;
  }
  cursor_.consume();
  return token;
}

void Parser::enterRule(antlr4::ParserRuleContext* context, std::size_t state, std::size_t /*rule*/) {
  setState(state);
  _ctx = context;
  context->start = cursor_.current();
}

ParseError too_deep(const Token& at) {
  return {.kind = ParseErrorKind::too_large,
          .message = "The statement nests more than " + std::to_string(max_nesting) + " levels deep.",
          .hint = "Flatten it, for example with WITH clauses.",
          .at = {at.offset}};
}

}  // namespace sluice::sql::syntax
