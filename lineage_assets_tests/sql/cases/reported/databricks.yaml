# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: dbx-ctas-delta
  about: A Delta CTAS with a join hint, backticks and a table in another catalog
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.readings: {turbine_id: bigint, kw: 'decimal(18,2)', read_at: timestamp}
    asset-hub.ref.turbines: {turbine_id: bigint, site: string}
  sql: |
    CREATE OR REPLACE TABLE site_output USING DELTA
    PARTITIONED BY (day)
    TBLPROPERTIES ('quality' = 'silver')
    AS SELECT /*+ BROADCAST(t) */ t.site, to_date(r.read_at) AS day, avg(r.kw) AS `mean_kw`
    FROM bronze.readings r
    JOIN `asset-hub`.ref.turbines t ON t.turbine_id = r.turbine_id
    GROUP BY ALL
  tables:
    wind.silver.site_output: [asset-hub.ref.turbines, wind.bronze.readings]
  columns:
    wind.silver.site_output.site: [asset-hub.ref.turbines.site]
    wind.silver.site_output.day: [wind.bronze.readings.read_at]
    wind.silver.site_output.mean_kw: [wind.bronze.readings.kw]

- id: dbx-merge-star
  about: UPDATE SET * and INSERT * match columns by name and ignore the extra one
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.blade_feed: {wear: 'decimal(18,2)', op: string, blade_id: bigint, turbine_id: bigint}
    wind.silver.blades: {blade_id: bigint, turbine_id: bigint, wear: 'decimal(18,2)'}
  sql: |
    MERGE INTO blades t
    USING bronze.blade_feed s ON t.blade_id = s.blade_id
    WHEN MATCHED AND s.op = 'x' THEN DELETE
    WHEN MATCHED THEN UPDATE SET *
    WHEN NOT MATCHED THEN INSERT *
  tables:
    wind.silver.blades: [wind.bronze.blade_feed]
  columns:
    wind.silver.blades.blade_id: [wind.bronze.blade_feed.blade_id]
    wind.silver.blades.turbine_id: [wind.bronze.blade_feed.turbine_id]
    wind.silver.blades.wear: [wind.bronze.blade_feed.wear]

- id: dbx-static-partition
  about: A static partition value takes a target column out of the positional match
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.faults: {turbine_id: bigint, code: string, raised_on: date}
    wind.silver.fault_log: {region: string, turbine_id: bigint, fault: string, day: date}
  sql: |
    INSERT OVERWRITE TABLE fault_log PARTITION (region = 'north', day)
    SELECT turbine_id, code, raised_on FROM bronze.faults
  tables:
    wind.silver.fault_log: [wind.bronze.faults]
  columns:
    wind.silver.fault_log.turbine_id: [wind.bronze.faults.turbine_id]
    wind.silver.fault_log.fault: [wind.bronze.faults.code]
    wind.silver.fault_log.day: [wind.bronze.faults.raised_on]

- id: dbx-lateral-view
  about: Two LATERAL VIEWs, one over an array of structs and one over a map
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.inspections: {visit_id: bigint, findings: 'array<struct<part:string,severity:int>>', labels: 'map<string,string>'}
  sql: |
    CREATE TABLE findings AS
    SELECT i.visit_id, f.part, k AS label_name, v AS label_value
    FROM bronze.inspections i
    LATERAL VIEW OUTER explode(i.findings) a AS f
    LATERAL VIEW explode(labels) b AS k, v
  tables:
    wind.silver.findings: [wind.bronze.inspections]
  columns:
    wind.silver.findings.visit_id: [wind.bronze.inspections.visit_id]
    wind.silver.findings.part: [wind.bronze.inspections.findings]
    wind.silver.findings.label_name: [wind.bronze.inspections.labels]
    wind.silver.findings.label_value: [wind.bronze.inspections.labels]

