#include "proxy/identity/token.h"

#include <fmt/chrono.h>

#include <iostream>

#include "cli/commands.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/result_set.h"

namespace sluice::cli {
namespace {

std::chrono::sys_seconds read_expiry(const std::string& text) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (const auto time = proxy::parse_expiry(text)) {
    if (*time <= now) throw policy::ConfigError("--expires: " + text + " has already begun or passed, in UTC");
    return *time;
  }
  try {
    std::string quoted;
    proxy::append_json_string(quoted, text);
    return now + std::chrono::ceil<std::chrono::seconds>(policy::Setting::parse(quoted, "").duration());
  } catch (const policy::ConfigError&) {
    throw policy::ConfigError("--expires: expected a date such as 2027-03-01 or a duration such as 90d, not " + text);
  }
}

}  // namespace

Exit token_new_command(const TokenOptions& options) {
  const std::string token = proxy::new_token();
  std::string entry = proxy::sha256_hex(token);
  if (!options.expires.empty()) {
    entry = fmt::format("{{digest: {}, expires: \"{:%FT%TZ}\"}}", entry, read_expiry(options.expires));
  }
  std::cerr << "Give the token to the agent; it is not stored. Put the second line under its principal in the file.\n";
  std::cout << "token: " << token << "\ntoken_sha256: [" << entry << "]\n";
  return Exit::done;
}

}  // namespace sluice::cli
