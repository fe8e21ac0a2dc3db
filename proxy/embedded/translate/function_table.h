// functions.txt, which explains its own form, and the choice among a function's signatures.
#pragma once

#include "proxy/embedded/translate/bound.h"

namespace sluice::proxy::embedded {

enum class Family { scalar, aggregate, window, generator };
enum class Method { kernel, try_kernel, sql, definition, rule };

// A type, perhaps with variables in it: ARRAY<T>.
struct Pattern {
  std::string_view name;
  std::vector<Pattern> parts;
  bool is_strict = false;  // It converts nothing but a narrower whole number.
};
struct Formal {
  Pattern pattern;
  std::string_view fallback;  // A literal, if the argument may be left out.
  bool labels_fallback = true;
  std::string_view name;  // If an argument may name it.
};
struct Signature {
  std::string_view parameters;  // As the table has them.
  std::vector<Formal> formals;
  bool repeats = false;  // The last formal stands for any number of arguments.
  Pattern result;
  Method method = Method::kernel;
  std::string_view body;
  std::string_view label;
};
struct Function {
  std::string_view section;
  Family family = Family::scalar;
  std::vector<Signature> signatures;
};

// Null if the table does not have it.
const Function* find_function(std::string_view name);
// Without those that only the translator may call, which start with an underscore.
std::vector<std::string_view> function_names();

// Its signatures, for people: "round(NUMBER, INT=0)".
std::string usage_of(std::string_view name, const Function& function);

// Puts `name => value` in its place, and fills the gaps. `names` are those of the last arguments.
void place_named(const Function& function, std::span<const std::string> names, std::vector<Bound>& arguments);

struct Choice {
  const Signature& signature;
  Type result;
  std::size_t labelled;  // How many of the arguments show in the call's label.
};
// Adds the arguments that were left out, and converts all to the types of the signature that needs the fewest changes.
Choice choose_signature(Context& context, const std::string& name, const Function& function,
                        std::vector<Bound>& arguments);

}  // namespace sluice::proxy::embedded
