// A turn as its principal is shown it.
#pragma once

#include <boost/json/object.hpp>

#include "proxy/genie/conversation.h"
#include "proxy/result_set.h"

namespace sluice::proxy {

struct GenieAnswer {
  std::string_view status = "completed";  // Or "running"; and in a history "withheld" or "failed".
  std::string text;
  std::optional<GenieQuery> query;
  std::optional<ResultSet> rows;
  bool is_charged = false;  // The rows are those of a statement that the gateway ran, and so has charged.
  std::vector<std::string> suggestions;
  std::vector<std::string> notes;

  // The size of Genie's own words.
  std::size_t prose_bytes() const;
  // Says so if it cuts.
  void cut_prose_to(std::size_t bytes);
  // One object, which starts with the members of `head`.
  std::string to_json(boost::json::object head) &&;
};

}  // namespace sluice::proxy
