#include <algorithm>
#include <ranges>

#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

// Gives a table's columns generated names. More columns may follow those that are named.
From scan(const std::string& source, Columns columns, Context& context) {
  return {source + " AS " + context.fresh('t') + "(" + joined(columns, ", ", std::mem_fn(&Column::sql)) + ")",
          std::move(columns)};
}

From bind_table(const sql::Table& table, Context& context) {
  if (table.time_travel) throw Unsupported("time travel");
  if (!table.options.empty() || table.credential) throw Unsupported("reader options");
  const std::vector<std::string>& parts = table.name.parts;
  Columns columns;
  const auto add = [&](const std::string& name, const Type& type) {
    columns.push_back(context.fresh_column(name, type));
    for (const std::string& part : parts) columns.back().qualifier.push_back(sql::fold_case(part));
  };
  if (parts.size() == 2) throw Unsupported("reading a path");
  for (CommonTable& common : context.common_tables | std::views::reverse) {
    if (parts.size() != 1 || common.key != sql::fold_case(parts[0])) continue;
    if (++common.uses > 1 && common.definition.empty()) throw Unsupported("a recursive table that reads itself twice");
    for (const Column& column : common.columns) add(column.name, column.type);
    return scan(common.name, std::move(columns), context);
  }
  const StoredTable& stored = table_named(table.name, context);
  for (const Type& type : stored.types) add(stored.info->columns[columns.size()].name, type);
  return scan(stored.source, std::move(columns), context);
}

From bind_range(const sql::TableFunction& function, const Scope& scope) {
  std::vector<Bound> bounds;
  for (const sql::Argument& argument : function.arguments) {
    bounds.push_back(convert(scope.context, bind(argument.value, Scope{scope.context}), Kind::bigint));
    if (argument.name || !bounds.back().constant || bounds.back().constant->is_null())
      throw Unsupported("range with anything but constants");
  }
  if (bounds.empty() || bounds.size() > 4) throw SqlError("WRONG_NUM_ARGS", "range takes one to four arguments.");
  bounds.resize(std::min<std::size_t>(bounds.size(), 3));
  return scan("range(" + sql_list(bounds) + ")", {scope.context.fresh_column("id", Kind::bigint)}, scope.context);
}

From bind_table_function(const sql::TableFunction& function, const Scope& scope) {
  const std::string name = sql::lower_case(joined(function.name.parts, "."));
  if (name == "range") return bind_range(function, scope);
  const auto rows = bind_generator(function.name, function.arguments, scope);
  if (!rows) throw Unsupported("the table function " + name);
  const std::string row = scope.context.fresh('g');
  return {"(SELECT unnest(" + rows->sql + ") AS " + row + ")", generated_columns(*rows, row, {})};
}

From bind_values(const sql::InlineTable& table, const Scope& scope) {
  std::vector<std::vector<Bound>> cells;  // By column.
  std::vector<std::string> names;
  for (const sql::Expr& row : table.rows) {
    const auto* several = row.as<sql::Row>();
    const std::size_t width = several != nullptr ? several->items.size() : 1;
    if (cells.empty()) cells.resize(width);
    if (width != cells.size())
      throw SqlError("INVALID_INLINE_TABLE", "The rows of VALUES have different numbers of columns.");
    for (std::size_t i = 0; i < width; ++i) {
      cells[i].push_back(bind(several != nullptr ? several->items[i].value : row, scope));
      const bool has_alias = several != nullptr && !several->items[i].aliases.empty();
      if (names.size() == i) names.push_back(has_alias ? several->items[i].aliases[0] : "col" + std::to_string(i + 1));
    }
  }
  Columns columns;
  for (std::vector<Bound>& column : cells) {
    const auto is_string = [](const Bound& cell) { return cell.type.is(Kind::string); };
    if (std::ranges::any_of(column, is_string) &&
        !std::ranges::all_of(column, [&](const Bound& cell) { return is_string(cell) || cell.type.is(Kind::null); })) {
      throw SqlError("INVALID_INLINE_TABLE",
                     "The column " + names[columns.size()] + " of VALUES mixes strings with other types.");
    }
    columns.push_back(scope.context.fresh_column(names[columns.size()], unify(scope.context, column, "VALUES")));
  }
  std::string sql;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    sql += (row == 0 ? "(VALUES (" : "), (") +
           joined(cells, ", ", [&](const std::vector<Bound>& column) { return column[row].sql; });
  }
  return scan(sql + "))", std::move(columns), scope.context);
}

