// Audit records for people and spreadsheets. Each is one line, without its line break.
#pragma once

#include <boost/json/fwd.hpp>
#include <string>

namespace sluice::cli {

std::string record_summary(const boost::json::object& record);

std::string csv_header();
std::string record_csv(const boost::json::object& record);

}  // namespace sluice::cli
