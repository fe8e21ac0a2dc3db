#include <algorithm>

#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {
namespace {

using sql::BinaryOperator;

struct Spelling {
  std::string_view label;
  std::string_view how;  // DuckDB's operator for a comparison, and otherwise a function of the table.
};
// In the order of BinaryOperator.
constexpr std::array<Spelling, 22> spellings{{
    {"OR"},
    {"AND"},
    {"=", "="},
    {"<=>", "IS NOT DISTINCT FROM"},
    {"=", "<>"},
    {"<", "<"},
    {"<=", "<="},
    {">", ">"},
    {">=", ">="},
    {"|", "_bit_or"},
    {"^", "_bit_xor"},
    {"&", "_bit_and"},
    {"<<", "shiftleft"},
    {">>", "shiftright"},
    {">>>", "shiftrightunsigned"},
    {"+", "_add"},
    {"-", "_subtract"},
    {"||", "concat"},
    {"*", "_multiply"},
    {"/", "_divide"},
    {"%", "mod"},
    {"div", "div"},
}};

const Spelling& spelling_of(BinaryOperator op) { return spellings[static_cast<std::size_t>(op)]; }

// DuckDB takes expressions 1,000 deep. A longer chain is cut into runs that each start from the one before.
constexpr std::size_t longest_run = 64;

Bound compare_values(Context& context, BinaryOperator op, Bound left, Bound right) {
  make_comparable(context, left, right);
  // As sort keys, nested values compare with NULL as a value of its own, as Databricks has it.
  return {"(" + sortable(context, left) + " " + std::string(spelling_of(op).how) + " " + sortable(context, right) + ")",
          Kind::boolean};
}

Bound bind_step(BinaryOperator op, Bound left, const sql::Expr& right, const Scope& scope) {
  // Months and days in one interval have no type here, but can be added to a date at once.
  const auto* call = right.as<sql::Call>();
  if (call == nullptr || call->name.parts.back() != "make_interval" ||
      (op != BinaryOperator::add && op != BinaryOperator::subtract)) {
    return apply_operator(scope.context, op, std::move(left), bind(right, scope));
  }
  std::vector<Bound> arguments{std::move(left), literal(op == BinaryOperator::add ? 1 : -1, Kind::integer)};
  for (const sql::Argument& argument : call->arguments) {
    if (argument.name) throw Unsupported("the named argument " + *argument.name);
    arguments.push_back(bind(argument.value, scope));
  }
  Bound sum = apply_function("_add_interval", arguments, scope);
  sum.label = arguments[0].label + " " + std::string(spelling_of(op).label) + " make_interval(" +
              label_list(std::span(arguments).subspan(2)) + ")";
  return sum;
}

// x = false or x <> true, which Spark reads as NOT x.
bool is_negation(const sql::Chain& chain) {
  const BinaryOperator op = chain.operators.front();
  return chain.operators.size() == 1 && std::ranges::any_of(chain.operands, [&](const sql::Expr& operand) {
           const auto* truth = operand.as<sql::BooleanLiteral>();
           return truth != nullptr && op == (truth->value ? BinaryOperator::not_equal : BinaryOperator::equal);
         });
}

}  // namespace

void make_comparable(Context& context, Bound& left, Bound& right) {
  std::array both{std::move(left), std::move(right)};
  // Beside a decimal, a literal counts with the digits that it has, so that the decimal loses none of its own.
  for (std::size_t side = 0; side < both.size(); ++side) {
    Bound& whole = both[side];
    if (both[1 - side].type.is(Kind::decimal) && whole.is_literal && whole.type.is_integral() &&
        !whole.constant->is_null()) {
      const auto digits = static_cast<int>(std::to_string(whole.constant->whole()).size());
      whole = convert(context, std::move(whole), Type::decimal(digits, 0));
    }
  }
  unify(context, both, both[0].label + " compared with " + both[1].label);
  left = std::move(both[0]);
  right = std::move(both[1]);
}

Bound apply_operator(Context& context, BinaryOperator op, Bound left, Bound right) {
  std::string label = "(" + left.label + " " + std::string(spelling_of(op).label) + " " + right.label + ")";
  if (op == BinaryOperator::not_equal) label = "(NOT " + label + ")";
  if (op == BinaryOperator::concat) label = "concat(" + left.label + ", " + right.label + ")";
  if (left.type.is_datetime() && right.type.is_interval()) label = label.substr(1, label.size() - 2);
  if (left.type.is(Kind::date) && right.type.is_integral() && op >= BinaryOperator::add) {
    label = (op == BinaryOperator::add ? "date_add(" : "date_sub(") + left.label + ", " + right.label + ")";
  }
  Bound result =
      op <= BinaryOperator::greater_equal
          ? compare_values(context, op, std::move(left), std::move(right))
          : apply_function(std::string(spelling_of(op).how), {std::move(left), std::move(right)}, Scope{context});
  result.label = std::move(label);
  return result;
}

Bound bind_chain(const sql::Chain& chain, const Scope& scope) {
  if (chain.operators.front() <= BinaryOperator::logical_and) return bind_logical(chain, scope);
  if (!scope.under_not && is_negation(chain)) {
    Scope inside = scope;
    inside.under_not = true;
    return bind_chain(chain, inside);
  }
  Context& context = scope.context;
  Bound result = bind(chain.operands.front(), scope);
  if (chain.operators.size() <= longest_run) {
    for (std::size_t i = 0; i < chain.operators.size(); ++i) {
      result = bind_step(chain.operators[i], std::move(result), chain.operands[i + 1], scope);
    }
    return result;
  }
  if (std::ranges::all_of(chain.operators, [](BinaryOperator op) { return op == BinaryOperator::concat; })) {
    std::vector<Bound> parts{std::move(result)};
    for (const sql::Expr& operand : std::span(chain.operands).subspan(1)) parts.push_back(bind(operand, scope));
    return apply_function("concat", std::move(parts), scope);
  }
  const std::string variable = "r" + std::to_string(++context.lambda_depth);
  for (std::size_t i = 0; i < chain.operators.size();) {
    Bound run{variable, result.type, "..."};
    for (const std::size_t end = std::min(i + longest_run, chain.operators.size()); i < end; ++i) {
      run = bind_step(chain.operators[i], std::move(run), chain.operands[i + 1], scope);
    }
    run.sql =
        "list_extract(list_transform(list_value(" + result.sql + "), lambda " + variable + ": " + run.sql + "), 1)";
    result = std::move(run);
  }
  --context.lambda_depth;
  return result;
}

}  // namespace sluice::proxy::embedded
