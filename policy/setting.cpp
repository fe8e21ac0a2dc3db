#include "policy/setting.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "grammar/text.h"
#include "policy/setting_node.h"

namespace sluice::policy {
namespace {

using Node = Setting::Node;
using Kind = Node::Kind;

std::string suggestion(std::string_view word, std::span<const std::string_view> valid) {
  if (const auto nearest = sql::nearest_spelling(word, valid)) return "did you mean `" + std::string(*nearest) + "`?";
  std::string list;
  for (const std::string_view name : valid) list += (list.empty() ? "" : ", ") + std::string(name);
  return "expected one of: " + list;
}

void reject_unread(const Node& node) {
  for (const auto& child : node.children) {
    if (node.kind == Kind::mapping && !child->was_read) {
      const std::vector<std::string_view> valid(node.keys_asked.begin(), node.keys_asked.end());
      child->fail("unknown key; " + suggestion(child->key, valid));
    }
    reject_unread(*child);
  }
}

struct Unit {
  std::string_view name;
  std::uint64_t size;
};
constexpr std::array<Unit, 1> count_units{{{"", 1}}};
constexpr std::array<Unit, 10> byte_units{{{"", 1},
                                           {"b", 1},
                                           {"kb", 1'000},
                                           {"mb", 1'000'000},
                                           {"gb", 1'000'000'000},
                                           {"tb", 1'000'000'000'000},
                                           {"kib", 1ULL << 10},
                                           {"mib", 1ULL << 20},
                                           {"gib", 1ULL << 30},
                                           {"tib", 1ULL << 40}}};
constexpr std::array<Unit, 13> time_units{{{"ms", 1},
                                           {"s", 1'000},
                                           {"sec", 1'000},
                                           {"second", 1'000},
                                           {"m", 60'000},
                                           {"min", 60'000},
                                           {"minute", 60'000},
                                           {"h", 3'600'000},
                                           {"hr", 3'600'000},
                                           {"hour", 3'600'000},
                                           {"d", 86'400'000},
                                           {"day", 86'400'000},
                                           {"week", 604'800'000}}};

// A number above zero and a unit. Nothing that could be read in two ways passes: not "1,5MB", and not "1.000".
std::optional<std::uint64_t> measure(std::string_view written, std::span<const Unit> units) {
  std::string text = sql::lower_case(written);
  std::erase_if(text, [](char c) { return c == ' ' || c == '_'; });
  const std::size_t unit_start = std::min(text.find_first_not_of("0123456789.,"), text.size());
  const std::string unit = text.substr(unit_start);
  text.resize(unit_start);
  for (std::size_t comma = text.rfind(','); comma != std::string::npos; comma = text.rfind(',')) {
    if (comma == 0 || (std::min(text.find('.'), text.size()) - comma - 1) % 3 != 0) return std::nullopt;
    text.erase(comma, 1);
  }
  const auto known = std::ranges::find_if(units, [&](const Unit& candidate) {
    return unit == candidate.name || (candidate.name.size() > 1 && unit == std::string(candidate.name) + "s");
  });
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (known == units.end() || error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (known->size == 1 && text.contains('.')) return std::nullopt;
  const double value = number * static_cast<double>(known->size);
  constexpr double largest = 1e15;
  if (value < 1 || value > largest) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

// Ten years, so that any duration can be added to a clock's nanoseconds.
std::optional<std::chrono::milliseconds> time_span(std::string_view text) {
  const auto value = measure(text, time_units);
  if (!value || std::chrono::milliseconds(*value) > std::chrono::years(10)) return std::nullopt;
  return std::chrono::milliseconds(*value);
}

std::optional<Quota> quota(const Setting& setting, std::span<const Unit> units, std::string_view example) {
  const std::string& text = setting.text();
  if (sql::lower_case(text) == "unlimited") return std::nullopt;
  if (const std::size_t slash = text.find('/'); slash != std::string::npos) {
    const std::string period = text.substr(slash + 1);
    const auto amount = measure(text.substr(0, slash), units);
    const auto window = time_span(period).or_else([&] { return time_span("1" + period); });
    if (amount && window && *window % std::chrono::seconds(1) == std::chrono::seconds(0)) {
      return Quota{*amount, std::chrono::duration_cast<std::chrono::seconds>(*window)};
    }
  }
  setting.fail("expected an amount per period such as " + std::string(example) + ", or `unlimited`, not `" + text +
               "`");
}

}  // namespace

std::optional<Setting> Setting::find(std::string_view key) const {
  if (node_->kind == Kind::empty) return std::nullopt;
  if (!is_mapping()) fail("expected keys and values here, as in `" + std::string(key) + ": ...`");
  if (!std::ranges::contains(node_->keys_asked, key)) node_->keys_asked.emplace_back(key);
  const auto found = node_->by_key.find(key);
  if (found == node_->by_key.end()) return std::nullopt;
  found->second->was_read = true;
  return found->second->kind == Kind::empty ? std::nullopt : std::optional(Setting(found->second));
}

Setting Setting::at(std::string_view key) const {
  if (auto found = find(key)) return *std::move(found);
  for (const auto& child : node_->children) {
    if (!child->was_read && sql::nearest_spelling(child->key, {&key, 1})) {
      child->fail("unknown key; " + suggestion(child->key, {&key, 1}));
    }
  }
  fail("`" + std::string(key) + "` is missing");
}

std::vector<Setting> Setting::entries() const {
  if (!is_mapping() && (node_->kind == Kind::scalar || !node_->children.empty())) {
    fail("expected names and values here, as in `name: ...`");
  }
  std::vector<Setting> entries;
  for (const auto& child : node_->children) {
    child->was_read = true;
    entries.push_back(Setting(child));
  }
  return entries;
}

std::vector<Setting> Setting::items() const {
  if (node_->kind == Kind::scalar || is_mapping()) return {*this};
  std::vector<Setting> items;
  for (const auto& child : node_->children) items.push_back(Setting(child));
  return items;
}

std::vector<Setting> Setting::entries_of(std::string_view key) const {
  return find(key).transform(&Setting::entries).value_or(std::vector<Setting>());
}

std::vector<Setting> Setting::items_of(std::string_view key) const {
  return find(key).transform(&Setting::items).value_or(std::vector<Setting>());
}

const std::string& Setting::key() const { return node_->key; }
int Setting::line() const { return node_->line; }
bool Setting::is_mapping() const { return node_->kind == Kind::mapping; }
bool Setting::is_text() const { return node_->kind == Kind::scalar; }
bool Setting::is_list() const { return node_->kind == Kind::list; }

const std::string& Setting::text() const {
  if (node_->kind == Kind::empty) fail("a value is missing");
  if (node_->kind != Kind::scalar) fail("expected one value, not a list or a mapping; quote text that holds `: `");
  if (sql::first_invalid_utf8(node_->text)) fail("not valid UTF-8; save the file as UTF-8");
  return node_->text;
}

bool Setting::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(YAML::Node(text()), value)) fail("expected true or false, not `" + text() + "`");
  return value;
}

std::uint64_t Setting::count() const {
  if (const auto value = measure(text(), count_units)) return *value;
  fail("expected a whole number above zero, not `" + text() + "`");
}

std::uint64_t Setting::bytes() const {
  if (const auto value = measure(text(), byte_units)) return *value;
  fail("expected a size such as 500KB or 1MB, not `" + text() + "`");
}

std::chrono::milliseconds Setting::duration() const {
  if (const auto value = time_span(text())) return *value;
  fail("expected a duration such as 90s, 2m or 1h, not `" + text() + "`");
}

std::optional<Quota> Setting::count_quota() const { return quota(*this, count_units, "600/min"); }
std::optional<Quota> Setting::byte_quota() const { return quota(*this, byte_units, "200MB/day"); }

std::size_t Setting::one_of(const std::vector<std::string_view>& choices) const {
  const auto found = std::ranges::find(choices, sql::lower_case(text()));
  if (found == choices.end()) fail("unknown value `" + text() + "`; " + suggestion(text(), choices));
  return static_cast<std::size_t>(found - choices.begin());
}

void Setting::fail(std::string_view cause) const { node_->fail(cause); }
void Setting::reject_unknown_keys() const { reject_unread(*node_); }

}  // namespace sluice::policy
