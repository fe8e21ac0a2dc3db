#include "proxy/version.h"

namespace sluice::proxy {

std::string_view version() { return SLUICE_VERSION; }

}  // namespace sluice::proxy
