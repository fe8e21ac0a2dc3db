// What follows a query's first operand: set operators, pipe steps, and the clauses from WINDOW to OFFSET.
#include "grammar/builder/builder.h"

namespace sluice::sql::syntax {
namespace {

using Tails = std::span<P::QueryTailContext* const>;

const P::QueryTailContext* take(Tails& tails) {
  const P::QueryTailContext* first = tails.front();
  tails = tails.subspan(1);
  return first;
}

// The keyword of the next clause, or 0 if something else comes next.
TokenType next_clause(Tails tails) {
  return tails.empty() || tails.front()->clause == nullptr ? 0 : type_of(tails.front()->clause->kind);
}

SetOperator set_operator(const P::SetOperationContext* context) {
  const TokenType op = type_of(context->op);
  const SetOperatorKind kind = op == P::UNION       ? SetOperatorKind::union_
                               : op == P::INTERSECT ? SetOperatorKind::intersect
                                                    : SetOperatorKind::except;
  return {kind, type_of(context->quantifier) == P::ALL};
}

Query collapse(SetOperation operation) {
  return operation.operators.empty() ? std::move(operation.operands.front()) : Query(std::move(operation));
}

int clause_rank(TokenType type) {
  switch (type) {
    case P::ORDER: return 1;
    case P::CLUSTER: return 2;
    case P::DISTRIBUTE: return 3;
    case P::SORT: return 4;
    case P::WINDOW: return 5;
    case P::LIMIT: return 6;
    case P::OFFSET: return 7;
    default: return 0;
  }
}

}  // namespace

Query Builder::with_tails(Query first, Tails tails) {
  if (tails.empty()) return first;
  // A pipeline wraps all that stands before it, and what follows one wraps it in turn.
  std::size_t restarts = 0;
  for (std::size_t i = 1; i < tails.size(); ++i)
    restarts += tails[i]->step != nullptr && tails[i - 1]->step == nullptr ? 1 : 0;
  const Deeper deeper(*this, restarts, start_of(tails.front()));

  Query result = primary_with_clauses(std::move(first), tails);
  while (!tails.empty()) {
    if (tails.front()->set != nullptr) {
      result = set_operations(std::move(result), tails);
    } else if (tails.front()->step != nullptr) {
      result = pipeline(std::move(result), tails);
    } else {
      if (!is_empty(result.ordering) || !result.with.tables.empty()) result = Query(NestedQuery{std::move(result)});
      result.ordering = ordering(take(tails)->clause, tails, false);
      if (!tails.empty() && tails.front()->set != nullptr) {
        fail(start_of(tails.front()), "A set operator cannot follow ORDER BY or LIMIT.",
             "Put the query before it in parentheses, or move those clauses to the end.");
      }
    }
  }
  return result;
}

// WINDOW and QUALIFY belong to the SELECT that they follow.
Query Builder::primary_with_clauses(Query primary, Tails& tails) {
  auto* select = std::get_if<Select>(&primary.body);
  if (select == nullptr || !is_empty(primary.ordering) || !primary.with.tables.empty()) return primary;
  for (;;) {
    if (next_clause(tails) == P::WINDOW && select->windows.empty()) {
      select->windows = named_windows(take(tails)->clause);
    } else if (next_clause(tails) == P::QUALIFY && !select->qualify) {
      select->qualify = expression(take(tails)->clause->value);
    } else {
      return primary;
    }
  }
}

// INTERSECT binds more tightly than UNION and EXCEPT.
Query Builder::set_operations(Query first, Tails& tails) {
  SetOperation unions;
  SetOperation intersection;
  intersection.operands.push_back(std::move(first));
  while (!tails.empty() && tails.front()->set != nullptr) {
    const P::SetOperationContext* step = take(tails)->set;
    const SetOperator op = set_operator(step);
    if (op.kind == SetOperatorKind::intersect) {
      intersection.operators.push_back(op);
    } else {
      unions.operands.push_back(collapse(std::exchange(intersection, {})));
      unions.operators.push_back(op);
    }
    intersection.operands.push_back(primary_with_clauses(query(step->right), tails));
  }
  unions.operands.push_back(collapse(std::move(intersection)));
  return collapse(std::move(unions));
}

Query Builder::pipeline(Query input, Tails& tails) {
  Pipeline pipeline{.input = std::move(input)};
  while (!tails.empty() && tails.front()->step != nullptr) {
    pipeline.steps.push_back(pipe_step(take(tails)->step, tails));
    // Spark wants ORDER BY and LIMIT as steps of their own.
    if (std::holds_alternative<Ordering>(pipeline.steps.back()) && next_clause(tails) != 0) {
      pipeline.steps.emplace_back(ordering(take(tails)->clause, tails, false));
    }
  }
  return Query(std::move(pipeline));
}

PipeStep Builder::pipe_step(const P::PipeStepContext* context, Tails& tails) {
  if (context->select != nullptr) {
    Select body = select(context->select, nullptr);
    if (next_clause(tails) == P::WINDOW) body.windows = named_windows(take(tails)->clause);
    return PipeSelect{std::move(body)};
  }
  if (context->combine != nullptr)
    return PipeSetOperation{set_operator(context->combine), query(context->combine->right)};
  if (context->joined != nullptr) return join(context->joined);
  if (context->pivoted != nullptr) return pivot(context->pivoted);
  if (context->unpivoted != nullptr) return unpivot(context->unpivoted);
  if (context->sampled != nullptr) return sample(context->sampled);
  if (context->clause != nullptr) return ordering(context->clause, tails, true);
  switch (start_of(context).type) {
    case P::EXTEND: return PipeExtend{named_expressions(context->items)};
    case P::SET: return PipeSet{assignments(context->set)};
    case P::DROP: return PipeDrop{build_each(context->columns, [](auto* column) { return name_of(column); })};
    case P::AS: return PipeAs{name_of(context->alias)};
    case P::WHERE: return PipeWhere{expression(context->condition)};
    default: return PipeAggregate{named_expressions(context->items), named_expressions(context->keys)};
  }
}

Ordering Builder::ordering(const P::QueryClauseContext* first, Tails& tails, bool ends_before_limit) {
  Ordering ordering;
  int rank = 0;
  const auto goes_on = [&] {
    const bool cuts = is_one_of(next_clause(tails), P::LIMIT, P::OFFSET);
    return next_clause(tails) != 0 && !(ends_before_limit && cuts && rank < clause_rank(P::LIMIT));
  };
  for (const auto* clause = first; clause != nullptr; clause = goes_on() ? take(tails)->clause : nullptr) {
    const TokenType kind = type_of(clause->kind);
    if (clause_rank(kind) <= std::exchange(rank, clause_rank(kind))) {
      fail(start_of(clause), upper_text(clause->kind) + " cannot stand here.",
           "Each clause comes once, in the order WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY, LIMIT, OFFSET.");
    }
    switch (kind) {
      case P::ORDER:
        ordering.order_by = sort_keys(clause->keys);
        ordering.order_by_all = ordering.order_by.size() == 1 && is_bare_word(clause->keys->keys[0]->value, "ALL");
        if (ordering.order_by_all) ordering.order_by[0].value = Expr();
        break;
      case P::CLUSTER: ordering.cluster_by = expressions(clause->values); break;
      case P::DISTRIBUTE: ordering.distribute_by = expressions(clause->values); break;
      case P::SORT: ordering.sort_by = sort_keys(clause->keys); break;
      case P::WINDOW: ordering.windows = named_windows(clause); break;
      case P::LIMIT:
        ordering.limit_all = is_bare_word(clause->value, "ALL");
        if (!ordering.limit_all) ordering.limit = expression(clause->value);
        break;
      default: ordering.offset = expression(clause->value);
    }
  }
  return ordering;
}

std::vector<NamedWindow> Builder::named_windows(const P::QueryClauseContext* context) {
  std::vector<NamedWindow> windows;
  for (const auto [name, definition] : std::views::zip(context->names, context->windows)) {
    windows.push_back({name_of(name), window(definition)});
  }
  return windows;
}

}  // namespace sluice::sql::syntax
