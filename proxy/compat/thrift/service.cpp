#include "proxy/compat/thrift/service.h"

#include "proxy/caller_text.h"
#include "proxy/compat/cells.h"
#include "proxy/compat/thrift/message.h"
#include "proxy/compat/thrift/sessions.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::compat {
namespace {

template <typename Response>
Task<std::string> encoded(const Message& message, Task<Outcome<Response>> work) {
  Outcome<Response> response = co_await std::move(work);
  if (!response) {
    const tcli::Status status = failed_status(response.error());
    response.emplace().status = status;
  }
  co_return message.reply(*response);
}

template <typename Owner, typename Request, typename Response>
Task<std::string> invoke(const Message& message, const Call& call, Owner& owner,
                         Task<Outcome<Response>> (Owner::*method)(const Call&, const Request&)) {
  const auto request = message.request<Request>();
  co_return co_await encoded(message, (owner.*method)(call, request));
}

Failure unreadable(const BadMessage& error) {
  return bad_request("This is not a valid Thrift call in the binary protocol: " + plain_text(error.what()) + '.')
      .error();
}

}  // namespace

class ThriftService::State {
 public:
  explicit State(Desk& desk) : desk_(desk) {}

  Task<Outcome<std::string>> answer(Call call, Outcome<> welcome, std::string_view bytes) {
    std::optional<Message> message;
    Failure failure;
    try {
      message.emplace(bytes);
      if (!welcome) co_return co_await refuse(*message, call, welcome.error());
      co_return co_await dispatch(*message, call);
    } catch (const BadMessage& error) {
      failure = unreadable(error);
    } catch (const BadCell& error) {
      failure = Fault{FaultKind::warehouse, error.what()};
    }
    if (message) co_return co_await refuse(*message, call, failure);
    co_return std::unexpected(co_await desk_.turn_down(call, "{}", failure));
  }

  void sweep(Clock::time_point now) {
    sessions_.sweep(now);
    operations_.sweep(now);
  }

 private:
  Task<std::string> dispatch(const Message& message, Call& call) {
    const std::string& method = message.method();
    if (method == "OpenSession") return invoke(message, call, sessions_, &Sessions::open);
    if (method == "CloseSession") return invoke(message, call, sessions_, &Sessions::close);
    if (method == "GetCatalogs") return list_objects(message, call, Depth::catalogs);
    if (method == "GetSchemas") return list_objects(message, call, Depth::schemas);
    if (method == "GetTables") return list_objects(message, call, Depth::tables);
    if (method == "GetColumns") return list_objects(message, call, Depth::columns);
    if (method == "ExecuteStatement") return invoke(message, call, sessions_, &Sessions::execute);
    call.tool = tool_or_sql(call);
    if (method == "GetOperationStatus") return invoke(message, call, operations_, &Operations::status);
    if (method == "GetResultSetMetadata") return invoke(message, call, operations_, &Operations::metadata);
    if (method == "FetchResults") return invoke(message, call, operations_, &Operations::fetch);
    if (method == "CancelOperation") return invoke(message, call, operations_, &Operations::cancel);
    if (method == "CloseOperation") return invoke(message, call, operations_, &Operations::close);
    call.tool.clear();
    return refuse(message, call,
                  policy::Refusal{.rule = policy::Rule::tool,
                                  .message = "Sluice does not serve the call " + plain_text(clip(method)) + '.',
                                  .hint = "It serves statements, and lists catalogs, schemas, tables and columns."});
  }

  Task<std::string> list_objects(const Message& message, const Call& call, Depth depth) {
    const auto request = message.request<tcli::ListObjects>();
    std::vector<std::string> table_types = message.request<tcli::TableTypes>().types;
    co_return co_await encoded(message, sessions_.list(call, request, depth, std::move(table_types)));
  }

  Task<std::string> refuse(const Message& message, const Call& call, Failure failure) {
    const std::string& method = message.method();
    failure = co_await desk_.turn_down(call, one_argument("method", clip(method)), std::move(failure));
    // The responses of these two have a second field that drivers insist on.
    if (method == "GetInfo") co_return message.exception(describe(failure));
    tcli::SessionOpened not_opened;
    tcli::Done done;
    not_opened.status = done.status = failed_status(failure);
    co_return method == "OpenSession" ? message.reply(not_opened) : message.reply(done);
  }

  Desk& desk_;
  Operations operations_{desk_};
  Sessions sessions_{desk_, operations_};
};

ThriftService::ThriftService(Desk& desk) : state_(std::make_unique<State>(desk)) {}
ThriftService::~ThriftService() = default;

Task<Outcome<std::string>> ThriftService::answer(Call call, Outcome<> welcome, std::string_view message) {
  return state_->answer(std::move(call), std::move(welcome), message);
}

void ThriftService::sweep(Clock::time_point now) { state_->sweep(now); }

}  // namespace sluice::proxy::compat
