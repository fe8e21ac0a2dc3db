#include "grammar/syntax/keywords.h"

#include <algorithm>
#include <array>

#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

// The keywords that the grammar's `identifier` rule accepts, which need no decision.
const std::array<bool, P::NAME>& soft_keywords() {
  static const auto table = [] {
    const P parser(nullptr);
    const antlr4::atn::ATN& atn = parser.getATN();
    const auto& accepted = atn.nextTokens(atn.ruleToStartState[P::RuleIdentifier]);
    std::array<bool, P::NAME> soft{};
    for (TokenType type = 1; type < P::NAME; ++type) soft[type] = accepted.contains(type);
    return soft;
  }();
  return table;
}

bool ends_item(TokenType type) { return is_one_of(type, P::COMMA, P::RPAREN, P::RBRACKET, P::SEMICOLON, end_of_text); }

// Punctuation that can follow a name and cannot start an operand.
bool closes_name(TokenType type) {
  return ends_item(type) || is_one_of(type, P::EQUAL, P::NULL_SAFE_EQUAL, P::NOT_EQUAL, P::LESS, P::LESS_EQUAL,
                                      P::GREATER, P::DOUBLE_COLON, P::TRY_DOUBLE_COLON, P::CONCAT, P::SLASH, P::MODULO,
                                      P::LBRACKET, P::ARROW, P::FAT_ARROW, P::PIPE, P::AMPERSAND, P::BAR, P::CARET);
}

bool starts_clause(TokenType type) {
  return is_one_of(type, P::FROM, P::WHERE, P::GROUP, P::ORDER, P::HAVING, P::LIMIT, P::JOIN, P::ON, P::UNION);
}

bool follows_name(TokenType type) {
  return closes_name(type) || starts_clause(type) ||
         is_one_of(type, P::AS, P::IS, P::IN, P::AND, P::OR, P::LIKE, P::ILIKE, P::RLIKE, P::BETWEEN, P::THEN, P::ELSE,
                   P::WHEN, P::END, P::ASC, P::DESC, P::NULLS, P::NOT, P::FOR, P::QUALIFY, P::WITH);
}

bool starts_query(TokenType type) { return is_one_of(type, P::SELECT, P::WITH, P::VALUES, P::TABLE, P::FROM); }
bool is_set_operator(TokenType type) { return is_one_of(type, P::UNION, P::EXCEPT, P::MINUS, P::INTERSECT); }
bool is_join_word(TokenType type) {
  return is_one_of(type, P::NATURAL, P::INNER, P::CROSS, P::LEFT, P::RIGHT, P::FULL, P::OUTER, P::SEMI, P::ANTI);
}
bool is_amount(TokenType type) { return is_one_of(type, P::NUMBER, P::STRING); }

// Rewrites the list in place, left to right. Tokens behind are settled; those ahead are as the scanner left them.
class Settler {
 public:
  Settler(std::vector<Token>& tokens, Context context)
      : tokens_(tokens), wants_operand_(context != Context::statement), type_depth_(context == Context::type ? 1 : 0) {}

  void run() {
    for (; read_ < tokens_.size(); ++read_) {
      Token token = tokens_[read_];
      if (token.is_word) {
        token.type = settle_word(token);
      } else {
        settle_symbol(token);
      }
      advance(token);
      tokens_[written_++] = token;
    }
    tokens_.erase(tokens_.begin() + static_cast<std::ptrdiff_t>(written_), tokens_.end());
    if (!bare_alias_lists_.empty()) supply_as();
  }

 private:
  // What is known inside one pair of brackets.
  struct Level {
    bool in_select_list = false;
    bool in_from = false;
    bool in_rows = false;
    bool in_define = false;  // Of MATCH_RECOGNIZE, where an expression follows AS.
  };

  const Token& ahead(std::size_t distance) const { return tokens_[std::min(read_ + distance, tokens_.size() - 1)]; }
  TokenType next(std::size_t distance = 1) const { return ahead(distance).type; }
  TokenType previous(std::size_t distance = 1) const {
    return distance <= written_ ? tokens_[written_ - distance].type : TokenType{P::SEMICOLON};
  }
  bool previous_spells(std::size_t distance, std::string_view word) const {
    return distance <= written_ && ascii_upper_case(tokens_[written_ - distance].text) == word;
  }
  bool is_name(std::size_t distance) const {
    return next(distance) == P::QUOTED_NAME || (ahead(distance).is_word && !follows_name(next(distance)));
  }
  bool is_unit(std::size_t distance) const {
    return ahead(distance).is_word && is_interval_unit(ascii_upper_case(ahead(distance).text));
  }
  bool at_source() const {
    return is_one_of(previous(), P::JOIN, P::LATERAL, P::USING) ||
           (level_.in_from && is_one_of(previous(), P::FROM, P::COMMA));
  }

