#include "proxy/compat/desk.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "proxy/caller_text.h"
#include "proxy/crypto.h"
#include "proxy/gateway/parts.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::compat {
namespace {

Task<Outcome<>> known_already(Outcome<> outcome) { co_return outcome; }

std::optional<std::string> read_name(std::string_view text) {
  constexpr std::size_t longest = 1'024;
  if (text.size() > longest || sql::first_invalid_utf8(text)) return std::nullopt;
  if (!text.starts_with('`')) return sql::lower_case(text);
  const auto name = sql::parse_name(text);
  if (!name || name->parts.size() != 1) return std::nullopt;
  return sql::lower_case(name->parts[0]);
}

}  // namespace

Task<Outcome<>> Desk::serve(const Call& call, std::string arguments, Gateway::Work work) {
  return gateway.serve(call, std::move(arguments), std::move(work),
                       call.tool.empty() ? Gateway::Right::none : Gateway::Right::tool);
}

Task<Outcome<>> Desk::record(const Call& call, std::string arguments, Outcome<> outcome) {
  return serve(call, std::move(arguments), [known = std::move(outcome)] { return known_already(known); });
}

Task<Failure> Desk::turn_down(const Call& call, std::string arguments, Failure failure) {
  Outcome<> outcome = std::unexpected(std::move(failure));
  outcome = co_await record(call, std::move(arguments), std::move(outcome));
  co_return outcome.error();
}

Task<Outcome<>> Desk::cancel(const Call& call, std::string handle) {
  Gateway::Work work = [&] { return gateway.cancel(call, handle); };
  Task<Outcome<>> cancelling = submissions.is_running(call, handle) ? work() : serve(call, "{}", work);
  const Outcome<> cancelled = co_await std::move(cancelling);
  // In Databricks' protocols a cancel that comes too late is no error; the statement's state tells.
  if (!cancelled && is_fault(cancelled.error(), FaultKind::statement)) co_return Outcome<>();
  co_return cancelled;
}

std::string_view Desk::listed_warehouse_id() const {
  return warehouse_id_.empty() ? std::string_view("embedded") : warehouse_id_;
}

// The embedded warehouse has no id of its own, so it stands in for whichever one a program was written for.
Outcome<> Desk::judge_warehouse(std::string_view id) const {
  if (warehouse_id_.empty() || id == warehouse_id_) return {};
  return std::unexpected(
      policy::Refusal{.rule = policy::Rule::tool,
                      .message = "The warehouse `" + plain_text(clip(id)) + "` is not available to you.",
                      .hint = "Use the warehouse " + warehouse_id_ + "."});
}

Task<Outcome<NamespaceInfo>> Desk::find_namespace(const Call& call, policy::Namespace name) {
  const bool is_catalog = name.schema.empty();
  const std::string what =
      is_catalog ? "catalog " + plain_text(name.catalog) : "schema " + plain_text(name.catalog + '.' + name.schema);
  // The listing below names only its parent, and a replay must know what was asked for.
  visit_of(call).lookups.insert("namespace " + what.substr(what.find(' ') + 1));
  if (!(is_catalog ? call.access->may_see_catalog(name.catalog)
                   : call.access->may_see_schema(name.catalog, name.schema))) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::table,
                                              .message = "The " + what + " does not exist, or you may not read it.",
                                              .hint = "List the catalogs and schemas to see which are open to you."});
  }
  auto listing = is_catalog ? gateway.catalogs(call) : gateway.schemas(call, name.catalog);
  const auto all = co_await std::move(listing);
  if (!all) co_return std::unexpected(all.error());
  const auto found = std::ranges::find(*all, is_catalog ? name.catalog : name.schema, &NamespaceInfo::name);
  if (found == all->end()) co_return std::unexpected(Fault{FaultKind::not_found, "There is no " + what + "."});
  co_return *found;
}

std::string tool_or_sql(const Call& call, std::string_view tool) {
  for (const std::string_view name : {tool, std::string_view("run_sql"), std::string_view("execute_sql_query")}) {
    if (call.access->may_use_tool(name)) return std::string(name);
  }
  return std::string(tool);
}

std::string one_argument(std::string_view name, std::string_view value) {
  std::string json = "{\"" + std::string(name) + "\":";
  append_json_string(json, value);
  return json += '}';
}

std::unexpected<Failure> bad_request(std::string message) {
  return std::unexpected<Failure>(Fault{FaultKind::statement, std::move(message)});
}

bool is_fault(const Failure& failure, FaultKind kind) {
  const auto* fault = std::get_if<Fault>(&failure);
  return fault != nullptr && fault->kind == kind;
}

std::string sql_state_of(const Failure& failure) {
  if (const auto* refusal = std::get_if<policy::Refusal>(&failure)) {
    switch (refusal->rule) {
      case policy::Rule::parse: return "42601";
      case policy::Rule::too_large: return "54000";
      case policy::Rule::rate:
      case policy::Rule::budget: return "53000";
      case policy::Rule::timeout: return "57014";
      case policy::Rule::unsupported: return "0A000";
      default: return "42501";
    }
  }
  constexpr std::string_view label = "SQLSTATE: ";
  const std::string& message = std::get<Fault>(failure).message;
  const std::size_t at = message.find(label);
  return at == std::string::npos ? ""
                                 : std::string(first_bytes(std::string_view(message).substr(at + label.size()), 5));
}

Outcome<policy::Namespace> read_namespace(std::string_view catalog, std::string_view schema) {
  auto catalog_name = read_name(catalog);
  auto schema_name = read_name(schema);
  if (catalog_name && schema_name) return policy::Namespace{*std::move(catalog_name), *std::move(schema_name)};
  return bad_request(std::string("This is not the name of a ") + (catalog_name ? "schema." : "catalog."));
}

Outcome<std::vector<policy::Parameter>> name_parameters(std::vector<policy::Parameter> parameters) {
  constexpr std::size_t most = 10'000;
  if (parameters.size() > most) return bad_request("A statement may have at most 10000 parameters.");
  std::size_t positional = 0;
  for (policy::Parameter& parameter : parameters) {
    if (parameter.name.empty()) parameter.name = '_' + std::to_string(++positional);
    if (sql::first_invalid_utf8(parameter.name) || (parameter.value && sql::first_invalid_utf8(*parameter.value))) {
      return bad_request("A parameter is not valid UTF-8.");
    }
  }
  if (positional != 0 && positional != parameters.size()) {
    return bad_request("Give every parameter a name, or none of them.");
  }
  return parameters;
}

std::string random_uuid() {
  std::string digits = random_hex(16);
  digits[12] = '4';
  digits[16] = '8';
  return boost::algorithm::unhex(digits);
}

}  // namespace sluice::proxy::compat
