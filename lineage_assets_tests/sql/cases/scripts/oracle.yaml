- defaults:
    dialect: oracle
    schema: S
    catalog:
      SRC: ID A B
      OTHER: ID C
      DST: ID X Y
      LOG: V
      LOG_NEXT: V

- id: package-with-bulk-collect
  sql: |
    CREATE OR REPLACE PACKAGE BODY etl AS
      c_limit CONSTANT PLS_INTEGER := 100;
      TYPE rows_t IS TABLE OF src%ROWTYPE INDEX BY PLS_INTEGER;
      PROCEDURE note(p_value NUMBER);
      PROCEDURE run IS
        CURSOR c IS SELECT * FROM src FOR UPDATE;
        l_rows rows_t;
      BEGIN
        OPEN c;
        LOOP
          FETCH c BULK COLLECT INTO l_rows LIMIT c_limit;
          EXIT WHEN l_rows.COUNT = 0;
          FORALL i IN 1 .. l_rows.COUNT SAVE EXCEPTIONS INSERT INTO dst VALUES l_rows(i);
          note(l_rows(1).b);
        END LOOP;
        dbms_output.put_line('MARKER');
      END run;
      PROCEDURE note(p_value NUMBER) IS PRAGMA AUTONOMOUS_TRANSACTION; BEGIN INSERT INTO log VALUES (p_value); COMMIT; END;
    END etl;
    /
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b, log.v: src.b}

- id: scalar-collections
  sql: |
    DECLARE TYPE nums IS TABLE OF NUMBER; ids nums; amounts nums := nums();
    BEGIN
      SELECT id, a BULK COLLECT INTO ids, amounts FROM src;
      FORALL i IN ids.FIRST .. ids.LAST UPDATE dst SET x = amounts(i) WHERE id = ids(i);
    END;
  columns: {dst.x: src.a}

- id: record-filled-field-by-field
  sql: |
    DECLARE r dst%ROWTYPE;
    BEGIN
      FOR s IN (SELECT * FROM src) LOOP
        r.y := s.a; r.id := s.id;
        SELECT MAX(c) INTO r.x FROM other;
        INSERT INTO dst VALUES r;
      END LOOP;
    END;
  columns: {dst.id: src.id, dst.y: src.a, dst.x: other.c}

- id: declared-record-type
  sql: |
    DECLARE TYPE pair IS RECORD (first_one NUMBER, second_one NUMBER); p pair; c SYS_REFCURSOR;
    BEGIN
      OPEN c FOR SELECT a, b FROM src; FETCH c INTO p; CLOSE c;
      INSERT INTO log VALUES (p.second_one);
    END;
  columns: {log.v: src.b}

- id: execute-immediate-with-binds
  sql: |
    DECLARE v NUMBER; stmt VARCHAR2(200) := q'[INSERT INTO dst (x, y) SELECT :1, c FROM other WHERE id <> 'MARKER']';
    BEGIN
      EXECUTE IMMEDIATE 'SELECT MAX(a) ' || 'FROM src' INTO v;
      EXECUTE IMMEDIATE stmt USING IN v;
    END;
  columns: {dst.x: src.a, dst.y: other.c}

- id: row-trigger
  sql: |
    CREATE OR REPLACE TRIGGER t BEFORE UPDATE OF a ON src REFERENCING NEW AS n FOR EACH ROW WHEN (n.a > 0)
    BEGIN IF UPDATING THEN INSERT INTO dst (x, y) VALUES (:n.a, :OLD.b); END IF; END;
  columns: {dst.x: src.a, dst.y: src.b}

- id: source-as-the-catalog-keeps-it
  sql: |
    PROCEDURE run AS
      FUNCTION rate(k NUMBER) RETURN NUMBER IS r NUMBER; BEGIN SELECT c INTO r FROM other WHERE id = k; RETURN r; EXCEPTION WHEN NO_DATA_FOUND THEN RETURN 0; END;
      v NUMBER;
    BEGIN
      v := rate(1);
      <<again>> WHILE v > 0 LOOP
        CASE v WHEN 1 THEN INSERT INTO log VALUES (v); ELSE NULL; END CASE;
      END LOOP again;
    END;
  columns: {log.v: other.c}

- id: sqlplus-script
  sql: |
    SET SERVEROUTPUT ON
    WHENEVER SQLERROR EXIT FAILURE
    BEGIN INSERT INTO log SELECT c FROM other LOG ERRORS INTO err$_log REJECT LIMIT UNLIMITED; END;
    /
    INSERT INTO dst d (d.x) SELECT a / b FROM src PARTITION (p1)
    /
    EXIT
  columns: {log.v: other.c, dst.x: src.a src.b}

