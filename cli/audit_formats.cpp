#include "cli/audit_formats.h"

#include <array>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "cli/result_formats.h"
#include "proxy/audit/search.h"
#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

namespace json = boost::json;

// Spreadsheets depend on the order, so new columns go at the end.
constexpr std::array csv_columns{
    "seq",         "time",     "event",       "id",           "principal", "identified_by", "client",
    "address",     "entrance", "tool",        "trace_id",     "verdict",   "rule",          "error",
    "message",     "tables",   "functions",   "sql",          "sql_sent",  "parameters",    "arguments",
    "lookups",     "path",     "fingerprint", "statement_id", "rows",      "bytes",         "truncated",
    "duration_us", "reason",   "count",       "policy",       "change",    "shadow_rule"};

constexpr std::array summary_fields{"principal", "tool",    "verdict",     "rule", "error",     "reason",
                                    "count",     "change",  "shadow_rule", "rows", "truncated", "command",
                                    "tables",    "lookups", "path",        "sql"};

std::string as_text(const json::value& value) {
  if (value.is_string()) return proxy::plain_text(value.get_string());
  const json::array* items = value.if_array();
  if (items == nullptr || items->empty() || !items->front().is_string())
    return proxy::plain_text(json::serialize(value));
  std::string list;
  for (const json::value& item : *items) list += (list.empty() ? "" : ", ") + as_text(item);
  return list;
}

}  // namespace

std::string record_summary(const json::object& record) {
  const auto start_of = [&](std::string_view field, std::size_t size) {
    return proxy::plain_text(proxy::text_of(record, field).substr(0, size));
  };
  std::string line = start_of("time", 19) + "Z " + start_of("id", 8) + ' ' + start_of("event", 20);
  for (const char* field : summary_fields) {
    const json::value* value = record.if_contains(field);
    if (value == nullptr) continue;
    // In quotes, a caller's text cannot pass for further fields.
    const std::string text = as_text(*value);
    const bool is_word = text.find_first_of(" \"=") == std::string::npos;
    line += ' ' + std::string(field) + '=' + (is_word ? text : proxy::plain_text(json::serialize(*value)));
  }
  return line;
}

std::string csv_header() {
  std::string line;
  for (const char* column : csv_columns) line.append(column) += ',';
  line.pop_back();
  return line;
}

std::string record_csv(const json::object& record) {
  std::string line;
  for (const char* column : csv_columns) {
    if (const json::value* value = record.if_contains(column)) line += csv_field(as_text(*value));
    line += ',';
  }
  line.pop_back();
  return line;
}

}  // namespace sluice::cli
