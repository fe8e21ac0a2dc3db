#include "proxy/compat/thrift/sessions.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "grammar/text.h"
#include "proxy/caller_text.h"
#include "proxy/http/server_settings.h"
#include "proxy/plain_text.h"
#include "proxy/settings.h"

namespace sluice::proxy::compat {
namespace {

// Spark's eighth, the first in which drivers send parameters.
constexpr int protocol_version = 42'248;

Outcome<> apply_settings(SessionState& state, const std::map<std::string, std::string>& settings) {
  for (const auto& [name, value] : settings) {
    if (apply_setting(state, name, value)) continue;
    return std::unexpected(
        policy::Refusal{.rule = policy::Rule::read_only,
                        .message = "The setting " + plain_text(clip(name)) + " cannot be given this value here.",
                        .hint = "Leave it out: every statement runs under the warehouse's own settings."});
  }
  return {};
}

// A bare DECIMAL has no fraction, and a driver that sends one with "1.25" does not mean 1.
std::string decimal_type_for(std::string_view value) {
  if (value.starts_with('-') || value.starts_with('+')) value.remove_prefix(1);
  std::int16_t exponent = 0;
  if (const std::size_t at = value.find_first_of("eE"); at != std::string_view::npos) {
    std::from_chars(value.begin() + at + (value.substr(at + 1).starts_with('+') ? 2 : 1), value.end(), exponent);
    value = value.substr(0, at);
  }
  const auto point = static_cast<std::ptrdiff_t>(std::min(value.find('.'), value.size()));
  const auto scale = std::max(std::max(std::ssize(value) - point - 1, 0Z) - exponent, 0Z);
  const auto precision = std::clamp(std::max(point + exponent, 0Z) + scale, 10Z, 38Z);
  return "DECIMAL(" + std::to_string(precision) + ',' + std::to_string(scale) + ')';
}

policy::Parameter parameter_of(const tcli::Parameter& given) {
  policy::Parameter parameter{.name = given.name, .type = "VOID"};
  const tcli::ParameterValue& value = given.value;
  if (value.__isset.text) {
    parameter.value = value.text;
    parameter.type = "STRING";
  } else if (value.__isset.truth) {
    parameter.value = value.truth ? "true" : "false";
    parameter.type = "BOOLEAN";
  } else if (value.__isset.number) {
    std::array<char, 32> digits{};
    parameter.value.emplace(digits.begin(), std::to_chars(digits.begin(), digits.end(), value.number).ptr);
    parameter.type = "DOUBLE";
  }
  if (!given.type.empty()) parameter.type = given.type;
  if (parameter.type == "DECIMAL" && parameter.value) parameter.type = decimal_type_for(*parameter.value);
  return parameter;
}

// Their values travel in a field that is not read, so they would pass for NULL.
bool is_nested(const policy::Parameter& parameter) {
  const std::string type = sql::ascii_upper_case(parameter.type);
  return type.starts_with("ARRAY") || type.starts_with("MAP") || type.starts_with("STRUCT");
}

// What Databricks gives for a statement that has no result.
Submitted nothing_to_show() { return {.rows = ResultSet({{"Result", "STRING"}}, {})}; }

Submitted setting_to_show(const SetStatement& set) {
  ResultSet rows({{"key", "STRING"}, {"value", "STRING"}}, {.rows = 1, .bytes = CallerLimits().bytes});
  rows.add_string(set.name);
  rows.add_string(set.value);
  rows.end_row();
  return {.rows = std::move(rows)};
}

}  // namespace

Task<Outcome<tcli::SessionOpened>> Sessions::open(const Call& call, const tcli::OpenSession& request) {
  const auto session = std::make_shared<Session>();
  const tcli::InitialNamespace& names = request.initial_namespace;
  Outcome<> opened = read_namespace(names.catalog, names.schema).and_then([&](const policy::Namespace& defaults) {
    session->state.defaults = defaults;
    return apply_settings(session->state, request.configuration);
  });
  opened = co_await desk_.record(call, one_argument("method", "OpenSession"), opened);
  if (!opened) co_return std::unexpected(opened.error());

  tcli::SessionOpened reply;
  reply.protocol_version = protocol_version;
  reply.has_catalogs = true;
  reply.__isset.session = true;
  reply.session.id.guid = reply.session.id.secret = random_uuid();
  sessions_.put(call.access->principal(), reply.session.id.guid, session, 0,
                call.settings->server->limits.session_idle_time);
  co_return reply;
}

Task<Outcome<std::shared_ptr<Sessions::Session>>> Sessions::find(const Call& call, const tcli::SessionHandle& handle) {
  if (auto session = sessions_.find(call.access->principal(), handle.id.guid)) co_return session;
  // Drivers and pools know a dead session by the first two words.
  const Failure unknown = Fault{FaultKind::not_found,
                                "Invalid SessionHandle: you have no such session here. It was closed, has expired, or "
                                "belongs to another replica of Sluice. Connect again."};
  co_return std::unexpected(co_await desk_.turn_down(call, "{}", unknown));
}

Task<Outcome<tcli::Done>> Sessions::close(const Call& call, const tcli::CloseSession& request) {
  const auto session = co_await find(call, request.session);
  if (!session) co_return std::unexpected(session.error());
  sessions_.erase(call.access->principal(), request.session.id.guid);
  co_await operations_.close_all(call, request.session.id.guid);
  co_return tcli::Done();
}

Task<Outcome<tcli::OperationStarted>> Sessions::execute(const Call& caller, const tcli::ExecuteStatement& request) {
  Call call = caller;
  call.tool = tool_or_sql(call);
  const auto found = co_await find(call, request.session);
  if (!found) co_return std::unexpected(found.error());
  Session& session = **found;
  {
    const std::lock_guard lock(session.mutex);
    call.defaults = session.state.defaults;
  }
  const auto work = [&] { return run(call, session, request); };
  auto outcome = co_await desk_.serve<Submitted>(call, one_argument("query", request.statement), work);
  if (outcome && outcome->rows && outcome->rows->columns().empty()) outcome->rows = nothing_to_show().rows;

  NewOperation operation{.session = request.session.id.guid, .may_return_early = request.run_async};
  const tcli::ArrowTypes& native = request.arrow_types;
  if (request.reads_arrow) operation.layout = NativeTypes{native.timestamps, native.decimals, native.nested};
  if (request.__isset.direct) operation.direct = request.direct;
  co_return co_await operations_.add(call, std::move(operation), std::move(outcome));
}

Task<Outcome<Submitted>> Sessions::run(const Call& call, Session& session, const tcli::ExecuteStatement& request) {
  const auto own = read_session_statement(request.statement);
  if (const auto* statement = std::get_if<UseStatement>(&own)) co_return co_await use(call, session, *statement);
  SessionState state;
  {
    const std::lock_guard lock(session.mutex);
    // The gateway refuses and records any other SET, as it does on every entrance.
    const auto* set = std::get_if<SetStatement>(&own);
    if (set != nullptr && apply_setting(session.state, set->name, set->value)) co_return setting_to_show(*set);
    state = session.state;
  }
  const Outcome<> applied = apply_settings(state, request.configuration);
  if (!applied) co_return std::unexpected(applied.error());
  std::vector<policy::Parameter> given;
  std::ranges::transform(request.parameters, std::back_inserter(given), parameter_of);
  if (std::ranges::any_of(given, is_nested)) {
    co_return bad_request("A parameter cannot be an array, a map or a struct.");
  }
  auto parameters = name_parameters(std::move(given));
  if (!parameters) co_return std::unexpected(parameters.error());

  CallerLimits limits{.time = state.time_limit, .refuses_cut = true};
  if (request.row_limit > 0) limits.rows = static_cast<std::uint64_t>(request.row_limit);
  if (request.timeout_seconds > 0 && request.timeout_seconds < limits.time / std::chrono::seconds(1)) {
    limits.time = std::chrono::seconds(request.timeout_seconds);
  }
  SqlRequest sql{.sql = request.statement, .parameters = *std::move(parameters)};
  const Submission submission{.limits = limits, .wait = time_to_hold, .is_in_session = true};
  co_return co_await desk_.submissions.submit(call, std::move(sql), submission);
}

Task<Outcome<Submitted>> Sessions::use(const Call& call, Session& session, UseStatement statement) {
  policy::Namespace chosen{std::move(statement.catalog), std::move(statement.schema)};
  if (chosen.catalog.empty()) {
    const auto current = co_await desk_.gateway.default_namespace(call);
    if (!current) co_return std::unexpected(current.error());
    chosen.catalog = current->catalog;
  }
  const auto found = co_await desk_.find_namespace(call, chosen);
  if (!found) co_return std::unexpected(found.error());
  const std::lock_guard lock(session.mutex);
  session.state.defaults = std::move(chosen);
  co_return nothing_to_show();
}

Task<Outcome<tcli::OperationStarted>> Sessions::list(const Call& caller, const tcli::ListObjects& request, Depth depth,
                                                     std::vector<std::string> table_types) {
  Call call = caller;
  call.tool = tool_or_sql(call, tool_for(depth));
  const auto session = co_await find(call, request.session);
  if (!session) co_return std::unexpected(session.error());

  const Listing listing{depth,
                        like_pattern(request.catalog),
                        like_pattern(request.schema),
                        like_pattern(request.table),
                        like_pattern(request.column),
                        std::move(table_types)};
  const auto work = [&] { return compat::list(desk_.gateway, call, listing); };
  const std::string pattern = clip(listing.catalog + '.' + listing.schema + '.' + listing.table);
  auto rows = co_await desk_.serve<ResultSet>(call, one_argument("pattern", pattern), work);
  if (!rows) co_return std::unexpected(rows.error());

  constexpr std::array types{tcli::OperationType::CATALOGS, tcli::OperationType::SCHEMAS, tcli::OperationType::TABLES,
                             tcli::OperationType::COLUMNS};
  NewOperation operation{.session = request.session.id.guid, .type = types[static_cast<std::size_t>(depth)]};
  if (request.__isset.direct) operation.direct = request.direct;
  Submitted listed{.rows = *std::move(rows)};
  co_return co_await operations_.add(call, std::move(operation), std::move(listed));
}

}  // namespace sluice::proxy::compat
