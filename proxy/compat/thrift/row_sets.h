// A result in Thrift's terms: in Arrow for a driver that reads it, and otherwise column by column.
#pragma once

#include <optional>

#include "proxy/compat/thrift/arrow.h"
#include "tcli_types.h"

namespace sluice::proxy::compat {

// Absent for columns.
using Layout = std::optional<NativeTypes>;

tcli::ResultMetadata metadata_of(const ResultSet& rows, Layout layout);

// As many rows from `first` on as a driver asked for, and at least one if there is one. Zero sets no limit.
RowRange page_from(const ResultSet& rows, std::size_t first, std::int64_t max_rows, std::int64_t max_bytes);
// Throws BadCell.
tcli::Fetched fetched_rows(const ResultSet& rows, RowRange range, Layout layout);

}  // namespace sluice::proxy::compat
