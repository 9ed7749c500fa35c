# Written from the vendors' documentation without sight of the analyzer. The answers are model-labelled.
- id: b3-athena-everyday-window
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: double, delay_min: double}
  sql: |
    CREATE TABLE IF NOT EXISTS t WITH (table_type='ICEBERG', is_external=false, location='s3://b/') AS SELECT trip_id, km - lag(km) IGNORE NULLS OVER w AS diff, departed AT TIME ZONE 'UTC' AS ts FROM ods.trips WINDOW w AS (PARTITION BY train_id ORDER BY departed)
  tables:
    rail.dw.t: [rail.ods.trips]
  columns:
    rail.dw.t.trip_id: [rail.ods.trips.trip_id]
    rail.dw.t.diff: [rail.ods.trips.km, rail.ods.trips.train_id, rail.ods.trips.departed]
    rail.dw.t.ts: [rail.ods.trips.departed]
- id: b3-athena-everyday-map
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar, seats: bigint, built: date}
    rail.dw.remarks: {ref_id: bigint, body: varchar}
  sql: |
    INSERT INTO remarks (body, ref_id) SELECT json_format(CAST(map_agg(model_name, seats) AS JSON)), depot_id FROM ods.trains GROUP BY depot_id
  tables:
    rail.dw.remarks: [rail.ods.trains]
  columns:
    rail.dw.remarks.body: [rail.ods.trains.model_name, rail.ods.trains.seats]
    rail.dw.remarks.ref_id: [rail.ods.trains.depot_id]
- id: b3-athena-match-all-rows
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: double, delay_min: double}
  sql: |
    CREATE TABLE t AS SELECT train_id, km, top_delay, n FROM ods.trips MATCH_RECOGNIZE (PARTITION BY train_id ORDER BY departed MEASURES FINAL LAST(u.delay_min) AS top_delay, MATCH_NUMBER() AS n ALL ROWS PER MATCH AFTER MATCH SKIP PAST LAST ROW PATTERN (a b+) SUBSET u = (a, b) DEFINE b AS km > PREV(km))
  tables:
    rail.dw.t: [rail.ods.trips]
  columns:
    rail.dw.t.train_id: [rail.ods.trips.train_id]
    rail.dw.t.km: [rail.ods.trips.km]
    rail.dw.t.top_delay: [rail.ods.trips.delay_min]
- id: b3-athena-exclude-columns
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.depots: {depot_id: bigint, town: varchar, region: varchar}
  sql: |
    CREATE TABLE t AS SELECT * FROM TABLE(exclude_columns(input => TABLE(ods.depots), columns => DESCRIPTOR(region)))
  tables:
    rail.dw.t: [rail.ods.depots]
  columns:
    rail.dw.t.depot_id: [rail.ods.depots.depot_id]
    rail.dw.t.town: [rail.ods.depots.town]
- id: b3-athena-row-subscript
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.fares: {trip_id: bigint, adult: double, child: double}
  sql: |
    CREATE TABLE t AS SELECT r[1] AS a, r[2] AS b FROM (SELECT ROW(adult, child) r FROM ods.fares) x
  tables:
    rail.dw.t: [rail.ods.fares]
  columns:
    rail.dw.t.a: [rail.ods.fares.adult]
    rail.dw.t.b: [rail.ods.fares.child]
- id: b3-athena-lateral-intersect
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar, seats: bigint, built: date}
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: double, delay_min: double}
    rail.ods.depots: {depot_id: bigint, town: varchar, region: varchar}
    rail.ods.fares: {trip_id: bigint, adult: double, child: double}
  sql: |
    CREATE VIEW v AS SELECT b.z FROM ods.fares CROSS JOIN LATERAL (SELECT adult + 1 AS y) a CROSS JOIN LATERAL (SELECT y * child AS z) b UNION SELECT km FROM ods.trips INTERSECT SELECT seats FROM ods.trains EXCEPT SELECT depot_id FROM ods.depots
  tables:
    rail.dw.v: [rail.ods.depots, rail.ods.fares, rail.ods.trains, rail.ods.trips]
  columns:
    rail.dw.v.z: [rail.ods.fares.adult, rail.ods.fares.child, rail.ods.trips.km, rail.ods.trains.seats]
- id: b3-athena-hive-ddl-then-insert
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: double, delay_min: double}
  sql: |
    CREATE EXTERNAL TABLE `dw`.`fresh` (`id` bigint COMMENT 'k', `v` struct<a:double>) PARTITIONED BY (`dt` string) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' WITH SERDEPROPERTIES ('a'='b') LOCATION 's3://b/';
    INSERT INTO fresh SELECT trip_id, CAST(ROW(km) AS ROW(a double)), CAST(departed AS varchar) FROM ods.trips;
  tables:
    rail.dw.fresh: [rail.ods.trips]
  columns:
    rail.dw.fresh.id: [rail.ods.trips.trip_id]
    rail.dw.fresh.v: [rail.ods.trips.km]
    rail.dw.fresh.dt: [rail.ods.trips.departed]
- id: b3-athena-unknown-nested-field
  dialect: athena
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar, seats: bigint, built: date}
    rail.dw.remarks: {ref_id: bigint, body: varchar}
  sql: |
    INSERT INTO remarks SELECT e.actor.id, element_at(filter(labels, l -> l.k = t.model_name), 1).v FROM lake.events e JOIN ods.trains t ON t.train_id = e.unit
  tables:
    rail.dw.remarks: [rail.lake.events, rail.ods.trains]
  columns:
    rail.dw.remarks.ref_id: [rail.lake.events.actor]
    rail.dw.remarks.body: [rail.lake.events.labels, rail.ods.trains.model_name]
- id: b3-bigquery-everyday-cohort
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: INT64, depot_id: INT64, model_name: STRING, seats: INT64, built: DATE}
    rail.ods.trips: {trip_id: INT64, train_id: INT64, departed: TIMESTAMP, km: NUMERIC, delay_min: NUMERIC}
  sql: |
    CREATE OR REPLACE TABLE dw.t PARTITION BY DATE_TRUNC(d, MONTH) AS WITH f AS (SELECT train_id, MIN(DATE(departed)) d FROM ods.trips GROUP BY train_id) SELECT d, DATE_DIFF(d, built, DAY) AS lag_days, ANY_VALUE(model_name HAVING MAX seats) m FROM f LEFT JOIN ods.trains USING (train_id) GROUP BY ALL
  tables:
    rail.dw.t: [rail.ods.trains, rail.ods.trips]
  columns:
    rail.dw.t.d: [rail.ods.trips.departed]
    rail.dw.t.lag_days: [rail.ods.trips.departed, rail.ods.trains.built]
    rail.dw.t.m: [rail.ods.trains.model_name, rail.ods.trains.seats]
- id: b3-bigquery-everyday-spine
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: INT64, depot_id: INT64, model_name: STRING, seats: INT64, built: DATE}
    rail.ods.depots: {depot_id: INT64, town: STRING, region: STRING}
    rail.dw.remarks: {ref_id: INT64, body: STRING}
  sql: |
    INSERT INTO dw.remarks SELECT depot_id, FORMAT('%s %t', town, day) FROM ods.depots, UNNEST(GENERATE_DATE_ARRAY('2024-01-01', CURRENT_DATE)) day WHERE depot_id NOT IN (SELECT depot_id FROM ods.trains)
  tables:
    rail.dw.remarks: [rail.ods.depots, rail.ods.trains]
  columns:
    rail.dw.remarks.ref_id: [rail.ods.depots.depot_id]
    rail.dw.remarks.body: [rail.ods.depots.town]
- id: b3-bigquery-gap-fill
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: INT64, train_id: INT64, departed: TIMESTAMP, km: NUMERIC, delay_min: NUMERIC}
  sql: |
    CREATE TABLE dw.t AS SELECT departed, km FROM GAP_FILL(TABLE ods.trips, ts_column => 'departed', bucket_width => INTERVAL 1 MINUTE, value_columns => [('km', 'locf')])
  tables:
    rail.dw.t: [rail.ods.trips]
  columns:
    rail.dw.t.departed: [rail.ods.trips.departed]
    rail.dw.t.km: [rail.ods.trips.km]
