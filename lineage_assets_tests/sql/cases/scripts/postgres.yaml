- defaults:
    dialect: postgres
    database: d
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: record-loop-in-do-block
  sql: |
    DO $$
    <<outer_block>>
    DECLARE r record; total numeric := 0;
    BEGIN
      FOR r IN SELECT id, a + b AS n FROM src ORDER BY 1 LOOP
        CONTINUE WHEN r.n IS NULL;
        total := total + r.n;
        INSERT INTO dst (id, x) VALUES (r.id, r.n);
      END LOOP;
      INSERT INTO log VALUES (total);
    END outer_block $$;
  columns: {dst.id: src.id, dst.x: src.a src.b, log.v: src.a src.b}

- id: select-into-variables-and-rowtype
  sql: |
    CREATE FUNCTION f(int) RETURNS void AS $f$
    DECLARE k ALIAS FOR $1; one src%ROWTYPE; p int; q int;
    BEGIN
      SELECT * INTO STRICT one FROM src WHERE id = k;
      SELECT INTO p, q id, c FROM other;
      CASE WHEN p > 1 THEN INSERT INTO dst VALUES (p, q, one.b); ELSE NULL; END CASE;
    END $f$ LANGUAGE plpgsql SECURITY DEFINER;
  columns: {dst.id: other.id, dst.x: other.c, dst.y: src.b}

- id: execute-format-of-constants
  sql: |
    DO $$ DECLARE t text := 'src'; n int; BEGIN
      EXECUTE format('SELECT max(a) FROM %I WHERE b <> %L', t, 'MARKER') INTO n;
      EXECUTE 'INSERT INTO dst (x, y) SELECT $1, c FROM other' USING n;
    END $$
  columns: {dst.x: src.a, dst.y: other.c}

- id: execute-of-a-parameter
  sql: |
    CREATE PROCEDURE p(t text) LANGUAGE plpgsql AS $$ BEGIN
      EXECUTE format('INSERT INTO dst SELECT * FROM %I', t);
      INSERT INTO log SELECT c FROM other;
    END $$
  columns: {log.v: other.c}
  problems: [dynamic_sql]

- id: sql-standard-body
  sql: |
    CREATE PROCEDURE p() LANGUAGE sql BEGIN ATOMIC INSERT INTO log SELECT c FROM other; UPDATE dst SET x = CASE WHEN a > 1 THEN b END FROM src; END;
  columns: {log.v: other.c, dst.x: src.a src.b}

- id: body-in-single-quotes
  sql: |
    CREATE FUNCTION f() RETURNS void AS 'INSERT INTO log SELECT a FROM src WHERE b = ''MARKER''' LANGUAGE 'sql';
  columns: {log.v: src.a}

- id: set-returning-functions
  sql: |
    CREATE FUNCTION f(floor int) RETURNS TABLE (k int, n int) LANGUAGE plpgsql AS $$ BEGIN RETURN QUERY SELECT id, a FROM src WHERE a > floor; END $$;
    CREATE FUNCTION g() RETURNS SETOF other LANGUAGE sql AS $$ SELECT * FROM other $$;
    INSERT INTO dst SELECT f.k, f.n, g.c FROM f(1) f, g() g;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: other.c}

- id: trigger-function
  sql: |
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF TG_OP = 'UPDATE' THEN INSERT INTO dst (x, y) VALUES (NEW.a, OLD.b); END IF; RETURN NEW; END $$;
    CREATE TRIGGER t AFTER INSERT OR UPDATE OF a ON src FOR EACH ROW EXECUTE FUNCTION note();
  columns: {dst.x: src.a, dst.y: src.b}

- id: bound-cursor-and-returning
  sql: |
    DO $$ DECLARE cur CURSOR (k int) FOR SELECT a, b FROM src WHERE id = k; p int; q int; gone int;
    BEGIN
      OPEN cur(1);
      LOOP FETCH cur INTO p, q; EXIT WHEN NOT FOUND; INSERT INTO dst (x, y) VALUES (q, p); END LOOP;
      DELETE FROM other WHERE id = 1 RETURNING c INTO gone;
      INSERT INTO log VALUES (gone);
    END $$
  columns: {dst.x: src.b, dst.y: src.a, log.v: other.c}

- id: foreach-and-equals-assignment
  sql: |
    DO $$ DECLARE ids int[]; one int; BEGIN
      ids = ARRAY(SELECT a FROM src);
      FOREACH one IN ARRAY ids LOOP INSERT INTO log VALUES (one); END LOOP;
      FOR i IN 1..3 LOOP INSERT INTO dst (id, x) VALUES (i, ids[i]); END LOOP;
    END $$
  columns: {log.v: src.a, dst.x: src.a}

