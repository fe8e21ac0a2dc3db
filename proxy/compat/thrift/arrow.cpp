// The numbers of fields and types are those of Arrow's Message.fbs and Schema.fbs.
#include "proxy/compat/thrift/arrow.h"

#include <algorithm>
#include <span>
#include <utility>

#include "proxy/compat/cells.h"
#include "proxy/compat/thrift/flat_buffer.h"

namespace sluice::proxy::compat {
namespace {

constexpr auto child = FlatBuffer::child;

// One column, or one part of a nested one.
class ArrowArray {
 public:
  ArrowArray(std::string name, const CellType& type, NativeTypes native)
      : name_(std::move(name)), form_(type.form), precision_(type.precision), scale_(type.scale) {
    const bool is_timestamp = form_ == Form::timestamp || form_ == Form::timestamp_ntz;
    is_hive_timestamp_ = is_timestamp && !native.timestamps;
    keeps_json_ = form_ == Form::variant;
    if (is_hive_timestamp_ || (form_ == Form::decimal && !native.decimals) ||
        (type.is_nested() && (!native.nested || type.parts.empty())) || form_ == Form::null ||
        form_ == Form::interval || form_ == Form::variant || form_ == Form::other) {
      form_ = Form::string;
    }
    if (form_ == Form::array) parts_.emplace_back("element", type.parts[0], native);
    if (form_ == Form::map) add_entries(type, native);
    if (form_ == Form::structure) {
      for (const CellType& field : type.parts) parts_.emplace_back(field.field_name, field, native);
    }
    if (has_offsets()) append_raw<std::int32_t>(offsets_, 0);
  }

  void add(std::string_view json) {
    const bool is_null = json == "null";
    set_bit(validity_, !is_null);
    nulls_ += is_null ? 1 : 0;
    if (parts_.empty()) {
      add_scalar(is_null ? std::nullopt : std::optional(keeps_json_ ? json : cell_text(json, scratch_)));
    } else if (form_ == Form::structure) {
      add_fields(is_null ? "{}" : json);
    } else if (!is_null) {
      for (Members members(json); members.next();) {
        form_ == Form::map ? parts_[0].add_entry(members) : parts_[0].add(members.value);
      }
    }
    if (has_offsets()) append_raw(offsets_, narrowed<std::int32_t>(parts_.empty() ? values_.size() : parts_[0].size_));
    ++size_;
  }

  static void describe_all(std::span<const ArrowArray> arrays, FlatBuffer& out, FlatBuffer::Place from) {
    const FlatBuffer::Place first = out.add_references(from, arrays.size());
    for (std::size_t index = 0; index < arrays.size(); ++index) arrays[index].describe(out, first + 4 * index);
  }

  struct Batch {
    std::string nodes, buffers, body;
  };
  void write(Batch& batch) const {
    append_raw<std::uint64_t>(batch.nodes, size_);
    append_raw<std::uint64_t>(batch.nodes, nulls_);
    const auto add_buffer = [&](const std::string& bytes) {
      append_raw<std::uint64_t>(batch.buffers, batch.body.size());
      append_raw<std::uint64_t>(batch.buffers, bytes.size());
      pad_to_eight(batch.body += bytes);
    };
    add_buffer(validity_);
    if (has_offsets()) add_buffer(offsets_);
    if (parts_.empty()) add_buffer(values_);
    for (const ArrowArray& part : parts_) part.write(batch);
  }

 private:
  template <typename To, typename From>
  static To narrowed(From number) {
    if (!std::in_range<To>(number)) throw BadCell();
    return static_cast<To>(number);
  }

  bool has_offsets() const {
    return form_ == Form::string || form_ == Form::binary || form_ == Form::array || form_ == Form::map;
  }

  void set_bit(std::string& bits, bool value) const {
    if (size_ % 8 == 0) bits += '\0';
    if (value) bits.back() = static_cast<char>(bits.back() | 1 << size_ % 8);
  }

  // A map is a list of structs. In JSON its keys are text, and a nested one is not JSON.
  void add_entries(const CellType& map, NativeTypes native) {
    CellType entry{.form = Form::structure, .parts = {map.parts.front(), map.parts.back()}};
    if (entry.parts[0].is_nested()) entry.parts[0] = {.form = Form::string};
    entry.parts[0].field_name = "key";
    entry.parts[1].field_name = "value";
    ArrowArray& entries = parts_.emplace_back("entries", entry, native);
    entries.is_nullable_ = entries.parts_[0].is_nullable_ = false;
  }

  void add_entry(const Members& entry) {
    set_bit(validity_, true);
    parts_[0].add(entry.key);
    parts_[1].add(entry.value);
    ++size_;
  }

  // Fields come in order, but those that are null may be left out, and two may have one name.
  void add_fields(std::string_view json) {
    auto next = parts_.begin();
    for (Members members(json); members.next();) {
      const std::string_view name = cell_text(members.key, scratch_);
      const auto is_wanted = [&](const ArrowArray& part) { return part.size_ == size_ && part.name_ == name; };
      if (next == parts_.end() || !is_wanted(*next)) next = std::ranges::find_if(parts_, is_wanted);
      if (next == parts_.end()) throw BadCell();
      (next++)->add(members.value);
    }
    for (ArrowArray& part : parts_) {
      if (part.size_ == size_) part.add("null");
    }
  }

