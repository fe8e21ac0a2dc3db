#include "proxy/compat/rest_replies.h"

#include <array>
#include <boost/json/parse.hpp>

#include "proxy/compat/cells.h"
#include "proxy/compat/desk.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::compat {
namespace {

// The SDKs repeat a request for minutes if its error holds one of these, even as part of a name that the caller chose.
std::string without_retry_phrases(std::string message) {
  constexpr auto phrases = std::to_array<std::string_view>(
      {"Unexpected error", "Please try again later or try a faster operation.", "RPC token bucket limit", "worker env",
       "ClusterNotReadyException", "UnknownWorkerEnvironmentException"});
  for (const std::string_view phrase : phrases) {
    for (auto at = message.find(phrase); at != std::string::npos; at = message.find(phrase, at)) {
      message[at] ^= 'a' ^ 'A';
    }
  }
  return message;
}

std::string error_object(std::string_view code, std::string_view message) {
  std::string json = R"({"error_code":")" + std::string(code) + R"(","message":)";
  append_json_string(json, message);
  return json += '}';
}

struct ErrorCodes {
  int status;
  std::string_view of_request;
  std::string_view of_statement;  // These are fewer.
};

ErrorCodes codes_of(const Failure& failure) {
  if (const auto* refusal = std::get_if<policy::Refusal>(&failure)) {
    switch (refusal->rule) {
      case policy::Rule::rate:
      case policy::Rule::budget: return {403, "RESOURCE_EXHAUSTED", "RESOURCE_EXHAUSTED"};
      case policy::Rule::timeout: return {400, "DEADLINE_EXCEEDED", "DEADLINE_EXCEEDED"};
      case policy::Rule::parse: return {400, "INVALID_PARAMETER_VALUE", "BAD_REQUEST"};
      default: return {403, "PERMISSION_DENIED", "BAD_REQUEST"};
    }
  }
  switch (std::get<Fault>(failure).kind) {
    case FaultKind::statement: return {400, "INVALID_PARAMETER_VALUE", "BAD_REQUEST"};
    case FaultKind::not_found: return {404, "NOT_FOUND", "NOT_FOUND"};
    case FaultKind::cancelled: return {409, "CANCELLED", "CANCELLED"};
    default: return {500, "INTERNAL_ERROR", "INTERNAL_ERROR"};
  }
}

std::string open_statement(std::string_view id, std::string_view state) {
  std::string json = R"({"statement_id":)";
  append_json_string(json, id);
  return json.append(R"(,"status":{"state":")").append(state).append("\"");
}

http::Response ended_statement_reply(std::string_view id, std::string_view state, const Failure& failure) {
  std::string json = open_statement(id, state);
  json += R"(,"error":)" + error_object(codes_of(failure).of_statement, describe(failure));
  if (const std::string sql_state = sql_state_of(failure); !sql_state.empty()) {
    append_json_string(json += R"(,"sql_state":)", sql_state);
  }
  return {.body = json + "}}"};
}

// Inside an array, a map or a struct, too, Databricks writes every value as a string.
void quote_leaves(std::string& out, std::string_view json) {
  for (std::size_t at = 0, end = 0; at < json.size(); at = end) {
    end = json[at] == '"' ? end_of_string(json, at) : std::min(json.find_first_of("[]{},: ", at), json.size());
    const std::string_view token = json.substr(at, end - at);
    if (token.empty()) {
      out += json[end++];
    } else if (token.starts_with('"') || token == "null") {
      out += token;
    } else {
      out.append(1, '"').append(token).append(1, '"');
    }
  }
}

void append_cell(std::string& out, std::string_view json, const CellType& type, std::string& scratch) {
  if (json == "null" || (json.starts_with('"') && type.form != Form::variant)) {
    out += json;
  } else if (type.form == Form::variant) {
    append_json_string(out, json);
  } else if (json.starts_with('[') || json.starts_with('{')) {
    scratch.clear();
    quote_leaves(scratch, json);
    append_json_string(out, scratch);
  } else {
    out += '"';
    out += json;
    out += '"';
  }
}

std::string chunk_fields(const ResultSet& rows) {
  return R"("chunk_index":0,"row_offset":0,"row_count":)" + std::to_string(rows.row_count());
}

