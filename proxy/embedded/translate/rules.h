// A rule translates a function whose type or SQL depends on more than its arguments' types.
#pragma once

#include "proxy/embedded/translate/expression.h"

namespace sluice::proxy::embedded {

struct Invocation {
  std::string name;
  std::vector<Bound> arguments;  // A lambda has an empty place here.
  const Scope& scope;
  const sql::Call* syntax = nullptr;
  Modifiers modifiers;

  Context& context() const { return scope.context; }
  const Type& type(std::size_t index) const { return arguments[index].type; }
  // Throws unless the argument is a constant other than NULL.
  const Value& constant(std::size_t index) const;
  // Another function of the table, with the same DISTINCT, FILTER and OVER.
  Bound apply(const std::string& other, std::vector<Bound> other_arguments) const;
  // Fills in a template, as the table's `sql` does.
  Bound expand(std::string_view sql_template, const Type& result);
};

struct Rule {
  std::string_view name;
  Bound (*translate)(Invocation& call);
};

std::span<const Rule> scalar_rules();
std::span<const Rule> collection_rules();
std::span<const Rule> lambda_rules();
std::span<const Rule> aggregate_rules();

}  // namespace sluice::proxy::embedded
