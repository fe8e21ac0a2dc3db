#pragma once

#include <string_view>

namespace sluice::proxy {

std::string_view version();

}  // namespace sluice::proxy
