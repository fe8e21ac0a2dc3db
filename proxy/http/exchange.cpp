#include "proxy/http/exchange.h"

#include "proxy/result_set.h"

namespace sluice::proxy::http {

Response error_response(int status, std::string_view code, std::string_view sentence) {
  std::string body = R"({"error":)";
  append_json_string(body, code);
  body += R"(,"error_description":)";
  append_json_string(body, sentence);
  return {.status = status, .body = body + "}\n"};
}

}  // namespace sluice::proxy::http
