- defaults:
    dialect: snowflake
    database: p
    schema: d
    catalog: {s: a b, u: x a, t: k v w}
- id: a-row-unmatched-by-the-source-sees-only-the-targets-columns
  dialect: mssql
  sql: MERGE u USING s ON u.a = s.a WHEN NOT MATCHED BY SOURCE THEN UPDATE SET x = a;
  columns: {u.x: u.a}
  tables: {u: s}
- id: order-by-takes-an-alias-before-a-column-of-its-name
  dialect: postgres
  sql: INSERT INTO t (k) SELECT b AS a FROM s ORDER BY a LIMIT 1
  columns: {t.k: s.b}
  indirect: {t: s.b}
- id: a-using-key-keeps-its-place-in-a-star
  dialect: clickhouse
  database: null
  sql: INSERT INTO t SELECT * FROM u JOIN s USING (a)
  columns: {t.k: u.x, t.v: u.a, t.w: s.b}
- id: swapped-temp-tables-keep-nothing-of-their-own
  sql: |
    CREATE TEMP TABLE one AS SELECT b AS n FROM s;
    CREATE TEMP TABLE two AS SELECT x AS n FROM u;
    ALTER TABLE one SWAP WITH two;
    INSERT INTO t (k, v) SELECT one.n, two.n FROM one, two
  columns: {t.k: u.x, t.v: s.b}
