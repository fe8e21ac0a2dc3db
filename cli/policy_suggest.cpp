#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <iostream>

#include "cli/config.h"
#include "cli/policy_traffic.h"
#include "cli/report_table.h"
#include "proxy/plain_text.h"
#include "proxy/review/suggestion.h"

namespace sluice::cli {
namespace {

// A short list of words stays on its line. Any other has a line for each item, which suits a diff.
bool fits_a_line(const boost::json::array& items) {
  std::size_t width = 0;
  for (const boost::json::value& item : items) width += item.is_string() ? item.get_string().size() + 2 : 100;
  return width < 80;
}

// A block keeps a saved query's lines, but only one that ends in a single line break is read back the same.
bool suits_a_block(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\n'; };
  return text.ends_with('\n') && !text.ends_with("\n\n") && text.front() > ' ' &&
         std::ranges::none_of(text, is_control);
}

void emit(YAML::Emitter& out, const boost::json::value& value) {
  if (const auto* entries = value.if_object()) {
    out << (entries->empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [key, entry] : *entries) emit(out << YAML::Key << std::string(key) << YAML::Value, entry);
    out << YAML::EndMap;
  } else if (const auto* items = value.if_array()) {
    out << (fits_a_line(*items) ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const boost::json::value& item : *items) emit(out, item);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    const std::string_view text = value.get_string();
    if (suits_a_block(text)) out << YAML::Literal;
    out << std::string(text);
  } else {
    out << YAML::Null;
  }
}

}  // namespace

Exit policy_suggest_command(const TrafficOptions& options) {
  const ConfigText today = find_config(options.source);
  const auto settings = read_config(today);
  ProgressLine progress;
  const proxy::review::Traffic traffic = open_traffic(options, settings, progress);
  const auto suggestion = proxy::review::suggest(traffic, *settings, policy::Setting::parse(today.yaml, today.file));
  progress.clear();
  const bool is_damaged = report_damage(suggestion.totals.damaged);
  require_traffic(traffic, suggestion.totals);

  YAML::Emitter yaml;
  emit(yaml, suggestion.file);
  std::cout << "# What " << counted(suggestion.totals.records, "record") << " needed of "
            << proxy::plain_text(today.file) << ".\n";
  for (const std::string& note : suggestion.notes) {
    std::cout << "# " << proxy::plain_text(note) << '\n';
    std::cerr << "Note: " << proxy::plain_text(note) << '\n';
  }
  std::cout << yaml.c_str() << '\n';
  return is_damaged ? Exit::refused : Exit::done;
}

}  // namespace sluice::cli
