// Exact decimal arithmetic, and numbers to and from text as Java has them.
#pragma once

#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

// digits / 10^scale. The scale may be negative.
struct Decimal {
  Int128 digits = 0;
  int scale = 0;
};

enum class Rounding { half_up, half_even, down, floor, ceiling };
enum class Operation { add, subtract, multiply, divide, remainder, positive_remainder, integer_divide };

Int128 power_of_ten(int exponent);
// The digits at another scale; absent if they are more than 38.
std::optional<Int128> rescale(Decimal number, int scale, Rounding rounding = Rounding::half_up);
// The digits in a decimal type, or NUMERIC_VALUE_OUT_OF_RANGE.
Int128 fit(Decimal number, const Type& type);
// The divisor is not zero.
Int128 calculate(Operation operation, Decimal left, Decimal right, const Type& result);

Decimal without_trailing_zeros(Decimal number);

// Any finite number. A double gives the shortest digits that read back as itself.
Decimal decimal_of(const Value& number, const Type& type);
double double_of(Decimal number);
// Digits past the 38th are dropped, by the given rounding.
std::optional<Decimal> parse_decimal(std::string_view text, Rounding rounding = Rounding::half_up);
std::optional<double> parse_double(std::string_view text, bool single = false);
std::optional<std::int64_t> parse_integer(std::string_view text);

void append_decimal(std::string& out, Decimal number);
std::string decimal_text(Decimal number);
std::string double_text(double number, bool single = false);
// With zeros in front, to this many digits.
std::string padded(std::int64_t number, std::size_t width);

int bits_of(const Type& whole_type);
bool in_range(Int128 number, const Type& whole_type);
// The number itself, or ARITHMETIC_OVERFLOW.
Int128 checked(Int128 number, const Type& whole_type);

}  // namespace sluice::proxy::embedded
