#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "proxy/embedded/kernels/hashes.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;

// As Java's (long) does it.
std::int64_t saturated(double real) {
  if (std::isnan(real)) return 0;
  if (std::abs(real) < 0x1p63) return static_cast<std::int64_t>(real);
  return real > 0 ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min();
}

template <Rounding rounding>
Value round(A a) {
  const Type& type = a.types[0];
  if (type.is_floating() && a.result.is_integral())
    return saturated(rounding == Rounding::floor ? std::floor(a.real(0)) : std::ceil(a.real(0)));
  if (type.is_floating() && !std::isfinite(a.real(0))) return a[0];
  Decimal number = decimal_of(a[0], type);
  if (const auto places = static_cast<int>(a.whole(1)); places < number.scale)
    number = {*rescale(number, places, rounding), places};
  if (type.is(Kind::decimal)) return fit(number, a.result);
  if (type.is_integral()) return checked(rescale(number, 0).value_or(power_of_ten(max_precision)), type);
  return type.is(Kind::float_) ? static_cast<float>(double_of(number)) : double_of(number);
}

template <double (*function)(double)>
Value real(A a) {
  return function(a.real(0));
}

template <double (*function)(double), int above = 0>
Value logarithm(A a) {
  return a.real(0) <= above ? Value() : Value(function(a.real(0)));
}

Value power(A a) {
  // C gives 1 for these.
  if (std::abs(a.real(0)) == 1 && !std::isfinite(a.real(1))) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(a.real(0), a.real(1));
}

Value factorial(A a) {
  if (a.whole(0) < 0 || a.whole(0) > 20) return {};
  std::int64_t product = 1;
  for (std::int64_t factor = 2; factor <= a.whole(0); ++factor) product *= factor;
  return product;
}

Value width_bucket(A a) {
  const double value = a.real(0), from = a.real(1), to = a.real(2);
  const std::int64_t count = a.whole(3);
  if (count <= 0 || count == std::numeric_limits<std::int64_t>::max() || std::isnan(value) || from == to ||
      !std::isfinite(from) || !std::isfinite(to))
    return {};
  if (from < to ? value < from : value > from) return 0;
  if (from < to ? value >= to : value <= to) return count + 1;
  return Int128{saturated(static_cast<double>(count) * (value - from) / (to - from))} + 1;
}

template <int wanted>
Value extreme(A a) {
  const Value* best = &a[0];
  for (const Value& value : a.values) {
    if (!value.is_null() && (best->is_null() || compare(value, *best) == wanted)) best = &value;
  }
  return *best;
}

template <typename Operator>
Value bitwise(A a) {
  if (!a.result.is_integral())
    throw SqlError("DATATYPE_MISMATCH", "Bit operators take whole numbers, not " + quoted(a.result) + ".");
  return Operator()(a.whole(0), a.whole(1));
}

int shift_of(A a) { return static_cast<int>(a.whole(1) & (bits_of(a.result) - 1)); }
Value wrapped(std::uint64_t bits, const Type& type) {
  return type.is(Kind::integer) ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}
std::uint64_t unsigned_bits(A a) {
  return static_cast<std::uint64_t>(a.whole(0)) & (~std::uint64_t{0} >> (64 - bits_of(a.types[0])));
}

Value bit_get(A a) {
  if (a.whole(1) < 0 || a.whole(1) >= bits_of(a.types[0]))
    throw SqlError("INVALID_PARAMETER_VALUE", "The bit's position is outside the number.");
  return a.whole(0) >> a.whole(1) & 1;
}

bool has_too_many_digits(A a) {
  return a[0].wide() >= power_of_ten(max_precision) || a[0].wide() <= -power_of_ten(max_precision);
}

Value moment(A a) {
  const auto count = static_cast<double>(a.items(0).size());
  double mean = 0, squares = 0, powers = 0;
  for (const Value& item : a.items(0)) mean += item.real() / count;
  for (const Value& item : a.items(0)) {
    squares += std::pow(item.real() - mean, 2) / count;
    powers += std::pow(item.real() - mean, a.whole(1)) / count;
  }
  const bool all_equal = std::ranges::adjacent_find(a.items(0), std::not_equal_to()) == a.items(0).end();
  return all_equal ? Value() : Value(powers / std::pow(squares, static_cast<double>(a.whole(1)) / 2));
}

// Takes the values, one fraction or an array of them, and perhaps whether the order descends.
template <bool interpolates>
Value percentile(A a) {
  Value::List sorted = a.items(0);
  std::sort(sorted.begin(), sorted.end());
  if (a.size() > 2 && a[2].truth()) std::ranges::reverse(sorted);
  const auto at = [&](const Value& fraction) -> Value {
    if (fraction.is_null() || !(fraction.real() >= 0 && fraction.real() <= 1))
      throw SqlError("DATATYPE_MISMATCH", "A percentile must be between 0 and 1.");
    if (sorted.empty()) return {};
    const auto count = static_cast<double>(sorted.size());
    if (!interpolates) return sorted[static_cast<std::size_t>(std::max(std::ceil(fraction.real() * count), 1.0)) - 1];
    const double place = (count - 1) * fraction.real(), below = std::floor(place), above = std::ceil(place);
    const Value &low = sorted[static_cast<std::size_t>(below)], &high = sorted[static_cast<std::size_t>(above)];
    return low == high ? low : (above - place) * low.real() + (place - below) * high.real();
  };
  if (!a.types[1].is(Kind::array)) return at(a[1]);
  Value::List results;
  for (const Value& fraction : a.items(1)) results.push_back(at(fraction));
  return sorted.empty() || results.empty() ? Value() : results;
}

