// Reads the command line, and runs the command that it names.
#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <functional>
#include <iostream>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/policy_commands.h"
#include "proxy/version.h"

namespace sluice::cli {
namespace {

using Command = std::function<Exit()>;

// For a command that ends by itself, whose own output is what matters.
enum class Log { warnings, everything };

// An empty value is a script's unset variable, and must not pass for an option that was left out.
const CLI::Validator not_empty([](const std::string& value) { return value.empty() ? "the value is empty" : ""; }, "");

CLI::Validator one_of(const std::vector<std::string>& choices) { return CLI::IsMember(choices, CLI::ignore_case); }

void start_log(Log log) {
  // Standard output may belong to an MCP client.
  spdlog::set_default_logger(spdlog::stderr_logger_mt("sluice"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(log == Log::everything ? spdlog::level::info : spdlog::level::warn);
  spdlog::cfg::load_env_levels("SLUICE_LOG");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "sluice " + std::string(proxy::version()));
    app_.require_subcommand(1);
    add_entrances();
    add_sql_commands();
    add_setup_commands();
    add_policy_commands();
    add_audit_commands();
    app_.footer("Try: sluice query --demo \"SELECT * FROM carriers\"");
  }

  Exit run(std::vector<std::string> arguments) {
    // For the scripts in packaging/completions. The words after it are not to be parsed.
    if (!arguments.empty() && arguments.front() == "complete") {
      for (const std::string& next : completions(app_, std::span(arguments).subspan(1))) std::cout << next << '\n';
      return Exit::done;
    }
    // SQL may start with a comment, and then it looks like an option.
    const auto comment = std::ranges::find_if(
        arguments, [](const std::string& argument) { return argument.starts_with("--") && argument.contains('\n'); });
    if (comment != arguments.end() && !std::ranges::contains(arguments, "--")) {
      std::rotate(comment, comment + 1, arguments.end());
      arguments.insert(arguments.end() - 1, "--");
    }
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::RequiredError&) {
      // A command is missing, or its file; the help names both.
      const std::vector<std::string> unknown = app_.remaining(true);
      if (!unknown.empty()) std::cerr << "sluice: `" << plain_lines(unknown.front()) << "` is not a command\n\n";
      std::cerr << app_.help();
      return Exit::usage;
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::done : Exit::usage;
    }
    return chosen_();
  }

 private:
  template <typename Options>
  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& description,
                Exit (*command)(const Options&), const Options& options, Log log = Log::warnings) {
    return *parent.add_subcommand(name, description)->callback([this, command, &options, log] {
      start_log(log);
      chosen_ = [command, &options] { return command(options); };
    });
  }

  static void add_file(CLI::App& command, Source& source) {
    auto* config =
        command.add_option("--config", source.config, "The policy file")->type_name("FILE")->check(not_empty);
    command.add_flag("--demo", source.demo, "Use the built-in demo policy and data")->excludes(config);
  }

  static void add_source(CLI::App& command, Source& source) {
    add_file(command, source);
    command.add_option("--env-file", source.env_file, "Warehouse variables, such as DATABRICKS_HOST")
        ->type_name("FILE")
        ->check(not_empty);
  }

  static void add_actor(CLI::App& command, Source& source) {
    add_source(command, source);
    command.add_option("--principal", source.principal, "Whom to act as")->type_name("NAME")->check(not_empty);
  }

  void add_entrances() {
    add_actor(add(app_, "mcp", "Serve MCP on standard input and output", mcp_command, source_, Log::everything),
              source_);

    CLI::App& serve = add(app_, "serve", "Serve MCP over HTTP", serve_command, serve_, Log::everything);
    add_source(serve, serve_.source);
    serve.add_option("--listen", serve_.listen, "Where agents connect")->type_name("HOST:PORT");
    serve.add_option("--metrics-listen", serve_.metrics_listen, "Where /metrics, /healthz and /readyz are served")
        ->type_name("HOST:PORT");
  }

