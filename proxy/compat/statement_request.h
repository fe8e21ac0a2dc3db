#pragma once

#include "proxy/submissions.h"

namespace sluice::proxy::compat {

// The body of `POST /api/2.0/sql/statements`.
struct StatementRequest {
  SqlRequest sql;
  Submission submission{.wait = std::chrono::seconds(10)};
  policy::Namespace defaults;
  std::string warehouse_id;
  bool cancels_when_late = false;
  bool wants_links = false;  // Or a format that comes only by link.
};

// A field that is not known is a fault, since leaving it out could change the answer.
Outcome<StatementRequest> read_statement_request(std::string_view body);

}  // namespace sluice::proxy::compat
