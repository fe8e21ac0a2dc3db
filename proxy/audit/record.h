// The fields of one audit record. The chain adds the version, number, time and signature when it writes them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sluice::proxy {

// A JSON object that is built field by field. Names are the code's own, and need no escapes.
class Fields {
 public:
  // Empty texts and lists are left out.
  Fields& text(std::string_view name, std::string_view value);
  // A text past `bytes` is cut, and the field `<name>_bytes` gives its whole size.
  Fields& text(std::string_view name, std::string_view value, std::size_t bytes);
  Fields& list(std::string_view name, std::span<const std::string> values);
  Fields& objects(std::string_view name, std::span<const Fields> values);
  Fields& number(std::string_view name, std::uint64_t value);
  Fields& flag(std::string_view name, bool value);
  Fields& json(std::string_view name, std::string_view value);

  // Without the braces.
  const std::string& members() const { return members_; }
  std::string object() const { return '{' + members_ + '}'; }

 private:
  std::string& start(std::string_view name);

  std::string members_;
};

class Record : public Fields {
 public:
  // Records about the same statement share an id.
  Record(std::string_view event, std::string_view id);
  explicit Record(std::string_view event);
};

std::string new_record_id();

}  // namespace sluice::proxy
