// One operand of an expression, with its prefixes and suffixes.
#include <algorithm>

#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

using Suffixes = std::span<P::SuffixContext* const>;

TokenType next_of(Suffixes suffixes) { return suffixes.empty() ? 0 : start_of(suffixes.front()).type; }

const P::SuffixContext* take(Suffixes& suffixes) {
  const P::SuffixContext* first = suffixes.front();
  suffixes = suffixes.subspan(1);
  return first;
}

// Moves each plain `.name` onto the parts.
void take_dotted_names(Suffixes& suffixes, std::vector<std::string>& parts) {
  while (next_of(suffixes) == P::DOT && suffixes.front()->name != nullptr && suffixes.front()->call == nullptr) {
    parts.push_back(name_of(take(suffixes)->name));
  }
}

// Adjacent strings are one string; with markers among them they are a concatenation.
Expr text_of(const P::TextContext* context, std::optional<Expr> marker) {
  std::vector<Expr> pieces;
  if (marker) pieces.push_back(*std::move(marker));
  for (const auto* piece : context->pieces) {
    const Token& token = token_of(piece);
    if (token.type != P::STRING) {
      pieces.emplace_back(Parameter{decode_name(token)}, Position{token.offset});
    } else if (auto* open = pieces.empty() ? nullptr : pieces.back().as<StringLiteral>()) {
      open->value += decode_string(token.text);
    } else if (context->pieces.size() == 1 && pieces.empty()) {
      return Expr(StringLiteral{decode_string(token.text)}, {token.offset});
    } else {
      pieces.emplace_back(StringLiteral{decode_string(token.text)}, Position{token.offset});
    }
  }
  if (pieces.size() == 1) return std::move(pieces.front());
  std::vector operators(pieces.size() - 1, BinaryOperator::concat);
  const Position at = pieces.front().at;
  return Expr(Chain{std::move(pieces), std::move(operators)}, at);
}

TypedLiteral typed_literal(const P::TermContext* context) {
  std::string type = ascii_upper_case(name_of(context->name));
  const Expr text = text_of(context->strings, std::nullopt);
  const bool is_known = type == "DATE" || type == "TIMESTAMP" || type == "TIMESTAMP_NTZ" || type == "TIMESTAMP_LTZ" ||
                        type == "TIME" || type == "X";
  if (!is_known || text.as<StringLiteral>() == nullptr) {
    fail(start_of(context->strings), "A string cannot follow the name `" + name_of(context->name).substr(0, 40) + "`.",
         "An operator or a comma may be missing. Quote an alias with backticks, as in AS `order total`.");
  }
  return {std::move(type), text.as<StringLiteral>()->value};
}

Parameter parameter_of(const P::IdentifierContext* context) {
  Parameter parameter{name_of(context)};
  if (parameter.name.empty()) fail(start_of(context), "Expected the name of a parameter.");
  return parameter;
}

IntervalPart interval_part(const P::IntervalAmountContext* context, const antlr4::Token* unit) {
  const Token& amount = token_of(context->amount);
  const bool quoted = amount.type == P::STRING;
  return {.negative = type_of(context->sign) == P::DASH,
          .quoted = quoted,
          .amount = quoted ? decode_string(amount.text) : ascii_upper_case(amount.text),
          .unit = upper_text(unit)};
}

UnaryOperator unary_operator(const Token& prefix) {
  if (prefix.type == P::DASH) return UnaryOperator::minus;
  if (prefix.type == P::PLUS) return UnaryOperator::plus;
  if (prefix.type == P::TILDE) return UnaryOperator::bit_not;
  fail(prefix, "NOT cannot follow this operator.", "Put NOT and its operand in parentheses.");
}

PathStep bracket_step(const Expr& index, const Token& at) {
  if (const auto* key = index.as<StringLiteral>()) return {PathStepKind::key, key->value};
  if (const auto* star = index.as<Star>(); star != nullptr && star->qualifier.empty()) return {PathStepKind::every, {}};
  const auto* number = index.as<NumberLiteral>();
  if (number == nullptr || number->text.find_first_not_of("0123456789") != std::string::npos) {
    fail(at, "Expected a whole number, a string or * between the brackets of a JSON path.");
  }
  return {PathStepKind::index, number->text};
}

}  // namespace