  TokenType settle_word(const Token& word) {
    if (in_interval_ && is_unit(0) && previous() != P::UNIT) return P::UNIT;
    if (word.type == P::NAME) return starts_script() ? take_script() : TokenType{P::NAME};
    if (is_one_of(previous(), P::DOT, P::JOINED_COLON) || (next() == P::DOT && word.type != P::END)) return P::NAME;
    if (type_depth_ > 0) return is_keyword_in_type(word.type) ? word.type : TokenType{P::NAME};
    if (is_one_of(previous(), P::COLON, P::AT)) return P::NAME;
    if (is_one_of(previous(), P::DOUBLE_COLON, P::TRY_DOUBLE_COLON) || (previous() == P::AS && !level_.in_define)) {
      const bool is_keyword = word.type == P::OF || starts_type(word.type) || starts_created_query(word.type);
      return is_keyword ? word.type : TokenType{P::NAME};
    }
    if (word.type == P::USING && next() == P::STRING) return take_script();
    if (word.type == P::ROW && previous() == P::RPAREN && ascii_upper_case(ahead(1).text) == "FORMAT") {
      return take_script();
    }
    if (soft_[word.type]) return word.type;
    if (!is_keyword(word.type)) return P::NAME;
    if (word.type == P::VALUES && at_source()) return P::VALUES_SOURCE;
    if (word.type == P::LATERAL && next() == P::VIEW) return P::LATERAL_VIEW;
    const bool lists_columns = word.type == P::EXCEPT && previous() == P::STAR && next() == P::LPAREN &&
                               next(2) != P::LPAREN && (!starts_query(next(2)) || ends_item(next(3)));
    return lists_columns ? TokenType{P::EXCEPT_COLUMNS} : word.type;
  }

  bool starts_type(TokenType type) const {
    if (type == P::INTERVAL) return is_unit(1);
    return is_one_of(type, P::ARRAY, P::MAP, P::STRUCT) && is_one_of(next(), P::LESS, P::NOT_EQUAL);
  }

  // The one AS that a query may follow without parentheses.
  bool starts_created_query(TokenType type) { return std::exchange(in_create_, false) && starts_query(type); }

  bool is_keyword_in_type(TokenType type) const {
    switch (type) {
      case P::NOT: return next() == P::NULL_;
      case P::NULL_: return previous() == P::NOT;
      case P::COMMENT: return next() == P::STRING;
      case P::COLLATE: return !wants_operand_;
      case P::TO: return in_interval_;
      default: return starts_type(type);
    }
  }

