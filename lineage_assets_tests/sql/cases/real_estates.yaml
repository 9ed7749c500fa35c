# Kinds of code that public estates hold. The SQL was written for these tests.
- defaults: {dialect: oracle, schema: D, catalog: {S: A B C, U: A X Y, T: K V W}}
- id: plsql-words-are-no-calls
  sql: |
    BEGIN
      LOOP INSERT INTO t (k) SELECT a FROM s; COMMIT; CONTINUE; EXIT; END LOOP;
      NULL;
    EXCEPTION WHEN OTHERS THEN ROLLBACK; RAISE;
    END;
  columns: {t.k: s.a}
- id: inquiry-directives-and-supplied-packages
  sql: |
    DECLARE who VARCHAR2(30) := $$plsql_unit; why VARCHAR2(99) := SYS.DBMS_UTILITY.FORMAT_CALL_STACK;
    BEGIN
      INSERT INTO t SELECT who || $$PLSQL_LINE, why || DBMS_RANDOM.VALUE, DBMS_LOB.SUBSTR (b, 9) FROM s;
    END;
  columns: {t.w: s.b}
- id: a-table-named-like-a-supplied-package
  catalog: {UTL_BILLS: A}
  sql: BEGIN INSERT INTO t (k) SELECT utl_bills.a FROM utl_bills; END;
  columns: {t.k: utl_bills.a}
- id: collection-of-a-schema-level-type
  sql: |
    DECLARE codes code_list := code_list(); one VARCHAR2(9);
    BEGIN
      SELECT b INTO one FROM s;
      codes.EXTEND;
      codes(codes.LAST) := one;
      INSERT INTO t (k, v) VALUES (codes(1), codes.COUNT);
      codes.TRIM(1);
      codes.DELETE;
    END;
  columns: {t.k: s.b}
- id: dictionary-views-are-no-tables
  sql: |
    INSERT INTO t (k) SELECT a FROM s, all_indexes, user_constraints, user_synonyms, all_ind_columns, user_events
  columns: {t.k: s.a}
  tables: {t: s user_events}
- id: collection-named-like-a-column
  sql: |
    DECLARE TYPE list IS TABLE OF NUMBER; v list; x list;
    BEGIN
      SELECT b, c BULK COLLECT INTO v, x FROM s;
      FORALL i IN 1 .. v.COUNT UPDATE t SET v = v(i);
      INSERT INTO t (k) SELECT x(1) FROM u;
    END;
  columns: {t.v: s.b, t.k: s.c}
  tables: {t: s u}
- id: cursor-variable-assigned-and-passed-in
  sql: |
    CREATE PROCEDURE drain(rows_in SYS_REFCURSOR) IS p NUMBER; q NUMBER;
    BEGIN FETCH rows_in INTO p, q; INSERT INTO t (k, v) VALUES (q, p); END;
    /
    DECLARE one SYS_REFCURSOR; two SYS_REFCURSOR;
    BEGIN OPEN one FOR SELECT b, c FROM s; two := one; drain(two); END;
  columns: {t.k: s.c, t.v: s.b}
- id: cursor-variable-handed-back
  sql: |
    CREATE PROCEDURE give(found_rows OUT SYS_REFCURSOR) IS BEGIN OPEN found_rows FOR SELECT b, c FROM s; END;
    /
    DECLARE mine SYS_REFCURSOR; r t%ROWTYPE;
    BEGIN give(mine); FETCH mine INTO r.w, r.k; INSERT INTO t VALUES r; END;
  columns: {t.k: s.c, t.w: s.b}
- id: cursor-variable-as-a-result
  sql: |
    CREATE FUNCTION give RETURN SYS_REFCURSOR IS made SYS_REFCURSOR;
    BEGIN OPEN made FOR SELECT b, c FROM s; RETURN made; END;
    /
    DECLARE mine SYS_REFCURSOR := give(); p NUMBER; q NUMBER;
    BEGIN FETCH mine INTO p, q; INSERT INTO t (k, v) VALUES (q, p); END;
  columns: {t.k: s.c, t.v: s.b}
- id: record-as-a-result
  sql: |
    CREATE FUNCTION first_row RETURN s%ROWTYPE IS r s%ROWTYPE; BEGIN SELECT * INTO r FROM s; RETURN r; END;
    /
    DECLARE mine s%ROWTYPE; BEGIN mine := first_row(); INSERT INTO t (k) VALUES (mine.c); END;
  columns: {t.k: s.c}
- id: cursor-declared-elsewhere
  sql: DECLARE p NUMBER; BEGIN OPEN other.rows_of; FETCH other.rows_of INTO p; INSERT INTO t (k) VALUES (p); END;
  columns: {}
  problems: [unknown_column]
- id: parsed-cursor-made-a-cursor-variable
  sql: |
    DECLARE n NUMBER := DBMS_SQL.OPEN_CURSOR; mine SYS_REFCURSOR; p NUMBER; q NUMBER;
    BEGIN
      DBMS_SQL.PARSE(n, 'SELECT b, c FROM s', DBMS_SQL.NATIVE);
      mine := DBMS_SQL.TO_REFCURSOR(n);
      FETCH mine INTO p, q;
      INSERT INTO t (k, v) VALUES (q, p);
    END;
  columns: {t.k: s.c, t.v: s.b}
