// Each node is taken apart with a structured binding and no visitor has a catch-all, so a new kind of node, or a new
// field in one, does not compile until it is handled here.
#include "policy/reach.h"

#include <unordered_map>
#include <utility>

#include "grammar/text.h"

namespace sluice::policy {
namespace {

using namespace sql;

class Walker {
 public:
  template <typename Node>
  static Reach run(Node& root) {
    Walker walker;
    walker.reach_.columns.reserve(32);
    walker.reach_.functions.reserve(8);
    walker.reach_.column_aliases.reserve(8);
    walker.visit(root);
    return std::move(walker.reach_);
  }

 private:
  template <typename... Nodes>
  void walk(Nodes&... nodes) {
    (visit(nodes), ...);
  }
  template <typename T>
  void visit(Box<T>& node) {
    if (node) visit(*node);
  }
  template <typename T>
  void visit(std::optional<T>& node) {
    if (node) visit(*node);
  }
  template <typename T>
  void visit(std::vector<T>& nodes) {
    for (T& node : nodes) visit(node);
  }
  template <typename... Kinds>
  void visit(std::variant<Kinds...>& node) {
    std::visit([this](auto& kind) { this->visit(kind); }, node);
  }

  template <typename... Nodes>
  void walk_subquery(Nodes&... nodes) {
    reach_.has_subquery = true;
    walk(nodes...);
  }

  void name_columns(const std::vector<std::string>& names) {
    for (const std::string& name : names) reach_.column_aliases.push_back(&name);
  }
  void use_column(std::vector<std::string>& parts, Position at, bool is_star = false) {
    reach_.columns.push_back({parts, at, &parts, is_star, nesting_ > 0});
  }
  void use_columns(std::vector<Name>& names) {
    for (Name& name : names) use_column(name.parts, name.at);
  }
  void use_function(Name& name, std::vector<Argument>& arguments) {
    reach_.functions.push_back({&name, name.at, arguments, in_pattern_});
    walk(arguments);
  }
  void use_table(Name& name, Use use) { reach_.tables.push_back({&name, name.at, use}); }

  // The scope of CTEs. Each is visible to those after it and to the body; to itself only under RECURSIVE.

  using CteScope = std::unordered_map<std::string, std::vector<const std::string*>>;

  template <typename... Nodes>
  void walk_under(With& with, Nodes&... body) {
    auto& [recursive, tables] = with;
    for (auto& [name, columns, max_recursion_level, query] : tables) {
      if (!recursive) walk(query);
      ctes_[fold_case(name)].push_back(&name);
      if (recursive) walk(query);
      reach_.relation_aliases.push_back(&name);
      name_columns(columns);
    }
    walk(body...);
    for (const Cte& table : tables) ctes_[fold_case(table.name)].pop_back();
  }

  // Spark does not look for CTEs in these places, so there a name is a table whatever the statement defines.
  template <typename... Nodes>
  void walk_without_ctes(Nodes&... nodes) {
    CteScope hidden = std::exchange(ctes_, {});
    const bool saw_ctes = std::exchange(sees_ctes_, false);
    walk(nodes...);
    sees_ctes_ = saw_ctes;
    ctes_ = std::move(hidden);
  }

  const std::string* find_cte(const Name& name) const {
    if (name.parts.size() != 1 || ctes_.empty()) return nullptr;
    const auto found = ctes_.find(fold_case(name.parts[0]));
    return found == ctes_.end() || found->second.empty() ? nullptr : found->second.back();
  }

  // Expressions

