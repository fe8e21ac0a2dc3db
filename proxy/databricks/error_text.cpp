#include "proxy/databricks/error_text.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "grammar/text.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::databricks {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t max_message_bytes = 2'000;
constexpr std::string_view hidden = "<hidden>";

// What Spark's own advice quotes: the names of types, and of the functions that it recommends.
constexpr std::string_view vocabulary =
    "array bigint binary boolean char date decimal double float int integral interval map numeric smallint string "
    "struct timestamp timestamp_ntz tinyint varchar variant void year month day hour minute second to or and not null "
    "as true false cast try_cast any_value";

struct Advice {
  std::string_view error_class, sentence;
};
constexpr auto advice_on_data = std::to_array<Advice>({
    {"CAST_INVALID_INPUT", "A value cannot be cast to the type that is needed. try_cast gives NULL for such values."},
    {"CAST_OVERFLOW", "A value is too large for the type that it is cast to. Use a wider type, or try_cast."},
    {"NUMERIC_VALUE_OUT_OF_RANGE", "A number does not fit its DECIMAL type. Use a wider type, or try_cast."},
    {"ARITHMETIC_OVERFLOW", "A result is too large for its type. Cast the operands to BIGINT or DECIMAL."},
    {"DIVIDE_BY_ZERO", "Division by zero. try_divide gives NULL there."},
    {"REMAINDER_BY_ZERO", "Remainder by zero. try_mod gives NULL there."},
    {"CANNOT_PARSE_TIMESTAMP", "A text does not fit the date or time format. try_to_timestamp gives NULL for it."},
    {"INVALID_ARRAY_INDEX", "An array index is out of bounds. get and try_element_at give NULL there."},
    {"INVALID_PARAMETER_VALUE", "A function was given a value that it does not accept for this parameter."},
    {"USER_RAISED_EXCEPTION", "The statement raised an error of its own, whose text is withheld."},
    {"SCALAR_SUBQUERY_TOO_MANY_ROWS", "A subquery that is used as a value returned more than one row."},
});

bool is_word_byte(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_word_byte)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_word_byte);
    words.push_back(sql::lower_case({at, end}));
    at = end;
  }
  return words;
}

// The first [CLASS_NAME] or [CLASS.SUBCLASS].
std::string_view error_class_in(std::string_view message) {
  const std::size_t open = message.find('[');
  if (open == npos) return {};
  const std::size_t close = message.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.", open + 1);
  // Further in, it could be a cell's value.
  const bool leads = open == 0 || message.substr(0, open).ends_with("Exception: ");
  return leads && close != npos && message[close] == ']' ? message.substr(open + 1, close - open - 1) : "";
}

std::string_view state_in(std::string_view message) {
  constexpr std::string_view label = "SQLSTATE: ";
  const std::size_t at = message.rfind(label, message.find("\n== "));
  return at == npos ? "" : message.substr(at + label.size(), 5);
}

// An error that arises while rows are read may quote one in any way, so it is told in Sluice's words.
std::optional<std::string_view> data_error(std::string_view message, std::string_view error_class,
                                           std::string_view state) {
  for (const Advice& advice : advice_on_data) {
    if (error_class.starts_with(advice.error_class)) return advice.sentence;
  }
  // These classes of SQLSTATE arise before any row is read, or concern the service.
  static constexpr auto harmless = std::to_array<std::string_view>({"", "08", "0A", "28", "42", "53", "54", "57"});
  const bool is_crash = error_class.empty() && (message.contains("Exception") || message.contains("Job aborted"));
  if (!is_crash && std::ranges::contains(harmless, state.substr(0, 2))) return std::nullopt;
  return "It failed while running. Databricks' own words are withheld, since they may quote a row.";
}

// Up to the echo of the SQL, the plan, the stack trace or the names that Spark suggests.
std::string_view prose_of(std::string_view message) {
  for (const std::string_view tail : {"\n", "SQLSTATE: ", "; line ", "== SQL", "Did you mean", "did you mean",
                                      "given input columns", "Available columns"}) {
    message = message.substr(0, message.find(tail));
  }
  return message;
}

