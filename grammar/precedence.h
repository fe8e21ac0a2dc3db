// How tightly each operator binds, as in Spark. The builder and the printer share it.
#pragma once

#include "grammar/expression.h"

namespace sluice::sql {

enum class Precedence {
  lambda,
  logical_or,
  logical_and,
  logical_not,
  predicate,  // BETWEEN, IN, LIKE, IS. Looser than `=`: a = b IS NULL tests a = b.
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  additive,
  multiplicative,
  unary,
  primary,
};

constexpr Precedence tighter_than(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

constexpr Precedence precedence_of(BinaryOperator op) {
  using enum BinaryOperator;
  if (op == logical_or) return Precedence::logical_or;
  if (op == logical_and) return Precedence::logical_and;
  if (op <= greater_equal) return Precedence::comparison;
  if (op == bit_or) return Precedence::bit_or;
  if (op == bit_xor) return Precedence::bit_xor;
  if (op == bit_and) return Precedence::bit_and;
  if (op <= shift_right_unsigned) return Precedence::shift;
  return op <= concat ? Precedence::additive : Precedence::multiplicative;
}

}  // namespace sluice::sql
