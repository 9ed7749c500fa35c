- defaults:
    dialect: databricks
    database: d
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: compound-statement
  sql: |
    BEGIN
      DECLARE n INT DEFAULT 0;
      DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN INSERT INTO dst (y) SELECT b FROM src; END;
      SET n = (SELECT MAX(c) FROM other);
      each: FOR r AS SELECT id, a FROM src DO INSERT INTO dst (id, x) VALUES (r.id, a + n); END FOR each;
    END
  columns: {dst.id: src.id, dst.x: other.c src.a, dst.y: src.b}

- id: session-variables-and-identifier
  sql: |
    DECLARE OR REPLACE VARIABLE t STRING DEFAULT 'src'; DECLARE top INT;
    SET VAR top = (SELECT MAX(c) FROM other);
    SET spark.sql.shuffle.partitions = 8;
    INSERT INTO IDENTIFIER('s.' || 'dst') (x, y) SELECT a, top FROM IDENTIFIER(t);
    EXECUTE IMMEDIATE 'INSERT INTO log SELECT :v' USING top AS v;
  columns: {dst.x: src.a, dst.y: other.c, log.v: other.c}

- id: procedure-and-table-function
  sql: |
    CREATE FUNCTION big(n INT) RETURNS TABLE (amount INT) RETURN SELECT a FROM src WHERE a > n;
    CREATE PROCEDURE p(IN n INT) LANGUAGE SQL SQL SECURITY INVOKER AS BEGIN INSERT INTO log SELECT amount FROM big(n); END;
  columns: {log.v: src.a}

- id: streaming-table-and-change-feed
  sql: |
    CREATE OR REFRESH STREAMING TABLE fresh (CONSTRAINT c EXPECT (v > 1) ON VIOLATION DROP ROW) AS SELECT a AS v FROM STREAM(LIVE.src);
    APPLY CHANGES INTO log FROM STREAM(log_next) KEYS (v) SEQUENCE BY v STORED AS SCD TYPE 1;
  columns: {fresh.v: src.a, log.v: log_next.v}

- id: temp-views-and-cache
  sql: |
    USE CATALOG d; USE SCHEMA s; CREATE OR REPLACE TEMP VIEW t AS SELECT a FROM src; CACHE TABLE u AS SELECT a FROM t;
    CREATE GLOBAL TEMP VIEW g AS SELECT * FROM u; INSERT OVERWRITE log SELECT a FROM global_temp.g; UNCACHE TABLE u; REFRESH TABLE log;
  columns: {log.v: src.a}

- id: execute-immediate-into
  sql: |
    DECLARE n INT; DECLARE q STRING; SET VARIABLE q = 'SELECT MAX(a) FROM src'; EXECUTE IMMEDIATE q INTO n; INSERT INTO log VALUES (session.n);
  columns: {log.v: src.a}

- id: notebook-source
  sql: |
    -- Databricks notebook source
    INSERT INTO log SELECT a FROM src

    -- COMMAND ----------

    INSERT INTO dst (x) SELECT c FROM other
  columns: {log.v: src.a, dst.x: other.c}

- id: while-and-if
  sql: |
    BEGIN DECLARE n INT DEFAULT (SELECT MAX(a) FROM src); DECLARE m INT;
     WHILE n > 0 DO IF n > 5 THEN SET (m) = (SELECT MAX(c) FROM other); ELSEIF n = 1 THEN ITERATE x; END IF; INSERT INTO dst (x, y) VALUES (n, m); END WHILE; END
  columns: {dst.x: src.a, dst.y: other.c}

- id: rename-and-restore
  sql: |
    ALTER TABLE s.log RENAME TO s.fresh; RESTORE TABLE src TO VERSION AS OF 1; ALTER TABLE src RENAME COLUMN a TO z; ALTER TABLE src ADD COLUMNS (p INT, q INT);
  columns: {fresh.v: log.v}

- id: use-database-and-replace-where
  sql: |
    USE d.s; USE DATABASE s; SET TIME ZONE 'UTC'; DROP TEMPORARY VARIABLE IF EXISTS x; CREATE TEMPORARY TABLE t AS SELECT a FROM src; INSERT INTO log REPLACE WHERE v > 1 SELECT * FROM t; DROP VIEW IF EXISTS t
  columns: {log.v: src.a}

- id: identifier-of-concatenated-variable
  sql: |
    DECLARE sch = 's'; CREATE TABLE IDENTIFIER(sch || '.fresh') AS SELECT a AS v FROM IDENTIFIER(sch || '.src')
  columns: {fresh.v: src.a}
