// What the commands that take SQL share: where it comes from, and how a failure is told.
#pragma once

#include <optional>
#include <string>

#include "cli/commands.h"
#include "proxy/failure.h"

namespace sluice::cli {

// The argument, or standard input if there is none or it is "-".
std::string read_sql(const std::optional<std::string>& argument);

void drop_byte_order_mark(std::string& text);

// Prints it on standard error.
Exit report(const proxy::Failure& failure);

// As proxy::plain_text, but with its line breaks.
std::string plain_lines(std::string_view text);

}  // namespace sluice::cli
