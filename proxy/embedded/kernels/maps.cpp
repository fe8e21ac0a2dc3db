// A map is a list of (key, value) entries, in the order in which they were given.
#include <map>
#include <set>

#include "proxy/embedded/kernels/kernel.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using List = Value::List;

Value map_of(List entries) {
  std::set<Value> keys;
  for (const Value& entry : entries) {
    if (entry.is_null()) return {};
  }
  for (const Value& entry : entries) {
    if (entry.items()[0].is_null()) throw SqlError("NULL_MAP_KEY", "A map's key cannot be NULL.");
    if (!keys.insert(entry.items()[0]).second) throw SqlError("DUPLICATED_MAP_KEY", "A map cannot have one key twice.");
  }
  return entries;
}

Value from_arrays(A a) {
  if (a.items(0).size() != a.items(1).size())
    throw SqlError("INVALID_PARAMETER_VALUE", "A map needs as many keys as values.");
  List entries;
  for (const Value& key : a.items(0)) entries.emplace_back(List{key, a.items(1)[entries.size()]});
  return map_of(std::move(entries));
}

Value concat(A a) {
  List entries;
  for (const Value& map : a.values) entries.insert(entries.end(), map.items().begin(), map.items().end());
  return map_of(std::move(entries));
}

Value get(A a) {
  for (const Value& entry : a.items(0)) {
    if (entry.items()[0] == a[1]) return entry.items()[1];
  }
  return {};
}

template <std::size_t field>
Value each(A a) {
  List items;
  for (const Value& entry : a.items(0)) items.push_back(entry.items()[field]);
  return items;
}

// (key, first value, second value) for each key of either map.
Value zip(A a) {
  std::map<Value, std::size_t> places;
  std::vector<List> triples;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Value& entry : a.items(side)) {
      const auto [place, is_new] = places.emplace(entry.items()[0], triples.size());
      if (is_new) triples.push_back({entry.items()[0], {}, {}});
      triples[place->second][side + 1] = entry.items()[1];
    }
  }
  return List(triples.begin(), triples.end());
}

constexpr NamedKernel kernels[] = {
    {"map_from_entries", [](A a) { return map_of(a.items(0)); }},
    {"map_from_arrays", from_arrays},
    {"map_concat", concat},
    {"map_get", get},
    {"map_keys", each<0>},
    {"map_values", each<1>},
    {"map_zip", zip},
};

}  // namespace

std::span<const NamedKernel> map_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
