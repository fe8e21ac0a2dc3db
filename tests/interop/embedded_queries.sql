-- One query a line, each answered by Spark and by the embedded warehouse. A line that starts with @ may read the table t.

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
