- defaults:
    dialect: bigquery
    database: d
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: for-loop-and-case
  sql: |
    FOR r IN (SELECT id, a FROM s.src) DO
      CASE WHEN r.a > 1 THEN INSERT s.dst (id, x) VALUES (r.id, r.a); ELSE BREAK; END CASE;
    END FOR;
    outer_loop: REPEAT INSERT s.log SELECT c FROM s.other; UNTIL TRUE END REPEAT outer_loop;
  columns: {dst.id: src.id, dst.x: src.a, log.v: other.c}

- id: tuple-assignments
  sql: |
    DECLARE p, q, r INT64 DEFAULT 0;
    SET (p, q) = (SELECT AS STRUCT MAX(a), MIN(b) FROM s.src);
    SET (p, r) = (p + 1, (SELECT MAX(c) FROM s.other));
    INSERT s.dst VALUES (r, p, q);
  columns: {dst.id: other.c, dst.x: src.a, dst.y: src.b}

- id: execute-immediate-into-and-using
  sql: |
    DECLARE t STRING DEFAULT 's.src'; DECLARE n INT64;
    EXECUTE IMMEDIATE FORMAT("""SELECT MAX(a) FROM `%s` WHERE b = "MARKER" """, t) INTO n;
    EXECUTE IMMEDIATE 'INSERT s.dst (x, y) VALUES (@v, 1)' USING n AS v;
    EXECUTE IMMEDIATE CONCAT('INSERT s.log ', 'VALUES (?)') USING n;
  columns: {dst.x: src.a, log.v: src.a}

- id: procedure-with-options-and-out
  sql: |
    CREATE PROCEDURE IF NOT EXISTS `d.s.peak`(IN floor INT64, OUT best STRUCT<n INT64, m INT64>) OPTIONS (strict_mode = FALSE)
    BEGIN SET best = (SELECT AS STRUCT MAX(a) AS n, MAX(b) AS m FROM s.src); END;
    BEGIN DECLARE v STRUCT<n INT64, m INT64>; CALL s.peak(1, v); INSERT s.log VALUES (v.m); END;
  columns: {log.v: src.b}

- id: dataset-set-by-the-script
  sql: |
    SET @@dataset_id = 's';
    IF (SELECT COUNT(*) FROM other) > 0 THEN INSERT log SELECT a FROM src; ELSEIF FALSE THEN RAISE USING MESSAGE = 'MARKER'; END IF;
  columns: {log.v: src.a}

- id: table-argument-and-temp-function
  sql: |
    CREATE TEMP FUNCTION rate(k INT64) AS ((SELECT MAX(c) FROM s.other));
    INSERT s.dst (x, y) SELECT a, rate(b) FROM APPENDS(TABLE s.src, NULL, NULL);
  columns: {dst.x: src.a, dst.y: other.c src.b}

- id: legacy-names
  sql: |
    INSERT s.log SELECT a FROM [d:s.src]
  columns: {log.v: src.a}

- id: loop-changes-its-dynamic-sql
  sql: |
    DECLARE t STRING DEFAULT 's.src';
    LOOP EXECUTE IMMEDIATE 'INSERT s.log SELECT a FROM ' || t; SET t = (SELECT c FROM s.other); END LOOP;
  columns: {log.v: src.a}
  problems: [dynamic_sql]

- id: script-with-temp-tables-and-handler
  sql: |
    BEGIN
      CREATE TEMP TABLE t (k INT64, n INT64);
      INSERT INTO t SELECT id, a FROM s.src;
      IF EXISTS (SELECT 1 FROM t) THEN
        UPDATE t SET n = n + o.c FROM s.other o WHERE o.id = t.k;
      END IF;
      MERGE s.dst d USING _SESSION.t ON d.id = t.k WHEN MATCHED THEN UPDATE SET x = n;
      RETURN;
    EXCEPTION WHEN ERROR THEN SELECT @@error.message; RAISE;
    END
  columns: {dst.x: other.c src.a}

- id: array-variable-unnested
  sql: |
    DECLARE items ARRAY<STRUCT<k INT64, n INT64>> DEFAULT (SELECT ARRAY_AGG(STRUCT(id AS k, a AS n)) FROM s.src);
    DECLARE i INT64 DEFAULT 0;
    WHILE i < ARRAY_LENGTH(items) DO INSERT s.log VALUES (items[OFFSET(i)].n); SET i = i + 1; END WHILE;
    INSERT s.dst (id, x) SELECT k, n FROM UNNEST(items);
  columns: {log.v: src.a, dst.id: src.id, dst.x: src.a}

