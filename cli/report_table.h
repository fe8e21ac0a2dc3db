// The rows of a report, for people or for programs.
#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::cli {

// Prints these fields of each row, which is an object, as aligned text. Long texts are cut.
void print_table(const boost::json::array& rows, const std::vector<std::string>& fields);

void print_json(const boost::json::value& report);

// "1 record", "2 records".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace sluice::cli
