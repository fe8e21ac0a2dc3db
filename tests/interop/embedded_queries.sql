-- One query a line, each answered by Spark and by the embedded warehouse. A line that starts with @ may read the table t,
-- and one that starts with % the table o.

-- Numbers
SELECT 7 div 2, -7 div 2, 7.5 div 2, 7 % -3, pmod(-7, 3), 7.5 % 2, 7.5D % 2, 1/3, 1.0/3, 2/3.00, 1e0/3, 10 / 4L
SELECT 1/0
SELECT 1.0/0
SELECT 5 % 0
SELECT 2147483647 + 1
SELECT 127Y + 1Y
SELECT -(-2147483648)
@SELECT x + 2147483647 FROM t
@SELECT x * 1e308 * 10, -x, x / 2, x % 4, x * 1.5, x * 1.5F, x + 0.001, x / 3.0, 100.0 * x / id, x div 2 FROM t ORDER BY id
SELECT 5 ^ 3, ~5, 1 << 4, -16 >> 2, -16 >>> 28, 1 + 2 * 3 - 4, 2 - 1 - 1, - - 1, +1
SELECT round(-2.5), bround(2.5), round(2.5D), round(0.285D, 2), round(1.005, 2), round(15, -1), bround(25, -1), floor(-1.2), ceil(-0.5D), floor(123.456, 1)
SELECT sqrt(-1), log(2, 8), log(10), power(2, 10), pow(-8, 1/3), exp(1), sign(-2), abs(-1.50), log10(0)
SELECT 0.1 + 0.2, 0.1D + 0.2D, 1e3, 1.5BD, 12345678901234567890, 9007199254740993, 1.5F, .5, 5.
SELECT 99999999999999999999.999999999999999999 * 99999999999999.9999, CAST(1 AS DECIMAL(38,18)) / CAST(3 AS DECIMAL(38,18))
SELECT a * b, a + b, a - b, a * a * a, a / b, a = b, a > 1 FROM VALUES (CAST(9999999999999.99 AS DECIMAL(15,2)), CAST(999999999.999 AS DECIMAL(12,3))) v(a, b) WHERE a < 0
SELECT a * b, a + b, a - b, a / b, a = b, a > 1, a + a FROM VALUES (CAST(9999999999999999.99 AS DECIMAL(18,2)), CAST(999999999.999 AS DECIMAL(12,3))) v(a, b)
SELECT '1' + 1, '1.5' * 2.0, 1 + NULL, NULL + NULL, '3' / 2, 1.5 + NULL
SELECT '1' + '1'
SELECT '1.5' + 1
SELECT true + 1
SELECT greatest(1, 2.5, NULL), least('b', 'a'), greatest(DATE'2026-01-01', TIMESTAMP'2026-01-01 01:00:00'), coalesce(NULL, 1, 2.5), coalesce('1', 2)
SELECT double('NaN') = double('NaN'), double('NaN') > 1e308, 0.0D = -0.0D, 0.1F = 0.1D, 1 = 1.0, 16777217 = 16777216F

-- Casts
SELECT CAST(-2.7 AS INT), CAST(2.5D AS INT), CAST(2.55 AS DECIMAL(3,1)), CAST(2.5 AS DECIMAL), CAST('1e3' AS DOUBLE), CAST('1e2' AS DECIMAL(5,1)), 3.9::INT, '7'::BIGINT
SELECT try_cast('x' AS INT), try_cast(300 AS TINYINT), try_cast('2026-02-30' AS DATE), try_cast('' AS DOUBLE), try_cast(1000 AS DECIMAL(3,0)), try_cast('1.0' AS INT)
SELECT CAST(300 AS TINYINT)
SELECT CAST('abc' AS BOOLEAN)
SELECT CAST(DATE'2026-01-01' AS INT)
SELECT CAST('yes' AS BOOLEAN), CAST(0 AS BOOLEAN), CAST(0.5 AS BOOLEAN), CAST(true AS STRING), CAST(true AS DECIMAL(2,1)), CAST(NULL AS STRING), CAST(12345 AS VARCHAR(3))
SELECT string(1e7), string(1234567D), string(1e-4), string(0.1F), string(1e21), string(100D), string(-0.0D), string(0.00000001), string(1.0E-3)
SELECT string(array(1, NULL)), string(map('a', 1)), string(struct(1, 'x')), string(TIMESTAMP'2026-03-01 10:00:00.120'), string(INTERVAL 90 MINUTES), string(X'6869')
SELECT date('2026-3-1'), date('2026'), date('2026-03-01T10:00'), timestamp('2026-03-01T10:00:00+02:00'), timestamp('2026-03-01 10:00:00 America/New_York'), timestamp('2026-03-01 7'), timestamp(86400.5)
SELECT CAST(array('1', '2') AS ARRAY<INT>), CAST(struct(1, 2) AS STRUCT<a: STRING, b: DOUBLE>), CAST(map(1, 2) AS MAP<STRING, STRING>), try_cast(array('x') AS ARRAY<INT>)
SELECT CAST(INTERVAL 2 DAYS AS INT), CAST(3 AS INTERVAL HOUR), CAST(INTERVAL '1.5' SECOND AS DECIMAL(5,1)), CAST('1-2' AS INTERVAL YEAR TO MONTH), CAST(INTERVAL 25 HOURS AS INTERVAL DAY)
SELECT typeof(1), typeof(1.50), typeof(1/2), typeof('a'), typeof(array(1)), typeof(NULL), typeof(1 + 1L), typeof(map(1, struct(1.0)))
@SELECT CAST(x AS STRING), CAST(d AS STRING), CAST(d AS TIMESTAMP), CAST(x / 4 AS INT), CAST(x AS DECIMAL(4,1)), double(x), x::STRING || 'a' FROM t ORDER BY id
SELECT 1 = true
SELECT 'a' = 1
SELECT '1' = true, '2026-01-01' = DATE'2026-01-01', '1.0' = 1.00, '10' < '9', '10' < 9

-- Strings
SELECT 'a' || NULL, 'a' || 1 || true, concat_ws('-', 'a', NULL, array('b', NULL), 1), concat(), 'a' 'b', 'it\'s', length('a\nb'), length('é😀')
SELECT substring('hello', 0, 2), substring('hello', 2), substr('hello', -7, 3), substring('hello' FROM 2 FOR 2), left('hello', -1), right('hello', 0), position('l' IN 'hello'), locate('l', 'hello', 4)
SELECT lpad('hi', 5, 'ab'), rpad('hello', 2), lpad(7, 3, '0'), trim('  a '), trim(LEADING 'x' FROM 'xxa'), ltrim('x', 'xxa'), trim('\ta'), btrim('xax', 'x'), trim('' FROM ' a')
SELECT split('a.b', '.'), split('a|b', '\\|'), split('abc', ''), split('', ','), split('a1b22c', '\\d+', 2), split_part('a,b', ',', -1), split('a,b', ',')[0], split('ab', '(?=b)'), split('abc', '', 2)
SELECT regexp_replace('aaa', 'a', 'b'), regexp_replace('a.b', '\\.', '\\$'), regexp_replace('ab', '', '-'), regexp_extract('ab', 'x', 0), regexp_extract('é1', '\\w', 0), 'abc' RLIKE 'b', 'abc' NOT RLIKE '^b', regexp_extract('foo bar', '(?<=o )(\\w+)'), 'a:' RLIKE '^[[:alpha:]]+$', 'A' RLIKE '(?i)a'
SELECT 'a_c' LIKE 'a\\_c', 'abc' LIKE 'a\\_c', 'a%' LIKE 'a!%' ESCAPE '!', 'abc' LIKE ANY ('x%', '%c'), 'abc' NOT LIKE ALL ('x%', '%d'), 'é' LIKE '_', 'a\nb' LIKE 'a_b', 123 LIKE '1%', 'abc' NOT LIKE ANY ('a%', 'x')
SELECT format_number(1234567.891, 2), format_number(0.5, 0), format_number(-0.001D, 2), format_number(1234.5, '#,##0.00'), format_number(0.5, '#.00'), format_string('%s-%05d-%.2f-%-4s|%,d', 'a', 42, 2.345D, 'x', 1234567)
SELECT format_string('%.2f', 1.5)
SELECT md5('a'), sha1('a'), sha2('a', 256), sha2('a', 512), crc32('a'), hash('a', 1, 1L, 1.5, 1.5D), hex('é'), unhex('4'), conv('ff', 16, 10), bin(-1), base64(repeat('x', 100)), string(unbase64('aGk='))
SELECT reverse('aé😀'), translate('abc', 'ab', 'x'), replace('aXa', 'a'), initcap('a-b c_d'), ascii('é'), chr(321), instr('éa', 'a'), lower('ΑΣ'), levenshtein('kitten', 'sitting'), substring_index('a.b.c', '.', -2), overlay('hello' PLACING 'X' FROM 2 FOR 3)
SELECT to_char(1234.5, '9,999.99'), to_char(-12.5, 'S000.00'), to_char(0.5, '$99.99'), to_char(123456, '999'), to_char(-5, '999MI'), to_char(5, '9,999')
SELECT to_char(0, '999'), to_char(0, '990'), to_char(12, '0,000'), to_char(1234, '9,999,000'), to_char(5, 'S999'), to_char(5, 'MI999'), to_char(1.234, '9.99'), to_char(12, '$9,999.00'), to_char(1.50, '99.999S')
SELECT try_to_number('1234', '9,999'), try_to_number('12', '9,999'), try_to_number('-1', '9'), try_to_number('1', '00'), try_to_number('1.', '9.9'), try_to_number('-$1', 'S$9')
SELECT to_number('1,234.50', '9,999.99'), to_number('$78.12', '$99.99'), try_to_number('x', '999'), to_number('12-', '99S'), to_number('054', '000')

