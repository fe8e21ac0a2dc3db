#include "proxy/http/client.h"

#include <curl/curl.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "grammar/text.h"
#include "proxy/http/authority.h"
#include "proxy/version.h"

namespace sluice::proxy::http {
namespace {

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
template <typename T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

// Below the idle time of common load balancers, so that a POST seldom meets a connection as it closes.
constexpr long max_idle_seconds = 25;
constexpr long connect_seconds = 15;
constexpr long kept_connections = 64;

std::string url_part(CURLU* url, CURLUPart which) {
  char* text = nullptr;
  if (curl_url_get(url, which, &text, 0) != CURLUE_OK) return {};
  return Owned<char, curl_free>(text).get();
}

struct Transfer {
  ClientRequest request;
  ClientResponse response;
  std::optional<TransportError> error;
  Wake wake;
  std::atomic<bool> stopped = false;
  bool sent = false;
  bool too_large = false;

  std::array<char, CURL_ERROR_SIZE> detail{};
  Owned<curl_slist, curl_slist_free_all> header_lines;
  Owned<CURL, curl_easy_cleanup> easy;
};

std::size_t receive_body(const char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  const std::size_t room = transfer.request.max_response_bytes - transfer.response.body.size();
  transfer.too_large = size > room;
  transfer.response.body.append(data, std::min(size, room));
  return transfer.too_large ? CURL_WRITEFUNC_ERROR : size;
}

// When a kept connection dies unanswered, libcurl sends the request again whatever its method. This stops that.
int before_sending(void* context, char* /*ip*/, char* /*local_ip*/, int /*port*/, int /*local_port*/) {
  auto& transfer = *static_cast<Transfer*>(context);
  const bool is_repeat = std::exchange(transfer.sent, true);
  return is_repeat && transfer.request.method != "GET" ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

void configure(Transfer& transfer, const std::filesystem::path& ca_file, const ProxyChoice& proxy) {
  const ClientRequest& request = transfer.request;
  transfer.easy.reset(curl_easy_init());
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(transfer.easy.get(), option, value); };

  curl_slist* lines = curl_slist_append(nullptr, "Expect:");
  for (const auto& [name, value] : request.headers) lines = curl_slist_append(lines, (name + ": " + value).c_str());
  transfer.header_lines.reset(lines);

  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, lines);
  set(CURLOPT_USERAGENT, ("sluice/" + std::string(version())).c_str());
  if (request.method != "GET") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.data());
  }
  // HTTP/2 servers turn streams away as a matter of routine, which before_sending could not tell from a doubtful loss.
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_ACCEPT_ENCODING, "gzip");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_MAXAGE_CONN, max_idle_seconds);
  set(CURLOPT_ERRORBUFFER, transfer.detail.data());
  set(CURLOPT_WRITEFUNCTION, receive_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_PREREQFUNCTION, before_sending);
  set(CURLOPT_PREREQDATA, &transfer);
  if (!ca_file.empty()) set(CURLOPT_CAINFO, ca_file.c_str());
  if (!proxy.url.empty()) set(CURLOPT_PROXY, proxy.url.c_str());
  if (!proxy.exceptions.empty()) set(CURLOPT_NOPROXY, proxy.exceptions.c_str());
  // A proxy would take plain text off this machine.
  if (sql::lower_case(request.url.substr(0, 5)) == "http:") set(CURLOPT_PROXY, "");
}

std::string explain(const Transfer& transfer, CURLcode code) {
  if (transfer.stopped) return "the request was cancelled";
  if (transfer.too_large) {
    return "the reply is larger than " + std::to_string(transfer.request.max_response_bytes) + " bytes";
  }
  if (code == CURLE_ABORTED_BY_CALLBACK) return "the connection closed before a reply came";
  return transfer.detail[0] != '\0' ? transfer.detail.data() : curl_easy_strerror(code);
}

void conclude(Transfer& transfer, CURLcode code) {
  if (code != CURLE_OK && !(transfer.too_large && transfer.request.keeps_start)) {
    transfer.error = TransportError{explain(transfer, code), transfer.sent};
    return;
  }
  long status = 0;
  curl_easy_getinfo(transfer.easy.get(), CURLINFO_RESPONSE_CODE, &status);
  transfer.response.status = static_cast<int>(status);
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(transfer.easy.get(), CURLH_HEADER, -1, header));) {
    transfer.response.headers[sql::lower_case(header->name)] = header->value;
  }
}

}  // namespace

