#include "grammar/syntax/scanner.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }

constexpr auto word_characters = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")) {
    table[static_cast<unsigned char>(c)] = true;
  }
  return table;
}();
constexpr bool is_word_character(char c) { return word_characters[static_cast<unsigned char>(c)]; }

// The keywords of SqlParser.g4, in an open-addressed table.
class KeywordTable {
 public:
  KeywordTable() : words_(P::NAME) {
    const P parser(nullptr);
    for (TokenType type = 1; type < P::NAME; ++type) {
      std::string_view word = parser.getVocabulary().getSymbolicName(type);
      if (word.ends_with('_')) word.remove_suffix(1);
      words_[type] = word;
      std::size_t slot = hash(word);
      while (slots_[slot] != 0) slot = (slot + 1) % slots_.size();
      slots_[slot] = static_cast<std::uint8_t>(type);
    }
  }

  TokenType find(std::string_view word) const {
    for (std::size_t slot = hash(word); slots_[slot] != 0; slot = (slot + 1) % slots_.size()) {
      if (std::ranges::equal(word, words_[slots_[slot]], {}, upper)) return slots_[slot];
    }
    return P::NAME;
  }
  std::string_view text(TokenType type) const { return type < words_.size() ? words_[type] : std::string_view(); }

 private:
  static_assert(P::NAME <= 256);
  std::size_t hash(std::string_view word) const {
    const auto letter = [&](std::size_t i) { return static_cast<std::size_t>(word[i] & 0x1F); };
    return (letter(0) * 797 + letter(word.size() / 2) * 71 + letter(word.size() - 1) * 13 + word.size() * 331) %
           slots_.size();
  }

  std::vector<std::string> words_;
  std::array<std::uint8_t, 4096> slots_{};
};

const KeywordTable& keywords() {
  static const KeywordTable table;
  return table;
}

struct Symbol {
  std::string_view text;
  TokenType type;
};
// Longest first.
constexpr auto long_symbols = std::to_array<Symbol>({{"<=>", P::NULL_SAFE_EQUAL},
                                                     {"?::", P::TRY_DOUBLE_COLON},
                                                     {"/*+", P::HINT_START},
                                                     {"*/", P::HINT_END},
                                                     {"::", P::DOUBLE_COLON},
                                                     {"<=", P::LESS_EQUAL},
                                                     {"<>", P::NOT_EQUAL},
                                                     {"!=", P::NOT_EQUAL},
                                                     {"==", P::EQUAL},
                                                     {"||", P::CONCAT},
                                                     {"|>", P::PIPE},
                                                     {"->", P::ARROW},
                                                     {"=>", P::FAT_ARROW},
                                                     {"<<", P::SHIFT_LEFT},
                                                     {"!>", P::LESS_EQUAL},
                                                     {"!<", P::GREATER_EQUAL}});

TokenType short_symbol(char c) {
  switch (c) {
    case '(': return P::LPAREN;
    case ')': return P::RPAREN;
    case '[': return P::LBRACKET;
    case ']': return P::RBRACKET;
    case '{': return P::LBRACE;
    case '}': return P::RBRACE;
    case ',': return P::COMMA;
    case '.': return P::DOT;
    case ';': return P::SEMICOLON;
    case ':': return P::COLON;
    case '?': return P::QUESTION;
    case '@': return P::AT;
    case '$': return P::DOLLAR;
    case '=': return P::EQUAL;
    case '<': return P::LESS;
    case '>': return P::GREATER;
    case '+': return P::PLUS;
    case '-': return P::DASH;
    case '*': return P::STAR;
    case '/': return P::SLASH;
    case '%': return P::MODULO;
    case '&': return P::AMPERSAND;
    case '|': return P::BAR;
    case '^': return P::CARET;
    case '~': return P::TILDE;
    case '!': return P::BANG;
    default: return P::INVALID;
  }
}

