// A notebook's source is data: it is recorded and charged as a result is.
#include "proxy/gateway/records.h"

namespace sluice::proxy {

Task<Outcome<std::string>> Gateway::notebook(const Call& call, std::string path) {
  const auto start = Clock::now();
  const std::string id = new_record_id();
  const std::optional<std::string> open_path = call.access->open_path(path);
  Outcome<ResultCap> cap = std::unexpected(policy::Refusal{.rule = policy::Rule::file_access,
                                                           .message = "You may not read this path.",
                                                           .hint = "Give the notebook's full path in the workspace."});
  if (open_path) cap = co_await parts_->limiter.allowance(*call.access);

  Record decision = record_of(call, "decision", id);
  add_early_verdict(decision, call, failure_of(cap));
  decision.text("path", open_path.value_or(path), 4'096);
  Outcome<> recorded = co_await record_step(*parts_, call, std::move(decision), Durability::flushed, failure_of(cap));
  if (!recorded) co_return std::unexpected(recorded.error());

  const Errand errand = errand_for(call);
  auto source = co_await wait_for(call, parts_->warehouse.notebook(*open_path, cap->bytes, errand));
  if (source) {
    const Outcome<> charged = co_await charge(*parts_, call, 0, source->size());
    if (!charged) source = std::unexpected(charged.error());
  }

  Record outcome = record_of(call, "outcome", id);
  add_verdict(outcome, failure_of(source));
  if (source) outcome.number("bytes", source->size());
  add_duration(outcome, Clock::now() - start);
  recorded = co_await record_step(*parts_, call, std::move(outcome), Durability::written, failure_of(source));
  if (!recorded) co_return std::unexpected(recorded.error());
  parts_->metrics.count_result(call.access->principal(), 0, source->size(), false);
  co_return source;
}

}  // namespace sluice::proxy