bool may_contact(const std::string& url) {
  const Owned<CURLU, curl_url_cleanup> parsed(curl_url());
  if (url.contains('\0') || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return false;
  const std::string scheme = url_part(parsed.get(), CURLUPART_SCHEME);
  const std::string host = sql::lower_case(url_part(parsed.get(), CURLUPART_HOST));
  return scheme == "https" || (scheme == "http" && (host == "[::1]" || is_loopback_host(host)));
}

struct Client::State {
  std::filesystem::path ca_file;
  ProxyChoice proxy;
  Owned<CURLM, curl_multi_cleanup> multi;

  std::mutex mutex;
  std::vector<std::shared_ptr<Transfer>> arrivals;
  std::map<CURL*, std::shared_ptr<Transfer>> active;  // The thread's own.
  std::jthread thread;

  void submit(std::shared_ptr<Transfer> transfer) {
    const std::scoped_lock lock(mutex);
    arrivals.push_back(std::move(transfer));
    curl_multi_wakeup(multi.get());
  }

  void carry(const std::stop_token& closing) {
    const std::stop_callback on_close(closing, [this] { curl_multi_wakeup(multi.get()); });
    for (bool last_round = false; !last_round;) {
      curl_multi_poll(multi.get(), nullptr, 0, 60'000, nullptr);
      last_round = closing.stop_requested();
      admit_arrivals();
      for (auto next = active.begin(); next != active.end();) {
        const auto& [easy, transfer] = *next++;
        if (last_round) transfer->stopped = true;
        if (transfer->stopped) finish(easy, CURLE_ABORTED_BY_CALLBACK);
      }
      int count = 0;
      curl_multi_perform(multi.get(), &count);
      while (const CURLMsg* done = curl_multi_info_read(multi.get(), &count)) {
        finish(done->easy_handle, done->data.result);
      }
    }
  }

  void admit_arrivals() {
    const std::scoped_lock lock(mutex);
    for (const auto& transfer : std::exchange(arrivals, {})) {
      configure(*transfer, ca_file, proxy);
      curl_multi_add_handle(multi.get(), transfer->easy.get());
      active.emplace(transfer->easy.get(), transfer);
    }
  }

  void finish(CURL* easy, CURLcode code) {
    const std::shared_ptr<Transfer> transfer = std::move(active.extract(easy).mapped());
    conclude(*transfer, code);
    curl_multi_remove_handle(multi.get(), easy);
    transfer->easy.reset();
    std::exchange(transfer->wake, nullptr)();
  }
};

Client::Client(std::filesystem::path ca_file, ProxyChoice proxy) : state_(std::make_unique<State>()) {
  static std::once_flag initialised;
  std::call_once(initialised, [] { curl_global_init(CURL_GLOBAL_DEFAULT); });
  state_->ca_file = std::move(ca_file);
  state_->proxy = std::move(proxy);
  state_->multi.reset(curl_multi_init());
  curl_multi_setopt(state_->multi.get(), CURLMOPT_MAXCONNECTS, kept_connections);
  state_->thread = std::jthread([state = state_.get()](const std::stop_token& closing) { state->carry(closing); });
}

Client::~Client() = default;

Task<std::expected<ClientResponse, TransportError>> Client::send(ClientRequest request, std::stop_token stop) {
  if (!may_contact(request.url)) {
    co_return std::unexpected(TransportError{"the address must be an https:// URL, or http:// on loopback", false});
  }
  for (const auto& [name, value] : request.headers) {
    if ((name + value).find_first_of("\r\n") != std::string::npos) {
      co_return std::unexpected(TransportError{"a header holds a line break", false});
    }
  }
  const auto transfer = std::make_shared<Transfer>();
  transfer->request = std::move(request);
  const std::stop_callback on_stop(stop, [&] {
    transfer->stopped = true;
    curl_multi_wakeup(state_->multi.get());
  });
  co_await suspend([&](Wake wake) {
    transfer->wake = std::move(wake);
    state_->submit(transfer);
  });
  if (transfer->error) co_return std::unexpected(*std::move(transfer->error));
  co_return std::move(transfer->response);
}

}  // namespace sluice::proxy::http
