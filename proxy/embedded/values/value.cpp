#include "proxy/embedded/values/value.h"

#include <bit>
#include <cmath>
#include <limits>

namespace sluice::proxy::embedded {
namespace {

// A whole number that sorts as the double does.
Int128 rank_of(double real) {
  if (std::isnan(real)) return std::numeric_limits<std::int64_t>::max();
  const auto magnitude = std::bit_cast<std::int64_t>(std::abs(real));
  return real < 0 ? -magnitude : magnitude;
}

template <typename T>
int order(T left, T right) {
  return left < right ? -1 : static_cast<int>(left > right);
}

}  // namespace

Value::Value() = default;
Value::Value(Int128 whole) : data_(whole) {}
Value::Value(double real) : data_(real) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(List items) : data_(std::move(items)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

Int128 Value::wide() const { return std::get<Int128>(data_); }
double Value::real() const { return std::get<double>(data_); }
const std::string& Value::text() const { return std::get<std::string>(data_); }
const Value::List& Value::items() const { return std::get<List>(data_); }

std::size_t Value::footprint() const {
  std::size_t bytes = sizeof(Value);
  if (const auto* text = std::get_if<std::string>(&data_)) bytes += text->size();
  if (const auto* items = std::get_if<List>(&data_)) {
    for (const Value& item : *items) bytes += item.footprint();
  }
  return bytes;
}

int compare(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return order(!left.is_null(), !right.is_null());
  if (std::holds_alternative<Int128>(left.data_)) return order(left.wide(), right.wide());
  if (std::holds_alternative<double>(left.data_)) return order(rank_of(left.real()), rank_of(right.real()));
  if (std::holds_alternative<std::string>(left.data_)) return order(left.text().compare(right.text()), 0);
  for (std::size_t i = 0; i < left.items().size() && i < right.items().size(); ++i) {
    if (const int result = compare(left.items()[i], right.items()[i]); result != 0) return result;
  }
  return order(left.items().size(), right.items().size());
}

void Value::append_sort_key(std::string& out) const {
  // Each element starts with 1 or 2, so that the 0 which ends a list or a string sorts before more of it.
  out += is_null() ? '\1' : '\2';
  if (is_null()) return;
  if (const auto* text = std::get_if<std::string>(&data_)) {
    for (const char byte : *text) out += {'\1', byte};
    out += '\0';
  } else if (const auto* items = std::get_if<List>(&data_)) {
    for (const Value& item : *items) item.append_sort_key(out);
    out += '\0';
  } else {
    const Int128 rank = std::holds_alternative<double>(data_) ? rank_of(real()) : wide();
    for (int shift = 120; shift >= 0; shift -= 8) out += static_cast<char>((rank >> shift) ^ (shift == 120 ? 0x80 : 0));
  }
}

void check_size(Int128 bytes) {
  if (bytes > static_cast<Int128>(max_value_bytes))
    throw TooLarge("A function's results would take more than 256 MiB.");
}

}  // namespace sluice::proxy::embedded
