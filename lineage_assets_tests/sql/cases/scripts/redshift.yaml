- defaults:
    dialect: redshift
    database: d
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: loop-over-cursor-nonatomic
  sql: |
    CREATE OR REPLACE PROCEDURE p(n OUT int) NONATOMIC AS $$
    DECLARE rec RECORD; q varchar(max) := 'SELECT id, a FROM src';
    BEGIN
      FOR rec IN EXECUTE q LOOP INSERT INTO dst (id, x) VALUES (rec.id, rec.a); END LOOP;
      SELECT INTO n MAX(c) FROM other;
      WHILE n > 0 LOOP INSERT INTO log VALUES (n); n := n - 1; END LOOP;
    EXCEPTION WHEN OTHERS THEN RAISE INFO 'MARKER';
    END; $$ LANGUAGE plpgsql;
  columns: {dst.id: src.id, dst.x: src.a, log.v: other.c}

- id: merge-remove-duplicates
  sql: |
    MERGE INTO dst USING src ON dst.id = src.id REMOVE DUPLICATES
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: select-into-temp-then-unload
  sql: |
    SELECT a INTO TEMP t FROM src; INSERT INTO log (SELECT a FROM t);
    UNLOAD ('select * from log where v = ''MARKER''') TO 's3://b/k' CREDENTIALS 'aws_secret_access_key=MARKER';
  columns: {log.v: src.a}

- id: temp-table-with-encodings
  sql: |
    CREATE TEMP TABLE t (k int ENCODE az64 DISTKEY SORTKEY, n varchar(9) ENCODE zstd) DISTSTYLE KEY;
    INSERT INTO t SELECT id, a FROM src; BEGIN TRANSACTION; INSERT INTO dst (id, x) SELECT * FROM t; END TRANSACTION;
  columns: {dst.id: src.id, dst.x: src.a}

- id: append-from-a-work-table
  sql: |
    CREATE TABLE stage (LIKE log); INSERT INTO stage SELECT a FROM src; ALTER TABLE log APPEND FROM stage FILLTARGET; DROP TABLE stage;
  columns: {log.v: src.a}

- id: refcursor-and-hash-temp
  sql: |
    CREATE PROCEDURE p(rs INOUT refcursor) LANGUAGE plpgsql AS $$ BEGIN
     CREATE TABLE #t AS SELECT a FROM src; EXECUTE 'INSERT INTO log ' || 'SELECT a FROM #t'; OPEN rs FOR SELECT * FROM log; END $$;
  columns: {log.v: src.a}

- id: deep-copy
  sql: |
    CREATE TABLE dst_new (LIKE dst INCLUDING DEFAULTS); INSERT INTO dst_new (SELECT id, a, b FROM src); DROP TABLE dst; ALTER TABLE dst_new RENAME TO dst;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: text-built-up-in-a-loop
  sql: |
    CREATE PROCEDURE p() AS $$ DECLARE q varchar := ''; r record; BEGIN
     FOR r IN SELECT c FROM other LOOP q := q || r.c; END LOOP; EXECUTE 'INSERT INTO log SELECT a FROM (' || q || ')'; END $$ LANGUAGE plpgsql
  columns: {}
  problems: [dynamic_sql]

- id: search-path-and-labels
  sql: |
    SET search_path TO '$user', s, public; SET query_group TO 'MARKER'; INSERT INTO log SELECT a FROM src; ANALYZE COMPRESSION log; VACUUM DELETE ONLY log; RESET query_group
  columns: {log.v: src.a}

- id: value-takes-several-rounds-to-arrive
  sql: |
    DO $$ DECLARE p int; q int; r int; BEGIN LOOP INSERT INTO log VALUES (p); p := q; q := r; SELECT MAX(a) INTO r FROM src; END LOOP; END $$
  columns: {log.v: src.a}
