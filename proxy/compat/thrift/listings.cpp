#include "proxy/compat/thrift/listings.h"

#include <algorithm>
#include <ranges>

#include "grammar/text.h"
#include "proxy/compat/cells.h"
#include "proxy/compat/desk.h"

namespace sluice::proxy::compat {
namespace {

// Names are not data, so the principal's limits on rows do not apply.
constexpr ResultCap listing_cap{.rows = 200'000, .bytes = 24'000'000};
constexpr std::size_t longest_pattern = 1'024;

// A name that ends in `#` is that of an INT.
std::vector<ResultColumn> columns_at(Depth depth) {
  std::string_view names = "TABLE_CAT";
  if (depth == Depth::schemas) names = "TABLE_SCHEM TABLE_CATALOG";
  if (depth == Depth::tables) {
    names =
        "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME "
        "REF_GENERATION";
  }
  if (depth == Depth::columns) {
    names =
        "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS# "
        "NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB# CHAR_OCTET_LENGTH# "
        "ORDINAL_POSITION# IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE# IS_AUTO_INCREMENT";
  }
  std::vector<ResultColumn> columns;
  for (const auto word : std::views::split(names, ' ')) {
    const std::string_view name(word);
    columns.push_back({std::string(name.substr(0, name.find('#'))), name.ends_with('#') ? "INT" : "STRING"});
  }
  return columns;
}

// From java.sql.Types.
int jdbc_type(Form form) {
  switch (form) {
    case Form::null: return 0;
    case Form::boolean: return 16;
    case Form::int8: return -6;
    case Form::int16: return 5;
    case Form::int32: return 4;
    case Form::int64: return -5;
    case Form::float32: return 6;
    case Form::float64: return 8;
    case Form::decimal: return 3;
    case Form::string: return 12;
    case Form::binary: return -2;
    case Form::date: return 91;
    case Form::timestamp:
    case Form::timestamp_ntz: return 93;
    case Form::array: return 2003;
    case Form::map: return 2000;
    case Form::structure: return 2002;
    default: return 1111;
  }
}

class Lister {
 public:
  Lister(Gateway& gateway, const Call& call, const Listing& listing)
      : gateway_(gateway), call_(call), listing_(listing), rows_(columns_at(listing.depth), listing_cap) {}

  Task<Outcome<ResultSet>> run() {
    const auto catalogs = co_await gateway_.catalogs(call_);
    if (!catalogs) co_return std::unexpected(catalogs.error());
    for (const NamespaceInfo& catalog : *catalogs) {
      if (!is_like(catalog.name, listing_.catalog)) continue;
      const Outcome<> added = co_await add_catalog(catalog.name);
      if (!added && !is_fault(added.error(), FaultKind::not_found)) co_return std::unexpected(added.error());
    }
    co_return std::move(rows_);
  }

 private:
  using Field = std::variant<std::nullptr_t, int, std::string_view>;

  // The columns that are left out are null.
  void add_row(std::initializer_list<Field> fields) {
    for (const Field& field : fields) {
      if (const auto* text = std::get_if<std::string_view>(&field)) {
        rows_.add_string(*text);
      } else {
        rows_.add_json(std::holds_alternative<int>(field) ? std::to_string(std::get<int>(field)) : "null");
      }
    }
    for (std::size_t column = fields.size(); column < rows_.columns().size(); ++column) rows_.add_json("null");
    rows_.end_row();
  }

  Task<Outcome<>> add_catalog(const std::string& catalog) {
    if (listing_.depth == Depth::catalogs) {
      add_row({catalog});
      co_return Outcome<>();
    }
    const auto schemas = co_await gateway_.schemas(call_, catalog);
    if (!schemas) co_return std::unexpected(schemas.error());
    for (const NamespaceInfo& schema : *schemas) {
      if (!is_like(schema.name, listing_.schema)) continue;
      const policy::Namespace name{catalog, schema.name};
      const Outcome<> added = co_await add_schema(name);
      // One that was dropped meanwhile is no fault.
      if (!added && !is_fault(added.error(), FaultKind::not_found)) co_return added;
      if (rows_.truncated()) {
        co_return std::unexpected(policy::Refusal{.rule = policy::Rule::too_large,
                                                  .message = "The list is too long.",
                                                  .hint = "Name a catalog, a schema or a table."});
      }
    }
    co_return Outcome<>();
  }

  Task<Outcome<>> add_schema(const policy::Namespace& name) {
    if (listing_.depth == Depth::schemas) {
      add_row({name.schema, name.catalog});
      co_return Outcome<>();
    }
    const auto tables = co_await gateway_.tables(call_, name);
    if (!tables) co_return std::unexpected(tables.error());
    for (const policy::TableInfo& table : *tables) {
      if (!is_like(table.name.name, listing_.table)) continue;
      listing_.depth == Depth::tables ? add_table(table) : add_columns(table);
    }
    co_return Outcome<>();
  }

  void add_table(const policy::TableInfo& table) {
    const std::string_view type = table.kind.ends_with("VIEW") ? "VIEW" : "TABLE";
    const auto is_it = [&](const std::string& wanted) { return sql::ascii_upper_case(wanted) == type; };
    if (!listing_.table_types.empty() && std::ranges::none_of(listing_.table_types, is_it)) return;
    add_row({table.name.catalog, table.name.schema, table.name.name, type, table.comment});
  }

  // Positions count from 0, as Databricks' do.
  void add_columns(const policy::TableInfo& table) {
    for (int position = -1; const policy::ColumnInfo& column : table.columns) {
      ++position;
      if (!is_like(column.name, listing_.column)) continue;
      const CellType type = cell_type(column.type);
      const auto if_decimal = [&](int number) { return type.form == Form::decimal ? Field(number) : Field(); };
      add_row({table.name.catalog, table.name.schema, table.name.name, column.name, jdbc_type(type.form), column.type,
               if_decimal(type.precision), nullptr, if_decimal(type.scale), if_decimal(10), column.nullable ? 1 : 0,
               column.comment, nullptr, nullptr, nullptr, nullptr, position,
               std::string_view(column.nullable ? "YES" : "NO")});
    }
  }

  Gateway& gateway_;
  const Call& call_;
  const Listing& listing_;
  ResultSet rows_;
};

std::size_t character_size(std::string_view text, std::size_t at) {
  std::size_t size = 1;
  while (at + size < text.size() && (text[at + size] & 0xC0) == 0x80) ++size;
  return size;
}

}  // namespace

std::string_view tool_for(Depth depth) {
  if (depth == Depth::catalogs) return "list_uc_catalogs";
  return depth == Depth::schemas ? "describe_uc_catalog" : "describe_uc_schema";
}

Task<Outcome<ResultSet>> list(Gateway& gateway, const Call& call, const Listing& listing) {
  for (const std::string* pattern : {&listing.catalog, &listing.schema, &listing.table, &listing.column}) {
    if (pattern->size() > longest_pattern || sql::first_invalid_utf8(*pattern)) {
      co_return bad_request("A pattern is too long, or is not valid UTF-8.");
    }
  }
  Lister lister(gateway, call, listing);
  co_return co_await lister.run();
}

std::string like_pattern(std::string_view given) {
  std::string pattern;
  for (const char c : given) {
    if (c == '*' && pattern.ends_with('.')) pattern.pop_back();
    pattern += c == '*' ? '%' : c;
  }
  return pattern.empty() ? "%" : pattern;
}

// Only the last `%` is ever gone back to, so no pattern takes longer than its size times the text's.
bool is_like(std::string_view text, std::string_view pattern) {
  if (pattern == "%") return true;
  const std::string name = sql::lower_case(text);
  const std::string wanted = sql::lower_case(pattern);
  std::size_t at = 0;
  std::size_t next = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  while (at < name.size()) {
    const bool has_next = next < wanted.size();
    const std::size_t escape = next + 1 < wanted.size() && wanted[next] == '\\' ? 1 : 0;
    if (has_next && wanted[next] == '%') {
      retry = {at, ++next};
    } else if (has_next && (wanted[next] == '_' || wanted[next + escape] == name[at])) {
      at += wanted[next] == '_' ? character_size(name, at) : 1;
      next += 1 + escape;
    } else if (retry) {
      at = retry->first += character_size(name, retry->first);
      next = retry->second;
    } else {
      return false;
    }
  }
  return wanted.find_first_not_of('%', next) == std::string::npos;
}

}  // namespace sluice::proxy::compat
