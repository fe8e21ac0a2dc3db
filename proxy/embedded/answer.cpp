#include "proxy/embedded/answer.h"

#include <spdlog/spdlog.h>

#include "grammar/print.h"
#include "grammar/statement.h"
#include "proxy/embedded/files/files.h"
#include "proxy/embedded/translate/function_table.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

// DuckDB's message is only matched, and never passed on.
[[noreturn]] void reword(const EngineError& error, const Translation& translation, const KernelCalls& kernels) {
  const std::string_view whole = error.what();
  const std::string_view message = whole.substr(0, whole.find('\n'));
  spdlog::debug("DuckDB: {}", whole);
  if (kernels.stopped()) throw Interrupted();
  if (message.contains(kernel_failed)) kernels.rethrow_failure();
  if (message.starts_with("Out of Memory")) throw std::bad_alloc();
  if (message.starts_with("IO Error") || message.starts_with("Permission Error") || message.contains("CSV") ||
      message.contains(" file")) {
    fail_to_read(message);
  }
  if (message.contains("must appear in the GROUP BY")) {
    const std::string_view rest = message.substr(message.find("column ") + std::string_view("column ").size());
    const std::size_t start = rest.find('c');
    const auto name =
        translation.column_names.find(std::string(rest.substr(start, rest.find_first_of("\" ", start) - start)));
    throw SqlError(
        "MISSING_AGGREGATION",
        (name == translation.column_names.end() ? "A column" : "The column " + sql::quote_name(name->second)) +
            " is neither in GROUP BY nor inside an aggregate. Add it to GROUP BY, or use any_value().");
  }
  if (message.contains("More than one row returned by a subquery")) {
    throw SqlError("SCALAR_SUBQUERY_TOO_MANY_ROWS",
                   "More than one row was returned by a subquery used as an expression.");
  }
  if (message.starts_with("Out of Range") || message.starts_with("Conversion Error")) {
    throw SqlError("ARITHMETIC_OVERFLOW",
                   "A result does not fit its type. Cast to a wider type, or use a try_ function.");
  }
  if (message.contains("expression depth") || message.contains("memory exhausted") ||
      message.contains("recursion depth")) {
    throw TooLarge("The statement is nested too deeply for the embedded warehouse.");
  }
  if (message.contains("for ntile")) throw SqlError("DATATYPE_MISMATCH", "ntile needs a number of buckets above 0.");
  if (message.contains("window function")) {
    throw SqlError(
        "MISPLACED_WINDOW_FUNCTION",
        "A window function can stand only in SELECT, QUALIFY or ORDER BY, outside any other; and QUALIFY needs one.");
  }
  if (message.contains("lambda"))
    throw Unsupported("a subquery or generator inside a lambda, or beside a very long expression");
  throw Unsupported("this form of query");
}

class Answerer {
 public:
  Answerer(const policy::ApprovedStatement& statement, ResultCap cap, const StoredTables& tables,
           Connection& connection, KernelCalls& kernels)
      : statement_(statement), cap_(cap), tables_(tables), connection_(connection), kernels_(kernels) {}

