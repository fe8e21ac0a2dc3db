// The tools of the `sql` set that find and look into tables.
#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "mcp/tools/families.h"
#include "mcp/tools/profile.h"
#include "mcp/tools/table_search.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

constexpr int default_sample = 10;
constexpr int max_sample = 100;
constexpr std::uint64_t max_counted_rows = 1'000'000;

ToolResult with_notes(json::object answer, const std::vector<std::string>& notes) {
  if (!notes.empty()) answer["notes"] = json::value_from(notes);
  return {json::serialize(answer), true};
}

Reply list_tables(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  auto found = co_await find_tables(gateway, call, text_argument(arguments, "search"));
  if (!found) co_return std::unexpected(found.error());
  co_return with_notes({{"tables", std::move(found->tables)}, {"truncated", found->truncated}}, found->notes);
}

struct RowCount {
  std::optional<std::uint64_t> rows;
  bool approximate = false;
  std::string note;
};

proxy::Task<proxy::Outcome<RowCount>> count_rows(proxy::Gateway& gateway, const proxy::Call& call,
                                                 const policy::TableInfo& table) {
  // Statistics count the rows that a filter hides, too.
  const bool filtered = !call.access->filters_on(table.name).empty();
  if (!filtered && table.approximate_rows > max_counted_rows) {
    co_return RowCount{table.approximate_rows, true, "The row count is approximate: it comes from table statistics."};
  }
  // Delta counts a whole table from its log. Anything else takes a scan, which has to be bounded.
  const bool bounded = filtered || table.kind != "MANAGED";
  std::string source = policy::quoted(table.name);
  if (bounded) source = "(SELECT 1 FROM " + source + " LIMIT " + std::to_string(max_counted_rows + 1) + ") AS scanned";
  const auto answer =
      co_await run_statement(gateway, call, proxy::Author::tool, "SELECT count(*) AS row_count FROM " + source);

  if (!answer && !is_survivable(answer.error())) co_return std::unexpected(answer.error());
  if (!answer) co_return RowCount{.note = "The rows were not counted: " + proxy::describe(answer.error())};
  if (const auto* pending = std::get_if<proxy::Pending>(&*answer)) {
    co_return RowCount{.note = "The rows are still being counted. Call poll_sql_result, or cancel_sql, with " +
                               pending->handle};
  }
  const auto& result = std::get<proxy::ResultSet>(*answer);
  if (result.row_count() == 0) co_return RowCount{.note = "The rows were not counted: the result was cut."};
  const std::uint64_t rows = std::stoull(result.cell_text(0, 0));
  if (!bounded || rows <= max_counted_rows) co_return RowCount{rows};
  co_return RowCount{max_counted_rows, true, "There are more rows than row_count says: counting stopped there."};
}

json::object description_of(const policy::TableInfo& table, const policy::Access& access,
                            std::vector<std::string>& notes) {
  json::array columns;
  std::size_t bytes = 0;
  for (const auto& column : table.columns) {
    if (bytes >= access.limits().bytes) {
      notes.push_back("The list of columns was cut: there are " + std::to_string(table.columns.size()) + ".");
      break;
    }
    json::object entry{{"name", column.name},
                       {"type", column.type},
                       {"nullable", column.nullable},
                       {"comment", shortened(column.comment, described_comment_bytes)}};
    if (column.partition_index) entry["partition_index"] = *column.partition_index;
    if (const auto mask = access.mask_of(table.name, column.name)) entry["mask"] = policy::name_of(*mask);
    bytes += json::serialize(entry).size();
    columns.push_back(std::move(entry));
  }
  json::array foreign_keys;
  for (const auto& key : table.foreign_keys) {
    foreign_keys.push_back(json::object{{"columns", json::value_from(key.columns)},
                                        {"parent_table", policy::dotted(key.parent)},
                                        {"parent_columns", json::value_from(key.parent_columns)}});
  }
  const bool filtered = !access.filters_on(table.name).empty();
  if (filtered) notes.emplace_back(row_filter_note);
  return {{"table", policy::dotted(table.name)},
          {"kind", table.kind},
          {"comment", shortened(table.comment, described_comment_bytes)},
          {"columns", std::move(columns)},
          {"primary_key", json::value_from(table.primary_key)},
          {"foreign_keys", std::move(foreign_keys)},
          {"filtered", filtered}};
}

Reply describe_table(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto table = co_await gateway.table(call, text_argument(arguments, "table"));
  if (!table) co_return std::unexpected(table.error());
  const auto count = co_await count_rows(gateway, call, *table);
  if (!count) co_return std::unexpected(count.error());

  std::vector<std::string> notes;
  json::object description = description_of(*table, *call.access, notes);
  description["row_count"] = json::value_from(count->rows);
  description["approximate"] = count->approximate;
  if (!count->note.empty()) notes.push_back(count->note);
  co_return with_notes(std::move(description), notes);
}