- id: b3-bigquery-appends-history
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: INT64, train_id: INT64, departed: TIMESTAMP, km: NUMERIC, delay_min: NUMERIC}
    rail.dw.mileage: {train_id: INT64, dist: NUMERIC}
  sql: |
    INSERT dw.mileage SELECT train_id, km FROM APPENDS(TABLE ods.trips, NULL, NULL) WHERE _CHANGE_TYPE = 'INSERT'
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-bigquery-as-value-struct-except
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: INT64, depot_id: INT64, model_name: STRING, seats: INT64, built: DATE}
    rail.ods.depots: {depot_id: INT64, town: STRING, region: STRING}
  sql: |
    CREATE TABLE dw.t AS WITH a AS (SELECT STRUCT(x AS tr, STRUCT(d.town, d.region AS r) AS loc) AS s FROM ods.trains x JOIN ods.depots d ON d.depot_id = x.depot_id), b AS (SELECT AS VALUE s FROM a) SELECT tr.* EXCEPT (depot_id, built, model_name) REPLACE (tr.seats + tr.depot_id AS seats), b.loc.r FROM b
  tables:
    rail.dw.t: [rail.ods.depots, rail.ods.trains]
  columns:
    rail.dw.t.train_id: [rail.ods.trains.train_id]
    rail.dw.t.seats: [rail.ods.trains.seats, rail.ods.trains.depot_id]
    rail.dw.t.r: [rail.ods.depots.region]
- id: b3-bigquery-branches-set-variable
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: INT64, depot_id: INT64, model_name: STRING, seats: INT64, built: DATE}
    rail.ods.trips: {trip_id: INT64, train_id: INT64, departed: TIMESTAMP, km: NUMERIC, delay_min: NUMERIC}
    rail.ods.fares: {trip_id: INT64, adult: NUMERIC, child: NUMERIC}
    rail.dw.mileage: {train_id: INT64, dist: NUMERIC}
    rail.dw.summary: {train_id: INT64, descr: STRING, metric: NUMERIC}
  sql: |
    DECLARE q STRING; DECLARE v NUMERIC;
    IF EXTRACT(DAY FROM CURRENT_DATE) = 1 THEN SET q = 'INSERT dw.mileage SELECT train_id, km FROM ods.trips'; SET v = (SELECT MAX(adult) FROM ods.fares);
    ELSE SET q = 'INSERT dw.mileage SELECT train_id, seats FROM ods.trains'; SET v = (SELECT MAX(child) FROM ods.fares); END IF;
    EXECUTE IMMEDIATE q; INSERT dw.summary (metric) VALUES (v);
  tables:
    rail.dw.mileage: [rail.ods.trains, rail.ods.trips]
    rail.dw.summary: [rail.ods.fares]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id, rail.ods.trains.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km, rail.ods.trains.seats]
    rail.dw.summary.metric: [rail.ods.fares.adult, rail.ods.fares.child]
- id: b3-bigquery-dataset-variable
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: INT64, depot_id: INT64, model_name: STRING, seats: INT64, built: DATE}
    rail.ods.depots: {depot_id: INT64, town: STRING, region: STRING}
    rail.dw.remarks: {ref_id: INT64, body: STRING}
  sql: |
    SET @@dataset_id = 'ods';
    CREATE TEMP FUNCTION town_of(i INT64) AS ((SELECT MAX(town) FROM rail.ods.depots));
    INSERT dw.remarks SELECT train_id, town_of(1) FROM trains;
  tables:
    rail.dw.remarks: [rail.ods.depots, rail.ods.trains]
  columns:
    rail.dw.remarks.ref_id: [rail.ods.trains.train_id]
    rail.dw.remarks.body: [rail.ods.depots.town]
- id: b3-bigquery-pipe-window-union-pivot
  dialect: bigquery
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: INT64, train_id: INT64, departed: TIMESTAMP, km: NUMERIC, delay_min: NUMERIC}
    rail.ods.fares: {trip_id: INT64, adult: NUMERIC, child: NUMERIC}
    rail.dw.summary: {train_id: INT64, descr: STRING, metric: NUMERIC}
  sql: |
    INSERT dw.summary FROM ods.trips |> EXTEND SUM(km) OVER (PARTITION BY train_id) AS s |> DROP km |> SELECT train_id, 'a' AS k, s |> UNION ALL (SELECT trip_id, 'b', adult FROM ods.fares) |> DISTINCT |> PIVOT (SUM(s) FOR k IN ('a', 'b')) |> SELECT train_id, 'x', a
  tables:
    rail.dw.summary: [rail.ods.fares, rail.ods.trips]
  columns:
    rail.dw.summary.train_id: [rail.ods.trips.train_id, rail.ods.fares.trip_id]
    rail.dw.summary.metric: [rail.ods.trips.km, rail.ods.trips.train_id, rail.ods.fares.adult]
- id: b3-clickhouse-everyday-totals
  dialect: clickhouse
  schema: dw
  catalog:
    ods.trips: {trip_id: UInt64, train_id: UInt64, departed: DateTime, km: Float64, delay_min: Float64}
    dw.summary: {train_id: UInt64, descr: String, metric: Float64}
  sql: |
    INSERT INTO summary SELECT train_id, multiIf(max(km) > 9, 'far', 'near'), avgWeighted(delay_min, km) FROM ods.trips GROUP BY train_id WITH TOTALS HAVING count() > 1 LIMIT 10 OFFSET 2
  tables:
    dw.summary: [ods.trips]
  columns:
    dw.summary.train_id: [ods.trips.train_id]
    dw.summary.descr: [ods.trips.km]
    dw.summary.metric: [ods.trips.delay_min, ods.trips.km]
- id: b3-clickhouse-everyday-asof
  dialect: clickhouse
  schema: dw
  catalog:
    ods.trains: {train_id: UInt64, depot_id: UInt64, model_name: String, seats: UInt64, built: Date}
    ods.trips: {trip_id: UInt64, train_id: UInt64, departed: DateTime, km: Float64, delay_min: Float64}
  sql: |
    CREATE VIEW v (`a` UInt64, `b` Float64) DEFINER = default SQL SECURITY DEFINER AS SELECT t.seats AS a, CAST(p.km, 'Float64') AS b FROM ods.trains AS t ASOF LEFT JOIN ods.trips AS p ON (t.train_id = p.train_id) AND (toDateTime(t.built) <= p.departed)
  tables:
    dw.v: [ods.trains, ods.trips]
  columns:
    dw.v.a: [ods.trains.seats]
    dw.v.b: [ods.trips.km]
- id: b3-clickhouse-with-lambda-untuple
  dialect: clickhouse
  schema: dw
  catalog:
    ods.trips: {trip_id: UInt64, train_id: UInt64, departed: DateTime, km: Float64, delay_min: Float64}
    dw.summary: {train_id: UInt64, descr: String, metric: Float64}
  sql: |
    INSERT INTO summary WITH (x -> x * km) AS scale SELECT train_id, untuple((toString(departed), scale(delay_min))) FROM ods.trips
  tables:
    dw.summary: [ods.trips]
  columns:
    dw.summary.train_id: [ods.trips.train_id]
    dw.summary.descr: [ods.trips.departed]
    dw.summary.metric: [ods.trips.km, ods.trips.delay_min]
- id: b3-clickhouse-merge-table-function
  dialect: clickhouse
  schema: dw
  catalog:
    dw.mileage: {train_id: UInt64, dist: Float64}
    ods.log_a: {id: UInt64, v: Float64}
    ods.log_b: {id: UInt64, v: Float64}
  sql: |
    INSERT INTO mileage SELECT id, v FROM merge('ods', '^log_')
  tables:
    dw.mileage: [ods.log_a, ods.log_b]
  columns:
    dw.mileage.train_id: [ods.log_a.id, ods.log_b.id]
    dw.mileage.dist: [ods.log_a.v, ods.log_b.v]
