#include "proxy/embedded/embedded.h"

namespace sluice::proxy {

EmbeddedSettings read_embedded_settings(const policy::Setting& warehouse, bool demo, const std::filesystem::path&) {
  EmbeddedSettings settings{demo};
  if (const auto memory = warehouse.find("memory")) settings.memory_bytes = memory->bytes();
  if (!demo) warehouse.fail("only the demo can be served");
  return settings;
}

}  // namespace sluice::proxy
