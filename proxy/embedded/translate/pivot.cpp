#include <algorithm>

#include "proxy/embedded/translate/query.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

Columns columns_except(const Columns& columns, const std::set<std::string>& used) {
  Columns rest = columns;
  std::erase_if(rest, [&](const Column& column) { return column.hidden || used.contains(column.sql); });
  return rest;
}

struct PivotValue {
  std::string name;
  std::string condition;
};

PivotValue bind_pivot_value(const sql::NamedExpr& value, std::span<const Bound> keys, Context& context) {
  const auto* row = value.value.as<sql::Row>();
  if ((row != nullptr ? row->items.size() : 1) != keys.size()) {
    throw SqlError("PIVOT_VALUE_DATA_TYPE_MISMATCH", "Each value of PIVOT needs one item for each of its columns.");
  }
  std::vector<std::string> texts, conditions;
  for (const Bound& key : keys) {
    const Bound wanted = bind(row != nullptr ? row->items[texts.size()].value : value.value, Scope{context});
    if (!wanted.constant) throw Unsupported("a PIVOT value that is not a constant");
    texts.push_back(text_of(*wanted.constant, wanted.type));
    conditions.push_back(
        apply_operator(context, sql::BinaryOperator::null_safe_equal, key, convert(context, wanted, key.type)).sql);
  }
  return {!value.aliases.empty() ? value.aliases[0]
          : row != nullptr       ? "{" + joined(texts) + "}"
                                 : texts[0],
          joined(conditions, " AND ")};
}

}  // namespace

From bind_step(const From& from, const sql::Pivot& pivot, Context& context, const Scope* outer) {
  Findings findings;
  Scope scope{context, from.columns, outer, &findings};
  std::vector<Bound> keys;
  for (const sql::Name& name : pivot.columns) keys.push_back(bind_name(name.parts, scope));
  // Where every aggregate is a number or a boolean, Spark gives NULL for a value without rows, even from count.
  bool blanks_missing = true;
  std::vector<std::string> suffixes;
  for (const sql::NamedExpr& aggregate : pivot.aggregates) {
    const int aggregates = findings.aggregates;
    const Bound value = bind(aggregate.value, scope);
    if (findings.aggregates == aggregates)
      throw SqlError("NON_AGGREGATE_PIVOT", "PIVOT needs an aggregate, and " + value.label + " is none.");
    blanks_missing &= value.type.is_numeric() || value.type.is(Kind::boolean);
    suffixes.push_back(pivot.aggregates.size() == 1 ? "" : "_" + name_of(aggregate, value));
  }
  From result{"", columns_except(from.columns, findings.columns)};
  const std::string group_by = result.columns.empty() ? "()" : joined(result.columns, ", ", std::mem_fn(&Column::sql));
  for (const sql::NamedExpr& written : pivot.values) {
    const PivotValue value = bind_pivot_value(written, keys, context);
    const Modifiers only_its_rows{.filter = value.condition};
    scope.inherited = &only_its_rows;
    for (std::size_t i = 0; i < suffixes.size(); ++i) {
      Bound cell = bind(pivot.aggregates[i].value, scope);
      if (blanks_missing) cell.sql = "CASE WHEN bool_or(" + value.condition + ") THEN " + cell.sql + " END";
      result.columns.push_back(make_column(value.name + suffixes[i], cell.type, context.copy_of(cell.sql)));
    }
  }
  result.sql = from.sql + " GROUP BY " + group_by;
  result = as_source(as_rows(result, context));
  apply_alias(result.columns, pivot.alias);
  return result;
}

From bind_step(const From& from, const sql::Unpivot& unpivot, Context& context, const Scope* outer) {
  Findings findings;
  const Scope scope{context, from.columns, outer, &findings};
  std::vector<std::vector<Bound>> cells(unpivot.value_columns.size() + 1);  // By output column; the labels first.
  for (const sql::UnpivotGroup& group : unpivot.groups) {
    if (group.columns.size() != unpivot.value_columns.size()) {
      throw SqlError("UNPIVOT_VALUE_SIZE_MISMATCH", "Each group of UNPIVOT needs one column for each value column.");
    }
    std::vector<std::string> names;
    for (const sql::Name& name : group.columns) {
      names.push_back(name.parts.back());
      cells[names.size()].push_back(bind_name(name.parts, scope));
    }
    cells[0].push_back(literal(group.label.value_or(joined(names, "_")), Kind::string));
  }
  for (std::vector<Bound>& column : cells) {
    if (unify(context, column, "UNPIVOT").is(Kind::null)) throw Unsupported("UNPIVOT of untyped NULLs");
  }
  std::vector<std::string> names{unpivot.name_column};
  names.insert(names.end(), unpivot.value_columns.begin(), unpivot.value_columns.end());
  std::vector<Bound> rows;
  for (std::size_t row = 0; row < unpivot.groups.size(); ++row) {
    std::vector<Bound> fields;
    for (const std::vector<Bound>& column : cells) fields.push_back(column[row]);
    rows.push_back(make_struct(fields, names));
  }
  const Bound generator = make_array(rows, rows[0].type);
  const std::string row = context.fresh('g');
  const Columns added = generated_columns(generator, row, {});
  From result{extended(from, ", unnest(" + generator.sql + ") AS " + row),
              columns_except(from.columns, findings.columns)};
  result.columns.insert(result.columns.end(), added.begin(), added.end());
  if (!unpivot.include_nulls) {
    result.sql = extended(result, "", " WHERE " + joined(std::span(added).subspan(1), " OR ", [](const Column& value) {
                                        return value.sql + " IS NOT NULL";
                                      }));
  }
  apply_alias(result.columns, unpivot.alias);
  return result;
}

}  // namespace sluice::proxy::embedded
