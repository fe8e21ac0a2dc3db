#include "proxy/embedded/translate/bound.h"

#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

constexpr std::size_t max_copied_bytes = std::size_t{4} << 20;
constexpr std::size_t max_repeated_bytes = 400;
constexpr std::size_t max_folded_bytes = 1'000;

// A scalar as text that `from_engine_text` turns back into the same value.
std::string engine_text(const Value& value, const Type& type) {
  if (type.is(Kind::binary)) return hex_of(value.text());
  if (type.is(Kind::date) || type.is_interval() || type.is_datetime()) return std::to_string(value.whole());
  return type.is(Kind::variant) ? value.text() : text_of(value, type);
}

std::string from_engine_text(const std::string& text, const Type& type) {
  if (type.is(Kind::binary)) return "unhex(" + text + ")";
  if (type.is(Kind::date)) return "(DATE '1970-01-01' + " + cast_sql(text, Kind::integer) + ")";
  if (type.is_datetime()) return "make_timestamp(" + cast_sql(text, Kind::bigint) + ")";
  return cast_sql(text, type);
}

std::string literal_sql(const Value& value, const Type& type) {
  if (value.is_null()) return cast_sql("NULL", type);
  std::string text = engine_text(value, type);
  if (type.is(Kind::boolean) || (type.is(Kind::integer) && value.whole() >= 0)) return text;
  return type.is(Kind::string) ? engine_string(text) : from_engine_text(engine_string(text), type);
}

std::string literal_label(const Value& value, const Type& type) {
  if (value.is_null()) return "NULL";
  if (type.is(Kind::binary)) return "X'" + hex_of(value.text()) + "'";
  return type.is_datetime() ? name_of(type) + " '" + text_of(value, type) + "'" : text_of(value, type);
}

// Where DuckDB's CAST cannot fail and agrees with Databricks'.
bool engine_casts_alike(const Type& from, const Type& to) {
  if (from.is(Kind::boolean)) return to.is_integral();
  if (from.is_datetime()) return to.is_datetime();
  if (from.is_integral() && (to.is(Kind::string) || (to.is_integral() && to.kind > from.kind))) return true;
  if (to.is(Kind::double_)) return from.is_numeric() && from.precision <= 15;
  const Type exact = from.is_integral() ? as_decimal(from) : from;
  return exact.is(Kind::decimal) && to.is(Kind::decimal) && to.scale >= exact.scale &&
         to.precision - to.scale >= exact.precision - exact.scale;
}

std::optional<Value> fold(const KernelCall& call, std::span<const Bound> arguments, const std::atomic<bool>& stopped) {
  std::vector<Value> values;
  for (const Bound& argument : arguments) {
    if (!argument.constant) return std::nullopt;
    values.push_back(*argument.constant);
  }
  if (call.nulls == Nulls::propagate && std::ranges::any_of(values, &Value::is_null)) return Value();
  try {
    const Arguments all{values, call.types, call.result, stopped};
    all.check_stop();
    Value result = call.kernel(all);
    if (result.footprint() <= max_folded_bytes) return result;
  } catch (const SqlError&) {
    return std::nullopt;  // It is an error only if a row reaches it.
  }
  return std::nullopt;
}

bool is_risky(std::string_view kernel) {
  constexpr std::array<std::string_view, 15> names{" / ",         " % ",         " div ",          " pmod ",
                                                   "cast",        "array_at",    "element_at",     "to_timestamp",
                                                   "to_number",   "make_date",   "make_timestamp", "parse_json",
                                                   "variant_get", "raise_error", "parse_url"};
  return std::ranges::contains(names, kernel);
}

