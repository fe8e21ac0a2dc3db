#include "proxy/databricks/cli_login.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "proxy/databricks/fields.h"
#include "proxy/own_thread.h"

namespace sluice::proxy::databricks {
namespace {

constexpr auto time_limit = std::chrono::seconds(20);
constexpr std::size_t max_output_bytes = 1 << 20;

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string read_until_closed(int descriptor) {
  const auto deadline = Clock::now() + time_limit;
  std::string output;
  std::array<char, 4096> buffer{};
  while (Clock::now() < deadline && output.size() < max_output_bytes) {
    pollfd readable{.fd = descriptor, .events = POLLIN};
    if (poll(&readable, 1, 100) <= 0) continue;
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    if (size <= 0) break;
    output.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return output;
}

// The program gets neither stdin nor stdout of this process, which may belong to an MCP client.
std::expected<std::string, std::error_code> output_of(std::vector<std::string> command,
                                                      const Environment& environment) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(name + '=' + value);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::unexpected(std::error_code(errno, std::generic_category()));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, pointers_to(command).data(),
                                 pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = error == 0 ? read_until_closed(ends[0]) : "";
  close(ends[0]);
  if (error != 0) return std::unexpected(std::error_code(error, std::generic_category()));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  return output;
}

Outcome<std::string> ask(const CliLogin& login) {
  std::string program = value_of(login.environment, "DATABRICKS_CLI_PATH");
  if (program.empty()) program = "databricks";
  const auto output = output_of({program, "auth", "token", "--profile", login.profile}, login.environment);
  if (!output) {
    return std::unexpected(Fault{
        FaultKind::warehouse, "The profile `" + login.profile + "` needs the Databricks CLI, which could not be run: " +
                                  output.error().message() + ". Put it on PATH, or set DATABRICKS_CLI_PATH."});
  }
  if (std::string token = text(parse_json(*output), "/access_token"); !token.empty()) return token;
  return std::unexpected(Fault{FaultKind::warehouse,
                               "The Databricks CLI gave no token. Whoever runs Sluice must run "
                               "`databricks auth login --profile " +
                                   login.profile + "`."});
}

}  // namespace

Task<Outcome<std::string>> token_from_cli(const CliLogin& login) {
  return on_own_thread<Outcome<std::string>>([&login] { return ask(login); });
}

}  // namespace sluice::proxy::databricks
