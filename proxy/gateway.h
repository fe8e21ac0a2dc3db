// The one gate: every statement and every look at the catalog is limited, judged, recorded and capped here.
// Every method may be called from any thread and blocks none. References outlive the task that they are passed to.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "policy/decision.h"
#include "proxy/call.h"
#include "proxy/warehouse.h"

namespace sluice::proxy {

class AuditLog;
class Limiter;
class Metrics;

// Free SQL needs the right to `run_sql`; SQL that a tool wrote needs only the right to that tool.
enum class Author { caller, tool };

struct SqlRequest {
  std::string sql;
  std::vector<policy::Parameter> parameters;
  Author author = Author::caller;
  bool may_hand_back = false;  // Whether the caller can take a Pending and poll.
};

// A statement that is still running. The handle is signed, and works only for the principal that got it.
struct Pending {
  std::string handle;
};
using Answer = std::variant<ResultSet, Pending>;

// Secrets that replicas share, or that are made on first start.
struct GatewayKeys {
  std::string handles;
  std::string masks;
};

// The decision on the text alone, for when there is no warehouse to ask. Never run what it approves.
policy::Decision check_offline(const Call& call, SqlRequest request);

class Gateway {
 public:
  Gateway(Warehouse& warehouse, AuditLog& audit, Limiter& limiter, Metrics& metrics, GatewayKeys keys);
  ~Gateway();

  // Every call goes through here: it admits the call under the principal's rate and concurrency, checks the right
  // to `call.tool`, runs `work`, and records the call if `work` did not. The methods below are for use inside `work`.
  using Work = std::function<Task<Outcome<>>()>;
  // With `Right::none` no tool is needed, for what every principal may ask, such as who it is.
  enum class Right { tool, none };
  Task<Outcome<>> serve(const Call& call, std::string arguments_json, Work work, Right right = Right::tool);

  Task<Outcome<Answer>> run(const Call& call, SqlRequest request);
  Task<Outcome<Answer>> poll(const Call& call, std::string handle);
  Task<Outcome<>> cancel(const Call& call, std::string handle);
  // The decision that `run` would reach. Runs no statement.
  Task<Outcome<policy::Decision>> check(const Call& call, SqlRequest request);

  // The catalog as the principal may see it: sorted by name, without hidden objects, denied columns,
  // or keys and dependencies that name either.
  Task<Outcome<policy::Namespace>> default_namespace(const Call& call);
  Task<Outcome<std::vector<NamespaceInfo>>> catalogs(const Call& call);
  Task<Outcome<std::vector<NamespaceInfo>>> schemas(const Call& call, std::string catalog);
  Task<Outcome<std::vector<policy::TableInfo>>> tables(const Call& call, policy::Namespace schema);
  // `name` is as the caller wrote it.
  Task<Outcome<policy::TableInfo>> table(const Call& call, std::string name);
  Task<Outcome<Lineage>> lineage(const Call& call, policy::ObjectName table);
  Task<Outcome<std::string>> notebook(const Call& call, std::string path);

  // For the gateway's own files, such as those behind proxy/tools/; opaque to all others.
  struct Parts;
  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace sluice::proxy
