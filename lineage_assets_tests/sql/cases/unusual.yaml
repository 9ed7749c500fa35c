# Rarer corners of the grammars.
- defaults:
    dialect: bigquery
    database: p
    schema: d
    catalog:
      s: a b c
      u: a x y
      t: k v w
      n: {id: INT64, r: 'STRUCT<f INT64, xs ARRAY<STRUCT<g INT64>>>', xs: 'ARRAY<STRUCT<key STRING, value INT64>>'}
- id: two-unnests-zipped-by-offset
  sql: CREATE TABLE o AS SELECT e.key, g FROM n, UNNEST(xs) e WITH OFFSET i JOIN UNNEST(r.xs) WITH OFFSET j ON i = j
  columns: {o.key: n.xs, o.g: n.r}
- id: array-column-of-an-outer-query-in-from
  sql: CREATE TABLE o AS SELECT (SELECT SUM(g) FROM m.r.xs) z, EXISTS (SELECT 1 FROM m.xs WHERE key = 'k') y FROM n m
  columns: {o.z: n.r}
- id: struct-in-an-unnest-alias-hides-a-column
  sql: CREATE TABLE o AS SELECT a FROM s, UNNEST([b, c]) AS a
  columns: {o.a: s.b s.c}
- id: union-of-structs-by-position
  sql: CREATE TABLE o AS SELECT r.l FROM (SELECT STRUCT(a AS l, b AS m) r FROM s UNION ALL SELECT STRUCT(x AS m, y AS l) FROM u)
  columns: {o.l: s.a u.x}
- id: case-between-rows-and-null
  sql: CREATE TABLE o AS SELECT (CASE WHEN x > 0 THEN s WHEN y > 0 THEN NULL END).b, COALESCE(s, t).c FROM s, t, u
  columns: {o.b: s.b u.x u.y, o.c: s.c t.w}
- id: row-of-a-subquery-with-as-struct
  sql: CREATE TABLE o AS SELECT (SELECT AS STRUCT x, y FROM u WHERE u.a = s.a LIMIT 1).* FROM s
  columns: {o.x: u.x, o.y: u.y}
  tables: {o: s u}
- id: whole-row-subquery
  sql: CREATE TABLE o AS SELECT (SELECT m FROM u m LIMIT 1).x
  columns: {o.x: u.x}
- id: approx-top-count
  sql: CREATE TABLE o AS SELECT APPROX_TOP_COUNT(a, 1)[OFFSET(0)].value z, APPROX_QUANTILES(b, 2)[OFFSET(1)] y FROM s
  columns: {o.z: s.a, o.y: s.b}
- id: chained-calls
  sql: CREATE TABLE o AS SELECT (a).UPPER().CONCAT(b) z FROM s
  columns: {o.z: s.a s.b}
- id: interval-and-like-any
  sql: CREATE TABLE o AS SELECT DATE_ADD(a, INTERVAL b DAY) z, a LIKE ANY (b, c) y, a IN UNNEST([b]) e FROM s
  columns: {o.z: s.a s.b, o.y: s.a s.b s.c, o.e: s.a s.b}
- id: columns-named-like-date-parts
  catalog: {m: day month date}
  sql: CREATE TABLE o AS SELECT DATE_TRUNC(day, MONTH) z, DATE_DIFF(date, month, DAY) y, DATE_ADD(day, INTERVAL 1 DAY) e, lib.date_sub(day) f FROM m
  columns: {o.z: m.day, o.y: m.date m.month, o.e: m.day, o.f: m.day}
- id: match-recognize-in-bigquery
  sql: CREATE TABLE o AS SELECT * FROM s MATCH_RECOGNIZE (PARTITION BY a ORDER BY b MEASURES MAX(c) AS z PATTERN (e+) DEFINE e AS c > 0)
  columns: {o.a: s.a, o.z: s.c}
- id: wildcard-shards-differ
  catalog: {m_1: a, m_2: a b}
  sql: CREATE TABLE o AS SELECT b, m.a FROM `d.m_*` m
  columns: {o.a: m_1.a m_2.a, o.b: m_2.b}
- id: wildcard-over-a-table-just-made
  catalog: {m_1: a}
  sql: INSERT t (k) SELECT a FROM p.d.m_*
  columns: {t.k: m_1.a}
- id: insert-with-a-cte-named-like-the-target
  sql: INSERT t WITH t AS (SELECT * FROM s) SELECT * FROM t
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: merge-alias-named-like-the-source
  sql: MERGE t AS s USING d.s AS t ON s.k = t.a WHEN MATCHED THEN UPDATE SET s.v = t.b
  columns: {t.v: s.b}
