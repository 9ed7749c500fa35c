- defaults:
    dialect: databricks
    database: p
    schema: d
    catalog:
      s: a b c
      u: a x y
      t: k v w
      n: {id: int, xs: 'array<struct<f:int,g:int>>', m: 'map<string,int>', j: string}
- id: by-name
  sql: INSERT INTO t BY NAME SELECT a AS w, b AS k FROM s
  columns: {t.w: s.a, t.k: s.b}
- id: replace-where
  sql: INSERT INTO t REPLACE WHERE k > 0 SELECT * FROM s
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: static-partition-with-a-column-list
  sql: INSERT INTO t PARTITION (k = 1) (w, v) SELECT a, b FROM s
  columns: {t.w: s.a, t.v: s.b}
- id: insert-table
  sql: INSERT INTO t TABLE s
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: generators-in-the-select-list
  sql: |
    CREATE TABLE o AS SELECT posexplode(m) AS (i, k, v), inline(xs), json_tuple(j, 'e', 'h') AS (e, h),
      stack(2, 'l', id, 'r', j) AS (label, z) FROM n
  columns: {o.i: n.m, o.k: n.m, o.v: n.m, o.f: n.xs, o.g: n.xs, o.e: n.j, o.h: n.j, o.z: n.id n.j}
- id: default-generator-names
  sql: CREATE TABLE o AS SELECT explode(m) FROM n; CREATE TABLE e AS SELECT col.f, pos FROM n, LATERAL posexplode(xs)
  columns: {o.key: n.m, o.value: n.m, e.f: n.xs, e.pos: n.xs}
- id: built-map
  sql: CREATE TABLE o AS SELECT k, v FROM s LATERAL VIEW explode(map(a, b, 'z', c)) e AS k, v
  columns: {o.k: s.a, o.v: s.b s.c}
- id: zipped-arrays
  sql: CREATE TABLE o AS SELECT z.j, z.m FROM n LATERAL VIEW explode(arrays_zip(j, m)) e AS z
  columns: {o.j: n.j, o.m: n.m}
- id: inline-of-built-structs
  sql: CREATE TABLE o AS SELECT e.* FROM s LATERAL VIEW inline(array(struct(a, b), struct(c, 1))) e AS f, g
  columns: {o.f: s.a s.c, o.g: s.b}
- id: named-struct
  sql: CREATE TABLE o AS SELECT r.*, q.c FROM (SELECT named_struct('f', a, 'g', b) r, struct(*) q FROM s)
  columns: {o.f: s.a, o.g: s.b, o.c: s.c}
- id: from-json
  sql: CREATE TABLE o AS SELECT r.* FROM (SELECT from_json(j, 'e INT, h STRING') r FROM n)
  columns: {o.e: n.j, o.h: n.j}
- id: transform-builds-structs
  sql: CREATE TABLE o AS SELECT transform(xs, (e, i) -> struct(e.f AS l, id AS r))[0].r z, exists(xs, e -> e.f > j) y FROM n
  columns: {o.z: n.id, o.y: n.xs n.j}
- id: pivot
  sql: |
    CREATE TABLE o AS SELECT * FROM s PIVOT (sum(b) AS z FOR c IN ('m', 1 AS q));
    CREATE TABLE e AS SELECT * FROM s PIVOT (sum(b) z, max(a) y FOR c IN ('m'))
  columns: {o.a: s.a, o.m: s.b s.c, o.q: s.b s.c, e.m_z: s.b s.c, e.m_y: s.a s.c}
- id: unpivot
  sql: INSERT INTO t SELECT * FROM s UNPIVOT INCLUDE NULLS (val FOR label IN (b AS one, c))
  columns: {t.k: s.a, t.w: s.b s.c}
- id: semi-join-adds-no-columns
  sql: INSERT INTO t SELECT * FROM s LEFT ANTI JOIN u ON s.a = u.a
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
  tables: {t: s u}
- id: temp-views
  sql: |
    CREATE GLOBAL TEMP VIEW g (z) AS SELECT b FROM s; CACHE TABLE h AS SELECT z FROM global_temp.g;
    INSERT INTO t (k) SELECT * FROM h
  columns: {t.k: s.b}
- id: changes-and-versions
  sql: CREATE TABLE o AS SELECT b, x, _change_type c FROM table_changes('d.s', 1), u@v3
  columns: {o.b: s.b, o.x: u.x}
- id: files
  sql: |
    CREATE TABLE o AS SELECT z FROM parquet.`/x`; CREATE TABLE e AS SELECT * FROM read_files('/x');
    COPY INTO t FROM '/x' FILEFORMAT = CSV; INSERT OVERWRITE DIRECTORY '/x' SELECT * FROM s
  tables: {}
