// The translation of queries and of what they read from.
#pragma once

#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {

// A whole query. Its columns are those that the SQL selects, in order.
struct Rows {
  std::string sql;
  Columns columns;
};
// Something to select from. A column's SQL may be an expression over what it provides.
struct From {
  std::string sql;
  Columns columns;
};

// query.cpp
Rows bind_query(const sql::Query& query, Context& context, const Scope* outer);
Translation translate(const policy::ApprovedStatement& statement, const Tables& tables, KernelCalls& kernels,
                      Evaluation evaluation, const std::function<Rows(Context&)>& body);
// DuckDB moves no condition through a LIMIT.
inline constexpr const char* barrier_sql = " LIMIT 4611686018427387904";
From as_source(Rows rows);
// The visible columns.
Rows as_rows(const From& from, Context& context);
// (SELECT *<items> FROM <from><clauses>)
std::string extended(const From& from, const std::string& items, const std::string& clauses = "");

// select.cpp. `from` is null in a SELECT without one.
Rows bind_select(const sql::Select& select, const sql::Ordering& ordering, const From* from, Context& context,
                 const Scope* outer);
From bind_ordering(From from, const sql::Ordering& ordering, Context& context, const Scope* outer);
std::string name_of(const sql::NamedExpr& item, const Bound& value);

// relation.cpp
From bind_relation(const sql::Relation& relation, Context& context, const Scope* outer);
// `beside` has the columns to its left, which only a lateral source may use.
From bind_source(const sql::Source& source, const Scope& beside);
// By its three-part name. A statement sees one version of each.
const StoredTable& table_named(const sql::Name& name, Context& context);
From bind_step(From left, const sql::Join& join, Context& context, const Scope* outer);
From bind_sample(From from, const sql::Sample& sample, Context& context);
void apply_alias(Columns& columns, const std::optional<sql::Alias>& alias);
void rename(Columns& columns, const std::vector<std::string>& names);
// The columns that a generator's rows fill; `row` is the SQL for one of them.
Columns generated_columns(const Bound& generator, const std::string& row, const std::vector<std::string>& names);

// time_windows.cpp. For a SELECT that calls window(): its source, with a row for each window, and names for `Scope`.
struct TimeWindows {
  std::string from;
  std::vector<std::pair<std::string, Bound>> variables;
};
std::optional<TimeWindows> bind_time_windows(const sql::Select& select, const From* from, const Scope& scope);

// pivot.cpp
From bind_step(const From& from, const sql::Pivot& pivot, Context& context, const Scope* outer);
From bind_step(const From& from, const sql::Unpivot& unpivot, Context& context, const Scope* outer);

// set_operations.cpp
Rows combine(std::vector<Rows> operands, std::span<const sql::SetOperator> operators, Context& context);
Rows with_common_tables(const sql::With& with, Context& context, const Scope* outer, const std::function<Rows()>& body);

// pipeline.cpp
From bind_pipeline(const sql::Pipeline& pipeline, Context& context, const Scope* outer);

}  // namespace sluice::proxy::embedded
