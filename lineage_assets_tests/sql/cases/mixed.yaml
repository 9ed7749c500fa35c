# Longer statements that combine constructs.
- defaults:
    dialect: bigquery
    database: p
    schema: d
    catalog:
      s: a b c
      u: a x y
      t: k v w
      n: {id: INT64, r: 'STRUCT<f INT64, g INT64>', xs: 'ARRAY<STRUCT<key STRING, value STRUCT<i INT64>, ys ARRAY<INT64>>>', j: JSON}
- id: nested-replace-inside-a-struct
  sql: |
    CREATE TABLE o AS SELECT m.r.f, m.r.g FROM (SELECT * REPLACE ((SELECT AS STRUCT r.* REPLACE (id AS f)) AS r) FROM n) m
  columns: {o.f: n.id, o.g: n.r}
- id: unnest-of-an-unnest-in-a-union
  sql: |
    CREATE TABLE o AS WITH m AS (SELECT xs FROM n UNION ALL SELECT [STRUCT(a AS key, STRUCT(b AS i) AS value, [c] AS ys)] FROM s)
    SELECT e.value.i, y FROM m, UNNEST(xs) e, e.ys y
  columns: {o.i: n.xs s.b, o.y: n.xs s.c}
- id: json-arrays
  sql: CREATE TABLE o AS SELECT JSON_VALUE(e, '$.k') k, e.z.y, STRING(j['q']) q FROM n, UNNEST(JSON_QUERY_ARRAY(j.items)) e
  columns: {o.k: n.j, o.y: n.j, o.q: n.j}
- id: generated-rows-from-columns
  sql: CREATE TABLE o AS SELECT day, i FROM s, UNNEST(GENERATE_DATE_ARRAY(a, b)) day, UNNEST(GENERATE_ARRAY(1, 3)) i
  columns: {o.day: s.a s.b}
- id: latest-row-by-having-max
  sql: CREATE TABLE o AS SELECT ANY_VALUE(STRUCT(a, b) HAVING MAX c).*, MAX_BY(s, a).c FROM s
  columns: {o.a: s.a s.c, o.b: s.b s.c, o.c: s.a s.c}
- id: whole-row-as-json
  sql: CREATE TABLE o AS SELECT FARM_FINGERPRINT(TO_JSON_STRING(m)) h FROM (SELECT * EXCEPT (a) FROM s) m
  columns: {o.h: s.b s.c}
- id: lag-of-a-struct
  sql: CREATE TABLE o AS SELECT (LAG(STRUCT(a, b)) OVER (ORDER BY c)).a FROM s QUALIFY a > 0
  columns: {o.a: s.a s.c}
- id: column-named-like-its-table
  catalog: {city: city size}
  sql: CREATE TABLE o AS SELECT city, city.size FROM city
  columns: {o.city: city.city, o.size: city.size}
- id: struct-named-like-its-table
  catalog: {geo: {geo: 'STRUCT<lat INT64>', z: INT64}}
  sql: CREATE TABLE o AS SELECT geo.geo.lat FROM geo
  columns: {o.lat: geo.geo}
- id: backticked-table-after-a-like-named-alias
  catalog: {e.m: f}
  sql: CREATE TABLE o AS SELECT f FROM s AS e JOIN `e.m` ON a = f
  columns: {o.f: e.m.f}
  tables: {o: s e.m}
- id: three-way-full-join
  catalog: {e: a f}
  sql: CREATE TABLE o AS SELECT a, u.a AS ua FROM s FULL JOIN u USING (a) FULL JOIN e USING (a)
  columns: {o.a: s.a u.a e.a, o.ua: u.a}
- id: join-in-parentheses-with-using
  sql: INSERT t SELECT * EXCEPT (b, c) FROM (s RIGHT JOIN u USING (a))
  columns: {t.k: u.a, t.v: u.x, t.w: u.y}
  tables: {t: s u}
- id: recursion-with-a-forward-reference
  sql: |
    CREATE TABLE o AS WITH RECURSIVE m AS (SELECT a z FROM later), later AS (SELECT b a FROM s) SELECT z FROM m
  columns: {o.z: s.b}
- id: recursion-in-parentheses
  sql: |
    CREATE TABLE o AS WITH RECURSIVE r AS ((SELECT a, [b] path FROM s) UNION ALL
      (SELECT x, ARRAY_CONCAT(path, [y]) FROM r JOIN u USING (a))) SELECT * FROM r
  columns: {o.a: s.a u.x, o.path: s.b u.y}
