#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

// The item that `ORDER BY 2` or `GROUP BY 2` names, if the key is such a number.
const Column* item_at(const sql::Expr& key, std::span<const Column> items, const std::string& clause) {
  const auto* number = key.as<sql::NumberLiteral>();
  const auto position = number != nullptr ? parse_integer(number->text) : std::nullopt;
  if (!position || !in_range(*position, Kind::integer)) return nullptr;
  if (*position < 1 || std::cmp_greater(*position, items.size())) {
    throw SqlError(clause + "_BY_POS_OUT_OF_RANGE", clause + " BY position " + number->text +
                                                        " is not in the select list, which has " +
                                                        std::to_string(items.size()) + " items.");
  }
  return &items[static_cast<std::size_t>(*position - 1)];
}

std::string bind_count(const std::string& clause, const sql::Box<sql::Expr>& count, Context& context) {
  if (!count) return "";
  const Bound value = bind(*count, Scope{context});
  // Only the policy's cap on rows can be a BIGINT, and only if it has to be.
  const bool has_type =
      value.type.is(Kind::integer) || (value.type.is(Kind::bigint) && value.is_literal && !value.constant->is_null() &&
                                       !in_range(value.constant->wide(), Kind::integer));
  if (!has_type || (value.constant && (value.constant->is_null() || value.constant->whole() < 0))) {
    throw SqlError("INVALID_LIMIT_LIKE_EXPRESSION",
                   clause + " needs an \"INT\" that is not negative, not " + value.label + ".");
  }
  return " " + clause + " " + (value.constant ? std::to_string(value.constant->whole()) : value.sql);
}

std::string limit_sql(const sql::Ordering& ordering, Context& context) {
  return bind_count("LIMIT", ordering.limit, context) + bind_count("OFFSET", ordering.offset, context);
}

// `key_of` translates a key that is not a position.
std::string order_sql(const sql::Ordering& ordering, std::span<const Column> items,
                      const std::function<std::string(const Bound&)>& key_sql,
                      const std::function<Bound(const sql::Expr&)>& key_of) {
  std::vector<std::string> keys;
  const auto add = [&](const Bound& value, const sql::SortKey& key) {
    if (!value.type.is_comparable()) mismatch(value.label, quoted(value.type) + " has no order");
    keys.push_back(key_sql(value) + direction_of(key));
  };
  if (ordering.order_by_all) {
    for (const Column& item : items) add(of_column(item), ordering.order_by.front());
  } else {
    // All rows are in one partition here, so sorting each partition sorts them all.
    std::vector<sql::SortKey> clustered;
    for (const sql::Expr& key : ordering.cluster_by) clustered.push_back({key});
    for (const sql::SortKey& key : !ordering.order_by.empty()  ? ordering.order_by
                                   : !ordering.sort_by.empty() ? ordering.sort_by
                                                               : clustered) {
      const Column* item = item_at(key.value, items, "ORDER");
      add(item != nullptr ? of_column(*item) : key_of(key.value), key);
    }
  }
  return keys.empty() ? "" : " ORDER BY " + joined(keys);
}

// DuckDB would read a bare number as a position.
std::string never_a_position(const Bound& key) {
  const bool is_bare = key.sql.find_first_of("'0123456789") == 0 || key.sql == "true" || key.sql == "false";
  return is_bare ? cast_sql(key.sql, key.type) : key.sql;
}

Bound as_key(const Column& item) {
  if (!item.uses_aliases) return of_column(item);
  throw SqlError(
      "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY",
      "GROUP BY cannot take " + item.name + ", which uses an alias of the same SELECT. Write the alias out.");
}

// Windows and further generators see the rows that a generator made, so then it works as a lateral view.
bool must_generate_first(const sql::Select& select) {
  int generators = 0, windows = select.qualify ? 1 : 0;
  for (const sql::NamedExpr& item : select.items) {
    const auto* call = item.value.as<sql::Call>();
    if (call != nullptr && call->over) ++windows;
    if (call != nullptr && is_generator(call->name)) ++generators;
  }
  return !select.group_by && !select.having && generators > 0 && generators + windows > 1;
}

