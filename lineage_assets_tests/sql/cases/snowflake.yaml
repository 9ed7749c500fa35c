- defaults:
    dialect: snowflake
    database: P
    schema: D
    catalog: {S: A B C, U: A X Y, T: K V W, N: {ID: INT, J: VARIANT, XS: ARRAY}}
- id: insert-first
  sql: |
    INSERT OVERWRITE FIRST WHEN a > 1 THEN INTO t (k) VALUES (b) ELSE INTO u
    SELECT a, b, c FROM s
  columns: {t.k: s.b, u.a: s.a, u.x: s.b, u.y: s.c}
- id: insert-all-by-number
  sql: INSERT ALL INTO t (k, v) VALUES ($2, $1) SELECT a, b FROM s
  columns: {t.k: s.b, t.v: s.a}
- id: insert-overwrite
  sql: INSERT OVERWRITE INTO t SELECT $3, s.$2, $1 FROM s
  columns: {t.k: s.c, t.v: s.b, t.w: s.a}
- id: merge-all-by-name
  sql: MERGE INTO u USING (SELECT b x, a, c y FROM s) m ON u.a = m.a WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME
  columns: {u.a: s.a, u.x: s.b, u.y: s.c}
- id: star-ilike
  sql: CREATE TABLE o AS SELECT * ILIKE '%x%' FROM n
  columns: {o.xs: n.xs}
- id: object-is-followed-by-key
  sql: CREATE TABLE o AS SELECT r:m::int m, r['q'] q, r whole FROM (SELECT OBJECT_CONSTRUCT('m', a, 'q', b) r FROM s)
  columns: {o.m: s.a, o.q: s.b, o.whole: s.a s.b}
- id: star-as-argument
  sql: CREATE TABLE o AS SELECT OBJECT_CONSTRUCT(*) r, HASH(* EXCLUDE a) h, COUNT(*) OVER () z FROM s
  columns: {o.r: s.a s.b s.c, o.h: s.b s.c}
- id: flatten-forms
  sql: |
    CREATE TABLE o AS SELECT f.index i, g.key k, value2.value v
    FROM n, TABLE(FLATTEN(xs)) f, LATERAL FLATTEN(INPUT => j, PATH => 'a', RECURSIVE => TRUE) g,
      LATERAL SPLIT_TO_TABLE(id, ',') value2
  columns: {o.i: n.xs, o.k: n.j, o.v: n.id}
- id: flatten-without-alias
  sql: CREATE TABLE o AS SELECT value::int v FROM s, LATERAL FLATTEN(ARRAY_CONSTRUCT(a, b))
  columns: {o.v: s.a s.b}
- id: lambdas
  sql: CREATE TABLE o AS SELECT TRANSFORM(xs, e INT -> e + id) m, FILTER(xs, e -> e:v > j) q, REDUCE(xs, 0, (l, r) -> l + r) z FROM n
  columns: {o.m: n.xs n.id, o.q: n.xs n.j, o.z: n.xs}
- id: pivot-names
  sql: CREATE TABLE o AS SELECT a, "'m'" AS m FROM s PIVOT (SUM(b) FOR c IN ('m', 'q') DEFAULT ON NULL (0))
  columns: {o.a: s.a, o.m: s.b s.c}
- id: pivot-with-column-aliases
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) FOR c IN ('m', 'q')) AS r (id, m, q)
  columns: {o.id: s.a, o.m: s.b s.c, o.q: s.b s.c}
- id: dynamic-pivot
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) FOR c IN (SELECT x FROM u))
  columns: {o.a: s.a}
  tables: {o: s u}
  problems: [unknown_schema]
- id: match-recognize
  sql: |
    CREATE TABLE o AS SELECT * FROM s MATCH_RECOGNIZE (PARTITION BY a ORDER BY b
      MEASURES LAST(up.c) AS top, MATCH_NUMBER() AS z ONE ROW PER MATCH PATTERN (st up+) DEFINE up AS c > LAG(c))
  columns: {o.a: s.a, o.top: s.c}
- id: asof-join
  sql: CREATE TABLE o AS SELECT y FROM s ASOF JOIN u MATCH_CONDITION (b >= x) ON s.a = u.a
  columns: {o.y: u.y}
  tables: {o: s u}
  indirect: {o: s.a s.b u.a u.x}
- id: changes-and-table-literal
  sql: |
    CREATE TABLE o AS SELECT b, x, METADATA$ACTION z
    FROM s CHANGES (INFORMATION => DEFAULT) AT (OFFSET => -60), TABLE('d.u')
  columns: {o.b: s.b, o.x: u.x}