- id: b3-clickhouse-cluster-view-function
  dialect: clickhouse
  schema: dw
  catalog:
    ods.trips: {trip_id: UInt64, train_id: UInt64, departed: DateTime, km: Float64, delay_min: Float64}
    ods.fares: {trip_id: UInt64, adult: Float64, child: Float64}
    dw.mileage: {train_id: UInt64, dist: Float64}
  sql: |
    INSERT INTO mileage SELECT train_id, km FROM cluster('main', ods.trips) UNION ALL SELECT * FROM view(SELECT trip_id, adult FROM ods.fares)
  tables:
    dw.mileage: [ods.fares, ods.trips]
  columns:
    dw.mileage.train_id: [ods.trips.train_id, ods.fares.trip_id]
    dw.mileage.dist: [ods.trips.km, ods.fares.adult]
- id: b3-clickhouse-materialized-target-column
  dialect: clickhouse
  schema: dw
  catalog:
    ods.fares: {trip_id: UInt64, adult: Float64, child: Float64}
    dw.wide: {id: UInt64, twice: Float64, v: Float64}
  sql: |
    CREATE TEMPORARY TABLE w (id UInt64, note String ALIAS 'x', v Float64 CODEC(ZSTD(1)), dbl Float64 MATERIALIZED v * 2);
    INSERT INTO w SELECT trip_id, child FROM ods.fares; INSERT INTO wide SELECT id, dbl, v FROM w;
  tables:
    dw.wide: [ods.fares]
  columns:
    dw.wide.id: [ods.fares.trip_id]
    dw.wide.twice: [ods.fares.child]
    dw.wide.v: [ods.fares.child]
- id: b3-clickhouse-array-join-zip
  dialect: clickhouse
  schema: dw
  catalog:
    ods.fares: {trip_id: UInt64, adult: Float64, child: Float64}
  sql: |
    CREATE TABLE t ENGINE = Memory AS SELECT trip_id, p.1 AS kind, p.2 AS price, i FROM ods.fares ARRAY JOIN [('a', adult), ('c', child)] AS p, arrayEnumerate([adult, 0]) AS i
  tables:
    dw.t: [ods.fares]
  columns:
    dw.t.trip_id: [ods.fares.trip_id]
    dw.t.price: [ods.fares.adult, ods.fares.child]
    dw.t.i: [ods.fares.adult]
- id: b3-clickhouse-map-subcolumns-joinget
  dialect: clickhouse
  schema: dw
  catalog:
    ods.depots: {depot_id: UInt64, town: String, region: String}
    dw.summary: {train_id: UInt64, descr: String, metric: Float64}
    ods.sensors: {train_id: UInt64, m: 'Map(String,Float64)', n: Nullable(Float64)}
  sql: |
    INSERT INTO summary SELECT train_id, arrayJoin(m.keys) || joinGet('ods.depots', 'town', toUInt64(1)), n.null FROM ods.sensors
  tables:
    dw.summary: [ods.depots, ods.sensors]
  columns:
    dw.summary.train_id: [ods.sensors.train_id]
    dw.summary.descr: [ods.sensors.m, ods.depots.town]
    dw.summary.metric: [ods.sensors.n]
- id: b3-databricks-everyday-replace
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
  sql: |
    REPLACE TABLE t USING DELTA PARTITIONED BY (d) COMMENT 'x' AS SELECT to_date(departed) d, percentile_approx(km, 0.5) `p 50`, try_divide(sum(km), sum(delay_min)) r FROM ods.trips GROUP BY ROLLUP (to_date(departed))
  tables:
    rail.dw.t: [rail.ods.trips]
  columns:
    rail.dw.t.d: [rail.ods.trips.departed]
    rail.dw.t.p 50: [rail.ods.trips.km]
    rail.dw.t.r: [rail.ods.trips.km, rail.ods.trips.delay_min]
- id: b3-databricks-everyday-merge
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: string, seats: bigint, built: date}
    rail.dw.summary: {train_id: bigint, descr: string, metric: 'decimal(18,2)'}
  sql: |
    WITH s AS (SELECT train_id, model_name FROM ods.trains) MERGE INTO summary USING s ON summary.train_id = s.train_id WHEN MATCHED THEN UPDATE SET descr = model_name WHEN NOT MATCHED THEN INSERT (train_id, descr) VALUES (s.train_id, initcap(model_name))
  tables:
    rail.dw.summary: [rail.ods.trains]
  columns:
    rail.dw.summary.train_id: [rail.ods.trains.train_id]
    rail.dw.summary.descr: [rail.ods.trains.model_name]
- id: b3-databricks-merge-star-except
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: string, seats: bigint, built: date}
    rail.dw.summary: {train_id: bigint, descr: string, metric: 'decimal(18,2)'}
  sql: |
    MERGE INTO summary t USING (SELECT train_id, model_name descr, seats metric FROM ods.trains) s ON t.train_id = s.train_id WHEN MATCHED THEN UPDATE SET * EXCEPT (metric) WHEN NOT MATCHED THEN INSERT * EXCEPT (metric)
  tables:
    rail.dw.summary: [rail.ods.trains]
  columns:
    rail.dw.summary.train_id: [rail.ods.trains.train_id]
    rail.dw.summary.descr: [rail.ods.trains.model_name]
- id: b3-databricks-table-changes
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    INSERT INTO mileage SELECT train_id, km FROM table_changes('ods.trips', 2) WHERE _change_type != 'update_preimage'
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-databricks-flow
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    CREATE FLOW f AS INSERT INTO mileage BY NAME SELECT km AS dist, train_id FROM STREAM ods.trips WATERMARK departed DELAY OF INTERVAL 10 SECONDS
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-databricks-struct-collect-explode
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
  sql: |
    CREATE TABLE t AS WITH g AS (SELECT train_id, collect_list(struct(km, delay_min AS late)) xs FROM ods.trips GROUP BY 1) SELECT train_id, e.col.late, transform(xs, x -> x.km) AS kms FROM g, LATERAL explode(xs) e
  tables:
    rail.dw.t: [rail.ods.trips]
  columns:
    rail.dw.t.train_id: [rail.ods.trips.train_id]
    rail.dw.t.late: [rail.ods.trips.delay_min]
    rail.dw.t.kms: [rail.ods.trips.km]
- id: b3-databricks-multi-key-pivot
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.depots: {depot_id: bigint, town: string, region: string}
  sql: |
    CREATE VIEW v AS SELECT * FROM ods.depots PIVOT (max(depot_id) FOR (town, region) IN (('a', 'b') AS ab, ('c', 'd') AS cd))
  tables:
    rail.dw.v: [rail.ods.depots]
  columns:
    rail.dw.v.ab: [rail.ods.depots.depot_id, rail.ods.depots.town, rail.ods.depots.region]
    rail.dw.v.cd: [rail.ods.depots.depot_id, rail.ods.depots.town, rail.ods.depots.region]
