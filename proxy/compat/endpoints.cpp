#include "proxy/compat/endpoints.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/url/parse.hpp>

#include "proxy/caller_text.h"
#include "proxy/compat/catalog_api.h"
#include "proxy/compat/rest_replies.h"
#include "proxy/compat/statement_api.h"
#include "proxy/compat/thrift/service.h"
#include "proxy/crypto.h"
#include "proxy/http/authority.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::compat {
namespace {

using http::Exchange;
using http::Response;

// Clients ask for one, and send it back in a header. It is not that of the real workspace.
constexpr std::string_view workspace_id = "1";
constexpr std::string_view statements_path = "/api/2.0/sql/statements";
constexpr const char* thrift_type = "application/x-thrift";

// A request's method and decoded path, to be matched with patterns in which `*` is any one segment.
class Target {
 public:
  explicit Target(const Exchange& exchange) : method_(exchange.method()) {
    text_.append(exchange.path()).append(exchange.query().empty() ? "" : "?").append(exchange.query());
    const auto url = boost::urls::parse_origin_form(text_);
    if (!url) return;
    for (std::string segment : url->segments()) segments_.push_back(std::move(segment));
    if (!segments_.empty() && segments_.back().empty()) segments_.pop_back();
    for (auto parameter : url->params()) query[std::move(parameter.key)] = std::move(parameter.value);
  }

  bool is(std::string_view method, std::string_view pattern) {
    wild.clear();
    if (method != method_) return false;
    for (const std::string& segment : segments_) {
      if (pattern.empty()) return false;
      const std::string_view wanted = pattern.substr(1, pattern.find('/', 1) - 1);
      pattern.remove_prefix(wanted.size() + 1);
      if (wanted == "*") wild.push_back(segment);
      if (wanted == "*" ? segment.empty() : segment != wanted) return false;
    }
    return pattern.empty();
  }

  std::string arguments() const { return one_argument("request", std::string(method_) + ' ' + text_); }

  std::vector<std::string> wild;  // What the stars of the last pattern stood for.
  std::map<std::string, std::string, std::less<>> query;

 private:
  std::string_view method_;
  std::string text_;
  std::vector<std::string> segments_;
};

// It is always said to be running: Sluice does not wake a warehouse to ask, and a statement starts one that is stopped.
boost::json::object warehouse_json(std::string_view id, const Exchange& exchange) {
  const std::string_view authority = exchange.header("Host").value_or("");
  const std::string_view port = authority.substr(authority.find_last_not_of("0123456789") + 1);
  const bool has_port = !port.empty() && port.size() <= 5 && authority.ends_with(':' + std::string(port));
  const boost::json::object address{{"hostname", http::host_of_authority(authority).value_or("")},
                                    {"port", has_port ? std::stoi(std::string(port)) : 443},
                                    {"protocol", "https"},
                                    {"path", "/sql/1.0/warehouses/" + clip(id)}};
  return {{"id", clip(id)}, {"name", "Sluice"}, {"state", "RUNNING"}, {"odbc_params", address}};
}

boost::json::object user_json(const std::string& principal) {
  constexpr std::size_t digits = 12;
  const std::string id = std::to_string(std::stoull(sha256_hex(principal).substr(0, digits), nullptr, 16));
  return {{"id", id}, {"userName", principal}, {"displayName", principal}, {"active", true}};
}

std::unexpected<Failure> not_served(const Exchange& exchange, std::string hint) {
  const std::string request = plain_text(clip(std::string(exchange.method()) + ' ' + std::string(exchange.path())));
  return std::unexpected<Failure>(policy::Refusal{
      .rule = policy::Rule::tool, .message = "Sluice does not serve " + request + '.', .hint = std::move(hint)});
}

Task<Response> discovery(Exchange& /*exchange*/, Call /*call*/) {
  co_return Response{.body = one_argument("workspace_id", workspace_id)};
}

}  // namespace

class Endpoints::State {
 public:
  State(Gateway& gateway, std::string warehouse_id) : desk_(gateway, std::move(warehouse_id)) {}

  Task<Response> answer(Exchange& exchange, Call call) {
    Target target(exchange);
    const bool names_warehouse =
        target.is("POST", "/sql/1.0/warehouses/*") || target.is("POST", "/sql/1.0/endpoints/*");
    // A driver at any other path can show its user only a refusal that is in Thrift.
    const bool is_thrift = names_warehouse || exchange.header("Content-Type") == thrift_type;
    call.entrance = is_thrift ? "thrift" : "rest";
    auto body = co_await exchange.read_body();
    // Other calls have no use for a body, and one that is not served is recorded whatever its size.
    if (!body && (is_thrift || target.is("POST", statements_path))) {
      co_return reword_error(exchange, std::move(body.error()));
    }
    if (!is_thrift) co_return co_await answer_rest(exchange, target, std::move(call), std::move(body).value_or(""));

    Outcome<> welcome = names_warehouse ? desk_.judge_warehouse(target.wild[0])
                                        : not_served(exchange, "Use the path /sql/1.0/warehouses/" +
                                                                   std::string(desk_.listed_warehouse_id()) + '.');
    auto reply = co_await thrift_.answer(std::move(call), std::move(welcome), *body);
    if (!reply) co_return rest_error(reply.error());
    co_return Response{.body = *std::move(reply), .content_type = thrift_type};
  }

