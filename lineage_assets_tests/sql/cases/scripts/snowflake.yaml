- defaults:
    dialect: snowflake
    database: D
    schema: S
    catalog:
      SRC: ID A B
      OTHER: ID C
      DST: ID X Y
      LOG: V
      LOG_NEXT: V

- id: cursor-resultset-and-let
  sql: |
    DECLARE cur CURSOR FOR SELECT id, a FROM src; rs RESULTSET DEFAULT (SELECT c FROM other);
    BEGIN
      FOR r IN cur DO LET n NUMBER := r.a; INSERT INTO dst (x) VALUES (:n); END FOR;
      LET second CURSOR FOR rs;
      FOR o IN second DO LET m := o.c; INSERT INTO log SELECT :m; END FOR;
      RETURN TABLE(rs);
    END;
  columns: {dst.x: src.a, log.v: other.c}

- id: execute-immediate-block
  sql: |
    EXECUTE IMMEDIATE $$
    DECLARE t VARCHAR DEFAULT 'src'; q VARCHAR; res RESULTSET;
    BEGIN
      q := 'INSERT INTO log SELECT a FROM ' || :t || ' WHERE b = \'MARKER\'';
      res := (EXECUTE IMMEDIATE :q);
      INSERT INTO dst (x) SELECT b FROM IDENTIFIER(:t);
      WHILE (FALSE) DO BREAK; END WHILE;
    END;
    $$
  columns: {log.v: src.a, dst.x: src.b}

- id: procedure-as-get-ddl-prints-it
  sql: |
    CREATE OR REPLACE PROCEDURE "P"("N" NUMBER(38,0)) RETURNS TABLE (a NUMBER) LANGUAGE SQL COMMENT='MARKER' EXECUTE AS CALLER AS 'BEGIN
      SELECT MAX(a), MAX(b) INTO :p, :q FROM src WHERE b <> ''MARKER'';
      UPDATE dst SET x = :p, y = :q + :n;
    END';
  columns: {dst.x: src.a, dst.y: src.b}

- id: unquoted-body-and-task-block
  sql: |
    CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS DECLARE n INT; BEGIN INSERT INTO log SELECT a FROM src; RETURN SQLROWCOUNT; END;
    CREATE TASK t AFTER u WHEN SYSTEM$STREAM_HAS_DATA('x') AS BEGIN CALL p(); INSERT INTO dst (x) SELECT c FROM other; END;
  columns: {log.v: src.a, dst.x: other.c}

- id: identifier-of-a-parameter
  sql: |
    CREATE PROCEDURE p(t VARCHAR) RETURNS INT AS $$ BEGIN INSERT INTO dst (x) SELECT o.c FROM other o JOIN IDENTIFIER(:t) i ON i.id = o.id; END $$
  columns: {dst.x: other.c}
  problems: [dynamic_sql]

- id: javascript-procedure
  sql: |
    CREATE PROCEDURE p() RETURNS STRING LANGUAGE JAVASCRIPT AS $$ snowflake.execute({sqlText: "select 'MARKER'"}); $$
  columns: {}
  problems: [unsupported]

- id: session-variables
  sql: |
    SET (t, n) = ('src', 5); SET top = (SELECT MAX(c) FROM other);
    INSERT INTO dst (x, y) SELECT a, $top FROM TABLE($t);
  columns: {dst.x: src.a, dst.y: other.c}

- id: build-swap-drop
  sql: |
    CREATE TRANSIENT TABLE dst_next CLUSTER BY LINEAR(id) AS SELECT id, a AS x, b AS y FROM src;
    ALTER TABLE IF EXISTS dst_next SWAP WITH dst; DROP TABLE dst_next;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: sql-functions
  sql: |
    CREATE FUNCTION rows_of(n INT) RETURNS TABLE (k INT, amount INT) AS 'SELECT id, a FROM src';
    CREATE FUNCTION rate() RETURNS INT AS $$ (SELECT MAX(c) FROM other) * 2 $$;
    INSERT INTO dst SELECT k, amount, rate() FROM TABLE(rows_of(1));
  columns: {dst.id: src.id, dst.x: src.a, dst.y: other.c}

