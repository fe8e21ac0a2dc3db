// Markdown in which other people's text stays text: it cannot end its line or its cell, or become a link or HTML.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::mcp::markdown {

// For a table cell, or for a line that has begun already.
std::string text(std::string_view raw);
// Likewise, as a code span: for names and types, which a model copies.
std::string code(std::string_view raw);

// A table that takes rows until it reaches its budget of bytes.
class Table {
 public:
  explicit Table(const std::vector<std::string>& header, std::size_t budget = std::string::npos);

  // The cells are Markdown already. False if the table was full.
  bool add(const std::vector<std::string>& cells);
  std::size_t row_count() const { return row_count_; }
  const std::string& str() const { return text_; }

 private:
  void append(const std::vector<std::string>& cells);

  std::string text_;
  std::size_t budget_;
  std::size_t row_count_ = 0;
};

}  // namespace sluice::mcp::markdown
