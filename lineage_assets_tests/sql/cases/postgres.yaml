- defaults:
    dialect: postgres
    database: p
    schema: public
    catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, j: jsonb, xs: 'int[]', ys: ARRAY, r: USER-DEFINED}}
- id: tuple-update
  sql: UPDATE t SET (v, w) = (SELECT c, b FROM s WHERE a = k), (k) = ROW(x) FROM u
  columns: {t.v: s.c, t.w: s.b, t.k: u.x}
- id: element-update
  sql: UPDATE n SET xs[a] = b, r.f = c FROM s
  columns: {n.xs: s.b, n.r: s.c}
- id: chained-writable-ctes
  sql: |
    WITH i AS (INSERT INTO t (k) SELECT a FROM s RETURNING k), e AS (UPDATE n SET id = x FROM u)
    INSERT INTO o (z) SELECT k FROM i
  columns: {t.k: s.a, n.id: u.x, o.z: t.k}
- id: update-returning
  sql: WITH m AS (UPDATE t SET v = b FROM s WHERE a = k RETURNING t.k, s.c) INSERT INTO o SELECT * FROM m
  columns: {t.v: s.b, o.k: t.k, o.c: s.c}
- id: short-insert
  sql: INSERT INTO t SELECT b FROM s
  columns: {t.k: s.b}
- id: overriding-and-alias
  sql: INSERT INTO t AS z (k, v) OVERRIDING SYSTEM VALUE SELECT a, b FROM s ON CONFLICT ON CONSTRAINT c DO UPDATE SET (v, w) = (excluded.k, z.v)
  columns: {t.k: s.a, t.v: s.a s.b, t.w: t.v}
- id: table-statement
  sql: CREATE TABLE o AS TABLE s
  columns: {o.a: s.a, o.b: s.b, o.c: s.c}
- id: with-no-data
  sql: CREATE TABLE o AS SELECT * FROM s WITH NO DATA; CREATE MATERIALIZED VIEW m AS SELECT a FROM s WITH NO DATA
  columns: {m.a: s.a}
- id: select-into-temp
  sql: SELECT a, b INTO TEMP h FROM s; SELECT b INTO UNLOGGED TABLE o FROM pg_temp.h
  columns: {o.b: s.b}
- id: default-names
  sql: CREATE TABLE o AS SELECT sum(a), b::text, coalesce(c, 0), string_agg(b, ',' ORDER BY c), CASE WHEN a > 0 THEN 1 END FROM s
  columns: {o.sum: s.a, o.b: s.b, o.coalesce: s.c, o.string_agg: s.b s.c, o.case: s.a}
- id: whole-rows
  sql: CREATE TABLE o AS SELECT to_jsonb(s) j, (m).x, (m.*)::text z FROM s, (SELECT x FROM u) m
  columns: {o.j: s.a s.b s.c, o.x: u.x, o.z: u.x}
- id: row-constructor
  sql: CREATE TABLE o AS SELECT (r).f2, (q).* FROM (SELECT ROW(a, b) r, u q FROM s, u) m
  columns: {o.f2: s.b, o.a: u.a, o.x: u.x, o.y: u.y}
- id: unnest-forms
  sql: |
    CREATE TABLE o AS SELECT e, m.v, m.i, unnest(ys) y
    FROM n, unnest(xs) e, unnest(ys) WITH ORDINALITY m (v, i)
  columns: {o.e: n.xs, o.v: n.ys, o.i: n.ys, o.y: n.ys}
- id: json-sets
  sql: |
    CREATE TABLE o AS SELECT e ->> 'k' k, e.value whole, r.f, g, m.i FROM n, jsonb_array_elements(j) e,
      jsonb_to_recordset(j -> 'r') AS r (f int), generate_series(1, id) g,
      LATERAL jsonb_array_elements_text(j) WITH ORDINALITY m (v, i)
  columns: {o.k: n.j, o.whole: n.j, o.f: n.j, o.g: n.id, o.i: n.j}
- id: rows-from
  sql: CREATE TABLE o AS SELECT m.* FROM n, ROWS FROM (unnest(xs), generate_series(1, id)) m (e, g)
  columns: {o.e: n.xs, o.g: n.id}
- id: json-table
  sql: CREATE TABLE o AS SELECT m.* FROM n, JSON_TABLE(j, '$[*]' COLUMNS (i FOR ORDINALITY, f int PATH '$.f')) m
  columns: {o.i: n.j, o.f: n.j}
- id: lateral-values
  sql: CREATE TABLE o AS SELECT m.* FROM s, LATERAL (VALUES (a, 'x'), (b, c)) m (e, f)
  columns: {o.e: s.a s.b, o.f: s.c}
- id: natural-and-nested-joins
  sql: CREATE TABLE o AS SELECT * FROM t JOIN (s NATURAL RIGHT JOIN u) ON k = s.b
  columns: {o.k: t.k, o.v: t.v, o.w: t.w, o.a: u.a, o.b: s.b, o.c: s.c, o.x: u.x, o.y: u.y}
- id: aggregate-clauses
  sql: |
    CREATE TABLE o AS SELECT count(*) FILTER (WHERE a > 0) m, percentile_cont(0.5) WITHIN GROUP (ORDER BY b) q
    FROM s GROUP BY ROLLUP (c)
  columns: {o.m: s.a, o.q: s.b}
  indirect: {o: s.c}
- id: distinct-on
  sql: CREATE TABLE o AS SELECT DISTINCT ON (a) b FROM s ORDER BY a, c
  columns: {o.b: s.b}
  indirect: {o: s.a s.c}
