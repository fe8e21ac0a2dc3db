#include <algorithm>
#include <iostream>
#include <map>
#include <ranges>
#include <set>

#include "cli/config.h"
#include "cli/policy_commands.h"
#include "cli/report_table.h"
#include "cli/wiring.h"
#include "policy/role.h"
#include "proxy/gateway/judgement.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/limits/wording.h"
#include "proxy/plain_text.h"
#include "proxy/review/clauses.h"
#include "proxy/review/trial.h"

namespace sluice::cli {
namespace {

using policy::Access;
using policy::Clause;
using policy::ObjectName;

class Rights {
 public:
  explicit Rights(const proxy::Settings& settings) : policy_(settings.policy), file_(settings.file) {}

  const boost::json::array& rows() const { return rows_; }

  void add_all_of(const Access& access) {
    for (const auto& role : access.roles()) add_role(access, *role);
    for (const auto& [name, value] : access.attributes()) add(access, "attributes", name + ": " + value, nullptr);
    const policy::Limits& limits = access.limits();
    const auto add_limit = [&](std::string_view key, const std::string& by_default) {
      const Clause* clause = access.limit_clause(key);
      add(access, key, clause != nullptr ? clause->text : by_default, clause, clause != nullptr ? "" : "by default");
    };
    const auto rate = [](const std::optional<policy::Quota>& quota, std::string_view unit) {
      return quota ? proxy::describe(*quota, unit) : "unlimited";
    };
    add_limit("limits.statements", std::to_string(limits.statements));
    add_limit("limits.rows", std::to_string(limits.rows));
    add_limit("limits.bytes", std::to_string(limits.bytes));
    add_limit("limits.time", std::to_string(limits.time / std::chrono::seconds(1)) + 's');
    add_limit("limits.concurrent", std::to_string(limits.concurrent));
    add_limit("limits.calls", rate(limits.calls, "calls"));
    add_limit("limits.row_budget", rate(limits.row_budget, "rows"));
    add_limit("limits.byte_budget", rate(limits.byte_budget, "bytes"));
  }

  // One that nothing allows gets a row only if `always`.
  void add_reach(const Access& access, const ObjectName& table, bool always) {
    const policy::Ruling read = access.on_reading(table);
    if (read || always || access.denies(table)) add(access, "read", read ? "allow" : "deny", read.clause, why(read));
    if (const auto write = access.on_writing(table)) add(access, "write", "allow", write.clause, why(write));
    if (read) {
      for (const policy::Mask* mask : access.masks_on(table))
        add(access, "mask", mask->column + ": " + mask->clause->text, mask->clause, note_on(access, table, *mask));
      for (const policy::RowFilter* filter : access.filters_on(table))
        add(access, "filter", filter->clause->text, filter->clause, note_on(access, filter->condition));
      if (const auto history = access.on_history(); history && !access.is_protected(table))
        add(access, "history", "allow", history.clause);
      if (!access.is_protected(table)) return;
    }
    for (const auto& role : access.roles()) {
      if (const Clause* trust = first_trust_of(*role))
        add(access, "read", "undetermined", trust, "a trusted view or function may read it unmasked");
    }
  }

 private:
  void add(const Access& access, std::string_view right, const std::string& value, const Clause* clause,
           const std::string& note = {}) {
    const auto or_null = [](const std::string& text) {
      return text.empty() ? boost::json::value() : boost::json::value(text);
    };
    rows_.push_back(
        boost::json::object{{"principal", access.principal()},
                            {"right", right},
                            {"value", value},
                            {"role", or_null(clause != nullptr ? clause->role : "")},
                            {"where", or_null(clause != nullptr ? proxy::review::place_of(*clause, file_) : "")},
                            {"note", or_null(note)}});
  }

  void add_role(const Access& access, const policy::Role& role) {
    std::map<const Clause*, std::string> notes;
    for (const auto& [table, mask] : role.masks) notes[mask.clause] = note_on(access, table, mask);
    for (const policy::RowFilter& filter : std::views::values(role.filters))
      notes[filter.clause] = note_on(access, filter.condition);
    for (const auto& [tool, clause] : role.tools) {
      if (tool != clause->text) notes[clause] += (notes[clause].empty() ? "" : ", ") + tool;
    }
    for (const auto& clause : role.clauses) {
      if (clause->key.starts_with("limits.")) continue;
      const bool opens_tables =
          clause->key == "tables.allow" || clause->key == "tables.write" || clause->key == "system_tables";
      if (const ObjectName pattern = opens_tables ? proxy::review::pattern_in(*clause) : ObjectName();
          opens_tables && access.denies(pattern))
        notes[clause.get()] = "void: denied at " + proxy::review::place_of(*access.on_reading(pattern).clause, file_);
      const std::string value = clause->target.empty() ? clause->text : clause->target + ": " + clause->text;
      add(access, clause->key, value, clause.get(), (clause->is_default ? "by default: " : "") + notes[clause.get()]);
    }
  }

