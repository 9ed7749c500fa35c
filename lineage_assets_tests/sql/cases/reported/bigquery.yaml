# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: bq-ctas-join-aggregate
  about: Partitioned CTAS over a join, with an aggregate and a COUNT(*) that has no source
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.sailings: {sailing_id: INT64, route_id: INT64, sailed_on: DATE, fare_total: NUMERIC, status: STRING}
    ferry-prod.ops.routes: {route_id: INT64, route_name: STRING, operator: STRING}
  sql: |
    CREATE OR REPLACE TABLE `ferry-prod.mart.route_days`
    PARTITION BY day
    OPTIONS (description = 'takings from sailings; one row a route and day')
    AS
    SELECT s.sailed_on AS day, r.route_name, SUM(s.fare_total) AS takings, COUNT(*) AS sailings
    FROM `ferry-prod.ops.sailings` AS s
    JOIN `ferry-prod.ops.routes` AS r ON r.route_id = s.route_id
    WHERE s.status = 'done'
    GROUP BY 1, 2
  tables:
    ferry-prod.mart.route_days: [ferry-prod.ops.routes, ferry-prod.ops.sailings]
  columns:
    ferry-prod.mart.route_days.day: [ferry-prod.ops.sailings.sailed_on]
    ferry-prod.mart.route_days.route_name: [ferry-prod.ops.routes.route_name]
    ferry-prod.mart.route_days.takings: [ferry-prod.ops.sailings.fare_total]

- id: bq-merge-insert-row
  about: MERGE without INTO whose INSERT ROW fills the target by position
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.stage.vessel_feed: {hull_id: INT64, label: STRING, seats: INT64}
    ferry-prod.core.vessels: {vessel_id: INT64, vessel_name: STRING, capacity: INT64}
  sql: |
    MERGE core.vessels v
    USING stage.vessel_feed f
    ON v.vessel_id = f.hull_id
    WHEN MATCHED AND f.seats > 0 THEN UPDATE SET capacity = f.seats
    WHEN NOT MATCHED THEN INSERT ROW
  tables:
    ferry-prod.core.vessels: [ferry-prod.stage.vessel_feed]
  columns:
    ferry-prod.core.vessels.vessel_id: [ferry-prod.stage.vessel_feed.hull_id]
    ferry-prod.core.vessels.vessel_name: [ferry-prod.stage.vessel_feed.label]
    ferry-prod.core.vessels.capacity: [ferry-prod.stage.vessel_feed.seats]

- id: bq-dashed-project-and-backticks
  about: A dashed project ending in digits left unquoted, and three ways to place backticks
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-raw-204.gate.scans: {ticket_id: INT64, gate_id: INT64, scanned_at: TIMESTAMP}
    ferry-raw-204.gate.gates: {gate_id: INT64, pier: STRING}
    ferry-sales.shop.tickets: {ticket_id: INT64, price: NUMERIC}
    ferry-prod.mart.boardings: {ticket_id: INT64, pier: STRING, price: NUMERIC, boarded_at: TIMESTAMP}
  sql: |
    INSERT INTO `ferry-prod`.`mart`.`boardings` (ticket_id, pier, price, boarded_at)
    SELECT s.ticket_id, g.pier, t.price, s.scanned_at
    FROM ferry-raw-204.gate.scans s
    JOIN `ferry-raw-204`.gate.gates g ON g.gate_id = s.gate_id
    JOIN `ferry-sales.shop`.tickets t ON t.ticket_id = s.ticket_id
  tables:
    ferry-prod.mart.boardings: [ferry-raw-204.gate.gates, ferry-raw-204.gate.scans, ferry-sales.shop.tickets]
  columns:
    ferry-prod.mart.boardings.ticket_id: [ferry-raw-204.gate.scans.ticket_id]
    ferry-prod.mart.boardings.pier: [ferry-raw-204.gate.gates.pier]
    ferry-prod.mart.boardings.price: [ferry-sales.shop.tickets.price]
    ferry-prod.mart.boardings.boarded_at: [ferry-raw-204.gate.scans.scanned_at]

