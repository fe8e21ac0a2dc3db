// An open file, for what streams cannot do: modes, locks and flushes to disk.
// Every fault is thrown as a std::system_error that names the file.
#pragma once

#include <fcntl.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace sluice::proxy {

class File {
 public:
  // `flags` are those of open(2). A file that it creates is for its owner alone.
  File(std::filesystem::path path, int flags);
  File(File&& other) noexcept;
  ~File();

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const;
  // Whether the path still leads to this file.
  bool is_at_its_path() const;

  // Appends at most `bytes` to `text`. False at the end of the file.
  bool read_more(std::string& text, std::size_t bytes) const;
  std::string read_at(std::uint64_t offset, std::size_t bytes) const;
  void write(std::string_view bytes) const;
  // In one system call. A short write is reported as a full disk.
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  void cut_to(std::uint64_t size) const;
  void flush() const;
  // The lock is exclusive, and lasts until it is released or the file is closed.
  bool try_lock() const;
  void unlock() const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

// Makes the folder and its parents; those that are new are for their owner alone, and survive a loss of power.
void make_private_folder(const std::filesystem::path& folder);

}  // namespace sluice::proxy
