#include "proxy/embedded/values/json_document.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"
#include "proxy/embedded/values/variant.h"

namespace sluice::proxy::embedded {
namespace {

using Shape = Json::Shape;
constexpr int max_depth = 1'000;

class Reader {
 public:
  Reader(std::string_view text, JsonDialect dialect) : in_{text}, is_strict_(dialect == JsonDialect::variant) {}

  bool read(Json& json, int depth) {
    skip_spaces();
    check_size(Int128{++values_} * sizeof(Json));
    const std::string_view start = in_.rest;
    const bool is_valid = depth <= max_depth && read_bare(json, depth);
    json.source = start.substr(0, start.size() - in_.rest.size());
    return is_valid;
  }

 private:
  void skip_spaces() { in_.take(in_.rest.substr(0, in_.rest.find_first_not_of(" \t\r\n"))); }
  bool take(std::string_view mark) {
    skip_spaces();
    return in_.take(mark);
  }

  bool read_bare(Json& json, int depth) {
    if (in_.take("[") || in_.take("{")) return read_items(json, depth);
    if (in_.rest.starts_with('"') || in_.rest.starts_with('\'')) {
      json.shape = Shape::string;
      return read_string(json.text);
    }
    const std::string_view word = in_.rest.substr(0, in_.rest.find_first_of(depth == 0 ? " \t\r\n" : " \t\r\n,]}"));
    in_.take(word);
    if (!is_strict_ && (word == "NaN" || word.ends_with("Infinity") || word.ends_with("INF")))
      throw Unsupported("NaN or Infinity in JSON");
    if (word == "true" || word == "false") json.shape = Shape::boolean;
    if (word == "null" || json.shape == Shape::boolean) return true;
    json.shape = word.find_first_of(".eE") == std::string_view::npos ? Shape::integer : Shape::real;
    Scanner number{word};
    number.take("-");
    const auto take_digits = [&] {
      const std::string_view run = number.rest.substr(0, number.rest.find_first_not_of("0123456789"));
      return !run.empty() && number.take(run);
    };
    if (!(number.take("0") || take_digits()) || (number.take(".") && !take_digits())) return false;
    return number.rest.empty() || ((number.take("e") || number.take("E")) && parse_integer(number.rest));
  }

  bool read_items(Json& json, int depth) {
    const bool is_object = *(in_.rest.data() - 1) == '{';
    json.shape = is_object ? Shape::object : Shape::array;
    if (take(is_object ? "}" : "]")) return true;
    do {
      Json& item = json.items.emplace_back();
      skip_spaces();
      if ((is_object && !(read_string(item.key) && take(":"))) || !read(item, depth + 1)) return false;
    } while (take(","));
    return take(is_object ? "}" : "]") && (!is_object || !is_strict_ || sort_members(json.items));
  }

  // In Java's order of strings. False if a key stands twice.
  static bool sort_members(std::vector<Json>& members) {
    std::ranges::sort(members, {}, [](const Json& member) { return icu::UnicodeString::fromUTF8(member.key); });
    return std::ranges::adjacent_find(members, {}, &Json::key) == members.end();
  }

  bool read_string(std::string& out) {
    const std::string_view quote = in_.rest.substr(0, 1);
    if (!in_.take("\"") && (is_strict_ || !in_.take("'"))) return false;
    while (!in_.take(quote)) {
      icu::UnicodeString units;
      while (in_.take("\\u")) {
        const auto bytes = from_hex(in_.rest.substr(0, 4));
        if (in_.rest.size() < 4 || !bytes) return false;
        units += static_cast<char16_t>(static_cast<unsigned char>((*bytes)[0]) * 256 +
                                       static_cast<unsigned char>((*bytes)[1]));
        in_.rest.remove_prefix(4);
      }
      if (units.length() > 0) {
        units.toUTF8String(out);
        continue;
      }
      constexpr std::string_view escaped = "\"'\\/bfnrt", meant = "\"'\\/\b\f\n\r\t";
      const bool is_escape = in_.take("\\");
      if (in_.rest.empty() || (is_escape && !escaped.contains(in_.rest.front()))) return false;
      if (is_strict_ && (static_cast<unsigned char>(in_.rest.front()) < ' ' || (is_escape && in_.rest.front() == '\'')))
        return false;
      out += is_escape ? meant[escaped.find(in_.rest.front())] : in_.rest.front();
      in_.rest.remove_prefix(1);
    }
    return true;
  }

  Scanner in_;
  bool is_strict_;
  std::int64_t values_ = 0;
};

void append_compact(std::string& out, const Json& json, JsonDialect dialect) {
  if (dialect == JsonDialect::variant && (json.shape == Shape::integer || json.shape == Shape::real)) {
    const auto [number, type] = variant_scalar(json);
    return append_json(out, number, type, JsonStyle::to_json);
  }
  if (json.shape == Shape::string) return append_json(out, json.text, Kind::string, JsonStyle::to_json);
  if (json.shape == Shape::real) return append_json(out, *parse_double(json.source), Kind::double_, JsonStyle::to_json);
  if (json.shape < Shape::array) {
    out += json.source == "-0" ? "0" : json.source;
    return;
  }
  out += json.source.front();
  for (const Json& item : json.items) {
    if (&item != json.items.data()) out += ',';
    if (json.shape == Shape::object) {
      append_json(out, item.key, Kind::string, JsonStyle::to_json);
      out += ':';
    }
    append_compact(out, item, dialect);
  }
  out += json.source.back();
}

}  // namespace

std::optional<Json> read_json(std::string_view text, JsonDialect dialect) {
  Json json;
  return Reader(text, dialect).read(json, 0) ? std::optional(std::move(json)) : std::nullopt;
}

std::string compact(const Json& json, JsonDialect dialect) {
  std::string out;
  append_compact(out, json, dialect);
  return out;
}

std::optional<std::vector<JsonStep>> read_json_path(std::string_view text, JsonDialect dialect) {
  Scanner in{text};
  if (!in.take("$")) return std::nullopt;
  std::vector<JsonStep> path;
  while (!in.rest.empty()) {
    const auto until = [&](char kind, std::string_view ends) {
      path.push_back({kind, in.rest.substr(0, in.rest.find_first_of(ends))});
      return !path.back().text.empty() && in.take(path.back().text);
    };
    if (in.take("[*]")) {
      path.push_back({'*'});
    } else if (dialect == JsonDialect::variant && in.take("[\"")) {
      if (!until('k', "\"") || !in.take("\"]")) return std::nullopt;
    } else if (!(in.take("['")  ? until('k', "'") && in.take("']")
                 : in.take("[") ? until('i', "]") && in.take("]")
                                : in.take(".") && until('k', ".["))) {
      return std::nullopt;
    }
  }
  return path;
}

}  // namespace sluice::proxy::embedded
