// ANTLR's contexts to the typed tree. It throws ParseError for what the flat grammar accepts and the language does not.
#pragma once

#include <ranges>
#include <span>

#include "grammar/statement.h"
#include "grammar/syntax/parser.h"

namespace sluice::sql::syntax {

inline const Token& start_of(const antlr4::ParserRuleContext* context) { return token_of(context->start); }
inline Position position_of(const antlr4::ParserRuleContext* context) { return {start_of(context).offset}; }
// 0 for a token that is not there.
inline TokenType type_of(const antlr4::Token* token) { return token == nullptr ? 0 : token_of(token).type; }

template <typename Contexts, typename Build>
auto build_each(const Contexts& contexts, Build build) {
  std::vector<std::invoke_result_t<Build, typename Contexts::value_type>> built;
  built.reserve(contexts.size());
  for (auto* context : contexts) built.push_back(build(context));
  return built;
}

// names.cpp
std::string name_of(const P::IdentifierContext* context);
Name name_of(const P::QualifiedNameContext* context);
std::vector<std::string> names_of(const P::IdentifiersContext* context);  // None for null, here and below.
std::vector<std::string> names_of(const P::IdentifierListContext* context);
std::vector<Name> names_of(const P::NameListContext* context);
std::vector<Name> names_of(const P::OneOrMoreNamesContext* context);
std::optional<Alias> alias_of(const P::TableAliasContext* context);
std::string upper_text(const antlr4::Token* token);
// Whether the expression is just this bare word, in any letter case.
bool is_bare_word(const P::ExpressionContext* context, std::string_view word);

// types.cpp
DataType type_of(const P::DataTypeContext* context);
DataType type_of(const P::CollatedTypeContext* context);
DataType struct_of(const std::vector<P::TypeFieldContext*>& fields);

class Builder {
 public:
  // statements.cpp
  Statement statement(const P::StatementContext* context);

  // operators.cpp
  Expr expression(const P::ExpressionContext* context);

 private:
  class Climber;

  // Operators that wrap their operand without brackets, as in NOT NOT x or a[0][0], deepen the tree too.
  class Deeper {
   public:
    Deeper(Builder& builder, std::size_t levels, const Token& at) : depth_(builder.depth_), levels_(levels) {
      if (depth_ + levels > max_nesting) throw too_deep(at);
      depth_ += levels;
    }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { depth_ -= levels_; }

   private:
    std::size_t& depth_;
    std::size_t levels_;
  };

  // statements.cpp
  Statement operand(const P::StatementContext* context);
  Statement describe(const P::DescribeStatementContext* context);
  Insert insert(const P::InsertStatementContext* context, With with);
  MergeClause merge_clause(const P::MergeClauseContext* context);
  std::vector<Assignment> assignments(const P::AssignmentsContext* context);

  // queries.cpp
  using Tails = std::span<P::QueryTailContext* const>;
  Query query(const P::QueryContext* context);
  Query query(const P::BareQueryContext* context);
  Query query(const P::WithContext* ctes, const P::QueryBodyContext* body);
  Query query(const P::QueryPrimaryContext* context);
  Query query(const P::SimpleQueryContext* context);
  With with(const P::WithContext* context);
  Select select(const P::SelectListContext* list, const P::SelectFiltersContext* filters);
  GroupBy group_by(const P::GroupByContext* context);
  Expr group_key(const P::GroupKeyContext* context);
  Expr grouping_sets(const P::GroupingSetsContext* context);

  // query_tails.cpp
  Query with_tails(Query first, Tails tails);
  Query set_operations(Query first, Tails& tails);
  Query primary_with_clauses(Query primary, Tails& tails);
  Query pipeline(Query input, Tails& tails);
  PipeStep pipe_step(const P::PipeStepContext* context, Tails& tails);
  Ordering ordering(const P::QueryClauseContext* first, Tails& tails, bool ends_before_limit);
  std::vector<NamedWindow> named_windows(const P::QueryClauseContext* context);

  // relations.cpp
  Relation relation(const P::RelationContext* context);
  RelationStep relation_step(const P::RelationStepContext* context);
  Source source(const P::SourceContext* context);
  Source source(const P::ParenthesizedRelationContext* context);
  Table table(const P::SourceContext* context);
  Sample sample(const P::SampleContext* context);
  Join join(const P::JoinContext* context);
  LateralView lateral_view(const P::LateralViewContext* context);
  Pivot pivot(const P::PivotContext* context);
  MatchRecognize match_recognize(const P::MatchRecognizeContext* context);
  static Unpivot unpivot(const P::UnpivotContext* context);

  // terms.cpp
  Expr term(const P::TermContext* context, std::size_t first_prefix);
  Expr primary(const P::TermContext* context, std::span<P::SuffixContext* const>& suffixes);
  Expr with_suffix(Expr value, std::span<P::SuffixContext* const>& suffixes);
  Expr json_path(Expr value, std::span<P::SuffixContext* const>& suffixes);
  Expr parenthesized(const P::ParenthesizedContext* context);
  std::optional<Query> query_in(const P::ParenthesizedContext* context);
  Expr special_term(const P::SpecialTermContext* context);
  Box<Expr> optional(const P::ExpressionContext* context);
  std::vector<Expr> expressions(const P::ExpressionsContext* context);  // None for null, here and below.
  std::vector<NamedExpr> named_expressions(const P::NamedExpressionsContext* context);
  NamedExpr named_expression(const P::NamedExpressionContext* context);
  std::vector<SortKey> sort_keys(const P::SortKeysContext* context);
  SortKey sort_key(const P::SortKeyContext* context);

  // calls.cpp
  Expr call(Name name, const P::ArgumentsContext* context);
  Expr keyword_call(Call call, const P::ArgumentsContext* context);
  std::vector<Argument> plain_arguments(const P::ArgumentsContext* context);
  Argument argument(const P::ArgumentContext* context);
  TableArgument table_argument(const P::TableArgumentContext* context);
  void decorate(Expr& call, const P::SuffixContext* context);
  Window window(const P::WindowContext* context);
  FrameBound frame_bound(const P::FrameBoundContext* context);

  // operators.cpp: the two sides of position(a IN b).
  std::pair<Expr, Expr> split_at_in(const P::ExpressionContext* context);

  std::size_t depth_ = 0;
  bool in_grouping_ = false;                          // Where () is an empty set.
  const P::SuffixContext* hoisted_suffix_ = nullptr;  // The IGNORE NULLS that belongs to the call around it.
};

}  // namespace sluice::sql::syntax
