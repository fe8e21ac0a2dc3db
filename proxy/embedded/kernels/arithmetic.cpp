#include "proxy/embedded/kernels/arithmetic.h"

#include <cmath>

#include "proxy/embedded/values/calendar.h"

namespace sluice::proxy::embedded {
namespace {

double on_doubles(Operation operation, double left, double right) {
  switch (operation) {
    case Operation::add: return left + right;
    case Operation::subtract: return left - right;
    case Operation::multiply: return left * right;
    case Operation::divide: return left / right;
    default: break;
  }
  const double rest = std::fmod(left, right);
  return operation == Operation::positive_remainder && rest < 0 ? std::fmod(rest + right, right) : rest;
}

Int128 on_wholes(Operation operation, Int128 left, Int128 right) {
  switch (operation) {
    case Operation::add: return left + right;
    case Operation::subtract: return left - right;
    case Operation::multiply: return left * right;
    case Operation::remainder: return left % right;
    case Operation::positive_remainder: return left % right < 0 ? (left % right + right) % right : left % right;
    default: return left / right;
  }
}

Int128 on_times(Operation operation, const Arguments& a) {
  const bool is_date = a.types[0].is(Kind::date);
  if (a.types[1].is_datetime()) return (a[0].wide() - a[1].wide()) * (is_date ? micros_per_day : 1);
  if (!a.types[1].is(Kind::year_month)) {
    return on_wholes(operation, a[0].wide(), a[1].wide() / (is_date && a.types[1].is_interval() ? micros_per_day : 1));
  }
  const std::int64_t months = operation == Operation::add ? a.whole(1) : -a.whole(1);
  return is_date ? date_of(add_months(midnight_of(a.whole(0)), months)) : add_months(a.whole(0), months);
}

Int128 scale_interval(Operation operation, const Arguments& a) {
  if (!a.types[1].is_floating()) {
    return calculate(operation, {a[0].wide(), 0}, decimal_of(a[1], a.types[1]), Type::decimal(max_precision, 0));
  }
  const double scaled = std::round(on_doubles(operation, static_cast<double>(a.whole(0)), a.real(1)));
  return std::abs(scaled) < 0x1p64 ? static_cast<Int128>(scaled) : Int128{1} << 64;
}

}  // namespace

Value calculate(Operation operation, const Arguments& operands) {
  const Arguments& a = operands;
  if (operation >= Operation::divide && (a.types[1].is_floating() ? a.real(1) == 0 : a[1].wide() == 0)) {
    throw SqlError("DIVIDE_BY_ZERO", "Division by zero. Use `try_divide` or `try_mod` to get NULL instead.");
  }
  if (a.types[0].is_floating()) {
    const double result = on_doubles(operation, a.real(0), a.real(1));
    return a.result.is(Kind::float_) ? static_cast<float>(result) : result;
  }
  if (a.types[0].is(Kind::decimal)) {
    const Type exact = a.result.is(Kind::decimal) ? a.result : Type::decimal(max_precision, 0);
    const Int128 digits = calculate(operation, decimal_of(a[0], a.types[0]), decimal_of(a[1], a.types[1]), exact);
    return a.result.is(Kind::decimal) ? digits : checked(digits, a.result);
  }
  if (a.types[0].is_datetime()) return checked(on_times(operation, a), a.result);
  if (a.types[0].is_interval() && a.types[1].is_numeric()) return checked(scale_interval(operation, a), a.result);
  return checked(on_wholes(operation, a[0].wide(), a[1].wide()), a.result);
}

}  // namespace sluice::proxy::embedded