Expr Builder::term(const P::TermContext* context, std::size_t first_prefix) {
  Suffixes suffixes = context->suffixes;
  auto prefixes = std::span(context->prefixes).subspan(first_prefix);
  if (!suffixes.empty() && suffixes.back() == hoisted_suffix_) suffixes = suffixes.first(suffixes.size() - 1);
  // Dots after a name lengthen the name; all else wraps it.
  const auto is_dot = [](auto* suffix) { return start_of(suffix).type == P::DOT && suffix->call == nullptr; };
  const bool is_column = context->name != nullptr && context->start == context->name->start &&
                         context->call == nullptr && context->strings == nullptr;
  const auto wrapping = is_column ? std::ranges::find_if_not(suffixes, is_dot) : suffixes.begin();
  const Deeper deeper(*this, prefixes.size() + static_cast<std::size_t>(suffixes.end() - wrapping), start_of(context));

  Expr value = primary(context, suffixes);
  // The sign is part of the number: -2147483648 is an INT.
  if (type_of(context->atom) == P::NUMBER && !prefixes.empty() && type_of(prefixes.back()) == P::DASH) {
    value.as<NumberLiteral>()->text.insert(0, 1, '-');
    value.at = {token_of(prefixes.back()).offset};
    prefixes = prefixes.first(prefixes.size() - 1);
  }
  while (!suffixes.empty()) value = with_suffix(std::move(value), suffixes);
  for (const auto* prefix : std::views::reverse(prefixes)) {
    value = Expr(Unary{unary_operator(token_of(prefix)), std::move(value)}, {token_of(prefix).offset});
  }
  return value;
}

Expr Builder::primary(const P::TermContext* context, Suffixes& suffixes) {
  if (context->atom != nullptr) {
    const Token& atom = token_of(context->atom);
    const Position at{atom.offset};
    switch (atom.type) {
      case P::NUMBER: return Expr(NumberLiteral{ascii_upper_case(atom.text)}, at);
      case P::NULL_: return Expr(NullLiteral{}, at);
      case P::STAR: return Expr(Star{}, at);
      case P::QUESTION: return Expr(Parameter{}, at);
      case P::COLON: {
        Expr marker(parameter_of(context->name), at);
        return context->strings != nullptr ? text_of(context->strings, std::move(marker)) : std::move(marker);
      }
      case P::EXISTS: {
        Expr operand = parenthesized(context->group);
        if (auto* subquery = operand.as<Subquery>()) return Expr(Exists{std::move(subquery->query)}, at);
        if (operand.as<Row>() == nullptr) fail(start_of(context->group), "Expected a query after EXISTS.");
        Call call{.name = {{std::string(atom.text)}, at}};
        for (NamedExpr& item : operand.as<Row>()->items) call.arguments.push_back({std::move(item.value)});
        return Expr(std::move(call), at);
      }
      default: return Expr(BooleanLiteral{atom.type == P::TRUE_}, at);
    }
  }
  if (context->group != nullptr) return parenthesized(context->group);
  if (context->special != nullptr) return special_term(context->special);
  if (context->name == nullptr) return text_of(context->strings, std::nullopt);

  const Position at = position_of(context->name);
  if (context->strings != nullptr) return Expr(typed_literal(context), at);
  std::vector<std::string> parts;
  parts.reserve(1 + suffixes.size());
  parts.push_back(name_of(context->name));
  if (context->call != nullptr) return call({std::move(parts), at}, context->call);
  take_dotted_names(suffixes, parts);
  if (next_of(suffixes) != P::DOT) return Expr(ColumnRef{std::move(parts)}, at);
  const P::SuffixContext* last = take(suffixes);
  if (last->name == nullptr) return Expr(Star{.qualifier = std::move(parts)}, at);
  parts.push_back(name_of(last->name));
  return call({std::move(parts), at}, last->call);
}

Expr Builder::with_suffix(Expr value, Suffixes& suffixes) {
  const Position at = value.at;
  if (next_of(suffixes) == P::COLON) return json_path(std::move(value), suffixes);
  const P::SuffixContext* suffix = take(suffixes);
  const Token& first = start_of(suffix);
  switch (first.type) {
    case P::DOT:
      if (suffix->name == nullptr || suffix->call != nullptr) {
        fail(first, "Expected the name of a field after the dot.",
             "Give the value an alias first, then write alias.*.");
      }
      if (auto* column = value.as<ColumnRef>()) {
        column->parts.push_back(name_of(suffix->name));
        return value;
      }
      return Expr(Field{std::move(value), name_of(suffix->name)}, at);
    case P::LBRACKET: return Expr(Subscript{std::move(value), expression(suffix->value)}, at);
    case P::DOUBLE_COLON:
    case P::TRY_DOUBLE_COLON:
      return Expr(Cast{std::move(value), type_of(suffix->type), first.type == P::TRY_DOUBLE_COLON}, at);
    case P::COLLATE: {
      std::vector collation{name_of(suffix->name)};
      take_dotted_names(suffixes, collation);
      return Expr(Collate{std::move(value), std::move(collation)}, at);
    }
    case P::EXCEPT_COLUMNS:
      if (value.as<Star>() == nullptr) fail(first, "Only * can have an EXCEPT list.");
      value.as<Star>()->except = names_of(suffix->columns);
      return value;
    default: decorate(value, suffix); return value;
  }
}

