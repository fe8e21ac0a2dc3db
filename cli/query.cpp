#include <unistd.h>

#include <boost/asio/signal_set.hpp>
#include <boost/scope/scope_exit.hpp>
#include <csignal>
#include <iostream>

#include "cli/console.h"
#include "cli/result_formats.h"
#include "cli/wiring.h"
#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

using proxy::Outcome;
using proxy::Task;

Task<Outcome<>> fetch(proxy::Gateway& gateway, const proxy::Call& call, const std::string& sql,
                      std::optional<proxy::ResultSet>& rows) {
  proxy::SqlRequest request{.sql = sql};
  auto answer = co_await gateway.run(call, std::move(request));
  if (!answer) co_return std::unexpected(answer.error());
  rows = std::get<proxy::ResultSet>(*std::move(answer));
  co_return Outcome<>();
}

// The first Ctrl-C stops the statement in the warehouse and records that; a second ends the process.
Task<Outcome<proxy::ResultSet>> run_until_interrupted(proxy::Gateway& gateway, proxy::Call call, std::string sql) {
  std::stop_source stop;
  call.stop = stop.get_token();
  const auto signals =
      std::make_shared<boost::asio::signal_set>(co_await boost::asio::this_coro::executor, SIGINT, SIGTERM);
  signals->async_wait([signals, stop](const boost::system::error_code& error, int /*signal*/) mutable {
    signals->clear();
    if (!error) stop.request_stop();
  });
  const boost::scope::scope_exit stop_listening([&] { signals->cancel(); });

  std::string arguments = R"({"query":)";
  proxy::append_json_string(arguments, sql);
  arguments += '}';
  std::optional<proxy::ResultSet> rows;
  const Outcome<> served =
      co_await gateway.serve(call, std::move(arguments), [&] { return fetch(gateway, call, sql, rows); });
  if (!served) co_return std::unexpected(served.error());
  co_return *std::move(rows);
}

void write(const proxy::ResultSet& rows, std::string_view format) {
  if (format == "json") {
    std::cout << proxy::plain_text(rows.to_json()) << '\n';
  } else if (format == "csv") {
    write_csv(std::cout, rows, isatty(STDOUT_FILENO) != 0);
    if (rows.truncated()) std::cerr << "Note: The result is truncated after " << rows.row_count() << " rows.\n";
    for (const std::string& note : rows.notes()) std::cerr << "Note: " << proxy::plain_text(note) << '\n';
  } else {
    write_table(std::cout, rows);
  }
}

}  // namespace

Exit query_command(const QueryOptions& options) {
  proxy::Call call = local_call(load_settings(options.source), options.source, "cli");
  const bool has_only_other_name =
      !call.access->may_use_tool("run_sql") && call.access->may_use_tool("execute_sql_query");
  call.tool = has_only_other_name ? "execute_sql_query" : "run_sql";
  if (isatty(STDERR_FILENO) != 0) {
    call.progress = [](std::string_view message) { std::cerr << proxy::plain_text(message) << '\n'; };
  }
  std::string sql = read_sql(options.sql);

  Services services(*call.settings, options.source, "query");
  const auto rows = proxy::run_blocking(run_until_interrupted(services.gateway, call, std::move(sql)));
  if (!rows) return report(rows.error());
  write(*rows, options.format);
  std::cout.flush();
  return Exit::done;
}

}  // namespace sluice::cli