- id: insert-values-of-subqueries
  sql: INSERT t VALUES (1, (SELECT MAX(a) FROM s), DEFAULT), ((SELECT MIN(x) FROM u), 2, 3)
  columns: {t.v: s.a, t.k: u.x}
- id: update-an-array-from-itself
  sql: UPDATE n SET xs = ARRAY(SELECT AS STRUCT e.* REPLACE (b AS key) FROM UNNEST(xs) e) FROM s WHERE a = id
  columns: {n.xs: s.b}
- id: merge-from-unnest
  sql: MERGE t USING UNNEST((SELECT ARRAY_AGG(s) FROM s)) m ON k = m.a WHEN NOT MATCHED THEN INSERT ROW
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: pivot-of-an-expression
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (COUNT(*) n FOR LOWER(c) IN ('m', NULL))
  columns: {o.a: s.a, o.b: s.b, o.n_m: s.c, o.n_NULL: s.c}
- id: pivot-then-join
  sql: CREATE TABLE o AS SELECT q.m, x FROM s PIVOT (MAX(b) FOR c IN ('m')) q JOIN u ON q.a = u.a
  columns: {o.m: s.b s.c, o.x: u.x}
- id: pivot-after-a-join
  sql: CREATE TABLE o AS SELECT x, m FROM u JOIN s PIVOT (MAX(b) FOR c IN ('m')) q ON q.a = u.a
  columns: {o.m: s.b s.c, o.x: u.x}
- id: function-with-a-struct-result
  sql: |
    CREATE TEMP FUNCTION f(e INT64, g INT64) AS (STRUCT(e AS l, g AS r));
    CREATE TABLE o AS SELECT f(a, b).* FROM s
  columns: {o.l: s.a s.b, o.r: s.a s.b}
- id: create-like-with-a-query
  sql: CREATE TABLE o LIKE t AS SELECT a, b, c FROM s
  columns: {o.k: s.a, o.v: s.b, o.w: s.c}
- id: vector-search
  sql: CREATE TABLE o AS SELECT query.x, base.a FROM VECTOR_SEARCH(TABLE s, 'b', TABLE u, top_k => 1)
  columns: {o.x: u.x, o.a: s.a}
- id: gap-fill
  sql: CREATE TABLE o AS SELECT a, b FROM GAP_FILL(TABLE s, ts_column => 'a', bucket_width => INTERVAL 1 MINUTE)
  columns: {o.a: s.a, o.b: s.b}
- id: grouping-sets
  sql: CREATE TABLE o AS SELECT a, GROUPING(b) g FROM s GROUP BY GROUPING SETS ((a, b), (c), ())
  columns: {o.a: s.a, o.g: s.b}
  indirect: {o: s.a s.b s.c}
- defaults: {dialect: snowflake, catalog: {s: a b c, u: a x y, t: k v w, n: {id: INT, j: VARIANT}}}
- id: alias-from-a-later-item
  sql: CREATE TABLE o AS SELECT z * 2 AS e, a + b AS z FROM s
  columns: {o.e: s.a s.b, o.z: s.a s.b}
- id: alias-in-a-join-condition
  sql: CREATE TABLE o AS SELECT b + 1 AS z, x FROM s JOIN u ON z = y
  columns: {o.z: s.b, o.x: u.x}
- id: alias-in-a-window-and-a-subquery
  sql: CREATE TABLE o AS SELECT a + 1 AS z, SUM(b) OVER (PARTITION BY z) e FROM s WHERE z IN (SELECT x FROM u)
  columns: {o.z: s.a, o.e: s.a s.b}
  tables: {o: s u}
- id: flatten-star-and-column-aliases
  sql: CREATE TABLE o AS SELECT e, f.* EXCLUDE (seq, key, path, index, this) FROM n, LATERAL FLATTEN(j) f, LATERAL FLATTEN(id) g (s1, k1, p1, i1, e, t1)
  columns: {o.e: n.id, o.value: n.j}
- id: array-of-objects-flattened-again
  sql: |
    CREATE TABLE o AS WITH m AS (SELECT ARRAY_AGG(OBJECT_CONSTRUCT('l', a, 'r', b)) WITHIN GROUP (ORDER BY c) xs FROM s)
    SELECT value:l::int l FROM m, TABLE(FLATTEN(xs))
  columns: {o.l: s.a s.c}
