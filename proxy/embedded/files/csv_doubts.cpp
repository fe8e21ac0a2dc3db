#include "proxy/embedded/files/csv_doubts.h"

#include <unicode/regex.h>

#include <memory>

namespace sluice::proxy::embedded {
namespace {

using CsvCell = Doubt::Cell;

// Of the whole text, in any letter case.
std::function<bool(CsvCell)> matches(const std::string& pattern) {
  UErrorCode status = U_ZERO_ERROR;
  const std::shared_ptr<const icu::RegexPattern> compiled(
      icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(pattern), UREGEX_CASE_INSENSITIVE, status));
  return [compiled](CsvCell cell) {
    UErrorCode fault = U_ZERO_ERROR;
    const auto text = icu::UnicodeString::fromUTF8(cell.text);
    const std::unique_ptr<icu::RegexMatcher> matcher(compiled->matcher(text, fault));
    return matcher && matcher->matches(fault) != 0;
  };
}

bool always(CsvCell /*cell*/) { return true; }
bool is_plain_number(CsvCell cell) { return cell.text.find_first_not_of("-+.0123456789") == std::string_view::npos; }

constexpr const char* set_separators = "set csv.decimal_separator and csv.thousands_separator, or the column's type";

std::vector<Doubt> doubts_about_text() {
  const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
  return {
      {matches(R"([-+]?\d{1,3}([,.\p{Zs}]?\d{3})*([.,]\d+)?)"), matches(R"(.*[,\p{Zs}].*)"),
       std::string("if that is a number, ") + set_separators},
      {matches(R"([-+.0-9]+|\([.0-9]+\)|−[.0-9]+)"), matches(R"(\([.0-9]+\)|−[.0-9]+|[.0-9]+-)"),
       "write negative numbers as -1.5, or set the column's type to STRING"},
      {[](CsvCell cell) { return cell.text.starts_with(' '); }, always,
       "if a space follows each delimiter, set csv.delimiter to both, such as \", \"; if not, set the column's type"},
      {[is_total = matches(R"(\s*(grand )?(total|sum)s?:?\s*)")](CsvCell cell) {
         return is_plain_number(cell) || is_total(cell);
       },
       std::not_fn(is_plain_number), "if it starts a row of totals, remove the row"},
      {[](CsvCell cell) { return is_plain_number(cell) == (cell.row > 0); }, [](CsvCell cell) { return cell.row == 0; },
       "the rest are numbers; remove that row if it gives units, or set csv.null_text or the column's type", 3},
      {matches(R"((\d\d?[-. ]+)" + month + "|" + month + R"([-. ]+\d\d?)[-., ]+(\d\d)?\d\d)"), always,
       "if that is a date, set csv.date_format, such as %d-%b-%Y for 04-Mar-2026 or %B %d, %Y for March 4, 2026; "
       "if not, set the column's type to STRING"},
  };
}

std::vector<Doubt> doubts_about_fractions(bool may_have_decimal_comma) {
  static const Doubt too_long{matches(R"([-+]?\d+)"), [](CsvCell cell) { return cell.text.size() > 15; },
                              "a DOUBLE would lose digits; set the column's type to STRING or DECIMAL(38,0)"};
  static const Doubt thousands{matches(R"(-?\d{1,3}(\.\d{3})?)"), [](CsvCell cell) { return cell.text.contains('.'); },
                               std::string("the point may mark thousands; ") + set_separators};
  if (may_have_decimal_comma) return {too_long, thousands};
  return {too_long};
}

}  // namespace

void Doubt::weigh(CsvCell cell) {
  is_dispelled = is_dispelled || !all(cell);
  if (is_dispelled) return;
  ++cells;
  if (example.empty() && some(cell)) example = cell.text;
}

std::vector<Doubt> doubts_about(const std::string& type, const CsvOptions& found, const CsvOptions& stated) {
  static const std::vector<Doubt> about_text = doubts_about_text();
  static const auto has_two_small_parts = matches(R"((0?\d|1[0-2])\D(0?\d|1[0-2])\D.*)");
  if (type == "VARCHAR") return about_text;
  if (type == "BIGINT") {
    return {{always, [](CsvCell cell) { return cell.text.find_first_of("xX") != std::string_view::npos; },
             "if that is a code, set the column's type to STRING; if not, to BIGINT"}};
  }
  if (type == "DOUBLE")
    return doubts_about_fractions(found.at("delim") == ";" && !stated.contains("decimal_separator"));
  if (type != "DATE" && !type.starts_with("TIMESTAMP")) return {};
  const std::string kind = type == "DATE" ? "date" : "timestamp";
  const auto format = found.find(kind + "format");
  if (format == found.end() || stated.contains(format->first) || format->second.starts_with("%Y")) return {};
  return {{format->second.contains("%y") ? always : has_two_small_parts, always,
           "it can be read in several orders; set csv." + kind + "_format, for example to " + format->second}};
}

}  // namespace sluice::proxy::embedded
