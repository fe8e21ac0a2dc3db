// FROM and all that can stand in it.
#include <algorithm>
#include <array>

#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

bool is_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

// t@v123, or t@yyyyMMddHHmmssSSS.
TimeTravel shorthand_travel(const Token& token) {
  const std::string text = ascii_upper_case(token.text);
  const Position at{token.offset};
  if (text.starts_with('V') && is_digits(text.substr(1))) {
    return {TimeTravelKind::version, Expr(NumberLiteral{text.substr(1)}, at)};
  }
  std::string timestamp = "####-##-## ##:##:##.###";
  if (!is_digits(text) || std::cmp_not_equal(text.size(), std::ranges::count(timestamp, '#'))) {
    fail(token, "Expected a version such as @v12, or a time as @yyyyMMddHHmmssSSS.");
  }
  for (const char digit : text) timestamp[timestamp.find('#')] = digit;
  return {TimeTravelKind::timestamp, Expr(StringLiteral{timestamp}, at)};
}

void add_option(const P::ReaderOptionContext* context, Table& table) {
  const Token& token = token_of(context->value);
  std::string key = context->quotedKey != nullptr ? decode_string(token_of(context->quotedKey).text) : "";
  if (context->key != nullptr) {
    for (const std::string& part : name_of(context->key).parts) key += (key.empty() ? "" : ".") + part;
  }
  Expr value;
  if (token.type == P::STRING) {
    value.node = StringLiteral{decode_string(token.text)};
  } else if (token.type == P::NUMBER) {
    value.node = NumberLiteral{ascii_upper_case(token.text)};
  } else if (is_one_of(token.type, P::TRUE_, P::FALSE_)) {
    value.node = BooleanLiteral{token.type == P::TRUE_};
  } else if (ascii_upper_case(key) == "CREDENTIAL") {
    table.credential = decode_name(token);
    return;
  } else {
    fail(token, "Expected a string, a number, true or false as the option's value.");
  }
  table.options.push_back({std::move(key), std::move(value)});
}

JoinKind join_kind(const P::JoinContext* context) {
  switch (type_of(context->filter != nullptr ? context->filter : context->kind)) {
    case P::CROSS: return JoinKind::cross;
    case P::LEFT: return JoinKind::left;
    case P::RIGHT: return JoinKind::right;
    case P::FULL: return JoinKind::full;
    case P::SEMI: return JoinKind::semi;
    case P::ANTI: return JoinKind::anti;
    default: return JoinKind::inner;
  }
}

std::string single_name(const Name& name, const Token& at) {
  if (name.parts.size() != 1) fail(at, "Expected a name without dots.");
  return name.parts.front();
}

// These words are printed as they stand, so only the known ones pass.
std::string match_options(const std::vector<antlr4::Token*>& words) {
  constexpr auto known =
      std::to_array<std::string_view>({"AFTER", "ALL", "EMPTY", "LAST", "MATCH", "MATCHES", "NEXT", "OMIT", "ONE",
                                       "PAST", "PER", "ROW", "ROWS", "SHOW", "SKIP", "TO", "UNMATCHED", "WITH"});
  std::string options;
  for (const auto* word : words) {
    if (!std::ranges::contains(known, upper_text(word))) {
      fail(token_of(word), "Expected ONE ROW PER MATCH, ALL ROWS PER MATCH, AFTER MATCH SKIP or PATTERN.");
    }
    options += (options.empty() ? "" : " ") + upper_text(word);
  }
  return options;
}

bool is_bare_table(const Relation& relation) {
  const Source& only = relation.first;
  return relation.steps.empty() && !only.alias && !only.sample && !only.watermark && !only.lateral && !only.stream;
}

}  // namespace

Relation Builder::relation(const P::RelationContext* context) {
  Relation relation{source(context->first),
                    build_each(context->steps, [&](auto* step) { return relation_step(step); })};
  for (const auto* view : context->views) relation.steps.emplace_back(lateral_view(view));
  if (context->pivoted != nullptr) relation.steps.emplace_back(pivot(context->pivoted));
  if (context->unpivoted != nullptr) relation.steps.emplace_back(unpivot(context->unpivoted));
  return relation;
}

RelationStep Builder::relation_step(const P::RelationStepContext* context) {
  if (context->listed != nullptr) return Join{.kind = JoinKind::comma, .right = source(context->listed)};
  if (context->joined != nullptr) return join(context->joined);
  if (context->pivoted != nullptr) return pivot(context->pivoted);
  if (context->unpivoted != nullptr) return unpivot(context->unpivoted);
  return match_recognize(context->matched);
}

Source Builder::source(const P::SourceContext* context) {
  Source source;
  if (context->group != nullptr) {
    source = this->source(context->group);
    // STREAM(t) is STREAM t.
    auto* nested = std::get_if<NestedRelation>(&source.node);
    if (context->stream != nullptr && nested != nullptr && is_bare_table(*nested->relation)) {
      source = Source(std::move(nested->relation->first));
    }
  } else if (context->call != nullptr) {
    source.node = TableFunction{name_of(context->name), plain_arguments(context->call)};
  } else if (context->name != nullptr) {
    source.node = table(context);
  } else {
    source.node = InlineTable{build_each(context->rows, [&](auto* row) { return expression(row); })};
  }
  source.at = position_of(context);
  source.lateral = context->lateral != nullptr;
  source.stream = context->stream != nullptr;
  source.alias = alias_of(context->alias);
  for (const auto* sampled : {context->sampled, context->sampledAfterAlias}) {
    if (sampled == nullptr) continue;
    if (source.sample) fail(start_of(sampled), "A table can have only one TABLESAMPLE.");
    source.sample = sample(sampled);
  }
  if (context->mark != nullptr) {
    source.watermark = Watermark{named_expression(context->mark->column), expression(context->mark->delay)};
  }
  return source;
}

