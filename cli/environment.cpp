#include "cli/environment.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "cli/console.h"
#include "grammar/text.h"
#include "proxy/paths.h"
#include "proxy/result_set.h"

extern char** environ;

namespace sluice::cli {
namespace {

// These come all from the file or all from the process, so that a secret never goes to the other's host.
constexpr auto login_variables = std::to_array<const char*>(
    {"DATABRICKS_HOST", "DATABRICKS_SERVER_HOSTNAME", "DATABRICKS_TOKEN", "DATABRICKS_CLIENT_ID",
     "DATABRICKS_CLIENT_SECRET", "DATABRICKS_AUTH_TYPE", "DATABRICKS_CONFIG_PROFILE"});

bool is_variable_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.' || c == '-'; });
}

// Quotes are taken off, and so is a comment after the value. Absent if a quote is not closed.
std::optional<std::string> value_in(const std::string& written) {
  const std::string value = boost::trim_copy(written);
  if (!value.starts_with('"') && !value.starts_with('\'')) {
    return boost::trim_copy(written.substr(0, std::min(written.find(" #"), written.find("\t#"))));
  }
  const std::size_t close = value.find(value.front(), 1);
  return close == std::string::npos ? std::nullopt : std::optional(value.substr(1, close - 1));
}

proxy::Environment read_env_file(const std::string& file) {
  std::string text = proxy::read_file(file);
  drop_byte_order_mark(text);
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  if (text.contains('\0')) throw policy::ConfigError(file + ": this is not UTF-8 text; save the file as UTF-8");

  proxy::Environment variables;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    boost::trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (constexpr std::string_view verb = "export "; line.starts_with(verb)) line.erase(0, verb.size());
    // The line is not repeated, since it may hold a secret.
    const auto fault = [&](const char* cause) {
      return policy::ConfigError(file + ":" + std::to_string(number) + ": " + cause);
    };
    const std::size_t equals = line.find('=');
    const std::string name = boost::trim_copy(line.substr(0, equals));
    if (equals == std::string::npos || !is_variable_name(name)) throw fault("expected NAME=value");
    std::string written = line.substr(equals + 1);
    // Other programs share such files, and their quoted values may span lines.
    while (!value_in(written) && std::getline(lines, line)) written += '\n' + line;
    const auto value = value_in(written);
    if (!value) throw fault("the quote is never closed");
    number += static_cast<int>(std::ranges::count(written, '\n'));
    if (!value->empty()) variables[name] = *value;
  }
  return variables;
}

// A JSON string is a YAML string too.
std::string yaml_string(std::string_view text) {
  std::string out;
  proxy::append_json_string(out, text);
  return out;
}

}  // namespace

proxy::Environment read_environment(const std::string& env_file) {
  proxy::Environment variables = env_file.empty() ? proxy::Environment() : read_env_file(env_file);
  const bool file_logs_in =
      std::ranges::any_of(login_variables, [&](const char* name) { return variables.contains(name); });
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos || equals + 1 == pair.size()) continue;
    const std::string_view name = pair.substr(0, equals);
    if (!file_logs_in || !std::ranges::contains(login_variables, name))
      variables.emplace(name, pair.substr(equals + 1));
  }
  return variables;
}

std::optional<std::string> implied_config(const proxy::Environment& environment) {
  const auto backend = environment.find("DB_BACKEND");
  if (backend != environment.end() && sql::lower_case(backend->second) != "databricks") {
    if (sql::lower_case(backend->second) == "duckdb") return std::nullopt;
    throw policy::ConfigError("DB_BACKEND: expected databricks or duckdb, not `" + backend->second + "`");
  }

  std::string yaml = "version: 1\nwarehouse:\n  type: databricks\n";
  if (const auto catalog = environment.find("DATABRICKS_CATALOG"); catalog != environment.end()) {
    yaml += "  catalog: " + yaml_string(catalog->second) + '\n';
  }
  const auto schema = environment.find("DATABRICKS_SCHEMA");
  yaml += "  schema: " + yaml_string(schema == environment.end() ? "default" : schema->second) + R"(
principals:
  local: {roles: [reader]}
roles:
  reader:
    tables: {allow: ["*"]}
    trusted: ["*"]
    tools: [sql, unity_catalog, execute_sql_query]
)";
  if (const auto rows = environment.find("MAX_ROWS"); rows != environment.end()) {
    // Read here as well, so that a fault is blamed on the variable.
    const std::uint64_t cap = policy::Setting::parse(yaml_string(rows->second), "MAX_ROWS").count();
    yaml += "    limits: {rows: " + std::to_string(cap) + "}\n";
  }
  return yaml;
}

}  // namespace sluice::cli