-- Dates
SELECT DATE'2026-03-01' - DATE'2026-02-01', DATE'2026-03-01' + 1, 1 + DATE'2026-03-01', DATE'2026-03-01' - 1, TIMESTAMP'2026-03-01 10:00:00' - TIMESTAMP'2026-02-01 00:00:00.5', TIMESTAMP'2026-03-01 10:00:00' - DATE'2026-03-01'
SELECT DATE'2026-01-31' + INTERVAL 1 MONTH, DATE'2026-01-31' + INTERVAL 1 HOUR, DATE'2026-01-31' - INTERVAL '1' YEAR, DATE'2026-01-31' + INTERVAL '2 weeks', TIMESTAMP'2026-01-31 10:00:00' + INTERVAL 1 DAY 2 HOURS, '2026-01-31' + INTERVAL 1 DAY
SELECT DATE'2026-03-01' - '2026-02-01', unix_timestamp(TIMESTAMP'1969-12-31 23:59:59.9'), timestamp(1234.5678D)
SELECT datediff('DAY', DATE'2026-03-01', DATE'2026-02-01')
SELECT DATE'2026-01-31' + INTERVAL '1 month 2 days'
SELECT DATE'2026-01-31' + INTERVAL 1 MONTH 2 DAYS
SELECT DATE'2026-01-31' + make_interval(0, 1, 0, 2), TIMESTAMP'2026-01-31 00:00:00' - make_interval(1, 0, 1, 0, 2, 3, 4.5)
SELECT INTERVAL 1 DAY * 1.5, 2 * INTERVAL 1 MONTH, INTERVAL 1 DAY / 3, INTERVAL 1 DAY div INTERVAL 1 HOUR, -INTERVAL 1 YEAR, INTERVAL 1 DAY + INTERVAL 1 SECOND, INTERVAL 1 DAY > INTERVAL 23 HOURS, INTERVAL '10:30' HOUR TO MINUTE
SELECT date_format(TIMESTAMP'2026-03-01 13:05:09.123456', 'yyyy-MM-dd HH:mm:ss.SSS'), date_format(DATE'2026-03-01', 'E, d MMM yy h a'), date_format('2026-03-01', 'EEEE MMMM D QQQ'), date_format(DATE'2026-03-01', "yyyy'T''s'XXX")
SELECT date_format(DATE'2026-03-01', 'YYYY')
SELECT to_date('20260301', 'yyyyMMdd'), to_date('1 mar 2026', 'd MMM yyyy'), to_timestamp('03/01/26 1:05 PM', 'MM/dd/yy h:mm a'), try_to_timestamp('2026-3-1', 'yyyy-MM-dd'), to_timestamp('2026-03-01T10:00:00.5+01:00', "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"), to_date('2026-03-01 10:00')
SELECT to_date('2026-02-30', 'yyyy-MM-dd')
SELECT datediff(DAY, DATE'2026-01-01', DATE'2026-03-01'), timestampdiff(MONTH, TIMESTAMP'2026-01-31 10:00:00', TIMESTAMP'2026-02-28 10:00:00'), timestampdiff(YEAR, DATE'2026-03-01', DATE'2024-03-02'), timestampadd(MONTH, 1, TIMESTAMP'2026-01-31 10:00:00'), date_add('2026-03-01', 1), datediff('2026-03-01', '2026-02-01')
SELECT extract(DOW FROM DATE'2026-03-01'), extract(SECOND FROM TIMESTAMP'2026-03-01 00:00:01.5'), date_part('week', DATE'2027-01-01'), extract(YEAROFWEEK FROM DATE'2027-01-01'), extract(HOUR FROM INTERVAL 26 HOURS), extract(DAY FROM TIMESTAMP'2026-03-03 10:00:00' - TIMESTAMP'2026-03-01 00:00:00'), extract(HOUR FROM DATE'2026-03-01')
SELECT trunc(DATE'2026-08-17', 'MM'), trunc(DATE'2026-08-17', 'DAY'), date_trunc('week', DATE'2026-03-01'), months_between('2026-03-31', '2026-02-28'), months_between('2026-03-15', '2026-01-20'), add_months('2026-01-31', 1), next_day('2026-03-01', 'Sun'), from_unixtime(86400), unix_timestamp('2026-03-01', 'yyyy-MM-dd')
SELECT from_utc_timestamp('2026-07-01 12:00:00', 'America/Los_Angeles'), to_utc_timestamp('2026-03-08 02:30:00', 'America/New_York'), to_utc_timestamp('2026-11-01 01:30:00', 'America/New_York'), from_utc_timestamp('2026-07-01', 'PST'), from_utc_timestamp('2026-07-01', 'GMT+1')
SELECT current_date = date(current_timestamp), year(now()) > 2000, current_date() - 1 < current_date
@SELECT year(d), weekofyear(d), d + x, datediff(d, '2026-01-01'), last_day(d), date_format(d, 'yyyy-MM'), d > '2026-01-01', d IN ('2026-01-31') FROM t ORDER BY id

-- NULL and conditions
SELECT 1 IN (2, NULL), 1 NOT IN (2, NULL), NULL IN (1), 1 IN ('1', 2), (1, 2) IN ((1, 2), (3, 4)), NULL IS UNKNOWN, NULL IS NOT TRUE, 1 IS DISTINCT FROM NULL, 1 BETWEEN NULL AND 0, 1 != 2, !true, NULL = NULL
SELECT CASE 1 WHEN 1.0 THEN 'a' END, CASE WHEN false THEN 1/0 ELSE 2 END, CASE NULL WHEN NULL THEN 1 ELSE 2 END, nullif(1, 1), decode(NULL, NULL, 'n', 'x'), ifnull(NULL, 'a'), coalesce(1, 1/0), if(true, 1, 'x')
@SELECT CASE WHEN x <> 7 THEN 1 / (x - 7) END, if(x = 7, 0, id / (x - 7)), id / nullif(x - 7, 0) FROM t ORDER BY id
@SELECT id FROM t WHERE x <> 7 AND id / (x - 7) > 0 ORDER BY id
SELECT v FROM VALUES ('1'), ('x'), ('20') z(v) WHERE v RLIKE '^[0-9]+$' AND CAST(v AS INT) > 5
SELECT count(*) FROM (SELECT id % 7 AS b, id FROM range(20000)) WHERE b + 0 <> 0 AND 100 / b > 20
SELECT count(*) FROM (SELECT id % 7 AS b, id FROM range(20000)) WHERE b = 0 OR 100 / b > 20
@SELECT id FROM t WHERE x

-- Arrays, maps, structs and JSON
SELECT array(1, 2)[2]
SELECT element_at(array(1), 0)
SELECT map(1, 2)['1'], map('1', 2)[1], map(1, 2)[1.5], zip_with(array(1), array('a'), (x, y) -> (y, x))
SELECT map('a', 1, 'a', 2)
SELECT array(), array(NULL), array(1, 2.5), size(NULL), size(array()), map('a', 1)['b'], map(1, 'x')[1L], element_at(map('a', 1), 'z'), get(array(1), 5), map('a', 1).a, map()
SELECT array(1, NULL) = array(1, NULL), array(1, 2) < array(1, 3), array(NULL) < array(1), struct(1, 'a') = struct(1, 'a'), sort_array(array(2, NULL, 1)), array_sort(array(2, NULL, 1)), array(1) || array(2)
SELECT array(struct(1 AS a), struct(2 AS a)).a, named_struct('a', struct(1 AS b)).a.b, struct(1, 'x'), struct(1 AS a)['a'], sequence(5, 1), sequence(1, 10, 4), sequence(DATE'2026-01-31', DATE'2026-04-30', INTERVAL 1 MONTH)
SELECT filter(array(1, 2, NULL), x -> x > 1), transform(array(5, 6), (x, i) -> x + i), exists(array(1, NULL), x -> x > 1), forall(array(), x -> false), aggregate(array(1, 2), 0D, (a, x) -> a + x, a -> a / 2), transform(array(array(1)), x -> transform(x, y -> y + size(x))), array_sort(array(1, 3, 2), (l, r) -> r - l)
@SELECT transform(array(1, 2), v -> v + x), aggregate(sequence(1, id), 0, (a, v) -> a + v * id), struct(*), struct(id, x + 1, CAST(k AS STRING)), map(id, k) FROM t ORDER BY id
@SELECT k, transform(collect_list(id), v -> v + max(id)), size(collect_set(x)) FROM t GROUP BY k ORDER BY k
@SELECT exists(array(7), v -> v = x) AS hit, count(*) FROM t GROUP BY 1 ORDER BY 1
SELECT get_json_object('{"a":{"b":[1,2.50,"x"]}}', '$.a.b'), get_json_object('{"a":[{"b":"x"},{"b":"y"}]}', '$.a[*].b'), get_json_object('{"a":[{"b":"x"}]}', '$.a[*].b'), get_json_object('{"a":null}', '$.a'), get_json_object('[null]', '$[0]'), get_json_object('{a', '$.a'), get_json_object("{'a':1e2}", "$['a']")
SELECT from_json('{"a":"x","b":2}', 'a INT, b STRING'), from_json('{', 'a INT'), from_json('[1,"x"]', 'ARRAY<INT>'), from_json('{"A":1}', 'a INT'), from_json('{"a":{"b": 1.50}}', 'a STRING'), from_json('{"a":1}', 'MAP<STRING,INT>'), from_json('{"a":1.5}', 'a INT'), from_json('null', 'a INT'), from_json('{"a":1, "b":', 'a INT, b INT'), from_json('{"a":[1,"x"],"b":1}', 'a ARRAY<INT>, b INT'), from_json('{"a":{"x":"q","y":1}}', 'a STRUCT<x:INT,y:INT>')
SELECT to_json(named_struct('a', 1.50, 'b', NULL, 'c', array(1D, NULL), 'd', DATE'2026-01-01', 'e', TIMESTAMP'2026-01-01 00:00:00.123456', 'f', map('k', NULL), 'g', 'é"\n\u001f'))

