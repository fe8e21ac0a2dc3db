// Conversations on disk, in a file that is for its owner alone. Threads and processes may share it.
// No method blocks its caller's thread. Faults are thrown as std::runtime_error.
#pragma once

#include <filesystem>

#include "proxy/genie/conversation.h"
#include "proxy/result_set.h"
#include "proxy/task.h"

namespace sluice::proxy {

class Sqlite;

class ConversationStore {
 public:
  // Conversations that go unused for `retention` are deleted.
  ConversationStore(const std::filesystem::path& state_dir, std::chrono::milliseconds retention);

  Task<> add(const Conversation& conversation) const;
  Task<std::optional<Conversation>> find(const std::string& principal, const std::string& id) const;
  // Those in the spaces with a question that holds `search`, the last used first.
  Task<std::vector<Conversation>> list(const std::string& principal, const std::vector<std::string>& space_ids,
                                       const std::string& search, std::size_t most) const;

  // Those whose last question is still with Genie, and has no review in the audit log. The latest come first.
  Task<std::vector<Conversation>> unreviewed(const std::string& principal, std::chrono::sys_seconds asked_before,
                                             std::size_t most) const;
  Task<> mark_reviewed(const Conversation& conversation, const Turn& turn) const;

  Task<std::vector<Turn>> turns(const Conversation& conversation) const;
  Task<std::optional<ResultSet>> rows(const Conversation& conversation, const Turn& turn, ResultCap cap) const;

  // Adds the turn. False if another call took its number first.
  Task<bool> claim(const Conversation& conversation, const Turn& turn) const;
  Task<> release(const Conversation& conversation, const Turn& turn) const;
  // A turn that has ended stays as it is, unless it is now withheld. Only the first of the rows are kept.
  Task<> save(const Conversation& conversation, const Turn& turn, const ResultSet* rows = nullptr) const;

 private:
  using Texts = std::vector<std::string>;
  Task<std::vector<Texts>> run(std::string_view sql, Texts values) const;
  void prepare(Sqlite& database) const;

  std::filesystem::path file_;
  std::chrono::milliseconds retention_;
};

}  // namespace sluice::proxy