// 'today' and its kin, which only a constant can say.
std::optional<std::int64_t> named_time(const Bound& text, std::int64_t now) {
  if (!text.type.is(Kind::string) || !text.constant || text.constant->is_null()) return std::nullopt;
  const std::string word = sql::ascii_upper_case(trimmed(text.constant->text()));
  if (word == "NOW" || word == "EPOCH") return word == "NOW" ? now : 0;
  constexpr std::array<std::string_view, 3> days{"YESTERDAY", "TODAY", "TOMORROW"};
  const auto day = std::ranges::find(days, word);
  return day == days.end() ? std::nullopt : std::optional(midnight_of(date_of(now) + (day - days.begin()) - 1));
}

}  // namespace

Column make_column(std::string name, Type type, std::string sql) {
  std::string key = sql::fold_case(name);
  return {std::move(name), std::move(key), std::move(type), std::move(sql)};
}

Column Context::fresh_column(std::string name, Type type) {
  Column column = make_column(std::move(name), std::move(type), fresh('c'));
  result.column_names.emplace(column.sql, column.name);
  copy_of(column.sql);
  return column;
}

std::string Context::copy_of(std::string sql) {
  copied_bytes += sql.size();
  if (copied_bytes > max_copied_bytes)
    throw TooLarge("The statement grows too large once its aliases and stars are written out.");
  return sql;
}

void Context::note(const std::string& sentence) {
  if (!std::ranges::contains(result.notes, sentence)) result.notes.push_back(sentence);
}

Bound literal(const Value& value, const Type& type) {
  return {literal_sql(value, type), type, literal_label(value, type), value, std::nullopt, true};
}

Bound bound_value(Context& context, const std::string& marker, const Value& value, const Type& type) {
  Bound bound = literal(value, type);
  if (value.is_null()) return bound;
  context.result.parameters[marker] = engine_text(value, type);
  bound.sql = from_engine_text("CAST($" + marker + " AS VARCHAR)", type);
  return bound;
}

Bound of_column(const Column& column) { return {column.sql, column.type, column.name, std::nullopt, column.name}; }

std::string cast_sql(const std::string& sql, const Type& type) {
  return "CAST(" + sql + " AS " + storage_of(type) + ")";
}

std::string sql_list(std::span<const Bound> items) { return joined(items, ", ", std::mem_fn(&Bound::sql)); }
std::string label_list(std::span<const Bound> items) { return joined(items, ", ", std::mem_fn(&Bound::label)); }

Bound call_kernel(Context& context, std::string_view name, Kernel kernel, Nulls nulls, std::span<const Bound> arguments,
                  const Type& result) {
  KernelCall call{std::move(kernel), nulls, {}, result};
  for (const Bound& argument : arguments) call.types.push_back(argument.type);
  Bound bound{.type = result, .constant = fold(call, arguments, context.kernels.stopped())};
  const auto holds_parameter = [](const Bound& argument) { return argument.sql.contains("CAST($"); };
  if (bound.constant && !result.is_nested() && std::ranges::none_of(arguments, holds_parameter)) {
    bound.sql = literal_sql(*bound.constant, result);
  } else {
    if (is_risky(name) && !(name == "cast" && result.is(Kind::string))) ++context.risky_calls;
    bound.sql =
        context.kernels.open_call(name, std::move(call)) + (arguments.empty() ? "" : ", ") + sql_list(arguments) + ")";
  }
  return bound;
}

Bound call_kernel(Context& context, std::string_view name, const std::vector<Bound>& arguments, const Type& result) {
  const NamedKernel& kernel = kernel_named(name);
  return call_kernel(context, name, kernel.run, kernel.nulls, arguments, result);
}

void mismatch(const std::string& what, const std::string& problem) {
  throw SqlError("DATATYPE_MISMATCH", "Cannot resolve \"" + what + "\" due to data type mismatch: " + problem + ".");
}

