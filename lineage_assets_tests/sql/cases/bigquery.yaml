- defaults:
    dialect: bigquery
    database: p
    schema: d
    catalog:
      s: a b c
      u: a x y
      t: k v w
      n: {id: INT64, r: 'STRUCT<f INT64, g STRUCT<h INT64>>', xs: 'ARRAY<STRUCT<key STRING, value INT64>>', tags: ARRAY<STRING>, j: JSON}
- id: indirect-uses
  sql: CREATE TABLE o AS SELECT SUM(b) total FROM s JOIN u ON s.a = u.a WHERE x > 0 GROUP BY c ORDER BY MAX(y)
  columns: {o.total: s.b}
  tables: {o: s u}
  indirect: {o: s.a u.a u.x s.c u.y}
- id: whole-row-choice
  sql: CREATE TABLE o AS SELECT IF(u.x > 0, s, t).* FROM s, t, u
  columns: {o.a: s.a t.k u.x, o.b: s.b t.v u.x, o.c: s.c t.w u.x}
- id: named-windows-build-on-each-other
  sql: CREATE TABLE o AS SELECT SUM(a) OVER w2 z FROM s WINDOW w1 AS (PARTITION BY b), w2 AS (w1 ORDER BY c)
  columns: {o.z: s.a s.b s.c}
- id: subquery-over-unnest
  sql: CREATE TABLE o AS SELECT (SELECT value FROM UNNEST(xs) WHERE key = 'k' AND id > 0) z FROM n
  columns: {o.z: n.xs}
- id: array-of-built-structs
  sql: |
    CREATE TABLE o AS WITH g AS (SELECT ARRAY_AGG(STRUCT(a, b AS bb)) xs FROM s)
    SELECT e.bb, ARRAY(SELECT AS STRUCT a FROM g.xs)[OFFSET(0)].a first FROM g, g.xs e
  columns: {o.bb: s.b, o.first: s.a}
- id: tuples-line-up-by-position
  sql: CREATE TABLE o AS SELECT e.* FROM s, UNNEST([STRUCT(a AS m, 1 AS q), (b, c)]) e
  columns: {o.m: s.a s.b, o.q: s.c}
- id: typed-struct
  sql: CREATE TABLE o AS SELECT STRUCT<m INT64, q INT64>(a, b).q, CAST((b, c) AS STRUCT<y INT64, z INT64>).y FROM s
  columns: {o.q: s.b, o.y: s.b}
- id: typed-array-of-tuples
  sql: CREATE TABLE o AS SELECT m FROM s, UNNEST(ARRAY<STRUCT<m INT64, q INT64>>[(a, b), (c, 1)])
  columns: {o.m: s.a s.c}
- id: select-as-value
  sql: CREATE TABLE o AS SELECT AS VALUE ARRAY_AGG(s LIMIT 1)[OFFSET(0)] FROM s GROUP BY a
  columns: {o.a: s.a, o.b: s.b, o.c: s.c}
- id: stored-struct-star
  sql: CREATE TABLE o AS SELECT r.* EXCEPT (f), n.r.g.* FROM n
  columns: {o.g: n.r, o.h: n.r}
- id: implicit-unnest-with-offset
  sql: CREATE TABLE o AS SELECT tag, at_ FROM n LEFT JOIN n.tags AS tag WITH OFFSET AS at_
  columns: {o.tag: n.tags, o.at_: n.tags}
- id: unnest-star-keeps-positions
  sql: INSERT t SELECT * FROM UNNEST((SELECT ARRAY_AGG(STRUCT(c, b)) FROM s)) WITH OFFSET
  columns: {t.k: s.c, t.v: s.b, t.w: s.b s.c}
- id: unpivot-values-come-first
  sql: INSERT t SELECT * FROM s UNPIVOT (val FOR label IN (b, c))
  columns: {t.k: s.a, t.v: s.b s.c}
- id: unpivot-several-values
  sql: CREATE TABLE o AS SELECT * FROM (SELECT s.*, x FROM s, u) UNPIVOT ((m, q) FOR l IN ((a, b) AS '1', (c, x) AS '2'))
  columns: {o.m: s.a s.c, o.q: s.b u.x}
- id: pivot-numbers
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) FOR c IN (1, 2 AS two))
  columns: {o.a: s.a, o._1: s.b s.c, o.two: s.b s.c}
- id: update-nested-field
  sql: UPDATE n SET r.g.h = s.b, n.id = s.c FROM s WHERE s.a = n.id
  columns: {n.r: s.b, n.id: s.c}
- id: merge-by-source
  sql: |
    MERGE t USING s ON k = a WHEN NOT MATCHED BY SOURCE THEN UPDATE SET w = v
    WHEN NOT MATCHED THEN INSERT VALUES (a, c, b)
  columns: {t.k: s.a, t.v: s.c, t.w: s.b t.v}
- id: corresponding
  sql: CREATE TABLE o AS SELECT b, a FROM s INNER UNION ALL BY NAME SELECT a, x FROM u
  columns: {o.a: s.a u.a}
- id: left-by-name
  sql: CREATE TABLE o AS SELECT b, a FROM s LEFT UNION ALL BY NAME SELECT a, x FROM u
  columns: {o.a: s.a u.a, o.b: s.b}
