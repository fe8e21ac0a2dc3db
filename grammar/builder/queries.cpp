// WITH, SELECT and GROUP BY.
#include <algorithm>

#include "grammar/builder/builder.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

// ROLLUP(...) and CUBE(...) reach the builder as calls.
std::optional<GroupingKind> grouping_kind(const P::ExpressionContext* context) {
  const P::TermContext* term = context->first;
  if (term->call == nullptr || term->call->stop != context->stop || term->name->start != context->start)
    return std::nullopt;
  const std::string word = upper_text(term->name->start);
  if (word == "ROLLUP") return GroupingKind::rollup;
  return word == "CUBE" ? std::optional(GroupingKind::cube) : std::nullopt;
}

}  // namespace

Query Builder::query(const P::QueryContext* context) { return query(context->ctes, context->body); }

Query Builder::query(const P::BareQueryContext* context) {
  if (context->ctes != nullptr) return query(context->ctes, context->body);
  return with_tails(query(context->first), context->tails);
}

Query Builder::query(const P::WithContext* ctes, const P::QueryBodyContext* body) {
  if (ctes == nullptr) return with_tails(query(body->first), body->tails);
  With tables = with(ctes);
  Query result = with_tails(query(body->first), body->tails);
  if (!result.with.tables.empty()) result = Query(NestedQuery{std::move(result)});
  result.with = std::move(tables);
  return result;
}

Query Builder::query(const P::QueryPrimaryContext* context) {
  return context->simple != nullptr ? query(context->simple) : query(context->nested);
}

Query Builder::query(const P::SimpleQueryContext* context) {
  if (context->select != nullptr) {
    Select body = select(context->select, context->filters);
    if (context->from != nullptr) body.from = relation(context->from);
    return Query(std::move(body));
  }
  if (context->from != nullptr) return Query(RelationQuery{relation(context->from)});
  Source source{.alias = alias_of(context->alias), .at = position_of(context)};
  if (context->table != nullptr) {
    source.node = Table{name_of(context->table)};
  } else {
    source.node = InlineTable{expressions(context->rows)};
  }
  return Query(RelationQuery{Relation{std::move(source)}});
}

With Builder::with(const P::WithContext* context) {
  if (context == nullptr) return {};
  return {context->recursive != nullptr, build_each(context->tables, [&](const P::CteContext* cte) {
            Cte table{.name = name_of(cte->name), .columns = names_of(cte->columns), .query = query(cte->body)};
            if (cte->level != nullptr) table.max_recursion_level = upper_text(cte->level);
            return table;
          })};
}

Select Builder::select(const P::SelectListContext* list, const P::SelectFiltersContext* filters) {
  Select select{.distinct = type_of(list->quantifier) == P::DISTINCT, .items = named_expressions(list->items)};
  for (const auto* hint : list->hints) select.hints.push_back({name_of(hint->name), expressions(hint->values)});
  if (list->transform != nullptr) select.script = Position{token_of(list->transform).offset};
  if (filters == nullptr) return select;
  select.where = optional(filters->where);
  if (filters->group != nullptr) select.group_by = group_by(filters->group);
  select.having = optional(filters->having);
  return select;
}

GroupBy Builder::group_by(const P::GroupByContext* context) {
  const P::ExpressionContext* first = context->keys.front()->value;
  if (first != nullptr && first->stop == context->stop && is_bare_word(first, "ALL")) return {.all = true};
  GroupBy group{.keys = build_each(context->keys, [&](auto* key) { return group_key(key); })};
  if (context->sets != nullptr) group.grouping_sets = grouping_sets(context->sets);
  if (context->totals != nullptr) {
    const std::string word = upper_text(context->totals);
    if (word != "ROLLUP" && word != "CUBE") fail(token_of(context->totals), "Expected ROLLUP or CUBE after WITH.");
    group.suffix = word == "ROLLUP" ? GroupSuffix::with_rollup : GroupSuffix::with_cube;
  }
  return group;
}

Expr Builder::group_key(const P::GroupKeyContext* context) {
  if (context->sets != nullptr) return grouping_sets(context->sets);
  const auto kind = grouping_kind(context->value);
  if (!kind) return expression(context->value);
  const bool was_in_grouping = std::exchange(in_grouping_, true);
  Grouping grouping{*kind};
  for (Argument& set : plain_arguments(context->value->first->call)) grouping.sets.push_back(std::move(set.value));
  in_grouping_ = was_in_grouping;
  return Expr(std::move(grouping), position_of(context));
}

Expr Builder::grouping_sets(const P::GroupingSetsContext* context) {
  const bool was_in_grouping = std::exchange(in_grouping_, true);
  Grouping grouping{GroupingKind::sets, build_each(context->keys, [&](auto* key) { return group_key(key); })};
  in_grouping_ = was_in_grouping;
  return Expr(std::move(grouping), position_of(context));
}

}  // namespace sluice::sql::syntax