- id: b3-databricks-notebook-expectations
  dialect: databricks
  database: rail
  schema: dw
  catalog:
    rail.ods.fares: {trip_id: bigint, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
  sql: |
    -- Databricks notebook source
    CREATE TEMPORARY LIVE VIEW pre AS SELECT trip_id, adult + child AS p FROM ods.fares;
    -- COMMAND ----------
    CREATE OR REFRESH LIVE TABLE clean (CONSTRAINT pos EXPECT (p > 0) ON VIOLATION DROP ROW) AS SELECT * FROM LIVE.pre;
  tables:
    rail.dw.clean: [rail.ods.fares]
  columns:
    rail.dw.clean.trip_id: [rail.ods.fares.trip_id]
    rail.dw.clean.p: [rail.ods.fares.adult, rail.ods.fares.child]
- id: b3-mssql-everyday-offset
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.trains: {train_id: int, depot_id: int, model_name: nvarchar(200), seats: int, built: date}
    rail.ods.trips: {trip_id: int, train_id: int, departed: datetime2, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
  sql: |
    CREATE VIEW dbo.v (a, b) AS SELECT DATEADD(mi, delay_min, departed) AT TIME ZONE 'UTC', TRY_PARSE(model_name AS int USING 'en-US') FROM ods.trips p JOIN ods.trains t ON t.train_id = p.train_id ORDER BY 1 OFFSET 0 ROWS
  tables:
    rail.dbo.v: [rail.ods.trains, rail.ods.trips]
  columns:
    rail.dbo.v.a: [rail.ods.trips.delay_min, rail.ods.trips.departed]
    rail.dbo.v.b: [rail.ods.trains.model_name]
- id: b3-mssql-everyday-if-exists
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.trains: {train_id: int, depot_id: int, model_name: nvarchar(200), seats: int, built: date}
    rail.ods.trips: {trip_id: int, train_id: int, departed: datetime2, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dbo.mileage: {train_id: int, dist: 'decimal(18,2)'}
    rail.dbo.summary: {train_id: int, descr: nvarchar(200), metric: 'decimal(18,2)'}
  sql: |
    IF NOT EXISTS (SELECT 1 FROM dbo.mileage) INSERT dbo.mileage SELECT train_id, km FROM ods.trips ELSE UPDATE dbo.summary SET metric = $1.50 * seats FROM ods.trains WHERE trains.train_id = summary.train_id
  tables:
    rail.dbo.mileage: [rail.ods.trips]
    rail.dbo.summary: [rail.ods.trains]
  columns:
    rail.dbo.mileage.train_id: [rail.ods.trips.train_id]
    rail.dbo.mileage.dist: [rail.ods.trips.km]
    rail.dbo.summary.metric: [rail.ods.trains.seats]
- id: b3-mssql-update-output-both-images
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.trips: {trip_id: int, train_id: int, departed: datetime2, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dbo.mileage: {train_id: int, dist: 'decimal(18,2)'}
    rail.dbo.remarks: {ref_id: int, body: nvarchar(200)}
  sql: |
    UPDATE m SET dist = t.km OUTPUT inserted.train_id, CONCAT(deleted.dist, '>', t.delay_min) INTO remarks (ref_id, body) FROM mileage m JOIN ods.trips t ON t.train_id = m.train_id
  tables:
    rail.dbo.mileage: [rail.ods.trips]
    rail.dbo.remarks: [rail.dbo.mileage, rail.ods.trips]
  columns:
    rail.dbo.mileage.dist: [rail.ods.trips.km]
    rail.dbo.remarks.ref_id: [rail.dbo.mileage.train_id]
    rail.dbo.remarks.body: [rail.dbo.mileage.dist, rail.ods.trips.delay_min]
- id: b3-mssql-sp-rename-swap
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.trips: {trip_id: int, train_id: int, departed: datetime2, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dbo.mileage: {train_id: int, dist: 'decimal(18,2)'}
  sql: |
    SELECT train_id, km AS dist INTO dbo.mileage_new FROM ods.trips
    EXEC sp_rename 'dbo.mileage', 'mileage_old'
    EXEC sp_rename @objname = N'[dbo].[mileage_new]', @newname = N'mileage'
    DROP TABLE dbo.mileage_old
  tables:
    rail.dbo.mileage: [rail.ods.trips]
  columns:
    rail.dbo.mileage.train_id: [rail.ods.trips.train_id]
    rail.dbo.mileage.dist: [rail.ods.trips.km]
- id: b3-mssql-computed-temp-column
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.fares: {trip_id: int, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
    rail.dbo.mileage: {train_id: int, dist: 'decimal(18,2)'}
  sql: |
    CREATE TABLE ##w (id int, tot AS a + c PERSISTED, a money, c money, INDEX ix (id));
    INSERT ##w SELECT trip_id, adult, child FROM ods.fares; INSERT mileage SELECT id, tot FROM ##w;
  tables:
    rail.dbo.mileage: [rail.ods.fares]
  columns:
    rail.dbo.mileage.train_id: [rail.ods.fares.trip_id]
    rail.dbo.mileage.dist: [rail.ods.fares.adult, rail.ods.fares.child]
- id: b3-mssql-inline-function-apply
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.trains: {train_id: int, depot_id: int, model_name: nvarchar(200), seats: int, built: date}
    rail.ods.trips: {trip_id: int, train_id: int, departed: datetime2, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    rail.dbo.mileage: {train_id: int, dist: 'decimal(18,2)'}
  sql: |
    CREATE FUNCTION dbo.last_trip(@t int) RETURNS TABLE AS RETURN (SELECT TOP 1 km FROM ods.trips WHERE train_id = @t ORDER BY departed DESC)
    GO
    INSERT mileage SELECT t.train_id, l.km FROM ods.trains t OUTER APPLY dbo.last_trip(t.train_id) l
    GO 2
  tables:
    rail.dbo.mileage: [rail.ods.trains, rail.ods.trips]
  columns:
    rail.dbo.mileage.train_id: [rail.ods.trains.train_id]
    rail.dbo.mileage.dist: [rail.ods.trips.km]
- id: b3-mssql-executesql-output
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.depots: {depot_id: int, town: nvarchar(200), region: nvarchar(200)}
    rail.ods.fares: {trip_id: int, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
    rail.dbo.summary: {train_id: int, descr: nvarchar(200), metric: 'decimal(18,2)'}
  sql: |
    DECLARE @m decimal(9,2), @c CURSOR, @n nvarchar(99)
    EXEC sp_executesql N'SELECT @o = MAX(adult) FROM ods.fares', N'@o decimal(9,2) OUTPUT', @o = @m OUTPUT
    SET @c = CURSOR STATIC FOR SELECT town FROM ods.depots
    OPEN @c FETCH @c INTO @n
    INSERT summary VALUES (1, @n, @m)
  tables:
    rail.dbo.summary: [rail.ods.depots, rail.ods.fares]
  columns:
    rail.dbo.summary.descr: [rail.ods.depots.town]
    rail.dbo.summary.metric: [rail.ods.fares.adult]
- id: b3-mssql-write-clause-for-json
  dialect: mssql
  database: rail
  schema: dbo
  catalog:
    rail.ods.depots: {depot_id: int, town: nvarchar(200), region: nvarchar(200)}
    rail.dbo.remarks: {ref_id: int, body: nvarchar(max)}
  sql: |
    UPDATE r SET body.WRITE((SELECT d.town, d.region AS [a.b] FROM ods.depots d WHERE d.depot_id = r.ref_id FOR JSON PATH, WITHOUT_ARRAY_WRAPPER), NULL, 0) FROM remarks r
  tables:
    rail.dbo.remarks: [rail.ods.depots]
  columns:
    rail.dbo.remarks.body: [rail.ods.depots.town, rail.ods.depots.region]
- id: b3-mysql-everyday-cte
  dialect: mysql
  schema: dw
  catalog:
    ods.trips: {trip_id: bigint, train_id: bigint, departed: datetime, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    INSERT INTO mileage WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT train_id, km * i FROM ods.trips, n LIMIT 0, 10 LOCK IN SHARE MODE
  tables:
    dw.mileage: [ods.trips]
  columns:
    dw.mileage.train_id: [ods.trips.train_id]
    dw.mileage.dist: [ods.trips.km]
- id: b3-mysql-everyday-convert
  dialect: mysql
  schema: dw
  catalog:
    ods.depots: {depot_id: bigint, town: varchar(200), region: varchar(200)}
    dw.remarks: {ref_id: bigint, body: varchar(200)}
  sql: |
    REPLACE remarks (ref_id, body) SELECT depot_id, CONCAT(CONVERT(town USING utf8mb4), " - ", region->>'$.a') FROM ods.depots USE INDEX FOR ORDER BY (i) WHERE BINARY town <=> 'x'
  tables:
    dw.remarks: [ods.depots]
  columns:
    dw.remarks.ref_id: [ods.depots.depot_id]
    dw.remarks.body: [ods.depots.town, ods.depots.region]
- id: b3-mysql-update-with-lateral
  dialect: mysql
  schema: dw
  catalog:
    ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar(200), seats: bigint, built: date}
    ods.trips: {trip_id: bigint, train_id: bigint, departed: datetime, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    dw.summary: {train_id: bigint, descr: varchar(200), metric: 'decimal(18,2)'}
  sql: |
    WITH d AS (SELECT * FROM ods.trains) UPDATE (summary s JOIN d ON d.train_id = s.train_id) JOIN LATERAL (SELECT SUM(km) k FROM ods.trips p WHERE p.train_id = d.train_id) l ON TRUE SET s.metric = l.k, s.descr = d.model_name
  tables:
    dw.summary: [ods.trains, ods.trips]
  columns:
    dw.summary.metric: [ods.trips.km]
    dw.summary.descr: [ods.trains.model_name]
- id: b3-mysql-odbc-join-values-row
  dialect: mysql
  schema: dw
  catalog:
    ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar(200), seats: bigint, built: date}
    ods.depots: {depot_id: bigint, town: varchar(200), region: varchar(200)}
  sql: |
    CREATE TABLE t IGNORE AS SELECT town 'place', v.column_1 * seats AS n FROM { OJ ods.depots d LEFT OUTER JOIN ods.trains t ON t.depot_id = d.depot_id } JOIN (VALUES ROW(1, 2)) v
  tables:
    dw.t: [ods.depots, ods.trains]
  columns:
    dw.t.place: [ods.depots.town]
    dw.t.n: [ods.trains.seats]
- id: b3-mysql-variable-hides-column
  dialect: mysql
  schema: dw
  catalog:
    ods.trips: {trip_id: bigint, train_id: bigint, departed: datetime, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    ods.fares: {trip_id: bigint, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
    dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    CREATE PROCEDURE p() BEGIN DECLARE km DECIMAL(9,2) DEFAULT 0; DECLARE c CONDITION FOR SQLSTATE '23000'; DECLARE CONTINUE HANDLER FOR c, NOT FOUND BEGIN GET DIAGNOSTICS CONDITION 1 @m = MESSAGE_TEXT; END;
     SET km = (SELECT MAX(adult) FROM ods.fares);
     r: REPEAT INSERT INTO mileage SELECT train_id, km FROM ods.trips; UNTIL ROW_COUNT() = 0 END REPEAT r; END
  tables:
    dw.mileage: [ods.fares, ods.trips]
  columns:
    dw.mileage.train_id: [ods.trips.train_id]
    dw.mileage.dist: [ods.fares.adult]
- id: b3-mysql-online-schema-change
  dialect: mysql
  schema: dw
  catalog:
    ods.trains: {train_id: bigint, depot_id: bigint, model_name: varchar(200), seats: bigint, built: date}
    dw.summary: {train_id: bigint, descr: varchar(200), metric: 'decimal(18,2)'}
  sql: |
    CREATE TABLE `_summary_new` LIKE summary; ALTER TABLE `_summary_new` DROP COLUMN descr, ADD COLUMN descr TEXT FIRST;
    INSERT LOW_PRIORITY IGNORE INTO `_summary_new` SELECT model_name, train_id, seats FROM ods.trains;
    RENAME TABLE summary TO `_summary_old`, `_summary_new` TO summary; DROP TABLE IF EXISTS `_summary_old`;
  tables:
    dw.summary: [ods.trains]
  columns:
    dw.summary.descr: [ods.trains.model_name]
    dw.summary.train_id: [ods.trains.train_id]
    dw.summary.metric: [ods.trains.seats]
- id: b3-mysql-slow-log-text
  dialect: mysql
  schema: dw
  catalog:
    ods.trips: {trip_id: bigint, train_id: bigint, departed: datetime, km: 'decimal(18,2)', delay_min: 'decimal(18,2)'}
    ods.fares: {trip_id: bigint, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
    dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    # Time: 2024-01-01T00:00:00Z
    # Query_time: 1.2  Lock_time: 0.0
    use ods;
    SET timestamp=1704067200;
    INSERT INTO dw.mileage PARTITION (p0) (SELECT train_id, km MOD ? FROM trips) UNION (SELECT trip_id, adult FROM fares) ORDER BY 1 ON DUPLICATE KEY UPDATE dist = dist + VALUES(dist);
  tables:
    dw.mileage: [ods.fares, ods.trips]
  columns:
    dw.mileage.train_id: [ods.trips.train_id, ods.fares.trip_id]
    dw.mileage.dist: [ods.trips.km, ods.fares.adult]
- id: b3-mysql-stored-function-used
  dialect: mysql
  schema: dw
  catalog:
    ods.fares: {trip_id: bigint, adult: 'decimal(18,2)', child: 'decimal(18,2)'}
    dw.mileage: {train_id: bigint, dist: 'decimal(18,2)'}
  sql: |
    DELIMITER ;;
    CREATE FUNCTION best() RETURNS DECIMAL(9,2) READS SQL DATA BEGIN DECLARE x DECIMAL(9,2); SELECT MAX(child) INTO x FROM ods.fares; RETURN x; END;;
    DELIMITER ;
    UPDATE mileage SET dist = best() ORDER BY train_id LIMIT 5;
  tables:
    dw.mileage: [ods.fares]
  columns:
    dw.mileage.dist: [ods.fares.child]
- id: b3-oracle-everyday-ctas
  dialect: oracle
  schema: DW
  catalog:
    ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR2(200), SEATS: NUMBER, BUILT: DATE}
  sql: |
    CREATE TABLE t (id, nm) SEGMENT CREATION IMMEDIATE PCTFREE 10 STORAGE (INITIAL 64K) PARTITION BY HASH (id) PARTITIONS 4 AS SELECT train_id, NVL2(built, model_name, TO_CHAR(seats, '999')) FROM ods.trains SAMPLE BLOCK (5)
  tables:
    DW.T: [ODS.TRAINS]
  columns:
    DW.T.ID: [ODS.TRAINS.TRAIN_ID]
    DW.T.NM: [ODS.TRAINS.BUILT, ODS.TRAINS.MODEL_NAME, ODS.TRAINS.SEATS]
- id: b3-oracle-everyday-xmlagg
  dialect: oracle
  schema: DW
  catalog:
    ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR2(200), SEATS: NUMBER, BUILT: DATE}
    DW.REMARKS: {REF_ID: NUMBER, BODY: VARCHAR2(200)}
  sql: |
    INSERT INTO remarks SELECT depot_id, RTRIM(XMLAGG(XMLELEMENT(e, model_name || ',') ORDER BY built).EXTRACT('//text()').getClobVal(), ',') FROM ods.trains GROUP BY depot_id
  tables:
    DW.REMARKS: [ODS.TRAINS]
  columns:
    DW.REMARKS.REF_ID: [ODS.TRAINS.DEPOT_ID]
    DW.REMARKS.BODY: [ODS.TRAINS.MODEL_NAME, ODS.TRAINS.BUILT]
- id: b3-oracle-model-clause
  dialect: oracle
  schema: DW
  catalog:
    ODS.FARES: {TRIP_ID: NUMBER, ADULT: 'NUMBER(18,2)', CHILD: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE t AS SELECT id, a FROM ods.fares MODEL DIMENSION BY (trip_id id) MEASURES (adult a, child c) RULES (a[0] = c[1] * 2)
  tables:
    DW.T: [ODS.FARES]
  columns:
    DW.T.ID: [ODS.FARES.TRIP_ID]
    DW.T.A: [ODS.FARES.ADULT, ODS.FARES.CHILD]
- id: b3-oracle-collection-table
  dialect: oracle
  schema: DW
  catalog:
    ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR2(200), SEATS: NUMBER, BUILT: DATE}
    ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR2(200), REGION: VARCHAR2(200)}
    DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
    DW.REMARKS: {REF_ID: NUMBER, BODY: VARCHAR2(200)}
  sql: |
    DECLARE l sys.odcinumberlist; TYPE m_t IS TABLE OF VARCHAR2(200) INDEX BY PLS_INTEGER; m m_t; BEGIN
     SELECT seats BULK COLLECT INTO l FROM ods.trains;
     INSERT INTO mileage (dist) SELECT COLUMN_VALUE FROM TABLE(l);
     FOR r IN (SELECT town FROM ods.depots) LOOP m(1) := r.town; END LOOP;
     INSERT INTO remarks (body) VALUES (m(1)); END;
  tables:
    DW.MILEAGE: [ODS.TRAINS]
    DW.REMARKS: [ODS.DEPOTS]
  columns:
    DW.MILEAGE.DIST: [ODS.TRAINS.SEATS]
    DW.REMARKS.BODY: [ODS.DEPOTS.TOWN]
- id: b3-oracle-nested-function-conditional-compile
  dialect: oracle
  schema: DW
  catalog:
    ODS.FARES: {TRIP_ID: NUMBER, ADULT: 'NUMBER(18,2)', CHILD: 'NUMBER(18,2)'}
    DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
  sql: |
    CREATE PROCEDURE p AUTHID CURRENT_USER AS v NUMBER;
     FUNCTION top_fare RETURN NUMBER IS x NUMBER; BEGIN SELECT MAX(adult) INTO x FROM ods.fares; RETURN x; END;
    BEGIN v := top_fare;
     $IF $$debug $THEN dbms_output.put_line('x'); $END
     EXECUTE IMMEDIATE q'{UPDATE mileage SET dist = :1 WHERE 'a' = 'a'}' USING IN v; END;
  tables:
    DW.MILEAGE: [ODS.FARES]
  columns:
    DW.MILEAGE.DIST: [ODS.FARES.ADULT]
- id: b3-oracle-sqlplus-rename
  dialect: oracle
  schema: DW
  catalog:
    ODS.TRIPS: {TRIP_ID: NUMBER, TRAIN_ID: NUMBER, DEPARTED: TIMESTAMP, KM: 'NUMBER(18,2)', DELAY_MIN: 'NUMBER(18,2)'}
    DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
  sql: |
    SET SERVEROUTPUT ON
    WHENEVER SQLERROR EXIT FAILURE
    PROMPT it's loading
    CREATE TABLE m_new AS SELECT train_id, km dist FROM ods.trips;
    REM don't keep the old one
    DROP TABLE mileage CASCADE CONSTRAINTS PURGE;
    RENAME m_new TO mileage;
    EXIT
  tables:
    DW.MILEAGE: [ODS.TRIPS]
  columns:
    DW.MILEAGE.TRAIN_ID: [ODS.TRIPS.TRAIN_ID]
    DW.MILEAGE.DIST: [ODS.TRIPS.KM]
- id: b3-oracle-multiset-split
  dialect: oracle
  schema: DW
  catalog:
    ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR2(200), REGION: VARCHAR2(200)}
    DW.REMARKS: {REF_ID: NUMBER, BODY: VARCHAR2(200)}
  sql: |
    INSERT INTO remarks SELECT d.depot_id, x.COLUMN_VALUE FROM ods.depots d, TABLE(CAST(MULTISET(SELECT REGEXP_SUBSTR(d.town, '[^,]+', 1, LEVEL) FROM dual CONNECT BY LEVEL <= REGEXP_COUNT(d.region, ',')) AS sys.odcivarchar2list)) x
  tables:
    DW.REMARKS: [ODS.DEPOTS]
  columns:
    DW.REMARKS.REF_ID: [ODS.DEPOTS.DEPOT_ID]
    DW.REMARKS.BODY: [ODS.DEPOTS.TOWN]
- id: b3-oracle-gtt-merge-into-view
  dialect: oracle
  schema: DW
  catalog:
    ODS.FARES: {TRIP_ID: NUMBER, ADULT: 'NUMBER(18,2)', CHILD: 'NUMBER(18,2)'}
    DW.SUMMARY: {TRAIN_ID: NUMBER, DESCR: VARCHAR2(200), METRIC: 'NUMBER(18,2)'}
  sql: |
    CREATE GLOBAL TEMPORARY TABLE g ON COMMIT PRESERVE ROWS AS SELECT * FROM ods.fares UNPIVOT (price FOR kind IN (adult AS 'A', child AS 'C'));
    MERGE INTO (SELECT train_id id, metric m, descr d FROM summary) t USING g ON (t.id = g.trip_id) WHEN MATCHED THEN UPDATE SET t.m = g.price, t.d = g.kind;
  tables:
    DW.SUMMARY: [ODS.FARES]
  columns:
    DW.SUMMARY.METRIC: [ODS.FARES.ADULT, ODS.FARES.CHILD]
- id: b3-postgres-everyday-into
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: text, seats: bigint, built: date}
    rail.ods.depots: {depot_id: bigint, town: text, region: text}
  sql: |
    SELECT t.model_name, count(*), extract(year FROM age(built)), substring(town FROM 1 FOR seats::int) AS s INTO UNLOGGED TABLE x FROM ods.trains t NATURAL LEFT JOIN ods.depots GROUP BY 1, 3, 4
  tables:
    rail.dw.x: [rail.ods.depots, rail.ods.trains]
  columns:
    rail.dw.x.model_name: [rail.ods.trains.model_name]
    rail.dw.x.extract: [rail.ods.trains.built]
    rail.dw.x.s: [rail.ods.depots.town, rail.ods.trains.seats]
- id: b3-postgres-everyday-update-values
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: text, seats: bigint, built: date}
    rail.dw.summary: {train_id: bigint, descr: text, metric: numeric}
  sql: |
    UPDATE summary s SET descr = E'it\'s ' || t.model_name, metric = v.m * t.seats ^ 2 FROM (VALUES (1, 2.0)) v(id, m) JOIN ods.trains t ON t.train_id = v.id WHERE s.train_id = v.id
  tables:
    rail.dw.summary: [rail.ods.trains]
  columns:
    rail.dw.summary.descr: [rail.ods.trains.model_name]
    rail.dw.summary.metric: [rail.ods.trains.seats]
- id: b3-postgres-chained-returning
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: numeric, delay_min: numeric}
    rail.dw.mileage: {train_id: bigint, dist: numeric}
    rail.dw.remarks: {ref_id: bigint, body: text}
  sql: |
    WITH i AS (INSERT INTO mileage SELECT train_id, km FROM ods.trips RETURNING train_id AS id) INSERT INTO remarks SELECT id, 'new' FROM i
  tables:
    rail.dw.mileage: [rail.ods.trips]
    rail.dw.remarks: [rail.dw.mileage]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km]
    rail.dw.remarks.ref_id: [rail.dw.mileage.train_id]
- id: b3-postgres-populate-record
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.dw.mileage: {train_id: bigint, dist: numeric}
    rail.ods.inbox: {doc: jsonb, got: timestamp}
  sql: |
    INSERT INTO mileage SELECT r.* FROM ods.inbox, jsonb_populate_recordset(NULL::dw.mileage, doc -> 'rows') r
  tables:
    rail.dw.mileage: [rail.ods.inbox]
  columns:
    rail.dw.mileage.train_id: [rail.ods.inbox.doc]
    rail.dw.mileage.dist: [rail.ods.inbox.doc]
- id: b3-postgres-shadowed-variable
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: text, seats: bigint, built: date}
    rail.ods.depots: {depot_id: bigint, town: text, region: text}
    rail.dw.summary: {train_id: bigint, descr: text, metric: numeric}
    rail.dw.remarks: {ref_id: bigint, body: text}
  sql: |
    DO LANGUAGE plpgsql $$ <<o>> DECLARE v text; c CURSOR (k int) FOR SELECT town FROM ods.depots WHERE depot_id = k; BEGIN
     OPEN c(k := 1); FETCH c INTO v;
     DECLARE v text := (SELECT max(model_name) FROM ods.trains); BEGIN INSERT INTO summary (descr) VALUES (v); END;
     INSERT INTO remarks (body) VALUES (o.v); END $$
  tables:
    rail.dw.summary: [rail.ods.trains]
    rail.dw.remarks: [rail.ods.depots]
  columns:
    rail.dw.summary.descr: [rail.ods.trains.model_name]
    rail.dw.remarks.body: [rail.ods.depots.town]
- id: b3-postgres-copy-of-dml
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.fares: {trip_id: bigint, adult: numeric, child: numeric}
    rail.dw.mileage: {train_id: bigint, dist: numeric}
    rail.dw.remarks: {ref_id: bigint, body: text}
  sql: |
    COPY (INSERT INTO mileage SELECT trip_id, adult FROM ods.fares RETURNING *) TO STDOUT WITH (FORMAT csv);
    EXPLAIN (ANALYZE, BUFFERS) INSERT INTO remarks SELECT 1, 'x';
  tables:
    rail.dw.mileage: [rail.ods.fares]
  columns:
    rail.dw.mileage.train_id: [rail.ods.fares.trip_id]
    rail.dw.mileage.dist: [rail.ods.fares.adult]
- id: b3-postgres-join-alias-subscript-target
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: numeric, delay_min: numeric}
    rail.ods.fares: {trip_id: bigint, adult: numeric, child: numeric}
    rail.dw.grid: {id: bigint, cells: 'numeric[]'}
  sql: |
    INSERT INTO grid (id, cells[1], cells[2]) SELECT j.train_id, j.km, j.adult FROM (ods.trips LEFT JOIN ods.fares USING (trip_id)) AS j
  tables:
    rail.dw.grid: [rail.ods.fares, rail.ods.trips]
  columns:
    rail.dw.grid.id: [rail.ods.trips.train_id]
    rail.dw.grid.cells: [rail.ods.trips.km, rail.ods.fares.adult]
- id: b3-postgres-pg-temp-row-subquery
  dialect: postgres
  database: rail
  schema: dw
  catalog:
    rail.ods.trains: {train_id: bigint, depot_id: bigint, model_name: text, seats: bigint, built: date}
    rail.ods.depots: {depot_id: bigint, town: text, region: text}
    rail.dw.remarks: {ref_id: bigint, body: text}
  sql: |
    CREATE TABLE pg_temp.w AS SELECT town, depot_id FROM ods.depots;
    CREATE TEMP VIEW wv (i) AS SELECT depot_id FROM w;
    INSERT INTO remarks SELECT i, (SELECT string_agg(x, '' ORDER BY n) FROM ods.trains, regexp_split_to_table(model_name, '') WITH ORDINALITY q(x, n)) FROM wv;
  tables:
    rail.dw.remarks: [rail.ods.depots, rail.ods.trains]
  columns:
    rail.dw.remarks.ref_id: [rail.ods.depots.depot_id]
    rail.dw.remarks.body: [rail.ods.trains.model_name]
- id: b3-redshift-everyday-median
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'numeric(18,2)', delay_min: 'numeric(18,2)'}
  sql: |
    CREATE MATERIALIZED VIEW mv DISTKEY(1) SORTKEY(1) AUTO REFRESH YES AS SELECT train_id, MEDIAN(km) m, DATE_PART(dow, departed) dw FROM ods.trips GROUP BY 1, 3
  tables:
    rail.dw.mv: [rail.ods.trips]
  columns:
    rail.dw.mv.train_id: [rail.ods.trips.train_id]
    rail.dw.mv.m: [rail.ods.trips.km]
    rail.dw.mv.dw: [rail.ods.trips.departed]
