#include "policy/pushdown.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "grammar/precedence.h"
#include "grammar/text.h"
#include "policy/columns.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

// Beyond this many filtered tables in one FROM, the copies would cost more than they save.
constexpr int max_references = 16;

bool is_integer_type(std::string_view type) {
  return type == "INT" || type == "BIGINT" || type == "SMALLINT" || type == "TINYINT";
}

// At most 18 digits, so that widening it or a column to a common type cannot overflow.
bool is_short_number(std::string_view text, bool may_have_fraction) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.size() <= 18 &&
         text.find_first_not_of(may_have_fraction ? "0123456789." : "0123456789") == text.npos;
}

int number_at(std::string_view text, std::size_t start, std::size_t size) {
  int number = -1;
  const char* first = text.data() + start;
  return std::from_chars(first, first + size, number).ptr == first + size ? number : -1;
}

// yyyy-MM-dd, and for a timestamp perhaps HH:mm:ss.
bool is_valid_time(std::string_view text, bool may_have_clock) {
  if (may_have_clock && text.size() == 19 && text[10] == ' ' && text[13] == ':' && text[16] == ':') {
    const auto below = [&](std::size_t start, unsigned bound) {
      return static_cast<unsigned>(number_at(text, start, 2)) < bound;
    };
    return below(11, 24) && below(14, 60) && below(17, 60) && is_valid_time(text.substr(0, 10), false);
  }
  if (text.size() != 10 || text[4] != '-' || text[7] != '-' || number_at(text, 0, 4) < 1) return false;
  return (std::chrono::year(number_at(text, 0, 4)) / number_at(text, 5, 2) / number_at(text, 8, 2)).ok();
}

// Whether comparing the column with this value casts no cell in a way that can fail. The type of a number is "".
bool compares_safely(const std::string& column, const std::string& type, const std::string& value) {
  if (column == "STRING" || column == "BOOLEAN")
    return type == column && (type == "STRING" || value == "true" || value == "false");
  if (column == "DATE") return (type == "DATE" || type == "STRING") && is_valid_time(value, false);
  if (column == "TIMESTAMP" || column == "TIMESTAMP_NTZ") {
    return (type == column || type == "DATE" || type == "STRING") && is_valid_time(value, type != "DATE");
  }
  const bool is_narrow_decimal = column.starts_with("DECIMAL(") && column.ends_with(")") &&
                                 number_at(column, 8, column.find_first_of(",)") - 8) <= 18;
  const bool is_number = is_integer_type(column) || is_narrow_decimal || column == "DOUBLE" || column == "FLOAT";
  return is_number && (type.empty() || type == "BIGINT") && is_short_number(value, type.empty());
}

// Removing the table's rows early must not change the result. It would if the table were sampled, reshaped or renamed
// column by column, or if WHERE did not see its columns.
bool is_simple_from(const TableUse& table) {
  if (!table.select->where || table.source->sample) return false;
  if (table.source->alias && !table.source->alias->columns.empty()) return false;
  return std::ranges::all_of(table.select->from->steps, [](const sql::RelationStep& step) {
    const auto* join = std::get_if<sql::Join>(&step);
    if (join == nullptr) return std::holds_alternative<sql::LateralView>(step);
    return join->kind != sql::JoinKind::semi && join->kind != sql::JoinKind::anti && !join->nearest;
  });
}

bool merges_columns(const sql::Select& select) {
  return std::ranges::any_of(select.from->steps, [](const sql::RelationStep& step) {
    const auto* join = std::get_if<sql::Join>(&step);
    return join != nullptr && (join->natural || !join->using_columns.empty());
  });
}

void collect_conjuncts(const sql::Expr& condition, std::vector<const sql::Expr*>& conjuncts) {
  const auto* chain = condition.as<sql::Chain>();
  if (chain == nullptr || chain->operators[0] != sql::BinaryOperator::logical_and)
    return conjuncts.push_back(&condition);
  for (const sql::Expr& operand : chain->operands) collect_conjuncts(operand, conjuncts);
}

// A condition that is never true of NULL, so that it also holds for the optional side of an outer join.
struct Comparison {
  const sql::Expr* tested = nullptr;
  std::vector<const sql::Expr*> constants;
};

