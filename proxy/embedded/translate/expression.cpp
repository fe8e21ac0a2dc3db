#include "proxy/embedded/translate/expression.h"

#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

using sql::BinaryOperator;

Bound labelled(Bound value, std::string label) {
  value.label = std::move(label);
  value.name.reset();
  value.is_literal = false;
  return value;
}

Bound negated_if(bool negated, Bound condition) {
  if (!negated) return condition;
  return {"(NOT " + condition.sql + ")", Kind::boolean, "(NOT " + condition.label + ")"};
}

// `'a' LIKE p`, where DuckDB reads the pattern alike and can use it to skip data.
bool is_plain_pattern(const Bound& pattern, const std::string& escape) {
  return pattern.constant && !pattern.constant->is_null() && !pattern.constant->text().contains(escape) &&
         std::ranges::count(pattern.constant->text(), '%') <= 3;
}

class ExpressionBinder {
 public:
  explicit ExpressionBinder(const Scope& scope, bool null_is_false = false)
      : scope_(scope), context_(scope.context), null_is_false_(null_is_false) {}

  Bound operator()(const sql::NullLiteral&) const { return literal({}, Kind::null); }
  Bound operator()(const sql::BooleanLiteral& node) const { return literal(node.value, Kind::boolean); }
  Bound operator()(const sql::NumberLiteral& node) const { return bind_literal(node); }
  Bound operator()(const sql::StringLiteral& node) const { return literal(node.value, Kind::string); }
  Bound operator()(const sql::TypedLiteral& node) const { return bind_literal(node, context_); }
  Bound operator()(const sql::IntervalLiteral& node) const { return bind_literal(node); }
  Bound operator()(const sql::Parameter& node) const { return bind_parameter(node, context_); }
  Bound operator()(const sql::ColumnRef& node) const { return bind_name(node.parts, scope_); }
  Bound operator()(const sql::Chain& node) const { return bind_chain(node, scope_); }
  Bound operator()(const sql::Call& node) const { return bind_call(node, scope_); }
  Bound operator()(const sql::TimeUnit& node) const { return literal(node.unit, Kind::string); }
  Bound operator()(const sql::Star&) const { throw SqlError("INVALID_USAGE_OF_STAR_OR_REGEX", "* cannot stand here."); }
  Bound operator()(const sql::Lambda&) const {
    throw SqlError("INVALID_LAMBDA_FUNCTION_CALL", "A lambda cannot stand here.");
  }
  Bound operator()(const sql::Collate&) const { throw Unsupported("COLLATE"); }
  Bound operator()(const sql::TableArgument&) const { throw Unsupported("a table as an argument"); }
  Bound operator()(const sql::Grouping&) const { throw Unsupported("ROLLUP, CUBE or GROUPING SETS here"); }

  Bound operator()(const sql::Field& node) const {
    const Bound value = of(node.value);
    Bound field = bind_field(context_, value, node.name);
    if (!value.name) field.name.reset();
    return field;
  }

  Bound operator()(const sql::Unary& node) const {
    Scope inside = scope_;
    inside.under_not |= node.op == sql::UnaryOperator::logical_not;
    Bound operand = bind(*node.operand, inside);
    switch (node.op) {
      case sql::UnaryOperator::logical_not: return negated_if(true, to_boolean(context_, std::move(operand)));
      case sql::UnaryOperator::minus: return labelled(apply("negative", {operand}), "(- " + operand.label + ")");
      case sql::UnaryOperator::plus: return apply("positive", {operand});
      case sql::UnaryOperator::bit_not: return labelled(apply("_bit_not", {operand}), "~" + operand.label);
    }
    std::unreachable();
  }

