// Keeps the program linking in a tree that has no embedded warehouse.
#include "proxy/embedded/embedded.h"
#include "proxy/warehouse.h"

namespace sluice::proxy {

EmbeddedSettings read_embedded_settings(const policy::Setting&, bool demo, const std::filesystem::path&) {
  return {.demo = demo};
}

std::unique_ptr<Warehouse> open_embedded_warehouse(const EmbeddedSettings&) {
  throw policy::ConfigError("this build has no embedded warehouse (see proxy/embedded_absent.cpp)");
}

}  // namespace sluice::proxy