- defaults: {dialect: snowflake, catalog: {s: a b c, u: a x y, t: k v w, n: {id: INT, j: VARIANT}}}
- id: insert-all-from-an-aliased-join
  sql: INSERT ALL WHEN x > 0 THEN INTO t (k) VALUES (b) INTO o (z) VALUES (x) SELECT s.b, u.x FROM s JOIN u USING (a)
  columns: {t.k: s.b, o.z: u.x}
  tables: {t: s u, o: s u}
- id: flatten-joined-to-a-table
  sql: CREATE TABLE o AS SELECT x, m.this FROM n LEFT JOIN TABLE(FLATTEN(n.j:k)) m JOIN u ON u.a = m.value::int
  columns: {o.x: u.x, o.this: n.j}
- id: object-insert-and-pick
  sql: CREATE TABLE o AS SELECT OBJECT_INSERT(OBJECT_CONSTRUCT('l', a), 'm', b) z, ARRAY_CONSTRUCT(a, b)[0] y, {s.*} e FROM s
  columns: {o.z: s.a s.b, o.y: s.a s.b, o.e: s.a s.b s.c}
- id: count-of-all-columns
  sql: CREATE TABLE o AS SELECT COUNT(*) z, LISTAGG(DISTINCT a, ',') WITHIN GROUP (ORDER BY a) OVER (PARTITION BY b) y FROM s
  columns: {o.y: s.a s.b}
- id: structured-object-cast
  sql: CREATE TABLE o AS SELECT OBJECT_CONSTRUCT('l', a, 'm', b)::OBJECT(m INT, l INT):l z FROM s
  columns: {o.z: s.a}
- id: natural-full-join
  sql: CREATE TABLE o AS SELECT a FROM s NATURAL FULL JOIN u
  columns: {o.a: s.a u.a}
- id: minus-inside-a-union
  sql: CREATE TABLE o AS (SELECT a FROM s MINUS SELECT x FROM u) UNION ALL (SELECT k FROM t ORDER BY v LIMIT 1)
  columns: {o.a: s.a t.k}
  tables: {o: s u t}
- id: top-and-qualify-on-alias
  sql: CREATE TABLE o AS SELECT TOP 1 * EXCLUDE (z) FROM (SELECT a, ROW_NUMBER() OVER (ORDER BY b) z FROM s QUALIFY z = 1)
  columns: {o.a: s.a}
  indirect: {o: s.b}
- id: both-stars-with-modifiers
  sql: CREATE TABLE o AS SELECT s.* EXCLUDE b RENAME a AS z, u.* REPLACE (x + c AS x) FROM s, u
  columns: {o.z: s.a, o.c: s.c, o.a: u.a, o.x: u.x s.c, o.y: u.y}
- id: rename-swaps-two-columns
  sql: CREATE TABLE o AS SELECT * RENAME (a AS b, b AS a) FROM s
  columns: {o.b: s.a, o.a: s.b, o.c: s.c}
- id: resample
  sql: CREATE TABLE o AS SELECT a, b FROM s RESAMPLE (USING a INCREMENT BY INTERVAL '1 day')
  columns: {o.a: s.a, o.b: s.b}
- defaults: {dialect: databricks, catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, xs: 'array<struct<f:int>>', m: 'map<string,array<int>>'}}}
- id: lateral-view-before-a-join
  sql: CREATE TABLE o AS SELECT e.f, x FROM n LATERAL VIEW explode(xs) z AS e JOIN u ON u.a = e.f
  columns: {o.f: n.xs, o.x: u.x}
- id: lateral-views-chained
  sql: CREATE TABLE o AS SELECT k, i FROM n LATERAL VIEW explode(m) y AS k, v LATERAL VIEW posexplode_outer(v) z AS i, e
  columns: {o.k: n.m, o.i: n.m}
- id: field-of-an-array-of-built-structs
  sql: CREATE TABLE o AS SELECT rs.b z, element_at(rs, 1).a y FROM (SELECT collect_list(struct(a, b)) rs FROM s)
  columns: {o.z: s.b, o.y: s.a}
- id: max-of-a-struct
  sql: CREATE TABLE o AS SELECT max_by(struct(a, b), c).a z FROM s
  columns: {o.z: s.a s.c}
- id: maps-from-entries
  sql: CREATE TABLE o AS SELECT transform_values(map_from_arrays(array(a), array(b)), (k, v) -> v + c) z, zip_with(array(a), array(b), (l, r) -> l + r) y FROM s
  columns: {o.z: s.a s.b s.c, o.y: s.a s.b}