- id: b3-redshift-everyday-cte-update
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'numeric(18,2)', delay_min: 'numeric(18,2)'}
    rail.dw.mileage: {train_id: bigint, dist: 'numeric(18,2)'}
  sql: |
    WITH x AS (SELECT train_id id, SUM(km) s FROM ods.trips GROUP BY 1) UPDATE mileage SET dist = x.s FROM x WHERE x.id = mileage.train_id
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-redshift-external-ctas
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.depots: {depot_id: bigint, town: varchar(200), region: varchar(200)}
  sql: |
    CREATE EXTERNAL TABLE lake.out1 PARTITIONED BY (region) STORED AS PARQUET LOCATION 's3://b/p/' TABLE PROPERTIES ('write.parallel'='off') AS SELECT town, region FROM ods.depots
  tables:
    rail.lake.out1: [rail.ods.depots]
  columns:
    rail.lake.out1.town: [rail.ods.depots.town]
    rail.lake.out1.region: [rail.ods.depots.region]
- id: b3-redshift-search-path-rename-column
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'numeric(18,2)', delay_min: 'numeric(18,2)'}
    rail.dw.mileage: {train_id: bigint, dist: 'numeric(18,2)'}
  sql: |
    SET search_path TO '$user', ods, dw;
    CREATE TEMP TABLE w AS SELECT train_id a, km b FROM trips; ALTER TABLE w RENAME COLUMN b TO c; ALTER TABLE w RENAME TO w2;
    INSERT INTO mileage SELECT a, c FROM w2;
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.train_id: [rail.ods.trips.train_id]
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-redshift-loop-carried
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.trips: {trip_id: bigint, train_id: bigint, departed: timestamp, km: 'numeric(18,2)', delay_min: 'numeric(18,2)'}
    rail.dw.mileage: {train_id: bigint, dist: 'numeric(18,2)'}
  sql: |
    CREATE PROCEDURE p() AS $$ DECLARE a numeric := 0; b numeric := 0; i int := 0; BEGIN
     WHILE i < 3 LOOP INSERT INTO mileage VALUES (i, a); a := b; SELECT MAX(km) INTO b FROM ods.trips; i := i + 1; END LOOP; END; $$ LANGUAGE plpgsql
  tables:
    rail.dw.mileage: [rail.ods.trips]
  columns:
    rail.dw.mileage.dist: [rail.ods.trips.km]
