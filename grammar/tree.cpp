#include "grammar/statement.h"

namespace sluice::sql {

Expr::Expr() = default;
Expr::Expr(const Expr&) = default;
Expr::Expr(Expr&&) noexcept = default;
Expr& Expr::operator=(const Expr&) = default;
Expr& Expr::operator=(Expr&&) noexcept = default;
Expr::~Expr() = default;

Query::Query(Body query_body) : body(std::move(query_body)) {}
Query::Query() = default;
Query::Query(const Query&) = default;
Query::Query(Query&&) noexcept = default;
Query& Query::operator=(const Query&) = default;
Query& Query::operator=(Query&&) noexcept = default;
Query::~Query() = default;

bool is_empty(const Ordering& ordering) {
  const auto& [all, order_by, cluster_by, distribute_by, sort_by, windows, limit, offset, limit_all] = ordering;
  return order_by.empty() && cluster_by.empty() && distribute_by.empty() && sort_by.empty() && windows.empty() &&
         !limit && !offset && !limit_all;
}

StatementKind kind_of(const Statement& statement) {
  return std::visit(
      []<typename T>(const T& node) {
        if constexpr (std::same_as<T, Query>) {
          return StatementKind::query;
        } else if constexpr (std::same_as<T, OtherStatement>) {
          const bool inspects = node.verb == "SHOW" || node.verb == "DESCRIBE" || node.verb == "DESC";
          return inspects ? StatementKind::metadata : StatementKind::other;
        } else {
          constexpr bool writes = std::same_as<T, Insert> || std::same_as<T, Update> || std::same_as<T, Delete> ||
                                  std::same_as<T, Merge> || std::same_as<T, CreateTableAs>;
          return writes ? StatementKind::other : StatementKind::metadata;
        }
      },
      statement.node);
}

}  // namespace sluice::sql