  bool is_keyword(TokenType type) const {
    switch (type) {
      // Words that start an operand, a query or a source: they are names before what can only follow a name.
      case P::NULL_:
      case P::TRUE_:
      case P::FALSE_: return true;
      case P::SELECT:
      case P::NOT:
      case P::DISTINCT: return !closes_name(next()) || (type == P::SELECT && previous() == P::SEMICOLON);
      case P::CASE:
        return is_one_of(next(), P::WHEN, P::END, P::DESC, P::GROUP, P::ORDER, P::LIMIT, P::NOT) ||
               !follows_name(next());
      case P::CAST:
      case P::TRY_CAST: return next() == P::LPAREN;
      case P::EXISTS: return next() == P::LPAREN || previous(2) == P::IF;
      case P::INTERVAL: return starts_interval();
      case P::ALL: return is_quantifier();
      case P::WITH: return !follows_name(next()) || next(2) == P::AS;
      case P::RECURSIVE: return previous() == P::WITH && next() != P::AS && next() != P::LPAREN;
      case P::LATERAL: return is_name(1) || next() == P::LPAREN;
      case P::STREAM: return at_source() && (is_name(1) || next() == P::LPAREN) && !is_join_word(next());
      case P::TABLE:
        if (at_source() || is_one_of(previous(), P::SELECT, P::UPDATE)) return false;
        return is_name(1) || next() == P::LPAREN;
      case P::VALUES:
        if (is_name(1) && !at_source() && is_one_of(previous(), P::SELECT, P::COMMA)) return false;
        return !follows_name(next()) && !is_one_of(next(), P::STAR, P::PLUS) && !is_join_word(next());
      case P::FROM:
        if (!wants_operand_) return !is_one_of(next(), P::COMMA, P::RPAREN) && (next() != P::FROM || !is_name(2));
        return is_name(1) || is_one_of(next(), P::LPAREN, P::STRING) ||
               is_one_of(previous(), P::BOTH, P::LEADING, P::TRAILING);

      // Words that join operands or start a clause: they are names where an operand is due.
      case P::WHEN: return previous() == P::CASE || joins();
      case P::WHERE: return previous(2) == P::FILTER || joins();
      case P::AND:
      case P::OR:
      case P::AS:
      case P::IS:
      case P::IN:
      case P::BETWEEN:
      case P::THEN:
      case P::ELSE:
      case P::ON:
      case P::USING:
      case P::FOR:
      case P::JOIN:
      case P::HAVING:
      case P::UNION:
      case P::EXCEPT:
      case P::INTERSECT: return joins();
      // The same, but likely enough as a bare alias.
      case P::LIMIT:
      case P::OFFSET:
      case P::QUALIFY:
      case P::MINUS:
      case P::DIV:
      case P::COLLATE:
      case P::LIKE:
      case P::ILIKE:
      case P::RLIKE:
      case P::REGEXP:
      case P::PLACING: return !wants_operand_ && !is_bare_alias();

      // Words that are keywords in one phrase only.
      case P::ORDER:
      case P::SORT:
      case P::CLUSTER:
      case P::DISTRIBUTE: return next() == P::BY;
      case P::GROUP: return next() == P::BY || previous() == P::WITHIN;
      case P::PARTITION: return next() == P::BY || previous() == P::SINGLE || (!wants_operand_ && next() == P::LPAREN);
      case P::BY:
        return is_one_of(previous(), P::GROUP, P::ORDER, P::SORT, P::CLUSTER, P::DISTRIBUTE, P::PARTITION,
                         P::MATCHED) ||
               is_one_of(next(), P::DISTANCE, P::SIMILARITY) ||
               (!wants_operand_ && ascii_upper_case(ahead(1).text) == "NAME");
      case P::OUTER:
        if (previous() == P::VIEW) return is_name(1);
        [[fallthrough]];
      case P::NATURAL:
      case P::INNER:
      case P::CROSS:
      case P::LEFT:
      case P::RIGHT:
      case P::FULL:
      case P::SEMI:
      case P::ANTI: return !wants_operand_ && (next() == P::JOIN || is_join_word(next()));
      case P::APPROX:
      case P::EXACT: return next() == P::NEAREST;
      case P::ANY:
      case P::SOME: return is_one_of(previous(), P::LIKE, P::ILIKE) && next() == P::LPAREN;
      case P::BOTH:
      case P::LEADING:
      case P::TRAILING: return previous() == P::LPAREN && previous_spells(2, "TRIM") && !ends_item(next());
      case P::ESCAPE: return !wants_operand_ && next() == P::STRING;
      case P::FILTER: return !wants_operand_ && next() == P::LPAREN && next(2) == P::WHERE;
      case P::OVER:
        return !wants_operand_ && (next() == P::LPAREN || (is_one_of(previous(), P::RPAREN, P::NULLS) && is_name(1)));
      case P::WITHIN: return next() == P::GROUP && next(2) == P::LPAREN;
      case P::IGNORE:
      case P::RESPECT: return !wants_operand_ && next() == P::NULLS;
      case P::GROUPING: return next() == P::SETS;
      case P::WINDOW: return !wants_operand_ && next(2) == P::AS;
      case P::TO: return in_interval_;
      case P::SET:
        return is_one_of(previous(), P::PIPE, P::UPDATE) ||
               (!wants_operand_ && !closes_name(next()) && is_one_of(next(2), P::EQUAL, P::DOT));
      case P::IF: return previous() == P::TABLE && next() == P::NOT;
      case P::VERSION:
      case P::SYSTEM_VERSION:
      case P::TIMESTAMP:
      case P::SYSTEM_TIME: return !wants_operand_ && next() == P::AS && next(2) == P::OF;
      case P::UNPIVOT:
      case P::PIVOT:
      case P::TABLESAMPLE:
      case P::MATCH_RECOGNIZE:
      case P::PATTERN: return !wants_operand_ && is_one_of(next(), P::LPAREN, P::INCLUDE, P::EXCLUDE);
      case P::BUCKET: return previous(2) == P::TABLESAMPLE;
      case P::REPEATABLE: return next() == P::LPAREN && previous() == P::RPAREN && !is_name(2);
      case P::WATERMARK: return !wants_operand_ && level_.in_from && has_delay();
      case P::DELAY: return next() == P::OF;
      default: return false;
    }
  }

