#include <algorithm>

#include "proxy/embedded/kernels/arithmetic.h"
#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {
namespace {

constexpr std::array<std::string_view, 7> symbols{" + ", " - ", " * ", " / ", " % ", " pmod ", " div "};

struct Arithmetic {
  Context& context;
  Operation operation;
  Bound left, right;
  bool is_try;

  std::string symbol() const { return std::string(symbols[static_cast<std::size_t>(operation)]); }
  bool is_sum() const { return operation == Operation::add || operation == Operation::subtract; }

  [[noreturn]] void fail() const {
    mismatch("(" + left.label + symbol() + right.label + ")",
             "it cannot take " + quoted(left.type) + " and " + quoted(right.type));
  }

  void convert_to(const Type& left_type, const Type& right_type) {
    left = convert(context, std::move(left), left_type);
    right = convert(context, std::move(right), right_type);
  }

  Bound by_kernel(const Type& result) {
    const auto kernel = [which = operation, lenient = is_try](const Arguments& a) -> Value {
      try {
        return calculate(which, a);
      } catch (const SqlError&) {
        if (!lenient) throw;
        return {};
      }
    };
    return call_kernel(context, symbol() + (is_try ? "try" : ""), kernel, Nulls::propagate,
                       std::array{std::move(left), std::move(right)}, result);
  }

  // For where DuckDB's operator gives the same answer, or an error.
  Bound by_engine(const Type& result) {
    if (is_try || (left.constant && right.constant)) return by_kernel(result);
    // So that GROUP BY a + b covers b + a, as in Spark.
    const bool commutes = operation == Operation::add || operation == Operation::multiply;
    if (commutes && !result.is(Kind::decimal) && !right.constant && right.sql < left.sql) std::swap(left, right);
    return {"(" + left.sql + symbol() + right.sql + ")", result};
  }

  bool divisor_is_positive() const {
    return right.constant && !right.constant->is_null() &&
           (right.type.is_floating() ? right.constant->real() > 0 : right.constant->wide() > 0);
  }

  Bound on_decimals() {
    const auto exact = [](const Bound& value) {
      // A literal counts with the digits that it has.
      if (!value.is_literal || value.type.kind < Kind::smallint || !value.type.is_integral() ||
          value.constant->is_null())
        return as_decimal(value.type);
      const std::string digits = std::to_string(value.constant->whole());
      return Type::decimal(static_cast<int>(digits.size()) - (digits.starts_with('-') ? 1 : 0), 0);
    };
    const Type a = exact(left), b = exact(right);
    convert_to(a, b);
    int scale = std::max(a.scale, b.scale), whole = std::max(a.precision - a.scale, b.precision - b.scale) + 1;
    if (operation == Operation::integer_divide) return by_kernel(Kind::bigint);
    if (operation == Operation::multiply) {
      scale = a.scale + b.scale;
      whole = a.precision + b.precision + 1 - scale;
    } else if (operation == Operation::divide) {
      scale = std::max(6, a.scale + b.precision + 1);
      whole = a.precision - a.scale + b.scale;
    } else if (!is_sum()) {
      whole = std::min(a.precision - a.scale, b.precision - b.scale);
    }
    const Type result = adjusted_decimal(whole + scale, scale);
    if (operation > Operation::multiply || whole + scale > max_precision || is_try || (left.constant && right.constant))
      return by_kernel(result);
    // DuckDB keeps to 18 digits unless an operand is wider already.
    left.sql = cast_sql(left.sql, is_sum() ? result : Type::decimal(result.precision, a.scale));
    return {cast_sql(by_engine(result).sql, result), result};
  }

  Bound on_numbers() {
    if (left.type.is(Kind::string) && right.type.is(Kind::string)) fail();
    const auto common = common_type(left.type, right.type);
    if (!common || !(common->is_numeric() || common->is(Kind::null))) fail();
    if (common->is(Kind::decimal)) {
      convert_to(left.type.is(Kind::null) ? *common : left.type, right.type.is(Kind::null) ? *common : right.type);
      return on_decimals();
    }
    Type type = common->is(Kind::null) || operation == Operation::divide ? Kind::double_ : *common;
    if (operation == Operation::integer_divide) {
      if (common->is_floating()) fail();
      type = Kind::bigint;
    }
    convert_to(common->is(Kind::null) ? type : *common, common->is(Kind::null) ? type : *common);
    convert_to(type, type);
    const bool is_safe_division =
        operation == Operation::divide || (operation == Operation::remainder && type.is_integral());
    return operation <= Operation::multiply || (is_safe_division && divisor_is_positive()) ? by_engine(type)
                                                                                           : by_kernel(type);
  }

  Bound scale_interval() {
    if (operation == Operation::multiply && !left.type.is_interval()) std::swap(left, right);
    if (left.type.kind == right.type.kind && operation == Operation::divide)
      throw Unsupported("dividing two intervals (try div)");
    if (left.type.kind == right.type.kind && operation == Operation::integer_divide) return by_kernel(Kind::bigint);
    if (right.type.is(Kind::string) || right.type.is(Kind::null)) convert_to(left.type, Kind::double_);
    if (operation > Operation::divide || !left.type.is_interval() || !right.type.is_numeric()) fail();
    return by_kernel(left.type.kind);
  }

  Bound subtract_times() {
    const auto common = common_type(left.type, right.type);
    if (operation != Operation::subtract || !common) fail();
    convert_to(*common, *common);
    return by_kernel(common->is(Kind::date) ? Type::interval(Unit::day, Unit::day) : Kind::day_time);
  }

  Bound on_times() {
    if (!is_sum()) return scale_interval();
    const auto is_point = [](const Type& type) { return type.is_datetime() || type.is(Kind::string); };
    if (is_point(left.type) && is_point(right.type)) return subtract_times();
    if (operation == Operation::add && is_point(right.type)) std::swap(left, right);
    if (left.type.is(Kind::null) || right.type.is(Kind::null))
      throw Unsupported("date arithmetic with an untyped NULL");
    if (left.type.is_interval()) {
      if (left.type.kind != right.type.kind) fail();
      return by_kernel(*common_type(left.type, right.type));
    }
    if (left.type.is(Kind::date) && right.type.is_integral() && !right.type.is(Kind::bigint))
      return by_kernel(Kind::date);
    if (!is_point(left.type) || !right.type.is_interval()) fail();
    if (left.type.is(Kind::string)) {
      if (right.type.is(Kind::year_month)) fail();
      convert_to(Kind::timestamp, right.type);
      return convert(context, by_kernel(Kind::timestamp), Kind::string);
    }
    if (left.type.is(Kind::date) && right.type.last > Unit::day) convert_to(Kind::timestamp, right.type);
    return by_kernel(Type(left.type));
  }
};

}  // namespace

Bound arithmetic(Context& context, Operation operation, Bound left, Bound right, bool is_try) {
  const auto is_time = [](const Type& type) { return type.is_datetime() || type.is_interval(); };
  const bool has_time = is_time(left.type) || is_time(right.type);
  Arithmetic all{context, operation, std::move(left), std::move(right), is_try};
  return has_time ? all.on_times() : all.on_numbers();
}

}  // namespace sluice::proxy::embedded
