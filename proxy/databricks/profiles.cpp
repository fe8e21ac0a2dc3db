#include "proxy/databricks/profiles.h"

#include <boost/property_tree/ini_parser.hpp>
#include <sstream>

#include "grammar/text.h"
#include "proxy/databricks/connection.h"
#include "proxy/paths.h"

namespace sluice::proxy::databricks {

Profiles read_profiles(const Environment& environment) {
  std::string file = value_of(environment, "DATABRICKS_CONFIG_FILE");
  if (file.empty()) file = "~/.databrickscfg";
  if (file.starts_with("~/") && environment.contains("HOME")) file.replace(0, 1, environment.at("HOME"));
  Profiles profiles{.file = file};
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return profiles;

  std::string text = read_file(file);
  if (constexpr std::string_view mark = "\uFEFF"; text.starts_with(mark)) text.erase(0, mark.size());
  std::istringstream input(text);
  boost::property_tree::ptree sections;
  try {
    read_ini(input, sections);
  } catch (const boost::property_tree::ini_parser_error& error) {
    throw policy::ConfigError(file + ":" + std::to_string(error.line()) + ": " + error.message());
  }
  for (const auto& [name, section] : sections) {
    for (const auto& [key, value] : section) profiles.by_name[name][sql::lower_case(key)] = value.data();
  }
  if (const auto own = profiles.by_name.extract("__settings__"); own && own.mapped().contains("default_profile")) {
    profiles.default_name = own.mapped().at("default_profile");
  }
  return profiles;
}

}  // namespace sluice::proxy::databricks