// The length of the URL or absolute path that the text starts with.
std::size_t location_length(std::string_view rest) {
  const std::size_t scheme = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+");
  if (scheme == npos) return 0;
  const bool is_url = scheme > 0 && (rest.substr(scheme).starts_with(":/") || rest.starts_with("jdbc:"));
  const std::size_t second_slash = rest.substr(0, 64).find_first_of("/ ()", 1);
  const bool is_path = rest.size() > 1 && rest[0] == '/' && std::isalpha(static_cast<unsigned char>(rest[1])) != 0 &&
                       second_slash != npos && rest[second_slash] == '/';
  return is_url || is_path ? std::min(rest.find_first_of(" \t\r\n,;])'\"`"), rest.size()) : 0;
}

}  // namespace

std::string without_locations(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const bool starts_word = at == 0 || (!is_word_byte(text[at - 1]) && text[at - 1] != '+');
    std::size_t length = starts_word ? location_length(text.substr(at)) : 0;
    if (length == 0) {
      out += text[at++];
      continue;
    }
    // A plan lists paths in brackets, where they may hold spaces.
    if (at > 0 && text[at - 1] == '[') length = std::min(text.find_first_of("]\n", at), text.size()) - at;
    out += hidden;
    at += length;
  }
  return out;
}

ErrorFilter::ErrorFilter(std::string_view sql, std::span<const policy::Parameter> parameters) {
  const auto learn = [&](std::string_view text) {
    for (std::string& word : words_of(text)) words_.insert(std::move(word));
  };
  learn(sql);
  learn(vocabulary);
  for (const auto& parameter : parameters) {
    if (parameter.value.value_or("").empty()) continue;
    if (parameter.secret) {
      secrets_.push_back(*parameter.value);
    } else {
      learn(*parameter.value);
    }
  }
}

bool ErrorFilter::knows(std::string_view text) const {
  return std::ranges::all_of(words_of(text), [&](const std::string& word) { return words_.contains(word); });
}

std::string ErrorFilter::without_unknown_quotes(std::string_view text, bool quotes_pair_up) const {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const char quote = text[at];
    if (!std::string_view("`'\"").contains(quote) || (quote == '\'' && at > 0 && is_word_byte(text[at - 1]))) {
      out += text[at++];
      continue;
    }
    const std::size_t close = text.find(quote, at + 1);
    std::string inside(text.substr(at + 1, close - at - 1));
    // A type's digits, as in "DECIMAL(10,2)", are in no statement.
    if (quote == '"' && inside.contains("DECIMAL(")) std::erase_if(inside, is_digit);
    if (close != npos && knows(inside)) {
      out += text.substr(at, close + 1 - at);
      at = close + 1;
      continue;
    }
    out += hidden;
    // Free text may leave a quote bare inside a value, so there the value is taken to run to the last one.
    const std::size_t end = quotes_pair_up || close == npos ? close : text.rfind(quote);
    at = end == npos ? text.size() : end + 1;
  }
  return out;
}

// Unquoted names: main.hr.salaries, ssn#12, ada@example.com.
std::string ErrorFilter::without_unknown_names(std::string_view text) const {
  constexpr std::string_view joiners = ".#@-";
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && (is_word_byte(text[end]) || (end > at && joiners.contains(text[end]) &&
                                                             end + 1 < text.size() && is_word_byte(text[end + 1])))) {
      ++end;
    }
    const std::string_view token = text.substr(at, std::max<std::size_t>(end - at, 1));
    const bool is_name = token.size() > 3 && token.find_first_of(".#@") != npos;
    out += is_name && !knows(token) ? hidden : token;
    at += token.size();
  }
  return out;
}

std::string ErrorFilter::clean(std::string_view message, std::string_view sql_state) const {
  std::string text = boost::trim_copy(std::string(message));
  boost::replace_all(text, ":\n", ": ");  // The sentence goes on.
  for (const std::string& secret : secrets_) boost::replace_all(text, secret, "***");
  const std::string_view error_class = error_class_in(text);
  if (sql_state.empty()) sql_state = state_in(text);

  std::string out = error_class.empty() ? "" : '[' + std::string(error_class) + "] ";
  if (const auto own_words = data_error(text, error_class, sql_state)) {
    out += *own_words;
  } else {
    const std::size_t start = error_class.empty() ? 0 : text.find(']') + 1;
    const std::string_view prose = first_bytes(prose_of(std::string_view(text).substr(start)), max_message_bytes);
    out +=
        boost::trim_copy(without_unknown_names(without_unknown_quotes(without_locations(prose), !error_class.empty())));
  }
  return sql_state.empty() ? out : out + " SQLSTATE: " + std::string(sql_state);
}

}  // namespace sluice::proxy::databricks
