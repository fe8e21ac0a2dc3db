#include "proxy/http/request_reader.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

namespace sluice::proxy::http {

namespace beast = boost::beast;
using beast::http::field;

struct RequestReader::State {
  std::optional<beast::http::request_parser<beast::http::string_body>> parser;
  ConnectionLimits limits;

  Response explain(const boost::system::error_code& error) const {
    if (error == beast::http::error::header_limit) {
      return error_response(431, "too_large",
                            "The headers are larger than " + std::to_string(limits.header_bytes) + " bytes.");
    }
    if (error == beast::http::error::body_limit) {
      return error_response(413, "too_large",
                            "The body is larger than " + std::to_string(limits.body_bytes) + " bytes.");
    }
    return error_response(400, "bad_request", "This is not valid HTTP/1.1: " + error.message() + '.');
  }

  std::expected<void, Response> feed(std::string& bytes) {
    if (bytes.empty()) return {};
    boost::system::error_code error;
    bytes.erase(0, parser->put(boost::asio::buffer(bytes), error));
    if (error && error != beast::http::error::need_more) return std::unexpected(explain(error));
    return {};
  }

  // A proxy in front might read such a request otherwise than Sluice does.
  std::optional<std::string> ambiguity() const {
    const auto& head = parser->get();
    if (head.contains(field::transfer_encoding) && !beast::iequals(head[field::transfer_encoding], "chunked")) {
      return "The only transfer encoding that is understood is chunked.";
    }
    for (const auto& line : head) {
      const bool is_single = line.name() == field::host || line.name() == field::authorization ||
                             line.name() == field::origin || line.name() == field::transfer_encoding ||
                             beast::iequals(line.name_string().substr(0, 4), "mcp-");
      if (is_single && head.count(line.name_string()) > 1) {
        return "The " + std::string(line.name_string()) + " header appears twice.";
      }
    }
    return std::nullopt;
  }
};

RequestReader::RequestReader() : state_(std::make_unique<State>()) {}
RequestReader::~RequestReader() = default;

void RequestReader::start(const ConnectionLimits& limits) {
  state_->limits = limits;
  state_->parser.emplace();
  state_->parser->header_limit(static_cast<std::uint32_t>(limits.header_bytes));
  state_->parser->body_limit(limits.body_bytes);
}

std::expected<bool, Response> RequestReader::read_head(std::string& bytes) {
  if (auto fed = state_->feed(bytes); !fed) return std::unexpected(std::move(fed.error()));
  if (!state_->parser->is_header_done()) return false;
  if (const auto cause = state_->ambiguity()) return std::unexpected(error_response(400, "bad_request", *cause));
  return true;
}

std::expected<bool, Response> RequestReader::read_body(std::string& bytes) {
  if (state_->parser->is_done()) return true;
  state_->parser->eager(true);
  return state_->feed(bytes).transform([this] { return state_->parser->is_done(); });
}

std::string_view RequestReader::method() const { return state_->parser->get().method_string(); }

std::string_view RequestReader::path() const {
  const std::string_view target = state_->parser->get().target();
  return target.substr(0, target.find('?'));
}

std::string_view RequestReader::query() const {
  const std::string_view target = state_->parser->get().target();
  return target.substr(std::min(path().size() + 1, target.size()));
}

std::optional<std::string_view> RequestReader::header(std::string_view name) const {
  const auto& head = state_->parser->get();
  const auto [first, end] = head.equal_range(name);
  if (first == end) return std::nullopt;
  return std::prev(end)->value();
}

bool RequestReader::is_http_1_1() const { return state_->parser->get().version() == 11; }

bool RequestReader::expects_continue() const {
  return is_http_1_1() && beast::iequals(state_->parser->get()[field::expect], "100-continue");
}

bool RequestReader::allows_another() const { return state_->parser->is_done() && state_->parser->keep_alive(); }

std::string RequestReader::take_body() { return std::move(state_->parser->get().body()); }

std::string_view reason_phrase(int status) {
  return beast::http::obsolete_reason(beast::http::int_to_status(static_cast<unsigned>(status)));
}

}  // namespace sluice::proxy::http