  void visit(Expr& expr) {
    auto& [node, at] = expr;
    at_ = at;
    walk(node);
  }
  void visit(NullLiteral& /*literal*/) {}
  void visit(BooleanLiteral& /*literal*/) {}
  void visit(NumberLiteral& /*literal*/) {}
  void visit(StringLiteral& /*literal*/) {}
  void visit(TypedLiteral& /*literal*/) {}
  void visit(IntervalLiteral& /*literal*/) {}
  void visit(TimeUnit& /*unit*/) {}
  void visit(sql::Parameter& node) { reach_.parameters.push_back({&node, at_}); }
  void visit(ColumnRef& node) {
    auto& [parts] = node;
    use_column(parts, at_);
  }
  void visit(Star& node) {
    auto& [qualifier, except] = node;
    use_column(qualifier, at_, true);
    use_columns(except);
  }
  // clang-format off
  void visit(Unary& node) { auto& [op, operand] = node; walk(operand); }
  void visit(Chain& node) { auto& [operands, operators] = node; walk(operands); }
  void visit(Between& node) { auto& [value, low, high, negated] = node; walk(value, low, high); }
  void visit(InList& node) { auto& [value, items, negated] = node; walk(value, items); }
  void visit(InQuery& node) { auto& [value, query, negated] = node; walk_subquery(value, query); }
  void visit(Like& node) { auto& [value, kind, quantifier, patterns, escape, negated] = node; walk(value, patterns); }
  void visit(Is& node) { auto& [value, test, negated] = node; walk(value); }
  void visit(IsDistinct& node) { auto& [left, right, negated] = node; walk(left, right); }
  void visit(Case& node) { auto& [operand, branches, otherwise] = node; walk(operand, branches, otherwise); }
  void visit(When& node) { auto& [condition, result] = node; walk(condition, result); }
  void visit(Cast& node) { auto& [value, type, is_try] = node; walk(value); }
  void visit(Collate& node) { auto& [value, collation] = node; walk(value); }
  void visit(Window& node) { auto& [name, partition_by, order_by, frame] = node; walk(partition_by, order_by, frame); }
  void visit(Frame& node) { auto& [by_range, start, end] = node; walk(start, end); }
  void visit(FrameBound& node) { auto& [kind, distance] = node; walk(distance); }
  void visit(SortKey& node) { auto& [value, direction, nulls] = node; walk(value); }
  void visit(Argument& node) { auto& [value, name, alias] = node; walk(value); }
  void visit(NamedExpr& node) { auto& [value, aliases] = node; walk(value); name_columns(aliases); }
  void visit(Row& node) { auto& [items] = node; walk(items); }
  void visit(Subscript& node) { auto& [value, index] = node; walk(value, index); }
  void visit(Field& node) { auto& [value, name] = node; walk(value); }
  void visit(JsonPath& node) { auto& [value, steps] = node; walk(value); }
  void visit(Subquery& node) { auto& [query] = node; walk_subquery(query); }
  void visit(Exists& node) { auto& [query] = node; walk_subquery(query); }
  void visit(TableArgument& node) { auto& [query, single, by, order] = node; walk_subquery(query, by, order); }
  void visit(Grouping& node) { auto& [kind, sets] = node; walk(sets); }
  // clang-format on
  void visit(Call& node) {
    auto& [name, arguments, distinct, uses_keywords, nulls, within_group, filter, over] = node;
    use_function(name, arguments);
    walk(within_group, filter, over);
  }
  void visit(Extract& node) {
    auto& [field, source] = node;
    reach_.functions.push_back({.at = at_, .builtin = "extract"});
    walk(source);
  }
  void visit(Trim& node) {
    auto& [side, characters, source] = node;
    reach_.functions.push_back({.at = at_, .builtin = "trim"});
    walk(characters, source);
  }
  void visit(Lambda& node) {
    auto& [parameters, body] = node;
    name_columns(parameters);
    ++nesting_;
    walk(body);
    --nesting_;
  }

  // Relations

