// Gives the flat list of terms and operators its precedence.
#include "grammar/builder/builder.h"
#include "grammar/precedence.h"

namespace sluice::sql::syntax {
namespace {

std::optional<BinaryOperator> binary_operator(TokenType type) {
  switch (type) {
    case P::OR: return BinaryOperator::logical_or;
    case P::AND: return BinaryOperator::logical_and;
    case P::EQUAL: return BinaryOperator::equal;
    case P::NULL_SAFE_EQUAL: return BinaryOperator::null_safe_equal;
    case P::NOT_EQUAL: return BinaryOperator::not_equal;
    case P::LESS: return BinaryOperator::less;
    case P::LESS_EQUAL: return BinaryOperator::less_equal;
    case P::GREATER: return BinaryOperator::greater;
    case P::GREATER_EQUAL: return BinaryOperator::greater_equal;
    case P::BAR: return BinaryOperator::bit_or;
    case P::CARET: return BinaryOperator::bit_xor;
    case P::AMPERSAND: return BinaryOperator::bit_and;
    case P::SHIFT_LEFT: return BinaryOperator::shift_left;
    case P::SHIFT_RIGHT: return BinaryOperator::shift_right;
    case P::SHIFT_RIGHT_UNSIGNED: return BinaryOperator::shift_right_unsigned;
    case P::PLUS: return BinaryOperator::add;
    case P::DASH: return BinaryOperator::subtract;
    case P::CONCAT: return BinaryOperator::concat;
    case P::STAR: return BinaryOperator::multiply;
    case P::SLASH: return BinaryOperator::divide;
    case P::MODULO: return BinaryOperator::remainder;
    case P::DIV: return BinaryOperator::integer_divide;
    default: return std::nullopt;
  }
}

bool is_predicate(TokenType type) {
  return is_one_of(type, P::BETWEEN, P::IN, P::LIKE, P::ILIKE, P::RLIKE, P::REGEXP, P::IS);
}

std::vector<std::string> lambda_parameters(const Expr& head, const Token& arrow) {
  const auto name_in = [&](const Expr& parameter) {
    const auto* column = parameter.as<ColumnRef>();
    if (column == nullptr || column->parts.size() != 1) {
      fail(arrow, "Expected a name or a list of names before `->`.", "Read JSON with a path, as in payload:name.");
    }
    return column->parts.front();
  };
  const auto* row = head.as<Row>();
  if (row == nullptr) return {name_in(head)};
  std::vector<std::string> names;
  for (const NamedExpr& item : row->items) names.push_back(name_in(item.value));
  return names;
}

}  // namespace

class Builder::Climber {
 public:
  Climber(Builder& builder, const P::ExpressionContext* context)
      : builder_(builder), term_(context->first), rest_(context->rest) {}

  Expr whole() {
    Expr value = climb(Precedence::logical_or);
    if (next() == P::ARROW) {
      const Token& arrow = token_of(take()->op);
      const Deeper deeper(builder_, 1, arrow);
      return Expr(Lambda{lambda_parameters(value, arrow), whole()}, value.at);
    }
    finish();
    return value;
  }

  std::pair<Expr, Expr> split_at_in() {
    const Token& start = start_of(term_);
    Expr left = climb(Precedence::comparison);
    if (next() != P::IN || take()->negated != nullptr) fail(start, "Expected position(part IN text).");
    std::pair sides{std::move(left), climb(Precedence::comparison)};
    finish();
    return sides;
  }

 private:
  TokenType next() const { return rest_.empty() ? 0 : type_of(rest_.front()->op); }

  const P::InfixContext* take() {
    const P::InfixContext* infix = rest_.front();
    rest_ = rest_.subspan(1);
    term_ = infix->right;
    prefix_ = 0;
    return infix;
  }

  void finish() const {
    if (rest_.empty()) return;
    const Token& op = token_of(rest_.front()->op);
    fail(op, "`" + std::string(op.text) + "` cannot follow here.", "Put what stands before it in parentheses.");
  }

  // Reads on while operators bind at least as tightly as `loosest`.
  Expr climb(Precedence loosest) {
    Precedence tightest = Precedence::primary;
    Expr left = operand(loosest, tightest);
    while (!rest_.empty()) {
      const auto op = binary_operator(next());
      if (!op && !is_predicate(next())) break;
      const Precedence level = op ? precedence_of(*op) : Precedence::predicate;
      if (level < loosest || level >= tightest) break;
      const Position at = left.at;
      left = op ? Expr(chain(std::move(left), level), at) : predicate(std::move(left), at);
      tightest = level;
    }
    return left;
  }

