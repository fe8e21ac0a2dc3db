#pragma once

#include "grammar/syntax/token.h"

namespace sluice::sql::syntax {

// Replaces each IDENTIFIER(constant) with the tokens of the name that it spells, so that it may stand wherever a name
// may and nothing later can overlook it. Any other argument gives an empty name and sets `dynamic_name`.
void expand_spelled_names(Tokens& tokens);

}  // namespace sluice::sql::syntax
