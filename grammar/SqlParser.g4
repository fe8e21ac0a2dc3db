// Databricks SQL. Tokens come from syntax/scanner.cpp, and syntax/keywords.cpp decides from a word's neighbours
// whether it is a keyword or a name. That lets nearly every decision here take one token of lookahead, which ANTLR
// turns into plain switches: no cold start, no locks, and linear time on any input.
//
// Three shapes keep it so:
// - Expressions and set operations are flat lists. builder/ applies precedence and rejects what they accept too much.
// - No two alternatives start with `(`. It is consumed once, and the next token chooses.
// - builder/ reads labels only, so no parse tree is linked up.
parser grammar SqlParser;

tokens {
  // Keywords. A trailing underscore is not part of the word.
  AGGREGATE, ALL, AND, ANTI, ANY, APPROX, ARRAY, AS, ASC, BETWEEN, BOTH, BUCKET, BY, CASE, CAST, CATALOG, CATALOGS,
  CLUSTER, CODEGEN, COLLATE, COLUMNS, COMMENT, COST, CREATE, CROSS, DATABASE, DATABASES, DEFINE, DELAY, DELETE, DESC,
  DESCRIBE, DETAIL, DISTANCE, DISTINCT, DISTRIBUTE, DIV, DROP, ELSE, END, ESCAPE, EXACT, EXCEPT, EXCLUDE, EXISTS,
  EXPLAIN, EXTEND, EXTENDED, FALSE_, FILTER, FIRST, FOLLOWING, FOR, FORMATTED, FROM, FULL, FUNCTION, FUNCTIONS, GROUP,
  GROUPING, HAVING, HISTORY, IDENTIFIER, IF, IGNORE, ILIKE, IN, INCLUDE, INNER, INSERT, INTERSECT, INTERVAL, INTO, IS,
  JOIN, LAST, LATERAL, LEADING, LEFT, LEVEL, LIKE, LIMIT, MAP, MATCH_RECOGNIZE, MATCHED, MAX, MEASURES, MERGE, MINUS,
  NAMESPACE, NAMESPACES, NATURAL, NEAREST, NOT, NULL_, NULLS, OF, OFFSET, ON, OR, ORDER, OUT, OUTER, OVER, OVERWRITE,
  PARTITION, PARTITIONS, PATTERN, PERCENT, PIVOT, PLACING, PRECEDING, QUALIFY, QUERY, RANGE, RECURSION, RECURSIVE,
  REGEXP, REPEATABLE, REPLACE, RESPECT, RIGHT, RLIKE, ROW, ROWS, SCHEMA, SCHEMAS, SELECT, SEMI, SET, SETS, SHOW,
  SIMILARITY, SINGLE, SOME, SORT, STREAM, STRUCT, SYSTEM_TIME, SYSTEM_VERSION, TABLE, TABLES, TABLESAMPLE,
  TBLPROPERTIES, THEN, TIMESTAMP, TO, TRAILING, TRUE_, TRY_CAST, UNION, UNKNOWN, UNPIVOT, UPDATE, USING, VALUES,
  VERSION, VIEW, VIEWS, WATERMARK, WHEN, WHERE, WINDOW, WITH, WITHIN,

  // NAME ends the keywords.
  NAME, QUOTED_NAME, NUMBER, STRING,
  LPAREN, RPAREN, LBRACKET, RBRACKET, LBRACE, RBRACE, COMMA, DOT, SEMICOLON, COLON, DOUBLE_COLON, TRY_DOUBLE_COLON,
  QUESTION, AT, DOLLAR, ARROW, FAT_ARROW, PIPE, HINT_START, HINT_END,
  EQUAL, NULL_SAFE_EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, SHIFT_LEFT, SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED, PLUS, DASH, STAR, SLASH, MODULO, CONCAT, AMPERSAND, BAR, CARET, TILDE, BANG,

  // Tokens that their surroundings make.
  UNIT,            // DAY in INTERVAL 1 DAY
  VALUES_SOURCE,   // VALUES as an item of FROM
  ROW_COMMA,       // a comma between its rows
  JOINED_COLON,    // the colon in 'text' :parameter
  EXCEPT_COLUMNS,  // EXCEPT after a star
  LATERAL_VIEW,    // LATERAL before VIEW
  SCRIPT,          // USING 'command' after TRANSFORM (...), with all its options
  OTHER_STATEMENT, // a statement that is only recognised, and all after it
  INVALID          // no rule accepts it
}