  Expr operand(Precedence loosest, Precedence& tightest) {
    const auto& prefixes = term_->prefixes;
    const bool negates = prefix_ < prefixes.size() && is_one_of(type_of(prefixes[prefix_]), P::NOT, P::BANG);
    if (!negates || loosest > Precedence::logical_not) return builder_.term(term_, prefix_);
    const Token& word = token_of(prefixes[prefix_++]);
    const Deeper deeper(builder_, 1, word);
    tightest = Precedence::logical_not;
    return Expr(Unary{UnaryOperator::logical_not, climb(Precedence::logical_not)}, {word.offset});
  }

  Chain chain(Expr first, Precedence level) {
    Chain chain;
    chain.operands.reserve(2);
    chain.operands.push_back(std::move(first));
    for (auto op = binary_operator(next()); op && precedence_of(*op) == level; op = binary_operator(next())) {
      take();
      chain.operators.push_back(*op);
      chain.operands.push_back(climb(tighter_than(level)));
    }
    return chain;
  }

  Expr predicate(Expr value, Position at) {
    const P::InfixContext* infix = take();
    const bool negated = infix->negated != nullptr;
    switch (type_of(infix->op)) {
      case P::BETWEEN: {
        Expr low = climb(Precedence::comparison);
        if (next() != P::AND) fail(token_of(infix->op), "Expected AND after the lower bound of BETWEEN.");
        take();
        return Expr(Between{std::move(value), std::move(low), climb(Precedence::comparison), negated}, at);
      }
      case P::IN:
        if (auto query = builder_.query_in(list()))
          return Expr(InQuery{std::move(value), *std::move(query), negated}, at);
        return Expr(InList{std::move(value), items(), negated}, at);
      case P::IS: break;
      default: return Expr(like(std::move(value), infix), at);
    }
    const TokenType test = type_of(infix->detail);
    if (test == P::DISTINCT) return Expr(IsDistinct{std::move(value), climb(Precedence::comparison), negated}, at);
    const IsTest kind = test == P::NULL_    ? IsTest::null
                        : test == P::TRUE_  ? IsTest::true_
                        : test == P::FALSE_ ? IsTest::false_
                                            : IsTest::unknown;
    return Expr(Is{std::move(value), kind, negated}, at);
  }

  Like like(Expr value, const P::InfixContext* infix) {
    const TokenType op = type_of(infix->op);
    Like like{.value = std::move(value),
              .kind = op == P::LIKE    ? LikeKind::like
                      : op == P::ILIKE ? LikeKind::ilike
                                       : LikeKind::rlike,
              .negated = infix->negated != nullptr};
    if (infix->detail != nullptr) {
      like.quantifier = type_of(infix->detail) == P::ALL ? LikeQuantifier::all : LikeQuantifier::any;
      like.patterns = items();
      return like;
    }
    like.patterns.push_back(climb(Precedence::comparison));
    if (next() == P::ESCAPE && like.kind != LikeKind::rlike) {
      const Token& word = token_of(take()->op);
      const Expr escape = builder_.term(term_, 0);
      if (escape.as<StringLiteral>() == nullptr) fail(word, "Expected a string after ESCAPE.");
      like.escape = escape.as<StringLiteral>()->value;
    }
    return like;
  }

  // The current term, which must be nothing but parentheses.
  const P::ParenthesizedContext* list() const {
    const bool has_suffix = !term_->suffixes.empty() && term_->suffixes.front() != builder_.hoisted_suffix_;
    if (term_->group == nullptr || term_->group->start != term_->start || has_suffix) {
      fail(start_of(term_), "Expected a list or a query in parentheses.");
    }
    return term_->group;
  }

  std::vector<Expr> items() {
    const P::ParenthesizedContext* group = list();
    if (group->items == nullptr || !group->tails.empty()) fail(start_of(group), "Expected a list of values.");
    return build_each(group->items->items, [&](const P::NamedExpressionContext* item) {
      if (item->stop != item->value->stop) fail(token_of(item->stop), "Expected `,` or `)` after a value of the list.");
      return builder_.expression(item->value);
    });
  }

  Builder& builder_;
  const P::TermContext* term_;
  std::size_t prefix_ = 0;  // How many of the term's prefixes have been read.
  std::span<P::InfixContext* const> rest_;
};

Expr Builder::expression(const P::ExpressionContext* context) {
  if (context->rest.empty() && context->first->prefixes.empty()) return term(context->first, 0);
  return Climber(*this, context).whole();
}

std::pair<Expr, Expr> Builder::split_at_in(const P::ExpressionContext* context) {
  return Climber(*this, context).split_at_in();
}

}  // namespace sluice::sql::syntax
