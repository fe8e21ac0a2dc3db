// The Files API.
#include <ranges>

#include "proxy/databricks/services.h"

namespace sluice::proxy::databricks {
namespace {

// An answer may ignore the range, and then all that precedes the offset has to be read.
constexpr std::uint64_t most_bytes_skipped = 64 << 20;

std::string encoded_path(std::string_view path) {
  std::string encoded;
  for (const auto segment : std::views::split(path.substr(1), '/'))
    encoded += '/' + url_encoded(std::string_view(segment));
  return encoded;
}

// The whole of Content-Length, or the end of "bytes 0-99/1234".
std::optional<std::uint64_t> size_in(const http::ClientResponse& response, std::string_view header) {
  const auto found = response.headers.find(header);
  if (found == response.headers.end()) return std::nullopt;
  return count(json::value(found->second.substr(found->second.find('/') + 1)), "");
}

}  // namespace

Task<Outcome<FolderPage>> Services::folder(const std::string& path, const std::string& page_token,
                                           std::uint64_t page_size, const Errand& errand) {
  std::string target = "/api/2.0/fs/directories" + encoded_path(path) + "?page_size=" + std::to_string(page_size);
  if (!page_token.empty()) target += "&page_token=" + url_encoded(page_token);
  const Persistence persistence{.stop = errand.stop};
  const ApiResult reply = co_await api_.get(target, persistence);
  if (!reply) co_return std::unexpected(lookup_failure(reply.error(), "the folder " + path));

  FolderPage page{.next_page_token = text(*reply, "/next_page_token")};
  for (const json::value& item : items(*reply, "/contents")) {
    FolderEntry& entry = page.entries.emplace_back(text(item, "/path"), field(item, "/is_directory") == true,
                                                   count(item, "/file_size").value_or(0));
    if (const auto milliseconds = count(item, "/last_modified")) {
      entry.modified = std::chrono::sys_seconds(std::chrono::seconds(*milliseconds / 1'000));
    }
  }
  co_return page;
}

Task<Outcome<FilePart>> Services::file(const std::string& path, std::uint64_t offset, std::uint64_t bytes,
                                       const Errand& errand) {
  const std::string range = "bytes=" + std::to_string(offset) + '-' + std::to_string(offset + bytes - 1);
  const http::ClientRequest request{.url = "/api/2.0/fs/files" + encoded_path(path),
                                    .headers = {{"range", range}, {"accept-encoding", "identity"}},
                                    // With room for the text of an error.
                                    .max_response_bytes = std::min(offset, most_bytes_skipped) + bytes + 65'536,
                                    .keeps_start = true};
  const Persistence persistence{.stop = errand.stop};
  http::ClientResponse response;
  const ApiResult reply = co_await api_.download(request, persistence, response);
  if (!reply && reply.error().status == 416)
    co_return FilePart{.file_size = size_in(response, "content-range").value_or(0)};
  if (!reply) co_return std::unexpected(lookup_failure(reply.error(), "the file " + path));

  const bool is_range = response.status == 206;
  auto size = size_in(response, is_range ? "content-range" : "content-length");
  if (!size && !is_range && response.body.size() < request.max_response_bytes) size = response.body.size();
  if (!is_range) response.body.erase(0, offset);
  if (!size || (response.body.empty() && offset < *size)) {
    co_return std::unexpected(
        Fault{FaultKind::warehouse, "Databricks did not send this part of the file with its size."});
  }
  co_return FilePart{response.body.substr(0, bytes), *size};
}

}  // namespace sluice::proxy::databricks
