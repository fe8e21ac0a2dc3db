#include "proxy/embedded/answer.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "grammar/statement.h"
#include "grammar/text.h"
#include "proxy/embedded/translate/function_table.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/writes.h"

namespace sluice::proxy::embedded {
namespace {

class Answerer {
 public:
  explicit Answerer(const Work& work) : work_(work) {}

  ResultSet operator()(const sql::Query& query) const {
    const Translation translation = translate(query, work_.statement, work_.tables, work_.kernels, work_.evaluation);
    std::vector<ResultColumn> columns;
    for (const Type& type : translation.types) columns.push_back({translation.names[columns.size()], name_of(type)});
    ResultSet result(std::move(columns), work_.cap);
    for (const std::string& note : translation.notes) result.add_note(note);
    std::string cell;
    run(work_, translation, "", translation.types, [&](RowReader row) {
      for (std::size_t i = 0; i < translation.types.size(); ++i) {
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
    ResultSet result({{"col_name", "STRING"}, {"data_type", "STRING"}, {"comment", "STRING"}}, work_.cap);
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

  ResultSet operator()(const sql::CreateTableAs& create) const { return create_table(create, work_); }
  ResultSet operator()(const sql::Insert& insert) const { return change_table(insert.table, work_); }
  ResultSet operator()(const sql::Update& update) const { return change_table(update.table, work_); }
  ResultSet operator()(const sql::Delete& erase) const { return change_table(erase.table, work_); }
  ResultSet operator()(const sql::Merge& merge) const { return change_table(merge.table, work_); }

  template <typename Other>
  ResultSet operator()(const Other&) const {
    throw Unsupported("this kind of statement");
  }

 private:
  // DuckDB plans it, since only DuckDB notices a column that GROUP BY lacks.
  Translation check(const sql::Query& query) const {
    Translation translation = translate(query, work_.statement, work_.tables, work_.kernels, work_.evaluation);
    run(work_, translation, "EXPLAIN ");
    return translation;
  }

  ResultSet lines(const std::string& column, const std::vector<std::string>& texts) const {
    ResultSet result({{column, "STRING"}}, work_.cap);
    for (const std::string& text : texts) {
      result.add_string(text);
      if (!result.end_row()) break;
    }
    return result;
  }

  const Work& work_;
};

// Spark never shows a condition the rows that an earlier one drops. Few statements depend on that, so only those pay.
ResultSet answer_in_either_order(Work work) {
  try {
    return std::visit(Answerer(work), work.statement.tree().node);
  } catch (const EarlyError&) {
    work.evaluation = Evaluation::as_written;
    return std::visit(Answerer(work), work.statement.tree().node);
  }
}

Fault out_of_memory() {
  return {FaultKind::statement,
          "[OUT_OF_MEMORY] The statement needs more memory than the warehouse may use. Filter or aggregate earlier."};
}

bool is_literal(const sql::Expr& expr) {
  return expr.as<sql::NumberLiteral>() != nullptr || expr.as<sql::StringLiteral>() != nullptr;
}

}  // namespace

bool is_instant(const policy::ApprovedStatement& statement) {
  constexpr std::size_t longest = 200;
  const auto* query = std::get_if<sql::Query>(&statement.tree().node);
  const auto* select = query != nullptr ? std::get_if<sql::Select>(&query->body) : nullptr;
  if (select == nullptr || statement.sql().size() > longest) return false;
  const sql::Ordering& ordering = query->ordering;
  return query->with.tables.empty() && !select->from && !select->where && !select->group_by && !select->having &&
         !select->qualify && ordering.order_by.empty() && ordering.sort_by.empty() && ordering.cluster_by.empty() &&
         !ordering.offset && ordering.limit && is_literal(*ordering.limit) &&
         std::ranges::all_of(select->items, is_literal, &sql::NamedExpr::value);
}

Outcome<ResultSet> answer(const Work& work) {
  try {
    if (work.turn.stopped) throw Interrupted();
    return answer_in_either_order(work);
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
    return std::unexpected(out_of_memory());
  } catch (const std::exception& error) {
    // DuckDB's own exception, which escapes its C interface while a kernel writes its results.
    if (std::string_view(error.what()).starts_with(R"({"exception_type":"Out of Memory")"))
      return std::unexpected(out_of_memory());
    spdlog::error("The embedded warehouse failed: {}", error.what());
    return std::unexpected(Fault{FaultKind::warehouse, "The embedded warehouse failed. Sluice's log has the cause."});
  }
}

}  // namespace sluice::proxy::embedded