- id: update-of-a-join
  sql: |
    UPDATE (SELECT d.x, s.a FROM dst d JOIN src s ON s.id = d.id) SET x = a
  columns: {dst.x: src.a}

- id: exchange-partition
  sql: |
    ALTER TABLE log EXCHANGE PARTITION p1 WITH TABLE log_next INCLUDING INDEXES WITHOUT VALIDATION
  columns: {log.v: log_next.v, log_next.v: log.v}

- id: parameterised-cursor-and-set-row
  sql: |
    DECLARE CURSOR c (k NUMBER) IS SELECT id, a + k AS n, b FROM src; top NUMBER;
    BEGIN
      SELECT MAX(c) INTO top FROM other;
      FOR r IN c(top) LOOP UPDATE dst SET ROW = r WHERE CURRENT OF c; END LOOP;
    END;
  columns: {dst.id: src.id, dst.x: other.c src.a, dst.y: src.b}

- id: merge-in-loop-with-labels-and-savepoints
  sql: |
    CREATE OR REPLACE EDITIONABLE PROCEDURE "S"."P" (p_id IN src.id%TYPE DEFAULT NULL, p_out OUT NOCOPY VARCHAR2) AUTHID CURRENT_USER AS
      e_bad EXCEPTION; PRAGMA EXCEPTION_INIT(e_bad, -1);
      v_a src.a%TYPE; v_flag BOOLEAN := FALSE;
    BEGIN
      SAVEPOINT one;
      SELECT a INTO v_a FROM src WHERE id = p_id FOR UPDATE NOWAIT;
      v_a := CASE WHEN v_flag THEN v_a ELSE NVL(v_a, 0) END;
      FOR i IN REVERSE 1..10 LOOP
        MERGE INTO dst d USING (SELECT id, c FROM other) o ON (d.id = o.id) WHEN MATCHED THEN UPDATE SET d.x = o.c + v_a + i;
        IF SQL%ROWCOUNT = 0 THEN RAISE e_bad; END IF;
      END LOOP;
      DBMS_STATS.GATHER_TABLE_STATS(ownname => USER, tabname => 'DST');
    EXCEPTION WHEN e_bad OR DUP_VAL_ON_INDEX THEN ROLLBACK TO one; RAISE_APPLICATION_ERROR(-20001, 'MARKER');
    END "P";
  columns: {dst.x: other.c src.a}

- id: collection-of-cursor-rows
  sql: |
    DECLARE CURSOR c IS SELECT id, a AS amount FROM src; TYPE t IS TABLE OF c%ROWTYPE; l t;
    BEGIN OPEN c; FETCH c BULK COLLECT INTO l; CLOSE c;
     FOR i IN 1 .. l.COUNT LOOP INSERT INTO dst (id, x) VALUES (l(i).id, l(i).amount); END LOOP;
     FORALL i IN INDICES OF l MERGE INTO log USING dual ON (1 = 0) WHEN NOT MATCHED THEN INSERT (v) VALUES (l(i).amount);
    END;
  columns: {dst.id: src.id, dst.x: src.a, log.v: src.a}

- id: collection-read-as-a-table
  sql: |
    DECLARE ids sys.odcinumberlist;
    BEGIN SELECT a BULK COLLECT INTO ids FROM src; INSERT INTO log SELECT column_value FROM TABLE(ids); END;
  columns: {log.v: src.a}

- id: returning-bulk-collect
  sql: |
    DECLARE TYPE t IS TABLE OF NUMBER; gone t;
    BEGIN DELETE FROM src WHERE b = 0 RETURNING a BULK COLLECT INTO gone; FORALL i IN 1..gone.COUNT INSERT INTO log VALUES (gone(i)); END;
  columns: {log.v: src.a}

- id: package-specification-and-initialiser
  sql: |
    CREATE PACKAGE etl IS PROCEDURE run(p NUMBER); FUNCTION f RETURN NUMBER; g NUMBER; END etl;
    /
    CREATE PACKAGE BODY etl IS
      g_top NUMBER; c_table CONSTANT VARCHAR2(30) := 'src';
      CURSOR c_all IS SELECT c FROM other;
      PROCEDURE run(p NUMBER) IS BEGIN
        EXECUTE IMMEDIATE 'INSERT /*+ APPEND */ INTO log SELECT a FROM ' || c_table;
        FOR r IN c_all LOOP UPDATE dst SET x = r.c; END LOOP;
      END;
    BEGIN
      INSERT INTO dst (y) SELECT b FROM src;
    END etl;
    /
  columns: {log.v: src.a, dst.x: other.c, dst.y: src.b}

