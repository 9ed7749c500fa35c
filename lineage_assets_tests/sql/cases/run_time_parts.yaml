# Units that a column gives, and statements that are finished at run time.
- defaults: {dialect: postgres, database: p, schema: d, catalog: {s: a u, t: a v}}
- id: unit-from-a-column
  sql: CREATE TABLE o AS SELECT date_trunc(u, a) AS x, date_part(s.u, a) AS y, date_trunc('day', a) AS z FROM s
  columns: {o.x: s.a s.u, o.y: s.a s.u, o.z: s.a}
- id: unit-from-a-column-redshift
  dialect: redshift
  sql: CREATE TABLE o AS SELECT date_trunc(u, a) AS x, date_part(dow, a) AS y FROM s
  columns: {o.x: s.a s.u, o.y: s.a}
- id: unit-from-a-column-athena
  dialect: athena
  sql: CREATE TABLE o AS SELECT date_trunc(u, a) AS x, date_add(u, 1, a) AS y, date_diff(u, a, now()) AS z FROM s
  columns: {o.x: s.a s.u, o.y: s.a s.u, o.z: s.a s.u}
- id: unit-from-a-column-databricks
  dialect: databricks
  sql: CREATE TABLE o AS SELECT date_trunc(u, a) AS x, trunc(a, u) AS y, date_add(DAY, 1, a) AS z FROM s
  columns: {o.x: s.a s.u, o.y: s.a s.u, o.z: s.a}
- id: unit-from-a-column-oracle
  dialect: oracle
  database: null
  sql: CREATE TABLE o AS SELECT TRUNC(SYSDATE, u) AS x, TRUNC(CAST(a AS DATE), u) AS y FROM s
  columns: {o.x: s.u, o.y: s.a s.u}
- id: alias-of-using
  sql: CREATE TABLE o AS SELECT j.a AS k, j.*, v FROM s FULL JOIN t USING (a) AS j
  columns: {o.k: s.a t.a, o.a: s.a t.a, o.v: t.v}
- id: alias-of-using-adds-nothing-to-a-star
  sql: CREATE TABLE o AS SELECT * FROM s LEFT JOIN t USING (a) AS j WHERE j.a > 0
  columns: {o.a: s.a, o.u: s.u, o.v: t.v}
- id: maintenance-of-a-table-named-at-run-time
  sql: |
    CREATE PROCEDURE tidy(n text) LANGUAGE plpgsql AS $$
    DECLARE q text := 'create unique index on ' || quote_ident(n);
    BEGIN
      EXECUTE format('DROP TABLE IF EXISTS %I', n);
      EXECUTE 'GRANT SELECT, INSERT, UPDATE ON ' || n || ' TO readers';
      q := q || ' (a)';
      EXECUTE q;
      INSERT INTO t SELECT a, u FROM s;
    END $$
  columns: {t.a: s.a, t.v: s.u}
- id: maintenance-in-a-loop
  dialect: mssql
  sql: |
    CREATE PROCEDURE tidy @n sysname AS
    DECLARE @q nvarchar(max)
    WHILE @@FETCH_STATUS = 0 BEGIN
      SET @q = N'TRUNCATE TABLE ' + QUOTENAME(@n)
      EXEC sp_executesql @q
    END
- id: second-statement-after-a-drop
  sql: DO $$ DECLARE q text := '; CALL ' || f(); BEGIN EXECUTE 'DROP TABLE ' || g() || q; END $$
  problems: [dynamic_sql]
- id: second-statement-inside-a-case
  sql: DO $$ BEGIN EXECUTE 'DROP TABLE x' || CASE WHEN f() THEN '; CALL g()' ELSE '' END; END $$
  problems: [dynamic_sql]
- id: second-statement-with-no-semicolon
  dialect: mssql
  sql: EXEC ('TRUNCATE TABLE ' + @n + ' INSERT ' + @n + ' SELECT * FROM s')
  problems: [dynamic_sql]
- id: one-branch-may-write
  dialect: mssql
  sql: IF @a = 1 SET @q = 'DROP TABLE ' + @n ELSE SET @q = 'ALTER TABLE ' + @n; EXEC (@q)
  problems: [dynamic_sql]
- id: each-return-next-gives-a-row
  sql: |
    CREATE FUNCTION f() RETURNS TABLE (i int, m int) LANGUAGE plpgsql AS $$ BEGIN
      SELECT a INTO i FROM s; RETURN NEXT;
      SELECT u INTO i FROM s; RETURN NEXT;
    END $$;
    INSERT INTO t SELECT * FROM f()
  columns: {t.a: s.a s.u}