  Bound operator()(const sql::Between& node) const {
    Bound value = of(node.value);
    std::array ends{of(node.low), of(node.high)};
    const std::string label = "between(" + value.label + ", " + label_list(ends) + ")";
    const auto test = [&] {
      return Bound{"(" + apply_operator(context_, BinaryOperator::greater_equal, value, ends[0]).sql + " AND " +
                       apply_operator(context_, BinaryOperator::less_equal, value, ends[1]).sql + ")",
                   Kind::boolean, label};
    };
    return negated_if(node.negated, sharing(context_, {&value}, test, ends));
  }

  Bound operator()(const sql::InList& node) const {
    std::vector<Bound> all{of(node.value)};
    for (const sql::Expr& item : node.items) all.push_back(bind(item, scope_));
    const std::span<Bound> items = std::span(all).subspan(1);
    unify(context_, all, all[0].label + " IN (...)");
    for (Bound& value : all) value.sql = sortable(context_, value);
    const auto test = [&] {
      return Bound{"(" + all[0].sql + " IN (" + sql_list(items) + "))", Kind::boolean,
                   "(" + all[0].label + " IN (" + label_list(items) + "))"};
    };
    return negated_if(node.negated, sharing(context_, {all.data()}, test, items));
  }

  // Spark answers false where the standard says NULL, except that it first moves any NOT inwards.
  Bound operator()(const sql::InQuery& node) const {
    Bound answer = in_query(node);
    if (!null_is_false_ && !scope_.under_not) answer.sql = "coalesce(" + answer.sql + ", false)";
    return answer;
  }

  Bound in_query(const sql::InQuery& node) const {
    const Rows rows = subquery(*node.query);
    std::vector<Bound> values, wanted;
    if (const auto* row = node.value->as<sql::Row>()) {
      for (const sql::NamedExpr& item : row->items) values.push_back(bind(item.value, scope_));
    } else {
      values.push_back(of(node.value));
    }
    const std::string label = "(" + label_list(values) + " IN (listquery()))";
    if (values.size() != rows.columns.size()) mismatch(label, "the two sides of IN have different numbers of columns");
    for (Bound& value : values) {
      wanted.push_back(of_column(rows.columns[wanted.size()]));
      make_comparable(context_, value, wanted.back());
    }
    const std::string from = " FROM (" + rows.sql + ")";
    if (values.size() == 1) {
      return negated_if(node.negated, {"(" + sortable(context_, values[0]) + " IN (SELECT " +
                                           sortable(context_, wanted[0]) + from + "))",
                                       Kind::boolean, label});
    }
    std::size_t index = 0;
    const std::string equal = joined(values, " AND ", [&](const Bound& value) {
      return apply_operator(context_, BinaryOperator::equal, value, wanted[index++]).sql;
    });
    const std::string found = "EXISTS (SELECT 1" + from + " WHERE " + equal + ")";
    if (!scope_.under_not && !node.negated) return {"(" + found + ")", Kind::boolean, label};
    const std::string perhaps = "EXISTS (SELECT 1" + from + " WHERE (" + equal + ") IS NULL)";
    return negated_if(node.negated, {"CASE WHEN " + found + " THEN true WHEN " + context_.copy_of(perhaps) +
                                         " THEN NULL ELSE false END",
                                     Kind::boolean, label});
  }

  Bound operator()(const sql::Like& node) const {
    Bound value = of(node.value);
    const auto tests = [&] {
      std::vector<Bound> all;
      for (const sql::Expr& pattern : node.patterns)
        all.push_back(negated_if(node.negated, like(node, value, bind(pattern, scope_))));
      if (all.size() == 1) return all[0];
      const bool any = node.quantifier == sql::LikeQuantifier::any;
      return Bound{"(" + joined(all, any ? " OR " : " AND ", std::mem_fn(&Bound::sql)) + ")", Kind::boolean,
                   std::string(node.negated ? "not" : "") + (any ? "likeany(" : "likeall(") + value.label + ")"};
    };
    return node.patterns.size() == 1 ? tests() : sharing(context_, {&value}, tests);
  }

