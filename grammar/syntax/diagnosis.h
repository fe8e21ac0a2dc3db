#pragma once

#include "grammar/syntax/parser.h"

namespace sluice::sql::syntax {

// What was found, what was expected, and the Databricks spelling if the text shows a habit from another dialect.
ParseError diagnose(const std::vector<Token>& tokens, const Mismatch& mismatch);

}  // namespace sluice::sql::syntax
