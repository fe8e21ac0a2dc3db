// The families of tools, and what they share.
#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "mcp/tool.h"

namespace sluice::mcp {

std::vector<Tool> table_tools();
std::vector<Tool> statement_tools();
std::vector<Tool> unity_catalog_tools();
std::vector<Tool> notebook_tools();
std::vector<Tool> volume_tools();
std::vector<Tool> genie_tools();

using Reply = proxy::Task<proxy::Outcome<ToolResult>>;
using Arguments = boost::json::object;

// Empty if the argument was not given.
std::string text_argument(const Arguments& arguments, std::string_view name);
std::uint64_t count_argument(const Arguments& arguments, std::string_view name, std::uint64_t otherwise);

// For a tool whose answer is a JSON object already.
Reply json_reply(proxy::Task<proxy::Outcome<std::string>> answer);

// A statement that outlasts a client's patience is handed back only to a principal that can poll for it.
proxy::Task<proxy::Outcome<proxy::Answer>> run_statement(proxy::Gateway& gateway, const proxy::Call& call,
                                                         proxy::Author author, std::string sql,
                                                         std::vector<policy::Parameter> parameters = {});

// The rows, or the handle of a statement that is still running, in the shape of `answer_schema`.
proxy::Outcome<ToolResult> json_answer(const proxy::Outcome<proxy::Answer>& answer);
extern const std::string_view answer_schema;
extern const std::string_view genie_answer_schema;

// Whether a tool may say so in a note and answer with what it has.
bool is_survivable(const proxy::Failure& failure);

// Whether the search, in any letter case, occurs in the name or the comment.
bool matches(std::string_view search, std::string_view name, std::string_view comment);

// At most that many bytes of whole characters, and an ellipsis if there were more.
std::string shortened(std::string_view text, std::size_t bytes);
inline constexpr std::size_t listed_comment_bytes = 200;
inline constexpr std::size_t described_comment_bytes = 4'000;

// How much of a model's context a listing may take.
std::size_t listing_budget(const proxy::Call& call);

inline constexpr std::string_view row_filter_note = "A row filter applies: you see only some of this table's rows.";

}  // namespace sluice::mcp
