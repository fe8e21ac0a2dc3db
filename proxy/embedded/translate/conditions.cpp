// AND and OR. Spark stops at the first operand that settles the answer, so `n <> 0 AND 1 / n > 2` never fails. DuckDB
// evaluates operands in any order, and so a risky one is put in a CASE behind those before it.
#include <algorithm>
#include <utility>

#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {
namespace {

using sql::BinaryOperator;

class Guards {
 public:
  // `settles` is a test such as " IS FALSE".
  Guards(Context& context, std::string_view settles) : context_(context), settles_(settles) {}

  // Give it each operand's SQL just after it was translated.
  std::string add(const std::string& operand, bool may_guard = true) {
    constexpr std::size_t longest = 4'000;  // Guards repeat their operands, which must not double with each level.
    const bool is_risky = std::exchange(risky_calls_, context_.risky_calls) != context_.risky_calls;
    std::string sql = is_risky && may_guard && !whens_.empty()
                          ? "CASE" + context_.copy_of(whens_) + " ELSE " + operand + " END"
                          : operand;
    if (whens_.size() + operand.size() <= longest && !is_volatile(operand) && !operand.contains("SELECT "))
      whens_ += " WHEN " + operand + std::string(settles_) + " THEN NULL";
    return sql;
  }

 private:
  Context& context_;
  std::string_view settles_;
  std::string whens_;
  int risky_calls_ = context_.risky_calls;
};

// DuckDB must see it as it is, to join by hashing.
bool may_be_join_key(const sql::Expr& expr) {
  const auto* chain = expr.as<sql::Chain>();
  const auto is_literal = [](const sql::Expr& side) {
    return side.as<sql::NumberLiteral>() != nullptr || side.as<sql::StringLiteral>() != nullptr ||
           side.as<sql::TypedLiteral>() != nullptr;
  };
  return chain != nullptr && chain->operators.front() == BinaryOperator::equal &&
         std::ranges::none_of(chain->operands, is_literal);
}

std::string bind_conjuncts(const sql::Expr& expr, const Scope& scope, Guards* guards, bool guards_keys) {
  const auto* chain = expr.as<sql::Chain>();
  if (chain != nullptr && chain->operators.front() == BinaryOperator::logical_and) {
    const auto each = [&](const sql::Expr& operand) { return bind_conjuncts(operand, scope, guards, guards_keys); };
    return "(" + joined(chain->operands, " AND ", each) + ")";
  }
  std::string sql = to_condition(scope.context, bind_test(expr, scope)).sql;
  // DuckDB takes quadratic time to plan a long OR of ANDs, unless it is inside a function.
  constexpr std::size_t longest_planned = 100;
  if (chain != nullptr && chain->operands.size() > longest_planned) sql = "coalesce(" + sql + ", false)";
  ++scope.context.conditions;
  return guards != nullptr ? guards->add(sql, guards_keys || !may_be_join_key(expr)) : sql;
}

}  // namespace

Bound bind_logical(const sql::Chain& chain, const Scope& scope) {
  const bool is_and = chain.operators.front() == BinaryOperator::logical_and;
  const std::string word = is_and ? " AND " : " OR ";
  Guards guards(scope.context, is_and ? " IS FALSE" : " IS TRUE");
  Bound all{"(", Kind::boolean, std::string(chain.operators.size(), '(')};
  for (const sql::Expr& operand : chain.operands) {
    const Bound next = to_boolean(scope.context, bind(operand, scope));
    const bool is_first = &operand == chain.operands.data();
    all.sql += (is_first ? "" : word) + guards.add(next.sql);
    all.label += is_first ? next.label : word + next.label + ")";
  }
  all.sql += ')';
  return all;
}

std::string bind_condition(const sql::Expr& expr, const Scope& scope) {
  Guards guards(scope.context, " IS NOT TRUE");
  return bind_conjuncts(expr, scope, &guards, scope.context.evaluation == Evaluation::as_written);
}

// A guard ties a condition on one side to the other, and can make an outer join compare every pair of rows.
std::string bind_join_condition(const sql::Expr& expr, Scope scope) {
  scope.takes_correlated_scalars = false;
  Guards guards(scope.context, " IS NOT TRUE");
  return bind_conjuncts(expr, scope, scope.context.evaluation == Evaluation::as_written ? &guards : nullptr, false);
}

}  // namespace sluice::proxy::embedded
