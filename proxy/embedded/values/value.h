// One value of any type. It does not know its type: whoever holds it does.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "proxy/embedded/values/error.h"
#include "proxy/embedded/values/type.h"

namespace sluice::proxy::embedded {

using Int128 = __int128;

// Booleans, integers, dates (days), timestamps (microseconds) and intervals are whole numbers, and so is a decimal
// (without its point). Arrays, structs and maps are lists.
class Value {
 public:
  using List = std::vector<Value>;

  Value();
  Value(Int128 whole);
  template <std::integral T>
  Value(T whole) : Value(static_cast<Int128>(whole)) {}
  Value(double real);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List items);
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  bool is_null() const { return data_.index() == 0; }
  Int128 wide() const;
  std::int64_t whole() const { return static_cast<std::int64_t>(wide()); }
  bool truth() const { return wide() != 0; }
  double real() const;
  const std::string& text() const;
  const List& items() const;

  // Roughly the memory that it takes.
  std::size_t footprint() const;
  // For two values of one type, in Databricks' order: NULL is least, and NaN is greatest and equals itself.
  friend int compare(const Value& left, const Value& right);
  friend bool operator==(const Value& left, const Value& right) { return compare(left, right) == 0; }
  friend bool operator<(const Value& left, const Value& right) { return compare(left, right) < 0; }
  // Bytes that sort as the value does.
  void append_sort_key(std::string& out) const;

 private:
  std::variant<std::monostate, Int128, double, std::string, List> data_;
};

// No single value may be built larger than this, since DuckDB's memory limit does not see it.
inline constexpr std::size_t max_value_bytes = std::size_t{256} << 20;
void check_size(Int128 bytes);

}  // namespace sluice::proxy::embedded
