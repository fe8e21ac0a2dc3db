// Writes the FlatBuffers that head Arrow's messages. A reference must point forwards, so a parent is written first
// and each child is told where the reference to it stands. Every field gets eight bytes, which aligns any of them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::proxy::compat {

static_assert(std::endian::native == std::endian::little);

template <typename T>
void append_raw(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

inline void pad_to_eight(std::string& out) { out.resize((out.size() + 7) / 8 * 8); }

class FlatBuffer {
 public:
  using Place = std::size_t;
  static constexpr Place root = 0;
  // In place of a field's value: it is a reference, which a child will fill in.
  static constexpr std::int64_t child = 0;

  struct Table {
    Place first;
    Place operator[](std::size_t field) const { return first + 8 * field; }
  };

  Table add_table(Place from, std::initializer_list<std::optional<std::int64_t>> fields) {
    pad_to_eight(bytes_);
    const Place layout = bytes_.size();
    append_raw(bytes_, static_cast<std::uint16_t>(4 + 2 * fields.size()));
    append_raw(bytes_, static_cast<std::uint16_t>(8 + 8 * fields.size()));
    for (std::uint16_t offset = 0; const auto& field : fields) {
      offset += 8;
      append_raw<std::uint16_t>(bytes_, field ? offset : 0);
    }
    pad_to_eight(bytes_);
    refer_here(from);
    append_raw(bytes_, static_cast<std::int64_t>(bytes_.size() - layout));
    const Table table{bytes_.size()};
    for (const auto& field : fields) append_raw(bytes_, field.value_or(0));
    return table;
  }

  // A vector of structs, or a string.
  Place add_vector(Place from, std::size_t count, std::string_view elements) {
    pad_to_eight(bytes_);
    append_raw<std::uint32_t>(bytes_, 0);
    refer_here(from);
    append_raw(bytes_, static_cast<std::uint32_t>(count));
    const Place first = bytes_.size();
    bytes_.append(elements).push_back('\0');
    return first;
  }
  void add_text(Place from, std::string_view text) { add_vector(from, text.size(), text); }
  // The references stand four bytes apart.
  Place add_references(Place from, std::size_t count) { return add_vector(from, count, std::string(4 * count, '\0')); }

  std::string take() {
    pad_to_eight(bytes_);
    return std::move(bytes_);
  }

 private:
  void refer_here(Place from) {
    const auto distance = static_cast<std::uint32_t>(bytes_.size() - from);
    std::memcpy(&bytes_[from], &distance, sizeof(distance));
  }

  std::string bytes_ = std::string(4, '\0');
};

}  // namespace sluice::proxy::compat
