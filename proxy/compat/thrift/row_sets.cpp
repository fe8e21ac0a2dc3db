#include "proxy/compat/thrift/row_sets.h"

#include <algorithm>
#include <utility>

#include "proxy/compat/cells.h"

namespace sluice::proxy::compat {
namespace {

tcli::TypeId::type type_id_of(Form form) {
  switch (form) {
    case Form::null: return tcli::TypeId::VOID;
    case Form::boolean: return tcli::TypeId::BOOLEAN;
    case Form::int8: return tcli::TypeId::TINYINT;
    case Form::int16: return tcli::TypeId::SMALLINT;
    case Form::int32: return tcli::TypeId::INT;
    case Form::int64: return tcli::TypeId::BIGINT;
    case Form::float32: return tcli::TypeId::FLOAT;
    case Form::float64: return tcli::TypeId::DOUBLE;
    case Form::decimal: return tcli::TypeId::DECIMAL;
    case Form::binary: return tcli::TypeId::BINARY;
    case Form::date: return tcli::TypeId::DATE;
    case Form::timestamp:
    case Form::timestamp_ntz: return tcli::TypeId::TIMESTAMP;
    case Form::array: return tcli::TypeId::ARRAY;
    case Form::map: return tcli::TypeId::MAP;
    case Form::structure: return tcli::TypeId::STRUCT;
    default: return tcli::TypeId::STRING;
  }
}

tcli::Column column_of(const ResultSet& rows, std::size_t index, RowRange range) {
  const Form form = cell_type(rows.columns()[index].type).form;
  const auto fill = [&](auto& column, auto read) {
    using Value = std::remove_cvref_t<decltype(column.values)>::value_type;
    std::string scratch;
    column.nulls.resize((range.end - range.first + 7) / 8);
    column.values.resize(range.end - range.first);
    for (std::size_t at = 0; at < column.values.size(); ++at) {
      const std::string_view json = rows.cell_json(range.first + at, index);
      if (json == "null") {
        column.nulls[at / 8] = static_cast<char>(column.nulls[at / 8] | 1 << at % 8);
      } else {
        column.values[at] = static_cast<Value>(read(form == Form::variant ? json : cell_text(json, scratch)));
      }
    }
    return true;
  };
  tcli::Column out;
  auto& has = out.__isset;
  switch (form) {
    case Form::boolean: has.booleans = fill(out.booleans, [](std::string_view text) { return text == "true"; }); break;
    case Form::int8: has.bytes = fill(out.bytes, integer_in); break;
    case Form::int16: has.shorts = fill(out.shorts, integer_in); break;
    case Form::int32: has.ints = fill(out.ints, integer_in); break;
    case Form::int64: has.longs = fill(out.longs, integer_in); break;
    case Form::float32:
    case Form::float64: has.doubles = fill(out.doubles, double_in); break;
    case Form::binary: has.binaries = fill(out.binaries, bytes_in); break;
    case Form::timestamp:
    case Form::timestamp_ntz:
      has.strings = fill(out.strings, [](std::string_view text) { return hive_timestamp(microseconds_in(text)); });
      break;
    default: has.strings = fill(out.strings, [](std::string_view text) { return text; });
  }
  return out;
}

}  // namespace

tcli::ResultMetadata metadata_of(const ResultSet& rows, Layout layout) {
  tcli::ResultMetadata metadata;
  metadata.__isset.schema = true;
  for (const ResultColumn& column : rows.columns()) {
    const CellType type = cell_type(column.type);
    tcli::ColumnDescription& description = metadata.schema.columns.emplace_back();
    description.name = column.name;
    description.position = static_cast<std::int32_t>(metadata.schema.columns.size());
    tcli::PrimitiveType& primitive = description.type.entries.emplace_back().primitive;
    primitive.id = type_id_of(type.form);
    if (type.form != Form::decimal) continue;
    primitive.__isset.qualifiers = true;
    primitive.qualifiers.by_name["precision"].value = type.precision;
    primitive.qualifiers.by_name["scale"].value = type.scale;
  }
  metadata.__set_format(layout ? tcli::RowFormat::ARROW : tcli::RowFormat::COLUMNS);
  metadata.__set_is_compressed(false);
  if (layout) metadata.__set_arrow_schema(arrow_schema(rows, *layout));
  return metadata;
}

RowRange page_from(const ResultSet& rows, std::size_t first, std::int64_t max_rows, std::int64_t max_bytes) {
  first = std::min(first, rows.row_count());
  std::size_t count = rows.row_count() - first;
  if (max_rows > 0) count = std::min(count, static_cast<std::size_t>(max_rows));
  if (max_bytes > 0 && std::cmp_less(max_bytes, rows.byte_count())) {
    const std::size_t usual_row = rows.byte_count() / rows.row_count() + 1;
    count = std::min(count, std::max<std::size_t>(static_cast<std::size_t>(max_bytes) / usual_row, 1));
  }
  return {first, first + count};
}

tcli::Fetched fetched_rows(const ResultSet& rows, RowRange range, Layout layout) {
  tcli::Fetched fetched;
  fetched.__set_has_more(range.end < rows.row_count());
  fetched.__set_metadata(metadata_of(rows, layout));
  fetched.__isset.rows = true;
  tcli::RowSet& set = fetched.rows;
  set.first_row = static_cast<std::int64_t>(range.first);
  set.__isset.batches = layout.has_value();
  set.__isset.columns = !layout;
  if (layout && range.end > range.first) {
    tcli::ArrowBatch& batch = set.batches.emplace_back();
    batch.bytes = arrow_batch(rows, range, *layout);
    batch.row_count = static_cast<std::int64_t>(range.end - range.first);
  }
  for (std::size_t index = 0; !layout && index < rows.columns().size(); ++index) {
    set.columns.push_back(column_of(rows, index, range));
  }
  return fetched;
}

}  // namespace sluice::proxy::compat