- id: lateral-stack
  sql: CREATE TABLE o AS SELECT l, z FROM s LATERAL VIEW stack(2, 'b', b, 'c', c) q AS l, z
  columns: {o.z: s.b s.c}
- id: script-transform
  sql: CREATE TABLE o AS SELECT TRANSFORM (a, b) USING 'cat' AS (e, f) FROM s
  columns: {o.e: s.a s.b, o.f: s.a s.b}
- id: pivot-on-two-columns
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (sum(a) FOR (b, c) IN ((1, 2) AS z))
  columns: {o.z: s.a s.b s.c}
- id: cte-before-insert
  sql: WITH m (e, f) AS (SELECT a, b FROM s) INSERT OVERWRITE TABLE t (v, k) SELECT * FROM m DISTRIBUTE BY e
  columns: {t.v: s.a, t.k: s.b}
- id: from-first-with-a-join
  sql: FROM s JOIN u ON s.a = u.a INSERT INTO t (k) SELECT b INSERT INTO o SELECT x
  columns: {t.k: s.b, o.x: u.x}
  tables: {t: s u, o: s u}
- id: from-first-with-a-subquery
  sql: FROM (SELECT b FROM s) m INSERT INTO t (k) SELECT m.b INSERT INTO o SELECT e LATERAL VIEW explode(b) z AS e
  columns: {t.k: s.b, o.e: s.b}
- id: merge-into-a-struct-field
  catalog: {m: {id: int, r: 'struct<f:int>'}}
  sql: MERGE INTO m z USING s ON id = a WHEN MATCHED THEN UPDATE SET z.r.f = b
  columns: {m.r: s.b}
- id: variant-explode
  sql: CREATE TABLE o AS SELECT e.value:k z FROM s, LATERAL variant_explode(parse_json(a)) e
  columns: {o.z: s.a}
- defaults: {dialect: postgres, schema: public, catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, j: jsonb, xs: 'int[]'}}}
- id: scalar-function-as-a-lateral-table
  sql: CREATE TABLE o AS SELECT e, m.f FROM s, lower(a) e, LATERAL coalesce(b, c) m (f)
  columns: {o.e: s.a, o.f: s.b s.c}
- id: unnest-without-alias
  sql: CREATE TABLE o AS SELECT unnest, ordinality FROM n, unnest(xs) WITH ORDINALITY
  columns: {o.unnest: n.xs, o.ordinality: n.xs}
- id: unnest-position-of-several
  sql: CREATE TABLE o AS SELECT m.* FROM s, unnest(a, b) WITH ORDINALITY m (e, f, i)
  columns: {o.e: s.a, o.f: s.b, o.i: s.a s.b}
- id: json-built-and-read
  sql: CREATE TABLE o AS SELECT jsonb_build_object('l', s.a, 'm', b) z, json_agg(u ORDER BY c) y, row_to_json(s.*) e FROM s, u
  columns: {o.z: s.a s.b, o.y: u.a u.x u.y s.c, o.e: s.a s.b s.c}
- id: update-from-values-and-self
  sql: UPDATE ONLY t AS m SET v = q.w, w = DEFAULT FROM t q, (VALUES (1)) z (i), s WHERE q.k = a
  columns: {t.v: t.w}
  tables: {t: s}
- id: values-as-a-cte
  sql: WITH m (e) AS (VALUES ((SELECT max(a) FROM s))) INSERT INTO t (k) SELECT e FROM m
  columns: {t.k: s.a}
- id: type-named-columns-and-casts
  catalog: {m: date text name}
  sql: CREATE VIEW o AS SELECT date, text::date AS z, date '2026-01-01' + name AS y, position(text IN name) e FROM m
  columns: {o.date: m.date, o.z: m.text, o.y: m.name, o.e: m.text m.name}
- defaults: {dialect: mssql, schema: dbo}
- id: update-with-write-method
  sql: UPDATE t SET v.WRITE(b, 0, NULL) FROM s WHERE a = k
  columns: {t.v: s.b}
- id: apply-of-a-union
  sql: SELECT z INTO o FROM s OUTER APPLY (SELECT a UNION ALL SELECT b) m (z)
  columns: {o.z: s.a s.b}
- id: two-unpivots
  sql: SELECT e, f INTO o FROM (SELECT s.*, x FROM s, u) m UNPIVOT (e FOR l IN (a, b)) u1 UNPIVOT (f FOR q IN (c, x)) u2
  columns: {o.e: s.a s.b, o.f: s.c u.x}