-- Queries
@SELECT id, x FROM t ORDER BY x DESC, id
@SELECT id FROM t ORDER BY x NULLS LAST, -id LIMIT 3 OFFSET 1
@SELECT -id AS id FROM t ORDER BY id
@SELECT k, x FROM t ORDER BY ALL DESC
@SELECT id FROM t ORDER BY array(x, id), 'c'
@SELECT DISTINCT k FROM t ORDER BY length(k), k
@SELECT DISTINCT k FROM t ORDER BY id
@SELECT k, x FROM t GROUP BY k
@SELECT upper(k) AS u, count(*) AS n FROM t GROUP BY u HAVING n > 1 ORDER BY sum(x)
@SELECT k, sum(x) AS x FROM t GROUP BY ALL HAVING x > 0 ORDER BY x
@SELECT x % 2 AS x, count(*) FROM t GROUP BY x HAVING x > 1 ORDER BY 1, 2
@SELECT 1, 'a', CASE WHEN x > 7 THEN 'hi' END, count(*) FROM t GROUP BY 1, 2, 3
@SELECT k, x, grouping(k), grouping_id(), count(*) FROM t GROUP BY CUBE (k, x)
@SELECT k, x, count(*), max(k) FROM t GROUP BY GROUPING SETS ((k), (k, x), ())
@SELECT CASE WHEN x > 7 THEN 'hi' ELSE 'lo' END AS c, count(*) FROM t GROUP BY ROLLUP (c)
@SELECT k, count(*) FROM t WHERE false GROUP BY ROLLUP (k)
@SELECT count(*), sum(x), avg(x), max(k), collect_list(x), typeof(sum(x)) FROM t WHERE false
@SELECT count(DISTINCT x), count(DISTINCT k, x), sum(DISTINCT x), count_if(x > 0), sum(x) FILTER (WHERE k = 'a'), avg(x * 1.5), avg(DISTINCT x), first(x), last(k, true), any_value(id), bool_and(x > 0), max(struct(x, id)), min(d) FROM t
@SELECT stddev(x), var_pop(x), corr(id, x), skewness(x), kurtosis(x), percentile_approx(x, 0.5), percentile(x, array(0.25, 1)), approx_count_distinct(x), mode(x), percentile_disc(0.5) WITHIN GROUP (ORDER BY x), mode() WITHIN GROUP (ORDER BY x) FROM t
@SELECT listagg(id) WITHIN GROUP (ORDER BY x, id) FROM t
@SELECT string_agg(DISTINCT k, '|'), array_join(sort_array(array_agg(DISTINCT k)), ',') FROM t
@SELECT id, sum(x) OVER (ORDER BY x), avg(x) OVER (PARTITION BY k), count(*) OVER (), rank() OVER (ORDER BY x DESC), last(x) OVER (ORDER BY id), last_value(x) IGNORE NULLS OVER (ORDER BY id), lead(x, 2) OVER w, lag(x) IGNORE NULLS OVER w, nth_value(x, 2) OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id
@SELECT id, sum(x) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER (ORDER BY x RANGE BETWEEN 3 PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY d RANGE BETWEEN INTERVAL 40 DAYS PRECEDING AND CURRENT ROW), collect_list(x) OVER (ORDER BY id), avg(x * 1.0) OVER (ORDER BY id ROWS 1 PRECEDING), median(x) OVER (PARTITION BY k), max_by(id, x) OVER (PARTITION BY k) FROM t ORDER BY id
@SELECT k, sum(x), sum(sum(x)) OVER (), row_number() OVER (ORDER BY sum(x)), count(*) / sum(count(*)) OVER () FROM t GROUP BY k ORDER BY k
@SELECT count(DISTINCT x) OVER () FROM t
@SELECT id + 1 AS a, a * 2 AS b FROM t ORDER BY b
@SELECT * EXCEPT (d, x) FROM t ORDER BY 1
@SELECT * FROM t a JOIN (SELECT id, x AS y FROM t) b USING (id) ORDER BY b.id
@SELECT *, a.x, b.x FROM (SELECT id, x FROM t) a FULL JOIN (SELECT id + 3 AS n, x + 3L AS x FROM t) b USING (x)
@SELECT b.*, k FROM t a NATURAL LEFT JOIN (SELECT 1 AS one, 'a' AS k) b
@SELECT * FROM t a LEFT SEMI JOIN t b ON a.id = b.x - 5
@SELECT a.id, b.id FROM t a, t b RIGHT JOIN t c ON b.id = c.id + 4 WHERE a.id = 1
@SELECT id FROM t a JOIN t b ON a.id = b.id
@SELECT id FROM t WHERE x NOT IN (SELECT x FROM t WHERE id < 3)
@SELECT id, x IN (SELECT id + 4.0 FROM t), id NOT IN (SELECT x FROM t), (SELECT count(*) FROM t b WHERE b.x > a.x), EXISTS (SELECT 1 FROM t b WHERE b.id = a.id + 1) FROM t a ORDER BY id
@SELECT id FROM t WHERE (k, x) IN (SELECT k, max(x) FROM t GROUP BY k)
@SELECT id FROM t WHERE (k, x) NOT IN (SELECT k, x FROM t WHERE id = 2)
@SELECT id FROM t WHERE NOT (id > 0 AND x IN (SELECT 7))
@SELECT (SELECT x FROM t)
@SELECT id, m FROM t a, LATERAL (SELECT max(x) AS m FROM t b WHERE b.id < a.id) ORDER BY id
@SELECT x FROM t UNION SELECT 7.0 UNION ALL SELECT '1' ORDER BY 1
@SELECT x FROM t EXCEPT ALL SELECT 7
@SELECT x FROM t INTERSECT ALL SELECT x FROM t WHERE id > 1
@(SELECT id FROM t ORDER BY id DESC LIMIT 2) UNION ALL (SELECT NULL) ORDER BY id
@SELECT * FROM (SELECT k, x, id % 2 AS odd FROM t) PIVOT (count(*) AS n, sum(x) AS s FOR k IN ('a' AS first, 'b', NULL, 'z')) ORDER BY odd
@SELECT * FROM (SELECT k, x, id FROM t) PIVOT (max(string(id)) FOR (k, x) IN (('a', 7), ('b', -3) AS b))
@SELECT * FROM (SELECT k, id, x FROM t) UNPIVOT (v FOR name IN (id, x AS ex))
@SELECT id, v FROM t LATERAL VIEW explode(array(x, id)) e AS v WHERE id < 3
@SELECT id, e.* FROM t LATERAL VIEW OUTER posexplode(filter(array(x), v -> v > 7)) e
@SELECT id, explode(map(id, k, 0, 'z')) FROM t WHERE id < 3
@SELECT k, explode(collect_list(id)) AS one FROM t GROUP BY k ORDER BY one DESC
@SELECT id, col FROM t, LATERAL explode(sequence(1, id)) WHERE id < 3
SELECT * FROM explode(array(1, 2)), inline(array(struct(1 AS a, 'x' AS b))), range(2, 7, 3) r
SELECT explode_outer(array()), 1
SELECT stack(2, 1, 'a', 2) AS (n, s)
SELECT json_tuple('{"a":1,"b":{"c":"x"}}', 'a', 'b', 'z')
@FROM t |> WHERE x > 0 |> EXTEND x * 2 AS y |> SET x = -x |> DROP d |> ORDER BY x, t.id |> LIMIT 2
@FROM t |> AGGREGATE sum(x) AS s, count(*) GROUP BY k |> AS g |> JOIN t USING (k) |> SELECT g.s, id |> UNION ALL SELECT 1, 1
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100) SELECT * FROM r WHERE n > 98
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 101) SELECT max(n) FROM r
WITH RECURSIVE e(a, b) AS (VALUES (1, 2), (2, 3), (1, 4)), p AS (SELECT 1 AS n, '1' AS path UNION ALL SELECT b, concat(path, '>', b) FROM p JOIN e ON a = n) SELECT * FROM p
WITH a AS (SELECT 1 AS v), b AS (WITH a AS (SELECT 2 AS v) SELECT v FROM a) SELECT a.v, b.v FROM a, b
VALUES (1, 'a'), (2.5, NULL)
SELECT s.*, s.a FROM (SELECT named_struct('a', 1, 'b', 'x') AS s)
SELECT 1 AS a, 2 AS A, 3 AS `b c` WHERE true
SELECT 1 HAVING count(*) > 0

