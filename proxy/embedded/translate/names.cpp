#include <algorithm>

#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {
namespace {

using Parts = std::span<const std::string>;

std::vector<std::string> folded(Parts parts) {
  std::vector<std::string> keys;
  for (const std::string& part : parts) keys.push_back(sql::fold_case(part));
  return keys;
}

bool answers_to(const Column& column, Parts qualifier) {
  if (qualifier.empty()) return !column.hidden;
  return qualifier.size() <= column.qualifier.size() &&
         std::ranges::equal(qualifier, Parts(column.qualifier).last(qualifier.size()));
}

struct Match {
  const Column* column = nullptr;
  std::size_t length = 0;  // The parts after these name fields.
};

// The longest qualifier wins.
Match match(Parts parts, Parts keys, std::span<const Column> columns) {
  for (std::size_t length = std::min<std::size_t>(keys.size(), 4); length > 0; --length) {
    const Column* found = nullptr;
    for (const Column& column : columns) {
      if (column.key != keys[length - 1] || !answers_to(column, keys.first(length - 1))) continue;
      if (found != nullptr && found->sql != column.sql) {
        throw SqlError("AMBIGUOUS_REFERENCE", "Reference " + sql::quote_name(parts) +
                                                  " is ambiguous: qualify it with a table's name or alias.");
      }
      found = &column;
    }
    if (found != nullptr) return {found, length};
  }
  return {};
}

[[noreturn]] void unresolved(Parts parts, std::initializer_list<std::span<const Column>> visible) {
  constexpr std::size_t max_listed = 12;
  std::vector<std::string_view> names;
  for (const auto columns : visible) {
    for (const Column& column : columns) {
      if (!column.hidden) names.emplace_back(column.name);
    }
  }
  std::string message = "A column with name " + sql::quote_name(parts) + " cannot be resolved.";
  if (const auto nearest = sql::nearest_spelling(parts.back(), names)) {
    message += " Did you mean " + sql::quote_name(*nearest) + "?";
  } else if (!names.empty()) {
    const auto listed = std::span(names).first(std::min(names.size(), max_listed));
    message += " The columns here are " +
               joined(listed, ", ", [](std::string_view name) { return sql::quote_name(name); }) +
               (names.size() > max_listed ? ", ..." : ".");
  }
  throw SqlError("UNRESOLVED_COLUMN", message);
}

Bound use_alias(const Column& alias, const Scope& scope) {
  // The alias's SQL is written again, which would draw other random numbers. ORDER BY names the output instead.
  if (is_volatile(alias.sql) && scope.precedence != Precedence::alias) {
    throw Unsupported("using the alias of a random value in the same SELECT");
  }
  if (scope.findings != nullptr) {
    ++scope.findings->aliases;
    scope.findings->aggregates += static_cast<int>(alias.aggregates);
    scope.findings->windows += static_cast<int>(alias.windows);
  }
  scope.context.copy_of(alias.sql);
  return of_column(alias);
}

std::optional<std::pair<Bound, std::size_t>> look_up(Parts parts, Parts keys, const Scope& scope) {
  for (std::size_t i = scope.variables.size(); i-- > 0;) {
    if (scope.variables[i].first == keys[0]) return std::pair{scope.variables[i].second, 1};
  }
  Match alias;
  if (scope.precedence != Precedence::column) alias = match(parts, keys, scope.aliases);
  Match column;
  if (alias.column == nullptr || (scope.precedence == Precedence::grouped_column &&
                                  std::ranges::count(scope.columns, keys[0], &Column::key) == 1)) {
    column = match(parts, keys, scope.columns);
  }
  if (column.column != nullptr &&
      (alias.column == nullptr || std::ranges::contains(scope.group_keys, column.column->sql))) {
    if (scope.findings != nullptr) scope.findings->columns.insert(column.column->sql);
    return std::pair{of_column(*column.column), column.length};
  }
  if (alias.column == nullptr) alias = match(parts, keys, scope.aliases);
  if (alias.column != nullptr) return std::pair{use_alias(*alias.column, scope), alias.length};
  int levels = 0;
  for (const Scope* outer = scope.outer; outer != nullptr; outer = outer->outer) {
    column = match(parts, keys, outer->columns);
    if (outer->is_correlated != nullptr) ++levels;
    if (column.column == nullptr) continue;
    if (levels > 1) throw Unsupported("using " + sql::quote_name(parts) + " from two subqueries further in");
    if (outer->is_correlated != nullptr) *outer->is_correlated = true;
    return std::pair{of_column(*column.column), column.length};
  }
  return std::nullopt;
}

std::size_t field_index(const Type& structure, const std::string& name) {
  const auto keys = folded(structure.names);
  const std::string key = sql::fold_case(name);
  const auto count = std::ranges::count(keys, key);
  if (count == 1) return static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
  if (count > 1)
    throw SqlError("AMBIGUOUS_REFERENCE_TO_FIELDS",
                   "The struct has several fields named " + sql::quote_name(name) + ".");
  throw SqlError("FIELD_NOT_FOUND",
                 "No such struct field " + sql::quote_name(name) + " in " + joined(structure.names) + ".");
}

}  // namespace

