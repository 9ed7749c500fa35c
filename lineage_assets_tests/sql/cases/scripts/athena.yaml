- defaults:
    dialect: athena
    database: d
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: prepared-statement
  sql: |
    PREPARE fill FROM INSERT INTO log SELECT a FROM src WHERE b = ?; EXECUTE fill USING 'MARKER';
  columns: {log.v: src.a}

- id: housekeeping-moves-nothing
  sql: |
    MSCK REPAIR TABLE src; ALTER TABLE src ADD IF NOT EXISTS PARTITION (d = 'MARKER') LOCATION 's3://MARKER'; OPTIMIZE src REWRITE DATA USING BIN_PACK; SHOW PARTITIONS src; INSERT INTO log SELECT a FROM src
  columns: {log.v: src.a}

- id: drop-then-ctas
  sql: |
    DROP TABLE IF EXISTS `s`.`fresh`; CREATE TABLE s.fresh WITH (format = 'PARQUET') AS SELECT a AS v FROM src; ALTER TABLE fresh SET TBLPROPERTIES ('a' = 'MARKER')
  columns: {fresh.v: src.a}
