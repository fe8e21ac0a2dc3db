// Calls, with the keywords that some take between their arguments, and windows.
#include <algorithm>
#include <array>

#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

constexpr auto functions_with_unit = std::to_array<std::string_view>(
    {"TIMESTAMPADD", "DATEADD", "DATE_ADD", "TIMESTAMPDIFF", "DATEDIFF", "DATE_DIFF", "TIMEDIFF"});
constexpr auto time_units = std::to_array<std::string_view>(
    {"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND"});

bool is_plain(const P::ArgumentContext* argument) {
  return argument->value != nullptr && argument->stop == argument->value->stop;
}

bool has_keywords(const P::ArgumentsContext* context) {
  return context->side != nullptr || context->placing != nullptr || context->from != nullptr;
}

// The IGNORE NULLS of first(x IGNORE NULLS), which the grammar reads as a suffix of x.
const P::SuffixContext* inner_null_treatment(const P::ArgumentsContext* context) {
  if (context->items.size() != 1 || !is_plain(context->items[0]) || type_of(context->items[0]->stop) != P::NULLS) {
    return nullptr;
  }
  const P::ExpressionContext* value = context->items[0]->value;
  const P::TermContext* last = value->rest.empty() ? value->first : value->rest.back()->right;
  if (last == nullptr || last->suffixes.empty()) return nullptr;
  return is_one_of(start_of(last->suffixes.back()).type, P::IGNORE, P::RESPECT) ? last->suffixes.back() : nullptr;
}

bool is_position_in(const P::ArgumentsContext* context) {
  const auto is_in = [](auto* infix) { return type_of(infix->op) == P::IN; };
  return context->items.size() == 1 && is_plain(context->items[0]) &&
         std::ranges::any_of(context->items[0]->value->rest, is_in);
}

// The grammar reads ORDER BY (a ASC, b DESC) as one row whose values have aliases.
std::vector<SortKey> listed_keys(SortKey key, const Token& at) {
  auto* row = key.value.as<Row>();
  if (row == nullptr || key.direction != Direction::unstated || key.nulls != NullOrder::unstated)
    return {std::move(key)};
  std::vector<SortKey> keys;
  for (NamedExpr& item : row->items) {
    const std::string word = item.aliases.empty() ? "" : ascii_upper_case(item.aliases[0]);
    if (!word.empty() && word != "ASC" && word != "DESC") fail(at, "Expected ASC or DESC after a sort key.");
    const Direction direction = word == "ASC" ? Direction::ascending : Direction::descending;
    keys.push_back({std::move(item.value), word.empty() ? Direction::unstated : direction});
  }
  return keys;
}

std::string bare_name(const Name& name) { return name.parts.size() == 1 ? ascii_upper_case(name.parts[0]) : ""; }

}  // namespace

Expr Builder::call(Name name, const P::ArgumentsContext* context) {
  const Position at = name.at;
  const std::string function = bare_name(name);
  Call call{.name = std::move(name), .distinct = type_of(context->quantifier) == P::DISTINCT};
  if (has_keywords(context)) return keyword_call(std::move(call), context);

  if (function == "POSITION" && is_position_in(context)) {
    auto [part, text] = split_at_in(context->items[0]->value);
    call.arguments.push_back({std::move(part)});
    call.arguments.push_back({std::move(text)});
    call.uses_keywords = true;
    return Expr(std::move(call), at);
  }
  const P::SuffixContext* nulls = inner_null_treatment(context);
  const P::SuffixContext* outer_nulls = std::exchange(hoisted_suffix_, nulls);
  call.arguments = build_each(context->items, [&](auto* item) { return argument(item); });
  hoisted_suffix_ = outer_nulls;
  if (nulls != nullptr) {
    call.nulls = start_of(nulls).type == P::IGNORE ? NullTreatment::ignore : NullTreatment::respect;
    call.uses_keywords = call.nulls == NullTreatment::ignore && !call.distinct &&
                         (function == "FIRST" || function == "LAST" || function == "ANY_VALUE");
  }
  for (const P::ArgumentContext* item : context->items) {
    if (item->alias != nullptr && function != "STRUCT")
      fail(start_of(item->alias), "Expected `,` or `)` after an argument.");
  }
  if (call.arguments.size() == 3 && std::ranges::contains(functions_with_unit, function) &&
      is_plain(context->items[0])) {
    const auto is_unit = [&](std::string_view unit) { return is_bare_word(context->items[0]->value, unit); };
    if (const auto* unit = std::ranges::find_if(time_units, is_unit); unit != time_units.end()) {
      call.arguments[0].value.node = TimeUnit{std::string(*unit)};
    }
  }
  return Expr(std::move(call), at);
}

