// INSERT, UPDATE, DELETE and MERGE, each as a query of the rows that it changes.
#include <algorithm>

#include "grammar/print.h"
#include "grammar/statement.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

using Values = std::vector<std::optional<Bound>>;  // One place for each column of the table.

std::string sql_of(Change change) { return std::to_string(static_cast<int>(change)); }

// The conversions on which Spark's rules for storing and those of Delta tables agree, and those from strings.
bool is_stored_alike(const Type& from, const Type& to) {
  if (from.is(Kind::null) || from == to) return true;
  if (from.is_nested() || to.is_nested()) {
    return from.kind == to.kind && std::ranges::equal(from.names, to.names, {}, sql::fold_case, sql::fold_case) &&
           std::ranges::equal(from.children, to.children, is_stored_alike);
  }
  return from.is(Kind::string) || to.is(Kind::string) || (from.is_numeric() && to.is_numeric()) ||
         (from.is_datetime() && to.is_datetime());
}

class ChangeBinder {
 public:
  ChangeBinder(const sql::Name& name, const std::optional<sql::Alias>& alias, Context& context)
      : context_(context), table_(table_named(name, context)), row_(context.fresh('c')) {
    for (const Type& type : table_.types) {
      Column& column =
          target_.columns.emplace_back(context.fresh_column(table_.info->columns[target_.columns.size()].name, type));
      for (const std::string& part : name.parts) column.qualifier.push_back(sql::fold_case(part));
    }
    target_.sql = "(SELECT rowid AS " + row_ + ", * FROM " + table_.source + " AS " + context.fresh('t') + "(" +
                  joined(target_.columns, ", ", std::mem_fn(&Column::sql)) + "))";
    apply_alias(target_.columns, alias);
  }

  Rows operator()(const sql::Insert& insert) {
    if (!insert.partition.empty()) throw Unsupported("INSERT with PARTITION");
    if (insert.replace_where) throw Unsupported("INSERT with REPLACE WHERE");
    const From source = as_source(bind_query(insert.rows, context_, nullptr));
    const std::size_t wanted = insert.by_name           ? source.columns.size()
                               : insert.columns.empty() ? target_.columns.size()
                                                        : insert.columns.size();
    if (source.columns.size() != wanted) {
      throw SqlError("INSERT_COLUMN_ARITY_MISMATCH", "INSERT needs " + std::to_string(wanted) + " columns, not " +
                                                         std::to_string(source.columns.size()) + ".");
    }
    Values values(target_.columns.size());
    for (std::size_t i = 0; i < wanted; ++i) {
      const std::string& name = insert.by_name           ? source.columns[i].name
                                : insert.columns.empty() ? target_.columns[i].name
                                                         : insert.columns[i];
      assign(values, {&name, 1}, of_column(source.columns[i]));
    }
    return rows_of(source.sql, sql_of(Change::insert), cast_sql("NULL", Kind::bigint),
                   [&](std::size_t column) { return stored(values, column, Change::insert); });
  }

  Rows operator()(const sql::Update& update) { return change_where(update.where, update.assignments, Change::update); }
  Rows operator()(const sql::Delete& erase) { return change_where(erase.where, {}, Change::delete_); }