- id: package-variable-carries-between-members
  sql: |
    CREATE PACKAGE BODY etl IS
      g_top NUMBER;
      PROCEDURE load IS BEGIN SELECT MAX(a) INTO g_top FROM src; END;
      PROCEDURE run IS BEGIN load; INSERT INTO log VALUES (g_top); END;
    END;
  columns: {log.v: src.a}

- id: ref-cursor-from-a-string
  sql: |
    DECLARE TYPE rc IS REF CURSOR; c rc; r other%ROWTYPE;
    BEGIN OPEN c FOR 'SELECT id, a FROM src WHERE b = :1' USING 'MARKER';
     LOOP FETCH c INTO r; EXIT WHEN c%NOTFOUND; INSERT INTO log VALUES (r.c); END LOOP; END;
  columns: {log.v: src.a}

- id: compound-trigger
  sql: |
    CREATE TRIGGER t FOR INSERT ON src COMPOUND TRIGGER
      n NUMBER;
      AFTER EACH ROW IS BEGIN n := :NEW.a; END AFTER EACH ROW;
      AFTER STATEMENT IS BEGIN INSERT INTO log VALUES (n); END AFTER STATEMENT;
    END t;
  columns: {log.v: src.a}

- id: ctas-and-rename-in-dynamic-sql
  sql: |
    BEGIN
      EXECUTE IMMEDIATE 'CREATE TABLE work NOLOGGING PARALLEL 4 AS SELECT a AS v FROM src';
      BEGIN EXECUTE IMMEDIATE 'DROP TABLE log PURGE'; EXCEPTION WHEN OTHERS THEN NULL; END;
      EXECUTE IMMEDIATE 'RENAME work TO log';
    END;
  columns: {log.v: src.a}

- id: variables-named-like-keywords
  sql: |
    DECLARE top NUMBER; total NUMBER; comment_text VARCHAR2(9); load NUMBER;
    BEGIN SELECT a INTO top FROM src; load := top; total := load; INSERT INTO log VALUES (total); END;
  columns: {log.v: src.a}

- id: implicit-loop-with-subquery-in-values
  sql: |
    BEGIN
      FOR r IN (WITH c AS (SELECT id, a FROM src) SELECT * FROM c) LOOP
        BEGIN
          INSERT INTO dst (id, x, y) VALUES (r.id, (SELECT MAX(c) FROM other WHERE id = r.id), seq.NEXTVAL);
        EXCEPTION WHEN DUP_VAL_ON_INDEX THEN UPDATE dst SET y = r.a WHERE id = r.id;
        END;
      END LOOP;
    END;
  columns: {dst.id: src.id, dst.x: other.c, dst.y: src.a}

- id: associative-array-cache
  sql: |
    DECLARE TYPE m IS TABLE OF NUMBER INDEX BY PLS_INTEGER; cache m;
    BEGIN
      FOR o IN (SELECT id, c FROM other) LOOP cache(o.id) := o.c; END LOOP;
      FOR s IN (SELECT id FROM src) LOOP IF cache.EXISTS(s.id) THEN INSERT INTO log VALUES (cache(s.id)); END IF; END LOOP;
      cache.DELETE;
    END;
  columns: {log.v: other.c}

- id: collection-of-records-changed-in-place
  sql: |
    DECLARE TYPE t IS TABLE OF dst%ROWTYPE; l t := t(); n NUMBER;
    BEGIN
      SELECT id, a, 0 BULK COLLECT INTO l FROM src; SELECT MAX(c) INTO n FROM other;
      FOR i IN l.FIRST..l.LAST LOOP l(i).y := n; END LOOP;
      FORALL i IN 1..l.COUNT INSERT INTO dst VALUES l(i);
    END;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: other.c}

- id: record-appended-to-a-collection
  sql: |
    DECLARE TYPE t IS TABLE OF src%ROWTYPE; l t := t();
    BEGIN
      FOR r IN (SELECT * FROM src) LOOP l.EXTEND; l(l.LAST) := r; END LOOP;
      FORALL i IN 1..l.COUNT INSERT INTO log VALUES (l(i).b);
    END;
  columns: {log.v: src.b}

