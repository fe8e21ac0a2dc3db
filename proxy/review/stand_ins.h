#pragma once

#include <string>
#include <string_view>

namespace sluice::proxy::review {

// Undoes sql::without_literals as far as the grammar needs: each `?` becomes a literal of a kind that can stand
// there. The result may still not parse.
std::string with_stand_ins(std::string_view shape);

}  // namespace sluice::proxy::review
