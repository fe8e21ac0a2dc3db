// Vector search indexes.
#include <algorithm>
#include <boost/json/serialize.hpp>

#include "grammar/text.h"
#include "proxy/databricks/dependencies.h"
#include "proxy/databricks/services.h"
#include "proxy/databricks/values.h"

namespace sluice::proxy::databricks {
namespace {

const std::string index_subject = "this tool's search index";

std::string index_path(const policy::ObjectName& name) {
  return "/api/2.0/vector-search/indexes/" + url_encoded(name.catalog + '.' + name.schema + '.' + name.name);
}

std::unexpected<Failure> malformed_search(const std::string& cause) {
  return std::unexpected<Failure>(Fault{FaultKind::warehouse, "Databricks' reply is malformed: " + cause + "."});
}

Task<Outcome<Fetched<SearchIndex>>> fetch_index(Api& api, const policy::ObjectName& name, const Errand& errand) {
  const Persistence persistence{.stop = errand.stop};
  const ApiResult reply = co_await api.get(index_path(name), persistence);
  if (!reply) co_return std::unexpected(lookup_failure(reply.error(), index_subject));

  const bool is_direct = text(*reply, "/index_type") == "DIRECT_ACCESS";
  const json::value& spec = field(*reply, is_direct ? "/direct_access_index_spec" : "/delta_sync_index_spec");
  SearchIndex index{.source = object_named(text(spec, "/source_table"))};
  // The policy rests on this, so a copy of an unknown table must not pass for an index of its own.
  if (!is_direct && !index.source) co_return malformed_search("it does not name the index's source table");
  for (const json::value& column : items(spec, "/embedding_source_columns")) {
    index.searched_columns.push_back(text(column, "/name"));
  }
  if (const json::value schema = parse_json(text(spec, "/schema_json")); schema.is_object()) {
    for (const auto& column : schema.get_object()) {
      index.columns.push_back({column.key(), sql::ascii_upper_case(text(column.value(), ""))});
    }
  }
  co_return Fetched<SearchIndex>{std::make_shared<const SearchIndex>(std::move(index)), std::chrono::seconds(30),
                                 1'000};
}

// The service may add columns of its own choice, such as the primary key. They are left out.
Outcome<ResultSet> matches_from(const json::value& reply, std::vector<ResultColumn> columns, ResultCap cap) {
  std::vector<std::string> names;
  for (const json::value& column : items(reply, "/manifest/columns")) {
    names.push_back(sql::fold_case(text(column, "/name")));
  }
  std::vector<std::pair<std::size_t, ValueType>> places;
  for (const ResultColumn& column : columns) {
    places.emplace_back(std::ranges::find(names, sql::fold_case(column.name)) - names.begin(), column.type);
  }
  if (!names.empty() && names.back() == "score") {
    columns.push_back({"score", "DOUBLE"});
    places.emplace_back(names.size() - 1, "DOUBLE");
  }

  ResultSet matches(std::move(columns), cap);
  for (const json::value& row : items(reply, "/result/data_array")) {
    if (!row.is_array() || row.get_array().size() != names.size())
      return malformed_search("a row does not fit the columns");
    for (const auto& [place, type] : places) {
      if (place == names.size()) return malformed_search("it lacks a column that was asked for");
      const json::value& cell = row.get_array()[place];
      // Whole numbers come as 7.0.
      const auto whole = cell.try_to_number<std::int64_t>();
      std::string cell_json;
      type.append_json(cell_json, whole ? json::value(*whole) : cell);
      matches.add_json(cell_json);
    }
    if (!matches.end_row()) break;
  }
  return matches;
}

}  // namespace

Task<Outcome<std::shared_ptr<const SearchIndex>>> Services::index(const policy::ObjectName& name,
                                                                  const Errand& errand) {
  return indexes_.get(policy::quoted(name), errand.stop,
                      [this, &name, &errand] { return fetch_index(api_, name, errand); });
}

Task<Outcome<ResultSet>> Services::search(const Search& search, ResultCap cap, const Errand& errand) {
  json::array names;
  for (const ResultColumn& column : search.columns) names.emplace_back(column.name);
  // The other types of query also match words in columns that are neither embedded nor returned.
  const std::string body = json::serialize(json::object{
      {"columns", names}, {"query_text", search.query}, {"query_type", "ANN"}, {"num_results", search.results}});
  const Persistence persistence{.stop = errand.stop};
  const ApiResult reply = co_await api_.post(index_path(search.index) + "/query", body, persistence);
  if (!reply) co_return std::unexpected(lookup_failure(reply.error(), index_subject));

  auto matches = matches_from(*reply, search.columns, cap);
  if (matches && matches->row_count() < search.results && !text(*reply, "/next_page_token").empty()) {
    matches->mark_truncated();
  }
  co_return matches;
}

}  // namespace sluice::proxy::databricks
