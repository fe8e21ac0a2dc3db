#include "cli/config.h"

#include <spdlog/spdlog.h>

#include "cli/environment.h"
#include "proxy/paths.h"
#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

constexpr std::string_view demo_config =
#include "demo.yaml.inc"
    ;

}  // namespace

ConfigText find_config(const Source& source) {
  if (!source.config.empty())
    return {proxy::read_file(source.config), source.config, std::filesystem::absolute(source.config).parent_path()};
  const auto implied = source.demo ? std::nullopt : implied_config(read_environment(source.env_file));
  return implied ? ConfigText{*implied, "the environment"} : ConfigText{std::string(demo_config), "demo.yaml"};
}

std::shared_ptr<const proxy::Settings> read_config(const ConfigText& config) {
  return proxy::read_settings(config.yaml, config.file, config.folder);
}

std::shared_ptr<const proxy::Settings> with_shadow(std::shared_ptr<const proxy::Settings> settings) {
  if (settings->shadow_file.empty()) return settings;
  try {
    auto both = std::make_shared<proxy::Settings>(*settings);
    both->shadow = read_config(find_config({.config = settings->shadow_file}));
    return both;
  } catch (const policy::ConfigError& error) {
    spdlog::error("The shadow policy is left out: {}", proxy::plain_text(error.what()));
    return settings;
  }
}

}  // namespace sluice::cli