-- Reports, time windows, named arguments and variants
%SELECT date_trunc('month', ts) AS m, sum(amount), count(DISTINCT customer) FROM o GROUP BY 1 ORDER BY 1
%SELECT customer, round(100.0 * sum(amount) / sum(sum(amount)) OVER (), 2) AS pct FROM o GROUP BY customer
%SELECT round(100.0 * count_if(status = 'paid') / count(*), 1), avg(qty), avg(amount), sum(qty * amount), sum(price * amount) FROM o
%SELECT avg(CASE WHEN status ILIKE 'paid' THEN 1.0 ELSE 0 END), sum(CASE WHEN amount > 100 THEN amount ELSE 0 END) FROM o
%SELECT id, amount / nullif(qty, 0), qty / 4, amount % 7, amount * 1.075, -amount FROM o
%SELECT id, amount / qty FROM o
%SELECT id, (amount - lag(amount) OVER (ORDER BY id)) / lag(amount) OVER (ORDER BY id) * 100 FROM o
%SELECT id, avg(amount) OVER (ORDER BY id ROWS 2 PRECEDING), sum(qty) OVER (ORDER BY ts RANGE BETWEEN INTERVAL 7 DAYS PRECEDING AND CURRENT ROW) FROM o
%SELECT window(ts, '1 hour').start AS s, count(*) FROM o GROUP BY window(ts, '1 hour')
%SELECT window.start, window.end, sum(amount) FROM o GROUP BY window(ts, '30 minutes')
%SELECT window, count(*) FROM o GROUP BY window(ts, '1 week')
%SELECT window(ts, '1 day') AS w, count(*) FROM o GROUP BY w
%SELECT window(ts, '1 day') AS w, count(*) FROM o GROUP BY 1
%SELECT window(ts, '1 day'), status, count(*) FROM o GROUP BY ALL
%SELECT id, window(ts, '10 minutes', '5 minutes') FROM o
%SELECT window.start, count(*) FROM o GROUP BY window(ts, '1 day', '1 day', '6 hours') ORDER BY window.start
%SELECT window.start, count(*) FROM o GROUP BY window(ts, '1 hour', '20 minutes', '-5 minutes')
%SELECT id, window(ts, '1 month') FROM o
%SELECT id, window(ts, '1 day'), window(ts, '2 days') FROM o
@SELECT id, window(d, '7 days') FROM t
%SELECT window(cast(ts AS TIMESTAMP_NTZ), '15 minutes') w FROM o
%SELECT window(ts, '10 minutes', '20 minutes') w FROM o
%SELECT window(ts, '5 minutes', '5 minutes', '5 minutes') w FROM o
%SELECT mask(customer, lowerChar => '*', digitChar => NULL) FROM o
SELECT mask(str => 'Ab1-', otherChar => '#')
SELECT * FROM explode(collection => array(1, 2))
SELECT * FROM inline(input => array(struct(1, 'a')))
SELECT * FROM posexplode_outer(collection => array(5))
SELECT upper(str => 'a')
SELECT mask('Ab', str => 'x')
%SELECT id, parse_json(raw):n::int, parse_json(raw):s::string, parse_json(raw):a.b[1]::double FROM o
%SELECT id, variant_get(parse_json(raw), '$.a.b[0]', 'int'), try_variant_get(parse_json(raw), '$.s', 'int'), variant_get(parse_json(raw), '$.a', 'string') FROM o
%SELECT id, to_json(parse_json(raw)), is_variant_null(variant_get(parse_json(raw), '$.s')), cast(parse_json(raw) AS STRING) FROM o
SELECT try_parse_json('{bad') IS NULL, parse_json('1.50')::string, parse_json('"a"')::string, parse_json('null')::string, parse_json('1e2')::string, parse_json('{"b":1,"a":2}')::string
SELECT parse_json('1.9')::int, parse_json('"12"')::int, parse_json('true')::int, parse_json('"2026-01-02"')::date, parse_json('1')::boolean, parse_json('[1,"2"]')::array<int>, parse_json('{"a":1}')::struct<a:int,b:string>, parse_json('{"a":1}')::map<string,string>
SELECT parse_json('{"a":1,"a":2}')::string
SELECT key, value::string FROM variant_explode(parse_json('{"a":1,"b":"x"}'))
%SELECT id, get_json_object(raw, '$.a.b[2]'), from_json(raw, 'n INT, s STRING').n, json_tuple(raw, 'n', 'ok') FROM o
%SELECT format_string('%,.2f', amount), printf('%8.1f|%-8s|%05d', amount, status, qty) FROM o WHERE id < 3
SELECT format_string('%,.2f', 1234567.895), format_string('%.0f', 2.5), format_string('%s', 1.50), format_string('%.1f%%', 12.34)
SELECT format_string('%d', 1.5)
SELECT format_string('%.2f', 1)
%SELECT concat('$', format_number(amount, 2)), format_number(price, '#,##0.0%'), to_char(amount, '$9,999.99') FROM o
SELECT format_number(0.256, '0.0%'), format_number(1234.5, '#,###.##'), format_number(12, '000')
SELECT current_catalog() IS NOT NULL, current_schema() = current_database(), typeof(current_catalog())
SELECT rand(42), rand(0), random(7), randn(42)
@SELECT id FROM t ORDER BY rand(42) LIMIT 2
@SELECT id, rand(1) FROM t
SELECT rand(NULL), rand(-1), rand(5000000000)
@SELECT count(*) FROM (SELECT * FROM t ORDER BY rand(1) LIMIT 3)
@SELECT count(DISTINCT monotonically_increasing_id()) FROM t
SELECT xxhash64('a'), xxhash64(1, 2L, 1.5D, 'Spark is a longer text than thirty-two bytes', array(1), DATE'2026-01-01', NULL, 1.5)
%SELECT date_format(ts, 'yyyy-MM'), date_format(ts, 'EEEE'), date_format(ts, 'MMM d, yyyy h:mm a'), date_format(ts, "yyyy-'Q'Q"), date_format(ts, 'D') FROM o
%SELECT date_format(ts, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"), date_format(ts, 'yy/M/d z'), date_format(ts, 'QQQ'), date_format(ts, 'MMMM'), date_format(ts, 'Z') FROM o
%SELECT date_format(ts, 'YYYY-ww') FROM o
%SELECT date_format(ts, '%Y-%m') FROM o
%SELECT date_format(ts, 'u') FROM o
SELECT to_date('03/04/2026', 'MM/dd/yyyy'), to_date('4-Mar-26', 'd-MMM-yy'), to_date('20260304', 'yyyyMMdd'), to_timestamp('2026-03-04 1:05 PM', 'yyyy-MM-dd h:mm a'), to_date('March 2026', 'MMMM yyyy')
SELECT to_timestamp('2026-03-04T10:00:00+02:00', "yyyy-MM-dd'T'HH:mm:ssXXX"), to_timestamp('2026-03-04T10:00:00.12Z'), to_date('2026-3', 'yyyy-M'), to_date('2026-065', 'yyyy-DDD')
SELECT to_date('2026-02-30')
SELECT try_to_date('2026-02-30'), try_to_timestamp('x', 'yyyy'), try_cast('2026-13-01' AS DATE)
%SELECT ts::date, hour(ts), extract(DOW FROM ts), extract(WEEK FROM ts), date_part('SECONDS', ts), unix_timestamp(ts), last_day(ts), ts - INTERVAL 30 DAYS FROM o
%SELECT extract(EPOCH FROM ts) FROM o
%SELECT datediff(DAY, ts, TIMESTAMP'2026-03-01'), datediff(MONTH, ts, '2026-03-01'), timestampdiff(MINUTE, ts, DATE'2026-03-01'), datediff('2026-03-01', ts), months_between('2026-03-01', ts) FROM o
%SELECT max(ts) - min(ts), CAST(max(ts) - min(ts) AS BIGINT), (max(ts) - min(ts)) / 2, extract(DAY FROM max(ts) - min(ts)) FROM o
%SELECT (max(ts) - min(ts)) / INTERVAL 1 HOUR FROM o
%SELECT id FROM o WHERE ts >= '2026-01-01' AND ts < DATE'2026-02-01' + INTERVAL '1' MONTH - INTERVAL 1 DAY
%SELECT id FROM o WHERE ts > current_date() - 36500 AND ts::date <= date_sub(add_months(current_date, 1200), 1) AND year(ts) IN ('2026')
@SELECT d + INTERVAL '1 month 2 days', d - INTERVAL 1 YEAR 1 DAY FROM t
%SELECT ts + INTERVAL '1 year 2 hours' FROM o
@SELECT d + x * INTERVAL 1 DAY, dateadd(MONTH, -1, d), date_add(d, x), d - DATE'2026-01-01', trunc(d, 'week'), trunc(d, 'Q'), date_trunc('week', d) FROM t
@SELECT d + make_interval(0, 1), make_date(year(d), 1, 1), dayofweek(d) IN (1, 7), concat(year(d), '-Q', quarter(d)), next_day(d, 'Mon') FROM t
@SELECT avg(d - DATE'2026-01-01'), avg(datediff(d, '2026-01-01')), percentile(datediff(d, '2026-01-01'), 0.9) FROM t
@SELECT median(d) FROM t
@SELECT d - DATE'2026-01-01' > 30 FROM t
@SELECT CAST(d - DATE'2026-01-01' AS INT), d - DATE'2026-01-01' > INTERVAL 30 DAYS FROM t
SELECT explode(sequence(DATE'2026-01-01', DATE'2026-04-01', INTERVAL 1 MONTH)) AS m
SELECT explode(sequence(TIMESTAMP'2026-01-01', TIMESTAMP'2026-01-01 02:00:00', INTERVAL 1 HOUR))
SELECT sequence(to_date('2026-01-01'), to_date('2026-01-03')), sequence(5, 1, -2), sequence(DATE'2026-01-01', DATE'2026-01-15', INTERVAL '1 week')
%SELECT from_utc_timestamp(ts, 'America/Los_Angeles'), convert_timezone('UTC', 'Asia/Kolkata', ts), to_utc_timestamp(ts, 'EST'), from_utc_timestamp(ts, '+05:30') FROM o
SELECT from_unixtime(1772323200), from_unixtime(1772323200000 / 1000, 'yyyy-MM-dd'), timestamp_millis(1772323200123), to_timestamp(1772323200), CAST(1.5 AS TIMESTAMP)
SELECT CAST('today' AS DATE) = current_date, DATE'epoch'
SELECT make_timestamp_ltz(2026, 13, 1, 0, 0, 0)
%SELECT split(customer, ' ')[0], split_part(customer, ' ', -1), initcap(customer), substring_index(customer, ' ', 1), left(customer, 1) || '.', regexp_replace(customer, '[^a-zA-Z]', '') FROM o
%SELECT split(customer, ' ')[1] FROM o
%SELECT try_element_at(split(customer, ' '), 2), get(split(customer, ' '), 1), lpad(id, 5, '0'), substring(customer FROM 2 FOR 3), position('e' IN customer), customer LIKE '%o_' FROM o
%SELECT id FROM o WHERE lower(status) LIKE ANY ('p%', 'o%') AND customer NOT RLIKE '^\\d+$' AND customer REGEXP '(?i)^[a-z]'
%SELECT customer FROM o ORDER BY customer
SELECT regexp_extract('a@b.co', '@(.+)$', 1), regexp_extract_all('a1b22', '\\d+', 0), regexp_replace('555-123', '\\D', ''), regexp_replace('aB', '(?<=[a-z])(?=[A-Z])', '_'), regexp_count('a b', '\\w+'), 'é' RLIKE '\\w', 'é' RLIKE '\\p{L}'
SELECT regexp_extract('abc', '\\d+')
SELECT regexp_extract('abc12', '\d+', 0), split('a.b', '.'), split('a|b', '|'), split('a.b', '\\.'), split('abc', ''), split('a  b', '\\s+')
SELECT quote("it's")
SELECT parse_url('https://x.io/p?a=1&b=2', 'QUERY', 'b'), url_decode('a%20b+c'), base64('hi'), CAST(unbase64('aGk=') AS STRING), md5(1), sha2('a', 256)
SELECT md5(concat_ws('|', 1, NULL, 'a', 1.50, DATE'2026-01-01')), sha2(CAST(1 AS STRING), 0), hex(255), ascii('é'), char_length('😀')
SELECT 'a' 'b', 'it''s', "x\"y", 'a' || 1 || NULL, concat(1, 2.0, true), trim(BOTH '0' FROM '00100'), replace('aaa', 'a'), contains('ab', ''), 'a' < 'B'
SELECT '1' + 1, '1.5' * 2.0, '3' / '2'
SELECT '1' + 1, '1.5' * 2.0, 1 = '1', 1.0 = '1.00', '2026-01-01' < DATE'2026-01-02', true = 'true'
SELECT CAST('$1,234.50' AS DOUBLE)
SELECT to_number('$1,234.50', '$9,999.99'), try_cast(replace('1,234', ',', '') AS INT), CAST('1e3' AS DECIMAL(6,1)), CAST(0.1 + 0.2 AS DOUBLE), 0.1D + 0.2D
SELECT CAST('abcdef' AS VARCHAR(3)), CAST('a' AS CHAR(3)) || '|', CAST(1e7 AS STRING), CAST(123456789.0D AS STRING), CAST(0.0001D AS STRING), CAST(1/3 AS DECIMAL(5,4)), CAST(1.1F AS DOUBLE)
SELECT CAST(1234.5 AS DECIMAL(4,2))
SELECT 7 div 2, 7 / 2, 7.0 / 2, 1e0 / 3, 10 % 3.5, pow(2, 10), 5 ^ 1, round(2.675D, 2), bround(2.5), round(15, -1), floor(-1.5), ceil(1234, -2), sign(-2.5), log(2, 8), exp(1)
SELECT round(1 / 3 * 100, 2), round(22 / 7), CAST(1 AS DECIMAL(38,18)) / 3, 1.00 / 3.00 * 3, CAST(1 AS DECIMAL(38,10)) * CAST(1.5 AS DECIMAL(38,10))
SELECT 1 / 0
SELECT 1.0 % 0
SELECT sqrt(-1), try_divide(1.0, 0), width_bucket(5.3, 0, 10, 5), greatest(1, 2.5, NULL), nvl2(NULL, 1, 2.5), coalesce(NULL, '1', 2), if(NULL, 1, 0), nullif(0.0, 0)
SELECT trunc(12.345, 1)
%SELECT percentile_approx(amount, 0.5), percentile_approx(qty, array(0.25, 0.75)), percentile_cont(0.9) WITHIN GROUP (ORDER BY amount), median(amount), mode(status), stddev(amount), corr(qty, price) FROM o
%SELECT id, percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) OVER (PARTITION BY status), median(qty) OVER () FROM o
%SELECT max_by(customer, amount), min_by(id, ts), any_value(status) IS NOT NULL, bool_or(qty > 5), count(*) FILTER (WHERE amount < 0), sum(DISTINCT qty), count(DISTINCT customer, status) FROM o
%SELECT max_by(id, amount, 2) FROM o
%SELECT array_agg(id) WITHIN GROUP (ORDER BY amount) FROM o
%SELECT transform(array_sort(collect_list(struct(ts, id))), s -> s.id), map_from_entries(collect_list(struct(id, status))), max(struct(amount, id)).id FROM o
%SELECT sum(status) FROM o
%SELECT sum(qty > 1) FROM o
%SELECT sum(int(qty > 1)), avg((qty > 1)::int), max(qty > 1), sum(NULL), count(NULL), avg('2') FROM o
%SELECT coalesce(status, 'all'), grouping(status), sum(amount) FROM o GROUP BY ROLLUP (status)
%SELECT status, year(ts) y, count(*), grouping_id() FROM o GROUP BY GROUPING SETS ((status, year(ts)), (status), ()) ORDER BY 4, 1, 2, 3
%SELECT upper(status) s, count(*) n FROM o GROUP BY s HAVING n > 1 ORDER BY n DESC
%SELECT upper(status) AS status, count(*) FROM o GROUP BY status
%SELECT CASE WHEN amount < 100 THEN 'small' WHEN amount < 1000 THEN 'medium' ELSE 'large' END b, count(*) FROM o GROUP BY 1 ORDER BY CASE b WHEN 'small' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END
%SELECT floor(amount / 100) * 100 AS bucket, count(*) FROM o GROUP BY floor(amount / 100) ORDER BY min(amount)
%SELECT year(ts) * 100 + month(ts), count(*) FROM o GROUP BY year(ts), month(ts)
%SELECT date_format(date_trunc('month', ts), 'yyyy-MM') m, sum(amount) r, r - lag(r) OVER (ORDER BY date_trunc('month', ts)) FROM o GROUP BY date_trunc('month', ts)
%SELECT status, sum(amount) total, total / count(*) mean, rank() OVER (ORDER BY sum(amount) DESC) FROM o GROUP BY ALL
%SELECT status, count(*) / (SELECT count(*) FROM o) FROM o GROUP BY ALL
%SELECT 'x' label, status, 1 one, count(*) FROM o GROUP BY ALL
%SELECT customer, amount FROM o GROUP BY customer
%SELECT count(*) FROM o HAVING count(*) > 9
%SELECT DISTINCT status, count(*) OVER (PARTITION BY status) FROM o ORDER BY 2 DESC, 1 NULLS LAST
%SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY customer ORDER BY ts DESC) rn FROM o) WHERE rn = 1
%SELECT id, last(amount, true) OVER (ORDER BY id), last_value(amount) IGNORE NULLS OVER w, first(customer) OVER w, nth_value(id, 2) OVER w, lead(amount) IGNORE NULLS OVER w FROM o WINDOW w AS (ORDER BY id)
%SELECT id, ntile(2) OVER (ORDER BY id), percent_rank() OVER (ORDER BY qty), cume_dist() OVER (ORDER BY qty DESC), sum(amount) OVER (ORDER BY status), collect_list(id) OVER (ORDER BY id) FROM o
%SELECT id, row_number() OVER (ORDER BY (SELECT NULL), id), count(*) OVER (PARTITION BY 1), sum(qty) OVER (ORDER BY 1) FROM o
%SELECT id, stddev(price) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), (price - avg(price) OVER ()) / stddev_pop(price) OVER () FROM o
%SELECT id, count(*) FILTER (WHERE qty > 0) OVER (ORDER BY id) FROM o
%SELECT id, lag(amount, -1) OVER (ORDER BY id), lag(status, 1, 'none') OVER (ORDER BY id), lag(qty, 1, 0.5) OVER (ORDER BY id) FROM o
%SELECT id, sum(CASE WHEN ts - prev > INTERVAL 30 MINUTES OR prev IS NULL THEN 1 ELSE 0 END) OVER (ORDER BY ts, id) FROM (SELECT *, lag(ts) OVER (ORDER BY ts) prev FROM o)
%SELECT id, tag FROM o LATERAL VIEW OUTER explode(tags) t AS tag
%SELECT tag, count(*) FROM o, LATERAL explode(tags) AS t(tag) GROUP BY tag
%SELECT id, t.* FROM o LEFT JOIN LATERAL posexplode(tags) t ON true
%SELECT explode(collect_list(id)) FROM o
%SELECT id, size(tags), array_contains(tags, 'web'), try_element_at(tags, 1), exists(tags, x -> x LIKE 'w%'), array_size(tags), concat_ws(',', tags), tags IS NULL FROM o
%SELECT id, tags[0] FROM o
%SELECT tags, count(*) FROM o GROUP BY tags
%SELECT id, filter(tags, x -> x <> status), transform(tags, (x, i) -> concat(id, x, i)), aggregate(tags, 0, (a, x) -> a + coalesce(length(x), qty)) FROM o
SELECT aggregate(array(1.5, 2.5), 0, (a, x) -> a + x)
SELECT aggregate(array(1.5, 2.5), 0D, (a, x) -> a + x), reduce(array(1, 2), CAST(0 AS BIGINT), (a, x) -> a + x, a -> a / 2)
SELECT map('a', 1)['b'], map_keys(map(1, 2)), str_to_map('a=1&b=2', '&', '=')['b'], element_at(map('a', 1), 'a'), named_struct('a', 1).a, array(1, 2) = array(1, 2), array(1, 2.5), array(), map()
SELECT s.*, s.a FROM (SELECT named_struct('a', 1, 'b', array(named_struct('c', 2))) s)
%SELECT * EXCEPT (raw, tags) FROM o ORDER BY ALL LIMIT 2 OFFSET 1
%SELECT to_json(struct(id, amount, ts, tags)), CAST(struct(id, amount) AS STRING), CAST(tags AS STRING) FROM o
%SELECT * FROM (SELECT customer, status, amount FROM o) PIVOT (sum(amount) FOR status IN ('paid', 'open' AS pending))
%SELECT * FROM (SELECT year(ts) y, month(ts) m, qty FROM o) PIVOT (sum(qty) q, count(*) n FOR m IN (1 jan, 2 feb))
%SELECT * FROM (SELECT id, qty, price FROM o) UNPIVOT (v FOR measure IN (qty, price))
%SELECT id, stack(2, 'qty', double(qty), 'price', price) AS (k, v) FROM o
%SELECT id FROM o a WHERE amount > (SELECT avg(amount) FROM o b WHERE lower(b.status) = lower(a.status))
%SELECT id, (SELECT count(*) FROM o b WHERE b.ts < a.ts), (SELECT max(id) FROM o b WHERE b.customer = a.customer) FROM o a
%SELECT id, (SELECT b.id FROM o b WHERE b.customer = a.customer ORDER BY ts DESC LIMIT 1) FROM o a
%SELECT id FROM o WHERE qty NOT IN (SELECT qty FROM o WHERE id > 3)
%SELECT id FROM o WHERE (customer, ts) IN (SELECT customer, max(ts) FROM o GROUP BY 1)
%SELECT id FROM o WHERE (id, status) IN ((1, 'paid'), (3, 'open'))
%SELECT id, (qty, status) = (2, 'paid'), (qty, id) > (1, 1) FROM o
%SELECT id FROM o a WHERE NOT EXISTS (SELECT 1 FROM o b WHERE b.customer = a.customer AND b.id > a.id)
%SELECT id FROM o WHERE amount > ALL (SELECT qty FROM o)
%SELECT a.id, b.id FROM o a FULL JOIN o b ON a.qty = b.id AND b.amount > 0
%SELECT a.id, b.id FROM o a LEFT JOIN o b ON a.customer <=> b.customer AND b.ts BETWEEN a.ts - INTERVAL 60 DAYS AND a.ts
%SELECT a.id FROM o a LEFT ANTI JOIN o b ON a.id = b.qty
%SELECT a.id, b.id FROM o a LEFT JOIN o b ON b.id = (SELECT max(id) FROM o c WHERE c.customer = a.customer)
%SELECT a.id, l.* FROM o a, LATERAL (SELECT sum(amount) s FROM o b WHERE b.id <= a.id) l
%SELECT /*+ BROADCAST(b) */ count(*) FROM o a JOIN o b USING (status)
%SELECT status, amount FROM o UNION ALL SELECT 'total', sum(amount) FROM o ORDER BY 2 DESC LIMIT 3
%SELECT id FROM o UNION SELECT '7'
%SELECT qty FROM o EXCEPT ALL SELECT id FROM o
%SELECT id FROM o MINUS SELECT qty FROM o
%SELECT 'rows' m, CAST(count(*) AS STRING) v FROM o UNION ALL SELECT 'last', max(ts) FROM o
%FROM o |> WHERE qty > 0 |> EXTEND amount * qty AS total |> AGGREGATE sum(total) AS s GROUP BY lower(status) AS st |> ORDER BY s
WITH RECURSIVE c(d) AS (SELECT DATE'2026-01-01' UNION ALL SELECT d + 1 FROM c WHERE d < '2026-01-04') SELECT * FROM c
WITH RECURSIVE c(n, p) AS (SELECT 1, '1' UNION ALL SELECT n + 1, p || '>' || (n + 1) FROM c WHERE n < 4) SELECT * FROM c
%SELECT count(*), count(customer), count(*) - count(amount), min(length(customer)), approx_count_distinct(status), count(o.*) FROM o
%SELECT id FROM o ORDER BY amount DESC NULLS FIRST, id LIMIT 1 + 1
%SELECT id AS `Order Id`, amount AS `total $` FROM o ORDER BY `total $`
%SELECT "id" FROM o WHERE status = "paid"
%SELECT IDENTIFIER('id') FROM o
%SELECT id FROM o WHERE qty
%SELECT id FROM o WHERE id IN (1, '2', 3.0) AND amount BETWEEN '1' AND 2000 AND status IS DISTINCT FROM 'x' AND (qty > 1) IS NOT FALSE
%SELECT decode(status, 'paid', 1, 'open', 2, 0), elt(id, 'a', 'b', 'c', 'd', 'e'), nvl(amount, 0), ifnull(ts, '2000-01-01'), coalesce(qty, price), zeroifnull(amount) FROM o
%SELECT coalesce(qty, 'n/a') FROM o
%SELECT CASE WHEN qty = 0 THEN NULL ELSE amount / qty END, if(qty <> 0, 10 div qty, -1), qty <> 0 AND 10 / qty > 1 FROM o
%SELECT id FROM o WHERE qty <> 0 AND 10 / qty > 1
%SELECT sum(amount / qty) FILTER (WHERE qty > 0), sum(10 / qty) FILTER (WHERE qty > 0) FROM o
%SELECT coalesce(id, 1 / 0), CASE WHEN id > 0 THEN 1 ELSE int('x') END FROM o
%SELECT id FROM o WHERE status RLIKE '^[0-9]+$' AND CAST(status AS INT) > 0
%SELECT CASE WHEN qty > 0 THEN 10 / qty END, CASE WHEN qty > 1 THEN 10 / qty END FROM o
%SELECT regr_slope(price, qty), covar_samp(price, qty), skewness(price), var_pop(amount), exp(avg(ln(qty))), bit_or(qty) FROM o
%SELECT typeof(amount * qty), typeof(amount / 3), typeof(ts - ts), typeof(tags), typeof(sum(amount) OVER ()) FROM o LIMIT 1
SELECT * FROM range(3) r JOIN (VALUES (1, 'a'), (2, 'b')) v(id, n) USING (id)
SELECT array_sort(array(3, NULL, 1)), sort_array(array('b', NULL), false), slice(array(1, 2, 3), -2, 2), array_position(array(1), 2), flatten(array(array(1), NULL)), array_distinct(array(NULL, NULL, 1)), array_max(array()), arrays_zip(array(1), array('a', 'b'))
SELECT array_contains(array(1, 2), '1')
SELECT array_contains(array(1, 2), 1.0), array_contains(array('a', NULL), 'b'), 1 IN (NULL, 2), NULL AND false, NULL <=> NULL, concat(array(1), array(2.5)), array(1) || array(2)
SELECT CAST('1 2' AS INT)
SELECT INTERVAL 1 YEAR / INTERVAL 1 MONTH
SELECT '2026-01-31' + INTERVAL 1 MONTH
SELECT '2026-01-31' - INTERVAL 1 DAY, date_add('2026-01-31', 1), datediff('2026-03-01 23:00:00', '2026-02-28'), date('2026-01-31T10:00'), substr(DATE'2026-01-31', 1, 7), DATE'2026-01-31' LIKE '2026%'
SELECT date_add(DATE'2026-01-31', 1L)
SELECT date_add(DATE'2026-01-31', 1.5)
SELECT like('a', 'A'), ilike('a', 'A'), 'a%' LIKE 'a!%' ESCAPE '!', 'a_b' LIKE 'a\\_b', 'a\nb' LIKE 'a%b', startswith(NULL, 'a'), not(true), isnull(1)
SELECT json_array_length('[1,2]'), json_object_keys('{"a":1}'), get_json_object('[{"a":1},{"a":2}]', '$[*].a'), from_json('[{"a":1}]', 'array<struct<a:int>>'), from_json('{"a":"b"}', 'map<string,string>')
SELECT inline(from_json('[{"a":1,"t":"2026-01-02T03:04:05Z"}]', 'array<struct<a:bigint,t:timestamp>>'))