Bound convert(Context& context, Bound value, const Type& to, bool is_try) {
  if (value.type == to) return value;
  if (!can_cast(value.type, to)) mismatch(value.label, "cannot cast " + quoted(value.type) + " to " + quoted(to));
  Bound result{.type = to};
  if (const auto time = to.is_datetime() ? named_time(value, context.now) : std::nullopt) {
    result = literal(to.is(Kind::date) ? date_of(*time) : *time, to);
  } else if (value.type.is(Kind::null) || (!value.constant && engine_casts_alike(value.type, to))) {
    result.sql = cast_sql(value.sql, to);
    result.constant = value.constant;
  } else {
    const auto kernel = [is_try](const Arguments& a) { return cast(a[0], a.types[0], a.result, is_try); };
    result = call_kernel(context, is_try ? "try_cast" : "cast", kernel, Nulls::propagate, {&value, 1}, to);
  }
  result.label = std::move(value.label);
  return result;
}

Type unify(Context& context, std::span<Bound> values, const std::string& what) {
  Type all;
  for (const Bound& value : values) {
    const auto both = common_type(all, value.type);
    if (!both) mismatch(what, quoted(all) + " and " + quoted(value.type) + " have no common type");
    all = *both;
  }
  for (Bound& value : values) value = convert(context, std::move(value), all);
  return all;
}

Bound to_boolean(Context& context, Bound value) {
  return value.type.is(Kind::string) ? convert(context, std::move(value), Kind::boolean)
                                     : to_condition(context, std::move(value));
}

Bound to_condition(Context& context, Bound value) {
  if (value.type.kind > Kind::boolean) {
    mismatch(value.label, "a condition must be \"BOOLEAN\", not " + quoted(value.type));
  }
  return convert(context, std::move(value), Kind::boolean);
}

Bound make_array(std::span<const Bound> items, const Type& element) {
  const Type type = Type::array(element);
  return {cast_sql("list_value(" + sql_list(items) + ")", type), type};
}

Bound make_struct(std::span<const Bound> fields, std::vector<std::string> names) {
  std::vector<Type> types;
  const std::string packed = joined(fields, ", ", [&](const Bound& field) {
    types.push_back(field.type);
    return "f" + std::to_string(types.size() - 1) + " := " + field.sql;
  });
  return {"struct_pack(" + packed + ")", Type::structure(std::move(types), std::move(names))};
}

Bound field_at(const Bound& structure, std::size_t index) {
  const std::string& name = structure.type.names[index];
  return {"struct_extract(" + structure.sql + ", 'f" + std::to_string(index) + "')", structure.type.children[index],
          structure.label + "." + name, std::nullopt, name};
}

std::string sortable(Context& context, const Bound& value) {
  if (!value.type.is_comparable()) mismatch(value.label, quoted(value.type) + " has no order");
  return value.type.is_nested() ? call_kernel(context, "sort_key", {value}, Kind::binary).sql : value.sql;
}

bool is_volatile(const std::string& sql) { return sql.contains("random()") || sql.contains("uuid()"); }

Bound sharing(Context& context, std::vector<Bound*> values, const std::function<Bound()>& body,
              std::span<Bound> others) {
  const auto is_costly = [](const Bound* value) {
    return value->sql.size() > max_repeated_bytes || is_volatile(value->sql);
  };
  if (std::ranges::none_of(values, is_costly)) return body();
  // DuckDB takes no subquery inside a lambda.
  for (Bound& other : others) {
    if (other.sql.contains("SELECT ") && !std::ranges::contains(values, &other)) values.push_back(&other);
  }
  const std::string variable = "s" + std::to_string(++context.lambda_depth);
  std::vector<Bound> shared;
  for (Bound* value : values) {
    if (value->constant && !is_costly(value)) continue;
    shared.push_back(*value);
    value->sql = "struct_extract(" + variable + ", 'f" + std::to_string(shared.size() - 1) + "')";
  }
  Bound result = body();
  --context.lambda_depth;
  result.sql = "list_extract(list_transform(list_value(" + make_struct(shared).sql + "), lambda " + variable + ": " +
               result.sql + "), 1)";
  return result;
}

}  // namespace sluice::proxy::embedded
