// The ways in which a CSV column's type may have been guessed wrongly, with no error to show it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::proxy::embedded {

using CsvOptions = std::map<std::string, std::string>;

// It stands if `all` holds for every cell that is not NULL, and `some` for one of them.
struct Doubt {
  struct Cell {
    std::string_view text;
    std::size_t row = 0;
  };

  std::function<bool(Cell)> all, some;
  std::string advice;
  std::size_t least_cells = 1;

  std::string example;
  std::size_t cells = 0;
  bool is_dispelled = false;

  void weigh(Cell cell);
  bool stands() const { return !is_dispelled && !example.empty() && cells >= least_cells; }
};

// `found` is how DuckDB would read the file, and `stated` the part of that which the user set.
std::vector<Doubt> doubts_about(const std::string& type, const CsvOptions& found, const CsvOptions& stated);

}  // namespace sluice::proxy::embedded