Expr Builder::keyword_call(Call call, const P::ArgumentsContext* context) {
  const Position at = call.name.at;
  const std::string function = bare_name(call.name);
  const auto& items = context->items;
  const bool fits = context->quantifier == nullptr && items.size() <= 1 && std::ranges::all_of(items, is_plain) &&
                    (context->placing != nullptr) == (function == "OVERLAY");
  if (fits && function == "TRIM" && context->length == nullptr && (context->from != nullptr || !items.empty())) {
    const TokenType side = type_of(context->side);
    Trim trim{.side = side == P::LEADING    ? TrimSide::leading
                      : side == P::TRAILING ? TrimSide::trailing
                                            : TrimSide::both};
    if (context->from != nullptr && !items.empty()) trim.characters = expression(items[0]->value);
    trim.source = expression(context->from != nullptr ? context->from : items[0]->value);
    return Expr(std::move(trim), at);
  }
  if (fits && items.size() == 1 && context->from != nullptr) {
    for (auto* value : {items[0]->value, context->placing, context->from, context->length}) {
      if (value != nullptr) call.arguments.push_back({expression(value)});
    }
    if (function == "EXTRACT" && context->length == nullptr) {
      const auto* word = call.arguments[0].value.as<ColumnRef>();
      const auto* text = call.arguments[0].value.as<StringLiteral>();
      if (text == nullptr && (word == nullptr || word->parts.size() != 1)) {
        fail(start_of(items[0]), "Expected a field such as YEAR.");
      }
      return Expr(Extract{text != nullptr ? text->value : word->parts[0], std::move(call.arguments[1].value)}, at);
    }
    call.uses_keywords = true;
    if (function == "SUBSTRING" || function == "SUBSTR" || function == "OVERLAY") return Expr(std::move(call), at);
  }
  fail(start_of(context), "Expected arguments that are separated by commas.",
       "Only extract, substring, trim and overlay take FROM between their arguments. Is a `)` missing before FROM?");
}

std::vector<Argument> Builder::plain_arguments(const P::ArgumentsContext* context) {
  const auto has_alias = [](auto* item) { return item->alias != nullptr; };
  if (has_keywords(context) || context->quantifier != nullptr || std::ranges::any_of(context->items, has_alias)) {
    fail(start_of(context), "Expected arguments that are separated by commas.");
  }
  return build_each(context->items, [&](auto* item) { return argument(item); });
}

Argument Builder::argument(const P::ArgumentContext* context) {
  const bool is_named = context->value != nullptr && (context->named != nullptr || context->table != nullptr);
  Argument argument{context->table != nullptr ? Expr(table_argument(context->table), position_of(context->table))
                                              : expression(is_named ? context->named : context->value)};
  if (context->alias != nullptr) argument.alias = name_of(context->alias);
  if (is_named) {
    const P::IdentifierContext* name = context->value->first->name;
    if (name == nullptr || context->value->start != context->value->stop) {
      fail(start_of(context), "Expected the name of an argument before `=>`.");
    }
    argument.name = name_of(name);
  }
  return argument;
}

TableArgument Builder::table_argument(const P::TableArgumentContext* context) {
  Source from = context->name != nullptr
                    ? Source{.node = Table{name_of(context->name)}, .at = position_of(context->name)}
                    : source(context->group);
  TableArgument table{.single_partition = context->single != nullptr};
  if (auto* derived = std::get_if<DerivedTable>(&from.node)) {
    table.query = std::move(derived->query);
  } else if (auto* nested = std::get_if<NestedRelation>(&from.node)) {
    table.query = Query(RelationQuery{std::move(nested->relation)});
  } else {
    table.query = Query(RelationQuery{Relation{std::move(from)}});
  }
  if (context->partition != nullptr) table.partition_by.push_back(expression(context->partition));
  if (context->order != nullptr) table.order_by = listed_keys(sort_key(context->order), start_of(context->order));
  return table;
}

void Builder::decorate(Expr& value, const P::SuffixContext* context) {
  const Token& word = start_of(context);
  Call* call = value.as<Call>();
  // OVER comes last, and nothing comes twice.
  const bool is_open = call != nullptr && !call->over;
  if (is_open && word.type == P::WITHIN && call->within_group.empty()) {
    call->within_group = sort_keys(context->order);
  } else if (is_open && word.type == P::FILTER && !call->filter) {
    call->filter = expression(context->value);
  } else if (is_open && word.type == P::OVER) {
    call->over = window(context->over);
  } else if (is_open && is_one_of(word.type, P::IGNORE, P::RESPECT) && call->nulls == NullTreatment::unstated) {
    call->nulls = word.type == P::IGNORE ? NullTreatment::ignore : NullTreatment::respect;
  } else {
    fail(word, upper_text(&word) + " must follow the call of an aggregate or window function.");
  }
}

Window Builder::window(const P::WindowContext* context) {
  if (context->name != nullptr) return {.name = name_of(context->name)};
  if (context->base != nullptr) return {.name = decode_name(token_of(context->base))};
  Window window{.partition_by = expressions(context->partition), .order_by = sort_keys(context->order)};
  if (context->unit != nullptr) {
    window.frame = Frame{.by_range = type_of(context->unit) == P::RANGE, .start = frame_bound(context->from)};
    if (context->to != nullptr) window.frame->end = frame_bound(context->to);
  }
  return window;
}

FrameBound Builder::frame_bound(const P::FrameBoundContext* context) {
  using enum FrameBoundKind;
  if (type_of(context->side) == P::ROW) {
    if (!is_bare_word(context->value, "CURRENT"))
      fail(start_of(context), "Expected CURRENT ROW, PRECEDING or FOLLOWING.");
    return {current_row};
  }
  const bool precedes = type_of(context->side) == P::PRECEDING;
  if (is_bare_word(context->value, "UNBOUNDED")) return {precedes ? unbounded_preceding : unbounded_following};
  return {precedes ? preceding : following, expression(context->value)};
}

}  // namespace sluice::sql::syntax