- id: dbx-lambda-variables
  about: Lambda variables are not columns, even when a column has the same name
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.gusts: {mast_id: bigint, x: 'decimal(18,2)', samples: array<double>, scale: double}
  sql: |
    CREATE TABLE gusts_scaled AS
    SELECT mast_id,
           transform(samples, x -> x * scale) AS scaled,
           aggregate(samples, 0D, (acc, x) -> acc + x) AS total
    FROM bronze.gusts
  tables:
    wind.silver.gusts_scaled: [wind.bronze.gusts]
  columns:
    wind.silver.gusts_scaled.mast_id: [wind.bronze.gusts.mast_id]
    wind.silver.gusts_scaled.scaled: [wind.bronze.gusts.samples, wind.bronze.gusts.scale]
    wind.silver.gusts_scaled.total: [wind.bronze.gusts.samples]

- id: dbx-from-first-multi-insert
  about: One FROM feeding two INSERTs
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.alarms: {alarm_id: bigint, level: bigint, text: string, raised_at: timestamp}
    wind.silver.loud_alarms: {id: bigint, message: string}
    wind.silver.quiet_alarms: {id: bigint, seen_at: timestamp}
  sql: |
    FROM bronze.alarms a
    INSERT OVERWRITE TABLE loud_alarms SELECT a.alarm_id, a.text WHERE a.level >= 3
    INSERT INTO quiet_alarms SELECT a.alarm_id, a.raised_at WHERE a.level < 3
  tables:
    wind.silver.loud_alarms: [wind.bronze.alarms]
    wind.silver.quiet_alarms: [wind.bronze.alarms]
  columns:
    wind.silver.loud_alarms.id: [wind.bronze.alarms.alarm_id]
    wind.silver.loud_alarms.message: [wind.bronze.alarms.text]
    wind.silver.quiet_alarms.id: [wind.bronze.alarms.alarm_id]
    wind.silver.quiet_alarms.seen_at: [wind.bronze.alarms.raised_at]

- id: dbx-deep-clone
  about: A deep clone of an earlier version
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.silver.blades: {blade_id: bigint, wear: 'decimal(18,2)'}
  sql: |
    CREATE OR REPLACE TABLE vault.silver.blades DEEP CLONE blades VERSION AS OF 12
  tables:
    vault.silver.blades: [wind.silver.blades]
  columns:
    vault.silver.blades.blade_id: [wind.silver.blades.blade_id]
    vault.silver.blades.wear: [wind.silver.blades.wear]

- id: dbx-streaming-table
  about: A streaming table that reads STREAM(table)
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.readings: {turbine_id: bigint, kw: 'decimal(18,2)', payload: string, read_at: timestamp}
  sql: |
    CREATE OR REFRESH STREAMING TABLE live_readings
    COMMENT 'kept current'
    AS SELECT turbine_id, kw, payload:rotor.rpm::double AS rpm
    FROM STREAM(bronze.readings)
    WHERE read_at IS NOT NULL
  tables:
    wind.silver.live_readings: [wind.bronze.readings]
  columns:
    wind.silver.live_readings.turbine_id: [wind.bronze.readings.turbine_id]
    wind.silver.live_readings.kw: [wind.bronze.readings.kw]
    wind.silver.live_readings.rpm: [wind.bronze.readings.payload]

- id: dbx-subquery-inside-function
  about: The only table is read by scalar subqueries buried in function arguments
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.bronze.outages: {outage_id: bigint, began_on: date, ended_on: date}
  sql: |
    CREATE TABLE outage_calendar AS
    SELECT explode(sequence(
      (SELECT min(began_on) FROM bronze.outages),
      (SELECT max(ended_on) FROM bronze.outages)
    )) AS day
  tables:
    wind.silver.outage_calendar: [wind.bronze.outages]
  columns:
    wind.silver.outage_calendar.day: [wind.bronze.outages.began_on, wind.bronze.outages.ended_on]

- id: dbx-maintenance
  about: Table maintenance moves no data between tables
  dialect: databricks
  database: wind
  schema: silver
  catalog:
    wind.silver.blades: {blade_id: bigint, wear: 'decimal(18,2)'}
  sql: |
    OPTIMIZE blades ZORDER BY (blade_id);
    VACUUM blades RETAIN 168 HOURS;
    DESCRIBE HISTORY blades;
    ALTER TABLE blades SET TBLPROPERTIES ('note' = 'select * from bronze.blade_feed');
  tables: {}
  columns: {}