  void visit(Relation& node) { walk_relation(node, nullptr); }
  void walk_relation(Relation& node, const Select* select) {
    auto& [first, steps] = node;
    walk_source(first, select);
    for (RelationStep& step : steps) {
      auto* join = std::get_if<Join>(&step);
      join != nullptr ? walk_join(*join, select) : walk(step);
    }
  }
  void visit(Join& node) { walk_join(node, nullptr); }
  void walk_join(Join& node, const Select* select) {
    auto& [kind, natural, right, on, using_columns, nearest] = node;
    walk_source(right, select);
    walk(on, nearest);
    for (const std::string& column : using_columns)
      reach_.columns.push_back({.parts = {&column, 1}, .at = right.at, .is_nested = true});
  }
  void walk_source(Source& source, const Select* select) {
    auto& [node, lateral, stream, sample, watermark, alias, at] = source;
    if (lateral) reach_.has_subquery = true;
    std::visit(
        Overloaded{[&](Table& table) { walk_table(table, source, select); },
                   [&](TableFunction& function) { walk(function); }, [&](DerivedTable& derived) { walk(derived); },
                   [&](InlineTable& rows) { walk(rows); }, [&](NestedRelation& nested) { walk(nested); }},
        node);
    walk(sample, watermark, alias);
  }
  void walk_table(Table& table, Source& source, const Select* select) {
    auto& [name, time_travel, options, credential] = table;
    const bool is_plain = !time_travel && options.empty() && !credential && !source.stream;
    if (const std::string* cte = is_plain ? find_cte(name) : nullptr) {
      // In the CTE's own spelling, so that no difference in case folding can lead the warehouse to a table.
      name.parts[0] = *cte;
      return;
    }
    reach_.tables.push_back(
        {&name, name.at, time_travel || source.stream ? Use::history : Use::read, &source, select, sees_ctes_});
    if (!is_plain) walk_without_ctes(time_travel, options);
  }
  // clang-format off
  void visit(Alias& node) { auto& [name, cols] = node; reach_.relation_aliases.push_back(&name); name_columns(cols); }
  void visit(TimeTravel& node) { auto& [kind, point] = node; walk(point); }
  void visit(ReaderOption& node) { auto& [key, value] = node; walk(value); }
  void visit(TableFunction& node) { auto& [name, arguments] = node; use_function(name, arguments); }
  void visit(DerivedTable& node) { auto& [query] = node; walk(query); }
  void visit(InlineTable& node) { auto& [rows] = node; walk(rows); }
  void visit(NestedRelation& node) { auto& [relation] = node; walk(relation); }
  void visit(Sample& node) { auto& [kind, amount, out_of, seed] = node; walk(amount, out_of, seed); }
  void visit(Watermark& node) { auto& [column, delay] = node; walk(column, delay); }
  void visit(Nearest& node) { auto& [exact, count, by_similarity, measure] = node; walk(count, measure); }
  void visit(LateralView& node) { auto& [outer, generator, table, cols] = node; walk(generator); name_columns(cols); }
  void visit(UnpivotGroup& node) { auto& [columns, label] = node; use_columns(columns); }
  // clang-format on
  void visit(Pivot& node) {
    auto& [aggregates, columns, values, alias] = node;
    use_columns(columns);
    walk(aggregates, values, alias);
  }
  void visit(Unpivot& node) {
    auto& [include_nulls, value_columns, name_column, groups, alias] = node;
    name_columns(value_columns);
    reach_.column_aliases.push_back(&name_column);
    walk(groups, alias);
  }
  void visit(MatchRecognize& node) {
    auto& [partition_by, order_by, measures, options, pattern, definitions, alias] = node;
    walk_without_ctes(partition_by, order_by, alias);
    const bool was_in_pattern = std::exchange(in_pattern_, true);
    walk_without_ctes(measures, definitions);
    in_pattern_ = was_in_pattern;
  }

  // Queries