  Bound operator()(const sql::Is& node) const {
    Bound value = of(node.value);
    if (node.test != sql::IsTest::null) value = to_boolean(context_, std::move(value));
    if (node.test == sql::IsTest::true_ || node.test == sql::IsTest::false_) {
      const Bound wanted = literal(node.test == sql::IsTest::true_, Kind::boolean);
      return negated_if(node.negated, apply_operator(context_, BinaryOperator::null_safe_equal, value, wanted));
    }
    const std::string test = node.negated ? " IS NOT NULL)" : " IS NULL)";
    return {"(" + value.sql + test, Kind::boolean, "(" + value.label + test};
  }

  Bound operator()(const sql::IsDistinct& node) const {
    return negated_if(!node.negated,
                      apply_operator(context_, BinaryOperator::null_safe_equal, of(node.left), of(node.right)));
  }

  Bound operator()(const sql::Case& node) const {
    Bound operand = node.operand ? of(node.operand) : Bound();
    return sharing(context_, {&operand}, [&] {
      std::vector<Bound> parts;
      for (const sql::When& branch : node.branches) {
        parts.push_back(bind(branch.condition, scope_));
        if (node.operand) parts.back() = apply_operator(context_, BinaryOperator::equal, operand, parts.back());
        parts.push_back(bind(branch.result, scope_));
      }
      if (node.otherwise) parts.push_back(of(node.otherwise));
      return make_case(context_, std::move(parts));
    });
  }

  Bound operator()(const sql::Cast& node) const {
    Bound value = of(node.value);
    const Type type = type_from(*node.type);
    std::string label = (node.is_try ? "TRY_CAST(" : "CAST(") + value.label + " AS " + name_of(type) + ")";
    const auto name = value.name;
    value = labelled(convert(context_, std::move(value), type, node.is_try), std::move(label));
    value.name = name;
    return value;
  }

  Bound operator()(const sql::Extract& node) const {
    const Bound source = of(node.source);
    return labelled(apply("date_part", {literal(node.field, Kind::string), source}),
                    "extract(" + node.field + " FROM " + source.label + ")");
  }

  Bound operator()(const sql::Trim& node) const {
    std::vector<Bound> arguments;
    if (node.characters) arguments.push_back(of(node.characters));
    arguments.push_back(of(node.source));
    return apply(node.side == sql::TrimSide::both      ? "trim"
                 : node.side == sql::TrimSide::leading ? "ltrim"
                                                       : "rtrim",
                 std::move(arguments));
  }

  Bound operator()(const sql::Row& node) const {
    sql::Call call{{{"struct"}}};
    for (const sql::NamedExpr& item : node.items) {
      call.arguments.push_back(
          {item.value, std::nullopt, item.aliases.empty() ? std::nullopt : std::optional(item.aliases[0])});
    }
    return bind_call(call, scope_);
  }

  Bound operator()(const sql::Subscript& node) const {
    const Bound value = of(node.value), index = of(node.index);
    if (!value.type.is(Kind::map) && index.is_literal && index.type.is(Kind::string) && !index.constant->is_null()) {
      return bind_field(context_, value, index.constant->text());
    }
    Bound item =
        value.type.is(Kind::map)
            ? call_kernel(context_, "map_get", {value, convert(context_, index, value.type.key())}, value.type.value())
            : apply("_subscript", {value, index});
    return labelled(std::move(item), value.label + "[" + index.label + "]");
  }

  Bound operator()(const sql::JsonPath& node) const {
    std::vector<Bound> arguments{of(node.value)};
    const Type type = arguments[0].type;
    if (!type.is(Kind::string) && !type.is(Kind::variant))
      mismatch(arguments[0].label + ":...", R"(a JSON path needs a "STRING" or a "VARIANT")");
    std::string name = arguments[0].label;
    for (const sql::PathStep& step : node.steps) {
      // The kernel reads each step by its first letter.
      constexpr std::string_view marks = "ffki*";
      arguments.push_back(literal(marks[static_cast<std::size_t>(step.kind)] + step.text, Kind::string));
      if (step.kind <= sql::PathStepKind::key) name = step.text;
    }
    Bound result =
        labelled(call_kernel(context_, type.is(Kind::string) ? "json_path" : "variant_path", arguments, type), name);
    result.name = name;
    return result;
  }

