#include "policy/row_cap.h"

#include <charconv>

namespace sluice::policy {
namespace {

sql::Expr smaller_of(sql::Box<sql::Expr> limit, std::uint64_t most) {
  sql::Expr bound(sql::NumberLiteral{std::to_string(most)});
  if (!limit) return bound;
  const auto* number = limit->as<sql::NumberLiteral>();
  if (number != nullptr && number->text.find_first_not_of("0123456789") == std::string::npos) {
    std::uint64_t asked = most;
    std::from_chars(number->text.data(), number->text.data() + number->text.size(), asked);
    return asked < most ? std::move(*limit) : std::move(bound);
  }
  // The warehouse rejects these, and the cast below would hide that.
  if (number != nullptr || limit->as<sql::NullLiteral>() != nullptr) return std::move(*limit);
  sql::Call least{.name = {{"least"}}};
  least.arguments.push_back({std::move(*limit)});
  least.arguments.push_back({std::move(bound)});
  return sql::Expr(sql::Cast{sql::Expr(std::move(least)), sql::DataType{.name = "INT"}});
}

}  // namespace

void cap_rows(sql::Query& query, std::uint64_t cap) {
  sql::Ordering* last = &query.ordering;
  if (auto* pipeline = std::get_if<sql::Pipeline>(&query.body); pipeline != nullptr && sql::is_empty(*last)) {
    const auto* step = std::get_if<sql::Ordering>(&pipeline->steps.back());
    if (step == nullptr || !(step->limit || step->limit_all)) pipeline->steps.emplace_back(sql::Ordering());
    last = &std::get<sql::Ordering>(pipeline->steps.back());
  }
  last->limit_all = false;
  last->limit = smaller_of(std::move(last->limit), cap + 1);
}

}  // namespace sluice::policy
