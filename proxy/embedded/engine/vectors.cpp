#include "proxy/embedded/engine/vectors.h"

#include <cstring>

namespace sluice::proxy::embedded {
namespace {

using namespace duck;

TypeId id_of(const Type& type) {
  using enum TypeId;
  // In the order of Kind.
  constexpr std::array ids{integer, boolean, tinyint,   smallint,  integer, bigint, decimal, float_, double_, varchar,
                           blob,    date,    timestamp, timestamp, integer, bigint, varchar, list,   list,    struct_};
  return ids[static_cast<std::size_t>(type.kind)];
}

// Zero if it is not held as a whole number.
int whole_bytes(TypeId id, int precision) {
  switch (id) {
    case TypeId::boolean:
    case TypeId::tinyint: return 1;
    case TypeId::smallint: return 2;
    case TypeId::integer:
    case TypeId::date: return 4;
    case TypeId::bigint:
    case TypeId::timestamp: return 8;
    case TypeId::decimal: return precision <= 4 ? 2 : precision <= 9 ? 4 : precision <= 18 ? 8 : 16;
    default: return 0;
  }
}

// DuckDB aligns 128-bit numbers to 8 bytes only, hence memcpy.
template <typename T>
T load(const void* data, Index row) {
  T item;
  std::memcpy(&item, static_cast<const char*>(data) + row * sizeof(T), sizeof(T));
  return item;
}

template <typename T, typename From>
void store(void* data, Index row, From value) {
  const auto item = static_cast<T>(value);
  std::memcpy(static_cast<char*>(data) + row * sizeof(T), &item, sizeof(T));
}

void write_scalar(Vector* vector, void* data, const Type& type, Index row, const Value& value) {
  switch (whole_bytes(id_of(type), type.precision)) {
    case 1: return store<std::int8_t>(data, row, value.wide());
    case 2: return store<std::int16_t>(data, row, value.wide());
    case 4: return store<std::int32_t>(data, row, value.wide());
    case 8: return store<std::int64_t>(data, row, value.wide());
    case 16: return store<Int128>(data, row, value.wide());
    default: break;
  }
  if (type.is(Kind::float_)) return store<float>(data, row, value.real());
  if (type.is(Kind::double_)) return store<double>(data, row, value.real());
  duckdb_vector_assign_string_element_len(vector, row, value.text().data(), value.text().size());
}

}  // namespace

OwnedType logical_type_of(const Type& type) {
  if (type.is(Kind::decimal)) {
    return OwnedType(
        duckdb_create_decimal_type(static_cast<std::uint8_t>(type.precision), static_cast<std::uint8_t>(type.scale)));
  }
  if (!type.is_nested()) return OwnedType(duckdb_create_logical_type(id_of(type)));
  if (!type.is(Kind::struct_)) return OwnedType(duckdb_create_list_type(logical_type_of(type.element()).get()));
  const std::size_t count = type.children.size();
  std::vector<OwnedType> owned(count);
  std::vector<std::string> names(count);
  std::vector<LogicalType*> fields;
  std::vector<const char*> name_pointers;
  for (std::size_t i = 0; i < count; ++i) {
    owned[i] = logical_type_of(type.children[i]);
    names[i] = "f" + std::to_string(i);
    fields.push_back(owned[i].get());
    name_pointers.push_back(names[i].c_str());
  }
  return OwnedType(duckdb_create_struct_type(fields.data(), name_pointers.data(), count));
}

VectorReader::VectorReader(Vector* vector, const Type& type)
    : data_(duckdb_vector_get_data(vector)), validity_(duckdb_vector_get_validity(vector)) {
  const OwnedType actual(duckdb_vector_get_column_type(vector));
  id_ = duckdb_get_type_id(actual.get());
  if (type.is(Kind::null)) id_ = TypeId::null;
  if (id_ == TypeId::null) return;
  if (id_ != id_of(type) || (id_ == TypeId::decimal && duckdb_decimal_scale(actual.get()) != type.scale) ||
      (id_ == TypeId::struct_ && duckdb_struct_type_child_count(actual.get()) != type.children.size())) {
    throw Unsupported("this use of the type " + name_of(type));
  }
  whole_bytes_ = whole_bytes(id_, id_ == TypeId::decimal ? duckdb_decimal_width(actual.get()) : 0);
  for (const Type& child : type.children) {
    children_.emplace_back(id_ == TypeId::list ? duckdb_list_vector_get_child(vector)
                                               : duckdb_struct_vector_get_child(vector, children_.size()),
                           child);
  }
}

Value VectorReader::at(Index row) const {
  if (id_ == TypeId::null || (validity_ != nullptr && (validity_[row / 64] >> (row % 64) & 1) == 0)) return {};
  switch (whole_bytes_) {
    case 1: return load<std::int8_t>(data_, row);
    case 2: return load<std::int16_t>(data_, row);
    case 4: return load<std::int32_t>(data_, row);
    case 8: return load<std::int64_t>(data_, row);
    case 16: return load<Int128>(data_, row);
    default: break;
  }
  if (id_ == TypeId::float_) return load<float>(data_, row);
  if (id_ == TypeId::double_) return load<double>(data_, row);
  if (children_.empty()) {
    auto text = load<String>(data_, row);
    return std::string_view(duckdb_string_t_data(&text), duckdb_string_t_length(text));
  }
  Value::List items;
  if (id_ == TypeId::list) {
    const auto [offset, length] = load<ListEntry>(data_, row);
    check_size(Int128{length} * sizeof(Value));
    items.reserve(length);
    for (Index i = 0; i < length; ++i) items.push_back(children_.front().at(offset + i));
  } else {
    for (const VectorReader& field : children_) items.push_back(field.at(row));
  }
  return items;
}

void write_vector(Vector* vector, const Type& type, std::span<const Value* const> values) {
  static const Value null;
  void* const data = duckdb_vector_get_data(vector);
  duckdb_vector_ensure_validity_writable(vector);
  std::uint64_t* const validity = duckdb_vector_get_validity(vector);
  std::vector<std::vector<const Value*>> children(type.children.size());
  for (Index row = 0; row < values.size(); ++row) {
    const Value& value = *values[row];
    duckdb_validity_set_row_validity(validity, row, !value.is_null());
    if (type.is(Kind::struct_)) {
      for (std::size_t i = 0; i < children.size(); ++i)
        children[i].push_back(value.is_null() ? &null : &value.items().at(i));
    } else if (type.is_nested()) {
      store<ListEntry>(data, row, ListEntry{children[0].size(), value.is_null() ? 0 : value.items().size()});
      if (value.is_null()) continue;
      for (const Value& item : value.items()) children[0].push_back(&item);
    } else if (!value.is_null()) {
      write_scalar(vector, data, type, row, value);
    }
  }
  if (type.is(Kind::struct_)) {
    for (std::size_t i = 0; i < children.size(); ++i)
      write_vector(duckdb_struct_vector_get_child(vector, i), type.children[i], children[i]);
  } else if (type.is_nested()) {
    if (duckdb_list_vector_reserve(vector, children[0].size()) != State::success) throw std::bad_alloc();
    duckdb_list_vector_set_size(vector, children[0].size());
    write_vector(duckdb_list_vector_get_child(vector), type.element(), children[0]);
  }
}

}  // namespace sluice::proxy::embedded