- id: anonymous-procedure
  sql: |
    WITH p AS PROCEDURE (n INT) RETURNS INT LANGUAGE SQL AS $$ BEGIN INSERT INTO log SELECT a FROM src; END $$ CALL p(1);
  columns: {log.v: src.a}

- id: open-fetch-and-exceptions
  sql: |
    CREATE OR REPLACE PROCEDURE p() RETURNS VARCHAR NOT NULL LANGUAGE SQL AS $$
    DECLARE
      c1 CURSOR FOR SELECT a, b FROM src WHERE id > ?;
      p INT; q INT; oops EXCEPTION (-20002, 'MARKER');
    BEGIN
      BEGIN TRANSACTION;
      OPEN c1 USING (5); FETCH c1 INTO p, q; CLOSE c1;
      FOR i IN 1 TO 3 DO INSERT INTO dst VALUES (:i, :p, :q); END FOR;
      LET n := (SELECT MAX(c) FROM other);
      CASE (n) WHEN 1 THEN INSERT INTO log VALUES (:n); ELSE RAISE oops; END;
      REPEAT n := n - 1; UNTIL (n = 0) END REPEAT;
      COMMIT; // it's done
      RETURN 'MARKER' || n;
    EXCEPTION WHEN oops OR STATEMENT_ERROR THEN ROLLBACK; RETURN OBJECT_CONSTRUCT('code', SQLCODE);
    END $$;
  columns: {dst.x: src.a, dst.y: src.b, log.v: other.c}

- id: result-scan
  sql: |
    SELECT a FROM src; INSERT INTO log SELECT a FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));
  columns: {log.v: src.a}

- id: use-statements
  sql: |
    USE ROLE r; USE WAREHOUSE w; USE DATABASE elsewhere; USE SCHEMA d.s; INSERT INTO log SELECT a FROM src;
  columns: {log.v: src.a}

- id: task-with-execute-immediate
  sql: |
    CREATE TASK t SCHEDULE = '5 minute' AS EXECUTE IMMEDIATE $$ BEGIN INSERT INTO log SELECT a FROM src; END; $$;
    ALTER TASK t RESUME; EXECUTE TASK t;
  columns: {log.v: src.a}

- id: value-returned-by-a-call
  sql: |
    CREATE PROCEDURE peak() RETURNS INT AS $$ BEGIN RETURN (SELECT MAX(a) FROM src); END $$;
    DECLARE n INT; m INT; BEGIN CALL peak() INTO :n; m := (CALL peak()); INSERT INTO dst (x, y) VALUES (:n, :m); END;
  columns: {dst.x: src.a, dst.y: src.a}

- id: identifier-in-ddl
  sql: |
    SET t = 'work'; CREATE TABLE IDENTIFIER($t) AS SELECT a AS v FROM src; ALTER TABLE IDENTIFIER($t) RENAME TO fresh;
  columns: {fresh.v: src.a}

- id: execute-immediate-using
  sql: |
    DECLARE n INT DEFAULT (SELECT MAX(a) FROM src); q VARCHAR DEFAULT 'INSERT INTO dst (x, y) VALUES (?, ?)'; m INT := 1;
    BEGIN EXECUTE IMMEDIATE :q USING (m, n); END;
  columns: {dst.y: src.a}

- id: record-field-bound-with-a-colon
  sql: |
    DECLARE rs RESULTSET; BEGIN rs := (SELECT id, a FROM src); FOR r IN rs DO LET k INT := r."ID"; UPDATE dst SET x = :k; END FOR; END
  columns: {dst.x: src.id}

- id: temp-table-swapped-and-renamed
  sql: |
    CREATE TEMP TABLE t AS SELECT a AS v FROM src; ALTER TABLE t RENAME TO u; ALTER TABLE u ADD COLUMN w INT, z INT; INSERT INTO log SELECT v FROM u;
  columns: {log.v: src.a}