  // Where an operand is due, a plain name after the word shows that the operand is missing, as in `a = AND b`.
  bool joins() const {
    if (wants_operand_) return next() == P::NAME;
    return !is_one_of(next(), P::COMMA, P::RPAREN);
  }

  // At the very end it stays a keyword, so that a query that was cut short is an error and not a different query.
  bool is_bare_alias() const {
    const bool is_clause = is_one_of(next(0), P::LIMIT, P::OFFSET, P::QUALIFY, P::MINUS);
    if (is_one_of(next(), P::SEMICOLON, end_of_text)) return !is_clause || (previous() != P::RPAREN && !level_.in_from);
    const bool starts_join = is_join_word(next()) && (next(2) == P::JOIN || is_join_word(next(2)));
    return ends_item(next()) || starts_clause(next()) || starts_join || next() == P::USING;
  }

  bool is_quantifier() const {
    if (is_set_operator(previous())) return true;
    if (is_one_of(previous(), P::LIKE, P::ILIKE)) return next() == P::LPAREN;
    return is_one_of(previous(), P::SELECT, P::LPAREN, P::HINT_END) && !follows_name(next());
  }

  bool starts_interval() const {
    const std::size_t amount = is_one_of(next(), P::PLUS, P::DASH) ? 2 : 1;
    return next() == P::STRING || (is_amount(next(amount)) && is_unit(amount + 1));
  }

  bool has_delay() const {
    constexpr std::size_t reach = 64;
    for (std::size_t i = 2; i < reach; ++i) {
      if (next(i) == P::DELAY && next(i + 1) == P::OF) return true;
    }
    return false;
  }

  bool starts_script() const {
    return previous() == P::RPAREN && next() == P::STRING && ascii_upper_case(ahead(0).text) == "RECORDWRITER";
  }

  // Folds a script and its options into one token. MAP and REDUCE are other words for SELECT TRANSFORM.
  TokenType take_script() {
    for (int depth = 0; !is_one_of(next(), P::SEMICOLON, end_of_text); ++read_) {
      if (depth == 0 && (next() == P::RPAREN || next() == P::LATERAL || starts_clause(next()))) break;
      depth += static_cast<int>(next() == P::LPAREN) - static_cast<int>(next() == P::RPAREN);
    }
    for (std::size_t back = 1; back <= written_ && !is_one_of(previous(back), P::SELECT, P::SCRIPT); ++back) {
      if (previous(back - 1) != P::LPAREN && (previous_spells(back, "MAP") || previous_spells(back, "REDUCE"))) {
        tokens_[written_ - back].type = P::SELECT;
        break;
      }
    }
    return P::SCRIPT;
  }

  // As in stack(...) (k, v). One name alone is more likely an item whose comma is missing.
  bool starts_bare_alias_list() const {
    return level_.in_select_list && previous() == P::RPAREN && (ahead(1).is_word || next() == P::QUOTED_NAME) &&
           next(2) == P::COMMA;
  }

