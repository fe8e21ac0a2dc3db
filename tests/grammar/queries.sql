-- Queries that use every kind of node, one to a line. Each must print and parse back to the same tree, and Spark must
-- make the same plan of the printed text as of this one, where it parses this one.
SELECT 1, -1, - 1, -(1), - -1, +1, ~1, 1.5, .5, 5., 1e2, 1.5E-3, 1L, 1S, 1Y, 1D, 1F, 1.2BD, -2147483648
SELECT NULL, TRUE, false, DATE '2026-01-02', TIMESTAMP '2026-01-02 03:04:05', TIMESTAMP_NTZ'2026-01-02', X '41'
SELECT 'a''b', "a""b", 'a\'b', r'a\', R"\d", 'a' "b" r'c', '\0\b\n\r\t\Z\%\_\x44', '\u0041\U0001F642\101\uD83D\uDE42', '$\{x}'
SELECT INTERVAL 1 DAY, INTERVAL -2 hours 3 minutes, INTERVAL '1-2' YEAR TO MONTH, INTERVAL '2 days', INTERVAL -'1' DAY
SELECT d + INTERVAL 1 DAY + 2, d - INTERVAL 1 MONTH - 1 DAY, interval - 1, interval FROM t
SELECT a + b * c - d / e % f DIV g || h, (a + b) * c, a - (b - c), a << 1 >> 2 >>> 3, a & b ^ c | d, a & (b | c) FROM t
SELECT a = b, a == b, a <=> b, a <> b, a != b, a < b, a <= b, a > b, a >= b, a !> b, a !< b, a = b = c, a = (b = c) FROM t
SELECT NOT a = b AND c OR d, NOT (a AND b), (NOT a) = b, ! a, NOT NOT a, a AND (b AND c), (a OR b) AND c FROM t
SELECT a BETWEEN 1 AND 2 AND b NOT BETWEEN c + 1 AND d, a = b IS NULL, (a IS NULL) = b, a IS NOT TRUE, a IS UNKNOWN FROM t
SELECT a IN (1, 2), a NOT IN (SELECT b FROM u), (a, b) IN ((1, 2), (3, 4)), a IN ((SELECT 1)), a IN (TABLE u) FROM t
SELECT a IN ((SELECT 1) UNION (SELECT 2)), EXISTS (FROM u), NOT EXISTS ((SELECT 1)), exists(b, x -> x > 1) FROM t
SELECT a LIKE 'x' ESCAPE '!', a NOT ILIKE ANY ('x', 'y'), a LIKE ALL ('x'), a LIKE SOME (b, c), a RLIKE b, a REGEXP 'x' FROM t
SELECT a IS DISTINCT FROM b, a IS NOT DISTINCT FROM -1, like(a, 'x'), and(a, b), div(a, b), left(a, 1), right(a, 1) FROM t
SELECT CASE a WHEN 1 THEN 2 WHEN 3 THEN 4 END, CASE WHEN end THEN -1 ELSE CASE end WHEN 1 THEN end END END end FROM t
SELECT CAST(a AS DECIMAL(10, 2)), TRY_CAST(a AS ARRAY<MAP<STRING, ARRAY<INT>>>), a::int < 5, a::array<int> >= b, -a::long FROM t
SELECT CAST(a AS STRUCT<x: INT NOT NULL COMMENT 'c', `y z` STRING COLLATE utf8_lcase, order: STRUCT<>>), a::interval day to second FROM t
SELECT a COLLATE UTF8_LCASE, (a || b) COLLATE unicode = c, a[0][1].b, f(a).b.c, (a).b, (a + 1)[0], 'x'[0], map < 3, array >> 1 FROM t
SELECT v:a.b[0], v:['k'].`c d`, v:a::string, (v:a).b, (v:a)[0], v:from.select, parse_json('{}'):a FROM t
SELECT `not`(a) = b, `exists`(a, x -> x), v:0a.1b FROM t
SELECT v:items[*].x, a?::int FROM t
SELECT :a, : b, :`c d`, :limit + 1, v:a FROM t WHERE x = :x LIMIT :n
SELECT ?::int FROM t WHERE a = ?
SELECT CASE limit WHEN 1 THEN 2 END FROM t div LEFT JOIN u div USING (a) WHERE table NOT LIKE 'a' AND values NOT IN (1) AND set >= 2
SELECT count(*), count(DISTINCT a, b), count(ALL a), sum(a) FILTER (WHERE -b > 0), listagg(a, ',') WITHIN GROUP (ORDER BY a DESC) FROM t
SELECT first(a IGNORE NULLS), last(f(a) IGNORE NULLS) OVER (), lag(a) IGNORE NULLS OVER w, first(a) RESPECT NULLS FROM t WINDOW w AS (ORDER BY a), v AS w
SELECT sum(a) OVER (PARTITION BY b, c ORDER BY d DESC NULLS LAST ROWS BETWEEN 1 + 1 PRECEDING AND CURRENT ROW) FROM t
SELECT sum(a) OVER (ORDER BY d RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND UNBOUNDED FOLLOWING), max(a) OVER (ROWS UNBOUNDED PRECEDING) FROM t
SELECT extract(YEAR FROM d), extract('doy' FROM d), substring(s FROM -1 FOR 2), substr(s FROM 2), position('a' IN s), overlay(s PLACING 'x' FROM 1 FOR 2) FROM t
SELECT trim(BOTH 'x' FROM s), trim(LEADING FROM s), trim(TRAILING c FROM s), trim('x' FROM s), trim(s), trim(leading) FROM t
SELECT timestampadd(DAY, 1, d), datediff(month, a, b), datediff(a, b), date_add(day, 1), current_date, current_timestamp() FROM t
SELECT struct(a AS x, b y, *), (a, b AS c), named_struct('a', 1), transform(a, (x, i) -> x + i), mask(s, upperChar => 'Q') FROM t
SELECT *, t.*, a.b.*, * EXCEPT (a, b.c), t.* EXCEPT (a), posexplode(a) AS (p, v), stack(1, a, b) (k, v), a b, c AS from, d `e``f`, 1a, t.1a FROM t
SELECT order, group, end, user, from, to, limit, offset o, values, table, left, on, in, by, window, filter, case, all FROM t
SELECT a FROM t WHERE from = 1 AND order IS NULL AND limit - 1 > offset AND values IN (1) AND table LIKE 'x' ORDER BY from DESC, by LIMIT 1
SELECT a limit, b offset, c filter, d over, e qualify, f minus, g div, h window, i version, j set, k pivot FROM t order
SELECT /*+ BROADCAST(t), REPARTITION(3, a) COALESCE(1) */ DISTINCT a /* a /* nested */ comment */ FROM t -- and a last one
SELECT ALL a FROM c.s.t AS x (a, b), u y, table z CROSS JOIN stream
SELECT 1 FROM t JOIN u ON a = b LEFT OUTER JOIN v USING (c, d) RIGHT JOIN w ON TRUE FULL JOIN x ON TRUE NATURAL LEFT JOIN y
SELECT 1 FROM t LEFT SEMI JOIN u ON a ANTI JOIN v ON b, (w INNER JOIN (x) ON c) z, ((SELECT 1)) q, ((SELECT 1) UNION (SELECT 2) ORDER BY 1)
SELECT 1 FROM t, LATERAL (SELECT a) x JOIN LATERAL explode(b) AS y (c) ON TRUE
SELECT 1 FROM t LATERAL VIEW explode(a) x AS b LATERAL VIEW OUTER posexplode(c) y d, e LATERAL VIEW inline(f) AS g WHERE b
SELECT * FROM VALUES (1, 'a'), (2, 'b') AS v (n, s), t, VALUES 1, 2 w, range(1, 10) r, (VALUES (1), (2)) JOIN VALUES (3), (4) x ON TRUE
SELECT * FROM t VERSION AS OF 2, u FOR SYSTEM_TIME AS OF '2026-01-01' x, v TIMESTAMP AS OF current_timestamp() - INTERVAL 1 DAY
SELECT * FROM t@v12, u@20260102030405006 x
SELECT * FROM t TABLESAMPLE (10 PERCENT) REPEATABLE (7) x, u TABLESAMPLE (5 ROWS), (SELECT 1) TABLESAMPLE (BUCKET 1 OUT OF 4)
SELECT * FROM STREAM t WATERMARK ts DELAY OF INTERVAL 10 SECONDS x, STREAM(u)
SELECT * FROM t WITH ('a.b' = 1, c 'd'), delta.`/x/y` WITH (CREDENTIAL key)
SELECT * FROM t PIVOT (sum(a) AS s, max(b) FOR (c, d) IN ((1, 2) AS x, (3, 4)))
SELECT * FROM t UNPIVOT INCLUDE NULLS (v FOR k IN (a AS x, t.b)) u
SELECT * FROM t UNPIVOT ((v, w) FOR k IN ((a, b) x, (c, d)))
SELECT * FROM c.s.f(TABLE t, TABLE(u) PARTITION BY (a, b) ORDER BY (c DESC, d), x => TABLE(SELECT 1) WITH SINGLE PARTITION)
SELECT * FROM t JOIN u APPROX NEAREST 3 BY DISTANCE vector_l2_distance(a, b) JOIN v EXACT NEAREST BY SIMILARITY c
SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY a ORDER BY b MEASURES first(up.p) AS s, match_number() n ONE ROW PER MATCH AFTER MATCH SKIP PAST LAST ROW PATTERN (^ s up+? (down | flat){2,} PERMUTE(x, y)* $) DEFINE up AS p > prev(p), down AS NOT p > prev(p)) m
SELECT a, MEASURE(m) FROM t GROUP BY ALL HAVING sum(b) > 1 ORDER BY ALL DESC NULLS LAST LIMIT 1 + 1 OFFSET 2
SELECT a FROM t GROUP BY a, ROLLUP(b, (c, d)), CUBE(e), GROUPING SETS ((a), (), (b, c), ROLLUP(d))
SELECT a FROM t GROUP BY a, b WITH ROLLUP
SELECT a FROM t GROUP BY a, b GROUPING SETS (a, (a, b))
SELECT a FROM t WINDOW w AS (ORDER BY a) QUALIFY rank() OVER w = 1 UNION SELECT a FROM u QUALIFY rank() OVER (ORDER BY a) = 1 ORDER BY a
SELECT a FROM t DISTRIBUTE BY a SORT BY b DESC LIMIT ALL
SELECT a FROM t CLUSTER BY a
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 EXCEPT ALL (SELECT 4 UNION ALL SELECT 5) MINUS (SELECT 6 LIMIT 1) ORDER BY 1
(SELECT * FROM t ORDER BY a LIMIT 5) ORDER BY b
SELECT * FROM t EXCEPT (SELECT * FROM u)
WITH a AS (SELECT 1), b (x) AS (WITH a AS (TABLE a) TABLE a) (WITH c AS (TABLE b) SELECT * FROM c)
WITH RECURSIVE r (n) MAX RECURSION LEVEL 5 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r
TABLE t
VALUES (1, 2), (3, 4) AS v (a, b)
FROM t
FROM t x JOIN u ON a SELECT a WHERE b GROUP BY a ORDER BY a
FROM t |> WHERE a |> SELECT DISTINCT a, b |> EXTEND a + 1 AS c, CASE WHEN a THEN 1 END |> SET a = 1, b = 2 |> DROP c |> AS x |> LEFT JOIN u USING (a)
TABLE t |> AGGREGATE sum(a) AS s GROUP BY b AS k, c |> AGGREGATE GROUP BY k |> ORDER BY k |> LIMIT 2 OFFSET 1 |> UNION ALL TABLE u |> TABLESAMPLE (1 ROWS)
SELECT a FROM t |> PIVOT (sum(a) FOR b IN (1)) |> UNPIVOT (v FOR k IN (a)) |> SELECT sum(a) OVER w WINDOW w AS (ORDER BY a)
FROM t |> ORDER BY a LIMIT 2 |> WHERE a LIMIT 1
(FROM t |> WHERE a) UNION (FROM u |> LIMIT 1) ORDER BY a
SELECT IDENTIFIER('a.`b c`'), IDENTIFIER('up' 'per')(a) FROM IDENTIFIER('s' || '.t')
ſelect `名前`, `` FROM t
