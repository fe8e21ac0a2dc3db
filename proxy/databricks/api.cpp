#include "proxy/databricks/api.h"

#include <openssl/evp.h>

#include <algorithm>
#include <set>

#include "proxy/databricks/cli_login.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

// How soon a token is looked up again where somebody else renews it: in a file, or in the Databricks CLI.
constexpr Clock::duration borrowed_token_lifetime = 1min;
constexpr std::size_t max_pages = 10'000;

std::string base64(std::string_view bytes) {
  std::string out(4 * ((bytes.size() + 2) / 3), '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return out;
}

Fetched<std::string> kept_for(Clock::duration lifetime, std::string token) {
  return {std::make_shared<const std::string>(std::move(token)), lifetime};
}

}  // namespace

Api::Api(http::Client& client, std::string host, Credential credential)
    : client_(client), host_(std::move(host)), credential_(std::move(credential)) {}

Task<ApiResult> Api::get(std::string target, Persistence persistence) {
  return send({.url = host_ + std::move(target)}, std::move(persistence));
}

Task<ApiResult> Api::post(std::string target, std::string body, Persistence persistence) {
  return send({.method = "POST",
               .url = host_ + std::move(target),
               .headers = {{"content-type", "application/json"}},
               .body = std::move(body)},
              std::move(persistence));
}

Task<ApiResult> Api::download(http::ClientRequest request, Persistence persistence, http::ClientResponse& response) {
  request.url.insert(0, host_);
  return send(std::move(request), std::move(persistence), &response);
}

Task<std::expected<void, ApiError>> Api::get_pages(std::string target, Persistence persistence, PageReader take) {
  const Clock::duration patience = persistence.deadline - Clock::now();
  std::set<std::string> tokens;
  for (std::string next; tokens.size() < max_pages;) {
    persistence.deadline = Clock::now() + patience;
    const ApiResult page = co_await get(target + next, persistence);
    if (!page) co_return std::unexpected(page.error());
    take(*page);
    const std::string token = text(*page, "/next_page_token");
    if (token.empty()) co_return std::expected<void, ApiError>();
    if (!tokens.insert(token).second) break;
    next = "&page_token=" + url_encoded(token);
  }
  co_return std::unexpected(
      ApiError{.failure = Fault{FaultKind::warehouse, "Databricks' reply is malformed: its pages do not end."}});
}

Task<ApiResult> Api::send(http::ClientRequest request, Persistence persistence, http::ClientResponse* raw) {
  const Cache<std::string>::Fetch fetch = [&] { return fetch_token(persistence); };
  std::string rejected;
  ApiResult result;
  // A request whose token was turned down has not run, so it is safe to send again with a new one.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto token = co_await token_.get("", persistence.stop, fetch);
    if (!token) co_return std::unexpected(ApiError{.failure = token.error()});
    if (**token == rejected) break;
    request.headers["authorization"] = "Bearer " + **token;
    result = co_await exchange(client_, request, persistence, raw);
    if (result || !rejects_token(result.error())) break;
    rejected = **token;
    token_.forget_if([&](const std::string& kept) { return kept == rejected; });
  }
  co_return result;
}

Task<Outcome<Fetched<std::string>>> Api::fetch_token(const Persistence& persistence) {
  if (const auto* oauth = std::get_if<OAuthClient>(&credential_.method)) {
    co_return co_await fetch_oauth_token(*oauth, persistence);
  }
  if (const auto* login = std::get_if<CliLogin>(&credential_.method)) {
    auto token = co_await token_from_cli(*login);
    if (!token) co_return std::unexpected(token.error());
    co_return kept_for(borrowed_token_lifetime, *std::move(token));
  }
  co_return kept_for(borrowed_token_lifetime, reveal(std::get<AccessToken>(credential_.method).token));
}

Task<Outcome<Fetched<std::string>>> Api::fetch_oauth_token(const OAuthClient& oauth, const Persistence& persistence) {
  std::string scopes = oauth.scopes.empty() ? "all-apis" : oauth.scopes;
  std::ranges::replace(scopes, ',', ' ');
  const http::ClientRequest request{
      .method = "POST",
      .url = host_ + "/oidc/v1/token",
      .headers = {{"authorization", "Basic " + base64(oauth.id + ':' + reveal(oauth.secret))}},
      .body = "grant_type=client_credentials&scope=" + url_encoded(scopes)};
  const Persistence repeatable{.stop = persistence.stop, .deadline = persistence.deadline};
  const ApiResult reply = co_await exchange(client_, request, repeatable);
  if (!reply) co_return std::unexpected(reply.error().failure);

  std::string token = text(*reply, "/access_token");
  const auto seconds = count(*reply, "/expires_in");
  if (token.empty() || !seconds) {
    co_return std::unexpected(Fault{FaultKind::warehouse, "Databricks' reply is malformed: it holds no OAuth token."});
  }
  const Clock::duration valid = std::chrono::seconds(std::min<std::uint64_t>(*seconds, 86'400));
  co_return kept_for(valid - std::min<Clock::duration>(valid / 2, 5min), std::move(token));
}

}  // namespace sluice::proxy::databricks
