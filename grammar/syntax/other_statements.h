#pragma once

#include "grammar/syntax/token.h"

namespace sluice::sql::syntax {

// Called when the token at `failed` did not parse. If its statement is of a kind that Sluice only recognises, this
// replaces that statement and all after it with one OTHER_STATEMENT token, and the parser can try again.
bool fold_other_statement(std::vector<Token>& tokens, std::size_t failed);

}  // namespace sluice::sql::syntax