script: statements+=statement (SEMICOLON statements+=statement?)* EOF;
loneExpression: value=expression EOF;
loneName: value=qualifiedName EOF;
loneType: value=collatedType EOF;
loneFields: fields+=typeField (COMMA fields+=typeField)* EOF;

// Statements

statement: (explain=EXPLAIN style=(EXTENDED | CODEGEN | COST | FORMATTED)?)?
  ( ctes=with? (body=queryBody | insert=insertStatement | update=updateStatement | remove=deleteStatement
               | merge=mergeStatement)
  | create=createTableAs
  | show=showStatement
  | describe=describeStatement
  | other=OTHER_STATEMENT
  );

showStatement: SHOW
  ( what=(CATALOGS | SCHEMAS | DATABASES | NAMESPACES | TABLES | VIEWS | FUNCTIONS)
    ((IN | FROM) scope=qualifiedName)? (LIKE? pattern=STRING)?
  | which=NAME what=FUNCTIONS (LIKE? pattern=STRING)?
  | what=COLUMNS (IN | FROM) table=qualifiedName ((IN | FROM) scope=qualifiedName)?
  | what=(PARTITIONS | TBLPROPERTIES) table=qualifiedName
  | what=CREATE TABLE table=qualifiedName
  );

describeStatement: (DESCRIBE | DESC)
  ( what=(CATALOG | SCHEMA | DATABASE | NAMESPACE | FUNCTION) extended=EXTENDED? name=qualifiedName
  | what=(HISTORY | DETAIL) name=qualifiedName (LIMIT limit=expression)?
  | TABLE? extended=(EXTENDED | FORMATTED)? name=qualifiedName column=qualifiedName?
  | QUERY? operand=query
  );

insertStatement: INSERT how=(INTO | OVERWRITE) TABLE? table=qualifiedName
  (PARTITION LPAREN partition+=partitionColumn (COMMA partition+=partitionColumn)* RPAREN)?
  (columns=identifierList | BY by=NAME)? (REPLACE WHERE replaceWhere=expression)? rows=query;
partitionColumn: column=qualifiedName (EQUAL value=expression)?;

updateStatement: UPDATE table=qualifiedName alias=tableAlias? SET set=assignments (WHERE where=expression)?;
assignments: columns+=qualifiedName EQUAL values+=expression (COMMA columns+=qualifiedName EQUAL values+=expression)*;

deleteStatement: DELETE FROM table=qualifiedName alias=tableAlias? (WHERE where=expression)?;

mergeStatement: MERGE INTO table=qualifiedName alias=tableAlias? USING from=source ON on=expression
  clauses+=mergeClause+;
mergeClause: WHEN negated=NOT? MATCHED (BY by=NAME)? (AND condition=expression)? THEN
  ( action=DELETE
  | action=UPDATE SET (STAR | set=assignments)
  | action=INSERT (STAR | columns=nameList VALUES LPAREN values=expressions RPAREN)
  );

createTableAs: CREATE (OR orReplace=REPLACE)? TABLE (ifNotExists=IF NOT EXISTS)? table=qualifiedName AS rows=query;

// Queries

query: ctes=with? body=queryBody;
with: WITH recursive=RECURSIVE? tables+=cte (COMMA tables+=cte)*;
cte: name=identifier columns=identifierList? (MAX RECURSION LEVEL level=NUMBER)? AS? LPAREN body=query RPAREN;

queryBody: first=queryPrimary tails+=queryTail*;
queryPrimary: simple=simpleQuery | LPAREN nested=query RPAREN;
// A query that does not start with a parenthesis.
bareQuery: ctes=with body=queryBody | first=simpleQuery tails+=queryTail*;

