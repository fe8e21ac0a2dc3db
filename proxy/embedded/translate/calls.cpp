#include <algorithm>
#include <cctype>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/function_table.h"
#include "proxy/embedded/translate/rules.h"

namespace sluice::proxy::embedded {
namespace {

const Function& function_named(const sql::Name& name, const Scope& scope) {
  const std::string lower = sql::lower_case(joined(name.parts, "."));
  const Function* function = lower.starts_with('_') && !scope.in_definition ? nullptr : find_function(lower);
  if (function == nullptr) throw Unsupported("the function " + lower);
  return *function;
}

Bound apply_rule(std::string_view name, Invocation& call) {
  for (const auto rules : {scalar_rules(), collection_rules(), lambda_rules(), aggregate_rules()}) {
    if (const auto found = std::ranges::find(rules, name, &Rule::name); found != rules.end())
      return found->translate(call);
  }
  throw Unsupported("the function " + call.name);
}

std::size_t mentions(std::string_view text, std::size_t argument) {
  const std::string marker = "$" + std::to_string(argument + 1);
  std::size_t count = 0;
  for (std::size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at + 1)) ++count;
  return count;
}

// An aggregate's arguments vary by row, so they cannot be worked out once outside it.
Bound sharing_repeats(Invocation& call, std::string_view text, const std::function<Bound()>& body) {
  const bool is_scalar = find_function(call.name)->family == Family::scalar;
  std::vector<Bound*> repeated;
  for (std::size_t i = 0; i < call.arguments.size() && i < 9; ++i) {
    for (std::size_t count = mentions(text, i); count > 1; --count) {
      if (!is_scalar) call.context().copy_of(call.arguments[i].sql);
      if (is_scalar && count == 2) repeated.push_back(&call.arguments[i]);
    }
  }
  return sharing(call.context(), repeated, body, is_scalar ? std::span(call.arguments) : std::span<Bound>());
}

// The definition in Databricks SQL, with $1 as the name _1.
const sql::Expr& parsed_definition(std::string_view text) {
  static std::mutex mutex;
  static std::map<std::string_view, sql::Expr> parsed;
  const std::scoped_lock lock(mutex);
  if (!parsed.contains(text)) {
    std::string source(text);
    std::ranges::replace(source, '$', '_');
    parsed.emplace(text, sql::parse_expression(source).value());
  }
  return parsed.at(text);
}

Bound apply_definition(std::string_view text, Invocation& call) {
  return sharing_repeats(call, text, [&] {
    Findings findings;
    Scope inside{.context = call.context(), .findings = &findings, .inherited = &call.modifiers, .in_definition = true};
    for (const Bound& argument : call.arguments)
      inside.variables.emplace_back("_" + std::to_string(inside.variables.size() + 1), argument);
    return bind(parsed_definition(text), inside);
  });
}

Bound apply_try_kernel(std::string_view name, const Invocation& call, const Type& result) {
  const NamedKernel& kernel = kernel_named(name);
  const auto lenient = [run = kernel.run](const Arguments& arguments) -> Value {
    try {
      return run(arguments);
    } catch (const SqlError&) {
      return {};
    }
  };
  return call_kernel(call.context(), "try " + std::string(name), lenient, kernel.nulls, call.arguments, result);
}

std::string label_of(const Invocation& call, const Choice& choice) {
  if (choice.signature.label.empty()) {
    return call.name + (call.modifiers.distinct ? "(DISTINCT " : "(") +
           label_list(std::span(call.arguments).first(choice.labelled)) + ")";
  }
  std::string label;
  for (std::string_view rest = choice.signature.label; !rest.empty(); rest.remove_prefix(rest[0] == '$' ? 2 : 1)) {
    label += rest[0] != '$'   ? std::string(1, rest[0])
             : rest[1] == '0' ? call.name
                              : call.arguments.at(static_cast<std::size_t>(rest[1] - '1')).label;
  }
  return label;
}

bool is_one_of(std::string_view name, std::string_view names) { return names.contains(" " + std::string(name) + " "); }

// Two variants can be equal and differ in their JSON, so only what never compares them may have one.
void check_variants(const Function& function, const Invocation& call) {
  const auto holds_variant = [](const Bound& argument) { return argument.type.contains(Kind::variant); };
  if (std::ranges::none_of(call.arguments, holds_variant)) return;
  const bool only_carries =
      is_one_of(function.section, " Variants Casts Generators ") ||
      is_one_of(call.name,
                " coalesce nvl ifnull if iff isnull isnotnull typeof to_json concat array struct named_struct size "
                "_subscript element_at try_element_at get map_keys map_values map_entries transform filter exists "
                "schema_of_variant_agg count first last any_value collect_list lag lead ");
  if (!only_carries || call.modifiers.distinct) throw Unsupported(call.name + " of a VARIANT (cast it first)");
}

Bound invoke(const Function& function, Invocation call) {
  const Choice choice = choose_signature(call.context(), call.name, function, call.arguments);
  check_variants(function, call);
  const std::string_view body = choice.signature.body;
  Bound result;
  std::string label = label_of(call, choice);
  switch (choice.signature.method) {
    case Method::kernel: result = call_kernel(call.context(), body, call.arguments, choice.result); break;
    case Method::try_kernel: result = apply_try_kernel(body, call, choice.result); break;
    case Method::sql: result = call.expand(body, choice.result); break;
    case Method::definition: result = apply_definition(body, call); break;
    case Method::rule:
      result = apply_rule(body, call);
      // A rule labels its lambdas as it translates them.
      if (std::ranges::contains(lambda_rules(), body, &Rule::name)) label = label_of(call, choice);
      break;
  }
  return {std::move(result.sql), std::move(result.type), std::move(label), std::move(result.constant)};
}

std::vector<Bound> bind_arguments(const Function& function, const std::vector<sql::Argument>& arguments,
                                  const Scope& scope) {
  const bool takes_lambdas = function.section == "Lambdas";
  std::vector<Bound> all;
  std::vector<std::string> names;
  for (const sql::Argument& argument : arguments) {
    if (argument.name) {
      names.push_back(*argument.name);
      all.push_back(bind(argument.value, scope));
      continue;
    }
    if (!names.empty()) throw SqlError("UNEXPECTED_POSITIONAL_ARGUMENT", "After a named argument, all must be named.");
    if (const auto* star = argument.value.as<sql::Star>()) {
      for (const Column& column : expand_star(*star, scope)) all.push_back(of_column(column));
      continue;
    }
    all.push_back(takes_lambdas && argument.value.as<sql::Lambda>() != nullptr ? Bound() : bind(argument.value, scope));
    if (argument.alias) all.back().name = argument.alias;
    if (argument.alias) all.back().label += " AS " + *argument.alias;
  }
  place_named(function, names, all);
  return all;
}

std::string implied_frame(const Invocation& call) {
  if (call.name == "cume_dist" || call.name == "nth_value") return "";
  if (call.name != "lag" && call.name != "lead") return " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
  const std::string edge =
      (call.name == "lag" ? "-" : "") + (call.arguments.size() > 1 ? call.arguments[1].label : "1") + " FOLLOWING";
  return " ROWS BETWEEN " + edge + " AND " + edge;
}

WindowUse window_use(const sql::Call& call, const Function& function, const std::string& name) {
  if (function.family != Family::window)
    return name == "median" || !call.within_group.empty() ? WindowUse::whole : WindowUse::any;
  if (is_one_of(name, " lag lead cume_dist ")) return WindowUse::frameless;
  return name == "nth_value" ? WindowUse::ordered : WindowUse::ranking;
}

void check_modifiers(const sql::Call& call, const Function& function, const std::string& name, const Scope& scope) {
  if (scope.findings == nullptr) {
    throw SqlError(
        "MISPLACED_AGGREGATE_FUNCTION",
        name + " cannot stand here. Filter on an aggregate with HAVING, and on a window function with QUALIFY.");
  }
  if (function.family == Family::window && !call.over && !scope.in_definition) {
    throw SqlError("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "The window function " + name + " requires an OVER clause.");
  }
  if (call.distinct && call.over) {
    throw SqlError("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED",
                   "A window function takes no DISTINCT. Try size(collect_set(...) OVER (...)).");
  }
  if (call.filter && call.over) throw Unsupported("FILTER on a window function (use CASE)");
  if (call.nulls == sql::NullTreatment::ignore &&
      !is_one_of(name, " first last first_value last_value any_value lag lead nth_value "))
    throw Unsupported("IGNORE NULLS in " + name);
  if (!call.within_group.empty() && !is_one_of(name, " listagg string_agg mode percentile_cont percentile_disc "))
    throw SqlError("INVALID_SQL_SYNTAX", name + " takes no WITHIN GROUP.");
}

Bound bind_aggregate(const sql::Call& call, const Function& function, const std::string& name, const Scope& scope) {
  check_modifiers(call, function, name, scope);
  Scope inside = scope;
  if (!call.over) inside.precedence = Precedence::column;
  const int aggregates_before = scope.findings->aggregates, aliases_before = scope.findings->aliases,
            risks_before = scope.context.risky_calls;
  if (name.starts_with("grouping")) ++scope.findings->groupings;
  const auto* star = name == "count" && call.arguments.size() == 1 ? call.arguments[0].value.as<sql::Star>() : nullptr;
  if (star != nullptr && !(star->qualifier.empty() && star->except.empty()))
    throw Unsupported("count of anything but a plain *");
  const bool counts_rows = star != nullptr && !call.distinct;
  Invocation invocation{
      name, counts_rows ? std::vector{literal(1, Kind::integer)} : bind_arguments(function, call.arguments, inside),
      scope, &call};
  Modifiers& modifiers = invocation.modifiers;
  if (scope.inherited != nullptr) modifiers = *scope.inherited;
  modifiers.distinct |= call.distinct;
  modifiers.ignore_nulls |= call.nulls == sql::NullTreatment::ignore;
  std::string suffix;
  for (const sql::SortKey& key : call.within_group) {
    const Bound value = bind(key.value, inside);
    modifiers.order +=
        (modifiers.order.empty() ? " ORDER BY " : ", ") + sortable(scope.context, value) + direction_of(key);
    if (name != "listagg" && name != "string_agg") invocation.arguments.push_back(value);
  }
  if (call.filter) {
    const bool is_risky = scope.context.risky_calls != risks_before;
    const Bound filter = to_condition(scope.context, bind(*call.filter, inside));
    // DuckDB works out the arguments for the other rows too.
    for (Bound& argument : invocation.arguments) {
      if (is_risky && !argument.constant && !is_volatile(filter.sql))
        argument.sql = "CASE WHEN " + scope.context.copy_of(filter.sql) + " THEN " + argument.sql + " END";
    }
    modifiers.filter += (modifiers.filter.empty() ? "" : " AND ") + filter.sql;
    suffix = " FILTER (WHERE " + filter.label + ")";
  }
  if (call.over) {
    const Bound window = bind_window(*call.over, scope, window_use(call, function, name),
                                     function.family == Family::window ? implied_frame(invocation) : "");
    modifiers.over = window.sql;
    suffix += window.label;
    ++scope.findings->windows;
  } else if (scope.findings->aggregates++ != aggregates_before) {
    throw SqlError("NESTED_AGGREGATE_FUNCTION",
                   "An aggregate cannot stand inside another. Work out the inner one in a subquery.");
  }
  if (scope.in_item && scope.findings->aliases != aliases_before) {
    throw SqlError(call.over ? "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW"
                             : "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
                   name + " cannot use an alias of the same SELECT. Write the alias out, or use a subquery.");
  }
  Bound result = invoke(function, std::move(invocation));
  result.label += suffix;
  result.constant.reset();
  return result;
}

}  // namespace

const Value& Invocation::constant(std::size_t index) const {
  const auto& value = arguments[index].constant;
  if (!value || value->is_null())
    throw Unsupported(name + " with anything but a constant as argument " + std::to_string(index + 1));
  return *value;
}

Bound Invocation::apply(const std::string& other, std::vector<Bound> other_arguments) const {
  return invoke(*find_function(other), {other, std::move(other_arguments), scope, nullptr, modifiers});
}

Bound Invocation::expand(std::string_view sql_template, const Type& result) {
  if (modifiers.distinct && sql_template.contains('@') && !sql_template.contains('^'))
    throw Unsupported("DISTINCT in " + name);
  const std::function<std::string(std::string_view)> fill = [&](std::string_view rest) {
    std::string out;
    while (!rest.empty()) {
      const char mark = rest.front();
      rest.remove_prefix(1);
      if (mark == '$') {
        out += rest[0] == '*' ? sql_list(arguments) : arguments.at(static_cast<std::size_t>(rest[0] - '1')).sql;
        rest.remove_prefix(1);
      } else if (mark == '@') {
        std::string filter = context().copy_of(modifiers.filter);
        if (rest.starts_with('[')) {
          filter += (filter.empty() ? "" : " AND ") + fill(rest.substr(1, rest.find(']') - 1));
          rest.remove_prefix(rest.find(']') + 1);
        }
        out += (filter.empty() ? "" : " FILTER (WHERE " + filter + ")") + context().copy_of(modifiers.over);
      } else {
        out += mark == '^'   ? (modifiers.distinct ? "DISTINCT " : "")
               : mark == '~' ? (modifiers.ignore_nulls ? " IGNORE NULLS" : "")
                             : std::string(1, mark);
      }
    }
    return out;
  };
  return sharing_repeats(*this, sql_template, [&] { return Bound{cast_sql(fill(sql_template), result), result}; });
}

Bound bind_call(const sql::Call& call, const Scope& scope) {
  const Function& function = function_named(call.name, scope);
  const std::string name = sql::lower_case(call.name.parts[0]);
  if (function.family == Family::generator)
    throw SqlError("UNSUPPORTED_GENERATOR", name + " must be a whole item of SELECT, or stand in FROM.");
  if (function.family != Family::scalar) return bind_aggregate(call, function, name, scope);
  if (call.distinct || call.filter || call.over || !call.within_group.empty() ||
      call.nulls != sql::NullTreatment::unstated) {
    throw SqlError("INVALID_SQL_SYNTAX",
                   name + " is not an aggregate, so it takes no DISTINCT, FILTER, OVER or the like.");
  }
  return invoke(function, {name, bind_arguments(function, call.arguments, scope), scope, &call});
}

Bound apply_function(const std::string& name, std::vector<Bound> arguments, const Scope& scope) {
  return invoke(*find_function(name), {name, std::move(arguments), scope});
}

bool is_generator(const sql::Name& name) {
  const Function* function = find_function(sql::lower_case(joined(name.parts, ".")));
  return function != nullptr && function->family == Family::generator;
}

std::optional<Bound> bind_generator(const sql::Name& name, const std::vector<sql::Argument>& arguments,
                                    const Scope& scope) {
  if (!is_generator(name)) return std::nullopt;
  return apply_function(sql::lower_case(name.parts[0]), bind_arguments(function_named(name, scope), arguments, scope),
                        scope);
}

}  // namespace sluice::proxy::embedded
