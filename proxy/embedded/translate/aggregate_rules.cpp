#include <algorithm>
#include <utility>

#include "proxy/embedded/translate/rules.h"

namespace sluice::proxy::embedded {
namespace {

Bound descends(const Invocation& call) {
  const std::vector<sql::SortKey>& keys = call.syntax->within_group;
  return literal(!keys.empty() && keys[0].direction == sql::Direction::descending, Kind::boolean);
}

Bound count_rule(Invocation& call) {
  const std::string complete =
      joined(call.arguments, " AND ", [](const Bound& value) { return value.sql + " IS NOT NULL"; });
  const Bound row = make_struct(call.arguments);
  return call.apply("count",
                    {{"CASE WHEN " + call.context().copy_of(complete) + " THEN " + row.sql + " END", row.type}});
}

Bound approx_count_distinct_rule(Invocation& call) {
  if (!(call.constant(1).real() > 0 && call.constant(1).real() < 0.39))
    mismatch(call.name, "the relative error must be above 0 and below 0.39");
  call.context().note("approx_count_distinct is exact here; Databricks' estimate can differ by a few percent.");
  return call.expand("count(DISTINCT $1)@", Kind::bigint);
}

Bound sum_rule(Invocation& call) {
  const Type& given = call.type(0);
  if (given.is_floating()) {
    call.arguments[0] = convert(call.context(), call.arguments[0], Kind::double_);
    return call.expand("sum(^$1)@", Kind::double_);
  }
  const Type type = given.is(Kind::decimal) ? Type::decimal(given.precision + 10, given.scale)
                    : given.is_integral()   ? Kind::bigint
                                            : given;
  // DuckDB lets a sum of decimals pass 38 digits, which the kernel behind CAST notices.
  if (given.precision > 28) {
    const Bound total = call.expand("sum(^$1)@", type);
    return call_kernel(call.context(), call.name == "sum" ? "fit" : "try_fit", {total}, type);
  }
  return call.expand(call.name == "sum" ? "sum(^$1)@" : "TRY_CAST(sum(^$1)@ AS " + storage_of(type) + ")", type);
}

Bound avg_rule(Invocation& call) {
  const Type given = call.type(0);
  if (given.is_integral() || given.is_floating()) return call.expand("avg(^CAST($1 AS DOUBLE))@", Kind::double_);
  call.context().copy_of(call.arguments[0].sql);
  const Bound total = call.apply(call.name == "try_avg" ? "try_sum" : "sum", call.arguments),
              count = call.apply("count", call.arguments);
  if (given.is_interval()) return arithmetic(call.context(), Operation::divide, total, count);
  return call_kernel(call.context(), "average", {total, count}, Type::decimal(given.precision + 4, given.scale + 4));
}

Bound extreme_rule(Invocation& call) {
  const std::string which = call.name.substr(0, 3);
  const Type type = call.type(0);
  if (call.arguments.size() == 1 && !type.is_nested()) return call.expand(which + "(^$1)@", type);
  call.arguments = {call.arguments[0], {sortable(call.context(), call.arguments.back()), Kind::binary}};
  return call.expand("arg_" + which + "_null(^$1, $2)@[$2 IS NOT NULL]", type);
}

Bound pick_rule(Invocation& call) {
  const std::string which = call.name.starts_with("last") ? "last" : "first";
  call.modifiers.ignore_nulls |= call.constant(1).truth();
  if (!call.modifiers.over.empty()) return call.expand(which + "_value($1~)@", call.type(0));
  return call.expand(which + (call.modifiers.ignore_nulls ? "(^$1)@[$1 IS NOT NULL]" : "(^$1)@"), call.type(0));
}

// DuckDB's DISTINCT would lose the order in which the values came.
Bound collect_list_rule(Invocation& call) {
  const bool distinct = std::exchange(call.modifiers.distinct, false);
  const Bound all = call.expand("coalesce(list($1)@[$1 IS NOT NULL], list_value())", Type::array(call.type(0)));
  return distinct ? call.apply("array_distinct", {all}) : all;
}

Bound collect_set_rule(Invocation& call) {
  if (call.type(0).contains(Kind::map)) mismatch("collect_set", quoted(call.type(0)) + " cannot be compared");
  const Bound all = call.apply("collect_list", call.arguments);
  return call_kernel(call.context(), "collect_set", {all}, all.type);
}

Bound mode_rule(Invocation& call) {
  const bool is_ordered = !call.syntax->within_group.empty() || call.constant(1).truth();
  return call_kernel(
      call.context(), "mode",
      {call.apply("collect_list", {call.arguments[0]}), is_ordered ? descends(call) : literal({}, Kind::boolean)},
      call.type(0));
}

Bound listagg_rule(Invocation& call) {
  const auto& separator = call.arguments[1].constant;
  if (!separator) throw Unsupported("listagg with a separator that is not a constant");
  if (call.modifiers.distinct && call.modifiers.order.empty()) {
    const Bound text = call.apply("array_join", {call.apply("collect_list", {call.arguments[0]}),
                                                 literal(separator->is_null() ? "" : separator->text(), Kind::string)});
    return {"CASE WHEN " + call.context().copy_of(call.apply("count", {call.arguments[0]}).sql) + " > 0 THEN " +
                text.sql + " END",
            Kind::string};
  }
  call.arguments[1].sql = engine_string(separator->is_null() ? "" : separator->text()) + call.modifiers.order;
  return call.expand("string_agg(^$1, $2)@", Kind::string);
}

Bound within_group_rule(Invocation& call) {
  if (call.modifiers.order.empty())
    throw SqlError("INVALID_WITH_GROUP", call.name + " needs WITHIN GROUP (ORDER BY ...).");
  return call_kernel(call.context(), call.name == "percentile_cont" ? "percentile" : "percentile_disc",
                     {call.apply("collect_list", {call.arguments[1]}), call.arguments[0], descends(call)},
                     Kind::double_);
}

Bound approx_percentile_rule(Invocation& call) {
  if (call.type(0).is(Kind::string)) call.arguments[0] = convert(call.context(), call.arguments[0], Kind::double_);
  const Type& type = call.type(0);
  if (!type.is_numeric() && !type.is_datetime() && !type.is_interval())
    mismatch(call.name, "it cannot take " + quoted(type));
  if (call.constant(2).whole() < 100) throw Unsupported(call.name + " with an accuracy below 100");
  call.context().note("Approximate percentiles are exact here; on many rows Databricks' estimate can differ slightly.");
  return call_kernel(call.context(), "percentile_disc",
                     {call.apply("collect_list", {call.arguments[0]}), call.arguments[1]},
                     call.type(1).is(Kind::array) ? Type::array(type) : type);
}

Bound grouping_id_rule(Invocation& call) {
  if (call.arguments.empty()) call.arguments.push_back({std::string(1, all_group_keys)});
  return call.expand("grouping($*)", Kind::bigint);
}

Bound shift_rule(Invocation& call) {
  call.arguments[2] = convert(call.context(), call.arguments[2], call.type(0));
  if (call.constant(1).whole() == 0) call.modifiers.ignore_nulls = false;
  return call.expand(call.name + "($1, $2, $3~)@", call.type(0));
}

// ntile and nth_value
Bound counted_rule(Invocation& call) {
  if (call.constant(call.arguments.size() - 1).whole() < 1) mismatch(call.name, "it needs a number above 0");
  return call.name == "ntile" ? call.expand("ntile($1)@", Kind::integer)
                              : call.expand("nth_value($1, $2~)@", call.type(0));
}

constexpr Rule rules[] = {
    {"count", count_rule},
    {"approx_count_distinct", approx_count_distinct_rule},
    {"sum", sum_rule},
    {"avg", avg_rule},
    {"extreme", extreme_rule},
    {"pick", pick_rule},
    {"collect_list", collect_list_rule},
    {"collect_set", collect_set_rule},
    {"counted", counted_rule},
    {"mode", mode_rule},
    {"listagg", listagg_rule},
    {"within_group", within_group_rule},
    {"approx_percentile", approx_percentile_rule},
    {"grouping_id", grouping_id_rule},
    {"shift", shift_rule},
};

}  // namespace

std::span<const Rule> aggregate_rules() { return rules; }

}  // namespace sluice::proxy::embedded
