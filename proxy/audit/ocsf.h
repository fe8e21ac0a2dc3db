#pragma once

#include <boost/json/fwd.hpp>
#include <string>

namespace sluice::proxy {

// An audit record as an OCSF 1.3.0 Datastore Activity event (class 6005), with the Security Control profile.
// The fields that OCSF has no place for are kept under `unmapped`.
std::string to_ocsf(const boost::json::object& record);

}  // namespace sluice::proxy
