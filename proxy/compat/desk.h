// What the REST and Thrift entrances share: their way through the gateway.
#pragma once

#include <charconv>

#include "proxy/submissions.h"

namespace sluice::proxy::compat {

// How long a question about a running statement is held. Some clients ask again without a pause, and a driver cannot
// cancel while it waits for an answer.
inline constexpr auto time_to_hold = std::chrono::seconds(1);

class Desk {
 public:
  // `warehouse_id` is empty for the embedded warehouse.
  Desk(Gateway& gate, std::string warehouse_id)
      : gateway(gate), submissions(gate), warehouse_id_(std::move(warehouse_id)) {}

  // `Gateway::serve`, for work that gives something. A call that names no tool needs the right to none.
  template <typename T>
  Task<Outcome<T>> serve(const Call& call, std::string arguments, std::function<Task<Outcome<T>>()> work) {
    std::optional<T> result;
    Gateway::Work keeping = [&] { return keep(work(), result); };
    Outcome<> served = co_await serve(call, std::move(arguments), std::move(keeping));
    if (!served) co_return std::unexpected(std::move(served.error()));
    co_return *std::move(result);
  }
  Task<Outcome<>> serve(const Call& call, std::string arguments, Gateway::Work work);
  // Counts and records a call whose outcome is known already. The gateway's own refusal may take its place.
  Task<Outcome<>> record(const Call& call, std::string arguments, Outcome<> outcome);
  Task<Failure> turn_down(const Call& call, std::string arguments, Failure failure);

  // Cancels a statement. One that runs can be stopped even by a principal that is over its rate.
  Task<Outcome<>> cancel(const Call& call, std::string handle);

  std::string_view listed_warehouse_id() const;
  Outcome<> judge_warehouse(std::string_view id) const;
  // A catalog, if the schema is empty; or a schema. For use inside `serve`.
  Task<Outcome<NamespaceInfo>> find_namespace(const Call& call, policy::Namespace name);

  Gateway& gateway;
  Submissions submissions;

 private:
  template <typename T>
  static Task<Outcome<>> keep(Task<Outcome<T>> task, std::optional<T>& result) {
    Outcome<T> outcome = co_await std::move(task);
    if (!outcome) co_return std::unexpected(std::move(outcome.error()));
    result.emplace(*std::move(outcome));
    co_return Outcome<>();
  }

  std::string warehouse_id_;
};

// The tool whose right a call needs: `tool`, or else one of those for free SQL, which could ask the same.
std::string tool_or_sql(const Call& call, std::string_view tool = "run_sql");

// {"<name>": "<value>"}, as the arguments of a record.
std::string one_argument(std::string_view name, std::string_view value);

// The request itself is at fault.
std::unexpected<Failure> bad_request(std::string message);
bool is_fault(const Failure& failure, FaultKind kind);
// Empty if it has none.
std::string sql_state_of(const Failure& failure);

// Absent unless the text is digits alone, and they fit.
template <std::unsigned_integral Number = std::uint64_t>
std::optional<Number> whole_number_in(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// The names of a catalog and a schema as a caller gave them, bare or in backticks; either may be empty.
Outcome<policy::Namespace> read_namespace(std::string_view catalog, std::string_view schema);
// Gives the nameless ones the names that `?` markers go by.
Outcome<std::vector<policy::Parameter>> name_parameters(std::vector<policy::Parameter> parameters);

// The 16 bytes of a random UUID. Drivers check its version.
std::string random_uuid();

}  // namespace sluice::proxy::compat