- id: object-keys-from-columns
  sql: |
    CREATE TABLE o AS SELECT OBJECT_CONSTRUCT(a, b) r, OBJECT_CONSTRUCT(a, c):k q FROM s
  columns: {o.r: s.a s.b, o.q: s.a s.c}
- id: variant-subscript-by-column
  sql: CREATE TABLE o AS SELECT j[id]:k e, j:items[id].f f, GET(j, id) g, GET_PATH(j, id) h FROM n
  columns: {o.e: n.j n.id, o.f: n.j n.id, o.g: n.j n.id, o.h: n.j n.id}
- id: values-with-default-names
  sql: INSERT INTO t SELECT column1, $2, a FROM (VALUES (1, 2)), s
  columns: {t.w: s.a}
- id: insert-with-ctes-first
  sql: INSERT INTO t (k) (WITH m AS (SELECT a FROM s) SELECT a FROM m)
  columns: {t.k: s.a}
- id: update-from-several
  sql: UPDATE t SET t.v = s.b, w = m.x FROM s, (SELECT a, MAX(x) x FROM u GROUP BY a) m WHERE k = s.a AND m.a = k
  columns: {t.v: s.b, t.w: u.x}
- id: unpivot-with-labels
  sql: CREATE TABLE o AS SELECT up.* FROM s UNPIVOT INCLUDE NULLS (val FOR l IN (b AS one, c)) up
  columns: {o.a: s.a, o.val: s.b s.c}
- id: pivot-with-named-values
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) AS z FOR c IN ('m' AS m, 2 AS q))
  columns: {o.a: s.a, o.m_z: s.b s.c, o.q_z: s.b s.c}
- id: match-recognize-all-rows
  sql: |
    CREATE TABLE o AS SELECT * FROM (SELECT a, b FROM s) MATCH_RECOGNIZE (ORDER BY a MEASURES CLASSIFIER() AS k,
      FINAL SUM(e.b) AS z ALL ROWS PER MATCH PATTERN (e+) DEFINE e AS b > 0) m
  columns: {o.a: s.a, o.b: s.b, o.z: s.b}
- id: view-over-a-sample
  sql: CREATE OR REPLACE SECURE RECURSIVE VIEW o (m) AS SELECT a FROM s SAMPLE (10) UNION ALL SELECT m + x FROM o, u
  columns: {o.m: s.a u.x}
- id: user-table-function
  sql: CREATE TABLE o AS SELECT f.z FROM s, TABLE(lib.parse(a, b) OVER (PARTITION BY c)) f
  columns: {o.z: s.a s.b}
  problems: [unknown_routine]
- id: clone-into-a-temp-table
  sql: CREATE TEMP TABLE h CLONE s; INSERT INTO t SELECT * FROM h
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: created-then-filled-then-read
  sql: CREATE TABLE o (e INT, f INT); INSERT INTO o SELECT b, a FROM s; INSERT INTO t (k, v) SELECT * FROM o
  columns: {o.e: s.b, o.f: s.a, t.k: o.e, t.v: o.f}
- id: rebuild-through-a-backup
  sql: ALTER TABLE t RENAME TO t_old; CREATE TABLE t AS SELECT k, b AS v FROM t_old, s; DROP TABLE t_old
  columns: {t.v: s.b}
- id: temp-table-merged-into
  sql: |
    CREATE TEMP TABLE h LIKE t; INSERT INTO h (k) SELECT a FROM s;
    MERGE INTO h USING u ON k = a WHEN MATCHED THEN UPDATE SET v = x; CREATE TABLE o AS SELECT k, v FROM h
  columns: {o.k: s.a, o.v: u.x}
- id: temp-table-replaced-from-itself
  sql: CREATE TEMP TABLE h AS SELECT a, b FROM s; CREATE OR REPLACE TEMP TABLE h AS SELECT b a FROM h; CREATE TABLE o AS SELECT * FROM h
  columns: {o.a: s.b}
