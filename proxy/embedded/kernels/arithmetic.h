#pragma once

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {

// An operator on two numbers of one kind, or on dates, timestamps and intervals.
Value calculate(Operation operation, const Arguments& operands);

}  // namespace sluice::proxy::embedded
