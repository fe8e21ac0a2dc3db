#include "proxy/review/test_facts.h"

#include "policy/name_set.h"

namespace sluice::proxy::review {
namespace {

using policy::CatalogFacts;
using policy::ObjectName;
using policy::Setting;

struct Declared {
  CatalogFacts named;
  policy::Clause any;  // A NameSet needs one to give back.
  policy::NameSet plain_tables;
};

std::vector<ObjectName> full_names_in(const std::vector<Setting>& items) {
  std::vector<ObjectName> names;
  for (const Setting& item : items) names.push_back(full_name_in(item, item.text()));
  return names;
}

void declare(const Setting& entry, Declared& declared) {
  enum Kind : std::size_t { table, view, function, index };
  const std::vector<std::string_view> kinds{"table", "view", "function", "index"};
  const bool has_details = entry.is_mapping();
  const auto items_of = [&](std::string_view key) {
    return has_details ? entry.items_of(key) : std::vector<Setting>();
  };
  const auto stated = has_details ? entry.find("kind") : entry;
  std::optional<policy::Dependencies> reads;
  if (has_details && (entry.find("reads") || entry.find("calls")))
    reads = {full_names_in(items_of("reads")), full_names_in(items_of("calls"))};
  const std::size_t kind = stated ? stated->one_of(kinds) : reads ? view : table;
  if (kind == table && reads) entry.fail("a table reads nothing; write `kind: view`");
  if (kind == index && reads && reads->tables.size() > 1) entry.fail("an index copies one table");

  if (auto parts = policy::split_name(entry.key()); parts && entry.key().contains('*')) {
    if (parts->back() == "*") parts->resize(3, "*");
    if (has_details || kind != table || parts->size() != 3)
      entry.fail("a pattern is written as in `main.sales.*: table`");
    return declared.plain_tables.add({(*parts)[0], (*parts)[1], (*parts)[2]}, &declared.any);
  }
  const ObjectName name = full_name_in(entry, entry.key());
  if (declared.named.tables.contains(name) || declared.named.functions.contains(name))
    entry.fail("this name is already used above; letter case does not tell names apart");
  if (kind == function) {
    declared.named.functions[name] = std::make_shared<const policy::FunctionInfo>(name, reads);
    return;
  }
  policy::TableInfo info{.name = name,
                         .kind = std::string(kind == index  ? index_kind
                                             : kind == view ? "VIEW"
                                                            : "MANAGED"),
                         .dependencies = reads};
  for (const Setting& column : items_of("columns")) {
    if (column.text().contains(',')) column.fail("list the columns in brackets, as in `[id, name]`");
    info.columns.push_back({.name = column.text(), .type = "STRING"});
  }
  declared.named.tables[name] = std::make_shared<const policy::TableInfo>(std::move(info));
}

}  // namespace

ObjectName full_name_in(const Setting& setting, const std::string& text) {
  const auto name = text.contains('*') ? std::nullopt : object_in(text);
  if (!name) setting.fail("expected a full name, as in catalog.schema.table, not `" + text + "`");
  return *name;
}

FactSource read_test_facts(const std::vector<Setting>& entries) {
  const auto declared = std::make_shared<Declared>();
  for (const Setting& entry : entries) declare(entry, *declared);
  return {.table =
              [declared](const ObjectName& name, CatalogFacts& facts) {
                if (declared->named.tables.contains(name)) {
                  facts.tables[name] = declared->named.tables.at(name);
                } else if (declared->plain_tables.find(name) != nullptr) {
                  facts.tables[name] = std::make_shared<const policy::TableInfo>(name, "MANAGED");
                }
              },
          .function =
              [declared](const ObjectName& name, CatalogFacts& facts) {
                if (declared->named.functions.contains(name))
                  facts.functions[name] = declared->named.functions.at(name);
              }};
}

}  // namespace sluice::proxy::review