simpleQuery
  : select=selectList (FROM from=relation)? filters=selectFilters
  | FROM from=relation (select=selectList filters=selectFilters)?
  | TABLE table=qualifiedName
  | VALUES rows=expressions alias=tableAlias?
  ;
selectList: SELECT (HINT_START (hints+=hint COMMA?)+ HINT_END)* quantifier=(DISTINCT | ALL)? items=namedExpressions
  transform=SCRIPT?;
hint: name=identifier (LPAREN values=expressions RPAREN)?;
selectFilters: (WHERE where=expression)? group=groupBy? (HAVING having=expression)?;
groupBy: GROUP BY keys+=groupKey (COMMA keys+=groupKey)* (WITH totals=NAME | sets=groupingSets)?;
groupKey: sets=groupingSets | value=expression;
groupingSets: GROUPING SETS LPAREN keys+=groupKey (COMMA keys+=groupKey)* RPAREN;

queryTail: set=setOperation | PIPE step=pipeStep | clause=queryClause;
setOperation: op=(UNION | EXCEPT | MINUS | INTERSECT) quantifier=(ALL | DISTINCT)? right=queryPrimary;
queryClause
  : kind=(ORDER | SORT) BY keys=sortKeys
  | kind=(CLUSTER | DISTRIBUTE) BY values=expressions
  | kind=WINDOW names+=identifier AS windows+=window (COMMA names+=identifier AS windows+=window)*
  | kind=(QUALIFY | LIMIT | OFFSET) value=expression
  ;
sortKeys: keys+=sortKey (COMMA keys+=sortKey)*;
sortKey: value=expression direction=(ASC | DESC)? (NULLS nulls=(FIRST | LAST))?;

pipeStep
  : select=selectList
  | EXTEND items=namedExpressions
  | SET set=assignments
  | DROP columns+=qualifiedName (COMMA columns+=qualifiedName)*
  | AS alias=identifier
  | WHERE condition=expression
  | AGGREGATE items=namedExpressions? (GROUP BY keys=namedExpressions)?
  | combine=setOperation
  | joined=join
  | pivoted=pivot
  | unpivoted=unpivot
  | sampled=sample
  | clause=queryClause
  ;

// Relations

relation: first=source steps+=relationStep* (views+=lateralView+ (pivoted=pivot | unpivoted=unpivot)?)?;
relationStep: COMMA listed=source | joined=join | pivoted=pivot | unpivoted=unpivot | matched=matchRecognize;

source: lateral=LATERAL? stream=STREAM?
  ( name=qualifiedName (call=arguments | travel=timeTravel? (WITH LPAREN (settings+=readerOption COMMA?)+ RPAREN)?)
  | group=parenthesizedRelation
  | VALUES_SOURCE rows+=expression (ROW_COMMA rows+=expression)*
  )
  sampled=sample? mark=watermark? (alias=tableAlias sampledAfterAlias=sample?)?;
parenthesizedRelation: LPAREN (subquery=bareQuery | inner=relation tails+=queryTail*) RPAREN;
tableAlias: AS? name=identifier columns=identifierList?;

timeTravel
  : AT shorthand=(NAME | NUMBER)
  | FOR? kind=(VERSION | SYSTEM_VERSION | TIMESTAMP | SYSTEM_TIME) AS OF point=expression
  ;
readerOption: (key=qualifiedName | quotedKey=STRING) EQUAL? value=(STRING | NUMBER | TRUE_ | FALSE_ | NAME | QUOTED_NAME);
sample: TABLESAMPLE LPAREN (BUCKET bucket=expression OUT OF buckets=expression | amount=expression unit=(PERCENT | ROWS))
  RPAREN (REPEATABLE LPAREN seed=expression RPAREN)?;
watermark: WATERMARK column=namedExpression DELAY OF delay=expression;