  // Without AS, the grammar could not tell such a list from a call's arguments by one token.
  void supply_as() {
    std::vector<Token> complete;
    complete.reserve(tokens_.size() + bare_alias_lists_.size());
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (std::ranges::binary_search(bare_alias_lists_, i)) complete.emplace_back(P::AS, "(", tokens_[i].offset);
      complete.push_back(tokens_[i]);
    }
    tokens_ = std::move(complete);
  }

  void settle_symbol(Token& symbol) {
    if (symbol.type == P::LPAREN && starts_bare_alias_list()) bare_alias_lists_.push_back(written_);
    if (symbol.type == P::COMMA && level_.in_rows) symbol.type = P::ROW_COMMA;
    if (symbol.type == P::COLON && (previous() == P::STRING || previous(2) == P::JOINED_COLON)) {
      symbol.type = P::JOINED_COLON;
    }
    if (symbol.type != P::GREATER || type_depth_ > 0) return;
    // Outside a type, `>` joins what touches it.
    const auto joins_next = [&](std::string_view text) {
      if (ahead(1).text != text || ahead(1).offset != symbol.offset + symbol.text.size()) return false;
      symbol.text = {symbol.text.data(), symbol.text.size() + 1};
      ++read_;
      return true;
    };
    if (joins_next("=")) {
      symbol.type = P::GREATER_EQUAL;
    } else if (joins_next(">")) {
      symbol.type = joins_next(">") ? P::SHIFT_RIGHT_UNSIGNED : P::SHIFT_RIGHT;
    }
  }

  // Updates what is known, once a token is settled.
  void advance(const Token& token) {
    const TokenType type = token.type;
    in_interval_ =
        type == P::INTERVAL || (in_interval_ && (is_amount(type) || is_one_of(type, P::UNIT, P::TO, P::PLUS, P::DASH)));
    const bool is_name = is_one_of(type, P::NAME, P::QUOTED_NAME) || (type < P::NAME && soft_[type]);
    if (is_name) {
      if (!wants_operand_) level_.in_rows = false;
      if (type == P::DEFINE && previous() == P::RPAREN && next(2) == P::AS) level_.in_define = true;
      if (type == P::CREATE && previous() == P::SEMICOLON) in_create_ = true;
      wants_operand_ = previous() == P::PIPE || (type == P::INSERT && next() == P::STAR);
      return;
    }
    if (token.is_word) return advance_over_keyword(type);
    switch (type) {
      case P::LPAREN:
      case P::LBRACKET:
        outer_levels_.push_back(std::exchange(level_, {}));
        wants_operand_ = true;
        break;
      case P::RPAREN:
      case P::RBRACKET:
        if (!outer_levels_.empty()) {
          level_ = outer_levels_.back();
          outer_levels_.pop_back();
        }
        wants_operand_ = false;
        break;
      case P::PIPE:
      case P::SEMICOLON:
        level_ = {};
        wants_operand_ = false;
        break;
      case P::LESS:
        if (is_one_of(previous(), P::ARRAY, P::MAP, P::STRUCT)) ++type_depth_;
        wants_operand_ = true;
        break;
      case P::GREATER:
        wants_operand_ = type_depth_ == 0;
        if (type_depth_ > 0) --type_depth_;
        break;
      case P::NOT_EQUAL: wants_operand_ = previous() != P::STRUCT; break;
      case P::STAR: wants_operand_ = !wants_operand_; break;
      default: wants_operand_ = !is_amount(type) && type != P::QUESTION;
    }
  }

  void advance_over_keyword(TokenType type) {
    if (is_one_of(type, P::NULL_, P::TRUE_, P::FALSE_, P::UNIT, P::SCRIPT, P::VERSION, P::SYSTEM_VERSION, P::TIMESTAMP,
                  P::SYSTEM_TIME) ||
        is_join_word(type) || (type == P::DISTINCT && is_one_of(previous(), P::IS, P::NOT)) ||
        (type == P::FOR && next(2) == P::AS)) {
      wants_operand_ = false;
    } else if (type != P::NOT) {
      wants_operand_ = true;
    }
    const bool starts_from = (type == P::FROM && previous() != P::DISTINCT) || type == P::JOIN;
    const bool ends_from = is_one_of(type, P::SELECT, P::LATERAL_VIEW, P::WHERE, P::BY, P::WINDOW, P::VALUES);
    if (starts_from || ends_from) {
      level_.in_from = starts_from;
      level_.in_select_list = type == P::SELECT;
    }
    if (starts_from || ends_from || is_one_of(type, P::AS, P::ON, P::USING, P::VALUES_SOURCE)) {
      level_.in_rows = type == P::VALUES_SOURCE;
    }
  }

  std::vector<Token>& tokens_;
  const std::array<bool, P::NAME>& soft_ = soft_keywords();
  std::size_t read_ = 0;
  std::size_t written_ = 0;

  bool wants_operand_;
  bool in_interval_ = false;
  bool in_create_ = false;
  int type_depth_;
  Level level_;
  std::vector<Level> outer_levels_;
  std::vector<std::size_t> bare_alias_lists_;  // Where each starts, among the settled tokens.
};

}  // namespace

void settle_keywords(std::vector<Token>& tokens, Context context) { Settler(tokens, context).run(); }

bool is_interval_unit(std::string_view word) {
  constexpr auto units = std::to_array<std::string_view>(
      {"YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND"});
  if (word.ends_with('S')) word.remove_suffix(1);
  return std::ranges::contains(units, word);
}

}  // namespace sluice::sql::syntax
