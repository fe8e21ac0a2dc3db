#include "proxy/audit/ocsf.h"

#include <algorithm>
#include <array>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/url/parse.hpp>

#include "proxy/audit/chain.h"
#include "proxy/audit/record.h"
#include "proxy/audit/search.h"
#include "proxy/version.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;

constexpr std::uint64_t class_uid = 6005;

struct Choice {
  std::uint64_t id;
  std::string_view name;
};

Choice activity_of(const json::object& record) {
  const std::string_view event = text_of(record, "event");
  if (event == "login_failure") return {3, "Connect"};
  if (event == "call" || record.contains("path")) return {1, "Read"};
  // A refused DROP is of kind `other` too, and is no write.
  if (event == "decision" && text_of(record, "kind") == "other" && record.contains("sql_sent")) return {5, "Write"};
  if (event == "decision" || event == "poll" || event == "outcome") return {4, "Query"};
  return {99, event};
}

Choice action_of(std::string_view verdict) {
  if (verdict == "allow") return {1, "Allowed"};
  return verdict == "deny" ? Choice{2, "Denied"} : Choice{0, "Unknown"};
}

Choice status_of(const json::object& record) {
  if (text_of(record, "verdict") == "deny" || record.contains("error")) return {2, "Failure"};
  const std::string_view event = text_of(record, "event");
  // How these end is in the outcome that has the same correlation_uid.
  if (event == "decision" || event == "poll" || record.contains("pending")) return {0, "Unknown"};
  return {1, "Success"};
}

std::uint64_t number_of(const json::object& record, std::string_view field) {
  const json::value* value = record.if_contains(field);
  return value != nullptr && value->is_int64() ? static_cast<std::uint64_t>(value->get_int64()) : 0;
}

std::string metadata_of(const json::object& record) {
  const std::string product =
      Fields().text("name", "Sluice").text("vendor_name", "Sluice").text("version", version()).object();
  Fields metadata;
  metadata.text("version", "1.3.0").json("product", product).json("profiles", R"(["security_control"])");
  metadata.text("uid", text_of(record, "mac")).text("correlation_uid", text_of(record, "id"));
  metadata.number("sequence", number_of(record, "seq")).text("event_code", text_of(record, "event"));
  return metadata.text("original_time", text_of(record, "time")).object();
}

std::string actor_of(const json::object& record) {
  Fields actor;
  const std::string_view principal = text_of(record, "principal");
  if (!principal.empty()) actor.json("user", Fields().text("name", principal).object());
  actor.text("app_name", text_of(record, "client"));
  if (actor.members().empty()) actor.text("app_name", record.contains("verdict") ? "unknown" : "Sluice");
  return actor.object();
}

std::string source_of(const json::object& record) {
  const std::string_view route = text_of(record, "address");
  const std::string_view address = route.substr(0, route.find(" via "));
  Fields source;
  const bool is_bare_ipv6 = !address.starts_with('[') && std::ranges::count(address, ':') > 1;
  const std::string with_brackets = is_bare_ipv6 ? '[' + std::string(address) + ']' : std::string(address);
  const auto parsed = boost::urls::parse_authority(with_brackets);
  if (parsed && parsed->host_type() != boost::urls::host_type::name) {
    source.text("ip", parsed->host_address());
    if (parsed->has_port()) source.number("port", parsed->port_number());
  } else {
    source.text("name", address.empty() ? "local" : address);
  }
  return source.object();
}

// OCSF has room for one table. All of them are observables, and are under `unmapped`.
void add_tables(Fields& event, const json::object& record) {
  std::vector<Fields> observables;
  if (const json::value* tables = record.if_contains("tables"); tables != nullptr && tables->is_array()) {
    for (const json::value& table : tables->get_array()) {
      if (!table.is_string()) continue;
      if (observables.empty()) event.json("table", Fields().text("name", table.get_string()).object());
      observables.emplace_back()
          .text("name", "table.name")
          .number("type_id", 99)
          .text("type", "Table")
          .text("value", table.get_string());
    }
  }
  if (observables.empty()) event.json("database", R"({"name":"warehouse","type_id":1,"type":"Relational"})");
  event.number("type_id", observables.empty() ? 1 : 3).objects("observables", observables);
}

std::string unmapped_of(const json::object& record) {
  constexpr std::array<std::string_view, 9> mapped{"seq",    "time", "event",   "id", "principal",
                                                   "client", "sql",  "message", "mac"};
  json::object rest(record.storage());
  for (const auto& field : record) {
    if (!std::ranges::contains(mapped, std::string_view(field.key()))) rest.emplace(field.key(), field.value());
  }
  return json::serialize(rest);
}

}  // namespace

std::string to_ocsf(const json::object& record) {
  const Choice activity = activity_of(record);
  const Choice action = action_of(text_of(record, "verdict"));
  const Choice status = status_of(record);
  const auto time = parse_record_time(text_of(record, "time")).time_since_epoch() / std::chrono::milliseconds(1);

  Fields event;
  event.number("class_uid", class_uid).text("class_name", "Datastore Activity");
  event.number("category_uid", 6).text("category_name", "Application Activity");
  event.number("activity_id", activity.id).text("activity_name", activity.name);
  event.number("type_uid", 100 * class_uid + activity.id).number("time", static_cast<std::uint64_t>(time));
  event.number("severity_id", status.id == 2 ? 2 : 1).text("severity", status.id == 2 ? "Low" : "Informational");
  event.number("action_id", action.id).text("action", action.name);
  event.number("status_id", status.id).text("status", status.name);
  event.text("status_code", text_of(record, record.contains("rule") ? "rule" : "error"));
  event.text("message", text_of(record, "message"));
  if (record.contains("duration_us")) event.number("duration", number_of(record, "duration_us") / 1'000);
  event.json("metadata", metadata_of(record)).json("actor", actor_of(record)).json("src_endpoint", source_of(record));
  add_tables(event, record);
  if (const std::string_view sql = text_of(record, "sql"); !sql.empty()) {
    event.json("query_info", Fields().text("query_string", sql).text("uid", text_of(record, "id")).object());
  }
  return event.json("unmapped", unmapped_of(record)).object();
}

}  // namespace sluice::proxy
