// The `genie` set. The tool of each space is in declared.cpp.
#include "mcp/tools/families.h"
#include "proxy/tools/gated.h"

namespace sluice::mcp {
namespace {

Reply create_new_conversation(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(proxy::open_conversation(gateway, call, text_argument(arguments, "space")));
}

Reply query_genie_with_context(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(proxy::ask_genie(gateway, call, "", text_argument(arguments, "conversation_id"),
                                     text_argument(arguments, "question")));
}

Reply get_conversation_history(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(
      proxy::conversation_history(gateway, call, text_argument(arguments, "conversation_id"), listing_budget(call)));
}

Reply list_conversations(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(proxy::list_conversations(gateway, call, text_argument(arguments, "search"), listing_budget(call)));
}

}  // namespace

constexpr std::string_view genie_answer_schema = R"({"type":"object","properties":{
  "conversation_id":{"type":"string","description":"Pass it with a follow-up question."},
  "status":{"type":"string","enum":["completed","running"]},
  "text":{"type":"string"},
  "sql":{"type":"string"},
  "parameters":{"type":"object"},
  "columns":{"type":"array","items":{"type":"string"}},
  "types":{"type":"array","items":{"type":"string"}},
  "rows":{"type":"array","items":{"type":"array"}},
  "row_count":{"type":"integer"},
  "truncated":{"type":"boolean"},
  "suggested_questions":{"type":"array","items":{"type":"string"}},
  "notes":{"type":"array","items":{"type":"string"}}},"required":["conversation_id","status"]})";

std::vector<Tool> genie_tools() {
  return {
      {.name = "create_new_conversation",
       .title = "Start a Genie conversation",
       .description = "Opens an empty conversation with a Genie space and returns its conversation_id, for "
                      "query_genie_with_context. Open a new one for each unrelated topic.",
       .input_schema = R"({"type":"object","properties":{
         "space":{"type":"string","description":"The name of the space's own tool. Needed if you have several."}},
         "additionalProperties":false})",
       .output_schema =
           R"({"type":"object","properties":{"conversation_id":{"type":"string"},"space":{"type":"string"}},
         "required":["conversation_id","space"]})",
       .is_idempotent = false,
       .run = create_new_conversation},
      {.name = "query_genie_with_context",
       .title = "Ask Genie in a conversation",
       .description =
           "Asks a question in plain language within a conversation, whose earlier questions Genie takes into "
           "account. Returns its text, its SQL and the rows. If `status` is running, call again with the "
           "same arguments.",
       .input_schema = R"({"type":"object","properties":{"question":{"type":"string"},
         "conversation_id":{"type":"string","description":"From create_new_conversation, list_conversations or an answer."}},
         "required":["question","conversation_id"],"additionalProperties":false})",
       .output_schema = genie_answer_schema,
       .is_idempotent = false,
       .run = query_genie_with_context},
      {.name = "get_conversation_history",
       .title = "Read a Genie conversation",
       .description =
           "Returns a conversation's questions and answers, oldest first: recent turns whole, and older ones "
           "in brief. Use it to pick up earlier work without asking again.",
       .input_schema = R"({"type":"object","properties":{"conversation_id":{"type":"string"}},
         "required":["conversation_id"],"additionalProperties":false})",
       .output_schema = R"({"type":"object","properties":{"conversation_id":{"type":"string"},"space":{"type":"string"},
         "omitted_turns":{"type":"integer","description":"How many of the oldest did not fit."},
         "turns":{"type":"array","items":{"type":"object","description":"With the fields of an answer, unless brief.",
           "properties":{"number":{"type":"integer"},"asked_at":{"type":"string"},"question":{"type":"string"},
             "status":{"type":"string","enum":["completed","running","withheld","failed"]},"brief":{"type":"boolean"}},
           "required":["number","asked_at","question","status"]}}},
         "required":["conversation_id","space","omitted_turns","turns"]})",
       .run = get_conversation_history},
      {.name = "list_conversations",
       .title = "List your Genie conversations",
       .description =
           "Lists your Genie conversations, also those of earlier sessions, with the first question of each. "
           "The last used comes first. If `truncated` is true, narrow the list with `search`.",
       .input_schema = R"({"type":"object","properties":{
         "search":{"type":"string","description":"Text to find in any of a conversation's questions."}},
         "additionalProperties":false})",
       .output_schema = R"({"type":"object","properties":{"truncated":{"type":"boolean"},
         "conversations":{"type":"array","items":{"type":"object","properties":{"conversation_id":{"type":"string"},
           "space":{"type":"string"},"first_question":{"type":"string"},"turns":{"type":"integer"},
           "created_at":{"type":"string"},"last_asked_at":{"type":"string"}}}}},
         "required":["conversations","truncated"]})",
       .run = list_conversations},
  };
}

}  // namespace sluice::mcp
