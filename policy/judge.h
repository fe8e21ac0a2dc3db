// The rules that need only the text. Each takes a statement whose names are resolved, and returns what it finds wrong.
// A path that passes is written back in normal form, since that is the form that was judged.
#pragma once

#include "policy/access.h"
#include "policy/reach.h"
#include "policy/violation.h"

namespace sluice::policy {

Finding judge_text(sql::Statement& statement, const Reach& reach, const Access& access);

Finding judge_table(const TableUse& table, const Access& access);
Finding judge_function(const FunctionUse& function, const Access& access);
Finding judge_path(std::string& path, sql::Position at, const Access& access);

// The same whether or not the table exists.
Violation unreadable(const ObjectName& table, sql::Position at);

}  // namespace sluice::policy