- id: bq-wildcard-shards
  about: A wildcard reads every shard with that prefix; _TABLE_SUFFIX is not a source column
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.app.taps_20260101: {device_id: INT64, screen: STRING}
    ferry-prod.app.taps_20260102: {device_id: INT64, screen: STRING}
    ferry-prod.app.tapestry: {device_id: INT64, screen: STRING}
  sql: |
    CREATE TABLE mart.screen_taps AS
    SELECT PARSE_DATE('%Y%m%d', _TABLE_SUFFIX) AS day, screen, COUNT(DISTINCT device_id) AS devices
    FROM `ferry-prod.app.taps_*`
    WHERE _TABLE_SUFFIX BETWEEN '20260101' AND '20260131'
    GROUP BY day, screen
  tables:
    ferry-prod.mart.screen_taps: [ferry-prod.app.taps_20260101, ferry-prod.app.taps_20260102]
  columns:
    ferry-prod.mart.screen_taps.screen: [ferry-prod.app.taps_20260101.screen, ferry-prod.app.taps_20260102.screen]
    ferry-prod.mart.screen_taps.devices: [ferry-prod.app.taps_20260101.device_id, ferry-prod.app.taps_20260102.device_id]

- id: bq-star-except-replace
  about: Star with EXCEPT and REPLACE, inserted by position into differently named columns
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.bookings: {booking_id: INT64, card_token: STRING, fare: NUMERIC, fx_rate: NUMERIC, booked_at: TIMESTAMP}
    ferry-prod.mart.bookings_eur: {id: INT64, fare_eur: NUMERIC, made_at: TIMESTAMP}
  sql: |
    INSERT mart.bookings_eur
    SELECT * EXCEPT (card_token, fx_rate) REPLACE (fare * fx_rate AS fare)
    FROM ops.bookings
  tables:
    ferry-prod.mart.bookings_eur: [ferry-prod.ops.bookings]
  columns:
    ferry-prod.mart.bookings_eur.id: [ferry-prod.ops.bookings.booking_id]
    ferry-prod.mart.bookings_eur.fare_eur: [ferry-prod.ops.bookings.fare, ferry-prod.ops.bookings.fx_rate]
    ferry-prod.mart.bookings_eur.made_at: [ferry-prod.ops.bookings.booked_at]

- id: bq-unnest-struct-offset
  about: Two UNNESTs, one unaliased so that its struct fields are read as bare names
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.manifests: {sailing_id: INT64, vehicles: 'ARRAY<STRUCT<plate STRING, metres NUMERIC>>', notes: ARRAY<STRING>, master: 'STRUCT<licence STRING, grade INT64>'}
  sql: |
    CREATE TABLE mart.deck_load AS
    SELECT m.sailing_id, plate, metres, note, note_no, m.master.licence
    FROM ops.manifests AS m
    CROSS JOIN UNNEST(m.vehicles)
    LEFT JOIN UNNEST(m.notes) AS note WITH OFFSET AS note_no
  tables:
    ferry-prod.mart.deck_load: [ferry-prod.ops.manifests]
  columns:
    ferry-prod.mart.deck_load.sailing_id: [ferry-prod.ops.manifests.sailing_id]
    ferry-prod.mart.deck_load.plate: [ferry-prod.ops.manifests.vehicles]
    ferry-prod.mart.deck_load.metres: [ferry-prod.ops.manifests.vehicles]
    ferry-prod.mart.deck_load.note: [ferry-prod.ops.manifests.notes]
    ferry-prod.mart.deck_load.note_no: [ferry-prod.ops.manifests.notes]
    ferry-prod.mart.deck_load.licence: [ferry-prod.ops.manifests.master]

- id: bq-insert-by-position
  about: INSERT without a column list takes the target's order, not the select aliases
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.legs: {leg_id: INT64, from_port: STRING, to_port: STRING}
    ferry-prod.mart.return_legs: {leg_id: INT64, from_port: STRING, to_port: STRING}
  sql: |
    INSERT INTO mart.return_legs
    SELECT leg_id, to_port, from_port FROM ops.legs
  tables:
    ferry-prod.mart.return_legs: [ferry-prod.ops.legs]
  columns:
    ferry-prod.mart.return_legs.leg_id: [ferry-prod.ops.legs.leg_id]
    ferry-prod.mart.return_legs.from_port: [ferry-prod.ops.legs.to_port]
    ferry-prod.mart.return_legs.to_port: [ferry-prod.ops.legs.from_port]

- id: bq-dedupe-whole-row
  about: The latest row per key picked with ARRAY_AGG of the row, then unpacked with a star
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.stage.fares: {fare_id: INT64, band: STRING, price: NUMERIC, loaded_at: TIMESTAMP}
  sql: |
    CREATE OR REPLACE TABLE core.fares AS
    SELECT newest.*
    FROM (
      SELECT ARRAY_AGG(f ORDER BY f.loaded_at DESC LIMIT 1)[OFFSET(0)] AS newest
      FROM stage.fares AS f
      GROUP BY f.fare_id
    )
  tables:
    ferry-prod.core.fares: [ferry-prod.stage.fares]
  columns:
    ferry-prod.core.fares.fare_id: [ferry-prod.stage.fares.fare_id, ferry-prod.stage.fares.loaded_at]
    ferry-prod.core.fares.band: [ferry-prod.stage.fares.band, ferry-prod.stage.fares.loaded_at]
    ferry-prod.core.fares.price: [ferry-prod.stage.fares.loaded_at, ferry-prod.stage.fares.price]
    ferry-prod.core.fares.loaded_at: [ferry-prod.stage.fares.loaded_at]

