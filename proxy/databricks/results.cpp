#include "proxy/databricks/results.h"

#include "proxy/databricks/error_text.h"
#include "proxy/databricks/values.h"

namespace sluice::proxy::databricks {
namespace {

std::unexpected<Failure> malformed(const std::string& cause) {
  return std::unexpected<Failure>(Fault{FaultKind::warehouse, "Databricks' reply is malformed: " + cause + "."});
}

class RowReader {
 public:
  RowReader(const json::array& columns, ResultKind kind, ResultCap cap)
      : kind_(kind), width_(columns.size()), result_(choose(columns), cap) {}

  // False if the result is full.
  Outcome<bool> read(const json::value& chunk) {
    if (count(chunk, "/row_offset").value_or(result_.row_count()) != result_.row_count()) {
      return malformed("its chunks are out of order");
    }
    for (const json::value& row : items(chunk, "/data_array")) {
      if (!row.is_array() || row.get_array().size() != width_) return malformed("a row does not fit the columns");
      for (const auto& [position, type] : shown_) add(type, row.get_array()[position]);
      if (!result_.end_row()) return false;
    }
    return true;
  }

  ResultSet& result() { return result_; }

 private:
  std::vector<ResultColumn> choose(const json::array& columns) {
    std::vector<ResultColumn> chosen;
    for (std::size_t position = 0; position < columns.size(); ++position) {
      const std::string name = text(columns[position], "/name");
      if (kind_ == ResultKind::history && name != "version" && name != "timestamp" && name != "operation") continue;
      chosen.push_back({name, type_of(columns[position])});
      shown_.emplace_back(position, ValueType(chosen.back().type));
    }
    return chosen;
  }

  void add(const ValueType& type, const json::value& cell) {
    if (kind_ == ResultKind::plan) return result_.add_string(without_locations(text(cell, "")));
    cell_.clear();
    type.append_json(cell_, cell);
    result_.add_json(cell_);
  }

  ResultKind kind_;
  std::size_t width_;
  std::vector<std::pair<std::size_t, ValueType>> shown_;
  ResultSet result_;
  std::string cell_;
};

}  // namespace

std::string statement_path(std::string_view id) { return "/api/2.0/sql/statements/" + url_encoded(id); }

Task<Outcome<ResultSet>> read_result(Api& api, const json::value& reply, ResultKind kind, ResultCap cap,
                                     std::stop_token stop) {
  if (!field(reply, "/manifest").is_object()) co_return malformed("it has no manifest");
  RowReader reader(items(reply, "/manifest/schema/columns"), kind, cap);
  ResultSet& result = reader.result();

  ApiResult fetched;
  const json::value* chunk = &field(reply, "/result");
  for (std::uint64_t index = 0;; chunk = &*fetched) {
    const auto has_room = reader.read(*chunk);
    if (!has_room) co_return std::unexpected(has_room.error());
    if (!*has_room) co_return std::move(result);
    const auto next = count(*chunk, "/next_chunk_index");
    if (!next) break;
    ++index;
    if (*next != index || index >= count(reply, "/manifest/total_chunk_count").value_or(cap.rows + 1)) {
      co_return malformed("its chunks are out of order");
    }
    const Persistence persistence{.stop = stop};
    fetched = co_await api.get(statement_path(text(reply, "/statement_id")) + "/result/chunks/" + std::to_string(index),
                               persistence);
    if (!fetched) co_return std::unexpected(fetched.error().failure);
  }

  if (field(reply, "/manifest/truncated") == true) {
    result.mark_truncated();
  } else if (count(reply, "/manifest/total_row_count").value_or(result.row_count()) != result.row_count()) {
    co_return malformed("it does not have the rows that it announces");
  }
  co_return std::move(result);
}

}  // namespace sluice::proxy::databricks
