#include "cli/wiring.h"

#include "cli/config.h"
#include "cli/environment.h"
#include "grammar/text.h"
#include "proxy/embedded/embedded.h"

namespace sluice::cli {
namespace {

using proxy::KeyUse;

std::string choice_of_principals(const policy::Policy& policy, std::string_view wanted) {
  const std::vector<std::string> principals = policy.principals();
  if (principals.empty()) return "the file has no principals";
  const std::vector<std::string_view> names(principals.begin(), principals.end());
  if (const auto nearest = sql::nearest_spelling(wanted, names)) return "did you mean `" + std::string(*nearest) + "`?";

  constexpr std::size_t most_named = 10;
  std::string list = "the file has " + principals.front();
  for (std::size_t i = 1; i < std::min(principals.size(), most_named); ++i) list += ", " + principals[i];
  return principals.size() > most_named ? list + " and more" : list;
}

}  // namespace

std::shared_ptr<const proxy::Settings> load_settings(const Source& source) {
  return with_shadow(read_config(find_config(source)));
}

std::unique_ptr<proxy::Warehouse> open_warehouse(const proxy::Settings& settings, const Source& source) {
  if (settings.embedded) return proxy::open_embedded_warehouse(*settings.embedded);
  return proxy::open_databricks_warehouse(*settings.databricks, read_environment(source.env_file));
}

Services::Services(const proxy::Settings& settings, const Source& source, std::string_view command)
    : audit(settings.audit, load_or_make_key(settings, KeyUse::audit), metrics),
      limiter(state_folder(settings)),
      warehouse(open_warehouse(settings, source)),
      gateway(*warehouse, audit, limiter, metrics,
              {.handles = load_or_make_key(settings, KeyUse::handles),
               .masks = load_or_make_key(settings, KeyUse::masks)}) {
  audit.record_start(command, settings);
}

proxy::Call local_call(std::shared_ptr<const proxy::Settings> settings, const Source& source, std::string entrance) {
  const policy::Policy& policy = settings->policy;
  auto access = source.principal.empty() ? policy.default_principal() : policy.find(source.principal);
  if (!access) {
    const std::string fault = source.principal.empty() ? "say who is acting with --principal"
                                                       : "there is no principal `" + source.principal + "`";
    throw policy::ConfigError(fault + "; " + choice_of_principals(policy, source.principal));
  }
  return {.settings = std::move(settings),
          .access = std::move(access),
          .identified_by = "local",
          .entrance = std::move(entrance)};
}

}  // namespace sluice::cli
