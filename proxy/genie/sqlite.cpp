#include "proxy/genie/sqlite.h"

#include <sqlite3.h>

#include <stdexcept>

namespace sluice::proxy {

Sqlite::Sqlite(const std::filesystem::path& file) : file_(file), connection_(nullptr, sqlite3_close) {
  check(sqlite3_open_v2(file.c_str(), std::out_ptr(connection_), SQLITE_OPEN_READWRITE, nullptr));
  sqlite3_busy_timeout(connection_.get(), 10'000);
}

std::vector<Sqlite::Row> Sqlite::run(std::string_view sql, const Row& values) {
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(nullptr, sqlite3_finalize);
  check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), std::out_ptr(statement),
                           nullptr));
  for (int place = 0; const std::string& value : values) {
    check(sqlite3_bind_text64(statement.get(), ++place, value.data(), value.size(), SQLITE_STATIC, SQLITE_UTF8));
  }
  std::vector<Row> rows;
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement.get()); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), column));
      row.emplace_back(text, text + sqlite3_column_bytes(statement.get(), column));
    }
  }
  check(code);
  return rows;
}

void Sqlite::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Sqlite::fail(const std::string& cause) const { throw std::runtime_error(file_.string() + ": " + cause); }

void Sqlite::check(int code) const {
  if (code != SQLITE_OK && code != SQLITE_DONE) fail(sqlite3_errstr(code));
}

}  // namespace sluice::proxy