Source Builder::source(const P::ParenthesizedRelationContext* context) {
  const Position at = position_of(context);
  if (context->subquery != nullptr) return {.node = DerivedTable{query(context->subquery)}, .at = at};
  Relation inner = relation(context->inner);
  auto* derived = is_bare_table(inner) ? std::get_if<DerivedTable>(&inner.first.node) : nullptr;
  if (derived != nullptr)
    return {.node = DerivedTable{with_tails(std::move(*derived->query), context->tails)}, .at = at};
  if (!context->tails.empty())
    fail(start_of(context->tails.front()), "Expected `)`: what stands before this is not a query.");
  return {.node = NestedRelation{std::move(inner)}, .at = at};
}

Table Builder::table(const P::SourceContext* context) {
  Table table{name_of(context->name)};
  if (const auto* travel = context->travel; travel != nullptr && travel->shorthand != nullptr) {
    table.time_travel = shorthand_travel(token_of(travel->shorthand));
  } else if (travel != nullptr) {
    const bool by_version = is_one_of(type_of(travel->kind), P::VERSION, P::SYSTEM_VERSION);
    table.time_travel =
        TimeTravel{by_version ? TimeTravelKind::version : TimeTravelKind::timestamp, expression(travel->point)};
  }
  for (const auto* option : context->settings) add_option(option, table);
  return table;
}

Sample Builder::sample(const P::SampleContext* context) {
  if (context->bucket != nullptr) {
    return {SampleKind::bucket, expression(context->bucket), expression(context->buckets), optional(context->seed)};
  }
  const SampleKind kind = type_of(context->unit) == P::PERCENT ? SampleKind::percent : SampleKind::rows;
  return {kind, expression(context->amount), {}, optional(context->seed)};
}

Join Builder::join(const P::JoinContext* context) {
  Join join{.kind = join_kind(context),
            .natural = context->natural != nullptr,
            .right = source(context->right),
            .on = optional(context->on),
            .using_columns = names_of(context->columns)};
  if (context->accuracy != nullptr) {
    join.nearest = Nearest{.exact = type_of(context->accuracy) == P::EXACT,
                           .count = optional(context->count),
                           .by_similarity = type_of(context->measureKind) == P::SIMILARITY,
                           .measure = expression(context->measure)};
  }
  return join;
}

LateralView Builder::lateral_view(const P::LateralViewContext* context) {
  LateralView view{.outer = context->outer != nullptr,
                   .generator = {name_of(context->name), plain_arguments(context->call)},
                   .columns = names_of(context->columns)};
  if (context->table != nullptr) view.table = name_of(context->table);
  return view;
}

Pivot Builder::pivot(const P::PivotContext* context) {
  return {named_expressions(context->aggregates), names_of(context->columns), named_expressions(context->values),
          alias_of(context->alias)};
}

Unpivot Builder::unpivot(const P::UnpivotContext* context) {
  Unpivot unpivot{.include_nulls = type_of(context->nulls) == P::INCLUDE,
                  .name_column = name_of(context->name),
                  .alias = alias_of(context->alias)};
  for (const Name& name : names_of(context->values)) {
    unpivot.value_columns.push_back(single_name(name, start_of(context->values)));
  }
  for (const auto* group : context->groups) {
    std::optional<std::string> label;
    if (group->label != nullptr) label = name_of(group->label);
    if (group->quotedLabel != nullptr) label = decode_string(token_of(group->quotedLabel).text);
    unpivot.groups.push_back({names_of(group->columns), std::move(label)});
  }
  return unpivot;
}

MatchRecognize Builder::match_recognize(const P::MatchRecognizeContext* context) {
  MatchRecognize match{.partition_by = expressions(context->partition),
                       .order_by = sort_keys(context->order),
                       .options = match_options(context->words),
                       .alias = alias_of(context->alias)};
  for (const auto [value, name] : std::views::zip(context->measures, context->measureNames)) {
    match.measures.push_back({expression(value), {name_of(name)}});
  }
  for (const auto [condition, variable] : std::views::zip(context->conditions, context->variables)) {
    match.definitions.push_back({expression(condition), {name_of(variable)}});
  }
  for (const Token& token : std::span(&start_of(context->pattern) + 1, &token_of(context->pattern->stop))) {
    const bool permutes = token.is_word && upper_text(&token) == "PERMUTE";
    const bool is_variable = (token.is_word || token.type == P::QUOTED_NAME) && !permutes;
    match.pattern.push_back({is_variable ? decode_name(token) : upper_text(&token), is_variable});
  }
  return match;
}

}  // namespace sluice::sql::syntax