  Bound operator()(const sql::Subquery& node) const {
    bool is_correlated = false;
    const Rows rows = subquery(*node.query, is_correlated);
    if (is_correlated && !scope_.takes_correlated_scalars)
      throw Unsupported("a correlated scalar subquery in ON or ORDER BY");
    if (is_correlated && scope_.findings != nullptr) ++scope_.findings->correlated_scalars;
    if (rows.columns.size() != 1) {
      throw SqlError("INVALID_SUBQUERY_EXPRESSION",
                     "A scalar subquery must return one column, not " + std::to_string(rows.columns.size()) + ".");
    }
    return {"(" + rows.sql + ")", rows.columns[0].type, "scalarsubquery()"};
  }

  Bound operator()(const sql::Exists& node) const {
    return {"(EXISTS (" + subquery(*node.query).sql + "))", Kind::boolean, "exists()"};
  }

 private:
  Bound of(const sql::Box<sql::Expr>& expr) const { return bind(*expr, scope_); }
  Bound apply(const std::string& name, std::vector<Bound> arguments) const {
    return apply_function(name, std::move(arguments), scope_);
  }

  Rows subquery(const sql::Query& query, bool& is_correlated) const {
    Scope around = scope_;
    around.is_correlated = &is_correlated;
    return bind_query(query, context_, &around);
  }
  Rows subquery(const sql::Query& query) const {
    bool is_correlated = false;
    return subquery(query, is_correlated);
  }

  Bound like(const sql::Like& node, const Bound& value, const Bound& pattern) const {
    if (node.kind == sql::LikeKind::rlike) return apply("rlike", {value, pattern});
    const Bound escape = literal(node.escape.value_or("\\"), Kind::string);
    if (node.kind == sql::LikeKind::ilike) return apply("ilike", {value, pattern, escape});
    if (value.type.is(Kind::string) && pattern.type.is(Kind::string) &&
        is_plain_pattern(pattern, escape.constant->text())) {
      return {"(" + value.sql + " LIKE " + pattern.sql + ")", Kind::boolean, value.label + " LIKE " + pattern.label};
    }
    return apply("like", {value, pattern, escape});
  }

  const Scope& scope_;
  Context& context_;
  bool null_is_false_;
};

}  // namespace

Bound bind(const sql::Expr& expr, const Scope& scope) {
  constexpr std::size_t max_label_bytes = 2'000;  // Labels repeat their parts, so they could double with each level.
  Bound value = std::visit(ExpressionBinder(scope), expr.node);
  value.label = shortened(std::move(value.label), max_label_bytes);
  return value;
}

Bound bind_test(const sql::Expr& expr, const Scope& scope) {
  return std::visit(ExpressionBinder(scope, true), expr.node);
}

Bound make_case(Context& context, std::vector<Bound> parts) {
  std::vector<Bound> results;
  for (std::size_t i = 1; i <= parts.size(); i += 2) results.push_back(std::move(parts[std::min(i, parts.size() - 1)]));
  Bound all{"CASE", unify(context, results, "CASE"), "CASE"};
  for (std::size_t i = 0; i < parts.size() / 2; ++i) {
    const Bound condition = to_condition(context, std::move(parts[2 * i]));
    all.sql += " WHEN " + condition.sql + " THEN " + results[i].sql;
    all.label += " WHEN " + condition.label + " THEN " + results[i].label;
  }
  if (parts.size() % 2 == 1) {
    all.sql += " ELSE " + results.back().sql;
    all.label += " ELSE " + results.back().label;
  }
  all.sql += " END";
  all.label += " END";
  return all;
}

}  // namespace sluice::proxy::embedded