- id: merge-star-except
  sql: MERGE WITH SCHEMA EVOLUTION INTO u USING (SELECT a, b x, c y FROM s) m ON u.a = m.a WHEN MATCHED THEN UPDATE SET * EXCEPT (y)
  columns: {u.a: s.a, u.x: s.b}
- id: replace-table
  sql: REPLACE TABLE o USING DELTA AS SELECT a FROM s
  columns: {o.a: s.a}
- id: live-tables
  sql: CREATE OR REFRESH MATERIALIZED VIEW o (CONSTRAINT ok EXPECT (a > 0) ON VIOLATION DROP ROW) AS SELECT a FROM STREAM s
  columns: {o.a: s.a}
- id: pipes
  sql: CREATE TABLE o AS FROM s |> EXTEND a + b AS z |> DROP a, b |> SET c = c + z
  columns: {o.c: s.a s.b s.c, o.z: s.a s.b}
- id: star-except-nested
  sql: CREATE TABLE o AS SELECT * EXCEPT (r.a) FROM (SELECT struct(a, b) r FROM s)
  columns: {o.r: s.b}
- defaults: {dialect: athena}
- id: athena-unnest-rows-and-maps
  sql: CREATE TABLE o AS SELECT e, h, k, v, i FROM n CROSS JOIN UNNEST(xs) z (e, h) CROSS JOIN UNNEST(m) WITH ORDINALITY y (k, v, i)
  columns: {o.e: n.xs, o.h: n.xs, o.k: n.m, o.v: n.m, o.i: n.m}
- id: athena-array-beside-a-map
  sql: CREATE TABLE o AS SELECT z.* FROM n, UNNEST(m, split(j, ',')) z (k, v, e)
  columns: {o.k: n.m, o.v: n.m, o.e: n.j}
- id: athena-rows-kept-whole
  sql: CREATE TABLE o AS SELECT e.f FROM n CROSS JOIN UNNEST(xs) z (e)
  columns: {o.f: n.xs}
- id: athena-built-rows
  sql: CREATE TABLE o AS SELECT r.y, r[1] x FROM (SELECT CAST(ROW(a, b) AS ROW(x int, y int)) r FROM s)
  columns: {o.y: s.b, o.x: s.a}
- id: athena-unpivot-by-arrays
  sql: CREATE TABLE o AS SELECT k, v FROM s CROSS JOIN UNNEST(ARRAY['b', 'c'], ARRAY[b, c]) z (k, v)
  columns: {o.v: s.b s.c}
- id: athena-unnest-built-rows
  sql: CREATE TABLE o AS SELECT k, v FROM s CROSS JOIN UNNEST(ARRAY[ROW('b', b), ROW(a, c)]) z (k, v)
  columns: {o.k: s.a, o.v: s.b s.c}
- id: athena-map-agg
  sql: CREATE TABLE o AS SELECT kv['x'] z FROM (SELECT map_agg(a, b) kv FROM s)
  columns: {o.z: s.a s.b}
- id: athena-time-travel-and-metadata
  sql: CREATE TABLE o AS SELECT a, "$path" f FROM s FOR VERSION AS OF 1, "s$snapshots"
  columns: {o.a: s.a}
- id: athena-lambdas
  sql: CREATE TABLE o AS SELECT reduce(xs, id, (l, e) -> l + e.f, l -> l) z, map_filter(m, (k, v) -> v > j) y FROM n
  columns: {o.z: n.xs n.id, o.y: n.m n.j}
- id: athena-star-with-aliases
  sql: CREATE TABLE o AS SELECT m.* AS (e, f, g), (ROW(x, y)).* AS (h, i) FROM s m, u
  columns: {o.e: s.a, o.f: s.b, o.g: s.c, o.h: u.x, o.i: u.y}
- id: tables-fold-and-columns-do-not
  dialect: databricks
  case_sensitive: true
  sql: CREATE TABLE D.`Out` AS SELECT M.A AS MixedCase FROM S m
  columns: {out.MixedCase: s.a}
- id: time-windows-come-from-their-column
  dialect: databricks
  catalog: {visits: at who}
  sql: |
    CREATE TABLE o AS SELECT window.start AS x, window, who FROM visits GROUP BY who, window(at, '1 hour');
    CREATE TABLE q AS SELECT session_window.end AS x FROM visits GROUP BY session_window(at, '1 hour')
  columns: {o.x: visits.at, o.window: visits.at, o.who: visits.who, q.x: visits.at}
