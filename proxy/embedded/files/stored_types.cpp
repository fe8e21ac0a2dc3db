#include "proxy/embedded/files/files.h"
#include "proxy/embedded/translate/bound.h"

namespace sluice::proxy::embedded {
namespace {

using namespace duck;

Type scalar_type(LogicalType* type, Kind plain_timestamp) {
  switch (duckdb_get_type_id(type)) {
    case TypeId::boolean: return Kind::boolean;
    case TypeId::tinyint: return Kind::tinyint;
    case TypeId::utinyint:
    case TypeId::smallint: return Kind::smallint;
    case TypeId::usmallint:
    case TypeId::integer: return Kind::integer;
    case TypeId::uinteger:
    case TypeId::bigint: return Kind::bigint;
    case TypeId::ubigint: return Type::decimal(20, 0);
    case TypeId::hugeint: return Type::decimal(max_precision, 0);
    case TypeId::decimal: return Type::decimal(duckdb_decimal_width(type), duckdb_decimal_scale(type));
    case TypeId::float_: return Kind::float_;
    case TypeId::double_: return Kind::double_;
    case TypeId::blob: return Kind::binary;
    case TypeId::date: return Kind::date;
    case TypeId::timestamp:
    case TypeId::timestamp_s:
    case TypeId::timestamp_ms:
    case TypeId::timestamp_ns: return plain_timestamp;
    default: return Kind::string;
  }
}

Conformed conform_list(const std::string& sql, const OwnedType& element_type, Kind plain_timestamp) {
  const Conformed element = conform("e", element_type.get(), plain_timestamp);
  return {Type::array(element.type), "list_transform(" + sql + ", lambda e: " + element.sql + ")"};
}

Conformed conform_struct(const std::string& sql, LogicalType* type, Kind plain_timestamp) {
  std::vector<Bound> fields;
  std::vector<std::string> names;
  for (Index i = 0; i < duckdb_struct_type_child_count(type); ++i) {
    names.push_back(take_string(duckdb_struct_type_child_name(type, i)));
    const Conformed field = conform("struct_extract_at(" + sql + ", " + std::to_string(i + 1) + ")",
                                    OwnedType(duckdb_struct_type_child_type(type, i)).get(), plain_timestamp);
    fields.push_back({field.sql, field.type});
  }
  const Bound packed = make_struct(fields, names);
  return {packed.type, "CASE WHEN " + sql + " IS NOT NULL THEN " + packed.sql + " END"};
}

}  // namespace

Conformed conform(const std::string& sql, LogicalType* type, Kind plain_timestamp) {
  switch (duckdb_get_type_id(type)) {
    case TypeId::timestamp_tz: return {Kind::timestamp, "make_timestamp(epoch_us(" + sql + "))"};
    case TypeId::struct_: return conform_struct(sql, type, plain_timestamp);
    case TypeId::list: return conform_list(sql, OwnedType(duckdb_list_type_child_type(type)), plain_timestamp);
    case TypeId::array: return conform_list(sql, OwnedType(duckdb_array_type_child_type(type)), plain_timestamp);
    case TypeId::map: {
      const Conformed entries =
          conform_list("map_entries(" + sql + ")", OwnedType(duckdb_list_type_child_type(type)), plain_timestamp);
      return {Type::map(entries.type.key(), entries.type.value()), entries.sql};
    }
    default: {
      const Type scalar = scalar_type(type, plain_timestamp);
      // A DuckDB file's column may have a collation of its own.
      return {scalar, cast_sql(sql, scalar) + (scalar.is(Kind::string) ? " COLLATE \"binary\"" : "")};
    }
  }
}

}  // namespace sluice::proxy::embedded
