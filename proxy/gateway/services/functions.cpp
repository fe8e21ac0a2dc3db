// The signatures of the functions that are offered as tools. Calls to them are statements like any other.
#include "proxy/gateway/records.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {

Task<Outcome<Signature>> describe_function(Gateway& gateway, const Call& call, policy::ObjectName name) {
  visit_of(call).lookups.insert("function " + policy::dotted(name));
  if (!call.access->may_call(name)) {
    co_return std::unexpected(policy::Refusal{policy::Rule::function, "You may not call this tool's function."});
  }
  const Errand errand = errand_for(call);
  const auto found = co_await wait_for(call, gateway.parts().warehouse.services(errand)->signature(name, errand));
  if (!found || *found) co_return found;
  co_return std::unexpected(Fault{FaultKind::not_found, "Databricks does not have " + policy::dotted(name) + "."});
}

Task<std::map<policy::ObjectName, Signature>> describe_functions(Gateway& gateway, Call call,
                                                                 std::vector<policy::ObjectName> names) {
  using namespace std::chrono_literals;
  std::map<policy::ObjectName, Signature> signatures;
  const auto describe_all = [](Gateway& gate, const Call& listing, const auto& functions,
                               auto& found) -> Task<Outcome<>> {
    for (const policy::ObjectName& name : functions) {
      if (Clock::now() > visit_of(listing).start + 20s) break;
      const auto signature = co_await describe_function(gate, listing, name);
      if (signature) found[name] = *signature;
      // The others would fail too, each after its own retries.
      const auto* fault = std::get_if<Fault>(failure_of(signature));
      if (fault != nullptr && fault->kind != FaultKind::not_found) co_return std::unexpected(*fault);
    }
    co_return Outcome<>();
  };
  call.tool = "tools/list";
  const Gateway::Work work = [&] { return describe_all(gateway, call, names, signatures); };
  const Outcome<> served = co_await gateway.serve(call, "", work, Gateway::Right::none);
  if (!served) signatures.clear();
  co_return signatures;
}

}  // namespace sluice::proxy
