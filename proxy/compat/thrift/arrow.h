// Rows as the two messages of an Arrow stream. Drivers give nested values and timestamps their own types only in Arrow.
#pragma once

#include <string>

#include "proxy/result_set.h"

namespace sluice::proxy::compat {

// Which values a driver takes in Arrow's own types. The others are text.
struct NativeTypes {
  bool timestamps = false;
  bool decimals = false;
  bool nested = false;
};

struct RowRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

std::string arrow_schema(const ResultSet& rows, NativeTypes native);
// Throws BadCell.
std::string arrow_batch(const ResultSet& rows, RowRange range, NativeTypes native);

}  // namespace sluice::proxy::compat