  ResultSet operator()(const sql::Query& query) const {
    const Translation translation = translate(query, statement_.parameters(), tables_, kernels_);
    std::vector<ResultColumn> columns;
    for (const Type& type : translation.types) columns.push_back({translation.names[columns.size()], name_of(type)});
    ResultSet result(std::move(columns), cap_);
    for (const std::string& note : translation.notes) result.add_note(note);
    std::string cell;
    run(translation, "", translation.types, [&](std::span<const Value> row) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        cell.clear();
        append_json(cell, row[i], translation.types[i], JsonStyle::cell);
        result.add_json(cell);
      }
      return result.end_row();
    });
    return result;
  }

  ResultSet operator()(const sql::DescribeQuery& describe) const {
    const Translation translation = check(describe.query);
    ResultSet result({{"col_name", "STRING"}, {"data_type", "STRING"}, {"comment", "STRING"}}, cap_);
    for (std::size_t i = 0; i < translation.names.size(); ++i) {
      result.add_string(translation.names[i]);
      result.add_string(lower_name_of(translation.types[i]));
      result.add_json("null");
      if (!result.end_row()) break;
    }
    return result;
  }

  ResultSet operator()(const sql::Explain& explain) const {
    const auto* query = std::get_if<sql::Query>(&explain.operand->node);
    if (query == nullptr) throw Unsupported("EXPLAIN of anything but a query");
    const Translation translation = check(*query);
    return lines("plan", {"The embedded warehouse has no Databricks plan to show. The query is valid, and returns " +
                          name_of(Type::structure(translation.types, translation.names)) + "."});
  }

  ResultSet operator()(const sql::DescribeFunction& describe) const {
    const std::string name = sql::lower_case(joined(describe.name.parts, "."));
    const Function* function = name.starts_with('_') ? nullptr : find_function(name);
    if (function == nullptr) throw Unsupported("the function " + name);
    return lines("function_desc", {"Function: " + name, "Usage: " + usage_of(name, *function)});
  }

  template <typename Other>
  ResultSet operator()(const Other&) const {
    throw Unsupported("any statement but a query");
  }

 private:
  void run(const Translation& translation, const std::string& prefix, std::span<const Type> types,
           const std::function<bool(std::span<const Value>)>& take) const {
    spdlog::debug("For DuckDB: {}", translation.sql);
    try {
      connection_.query(prefix + translation.sql, translation.parameters, types, take);
    } catch (const EngineError& error) {
      reword(error, translation, kernels_);
    }
  }

  // DuckDB plans it, since only DuckDB notices a column that GROUP BY lacks.
  Translation check(const sql::Query& query) const {
    Translation translation = translate(query, statement_.parameters(), tables_, kernels_);
    run(translation, "EXPLAIN ", {}, [](std::span<const Value>) { return false; });
    return translation;
  }

  ResultSet lines(const std::string& column, const std::vector<std::string>& texts) const {
    ResultSet result({{column, "STRING"}}, cap_);
    for (const std::string& text : texts) {
      result.add_string(text);
      if (!result.end_row()) break;
    }
    return result;
  }

  const policy::ApprovedStatement& statement_;
  ResultCap cap_;
  const StoredTables& tables_;
  Connection& connection_;
  KernelCalls& kernels_;
};

}  // namespace

Outcome<ResultSet> answer(const policy::ApprovedStatement& statement, ResultCap cap, const StoredTables& tables,
                          Connection& connection, KernelCalls& kernels) {
  try {
    if (kernels.stopped()) throw Interrupted();
    return std::visit(Answerer(statement, cap, tables, connection, kernels), statement.tree().node);
  } catch (const SqlError& error) {
    return std::unexpected(Fault{FaultKind::statement, error.what()});
  } catch (const Unsupported& construct) {
    return std::unexpected(policy::Refusal{
        policy::Rule::unsupported,
        std::string("The embedded warehouse cannot give Databricks' answer for ") + construct.what() + ".",
        "Write the query without it."});
  } catch (const TooLarge& limit) {
    return std::unexpected(policy::Refusal{policy::Rule::too_large, limit.what(), "Ask for less at once."});
  } catch (const Interrupted&) {
    return std::unexpected(Fault{FaultKind::cancelled, "The statement was cancelled."});
  } catch (const std::bad_alloc&) {
    return std::unexpected(Fault{
        FaultKind::statement,
        "[OUT_OF_MEMORY] The statement needs more memory than the warehouse may use. Filter or aggregate earlier."});
  } catch (const std::exception& error) {
    spdlog::error("The embedded warehouse failed: {}", error.what());
    return std::unexpected(Fault{FaultKind::warehouse, "The embedded warehouse failed. Sluice's log has the cause."});
  }
}

}  // namespace sluice::proxy::embedded
