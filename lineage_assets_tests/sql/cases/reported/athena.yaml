# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: ath-ctas-with-properties
  about: CTAS whose WITH clause holds table properties, followed by a real CTE
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.rides: {ride_id: bigint, dock_id: bigint, metres: double, started_at: timestamp}
  sql: |
    CREATE TABLE curated.dock_days
    WITH (format = 'PARQUET', external_location = 's3://example-bucket/dock_days/', partitioned_by = ARRAY['day'])
    AS WITH r AS (SELECT dock_id, metres, date(started_at) AS day FROM rides)
    SELECT dock_id, sum(metres) / 1000 AS km, day FROM r GROUP BY dock_id, day
  tables:
    awsdatacatalog.curated.dock_days: [awsdatacatalog.bikes.rides]
  columns:
    awsdatacatalog.curated.dock_days.dock_id: [awsdatacatalog.bikes.rides.dock_id]
    awsdatacatalog.curated.dock_days.km: [awsdatacatalog.bikes.rides.metres]
    awsdatacatalog.curated.dock_days.day: [awsdatacatalog.bikes.rides.started_at]

- id: ath-unnest-two-arrays
  about: UNNEST of two arrays pairs each with its own output column
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.traces: {ride_id: bigint, lats: array<double>, lons: array<double>}
    awsdatacatalog.curated.points: {ride_id: bigint, lat: double, lon: double}
  sql: |
    INSERT INTO curated.points
    SELECT t.ride_id, p.y, p.x
    FROM traces t
    CROSS JOIN UNNEST(t.lats, t.lons) AS p (y, x)
  tables:
    awsdatacatalog.curated.points: [awsdatacatalog.bikes.traces]
  columns:
    awsdatacatalog.curated.points.ride_id: [awsdatacatalog.bikes.traces.ride_id]
    awsdatacatalog.curated.points.lat: [awsdatacatalog.bikes.traces.lats]
    awsdatacatalog.curated.points.lon: [awsdatacatalog.bikes.traces.lons]

- id: ath-view-printed-form
  about: A view in the engine's printed form, with quoted functions, bare aliases and mixed-case catalog
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.docks: {dock_id: bigint, code: string, area: string, slots: bigint}
  sql: |
    CREATE OR REPLACE VIEW "curated"."dock_labels" AS
    SELECT
      "split"(code, '-')[1] zone
    , "concat"("concat"(area, ' '), trim(BOTH FROM code)) label
    , (CASE WHEN (slots > 20) THEN 'large' ELSE 'small' END) size_band
    FROM
      "AwsDataCatalog"."bikes"."docks"
  tables:
    awsdatacatalog.curated.dock_labels: [awsdatacatalog.bikes.docks]
  columns:
    awsdatacatalog.curated.dock_labels.zone: [awsdatacatalog.bikes.docks.code]
    awsdatacatalog.curated.dock_labels.label: [awsdatacatalog.bikes.docks.area, awsdatacatalog.bikes.docks.code]
    awsdatacatalog.curated.dock_labels.size_band: [awsdatacatalog.bikes.docks.slots]

- id: ath-row-fields
  about: A field of a row column looks like table.column; another catalog is joined
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.repairs: {repair_id: bigint, bike: 'struct<frame:string,wheel:struct<size:int>>', shop_id: bigint}
    workshop_pg.public.shops: {shop_id: bigint, name: string}
  sql: |
    CREATE TABLE curated.repair_facts AS
    SELECT repair_id, bike.frame AS frame, r.bike.wheel.size AS wheel_size, s.name AS shop
    FROM repairs r
    JOIN workshop_pg.public.shops s ON s.shop_id = r.shop_id
  tables:
    awsdatacatalog.curated.repair_facts: [awsdatacatalog.bikes.repairs, workshop_pg.public.shops]
  columns:
    awsdatacatalog.curated.repair_facts.repair_id: [awsdatacatalog.bikes.repairs.repair_id]
    awsdatacatalog.curated.repair_facts.frame: [awsdatacatalog.bikes.repairs.bike]
    awsdatacatalog.curated.repair_facts.wheel_size: [awsdatacatalog.bikes.repairs.bike]
    awsdatacatalog.curated.repair_facts.shop: [workshop_pg.public.shops.name]

- id: ath-iceberg-merge
  about: MERGE into an Iceberg table from JSON text
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.dock_events: {dock_id: bigint, body: string}
    awsdatacatalog.curated.dock_state: {dock_id: bigint, free: bigint}
  sql: |
    MERGE INTO curated.dock_state t
    USING (SELECT dock_id, CAST(json_extract_scalar(body, '$.free') AS bigint) AS free FROM dock_events) s
    ON t.dock_id = s.dock_id
    WHEN MATCHED THEN UPDATE SET free = s.free
    WHEN NOT MATCHED THEN INSERT (dock_id, free) VALUES (s.dock_id, s.free)
  tables:
    awsdatacatalog.curated.dock_state: [awsdatacatalog.bikes.dock_events]
  columns:
    awsdatacatalog.curated.dock_state.dock_id: [awsdatacatalog.bikes.dock_events.dock_id]
    awsdatacatalog.curated.dock_state.free: [awsdatacatalog.bikes.dock_events.body]

- id: ath-nested-cte-same-name
  about: An inner WITH reuses an outer CTE's name, and a CTE nobody reads is not a source
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.members: {member_id: bigint, plan: string}
    awsdatacatalog.bikes.guests: {guest_id: bigint, pass_kind: string}
    awsdatacatalog.bikes.staff: {staff_id: bigint, grade: string}
  sql: |
    CREATE TABLE curated.riders AS
    WITH people AS (SELECT member_id AS id, plan AS tag FROM members),
         unused AS (SELECT staff_id FROM staff)
    SELECT a.id, b.tag
    FROM people a
    JOIN (WITH people AS (SELECT guest_id AS id, pass_kind AS tag FROM guests) SELECT * FROM people) b
      ON a.id = b.id
  tables:
    awsdatacatalog.curated.riders: [awsdatacatalog.bikes.guests, awsdatacatalog.bikes.members]
  columns:
    awsdatacatalog.curated.riders.id: [awsdatacatalog.bikes.members.member_id]
    awsdatacatalog.curated.riders.tag: [awsdatacatalog.bikes.guests.pass_kind]

- id: ath-unload
  about: UNLOAD writes files, so no table is a target
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.rides: {ride_id: bigint, metres: double}
  sql: |
    UNLOAD (SELECT ride_id, metres FROM rides WHERE metres > 0)
    TO 's3://example-bucket/export/'
    WITH (format = 'PARQUET', compression = 'SNAPPY')
  tables: {}
  columns: {}

- id: ath-derived-column-list-values
  about: A derived table renamed by a column list, an inline VALUES table and LEFT JOIN USING
  dialect: athena
  database: awsdatacatalog
  schema: bikes
  catalog:
    awsdatacatalog.bikes.rides: {ride_id: bigint, kind: string, metres: double}
  sql: |
    CREATE VIEW curated.ride_prices AS
    SELECT k, r.dist * p.rate AS price, p.rate
    FROM (SELECT kind, metres FROM rides) AS r (k, dist)
    LEFT JOIN (VALUES ('pedal', 0.1), ('electric', 0.3)) AS p (k, rate) USING (k)
  tables:
    awsdatacatalog.curated.ride_prices: [awsdatacatalog.bikes.rides]
  columns:
    awsdatacatalog.curated.ride_prices.k: [awsdatacatalog.bikes.rides.kind]
    awsdatacatalog.curated.ride_prices.price: [awsdatacatalog.bikes.rides.metres]