bool is_wide_space(UChar32 c) {
  return c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

class Scanner {
 public:
  Scanner(std::string_view text, std::vector<Token>& tokens) : text_(text), tokens_(tokens) {}

  void run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || (c >= '\t' && c <= '\r')) {
        ++at_;
      } else if (is_digit(c) || (c == '.' && is_digit(peek(at_ + 1)))) {
        number();
      } else if (upper(c) == 'R' && (peek(at_ + 1) == '\'' || peek(at_ + 1) == '"')) {
        const std::size_t close = text_.find(text_[at_ + 1], at_ + 2);
        close == std::string_view::npos ? add(P::INVALID, text_.size()) : add(P::STRING, close + 1);
      } else if (is_word_character(c) || is_folded_letter(at_)) {
        word();
      } else if (c == '\'' || c == '"' || c == '`') {
        quoted(c);
      } else if (c == '-' && peek(at_ + 1) == '-') {
        line_comment();
      } else if (opens_comment(at_)) {
        block_comment();
      } else if (static_cast<unsigned char>(c) >= 0x80) {
        wide_character();
      } else {
        symbol(c);
      }
    }
    add(end_of_text, at_);
  }

 private:
  char peek(std::size_t i) const { return i < text_.size() ? text_[i] : '\0'; }

  void add(TokenType type, std::size_t end) {
    tokens_.emplace_back(type, std::string_view(text_.data() + at_, end - at_), at_);
    at_ = end;
  }

  std::size_t skip_digits(std::size_t i) const {
    while (is_digit(peek(i))) ++i;
    return i;
  }

  // Spark upper-cases before it lexes, which turns ſ into S and ı into I.
  bool is_folded_letter(std::size_t i) const {
    return (peek(i) == '\xC5' && peek(i + 1) == '\xBF') || (peek(i) == '\xC4' && peek(i + 1) == '\xB1');
  }

  void word() {
    std::size_t end = at_;
    bool folds = false;
    for (;; end += 2, folds = true) {
      while (is_word_character(peek(end))) ++end;
      if (!is_folded_letter(end)) break;
    }
    const std::string_view written = text_.substr(at_, end - at_);
    add(folds ? keywords_.find(fold_case(written)) : keywords_.find(written), end);
    tokens_.back().is_word = true;
  }

  // A number that runs into a letter is not one: `1a` is a name, and `t.1a` a column of t.
  void number() {
    const std::size_t whole = skip_digits(at_);
    std::size_t end = peek(whole) == '.' ? skip_digits(whole + 1) : whole;
    if (upper(peek(end)) == 'E') {
      const std::size_t digits = end + (peek(end + 1) == '+' || peek(end + 1) == '-' ? 2 : 1);
      if (is_digit(peek(digits))) end = skip_digits(digits);
    }
    const char suffix = upper(peek(end));
    if (suffix == 'B' && upper(peek(end + 1)) == 'D') {
      end += 2;
    } else if (suffix == 'D' || suffix == 'F' || (end == whole && (suffix == 'L' || suffix == 'S' || suffix == 'Y'))) {
      ++end;
    }
    if (!is_word_character(peek(end))) return add(P::NUMBER, end);
    if (whole == at_) return add(P::DOT, at_ + 1);
    is_word_character(peek(whole)) ? word() : add(P::NUMBER, whole);
  }

  void quoted(char quote) {
    for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
      if ((text_[i] == '\\' && quote != '`') || (text_[i] == quote && peek(i + 1) == quote)) {
        ++i;
      } else if (text_[i] == quote) {
        return add(quote == '`' ? P::QUOTED_NAME : P::STRING, i + 1);
      }
    }
    add(P::INVALID, text_.size());
  }

  // A lone CR ends it, and a backslash before LF continues it.
  void line_comment() {
    while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') {
      at_ += text_[at_] == '\\' && peek(at_ + 1) == '\n' ? 2 : 1;
    }
  }

  bool opens_comment(std::size_t i) const { return peek(i) == '/' && peek(i + 1) == '*' && peek(i + 2) != '+'; }

  void block_comment() {
    std::size_t depth = 0;
    for (std::size_t i = at_; i < text_.size();) {
      if (opens_comment(i)) {
        ++depth;
        i += 2;
      } else if (text_[i] == '*' && peek(i + 1) == '/') {
        i += 2;
        if (--depth == 0) {
          at_ = i;
          return;
        }
      } else {
        ++i;
      }
    }
    add(P::INVALID, text_.size());
  }

  void wide_character() {
    std::size_t end = at_;
    UChar32 character = 0;
    U8_NEXT(text_, end, text_.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (is_wide_space(character)) {
      at_ = end;
    } else {
      add(P::INVALID, end);
    }
  }

  // Whether `?::` is a try-cast of what stands before it, and not a cast of the marker `?`.
  bool follows_operand() const {
    if (tokens_.empty()) return false;
    const Token& last = tokens_.back();
    return is_one_of(last.type, P::NAME, P::QUOTED_NAME, P::NUMBER, P::STRING, P::RPAREN, P::RBRACKET) ||
           (last.is_word && last.offset + last.text.size() == at_);
  }

  void symbol(char c) {
    if (c == '?' && !follows_operand()) return add(P::QUESTION, at_ + 1);
    if (c != '(' && c != ')' && c != ',' && c != '.' && peek(at_ + 1) != ' ') {
      for (const auto& [written, type] : long_symbols) {
        if (written[0] == c && text_.substr(at_).starts_with(written)) return add(type, at_ + written.size());
      }
    }
    add(short_symbol(c), at_ + 1);
  }

  std::string_view text_;
  std::vector<Token>& tokens_;
  const KeywordTable& keywords_ = keywords();
  std::size_t at_ = 0;
};

