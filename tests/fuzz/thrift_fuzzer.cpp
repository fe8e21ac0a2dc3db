// Whatever a driver sends in a live session, the answer is a Thrift reply or a refusal, and no hidden name is in it.
#include <spdlog/spdlog.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdint>
#include <cstdlib>

#include "grammar/text.h"
#include "proxy/audit/audit_log.h"
#include "proxy/compat/thrift/service.h"
#include "proxy/embedded/embedded.h"
#include "proxy/limits/limiter.h"
#include "proxy/metrics/metrics.h"
#include "proxy/settings.h"
#include "support/audit_folder.h"

namespace {

using namespace sluice;
using namespace std::string_literals;

constexpr std::string_view policy_file = R"(
version: 1
warehouse: {type: demo, catalog: samples, schema: logistics}
roles:
  reader:
    tables: {allow: [samples.logistics.*]}
    limits: {rows: 20, time: 200ms, calls: unlimited, row_budget: unlimited, byte_budget: unlimited}
principals:
  ada: {roles: [reader]}
)";

// No fuzzer would guess an id, so these stand for those of the session and of an operation that has rows.
const std::string session_mark(16, 'S');
const std::string operation_mark(16, 'O');

void require(bool condition) {
  if (!condition) std::abort();
}

class NoDisk : public proxy::Disk {
  void write(const proxy::File& /*file*/, std::string_view /*bytes*/) override {}
  void flush(const proxy::File& /*file*/) override {}
};

struct Sluice {
  std::shared_ptr<const proxy::Settings> settings = proxy::read_settings(policy_file, "fuzz.yaml", {});
  testing::AuditFolder folder;
  NoDisk disk;
  proxy::Metrics metrics;
  proxy::AuditLog audit{{.dir = folder.dir()}, testing::audit_key, metrics, &disk};
  proxy::Limiter limiter{folder.root()};
  std::unique_ptr<proxy::Warehouse> warehouse = proxy::open_embedded_warehouse(*settings->embedded);
  proxy::Gateway gateway{*warehouse, audit, limiter, metrics, {.handles = "handles", .masks = "masks"}};
  proxy::compat::Desk desk{gateway, ""};
  proxy::compat::ThriftService service{desk};

  proxy::Outcome<std::string> ask(const std::string& message) {
    const proxy::Call call{.settings = settings, .access = settings->policy.find("ada"), .entrance = "thrift"};
    return proxy::run_blocking(service.answer(call, {}, message));
  }

  // Gives the id in the reply.
  std::string start(const std::string& method, const std::string& fields) {
    const std::string id_field = "\x0b\0\x01\0\0\0\x10"s;
    const std::string head =
        "\x80\x01\0\x01\0\0\0"s + static_cast<char>(method.size()) + method + "\0\0\0\0\x0c\0\x01"s;
    const std::string reply = ask(head + fields + "\0\0"s).value();
    require(reply.contains(id_field));
    return reply.substr(reply.find(id_field) + id_field.size(), 16);
  }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spdlog::set_level(spdlog::level::err);
  static Sluice sluice;
  std::string message(reinterpret_cast<const char*>(data), size);
  const bool names_hidden = sql::ascii_upper_case(message).contains("SALARIES");
  const std::string session = sluice.start("OpenSession", "");
  if (message.contains(operation_mark)) {
    const std::string handle = "\x0c\0\x01\x0c\0\x01\x0b\0\x01\0\0\0\x10"s + session + "\0\0"s;
    boost::replace_all(message, operation_mark, sluice.start("GetColumns", handle));
  }
  boost::replace_all(message, session_mark, session);

  const auto reply = sluice.ask(message);
  // What stayed allocated would make libFuzzer search for leaks after every input.
  sluice.service.sweep(proxy::Clock::time_point::max());
  sluice.desk.submissions.sweep(proxy::Clock::time_point::max());
  if (!reply) return 0;
  require(reply->starts_with("\x80\x01\0\x02"s) || reply->starts_with("\x80\x01\0\x03"s));
  require(names_hidden || !reply->contains("salaries"));
  return 0;
}
