#include <boost/json/value.hpp>

#include "mcp/tools/families.h"
#include "proxy/tools/gated.h"

namespace sluice::mcp {
namespace {

Reply list_volume_files(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(
      proxy::list_volume(gateway, call, text_argument(arguments, "path"), text_argument(arguments, "page_token")));
}

Reply read_volume_file(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  return json_reply(
      proxy::read_volume(gateway, call, text_argument(arguments, "path"), count_argument(arguments, "offset", 0)));
}

}  // namespace

std::vector<Tool> volume_tools() {
  return {
      {.name = "list_volume_files",
       .title = "List a volume's files",
       .description = "Lists the files and folders directly in one folder of a Unity Catalog volume, a page at a time. "
                      "If the path is not open to you, the refusal names those that are.",
       .input_schema = R"({"type":"object","properties":{
         "path":{"type":"string","description":"A folder, such as /Volumes/catalog/schema/volume/reports."},
         "page_token":{"type":"string","description":"The next_page_token of the page before."}},
         "required":["path"],"additionalProperties":false})",
       .output_schema = R"({"type":"object","properties":{
         "files":{"type":"array","items":{"type":"object","properties":{"path":{"type":"string"},
           "is_directory":{"type":"boolean"},"size":{"type":"integer"},"modified":{"type":"string"}},
           "required":["path","is_directory"]}},
         "truncated":{"type":"boolean"},"next_page_token":{"type":"string"}},"required":["files","truncated"]})",
       .run = list_volume_files},
      {.name = "read_volume_file",
       .title = "Read a file in a volume",
       .description = "Returns a text file in a Unity Catalog volume, a page at a time. If `truncated` is true, call "
                      "again with `next_offset` as `offset`. Of a binary file it gives only the size.",
       .input_schema = R"({"type":"object","properties":{
         "path":{"type":"string","description":"As list_volume_files gives it."},
         "offset":{"type":"integer","minimum":0,"description":"The byte to start at. Default: 0."}},
         "required":["path"],"additionalProperties":false})",
       .output_schema = R"({"type":"object","properties":{
         "path":{"type":"string"},"size":{"type":"integer","description":"Of the whole file, in bytes."},
         "binary":{"type":"boolean"},"text":{"type":"string"},"truncated":{"type":"boolean"},
         "next_offset":{"type":"integer"},"notes":{"type":"array","items":{"type":"string"}}},
         "required":["path","size","binary","truncated"]})",
       .run = read_volume_file},
  };
}

}  // namespace sluice::mcp