- id: stream-feeds-a-task
  sql: |
    CREATE TASK t AS MERGE INTO dst USING (SELECT * FROM src WHERE METADATA$ACTION = 'INSERT') s ON s.id = dst.id WHEN MATCHED THEN UPDATE SET x = CASE WHEN s.a > 1 THEN s.b END
  columns: {dst.x: src.a src.b}

- id: identifier-of-a-concatenation
  sql: |
    BEGIN LET t := 's' || '.src'; LET u VARCHAR DEFAULT 'log'; INSERT INTO IDENTIFIER(:u) SELECT a FROM TABLE(:t); END;
  columns: {log.v: src.a}

- id: identifier-names-a-column
  sql: |
    SET c = 'a'; INSERT INTO log SELECT IDENTIFIER($c) FROM src
  columns: {log.v: src.a}

- id: javascript-body-as-the-catalog-keeps-it
  sql: |
    var key = "MARKER"; snowflake.execute({sqlText: `INSERT INTO log SELECT 'MARKER'`});
  columns: {}
  problems: [unsupported]

- id: nested-procedure-and-async
  sql: |
    CREATE PROCEDURE p() RETURNS INT AS $$ DECLARE
      note PROCEDURE (n INT) RETURNS INT AS BEGIN INSERT INTO log VALUES (:n); END;
      m INT;
    BEGIN SELECT MAX(a) INTO m FROM src; CALL note(:m); ASYNC (INSERT INTO dst (x) SELECT c FROM other); AWAIT ALL; END $$
  columns: {log.v: src.a, dst.x: other.c}

- id: if-without-spaces
  sql: |
    BEGIN IF((SELECT COUNT(*) FROM other)>0)THEN INSERT INTO log SELECT a FROM src;ELSEIF(FALSE)THEN RETURN 1;END IF; LOOP BREAK; END LOOP outer; END
  columns: {log.v: src.a}

- id: begin-name-transaction
  sql: |
    BEGIN NAME t1; INSERT INTO log SELECT a FROM src; COMMIT; BEGIN WORK; DELETE FROM log; ROLLBACK; UNSET x; UNDROP TABLE y;
  columns: {log.v: src.a}

- id: task-with-many-options
  sql: |
    CREATE OR REPLACE TASK d.s.t USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE = 'XSMALL' CONFIG = $${"k": "MARKER"}$$ COMMENT = 'as select' AFTER a, b EXECUTE AS USER u WHEN SYSTEM$GET_PREDECESSOR_RETURN_VALUE('a') = 'x' AS CREATE OR REPLACE TABLE fresh AS SELECT a AS v FROM src
  columns: {fresh.v: src.a}

- id: clone-modify-swap-drop
  sql: |
    CREATE TABLE work CLONE dst; UPDATE work SET x = s.a FROM src s WHERE s.id = work.id; ALTER TABLE dst SWAP WITH work; DROP TABLE work;
  columns: {dst.x: src.a}

- id: quoted-identifier-argument
  sql: |
    INSERT INTO IDENTIFIER('"D"."S"."LOG"') SELECT a FROM IDENTIFIER($$src$$)
  columns: {log.v: src.a}

- id: stage-with-a-star
  sql: |
    LIST @stage/a/*.csv; PUT file:///tmp/a.csv @stage;
    INSERT INTO log SELECT a FROM src;
  columns: {log.v: src.a}

- id: chained-statements
  sql: |
    SELECT a FROM src ->> SELECT c FROM other ->> INSERT INTO dst (x, y) SELECT s.a, o.c FROM $2 s JOIN $1 o
  columns: {dst.x: src.a, dst.y: other.c}

- id: async-result-set
  sql: |
    BEGIN LET r RESULTSET := ASYNC (INSERT INTO log SELECT a FROM src); AWAIT r; END
  columns: {log.v: src.a}
