#include <algorithm>
#include <cmath>
#include <set>

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using List = Value::List;

[[noreturn]] void out_of_bounds(A a) {
  throw SqlError("INVALID_ARRAY_INDEX", "The index " + std::to_string(a.whole(1)) +
                                            " is out of bounds: the array has " + std::to_string(a.items(0).size()) +
                                            " elements. Use `get` or `try_element_at` to get NULL instead.");
}

// From a position that counts from 1, or back from -1, to an index.
std::int64_t index_of(A a) {
  if (a.whole(1) == 0)
    throw SqlError("INVALID_INDEX_OF_ZERO", "The first element is number 1, and the last is number -1.");
  check_int(-a.whole(1));
  return a.whole(1) > 0 ? a.whole(1) - 1 : std::ssize(a.items(0)) + a.whole(1);
}

template <bool must_exist>
Value item_at(A a, std::int64_t index) {
  if (index >= 0 && index < std::ssize(a.items(0))) return a.items(0).begin()[index];
  if (must_exist) out_of_bounds(a);
  return {};
}

bool has_null(const List& items) { return std::ranges::any_of(items, &Value::is_null); }

List without_nulls(List items) {
  std::erase_if(items, std::mem_fn(&Value::is_null));
  return items;
}

Value contains(A a) {
  if (std::ranges::contains(a.items(0), a[1])) return true;
  return has_null(a.items(0)) ? Value() : Value(false);
}

Value position(A a) {
  const auto found = std::ranges::find(a.items(0), a[1]);
  return found == a.items(0).end() ? 0 : found - a.items(0).begin() + 1;
}

// The distinct items that are, or are not, among the others.
List distinct(const List& items, const List& others, bool among) {
  const std::set<Value> other_set(others.begin(), others.end());
  std::set<Value> seen;
  List kept;
  for (const Value& item : items) {
    if (other_set.contains(item) == among && seen.insert(item).second) kept.push_back(item);
  }
  return kept;
}

Value collect_set(A a) {
  // Spark keeps each NaN, as though it equalled no other. Whether Databricks does is not documented.
  const auto is_nan = [](const Value& item) { return std::isnan(item.real()); };
  if (a.result.element().is_floating() && std::ranges::count_if(a.items(0), is_nan) > 1)
    throw Unsupported("collect_set of several NaNs");
  return distinct(a.items(0), {}, false);
}

Value overlap(A a) {
  if (!distinct(without_nulls(a.items(0)), a.items(1), true).empty()) return true;
  const bool is_unknown = !a.items(0).empty() && !a.items(1).empty() && (has_null(a.items(0)) || has_null(a.items(1)));
  return is_unknown ? Value() : Value(false);
}

List sorted(List items) {
  std::stable_sort(items.begin(), items.end());
  return items;
}

List reversed(List items) {
  std::ranges::reverse(items);
  return items;
}

template <bool greatest>
Value extreme(A a) {
  const List items = without_nulls(a.items(0));
  if (items.empty()) return {};
  return greatest ? *std::max_element(items.begin(), items.end()) : *std::min_element(items.begin(), items.end());
}

Value array_sort(A a) {
  List items = sorted(without_nulls(a.items(0)));
  items.resize(a.items(0).size());
  return items;
}

Value all_pairs(A a) {
  check_size(Int128{a[0].footprint()} * std::ssize(a.items(0)) * 3);
  List pairs;
  for (const Value& left : a.items(0)) {
    for (const Value& right : a.items(0)) pairs.emplace_back(List{left, right});
  }
  return pairs;
}

// An insertion sort, since the comparator is the caller's and may be no order at all.
Value sort_by_answers(A a) {
  const std::size_t count = a.items(0).size();
  std::vector<std::size_t> order;
  for (std::size_t next = 0; next < count; ++next) {
    const auto comes_after = [&](std::size_t placed) {
      const Value& answer = a.items(1).at(next * count + placed);
      if (answer.is_null()) throw SqlError("COMPARATOR_RETURNS_NULL", "The comparator of array_sort gave NULL.");
      return answer.whole() < 0;
    };
    order.insert(std::ranges::find_if(order, comes_after), next);
  }
  List items;
  for (const std::size_t index : order) items.push_back(a.items(0)[index]);
  return items;
}

Value remove(A a) {
  List items = a.items(0);
  std::erase(items, a[1]);
  return items;
}

Value insert(A a) {
  if (a[0].is_null() || a[1].is_null()) return {};
  check_size(Int128{std::abs(a.whole(1))} * sizeof(Value));
  const std::int64_t index = index_of(a) + (a.whole(1) < 0 ? 1 : 0);
  List items = a.items(0);
  if (index > std::ssize(items)) items.resize(static_cast<std::size_t>(index));
  if (index < 0) items.insert(items.begin(), static_cast<std::size_t>(-index), Value());
  items.insert(items.begin() + std::max<std::int64_t>(index, 0), a[2]);
  return items;
}