// Takes `prefix` and then exactly `count` digits off the text, if they are there.
std::optional<UChar32> take_code(std::string_view& text, std::string_view prefix, std::size_t count, int base) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + count) return std::nullopt;
  const char* digits = text.data() + prefix.size();
  std::uint32_t code = 0;
  if (std::from_chars(digits, digits + count, code, base).ptr != digits + count) return std::nullopt;
  text.remove_prefix(prefix.size() + count);
  return static_cast<UChar32>(code);
}

std::optional<UChar32> take_numeric_escape(std::string_view& text) {
  if (const auto unit = take_code(text, "\\u", 4, 16)) {
    std::string_view rest = text;
    const auto trail = take_code(rest, "\\u", 4, 16);
    if (!U16_IS_LEAD(*unit) || !trail || !U16_IS_TRAIL(*trail)) return unit;
    text = rest;
    return U16_GET_SUPPLEMENTARY(*unit, *trail);
  }
  if (const auto code = take_code(text, "\\U", 8, 16)) return code;
  return text[1] == '0' || text[1] == '1' ? take_code(text, "\\", 3, 8) : std::nullopt;
}

void append_escape(std::string_view& text, std::string& value) {
  if (const auto code = take_numeric_escape(text)) {
    // The JVM writes a question mark for what is no character.
    const bool is_character = *code >= 0 && *code <= 0x10FFFF && !U_IS_SURROGATE(*code);
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, is_character ? *code : '?');
    value.append(bytes.data(), size);
    return;
  }
  switch (const char c = text[1]) {
    case '0': value += '\0'; break;
    case 'b': value += '\b'; break;
    case 'n': value += '\n'; break;
    case 'r': value += '\r'; break;
    case 't': value += '\t'; break;
    case 'Z': value += '\x1A'; break;
    case '%':
    case '_': value += {'\\', c}; break;  // They stay escaped for LIKE.
    default: value += c;
  }
  text.remove_prefix(2);
}

}  // namespace

void scan(std::string_view text, std::vector<Token>& tokens) { Scanner(text, tokens).run(); }

std::string decode_string(std::string_view written) {
  if (upper(written[0]) == 'R') return std::string(written.substr(2, written.size() - 3));
  const char quote = written[0];
  std::string value;
  for (std::string_view text = written.substr(1, written.size() - 2); !text.empty();) {
    const auto special = std::ranges::find_if(text, [&](char c) { return c == '\\' || c == quote; });
    value.append(text.begin(), special);
    text = {special, text.end()};
    if (text.starts_with(quote)) {
      value += quote;
      text.remove_prefix(2);
    } else if (!text.empty()) {
      append_escape(text, value);
    }
  }
  return value;
}

std::string decode_name(const Token& token) {
  if (token.type != P::QUOTED_NAME) return std::string(token.text);
  std::string name;
  for (std::size_t i = 1; i + 1 < token.text.size(); i += token.text[i] == '`' ? 2 : 1) name += token.text[i];
  return name;
}

std::string_view keyword_text(TokenType type) { return keywords().text(type); }

}  // namespace sluice::sql::syntax