- id: intersect-binds-tighter-than-except
  sql: CREATE TABLE o AS SELECT a FROM s EXCEPT SELECT x FROM u INTERSECT SELECT k FROM t
  columns: {o.a: s.a}
  tables: {o: s u t}
- id: search-and-cycle
  sql: |
    CREATE TABLE o AS WITH RECURSIVE r AS (SELECT a, b FROM s UNION ALL SELECT x, r.b FROM u JOIN r ON r.a = u.a)
    SEARCH DEPTH FIRST BY a SET ord SELECT b, ord FROM r
  columns: {o.b: s.b, o.ord: s.a u.x}
- id: recursive-view
  sql: CREATE RECURSIVE VIEW o (m) AS SELECT a FROM s UNION ALL SELECT m + x FROM o, u
  columns: {o.m: s.a u.x}
- id: merge-returning
  sql: |
    WITH m AS (MERGE INTO t USING s ON k = a WHEN MATCHED AND c > 0 THEN DO NOTHING
      WHEN NOT MATCHED THEN INSERT (k) VALUES (a) RETURNING merge_action() act, s.b)
    INSERT INTO o (z) SELECT b FROM m
  columns: {t.k: s.a, o.z: s.b}
  tables: {t: s, o: s t}
- id: copy-moves-nothing-between-tables
  sql: COPY (SELECT a FROM s) TO STDOUT; COPY t (k) FROM '/x' WITH (FORMAT csv); COPY s TO '/y'
  tables: {}
- id: quoted-names-are-their-own
  case_sensitive: true
  catalog: {S: {A: int, a: int}}
  sql: CREATE TABLE "O" AS SELECT "A" AS "Big", m.A AS Small, S.B FROM "S" m, LATERAL (SELECT B FROM S) S
  columns: {O.Big: S.A, O.small: S.a, O.b: s.b}
- id: crosstab
  sql: CREATE TABLE o AS SELECT * FROM crosstab('SELECT a, b, c FROM s ORDER BY 1') AS m (id int, e int, f int)
  columns: {o.id: s.a, o.e: s.b s.c, o.f: s.b s.c}
- id: populate-record
  sql: INSERT INTO t SELECT m.* FROM n, jsonb_populate_record(NULL::t, j) m
  columns: {t.k: n.j, t.v: n.j, t.w: n.j}
- id: explain-analyze-is-still-explain
  sql: EXPLAIN INSERT INTO t SELECT * FROM s; REFRESH MATERIALIZED VIEW o
  tables: {}
- defaults: {dialect: redshift, catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, j: super, xs: super}}}
- id: redshift-unpivot-object
  sql: CREATE TABLE o AS SELECT k, v, e.f FROM n m, UNPIVOT m.j AS v AT k, m.xs e
  columns: {o.k: n.j, o.v: n.j, o.f: n.xs}
- id: redshift-merge-remove-duplicates
  sql: MERGE INTO t USING s ON t.k = s.a REMOVE DUPLICATES
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: redshift-hash-temp
  sql: "SELECT a, b + 1 AS z, z * c AS y INTO #h FROM s; INSERT INTO t (SELECT * FROM #h)"
  columns: {t.k: s.a, t.v: s.b, t.w: s.b s.c}
- id: redshift-exclude
  sql: CREATE VIEW o AS SELECT *, a + b AS z EXCLUDE (a, b) FROM s WITH NO SCHEMA BINDING
  columns: {o.c: s.c, o.z: s.a s.b}
- id: redshift-pivot
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) FOR c IN ('M', 'q' AS z))
  columns: {o.a: s.a, o.m: s.b s.c, o.z: s.b s.c}
- id: redshift-update-repeats-its-target
  sql: UPDATE t SET v = b FROM t JOIN s ON t.k = s.a
  columns: {t.v: s.b}
- id: redshift-date-parts
  sql: CREATE TABLE o AS SELECT DATEADD(d, 1, z) m, DATE_PART(dow, z) q, DATEDIFF(mon, z, sysdate) e, CONVERT(int, z) f FROM m
  columns: {o.m: m.z, o.q: m.z, o.e: m.z, o.f: m.z}
- id: redshift-schema-named-like-an-alias
  catalog: {s.e: f}
  sql: CREATE TABLE o AS SELECT f FROM s JOIN s.e ON a = f
  columns: {o.f: s.e.f}
  tables: {o: s s.e}
- defaults: {dialect: postgres}
- id: set-operations-in-parentheses
  sql: CREATE VIEW o AS (SELECT a FROM s UNION (SELECT x FROM u INTERSECT SELECT y FROM u)) EXCEPT SELECT k FROM t
  columns: {o.a: s.a u.x u.y}
  tables: {o: s t u}
- id: limit-from-a-subquery
  sql: CREATE VIEW o AS SELECT a FROM s LIMIT (SELECT max(x) FROM u) OFFSET (SELECT min(k) FROM t)
  columns: {o.a: s.a}
  tables: {o: s t u}
- id: absolute-value-and-xml
  sql: CREATE VIEW o AS SELECT (@ s.a) e, XMLELEMENT(NAME line, XMLATTRIBUTES(b AS f), c) f FROM s
  columns: {o.e: s.a, o.f: s.b s.c}
- id: lateral-rows-from
  sql: CREATE VIEW o AS SELECT m.* FROM s, LATERAL ROWS FROM(generate_series(1, s.a), regexp_split_to_table(s.b, ' ')) m(e, f)
  columns: {o.e: s.a, o.f: s.b}
- id: xmltable-as-the-server-prints-it
  sql: CREATE VIEW o AS SELECT m.f FROM s, LATERAL XMLTABLE(('/a'::text) PASSING (s.a) COLUMNS f text PATH ('@b'::text)) m
  columns: {o.f: s.a}