- id: insert-all-in-a-procedure
  sql: |
    CREATE PROCEDURE p AS BEGIN
      INSERT ALL WHEN a > 0 THEN INTO dst (x) VALUES (a) ELSE INTO log VALUES (b) SELECT a, b FROM src;
      LOCK TABLE dst IN EXCLUSIVE MODE; GOTO done; <<done>> NULL;
    END;
  columns: {dst.x: src.a, log.v: src.b}

- id: function-that-writes
  sql: |
    CREATE FUNCTION f (p IN NUMBER) RETURN NUMBER DETERMINISTIC RESULT_CACHE IS n NUMBER; BEGIN
      UPDATE dst d SET (x, y) = (SELECT a, b FROM src s WHERE s.id = d.id) RETURNING COUNT(*) INTO n; RETURN n; END f;
  columns: {dst.x: src.a, dst.y: src.b}

- id: trigger-sets-new
  sql: |
    CREATE TRIGGER t BEFORE INSERT ON dst FOR EACH ROW BEGIN SELECT c INTO :NEW.x FROM other WHERE id = :NEW.id; END;
  columns: {dst.x: other.c}

- id: element-with-a-computed-index
  sql: |
    DECLARE TYPE m IS TABLE OF NUMBER INDEX BY VARCHAR2(9); cache m; n NUMBER;
    BEGIN SELECT MAX(a) INTO n FROM src; cache(UPPER(TRIM('k'))) := n; INSERT INTO log VALUES (cache('K')); END;
  columns: {log.v: src.a}

- id: declare-with-procedure-and-out
  sql: |
    DECLARE n NUMBER; PROCEDURE peak(best OUT NUMBER) IS BEGIN SELECT MAX(a) INTO best FROM src; END peak;
    BEGIN peak(best => n); INSERT INTO log VALUES (n); END;
  columns: {log.v: src.a}

- id: dynamic-block
  sql: |
    BEGIN EXECUTE IMMEDIATE 'BEGIN INSERT INTO log SELECT a FROM src; END;'; END;
  columns: {log.v: src.a}

- id: call-and-binds
  sql: |
    INSERT INTO dst (x, y) SELECT a, :B1 FROM src WHERE b = :B2 AND id = :1
  columns: {dst.x: src.a}

- id: global-temporary-table-made-by-the-script
  sql: |
    CREATE GLOBAL TEMPORARY TABLE work (n NUMBER(5)) ON COMMIT DELETE ROWS; INSERT INTO work SELECT a FROM src; INSERT INTO log SELECT n FROM work;
  columns: {log.v: src.a}

- id: pipelined-function
  sql: |
    CREATE FUNCTION f RETURN t PIPELINED IS BEGIN FOR r IN (SELECT id, a FROM src) LOOP PIPE ROW (r); END LOOP; RETURN; END;
    /
    INSERT INTO log SELECT a FROM TABLE(f());
  columns: {log.v: src.a}

- id: conditional-compilation
  sql: |
    BEGIN $IF DBMS_DB_VERSION.VER_LE_11 $THEN INSERT INTO log SELECT a FROM src; $ELSE INSERT INTO log SELECT c FROM other; $END NULL; END;
  columns: {log.v: other.c src.a}

- id: procedures-named-like-statements
  sql: |
    DECLARE n NUMBER;
      PROCEDURE refresh(v NUMBER) IS BEGIN INSERT INTO log VALUES (v); END;
      PROCEDURE show(v NUMBER) IS BEGIN UPDATE dst SET x = v; END;
    BEGIN SELECT a INTO n FROM src; refresh(n); show(n); END;
  columns: {log.v: src.a, dst.x: src.a}

- id: model-clause
  sql: |
    INSERT INTO dst SELECT k, m, b FROM src MODEL RETURN UPDATED ROWS DIMENSION BY (id AS k) MEASURES (a AS m, b) RULES UPSERT ITERATE (2) (m[0] = b[1] * 2, b[0] = 0)
  columns: {dst.id: src.id, dst.x: src.a src.b, dst.y: src.b}

- id: function-called-without-brackets
  sql: |
    DECLARE FUNCTION peak RETURN NUMBER IS n NUMBER; BEGIN SELECT MAX(a) INTO n FROM src; RETURN n; END;
    BEGIN INSERT INTO log VALUES (peak); END;
  columns: {log.v: src.a}

- id: prompts-and-remarks-are-free-text
  sql: |
    PROMPT it's MARKER
    INSERT INTO log SELECT a FROM src;
    REM don't stop
    INSERT INTO dst (x) SELECT c FROM other;
  columns: {log.v: src.a, dst.x: other.c}