// Matches the named columns, and puts one of each pair in front.
std::string join_using(const std::vector<std::string>& names, sql::JoinKind kind, Columns& left, Columns& right,
                       Context& context) {
  Columns hidden, shared;
  std::vector<std::string> conditions;
  for (const std::string& name : names) {
    const auto take = [&](Columns& side) {
      const auto at = side.begin() + (&find_column({&name, 1}, side) - side.data());
      Column column = std::move(*at);
      side.erase(at);
      return column;
    };
    std::array pair{take(left), take(right)};
    std::array values{of_column(pair[0]), of_column(pair[1])};
    conditions.push_back(apply_operator(context, sql::BinaryOperator::equal, values[0], values[1]).sql);
    if (kind == sql::JoinKind::right) std::swap(pair[0], pair[1]);
    if (kind == sql::JoinKind::full) {
      const Type type = unify(context, values, name);
      shared.push_back(make_column(pair[0].name, type, "coalesce(" + sql_list(values) + ")"));
      hidden.push_back(pair[0]);
    } else {
      shared.push_back(pair[0]);
    }
    if (kind < sql::JoinKind::semi) hidden.push_back(pair[1]);
  }
  for (Column& column : hidden) column.hidden = true;
  left.insert(left.begin(), shared.begin(), shared.end());
  left.insert(left.begin(), hidden.begin(), hidden.end());
  return conditions.empty() ? "true" : joined(conditions, " AND ");
}

From bind_step(From from, const sql::LateralView& view, Context& context, const Scope* outer) {
  const Scope scope{context, from.columns, outer};
  auto rows = bind_generator(view.generator.name, view.generator.arguments, scope);
  if (!rows) throw Unsupported("the generator " + joined(view.generator.name.parts, "."));
  if (view.outer) rows = apply_function("inline_outer", {*rows}, scope);
  const std::string row = context.fresh('g');
  from.sql = extended(from, ", unnest(" + rows->sql + ") AS " + row);
  for (Column& column : generated_columns(*rows, row, view.columns)) {
    if (view.table) column.qualifier = {sql::fold_case(*view.table)};
    from.columns.push_back(std::move(column));
  }
  return from;
}

From bind_step(const From&, const sql::MatchRecognize&, Context&, const Scope*) {
  throw Unsupported("MATCH_RECOGNIZE");
}

}  // namespace

From bind_source(const sql::Source& source, const Scope& beside) {
  if (source.stream || source.watermark) throw Unsupported("STREAM");
  Context& context = beside.context;
  const Scope* outer = source.lateral ? &beside : beside.outer;
  const Scope scope{context, {}, outer};
  From from =
      std::visit(sql::Overloaded{
                     [&](const sql::Table& node) { return bind_table(node, context); },
                     [&](const sql::TableFunction& node) { return bind_table_function(node, scope); },
                     [&](const sql::DerivedTable& node) { return as_source(bind_query(*node.query, context, outer)); },
                     [&](const sql::InlineTable& node) { return bind_values(node, scope); },
                     [&](const sql::NestedRelation& node) {
                       From inner = bind_relation(*node.relation, context, outer);
                       inner.sql = extended(inner, "");
                       return inner;
                     },
                 },
                 source.node);
  apply_alias(from.columns, source.alias);
  return source.sample ? bind_sample(std::move(from), *source.sample, context) : from;
}

const StoredTable& table_named(const sql::Name& name, Context& context) {
  const std::vector<std::string>& parts = name.parts;
  const auto object = parts.size() == 3 ? policy::ObjectName{parts[0], parts[1], parts[2]} : policy::ObjectName{};
  std::shared_ptr<const StoredTable>& table = context.result.tables[object];
  if (table) return *table;
  table = context.tables.find(object);
  if (!table) {
    throw SqlError("TABLE_OR_VIEW_NOT_FOUND", "The table or view " + sql::quote_name(parts) +
                                                  " cannot be found. Check its spelling, schema and catalog.");
  }
  for (const auto& prepare : table->before_use) prepare();
  return *table;
}