- id: prepared-statement
  sql: |
    PREPARE fill (int) AS INSERT INTO log SELECT a + $1 FROM src; EXECUTE fill(5); DEALLOCATE fill;
  columns: {log.v: src.a}

- id: normalised-log-text
  sql: |
    INSERT INTO dst (x, y) SELECT extract($1 FROM a), b + interval $2 FROM src WHERE id > date $3
  columns: {dst.x: src.a, dst.y: src.b}

- id: escaped-line-breaks
  sql: |
    -- nightly\nINSERT INTO log\n\tSELECT a -- amount\nFROM src
  columns: {log.v: src.a}

- id: table-as-a-query
  sql: |
    CREATE TEMP TABLE t ON COMMIT DROP AS TABLE src; INSERT INTO dst OVERRIDING SYSTEM VALUE TABLE t;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: rule
  sql: |
    CREATE RULE r AS ON UPDATE TO src WHERE NEW.a <> OLD.a DO ALSO INSERT INTO log VALUES (NEW.a);
  columns: {log.v: src.a}

- id: procedure-with-inout-parameter
  sql: |
    CREATE PROCEDURE peak(INOUT best int) LANGUAGE plpgsql AS $$ BEGIN SELECT max(a) INTO best FROM src; END $$;
    DO $$ DECLARE v int; BEGIN CALL peak(v); INSERT INTO log VALUES (v); END $$;
  columns: {log.v: src.a}

- id: procedure-in-another-language
  sql: |
    CREATE PROCEDURE p() LANGUAGE plpython3u AS $$ plpy.execute("insert into log select 'MARKER'") $$
  columns: {}
  problems: [unsupported]

- id: temp-table-with-column-definitions
  sql: |
    CREATE TEMPORARY TABLE IF NOT EXISTS t (k int PRIMARY KEY, n numeric(10,2) NOT NULL) ON COMMIT DROP;
    INSERT INTO t SELECT id, a FROM src; INSERT INTO dst (id, x) SELECT * FROM t;
  columns: {dst.id: src.id, dst.x: src.a}

- id: exception-block-and-nested-declare
  sql: |
    CREATE OR REPLACE FUNCTION f(p_from date DEFAULT now(), OUT n bigint) LANGUAGE plpgsql SET search_path = s, pg_temp AS $fn$
    #variable_conflict use_column
    DECLARE msg text;
    BEGIN
      DECLARE top_a CONSTANT int := (SELECT max(a) FROM src);
      BEGIN
        WITH moved AS (DELETE FROM other RETURNING c) INSERT INTO dst (x, y) SELECT c, top_a FROM moved ON CONFLICT (id) DO UPDATE SET x = excluded.x;
      EXCEPTION WHEN unique_violation OR SQLSTATE '22012' THEN
        GET STACKED DIAGNOSTICS msg = MESSAGE_TEXT;
        INSERT INTO log VALUES (msg);
      WHEN OTHERS THEN RAISE EXCEPTION 'MARKER %', SQLERRM USING ERRCODE = 'P0001';
      END;
      PERFORM pg_notify('c', 'MARKER'); PERFORM 1 FROM src WHERE a = 1;
      IF NOT FOUND THEN RETURN; ELSIF EXISTS (SELECT 1 FROM src) THEN ASSERT n > 0; END IF;
    END
    $fn$;
  columns: {dst.x: other.c, dst.y: src.a}

- id: dollar-quoted-dynamic-sql
  sql: |
    DO LANGUAGE plpgsql $do$ BEGIN EXECUTE $q$INSERT INTO log SELECT a FROM src WHERE b = 'MARKER'$q$; EXECUTE E'INSERT INTO dst (x)\nSELECT c FROM ' || quote_ident('other'); END $do$
  columns: {log.v: src.a, dst.x: other.c}

- id: search-path-in-quotes-and-set-schema
  sql: |
    SET LOCAL search_path = 's', 'public'; CREATE TABLE elsewhere.fresh AS SELECT a AS v FROM src; ALTER TABLE elsewhere.fresh SET SCHEMA s;
  columns: {fresh.v: src.a}

- id: sql-cursor-outside-a-block
  sql: |
    BEGIN; DECLARE cur CURSOR WITH HOLD FOR SELECT a FROM src; FETCH 10 FROM cur; INSERT INTO log SELECT c FROM other; COMMIT;
  columns: {log.v: other.c}

- id: record-expanded-with-star
  sql: |
    DO $$ DECLARE r src; BEGIN FOR r IN SELECT * FROM src LOOP INSERT INTO dst SELECT r.*; INSERT INTO log SELECT (r).b; END LOOP; END $$
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b, log.v: src.b}

