#include "policy/protect.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "grammar/text.h"
#include "policy/columns.h"
#include "policy/names.h"
#include "policy/pushdown.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

constexpr std::string_view key_parameter = "sluice_key";
// Each reference repeats the table's column list, so their number bounds the size of what is sent.
constexpr std::size_t max_protected_columns = 500'000;

sql::Expr column_named(const std::string& name) { return sql::Expr(sql::ColumnRef{{name}}); }

// SQL about one column, which is called `c`.
class Template {
 public:
  explicit Template(std::string_view text) : tree_(*sql::parse_expression(text)) {}

  sql::Expr on(const std::string& column) const {
    sql::Expr copy = tree_;
    for (const ColumnUse& use : reach_of(copy).columns) *use.editable = {column};
    return copy;
  }

 private:
  sql::Expr tree_;
};

sql::Expr masked_value(const std::string& column, MaskKind kind, const Mask& mask) {
  // Twice, as HMAC does, so that a digest cannot be extended.
  static const Template hash("sha2(concat(:sluice_key, sha2(concat(:sluice_key, CAST(c AS STRING)), 256)), 256)");
  static const Template last4("concat('****', right(CAST(c AS STRING), 4))");
  static const Template typed_null("CASE WHEN FALSE THEN c END");
  switch (kind) {
    case MaskKind::hash: return hash.on(column);
    case MaskKind::last4: return last4.on(column);
    case MaskKind::expression: return *mask.expression.tree;
    case MaskKind::redact:
    case MaskKind::deny: break;
  }
  return typed_null.on(column);
}

sql::Expr all_of(std::vector<sql::Expr> conditions) {
  if (conditions.size() == 1) return std::move(conditions.front());
  std::vector operators(conditions.size() - 1, sql::BinaryOperator::logical_and);
  return sql::Expr(sql::Chain{std::move(conditions), std::move(operators)});
}

sql::With* outermost_with(sql::Statement& statement) {
  return std::visit(
      []<typename Node>(Node& node) -> sql::With* {
        if constexpr (requires { node.with; }) return &node.with;
        if constexpr (std::same_as<Node, sql::CreateTableAs>) return &node.rows.with;
        if constexpr (std::same_as<Node, sql::DescribeQuery>) return &node.query.with;
        return nullptr;
      },
      statement.node);
}

// What the principal may see of one table.
class Guard {
 public:
  Guard(const ObjectName& name, const Access& access, const TableInfo* info)
      : name_(name), access_(access), info_(info), masks_(access.masks_on(name)), filters_(access.filters_on(name)) {
    for (const Mask* mask : masks_)
      masked_.try_emplace(sql::fold_case(mask->column), mask, *access.mask_of(name, mask->column));
    if (info == nullptr) return;
    for (const ColumnInfo& column : info->columns) columns_.insert(sql::fold_case(column.name));
  }

  // The messages name no column and no attribute, since those may be hidden.
  Finding check(sql::Position at, bool has_facts) const {
    const std::string table = shown(dotted(name_));
    if (has_facts && info_ == nullptr) return Violation{Rule::table, at, "The table " + table + " does not exist."};
    const auto is_unset = [&](const std::string& attribute) { return !access_.attributes().contains(attribute); };
    const auto stale_mask = std::ranges::find_if(masks_, [&](const Mask* mask) { return lacks(mask->column); });
    const Clause* drifted = stale_mask != masks_.end() ? (*stale_mask)->clause : nullptr;
    for (const PolicySql* rule : rules()) {
      if (lacks_column_of(*rule)) drifted = rule->clause;
      if (std::ranges::any_of(rule->attributes, is_unset)) {
        return Violation{Rule::table, at,
                         "A rule on " + table + " needs an attribute that your identity does not have."}
            .by(rule->clause);
      }
    }
    if (drifted != nullptr)
      return Violation{Rule::column, at, "A rule on " + table + " names a column that the table does not have."}.by(
          drifted);
    return {};
  }

  // The table's columns by name, so that one added since the facts were fetched stays out.
  std::vector<sql::NamedExpr> items() const {
    std::vector<sql::NamedExpr> items;
    const auto add = [&](const std::string& column) {
      const auto found = masked_.find(sql::fold_case(column));
      if (found == masked_.end()) return items.push_back({column_named(column)});
      const auto [mask, kind] = found->second;
      if (kind != MaskKind::deny) items.push_back({masked_value(column, kind, *mask), {column}});
    };
    if (info_ != nullptr) {
      for (const ColumnInfo& column : info_->columns) add(column.name);
      return items;
    }
    sql::Star others;
    for (const auto& [mask, kind] : std::views::values(masked_)) others.except.push_back({{mask->column}});
    items.push_back({sql::Expr(std::move(others))});
    for (const auto& [mask, kind] : std::views::values(masked_)) add(mask->column);
    return items;
  }