- id: connect-by
  sql: CREATE TABLE o AS SELECT LEVEL l, SYS_CONNECT_BY_PATH(c, '/') p FROM s START WITH b IS NULL CONNECT BY b = PRIOR a
  columns: {o.p: s.c}
- id: recursion-without-the-keyword
  sql: CREATE TABLE o AS WITH r (m, q, z) AS (SELECT a, b, c FROM s UNION ALL SELECT q, z, 0 FROM r) SELECT m FROM r
  columns: {o.m: s.a s.b s.c}
- id: cte-named-like-its-table
  sql: CREATE TABLE o AS WITH s AS (SELECT a FROM s UNION ALL SELECT x FROM u) SELECT a FROM s
  columns: {o.a: s.a u.x}
- id: typed-column-list
  sql: CREATE TABLE o (m NUMBER, q VARCHAR) CLUSTER BY (m) AS SELECT b, a FROM s
  columns: {o.m: s.b, o.q: s.a}
- id: work-table-swapped-in
  sql: |
    CREATE TABLE t_new LIKE t; INSERT INTO t_new SELECT * FROM s;
    ALTER TABLE t SWAP WITH t_new; DROP TABLE t_new
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: temp-hides-a-lasting-table
  sql: CREATE TEMP TABLE s AS SELECT x a FROM u; INSERT INTO t (k) SELECT a FROM p.d.s; DROP TABLE s; INSERT INTO t (v) SELECT a FROM s
  columns: {t.k: u.x, t.v: s.a}
- id: temp-table-changes
  sql: |
    CREATE TEMP TABLE h AS SELECT a, b FROM s; ALTER TABLE h ADD COLUMN z INT; ALTER TABLE h RENAME COLUMN b TO bb;
    UPDATE h SET z = x FROM u WHERE u.a = h.a; UPDATE h SET a = 0; CREATE TABLE o AS SELECT * FROM h
  columns: {o.bb: s.b, o.z: u.x}
- id: truncate-empties-a-temp-table
  sql: CREATE TEMP TABLE h AS SELECT a FROM s; TRUNCATE TABLE h; INSERT INTO h SELECT x FROM u; INSERT INTO t (k) SELECT * FROM h
  columns: {t.k: u.x}
- id: shape-only
  sql: CREATE TABLE o AS SELECT * FROM s WHERE 1 = 0; INSERT INTO o SELECT * FROM u
  columns: {o.a: u.a, o.b: u.x, o.c: u.y}
- id: sequences-and-stages
  sql: INSERT INTO t SELECT seq.nextval, f.$1, a FROM @stage/x (FILE_FORMAT => 'f') f, s
  columns: {t.w: s.a}
- id: union-by-name
  sql: CREATE TABLE o AS SELECT a, b FROM s UNION ALL BY NAME SELECT x AS b, y FROM u
  columns: {o.a: s.a, o.b: s.b u.x, o.y: u.y}
- id: date-parts
  sql: |
    CREATE TABLE o AS SELECT DATEADD(day, 1, z) m, DATE_TRUNC(month, z) q, DATE_PART(epoch_second, z) e,
      TIMESTAMPDIFF(hour, z, z) f, LAST_DAY(z, year) g, TIMEADD(mins, 1, z) h FROM open
  columns: {o.m: open.z, o.q: open.z, o.e: open.z, o.f: open.z, o.g: open.z, o.h: open.z}
- id: lateral-subquery
  sql: CREATE TABLE o AS SELECT z FROM s, LATERAL (SELECT b + x AS z FROM u WHERE u.a = s.a)
  columns: {o.z: s.b u.x}
- id: create-or-alter-iceberg
  sql: CREATE OR REPLACE DYNAMIC ICEBERG TABLE o (m, q) TARGET_LAG = DOWNSTREAM WAREHOUSE = w CATALOG = 'SNOWFLAKE' AS SELECT a, b FROM s
  columns: {o.m: s.a, o.q: s.b}
- id: in-subquery-and-exists
  sql: CREATE TABLE o AS SELECT a IN (SELECT x FROM u) m, EXISTS (SELECT y FROM u WHERE u.a = s.b) q FROM s
  columns: {o.m: s.a u.x}
- id: identifier-column
  sql: CREATE TABLE o AS SELECT IDENTIFIER('b') AS z FROM s
  columns: {o.z: s.b}
