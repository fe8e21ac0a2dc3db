#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {

std::string name_of(const P::IdentifierContext* context) { return decode_name(start_of(context)); }

Name name_of(const P::QualifiedNameContext* context) {
  return {build_each(context->parts, [](auto* part) { return name_of(part); }), position_of(context)};
}

std::vector<std::string> names_of(const P::IdentifiersContext* context) {
  if (context == nullptr) return {};
  return build_each(context->names, [](auto* name) { return name_of(name); });
}

std::vector<std::string> names_of(const P::IdentifierListContext* context) {
  return names_of(context == nullptr ? nullptr : context->list);
}

std::vector<Name> names_of(const P::NameListContext* context) {
  if (context == nullptr) return {};
  return build_each(context->names, [](auto* name) { return name_of(name); });
}

std::vector<Name> names_of(const P::OneOrMoreNamesContext* context) {
  return context->one != nullptr ? std::vector{name_of(context->one)} : names_of(context->list);
}

std::optional<Alias> alias_of(const P::TableAliasContext* context) {
  if (context == nullptr) return std::nullopt;
  return Alias{name_of(context->name), names_of(context->columns)};
}

std::string upper_text(const antlr4::Token* token) {
  return token == nullptr ? "" : ascii_upper_case(token_of(token).text);
}

bool is_bare_word(const P::ExpressionContext* context, std::string_view word) {
  const Token& first = start_of(context);
  return context->start == context->stop && first.is_word && first.text.size() == word.size() &&
         upper_text(&first) == word;
}

}  // namespace sluice::sql::syntax