- id: bq-procedure-while-exception
  about: A procedure with a loop, a transaction and a handler; its parameter is not a column
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.fuel_log: {vessel_id: INT64, burned_on: DATE, litres: NUMERIC}
    ferry-prod.mart.fuel_days: {vessel_id: INT64, day: DATE, litres: NUMERIC, run_label: STRING}
    ferry-prod.mart.load_errors: {message: STRING, failed_at: TIMESTAMP}
  sql: |
    CREATE OR REPLACE PROCEDURE mart.refill_fuel(first_day DATE, label STRING)
    BEGIN
      DECLARE d DATE DEFAULT first_day;
      WHILE d < CURRENT_DATE() DO
        BEGIN
          BEGIN TRANSACTION;
          DELETE FROM mart.fuel_days WHERE day = d;
          INSERT INTO mart.fuel_days (vessel_id, day, litres, run_label)
          SELECT vessel_id, d, SUM(litres), label FROM ops.fuel_log WHERE burned_on = d GROUP BY vessel_id;
          COMMIT TRANSACTION;
        EXCEPTION WHEN ERROR THEN
          ROLLBACK TRANSACTION;
          INSERT INTO mart.load_errors VALUES (@@error.message, CURRENT_TIMESTAMP());
        END;
        SET d = DATE_ADD(d, INTERVAL 1 DAY);
      END WHILE;
    END
  tables:
    ferry-prod.mart.fuel_days: [ferry-prod.ops.fuel_log]
  columns:
    ferry-prod.mart.fuel_days.vessel_id: [ferry-prod.ops.fuel_log.vessel_id]
    ferry-prod.mart.fuel_days.litres: [ferry-prod.ops.fuel_log.litres]

- id: bq-execute-immediate
  about: A constant EXECUTE IMMEDIATE string is analysed; SQL kept in an ordinary string is not
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.refunds: {refund_id: INT64, amount: NUMERIC, granted_on: DATE}
    ferry-prod.mart.big_refunds: {refund_id: INT64, amount: NUMERIC}
    ferry-prod.mart.old_refunds: {refund_id: INT64, amount: NUMERIC}
  sql: |
    DECLARE retired STRING DEFAULT 'INSERT INTO mart.old_refunds SELECT refund_id, amount FROM ops.refunds;';
    EXECUTE IMMEDIATE """
      INSERT INTO mart.big_refunds (refund_id, amount)
      SELECT refund_id, amount FROM ops.refunds WHERE amount > @floor
    """ USING 500 AS floor;
  tables:
    ferry-prod.mart.big_refunds: [ferry-prod.ops.refunds]
  columns:
    ferry-prod.mart.big_refunds.refund_id: [ferry-prod.ops.refunds.refund_id]
    ferry-prod.mart.big_refunds.amount: [ferry-prod.ops.refunds.amount]

- id: bq-update-from
  about: UPDATE with FROM; the target's own old value is not an edge
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.core.vessels: {vessel_id: INT64, vessel_name: STRING, home_port: STRING}
    ferry-prod.stage.registry: {hull_id: INT64, registered_name: STRING, port: STRING}
  sql: |
    UPDATE core.vessels v
    SET vessel_name = r.registered_name, home_port = COALESCE(r.port, v.home_port)
    FROM stage.registry r
    WHERE r.hull_id = v.vessel_id
  tables:
    ferry-prod.core.vessels: [ferry-prod.stage.registry]
  columns:
    ferry-prod.core.vessels.vessel_name: [ferry-prod.stage.registry.registered_name]
    ferry-prod.core.vessels.home_port: [ferry-prod.stage.registry.port]

- id: bq-clone-copy-like
  about: CLONE and COPY carry every column; LIKE carries no data
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.core.piers: {pier_id: INT64, depth_m: NUMERIC}
  sql: |
    CREATE SNAPSHOT TABLE `ferry-vault.snap.piers_jan` CLONE core.piers;
    CREATE TABLE scratch.piers_copy COPY core.piers;
    CREATE TABLE scratch.piers_empty LIKE core.piers;
  tables:
    ferry-vault.snap.piers_jan: [ferry-prod.core.piers]
    ferry-prod.scratch.piers_copy: [ferry-prod.core.piers]
  columns:
    ferry-vault.snap.piers_jan.pier_id: [ferry-prod.core.piers.pier_id]
    ferry-vault.snap.piers_jan.depth_m: [ferry-prod.core.piers.depth_m]
    ferry-prod.scratch.piers_copy.pier_id: [ferry-prod.core.piers.pier_id]
    ferry-prod.scratch.piers_copy.depth_m: [ferry-prod.core.piers.depth_m]

