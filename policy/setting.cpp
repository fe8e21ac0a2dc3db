#include "policy/setting.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>
#include <span>
#include <sstream>
#include <utility>

#include "grammar/text.h"

namespace sluice::policy {

struct Setting::Node {
  enum class Kind { empty, scalar, list, mapping };

  Kind kind = Kind::empty;
  std::shared_ptr<const std::string> file;
  int line = 1;
  std::string path;
  std::string key;
  std::string text;
  std::vector<std::shared_ptr<Node>> children;
  std::map<std::string, std::shared_ptr<Node>, std::less<>> by_key;

  bool was_read = false;
  std::vector<std::string> keys_asked;

  [[noreturn]] void fail(std::string_view cause) const {
    throw ConfigError(*file + ":" + std::to_string(line) + ": " + (path.empty() ? "" : path + ": ") +
                      std::string(cause));
  }
};

namespace {

using Node = Setting::Node;
using Kind = Node::Kind;

constexpr std::size_t max_file_bytes = std::size_t{64} << 20;
constexpr int max_depth = 32;

// Copies yaml-cpp's graph into a tree. Aliases multiply it, so the copy has a budget that follows the file's size.
class TreeCopier {
 public:
  TreeCopier(std::string file, std::size_t file_bytes)
      : file_(std::make_shared<const std::string>(std::move(file))), budget_(100 * file_bytes + 10'000'000) {}

  std::shared_ptr<Node> copy(const YAML::Node& yaml, std::string path, int line, int depth) {
    auto node = std::make_shared<Node>(Node{.file = file_, .line = line, .path = std::move(path)});
    if (yaml.IsScalar()) node->text = yaml.Scalar();
    const std::size_t cost = 10 + node->text.size() + node->path.size();
    if (depth > max_depth || cost > budget_)
      node->fail("nested too deeply, or too large once its aliases are expanded");
    budget_ -= cost;

    if (yaml.IsScalar()) {
      node->kind = Kind::scalar;
    } else if (yaml.IsSequence()) {
      node->kind = Kind::list;
      for (const YAML::Node& item : yaml) node->children.push_back(copy(item, node->path, line_of(item), depth + 1));
    } else if (yaml.IsMap()) {
      node->kind = Kind::mapping;
      copy_entries(yaml, *node, depth);
    }
    return node;
  }

 private:
  static int line_of(const YAML::Node& yaml) { return yaml.Mark().line + 1; }

  void copy_entries(const YAML::Node& yaml, Node& node, int depth) {
    std::shared_ptr<Node> merged;
    for (const auto& entry : yaml) {
      if (!entry.first.IsScalar()) node.fail("a key must be plain text; put it in quotes");
      const std::string& key = entry.first.Scalar();
      const std::string path = key == "<<" ? node.path : node.path.empty() ? key : node.path + "." + key;
      const auto child = copy(entry.second, path, line_of(entry.first), depth + 1);
      child->key = key;
      if (key == "<<") {
        if (merged) child->fail("`<<` appears twice; give it a list instead");
        merged = child;
      } else if (const auto [first, added] = node.by_key.emplace(key, child); added) {
        node.children.push_back(child);
      } else {
        child->fail("this key is already on line " + std::to_string(first->second->line));
      }
    }
    if (merged) merge(merged, node);
  }

  static void merge(const std::shared_ptr<Node>& merged, Node& node) {
    for (const auto& source : merged->kind == Kind::list ? merged->children : std::vector{merged}) {
      if (source->kind != Kind::mapping) merged->fail("`<<` takes a mapping or a list of them");
      for (const auto& child : source->children) {
        if (node.by_key.emplace(child->key, child).second) node.children.push_back(child);
      }
    }
  }

  std::shared_ptr<const std::string> file_;
  std::size_t budget_;
};

// Notes where each document starts, and where its first value does.
struct DocumentMarks final : YAML::EventHandler {
  std::optional<YAML::Mark> start, value;

  void note(const YAML::Mark& mark) { value = value.value_or(mark); }
  void OnDocumentStart(const YAML::Mark& mark) override { start = mark; }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override { note(mark); }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t, const std::string&) override { note(mark); }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
    note(mark);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
    note(mark);
  }
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnDocumentEnd() override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}
};

// YAML::Load drops all after the first document, and YAML::LoadAll never returns from a stray comma.
std::optional<int> line_of_more_text(std::string_view yaml) {
  std::istringstream stream{std::string(yaml)};
  YAML::Parser parser(stream);
  int previous_start = -1;
  for (DocumentMarks marks; parser.HandleNextDocument(marks); marks = {}) {
    if (previous_start >= 0 && marks.value) return marks.value->line + 1;
    if (std::exchange(previous_start, marks.start->pos) == marks.start->pos) return marks.start->line + 1;
  }
  return std::nullopt;
}

std::string explain(const YAML::Exception& error, std::string_view yaml) {
  auto lines = std::views::split(yaml, '\n') | std::views::drop(std::max(error.mark.line, 0));
  const std::string_view line = lines.empty() ? std::string_view() : std::string_view(lines.front());
  if (line.contains('*') && (error.msg.contains("alias") || error.msg.contains("anchor"))) {
    return "YAML reads a leading * as an alias; put a pattern that starts with * in quotes";
  }
  if (line.starts_with('\t') || error.msg.contains("tab")) return "YAML does not allow tabs here; indent with spaces";
  if (line.contains("\u00A0")) return "this line holds a no-break space, as pasted text often does; type a plain space";
  if (line.starts_with("```")) return "this is a Markdown fence; remove it";
  if (yaml.contains('\r') && !yaml.contains('\n')) return "lines end in CR alone; save the file with LF or CRLF";
  return "not valid YAML: " + error.msg;
}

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

Setting Setting::parse(std::string_view yaml, const std::string& file) {
  if (yaml.size() > max_file_bytes) throw ConfigError(file + ": the file is larger than 64 MiB");
  try {
    const YAML::Node document = YAML::Load(std::string(yaml));
    if (const auto line = line_of_more_text(yaml)) {
      throw ConfigError(file + ":" + std::to_string(*line) +
                        ": this stands outside the file's one YAML document; remove a `---` or a stray comma");
    }
    if (document.IsNull()) throw ConfigError(file + ":1: the file is empty; `sluice init` writes a starter file");
    return Setting(TreeCopier(file, yaml.size()).copy(document, "", 1, 0));
  } catch (const YAML::Exception& error) {
    throw ConfigError(file + ":" + std::to_string(error.mark.line + 1) + ": " + explain(error, yaml));
  }
}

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

const std::string& Setting::key() const { return node_->key; }
int Setting::line() const { return node_->line; }
bool Setting::is_mapping() const { return node_->kind == Kind::mapping; }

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
