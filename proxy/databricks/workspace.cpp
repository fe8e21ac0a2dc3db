#include "proxy/databricks/workspace.h"

#include <openssl/evp.h>

#include "grammar/text.h"
#include "proxy/databricks/unity_catalog.h"
#include "proxy/plain_text.h"

namespace sluice::proxy::databricks {
namespace {

struct JobTask {
  std::string key, notebook_path;
};
struct Job {
  std::string name;
  std::vector<JobTask> tasks;
};

Task<ApiResult> status_of(Api& api, const std::string& path, const Persistence& persistence) {
  return api.get("/api/2.0/workspace/get-status?path=" + url_encoded(path), persistence);
}

// Looks each job and notebook up once.
class Directory {
 public:
  Directory(Api& api, const Persistence& persistence) : api_(api), persistence_(persistence) {}

  Task<> name(LineageEntity& entity) {
    if (!jobs_.contains(entity.job_id)) co_await fetch_job(entity.job_id);
    const Job& job = jobs_[entity.job_id];
    entity.job_name = job.name;
    for (const JobTask& task : job.tasks) {
      if (entity.notebook_id.empty() && job.tasks.size() == 1) entity.task = task.key;
      if (entity.notebook_id.empty() || task.notebook_path.empty()) continue;
      if (!notebook_ids_.contains(task.notebook_path)) co_await fetch_notebook_id(task.notebook_path);
      if (notebook_ids_[task.notebook_path] == entity.notebook_id)
        entity.task += (entity.task.empty() ? "" : ", ") + task.key;
    }
  }

  std::string path_of(const std::string& notebook_id) const {
    for (const auto& [path, id] : notebook_ids_) {
      if (!id.empty() && id == notebook_id) return path;
    }
    return {};
  }

  bool is_complete() const { return is_complete_; }

 private:
  bool has_time() {
    const bool in_time = Clock::now() < persistence_.deadline;
    is_complete_ = is_complete_ && in_time;
    return in_time;
  }

  Task<> fetch_job(const std::string& id) {
    if (!has_time()) co_return;
    const Api::PageReader take = [&job = jobs_[id]](const json::value& page) {
      if (job.name.empty()) job.name = text(page, "/settings/name");
      for (const json::value& task : items(page, "/settings/tasks")) {
        // A notebook that comes from Git has a relative path, and no id.
        const std::string path = text(task, "/notebook_task/notebook_path");
        job.tasks.push_back({text(task, "/task_key"), path.starts_with('/') ? path : ""});
      }
    };
    if (!co_await api_.get_pages("/api/2.2/jobs/get?job_id=" + url_encoded(id), persistence_, take))
      is_complete_ = false;
  }

  Task<> fetch_notebook_id(const std::string& path) {
    if (!has_time()) co_return;
    const ApiResult status = co_await status_of(api_, path, persistence_);
    notebook_ids_[path] = status ? text(*status, "/object_id") : "";
    is_complete_ = is_complete_ && status;
  }

  Api& api_;
  const Persistence& persistence_;
  std::map<std::string, Job> jobs_;
  std::map<std::string, std::string> notebook_ids_;
  bool is_complete_ = true;
};

std::optional<std::string> from_base64(std::string_view encoded) {
  std::string bytes(encoded.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  if (size < 0) return std::nullopt;
  // OpenSSL counts the padding in.
  bytes.resize(static_cast<std::size_t>(size - int{encoded.ends_with('=')} - int{encoded.ends_with("==")}));
  return bytes;
}

std::string cut_to(std::string source, std::uint64_t max_bytes) {
  if (source.size() <= max_bytes) return source;
  const std::string notice = "\n[Truncated: the notebook has " + std::to_string(source.size()) + " bytes.]";
  return std::string(first_bytes(source, max_bytes - std::min<std::uint64_t>(max_bytes, notice.size()))) + notice;
}

}  // namespace

Task<bool> name_entities(Api& api, std::vector<LineageEntity>& entities, const Persistence& persistence) {
  Directory directory(api, persistence);
  for (LineageEntity& entity : entities) {
    if (!entity.job_id.empty()) co_await directory.name(entity);
  }
  for (LineageEntity& entity : entities) entity.notebook_path = directory.path_of(entity.notebook_id);
  co_return directory.is_complete();
}

Task<Outcome<std::string>> read_notebook(Api& api, const std::string& path, std::uint64_t max_bytes,
                                         const Errand& errand) {
  const Persistence persistence{.stop = errand.stop};
  const std::string subject = "the notebook " + path;
  // Exporting a folder would give all that is in it.
  const ApiResult status = co_await status_of(api, path, persistence);
  if (!status) co_return std::unexpected(lookup_failure(status.error(), subject));
  if (text(*status, "/object_type") != "NOTEBOOK") {
    co_return std::unexpected(Fault{FaultKind::not_found, path + " is not a notebook."});
  }
  const ApiResult exported =
      co_await api.get("/api/2.0/workspace/export?format=SOURCE&path=" + url_encoded(path), persistence);
  if (!exported) co_return std::unexpected(lookup_failure(exported.error(), subject));
  auto source = from_base64(text(*exported, "/content"));
  if (!source || sql::first_invalid_utf8(*source)) {
    co_return std::unexpected(Fault{FaultKind::warehouse, "Databricks' reply is malformed: the source is not text."});
  }
  co_return cut_to(*std::move(source), max_bytes);
}

}  // namespace sluice::proxy::databricks
