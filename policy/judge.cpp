#include "policy/judge.h"

#include <algorithm>

#include "grammar/text.h"
#include "policy/name_set.h"
#include "policy/names.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

constexpr std::string_view inspection_hint =
    "These work: SHOW CATALOGS, SHOW SCHEMAS, SHOW TABLES, SHOW VIEWS, SHOW COLUMNS, SHOW FUNCTIONS, DESCRIBE and "
    "EXPLAIN.";

Finding judge_namespace(const sql::Name& name, std::size_t size, const Access& access) {
  const std::vector<std::string>& parts = name.parts;
  if (parts.size() != size) return Violation{Rule::parse, name.at, "This name has too many parts."};
  if (size == 0) return {};
  const Ruling sight = size == 1 ? access.on_seeing(parts[0], std::nullopt) : access.on_seeing(parts[0], parts[1]);
  if (sight) return {};
  return Violation{is_system(parts[0], parts.back()) ? Rule::system_table : Rule::table, name.at,
                   (size == 1 ? "The catalog " + shown(parts[0]) : "The schema " + shown(parts[0] + "." + parts[1])) +
                       " does not exist, or you may read nothing in it.",
                   "SHOW CATALOGS and SHOW SCHEMAS list what you may read.", sight.clause};
}

Violation not_offered(const std::string& verb, sql::Position at, const Access& access) {
  if (verb == "EXECUTE") {
    return {Rule::dynamic_sql, at, "SQL that is put together at run time cannot be checked.",
            "Send the statement itself."};
  }
  if (verb == "SHOW" || verb == "DESCRIBE" || verb == "DESC" || verb == "EXPLAIN") {
    return {Rule::read_only, at, "This form of " + verb + " is not offered.", std::string(inspection_hint)};
  }
  std::string hint = "Send a query, such as SELECT.";
  if (access.may_write_anything()) {
    hint =
        "You may send queries, and plain INSERT, UPDATE, DELETE, MERGE and CREATE TABLE name AS query; check its "
        "syntax.";
  }
  if (verb == "USE") hint = "Name tables in full instead, as catalog.schema.table.";
  return {Rule::read_only, at, "This " + verb + " statement is not a read.", hint};
}

// What depends on the kind of statement. Its tables, those that it writes too, are judged apart.
Finding judge_kind(const sql::Statement& statement, const Access& access) {
  const auto fine = [] { return Finding(); };
  return std::visit(
      sql::Overloaded{
          [&](const sql::Query&) { return fine(); },
          [&](const sql::DescribeQuery&) { return fine(); },
          [&](const sql::DescribeFunction&) { return fine(); },
          [&](const sql::Insert&) { return fine(); },
          [&](const sql::Update&) { return fine(); },
          [&](const sql::Delete&) { return fine(); },
          [&](const sql::Merge&) { return fine(); },
          [&](const sql::CreateTableAs&) { return fine(); },
          [&](const sql::Show& show) { return judge_namespace(show.scope, scope_size(show.kind), access); },
          [&](const sql::DescribeNamespace& describe) {
            return judge_namespace(describe.name, describe.is_catalog ? 1 : 2, access);
          },
          [&](const sql::DescribeTable& describe) -> Finding {
            if (describe.facet < sql::TableFacet::detail) return {};
            return Violation{Rule::read_only, statement.at,
                             "A table's location, properties and definition are not shown.",
                             "DESCRIBE EXTENDED gives its columns, kind and comment."};
          },
          [&](const sql::Explain& explain) -> Finding {
            if (sql::kind_of(*explain.operand) != sql::StatementKind::metadata)
              return judge_kind(*explain.operand, access);
            return not_offered("EXPLAIN", statement.at, access);
          },
          [&](const sql::OtherStatement& other) -> Finding { return not_offered(other.verb, statement.at, access); },
      },
      statement.node);
}

Finding judge_parameters(const std::vector<ParameterUse>& parameters) {
  for (const auto& [marker, at] : parameters) {
    if (sql::fold_case(marker->name).starts_with(reserved_prefix)) {
      return Violation{Rule::dynamic_sql, at, "Names of parameters that start with sluice_ are reserved.",
                       "Rename it."};
    }
    if (marker->name.empty() != parameters.front().marker->name.empty()) {
      return Violation{Rule::parse, at, "A statement cannot have both ? and :name markers.", "Use :name for all."};
    }
  }
  return {};
}

// A plan would show the filters and the masks.
Finding judge_plan(const Reach& reach, const Access& access) {
  for (const TableUse& table : reach.tables) {
    if (table.kind != TableUse::Kind::table || !access.is_protected(table.object)) continue;
    return Violation{Rule::table, table.at,
                     "Plans are not shown for " + shown(dotted(table.object)) + ", which is masked or filtered.",
                     "Run the query with a small LIMIT instead.", access.protection_of(table.object)};
  }
  return {};
}

}  // namespace

Finding judge_text(sql::Statement& statement, const Reach& reach, const Access& access) {
  Finding first;
  for (const TableUse& table : reach.tables) {
    if (!first || table.at.offset < first->at.offset) keep_first(first, judge_table(table, access));
    // That the statement may not write at all matters more than anything that it reads.
    if (first && table.use == Use::write) return first;
  }
  for (const FunctionUse& function : reach.functions) {
    if (!first || function.at.offset < first->at.offset) keep_first(first, judge_function(function, access));
  }
  if (reach.script) {
    keep_first(first, Violation{Rule::function, *reach.script, "TRANSFORM would run a command on the warehouse.",
                                "Compute with SQL functions instead."});
  }
  if (!first) first = judge_kind(statement, access);
  if (!first) first = judge_parameters(reach.parameters);
  if (!first && std::holds_alternative<sql::Explain>(statement.node)) first = judge_plan(reach, access);
  return first;
}

}  // namespace sluice::policy
