#include "cli/completion.h"

#include <CLI/CLI.hpp>

namespace sluice::cli {
namespace {

// CLI11 gives an option's choices only in the name of its type, as in "TEXT:{table,json,csv}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return {};
  return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

}  // namespace

std::vector<std::string> completions(const CLI::App& program, std::span<const std::string> words) {
  const CLI::App* command = &program;
  const CLI::Option* awaiting_value = nullptr;
  for (const std::string& word : words) {
    if (std::exchange(awaiting_value, nullptr) != nullptr) continue;
    if (const CLI::App* inner = command->get_subcommand_no_throw(word)) {
      command = inner;
    } else if (const CLI::Option* option = word.starts_with("--") ? command->get_option_no_throw(word) : nullptr) {
      if (option->get_items_expected_min() > 0) awaiting_value = option;
    }
  }
  if (awaiting_value != nullptr) return choices_of(*awaiting_value);

  std::vector<std::string> next;
  for (const CLI::App* inner : command->get_subcommands({})) next.push_back(inner->get_name());
  for (const CLI::Option* option : command->get_options()) {
    for (const std::string& name : option->get_lnames()) next.push_back("--" + name);
  }
  return next;
}

}  // namespace sluice::cli
