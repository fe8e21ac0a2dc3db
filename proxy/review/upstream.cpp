#include "proxy/review/upstream.h"

#include <algorithm>
#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>

#include "grammar/text.h"
#include "proxy/databricks/databricks.h"
#include "proxy/settings.h"

namespace sluice::proxy::review {
namespace {

constexpr std::string_view history_sql =
#include "history.sql.inc"
    ;
enum Column : std::size_t {
  id_column,
  start_column,
  user_column,
  client_column,
  text_column,
  space_column,
  tag_column,
  column_count
};

constexpr std::string_view own_policy = R"(
version: 1
roles:
  reconcile:
    system_tables: [system.query.history]
    functions: {allow: [current_user]}
    limits: {rows: 10000, bytes: 10MB, time: 10m, calls: unlimited, row_budget: unlimited, byte_budget: unlimited}
)";

Task<Outcome<>> fetch_rows(Gateway& gateway, const Call& call, const SqlRequest& request,
                           std::optional<ResultSet>& rows) {
  auto answer = co_await gateway.run(call, request);
  if (!answer) co_return std::unexpected(answer.error());
  rows = std::get<ResultSet>(*std::move(answer));
  co_return Outcome<>();
}

std::unexpected<Failure> malformed_reply() {
  return std::unexpected<Failure>(
      Fault{FaultKind::warehouse, "Databricks' reply is malformed: it lacks what was asked for."});
}

policy::Parameter in_microseconds(std::string name, Moment time) {
  return {std::move(name), std::to_string(time.time_since_epoch() / std::chrono::microseconds(1)), "BIGINT"};
}

std::optional<UpstreamStatement> statement_at(const ResultSet& rows, std::size_t row) {
  if (rows.columns().size() < column_count) return std::nullopt;
  const auto cell = [&](Column column) { return rows.is_null(row, column) ? "" : rows.cell_text(row, column); };
  const std::string start = cell(start_column);
  std::int64_t microseconds = 0;
  if (std::from_chars(start.data(), start.data() + start.size(), microseconds).ec != std::errc()) return std::nullopt;
  return UpstreamStatement{cell(id_column),   Moment(std::chrono::microseconds(microseconds)),
                           cell(user_column), cell(client_column),
                           cell(text_column), cell(space_column),
                           cell(tag_column)};
}

}  // namespace

Outcome<ResultSet> Upstream::run(const std::string& principal, SqlRequest request) {
  static const policy::Policy own = policy::Policy::read(policy::Setting::parse(own_policy, "reconcile"));
  const std::string role = "reconcile";
  // The principal's name chooses the credential.
  const Call call{.settings = settings_,
                  .access = own.access_for(principal.empty() ? "sluice:reconcile" : principal, {&role, 1}, {}),
                  .identified_by = "sluice",
                  .entrance = "cli",
                  .tool = "audit_reconcile",
                  .defaults = {"system", "query"}};
  request.author = Author::tool;
  std::optional<ResultSet> rows;
  const auto work = [&] { return fetch_rows(gateway_, call, request, rows); };
  return run_blocking(gateway_.serve(call, "", work, Gateway::Right::none)).transform([&] { return *std::move(rows); });
}

Outcome<std::set<std::string>> Upstream::identities() {
  std::vector<std::string> askers{""};
  std::vector<CredentialSource> seen;
  for (const auto& [principal, credential] : settings_->databricks->principal_credentials) {
    if (std::ranges::contains(seen, credential)) continue;
    seen.push_back(credential);
    askers.push_back(principal);
  }
  std::set<std::string> users;
  for (const std::string& principal : askers) {
    const auto rows = run(principal, {.sql = "SELECT current_user()"});
    if (!rows) return std::unexpected(rows.error());
    if (rows->row_count() == 0 || rows->columns().empty()) return malformed_reply();
    users.insert(sql::lower_case(rows->cell_text(0, 0)));
  }
  return users;
}

Outcome<> Upstream::for_each_statement(const Search& search,
                                       const std::function<void(const UpstreamStatement&)>& visit) {
  const std::string users =
      boost::json::serialize(boost::json::array(search.identities.begin(), search.identities.end()));
  // Each page starts after the last row of the one before.
  for (std::pair<Moment, std::string> last{search.since, ""};;) {
    const auto rows = run(search.reader, {.sql = std::string(history_sql),
                                          .parameters = {in_microseconds("after", last.first),
                                                         in_microseconds("before", search.before),
                                                         {"after_id", last.second},
                                                         {"identities", users}}});
    if (!rows) return std::unexpected(rows.error());
    const auto page_start = last;
    for (std::size_t row = 0; row < rows->row_count(); ++row) {
      auto statement = statement_at(*rows, row);
      if (!statement) return malformed_reply();
      last = {statement->started, statement->id};
      visit(*statement);
    }
    if (!rows->truncated()) return {};
    if (last <= page_start) return malformed_reply();
  }
}

}  // namespace sluice::proxy::review