- id: b3-redshift-alias-for-execute-loop
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.depots: {depot_id: bigint, town: varchar(200), region: varchar(200)}
    rail.dw.remarks: {ref_id: bigint, body: varchar(200)}
  sql: |
    CREATE PROCEDURE p(int) AS $$ DECLARE n ALIAS FOR $1; r record; BEGIN
     FOR r IN EXECUTE 'SELECT depot_id, town FROM ods.depots' LOOP INSERT INTO remarks SELECT r.depot_id + n, r.town; END LOOP; END $$ LANGUAGE plpgsql
  tables:
    rail.dw.remarks: [rail.ods.depots]
  columns:
    rail.dw.remarks.ref_id: [rail.ods.depots.depot_id]
    rail.dw.remarks.body: [rail.ods.depots.town]
- id: b3-redshift-unnest-with-offset
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.depots: {depot_id: bigint, town: varchar(200), region: varchar(200)}
  sql: |
    CREATE TABLE t AS SELECT d.depot_id, u.w, u.i FROM (SELECT depot_id, SPLIT_TO_ARRAY(town, ' ') arr FROM ods.depots) d, UNNEST(d.arr) WITH OFFSET AS u(w, i)
  tables:
    rail.dw.t: [rail.ods.depots]
  columns:
    rail.dw.t.depot_id: [rail.ods.depots.depot_id]
    rail.dw.t.w: [rail.ods.depots.town]
    rail.dw.t.i: [rail.ods.depots.town]
