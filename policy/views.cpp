#include "policy/views.h"

#include <set>

#include "policy/name_set.h"

namespace sluice::policy {
namespace {

class DependencyCheck {
 public:
  DependencyCheck(const Access& access, bool honours_trust, const CatalogFacts& facts, FactsNeeded& needed)
      : access_(access), honours_trust_(honours_trust), facts_(facts), needed_(needed) {}

  // For an object that the statement names, and that the principal may use.
  bool passes(const ObjectName& name, bool is_function) {
    bool passed = open(name, is_function, true);
    while (passed && !pending_.empty()) {
      const Dependencies& reads = *pending_.back();
      pending_.pop_back();
      passed = !reads.reaches_outside;
      for (const ObjectName& table : reads.tables) {
        passed = passed && heed(access_.on_reading(table)) && is_unprotected(table) && open(table, false, false);
      }
      for (const ObjectName& function : reads.functions) {
        passed = passed && heed(access_.on_calling(function)) && open(function, true, false);
      }
    }
    return passed;
  }

  // Why an object did not pass. Null if what it reads is unknown, or lies outside.
  const Clause* obstacle() const { return obstacle_; }

 private:
  bool heed(Ruling ruling) {
    if (!ruling) obstacle_ = ruling.clause;
    return ruling.allows;
  }

  bool is_unprotected(const ObjectName& table) {
    const Clause* protection = access_.protection_of(table);
    return heed({protection == nullptr, protection});
  }

  // Queues what the object reads. False if that is unknown.
  bool open(const ObjectName& name, bool is_function, bool is_named) {
    if (is_system(name.catalog, name.schema) || (honours_trust_ && access_.trusts(name))) return true;
    if (!seen_.emplace(is_function, name).second) return true;
    if (is_function ? !facts_.functions.contains(name) : !facts_.tables.contains(name)) {
      (is_function ? needed_.functions : needed_.tables).push_back(name);
      return true;
    }
    const std::optional<Dependencies>* reads = nullptr;
    if (is_function) {
      if (const auto& function = facts_.functions.at(name)) reads = &function->dependencies;
    } else if (const auto& table = facts_.tables.at(name)) {
      if (is_plain_table(*table)) return true;
      reads = &table->dependencies;
    }
    // The warehouse will say that it is missing. But Unity Catalog does not describe the legacy metastore at all.
    if (reads == nullptr) return is_named && comparable(name).catalog != "hive_metastore";
    if (*reads) pending_.push_back(&**reads);
    return reads->has_value();
  }

  const Access& access_;
  bool honours_trust_;
  const CatalogFacts& facts_;
  FactsNeeded& needed_;
  std::set<std::pair<bool, ObjectName>> seen_;
  std::vector<const Dependencies*> pending_;
  const Clause* obstacle_ = nullptr;
};

// It does not say what is read, since that may be hidden.
std::string reads_too_much(const ObjectName& name) {
  return shown(dotted(name)) +
         " reads data that is closed to you, masked or filtered, or Sluice cannot tell what it reads.";
}

}  // namespace

bool is_plain_table(const TableInfo& table) {
  const std::string& kind = table.kind;
  return kind == "MANAGED" || kind == "EXTERNAL" || kind == "FOREIGN" || kind == "STREAMING_TABLE" ||
         kind == "MANAGED_SHALLOW_CLONE" || kind == "EXTERNAL_SHALLOW_CLONE";
}

Finding judge_views(const Reach& reach, const Access& access, bool honours_trust, const CatalogFacts& facts,
                    FactsNeeded& needed) {
  DependencyCheck check(access, honours_trust, facts, needed);
  for (const TableUse& table : reach.tables) {
    if (table.kind != TableUse::Kind::table || table.use == Use::describe || check.passes(table.object, false))
      continue;
    return Violation{Rule::table, table.at, reads_too_much(table.object),
                     "Query the tables that you may read directly.", check.obstacle()};
  }
  for (const FunctionUse& function : reach.functions) {
    if (!function.user_function || check.passes(*function.user_function, true)) continue;
    return Violation{Rule::function, function.at, reads_too_much(*function.user_function)}.by(check.obstacle());
  }
  return {};
}

}  // namespace sluice::policy
