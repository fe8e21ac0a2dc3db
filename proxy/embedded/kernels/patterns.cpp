// Timestamps to and from text, by Java's pattern letters.
#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "grammar/text.h"
#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;

constexpr std::array<std::string_view, 12> month_names{"January",   "February", "March",    "April",
                                                       "May",       "June",     "July",     "August",
                                                       "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> day_names{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                    "Friday", "Saturday", "Sunday"};

// A run of one letter, or else literal text.
struct Piece {
  char letter = 0;
  std::size_t count = 0;
  std::string text;

  bool is_number() const { return std::string_view("ydDHhkKmsS").contains(letter) || (letter == 'M' && count <= 2); }
};

// Errors in the pattern are not SqlErrors, so that try_to_timestamp does not turn them into NULL.
Piece read_letters(Scanner& in) {
  const std::map<char, std::size_t> longest{
      {'y', 6}, {'M', 4}, {'L', 4}, {'d', 2}, {'D', 3}, {'E', 4}, {'H', 2}, {'h', 2}, {'k', 2}, {'K', 2}, {'m', 2},
      {'s', 2}, {'S', 9}, {'a', 1}, {'Q', 4}, {'q', 2}, {'X', 3}, {'x', 3}, {'Z', 3}, {'z', 3}, {'[', 1}, {']', 1}};
  const char letter = in.rest.front();
  const std::string_view run = in.rest.substr(0, in.rest.find_first_not_of(letter));
  if (!longest.contains(letter) || run.size() > longest.at(letter)) {
    throw Unsupported("'" + std::string(run.substr(0, 20)) + "' in a datetime pattern (years are yyyy, and days dd)");
  }
  in.take(run);
  return {letter == 'L' ? 'M' : letter, run.size()};
}

const std::vector<Piece>& pieces_of(const std::string& pattern) {
  thread_local std::string last_pattern;
  thread_local std::vector<Piece> last_pieces;
  if (pattern == last_pattern) return last_pieces;
  std::vector<Piece> pieces;
  bool in_quotes = false;
  for (Scanner in{pattern}; !in.rest.empty();) {
    const char next = in.rest.front();
    if (!in.rest.starts_with("''") && in.take("'")) {
      in_quotes = !in_quotes;
    } else if (!in_quotes &&
               (std::isalpha(static_cast<unsigned char>(next)) != 0 || std::string_view("[]{}#").contains(next))) {
      pieces.push_back(read_letters(in));
    } else {
      pieces.push_back({.text = std::string(1, next)});
      in.rest.remove_prefix(next == '\'' ? 2 : 1);
    }
  }
  if (in_quotes) throw Unsupported("a datetime pattern with an open quote");
  bool is_optional = false;
  for (const Piece& piece : pieces) {
    if ((piece.letter == '[' || piece.letter == ']') &&
        std::exchange(is_optional, !is_optional) == (piece.letter == '['))
      throw Unsupported("nested or unopened brackets in a datetime pattern");
  }
  last_pattern = pattern;
  return last_pieces = std::move(pieces);
}

std::string_view abbreviated(std::string_view name, const Piece& piece) {
  return piece.count == 4 ? name : name.substr(0, 3);
}

std::string format_piece(const Piece& piece, const Civil& civil, std::int64_t date) {
  const auto number = [&](std::int64_t value) { return padded(value, piece.count); };
  switch (piece.letter) {
    case 'y':
      if (civil.year < 1 || civil.year > 9999) throw Unsupported("formatting a year outside 1 to 9999");
      return number(piece.count == 2 ? civil.year % 100 : civil.year);
    case 'M':
      return piece.is_number()
                 ? number(civil.month)
                 : std::string(abbreviated(month_names[static_cast<std::size_t>(civil.month - 1)], piece));
    case 'd': return number(civil.day);
    case 'D': return number(date - date_of(*timestamp_of({civil.year})) + 1);
    case 'E': return std::string(abbreviated(day_names[static_cast<std::size_t>(weekday_of(date))], piece));
    case 'H': return number(civil.hour);
    case 'h': return number((civil.hour + 11) % 12 + 1);
    case 'k': return number((civil.hour + 23) % 24 + 1);
    case 'K': return number(civil.hour % 12);
    case 'm': return number(civil.minute);
    case 's': return number(civil.second);
    case 'S': return padded(civil.micros * 1000, 9).substr(0, piece.count);
    case 'a': return civil.hour < 12 ? "AM" : "PM";
    case 'Q':
    case 'q': {
      constexpr std::array<std::string_view, 4> ordinals{"1st", "2nd", "3rd", "4th"};
      const std::int64_t quarter = (civil.month + 2) / 3;
      if (piece.count == 4) return std::string(ordinals[static_cast<std::size_t>(quarter - 1)]) + " quarter";
      return piece.count == 3 ? "Q" + std::to_string(quarter) : number(quarter);
    }
    case 'X': return "Z";
    case 'x': return piece.count == 1 ? "+00" : piece.count == 2 ? "+0000" : "+00:00";
    case 'Z': return "+0000";
    case 'z': return "UTC";
    default: return piece.text;
  }
}

Value date_format(A a) {
  const Civil civil = civil_of(a.whole(0));
  return joined(pieces_of(a.text(1)), "",
                [&](const Piece& piece) { return format_piece(piece, civil, date_of(a.whole(0))); });
}

bool take_in_any_case(Scanner& in, std::string_view word) {
  const std::string_view front = in.rest.substr(0, word.size());
  return sql::ascii_upper_case(front) == sql::ascii_upper_case(word) && in.take(front);
}

std::optional<std::int64_t> parse_offset(Scanner& in, const Piece& piece) {
  if (piece.letter == 'X' && take_in_any_case(in, "Z")) return 0;
  const bool negative = in.take("-");
  const auto hours = negative || in.take("+") ? in.digits(2, 2) : std::nullopt;
  if (!hours || (piece.count == 3 && piece.letter != 'Z' && !in.take(":"))) return std::nullopt;
  auto minutes = in.digits(2, 2);
  if (!minutes && piece.count == 1 && piece.letter != 'Z') minutes = 0;
  if (!minutes || *minutes > 59 || *hours * 60 + *minutes > 18 * 60) return std::nullopt;
  return (negative ? -1 : 1) * (*hours * 60 + *minutes) * size_of(Unit::minute);
}

std::optional<std::int64_t> parse_piece(Scanner& in, const Piece& piece) {
  constexpr std::size_t widest = 9;
  if (piece.letter == 0) return take_in_any_case(in, piece.text) ? std::optional(0) : std::nullopt;
  if (piece.letter == 'S') return Scanner(in).digits(1, 1) ? std::optional(in.fraction(piece.count)) : std::nullopt;
  if (piece.letter == 'y' && piece.count == 2)
    return in.digits(2, 2).transform([](std::int64_t year) { return 2000 + year; });
  if (piece.letter == 'D') return in.digits(piece.count, piece.count == 1 ? widest : 3);
  if (piece.is_number()) return in.digits(piece.count, piece.count % 2 == 1 && piece.count < 4 ? widest : piece.count);
  if (piece.letter == 'a')
    return take_in_any_case(in, "AM") ? 0 : take_in_any_case(in, "PM") ? std::optional(12) : std::nullopt;
  if (std::string_view("XxZ").contains(piece.letter)) return parse_offset(in, piece);
  // Most other short names of zones mean several.
  if (piece.letter == 'z' && (in.rest == "UTC" || in.rest == "GMT" || in.rest == "Z"))
    return in.take(in.rest) ? std::optional(0) : std::nullopt;
  if (piece.letter != 'M') throw Unsupported(std::string("reading '") + piece.letter + "' of a datetime pattern");
  const auto month = std::ranges::find_if(
      month_names, [&](std::string_view name) { return take_in_any_case(in, abbreviated(name, piece)); });
  return month == month_names.end() ? std::nullopt : std::optional(month - month_names.begin() + 1);
}

std::optional<std::int64_t> parse_by(std::string_view text, const std::vector<Piece>& pieces, bool apply_offset) {
  const auto runs_on = [](const Piece& one, const Piece& next) {
    return one.is_number() && one.count == 1 && next.is_number();
  };
  if (std::ranges::adjacent_find(pieces, runs_on) != pieces.end())
    throw Unsupported("a datetime pattern whose numbers run together without fixed widths");
  std::map<char, std::int64_t> fields;
  Scanner in{text};
  std::optional<std::pair<Scanner, decltype(fields)>> before_optional;
  bool skips = false;
  for (const Piece& piece : pieces) {
    if (piece.letter == '[') {
      before_optional.emplace(in, fields);
    } else if (piece.letter == ']') {
      before_optional.reset();
      skips = false;
    } else if (!skips) {
      const auto value = parse_piece(in, piece);
      if (value && fields.emplace(piece.letter, *value).first->second == *value) continue;
      if (!before_optional) return std::nullopt;
      std::tie(in, fields) = *before_optional;
      skips = true;
    }
  }
  const auto field = [&](char letter, std::int64_t otherwise) {
    return fields.contains(letter) ? fields.at(letter) : otherwise;
  };
  if (fields.contains('k') || (fields.contains('D') && (fields.contains('M') || fields.contains('d'))))
    throw Unsupported("reading this datetime pattern");
  if (!in.rest.empty() || field('h', 1) < 1 || field('h', 1) > 12 || field('K', 0) > 11) return std::nullopt;
  const std::int64_t hour = field('H', field('h', field('K', 0)) % 12 + field('a', 0));
  if (field('a', hour / 12 * 12) != hour / 12 * 12) return std::nullopt;
  const auto start =
      timestamp_of({field('y', 1970), field('M', 1), field('d', 1), hour, field('m', 0), field('s', 0), field('S', 0)});
  if (!start || field('D', 1) < 1 || field('D', 1) > 337 + days_in_month(field('y', 1970), 2)) return std::nullopt;
  return *start + (field('D', 1) - 1) * micros_per_day - (apply_offset ? field('X', field('x', field('Z', 0))) : 0);
}

Value to_timestamp(A a) {
  const auto timestamp = parse_by(a.text(0), pieces_of(a.text(1)), a.result.is(Kind::timestamp));
  if (!timestamp) {
    throw SqlError("CANNOT_PARSE_TIMESTAMP", "A text does not fit the pattern '" + shortened(a.text(1), 200) +
                                                 "'. Use `try_to_timestamp` to get NULL instead.");
  }
  return *timestamp;
}

constexpr NamedKernel kernels[] = {{"date_format", date_format}, {"to_timestamp", to_timestamp}};

}  // namespace

std::span<const NamedKernel> pattern_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
