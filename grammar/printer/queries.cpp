#include "grammar/print.h"
#include "grammar/printer/printer.h"

namespace sluice::sql {
namespace {

bool stands_alone(const Relation& relation) {
  const Source& only = relation.first;
  return relation.steps.empty() && !only.lateral && !only.stream && !only.sample && !only.watermark;
}

}  // namespace

void Printer::put(const Query& query) {
  write(query.with);
  // After a pipeline, clauses would become its last step.
  const bool needs_parentheses = std::holds_alternative<Pipeline>(query.body) && !is_empty(query.ordering);
  needs_parentheses ? write("(", query.body, ")") : write(query.body);
  write(query.ordering);
}

// An operand of a set operator or a pipe.
void Printer::query_operand(const Query& query) {
  const bool is_primary =
      query.with.tables.empty() && is_empty(query.ordering) &&
      (std::holds_alternative<Select>(query.body) || std::holds_alternative<RelationQuery>(query.body));
  is_primary ? write(query) : write("(", query, ")");
}

void Printer::put(const With& with) {
  write_if(!with.tables.empty(), Word{with.recursive ? "WITH RECURSIVE " : "WITH "}, with.tables, " ");
}

void Printer::put(const Cte& cte) {
  write(Quoted{cte.name});
  column_list(cte.columns);
  if (cte.max_recursion_level) write(" MAX RECURSION LEVEL ", Word{*cte.max_recursion_level});
  write(" AS (", cte.query, ")");
}

void Printer::put(const Select& select) {
  write("SELECT ");
  write_if(!select.hints.empty(), "/*+ ", select.hints, " */ ");
  write_if(select.distinct, "DISTINCT ");
  write(select.items);
  if (select.barrier != Barrier::none) {
    // Spark's optimiser moves no condition past a non-deterministic one, nor past a sample. Either stands in a query of
    // its own, because a subquery in the same WHERE would become a join that is done after it. The sample is the
    // largest below 100%, which an optimiser could take for none; it keeps a row with probability 1 - 2^-53.
    write(" FROM (SELECT * FROM ", select.from, " WHERE ", select.where, ")");
    write_if(select.barrier == Barrier::deterministic, " TABLESAMPLE (99.99999999999999 PERCENT) REPEATABLE (0)");
    write(" AS ", Quoted{std::get<Table>(select.from->first.node).name.parts.back()});
    write_if(select.barrier == Barrier::plain, " WHERE spark_partition_id() >= 0");
  } else {
    clause(" FROM ", select.from);
    clause(" WHERE ", select.where);
  }
  clause(" GROUP BY ", select.group_by);
  clause(" HAVING ", select.having);
  clause(" WINDOW ", select.windows);
  clause(" QUALIFY ", select.qualify);
}

void Printer::put(const Hint& hint) {
  bare_or_quoted(hint.name);
  write_if(!hint.arguments.empty(), "(", hint.arguments, ")");
}

void Printer::put(const GroupBy& group) {
  group.all ? write("ALL") : write(group.keys);
  write(spell(group.suffix, {"", " WITH ROLLUP", " WITH CUBE"}));
  clause(" ", group.grouping_sets);
}

void Printer::put(const NamedWindow& window) { write(Quoted{window.name}, " AS ", window.window); }

void Printer::put(const RelationQuery& query) {
  const Source& first = query.relation->first;
  const auto* table = std::get_if<Table>(&first.node);
  const bool is_plain_table =
      table != nullptr && !first.alias && !table->time_travel && table->options.empty() && !table->credential;
  if (!stands_alone(*query.relation) || (!is_plain_table && !std::holds_alternative<InlineTable>(first.node))) {
    write("FROM ");
  } else if (is_plain_table) {
    write("TABLE ");
  }
  write(query.relation);
}

void Printer::put(const NestedQuery& nested) { write("(", nested.query, ")"); }

void Printer::put(const SetOperation& operation) {
  query_operand(operation.operands.front());
  for (std::size_t i = 0; i < operation.operators.size(); ++i) {
    write(operation.operators[i]);
    query_operand(operation.operands[i + 1]);
  }
}

void Printer::put(SetOperator op) {
  write(spell(op.kind, {" UNION ", " EXCEPT ", " INTERSECT "}));
  write_if(op.all, "ALL ");
}

void Printer::put(const Ordering& ordering) {
  if (ordering.order_by_all) {
    write(" ORDER BY ALL");
    direction(ordering.order_by.front());
  } else {
    clause(" ORDER BY ", ordering.order_by);
  }
  clause(" CLUSTER BY ", ordering.cluster_by);
  clause(" DISTRIBUTE BY ", ordering.distribute_by);
  clause(" SORT BY ", ordering.sort_by);
  clause(" WINDOW ", ordering.windows);
  clause(" LIMIT ", ordering.limit);
  write_if(ordering.limit_all, " LIMIT ALL");
  clause(" OFFSET ", ordering.offset);
}

void Printer::put(const Assignment& assignment) { write(assignment.column, " = ", assignment.value); }

void Printer::put(const Pipeline& pipeline) {
  query_operand(*pipeline.input);
  for (const PipeStep& step : pipeline.steps) write(" |>", step);
}

void Printer::put(const PipeSelect& step) { write(" ", step.select); }
void Printer::put(const PipeExtend& step) { write(" EXTEND ", step.items); }
void Printer::put(const PipeSet& step) { write(" SET ", step.assignments); }
void Printer::put(const PipeDrop& step) { write(" DROP ", step.columns); }
void Printer::put(const PipeAs& step) { write(" AS ", Quoted{step.alias}); }
void Printer::put(const PipeWhere& step) { write(" WHERE ", step.condition); }

void Printer::put(const PipeAggregate& step) {
  write(" AGGREGATE");
  clause(" ", step.items);
  clause(" GROUP BY ", step.group_by);
}

void Printer::put(const PipeSetOperation& step) { write(step.op, "(", step.right, ")"); }

std::string print(const Query& query) { return Printer().write(query).take(); }

}  // namespace sluice::sql