Value repeat(A a) {
  if (a[1].is_null()) return {};
  check_size(a[1].wide() * a[0].footprint());
  return List(static_cast<std::size_t>(std::max<std::int64_t>(a.whole(1), 0)), a[0]);
}

Value join(A a) {
  const List items = a.size() == 2 ? without_nulls(a.items(0)) : a.items(0);
  check_size(Int128{items.size()} * (a[1].footprint() + a.values.back().footprint()));
  return joined(items, a.text(1), [&](const Value& item) { return item.is_null() ? a.text(2) : item.text(); });
}

Value slice(A a) {
  const std::int64_t start = index_of(a), size = std::ssize(a.items(0));
  if (a.whole(2) < 0) throw SqlError("INVALID_PARAMETER_VALUE", "The length of a slice cannot be negative.");
  if (start < 0 || start >= size) return List();
  check_int(start + a.whole(2));
  return List(a.items(0).begin() + start, a.items(0).begin() + std::min(start + a.whole(2), size));
}

Value flattened(std::span<const Value> arrays) {
  List items;
  for (const Value& array : arrays) {
    if (array.is_null()) return {};
    items.insert(items.end(), array.items().begin(), array.items().end());
  }
  return items;
}

Value sequence(A a) {
  const Type& type = a.types[0];
  const bool has_step = a.size() == 3, by_months = has_step && a.types[2].is(Kind::year_month);
  if (type.is_datetime() ? has_step && !a.types[2].is_interval()
                         : !type.is_integral() || a.types.back().is_interval()) {
    throw SqlError("DATATYPE_MISMATCH", "sequence takes whole numbers, or dates or timestamps with an interval.");
  }
  const auto point = [&](std::size_t index) {
    return type.is(Kind::date) ? midnight_of(a.whole(index)) : a.whole(index);
  };
  const std::int64_t start = point(0), stop = point(1);
  const std::int64_t step =
      has_step ? a.whole(2) : (start <= stop ? 1 : -1) * (type.is_datetime() ? micros_per_day : 1);
  if (start == stop) return List{a[0]};
  if (step == 0 || (step > 0) != (start < stop))
    throw SqlError("INVALID_PARAMETER_VALUE", "The step of sequence does not lead to its end.");
  if (type.is(Kind::date) && !by_months && step % micros_per_day != 0)
    throw Unsupported("a sequence of dates by part of a day");
  if (!by_months) check_size((Int128{stop} - start) / step * sizeof(Value));
  List items;
  for (std::int64_t count = 0;; ++count) {
    const Int128 next = by_months ? add_months(start, count * step) : start + Int128{count} * step;
    if (step > 0 ? next > stop : next < stop) return items;
    items.emplace_back(type.is(Kind::date) ? next / micros_per_day : next);
  }
}

Value zip(A a) {
  std::size_t longest = 0;
  for (const Value& array : a.values) longest = std::max(longest, array.items().size());
  check_size(Int128{longest} * a.size() * sizeof(Value));
  List rows;
  for (std::size_t row = 0; row < longest; ++row) {
    List fields;
    for (const Value& array : a.values) fields.push_back(row < array.items().size() ? array.items()[row] : Value());
    rows.emplace_back(std::move(fields));
  }
  return rows;
}

Value sort_key(A a) {
  std::string key;
  a[0].append_sort_key(key);
  return key;
}

constexpr NamedKernel kernels[] = {
    {"array_at", [](A a) { return item_at<true>(a, a.whole(1)); }},
    {"element_at", [](A a) { return item_at<true>(a, index_of(a)); }},
    {"try_element_at", [](A a) { return item_at<false>(a, index_of(a)); }},
    {"array_contains", contains},
    {"array_position", position},
    {"arrays_overlap", overlap},
    {"array_min", extreme<false>},
    {"array_max", extreme<true>},
    {"collect_set", collect_set},
    {"array_distinct", [](A a) -> Value { return distinct(a.items(0), {}, false); }},
    {"array_intersect", [](A a) -> Value { return distinct(a.items(0), a.items(1), true); }},
    {"array_except", [](A a) -> Value { return distinct(a.items(0), a.items(1), false); }},
    {"array_remove", remove},
    {"array_insert", insert, Nulls::pass},
    {"array_repeat", repeat, Nulls::pass},
    {"array_join", join},
    {"array_reverse", [](A a) -> Value { return reversed(a.items(0)); }},
    {"sort_array", [](A a) -> Value { return a[1].truth() ? sorted(a.items(0)) : reversed(sorted(a.items(0))); }},
    {"array_sort", array_sort},
    {"all_pairs", all_pairs},
    {"sort_by_answers", sort_by_answers},
    {"slice", slice},
    {"flatten", [](A a) { return flattened(a.items(0)); }},
    {"array_concat", [](A a) { return flattened(a.values); }},
    {"sequence", sequence},
    {"arrays_zip", zip},
    {"at_least_one", [](A a) -> Value { return a[0].is_null() || a.items(0).empty() ? List(1) : a.items(0); },
     Nulls::pass},
    {"sort_key", sort_key},
};

}  // namespace

std::span<const NamedKernel> array_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
