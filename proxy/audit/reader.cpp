#include "proxy/audit/reader.h"

#include <algorithm>

#include "proxy/audit/chain.h"
#include "proxy/file.h"

namespace sluice::proxy {

LogReader::LogReader(std::filesystem::path folder, Progress progress)
    : folder_(std::move(folder)), files_(chain_files(folder_)), progress_(std::move(progress)) {}

void LogReader::for_each_line(const std::function<void(const LogLine&)>& visit) const {
  constexpr std::size_t block_size = std::size_t{256} << 10;
  std::uint64_t all_bytes = 0;
  std::uint64_t bytes_read = 0;
  for (const std::uint64_t number : files_) all_bytes += std::filesystem::file_size(chain_file(folder_, number));

  for (const std::uint64_t number : files_) {
    const File file(chain_file(folder_, number), O_RDONLY);
    std::uint64_t lines = 0;
    std::string text;
    for (std::size_t searched = 0; file.read_more(text, block_size); searched = text.size()) {
      bytes_read += text.size() - searched;
      std::size_t start = 0;
      for (std::size_t end = text.find('\n', searched); end != std::string::npos; end = text.find('\n', start)) {
        visit({number, ++lines, std::string_view(text).substr(start, end - start)});
        start = end + 1;
      }
      text.erase(0, start);
      if (progress_) progress_(static_cast<double>(bytes_read) / static_cast<double>(std::max(all_bytes, bytes_read)));
    }
    if (!text.empty()) visit({number, ++lines, text, false});
  }
}

}  // namespace sluice::proxy
