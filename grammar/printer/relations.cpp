#include "grammar/printer/printer.h"

namespace sluice::sql {

void Printer::put(const Relation& relation) {
  write(relation.first);
  for (const RelationStep& step : relation.steps) write(step);
}

void Printer::put(const Source& source) {
  write_if(source.lateral, "LATERAL ");
  write_if(source.stream, "STREAM ");
  write(source.node);
  clause("", source.sample);
  if (source.watermark) write(" WATERMARK ", source.watermark->column, " DELAY OF ", source.watermark->delay);
  clause("", source.alias);
}

void Printer::put(const Alias& alias) {
  write(" AS ", Quoted{alias.name});
  column_list(alias.columns);
}

void Printer::put(const Table& table) {
  write(table.name);
  if (const auto& travel = table.time_travel) {
    write(spell(travel->kind, {" VERSION AS OF ", " TIMESTAMP AS OF "}),
          Operand{travel->point, Precedence::comparison});
  }
  if (table.options.empty() && !table.credential) return;
  write(" WITH (", table.options);
  if (table.credential) write(Word{table.options.empty() ? "" : ", "}, "CREDENTIAL ", Quoted{*table.credential});
  write(")");
}

void Printer::put(const ReaderOption& option) {
  write(Text{option.key});
  clause(" = ", option.value);
}

void Printer::put(const TableFunction& function) {
  function_name(function.name);
  write("(", function.arguments, ")");
}

void Printer::put(const DerivedTable& derived) { write("(", derived.query, ")"); }
void Printer::put(const NestedRelation& nested) { write("(", nested.relation, ")"); }

void Printer::put(const InlineTable& table) {
  write("VALUES ");
  rows(table.rows);
}

void Printer::put(const Sample& sample) {
  write(" TABLESAMPLE (");
  if (sample.kind == SampleKind::bucket) {
    write("BUCKET ", sample.amount, " OUT OF ", sample.out_of, ")");
  } else {
    write(sample.amount, Word{sample.kind == SampleKind::percent ? " PERCENT)" : " ROWS)"});
  }
  if (sample.seed) write(" REPEATABLE (", sample.seed, ")");
}

void Printer::put(const Join& join) {
  write_if(join.natural, " NATURAL");
  write(spell(join.kind, {", ", " JOIN ", " CROSS JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ",
                          " LEFT SEMI JOIN ", " LEFT ANTI JOIN "}),
        join.right);
  clause(" ON ", join.on);
  write_if(!join.using_columns.empty(), " USING (", join.using_columns, ")");
  if (const auto& nearest = join.nearest) {
    write(Word{nearest->exact ? " EXACT NEAREST" : " APPROX NEAREST"});
    clause(" ", nearest->count);
    write(Word{nearest->by_similarity ? " BY SIMILARITY " : " BY DISTANCE "}, nearest->measure);
  }
}

void Printer::put(const LateralView& view) {
  write(Word{view.outer ? " LATERAL VIEW OUTER " : " LATERAL VIEW "}, view.generator);
  if (view.table) write(" ", Quoted{*view.table});
  clause(" AS ", view.columns);
}

void Printer::put(const Pivot& pivot) {
  write(" PIVOT (", pivot.aggregates, " FOR ");
  one_or_list(pivot.columns);
  write(" IN (", pivot.values, "))");
  clause("", pivot.alias);
}

void Printer::put(const Unpivot& unpivot) {
  write(Word{unpivot.include_nulls ? " UNPIVOT INCLUDE NULLS (" : " UNPIVOT ("});
  one_or_list(unpivot.value_columns);
  write(" FOR ", Quoted{unpivot.name_column}, " IN (");
  for (const UnpivotGroup& group : unpivot.groups) {
    write_if(&group != unpivot.groups.data(), ", ");
    const bool is_single = unpivot.value_columns.size() == 1 && group.columns.size() == 1;
    is_single ? write(group.columns) : write("(", group.columns, ")");
    if (group.label) write(" AS ", Quoted{*group.label});
  }
  write("))");
  clause("", unpivot.alias);
}

void Printer::put(const MatchRecognize& match) {
  write(" MATCH_RECOGNIZE (");
  clause(" PARTITION BY ", match.partition_by);
  clause(" ORDER BY ", match.order_by);
  clause(" MEASURES ", match.measures);
  write_if(!match.options.empty(), " ", Word{match.options});
  write(" PATTERN (");
  // The spaces keep neighbours from forming a comment or `${`.
  for (const PatternPiece& piece : match.pattern) {
    piece.is_variable ? write(" ", Quoted{piece.text}) : write(" ", Word{piece.text});
  }
  write(" ) DEFINE ");
  for (const NamedExpr& definition : match.definitions) {
    write_if(&definition != match.definitions.data(), ", ");
    write(definition.aliases, " AS ", definition.value);
  }
  write(")");
  clause("", match.alias);
}

}  // namespace sluice::sql
