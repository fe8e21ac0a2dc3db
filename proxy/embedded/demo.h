// The demo warehouse: invented data that is the same at every start.
#pragma once

#include "proxy/embedded/contents.h"

namespace sluice::proxy::embedded {

Contents create_demo(const Database& database);

}  // namespace sluice::proxy::embedded
