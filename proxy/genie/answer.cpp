#include "proxy/genie/answer.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "proxy/plain_text.h"

namespace sluice::proxy {

std::size_t GenieAnswer::prose_bytes() const {
  std::size_t bytes = text.size();
  for (const std::string& suggestion : suggestions) bytes += suggestion.size();
  return bytes;
}

void GenieAnswer::cut_prose_to(std::size_t bytes) {
  if (prose_bytes() <= bytes) return;
  suggestions.clear();
  text.resize(first_bytes(text, bytes).size());
  notes.emplace_back("Genie's text and suggestions were cut to fit your limits.");
}

std::string GenieAnswer::to_json(boost::json::object head) && {
  head["status"] = status;
  if (!text.empty()) head["text"] = text;
  if (query) {
    head["sql"] = query->sql;
    for (const policy::Parameter& parameter : query->parameters) {
      boost::json::value& all = head["parameters"];
      (all.is_null() ? all.emplace_object() : all.get_object())[parameter.name] =
          boost::json::value_from(parameter.value);
    }
  }
  if (!suggestions.empty()) head["suggested_questions"] = boost::json::value_from(suggestions);
  if (!rows) {
    if (!notes.empty()) head["notes"] = boost::json::value_from(notes);
    return boost::json::serialize(head);
  }
  for (std::string& note : notes) rows->add_note(std::move(note));
  std::string json = boost::json::serialize(head);
  json.back() = ',';
  return json.append(rows->to_json(), 1);
}

}  // namespace sluice::proxy