- defaults: {dialect: postgres, schema: public, catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, j: jsonb, xs: 'int[]'}}}
- id: arrows-inside-calls
  sql: |
    CREATE TABLE o AS SELECT jsonb_typeof(j -> 'k') e, coalesce(j -> 'k' ->> 'l', id::text) f, lower(j #>> '{a}') g FROM n
  columns: {o.e: n.j, o.f: n.j n.id, o.g: n.j}
- id: record-function-in-the-select-list
  sql: CREATE TABLE o AS SELECT (jsonb_each(j)).*, (jsonb_each_text(j)).key AS z FROM n
  columns: {o.key: n.j, o.value: n.j, o.z: n.j}
- id: array-subquery-and-any
  sql: CREATE TABLE o AS SELECT ARRAY(SELECT x FROM u WHERE a = ANY (xs)) e, id = ANY (xs) f, xs[id:2] g FROM n
  columns: {o.e: u.x, o.f: n.id n.xs, o.g: n.id n.xs}
- id: unnest-of-whole-rows
  sql: CREATE TABLE o AS SELECT m.b, (unnest(rs)).c FROM (SELECT array_agg(s) rs FROM s) q, unnest(rs) m
  columns: {o.b: s.b, o.c: s.c}
- id: row-cast-to-a-table-type
  sql: INSERT INTO t SELECT (ROW(c, b, a)::t).* FROM s
  columns: {t.k: s.c, t.v: s.b, t.w: s.a}
- id: table-alias-with-columns
  sql: CREATE VIEW o (z) AS SELECT e, c FROM ONLY s AS m (e, f)
  columns: {o.z: s.a, o.c: s.c}
- id: join-alias
  sql: CREATE VIEW o AS SELECT m.b, m.x FROM (s JOIN u USING (a)) m
  columns: {o.b: s.b, o.x: u.x}
- id: upsert-does-nothing
  sql: WITH m AS MATERIALIZED (SELECT * FROM s) INSERT INTO t TABLE m ON CONFLICT (k) WHERE k > 0 DO NOTHING
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: upsert-with-a-subquery
  sql: INSERT INTO t (k) VALUES (1) ON CONFLICT (k) DO UPDATE SET v = (SELECT b FROM s WHERE a = excluded.k)
  columns: {t.v: s.b}
- id: moved-rows-into-two-tables
  sql: |
    WITH m AS (DELETE FROM s USING u WHERE s.a = u.a RETURNING s.*, x), i AS (INSERT INTO t (k) SELECT b FROM m)
    INSERT INTO o SELECT x FROM m
  columns: {t.k: s.b, o.x: u.x}
  tables: {t: s u, o: s u}
- id: like-with-more-columns
  sql: CREATE TEMP TABLE h (z int, LIKE s); INSERT INTO h SELECT x, y, 1, 2 FROM u; CREATE TABLE o AS SELECT z, a FROM h
  columns: {o.z: u.x, o.a: u.y}
- id: time-zones-and-overlaps
  sql: CREATE VIEW o AS SELECT a AT TIME ZONE b e, (a, b) OVERLAPS (c, c) f, make_interval(days => c) g, a * INTERVAL '1 day' h FROM s
  columns: {o.e: s.a s.b, o.f: s.a s.b s.c, o.g: s.c, o.h: s.a}
- defaults: {dialect: mssql, schema: dbo}
- id: max-over-values
  sql: SELECT (SELECT MAX(z) FROM (VALUES (a), (b)) m (z)) AS e, c INTO o FROM s
  columns: {o.e: s.a s.b, o.c: s.c}
- id: chained-applies
  sql: SELECT f INTO o FROM s CROSS APPLY (SELECT e = a + 1) m CROSS APPLY (SELECT f = e * b) q
  columns: {o.f: s.a s.b}
- id: nested-join-syntax
  sql: SELECT x, w INTO o FROM s LEFT JOIN u JOIN t ON k = u.a ON s.a = u.a
  columns: {o.x: u.x, o.w: t.w}
  tables: {o: s u t}
- id: update-of-a-temp-table-by-alias
  sql: "SELECT a, b INTO #h FROM s; UPDATE h SET b = x FROM #h h JOIN u ON u.a = h.a; INSERT t (k) SELECT [#h].b FROM tempdb..#h"
  columns: {t.k: s.b u.x}
- id: update-joins-its-own-table
  sql: UPDATE t SET v = m.w FROM t JOIN t m ON m.k = t.k JOIN s ON a = t.k
  columns: {t.v: t.w}
  tables: {t: s}
- id: identity-function
  sql: SELECT IDENTITY(int, 1, 1) AS id, CONVERT(varchar(9), a, 112) AS e, b COLLATE Latin1_General_BIN AS f, TRY_PARSE(c AS date) g INTO o FROM s
  columns: {o.e: s.a, o.f: s.b, o.g: s.c}
- id: change-table
  sql: INSERT t (k) SELECT m.a FROM CHANGETABLE(CHANGES s, 1) m
  columns: {t.k: s.a}
- id: names-in-any-case
  sql: WITH M AS (SELECT A FROM P.DBO.S) INSERT INTO T (K) SELECT dbo.U.X + m.a FROM m, dbo.u
  columns: {t.k: s.a u.x}
- defaults: {dialect: clickhouse, database: null, schema: d}
- id: aliases-in-any-order-and-in-joins
  sql: CREATE VIEW o AS SELECT z + 1 AS e, b * 2 AS z, u.x FROM s LEFT JOIN u ON z = u.a WHERE e > 0
  columns: {o.e: s.b, o.z: s.b, o.x: u.x}
- id: alias-does-not-hide-a-qualified-column
  sql: CREATE VIEW o AS SELECT s.b AS a, s.a AS b FROM s
  columns: {o.a: s.b, o.b: s.a}
- id: with-alias-in-a-subquery
  sql: CREATE VIEW o AS WITH (SELECT max(x) FROM u) AS top SELECT z FROM (SELECT a / top AS z FROM s)
  columns: {o.z: s.a u.x}
- id: ternary-and-maps
  sql: "CREATE VIEW o AS SELECT a > 0 ? b : c AS e, map('k', a)['k'] AS f, multiIf(a, b, c) g FROM s"
  columns: {o.e: s.a s.b s.c, o.f: s.a, o.g: s.a s.b s.c}
- id: grouped-tuples-joined-again
  sql: CREATE VIEW o AS SELECT z.2 AS e FROM (SELECT arraySort(q -> q.1, groupArray((a, b))) AS zs FROM s) ARRAY JOIN zs AS z
  columns: {o.e: s.a s.b}
- id: alias-in-array-join
  sql: CREATE VIEW o AS SELECT splitByChar(',', a) AS parts, part FROM s ARRAY JOIN parts AS part
  columns: {o.parts: s.a, o.part: s.a}
- id: star-after-array-join-alias
  sql: INSERT INTO t SELECT * FROM s ARRAY JOIN [a, b] AS z
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: replace-table-and-view-function
  sql: REPLACE TABLE o ENGINE = Log AS SELECT * FROM view(SELECT a FROM s)
  columns: {o.a: s.a}
- id: modify-query
  sql: ALTER TABLE o MODIFY QUERY SELECT a FROM s
  columns: {o.a: s.a}
- id: column-list-fills-by-position
  sql: CREATE TABLE o (e UInt8, a UInt8) ENGINE = Log AS SELECT a, b FROM s
  columns: {o.e: s.a, o.a: s.b}
- id: own-storage-fills-by-name
  sql: CREATE MATERIALIZED VIEW o (b UInt8, a UInt8) ENGINE = Log AS SELECT a, b FROM s
  columns: {o.a: s.a, o.b: s.b}
- id: in-an-alias
  sql: CREATE VIEW o AS SELECT [a, b] AS zs FROM s WHERE c IN zs
  columns: {o.zs: s.a s.b}
- defaults: {dialect: snowflake, database: p}
- id: schema-clone
  catalog: {e.m: f, e.q: g}
  sql: CREATE SCHEMA copy CLONE e
  columns: {copy.m.f: e.m.f, copy.q.g: e.q.g}
- id: level-is-a-column-without-connect-by
  sql: CREATE TABLE o AS SELECT level, current_user AS who FROM m
  columns: {o.level: m.level}
- id: values-into-an-unknown-table
  sql: INSERT INTO o VALUES ((SELECT MAX(a) FROM s))
  columns: {}
  tables: {o: s}
  problems: [unknown_schema]
- id: quoted-keyword-is-a-column
  dialect: mssql
  sql: SELECT [user] AS e, m.[default] AS f, USER AS g INTO o FROM m
  columns: {o.e: m.user, o.f: m.default}
- id: dynamic-partition-keeps-its-place
  dialect: databricks
  sql: INSERT INTO t PARTITION (k, w = 1) SELECT a, b FROM s
  columns: {t.k: s.a, t.v: s.b}
- id: live-schema
  dialect: databricks
  sql: CREATE TEMPORARY LIVE VIEW h AS SELECT a FROM LIVE.s; CREATE LIVE TABLE o AS SELECT a FROM LIVE.h
  columns: {o.a: s.a}
- id: mysql-variable-hides-a-column
  dialect: mysql
  database: null
  sql: CREATE PROCEDURE f(a INT) BEGIN INSERT INTO t (k, v) SELECT a, s.a FROM s; END
  columns: {t.v: s.a}