- id: bq-union-by-name
  about: FULL UNION ALL BY NAME pairs columns by name and keeps those that one side lacks
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.shop.web_sales: {sale_id: INT64, price: NUMERIC, voucher: STRING}
    ferry-prod.shop.kiosk_sales: {price: NUMERIC, kiosk: STRING, sale_id: INT64}
  sql: |
    CREATE TABLE mart.all_sales AS
    SELECT * FROM shop.web_sales
    FULL OUTER UNION ALL BY NAME
    SELECT * FROM shop.kiosk_sales
  tables:
    ferry-prod.mart.all_sales: [ferry-prod.shop.kiosk_sales, ferry-prod.shop.web_sales]
  columns:
    ferry-prod.mart.all_sales.sale_id: [ferry-prod.shop.kiosk_sales.sale_id, ferry-prod.shop.web_sales.sale_id]
    ferry-prod.mart.all_sales.price: [ferry-prod.shop.kiosk_sales.price, ferry-prod.shop.web_sales.price]
    ferry-prod.mart.all_sales.voucher: [ferry-prod.shop.web_sales.voucher]
    ferry-prod.mart.all_sales.kiosk: [ferry-prod.shop.kiosk_sales.kiosk]

- id: bq-pivot-two-aggregates
  about: PIVOT with two named aggregates, whose output names are generated
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.loads: {route_id: INT64, deck: STRING, tonnes: NUMERIC, vehicle_id: INT64, loaded_on: DATE}
  sql: |
    CREATE TABLE mart.deck_mix AS
    SELECT * FROM (SELECT route_id, deck, tonnes, vehicle_id FROM ops.loads)
    PIVOT (SUM(tonnes) AS wt, COUNT(vehicle_id) AS n FOR deck IN ('upper', 'lower'))
  tables:
    ferry-prod.mart.deck_mix: [ferry-prod.ops.loads]
  columns:
    ferry-prod.mart.deck_mix.route_id: [ferry-prod.ops.loads.route_id]
    ferry-prod.mart.deck_mix.wt_upper: [ferry-prod.ops.loads.deck, ferry-prod.ops.loads.tonnes]
    ferry-prod.mart.deck_mix.n_upper: [ferry-prod.ops.loads.deck, ferry-prod.ops.loads.vehicle_id]
    ferry-prod.mart.deck_mix.wt_lower: [ferry-prod.ops.loads.deck, ferry-prod.ops.loads.tonnes]
    ferry-prod.mart.deck_mix.n_lower: [ferry-prod.ops.loads.deck, ferry-prod.ops.loads.vehicle_id]

- id: bq-struct-built-then-read
  about: A struct built in a CTE and read back one field at a time
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.berths: {berth_id: INT64, lat: NUMERIC, lon: NUMERIC}
  sql: |
    CREATE VIEW mart.berth_points AS
    WITH packed AS (SELECT berth_id, STRUCT(lat AS y, lon AS x) AS pos FROM ops.berths)
    SELECT berth_id, pos.y AS northing, pos AS position FROM packed
  tables:
    ferry-prod.mart.berth_points: [ferry-prod.ops.berths]
  columns:
    ferry-prod.mart.berth_points.berth_id: [ferry-prod.ops.berths.berth_id]
    ferry-prod.mart.berth_points.northing: [ferry-prod.ops.berths.lat]
    ferry-prod.mart.berth_points.position: [ferry-prod.ops.berths.lat, ferry-prod.ops.berths.lon]

- id: bq-pipe-syntax
  about: A CTAS written in pipe syntax
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.sailings: {sailing_id: INT64, route_id: INT64, fare_total: NUMERIC, fuel_cost: NUMERIC, status: STRING}
  sql: |
    CREATE TABLE mart.route_margin AS
    FROM ops.sailings
    |> WHERE status = 'done'
    |> EXTEND fare_total - fuel_cost AS margin
    |> AGGREGATE SUM(margin) AS total_margin GROUP BY route_id
  tables:
    ferry-prod.mart.route_margin: [ferry-prod.ops.sailings]
  columns:
    ferry-prod.mart.route_margin.route_id: [ferry-prod.ops.sailings.route_id]
    ferry-prod.mart.route_margin.total_margin: [ferry-prod.ops.sailings.fare_total, ferry-prod.ops.sailings.fuel_cost]