  void sweep(Clock::time_point now) {
    desk_.submissions.sweep(now);
    statements_.sweep(now);
    thrift_.sweep(now);
  }

  void stop() { desk_.submissions.stop_all(); }

 private:
  Task<Response> answer_rest(Exchange& exchange, Target& target, Call call, std::string body) {
    const std::vector<std::string>& wild = target.wild;
    if (target.is("POST", statements_path)) return statements_.execute(std::move(call), std::move(body));
    if (target.is("GET", "/api/2.0/sql/statements/*")) return statements_.get(std::move(call), wild[0]);
    if (target.is("DELETE", "/api/2.0/sql/statements/*")) return statements_.close(std::move(call), wild[0]);
    if (target.is("POST", "/api/2.0/sql/statements/*/cancel")) return statements_.cancel(std::move(call), wild[0]);
    if (target.is("GET", "/api/2.0/sql/statements/*/result/chunks/*")) {
      return statements_.get_chunk(std::move(call), wild[0], wild[1]);
    }
    if (target.is("GET", "/api/2.1/unity-catalog/*") || target.is("GET", "/api/2.1/unity-catalog/*/*")) {
      if (wild[0] == "catalogs" || wild[0] == "schemas" || wild[0] == "tables") return browse(target, std::move(call));
    }
    if (target.is("GET", "/api/2.0/sql/warehouses")) {
      const boost::json::array all{warehouse_json(desk_.listed_warehouse_id(), exchange)};
      return tell(target, std::move(call), boost::json::object{{"warehouses", all}});
    }
    if (target.is("GET", "/api/2.0/sql/warehouses/*")) {
      return tell(target, std::move(call),
                  desk_.judge_warehouse(wild[0]).transform([&] { return warehouse_json(wild[0], exchange); }));
    }
    if (target.is("GET", "/api/2.0/preview/scim/v2/Me")) {
      exchange.add_header("X-Databricks-Org-Id", workspace_id);
      auto user = user_json(call.access->principal());
      return tell(target, std::move(call), std::move(user));
    }
    // Drivers ask at each connection. With no flags they send no telemetry.
    if (target.is("GET", "/api/2.0/connector-service/feature-flags/*/*")) {
      return tell(target, std::move(call), boost::json::object{{"flags", boost::json::array()}});
    }
    return tell(
        target, std::move(call),
        not_served(exchange,
                   "It serves SQL statements, the catalog, the warehouse and the current user; MCP is at /mcp."));
  }

  Task<Response> tell(const Target& target, Call call, Outcome<boost::json::object> answer) {
    Outcome<> outcome = answer.transform([](const boost::json::object&) {});
    outcome = co_await desk_.record(call, target.arguments(), outcome);
    if (!outcome) co_return rest_error(outcome.error());
    co_return Response{.body = boost::json::serialize(*answer)};
  }

  Task<Response> browse(const Target& target, Call call) {
    const CatalogRequest request{target.wild[0], target.wild.size() > 1 ? target.wild[1] : "", target.query};
    call.tool = tool_or_sql(call, tool_for(request));
    const auto work = [&] { return answer_catalog_request(desk_, call, request); };
    auto json = co_await desk_.serve<std::string>(call, target.arguments(), work);
    if (!json) co_return rest_error(json.error());
    co_return Response{.body = *std::move(json)};
  }

  Desk desk_;
  StatementApi statements_{desk_};
  ThriftService thrift_{desk_};
};

Endpoints::Endpoints(Gateway& gateway, std::string warehouse_id)
    : state_(std::make_unique<State>(gateway, std::move(warehouse_id))) {}

Endpoints::~Endpoints() = default;

http::Routes Endpoints::routes() {
  const auto answer = [this](Exchange& exchange, Call call) { return state_->answer(exchange, std::move(call)); };
  return {{"/.well-known/databricks-config", {discovery, http::Strangers::served, reword_error}},
          {"/api/", {answer, http::Strangers::challenged, reword_error}},
          {"/sql/", {answer, http::Strangers::challenged, reword_error}},
          {"/", {answer, http::Strangers::find_nothing}}};
}

void Endpoints::sweep() { state_->sweep(Clock::now()); }

void Endpoints::stop() { state_->stop(); }

}  // namespace sluice::proxy::compat