  void add_scalar(std::optional<std::string_view> text) {
    const std::string_view number = text.value_or("0");
    switch (form_) {
      case Form::boolean: return set_bit(values_, number == "true");
      case Form::int8: return append_raw(values_, narrowed<std::int8_t>(integer_in(number)));
      case Form::int16: return append_raw(values_, narrowed<std::int16_t>(integer_in(number)));
      case Form::int32: return append_raw(values_, narrowed<std::int32_t>(integer_in(number)));
      case Form::int64: return append_raw(values_, integer_in(number));
      case Form::float32: return append_raw(values_, float_in(number));
      case Form::float64: return append_raw(values_, double_in(number));
      case Form::decimal: return append_raw(values_, unscaled_decimal_in(number, scale_));
      case Form::date: return append_raw<std::int32_t>(values_, text ? days_in(*text) : 0);
      case Form::timestamp:
      case Form::timestamp_ntz: return append_raw<std::int64_t>(values_, text ? microseconds_in(*text) : 0);
      case Form::binary: values_ += bytes_in(text.value_or("")); return;
      default:
        if (text && is_hive_timestamp_) values_ += hive_timestamp(microseconds_in(*text));
        if (text && !is_hive_timestamp_) values_ += *text;
    }
  }

  void describe(FlatBuffer& out, FlatBuffer::Place from) const {
    const auto field = [&](std::int64_t kind, std::initializer_list<std::optional<std::int64_t>> details) {
      const auto metadata = keeps_json_ ? std::optional(child) : std::nullopt;
      const auto table = out.add_table(from, {child, is_nullable_ ? 1 : 0, kind, child, std::nullopt, child, metadata});
      // Only this tells a driver that the text is a variant's.
      if (metadata) {
        const auto pair = out.add_table(out.add_references(table[6], 1), {child, child});
        out.add_text(pair[0], "Spark:DataType:SqlName");
        out.add_text(pair[1], "VARIANT");
      }
      out.add_text(table[0], name_);
      describe_all(parts_, out, table[5]);
      return out.add_table(table[3], details);
    };
    enum Kind {
      integer = 2,
      floating,
      binary,
      utf8,
      boolean,
      decimal,
      date,
      timestamp = 10,
      list = 12,
      struct_,
      map = 17
    };
    constexpr int is_signed = 1;
    constexpr int in_days = 0;
    constexpr int in_microseconds = 2;
    switch (form_) {
      case Form::boolean: field(boolean, {}); break;
      case Form::int8: field(integer, {8, is_signed}); break;
      case Form::int16: field(integer, {16, is_signed}); break;
      case Form::int32: field(integer, {32, is_signed}); break;
      case Form::int64: field(integer, {64, is_signed}); break;
      case Form::float32: field(floating, {1}); break;
      case Form::float64: field(floating, {2}); break;
      case Form::decimal: field(decimal, {precision_, scale_, 128}); break;
      case Form::binary: field(binary, {}); break;
      case Form::date: field(date, {in_days}); break;
      case Form::timestamp: out.add_text(field(timestamp, {in_microseconds, child})[1], "Etc/UTC"); break;
      case Form::timestamp_ntz: field(timestamp, {in_microseconds}); break;
      case Form::array: field(list, {}); break;
      case Form::map: field(map, {}); break;
      case Form::structure: field(struct_, {}); break;
      default: field(utf8, {});
    }
  }

  std::string name_;
  Form form_;
  int precision_;
  int scale_;
  bool is_nullable_ = true;
  bool is_hive_timestamp_ = false;
  bool keeps_json_ = false;
  std::vector<ArrowArray> parts_;

  std::size_t size_ = 0;
  std::size_t nulls_ = 0;
  std::string validity_, offsets_, values_, scratch_;
};

std::vector<ArrowArray> arrays_for(const ResultSet& rows, NativeTypes native) {
  std::vector<ArrowArray> arrays;
  arrays.reserve(rows.columns().size());
  for (const ResultColumn& column : rows.columns()) arrays.emplace_back(column.name, cell_type(column.type), native);
  return arrays;
}

enum class Header { schema = 1, batch = 3 };

// Gives where the reference to the header stands.
FlatBuffer::Place start_message(FlatBuffer& out, Header header, std::size_t body_size) {
  constexpr int version_5 = 4;
  return out.add_table(FlatBuffer::root,
                       {version_5, std::to_underlying(header), child, static_cast<std::int64_t>(body_size)})[2];
}

std::string framed(std::string_view head, std::string_view body) {
  std::string message;
  message.reserve(8 + head.size() + body.size());
  append_raw<std::int32_t>(message, -1);
  append_raw(message, static_cast<std::int32_t>(head.size()));
  message.append(head).append(body);
  return message;
}

}  // namespace

std::string arrow_schema(const ResultSet& rows, NativeTypes native) {
  FlatBuffer head;
  const auto schema = head.add_table(start_message(head, Header::schema, 0), {std::nullopt, child});
  ArrowArray::describe_all(arrays_for(rows, native), head, schema[1]);
  return framed(head.take(), "");
}

std::string arrow_batch(const ResultSet& rows, RowRange range, NativeTypes native) {
  std::vector<ArrowArray> arrays = arrays_for(rows, native);
  for (std::size_t row = range.first; row < range.end; ++row) {
    for (std::size_t column = 0; column < arrays.size(); ++column) arrays[column].add(rows.cell_json(row, column));
  }
  ArrowArray::Batch batch;
  for (const ArrowArray& array : arrays) array.write(batch);

  constexpr std::size_t pair_size = 16;
  FlatBuffer head;
  const auto table = head.add_table(start_message(head, Header::batch, batch.body.size()),
                                    {static_cast<std::int64_t>(range.end - range.first), child, child});
  head.add_vector(table[1], batch.nodes.size() / pair_size, batch.nodes);
  head.add_vector(table[2], batch.buffers.size() / pair_size, batch.buffers);
  return framed(head.take(), batch.body);
}

}  // namespace sluice::proxy::compat
