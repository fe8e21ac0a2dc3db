#include "proxy/file.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace sluice::proxy {
namespace {

template <typename SystemCall>
auto uninterrupted(SystemCall call) {
  for (;;) {
    if (const auto result = call(); result >= 0 || errno != EINTR) return result;
  }
}

[[noreturn]] void fail_on(const std::filesystem::path& path, std::string_view action) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot " + std::string(action) + " " + path.string());
}

}  // namespace

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)),
      descriptor_(uninterrupted([&] { return ::open(path_.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR); })) {
  if (descriptor_ < 0) fail("open");
}

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail("measure");
  return static_cast<std::uint64_t>(status.st_size);
}

bool File::is_at_its_path() const {
  struct stat opened{};
  struct stat named{};
  return ::fstat(descriptor_, &opened) == 0 && ::stat(path_.c_str(), &named) == 0 && opened.st_ino == named.st_ino &&
         opened.st_dev == named.st_dev;
}

bool File::read_more(std::string& text, std::size_t bytes) const {
  const std::size_t start = text.size();
  text.resize(start + bytes);
  const auto count = uninterrupted([&] { return ::read(descriptor_, text.data() + start, bytes); });
  if (count < 0) fail("read");
  text.resize(start + static_cast<std::size_t>(count));
  return count > 0;
}

std::string File::read_at(std::uint64_t offset, std::size_t bytes) const {
  std::string text(bytes, '\0');
  std::size_t filled = 0;
  while (filled < bytes) {
    const auto at = static_cast<off_t>(offset + filled);
    const auto count = uninterrupted([&] { return ::pread(descriptor_, text.data() + filled, bytes - filled, at); });
    if (count < 0) fail("read");
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  text.resize(filled);
  return text;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count = uninterrupted([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (count < 0) fail("write");
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  const auto at = static_cast<off_t>(offset);
  const auto count = uninterrupted([&] { return ::pwrite(descriptor_, bytes.data(), bytes.size(), at); });
  if (count == std::ssize(bytes)) return;
  if (count >= 0) errno = ENOSPC;
  fail("write");
}

void File::cut_to(std::uint64_t size) const {
  if (uninterrupted([&] { return ::ftruncate(descriptor_, static_cast<off_t>(size)); }) != 0) fail("shorten");
}

void File::flush() const {
  if (uninterrupted([&] { return ::fdatasync(descriptor_); }) != 0) fail("flush");
}

bool File::try_lock() const {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK && errno != EINTR) fail("lock");
  return false;
}

void File::unlock() const { ::flock(descriptor_, LOCK_UN); }

void File::fail(std::string_view action) const { fail_on(path_, action); }

void make_private_folder(const std::filesystem::path& folder) {
  std::error_code unseen;
  if (std::filesystem::is_directory(folder, unseen)) return;
  const std::filesystem::path parent = std::filesystem::absolute(folder).parent_path();
  make_private_folder(parent);
  if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail_on(folder, "make the folder");
  File(parent, O_RDONLY).flush();
}

}  // namespace sluice::proxy
