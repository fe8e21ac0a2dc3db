// What the REST APIs answer with.
#pragma once

#include <optional>

#include "proxy/failure.h"
#include "proxy/http/exchange.h"
#include "proxy/result_set.h"

namespace sluice::proxy::compat {

// {"error_code", "message"}. Neither its status nor its wording makes Databricks' SDKs try again.
http::Response rest_error(const Failure& failure);
// One of the HTTP server's own errors, in the form that Databricks' clients show to their users.
http::Response reword_error(http::Exchange& exchange, http::Response error);

// Without rows, it is still running. All rows are in the first chunk, since some clients read no other.
http::Response statement_reply(std::string_view id, const std::optional<ResultSet>& rows);
http::Response chunk_reply(const ResultSet& rows);
http::Response failed_statement_reply(std::string_view id, const Failure& failure);
http::Response closed_statement_reply(std::string_view id, const Failure& failure);

// Adds `type_name` and the fields that go with it to an object that has a field already.
void append_type_fields(std::string& out, std::string_view type_text);

}  // namespace sluice::proxy::compat