- id: values-fetched-through-dbms-sql
  sql: |
    DECLARE n NUMBER := DBMS_SQL.OPEN_CURSOR; p NUMBER;
    BEGIN
      DBMS_SQL.PARSE(n, 'SELECT b FROM s', DBMS_SQL.NATIVE);
      DBMS_SQL.COLUMN_VALUE(n, 1, p);
      INSERT INTO t (k) VALUES (p);
    END;
  columns: {}
  problems: [unsupported]
- id: variable-named-temp
  sql: DECLARE temp NUMBER; BEGIN SELECT b INTO temp FROM s; INSERT INTO t (k) VALUES (temp); END;
  columns: {t.k: s.b}
- id: text-gathered-in-a-lob
  sql: |
    DECLARE body CLOB;
    BEGIN
      FOR r IN (SELECT b, c FROM s) LOOP
        DBMS_LOB.APPEND(body, r.b);
        DBMS_LOB.WRITEAPPEND(lob_loc => body, amount => 9, buffer => r.c);
      END LOOP;
      INSERT INTO t (k) VALUES (body);
    END;
  columns: {t.k: s.b s.c}

- defaults: {dialect: mssql, database: db, schema: dbo, catalog: {s: a b c, u: a x y, t: k v w}}
- id: block-predicates
  sql: |
    CREATE SECURITY POLICY guard ADD BLOCK PREDICATE dbo.may(a) ON dbo.s AFTER UPDATE,
      ADD BLOCK PREDICATE dbo.may(a) ON dbo.s AFTER INSERT, ADD BLOCK PREDICATE dbo.may(a) ON dbo.u BEFORE DELETE
    INSERT t (k) SELECT a FROM s
  columns: {t.k: s.a}
- id: table-parameter-with-no-caller
  sql: |
    CREATE PROCEDURE take @rows dbo.row_list READONLY AS
    INSERT t (k, v, w) SELECT r.id, b, amount FROM @rows r JOIN s ON s.a = r.id
  columns: {t.v: s.b}
- id: table-variable-of-a-named-type
  sql: |
    DECLARE @rows dbo.row_list
    INSERT @rows (id) SELECT a FROM s
    INSERT t (k) SELECT id FROM @rows
  columns: {t.k: s.a}
- id: update-that-sets-variables
  sql: |
    DECLARE @next int, @other int
    UPDATE s SET @next = b = b + 1 WHERE a = 1
    UPDATE m SET c = 0, @other = y FROM s m JOIN u ON u.a = m.a
    INSERT t (k, v) VALUES (@next, @other)
  columns: {t.k: s.b, t.v: u.y}
  tables: {t: s u, s: u}
- id: cursor-as-an-output-parameter
  sql: |
    CREATE PROCEDURE give @made CURSOR VARYING OUTPUT AS
    SET @made = CURSOR FOR SELECT b, c FROM s
    OPEN @made
    GO
    DECLARE @mine CURSOR, @p int, @q int
    EXEC give @mine OUTPUT
    FETCH NEXT FROM @mine INTO @p, @q
    INSERT t (k, v) VALUES (@q, @p)
  columns: {t.k: s.c, t.v: s.b}

- defaults: {dialect: postgres, database: db, schema: etl, catalog: {s: a b c, u: a x y, t: k v w}}
- id: catalog-views-from-another-schema
  sql: INSERT INTO t (k, v) SELECT a, tablename FROM s, pg_tables
  columns: {t.k: s.a}
- id: function-that-writes-a-variable-it-is-given
  sql: |
    CREATE FUNCTION note(word text) RETURNS int AS $$
    BEGIN INSERT INTO t (v) VALUES (word); RETURN 1; END $$ LANGUAGE plpgsql;
    DO $$ DECLARE word text; done int;
    BEGIN SELECT b INTO word FROM s; SELECT note(word) INTO done; END $$
  columns: {t.v: s.b}
- id: function-that-writes-a-column-it-is-given
  sql: |
    CREATE FUNCTION note(word text) RETURNS int AS $$
    BEGIN INSERT INTO t (v) VALUES (word); RETURN 1; END $$ LANGUAGE plpgsql;
    SELECT note(b) FROM s JOIN u USING (a)
  columns: {t.v: s.b}
  tables: {t: s u}
- id: function-writes-only-one-of-its-arguments
  sql: |
    CREATE FUNCTION note(word text, other text) RETURNS int AS $$
    BEGIN INSERT INTO t (v) VALUES (word); RETURN 1; END $$ LANGUAGE plpgsql;
    DO $$ DECLARE word text; other text; done int;
    BEGIN SELECT b INTO word FROM s; SELECT x INTO other FROM u; done := note(word, other); END $$
  columns: {t.v: s.b}
- id: public-is-on-the-default-path
  catalog: {public.rates: a}
  sql: INSERT INTO t (k) SELECT a FROM rates
  columns: {t.k: public.rates.a}
- id: public-is-not-on-a-path-that-leaves-it-out
  catalog: {public.rates: a}
  sql: SET search_path TO etl, pg_catalog; INSERT INTO t (k) SELECT a FROM rates
  columns: {t.k: rates.a}
- id: variable-typed-by-a-table
  sql: |
    DO $$ DECLARE r u;
    BEGIN SELECT c, b, a INTO r FROM s; INSERT INTO t (k, v) VALUES (r.a, r.x); END $$
  columns: {t.k: s.c, t.v: s.b}
- id: variable-named-like-an-alias
  sql: |
    DO $$ DECLARE r int; n int := 1;
    BEGIN SELECT r.b INTO r FROM s r; n := r + n; INSERT INTO t (k, v) VALUES (r, n); END $$
  columns: {t.k: s.b, t.v: s.b}
