// A workspace's REST API under one credential. Safe to use from any thread.
#pragma once

#include "proxy/databricks/cache.h"
#include "proxy/databricks/connection.h"
#include "proxy/databricks/exchange.h"

namespace sluice::proxy::databricks {

class Api {
 public:
  Api(http::Client& client, std::string host, Credential credential);

  // A target is a path and query, encoded already.
  Task<ApiResult> get(std::string target, Persistence persistence);
  Task<ApiResult> post(std::string target, std::string body, Persistence persistence);
  // For a body that is not JSON. The request's `url` is a target.
  Task<ApiResult> download(http::ClientRequest request, Persistence persistence, http::ClientResponse& response);

  // Follows `next_page_token` to the end, passing each page to `take`. The target has a query already.
  using PageReader = std::function<void(const json::value& page)>;
  Task<std::expected<void, ApiError>> get_pages(std::string target, Persistence persistence, PageReader take);

 private:
  Task<ApiResult> send(http::ClientRequest request, Persistence persistence, http::ClientResponse* raw = nullptr);
  Task<Outcome<Fetched<std::string>>> fetch_token(const Persistence& persistence);
  Task<Outcome<Fetched<std::string>>> fetch_oauth_token(const OAuthClient& oauth, const Persistence& persistence);

  http::Client& client_;
  const std::string host_;
  const Credential credential_;
  Cache<std::string> token_;
};

}  // namespace sluice::proxy::databricks
