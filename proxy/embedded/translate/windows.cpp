#include <algorithm>

#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {
namespace {

using Edge = sql::FrameBoundKind;

const sql::Window& definition_of(const sql::Window& window, std::span<const sql::NamedWindow> named) {
  const sql::Window* current = &window;
  for (std::size_t hops = 0; current->name; ++hops) {
    const auto found = std::ranges::find(named, sql::fold_case(*current->name),
                                         [](const sql::NamedWindow& each) { return sql::fold_case(each.name); });
    if (found == named.end() || hops > named.size()) {
      throw SqlError("MISSING_WINDOW_SPECIFICATION",
                     "The window " + sql::quote_name(*current->name) + " is not defined.");
    }
    current = &found->window;
  }
  return *current;
}

std::string range_distance(Context& context, const Bound& distance, std::span<const Bound> keys) {
  if (keys.size() != 1) mismatch("RANGE " + distance.label, "such a frame needs exactly one ORDER BY key");
  const Type& key = keys[0].type;
  if (key.is_numeric() && distance.type.is_numeric()) return convert(context, distance, key).sql;
  if (key.is(Kind::date) && distance.type.is(Kind::integer)) return "to_days(" + distance.sql + ")";
  if (key.is_datetime() && distance.type.is(Kind::year_month)) return "to_months(" + distance.sql + ")";
  if (key.is_datetime() && distance.type.is(Kind::day_time) &&
      (!key.is(Kind::date) || distance.type.last == Unit::day)) {
    return "to_microseconds(" + distance.sql + ")";
  }
  mismatch("RANGE " + distance.label, quoted(distance.type) + " is no distance between values of " + quoted(key));
}

Bound bind_edge(const sql::FrameBound& edge, bool by_range, std::span<const Bound> keys, Context& context) {
  constexpr std::array<const char*, 5> words{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING",
                                             "UNBOUNDED FOLLOWING"};
  const std::string word = words[static_cast<std::size_t>(edge.kind)];
  if (!edge.distance) return {word, {}, word};
  const Bound distance = bind(*edge.distance, Scope{context});
  if (!by_range && !distance.type.is(Kind::integer))
    mismatch("ROWS " + distance.label, "the distance must be an \"INT\"");
  Bound bound{(by_range ? range_distance(context, distance, keys) : distance.sql) + word, {}, distance.label + word};
  if (distance.type.is_integral() && distance.constant && !distance.constant->is_null())
    bound.constant = distance.constant->wide() * (edge.kind == Edge::preceding ? -1 : 1);
  return bound;
}

void check_use(const sql::Window& window, WindowUse use) {
  const auto& frame = window.frame;
  if (use != WindowUse::any && use != WindowUse::whole && window.order_by.empty())
    throw SqlError("WINDOW_FUNCTION_WITHOUT_ORDER", "This window function needs an ORDER BY inside OVER (...).");
  if (use == WindowUse::whole && (frame || !window.order_by.empty())) {
    throw SqlError("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
                   "This function takes only PARTITION BY inside OVER (...). Try percentile().");
  }
  const bool is_running = frame && !frame->by_range && frame->start.kind == Edge::unbounded_preceding &&
                          (!frame->end || frame->end->kind == Edge::current_row);
  if (frame && (use == WindowUse::frameless || (use == WindowUse::ranking && !is_running)))
    throw SqlError("WINDOW_FRAME_MISMATCH", "This window function takes no ROWS or RANGE.");
}

}  // namespace

std::string direction_of(const sql::SortKey& key) {
  const bool descends = key.direction == sql::Direction::descending;
  const bool nulls_first = key.nulls == sql::NullOrder::unstated ? !descends : key.nulls == sql::NullOrder::first;
  return std::string(descends ? " DESC" : " ASC") + (nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

Bound bind_window(const sql::Window& window, const Scope& scope, WindowUse use, const std::string& implied_frame) {
  const sql::Window& definition = definition_of(window, scope.windows);
  Bound all;
  const auto append = [&](const std::string& lead, const std::string& sql, const std::string& label) {
    all.sql += lead + sql;
    all.label += lead + label;
  };
  for (const sql::Expr& expr : definition.partition_by) {
    const Bound key = bind(expr, scope);
    if (key.type.contains(Kind::variant)) mismatch(key.label, quoted(key.type) + " cannot be compared");
    append(all.sql.empty() ? " PARTITION BY " : ", ", key.sql, key.label);
  }
  std::vector<Bound> keys;
  for (const sql::SortKey& key : definition.order_by) {
    keys.push_back(bind(key.value, scope));
    append(keys.size() == 1 ? " ORDER BY " : ", ", sortable(scope.context, keys.back()) + direction_of(key),
           keys.back().label + direction_of(key));
  }
  check_use(definition, use);
  if (const auto& frame = definition.frame) {
    const Bound start = bind_edge(frame->start, frame->by_range, keys, scope.context);
    const Bound end = bind_edge(frame->end.value_or(sql::FrameBound{}), frame->by_range, keys, scope.context);
    if (frame->by_range && keys.empty() &&
        (frame->start.kind != Edge::unbounded_preceding || !frame->end ||
         frame->end->kind != Edge::unbounded_following))
      mismatch("RANGE", "such a frame needs an ORDER BY");
    if (start.constant && end.constant && *end.constant < *start.constant)
      mismatch(start.label + " AND " + end.label, "a frame cannot end before it starts");
    append(frame->by_range ? " RANGE BETWEEN " : " ROWS BETWEEN ", start.sql + " AND " + end.sql,
           start.label + " AND " + end.label);
  } else if (keys.empty()) {
    all.label += " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
  } else {
    all.label += implied_frame.empty() ? " RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW" : implied_frame;
  }
  if (window.name) scope.context.copy_of(all.sql);
  return {" OVER (" + all.sql + ")", {}, " OVER (" + all.label.substr(1) + ")"};
}

}  // namespace sluice::proxy::embedded
