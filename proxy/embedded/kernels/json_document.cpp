#include "proxy/embedded/kernels/json_document.h"

#include <unicode/unistr.h>

#include <cmath>

#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using Shape = Json::Shape;
constexpr int max_depth = 1'000;

class Reader {
 public:
  explicit Reader(std::string_view text) : in_{text} {}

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
    if (word == "NaN" || word.ends_with("Infinity") || word.ends_with("INF"))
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
    return take(is_object ? "}" : "]");
  }

  bool read_string(std::string& out) {
    const std::string_view quote = in_.rest.substr(0, 1);
    if (!in_.take("\"") && !in_.take("'")) return false;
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
      out += is_escape ? meant[escaped.find(in_.rest.front())] : in_.rest.front();
      in_.rest.remove_prefix(1);
    }
    return true;
  }

  Scanner in_;
  std::int64_t values_ = 0;
};

void append_compact(std::string& out, const Json& json) {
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
    append_compact(out, item);
  }
  out += json.source.back();
}

}  // namespace

std::optional<Json> read_json(std::string_view text) {
  Json json;
  return Reader(text).read(json, 0) ? std::optional(std::move(json)) : std::nullopt;
}

std::string compact(const Json& json) {
  std::string out;
  append_compact(out, json);
  return out;
}

}  // namespace sluice::proxy::embedded