join: natural=NATURAL?
  (kind=(INNER | CROSS | SEMI | ANTI) | kind=(RIGHT | FULL) OUTER? | kind=LEFT (OUTER | filter=(SEMI | ANTI))?)?
  JOIN right=source
  ( ON on=expression
  | USING columns=identifierList
  | accuracy=(APPROX | EXACT) NEAREST count=expression? BY measureKind=(DISTANCE | SIMILARITY) measure=expression
  )?;
lateralView: LATERAL_VIEW VIEW outer=OUTER? name=qualifiedName call=arguments
  (table=identifier (AS? columns=identifiers)? | AS columns=identifiers)?;
pivot: PIVOT LPAREN aggregates=namedExpressions FOR columns=oneOrMoreNames IN LPAREN values=namedExpressions RPAREN
  RPAREN alias=tableAlias?;
unpivot: UNPIVOT (nulls=(INCLUDE | EXCLUDE) NULLS)? LPAREN values=oneOrMoreNames FOR name=identifier
  IN LPAREN groups+=unpivotGroup (COMMA groups+=unpivotGroup)* RPAREN RPAREN alias=tableAlias?;
unpivotGroup: columns=oneOrMoreNames (AS? (label=identifier | quotedLabel=STRING))?;

matchRecognize: MATCH_RECOGNIZE LPAREN (PARTITION BY partition=expressions)? (ORDER BY order=sortKeys)?
  (MEASURES measures+=expression AS? measureNames+=identifier (COMMA measures+=expression AS? measureNames+=identifier)*)?
  words+=(NAME | ROW | ROWS | SHOW | WITH | FIRST | LAST)* PATTERN pattern=patternGroup
  DEFINE variables+=identifier AS conditions+=expression (COMMA variables+=identifier AS conditions+=expression)*
  RPAREN alias=tableAlias?;
patternGroup: LPAREN
  (identifier | patternGroup | NUMBER | CARET | DOLLAR | STAR | PLUS | DASH | QUESTION | BAR | COMMA | LBRACE | RBRACE)*
  RPAREN;

// Expressions

expressions: items+=expression (COMMA items+=expression)*;
namedExpressions: items+=namedExpression (COMMA items+=namedExpression)*;
namedExpression: value=expression (AS (alias=identifier | aliases=identifierList) | alias=identifier)?;

expression: first=term rest+=infix*;
infix
  : op=(OR | AND | EQUAL | NULL_SAFE_EQUAL | NOT_EQUAL | LESS | LESS_EQUAL | GREATER | GREATER_EQUAL | BAR | CARET
       | AMPERSAND | SHIFT_LEFT | SHIFT_RIGHT | SHIFT_RIGHT_UNSIGNED | PLUS | DASH | CONCAT | STAR | SLASH | MODULO
       | DIV | ARROW | ESCAPE) right=term
  | negated=NOT? (op=(BETWEEN | IN | RLIKE | REGEXP) | op=(LIKE | ILIKE) detail=(ANY | SOME | ALL)?) right=term
  | op=IS negated=NOT? (detail=(NULL_ | TRUE_ | FALSE_ | UNKNOWN) | detail=DISTINCT FROM right=term)
  ;

term: prefixes+=(NOT | BANG | DASH | PLUS | TILDE)*
  ( name=identifier (call=arguments | strings=text)?
  | atom=(NUMBER | NULL_ | TRUE_ | FALSE_ | STAR | QUESTION)
  | strings=text
  | atom=COLON name=identifier strings=text?
  | atom=EXISTS? group=parenthesized
  | special=specialTerm
  )
  suffixes+=suffix*;
// Adjacent strings are one string.
text: pieces+=STRING (pieces+=STRING | JOINED_COLON pieces+=(NAME | QUOTED_NAME))*;
parenthesized: LPAREN (subquery=bareQuery | items=namedExpressions tails+=queryTail*)? RPAREN;
specialTerm
  : CASE operand=expression? (WHEN conditions+=expression THEN results+=expression)+ (ELSE otherwise=expression)? END
  | (CAST | TRY_CAST) LPAREN operand=expression AS type=collatedType RPAREN
  | INTERVAL first=intervalAmount (unit=UNIT (amounts+=intervalAmount units+=UNIT)* (TO to=UNIT)?)?
  ;
