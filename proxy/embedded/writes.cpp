#include "proxy/embedded/writes.h"

#include <spdlog/spdlog.h>

#include <set>

#include "grammar/print.h"
#include "grammar/text.h"

namespace sluice::proxy::embedded {

// A table of DuckDB's that lasts as long as this object.
class ScratchTable {
 public:
  // `columns` are names for the first columns, in parentheses.
  ScratchTable(const Work& work, const Translation& rows, const std::string& columns = "") : database_(work.database) {
    static std::atomic<std::uint64_t> count;
    name_ = "scratch_" + std::to_string(++count);
    run(work, rows, "CREATE TABLE " + name_ + columns + " AS ");
  }
  ScratchTable(const ScratchTable&) = delete;
  ScratchTable& operator=(const ScratchTable&) = delete;
  ~ScratchTable() {
    try {
      Connection(database_).run("DROP TABLE " + name_);
    } catch (const std::exception& error) {
      spdlog::warn("The embedded warehouse could not free a table: {}", error.what());
    }
  }

  const std::string& name() const { return name_; }

 private:
  const Database& database_;
  std::string name_;
};

namespace {

policy::ObjectName object_of(const sql::Name& name) { return {name.parts.at(0), name.parts.at(1), name.parts.at(2)}; }

std::unique_lock<std::timed_mutex> wait_to_write(const Work& work) {
  std::unique_lock lock(work.writing, std::defer_lock);
  // ThreadSanitizer follows a wait by this clock, but none by the steady one.
  while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(10))) {
    if (work.turn.stopped) throw Interrupted();
  }
  return lock;
}

void refuse_file(const StoredTable* table) {
  if (table != nullptr && table->is_file)
    throw Unsupported("a write to a table that is served from a file (copy it with CREATE TABLE ... AS)");
}

void commit(const Work& work) {
  if (!work.turn.commit()) throw Interrupted();
}

std::vector<std::int64_t> numbers_from(const Work& work, const std::string& sql, std::size_t count) {
  std::vector<std::int64_t> numbers;
  run(work, {sql}, "", std::vector<Type>(count, Kind::bigint), [&](RowReader row) {
    while (numbers.size() < count) numbers.push_back(row[numbers.size()].whole());
    return true;
  });
  return numbers;
}

void publish(const Work& work, policy::TableInfo info, std::vector<Type> types,
             const std::shared_ptr<const ScratchTable>& rows) {
  work.tables.put({.info = std::make_shared<policy::TableInfo>(std::move(info)),
                   .types = std::move(types),
                   .source = rows->name(),
                   .written = rows});
}

std::vector<policy::ColumnInfo> columns_for(const Translation& rows) {
  std::vector<policy::ColumnInfo> columns;
  std::set<std::string> keys;
  for (const std::string& name : rows.names) {
    const Type& type = rows.types[columns.size()];
    if (!keys.insert(sql::fold_case(name)).second)
      throw SqlError("COLUMN_ALREADY_EXISTS", "The column " + sql::quote_name(name) + " stands twice. Rename one.");
    if (name.find_first_of(" ,;{}()\n\t=") != std::string::npos) {
      throw SqlError("DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES",
                     "A table cannot have the column " + sql::quote_name(name) + ". Give it a plain name with AS.");
    }
    if (type.contains(Kind::null) || type.contains(Kind::year_month) || type.contains(Kind::day_time))
      throw Unsupported("a table with a column of the type " + name_of(type));
    columns.push_back({name, name_of(type)});
  }
  return columns;
}

struct Counts {
  std::int64_t updated, deleted, inserted;
};

ResultSet report(const Counts& counts, const Work& work) {
  std::vector<std::pair<const char*, std::int64_t>> cells{
      {"num_affected_rows", counts.updated + counts.deleted + counts.inserted}};
  const auto& node = work.statement.tree().node;
  if (std::holds_alternative<sql::Merge>(node)) {
    cells.emplace_back("num_updated_rows", counts.updated);
    cells.emplace_back("num_deleted_rows", counts.deleted);
  }
  if (!std::holds_alternative<sql::Update>(node) && !std::holds_alternative<sql::Delete>(node))
    cells.emplace_back("num_inserted_rows", counts.inserted);
  std::vector<ResultColumn> columns;
  for (const auto& cell : cells) columns.push_back({cell.first, "BIGINT"});
  ResultSet result(std::move(columns), work.cap);
  if (std::holds_alternative<sql::CreateTableAs>(node)) return result;
  for (const auto& cell : cells) result.add_json(std::to_string(cell.second));
  result.end_row();
  return result;
}