// Databricks may pick any of the most frequent values. This picks the least, or the greatest if the order descends.
// A tie goes to the greatest value if a[1] is true, to the least if it is false, and to any if it is NULL.
Value mode(A a) {
  Value::List sorted = a.items(0), tied;
  std::sort(sorted.begin(), sorted.end());
  std::ptrdiff_t most = 0;
  std::size_t count = 0;
  for (auto start = sorted.begin(), end = start; start != sorted.end(); start = end, ++count) {
    end = std::upper_bound(start, sorted.end(), *start);
    if (end - start > most) most = end - start, tied.clear();
    if (end - start == most) tied.push_back(*start);
  }
  if (tied.empty()) return {};
  if (!a[1].is_null()) return a[1].truth() ? tied.back() : tied.front();
  return std::ranges::min(tied, {}, [&](const Value& value) { return slot_of(value, a.result, count); });
}

Value not_null(A a) {
  if (!a[0].is_null()) return a[0];
  throw SqlError("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "The column " + a.text(1) + " cannot be NULL.");
}

Value next_level(A a) {
  if (a.whole(0) + 1 < a.whole(1)) return a.whole(0) + 1;
  throw SqlError("RECURSION_LEVEL_LIMIT_EXCEEDED", "The recursion did not end within " + std::to_string(a.whole(1)) +
                                                       " levels. MAX RECURSION LEVEL allows more.");
}

constexpr NamedKernel kernels[] = {
    {"greatest", extreme<1>, Nulls::pass},
    {"least", extreme<-1>, Nulls::pass},
    {"raise_error",
     [](A a) -> Value {
       throw SqlError("USER_RAISED_EXCEPTION", a[0].is_null() ? "null" : shortened(a.text(0), 1'000));
     },
     Nulls::pass},
    {"same", [](A a) -> Value { return a[0]; }},
    {"negative",
     [](A a) -> Value {
       return a.result.is_floating()       ? Value(-a.real(0))
              : a.result.is(Kind::decimal) ? -a[0].wide()
                                           : checked(-a[0].wide(), a.result);
     }},
    {"sign", [](A a) -> Value { return a.real(0) > 0   ? 1.0
                                       : a.real(0) < 0 ? -1.0
                                                       : a.real(0); }},
    {"round", round<Rounding::half_up>},
    {"bround", round<Rounding::half_even>},
    {"ceil", round<Rounding::ceiling>},
    {"floor", round<Rounding::floor>},
    {"rint", real<std::rint>},
    {"sqrt", real<std::sqrt>},
    {"cbrt", real<std::cbrt>},
    {"exp", real<std::exp>},
    {"expm1", real<std::expm1>},
    {"ln", logarithm<std::log>},
    {"log10", logarithm<std::log10>},
    {"log2", logarithm<std::log2>},
    {"log1p", logarithm<std::log1p, -1>},
    {"log",
     [](A a) -> Value {
       return a.real(0) <= 0 || a.real(1) <= 0 ? Value() : std::log(a.real(1)) / std::log(a.real(0));
     }},
    {"pow", power},
    {"hypot", [](A a) -> Value { return std::hypot(a.real(0), a.real(1)); }},
    {"sin", real<std::sin>},
    {"cos", real<std::cos>},
    {"tan", real<std::tan>},
    {"cot", [](A a) -> Value { return 1 / std::tan(a.real(0)); }},
    {"sec", [](A a) -> Value { return 1 / std::cos(a.real(0)); }},
    {"csc", [](A a) -> Value { return 1 / std::sin(a.real(0)); }},
    {"asin", real<std::asin>},
    {"acos", real<std::acos>},
    {"atan", real<std::atan>},
    {"atan2", [](A a) -> Value { return std::atan2(a.real(0) + 0.0, a.real(1) + 0.0); }},
    {"sinh", real<std::sinh>},
    {"cosh", real<std::cosh>},
    {"tanh", real<std::tanh>},
    {"asinh", real<std::asinh>},
    {"acosh", real<std::acosh>},
    {"atanh", real<std::atanh>},
    {"factorial", factorial},
    {"width_bucket", width_bucket},
    {"bit_and", bitwise<std::bit_and<>>},
    {"bit_or", bitwise<std::bit_or<>>},
    {"bit_xor", bitwise<std::bit_xor<>>},
    {"bit_not", [](A a) -> Value { return ~a.whole(0); }},
    {"shiftleft", [](A a) { return wrapped(unsigned_bits(a) << shift_of(a), a.result); }},
    {"shiftright", [](A a) -> Value { return a.whole(0) >> shift_of(a); }},
    {"shiftrightunsigned", [](A a) { return wrapped(unsigned_bits(a) >> shift_of(a), a.result); }},
    {"bit_count", [](A a) -> Value { return std::popcount(static_cast<std::uint64_t>(a.whole(0))); }},
    {"bit_get", bit_get},
    {"fit", [](A a) -> Value { return has_too_many_digits(a) ? checked(a[0].wide(), a.result) : a[0]; }},
    {"try_fit", [](A a) -> Value { return has_too_many_digits(a) ? Value() : a[0]; }},
    {"average",
     [](A a) -> Value {
       return calculate(Operation::divide, decimal_of(a[0], a.types[0]), {a[1].wide(), 0}, a.result);
     }},
    {"moment", moment},
    {"percentile", percentile<true>},
    {"percentile_disc", percentile<false>},
    {"mode", mode, Nulls::pass},
    {"not_null", not_null, Nulls::pass},
    {"next_level", next_level},
};

}  // namespace

std::span<const NamedKernel> number_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