Reply sample_rows(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto table = co_await gateway.table(call, text_argument(arguments, "table"));
  if (!table) co_return std::unexpected(table.error());
  const json::value* n = arguments.if_contains("n");
  const double asked = n != nullptr && n->is_number() ? n->to_number<double>() : default_sample;
  const auto rows = static_cast<int>(std::clamp<double>(asked, 1, max_sample));
  auto answer =
      co_await run_statement(gateway, call, proxy::Author::tool,
                             "SELECT * FROM " + policy::quoted(table->name) + " LIMIT " + std::to_string(rows));
  if (auto* result = answer ? std::get_if<proxy::ResultSet>(&*answer) : nullptr; result && asked > max_sample) {
    result->add_note("A sample has at most " + std::to_string(max_sample) + " rows.");
  }
  co_return json_answer(answer);
}

Reply profile_table(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto table = co_await gateway.table(call, text_argument(arguments, "table"));
  if (!table) co_return std::unexpected(table.error());
  const auto answer = co_await run_statement(gateway, call, proxy::Author::tool, profile_sql(*table));
  const auto* result = answer ? std::get_if<proxy::ResultSet>(&*answer) : nullptr;
  if (result == nullptr) co_return json_answer(answer);
  if (result->row_count() == 0) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::too_large,
                                              .message = "The profile is larger than a result may be.",
                                              .hint = "Query the figures of a few columns at a time."});
  }
  co_return ToolResult{json::serialize(read_profile(*table, *call.access, *result)), true};
}

constexpr std::string_view table_schema = R"({"type":"object","properties":{
  "table":{"type":"string","description":"catalog.schema.table, or a shorter name in the default schema."}},
  "required":["table"],"additionalProperties":false})";

}  // namespace

std::vector<Tool> table_tools() {
  return {
      {.name = "list_tables",
       .title = "List tables",
       .description = "Lists the tables and views that you may read, with their comments and column counts. Start "
                      "here, then call describe_table on those that look useful. If `truncated` is true, narrow the "
                      "list with `search`.",
       .input_schema = R"({"type":"object","properties":{
         "search":{"type":"string","description":"Plain text to find in a table's full name or comment, in any letter case."}},
         "additionalProperties":false})",
       .output_schema = R"({"type":"object","properties":{
         "tables":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},
           "kind":{"type":"string"},"column_count":{"type":"integer"},"comment":{"type":"string"}}}},
         "truncated":{"type":"boolean"},"notes":{"type":"array","items":{"type":"string"}}},
         "required":["tables","truncated"]})",
       .run = list_tables},
      {.name = "describe_table",
       .title = "Describe a table",
       .description = "Gives a table's columns, types, comments, keys and row count. Call it before you write SQL on "
                      "that table. A column with a `mask` shows altered values, in conditions too. Next, call "
                      "sample_rows to see values, or run_sql.",
       .input_schema = table_schema,
       .output_schema = R"({"type":"object","properties":{
         "table":{"type":"string"},"kind":{"type":"string"},"comment":{"type":"string"},
         "columns":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},
           "type":{"type":"string"},"nullable":{"type":"boolean"},"comment":{"type":"string"},
           "partition_index":{"type":"integer"},"mask":{"type":"string"}}}},
         "primary_key":{"type":"array","items":{"type":"string"}},
         "foreign_keys":{"type":"array","items":{"type":"object"}},
         "filtered":{"type":"boolean","description":"True if you see only some of the rows."},
         "row_count":{"type":["integer","null"]},
         "approximate":{"type":"boolean","description":"True if row_count is not exact."},
         "notes":{"type":"array","items":{"type":"string"}}},
         "required":["table","columns","row_count","approximate"]})",
       .run = describe_table},
      {.name = "sample_rows",
       .title = "Sample rows",
       .description = "Returns a table's first few rows, to show how its values are spelled. They are not a random "
                      "sample: call profile_table for ranges and NULLs, and run_sql to answer a question.",
       .input_schema = R"({"type":"object","properties":{
         "table":{"type":"string","description":"catalog.schema.table, or a shorter name in the default schema."},
         "n":{"type":"integer","minimum":1,"default":10,"description":"How many rows; at most 100."}},
         "required":["table"],"additionalProperties":false})",
       .output_schema = answer_schema,
       .run = sample_rows},
      {.name = "profile_table",
       .title = "Profile a table",
       .description = "Gives each column's fraction of NULLs, distinct count, minimum and maximum, in one scan. Use it "
                      "to judge data quality or to choose filters before run_sql. Of a huge table only a part is "
                      "scanned, and `approximate` says so.",
       .input_schema = table_schema,
       .output_schema = R"({"type":"object","properties":{
         "table":{"type":"string"},"row_count":{"type":"integer","description":"The rows scanned."},
         "approximate":{"type":"boolean"},
         "columns":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},
           "type":{"type":"string"},"null_fraction":{"type":["number","null"]},"distinct_count":{"type":"integer"},
           "min":{},"max":{},"mask":{"type":"string"}}}},
         "notes":{"type":"array","items":{"type":"string"}},
         "status":{"type":"string","enum":["running"]},"statement_id":{"type":"string"}},
         "anyOf":[{"required":["table","row_count","approximate","columns"]},{"required":["status","statement_id"]}]})",
       .run = profile_table},
  };
}

}  // namespace sluice::mcp
