- defaults: {dialect: oracle, schema: D, catalog: {S: A B C, U: A X Y, T: K V W}}
- id: updatable-join
  sql: UPDATE (SELECT t.v old_v, s.b FROM t JOIN s ON k = a) m SET m.old_v = m.b
  columns: {t.v: s.b}
- id: tuple-update
  sql: UPDATE t m SET (m.v, w) = (SELECT c, b FROM s WHERE a = m.k) WHERE EXISTS (SELECT 1 FROM u)
  columns: {t.v: s.c, t.w: s.b}
  tables: {t: s u}
- id: merge-into-a-view
  sql: MERGE INTO (SELECT * FROM t WHERE w = 1) m USING s ON (m.k = s.a) WHEN NOT MATCHED THEN INSERT VALUES (a, c, b)
  columns: {t.k: s.a, t.v: s.c, t.w: s.b}
- id: keep
  sql: CREATE TABLE o AS SELECT MAX(a) KEEP (DENSE_RANK LAST ORDER BY b) z, DECODE(c, 1, a, 0) y, seq.NEXTVAL id FROM s
  columns: {o.z: s.a s.b, o.y: s.a s.c}
- id: pivot
  sql: CREATE TABLE o AS SELECT * FROM s PIVOT (SUM(b) AS z, COUNT(*) AS y FOR c IN ('m' AS m))
  columns: {o.a: s.a, o.m_z: s.b s.c, o.m_y: s.c}
- id: unpivot
  sql: INSERT INTO t SELECT * FROM s UNPIVOT (val FOR label IN (b AS 'B', c AS 'C'))
  columns: {t.k: s.a, t.w: s.b s.c}
- id: documents
  sql: |
    CREATE TABLE o AS SELECT j.*, m.g FROM s,
      JSON_TABLE(s.a, '$' COLUMNS (e NUMBER PATH '$.e', NESTED PATH '$.f[*]' COLUMNS (f NUMBER PATH '$'))) j,
      XMLTABLE('/r' PASSING XMLTYPE(s.b) COLUMNS g NUMBER PATH 'g') m
  columns: {o.e: s.a, o.f: s.a, o.g: s.b}
- id: collections
  sql: CREATE TABLE o AS SELECT m.COLUMN_VALUE e, q.f FROM s, TABLE(s.a) m, TABLE(SYS.ODCINUMBERLIST(b, c)) q
  columns: {o.e: s.a, o.f: s.b s.c}
- id: database-link
  sql: INSERT INTO t (k) SELECT m.z FROM e.m@far
  columns: {t.k: far.e.m.z}
- id: partition-and-flashback
  sql: INSERT /*+ APPEND */ INTO t PARTITION (p1) (k) SELECT m.a FROM s PARTITION (p2) AS OF SCN 5 m
  columns: {t.k: s.a}
- id: cross-apply
  sql: CREATE TABLE o AS SELECT z FROM s CROSS APPLY (SELECT x + b z FROM u FETCH FIRST 1 ROWS ONLY)
  columns: {o.z: s.b u.x}
- id: recursion-with-search
  sql: |
    CREATE TABLE o AS WITH r (m, q) AS (SELECT a, b FROM s UNION ALL SELECT x, r.q FROM u, r WHERE r.m = u.a)
    SEARCH DEPTH FIRST BY m SET ord CYCLE m SET looped TO 1 DEFAULT 0 SELECT m, q FROM r
  columns: {o.m: s.a u.x, o.q: s.b}
- id: insert-all-with-a-cte
  sql: INSERT ALL INTO t (k) VALUES (z) INTO u (a) VALUES (z + 1) WITH m AS (SELECT b z FROM s) SELECT z FROM m
  columns: {t.k: s.b, u.a: s.b}
- id: private-temp-table
  sql: CREATE PRIVATE TEMPORARY TABLE ora$ptt_h ON COMMIT PRESERVE DEFINITION AS SELECT b FROM s; INSERT INTO t (k) SELECT b FROM ora$ptt_h
  columns: {t.k: s.b}
- id: json-dot-notation
  sql: CREATE TABLE o AS SELECT m.a.f.g e, m.b.h.string() z FROM s m
  columns: {o.e: s.a, o.z: s.b}