- id: b3-redshift-copy-then-unknown
  dialect: redshift
  database: rail
  schema: dw
  catalog:
    rail.ods.fares: {trip_id: bigint, adult: 'numeric(18,2)', child: 'numeric(18,2)'}
  sql: |
    CREATE TEMP TABLE ld (id int, v numeric); COPY ld FROM 's3://b/k' IAM_ROLE default FORMAT AS JSON 'auto' GZIP;
    INSERT INTO ext.priced SELECT ld.id, v * adult AS price FROM ld JOIN ods.fares ON trip_id = id MINUS SELECT a, b FROM ext.voided;
  tables:
    rail.ext.priced: [rail.ext.voided, rail.ods.fares]
  columns:
    rail.ext.priced.price: [rail.ods.fares.adult]
- id: b3-snowflake-everyday-subquery
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR, SEATS: NUMBER, BUILT: DATE}
    RAIL.ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR, REGION: VARCHAR}
  sql: |
    create view v as select d.town, (select count(distinct t.model_name) from ods.trains t where t.depot_id = d.depot_id) models, try_to_number(d.region, 10, 2) rn from ods.depots d sample (10)
  tables:
    RAIL.DW.V: [RAIL.ODS.DEPOTS, RAIL.ODS.TRAINS]
  columns:
    RAIL.DW.V.TOWN: [RAIL.ODS.DEPOTS.TOWN]
    RAIL.DW.V.MODELS: [RAIL.ODS.TRAINS.MODEL_NAME]
    RAIL.DW.V.RN: [RAIL.ODS.DEPOTS.REGION]
