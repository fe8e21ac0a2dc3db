// Writes trees as text. `write(a, b, ...)` takes any mix of nodes and fixed words.
// Text that came from a user is a std::string, which `write` does not accept: it goes through Quoted or Text.
#pragma once

#include <string>
#include <string_view>

#include "grammar/precedence.h"
#include "grammar/statement.h"

namespace sluice::sql {

class Printer {
 public:
  struct Quoted {
    std::string_view name;
  };
  struct Dotted {
    const std::vector<std::string>& parts;
  };
  struct Text {
    std::string_view value;
  };
  // A number or keyword that the builder has checked.
  struct Word {
    std::string_view text;
  };
  // In parentheses if it binds more loosely than its place allows.
  struct Operand {
    const Expr& value;
    Precedence loosest;
  };

  template <typename... Pieces>
  Printer& write(const Pieces&... pieces) {
    (put(pieces), ...);
    return *this;
  }
  std::string take() { return std::move(out_); }
  void reserve(std::size_t bytes) { out_.reserve(bytes); }

 private:
  template <std::size_t size>
  void put(const char (&words)[size]) {
    out_.append(words, size - 1);
  }
  void put(const std::string&) = delete;
  void put(Word word) { out_ += word.text; }
  template <typename T>
  void put(const Box<T>& box) {
    put(*box);
  }
  template <typename... Nodes>
  void put(const std::variant<Nodes...>& node) {
    std::visit([this](const auto& alternative) { this->put(alternative); }, node);
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    for (const T& item : items) {
      if (&item != items.data()) put(", ");
      if constexpr (std::same_as<T, std::string>) {
        put(Quoted{item});
      } else {
        put(item);
      }
    }
  }

  template <typename... Pieces>
  void write_if(bool condition, const Pieces&... pieces) {
    if (condition) write(pieces...);
  }
  // Writes the words and then the value, if there is one.
  template <std::size_t size, typename T>
  void clause(const char (&words)[size], const T& value) {
    if constexpr (requires { value.empty(); }) {
      write_if(!value.empty(), words, value);
    } else if (value) {
      write(words, *value);
    }
  }
  void column_list(const std::vector<std::string>& columns) { write_if(!columns.empty(), " (", columns, ")"); }
  template <typename T>
  void one_or_list(const std::vector<T>& items) {
    items.size() == 1 ? write(items) : write("(", items, ")");
  }

  // names.cpp
  void put(Quoted quoted);
  void put(Dotted dotted);
  void put(Text text);
  void put(const Name& name) { put(Dotted{name.parts}); }
  void function_name(const Name& name);
  void bare_or_quoted(std::string_view name);

  // expressions.cpp
  void put(const Expr& expr) { put(expr.node); }
  void put(Operand operand);
  void put(const DataType& type);
  void put(const TypeField& field);
  void put(const NullLiteral& null);
  void put(const BooleanLiteral& boolean);
  void put(const NumberLiteral& number);
  void put(const StringLiteral& string);
  void put(const TypedLiteral& literal);
  void put(const IntervalLiteral& interval);
  void put(const Parameter& parameter);
  void put(const ColumnRef& column);
  void put(const Star& star);
  void put(const Unary& unary);
  void put(const Chain& chain);
  void put(const Between& between);
  void put(const InList& in);
  void put(const InQuery& in);
  void put(const Like& like);
  void put(const Is& is);
  void put(const IsDistinct& is);
  void put(const Case& choice);
  void put(const Cast& cast);
  void put(const Collate& collate);
  void put(const Call& call);
  void put(const Argument& argument);
  void put(const Window& window);
  void put(const FrameBound& bound);
  void put(const TimeUnit& unit);
  void put(const Extract& extract);
  void put(const Trim& trim);
  void put(const Lambda& lambda);
  void put(const Row& row);
  void put(const Subscript& subscript);
  void put(const Field& field);
  void put(const JsonPath& path);
  void put(const Subquery& subquery);
  void put(const Exists& exists);
  void put(const TableArgument& table);
  void put(const Grouping& grouping);
  void put(const SortKey& key);
  void put(const NamedExpr& named);
  void keyword_arguments(const Call& call);
  void suffixed(const Expr& value);
  void rows(const std::vector<Expr>& values);
  void direction(const SortKey& key);

  // relations.cpp
  void put(const Relation& relation);
  void put(const Source& source);
  void put(const Alias& alias);
  void put(const Table& table);
  void put(const ReaderOption& option);
  void put(const TableFunction& function);
  void put(const DerivedTable& derived);
  void put(const InlineTable& table);
  void put(const NestedRelation& nested);
  void put(const Sample& sample);
  void put(const Join& join);
  void put(const LateralView& view);
  void put(const Pivot& pivot);
  void put(const Unpivot& unpivot);
  void put(const MatchRecognize& match);

  // queries.cpp
  void put(const Query& query);
  void put(const With& with);
  void put(const Cte& cte);
  void put(const Select& select);
  void put(const Hint& hint);
  void put(const GroupBy& group);
  void put(const NamedWindow& window);
  void put(const RelationQuery& query);
  void put(const NestedQuery& nested);
  void put(const SetOperation& operation);
  void put(SetOperator op);
  void put(const Ordering& ordering);
  void put(const Assignment& assignment);
  void put(const Pipeline& pipeline);
  void put(const PipeSelect& step);
  void put(const PipeExtend& step);
  void put(const PipeSet& step);
  void put(const PipeDrop& step);
  void put(const PipeAs& step);
  void put(const PipeWhere& step);
  void put(const PipeAggregate& step);
  void put(const PipeSetOperation& step);
  void query_operand(const Query& query);

  // statements.cpp
  void put(const Statement& statement) { put(statement.node); }
  void put(const Show& show);
  void put(const DescribeTable& describe);
  void put(const DescribeNamespace& describe);
  void put(const DescribeFunction& describe);
  void put(const DescribeQuery& describe);
  void put(const Explain& explain);
  void put(const Insert& insert);
  void put(const Update& update);
  void put(const Delete& remove);
  void put(const Merge& merge);
  void put(const MergeClause& clause);
  void put(const CreateTableAs& create);
  void put(const OtherStatement& other);

  std::string out_;
};

// The spelling of an enumerator, from a list in the order of the enumeration.
template <typename Enum>
Printer::Word spell(Enum value, std::initializer_list<std::string_view> spellings) {
  return {std::data(spellings)[static_cast<std::size_t>(value)]};
}

}  // namespace sluice::sql