- id: bq-moves-no-data
  about: A query, an assertion, a delete and a literal insert move no data between tables
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.routes: {route_id: INT64, route_name: STRING}
    ferry-prod.ops.sailings: {sailing_id: INT64, route_id: INT64}
  sql: |
    SELECT r.route_name, COUNT(*) FROM ops.routes r JOIN ops.sailings s USING (route_id) GROUP BY 1;
    ASSERT (SELECT COUNT(*) FROM ops.routes) > 0 AS 'no routes';
    DELETE FROM ops.sailings WHERE route_id IS NULL;
    INSERT INTO ops.routes (route_id, route_name) VALUES (9, 'North quay');
  tables: {}
  columns: {}

- id: bq-same-name-two-projects
  about: The same dataset and table name in the default project and in another
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.core.tariffs: {band: STRING, price: NUMERIC}
    ferry-test.core.tariffs: {band: STRING, price: NUMERIC}
  sql: |
    CREATE VIEW audit.tariff_drift AS
    SELECT live.band, trial.price - live.price AS drift
    FROM core.tariffs AS live
    JOIN `ferry-test.core.tariffs` AS trial ON trial.band = live.band
  tables:
    ferry-prod.audit.tariff_drift: [ferry-prod.core.tariffs, ferry-test.core.tariffs]
  columns:
    ferry-prod.audit.tariff_drift.band: [ferry-prod.core.tariffs.band]
    ferry-prod.audit.tariff_drift.drift: [ferry-prod.core.tariffs.price, ferry-test.core.tariffs.price]

- id: bq-variable-carries-value
  about: Values reach the target only through script variables
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.tides: {port: STRING, height_m: NUMERIC, peaked_at: TIMESTAMP}
    ferry-prod.mart.records: {port: STRING, height_m: NUMERIC, noted_on: DATE}
  sql: |
    DECLARE top_port STRING DEFAULT (SELECT port FROM ops.tides ORDER BY height_m DESC LIMIT 1);
    DECLARE top_height NUMERIC;
    SET top_height = (SELECT MAX(height_m) FROM ops.tides);
    INSERT INTO mart.records (port, height_m, noted_on) VALUES (top_port, top_height, CURRENT_DATE());
  tables:
    ferry-prod.mart.records: [ferry-prod.ops.tides]
  columns:
    ferry-prod.mart.records.port: [ferry-prod.ops.tides.port]
    ferry-prod.mart.records.height_m: [ferry-prod.ops.tides.height_m]

- id: bq-incremental-work-table
  about: 'An incremental model''s script: an ordinary work table is built, merged ON FALSE and dropped'
  dialect: bigquery
  database: ferry-prod
  catalog:
    ferry-prod.ops.sailings: {sailing_id: INT64, route_id: INT64, sailed_on: DATE, fare_total: NUMERIC}
    ferry-prod.mart.takings: {day: DATE, route_id: INT64, total: NUMERIC}
  sql: |
    DECLARE touched ARRAY<DATE>;
    CREATE OR REPLACE TABLE `ferry-prod`.`mart`.`takings__dbt_tmp` PARTITION BY day AS (
      SELECT sailed_on AS day, route_id, SUM(fare_total) AS total FROM `ferry-prod`.`ops`.`sailings` GROUP BY 1, 2
    );
    SET (touched) = (SELECT AS STRUCT ARRAY_AGG(DISTINCT day IGNORE NULLS) FROM `ferry-prod`.`mart`.`takings__dbt_tmp`);
    MERGE INTO `ferry-prod`.`mart`.`takings` AS dest
    USING (SELECT * FROM `ferry-prod`.`mart`.`takings__dbt_tmp`) AS src
    ON FALSE
    WHEN NOT MATCHED BY SOURCE AND dest.day IN UNNEST(touched) THEN DELETE
    WHEN NOT MATCHED THEN INSERT (`day`, `route_id`, `total`) VALUES (`day`, `route_id`, `total`);
    DROP TABLE IF EXISTS `ferry-prod`.`mart`.`takings__dbt_tmp`;
  tables:
    ferry-prod.mart.takings: [ferry-prod.ops.sailings]
  columns:
    ferry-prod.mart.takings.day: [ferry-prod.ops.sailings.sailed_on]
    ferry-prod.mart.takings.route_id: [ferry-prod.ops.sailings.route_id]
    ferry-prod.mart.takings.total: [ferry-prod.ops.sailings.fare_total]
