// A connection to an SQLite file. It blocks. Every fault is thrown as a std::runtime_error that names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;

namespace sluice::proxy {

class Sqlite {
 public:
  explicit Sqlite(const std::filesystem::path& file);

  // Values go in and come out as text; a column's affinity makes numbers of them.
  using Row = std::vector<std::string>;
  std::vector<Row> run(std::string_view sql, const Row& values = {});
  void run_script(const std::string& sql);

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void check(int code) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace sluice::proxy
