// window(time, length, step, start). It gives a row once for each window that holds it, before any grouping.
#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

const sql::Call* window_call(const sql::Expr& expr) {
  if (const auto* field = expr.as<sql::Field>()) return window_call(*field->value);
  const auto* call = expr.as<sql::Call>();
  if (call != nullptr && call->name.parts.back() == "session_window") throw Unsupported("the function session_window");
  return call != nullptr && call->name.parts == std::vector<std::string>{"window"} ? call : nullptr;
}

Bound duration_of(const sql::Argument& argument) {
  const auto* text = argument.value.as<sql::StringLiteral>();
  if (text == nullptr || argument.name) throw Unsupported("window with a length that is not a text such as '1 hour'");
  Bound duration = bind_literal(sql::IntervalLiteral{{{.amount = text->value}}});
  if (!duration.type.is(Kind::day_time)) mismatch("window", "its lengths cannot be in months or years");
  return duration;
}

}  // namespace

Bound bind_windows_of(const sql::Call& call, const Scope& scope) {
  const std::vector<sql::Argument>& written = call.arguments;
  if (written.size() < 2 || written.size() > 4) throw SqlError("WRONG_NUM_ARGS", "window takes two to four arguments.");
  Bound time = bind(written[0].value, Scope{scope.context, scope.columns, scope.outer});
  if (!time.type.is_datetime() && !time.type.is(Kind::string))
    mismatch("window", "it cannot take " + quoted(time.type));
  const Type type = time.type.is(Kind::timestamp_ntz) ? Kind::timestamp_ntz : Kind::timestamp;
  const Bound length = duration_of(written[1]), step = written.size() > 2 ? duration_of(written[2]) : length,
              start = written.size() > 3 ? duration_of(written[3]) : literal(0, Kind::day_time);
  const Int128 micros = step.constant->wide(), offset = start.constant->wide();
  if (micros <= 0 || micros > length.constant->wide() || offset >= micros || -offset >= micros)
    mismatch("window", "its step must be above 0 and at most its length, and its start less than a step");
  return call_kernel(scope.context, "time_windows",
                     {convert(scope.context, std::move(time), type), length, step, start},
                     Type::array(Type::structure({type, type}, {"start", "end"})));
}

std::optional<TimeWindows> bind_time_windows(const sql::Select& select, const From* from, const Scope& scope) {
  const sql::Call* call = nullptr;
  for (const sql::Expr& key : select.group_by ? std::span(select.group_by->keys) : std::span<const sql::Expr>()) {
    if (call == nullptr) call = window_call(key);
  }
  const bool is_key = call != nullptr;
  for (const sql::NamedExpr& item : select.items) {
    if (call == nullptr) call = window_call(item.value);
  }
  if (call == nullptr) return std::nullopt;
  const Bound windows = bind_windows_of(*call, scope);
  const Bound window = of_column(scope.context.fresh_column("window", windows.type.element()));
  const std::string item = "unnest(" + windows.sql + ") AS " + window.sql;
  // The SQL of the windows is the name by which each call of window() finds the column.
  TimeWindows result{from != nullptr ? extended(*from, ", " + item) : "(SELECT " + item + ")", {{windows.sql, window}}};
  if (is_key) result.variables.emplace_back(sql::fold_case("window"), window);
  return result;
}

}  // namespace sluice::proxy::embedded
