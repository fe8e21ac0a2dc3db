#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <iostream>

#include "cli/config.h"
#include "cli/console.h"
#include "cli/wiring.h"
#include "proxy/plain_text.h"
#include "proxy/review/clauses.h"

namespace sluice::cli {
namespace {

namespace json = boost::json;
using policy::Decision;

// A decision, with the lines of the file that refused it or that it rests on.
struct Explained {
  Decision decision;
  std::vector<const policy::Clause*> clauses;
  std::string file;
};
using Judge = std::function<proxy::Outcome<Explained>(std::string sql)>;

Explained explain(Decision decision, std::vector<policy::Reliance> reliances, const std::string& file) {
  if (!decision.verdict) reliances = {{.clause = decision.refused_by}};
  return {std::move(decision), proxy::review::clauses_of(reliances), file};
}

std::string sql_to_run(const Decision& decision) {
  std::string sql;
  for (const auto& statement : *decision.verdict) sql += (sql.empty() ? "" : "; ") + statement.sql();
  return sql;
}

void write_json(const json::value& id, const Explained& explained) {
  const auto& [decision, clauses, file] = explained;
  json::object line{{"id", id},        {"verdict", "allow"},
                    {"rule", nullptr}, {"message", nullptr},
                    {"kind", nullptr}, {"tables", json::array(decision.tables.begin(), decision.tables.end())},
                    {"sql", nullptr}};
  if (decision.kind) line["kind"] = policy::name_of(*decision.kind);
  if (decision.verdict) {
    line["sql"] = sql_to_run(decision);
  } else {
    const policy::Refusal& refusal = decision.verdict.error();
    line["verdict"] = "deny";
    line["rule"] = policy::id_of(refusal.rule);
    line["message"] = refusal.message;
    line["hint"] = refusal.hint;
    if (refusal.location) line.insert({{"line", refusal.location->line}, {"column", refusal.location->column}});
  }
  json::array& lines = line["decided_by"].emplace_array();
  for (const policy::Clause* clause : clauses)
    lines.push_back(json::object{{"file", file}, {"line", clause->line}, {"text", proxy::review::wording_of(*clause)}});
  std::cout << proxy::plain_text(json::serialize(line)) << '\n';
}

void write_text(const Explained& explained) {
  const auto& [decision, clauses, file] = explained;
  const auto write_line = [](std::string_view label, std::string_view text) {
    if (!text.empty()) std::cout << label << proxy::plain_text(text) << '\n';
  };
  std::string tables;
  for (const std::string& table : decision.tables) tables += (tables.empty() ? "" : ", ") + table;
  write_line("verdict: ", decision.verdict ? "allow" : "deny");
  write_line("tables:  ", tables);
  for (const policy::Clause* clause : clauses) write_line("policy:  ", proxy::review::cite(*clause, file));
  if (!decision.verdict) return write_line("reason:  ", policy::describe(decision.verdict.error()));
  write_line("sql:     ", sql_to_run(decision));
  for (const auto& statement : *decision.verdict) {
    for (const std::string& note : statement.notes()) write_line("note:    ", note);
  }
}

Explained unreadable(std::size_t line, const std::string& cause) {
  return {{.verdict = std::unexpected(policy::Refusal{
               .rule = policy::Rule::parse,
               .message = "Line " + std::to_string(line) + " of the input " + cause + ".",
               .hint = R"(Give one object a line, in UTF-8, as in {"id": "q1", "sql": "SELECT 1"}.)"})}};
}

// A line whose only fault is its encoding is still answered under its id.
json::value id_in(std::string_view line) {
  boost::system::error_code error;
  json::value request = json::parse(line, error, {}, {.allow_invalid_utf8 = true, .allow_invalid_utf16 = true});
  return request.is_object() ? request.get_object()["id"] : nullptr;
}

Exit check_lines(const Judge& judge) {
  std::cin.tie(nullptr);
  std::string line;
  for (std::size_t number = 1;; ++number) {
    // A program that sends a line and waits gets its answer.
    if (std::cin.rdbuf()->in_avail() <= 0) std::cout.flush();
    if (!std::getline(std::cin, line)) return Exit::done;
    drop_byte_order_mark(line);
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;

    boost::system::error_code error;
    json::value request = json::parse(line, error);
    if (!request.is_object()) {
      write_json(id_in(line), unreadable(number, error ? "is not JSON (" + error.message() + ")" : "is not an object"));
      continue;
    }
    const json::value id = request.get_object()["id"];
    const json::string* sql = request.get_object()["sql"].if_string();
    const auto decision = sql != nullptr ? judge(std::string(*sql)) : unreadable(number, "has no text under `sql`");
    if (!decision) return report(decision.error());
    write_json(id, *decision);
  }
}

Exit check(const CheckOptions& options, const Judge& judge) {
  if (options.jsonl && options.sql.value_or("-") == "-") return check_lines(judge);
  const auto decision = judge(read_sql(options.sql));
  if (!decision) return report(decision.error());
  if (options.jsonl) {
    write_json(nullptr, *decision);
  } else {
    write_text(*decision);
  }
  return decision->decision.verdict ? Exit::done : Exit::refused;
}

}  // namespace

Exit check_command(const CheckOptions& options) {
  std::ios::sync_with_stdio(false);
  proxy::Call call = local_call(read_config(find_config(options.source)), options.source, "cli");
  std::vector<policy::Reliance> reliances;
  call.access = std::make_shared<const policy::Access>(call.access->noting(reliances));
  std::optional<Services> services;
  if (!options.offline) services.emplace(*call.settings, options.source, "check");
  return check(options, [&](std::string sql) -> proxy::Outcome<Explained> {
    reliances.clear();
    auto decision = services ? proxy::run_blocking(services->gateway.check(call, {.sql = std::move(sql)}))
                             : proxy::check_offline(call, {.sql = std::move(sql)});
    if (!decision) return std::unexpected(decision.error());
    return explain(*std::move(decision), reliances, call.settings->file);
  });
}

}  // namespace sluice::cli
