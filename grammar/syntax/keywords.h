// Spark reserves almost no word, and real tables have columns called `order`, `end` and `from`. So whether a word is
// a keyword is settled here, from what stands before it and a few tokens after it, and the grammar needs no guessing.
// A mistake here cannot let anything through: it gives a syntax error, or a tree that is judged and printed as read.
#pragma once

#include "grammar/syntax/token.h"

namespace sluice::sql::syntax {

enum class Context { statement, expression, type };

void settle_keywords(std::vector<Token>& tokens, Context context);

// DAY, MONTHS and the like, in upper case.
bool is_interval_unit(std::string_view word);

}  // namespace sluice::sql::syntax