  void add_sql_commands() {
    CLI::App& query = add(app_, "query", "Run one statement through the gateway", query_command, query_);
    add_actor(query, query_.source);
    query.add_option("--format", query_.format, "How to print the result")->transform(one_of({"table", "json", "csv"}));
    query.add_option("SQL", query_.sql, "The statement; by default, standard input");

    CLI::App& check = add(app_, "check", "Show the verdict and the SQL that would run", check_command, check_);
    add_actor(check, check_.source);
    check.add_flag("--offline", check_.offline, "Contact no warehouse, and judge by the text alone");
    check.add_flag("--jsonl", check_.jsonl, R"(Read {"id", "sql"} lines, and write a verdict for each)");
    check.add_option("SQL", check_.sql, "The statement; by default, standard input");
  }

  void add_setup_commands() {
    add(app_, "init", "Write a starter policy file", init_command, init_)
        .add_option("FILE", init_.file, "Where to write it")
        ->capture_default_str();
    add_source(add(app_, "doctor", "Check the file, the credentials, the warehouse and the audit folder",
                   doctor_command, source_),
               source_);

    CLI::App& token = *app_.add_subcommand("token", "Bearer tokens for agents")->require_subcommand(1);
    add(token, "new", "Mint a token, and print the digest for the policy file", token_new_command, token_)
        .add_option("--expires", token_.expires, "A date, or a duration such as 90d");
  }

  static void add_report_format(CLI::App& command, std::string& format) {
    command.add_option("--format", format, "How to print the report")->transform(one_of({"table", "json"}));
  }

  static void add_period(CLI::App& command, TrafficOptions& traffic, const std::string& about_dir) {
    add_source(command, traffic.source);
    command.add_option("--dir", traffic.dirs, about_dir)->type_name("FOLDER")->check(not_empty);
    command.add_option("--since", traffic.since, "A UTC date, an RFC 3339 time, or a time ago such as 30d")
        ->check(not_empty);
    command.add_option("--until", traffic.until, "Likewise; a date includes the whole day")->check(not_empty);
  }

  static void add_traffic(CLI::App& command, TrafficOptions& traffic) {
    add_period(command, traffic, "A log's folder, if not the file's; repeat for several");
    command.add_flag("--ask-catalog", traffic.ask_catalog, "Ask the warehouse for facts that the records lack");
  }

  void add_policy_commands() {
    CLI::App& policy =
        *app_.add_subcommand("policy", "Test, replay, draft and explain a policy")->require_subcommand(1);

    CLI::App& test = add(policy, "test", "Run a file of tests, with no warehouse", policy_test_command, test_);
    add_file(test, test_.source);
    test.add_option("--junit", test_.junit, "Also write JUnit XML")->type_name("FILE")->check(not_empty);
    test.add_flag("--require-coverage", test_.require_coverage, "Fail if any rule has no test");
    test.add_option("FILE", test_.file, "The tests")->required();

    CLI::App& replay = add(policy, "replay", "Judge recorded traffic under this file", policy_replay_command, replay_);
    add_traffic(replay, replay_.traffic);
    replay.add_option("--principal", replay_.traffic.source.principal, "Only this caller's")->check(not_empty);
    add_report_format(replay, replay_.format);
    replay.add_option("--fail-on", replay_.fail_on, "The changes that exit 1; by default, all")
        ->delimiter(',')
        ->transform(one_of(replay_.fail_on));

    add_traffic(add(policy, "suggest", "Print the least that recorded traffic needs of this file",
                    policy_suggest_command, suggest_),
                suggest_);

    CLI::App& show =
        add(policy, "show", "Show a principal's rights, or who can reach a table", policy_show_command, show_);
    add_actor(show, show_.source);
    show.add_option("--role", show_.roles, "A caller with this role; repeat for several")->excludes("--principal");
    show.add_option("--table", show_.table, "The table to ask about")->check(not_empty);
    add_report_format(show, show_.format);
  }

