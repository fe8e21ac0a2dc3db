#include "proxy/compat/statement_request.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <map>

#include "proxy/caller_text.h"
#include "proxy/compat/desk.h"

namespace sluice::proxy::compat {
namespace {

namespace json = boost::json;

struct BadField {
  std::string message;
};

[[noreturn]] void expect(std::string_view name, std::string_view what) {
  throw BadField{'`' + std::string(name) + "` must be " + std::string(what) + '.'};
}

// The fields of an object. One that is null counts as absent.
class RequestFields {
 public:
  RequestFields(const json::value& value, std::string_view name, std::initializer_list<std::string_view> known)
      : object_(value.if_object()) {
    if (object_ == nullptr) expect(name, "a JSON object");
    for (const auto& field : *object_) {
      if (!field.value().is_null() && !std::ranges::contains(known, std::string_view(field.key()))) {
        throw BadField{"Sluice does not know the field `" + clip(field.key()) + "`."};
      }
    }
  }

  const json::value* find(std::string_view name) const {
    const json::value* value = object_->if_contains(name);
    return value != nullptr && !value->is_null() ? value : nullptr;
  }

  std::string_view text(std::string_view name, std::optional<std::string_view> fallback = std::nullopt) const {
    const json::value* value = find(name);
    if (value == nullptr && fallback) return *fallback;
    if (value == nullptr || !value->is_string()) expect(name, "a string");
    return value->get_string();
  }

  // The first is the default.
  std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
    const std::string_view chosen = text(name, *choices.begin());
    if (std::ranges::contains(choices, chosen)) return chosen;
    std::string list;
    for (const std::string_view one : choices) list.append(list.empty() ? "" : " or ").append(one);
    expect(name, list);
  }

  std::uint64_t count(std::string_view name, std::uint64_t fallback) const {
    const json::value* value = find(name);
    if (value == nullptr) return fallback;
    const auto number =
        value->is_string() ? whole_number_in(value->get_string()) : whole_number_in(json::serialize(*value));
    if (!number) expect(name, "a whole number that is not negative");
    return *number;
  }

 private:
  const json::object* object_;
};

std::vector<policy::Parameter> read_parameters(const json::value* list) {
  if (list == nullptr) return {};
  if (!list->is_array()) expect("parameters", "an array");
  std::multimap<std::uint64_t, policy::Parameter> by_ordinal;
  for (const json::value& item : list->get_array()) {
    const RequestFields fields(item, "parameters[]", {"name", "value", "type", "ordinal"});
    policy::Parameter parameter{.name = std::string(fields.text("name", "")),
                                .type = std::string(fields.text("type", "STRING"))};
    // A number with a fraction would have lost digits by now.
    if (const json::value* value = fields.find("value")) {
      parameter.value =
          value->is_bool() || value->is_int64() ? json::serialize(*value) : std::string(fields.text("value"));
    }
    by_ordinal.emplace(fields.count("ordinal", 0), std::move(parameter));
  }
  std::vector<policy::Parameter> parameters;
  for (auto& [ordinal, parameter] : by_ordinal) parameters.push_back(std::move(parameter));
  return parameters;
}

std::chrono::seconds read_wait(std::string_view text) {
  const auto seconds = text.ends_with('s') ? whole_number_in(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!seconds || (*seconds != 0 && (*seconds < 5 || *seconds > 50))) expect("wait_timeout", "0s, or 5s to 50s");
  return std::chrono::seconds(*seconds);
}

Outcome<StatementRequest> read_fields(const json::value& body) {
  const RequestFields fields(body, "body",
                             {"statement", "warehouse_id", "catalog", "schema", "parameters", "wait_timeout",
                              "on_wait_timeout", "disposition", "format", "row_limit", "byte_limit", "query_tags"});
  StatementRequest request;
  request.sql.sql = fields.text("statement");
  request.warehouse_id = fields.text("warehouse_id");
  auto parameters = name_parameters(read_parameters(fields.find("parameters")));
  if (!parameters) return std::unexpected(parameters.error());
  request.sql.parameters = *std::move(parameters);
  auto defaults = read_namespace(fields.text("catalog", ""), fields.text("schema", ""));
  if (!defaults) return std::unexpected(defaults.error());
  request.defaults = *std::move(defaults);

  Submission& submission = request.submission;
  submission.limits.rows = fields.count("row_limit", submission.limits.rows);
  submission.limits.bytes = fields.count("byte_limit", submission.limits.bytes);
  submission.wait = read_wait(fields.text("wait_timeout", "10s"));
  request.cancels_when_late =
      fields.choice("on_wait_timeout", {"CONTINUE", "CANCEL"}) == "CANCEL" && submission.wait.count() != 0;
  const auto disposition = fields.choice("disposition", {"INLINE", "EXTERNAL_LINKS", "INLINE_OR_EXTERNAL_LINKS"});
  const auto format = fields.choice("format", {"JSON_ARRAY", "ARROW_STREAM", "CSV"});
  request.wants_links = disposition == "EXTERNAL_LINKS" || format != "JSON_ARRAY";
  return request;
}

}  // namespace

Outcome<StatementRequest> read_statement_request(std::string_view body) {
  if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
  boost::system::error_code error;
  const json::value value = json::parse(body, error);
  if (error) return bad_request("The body is not JSON: " + error.message() + '.');
  try {
    return read_fields(value);
  } catch (BadField& bad) {
    return bad_request(std::move(bad.message));
  }
}

}  // namespace sluice::proxy::compat