- id: pivot-of-a-join
  sql: SELECT x, [1] z INTO o FROM s JOIN (SELECT a AS id, x FROM u) m ON id = a PIVOT (SUM(b) FOR c IN ([1])) q
  columns: {o.x: u.x, o.z: s.b s.c}
- id: select-into-with-a-cte
  sql: WITH m AS (SELECT a FROM s) SELECT z = a INTO o FROM m UNION SELECT x FROM u ORDER BY z
  columns: {o.z: s.a u.x}
- id: dates-from-columns
  catalog: {m: day year month}
  sql: SELECT DATEADD(day, day, year) e, DATEFROMPARTS(year, month, day) f, EOMONTH(day, month) g, DATEDIFF(month, year, day) h INTO o FROM m
  columns: {o.e: m.day m.year, o.f: m.year m.month m.day, o.g: m.day m.month, o.h: m.year m.day}
- defaults: {dialect: clickhouse, database: null, schema: d}
- id: date-functions-with-columns-named-like-parts
  catalog: {m: day hour}
  sql: CREATE VIEW o AS SELECT dateDiff('day', day, hour) e, timeSlots(day, hour) f, toStartOfInterval(day, INTERVAL 1 hour) g, date_sub(day, 1) h FROM m
  columns: {o.e: m.day m.hour, o.f: m.day m.hour, o.g: m.day, o.h: m.day}
- id: except-by-pattern
  sql: INSERT INTO t (k, v) SELECT * EXCEPT ('^a') FROM s
  columns: {t.k: s.b, t.v: s.c}
- id: array-join-over-a-map
  catalog: {m: {z: 'Map(String, UInt8)'}}
  sql: CREATE VIEW o AS SELECT z.1 AS e, z.keys AS f FROM m ARRAY JOIN z
  columns: {o.e: m.z, o.f: m.z}
- id: asof-and-paste-joins
  sql: CREATE VIEW o AS SELECT x, w FROM s ASOF LEFT JOIN u ON s.a = u.a AND b >= y PASTE JOIN t
  columns: {o.x: u.x, o.w: t.w}
  tables: {o: s u t}
- id: named-tuple-cast
  sql: CREATE VIEW o AS SELECT r.m AS z FROM (SELECT CAST((a, b), 'Tuple(l UInt8, m UInt8)') AS r FROM s)
  columns: {o.z: s.b}
- id: dictionary-key-alias
  sql: CREATE VIEW o AS SELECT dictGetString('u', 'x', tuple(a, b)) AS z, dictGet(d.t, 'v', z) AS y FROM s
  columns: {o.z: u.x s.a s.b, o.y: t.v u.x s.a s.b}
- defaults: {dialect: oracle}
- id: unpivot-of-pairs
  sql: CREATE TABLE o AS SELECT e, f FROM (SELECT s.*, x FROM s, u) UNPIVOT ((e, f) FOR (l, m) IN ((a, b) AS (1, 2), (c, x) AS (3, 4)))
  columns: {o.e: s.a s.c, o.f: s.b u.x}
- id: partitioned-outer-join
  sql: CREATE TABLE o AS SELECT b, x FROM s PARTITION BY (c) RIGHT JOIN u ON s.a = u.a
  columns: {o.b: s.b, o.x: u.x}
- id: multiset-and-xmlagg
  sql: CREATE TABLE o AS SELECT CAST(MULTISET(SELECT x FROM u) AS nums) e, RTRIM(XMLAGG(XMLELEMENT(z, a || ',') ORDER BY b).EXTRACT('//text()'), ',') f FROM s
  columns: {o.e: u.x, o.f: s.a s.b}
- id: with-function
  sql: CREATE TABLE o AS WITH FUNCTION f(i NUMBER) RETURN NUMBER IS BEGIN RETURN i; END; SELECT f(a) z FROM s
  columns: {o.z: s.a}
- id: split-by-connect
  sql: CREATE TABLE o AS SELECT REGEXP_SUBSTR(a, '[^,]+', 1, LEVEL) z, TRUNC(b, 'MM') y, EXTRACT(YEAR FROM c) e FROM s CONNECT BY LEVEL <= b
  columns: {o.z: s.a, o.y: s.b, o.e: s.c}
- id: model
  sql: CREATE TABLE o AS SELECT a, b FROM s MODEL DIMENSION BY (a) MEASURES (b) RULES (b[1] = b[2])
  columns: {o.a: s.a, o.b: s.b}