- id: b3-snowflake-everyday-insert
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRIPS: {TRIP_ID: NUMBER, TRAIN_ID: NUMBER, DEPARTED: TIMESTAMP_NTZ, KM: 'NUMBER(18,2)', DELAY_MIN: 'NUMBER(18,2)'}
    RAIL.DW.SUMMARY: {TRAIN_ID: NUMBER, DESCR: VARCHAR, METRIC: 'NUMBER(18,2)'}
  sql: |
    insert into dw.summary (metric, train_id) with a as (select train_id, div0(sum(delay_min), count(*)) m from ods.trips group by train_id) select top 5 m, train_id from a order by m desc nulls last
  tables:
    RAIL.DW.SUMMARY: [RAIL.ODS.TRIPS]
  columns:
    RAIL.DW.SUMMARY.METRIC: [RAIL.ODS.TRIPS.DELAY_MIN]
    RAIL.DW.SUMMARY.TRAIN_ID: [RAIL.ODS.TRIPS.TRAIN_ID]
- id: b3-snowflake-merge-all-by-name
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRIPS: {TRIP_ID: NUMBER, TRAIN_ID: NUMBER, DEPARTED: TIMESTAMP_NTZ, KM: 'NUMBER(18,2)', DELAY_MIN: 'NUMBER(18,2)'}
    RAIL.DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
  sql: |
    MERGE INTO mileage m USING (SELECT km AS dist, train_id FROM ods.trips) s ON m.train_id = s.train_id WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME
  tables:
    RAIL.DW.MILEAGE: [RAIL.ODS.TRIPS]
  columns:
    RAIL.DW.MILEAGE.TRAIN_ID: [RAIL.ODS.TRIPS.TRAIN_ID]
    RAIL.DW.MILEAGE.DIST: [RAIL.ODS.TRIPS.KM]
- id: b3-snowflake-result-scan
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR, REGION: VARCHAR}
    RAIL.DW.REMARKS: {REF_ID: NUMBER, BODY: VARCHAR}
  sql: |
    SELECT depot_id, town FROM ods.depots;
    INSERT INTO remarks SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));
  tables:
    RAIL.DW.REMARKS: [RAIL.ODS.DEPOTS]
  columns:
    RAIL.DW.REMARKS.REF_ID: [RAIL.ODS.DEPOTS.DEPOT_ID]
    RAIL.DW.REMARKS.BODY: [RAIL.ODS.DEPOTS.TOWN]
- id: b3-snowflake-task-block-async
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRIPS: {TRIP_ID: NUMBER, TRAIN_ID: NUMBER, DEPARTED: TIMESTAMP_NTZ, KM: 'NUMBER(18,2)', DELAY_MIN: 'NUMBER(18,2)'}
    RAIL.ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR, REGION: VARCHAR}
    RAIL.DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
    RAIL.DW.REMARKS: {REF_ID: NUMBER, BODY: VARCHAR}
  sql: |
    CREATE TASK t2 AFTER t1 WHEN SYSTEM$STREAM_HAS_DATA('s') AS BEGIN
     ASYNC (INSERT INTO mileage SELECT train_id, km FROM ods.trips);
     LET r RESULTSET := ASYNC (INSERT INTO remarks SELECT depot_id, region FROM ods.depots);
     AWAIT ALL; END;
  tables:
    RAIL.DW.MILEAGE: [RAIL.ODS.TRIPS]
    RAIL.DW.REMARKS: [RAIL.ODS.DEPOTS]
  columns:
    RAIL.DW.MILEAGE.TRAIN_ID: [RAIL.ODS.TRIPS.TRAIN_ID]
    RAIL.DW.MILEAGE.DIST: [RAIL.ODS.TRIPS.KM]
    RAIL.DW.REMARKS.REF_ID: [RAIL.ODS.DEPOTS.DEPOT_ID]
    RAIL.DW.REMARKS.BODY: [RAIL.ODS.DEPOTS.REGION]
- id: b3-snowflake-anonymous-procedure
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR, SEATS: NUMBER, BUILT: DATE}
    RAIL.DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
  sql: |
    WITH p AS PROCEDURE (n NUMBER) RETURNS NUMBER LANGUAGE SQL AS $$ BEGIN FOR i IN 1 TO n DO INSERT INTO mileage SELECT train_id, seats * :i FROM ods.trains; END FOR; RETURN 1; END $$ CALL p(3);
  tables:
    RAIL.DW.MILEAGE: [RAIL.ODS.TRAINS]
  columns:
    RAIL.DW.MILEAGE.TRAIN_ID: [RAIL.ODS.TRAINS.TRAIN_ID]
    RAIL.DW.MILEAGE.DIST: [RAIL.ODS.TRAINS.SEATS]
- id: b3-snowflake-typed-lambda-multi-set
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRAINS: {TRAIN_ID: NUMBER, DEPOT_ID: NUMBER, MODEL_NAME: VARCHAR, SEATS: NUMBER, BUILT: DATE}
    RAIL.ODS.DEPOTS: {DEPOT_ID: NUMBER, TOWN: VARCHAR, REGION: VARCHAR}
    RAIL.ODS.FARES: {TRIP_ID: NUMBER, ADULT: 'NUMBER(18,2)', CHILD: 'NUMBER(18,2)'}
    RAIL.DW.MILEAGE: {TRAIN_ID: NUMBER, DIST: 'NUMBER(18,2)'}
  sql: |
    SET (lo, hi) = (SELECT MIN(adult), MAX(child) FROM ods.fares);
    CREATE OR ALTER VIEW v AS SELECT TRANSFORM(SPLIT(town, ' '), region VARCHAR -> UPPER(region)) AS w FROM ods.depots;
    INSERT INTO mileage SELECT train_id, $hi FROM ods.trains;
  tables:
    RAIL.DW.V: [RAIL.ODS.DEPOTS]
    RAIL.DW.MILEAGE: [RAIL.ODS.FARES, RAIL.ODS.TRAINS]
  columns:
    RAIL.DW.V.W: [RAIL.ODS.DEPOTS.TOWN]
    RAIL.DW.MILEAGE.TRAIN_ID: [RAIL.ODS.TRAINS.TRAIN_ID]
    RAIL.DW.MILEAGE.DIST: [RAIL.ODS.FARES.CHILD]
- id: b3-snowflake-temp-clone-iceberg
  dialect: snowflake
  database: RAIL
  schema: DW
  catalog:
    RAIL.ODS.TRIPS: {TRIP_ID: NUMBER, TRAIN_ID: NUMBER, DEPARTED: TIMESTAMP_NTZ, KM: 'NUMBER(18,2)', DELAY_MIN: 'NUMBER(18,2)'}
    RAIL.ODS.FARES: {TRIP_ID: NUMBER, ADULT: 'NUMBER(18,2)', CHILD: 'NUMBER(18,2)'}
  sql: |
    CREATE TEMP TABLE w CLONE ods.fares; UPDATE w SET adult = t.km FROM ods.trips t WHERE t.trip_id = w.trip_id;
    CREATE ICEBERG TABLE ice (id NUMBER(10,0), a NUMBER(18,2)) CATALOG = 'SNOWFLAKE' EXTERNAL_VOLUME = 'v' BASE_LOCATION = 'x' AS SELECT trip_id, adult FROM w;
  tables:
    RAIL.DW.ICE: [RAIL.ODS.FARES, RAIL.ODS.TRIPS]
  columns:
    RAIL.DW.ICE.ID: [RAIL.ODS.FARES.TRIP_ID]
    RAIL.DW.ICE.A: [RAIL.ODS.FARES.ADULT, RAIL.ODS.TRIPS.KM]
