#include <ranges>

#include "grammar/print.h"
#include "grammar/printer/printer.h"
#include "grammar/text.h"

namespace sluice::sql {
namespace {

Precedence precedence_of(const Expr& expr) {
  if (const auto* chain = expr.as<Chain>()) return precedence_of(chain->operators.front());
  if (const auto* unary = expr.as<Unary>()) {
    return unary->op == UnaryOperator::logical_not ? Precedence::logical_not : Precedence::unary;
  }
  if (expr.as<Between>() || expr.as<InList>() || expr.as<InQuery>() || expr.as<Like>() || expr.as<Is>() ||
      expr.as<IsDistinct>()) {
    return Precedence::predicate;
  }
  return expr.as<Lambda>() ? Precedence::lambda : Precedence::primary;
}

Printer::Operand tested(const Expr& value) { return {value, Precedence::comparison}; }
Printer::Word not_if(bool negated) { return {negated ? " NOT" : ""}; }

}  // namespace

void Printer::put(Operand operand) {
  precedence_of(operand.value) < operand.loosest ? write("(", operand.value, ")") : write(operand.value);
}

// What a suffix follows. Without parentheses, a literal, a path or a collation could take the suffix in.
void Printer::suffixed(const Expr& value) {
  const bool is_closed = value.as<ColumnRef>() || value.as<Call>() || value.as<Subscript>() || value.as<Field>() ||
                         value.as<Cast>() || value.as<Row>() || value.as<Subquery>();
  is_closed ? write(value) : write("(", value, ")");
}

void Printer::put(const DataType& type) {
  write(Word{type.name});
  for (const std::string& size : type.arguments) write(Word{&size == type.arguments.data() ? "(" : ","}, Word{size});
  write_if(!type.arguments.empty(), ")");
  write_if(!type.fields.empty() || type.name == "STRUCT", "<", type.fields, ">");
  write_if(!type.collation.empty(), " COLLATE ", Dotted{type.collation});
}

void Printer::put(const TypeField& field) {
  if (field.name) write(Quoted{*field.name}, ": ");
  write(field.type);
  write_if(field.not_null, " NOT NULL");
  if (field.comment) write(" COMMENT ", Text{*field.comment});
}

void Printer::put(const NullLiteral& /*null*/) { write("NULL"); }
void Printer::put(const BooleanLiteral& boolean) { write(Word{boolean.value ? "TRUE" : "FALSE"}); }
void Printer::put(const NumberLiteral& number) { write(Word{number.text}); }
void Printer::put(const StringLiteral& string) { write(Text{string.value}); }
void Printer::put(const TypedLiteral& literal) { write(Word{literal.type}, Text{literal.value}); }

void Printer::put(const IntervalLiteral& interval) {
  write("INTERVAL");
  for (const IntervalPart& part : interval.parts) {
    write(Word{part.negative ? " -" : " "});
    part.quoted ? write(Text{part.amount}) : write(Word{part.amount});
    write_if(!part.unit.empty(), " ", Word{part.unit});
  }
  write_if(!interval.to_unit.empty(), " TO ", Word{interval.to_unit});
}

void Printer::put(const Parameter& parameter) {
  write(Word{parameter.name.empty() ? "?" : ":"});
  if (!parameter.name.empty()) bare_or_quoted(parameter.name);
}

void Printer::put(const ColumnRef& column) { write(Dotted{column.parts}); }

void Printer::put(const Star& star) {
  write_if(!star.qualifier.empty(), Dotted{star.qualifier}, ".");
  write("*");
  write_if(!star.except.empty(), " EXCEPT (", star.except, ")");
}

void Printer::put(const Unary& unary) {
  write(spell(unary.op, {"NOT ", "-", "+", "~"}));
  if (unary.op == UnaryOperator::logical_not) return put(Operand{*unary.operand, Precedence::logical_not});
  // Parentheses keep two minus signs from starting a comment, and a sign from joining a number.
  const bool is_plain = unary.operand->as<ColumnRef>() || unary.operand->as<Call>() || unary.operand->as<Cast>();
  is_plain ? write(unary.operand) : write("(", unary.operand, ")");
}

void Printer::put(const Chain& chain) {
  const Precedence loosest = tighter_than(precedence_of(chain.operators.front()));
  write(Operand{chain.operands.front(), loosest});
  for (std::size_t i = 0; i < chain.operators.size(); ++i) {
    write(spell(chain.operators[i],
                {" OR ", " AND ", " = ",  " <=> ", " <> ", " < ", " <= ", " > ", " >= ", " | ", " ^ ",
                 " & ",  " << ",  " >> ", " >>> ", " + ",  " - ", " || ", " * ", " / ",  " % ", " DIV "}),
          Operand{chain.operands[i + 1], loosest});
  }
}

void Printer::put(const Between& between) {
  write(tested(*between.value), not_if(between.negated), " BETWEEN ", tested(*between.low), " AND ",
        tested(*between.high));
}

void Printer::put(const InList& in) { write(tested(*in.value), not_if(in.negated), " IN (", in.items, ")"); }
void Printer::put(const InQuery& in) { write(tested(*in.value), not_if(in.negated), " IN (", in.query, ")"); }

void Printer::put(const Like& like) {
  write(tested(*like.value), not_if(like.negated), spell(like.kind, {" LIKE ", " ILIKE ", " RLIKE "}));
  if (like.quantifier == LikeQuantifier::one) {
    write(tested(like.patterns.front()));
  } else {
    write(Word{like.quantifier == LikeQuantifier::any ? "ANY (" : "ALL ("}, like.patterns, ")");
  }
  if (like.escape) write(" ESCAPE ", Text{*like.escape});
}

void Printer::put(const Is& is) {
  write(tested(*is.value), " IS", not_if(is.negated), spell(is.test, {" NULL", " TRUE", " FALSE", " UNKNOWN"}));
}

void Printer::put(const IsDistinct& is) {
  write(tested(*is.left), " IS", not_if(is.negated), " DISTINCT FROM ", tested(*is.right));
}

void Printer::put(const Case& choice) {
  write("CASE");
  clause(" ", choice.operand);
  for (const auto& [condition, result] : choice.branches) write(" WHEN ", condition, " THEN ", result);
  clause(" ELSE ", choice.otherwise);
  write(" END");
}

void Printer::put(const Cast& cast) {
  write(Word{cast.is_try ? "TRY_CAST(" : "CAST("}, cast.value, " AS ", cast.type, ")");
}

void Printer::put(const Collate& collate) {
  write(Operand{*collate.value, Precedence::primary}, " COLLATE ", Dotted{collate.collation});
}

void Printer::put(const Call& call) {
  function_name(call.name);
  write(Word{call.distinct ? "(DISTINCT " : "("});
  call.uses_keywords ? keyword_arguments(call) : put(call.arguments);
  write(")");
  write_if(!call.within_group.empty(), " WITHIN GROUP (ORDER BY ", call.within_group, ")");
  if (call.filter) write(" FILTER (WHERE ", call.filter, ")");
  if (!call.uses_keywords) write(spell(call.nulls, {"", " IGNORE NULLS", " RESPECT NULLS"}));
  clause(" OVER ", call.over);
}

void Printer::keyword_arguments(const Call& call) {
  if (call.arguments.size() == 1) {
    write(tested(call.arguments[0].value), " IGNORE NULLS");
    return;
  }
  const std::string function = lower_case(call.name.parts.back());
  const std::vector<std::string_view> separators =
      function == "position"  ? std::vector<std::string_view>{"", " IN "}
      : function == "overlay" ? std::vector<std::string_view>{"", " PLACING ", " FROM ", " FOR "}
                              : std::vector<std::string_view>{"", " FROM ", " FOR "};
  for (const auto& [separator, argument] : std::views::zip(separators, call.arguments)) {
    write(Word{separator}, tested(argument.value));
  }
}

void Printer::put(const Argument& argument) {
  // Spark compares an argument's name as it is written, backticks included.
  if (argument.name) {
    bare_or_quoted(*argument.name);
    write(" => ");
  }
  write(argument.value);
  if (argument.alias) write(" AS ", Quoted{*argument.alias});
}

void Printer::put(const Window& window) {
  if (window.name) return put(Quoted{*window.name});
  write("(");
  const auto space = [&] { write_if(out_.back() != '(', " "); };
  clause("PARTITION BY ", window.partition_by);
  if (!window.order_by.empty()) {
    space();
    write("ORDER BY ", window.order_by);
  }
  if (const auto& frame = window.frame) {
    space();
    write(Word{frame->by_range ? "RANGE " : "ROWS "});
    frame->end ? write("BETWEEN ", frame->start, " AND ", *frame->end) : write(frame->start);
  }
  write(")");
}

void Printer::put(const FrameBound& bound) {
  if (bound.distance) write(tested(*bound.distance));
  write(spell(bound.kind, {"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}));
}

void Printer::put(const TimeUnit& unit) { write(Word{unit.unit}); }

void Printer::put(const Extract& extract) {
  write("EXTRACT(");
  bare_or_quoted(extract.field);
  write(" FROM ", tested(*extract.source), ")");
}

void Printer::put(const Trim& trim) {
  write(spell(trim.side, {"TRIM(BOTH ", "TRIM(LEADING ", "TRIM(TRAILING "}));
  if (trim.characters) write(tested(*trim.characters), " ");
  write("FROM ", tested(*trim.source), ")");
}

void Printer::put(const Lambda& lambda) {
  one_or_list(lambda.parameters);
  write(" -> ", lambda.body);
}

void Printer::put(const Row& row) { write("(", row.items, ")"); }

void Printer::put(const Subscript& subscript) {
  suffixed(*subscript.value);
  write("[", subscript.index, "]");
}

void Printer::put(const Field& field) {
  suffixed(*field.value);
  write(".", Quoted{field.name});
}

void Printer::put(const JsonPath& path) {
  suffixed(*path.value);
  write(":");
  for (const PathStep& step : path.steps) {
    write_if(&step != path.steps.data() && step.kind <= PathStepKind::quoted_field, ".");
    switch (step.kind) {
      case PathStepKind::field: write(Word{step.text}); break;
      case PathStepKind::quoted_field: write(Quoted{step.text}); break;
      case PathStepKind::key: write("[", Text{step.text}, "]"); break;
      case PathStepKind::index: write("[", Word{step.text}, "]"); break;
      case PathStepKind::every: write("[*]"); break;
    }
  }
}

void Printer::put(const Subquery& subquery) { write("(", subquery.query, ")"); }
void Printer::put(const Exists& exists) { write("EXISTS (", exists.query, ")"); }

void Printer::put(const TableArgument& table) {
  // Functions such as event_log need TABLE(t), not TABLE(TABLE t).
  std::string query = Printer().write(table.query).take();
  const auto* relation = std::get_if<RelationQuery>(&table.query->body);
  const bool is_table = relation != nullptr && query.starts_with("TABLE ") && is_empty(table.query->ordering);
  write("TABLE(", Word{std::string_view(query).substr(is_table ? std::size("TABLE") : 0)}, ")");
  write_if(table.single_partition, " WITH SINGLE PARTITION");
  clause(" PARTITION BY ", table.partition_by);
  if (table.order_by.empty()) return;
  write(" ORDER BY ");
  one_or_list(table.order_by);
}

void Printer::put(const Grouping& grouping) {
  write(spell(grouping.kind, {"ROLLUP(", "CUBE(", "GROUPING SETS ("}));
  rows(grouping.sets);
  write(")");
}

// Rows of VALUES, or grouping sets: each in its own parentheses.
void Printer::rows(const std::vector<Expr>& values) {
  for (const Expr& value : values) {
    write_if(&value != values.data(), ", ");
    value.as<Row>() || value.as<Grouping>() ? write(value) : write("(", value, ")");
  }
}

void Printer::put(const SortKey& key) {
  write(key.value);
  direction(key);
}

void Printer::direction(const SortKey& key) {
  write(spell(key.direction, {"", " ASC", " DESC"}), spell(key.nulls, {"", " NULLS FIRST", " NULLS LAST"}));
}

void Printer::put(const NamedExpr& named) {
  write(named.value);
  if (named.aliases.empty()) return;
  write(" AS ");
  one_or_list(named.aliases);
}

std::string print(const Expr& expr) { return Printer().write(expr).take(); }
std::string print(const DataType& type) { return Printer().write(type).take(); }

}  // namespace sluice::sql
