#include "cli/doctor_tools.h"

#include <boost/algorithm/string/join.hpp>

#include "proxy/gateway/inspection.h"
#include "proxy/review/declared_tools.h"
#include "proxy/settings.h"
#include "proxy/tools/gated.h"

namespace sluice::cli {
namespace {

using proxy::Finding;
using proxy::Outcome;
using proxy::Task;
using Level = Finding::Level;

// One principal's tools.
class ToolCheck {
 public:
  ToolCheck(proxy::Gateway& gateway, proxy::Call call)
      : gateway_(gateway), call_(std::move(call)), access_(*call_.access) {}

  std::vector<Finding> run() {
    if (tools_.empty() && volumes_.empty()) return {};
    const std::string subject = "tools of " + access_.principal();
    const Outcome<> recorded = proxy::run_blocking(proxy::inspect(gateway_, call_, [this] { return check_all(); }));
    if (!recorded) findings_.push_back({Level::failed, subject, proxy::describe(recorded.error())});
    if (!working_.empty()) findings_.insert(findings_.begin(), {Level::ok, subject, boost::join(working_, ", ")});
    return findings_;
  }

 private:
  std::vector<std::string> open_tools() const {
    std::vector<std::string> names;
    for (const auto& [name, tool] : call_.settings->tools->by_name) {
      if (access_.may_use_tool(name)) names.push_back(name);
    }
    return names;
  }

  std::vector<std::string> open_volumes() const {
    std::vector<std::string> paths;
    if (!call_.settings->databricks) return paths;
    if (!access_.may_use_tool("list_volume_files") && !access_.may_use_tool("read_volume_file")) return paths;
    for (const std::string& prefix : access_.path_prefixes()) {
      const auto path = proxy::open_volume_path(access_, prefix);
      if (path && proxy::names_volume(*path)) paths.push_back(*path);
    }
    return paths;
  }

  Task<Outcome<>> check_all() {
    for (const std::string& name : tools_)
      note(name, co_await check_tool(name, call_.settings->tools->by_name.at(name)));
    for (const std::string& path : volumes_) note(path, co_await proxy::check_volume(gateway_, call_, path));
    co_return Outcome<>();
  }

  void note(const std::string& name, const Outcome<>& outcome) {
    if (outcome) {
      working_.push_back(name);
    } else if (const auto* refusal = std::get_if<policy::Refusal>(&outcome.error())) {
      findings_.push_back({Level::note, name + " is refused to " + access_.principal(), refusal->message,
                           "A tool opens no table: allow the role what it reads, or take it off the role's `tools`."});
    } else {
      findings_.push_back({Level::failed, name + " of " + access_.principal(), proxy::describe(outcome.error()),
                           "Check how the file names it, and the credential's grants and scopes."});
    }
  }

  Task<Outcome<>> check_tool(const std::string& name, const proxy::DeclaredTool& tool) {
    if (const auto* space = std::get_if<proxy::GenieSpace>(&tool.source)) return check_space(name, *space);
    if (const auto* retriever = std::get_if<proxy::Retriever>(&tool.source))
      return proxy::check_search(gateway_, call_, *retriever);
    return check_sql(tool);
  }

  Task<Outcome<>> check_sql(const proxy::DeclaredTool& tool) {
    proxy::SqlRequest request{.sql = *proxy::review::sql_of(tool), .author = proxy::Author::tool};
    if (const auto* function = std::get_if<proxy::CatalogFunction>(&tool.source)) {
      const auto signature = co_await proxy::describe_function(gateway_, call_, function->name);
      if (!signature) co_return std::unexpected(signature.error());
    } else {
      for (const proxy::ToolParameter& parameter : std::get<proxy::SavedQuery>(tool.source).parameters)
        request.parameters.push_back({.name = parameter.name, .type = parameter.type});
    }
    const auto decision = co_await gateway_.check(call_, std::move(request));
    if (!decision) co_return std::unexpected(decision.error());
    if (!decision->verdict) co_return std::unexpected(decision->verdict.error());
    co_return Outcome<>();
  }

  Task<Outcome<>> check_space(const std::string& name, const proxy::GenieSpace& space) {
    const auto tables = co_await proxy::check_space(gateway_, call_, space);
    if (!tables) co_return std::unexpected(tables.error());
    const std::string subject = "tables in " + name + " that are closed, masked or filtered for " + access_.principal();
    const std::string risk = "Genie can describe such a table, and quote its sample values, without a query.";
    std::vector<std::string> closed;
    for (const policy::ObjectName& table : tables->value_or(std::vector<policy::ObjectName>())) {
      if (!access_.may_read(table) || access_.is_protected(table)) closed.push_back(policy::dotted(table));
    }
    if (!*tables) {
      findings_.push_back({Level::note, subject, "not known, since the credential may not edit the space",
                           risk + " Look through the space's tables yourself."});
    } else if (!closed.empty()) {
      findings_.push_back({Level::note, subject, boost::join(closed, ", "), risk + " Use a space without them."});
    }
    co_return Outcome<>();
  }

  proxy::Gateway& gateway_;
  const proxy::Call call_;
  const policy::Access& access_;
  const std::vector<std::string> tools_ = open_tools();
  const std::vector<std::string> volumes_ = open_volumes();

  std::vector<std::string> working_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_tools(proxy::Gateway& gateway, const std::shared_ptr<const proxy::Settings>& settings) {
  std::vector<Finding> findings;
  for (const std::string& principal : settings->policy.principals()) {
    const proxy::Call call{
        .settings = settings, .access = settings->policy.find(principal), .identified_by = "local", .entrance = "cli"};
    findings.append_range(ToolCheck(gateway, call).run());
  }
  return findings;
}

}  // namespace sluice::cli