- id: select-into-a-variable-of-a-tables-type
  sql: |
    DO $$ DECLARE r s.src; BEGIN SELECT * INTO r FROM src; INSERT INTO dst VALUES (r.*); END $$
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: loop-feeds-its-own-next-round
  sql: |
    DO $$ DECLARE prev int; r record; BEGIN FOR r IN (SELECT a FROM src) LOOP INSERT INTO log VALUES (prev); prev := r.a; END LOOP; END $$
  columns: {log.v: src.a}

- id: insert-returning-into
  sql: |
    DO $$ DECLARE k int; BEGIN INSERT INTO dst (x) SELECT a FROM src RETURNING id INTO k; INSERT INTO log VALUES (k); END $$
  columns: {dst.x: src.a, log.v: dst.id}

- id: psql-script
  sql: |
    \set ON_ERROR_STOP on
    COPY other (id, c) FROM stdin;
    1	it's MARKER
    \.
    INSERT INTO log SELECT c FROM other;
  columns: {log.v: other.c}

- id: refresh-and-index-move-nothing
  sql: |
    CREATE UNIQUE INDEX CONCURRENTLY i ON src (id); CREATE EXTENSION x; CREATE TYPE t AS (a int); CREATE POLICY p ON src USING (a IN (SELECT c FROM other));
    REFRESH MATERIALIZED VIEW m; ALTER TABLE src OWNER TO x; CREATE PUBLICATION p FOR TABLE src; LOCK TABLE src; CREATE SCHEMA IF NOT EXISTS z;
  columns: {}

- id: parameters-packed-as-the-statistics-view-keeps-them
  sql: |
    INSERT INTO dst (x, y) SELECT a->$1->>$2, b + double precision $3 - interval $4 hour to minute FROM src WHERE id IN ($5,$6,$7) AND a IN ($8 /*, ... */)
  columns: {dst.x: src.a, dst.y: src.b}

- id: parameter-behind-the-routines-name
  sql: |
    CREATE PROCEDURE s.p(IN a integer) LANGUAGE sql BEGIN ATOMIC INSERT INTO dst (x, y) SELECT s.b, p.a FROM src s WHERE (s.id = p.a); END
  columns: {dst.x: src.b}

- id: trigger-function-without-its-trigger
  sql: |
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.b := 1; INSERT INTO dst (x, y) SELECT NEW.a, c FROM other; RETURN NEW; END $$
  columns: {dst.y: other.c}
  problems: [unsupported]

- id: update-from-loop-with-cte
  sql: |
    CREATE OR REPLACE PROCEDURE p() LANGUAGE plpgsql AS $$
    DECLARE k integer; n numeric;
    BEGIN
      FOR k, n IN WITH c AS (SELECT id, sum(a) AS s FROM src GROUP BY id) SELECT * FROM c LOOP
        UPDATE dst SET x = n WHERE id = k;
        IF NOT FOUND THEN INSERT INTO dst (id, y) VALUES (k, n); END IF;
        COMMIT;
      END LOOP;
    END; $$;
  columns: {dst.x: src.a, dst.y: src.a, dst.id: src.id}

- id: assignment-from-a-query-without-select
  sql: |
    DO $$ DECLARE n int; BEGIN n := max(a) FROM src; WITH c AS (SELECT c FROM other) SELECT sum(c) + n INTO n FROM c; INSERT INTO log VALUES (n); END $$
  columns: {log.v: other.c src.a}

- id: temp-table-named-like-a-variable
  sql: |
    DO $$ DECLARE r record; BEGIN CREATE TEMP TABLE work AS SELECT a FROM src; FOR src IN SELECT c FROM other LOOP INSERT INTO dst (x) SELECT a FROM src; END LOOP; END $$
  columns: {dst.x: src.a}

- id: temp-recreated-in-each-branch
  sql: |
    DO $$ BEGIN IF random() > 0.5 THEN CREATE TEMP TABLE t AS SELECT a AS n FROM src; ELSE CREATE TEMP TABLE t AS SELECT c AS n FROM other; END IF; INSERT INTO log SELECT n FROM t; END $$
  columns: {log.v: other.c src.a}

- id: variable-reused
  sql: |
    DO $$ DECLARE n int; BEGIN SELECT max(a) INTO n FROM src; INSERT INTO dst (x) VALUES (n); SELECT max(c) INTO n FROM other; INSERT INTO log VALUES (n); END $$
  columns: {dst.x: src.a, log.v: other.c}

