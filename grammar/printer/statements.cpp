#include "grammar/print.h"
#include "grammar/printer/printer.h"

namespace sluice::sql {

void Printer::put(const Show& show) {
  write(spell(show.kind, {"SHOW CATALOGS", "SHOW SCHEMAS", "SHOW TABLES", "SHOW VIEWS", "SHOW FUNCTIONS"}));
  write_if(!show.scope.parts.empty(), " IN ", show.scope);
  if (show.pattern) write(" LIKE ", Text{*show.pattern});
}

void Printer::put(const DescribeTable& describe) {
  write(spell(describe.facet, {"DESCRIBE TABLE ", "DESCRIBE TABLE EXTENDED ", "SHOW COLUMNS IN ", "DESCRIBE HISTORY ",
                               "SHOW PARTITIONS ", "DESCRIBE DETAIL ", "SHOW CREATE TABLE ", "SHOW TBLPROPERTIES "}),
        describe.table);
  write_if(!describe.column.empty(), " ", Dotted{describe.column});
  clause(" LIMIT ", describe.limit);
}

void Printer::put(const DescribeNamespace& describe) {
  write(Word{describe.is_catalog ? "DESCRIBE CATALOG " : "DESCRIBE SCHEMA "}, describe.name);
}

void Printer::put(const DescribeFunction& describe) {
  write(Word{describe.extended ? "DESCRIBE FUNCTION EXTENDED " : "DESCRIBE FUNCTION "}, describe.name);
}

void Printer::put(const DescribeQuery& describe) { write("DESCRIBE QUERY ", describe.query); }

void Printer::put(const Explain& explain) {
  write("EXPLAIN ");
  write_if(!explain.mode.empty(), Word{explain.mode}, " ");
  write(explain.operand);
}

void Printer::put(const Insert& insert) {
  write(insert.with, Word{insert.overwrite ? "INSERT OVERWRITE " : "INSERT INTO "}, insert.table);
  for (const Assignment& column : insert.partition) {
    write(Word{&column == insert.partition.data() ? " PARTITION (" : ", "});
    column.value.as<Star>() ? write(column.column) : write(column);
  }
  write_if(!insert.partition.empty(), ")");
  column_list(insert.columns);
  write_if(insert.by_name, " BY NAME");
  clause(" REPLACE WHERE ", insert.replace_where);
  write(" ", insert.rows);
}

void Printer::put(const Update& update) {
  write(update.with, "UPDATE ", update.table);
  clause("", update.alias);
  write(" SET ", update.assignments);
  clause(" WHERE ", update.where);
}

void Printer::put(const Delete& remove) {
  write(remove.with, "DELETE FROM ", remove.table);
  clause("", remove.alias);
  clause(" WHERE ", remove.where);
}

void Printer::put(const Merge& merge) {
  write(merge.with, "MERGE INTO ", merge.table);
  clause("", merge.alias);
  write(" USING ", merge.source, " ON ", merge.on);
  for (const MergeClause& when : merge.clauses) write(when);
}

void Printer::put(const MergeClause& when) {
  write(spell(when.when, {" WHEN MATCHED", " WHEN NOT MATCHED", " WHEN NOT MATCHED BY SOURCE"}));
  clause(" AND ", when.condition);
  write(spell(when.action, {" THEN UPDATE SET ", " THEN DELETE", " THEN INSERT "}));
  if (when.action != MergeAction::insert || when.assignments.empty()) {
    write_if(when.action != MergeAction::delete_ && when.assignments.empty(), "*");
    write(when.assignments);
    return;
  }
  const auto separator = [&](const Assignment& item) { return Word{&item == when.assignments.data() ? "(" : ", "}; };
  for (const Assignment& item : when.assignments) write(separator(item), item.column);
  write(") VALUES ");
  for (const Assignment& item : when.assignments) write(separator(item), item.value);
  write(")");
}

void Printer::put(const CreateTableAs& create) {
  write(Word{create.or_replace ? "CREATE OR REPLACE TABLE " : "CREATE TABLE "});
  write_if(create.if_not_exists, "IF NOT EXISTS ");
  write(create.table, " AS ", create.rows);
}

void Printer::put(const OtherStatement& other) { write(Word{other.verb}); }

std::string print(const Statement& statement) {
  Printer printer;
  printer.reserve(512);
  return printer.write(statement).take();
}

}  // namespace sluice::sql
