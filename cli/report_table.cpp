#include "cli/report_table.h"

#include <boost/json/serialize.hpp>
#include <iostream>
#include <limits>

#include "cli/result_formats.h"
#include "proxy/plain_text.h"

namespace sluice::cli {

void print_table(const boost::json::array& rows, const std::vector<std::string>& fields) {
  constexpr std::size_t longest_text = 160;
  constexpr auto no_cap = std::numeric_limits<std::uint64_t>::max();
  std::vector<proxy::ResultColumn> columns;
  for (const std::string& field : fields)
    columns.push_back({field, !rows.empty() && rows[0].at(field).is_number() ? "BIGINT" : "STRING"});
  proxy::ResultSet table(std::move(columns), {no_cap, no_cap});
  for (const boost::json::value& row : rows) {
    for (const std::string& field : fields) {
      const boost::json::value& cell = row.at(field);
      if (cell.is_string()) {
        const std::string_view text = cell.get_string();
        table.add_string(std::string(proxy::first_bytes(text, longest_text)) +
                         (text.size() > longest_text ? "..." : ""));
      } else {
        table.add_json(cell.is_null() ? "\"\"" : boost::json::serialize(cell));
      }
    }
    table.end_row();
  }
  write_table(std::cout, table);
}

void print_json(const boost::json::value& report) {
  std::cout << proxy::plain_text(boost::json::serialize(report)) << '\n';
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace sluice::cli
