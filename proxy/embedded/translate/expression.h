// The translation of expressions.
#pragma once

#include "proxy/embedded/translate/bound.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {

// expression.cpp
Bound bind(const sql::Expr& expr, const Scope& scope);
// For where NULL and false mean the same.
Bound bind_test(const sql::Expr& expr, const Scope& scope);
// A CASE of conditions and results in turn, and perhaps one more result for ELSE.
Bound make_case(Context& context, std::vector<Bound> parts);

// conditions.cpp
Bound bind_logical(const sql::Chain& chain, const Scope& scope);
// For WHERE and its kin.
std::string bind_condition(const sql::Expr& expr, const Scope& scope);
std::string bind_join_condition(const sql::Expr& expr, Scope scope);

// literals.cpp
Bound bind_literal(const sql::NumberLiteral& number);
Bound bind_literal(const sql::TypedLiteral& typed, Context& context);
Bound bind_literal(const sql::IntervalLiteral& interval);
Bound bind_parameter(const sql::Parameter& marker, Context& context);

// names.cpp
Bound bind_name(std::span<const std::string> parts, const Scope& scope);
Bound bind_field(Context& context, const Bound& value, const std::string& name);
Columns expand_star(const sql::Star& star, const Scope& scope);
// Exactly one of the columns, by its whole name.
const Column& find_column(std::span<const std::string> parts, std::span<const Column> columns);

// operators.cpp
Bound bind_chain(const sql::Chain& chain, const Scope& scope);
Bound apply_operator(Context& context, sql::BinaryOperator op, Bound left, Bound right);
// Gives both the type in which they are compared.
void make_comparable(Context& context, Bound& left, Bound& right);

// arithmetic.cpp. With `is_try`, overflow and division by zero give NULL.
Bound arithmetic(Context& context, Operation operation, Bound left, Bound right, bool is_try = false);

// calls.cpp
Bound bind_call(const sql::Call& call, const Scope& scope);
// A function of the table, on arguments that are already translated.
Bound apply_function(const std::string& name, std::vector<Bound> arguments, const Scope& scope);
bool is_generator(const sql::Name& name);
// For explode and its kin: an array of structs, one for each row. Absent for any other function.
std::optional<Bound> bind_generator(const sql::Name& name, const std::vector<sql::Argument>& arguments,
                                    const Scope& scope);

// time_windows.cpp. For a call of window(): an array of all the windows that hold the time.
Bound bind_windows_of(const sql::Call& call, const Scope& scope);

// windows.cpp
enum class WindowUse {
  any,
  ordered,    // It needs ORDER BY.
  ranking,    // Likewise, and its frame can only run up to the current row.
  frameless,  // Likewise, and it takes no frame.
  whole,      // It takes neither ORDER BY nor a frame.
};
// The text inside OVER (...), and its label, which shows the frame that the function implies.
Bound bind_window(const sql::Window& window, const Scope& scope, WindowUse use, const std::string& implied_frame);
std::string direction_of(const sql::SortKey& key);

}  // namespace sluice::proxy::embedded
