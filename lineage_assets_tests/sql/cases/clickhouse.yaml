- defaults:
    dialect: clickhouse
    schema: d
    catalog:
      s: a b c
      u: a x y
      t: k v w
      n: {id: UInt8, xs: Array(UInt8), m: 'Map(String, UInt8)', r: 'Tuple(f UInt8, g UInt8)', g.e: Array(UInt8), g.f: Array(UInt8)}
- id: array-join-hides-the-array
  sql: CREATE VIEW o AS SELECT xs, i FROM n ARRAY JOIN xs, arrayEnumerate(xs) AS i
  columns: {o.xs: n.xs, o.i: n.xs}
- id: nested-columns
  sql: CREATE VIEW o AS SELECT z.e AS e, g.f AS f FROM n ARRAY JOIN g AS z
  columns: {o.e: d.n.g.e, o.f: d.n.g.f}
  tables: {o: n}
- id: tuples
  sql: CREATE VIEW o AS SELECT p.2 AS e, tupleElement(p, 1) AS f, r.g AS g FROM (SELECT (a, b) AS p FROM s) q, n
  columns: {o.e: s.b, o.f: s.a, o.g: n.r}
- id: zipped-arrays
  sql: CREATE VIEW o AS SELECT z.1 AS e, z.2 AS f FROM n ARRAY JOIN arrayZip(xs, mapKeys(m)) AS z
  columns: {o.e: n.xs, o.f: n.m}
- id: lambdas
  sql: CREATE VIEW o AS SELECT arrayMap(id -> id + 1, xs) e, arraySum(x -> x * id, xs) f, arrayJoin(arrayFilter((x, y) -> y, xs, g.e)) h FROM n
  columns: {o.e: n.xs, o.f: n.xs n.id, o.h: n.xs d.n.g.e}
  tables: {o: n}
- id: star-transformers
  sql: INSERT INTO t SELECT * EXCEPT (c) REPLACE (a + c AS a) APPLY (sum), COLUMNS('^c') FROM s
  columns: {t.k: s.a s.c, t.v: s.b, t.w: s.c}
- id: alias-inside-an-expression
  sql: CREATE VIEW o AS SELECT (a + b AS z) * 2 AS e, z + c AS f, sum(c) AS c FROM s
  columns: {o.e: s.a s.b, o.f: s.a s.b s.c, o.c: s.c}
- id: combinators
  sql: CREATE VIEW o AS SELECT sumIf(a, b > 0) e, quantilesTiming(0.5)(c) f, countIf(c) g, count() h FROM s
  columns: {o.e: s.a s.b, o.f: s.c, o.g: s.c}
- id: in-a-table
  sql: CREATE VIEW o AS SELECT a FROM s WHERE (a, b, c) GLOBAL IN d.u
  columns: {o.a: s.a}
  tables: {o: s u}
- id: join-get-and-dict-default
  sql: CREATE VIEW o AS SELECT joinGet('d.u', 'x', a) e, dictGetOrDefault('t', ('v', 'w'), b, c) f, dictHas('t', a) g FROM s
  columns: {o.e: s.a u.x, o.f: s.b s.c t.v t.w, o.g: s.a}
- id: cluster-functions
  sql: INSERT INTO FUNCTION remote('h', d.t) SELECT * FROM cluster('c', 'd', 's')
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: merge-function
  sql: CREATE VIEW o AS SELECT a FROM merge(currentDatabase(), '^(s|u)$')
  columns: {o.a: s.a u.a}
- id: files-and-generators
  sql: INSERT INTO t SELECT number, z, 1 FROM numbers(3), s3('https://x/y', 'CSV'); INSERT INTO FUNCTION s3('https://x') SELECT * FROM s
  tables: {}
- id: as-copies-only-the-shape
  sql: CREATE TABLE o AS s ENGINE = Memory; INSERT INTO o SELECT * FROM u; CREATE TABLE e ENGINE = Memory EMPTY AS SELECT a FROM s
  columns: {o.a: u.a, o.b: u.x, o.c: u.y}
- id: clone
  sql: CREATE TABLE o CLONE AS s
  columns: {o.a: s.a, o.b: s.b, o.c: s.c}
- id: dictionary
  sql: CREATE DICTIONARY o (a UInt64, b String) PRIMARY KEY a SOURCE(CLICKHOUSE(DB 'd' TABLE 's')) LAYOUT(FLAT()) LIFETIME(300)
  columns: {o.a: s.a, o.b: s.b}
- id: view-to-with-columns
  sql: CREATE MATERIALIZED VIEW o ON CLUSTER c TO d.t (`v` UInt8, `k` UInt8) AS SELECT a AS v, b AS k FROM s
  columns: {t.v: s.a, t.k: s.b}
- id: refreshable-view
  sql: CREATE MATERIALIZED VIEW o REFRESH EVERY 1 HOUR APPEND TO t AS SELECT a AS w FROM s
  columns: {t.w: s.a}
- id: mutation
  sql: ALTER TABLE t UPDATE v = (SELECT max(b) FROM s), w = k WHERE k IN (SELECT x FROM u)
  columns: {t.v: s.b, t.w: t.k}
  tables: {t: s u}
- id: insert-all-but
  sql: INSERT INTO t (* EXCEPT (v)) SELECT a, b FROM s
  columns: {t.k: s.a, t.w: s.b}
- id: any-join-and-limit-by
  sql: INSERT INTO t SELECT a, b, x FROM s ANY LEFT JOIN u USING a LIMIT 1 BY c
  columns: {t.k: s.a, t.v: s.b, t.w: u.x}
- id: with-before-insert-select
  sql: INSERT INTO t WITH q AS (SELECT * FROM s), 2 AS two SELECT a * two, b, c FROM q
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: distributed-engine
  sql: CREATE TABLE o AS s ENGINE = Distributed(c, d, s, rand())
  tables: {}