-- Guards, and mistakes that both must reject
SELECT timestampdiff(MONTH, TIMESTAMP'2026-03-01', TIMESTAMP'2025-12-31 12:00:00'), timestampdiff(MONTH, TIMESTAMP'2026-03-31 01:00:00', TIMESTAMP'2026-02-28 12:00:00'), timestampdiff(YEAR, TIMESTAMP'2024-02-29 12:00:00', TIMESTAMP'2025-03-01'), timestampdiff(MONTH, TIMESTAMP'2026-03-01 01:00:00', TIMESTAMP'2026-01-31 12:00:00')
SELECT sha1(1)
SELECT md5(1.5)
SELECT sha2(1, 256)
SELECT md5(DATE'2026-01-01')
SELECT crc32(1)
SELECT base64(1)
SELECT hex(1.5), hex(true)
SELECT md5(NULL), md5('é'), md5(X'00')
%SELECT id, sum(qty) OVER (ORDER BY id) s, s + 1 FROM o
%SELECT id, qty * 2 q, sum(q) OVER () FROM o
%SELECT id, qty * 2 q, rank() OVER (ORDER BY q) FROM o
%SELECT status, count(*) n, rank() OVER (ORDER BY n) FROM o GROUP BY 1
%SELECT qty * 2 q, sum(q) FROM o GROUP BY 1
%SELECT qty * 2 q, q + 1 r, count(*) FROM o GROUP BY 1, 2
%SELECT qty * 2 q, q + 1 r, count(*) FROM o GROUP BY ALL
%SELECT qty * 2 q, q + 1 r, count(*) FROM o GROUP BY q
%SELECT id FROM o ORDER BY row_number() OVER (ORDER BY id DESC)
%SELECT id FROM o ORDER BY (SELECT max(qty) FROM o b WHERE b.id = o.id), id
%SELECT status, (SELECT count(*) FROM o b WHERE b.status = o.status) FROM o GROUP BY status
%SELECT id, (SELECT a.id + 1) FROM o a
%SELECT id, (SELECT max(id) FROM o b WHERE EXISTS (SELECT 1 FROM o c WHERE c.id = a.id)) FROM o a
%SELECT id FROM o a WHERE EXISTS (SELECT 1 FROM o b WHERE b.id = a.qty) OR id IN (SELECT qty FROM o)
%SELECT a.id, b.id FROM o a JOIN o b ON b.id = (SELECT max(id) FROM o)
%SELECT a.id, b.id FROM o a JOIN o b ON b.id = (SELECT max(id) FROM o c WHERE c.customer = a.customer)
%SELECT a.id, b.id FROM o a LEFT JOIN o b ON a.id = b.id AND b.ts = (SELECT max(ts) FROM o)
%SELECT a.id, b.id FROM o a LEFT JOIN o b ON a.id = b.id AND b.id IN (SELECT qty FROM o)
%SELECT sum(CASE WHEN id IN (SELECT qty FROM o) THEN 1 END), count_if(amount > (SELECT avg(amount) FROM o)) FROM o
%SELECT id FROM o WHERE qty = 0 OR 10 / qty > 1
%SELECT id, qty = 0 OR 10 / qty > 1 FROM o
%SELECT id, 10 / qty FROM o WHERE qty > 0
%SELECT * FROM (SELECT id, 10 / qty r FROM o WHERE qty > 0) WHERE r > 1
%SELECT * FROM (SELECT id, int(split(raw, '"n":')[1]) r FROM o WHERE id > 9) WHERE r > 1
%SELECT id FROM o WHERE CASE WHEN qty = 0 THEN false ELSE 10 / qty > 1 END
%SELECT status, sum(amount) / sum(qty) FROM o GROUP BY 1 HAVING sum(qty) > 0
%SELECT status FROM o GROUP BY 1 HAVING sum(qty) > 0 AND sum(amount) / sum(qty) > 1
%SELECT id FROM o WHERE size(tags) > 0 AND tags[0] = 'web'
%SELECT id FROM o WHERE NOT (size(tags) < 1 OR tags[0] <> 'web')
%SELECT id FROM o WHERE lower(upper(concat(status, customer, raw))) LIKE '%paid%' AND 10 / qty > 1
%SELECT avg(10 / qty) FILTER (WHERE qty > 0), collect_list(10 div qty) FILTER (WHERE qty > 0), max(10 % qty) FILTER (WHERE qty > 0) FROM o
%SELECT nvl(id, 10 / qty), nullif(id, 1) FROM o
%SELECT sum(amount) / count(*), sum(qty) / count(*), avg(amount * qty), round(avg(price), 1), CAST(avg(qty) AS INT), ceil(avg(amount)), sum(amount) * 1.0 / 3 FROM o
%SELECT count(*) * 1.0 / sum(count(*)) OVER (), count(*) * 100.0 / (SELECT count(*) FROM o), 100 * count(*) / 7 FROM o GROUP BY status
%SELECT sum(amount), avg(qty), max(ts), count(*), collect_list(id), string_agg(status), stddev(qty), bool_and(true), median(qty) FROM o WHERE false
%SELECT stddev(qty), variance(qty), corr(qty, id), kurtosis(qty), covar_pop(qty, id), regr_r2(qty, id) FROM o WHERE id = 1
%SELECT corr(qty, 1) FROM o
%SELECT min(customer), max(customer), min(tags), first(amount), last(amount), first(ts) IGNORE NULLS, collect_list(status), collect_set(qty > 0) IS NULL FROM o
%SELECT first(id), last(id), collect_list(id) FROM (SELECT * FROM o ORDER BY amount DESC)
%SELECT status, first(id), collect_list(id) FROM (SELECT * FROM o ORDER BY amount DESC) GROUP BY status
%SELECT id, first_value(id) OVER (PARTITION BY status ORDER BY ts DESC), max(qty) OVER (ORDER BY id DESC RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(amount) OVER (ORDER BY amount RANGE BETWEEN 300 PRECEDING AND CURRENT ROW) FROM o
%SELECT id, rank() OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM o
%SELECT id, lag(id) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM o
%SELECT id, row_number() OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) FROM o
%SELECT id, sum(id) OVER (ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM o
%SELECT id, sum(id) OVER (RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM o
%SELECT id, sum(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING) FROM o
%SELECT id, sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM o
%SELECT id, sum(id) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM o
%SELECT id, lag(id, qty) OVER (ORDER BY id), 1 FROM o
%SELECT id, lag(id, 1, qty) OVER (ORDER BY id), 1 FROM o
%SELECT id, ntile(qty) OVER (ORDER BY id) FROM o WHERE qty > 0
%SELECT id, nth_value(id, 0) OVER (ORDER BY id) FROM o
%SELECT id, nth_value(id, id) OVER (ORDER BY id) FROM o
%SELECT id, listagg(status, ',') OVER (ORDER BY id) FROM o
%SELECT id, listagg(status, ',') WITHIN GROUP (ORDER BY id) OVER (PARTITION BY customer) FROM o
%SELECT id, percentile_cont(0.5) WITHIN GROUP (ORDER BY qty) OVER (ORDER BY id) FROM o
%SELECT id, median(qty) OVER (ORDER BY id) FROM o
%SELECT id, percentile(qty, 0.5) OVER (ORDER BY id), percentile_approx(qty, 0.5) OVER (ORDER BY id) FROM o
%SELECT listagg(DISTINCT status, ',') WITHIN GROUP (ORDER BY id) FROM o
%SELECT string_agg(DISTINCT status, ',') WITHIN GROUP (ORDER BY status DESC) FROM o
%SELECT sum(qty) WITHIN GROUP (ORDER BY id) FROM o
%SELECT sum(qty) IGNORE NULLS FROM o
%SELECT percentile(qty, price) FROM o WHERE id = 1
%SELECT percentile(qty, 50) FROM o
%SELECT id, max(ts) OVER (PARTITION BY customer) = ts latest FROM o WHERE rank() OVER (ORDER BY id) = 1
%SELECT customer FROM o WHERE count(*) > 1
%SELECT id x FROM o WHERE x > 1
%SELECT status, count(*) FROM o GROUP BY status, 'a'
%SELECT status, count(*) FROM o GROUP BY CUBE (status, customer) HAVING grouping(status) = 0 AND count(*) > 1
%SELECT upper(status), sum(qty), max(status) FROM o GROUP BY status WITH ROLLUP
%SELECT grouping(status) FROM o GROUP BY status
%SELECT count(*) FROM o GROUP BY GROUPING SETS ((status), (status))
%SELECT DISTINCT * FROM (SELECT status, price * 0 FROM o)
%SELECT price * 0 z, count(*) FROM o GROUP BY 1
%SELECT id, id FROM o ORDER BY id
%SELECT -id id FROM o ORDER BY o.id
%SELECT -id id FROM o ORDER BY id + 0
%SELECT id FROM o ORDER BY -1
%SELECT id FROM o ORDER BY 'id' DESC, 1.5, id
%SELECT id FROM o LIMIT 2L
%SELECT id FROM o ORDER BY id LIMIT ALL OFFSET 4
%SELECT id FROM o ORDER BY id LIMIT 0
%SELECT * FROM (SELECT id FROM o ORDER BY id DESC) LIMIT 2
%SELECT * FROM (SELECT id FROM o ORDER BY id DESC LIMIT 3) a JOIN (SELECT qty id FROM o) b USING (id)
%(SELECT id FROM o ORDER BY id LIMIT 1) UNION ALL (SELECT id FROM o ORDER BY id DESC LIMIT 1)
%SELECT id FROM o UNION SELECT qty FROM o INTERSECT SELECT 12
%SELECT ts FROM o UNION ALL SELECT DATE'2026-01-01' UNION ALL SELECT '2026-01-02'
%SELECT amount FROM o UNION ALL SELECT price FROM o UNION ALL SELECT NULL
%SELECT a.id FROM o a JOIN o b ON a.id = CAST(b.qty AS STRING) AND a.ts::date <= b.ts
%SELECT id FROM o WHERE status = 1
%SELECT id FROM o WHERE ts = '2026-01-05'
%SELECT id FROM o WHERE date(ts) = '2026-01-05 08:00:00' OR date(ts) IN ('2026-02-28')
%SELECT id FROM o WHERE ts BETWEEN '2026-01' AND '2026-02-28' OR ts LIKE '2025%'
%SELECT id FROM o WHERE ts > 20260101
%SELECT id FROM o WHERE amount = 19.99D OR price = 0.1 OR qty = 12.0 OR qty > '11'
%SELECT id FROM o WHERE qty > '1.5'
%SELECT id FROM o WHERE float(price) = 0.1 OR float(price) = 2.5
%SELECT id FROM o WHERE status = NULL OR status <> 'paid ' AND NOT status IN ('open', NULL)
%SELECT id, CAST(amount AS INT), CAST(price AS DECIMAL(10,1)), CAST(price AS STRING), CAST(ts AS STRING), CAST(ts AS DOUBLE), boolean(qty), ts::long FROM o
%SELECT CAST(ts AS DATE) d, CAST(amount * 100 AS BIGINT), int(price), CAST(date(ts) AS INT) FROM o
%SELECT round(amount), round(price, -1), round(qty, 1), bround(amount, 1), floor(price), ceil(amount), abs(amount), mod(qty, -5), pmod(-qty, 5), power(qty, 0.5), log10(qty), sqrt(amount) FROM o
%SELECT round(amount, id) FROM o
%SELECT concat(round(price * 100, 1), '%'), concat(round(amount / 3, 2), ''), concat(qty / 3), string(price * 1e3), string(float(price)) FROM o
%SELECT datediff(ts, lag(ts) OVER (ORDER BY id)), (unix_timestamp(ts) - unix_timestamp(lag(ts) OVER (ORDER BY id))) / 60, bigint(ts) - bigint(lag(ts) OVER (ORDER BY id)) FROM o
%SELECT datediff('day', ts, ts) FROM o
%SELECT dateadd('day', 1, ts) FROM o
%SELECT date_trunc('months', ts), trunc(ts, 'day'), date_trunc('hour', date(ts)), date_trunc('DAY', '2026-01-01 10:00') FROM o
%SELECT date_add(ts, 1), ts + INTERVAL 1.5 SECONDS, ts - INTERVAL '90' MINUTE, add_months(ts, 1), date(ts) + INTERVAL 1 HOUR, date(ts) - ts FROM o
%SELECT ts + 1 FROM o
%SELECT date_add(ts, INTERVAL 1 DAY) FROM o
%SELECT date_diff(WEEK, date(ts), DATE'2026-06-01'), timestampadd(QUARTER, 1, date(ts)), date_add(YEAR, -1, ts), datediff(YEAR, DATE'2000-02-29', ts), floor(months_between(ts, '2000-02-29') / 12) FROM o
%SELECT to_date(ts), to_date(ts, 'yyyy'), to_timestamp(date(ts)), date_format(date(ts), 'HH'), date_format(string(ts), 'MM'), to_char(ts, 'yyyy'), dayname(ts), weekofyear(ts), extract(YEAROFWEEK FROM ts) FROM o
%SELECT to_char(ts, 'YYYY-MM-DD') FROM o
%SELECT date_format(ts, 'yyyy-mm-DD hh:MM') FROM o
%SELECT date_format(ts, 'yyyy-MM-ddTHH') FROM o
SELECT to_date('2026-01-05 10:00', 'yyyy-MM-dd')
SELECT try_to_date('2026-01-05 10:00', 'yyyy-MM-dd')
SELECT try_to_date('1/5/2026', 'MM/dd/yyyy')
SELECT try_to_timestamp('1/5/2026', 'MM/dd/yyyy'), try_to_timestamp('2026-02-30', 'yyyy-MM-dd')
SELECT coalesce(try_to_date('2026-01-05', 'MM/dd/yyyy'), try_to_date('2026-01-05', 'yyyy-MM-dd'))
SELECT try_cast(c AS DATE) FROM VALUES ('today'), ('2026-1-5x'), ('2026-01-05 x'), ('20260105'), ('2026'), ('01/05/2026') v(c)
SELECT try_cast(c AS INT), try_cast(c AS DOUBLE), try_cast(c AS DECIMAL(5,1)), try_cast(c AS BOOLEAN) FROM VALUES ('1.0'), ('+1'), ('1e2'), (''), ('1d'), ('.5'), ('5.'), ('0x1'), ('1_0'), ('nan'), ('on'), (' 1\n') v(c)
%SELECT substring(customer, 0, 2), substring(customer, -2, 9), right(customer, 0), instr(customer, ''), locate('n', customer, 3), reverse(customer), rpad(customer, 4, '.'), repeat('*', qty), upper(left(customer, 1)) || lower(substr(customer, 2)) FROM o
%SELECT substr(customer, 1, length(customer) / 2), left(customer, 2.9), repeat('x', amount / 500), lpad(amount, 8), length(amount), substr(id * 1000, 2), trim(qty) FROM o
%SELECT regexp_replace(customer, '(\\w)(\\w*)', '\\1'), regexp_replace(customer, '$', '!'), regexp_replace(customer, '', '-'), regexp_replace(customer, '.', '*', 2), regexp_extract(customer, '^(\\S+)\\s?(.*)$', 2), regexp_substr(customer, '[A-Z]'), customer RLIKE '\\bLee\\b', customer RLIKE '[[:alpha:]]' FROM o
SELECT regexp_replace('a', 'a', '$')
SELECT regexp_replace('a', 'a', 'b', 'g')
SELECT split('a,b,', ',', 2), split('', ','), split(',', ','), split_part('a', ',', 2), size(split(NULL, ',')), array_join(array(1, 2), NULL), concat_ws(NULL, 'a'), concat_ws('-'), initcap("o'neil mc-x"), ltrim('\ta'), string(array('a', NULL))
%SELECT get_json_object(raw, '$.n') + 1, get_json_object(raw, '$.a'), get_json_object(raw, '$.s') IS NULL, from_json(raw, 'struct<a:struct<b:array<string>>>').a.b, from_json(raw, 'map<string,string>')['n'] FROM o
%SELECT id, j.* FROM o LATERAL VIEW json_tuple(raw, 'n', 's') j AS n, s
%SELECT id, k, v FROM o LATERAL VIEW explode(from_json(raw, 'map<string,string>')) e AS k, v
%SELECT id, explode_outer(tags) FROM o ORDER BY id, col
%SELECT DISTINCT explode(tags) FROM o
%SELECT explode(tags) t, count(*) FROM o GROUP BY t
%SELECT upper(explode(tags)) FROM o
%SELECT id, explode(tags) t FROM o WHERE t = 'web'
%SELECT explode(tags) t, upper(t) FROM o
%SELECT id, t FROM o CROSS JOIN explode(tags) x(t)
%SELECT array_distinct(flatten(collect_list(tags))), size(array_union(array(1), array(1, 2))), map_from_arrays(collect_list(id), collect_list(id * 2)) FROM o
SELECT array(1, 'a')
SELECT array(1, '2'), array(DATE'2026-01-01', '2026-01-02'), map(1, 'a')[1L], map('1', 'a')[1], sequence(1, 0), array(array(1), array(2.5))
SELECT greatest('1', 2)
SELECT greatest(DATE'2026-01-01', '2026-02-01')
SELECT CASE WHEN true THEN 1 ELSE 'a' END, CASE 1 WHEN '1' THEN 1.5 ELSE 2 END, if(true, NULL, NULL), CASE NULL WHEN NULL THEN 1 ELSE 0 END
SELECT CASE WHEN true THEN 1 ELSE false END
SELECT NOT 'true', 'true' AND true, if('yes', 1, 0)
SELECT 1 WHERE 'true'
SELECT 5 & 3, 5 | 3, ~5, 1 << 33, -7 div 2, 1 - -1, 2 * 3 || 4, -2147483648, - 2 * 3, 1e2, 1.e1, .5, 1.0BD
SELECT 1.5 & 1
SELECT true & false
SELECT CAST(1e10 AS INT)
SELECT abs(-2147483648)

-- Variants and time windows at their edges
SELECT j, try_parse_json(j) IS NULL FROM VALUES (''), (' '), ("{'a':1}"), ('{"a":1,"a":2}'), ('01'), ('[1,]'), ('nul'), ('"a\nb"'), ('"\\\'"'), ('+1'), ('1.'), ('[1]x'), ('1x'), ('truex'), ('1,'), ('"a"b') v(j)
SELECT try_parse_json('NaN') IS NULL
SELECT j, try_variant_get(parse_json(j), '$', 'int'), try_variant_get(parse_json(j), '$', 'double'), try_variant_get(parse_json(j), '$', 'decimal(4,1)'), try_variant_get(parse_json(j), '$', 'boolean'), try_variant_get(parse_json(j), '$', 'date'), try_variant_get(parse_json(j), '$', 'timestamp'), try_variant_get(parse_json(j), '$', 'binary') FROM VALUES ('1.95'), ('1e2'), ('100000'), ('"1.5"'), ('" 7"'), ('true'), ('"yes"'), ('null'), ('[1]'), ('{}'), ('"2026-01-02"'), ('0'), ('3000000000') v(j)
SELECT j, try_cast(parse_json(j) AS array<int>), try_cast(parse_json(j) AS struct<a:int>), try_cast(parse_json(j) AS map<string,int>) FROM VALUES ('[1,"x",null]'), ('{"a":"x","b":1}'), ('{"A":1}'), ('1'), ('null') v(j)
SELECT parse_json('"x"')::int
SELECT parse_json('[1]')::int
SELECT parse_json('{bad')::string
SELECT variant_get(parse_json('{"a":1}'), 'a', 'int')
SELECT try_variant_get(parse_json('{"a":1}'), 'a', 'int')
SELECT v:a::int, v:A::int, v:['a']::int, v:`b c`[1].d::string, v:z IS NULL, v:n IS NULL, v:n::string, variant_get(v, '$["b c"][0]', 'int'), variant_get(v, "$['a']", 'string'), variant_get(v, '$[0]', 'int'), typeof(v:a), is_variant_null(NULL) FROM (SELECT parse_json('{"a":1,"b c":[5,{"d":"e"}],"n":null}') v)
SELECT pos, key, value::string FROM variant_explode(parse_json('{"b":1,"a":[2]}'))
SELECT pos, key, value::string FROM variant_explode(parse_json('[1,null]'))
SELECT pos, key, value::string FROM variant_explode_outer(parse_json('3'))
SELECT e.value:x::int FROM (SELECT parse_json('{"l":[{"x":1},{"x":2}]}') v), LATERAL variant_explode(v:l) e
SELECT x::int FROM (SELECT explode(parse_json('[1,2]')::array<variant>) x)
SELECT variant_explode(parse_json('[1]'))
SELECT parse_json('1') = parse_json('1')
SELECT parse_json('1') = 1
SELECT parse_json('"a"') = 'a'
SELECT parse_json('1') + 1
SELECT upper(parse_json('"a"'))
SELECT concat(parse_json('"a"'), 'b')
SELECT DISTINCT parse_json('1')
SELECT count(*) FROM (SELECT parse_json('1') v) GROUP BY v
SELECT 1 FROM (SELECT parse_json('1') v) ORDER BY v
SELECT max(parse_json('1'))::int
SELECT 1 FROM (SELECT parse_json('1') UNION SELECT parse_json('1'))
SELECT coalesce(NULL, parse_json('1'))::string, first(parse_json('2'))::int, string(array(parse_json('"a"'))), to_json(struct(parse_json('{"a": 1}') v))
SELECT parse_json('{"a": 1.50}'), parse_json('"x"'), parse_json('null')
SELECT parse_json(1)::string
SELECT format_number(c, '0.0%'), format_number(c, '#%'), format_number(c, '#,##0.00 %') FROM VALUES (0.1235D), (0.0005D), (-12.5D), (0.285D) v(c)
SELECT format_number(c, '0.0%'), format_number(c, '#%') FROM VALUES (0.1235), (0.0005), (-12.5), (0.285) v(c)
SELECT format_number(3, '0%')
SELECT CAST('now' AS TIMESTAMP) IS NULL, DATE'yesterday' = current_date - 1, CAST('tomorrow' AS DATE) = current_date + 1, to_date('today') IS NULL
%SELECT window(ts, '1 day').start, sum(qty) FROM o WHERE id > 1 GROUP BY 1
%SELECT status, window.end, count(*) n FROM o GROUP BY status, window(ts, '2 hours', '1 hour') HAVING window.end > '2026-01-01' ORDER BY window.end, 1
%SELECT count(*), min(ts) FROM o GROUP BY window(ts, 'interval 1 day 12 hours')
%SELECT * FROM o GROUP BY window(ts, '1 day')
%SELECT *, window(ts, '1 day') FROM (SELECT id, ts FROM o)
%SELECT window(ts, INTERVAL 1 DAY) FROM o
SELECT window('1960-01-01 00:03:00', '7 minutes')
%SELECT window(ts, '0 seconds') FROM o

-- Types that do not mix, ties and seeds
SELECT array_position(array(1D, 2.5D), 2.5)
SELECT array_remove(array(1D, 2.5D), 2.5)
SELECT array_append(array(1D), 2.5)
SELECT array_prepend(array(1D), 2.5)
SELECT element_at(map(1.5D, 1), 1.5)
SELECT parse_json(j)::string, to_json(parse_json(j)) FROM VALUES ('1.50'), ('1e2'), ('-0'), ('-0.0'), ('100.00'), ('12345678901234567890'), ('1e400'), ('0.0000000001'), ('123456789012345678901234567890123456789012'), ('0.123456789012345678901234567890123456789'), (' [1, 2.10, {"é":"\\u001f\\n", "B":null, "😀":1, "\\uff00":2}] '), ('true'), ('"x"'), ('null'), ('1 x') v(j)
SELECT parse_json('{"a": 1.50}'), parse_json('"x"'), parse_json('null')
%SELECT mode() WITHIN GROUP (ORDER BY status), mode(qty), mode(customer), mode(qty, true) FROM o
@SELECT mode(k), mode(x), mode(id), mode(d) FROM t
%SELECT to_date(ts, 'MM/dd'), try_to_date(ts, 'MM/dd'), try_to_timestamp(date(ts), 'MM/dd'), to_date(ts::timestamp_ntz, 'MM/dd'), to_date(20260304, 'yyyyMMdd'), extract(SECOND FROM date(ts)), unix_timestamp(date(ts)) FROM o
%SELECT qty > 0 AND 10 / qty > 1 AS big, count(*) FROM o GROUP BY qty > 0 AND 10 / qty > 1
%SELECT qty > 0 AND 10 / qty > 1 AS big, count(*) FROM o GROUP BY big
%SELECT filter(array(0, 1, 20), n -> n <> 0 AND 10 / n > 1), id FROM o a WHERE EXISTS (SELECT 1 FROM o b WHERE b.id = a.id AND b.qty > 0 AND 10 / b.qty > a.id)
SELECT id, rand(3), rand(3) < 0.5, randn(1) FROM range(5)

-- A condition meets only the rows that earlier ones kept
%SELECT id FROM (SELECT * FROM o WHERE qty > 0) WHERE 10 / qty > 1
%SELECT id FROM (SELECT id, qty FROM o WHERE qty <> 0) a WHERE a.id % a.qty = 0
SELECT v FROM (SELECT v FROM VALUES '1', 'x', '22' t(v) WHERE v RLIKE '^[0-9]+$') WHERE cast(v AS INT) > 5
SELECT v FROM VALUES '1', 'x', '22' t(v) WHERE v RLIKE '^[0-9]+$' AND cast(v AS INT) = 22
FROM VALUES '1', 'x', '22' t(v) |> WHERE v RLIKE '^[0-9]+$' |> WHERE cast(v AS INT) > 5
WITH n AS (SELECT v FROM VALUES '1', 'x', '22' t(v) WHERE v <> 'x') SELECT v, id FROM n JOIN range(3) ON cast(v AS INT) = id
%SELECT a.id, b.id FROM o a JOIN o b ON a.id = b.id AND b.qty <> 0 AND 10 / b.qty > 1
SELECT v FROM (SELECT v FROM VALUES '1', 'x', '22' t(v) WHERE v <> '1') WHERE cast(v AS INT) > 5

-- Generators beside windows, subqueries beside long values, and keys in another order
%SELECT id, explode(tags) AS tag, count(*) OVER () AS n FROM o
%SELECT id, explode(tags) AS tag, explode(array(1, 2)) AS n FROM o
%SELECT id, posexplode_outer(tags) AS (p, tag), rank() OVER (ORDER BY id) AS r FROM o WHERE id > 1
@SELECT x + id, count(*) FROM t GROUP BY id + x
@SELECT x * id AS p, count(*) FROM t GROUP BY id * x
@SELECT id, rand() + 5 BETWEEN (SELECT min(id) FROM t) AND (SELECT max(x) FROM t) FROM t
@SELECT id, floor(rand()) + 1 IN ((SELECT min(id) FROM t), 9) FROM t
@SELECT id FROM t WHERE (id IN (SELECT x FROM t)) = false
@SELECT id FROM t WHERE (id IN (SELECT x FROM t WHERE x > 0)) <> true
%SELECT avg(ts) FROM o

-- URLs, formats and JSON schemas
SELECT u, try_parse_url(u, 'HOST'), try_parse_url(u, 'PATH'), try_parse_url(u, 'QUERY'), try_parse_url(u, 'REF'), try_parse_url(u, 'PROTOCOL'), try_parse_url(u, 'FILE'), try_parse_url(u, 'AUTHORITY'), try_parse_url(u, 'USERINFO'), try_parse_url(u, 'QUERY', 'a') FROM VALUES 'https://u:p@x.example:80/a/b?a=1&b=2#c', 'http://my_host/x', 'mailto:a@b.example', '/a?b=&a=', 'a b', 'http://[::1]:8/', 'http://größe.example/ä?a=ö', 'http://x/%zz', 'http://', '//h', 'www.x.example/p', 'file:///a', 'http://1.2.3.4.5/', 'http://x/?a[]=1', 'http://x/[a]', '', 'http://x:port/', '1a://x' v(u)
SELECT parse_url('a b', 'HOST')
SELECT format_number(1234.5, 'EUR #,##0.00'), format_number(0.256, '#.# %'), format_number(-12, '$0.0 net'), format_number(0.5D, '%0')
SELECT format_string('%.2s|%-5.1s|%.2f|%.1s', 'größe', 'ab', CAST(NULL AS DOUBLE), '😀')
SELECT date_format(DATE'2026-08-01', 'QQQQ'), date_format(TIMESTAMP'2026-08-01 10:00:00', 'yyyy[ HH]'), to_timestamp('2026-08-01', 'yyyy-MM-dd[ HH:mm]'), to_timestamp('2026-08-01 10:05', 'yyyy-MM-dd[ HH:mm][:ss]'), try_to_timestamp('2026-08-01 10', 'yyyy-MM-dd[ HH:mm]'), to_timestamp('2026-08-01 10 UTC', 'yyyy-MM-dd HH z')
SELECT 'ÄB' RLIKE '(?i)äb', 'äB' RLIKE '(?i)äb', 'ÄB' RLIKE '(?iu)äb', 'ääB' RLIKE '(?i)^ä+b'
SELECT hash(12345678901234567890.5), xxhash64(-12345678901234567890.5), hash(CAST(128 AS DECIMAL(30,0))), hash(CAST(-129 AS DECIMAL(30,0))), CAST('٤٢' AS DECIMAL(4,1))
SELECT schema_of_json('{"b":[1,2.5],"a":{"x y":null,"e":{}},"c":"","d":[],"n":123456789012345678901234}'), schema_of_json('[]'), schema_of_json('[{"a":1},{"a":"x","b":true}]'), schema_of_json('1')
SELECT schema_of_variant(parse_json(j)) FROM VALUES '{"b":[1,2.5],"a":null}', '[1,"x"]', '[]', 'null', '1e3', '0.050', NULL v(j)
SELECT schema_of_variant_agg(parse_json(j)) FROM VALUES '{"a":1}', '{"a":2.5,"b":[true]}', NULL v(j)
SELECT to_json(named_struct('a', CAST(NULL AS INT), 'b', 1), map('ignoreNullFields', 'false')), from_json('{"a":"x","t":86400,"d":true}', 'a INT, t TIMESTAMP, d DATE', map('mode', 'PERMISSIVE'))
SELECT from_json('{"v":{"b":[1]},"w":null}', 'v VARIANT, w VARIANT, x VARIANT').v:b[0]::INT
SELECT array_contains(array(1), NULL)
