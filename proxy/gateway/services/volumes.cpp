// Files in volumes, under the role's prefixes.
#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <ranges>

#include "grammar/text.h"
#include "proxy/gateway/services/look.h"
#include "proxy/plain_text.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;

constexpr std::string_view volumes_root = "/Volumes/";
constexpr std::string_view dbfs_scheme = "dbfs:";
constexpr std::uint64_t most_entries = 200;
constexpr std::uint64_t most_file_bytes = 100'000;

std::string_view without_scheme(std::string_view path) {
  return path.substr(path.starts_with(dbfs_scheme) ? dbfs_scheme.size() : 0);
}

policy::Refusal refuse_volume_path(const policy::Access& access) {
  std::string open;
  for (const std::string& prefix : access.path_prefixes()) {
    const bool is_volume = (std::string(without_scheme(prefix)) + '/').starts_with(volumes_root);
    if (is_volume && open.size() < 2'000) open += (open.empty() ? "" : ", ") + prefix;
  }
  return {policy::Rule::file_access, "You may not read this path.",
          open.empty() ? "No volume is open to you." : "Give a full path, without `..`, under: " + open + "."};
}

class VolumeLook : public Look {
 public:
  VolumeLook(Gateway& gateway, const Call& call, std::string given)
      : Look(gateway, call, [this](Record& record) { record.text("path", path, 4'096); }), path(std::move(given)) {}

  Task<Outcome<ResultCap>> open() {
    const auto normal = open_volume_path(*call.access, path);
    if (normal) path = *normal;
    std::optional<Failure> failure;
    if (!normal) {
      failure = refuse_volume_path(*call.access);
    } else if (services == nullptr) {
      failure = policy::Refusal{policy::Rule::unsupported, "The embedded warehouse has no volumes."};
    } else if (!names_volume(path)) {
      failure = Fault{FaultKind::not_found, "Name a volume, as in /Volumes/catalog/schema/volume."};
    }
    co_return co_await begin(failure ? &*failure : nullptr);
  }

  std::string path;
};

std::string folder_json(const std::string& folder, const FolderPage& page) {
  json::array files;
  for (const FolderEntry& entry : page.entries) {
    // A page token of another folder might bring that folder's entries.
    std::string_view path = entry.path;
    if (path.ends_with('/')) path.remove_suffix(1);
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos || sql::lower_case(path.substr(0, slash)) != sql::lower_case(folder)) continue;

    json::object file{{"path", folder + std::string(path.substr(slash))}, {"is_directory", entry.is_folder}};
    if (!entry.is_folder) file["size"] = entry.size;
    if (entry.modified) file["modified"] = time_text(*entry.modified);
    files.push_back(std::move(file));
  }
  json::object listing{{"files", std::move(files)}, {"truncated", !page.next_page_token.empty()}};
  if (!page.next_page_token.empty()) listing["next_page_token"] = page.next_page_token;
  return json::serialize(listing);
}

policy::Refusal refuse_tiny_cap(const Call& call, ResultCap cap) {
  if (cap.bytes < call.access->limits().bytes) {
    return {policy::Rule::budget, "Too little of your byte budget is left for this.", "Try again later."};
  }
  return {policy::Rule::too_large, "Nothing of this fits your limit of " + std::to_string(cap.bytes) + " bytes."};
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Why the bytes cannot be given as text; empty if they can.
std::string reason_not_text(std::string_view bytes, std::uint64_t offset) {
  if (offset == 0 && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
    return "This file is UTF-16 text, and this tool returns only UTF-8.";
  }
  if (bytes.contains('\0')) return "This is a binary file, and this tool returns only text.";
  const auto invalid = sql::first_invalid_utf8(bytes);
  if (!invalid) return {};
  return "This file is binary, or text in another encoding: byte " + std::to_string(offset + *invalid) +
         " is not UTF-8.";
}

}  // namespace

std::optional<std::string> open_volume_path(const policy::Access& access, std::string_view given) {
  const std::string bare(without_scheme(given));
  const auto path = access.open_path(bare).or_else([&] { return access.open_path(std::string(dbfs_scheme) + bare); });
  if (!path || !without_scheme(*path).starts_with(volumes_root)) return std::nullopt;
  return std::string(without_scheme(*path));
}

bool names_volume(std::string_view path) { return std::ranges::count(path, '/') >= 4; }

Task<Outcome<>> check_volume(Gateway& gateway, const Call& call, std::string path) {
  // A prefix need not exist yet, and may name a file; its volume must be there.
  const std::string volume =
      std::ranges::to<std::string>(path | std::views::split('/') | std::views::take(5) | std::views::join_with('/'));
  visit_of(call).lookups.insert("volume " + volume);
  const Errand errand = errand_for(call);
  const auto page = co_await gateway.parts().warehouse.services(errand)->folder(volume, "", 1, errand);
  co_return page.transform([](const FolderPage&) {});
}

Task<Outcome<std::string>> list_volume(Gateway& gateway, const Call& call, std::string path, std::string page_token) {
  VolumeLook look(gateway, call, std::move(path));
  const auto cap = co_await look.open();
  if (!cap) co_return std::unexpected(cap.error());

  // A page that is cut could not be continued, so a smaller one is asked for.
  std::uint64_t page_size = std::min(cap->rows, most_entries);
  for (int empty_pages = 0; page_size > 0;) {
    const auto page = co_await wait_for(call, look.services->folder(look.path, page_token, page_size, look.errand));
    if (!page) co_return co_await look.fail(page.error());
    if (page->entries.empty() && !page->next_page_token.empty() && ++empty_pages < 10) {
      page_token = page->next_page_token;
      continue;
    }
    std::string listing = folder_json(look.path, *page);
    if (listing.size() <= cap->bytes) {
      const Outcome<> ended = co_await look.end({0, listing.size(), !page->next_page_token.empty()});
      co_return ended.transform([&] { return std::move(listing); });
    }
    page_size = std::min<std::uint64_t>(page_size, page->entries.size()) / 2;
  }
  co_return co_await look.fail(refuse_tiny_cap(call, *cap));
}

Task<Outcome<std::string>> read_volume(Gateway& gateway, const Call& call, std::string path, std::uint64_t offset) {
  VolumeLook look(gateway, call, std::move(path));
  const auto cap = co_await look.open();
  if (!cap) co_return std::unexpected(cap.error());

  // The bytes past the page show whether its last character is whole.
  const std::uint64_t page_bytes = std::min(cap->bytes, most_file_bytes);
  const auto part = co_await wait_for(call, look.services->file(look.path, offset, page_bytes + 4, look.errand));
  if (!part) co_return co_await look.fail(part.error());
  std::string_view text = part->bytes;
  for (int skipped = 0; offset > 0 && skipped < 3 && !text.empty() && continues_character(text.front()); ++skipped) {
    text.remove_prefix(1);
  }
  if (offset == 0 && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  offset += part->bytes.size() - text.size();
  std::size_t size = std::min<std::size_t>(text.size(), page_bytes);
  for (int dropped = 0; dropped < 3 && size > 0 && size < text.size() && continues_character(text[size]); ++dropped)
    --size;
  if (size == 0 && !text.empty()) co_return co_await look.fail(refuse_tiny_cap(call, *cap));
  text = text.substr(0, size);

  const std::string reason = reason_not_text(text, offset);
  const bool has_more = reason.empty() && offset + size < part->file_size;
  json::object file{
      {"path", look.path}, {"size", part->file_size}, {"binary", !reason.empty()}, {"truncated", has_more}};
  if (has_more) file["next_offset"] = offset + size;
  if (reason.empty()) {
    file["text"] = text;
  } else {
    file["notes"] = json::array{reason + " If it holds a table, SQL's read_files may read it."};
  }
  const Outcome<> ended = co_await look.end({0, reason.empty() ? size : 0, has_more});
  co_return ended.transform([&] { return json::serialize(file); });
}

}  // namespace sluice::proxy
