#include "grammar/syntax/other_statements.h"

#include <algorithm>
#include <array>

#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

constexpr auto verbs = std::to_array<std::string_view>(
    {"ADD",      "ALTER",    "ANALYZE", "APPLY",    "BEGIN",   "CACHE",  "CALL",     "CLEAR",  "CLOSE",    "COMMENT",
     "COMMIT",   "CONVERT",  "COPY",    "CREATE",   "DECLARE", "DELETE", "DENY",     "DESC",   "DESCRIBE", "DROP",
     "EXECUTE",  "EXPLAIN",  "EXPORT",  "FETCH",    "FOR",     "FSCK",   "GENERATE", "GET",    "GRANT",    "IF",
     "IMPORT",   "INSERT",   "ITERATE", "LEAVE",    "LIST",    "LOAD",   "LOCK",     "LOOP",   "MERGE",    "MSCK",
     "OPEN",     "OPTIMIZE", "PUT",     "REFRESH",  "REMOVE",  "REORG",  "REPAIR",   "REPEAT", "REPLACE",  "RESET",
     "RESIGNAL", "RESTORE",  "REVOKE",  "ROLLBACK", "SET",     "SHOW",   "SIGNAL",   "START",  "SYNC",     "TRUNCATE",
     "UNCACHE",  "UNDROP",   "UNLOCK",  "UNSET",    "UPDATE",  "USE",    "VACUUM",   "WHILE"});

// WITH and FROM can lead into a write.
const Token* find_write(const std::vector<Token>& tokens, std::size_t start) {
  int depth = 0;
  for (std::size_t i = start; i + 1 < tokens.size() && tokens[i].type != P::SEMICOLON; ++i) {
    const TokenType type = tokens[i].type;
    const TokenType next = tokens[i + 1].type;
    depth += static_cast<int>(type == P::LPAREN) - static_cast<int>(type == P::RPAREN);
    const bool writes = (is_one_of(type, P::INSERT, P::MERGE) && is_one_of(next, P::INTO, P::OVERWRITE)) ||
                        (type == P::MERGE && next == P::WITH);
    if (depth == 0 && writes) return &tokens[i];
  }
  return nullptr;
}

const Token* find_verb(const std::vector<Token>& tokens, std::size_t start) {
  const auto type_at = [&](std::size_t i) { return tokens[std::min(i, tokens.size() - 1)].type; };
  if (is_one_of(type_at(start), P::WITH, P::FROM)) return find_write(tokens, start);
  // A syntax error in a described query is reported as one.
  if (is_one_of(type_at(start), P::DESC, P::DESCRIBE) &&
      is_one_of(type_at(start + 1), P::QUERY, P::SELECT, P::WITH, P::LPAREN)) {
    return nullptr;
  }
  const bool has_label = type_at(start + 1) == P::COLON;
  const Token& word = tokens[has_label ? start + 2 : start];
  const std::string verb = ascii_upper_case(word.text);
  // EXPLAIN ANALYZE SELECT is a habit from another dialect, not a statement.
  if (verb == "ANALYZE" && is_one_of(type_at(start + 1), P::SELECT, P::WITH)) return nullptr;
  return word.is_word && std::ranges::contains(verbs, verb) ? &word : nullptr;
}

}  // namespace

bool fold_other_statement(std::vector<Token>& tokens, std::size_t failed) {
  std::size_t start = failed;
  while (start > 0 && tokens[start - 1].type != P::SEMICOLON) --start;
  if (tokens[start].type == P::EXPLAIN) {
    start += is_one_of(tokens[start + 1].type, P::EXTENDED, P::CODEGEN, P::COST, P::FORMATTED) ? 2 : 1;
  }
  const Token* verb = find_verb(tokens, start);
  if (verb == nullptr) return false;
  tokens[start] = Token(P::OTHER_STATEMENT, verb->text, verb->offset);
  tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(start) + 1, tokens.end() - 1);
  return true;
}

}  // namespace sluice::sql::syntax
