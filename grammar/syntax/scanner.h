// Characters to tokens, by Spark's lexical rules.
#pragma once

#include "grammar/syntax/token.h"

namespace sluice::sql::syntax {

// Never fails: what it cannot read becomes an INVALID token. Every word that spells a keyword gets that keyword's
// type, and `>` always stands alone; `settle_keywords` refines both.
void scan(std::string_view text, std::vector<Token>& tokens);

// The value of a STRING token.
std::string decode_string(std::string_view written);
// The name that a word or QUOTED_NAME spells.
std::string decode_name(const Token& token);

// A keyword as it is written; empty for other tokens.
std::string_view keyword_text(TokenType type);

}  // namespace sluice::sql::syntax