class SelectBinder {
 public:
  SelectBinder(const sql::Select& select, const sql::Ordering& ordering, const From* from, Context& context,
               const Scope* outer)
      : select_(select),
        ordering_(ordering),
        from_(from),
        context_(context),
        plain_{context, from != nullptr ? std::span(from->columns) : std::span<const Column>(), outer},
        generates_first_(from != nullptr && must_generate_first(select)) {}

  Rows translate() {
    if (select_.script) throw Unsupported("TRANSFORM");
    time_windows_ = bind_time_windows(select_, from_, plain_);
    clauses_ = time_windows_ ? " FROM " + time_windows_->from : from_ != nullptr ? " FROM " + from_->sql : "";
    if (select_.where) clauses_ += " WHERE " + bind_condition(*select_.where, plain_);
    for (const sql::NamedExpr& item : select_.items) add_item(item);
    if (generates_ && (findings_.windows > 0 || select_.qualify))
      throw Unsupported("this mix of a generator and a window function in one SELECT");
    if (generates_first_ && findings_.aggregates > 0)
      throw Unsupported("this mix of a generator and an aggregate in one SELECT");
    for (const Column& item : items_) outputs_.push_back(context_.fresh_column(item.name, item.type));

    const std::string group_by = select_.group_by ? bind_group_by(*select_.group_by) : "";
    std::string later;
    // Databricks gives no grand total of no rows.
    if (has_sets_) later += " HAVING count(*) > 0";
    if (select_.having)
      later += (has_sets_ ? " AND " : " HAVING ") + bind_condition(*select_.having, scope(Precedence::grouped_column));
    const bool groups = select_.group_by || select_.having || findings_.aggregates > 0;
    if (select_.qualify)
      later += " QUALIFY " +
               bind_condition(*select_.qualify, scope(groups ? Precedence::grouped_column : Precedence::column));
    later += order_sql(
        ordering_, items_, [&](const Bound& key) { return sort_key(key); },
        [&](const sql::Expr& key) { return bind_sort_key(key); });
    // A LIMIT takes a third of DuckDB's time for a single row.
    const std::string limit = limit_sql(ordering_, context_);
    const bool is_one_row = from_ == nullptr && !generates_ && !time_windows_ && !has_sets_;
    if (!is_one_row || ordering_.offset || limit == " LIMIT 0" || limit.contains('(')) later += limit;
    const bool filters_first =
        context_.evaluation == Evaluation::as_written && (select_.where || select_.having || select_.qualify);
    if ((select_.barrier != sql::Barrier::none || filters_first) && !ordering_.limit) later += barrier_sql;
    check_grouping(groups);
    if (groups) clauses_ += " GROUP BY " + (group_by.empty() ? "()" : group_by);

    std::size_t index = 0;
    const std::string list =
        joined(items_, ", ", [&](const Column& item) { return item.sql + " AS " + outputs_[index++].sql; });
    return {(select_.distinct ? "SELECT DISTINCT " : "SELECT ") + with_keys(list) + clauses_ + with_keys(later),
            std::move(outputs_)};
  }

 private:
  Scope scope(Precedence precedence) {
    return {context_,
            plain_.columns,
            plain_.outer,
            &findings_,
            items_,
            precedence,
            group_keys_,
            select_.windows.empty() ? ordering_.windows : select_.windows,
            time_windows_ ? time_windows_->variables : decltype(Scope::variables)()};
  }

  void check_grouping(bool groups) const {
    if (findings_.groupings > 0 && !has_sets_)
      throw SqlError("UNSUPPORTED_GROUPING_EXPRESSION", "grouping() needs ROLLUP, CUBE or GROUPING SETS.");
    for (const Column& item : items_) {
      if (!groups || !item.is_correlated || item.aggregates || std::ranges::contains(group_keys_, item.sql)) continue;
      throw SqlError("SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
                     "A correlated subquery must be in GROUP BY or inside an aggregate such as any_value().");
    }
  }

