#include "proxy/result_set.h"

#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serializer.hpp>

namespace sluice::proxy {
namespace {

template <typename Items, typename Append>
void append_array(std::string& out, const Items& items, Append append) {
  out += '[';
  for (const auto& item : items) {
    if (out.back() != '[') out += ',';
    append(item);
  }
  out += ']';
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  thread_local boost::json::serializer serializer;
  std::array<char, 4096> buffer;
  serializer.reset(boost::json::string_view(text));
  while (!serializer.done()) out += serializer.read(buffer.data(), buffer.size());
}

ResultSet::ResultSet(std::vector<ResultColumn> columns, ResultCap cap) : columns_(std::move(columns)), cap_(cap) {}

void ResultSet::add_json(std::string_view json) {
  cells_ += json;
  cell_ends_.push_back(cells_.size());
}

void ResultSet::add_string(std::string_view text) {
  append_json_string(cells_, text);
  cell_ends_.push_back(cells_.size());
}

bool ResultSet::end_row() {
  if (!truncated_ && row_count_ < cap_.rows && byte_count() <= cap_.bytes) {
    ++row_count_;
    return true;
  }
  cell_ends_.resize(row_count_ * columns_.size());
  cells_.resize(cell_ends_.empty() ? 0 : cell_ends_.back());
  truncated_ = true;
  return false;
}

std::string_view ResultSet::cell_json(std::size_t row, std::size_t column) const {
  const std::size_t cell = row * columns_.size() + column;
  const std::size_t start = cell == 0 ? 0 : cell_ends_[cell - 1];
  return std::string_view(cells_).substr(start, cell_ends_[cell] - start);
}

std::string ResultSet::cell_text(std::size_t row, std::size_t column) const {
  const std::string_view json = cell_json(row, column);
  if (!json.starts_with('"')) return std::string(json);
  return std::string(boost::json::parse(json, {}, {.allow_invalid_utf8 = true}).get_string());
}

std::string ResultSet::to_json() const {
  std::string out = R"({"columns":)";
  out.reserve(byte_count() + 2 * row_count_ + 32 * columns_.size() + 128);
  append_array(out, columns_, [&](const ResultColumn& column) { append_json_string(out, column.name); });
  out += R"(,"types":)";
  append_array(out, columns_, [&](const ResultColumn& column) { append_json_string(out, column.type); });
  out += R"(,"rows":[)";
  for (std::size_t row = 0; row < row_count_; ++row) {
    out += row == 0 ? "[" : ",[";
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (column != 0) out += ',';
      out += cell_json(row, column);
    }
    out += ']';
  }
  out += R"(],"row_count":)" + std::to_string(row_count_) + R"(,"truncated":)" + (truncated_ ? "true" : "false");
  if (!notes_.empty()) {
    out += R"(,"notes":)";
    append_array(out, notes_, [&](const std::string& note) { append_json_string(out, note); });
  }
  return out += '}';
}

}  // namespace sluice::proxy