std::string change_is(Change change) { return "change = " + std::to_string(static_cast<int>(change)); }

Counts count_changes(const ScratchTable& changes, const Work& work) {
  const auto numbers = numbers_from(
      work,
      "SELECT count(*) FILTER (" + change_is(Change::update) + "), count(DISTINCT old), count(*) FILTER (" +
          change_is(Change::insert) + "), count(old) FILTER (NOT " + change_is(Change::delete_) +
          ") - count(DISTINCT old) FILTER (NOT " + change_is(Change::delete_) + ") FROM " + changes.name(),
      4);
  if (numbers[3] > 0) {
    throw SqlError("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
                   "Several rows of the source would change one row of the table. Leave one for each key.");
  }
  return {numbers[0], numbers[1] - numbers[0], numbers[2]};
}

}  // namespace

ResultSet create_table(const sql::CreateTableAs& create, const Work& work) {
  const auto lock = wait_to_write(work);
  const Translation translation = translate(create.rows, work.statement, work.tables, work.kernels, work.evaluation);
  const auto old = work.tables.find(object_of(create.table));
  if (old && create.if_not_exists) return report({}, work);
  if (old && !create.or_replace) {
    throw SqlError("TABLE_OR_VIEW_ALREADY_EXISTS", "The table " + sql::quote_name(create.table.parts) +
                                                       " exists. Choose another name, or write CREATE OR REPLACE.");
  }
  refuse_file(old.get());
  policy::TableInfo info{.name = object_of(create.table), .kind = "MANAGED", .columns = columns_for(translation)};
  auto rows = std::make_shared<const ScratchTable>(work, translation);
  info.approximate_rows = numbers_from(work, "SELECT count(*) FROM " + rows->name(), 1).at(0);
  commit(work);
  publish(work, std::move(info), translation.types, rows);
  return report({}, work);
}

// Rows are only ever added in place. Any other change makes a new table, since DuckDB keeps deleted rows in memory.
ResultSet change_table(const sql::Name& name, const Work& work) {
  const auto lock = wait_to_write(work);
  const auto table = work.tables.find(object_of(name));
  refuse_file(table.get());
  const ScratchTable changes(work, translate_changes(work.statement, work.tables, work.kernels, work.evaluation),
                             "(change, old)");
  const Counts counts = count_changes(changes, work);
  const auto* insert = std::get_if<sql::Insert>(&work.statement.tree().node);
  const bool overwrites = insert != nullptr && insert->overwrite;
  const std::string added = "SELECT * EXCLUDE (change, old) FROM " + changes.name() + " WHERE " +
                            change_is(Change::update) + " OR " + change_is(Change::insert);
  std::shared_ptr<const ScratchTable> rows = table->written;
  if (rows && !overwrites && counts.updated + counts.deleted == 0) {
    commit(work);
    run(work, {added}, "INSERT INTO " + rows->name() + " ");
  } else {
    const std::string kept = "FROM " + table->source + " WHERE rowid NOT IN (SELECT old FROM " + changes.name() +
                             " WHERE old IS NOT NULL) UNION ALL ";
    rows = std::make_shared<const ScratchTable>(work, Translation{overwrites ? added : kept + added});
    commit(work);
  }
  policy::TableInfo info = *table->info;
  info.approximate_rows = (overwrites ? 0 : info.approximate_rows.value_or(0)) +
                          static_cast<std::uint64_t>(counts.inserted) - static_cast<std::uint64_t>(counts.deleted);
  publish(work, std::move(info), table->types, rows);
  return report(counts, work);
}

}  // namespace sluice::proxy::embedded