  std::string with_keys(const std::string& sql) {
    if (!sql.contains(all_group_keys)) return sql;
    const std::string keys = joined(group_keys_);
    std::string out;
    for (const char letter : sql) out += letter == all_group_keys ? context_.copy_of(keys) : std::string(1, letter);
    return out;
  }

  void add_item(const sql::NamedExpr& item) {
    Scope here = scope(Precedence::column);
    here.in_item = true;
    const int aggregates = findings_.aggregates, windows = findings_.windows, aliases = findings_.aliases,
              correlated_scalars = findings_.correlated_scalars;
    const auto* call = item.value.as<sql::Call>();
    Columns added;
    if (const auto* star = item.value.as<sql::Star>()) {
      added = expand_star(*star, here);
    } else if (const auto rows = call != nullptr ? bind_generator(call->name, call->arguments, here) : std::nullopt) {
      if (call->name.parts[0].starts_with("variant_")) throw Unsupported("variant_explode anywhere but in FROM");
      std::string row = "unnest(" + rows->sql + ")";
      if (generates_first_) {
        if (findings_.windows != windows || findings_.aliases != aliases)
          throw Unsupported("a generator of a window function or an alias, beside another");
        const std::string name = context_.fresh('g');
        clauses_ = " FROM (SELECT *, " + std::exchange(row, name) + " AS " + name + clauses_ + ")";
      } else if (std::exchange(generates_, true)) {
        throw Unsupported("several generators in this SELECT");
      }
      added = generated_columns(*rows, row, item.aliases);
      for (const Column& column : added) context_.copy_of(column.sql);
    } else {
      const Bound value = bind(item.value, here);
      added.push_back(make_column(name_of(item, value), value.type, value.sql));
    }
    for (Column& column : added) {
      column.qualifier.clear();
      column.aggregates = findings_.aggregates != aggregates;
      column.windows = findings_.windows != windows;
      column.is_correlated = findings_.correlated_scalars != correlated_scalars;
      column.uses_aliases = findings_.aliases != aliases;
      if (select_.distinct && !column.type.is_comparable())
        mismatch("DISTINCT " + column.name, quoted(column.type) + " cannot be compared");
      items_.push_back(std::move(column));
    }
  }

  std::string group_key(const Bound& key, bool in_set) {
    if (is_volatile(key.sql)) throw Unsupported("GROUP BY a random value");
    if (!key.type.is_comparable()) throw Unsupported("GROUP BY the type " + name_of(key.type));
    const std::string sql = never_a_position(key);
    if (in_set && sql != key.sql) throw Unsupported("a constant in ROLLUP, CUBE or GROUPING SETS");
    if (!std::ranges::contains(group_keys_, key.sql)) group_keys_.push_back(key.sql);
    return sql;
  }

  std::string group_key(const sql::Expr& key, bool in_set) {
    const auto each = [&](const auto& inner) { return group_key(inner, true); };
    if (const auto* grouping = key.as<sql::Grouping>()) {
      has_sets_ = true;
      constexpr std::array<const char*, 3> words{"ROLLUP (", "CUBE (", "GROUPING SETS ("};
      return words[static_cast<std::size_t>(grouping->kind)] + joined(grouping->sets, ", ", each) + ")";
    }
    if (const auto* row = key.as<sql::Row>(); row != nullptr && in_set) {
      return "(" + joined(row->items, ", ", [&](const sql::NamedExpr& item) { return each(item.value); }) + ")";
    }
    const int aggregates = findings_.aggregates;
    const Column* item = item_at(key, items_, "GROUP");
    const Bound value = item != nullptr ? as_key(*item) : bind(key, scope(Precedence::column));
    if (findings_.aggregates != aggregates || (item != nullptr && item->aggregates)) {
      throw SqlError("GROUP_BY_AGGREGATE", "An aggregate cannot stand in GROUP BY, but " + value.label + " is one.");
    }
    context_.copy_of(value.sql);
    return group_key(value, in_set);
  }