  std::vector<sql::Expr> conditions() const {
    std::vector<sql::Expr> conditions;
    for (const RowFilter* filter : filters_) conditions.push_back(*filter->condition.tree);
    // Always true, but an error if a protected column was renamed since the facts were fetched.
    static const Template exists("TRUE OR c IS NULL");
    for (const Mask* mask : masks_) {
      const bool is_unused = mask->kind == MaskKind::deny || mask->kind == MaskKind::expression;
      if (is_unused) conditions.push_back(exists.on(mask->column));
    }
    return conditions;
  }

  bool filters_rows() const { return !filters_.empty(); }

  void report(Protection& protection, const Request& request) const {
    const auto bind = [&](Parameter parameter) {
      if (!std::ranges::contains(protection.parameters, parameter.name, &Parameter::name)) {
        protection.parameters.push_back(std::move(parameter));
      }
    };
    for (const PolicySql* rule : rules()) {
      for (const std::string& attribute : rule->attributes) {
        bind({std::string(attribute_prefix) + attribute, access_.attributes().find(attribute)->second});
      }
    }
    std::string masked;
    for (const auto& [mask, kind] : std::views::values(masked_)) {
      if (kind == MaskKind::hash) bind({.name = std::string(key_parameter), .value = request.mask_key, .secret = true});
      if (kind != MaskKind::deny)
        masked += (masked.empty() ? "" : ", ") + mask->column + " (" + std::string(name_of(kind)) + ")";
    }
    if (!masked.empty()) protection.notes.push_back("Masked in " + dotted(name_) + ": " + masked + ".");
    if (filters_rows())
      protection.notes.push_back("A row filter applies to " + dotted(name_) + ": you see only some of its rows.");
  }

 private:
  std::vector<const PolicySql*> rules() const {
    std::vector<const PolicySql*> rules;
    for (const RowFilter* filter : filters_) rules.push_back(&filter->condition);
    for (const auto& [mask, kind] : std::views::values(masked_)) {
      if (kind == MaskKind::expression) rules.push_back(&mask->expression);
    }
    return rules;
  }

  bool lacks(const std::string& column) const { return info_ != nullptr && !columns_.contains(sql::fold_case(column)); }

  // What a rule seems to name as a column may also be a word such as current_date, or the table's name before a column.
  // `user` gets no such benefit: were that column dropped, the rule would go on to compare Sluice's own name.
  bool lacks_column_of(const PolicySql& rule) const {
    if (std::ranges::none_of(rule.columns, [&](const std::string& column) { return lacks(column); })) return false;
    sql::Expr tree = *rule.tree;
    return std::ranges::any_of(reach_of(tree).columns, [&](const ColumnUse& use) {
      if (use.is_nested || use.is_star || !lacks(use.parts[0]) || bare_word(use) == BareWord::clock) return false;
      return use.parts.size() == 1 || sql::lower_case(use.parts[0]) != name_.name || lacks(use.parts[1]);
    });
  }

  // One of a column's masks, and what all of them come to.
  struct Masked {
    const Mask* mask;
    MaskKind kind;
  };

  const ObjectName& name_;
  const Access& access_;
  const TableInfo* info_;
  std::vector<const Mask*> masks_;
  std::vector<const RowFilter*> filters_;
  std::map<std::string, Masked> masked_;  // Both by folded name.
  std::set<std::string> columns_;
};

// main.sales.customers.id and sales.customers.id become customers.id, since an alias has one part.
// That would change the meaning if something else in the statement is called customers too.
Finding shorten_qualifiers(const Reach& reach, const std::set<ObjectName>& tables, std::set<std::string> taken) {
  std::map<std::string, const ObjectName*> unaliased;
  for (const TableUse& table : reach.tables) {
    if (table.source != nullptr && table.source->alias) continue;
    const auto [first, is_new] = unaliased.emplace(sql::fold_case(table.object.name), &table.object);
    if (!is_new && *first->second != table.object) taken.insert(first->first);
  }
  std::set<std::pair<std::string, std::string>> without_catalog;
  for (const ObjectName& table : tables) without_catalog.emplace(table.schema, table.name);
  for (const ColumnUse& column : reach.columns) {
    if (column.editable == nullptr) continue;
    std::vector<std::string>& parts = *column.editable;
    const std::size_t qualifiers = parts.size() - (column.is_star ? 0 : 1);
    const auto lower = [&](std::size_t i) { return sql::lower_case(parts[i]); };
    if (qualifiers >= 3 && tables.contains({lower(0), lower(1), lower(2)})) {
      parts.erase(parts.begin(), parts.begin() + 2);
    } else if (qualifiers >= 2 && without_catalog.contains({lower(0), lower(1)})) {
      parts.erase(parts.begin());
    } else {
      continue;
    }
    if (taken.contains(sql::fold_case(parts[0]))) {
      return Violation{Rule::table, column.at, "A masked or filtered table shares its name with another here.",
                       "Give it an alias, and write its columns with that."};
    }
  }
  return {};
}

}  // namespace