- id: inner-block-hides-a-variable
  sql: |
    DO $$ DECLARE n int := (SELECT max(a) FROM src); BEGIN DECLARE n int := (SELECT max(c) FROM other); BEGIN INSERT INTO dst (x) VALUES (n); END; INSERT INTO log VALUES (n); END $$
  columns: {dst.x: other.c, log.v: src.a}

- id: arms-do-not-see-each-other
  sql: |
    DO $$ DECLARE n int := (SELECT max(a) FROM src); BEGIN IF random() > 0.5 THEN n := (SELECT max(c) FROM other); INSERT INTO dst (x) VALUES (n); ELSE INSERT INTO log VALUES (n); END IF; END $$
  columns: {dst.x: other.c, log.v: src.a}

- id: variable-overwritten-in-every-arm
  sql: |
    DO $$ DECLARE n int := (SELECT max(a) FROM src); BEGIN IF random() > 0.5 THEN n := (SELECT max(c) FROM other); ELSE n := (SELECT max(b) FROM src); END IF; INSERT INTO log VALUES (n); END $$
  columns: {log.v: other.c src.b}

- id: function-with-unnamed-and-default-parameters
  sql: |
    CREATE FUNCTION f(integer, double precision, VARIADIC xs int[] DEFAULT ARRAY[1,2]) RETURNS SETOF record AS $$
    BEGIN INSERT INTO dst (x, y) SELECT a * $2, xs[1] FROM src; RETURN NEXT; END $$ LANGUAGE 'plpgsql' VOLATILE COST 100
  columns: {dst.x: src.a}

- id: create-table-as-execute
  sql: |
    PREPARE q AS SELECT a AS v FROM src; CREATE TABLE fresh AS EXECUTE q;
  columns: {fresh.v: src.a}

- id: select-into-table-at-top-level-of-a-script
  sql: |
    BEGIN; SELECT a AS v INTO fresh FROM src; END;
  columns: {fresh.v: src.a}

- id: explain-analyze-and-savepoints
  sql: |
    START TRANSACTION ISOLATION LEVEL SERIALIZABLE; SAVEPOINT a; SET CONSTRAINTS ALL DEFERRED; SET ROLE x; INSERT INTO log SELECT a FROM src; RELEASE a; NOTIFY c, 'MARKER'; COMMIT AND CHAIN
  columns: {log.v: src.a}

- id: cursor-loop-with-arguments
  sql: |
    DO $$ DECLARE cur CURSOR (k int) IS SELECT a FROM src WHERE id = k; BEGIN FOR r IN cur(k := 1) LOOP INSERT INTO log VALUES (r.a); END LOOP; END $$
  columns: {log.v: src.a}

- id: declare-repeated
  sql: |
    DO $$ DECLARE n int; DECLARE m int; BEGIN SELECT a, b FROM src LIMIT 1 INTO n, m; INSERT INTO dst (x, y) VALUES (m, n); END; $$ LANGUAGE plpgsql
  columns: {dst.x: src.b, dst.y: src.a}

- id: attach-partition-moves-nothing
  sql: |
    ALTER TABLE log ATTACH PARTITION log_next FOR VALUES FROM (1) TO (5); ALTER TABLE log DETACH PARTITION log_next; ALTER TABLE log RENAME v TO w; ALTER INDEX i RENAME TO j
  columns: {}

- id: label-reaches-a-hidden-variable
  sql: |
    DO $$ <<top>> DECLARE a int := (SELECT max(c) FROM other); BEGIN
    DECLARE a int := 0; BEGIN INSERT INTO dst (x, y) SELECT top.a, s.b FROM src s; END; END $$
  columns: {dst.x: other.c, dst.y: src.b}

- id: values-joined-in-an-update
  sql: |
    UPDATE dst SET x = s.a * v.m FROM (VALUES (1, 2)) v (k, m) JOIN src s ON s.id = v.k
  columns: {dst.x: src.a}

- id: insert-into-elements
  sql: |
    INSERT INTO dst (x[1], x[2], y.part) SELECT a, b, id FROM src
  columns: {dst.x: src.a src.b, dst.y: src.id}

- id: copy-of-a-write
  sql: |
    COPY (INSERT INTO log SELECT a FROM src RETURNING *) TO STDOUT
  columns: {log.v: src.a}

- id: missing-semicolon-is-not-silent
  sql: |
    ANALYZE src
    INSERT INTO log SELECT a FROM src;
    EXPLAIN
    INSERT INTO dst SELECT * FROM src
  columns: {}
  problems: [parse_error]

- id: search-path-set-by-a-function
  sql: |
    SET search_path = elsewhere; DO $$ BEGIN PERFORM set_config('search_path', 's', true); INSERT INTO log SELECT a FROM src; END $$
  columns: {log.v: src.a}
