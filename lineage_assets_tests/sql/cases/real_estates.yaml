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
