// Writes. They change only what is in memory, and each takes effect whole or not at all.
#pragma once

#include "grammar/statement.h"
#include "proxy/embedded/run.h"

namespace sluice::proxy::embedded {

ResultSet create_table(const sql::CreateTableAs& create, const Work& work);
// For INSERT, UPDATE, DELETE and MERGE.
ResultSet change_table(const sql::Name& name, const Work& work);

}  // namespace sluice::proxy::embedded