  Rows operator()(const sql::Merge& merge) {
    From source = bind_source(merge.source, Scope{context_});
    const std::string in_source = context_.fresh('c'), clause = context_.fresh('c');
    Columns both = target_.columns;
    both.insert(both.end(), source.columns.begin(), source.columns.end());
    const bool inserts = std::ranges::contains(merge.clauses, sql::MergeCase::not_matched, &sql::MergeClause::when);
    const std::string pairs = target_.sql + (inserts ? " FULL JOIN " : " LEFT JOIN ") +
                              extended(source, ", true AS " + in_source) + " ON " +
                              steady(bind_join_condition(merge.on, Scope{context_, both}));

    std::string choice = "CASE", change = "CASE " + clause;
    std::vector<std::string> cells(target_.columns.size(), change);
    for (const sql::MergeClause& each : merge.clauses) {
      const Scope scope{context_, each.when == sql::MergeCase::matched       ? both
                                  : each.when == sql::MergeCase::not_matched ? source.columns
                                                                             : target_.columns};
      const std::string number = std::to_string(&each - merge.clauses.data());
      std::string test = row_ + (each.when == sql::MergeCase::not_matched ? " IS NULL AND " : " IS NOT NULL AND ") +
                         in_source + (each.when == sql::MergeCase::not_matched_by_source ? " IS NULL" : " IS NOT NULL");
      if (each.condition)
        test = "CASE WHEN " + test + " THEN " + steady(bind_condition(*each.condition, scope)) + " END";
      choice += " WHEN " + test + " THEN " + number;
      const Change kind = change_of(each, merge.clauses);
      change += " WHEN " + number + " THEN " + sql_of(kind);
      const Values values = each.assignments.empty() && each.action != sql::MergeAction::delete_
                                ? by_name(source.columns)
                                : assigned(each.assignments, scope);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i] += context_.copy_of(" WHEN " + number + " THEN " + stored(values, i, kind));
      }
    }
    return rows_of(extended({pairs}, ", " + choice + " END AS " + clause) + " WHERE " + clause + " IS NOT NULL",
                   change + " END", row_, [&](std::size_t column) { return cells[column] + " END"; });
  }

 private:
  static std::string steady(std::string condition) {
    if (is_volatile(condition)) throw Unsupported("a random value in the condition of a write");
    return condition;
  }

  // Several rows of the source may match one of the table only if deleting it is all that can happen to it.
  static Change change_of(const sql::MergeClause& clause, std::span<const sql::MergeClause> all) {
    const auto later = all.subspan(static_cast<std::size_t>(&clause - all.data()) + 1);
    if (!clause.condition && std::ranges::contains(later, clause.when, &sql::MergeClause::when)) {
      throw SqlError("NON_LAST_CLAUSE_OMIT_CONDITION", "Only the last WHEN clause of its kind may omit its condition.");
    }
    if (clause.action == sql::MergeAction::update) return Change::update;
    if (clause.action == sql::MergeAction::insert) return Change::insert;
    return !clause.condition && std::ranges::count(all, clause.when, &sql::MergeClause::when) == 1
               ? Change::delete_
               : Change::delete_once;
  }

  Rows change_where(const sql::Box<sql::Expr>& where, std::span<const sql::Assignment> assignments, Change change) {
    const Scope scope{context_, target_.columns};
    const Values values = assigned(assignments, scope);
    return rows_of(target_.sql + (where ? " WHERE " + steady(bind_condition(*where, scope)) : ""), sql_of(change), row_,
                   [&](std::size_t column) { return stored(values, column, change); });
  }

  void assign(Values& values, std::span<const std::string> name, Bound value) {
    const Column& column = find_column(name, target_.columns);
    std::optional<Bound>& place = values[static_cast<std::size_t>(&column - target_.columns.data())];
    if (place) throw SqlError("DUPLICATE_ASSIGNMENTS", "The column " + sql::quote_name(name) + " is given twice.");
    if (can_cast(value.type, column.type) && !is_stored_alike(value.type, column.type))
      throw Unsupported("storing " + quoted(value.type) + " in a column of the type " + quoted(column.type));
    place = convert(context_, std::move(value), column.type);
  }

  Values assigned(std::span<const sql::Assignment> assignments, const Scope& scope) {
    Values values(target_.columns.size());
    for (const auto& [column, value] : assignments) assign(values, column.parts, bind(value, scope));
    return values;
  }

  // UPDATE SET * and INSERT *
  Values by_name(const Columns& source) {
    Values values(target_.columns.size());
    for (const Column& column : target_.columns)
      assign(values, {&column.name, 1}, of_column(find_column({&column.name, 1}, source)));
    return values;
  }

  std::string stored(const Values& values, std::size_t index, Change change) {
    const Column& column = target_.columns[index];
    if (!values[index] && change != Change::insert) return column.sql;
    const Bound value = values[index].value_or(literal({}, column.type));
    if (table_.info->columns[index].nullable) return value.sql;
    return call_kernel(context_, "not_null", {value, literal(column.name, Kind::string)}, column.type).sql;
  }

  Rows rows_of(const std::string& from, const std::string& change, const std::string& row,
               const std::function<std::string(std::size_t)>& cell) {
    From all{from, {make_column("change", Kind::integer, change), make_column("row", Kind::bigint, row)}};
    for (std::size_t i = 0; i < target_.columns.size(); ++i)
      all.columns.push_back(make_column(target_.columns[i].name, target_.columns[i].type, cell(i)));
    return as_rows(all, context_);
  }

  Context& context_;
  const StoredTable& table_;
  std::string row_;
  From target_;
};

template <typename Write>
Rows bind_changes(const Write& write, Context& context) {
  if constexpr (requires { write.with, write.table; }) {
    std::optional<sql::Alias> alias;
    if constexpr (requires { write.alias; }) alias = write.alias;
    return with_common_tables(write.with, context, nullptr,
                              [&] { return ChangeBinder(write.table, alias, context)(write); });
  } else {
    throw Unsupported("this statement");
  }
}

}  // namespace

Translation translate_changes(const policy::ApprovedStatement& statement, const Tables& tables, KernelCalls& kernels,
                              Evaluation evaluation) {
  return translate(statement, tables, kernels, evaluation, [&](Context& context) {
    return std::visit([&](const auto& write) { return bind_changes(write, context); }, statement.tree().node);
  });
}

}  // namespace sluice::proxy::embedded
