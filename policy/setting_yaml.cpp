// From YAML to the tree of settings, in one pass.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <ranges>
#include <sstream>
#include <utility>

#include "grammar/text.h"
#include "policy/setting_node.h"

namespace sluice::policy {
namespace {

using Node = Setting::Node;
using Kind = Node::Kind;

constexpr std::size_t max_file_bytes = std::size_t{64} << 20;
constexpr std::size_t max_depth = 32;

// Builds the tree from the parser's events. Aliases multiply it, so it has a budget that follows the file's size.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string file, std::size_t file_bytes)
      : file_(std::make_shared<const std::string>(std::move(file))), budget_(100 * file_bytes + 10'000'000) {}

  const std::shared_ptr<Node>& root() const { return root_; }

  // The parser takes a stray comma for an endless row of empty documents.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) reject_more_text(mark);
  }
  void OnDocumentEnd() override { is_complete_ = true; }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!is_complete_) end(start(mark, Kind::empty), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override {
    const auto node = start(mark, Kind::scalar);
    node->text = text;
    end(node, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto node = start(mark, Kind::empty);
    if (!anchors_.contains(anchor)) node->fail("an alias cannot stand inside what it names");
    copy(*anchors_[anchor], *node, open_.size());
    end(node, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open_.push_back({start(mark, Kind::list), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open_.push_back({start(mark, Kind::mapping), anchor});
  }
  void OnSequenceEnd() override { OnMapEnd(); }
  void OnMapEnd() override {
    const Open ended = std::move(open_.back());
    open_.pop_back();
    if (ended.merged) merge(ended.merged, *ended.node);
    end(ended.node, ended.anchor);
  }

 private:
  // A list or a mapping whose end has not come yet.
  struct Open {
    std::shared_ptr<Node> node;
    YAML::anchor_t anchor;
    std::shared_ptr<Node> key;     // It waits for its value.
    std::shared_ptr<Node> merged;  // The value of `<<`.
  };

  [[noreturn]] void reject_more_text(const YAML::Mark& mark) const {
    Node{.file = file_, .line = mark.line + 1}.fail(
        "this stands outside the file's one YAML document; remove a `---` or a stray comma");
  }

  std::shared_ptr<Node> child_of(const Node& parent, const std::string& key, int line, std::size_t depth) {
    std::string path = parent.path;
    if (!key.empty() && key != "<<") path += (path.empty() ? "" : ".") + key;
    auto node = std::make_shared<Node>(Node{.file = file_, .line = line, .path = std::move(path), .key = key});
    spend(*node, depth > max_depth ? budget_ + 1 : 10 + node->path.size());
    return node;
  }

  void spend(const Node& node, std::size_t cost) {
    if (cost > budget_) node.fail("nested too deeply, or too large once its aliases are expanded");
    budget_ -= cost;
  }

  std::shared_ptr<Node> start(const YAML::Mark& mark, Kind kind) {
    if (is_complete_) reject_more_text(mark);
    if (open_.empty()) return root_ = std::make_shared<Node>(Node{.kind = kind, .file = file_});
    const Open& parent = open_.back();
    auto node = parent.key ? child_of(*parent.node, parent.key->text, parent.key->line, open_.size())
                           : child_of(*parent.node, "", mark.line + 1, open_.size());
    node->kind = kind;
    return node;
  }

  void end(const std::shared_ptr<Node>& node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) return;
    Open& parent = open_.back();
    if (parent.node->kind == Kind::list) return parent.node->children.push_back(node);
    if (!std::exchange(parent.key, nullptr)) {
      if (node->kind != Kind::scalar) node->fail("a key must be plain text; put it in quotes");
      parent.key = node;
    } else if (node->key == "<<") {
      if (std::exchange(parent.merged, node)) node->fail("`<<` appears twice; give it a list instead");
    } else if (const auto [first, added] = parent.node->by_key.emplace(node->key, node); added) {
      parent.node->children.push_back(node);
    } else {
      node->fail("this key is already on line " + std::to_string(first->second->line));
    }
  }

  void copy(const Node& from, Node& to, std::size_t depth) {
    spend(to, from.text.size());
    to.kind = from.kind;
    to.text = from.text;
    for (const auto& child : from.children) {
      const auto twin = to.children.emplace_back(child_of(to, child->key, child->line, depth + 1));
      if (to.kind == Kind::mapping) to.by_key.emplace(twin->key, twin);
      copy(*child, *twin, depth + 1);
    }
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
  std::shared_ptr<Node> root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, std::shared_ptr<Node>> anchors_;
  int document_start_ = -1;
  bool is_complete_ = false;
};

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

}  // namespace

Setting Setting::parse(std::string_view yaml, const std::string& file, std::string_view if_empty) {
  if (yaml.size() > max_file_bytes) throw ConfigError(file + ": the file is larger than 64 MiB");
  try {
    std::istringstream stream{std::string(yaml)};
    YAML::Parser parser(stream);
    TreeBuilder builder(file, yaml.size());
    while (parser.HandleNextDocument(builder)) continue;
    if (builder.root() && builder.root()->kind != Kind::empty) return Setting(builder.root());
    throw ConfigError(file + ":1: the file is empty; " + std::string(if_empty));
  } catch (YAML::Exception& error) {
    // With a no-break space after it a key is plain text, and the parser stumbles only on a later line.
    const std::size_t pasted = yaml.find(":\u00A0");
    if (pasted != std::string_view::npos)
      error.mark.line = std::min(error.mark.line, sql::locate(yaml, pasted).line - 1);
    throw ConfigError(file + ":" + std::to_string(error.mark.line + 1) + ": " + explain(error, yaml));
  }
}

}  // namespace sluice::policy
