// Finds the records of a log that match a filter. It checks no signature.
#pragma once

#include <boost/json/fwd.hpp>
#include <functional>
#include <string>
#include <string_view>

#include "proxy/audit/reader.h"

namespace sluice::proxy {

// What is empty matches all. Letter case never matters.
struct RecordFilter {
  std::string principal, rule, verdict, event;
  std::string id;             // Or its first characters.
  std::string table;          // A name, or its last parts; * matches anything. Tables read through a view match too.
  std::string since, before;  // As record_time writes them.
};

// Both are valid during the visit.
using VisitRecord = std::function<void(std::string_view line, const boost::json::object& record)>;

// Returns the number of lines that are not records, apart from a torn one.
std::uint64_t search_log(const LogReader& log, RecordFilter filter, const VisitRecord& visit);

// Empty if the record has no such text.
std::string_view text_of(const boost::json::object& record, std::string_view field);

}  // namespace sluice::proxy