  void visit(Query& node) {
    auto& [with, body, ordering] = node;
    const bool was_in_pattern = std::exchange(in_pattern_, false);
    ++nesting_;
    walk_under(with, body, ordering);
    --nesting_;
    in_pattern_ = was_in_pattern;
  }
  void visit(Select& node) {
    auto& [hints, distinct, items, from, where, group_by, having, windows, qualify, script, barrier] = node;
    if (script && !reach_.script) reach_.script = script;
    walk(hints, items);
    if (from) walk_relation(*from, &node);
    walk(where, group_by, having, windows, qualify);
  }
  void visit(Ordering& node) {
    auto& [order_by_all, order_by, cluster_by, distribute_by, sort_by, windows, limit, offset, limit_all] = node;
    walk(order_by, cluster_by, distribute_by, sort_by, windows, limit, offset);
  }
  // clang-format off
  void visit(Hint& node) { auto& [name, arguments] = node; walk_without_ctes(arguments); }
  void visit(NamedWindow& node) { auto& [name, window] = node; walk_without_ctes(window); }
  void visit(GroupBy& node) { auto& [all, keys, suffix, grouping_sets] = node; walk(keys, grouping_sets); }
  void visit(RelationQuery& node) { auto& [relation] = node; walk(relation); }
  void visit(NestedQuery& node) { auto& [query] = node; walk(query); }
  void visit(SetOperation& node) { auto& [operands, operators] = node; walk(operands); }
  void visit(Assignment& node) { auto& [column, value] = node; walk(value); }
  void visit(Pipeline& node) { auto& [input, steps] = node; walk(input, steps); }
  void visit(PipeSelect& node) { auto& [select] = node; walk(select); }
  void visit(PipeExtend& node) { auto& [items] = node; walk(items); }
  void visit(PipeSet& node) { auto& [assignments] = node; walk(assignments); }
  void visit(PipeDrop& node) { auto& [columns] = node; use_columns(columns); }
  void visit(PipeAs& node) { auto& [alias] = node; reach_.relation_aliases.push_back(&alias); }
  void visit(PipeWhere& node) { auto& [condition] = node; walk(condition); }
  void visit(PipeAggregate& node) { auto& [items, group_by] = node; walk(items, group_by); }
  void visit(PipeSetOperation& node) { auto& [op, right] = node; walk(right); }

  // Statements. The judge looks at those that reach no table.

  void visit(Statement& statement) { auto& [node, at] = statement; walk(node); }
  void visit(Show& /*node*/) {}
  void visit(DescribeNamespace& /*node*/) {}
  void visit(OtherStatement& /*node*/) {}
  void visit(DescribeFunction& node) { auto& [extended, name] = node; reach_.functions.push_back({&name, name.at}); }
  void visit(DescribeQuery& node) { auto& [query] = node; walk(query); }
  void visit(Explain& node) { auto& [mode, operand] = node; walk(operand); }
  void visit(MergeClause& node) { auto& [when, condition, action, assignments] = node; walk(condition, assignments); }
  void visit(Source& node) { walk_source(node, nullptr); }
  // clang-format on
  void visit(DescribeTable& node) {
    auto& [facet, table, column, limit] = node;
    use_table(table, facet == TableFacet::history      ? Use::history
                     : facet == TableFacet::partitions ? Use::read
                                                       : Use::describe);
    if (!column.empty()) use_column(column, table.at);
    walk(limit);
  }
  void visit(Insert& node) {
    auto& [with, overwrite, table, partition, columns, by_name, replace_where, rows] = node;
    use_table(table, Use::write);
    walk_without_ctes(partition, replace_where);
    walk_under(with, rows);
  }
  void visit(Update& node) {
    auto& [with, table, alias, assignments, where] = node;
    use_table(table, Use::write);
    walk_under(with, alias, assignments, where);
  }
  void visit(Delete& node) {
    auto& [with, table, alias, where] = node;
    use_table(table, Use::write);
    walk_under(with, alias, where);
  }
  void visit(Merge& node) {
    auto& [with, table, alias, source, on, clauses] = node;
    use_table(table, Use::write);
    walk_under(with, alias, source, on, clauses);
  }
  void visit(CreateTableAs& node) {
    auto& [or_replace, if_not_exists, table, rows] = node;
    use_table(table, Use::write);
    walk(rows);
  }

  Reach reach_;
  CteScope ctes_;
  Position at_;
  int nesting_ = 0;
  bool in_pattern_ = false;
  bool sees_ctes_ = true;
};

}  // namespace

Reach reach_of(sql::Statement& statement) { return Walker::run(statement); }
Reach reach_of(sql::Expr& expr) { return Walker::run(expr); }

}  // namespace sluice::policy