std::expected<Protection, Violation> protect(sql::Statement& statement, const Reach& reach, const Access& access,
                                             const CatalogFacts* facts, const Request& request) {
  // Spark rejects what is non-deterministic in many subqueries, to which a CTE can carry any table.
  const bool is_strict = reach.has_subquery || std::holds_alternative<sql::Merge>(statement.node);
  const sql::Barrier barrier = is_strict ? sql::Barrier::deterministic : sql::Barrier::plain;
  Protection protection;
  std::vector<const TableUse*> guarded;
  std::map<ObjectName, sql::Select> visible;
  std::map<ObjectName, std::vector<sql::Expr>> conditions;
  std::size_t width = 0;
  for (const TableUse& table : reach.tables) {
    if (table.source == nullptr || !access.is_protected(table.object)) continue;
    guarded.push_back(&table);
    if (!visible.contains(table.object)) {
      const Guard guard(table.object, access, find_table(facts, table.object));
      if (auto finding = guard.check(table.at, facts != nullptr)) return std::unexpected(*std::move(finding));
      guard.report(protection, request);
      visible[table.object] = {.items = guard.items(),
                               .from = sql::Relation{{.node = sql::Table{*table.name}}},
                               .barrier = guard.filters_rows() ? barrier : sql::Barrier::none};
      if (visible[table.object].items.empty()) {
        return std::unexpected(
            Violation{Rule::column, table.at, "You may read no column of " + shown(dotted(table.object)) + "."});
      }
      conditions[table.object] = guard.conditions();
    }
    width += visible[table.object].items.size();
    if (width > max_protected_columns) {
      return std::unexpected(Violation{Rule::too_large, table.at,
                                       "The statement names masked or filtered tables too often.",
                                       "Read each once, in a WITH clause."});
    }
  }
  if (guarded.empty()) return protection;
  if (!protection.parameters.empty() && !reach.parameters.empty() && reach.parameters[0].marker->name.empty()) {
    return std::unexpected(
        Violation{Rule::parse, reach.parameters[0].at, "? cannot be used with this table.", "Write :name."});
  }

  std::set<std::string> taken;
  for (const std::string* name : reach.relation_aliases) taken.insert(sql::fold_case(*name));
  Pushdown pushdown(access, facts, request.parameters);
  std::vector<sql::Cte> ctes;
  std::set<ObjectName> unaliased;
  std::size_t number = 0;
  for (const TableUse* table : guarded) {
    sql::Select select = visible[table->object];
    std::vector<sql::Expr> where = conditions[table->object];
    if (select.barrier != sql::Barrier::none) pushdown.append_safe_conditions(*table, where);
    if (!where.empty()) select.where = all_of(std::move(where));

    std::string name;
    do name = std::string(reserved_prefix) + std::to_string(++number);
    while (taken.contains(name));
    ctes.push_back({.name = name, .query = sql::Query(std::move(select))});
    table->name->parts = {name};
    if (!table->source->alias) unaliased.insert(table->object);
  }
  if (auto finding = shorten_qualifiers(reach, unaliased, std::move(taken)))
    return std::unexpected(*std::move(finding));
  for (const TableUse* table : guarded) {
    if (!table->source->alias) table->source->alias = sql::Alias{table->object.name};
  }

  // Where Spark looks for no CTE, the reference would name a table.
  sql::With* with = outermost_with(statement);
  const auto sees_ctes = [](const TableUse* table) { return table->sees_ctes; };
  if (with == nullptr || !std::ranges::all_of(guarded, sees_ctes)) {
    return std::unexpected(
        Violation{Rule::table, guarded.front()->at, "A masked or filtered table cannot be read in this clause.",
                  "Read it in FROM, or in a subquery of WHERE.", access.protection_of(guarded.front()->object)});
  }
  with->tables.insert(with->tables.begin(), std::make_move_iterator(ctes.begin()), std::make_move_iterator(ctes.end()));
  return protection;
}

}  // namespace sluice::policy
