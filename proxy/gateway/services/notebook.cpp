// A notebook's source is data: it is recorded and charged as a result is.
#include "proxy/gateway/services/look.h"

namespace sluice::proxy {

Task<Outcome<std::string>> Gateway::notebook(const Call& call, std::string path) {
  const std::optional<std::string> open_path = call.access->open_path(path);
  Look look(*this, call, [&](Record& record) { record.text("path", open_path.value_or(path), 4'096); });
  const Failure closed = policy::Refusal{.rule = policy::Rule::file_access,
                                         .message = "You may not read this path.",
                                         .hint = "Give the notebook's full path in the workspace."};
  const Failure* failure = open_path ? nullptr : &closed;
  const auto cap = co_await look.begin(failure);
  if (!cap) co_return std::unexpected(cap.error());

  auto source = co_await wait_for(call, parts_->warehouse.notebook(*open_path, cap->bytes, look.errand));
  if (!source) co_return co_await look.fail(source.error());
  const Outcome<> ended = co_await look.end({.bytes = source->size()});
  if (!ended) co_return std::unexpected(ended.error());
  co_return source;
}

}  // namespace sluice::proxy