void rename(Columns& columns, const std::vector<std::string>& names) {
  if (names.empty()) return;
  if (names.size() != columns.size()) {
    throw SqlError("ASSIGNMENT_ARITY_MISMATCH", std::to_string(names.size()) + " names were given for " +
                                                    std::to_string(columns.size()) + " columns.");
  }
  for (std::size_t i = 0; i < names.size(); ++i) columns[i] = make_column(names[i], columns[i].type, columns[i].sql);
}

void apply_alias(Columns& columns, const std::optional<sql::Alias>& alias) {
  if (!alias) return;
  std::erase_if(columns, std::mem_fn(&Column::hidden));
  rename(columns, alias->columns);
  for (Column& column : columns) column.qualifier = {sql::fold_case(alias->name)};
}

Columns generated_columns(const Bound& generator, const std::string& row, const std::vector<std::string>& names) {
  const Bound structure{row, generator.type.element()};
  if (!structure.type.is(Kind::struct_)) mismatch(generator.label, "it needs an array of structs");
  Columns columns;
  for (const std::string& name : structure.type.names) {
    const Bound field = field_at(structure, columns.size());
    columns.push_back(make_column(name, field.type, field.sql));
  }
  rename(columns, names);
  return columns;
}

From bind_sample(From from, const sql::Sample& sample, Context& context) {
  if (sample.seed) throw Unsupported("TABLESAMPLE with REPEATABLE");
  const auto amount = [&](const sql::Expr& expr, const Type& type) {
    return convert(context, bind(expr, Scope{context}), type).sql;
  };
  if (sample.kind == sql::SampleKind::rows) {
    from.sql = extended(from, "", " LIMIT " + amount(sample.amount, Kind::integer));
  } else {
    const std::string whole = sample.out_of ? amount(*sample.out_of, Kind::double_) : "100";
    from.sql = extended(from, "", " WHERE random() * " + whole + " < " + amount(sample.amount, Kind::double_));
  }
  return from;
}

From bind_step(From left, const sql::Join& join, Context& context, const Scope* outer) {
  if (join.nearest) throw Unsupported("a NEAREST join");
  From right = bind_source(join.right, Scope{context, left.columns, outer});
  std::vector<std::string> shared = join.using_columns;
  for (const Column& column : join.natural ? std::span(left.columns) : std::span<Column>()) {
    const auto is_twin = [&](const Column& other) { return !other.hidden && other.key == column.key; };
    if (!column.hidden && std::ranges::any_of(right.columns, is_twin)) shared.push_back(column.name);
  }
  std::string condition = join_using(shared, join.kind, left.columns, right.columns, context);
  const std::size_t left_count = left.columns.size();
  left.columns.insert(left.columns.end(), right.columns.begin(), right.columns.end());
  if (join.on) condition = bind_join_condition(*join.on, Scope{context, left.columns, outer});
  if (join.kind >= sql::JoinKind::semi) left.columns.resize(left_count);
  constexpr std::array<const char*, 8> words{" JOIN ",       " JOIN ",      " JOIN ",      " LEFT JOIN ",
                                             " RIGHT JOIN ", " FULL JOIN ", " SEMI JOIN ", " ANTI JOIN "};
  left.sql += join.kind <= sql::JoinKind::cross && condition == "true"
                  ? " CROSS JOIN " + right.sql
                  : words[static_cast<std::size_t>(join.kind)] + right.sql + " ON " + condition;
  return left;
}

From bind_relation(const sql::Relation& relation, Context& context, const Scope* outer) {
  From from = bind_source(relation.first, Scope{context, {}, outer});
  for (const sql::RelationStep& step : relation.steps) {
    from = std::visit([&](const auto& node) { return bind_step(std::move(from), node, context, outer); }, step);
  }
  return from;
}

}  // namespace sluice::proxy::embedded