Comparison comparison_in(const sql::Expr& condition) {
  if (const auto* chain = condition.as<sql::Chain>()) {
    const sql::BinaryOperator op = chain->operators[0];
    if (chain->operands.size() != 2 || precedence_of(op) != sql::Precedence::comparison) return {};
    if (op == sql::BinaryOperator::null_safe_equal) return {};
    const std::size_t side = chain->operands[0].as<sql::ColumnRef>() != nullptr ? 0 : 1;
    return {&chain->operands[side], {&chain->operands[1 - side]}};
  }
  if (const auto* between = condition.as<sql::Between>()) return {&*between->value, {&*between->low, &*between->high}};
  if (const auto* is = condition.as<sql::Is>(); is != nullptr && is->test == sql::IsTest::null && is->negated)
    return {&*is->value};
  const auto* in = condition.as<sql::InList>();
  if (in == nullptr) return {};
  Comparison comparison{&*in->value};
  for (const sql::Expr& item : in->items) comparison.constants.push_back(&item);
  return comparison;
}

}  // namespace

Pushdown::Pushdown(const Access& access, const CatalogFacts* facts, const std::vector<Parameter>& parameters)
    : access_(access), facts_(facts) {
  for (const Parameter& parameter : parameters) parameters_.emplace(parameter.name, &parameter);
}

// Only those that are not masked: the copy sees raw values.
void Pushdown::index_open_columns(const TableInfo& info, const ObjectName& table) {
  if (open_columns_.contains(table)) return;
  auto& open = open_columns_[table];
  for (const ColumnInfo& column : info.columns) open.emplace(sql::fold_case(column.name), &column);
  for (const Mask* mask : access_.masks_on(table)) open.erase(sql::fold_case(mask->column));
}

const ColumnInfo* Pushdown::column_of(const sql::Expr& value, const TableUse& table) const {
  const auto* column = value.as<sql::ColumnRef>();
  if (column == nullptr || column->parts.size() > 2) return nullptr;
  if (column->parts.size() == 2 && sql::fold_case(column->parts[0]) != sql::fold_case(exposed_name(table)))
    return nullptr;
  const auto& open = open_columns_.at(table.object);
  const auto found = open.find(sql::fold_case(column->parts.back()));
  return found != open.end() ? found->second : nullptr;
}

bool Pushdown::fits(const sql::Expr& constant, const ColumnInfo& column) const {
  const std::string type = sql::ascii_upper_case(column.type);
  if (const auto* text = constant.as<sql::StringLiteral>()) return compares_safely(type, "STRING", text->value);
  if (const auto* number = constant.as<sql::NumberLiteral>()) return compares_safely(type, "", number->text);
  if (const auto* typed = constant.as<sql::TypedLiteral>()) return compares_safely(type, typed->type, typed->value);
  if (constant.as<sql::BooleanLiteral>() != nullptr) return type == "BOOLEAN";
  const auto* marker = constant.as<sql::Parameter>();
  const auto bound = marker != nullptr ? parameters_.find(marker->name) : parameters_.end();
  return bound != parameters_.end() && bound->second->value &&
         compares_safely(type, bound->second->type, *bound->second->value);
}

std::optional<sql::Expr> Pushdown::safe_copy(const sql::Expr& condition, const TableUse& table) const {
  const auto [tested, constants] = comparison_in(condition);
  const ColumnInfo* column = tested != nullptr ? column_of(*tested, table) : nullptr;
  if (column == nullptr ||
      !std::ranges::all_of(constants, [&](const sql::Expr* value) { return fits(*value, *column); })) {
    return std::nullopt;
  }
  sql::Expr copy = condition;
  for (const ColumnUse& use : reach_of(copy).columns) *use.editable = {column->name};
  return copy;
}

void Pushdown::append_safe_conditions(const TableUse& table, std::vector<sql::Expr>& conditions) {
  if (table.select == nullptr || ++references_[table.select] > max_references) return;
  const TableInfo* info = find_table(facts_, table.object);
  if (info == nullptr || !is_simple_from(table)) return;
  index_open_columns(*info, table.object);
  // After USING, a bare name may mean the other side's column.
  const bool needs_qualifier = merges_columns(*table.select);
  std::vector<const sql::Expr*> conjuncts;
  collect_conjuncts(*table.select->where, conjuncts);
  for (const sql::Expr* conjunct : conjuncts) {
    auto copy = safe_copy(*conjunct, table);
    if (!copy || (needs_qualifier && comparison_in(*conjunct).tested->as<sql::ColumnRef>()->parts.size() == 1))
      continue;
    conditions.push_back(*std::move(copy));
  }
}

}  // namespace sluice::policy