  static std::string why(policy::Ruling ruling) {
    return ruling.clause->role.empty() ? "no role allows it"
                                       : std::string(ruling.clause->key) + ": " + ruling.clause->text;
  }

  std::string note_on(const Access& access, const ObjectName& table, const policy::Mask& mask) const {
    const policy::MaskKind kind = access.mask_of(table, mask.column).value_or(mask.kind);
    return kind == mask.kind ? note_on(access, mask.expression)
                             : "with its other masks: " + std::string(policy::name_of(kind));
  }

  // Only the attributes of the file's own principals are known.
  std::string note_on(const Access& access, const policy::PolicySql& rule) const {
    if (policy_.find(access.principal()) == nullptr) return {};
    std::vector<std::string> values;
    for (const std::string& name : std::ranges::to<std::set>(rule.attributes)) {
      const auto value = access.attributes().find(name);
      if (value == access.attributes().end()) return "every query is refused: no attribute " + name;
      values.push_back(':' + name + " is " + value->second);
    }
    return proxy::review::joined(values);
  }

  const Clause* first_trust_of(const policy::Role& role) {
    const auto [known, is_new] = first_trust_.try_emplace(&role);
    if (is_new) {
      const auto found = std::ranges::find(role.clauses, "trusted", &Clause::key);
      if (found != role.clauses.end()) known->second = found->get();
    }
    return known->second;
  }

  const policy::Policy& policy_;
  std::string file_;
  boost::json::array rows_;
  std::map<const policy::Role*, const Clause*> first_trust_;
};

std::shared_ptr<const Access> chosen_access(const ShowOptions& options,
                                            const std::shared_ptr<const proxy::Settings>& settings) {
  if (options.roles.empty()) return local_call(settings, options.source, "cli").access;
  for (const std::string& role : options.roles) {
    if (!settings->policy.has_role(role)) throw policy::ConfigError("there is no role `" + role + "`");
  }
  return settings->policy.access_for('[' + proxy::review::joined(options.roles) + ']', options.roles, {});
}

// The file's principals, and one caller for each group that an identity provider can vouch for.
std::vector<std::shared_ptr<const Access>> everybody(const proxy::Settings& settings) {
  std::vector<std::shared_ptr<const Access>> all;
  for (const std::string& name : settings.policy.principals()) all.push_back(settings.policy.find(name));
  for (const proxy::OidcProvider& provider : settings.identity->providers) {
    const auto groups = provider.role_map ? std::ranges::to<std::vector>(std::views::keys(*provider.role_map))
                                          : std::ranges::to<std::vector>(std::views::keys(settings.policy.roles()));
    for (const std::string& group : groups) {
      const std::vector<std::string> roles = provider.roles_for({&group, 1}, settings.policy);
      all.push_back(settings.policy.access_for(provider.name + ":* in " + group, roles, {}));
    }
  }
  return all;
}

}  // namespace

Exit policy_show_command(const ShowOptions& options) {
  std::ios::sync_with_stdio(false);
  const auto settings = read_config(find_config(options.source));
  const bool is_about_one = options.table.empty() || !options.source.principal.empty() || !options.roles.empty();
  const auto accesses = is_about_one ? std::vector{chosen_access(options, settings)} : everybody(*settings);
  Rights rights(*settings);
  boost::json::object report;
  if (options.table.empty()) {
    report["principal"] = accesses.front()->principal();
    rights.add_all_of(*accesses.front());
  } else {
    const auto table =
        policy::resolve_table_name(options.table, proxy::completed_namespace(settings->defaults, {"main", "default"}));
    if (!table || options.table.contains('*'))
      throw policy::ConfigError("--table takes the name of one table, not `" + options.table + "`");
    report["table"] = policy::dotted(*table);
    for (const auto& access : accesses) rights.add_reach(*access, *table, is_about_one);
  }

  if (options.format == "json") {
    report["rights"] = rights.rows();
    print_json(report);
    return Exit::done;
  }
  const auto& [kind, subject] = *report.begin();
  std::cout << kind << ": " << proxy::plain_text(subject.get_string()) << '\n';
  std::vector<std::string> fields{"right", "value", "role", "where", "note"};
  if (!options.table.empty()) fields.insert(fields.begin(), "principal");
  print_table(rights.rows(), fields);
  return Exit::done;
}

}  // namespace sluice::cli
