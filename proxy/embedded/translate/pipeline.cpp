#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

class PipelineBinder {
 public:
  PipelineBinder(From input, Context& context, const Scope* outer)
      : from_(std::move(input)), context_(context), outer_(outer) {}

  From result() && { return std::move(from_); }

  void operator()(const sql::PipeSelect& step) { select(*step.select); }
  void operator()(const sql::PipeAs& step) { apply_alias(from_.columns, sql::Alias{step.alias}); }
  void operator()(const sql::Join& step) { from_ = bind_step(std::move(from_), step, context_, outer_); }
  void operator()(const sql::Pivot& step) { from_ = bind_step(from_, step, context_, outer_); }
  void operator()(const sql::Unpivot& step) { from_ = bind_step(from_, step, context_, outer_); }
  void operator()(const sql::Sample& step) { from_ = bind_sample(std::move(from_), step, context_); }
  void operator()(const sql::Ordering& step) { from_ = bind_ordering(std::move(from_), step, context_, outer_); }

  void operator()(const sql::PipeExtend& step) {
    for (const sql::NamedExpr& item : step.items) from_.columns.push_back(compute(item));
  }

  void operator()(const sql::PipeSet& step) {
    for (const sql::Assignment& assignment : step.assignments) {
      const Column value = compute({assignment.value, {assignment.column.parts.back()}});
      from_.columns.insert(from_.columns.begin() + hide(assignment.column), value);
    }
  }

  void operator()(const sql::PipeDrop& step) {
    for (const sql::Name& name : step.columns) hide(name);
  }

  void operator()(const sql::PipeWhere& step) {
    const std::string condition = bind_condition(step.condition, Scope{context_, from_.columns, outer_});
    from_.sql =
        extended(from_, "", " WHERE " + condition + (context_.evaluation == Evaluation::as_written ? barrier_sql : ""));
  }

  void operator()(const sql::PipeAggregate& step) {
    sql::Select grouped{.group_by = sql::GroupBy{}};
    for (const sql::NamedExpr& key : step.group_by) {
      if (key.value.as<sql::NumberLiteral>() != nullptr) throw Unsupported("a position in |> AGGREGATE ... GROUP BY");
      grouped.items.push_back(key);
      grouped.group_by->keys.push_back(key.value);
    }
    grouped.items.insert(grouped.items.end(), step.items.begin(), step.items.end());
    select(grouped);
  }

  void operator()(const sql::PipeSetOperation& step) {
    from_ = as_source(
        combine({as_rows(from_, context_), bind_query(*step.right, context_, outer_)}, {&step.op, 1}, context_));
  }

 private:
  void select(const sql::Select& clauses) { from_ = as_source(bind_select(clauses, {}, &from_, context_, outer_)); }

  // The old value stays within reach of its qualified name. Returns its place.
  std::ptrdiff_t hide(const sql::Name& name) {
    const std::ptrdiff_t place = &find_column(name.parts, from_.columns) - from_.columns.data();
    from_.columns[static_cast<std::size_t>(place)].hidden = true;
    return place;
  }

  Column compute(const sql::NamedExpr& item) {
    Findings findings;
    const Bound value = bind(item.value, Scope{context_, from_.columns, outer_, &findings});
    if (findings.aggregates > 0)
      throw SqlError("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "Use |> AGGREGATE for " + value.label + ".");
    Column column = context_.fresh_column(name_of(item, value), value.type);
    from_.sql = extended(from_, ", " + value.sql + " AS " + column.sql);
    return column;
  }

  From from_;
  Context& context_;
  const Scope* outer_;
};

// FROM t |> ... keeps the names of its tables.
From bind_input(const sql::Query& input, Context& context, const Scope* outer) {
  const auto* plain = std::get_if<sql::RelationQuery>(&input.body);
  if (plain != nullptr && input.with.tables.empty() && sql::is_empty(input.ordering))
    return bind_relation(*plain->relation, context, outer);
  return as_source(bind_query(input, context, outer));
}

}  // namespace

From bind_pipeline(const sql::Pipeline& pipeline, Context& context, const Scope* outer) {
  PipelineBinder binder(bind_input(*pipeline.input, context, outer), context, outer);
  for (const sql::PipeStep& step : pipeline.steps) std::visit(binder, step);
  return std::move(binder).result();
}

}  // namespace sluice::proxy::embedded
