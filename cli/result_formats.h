// Results for people and spreadsheets, in which a value never acts as anything but text.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "proxy/result_set.h"

namespace sluice::cli {

void write_table(std::ostream& out, const proxy::ResultSet& result);

// NULL is an empty field, and empty text is "". For a terminal, control characters are escaped.
void write_csv(std::ostream& out, const proxy::ResultSet& result, bool for_terminal);

// In quotes where it needs them, and after an apostrophe where a spreadsheet would take it for a formula.
std::string csv_field(std::string_view text);

}  // namespace sluice::cli
