// Java's regular expressions, on ICU's engine. The two share their syntax, but Java's classes are ASCII only.
#include <unicode/regex.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <memory>

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using icu::UnicodeString;

// What follows a backslash in Java, and how ICU must have it.
constexpr std::pair<std::string_view, std::string_view> escapes[] = {
    {"d", "[0-9]"},
    {"D", "[^0-9]"},
    {"w", "[a-zA-Z0-9_]"},
    {"W", "[^a-zA-Z0-9_]"},
    {"s", R"([\x20\t-\r])"},
    {"S", R"([^\x20\t-\r])"},
    {"b", "(?:(?<![a-zA-Z0-9_])(?=[a-zA-Z0-9_])|(?<=[a-zA-Z0-9_])(?![a-zA-Z0-9_]))"},
    {"B", "(?:(?<![a-zA-Z0-9_])(?![a-zA-Z0-9_])|(?<=[a-zA-Z0-9_])(?=[a-zA-Z0-9_]))"},
    {"p{Alpha}", "[a-zA-Z]"},
    {"p{Lower}", "[a-z]"},
    {"p{Upper}", "[A-Z]"},
    {"p{Digit}", "[0-9]"},
    {"p{Alnum}", "[a-zA-Z0-9]"},
    {"p{XDigit}", "[0-9a-fA-F]"},
    {"p{Space}", R"([\x20\t-\r])"},
    {"p{Blank}", R"([\x20\t])"},
    {"p{Punct}", R"([\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e])"},
    {"p{ASCII}", R"([\x00-\x7f])"},
    {"p{Print}", R"([\x20-\x7e])"},
    {"p{Graph}", R"([\x21-\x7e])"},
    {"p{Cntrl}", R"([\x00-\x1f\x7f])"},
};

[[noreturn]] void invalid_pattern(std::string_view pattern) {
  throw SqlError("INVALID_PARAMETER_VALUE",
                 "The regular expression '" + shortened(std::string(pattern), 200) + "' is not valid.");
}

class PatternRewriter {
 public:
  explicit PatternRewriter(std::string_view pattern) : pattern_(pattern), in_{pattern} {}

  std::string for_icu() && {
    while (!in_.rest.empty()) {
      if (in_.take("\\")) {
        rewrite_escape();
      } else if (in_.take("[")) {
        ++depth_;
        out_ += in_.take("^") ? "[^" : "[";
        if (in_.take("]")) out_ += "\\]";
      } else if (depth_ > 0) {
        rewrite_in_class();
      } else {
        rewrite_plain();
      }
    }
    return std::move(out_);
  }

 private:
  void copy_through(std::string_view end) {
    const std::size_t at = in_.rest.find(end);
    const std::string_view piece = in_.rest.substr(0, at == std::string_view::npos ? at : at + end.size());
    out_ += piece;
    in_.take(piece);
  }

  void rewrite_escape() {
    for (const auto& [java, icu] : escapes) {
      if (!in_.take(java)) continue;
      out_ += icu;
      return;
    }
    if (in_.rest.empty()) invalid_pattern(pattern_);
    out_ += '\\';
    const char letter = in_.rest.front();
    if (letter == 'Q') return copy_through("\\E");
    if (letter == 'p' || letter == 'P') {
      if (in_.rest.find('}') > 4 && !in_.rest.substr(1).starts_with("{Is"))
        throw Unsupported("this \\p class in a regular expression");
      return copy_through("}");
    }
    if (in_.rest.starts_with("x{")) return copy_through("}");
    if (std::isalpha(static_cast<unsigned char>(letter)) != 0 &&
        !std::string_view("tnrfaecxuAzZGhHvVRk").contains(letter))
      invalid_pattern(pattern_);
    copy_through({&letter, 1});
  }

  void rewrite_in_class() {
    const char letter = in_.rest.front();
    if (letter == ']') --depth_;
    if (in_.rest.starts_with("--")) throw Unsupported("-- inside a class of a regular expression");
    if (folds_ascii_only_ && (letter & 0x80) != 0) throw Unsupported("(?i) with a class that is not ASCII (try (?iu))");
    if (std::string_view(":{}$").contains(letter)) out_ += '\\';
    copy_through({&letter, 1});
  }

  void rewrite_plain() {
    if (in_.rest.starts_with("(?")) read_flags(in_.rest.substr(2, in_.rest.find_first_not_of("idmsuxU-", 2) - 2));
    const char letter = in_.rest.front();
    if (letter == '{') return copy_through("}");
    if (letter == '}' || letter == ']') out_ += '\\';
    if (!dot_has_flag_ && in_.take(".")) {
      out_ += R"([^\n\r\u0085\u2028\u2029])";
    } else if (folds_ascii_only_ && (letter & 0x80) != 0) {
      const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(letter)));
      out_ += "(?-i:" + std::string(in_.rest.substr(0, length)) + ")";
      in_.rest.remove_prefix(length);
    } else {
      copy_through({&letter, 1});
    }
  }

  void read_flags(std::string_view flags) {
    dot_has_flag_ |= flags.contains('s');
    folds_ascii_only_ |= flags.contains('i') && !flags.contains('u');
    if (flags.find_first_of("dxU") != std::string_view::npos || (folds_ascii_only_ && flags.contains('u'))) {
      throw Unsupported("the flags (?" + std::string(flags) + ") in this regular expression");
    }
  }

  std::string_view pattern_;
  Scanner in_;
  std::string out_;
  int depth_ = 0;
  bool dot_has_flag_ = false;
  bool folds_ascii_only_ = false;  // As (?i) does in Java, but not in ICU.
};

