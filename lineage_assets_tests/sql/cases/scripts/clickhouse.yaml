- defaults:
    dialect: clickhouse
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: partitions-move-one-way
  sql: |
    ALTER TABLE log ON CLUSTER main REPLACE PARTITION ID '2026' FROM log_next;
  columns: {log.v: log_next.v}

- id: build-exchange-drop
  sql: |
    CREATE TABLE dst_next AS dst; INSERT INTO dst_next SELECT * FROM src;
    EXCHANGE TABLES dst_next AND dst ON CLUSTER main; DROP TABLE dst_next SYNC;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: mutation-and-clone
  sql: |
    ALTER TABLE dst UPDATE x = (SELECT max(a) FROM src) WHERE 1; CREATE TABLE fresh CLONE AS log;
  columns: {dst.x: src.a, fresh.v: log.v}

- id: temporary-table-and-settings
  sql: |
    SET max_threads = 4; USE s; CREATE TEMPORARY TABLE t (n UInt8 CODEC(ZSTD)) ENGINE = Memory; INSERT INTO t SELECT a FROM src;
    INSERT INTO log SELECT n FROM t; OPTIMIZE TABLE log FINAL; SYSTEM FLUSH LOGS; ALTER TABLE log DELETE WHERE v = 0; ALTER TABLE log DROP PARTITION 1;
  columns: {log.v: src.a}

- id: move-partition-and-rename
  sql: |
    ALTER TABLE log MOVE PARTITION tuple() TO TABLE log_next; RENAME TABLE s.other TO s.fresh ON CLUSTER c;
  columns: {log_next.v: log.v, fresh.id: other.id, fresh.c: other.c}

- id: attach-partition-and-create-as
  sql: |
    ALTER TABLE log ATTACH PARTITION '2026-01-01' FROM s.log_next; CREATE OR REPLACE TABLE fresh ENGINE = MergeTree ORDER BY v AS SELECT a AS v FROM src
  columns: {log.v: log_next.v, fresh.v: src.a}

- id: listed-columns
  sql: |
    INSERT INTO dst SELECT id, COLUMNS(a, b) FROM src
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}