Expr Builder::json_path(Expr value, Suffixes& suffixes) {
  const Position at = value.at;
  JsonPath path{.value = std::move(value)};
  do {
    const P::SuffixContext* step = take(suffixes);
    if (step->value != nullptr) {
      path.steps.push_back(bracket_step(expression(step->value), start_of(step->value)));
    } else if (step->name != nullptr && step->call == nullptr) {
      const bool is_bare = start_of(step->name).is_word;
      path.steps.push_back({is_bare ? PathStepKind::field : PathStepKind::quoted_field, name_of(step->name)});
    } else {
      fail(start_of(step), "Expected the name of a field in this JSON path.");
    }
  } while (is_one_of(next_of(suffixes), P::DOT, P::LBRACKET));
  return Expr(std::move(path), at);
}

// Parentheses hold a query if one starts in them, or if a set operator or a clause follows a subquery in them.
std::optional<Query> Builder::query_in(const P::ParenthesizedContext* context) {
  if (context->subquery != nullptr) return query(context->subquery);
  if (context->tails.empty()) return std::nullopt;
  std::vector<NamedExpr> items = named_expressions(context->items);
  auto* first = items.front().value.as<Subquery>();
  if (items.size() != 1 || first == nullptr || !items.front().aliases.empty()) {
    fail(start_of(context->tails.front()), "Expected `)`: what stands before this is not a query.");
  }
  return with_tails(std::move(*first->query), context->tails);
}

Expr Builder::parenthesized(const P::ParenthesizedContext* context) {
  const Position at = position_of(context);
  if (auto inner = query_in(context)) return Expr(Subquery{*std::move(inner)}, at);
  if (context->items == nullptr && !in_grouping_)
    fail(token_of(context->stop), "Expected an expression, but found `)`.");
  if (context->items == nullptr || context->items->items.size() > 1)
    return Expr(Row{named_expressions(context->items)}, at);
  const P::NamedExpressionContext* only = context->items->items.front();
  if (only->stop != only->value->stop) fail(token_of(only->stop), "Expected `)`: an alias cannot stand here.");
  return expression(only->value);
}

Expr Builder::special_term(const P::SpecialTermContext* context) {
  const Position at = position_of(context);
  const TokenType word = start_of(context).type;
  if (word == P::CASE) {
    Case choice{.operand = optional(context->operand)};
    choice.branches.reserve(context->conditions.size());
    for (const auto [condition, result] : std::views::zip(context->conditions, context->results)) {
      choice.branches.push_back({expression(condition), expression(result)});
    }
    choice.otherwise = optional(context->otherwise);
    return Expr(std::move(choice), at);
  }
  if (word != P::INTERVAL)
    return Expr(Cast{expression(context->operand), type_of(context->type), word == P::TRY_CAST}, at);
  IntervalLiteral interval{{interval_part(context->first, context->unit)}, upper_text(context->to)};
  for (const auto [amount, unit] : std::views::zip(context->amounts, context->units)) {
    interval.parts.push_back(interval_part(amount, unit));
  }
  return Expr(std::move(interval), at);
}

Box<Expr> Builder::optional(const P::ExpressionContext* context) {
  return context == nullptr ? Box<Expr>() : Box(expression(context));
}

std::vector<Expr> Builder::expressions(const P::ExpressionsContext* context) {
  if (context == nullptr) return {};
  return build_each(context->items, [&](auto* item) { return expression(item); });
}

std::vector<NamedExpr> Builder::named_expressions(const P::NamedExpressionsContext* context) {
  if (context == nullptr) return {};
  return build_each(context->items, [&](auto* item) { return named_expression(item); });
}

NamedExpr Builder::named_expression(const P::NamedExpressionContext* context) {
  NamedExpr named{expression(context->value), names_of(context->aliases)};
  if (context->alias != nullptr) named.aliases.push_back(name_of(context->alias));
  return named;
}

std::vector<SortKey> Builder::sort_keys(const P::SortKeysContext* context) {
  if (context == nullptr) return {};
  return build_each(context->keys, [&](auto* key) { return sort_key(key); });
}

SortKey Builder::sort_key(const P::SortKeyContext* context) {
  SortKey key{expression(context->value)};
  if (context->direction != nullptr) {
    key.direction = type_of(context->direction) == P::ASC ? Direction::ascending : Direction::descending;
  }
  if (context->nulls != nullptr) key.nulls = type_of(context->nulls) == P::FIRST ? NullOrder::first : NullOrder::last;
  return key;
}

}  // namespace sluice::sql::syntax