std::string narrow(const UnicodeString& text) {
  std::string out;
  return text.toUTF8String(out);
}

// The search of one row: the text is argument 0 and the pattern argument 1.
class Search {
 public:
  explicit Search(A a) : arguments_(a), text_(UnicodeString::fromUTF8(a.text(0))), matcher_(matcher_for(a.text(1))) {
    const auto may_go_on = [](const void* stopped, std::int32_t) -> UBool {
      return static_cast<UBool>(!*static_cast<const std::atomic<bool>*>(stopped));
    };
    matcher_.setMatchCallback(may_go_on, &a.stopped, status_);
    matcher_.reset(text_);
  }

  void start_at(std::int32_t offset) { matcher_.region(offset, text_.length(), status_); }
  bool next() {
    const bool found = matcher_.find(status_) != 0;
    arguments_.check_stop();
    if (U_FAILURE(status_)) throw TooLarge("A regular expression needs too much memory.");
    return found;
  }
  std::int32_t start() { return matcher_.start(status_); }
  std::int32_t end() { return matcher_.end(status_); }
  std::int32_t length() const { return text_.length(); }
  std::string between(std::int32_t from, std::int32_t to) const { return narrow(text_.tempSubStringBetween(from, to)); }
  std::int64_t group_count() const { return matcher_.groupCount(); }
  std::int64_t group_named(std::string_view name) const {
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t number = matcher_.pattern().groupNumberFromName(UnicodeString::fromUTF8(name), status);
    return U_FAILURE(status) ? -1 : number;
  }
  std::string group(std::int64_t number) {
    if (number < 0 || number > group_count()) {
      throw SqlError("INVALID_PARAMETER_VALUE",
                     "The regular expression has groups 0 to " + std::to_string(group_count()) + ", and no other.");
    }
    return narrow(matcher_.group(static_cast<std::int32_t>(number), status_));
  }

 private:
  static icu::RegexMatcher& matcher_for(const std::string& pattern) {
    constexpr std::size_t most_kept = 32;
    thread_local std::map<std::string, std::unique_ptr<icu::RegexMatcher>> compiled;
    if (const auto found = compiled.find(pattern); found != compiled.end()) return *found->second;
    if (compiled.size() >= most_kept) compiled.clear();
    UErrorCode status = U_ZERO_ERROR;
    auto matcher =
        std::make_unique<icu::RegexMatcher>(UnicodeString::fromUTF8(PatternRewriter(pattern).for_icu()), 0, status);
    if (U_FAILURE(status)) invalid_pattern(pattern);
    return *(compiled[pattern] = std::move(matcher));
  }

  A arguments_;
  UnicodeString text_;
  icu::RegexMatcher& matcher_;
  UErrorCode status_ = U_ZERO_ERROR;
};

Value extract(A a) {
  Search search(a);
  return search.next() ? search.group(a.whole(2)) : "";
}

Value extract_all(A a) {
  Value::List groups;
  std::size_t bytes = 0;
  for (Search search(a); search.next();) check_size(bytes += groups.emplace_back(search.group(a.whole(2))).footprint());
  return groups;
}

void append_replacement(std::string& out, std::string_view replacement, Search& search) {
  for (Scanner in{replacement}; !in.rest.empty();) {
    if (in.take("${")) {
      const std::string_view name = in.rest.substr(0, in.rest.find('}'));
      in.take(name);
      out += search.group(in.take("}") ? search.group_named(name) : -1);
    } else if (in.take("$")) {
      // Further digits belong to the number for as long as there is such a group.
      std::int64_t number = in.digits(1, 1).value_or(-1);
      for (Scanner ahead = in; const auto digit = ahead.digits(1, 1); in = ahead) {
        if (number * 10 + *digit > search.group_count()) break;
        number = number * 10 + *digit;
      }
      out += search.group(number);
    } else {
      if (in.take("\\") && in.rest.empty())
        throw SqlError("INVALID_REGEXP_REPLACE", "The replacement ends in a backslash.");
      out += in.rest.front();
      in.rest.remove_prefix(1);
    }
    check_size(out.size());
  }
}

Value replace(A a) {
  if (a.whole(3) < 1) throw SqlError("DATATYPE_MISMATCH", "The position of regexp_replace must be above 0.");
  Search search(a);
  if (a.whole(3) > 1 && a.whole(3) > search.length()) return a[0];
  search.start_at(static_cast<std::int32_t>(a.whole(3) - 1));
  std::string out;
  std::int32_t copied = 0;
  for (; search.next(); copied = search.end()) {
    out += search.between(copied, search.start());
    append_replacement(out, a.text(2), search);
  }
  return out + search.between(copied, search.length());
}

Value split(A a) {
  Search search(a);
  Value::List pieces;
  std::int32_t copied = 0;
  while ((a.whole(2) <= 0 || std::ssize(pieces) + 1 < a.whole(2)) && search.next()) {
    if (search.end() == 0 || (a.text(1).empty() && search.end() == search.length())) continue;
    pieces.emplace_back(search.between(copied, search.start()));
    check_size(pieces.size() * sizeof(Value));
    copied = search.end();
  }
  pieces.emplace_back(search.between(copied, search.length()));
  return pieces;
}

Value position(A a) {
  Search search(a);
  return search.next() ? search.start() + 1 : 0;
}

constexpr NamedKernel kernels[] = {
    {"rlike", [](A a) -> Value { return Search(a).next(); }},
    {"regexp_extract", extract},
    {"regexp_extract_all", extract_all},
    {"regexp_replace", replace},
    {"regexp_instr", position},
    {"split", split},
};

}  // namespace

std::span<const NamedKernel> regex_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