intervalAmount: sign=(PLUS | DASH)? amount=(NUMBER | STRING);

suffix
  : DOT (name=identifier call=arguments? | STAR)
  | LBRACKET value=expression RBRACKET
  | COLON (name=identifier | LBRACKET value=expression RBRACKET)
  | (DOUBLE_COLON | TRY_DOUBLE_COLON) type=dataType
  | COLLATE name=identifier
  | EXCEPT_COLUMNS columns=nameList
  | WITHIN GROUP LPAREN ORDER BY order=sortKeys RPAREN
  | FILTER LPAREN WHERE value=expression RPAREN
  | (IGNORE | RESPECT) NULLS
  | OVER over=window
  ;

arguments: LPAREN quantifier=(DISTINCT | ALL)? side=(BOTH | LEADING | TRAILING)?
  (items+=argument (COMMA items+=argument)*)?
  (PLACING placing=expression)? (FROM from=expression (FOR length=expression)?)? RPAREN;
argument
  : value=expression (FAT_ARROW (named=expression | table=tableArgument) | AS? alias=identifier)?
  | table=tableArgument
  ;
tableArgument: TABLE (name=qualifiedName | group=parenthesizedRelation)
  (WITH single=SINGLE PARTITION | (PARTITION | DISTRIBUTE) BY partition=expression)?
  ((ORDER | SORT) BY order=sortKey)?;

window
  : name=identifier
  | LPAREN ( base=(NAME | QUOTED_NAME)
           | ((PARTITION | DISTRIBUTE | CLUSTER) BY partition=expressions)? ((ORDER | SORT) BY order=sortKeys)?
             (unit=(ROWS | RANGE) (BETWEEN from=frameBound AND to=frameBound | from=frameBound))?
           ) RPAREN
  ;
frameBound: value=expression side=(PRECEDING | FOLLOWING | ROW);

// Types

dataType
  : (ARRAY | MAP | STRUCT) (LESS (fields+=typeField (COMMA fields+=typeField)*)? GREATER | NOT_EQUAL)
  | INTERVAL from=UNIT (TO to=UNIT)?
  | identifier (LPAREN sizes+=(NUMBER | NAME) (COMMA sizes+=NUMBER)? RPAREN)?
  ;
collatedType: type=dataType (COLLATE collation=qualifiedName)?;
// With two types, the first is the field's name.
typeField: first=collatedType (COLON? second=collatedType)? (NOT notNull=NULL_)? (COMMENT comment=STRING)?;

// Names

qualifiedName: parts+=identifier (DOT parts+=identifier)*;
nameList: LPAREN names+=qualifiedName (COMMA names+=qualifiedName)* RPAREN;
oneOrMoreNames: one=qualifiedName | list=nameList;
identifiers: names+=identifier (COMMA names+=identifier)*;
identifierList: LPAREN list=identifiers RPAREN;

// The keywords here are names wherever a name may stand. The others reach the parser as NAME when they are one.
identifier: NAME | QUOTED_NAME
  | AGGREGATE | ASC | CATALOG | CATALOGS | CODEGEN | COLUMNS | COST | CREATE | DATABASE | DATABASES | DEFINE | DELETE
  | DESC | DESCRIBE | DETAIL | DISTANCE | DROP | END | EXCLUDE | EXPLAIN | EXTEND | EXTENDED | FIRST | FOLLOWING
  | FORMATTED | FUNCTION | FUNCTIONS | HISTORY | INCLUDE | INSERT | INTO | LAST | LEVEL | MATCHED | MAX | MEASURES
  | MERGE | NAMESPACE | NAMESPACES | NEAREST | NULLS | OF | OUT | OVERWRITE | PARTITIONS | PERCENT | PRECEDING | QUERY
  | RANGE | RECURSION | REPLACE | ROW | ROWS | SCHEMA | SCHEMAS | SETS | SHOW | SIMILARITY | SINGLE | TABLES
  | TBLPROPERTIES | UNKNOWN | UPDATE | VIEW | VIEWS;
