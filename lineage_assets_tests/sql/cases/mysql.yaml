- defaults: {dialect: mysql, schema: d, catalog: {s: a b c, u: a x y, t: k v w}}
- id: update-two-tables
  sql: UPDATE t, s JOIN u ON s.a = u.a SET v = b, s.c = y WHERE k = s.a
  columns: {t.v: s.b, s.c: u.y}
  tables: {t: s u, s: t u}
- id: row-alias
  sql: INSERT INTO t (k, v) VALUES ((SELECT MAX(a) FROM s), 1) AS m (e, f) ON DUPLICATE KEY UPDATE w = e + m.f
  columns: {t.k: s.a, t.w: s.a}
- id: upsert-from-a-derived-table
  sql: INSERT INTO t (k) SELECT e FROM (SELECT a e, b f FROM s) m ON DUPLICATE KEY UPDATE v = v + f
  columns: {t.k: s.a, t.v: s.b}
- id: create-appends-the-query
  sql: CREATE TABLE o (id INT AUTO_INCREMENT PRIMARY KEY, b INT) SELECT a, b FROM s
  columns: {o.a: s.a, o.b: s.b}
- id: table-statement
  sql: INSERT IGNORE INTO t TABLE s
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: rename-a-work-table-in
  sql: |
    CREATE TABLE t_new LIKE t; INSERT INTO t_new SELECT * FROM s;
    RENAME TABLE t TO t_old, t_new TO t; DROP TABLE t_old
  columns: {t.k: s.a, t.v: s.b, t.w: s.c}
- id: exchange-by-renames
  sql: RENAME TABLE s TO h, u TO s, h TO u
  columns: {s.a: u.a, s.x: u.x, s.y: u.y, u.a: s.a, u.b: s.b, u.c: s.c}
- id: update-with-a-cte
  sql: WITH m AS (SELECT a, b FROM s) UPDATE m JOIN t ON k = a SET v = b
  columns: {t.v: s.b}
- id: multi-table-delete
  sql: DELETE t, s FROM t JOIN s ON k = a; DELETE FROM t USING t JOIN s ON k = a
  tables: {}
- id: user-variable-in-a-query
  sql: INSERT INTO t (k, v) SELECT @n := @n + a, IF(b, c, 0) FROM s, (SELECT @n := 0) i
  columns: {t.k: s.a, t.v: s.b s.c}
- id: unnamed-columns-take-their-text
  sql: CREATE TABLE o AS SELECT SUM(a), b FROM s GROUP BY b WITH ROLLUP
  columns: {o.SUM(a): s.a, o.b: s.b}
- id: qualified-by-schema
  catalog: {e.s: a z}
  sql: INSERT INTO t (k, v) SELECT e.s.a, d.s.a FROM d.s STRAIGHT_JOIN e.s USE INDEX (i) ON b = z
  columns: {t.k: e.s.a, t.v: s.a}
