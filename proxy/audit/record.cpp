#include "proxy/audit/record.h"

#include "proxy/crypto.h"
#include "proxy/plain_text.h"
#include "proxy/result_set.h"

namespace sluice::proxy {

std::string& Fields::start(std::string_view name) {
  return members_.append(members_.empty() ? "\"" : ",\"").append(name).append("\":");
}

Fields& Fields::text(std::string_view name, std::string_view value) {
  if (!value.empty()) append_json_string(start(name), value);
  return *this;
}

Fields& Fields::text(std::string_view name, std::string_view value, std::size_t bytes) {
  text(name, first_bytes(value, bytes));
  return value.size() > bytes ? number(std::string(name) + "_bytes", value.size()) : *this;
}

Fields& Fields::list(std::string_view name, std::span<const std::string> values) {
  if (values.empty()) return *this;
  start(name) += '[';
  for (const std::string& value : values) {
    append_json_string(members_, value);
    members_ += ',';
  }
  members_.back() = ']';
  return *this;
}

Fields& Fields::objects(std::string_view name, std::span<const Fields> values) {
  if (values.empty()) return *this;
  start(name) += '[';
  for (const Fields& value : values) members_.append(value.object()) += ',';
  members_.back() = ']';
  return *this;
}

Fields& Fields::number(std::string_view name, std::uint64_t value) { return json(name, std::to_string(value)); }
Fields& Fields::flag(std::string_view name, bool value) { return json(name, value ? "true" : "false"); }

Fields& Fields::json(std::string_view name, std::string_view value) {
  start(name) += value;
  return *this;
}

Record::Record(std::string_view event, std::string_view id) { text("event", event).text("id", id); }
Record::Record(std::string_view event) : Record(event, new_record_id()) {}

std::string new_record_id() { return random_hex(16); }

}  // namespace sluice::proxy
