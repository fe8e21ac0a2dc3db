// Trees to Databricks SQL: one line, no comments, every name quoted and every string escaped afresh.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sluice::sql {

struct DataType;
struct Expr;
struct Query;
struct Statement;

std::string print(const Statement& statement);
std::string print(const Query& query);
std::string print(const Expr& expr);
std::string print(const DataType& type);

std::string quote_name(std::string_view part);
std::string quote_name(std::span<const std::string> parts);
std::string quote_string(std::string_view value);

}  // namespace sluice::sql
