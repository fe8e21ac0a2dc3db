// The rows of a result. Each cell is kept as JSON text, since that is how most results leave.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::proxy {

struct ResultColumn {
  std::string name;
  std::string type;  // In Databricks' spelling.
};

struct ResultCap {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
};

// It cannot grow past its cap, whatever a warehouse sends.
class ResultSet {
 public:
  ResultSet(std::vector<ResultColumn> columns, ResultCap cap);

  // Add one cell for each column, then end the row.
  void add_json(std::string_view json);
  void add_string(std::string_view text);
  // False if the row did not fit: it is dropped, the result is marked as cut, and the caller stops.
  bool end_row();
  void mark_truncated() { truncated_ = true; }
  void add_note(std::string note) { notes_.push_back(std::move(note)); }

  const std::vector<ResultColumn>& columns() const { return columns_; }
  std::size_t row_count() const { return row_count_; }
  // The size of the cells' JSON, and one byte between cells.
  std::size_t byte_count() const { return cells_.size() + cell_ends_.size(); }
  bool truncated() const { return truncated_; }
  const std::vector<std::string>& notes() const { return notes_; }

  std::string_view cell_json(std::size_t row, std::size_t column) const;
  bool is_null(std::size_t row, std::size_t column) const { return cell_json(row, column) == "null"; }
  // A string's own text, or the JSON of any other value.
  std::string cell_text(std::size_t row, std::size_t column) const;

  // {"columns", "types", "rows", "row_count", "truncated"}, and "notes" if there are any.
  std::string to_json() const;

 private:
  std::vector<ResultColumn> columns_;
  ResultCap cap_;
  std::string cells_;
  std::vector<std::size_t> cell_ends_;
  std::size_t row_count_ = 0;
  bool truncated_ = false;
  std::vector<std::string> notes_;
};

// Appends the text as a JSON string.
void append_json_string(std::string& out, std::string_view text);

}  // namespace sluice::proxy
