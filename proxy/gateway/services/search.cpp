// An index is a copy of its source table, and Sluice can neither mask nor filter what a search reads. So a search is
// allowed only where reading the same columns of the table would need neither.
#include <algorithm>

#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/gateway/judgement.h"
#include "proxy/gateway/services/look.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {
namespace {

using policy::Rule;

// None of these names the table, which may be hidden.
policy::Refusal refuse_search(Rule rule, std::string_view cause) {
  return {rule, "This index " + std::string(cause) + ".", "Use another tool."};
}

policy::Refusal refuse_closed_index() { return refuse_search(Rule::table, "holds data that you may not read"); }

std::optional<policy::Refusal> judge_protections(const policy::Access& access, const policy::ObjectName& table,
                                                 const Retriever& retriever,
                                                 const std::vector<std::string>& searched_columns) {
  if (!access.filters_on(table).empty()) return refuse_search(Rule::table, "holds rows that are filtered for you");
  const auto is_masked = [&](const std::string& column) { return access.mask_of(table, column).has_value(); };
  // The order of the matches tells of the embedded text, even if that is not returned.
  const bool searches_masked =
      searched_columns.empty() ? access.is_protected(table) : std::ranges::any_of(searched_columns, is_masked);
  if (!searches_masked && std::ranges::none_of(retriever.columns, is_masked)) return std::nullopt;
  return refuse_search(Rule::column, "returns or searches a column that is masked or closed to you");
}

// What the decision rested on, for its record.
struct SearchGrounds {
  std::vector<std::string> tables, searched_columns;
  policy::CatalogFacts facts;
};

// The columns to ask for, with their types where those are known.
Task<Outcome<std::vector<ResultColumn>>> judge_search(Look& look, const Retriever& retriever, SearchGrounds& grounds) {
  const policy::Access& access = *look.call.access;
  const policy::Refusal closed = refuse_closed_index();
  if (auto refusal = judge_index_name(access, retriever)) co_return std::unexpected(*refusal);
  const auto index = co_await wait_for(look.call, look.services->index(retriever.index, look.errand));
  if (!index) co_return std::unexpected(index.error());

  const policy::ObjectName table = (*index)->source.value_or(retriever.index);
  grounds = {{policy::dotted(table)}, (*index)->searched_columns};
  if (auto refusal = judge_index(access, retriever, table, grounds.searched_columns))
    co_return std::unexpected(*refusal);

  std::vector<ResultColumn> known = (*index)->columns;
  if ((*index)->source) {
    // The source may be a view, or have rules that no longer fit its columns.
    const SqlRequest read{.sql = "SELECT 1 FROM " + policy::quoted(table), .author = Author::tool};
    const Judgement judgement = co_await judge(look.gateway, look.gateway.parts(), look.call, read);
    grounds.facts = judgement.facts;
    if (judgement.failure) {
      co_return std::unexpected(std::holds_alternative<Fault>(*judgement.failure) ? *judgement.failure : closed);
    }
    if (const auto fact = judgement.facts.tables.find(table); fact != judgement.facts.tables.end() && fact->second) {
      for (const policy::ColumnInfo& column : fact->second->columns) known.push_back({column.name, column.type});
    }
  }
  std::vector<ResultColumn> columns;
  for (const std::string& name : retriever.columns) {
    const auto same = [&](const ResultColumn& column) { return sql::fold_case(column.name) == sql::fold_case(name); };
    const auto found = std::ranges::find_if(known, same);
    columns.push_back(found != known.end() ? *found : ResultColumn{name, "STRING"});
  }
  co_return columns;
}

}  // namespace

std::optional<policy::Refusal> judge_index_name(const policy::Access& access, const Retriever& retriever) {
  return access.denies(retriever.index) ? std::optional(refuse_closed_index()) : std::nullopt;
}

std::optional<policy::Refusal> judge_index(const policy::Access& access, const Retriever& retriever,
                                           const policy::ObjectName& table,
                                           const std::vector<std::string>& searched_columns) {
  if (auto refusal = judge_index_name(access, retriever)) return refusal;
  if (!access.may_read(table)) return refuse_closed_index();
  if (auto refusal = judge_protections(access, table, retriever, searched_columns)) return refusal;
  return judge_protections(access, retriever.index, retriever, searched_columns);
}

Task<Outcome<>> check_search(Gateway& gateway, const Call& call, const Retriever& retriever) {
  visit_of(call).lookups.insert("index " + policy::dotted(retriever.index));
  SearchGrounds grounds;
  Look look(gateway, call, {});
  const auto columns = co_await judge_search(look, retriever, grounds);
  co_return columns.transform([](const auto&) {});
}

Task<Outcome<ResultSet>> search_index(Gateway& gateway, const Call& call, const Retriever& retriever, std::string query,
                                      std::uint64_t results) {
  SearchGrounds grounds;
  Look look(gateway, call, [&](Record& record) {
    record.text("index", policy::dotted(retriever.index)).list("tables", grounds.tables);
    record.list("searched_columns", grounds.searched_columns);
    add_facts(record, call, grounds.facts, tables_to_describe(gateway.parts(), grounds.facts));
  });
  const auto columns = co_await judge_search(look, retriever, grounds);
  const auto cap = co_await look.begin(failure_of(columns));
  if (!cap) co_return std::unexpected(cap.error());

  // One more than the cap shows whether the cap cut anything.
  const Search search{retriever.index, *columns, std::move(query),
                      std::min({results, retriever.results, cap->rows + 1})};
  auto matches = co_await wait_for(call, look.services->search(search, *cap, look.errand));
  if (!matches) co_return co_await look.fail(matches.error());
  if (results > retriever.results) {
    matches->add_note("This tool returns at most " + std::to_string(retriever.results) + " matches.");
  }
  const Outcome<> ended = co_await look.end(*matches);
  if (!ended) co_return std::unexpected(ended.error());
  gateway.parts().metrics.count_table_read(call.access->principal(), grounds.tables.front());
  co_return matches;
}

}  // namespace sluice::proxy