- id: decorators-and-time-travel
  sql: INSERT `p.d.t$20260101` SELECT * FROM `p.d.s` FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: system-views-are-no-sources
  sql: CREATE TABLE o AS SELECT table_name, a FROM `region-us`.INFORMATION_SCHEMA.TABLES, d.__TABLES__, s
  columns: {o.a: s.a}
- id: wildcard-without-match
  sql: CREATE TABLE o AS SELECT z, _TABLE_SUFFIX day FROM `d.none_*`
  columns: {o.z: none_*.z}
- id: session-table
  sql: CREATE TEMP TABLE _SESSION.m AS SELECT b FROM s; INSERT t (k) SELECT b FROM m
  columns: {t.k: s.b}
- id: temp-function-reads-a-table
  sql: |
    CREATE TEMP FUNCTION f(q INT64) AS ((SELECT MAX(x) FROM d.u WHERE u.a = q));
    CREATE TABLE o AS SELECT f(b) z FROM s
  columns: {o.z: s.b u.x}
- id: table-function
  sql: |
    CREATE TABLE FUNCTION d.f(q INT64) AS SELECT x, y FROM d.u WHERE a = q;
    CREATE TABLE o AS SELECT * FROM d.f(1)
  columns: {o.x: u.x, o.y: u.y}
- id: unknown-table-function
  sql: CREATE TABLE o AS SELECT b, z FROM s, d.f(1)
  columns: {o.b: s.b}
  problems: [unknown_routine]
- id: appends
  sql: CREATE TABLE o AS SELECT a, _CHANGE_TYPE kind FROM APPENDS(TABLE d.s, NULL, NULL)
  columns: {o.a: s.a}
- id: predict-passes-its-input
  sql: CREATE TABLE o AS SELECT a FROM ML.PREDICT(MODEL d.m, (SELECT a, b FROM s))
  columns: {o.a: s.a}
- id: remote-server-that-is-not-mapped
  sql: CREATE TABLE o AS SELECT id, a FROM EXTERNAL_QUERY('us.pg', 'SELECT id FROM users'), s
  columns: {o.a: s.a}
  problems: [unknown_table]
- id: export-and-load
  sql: |
    EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'CSV') AS SELECT * FROM s;
    LOAD DATA INTO t FROM FILES (format = 'CSV', uris = ['gs://b/x'])
  tables: {}
- id: view-column-list
  sql: CREATE VIEW o (m OPTIONS (description = 'x'), q) AS SELECT b, a FROM s
  columns: {o.m: s.b, o.q: s.a}
- id: materialized-view-replica
  sql: CREATE MATERIALIZED VIEW o AS REPLICA OF d.s
  columns: {o.a: s.a, o.b: s.b, o.c: s.c}
- id: date-parts-are-not-columns
  sql: |
    CREATE TABLE o AS SELECT DATE_TRUNC(z, MONTH) m, DATE_DIFF(z, z, ISOWEEK) q, LAST_DAY(z, WEEK(MONDAY)) l,
      TIMESTAMP_TRUNC(z, DAY, 'UTC') e, NORMALIZE(z, NFKC) f, EXTRACT(DAYOFWEEK FROM z) g FROM open
  columns: {o.m: open.z, o.q: open.z, o.l: open.z, o.e: open.z, o.f: open.z, o.g: open.z}
- id: pipes-set-drop-rename
  sql: CREATE TABLE o AS FROM s |> SET a = a + b |> DROP b |> RENAME c AS z |> WHERE z > 0
  columns: {o.a: s.a s.b, o.z: s.c}
- id: pipes-keep-table-aliases
  sql: |
    CREATE TABLE o AS FROM s AS l |> EXTEND b + 1 AS e |> JOIN u AS r ON l.a = r.a |> WHERE r.y > 0
    |> SELECT l.c, r.x, e |> ORDER BY c |> LIMIT 5
  columns: {o.c: s.c, o.x: u.x, o.e: s.b}
- id: pipes-aggregate-and-union
  sql: |
    INSERT t WITH m AS (FROM s |> AGGREGATE SUM(b) AS total, MAX(c) top GROUP AND ORDER BY a + 1 AS g DESC)
    SELECT * FROM m |> AS q |> SELECT q.* |> UNION ALL (SELECT * FROM u), (FROM s |> SELECT c, c, c) |> DISTINCT
  columns: {t.k: s.a u.a s.c, t.v: s.b u.x s.c, t.w: s.c u.y}
- id: pipes-pivot
  sql: CREATE TABLE o AS FROM s |> PIVOT (SUM(b) FOR c IN ('m', 'q')) |> UNPIVOT (val FOR l IN (m, q))
  columns: {o.a: s.a, o.val: s.b s.c}
- id: from-alone
  sql: CREATE TABLE o AS FROM s
  columns: {o.a: s.a, o.b: s.b, o.c: s.c}
- id: names-differ-by-case
  case_sensitive: true
  sql: CREATE TABLE S AS SELECT A AS z FROM s
  columns: {S.z: s.a}
- id: table-named-like-its-dataset
  sql: CREATE TABLE o AS SELECT e.a, m.f FROM e.e JOIN e.m ON e.a = m.a
  columns: {o.a: e.e.a, o.f: e.m.f}
- id: path-from-an-unknown-table
  sql: CREATE TABLE o AS SELECT items.f FROM m, m.items
  columns: {o.f: m.items}