  CLI::App& add_audit_command(CLI::App& audit, const std::string& name, const std::string& description,
                              Exit (*run)(const AuditOptions&)) {
    CLI::App& command = add(audit, name, description, run, audit_);
    add_file(command, audit_.source);
    command.add_option("--dir", audit_.dir, "The log's folder, if not the file's")
        ->type_name("FOLDER")
        ->check(not_empty);
    return command;
  }

  void add_filters(CLI::App& command) {
    const auto filter = [&](const std::string& name, std::string& value, const std::string& description) {
      return command.add_option(name, value, description)->group("Filters")->check(not_empty);
    };
    filter("--principal", audit_.principal, "Who called");
    filter("--table", audit_.table, "A table's name or its last parts; * matches anything");
    filter("--rule", audit_.rule, "The rule that refused");
    filter("--verdict", audit_.verdict, "allow, deny or undetermined");
    filter("--event", audit_.event, "The kind of record, such as decision or outcome");
    filter("--id", audit_.id, "The id that a statement's records share");
    filter("--since", audit_.since, "A UTC date, an RFC 3339 time, or a time ago such as 24h");
    filter("--until", audit_.until, "Likewise; a date includes the whole day");
  }

  void add_audit_commands() {
    CLI::App& audit = *app_.add_subcommand("audit", "Verify and read the audit log")->require_subcommand(1);

    CLI::App& verify = add_audit_command(audit, "verify", "Check that no record was changed", audit_verify_command);
    verify.add_option("--key-file", audit_.key_files, "A key that signed the log; repeat for several")
        ->type_name("FILE");
    verify.add_option("--head", audit_.heads, "A chain head that the log must still hold")->type_name("SEQ:MAC");

    CLI::App& search = add_audit_command(audit, "search", "Print the records that match", audit_search_command);
    search.add_option("--format", audit_.format, "By default, text on a terminal and jsonl elsewhere")
        ->transform(one_of({"text", "jsonl"}));
    add_filters(search);

    CLI::App& exported = add_audit_command(audit, "export", "Write the records as OCSF or CSV", audit_export_command);
    exported.add_option("--format", audit_.format, "By default, ocsf")->transform(one_of({"ocsf", "csv"}));
    add_filters(exported);

    CLI::App& reconcile =
        add(audit, "reconcile", "Find statements that went round the gate", audit_reconcile_command, reconcile_);
    add_period(reconcile, reconcile_.traffic, "Another replica's log; repeat for several");
    reconcile.add_option("--delay", reconcile_.delay, "How late the query history may be")->capture_default_str();
    reconcile
        .add_option("--identity", reconcile_.identities, "A Databricks user to look at; by default, each credential's")
        ->check(not_empty);
    reconcile.add_option("--principal", reconcile_.traffic.source.principal, "Whose credential reads the history")
        ->check(not_empty);
    add_report_format(reconcile, reconcile_.format);
  }

  CLI::App app_{"A policy-enforcing SQL proxy for AI agents", "sluice"};
  Command chosen_;
  Source source_;
  ServeOptions serve_;
  QueryOptions query_;
  CheckOptions check_;
  InitOptions init_;
  TokenOptions token_;
  AuditOptions audit_;
  PolicyTestOptions test_;
  ReplayOptions replay_;
  TrafficOptions suggest_;
  ShowOptions show_;
  ReconcileOptions reconcile_;
};

}  // namespace
}  // namespace sluice::cli

int main(int argc, char** argv) {
  using sluice::cli::Exit;
  // A limit on the size of files then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Exit status = sluice::cli::CommandLine().run({argv + 1, argv + argc});
    if (std::cout.flush()) return static_cast<int>(status);
    std::cerr << "sluice: the output could not be written\n";
  } catch (const std::exception& error) {
    std::cerr << "sluice: " << sluice::cli::plain_lines(error.what()) << '\n';
  }
  return static_cast<int>(Exit::usage);
}