void append_chunk(std::string& out, const ResultSet& rows) {
  if (rows.row_count() == 0) {
    out += "{}";
    return;
  }
  std::vector<CellType> types;
  for (const ResultColumn& column : rows.columns()) types.push_back(cell_type(column.type));
  out.reserve(out.size() + rows.byte_count() + 2 * rows.row_count() * (types.size() + 1) + 256);
  out += '{' + chunk_fields(rows) + R"(,"data_array":[)";
  std::string scratch;
  for (std::size_t row = 0; row < rows.row_count(); ++row) {
    out += row == 0 ? "[" : ",[";
    for (std::size_t column = 0; column < types.size(); ++column) {
      if (column != 0) out += ',';
      append_cell(out, rows.cell_json(row, column), types[column], scratch);
    }
    out += ']';
  }
  out += "]}";
}

void append_manifest(std::string& out, const ResultSet& rows) {
  const std::vector<ResultColumn>& columns = rows.columns();
  out += R"({"format":"JSON_ARRAY","schema":{"column_count":)" + std::to_string(columns.size()) + R"(,"columns":[)";
  for (std::size_t position = 0; position < columns.size(); ++position) {
    append_json_string(out += position == 0 ? R"({"name":)" : R"(,{"name":)", columns[position].name);
    append_json_string(out += R"(,"type_text":)", columns[position].type);
    append_type_fields(out, columns[position].type);
    out += R"(,"position":)" + std::to_string(position) + '}';
  }
  out += rows.row_count() == 0 ? R"(]},"total_chunk_count":0)"
                               : R"(]},"total_chunk_count":1,"chunks":[{)" + chunk_fields(rows) + "}]";
  out += R"(,"total_row_count":)" + std::to_string(rows.row_count());
  out += rows.truncated() ? R"(,"truncated":true})" : R"(,"truncated":false})";
}

}  // namespace

http::Response rest_error(const Failure& failure) {
  const ErrorCodes codes = codes_of(failure);
  return {.status = codes.status, .body = error_object(codes.of_request, without_retry_phrases(describe(failure)))};
}

http::Response reword_error(http::Exchange& exchange, http::Response error) {
  const std::string sentence(boost::json::parse(error.body).at("error_description").as_string());
  // A SQL driver reads no body.
  exchange.add_header("X-Thriftserver-Error-Message", plain_text(sentence));
  const std::string_view code = error.status == 401   ? "UNAUTHENTICATED"
                                : error.status == 403 ? "PERMISSION_DENIED"
                                : error.status == 503 ? "TEMPORARILY_UNAVAILABLE"
                                                      : "BAD_REQUEST";
  error.body = error_object(code, without_retry_phrases(sentence));
  return error;
}

http::Response statement_reply(std::string_view id, const std::optional<ResultSet>& rows) {
  if (!rows) return {.body = open_statement(id, "RUNNING") + "}}"};
  std::string json = open_statement(id, "SUCCEEDED");
  append_manifest(json += R"(},"manifest":)", *rows);
  for (const std::string& note : rows->notes()) {
    append_json_string(json += &note == rows->notes().data() ? R"(,"notes":[)" : ",", note);
  }
  if (!rows->notes().empty()) json += ']';
  append_chunk(json += R"(,"result":)", *rows);
  return {.body = std::move(json += '}')};
}

http::Response chunk_reply(const ResultSet& rows) {
  http::Response reply;
  append_chunk(reply.body, rows);
  return reply;
}

http::Response failed_statement_reply(std::string_view id, const Failure& failure) {
  return ended_statement_reply(id, is_fault(failure, FaultKind::cancelled) ? "CANCELED" : "FAILED", failure);
}

http::Response closed_statement_reply(std::string_view id, const Failure& failure) {
  return ended_statement_reply(id, "CLOSED", failure);
}

void append_type_fields(std::string& out, std::string_view type_text) {
  const CellType type = cell_type(type_text);
  out.append(R"(,"type_name":")").append(type_name(type.form)).append("\"");
  if (type.form == Form::decimal) {
    out += R"(,"type_precision":)" + std::to_string(type.precision) + R"(,"type_scale":)" + std::to_string(type.scale);
  } else if (type.form == Form::interval && type_text.contains(' ')) {
    append_json_string(out += R"(,"type_interval_type":)", type_text.substr(type_text.find(' ') + 1));
  }
}

}  // namespace sluice::proxy::compat
