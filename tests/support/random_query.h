// Random queries that use the whole language. They parse, but need not make sense.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace sluice::testing {

// Every table in them is written as this character, for the caller to replace.
inline constexpr char table_slot = '\1';

class RandomQuery {
 public:
  explicit RandomQuery(unsigned seed) : random_(seed) {}

  std::string next() { return expand("<Q>", 0); }

 private:
  // <X> stands for one of the choices of X. The first choice of each ends the recursion.
  std::string expand(const std::string& shape, int depth) {
    static const std::map<char, std::vector<std::string>> choices{
        {'Q',
         {"SELECT <E> FROM <R>", "SELECT <E>, <E> AS <N> FROM <R> WHERE <E>", "TABLE \1", "FROM <R> SELECT <E>",
          "SELECT DISTINCT <E> FROM <R> GROUP BY <E>, ROLLUP(<E>, (<E>, <E>)) HAVING <E> QUALIFY <E>",
          "SELECT /*+ h(<E>) */ * EXCEPT (a) FROM <R> WINDOW w AS (PARTITION BY <E>)",
          "SELECT a FROM <R> GROUP BY GROUPING SETS ((<E>, b), ())", "(<Q>) ORDER BY <E> DESC LIMIT <E> OFFSET <E>",
          "(<Q>) DISTRIBUTE BY <E> SORT BY <E>", "(<Q>) CLUSTER BY <E>", "(<Q>) <S> (<Q>) <S> (<Q>)",
          "WITH w1 AS (<Q>), w2 (a) AS (<Q>) (<Q>)", "WITH RECURSIVE w3 AS (<Q>) TABLE w3", "VALUES (<E>, <E>), (1, 2)",
          "(<Q>) |> <P> |> <P>"}},
        {'S', {"UNION", "UNION ALL", "EXCEPT", "INTERSECT", "MINUS ALL"}},
        {'P',
         {"WHERE <E>", "SELECT <E> AS a", "EXTEND <E> AS b", "SET a = <E>", "DROP a", "AS x", "JOIN <T> ON <E>",
          "AGGREGATE <E> AS a GROUP BY <E> AS b", "UNION ALL (<Q>)", "ORDER BY <E> LIMIT <E>", "TABLESAMPLE (<E> ROWS)",
          "PIVOT (<E> AS a FOR b IN (<E> AS c))"}},
        {'R',
         {"<T>", "<T>", "<T>, <T>", "<T> LEFT JOIN <T> ON <E>", "<T> JOIN <T> USING (a) ANTI JOIN <T>",
          "<T> LATERAL VIEW explode(<E>) v AS c", "<T> PIVOT (<E> AS a FOR b IN (<E> AS c))",
          "<T> UNPIVOT (v FOR k IN (a))", "<T> JOIN <T> EXACT NEAREST BY DISTANCE <E>",
          "<T> MATCH_RECOGNIZE (PARTITION BY <E> ORDER BY <E> MEASURES <E> AS m PATTERN (a+) DEFINE a AS <E>)"}},
        {'T',
         {"\1", "\1 AS <N>", "(<Q>) AS <N>", "LATERAL (<Q>) x", "(\1 CROSS JOIN <T>)", "explode(<E>)",
          "range(TABLE(\1))", "range(x => TABLE(<Q>) PARTITION BY <E>)", "\1 TIMESTAMP AS OF (<E>) AS t",
          "\1 TABLESAMPLE (<E> ROWS)", "VALUES (<E>, 1) AS v (a, b)", "\1@v1",
          "STREAM \1 WATERMARK <E> AS w DELAY OF <E> AS s"}},
        {'E',
         {"<A>", "<A>", "<A> <O> <A>", "<A> <O> <A> <O> <A>", "NOT <A>", "<A> NOT BETWEEN <A> AND <A>",
          "<A> IN (<E>, <E>)", "<A> IN (<Q>)", "<A> LIKE <A>", "<A> ILIKE ANY (<E>)", "<A> IS NOT NULL",
          "<A> IS DISTINCT FROM <A>"}},
        {'A',
         {"<N>",
          "<L>",
          "<L>",
          "t.<N>",
          "(<E>)",
          "(<E>)",
          "(<Q>)",
          "(<Q>)",
          "EXISTS (<Q>)",
          "- <A>",
          "~ <A>",
          "(<E>, <E> AS b)",
          "CASE (<E>) WHEN <E> THEN <E> ELSE <E> END",
          "CAST(<E> AS ARRAY<INT>)",
          "(<E>)::int",
          "(<E>)[<E>]",
          "(<E>).f",
          "(<E>):p.q[0]",
          "(<E>) COLLATE utf8_lcase",
          "coalesce(<E>, <E>)",
          "transform(<E>, x -> <E>)",
          "sum(DISTINCT <E>) FILTER (WHERE <E>)",
          "mode() WITHIN GROUP (ORDER BY <E>)",
          "first((<E>) IGNORE NULLS)",
          "max(<E>) OVER (PARTITION BY <E> ORDER BY <E> ROWS <A> PRECEDING)",
          "extract(DAY FROM <E>)",
          "trim(LEADING <A> FROM <E>)",
          "substring(<A> FROM <E> FOR <E>)",
          "position(<A> IN <A>)",
          "dateadd(DAY, <E>, <E>)"}},
        {'O', {"+", "-", "*", "/", "%", "DIV", "||", "=", "<>", ">=", "<=>", "AND", "OR", "&", "|", "^", "<<", ">>>"}},
        {'L',
         {"1", "-2.5", "1e3D", "NULL", "TRUE", "'a\\'b'", "\"$\" '{'", "r'\\'", "'\\n\\u0000--/*'", "DATE'2026-01-02'",
          "(INTERVAL -1 DAY)", "(:p)"}},
        {'N', {"a", "B", "`order`", "`x``y`", "`é .`", "`*/`", "end", "first"}},
    };
    std::string text;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const bool is_slot =
          shape[i] == '<' && i + 2 < shape.size() && shape[i + 2] == '>' && choices.contains(shape[i + 1]);
      if (!is_slot) {
        text += shape[i];
        continue;
      }
      const auto& options = choices.at(shape[i + 1]);
      const bool goes_on =
          std::cmp_greater_equal(random_() % 8, depth) || std::string_view("SOLN").contains(shape[i + 1]);
      text += expand(options[goes_on ? random_() % options.size() : 0], depth + 1);
      i += 2;
    }
    return text;
  }

  std::mt19937 random_;
};

}  // namespace sluice::testing