  std::string bind_group_by(const sql::GroupBy& group_by) {
    std::vector<std::string> keys;
    for (const Column& item : group_by.all ? std::span(items_) : std::span<Column>()) {
      if (!item.aggregates && !item.windows) keys.push_back(group_key(as_key(item), false));
    }
    for (const sql::Expr& key : group_by.keys)
      keys.push_back(group_key(key, group_by.suffix != sql::GroupSuffix::none));
    if (group_by.grouping_sets) {
      const std::set<std::string> listed(group_keys_.begin(), group_keys_.end());
      group_keys_.clear();
      const std::string sets = group_key(*group_by.grouping_sets, true);
      if (listed != std::set(group_keys_.begin(), group_keys_.end()))
        throw Unsupported("GROUP BY keys that differ from those of its GROUPING SETS");
      return sets;
    }
    if (group_by.suffix == sql::GroupSuffix::none) return joined(keys);
    has_sets_ = true;
    return (group_by.suffix == sql::GroupSuffix::with_rollup ? "ROLLUP (" : "CUBE (") + joined(keys) + ")";
  }

  Bound bind_sort_key(const sql::Expr& key) {
    findings_.columns.clear();
    Scope here = scope(Precedence::alias);
    here.takes_correlated_scalars = false;
    Bound value = bind(key, here);
    const auto is_item = [&](const std::string& sql) { return std::ranges::contains(items_, sql, &Column::sql); };
    if (const auto* call = key.as<sql::Call>(); call != nullptr && call->over && !is_item(value.sql))
      throw Unsupported("ORDER BY a window function that is not selected");
    if (select_.distinct && !is_item(value.sql) && !std::ranges::all_of(findings_.columns, is_item)) {
      throw SqlError("UNRESOLVED_COLUMN",
                     "With SELECT DISTINCT, ORDER BY can use only what is selected, and " + value.label + " is not.");
    }
    if (is_volatile(value.sql) && key.as<sql::ColumnRef>() == nullptr && key.as<sql::Call>() == nullptr &&
        std::ranges::any_of(items_, is_volatile, &Column::sql)) {
      throw Unsupported("ORDER BY an expression of a selected random value");
    }
    return value;
  }

  std::string sort_key(const Bound& key) {
    const auto item = std::ranges::find(items_, key.sql, &Column::sql);
    if (item != items_.end() && !key.type.is_nested())
      return outputs_[static_cast<std::size_t>(item - items_.begin())].sql;
    return key.type.is_nested() ? sortable(context_, key) : never_a_position(key);
  }

  const sql::Select& select_;
  const sql::Ordering& ordering_;
  const From* from_;
  Context& context_;
  const Scope plain_;
  const bool generates_first_;
  std::string clauses_;  // From FROM to GROUP BY.
  Findings findings_;
  std::optional<TimeWindows> time_windows_;
  Columns items_, outputs_;
  std::vector<std::string> group_keys_;
  bool generates_ = false;
  bool has_sets_ = false;
};

}  // namespace

std::string name_of(const sql::NamedExpr& item, const Bound& value) {
  if (item.aliases.size() > 1)
    throw SqlError("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator such as posexplode takes several aliases.");
  return item.aliases.empty() ? value.name.value_or(value.label) : item.aliases.front();
}

Rows bind_select(const sql::Select& select, const sql::Ordering& ordering, const From* from, Context& context,
                 const Scope* outer) {
  return SelectBinder(select, ordering, from, context, outer).translate();
}

From bind_ordering(From from, const sql::Ordering& ordering, Context& context, const Scope* outer) {
  if (sql::is_empty(ordering)) return from;
  Columns visible = from.columns;
  std::erase_if(visible, std::mem_fn(&Column::hidden));
  const Scope scope{context, from.columns, outer};
  const auto key_sql = [&](const Bound& key) {
    return key.type.is_nested() ? sortable(context, key) : never_a_position(key);
  };
  const std::string order =
      order_sql(ordering, visible, key_sql, [&](const sql::Expr& key) { return bind(key, scope); });
  from.sql = extended(from, "", order + limit_sql(ordering, context));
  return from;
}

}  // namespace sluice::proxy::embedded
