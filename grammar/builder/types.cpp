#include <algorithm>
#include <array>

#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

// A type's name is printed without quotes, so it must be one of these.
constexpr auto simple_types = std::to_array<std::string_view>(
    {"STRING",  "INT",           "BIGINT",        "DOUBLE",    "DECIMAL", "DATE",  "TIMESTAMP", "BOOLEAN",
     "BINARY",  "BYTE",          "CHAR",          "CHARACTER", "DEC",     "FLOAT", "GEOGRAPHY", "GEOMETRY",
     "INTEGER", "INTERVAL",      "LONG",          "NUMERIC",   "REAL",    "SHORT", "SMALLINT",  "TIME",
     "TINYINT", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "VARCHAR",   "VARIANT", "VOID"});

[[noreturn]] void fail_unknown_type(const Token& word, const std::string& name) {
  std::string hint = "Common types are STRING, INT, BIGINT, DOUBLE, DECIMAL(p, s), BOOLEAN, DATE and TIMESTAMP.";
  if (name == "ARRAY" || name == "MAP" || name == "STRUCT") {
    hint = "Write ARRAY<INT>, MAP<STRING, INT> or STRUCT<a: INT>.";
  }
  fail(word, "`" + name.substr(0, 40) + "` is not a Databricks type.", hint);
}

TypeField field_of(const P::TypeFieldContext* context, bool is_named) {
  if (is_named != (context->second != nullptr) || (is_named && context->first->start != context->first->stop)) {
    fail(start_of(context), is_named ? "Expected a field, as in `name: INT`." : "Expected a type without a name.");
  }
  TypeField field{.type = type_of(is_named ? context->second : context->first),
                  .not_null = context->notNull != nullptr};
  if (is_named) field.name = decode_name(start_of(context));
  if (context->comment != nullptr) field.comment = decode_string(token_of(context->comment).text);
  return field;
}

}  // namespace

DataType struct_of(const std::vector<P::TypeFieldContext*>& fields) {
  return {.name = "STRUCT", .fields = build_each(fields, [](auto* field) { return field_of(field, true); })};
}

DataType type_of(const P::DataTypeContext* context) {
  const Token& word = start_of(context);
  if (word.type == P::STRUCT) return struct_of(context->fields);
  DataType type{.name = ascii_upper_case(decode_name(word))};
  if (word.type == P::ARRAY || word.type == P::MAP) {
    if (context->fields.size() != (word.type == P::ARRAY ? 1U : 2U)) fail_unknown_type(word, type.name);
    type.fields = build_each(context->fields, [](auto* field) { return field_of(field, false); });
  } else if (context->from != nullptr) {
    type.name =
        "INTERVAL " + upper_text(context->from) + (context->to != nullptr ? " TO " + upper_text(context->to) : "");
  } else if (!std::ranges::contains(simple_types, type.name)) {
    fail_unknown_type(word, type.name);
  }
  for (const auto* size : context->sizes) {
    type.arguments.push_back(upper_text(size));
    if (type_of(size) != P::NUMBER && type.arguments.back() != "ANY") {
      fail(token_of(size), "Expected a number as the size of the type.", "For text of any length, write STRING.");
    }
  }
  return type;
}

DataType type_of(const P::CollatedTypeContext* context) {
  DataType type = type_of(context->type);
  if (context->collation != nullptr) type.collation = name_of(context->collation).parts;
  return type;
}

}  // namespace sluice::sql::syntax
