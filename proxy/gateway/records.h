// The audit records of calls and statements; docs/audit.md lists their fields.
#pragma once

#include <span>

#include "proxy/audit/record.h"
#include "proxy/gateway/parts.h"

namespace sluice::proxy {

std::string_view error_class(FaultKind kind);

// A record that says who is calling, from where, and under which policy.
Record record_of(const Call& call, std::string_view event, std::string_view id);

// The verdict and the rule, or the class of a fault. A warehouse's message is never kept: it can quote values.
void add_verdict(Record& record, const Failure* failure);
// Likewise before anything has run: a refusal's message is kept, and a fault leaves the verdict open.
void add_early_verdict(Record& record, const Call& call, const Failure* failure);
void add_duration(Record& record, Clock::duration duration);
void add_arguments(Record& record, const Call& call, const Failure* failure);
void add_received_sql(Record& record, const Call& call, std::string_view sql);
void add_sent_sql(Record& record, const Call& call, std::span<const policy::ApprovedStatement> statements);
void add_parameters(Record& record, const Call& call, std::span<const policy::Parameter> parameters);
// What is needed to reach the decision again. It has the columns of protected tables, and of those in `described`.
void add_grounds(Record& record, const Call& call, const policy::Namespace& defaults, const policy::CatalogFacts& facts,
                 const std::set<policy::ObjectName>& described = {});
void add_facts(Record& record, const Call& call, const policy::CatalogFacts& facts,
               const std::set<policy::ObjectName>& described = {});
void add_lookups(Record& record, const Call& call);

// For a call, or the part of one, that ran no statement.
Record call_record(const Call& call, const Failure* failure, Clock::duration duration);

// Appends the record of a step of the call. Gives the step's failure, unless the record could not be kept.
Task<Outcome<>> record_step(Gateway::Parts& parts, const Call& call, Record record, Durability durability,
                            const Failure* failure);

}  // namespace sluice::proxy