- id: table-function
  sql: |
    CREATE OR REPLACE TABLE FUNCTION s.big(n INT64) AS SELECT id, a FROM s.src WHERE a > n;
    INSERT s.log SELECT a FROM s.big(3);
  columns: {log.v: src.a}

- id: rename-keeps-the-dataset
  sql: |
    ALTER TABLE IF EXISTS `d.s.log` RENAME TO fresh
  columns: {fresh.v: log.v}

- id: raw-string-dynamic-sql
  sql: |
    EXECUTE IMMEDIATE r'''INSERT s.log SELECT REGEXP_EXTRACT(a, r"\d+MARKER") FROM s.src -- MARKER''';
    EXPORT DATA OPTIONS (uri = 'gs://MARKER/*') AS SELECT * FROM s.log;
    LOAD DATA INTO s.src FROM FILES (uris = ['gs://MARKER']);
  columns: {log.v: src.a}

- id: variable-named-like-a-column
  sql: |
    DECLARE a INT64 DEFAULT (SELECT MAX(c) FROM s.other); INSERT s.log SELECT a FROM s.src;
  columns: {log.v: src.a}

- id: struct-loop-variable-and-nested-blocks
  sql: |
    BEGIN BEGIN
    FOR r IN (SELECT STRUCT(a AS p, b AS q) AS pair FROM s.src) DO
      EXECUTE IMMEDIATE "INSERT s.log VALUES (?)" USING r.pair.q;
    END FOR; END; END;
  columns: {log.v: src.b}

- id: dynamic-sql-in-a-set-variable
  sql: |
    DECLARE q STRING; SET q = '''CREATE OR REPLACE TABLE s.fresh AS ''' || "SELECT a AS v FROM s.src"; EXECUTE IMMEDIATE q;
  columns: {fresh.v: src.a}

- id: case-with-a-subject
  sql: |
    DECLARE m STRING; CASE m WHEN 'a' THEN INSERT s.log SELECT a FROM s.src; WHEN 'b' THEN TRUNCATE TABLE s.log; ELSE INSERT s.log SELECT c FROM s.other; END CASE;
  columns: {log.v: other.c src.a}

- id: temp-table-replaced-and-dropped
  sql: |
    CREATE TEMP TABLE t AS SELECT a AS n FROM s.src; CREATE OR REPLACE TEMP TABLE t AS SELECT n + c AS n FROM t, s.other;
    INSERT s.log SELECT * FROM t; DROP TABLE _SESSION.t;
  columns: {log.v: other.c src.a}

- id: declare-from-array-subquery-and-loop
  sql: |
    DECLARE ids DEFAULT ARRAY(SELECT id FROM s.src); DECLARE done BOOL;
    LOOP IF done THEN LEAVE; END IF; INSERT INTO s.log SELECT k FROM UNNEST(ids) AS k; SET done = TRUE; END LOOP;
  columns: {log.v: src.id}

- id: procedure-calls-with-variable-argument
  sql: |
    CREATE OR REPLACE PROCEDURE s.note(n INT64) BEGIN INSERT s.log VALUES (n); END;
    DECLARE top INT64; SET top = (SELECT MAX(a) FROM s.src); CALL s.note(top);
  columns: {log.v: src.a}

- id: comments-and-strings-hide-sql
  sql: |
    # INSERT s.log SELECT c FROM s.other;
    SELECT """; INSERT s.log SELECT c FROM s.other; """; /* ; */ INSERT s.log SELECT a FROM s.src WHERE b = r'\' OR '
  columns: {log.v: src.a}

- id: snapshot-restored
  sql: |
    CREATE OR REPLACE TABLE s.log CLONE s.log_next OPTIONS (description = 'MARKER')
  columns: {log.v: log_next.v}

- id: dynamic-table-from-a-loop
  sql: |
    FOR r IN (SELECT table_name FROM s.INFORMATION_SCHEMA.TABLES) DO EXECUTE IMMEDIATE FORMAT('INSERT s.log SELECT a FROM s.%s', r.table_name); END FOR
  columns: {}
  problems: [dynamic_sql]