Bound bind_name(Parts parts, const Scope& scope) {
  const auto keys = folded(parts);
  auto found = look_up(parts, keys, scope);
  if (!found) {
    if (keys.size() == 1 &&
        (keys[0] == sql::fold_case("current_date") || keys[0] == sql::fold_case("current_timestamp"))) {
      return apply_function(sql::lower_case(parts[0]), {}, scope);
    }
    unresolved(parts, {scope.columns, scope.aliases});
  }
  auto& [value, length] = *found;
  // A column is named as it was written, not as it was defined.
  if (!scope.in_definition && value.name == value.label) value.label = parts[length - 1];
  if (!scope.in_definition) value.name = parts[length - 1];
  for (const std::string& field : parts.subspan(length)) value = bind_field(scope.context, value, field);
  return std::move(value);
}

Bound bind_field(Context& context, const Bound& value, const std::string& name) {
  Bound field;
  if (value.type.is(Kind::struct_)) {
    field = field_at(value, field_index(value.type, name));
  } else if (value.type.is(Kind::array) && value.type.element().is(Kind::struct_)) {
    const Bound each = field_at({"e", value.type.element()}, field_index(value.type.element(), name));
    field = {"list_transform(" + value.sql + ", lambda e: " + each.sql + ")", Type::array(each.type)};
  } else if (value.type.is(Kind::map)) {
    field = call_kernel(context, "map_get", {value, convert(context, literal(name, Kind::string), value.type.key())},
                        value.type.value());
  } else {
    throw SqlError("INVALID_EXTRACT_BASE_FIELD_TYPE", "Cannot take the field " + sql::quote_name(name) + " from \"" +
                                                          value.label + "\", which is " + quoted(value.type) + ".");
  }
  field.label = value.type.is(Kind::map) ? value.label + "[" + name + "]" : value.label + "." + name;
  field.name = name;
  return field;
}

const Column& find_column(Parts parts, std::span<const Column> columns) {
  const Match found = match(parts, folded(parts), columns);
  if (found.column == nullptr) unresolved(parts, {columns});
  if (found.length != parts.size()) throw Unsupported("naming the field " + sql::quote_name(parts) + " here");
  return *found.column;
}

Columns expand_star(const sql::Star& star, const Scope& scope) {
  const auto qualifier = folded(star.qualifier);
  Columns columns;
  for (const Column& column : scope.columns) {
    if (!answers_to(column, qualifier)) continue;
    columns.push_back(column);
    columns.back().hidden = false;
    if (scope.findings != nullptr) scope.findings->columns.insert(column.sql);
  }
  if (columns.empty() && qualifier.empty())
    throw SqlError("INVALID_USAGE_OF_STAR_OR_REGEX", "There is no table for * to expand.");
  if (columns.empty()) {
    const Bound structure = bind_name(star.qualifier, scope);
    if (!structure.type.is(Kind::struct_)) mismatch(structure.label + ".*", "only a table or a struct can be expanded");
    for (const std::string& name : structure.type.names) {
      const Bound field = field_at(structure, columns.size());
      columns.push_back(make_column(name, field.type, scope.context.copy_of(field.sql)));
    }
  }
  for (const sql::Name& name : star.except) {
    columns.erase(columns.begin() + (&find_column(name.parts, columns) - columns.data()));
  }
  return columns;
}

}  // namespace sluice::proxy::embedded
