# Written from the vendors' documentation without sight of the analyzer. The answers are model-labelled.
- id: b1-athena-everyday-insert
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar, arrived: timestamp, fee: double}
    port.core.dues: {ship_id: bigint, total: double}
  sql: |
    INSERT INTO dues SELECT ship_id, approx_percentile(fee, 0.5) FROM "src"."calls" WHERE arrived > current_date - interval '7' day GROUP BY 1
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
- id: b1-athena-everyday-ctas
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: varchar, flag: varchar, tons: double, owner_id: bigint}
  sql: |
    CREATE TABLE t WITH (format='PARQUET', partitioned_by=ARRAY['flag']) AS SELECT try_cast(name AS integer) n, tons, flag FROM src.ships WITH NO DATA;
    INSERT INTO t SELECT try_cast(name AS integer), tons, flag FROM src.ships
  tables:
    port.core.t: [port.src.ships]
  columns:
    port.core.t.n: [port.src.ships.name]
    port.core.t.tons: [port.src.ships.tons]
    port.core.t.flag: [port.src.ships.flag]
- id: b1-athena-map-unnest-ordinality
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.manifests: {call_id: bigint, attrs: 'map<string,string>', tags: array<string>}
  sql: |
    CREATE VIEW v AS SELECT call_id, k, val, tag, n FROM src.manifests CROSS JOIN UNNEST(attrs) a(k, val) LEFT JOIN UNNEST(tags) WITH ORDINALITY b(tag, n) ON TRUE
  tables:
    port.core.v: [port.src.manifests]
  columns:
    port.core.v.call_id: [port.src.manifests.call_id]
    port.core.v.k: [port.src.manifests.attrs]
    port.core.v.val: [port.src.manifests.attrs]
    port.core.v.tag: [port.src.manifests.tags]
    port.core.v.n: [port.src.manifests.tags]
- id: b1-athena-cast-row
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: varchar, flag: varchar, tons: double, owner_id: bigint}
  sql: |
    CREATE TABLE t AS SELECT q.r.a AS a, q.r.b AS b FROM (SELECT CAST(ROW(name, tons) AS ROW(a varchar, b double)) r FROM src.ships) q
  tables:
    port.core.t: [port.src.ships]
  columns:
    port.core.t.a: [port.src.ships.name]
    port.core.t.b: [port.src.ships.tons]
- id: b1-athena-recursive
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.owners: {owner_id: bigint, company: varchar, parent_id: bigint}
  sql: |
    CREATE TABLE t AS WITH RECURSIVE up(id, anc, path) AS (SELECT owner_id, owner_id, company FROM src.owners UNION ALL SELECT up.id, o.parent_id, up.path || o.company FROM up JOIN src.owners o ON o.owner_id = up.anc) SELECT * FROM up
  tables:
    port.core.t: [port.src.owners]
  columns:
    port.core.t.id: [port.src.owners.owner_id]
    port.core.t.anc: [port.src.owners.owner_id, port.src.owners.parent_id]
    port.core.t.path: [port.src.owners.company]
- id: b1-athena-prepare-params
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar, arrived: timestamp, fee: double}
    port.core.dues: {ship_id: bigint, total: double}
  sql: |
    PREPARE s1 FROM INSERT INTO dues SELECT ship_id, fee * ? FROM src.calls FOR VERSION AS OF 949530903748831860 WHERE berth = ?;
    EXECUTE s1 USING 2, 'N';
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
- id: b1-athena-unknown-union
  dialect: athena
  database: port
  schema: core
  catalog: {}
  sql: |
    INSERT INTO rpt.all_moves SELECT id, reduce(legs, 0, (s, x) -> s + x, s -> s) AS miles FROM lake.sea UNION ALL SELECT ref, dist FROM lake.rail EXCEPT SELECT a, b FROM lake.void
  tables:
    port.rpt.all_moves: [port.lake.rail, port.lake.sea, port.lake.void]
  columns:
    port.rpt.all_moves.id: [port.lake.sea.id, port.lake.rail.ref]
    port.rpt.all_moves.miles: [port.lake.sea.legs, port.lake.rail.dist]
- id: b1-athena-maintenance
  dialect: athena
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar, arrived: timestamp, fee: double}
    port.core.dues: {ship_id: bigint, total: double}
  sql: |
    OPTIMIZE dues REWRITE DATA USING BIN_PACK WHERE ship_id = 1; VACUUM dues; MSCK REPAIR TABLE `src`.`calls`;
    UPDATE dues SET total = (SELECT max(fee) FROM src.calls c WHERE c.ship_id = dues.ship_id);
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.total: [port.src.calls.fee]
- id: b1-bigquery-everyday-view
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: INT64, name: STRING, flag: STRING, tons: NUMERIC, owner_id: INT64}
    port.src.calls: {call_id: INT64, ship_id: INT64, berth: STRING, arrived: TIMESTAMP, fee: NUMERIC}
  sql: |
    CREATE OR REPLACE VIEW core.busy OPTIONS(description="x") AS SELECT s.flag, COUNTIF(c.fee > 0) paid, SAFE_DIVIDE(SUM(fee), SUM(tons)) rate FROM src.ships s JOIN src.calls c ON c.ship_id = s.ship_id GROUP BY 1
  tables:
    port.core.busy: [port.src.calls, port.src.ships]
  columns:
    port.core.busy.flag: [port.src.ships.flag]
    port.core.busy.paid: [port.src.calls.fee]
    port.core.busy.rate: [port.src.calls.fee, port.src.ships.tons]
- id: b1-bigquery-everyday-dedupe
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: INT64, ship_id: INT64, berth: STRING, arrived: TIMESTAMP, fee: NUMERIC}
    port.core.dues: {ship_id: INT64, total: NUMERIC}
  sql: |
    INSERT core.dues (total, ship_id) SELECT fee, ship_id FROM src.calls WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY ship_id ORDER BY arrived DESC) = 1
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.total: [port.src.calls.fee]
    port.core.dues.ship_id: [port.src.calls.ship_id]
- id: b1-bigquery-for-record-loop
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: INT64, name: STRING, flag: STRING, tons: NUMERIC, owner_id: INT64}
    port.core.audit_log: {ref_id: INT64, note: STRING}
  sql: |
    FOR r IN (SELECT ship_id AS id, CONCAT(name, flag) AS nm FROM src.ships) DO
      IF r.id > 0 THEN INSERT INTO core.audit_log VALUES (r.id, r.nm); END IF;
    END FOR;
  tables:
    port.core.audit_log: [port.src.ships]
  columns:
    port.core.audit_log.ref_id: [port.src.ships.ship_id]
    port.core.audit_log.note: [port.src.ships.name, port.src.ships.flag]
- id: b1-bigquery-multi-column-unpivot
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.cranes: {crane_id: INT64, a_lifts: INT64, a_hours: NUMERIC, b_lifts: INT64, b_hours: NUMERIC}
  sql: |
    CREATE TABLE core.shifts AS SELECT * FROM src.cranes UNPIVOT ((lifts, hrs) FOR shift IN ((a_lifts, a_hours) AS 'a', (b_lifts, b_hours) AS 'b'))
  tables:
    port.core.shifts: [port.src.cranes]
  columns:
    port.core.shifts.crane_id: [port.src.cranes.crane_id]
    port.core.shifts.lifts: [port.src.cranes.a_lifts, port.src.cranes.b_lifts]
    port.core.shifts.hrs: [port.src.cranes.a_hours, port.src.cranes.b_hours]
- id: b1-bigquery-array-of-structs-literal
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.tides: {berth: STRING, am: NUMERIC, pm: NUMERIC}
  sql: |
    CREATE TABLE core.levels AS SELECT berth, x.half, x.metres FROM src.tides, UNNEST([STRUCT('am' AS half, am AS metres), ('pm', pm)]) x
  tables:
    port.core.levels: [port.src.tides]
  columns:
    port.core.levels.berth: [port.src.tides.berth]
    port.core.levels.metres: [port.src.tides.am, port.src.tides.pm]
- id: b1-bigquery-tuple-set
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: INT64, ship_id: INT64, berth: STRING, arrived: TIMESTAMP, fee: NUMERIC}
    port.core.dues: {ship_id: INT64, total: NUMERIC}
  sql: |
    DECLARE top_id INT64; DECLARE top_fee NUMERIC;
    SET (top_id, top_fee) = (SELECT AS STRUCT ship_id, fee FROM src.calls ORDER BY fee DESC LIMIT 1);
    INSERT core.dues VALUES (top_id, top_fee);
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
- id: b1-bigquery-pipe-set-rename-join
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: INT64, name: STRING, flag: STRING, tons: NUMERIC, owner_id: INT64}
    port.src.calls: {call_id: INT64, ship_id: INT64, berth: STRING, arrived: TIMESTAMP, fee: NUMERIC}
  sql: |
    CREATE TABLE core.piped AS FROM src.calls |> SET fee = fee * 2 |> RENAME berth AS quay |> AS c |> JOIN src.ships s ON s.ship_id = c.ship_id |> EXTEND fee / tons AS per_ton |> AGGREGATE AVG(per_ton) AS mean GROUP BY quay, flag
  tables:
    port.core.piped: [port.src.calls, port.src.ships]
  columns:
    port.core.piped.quay: [port.src.calls.berth]
    port.core.piped.flag: [port.src.ships.flag]
    port.core.piped.mean: [port.src.calls.fee, port.src.ships.tons]
- id: b1-bigquery-temp-function-and-unknown
  dialect: bigquery
  database: port
  schema: core
  catalog:
    port.core.audit_log: {ref_id: INT64, note: STRING}
  sql: |
    CREATE TEMP FUNCTION tidy(x STRING) AS (LOWER(TRIM(x)));
    CREATE TEMP TABLE w AS SELECT * FROM ext.pilots;
    INSERT INTO core.audit_log SELECT pilot_id, tidy(remark) FROM w;
  tables:
    port.core.audit_log: [port.ext.pilots]
  columns:
    port.core.audit_log.ref_id: [port.ext.pilots.pilot_id]
    port.core.audit_log.note: [port.ext.pilots.remark]
- id: b1-clickhouse-everyday-insert
  dialect: clickhouse
  schema: core
  catalog:
    src.calls: {call_id: UInt64, ship_id: UInt64, berth: String, arrived: DateTime, fee: Float64}
    core.dues: {ship_id: UInt64, total: Float64}
  sql: |
    INSERT INTO dues SELECT ship_id, sumIf(fee, berth != '') FROM src.calls GROUP BY ship_id
  tables:
    core.dues: [src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee, src.calls.berth]
- id: b1-clickhouse-everyday-view
  dialect: clickhouse
  schema: core
  catalog:
    src.ships: {ship_id: UInt64, name: String, flag: String, tons: Float64, owner_id: UInt64}
    src.owners: {owner_id: UInt64, company: String, parent_id: UInt64}
  sql: |
    CREATE VIEW v ON CLUSTER main AS SELECT s.name AS name, o.company AS company FROM src.ships s GLOBAL ANY LEFT JOIN src.owners o ON s.owner_id = o.owner_id LIMIT 1 BY company
  tables:
    core.v: [src.owners, src.ships]
  columns:
    core.v.name: [src.ships.name]
    core.v.company: [src.owners.company]
- id: b1-clickhouse-columns-apply
  dialect: clickhouse
  schema: core
  catalog:
    src.calls: {call_id: UInt64, ship_id: UInt64, berth: String, arrived: DateTime, fee: Float64}
    core.dues: {ship_id: UInt64, total: Float64}
  sql: |
    INSERT INTO dues SELECT COLUMNS('^(ship_id|fee)$') APPLY(max) FROM src.calls
  tables:
    core.dues: [src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee]
- id: b1-clickhouse-insert-star-except
  dialect: clickhouse
  schema: core
  catalog:
    src.ships: {ship_id: UInt64, name: String, flag: String, tons: Float64, owner_id: UInt64}
    core.fleet: {ship_id: UInt64, label: String, weight: Float64}
  sql: |
    INSERT INTO fleet (* EXCEPT (label)) SELECT ship_id, tons FROM src.ships
  tables:
    core.fleet: [src.ships]
  columns:
    core.fleet.ship_id: [src.ships.ship_id]
    core.fleet.weight: [src.ships.tons]
- id: b1-clickhouse-replace-partition
  dialect: clickhouse
  schema: core
  catalog:
    core.dues: {ship_id: UInt64, total: Float64}
    src.dues_in: {ship_id: UInt64, total: Float64}
  sql: |
    ALTER TABLE dues REPLACE PARTITION tuple() FROM src.dues_in
  tables:
    core.dues: [src.dues_in]
  columns:
    core.dues.ship_id: [src.dues_in.ship_id]
    core.dues.total: [src.dues_in.total]
- id: b1-clickhouse-tuple-index
  dialect: clickhouse
  schema: core
  catalog:
    src.ships: {ship_id: UInt64, name: String, flag: String, tons: Float64, owner_id: UInt64}
  sql: |
    CREATE TABLE tt ENGINE = Log AS SELECT p.1 AS a, tupleElement(p, 2) AS b FROM (SELECT (name, tons) AS p FROM src.ships)
  tables:
    core.tt: [src.ships]
  columns:
    core.tt.a: [src.ships.name]
    core.tt.b: [src.ships.tons]
- id: b1-clickhouse-refreshable-append
  dialect: clickhouse
  schema: core
  catalog:
    src.calls: {call_id: UInt64, ship_id: UInt64, berth: String, arrived: DateTime, fee: Float64}
    core.dues: {ship_id: UInt64, total: Float64}
  sql: |
    CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 HOUR APPEND TO dues AS SELECT arraySum(arrayMap((x, y) -> x * y, groupArray(fee), groupArray(call_id))) AS total, ship_id FROM src.calls WHERE ship_id IN src.active GROUP BY ship_id
  tables:
    core.dues: [src.active, src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee, src.calls.call_id]
  problems: [unknown_schema]
- id: b1-clickhouse-multi-rename
  dialect: clickhouse
  schema: core
  catalog:
    src.calls: {call_id: UInt64, ship_id: UInt64, berth: String, arrived: DateTime, fee: Float64}
    core.dues: {ship_id: UInt64, total: Float64}
  sql: |
    CREATE TABLE dues_n AS dues; INSERT INTO dues_n SELECT ship_id, fee FROM src.calls SAMPLE 1/10;
    RENAME TABLE dues TO dues_o, dues_n TO dues; DROP TABLE dues_o SYNC;
  tables:
    core.dues: [src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee]
- id: b1-databricks-everyday-ctas
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: string, flag: string, tons: 'decimal(18,2)', owner_id: bigint}
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: string, arrived: timestamp, fee: 'decimal(18,2)'}
  sql: |
    CREATE OR REPLACE TABLE t CLUSTER BY (flag) TBLPROPERTIES ('a'='b') AS SELECT flag, max_by(name, tons) big FROM src.ships s LEFT ANTI JOIN src.calls c ON c.ship_id = s.ship_id GROUP BY ALL
  tables:
    port.core.t: [port.src.calls, port.src.ships]
  columns:
    port.core.t.flag: [port.src.ships.flag]
    port.core.t.big: [port.src.ships.name, port.src.ships.tons]
- id: b1-databricks-everyday-temp-view
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: string, arrived: timestamp, fee: 'decimal(18,2)'}
    port.core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    CREATE OR REPLACE TEMP VIEW x AS SELECT ship_id, sum(fee) f FROM src.calls GROUP BY 1; INSERT OVERWRITE TABLE dues SELECT * FROM x;
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
- id: b1-databricks-by-name
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: string, flag: string, tons: 'decimal(18,2)', owner_id: bigint}
    port.core.fleet: {ship_id: bigint, label: string, weight: 'decimal(18,2)'}
  sql: |
    INSERT INTO fleet BY NAME SELECT tons AS weight, ship_id FROM src.ships
  tables:
    port.core.fleet: [port.src.ships]
  columns:
    port.core.fleet.ship_id: [port.src.ships.ship_id]
    port.core.fleet.weight: [port.src.ships.tons]
- id: b1-databricks-replace-where
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: string, arrived: timestamp, fee: 'decimal(18,2)'}
    port.core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    INSERT INTO dues REPLACE WHERE ship_id > 5 SELECT ship_id, fee FROM src.calls TIMESTAMP AS OF '2024-01-01' WHERE ship_id > 5
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
- id: b1-databricks-stack
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.tides: {berth: string, am: 'decimal(18,2)', pm: 'decimal(18,2)'}
  sql: |
    CREATE TABLE l AS SELECT berth, stack(2, 'am', am, 'pm', pm) AS (half, metres) FROM src.tides
  tables:
    port.core.l: [port.src.tides]
  columns:
    port.core.l.berth: [port.src.tides.berth]
    port.core.l.metres: [port.src.tides.am, port.src.tides.pm]
- id: b1-databricks-named-struct-star
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: string, flag: string, tons: 'decimal(18,2)', owner_id: bigint}
  sql: |
    CREATE VIEW v AS SELECT z.* FROM (SELECT named_struct('a', name, 'b', tons * 2) AS z FROM src.ships)
  tables:
    port.core.v: [port.src.ships]
  columns:
    port.core.v.a: [port.src.ships.name]
    port.core.v.b: [port.src.ships.tons]
- id: b1-databricks-session-variable
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: string, flag: string, tons: 'decimal(18,2)', owner_id: bigint}
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: string, arrived: timestamp, fee: 'decimal(18,2)'}
  sql: |
    DECLARE OR REPLACE VARIABLE hi DECIMAL(18,2); SET VAR hi = (SELECT max(fee) FROM src.calls);
    USE CATALOG depot; USE SCHEMA misc;
    CREATE TABLE peak AS SELECT name, hi AS best FROM port.src.ships;
  tables:
    depot.misc.peak: [port.src.calls, port.src.ships]
  columns:
    depot.misc.peak.name: [port.src.ships.name]
    depot.misc.peak.best: [port.src.calls.fee]
- id: b1-databricks-schema-evolution-merge
  dialect: databricks
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: string, flag: string, tons: 'decimal(18,2)', owner_id: bigint}
    port.core.fleet: {ship_id: bigint, label: string, weight: 'decimal(18,2)'}
  sql: |
    MERGE WITH SCHEMA EVOLUTION INTO fleet t USING (SELECT ship_id, name label, tons weight FROM src.ships) s ON t.ship_id <=> s.ship_id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN UPDATE SET weight = 0
  tables:
    port.core.fleet: [port.src.ships]
  columns:
    port.core.fleet.ship_id: [port.src.ships.ship_id]
    port.core.fleet.label: [port.src.ships.name]
    port.core.fleet.weight: [port.src.ships.tons]
- id: b1-mssql-everyday-view
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.ships: {ship_id: int, name: nvarchar(200), flag: nvarchar(200), tons: 'decimal(18,2)', owner_id: int}
    port.src.calls: {call_id: int, ship_id: int, berth: nvarchar(200), arrived: datetime2, fee: 'decimal(18,2)'}
  sql: |
    CREATE OR ALTER VIEW dbo.v WITH SCHEMABINDING AS SELECT s.ship_id, CONVERT(varchar(10), c.arrived, 120) AS [day], IIF(c.fee > 0, s.name, N'') nm FROM src.ships s JOIN src.calls c ON c.ship_id = s.ship_id
  tables:
    port.dbo.v: [port.src.calls, port.src.ships]
  columns:
    port.dbo.v.ship_id: [port.src.ships.ship_id]
    port.dbo.v.day: [port.src.calls.arrived]
    port.dbo.v.nm: [port.src.calls.fee, port.src.ships.name]
- id: b1-mssql-everyday-insert
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.calls: {call_id: int, ship_id: int, berth: nvarchar(200), arrived: datetime2, fee: 'decimal(18,2)'}
    port.dbo.dues: {ship_id: int, total: 'decimal(18,2)'}
  sql: |
    ;WITH x AS (SELECT ship_id, SUM(fee) t FROM src.calls WITH (NOLOCK) GROUP BY ship_id) INSERT INTO dues WITH (TABLOCK) SELECT TOP (100) PERCENT * FROM x OPTION (MAXDOP 1)
  tables:
    port.dbo.dues: [port.src.calls]
  columns:
    port.dbo.dues.ship_id: [port.src.calls.ship_id]
    port.dbo.dues.total: [port.src.calls.fee]
- id: b1-mssql-update-through-cte
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.ships: {ship_id: int, name: nvarchar(200), flag: nvarchar(200), tons: 'decimal(18,2)', owner_id: int}
    port.dbo.fleet: {ship_id: int, label: nvarchar(200), weight: 'decimal(18,2)'}
  sql: |
    WITH c AS (SELECT f.label AS l, s.name AS n FROM fleet f JOIN src.ships s ON s.ship_id = f.ship_id) UPDATE c SET l = n
  tables:
    port.dbo.fleet: [port.src.ships]
  columns:
    port.dbo.fleet.label: [port.src.ships.name]
- id: b1-mssql-stuff-for-xml
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.ships: {ship_id: int, name: nvarchar(200), flag: nvarchar(200), tons: 'decimal(18,2)', owner_id: int}
    port.src.calls: {call_id: int, ship_id: int, berth: nvarchar(200), arrived: datetime2, fee: 'decimal(18,2)'}
  sql: |
    SELECT s.ship_id, STUFF((SELECT ',' + c.berth FROM src.calls c WHERE c.ship_id = s.ship_id FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, '') AS berths INTO dbo.lists FROM src.ships s
  tables:
    port.dbo.lists: [port.src.calls, port.src.ships]
  columns:
    port.dbo.lists.ship_id: [port.src.ships.ship_id]
    port.dbo.lists.berths: [port.src.calls.berth]
- id: b1-mssql-openjson-with
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.dbo.fleet: {ship_id: int, label: nvarchar(200), weight: 'decimal(18,2)'}
    port.src.manifests: {call_id: int, doc: nvarchar(max)}
  sql: |
    INSERT fleet SELECT m.call_id, j.item, j.kg FROM src.manifests m CROSS APPLY OPENJSON(m.doc, '$.items') WITH (item nvarchar(50) '$.n', kg decimal(9,2) '$.w') j
  tables:
    port.dbo.fleet: [port.src.manifests]
  columns:
    port.dbo.fleet.ship_id: [port.src.manifests.call_id]
    port.dbo.fleet.label: [port.src.manifests.doc]
    port.dbo.fleet.weight: [port.src.manifests.doc]
- id: b1-mssql-cursor-try-table-variable
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.owners: {owner_id: int, company: nvarchar(200), parent_id: int}
    port.dbo.audit_log: {ref_id: int, note: nvarchar(200)}
  sql: |
    CREATE PROC dbo.p AS
    DECLARE @t TABLE (id int PRIMARY KEY, nm nvarchar(200))
    DECLARE @i int, @n nvarchar(200)
    DECLARE c CURSOR LOCAL FAST_FORWARD FOR SELECT owner_id, company FROM src.owners
    OPEN c FETCH NEXT FROM c INTO @i, @n
    WHILE @@FETCH_STATUS = 0 BEGIN
     BEGIN TRY INSERT @t VALUES (@i, @n) END TRY BEGIN CATCH PRINT ERROR_MESSAGE() END CATCH
     FETCH NEXT FROM c INTO @i, @n
    END
    CLOSE c DEALLOCATE c
    INSERT audit_log SELECT * FROM @t
  tables:
    port.dbo.audit_log: [port.src.owners]
  columns:
    port.dbo.audit_log.ref_id: [port.src.owners.owner_id]
    port.dbo.audit_log.note: [port.src.owners.company]
- id: b1-mssql-sp-executesql-use-go
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.ships: {ship_id: int, name: nvarchar(200), flag: nvarchar(200), tons: 'decimal(18,2)', owner_id: int}
  sql: |
    USE depot
    GO
    DECLARE @s nvarchar(max) = N'INSERT INTO dbo.copies (id, nm) SELECT ship_id, name + ''!'' FROM port.src.ships WHERE tons > @t'
    EXEC sys.sp_executesql @s, N'@t int', @t = 5
    GO
  tables:
    depot.dbo.copies: [port.src.ships]
  columns:
    depot.dbo.copies.id: [port.src.ships.ship_id]
    depot.dbo.copies.nm: [port.src.ships.name]
- id: b1-mssql-identity-function-pivot
  dialect: mssql
  database: port
  schema: dbo
  catalog:
    port.src.calls: {call_id: int, ship_id: int, berth: nvarchar(200), arrived: datetime2, fee: 'decimal(18,2)'}
  sql: |
    SELECT IDENTITY(int, 1, 1) AS rn, ship_id, [N] + [S] AS tot INTO dbo.piv FROM (SELECT ship_id, berth, fee FROM src.calls) x PIVOT (SUM(fee) FOR berth IN ([N], [S])) p
  tables:
    port.dbo.piv: [port.src.calls]
  columns:
    port.dbo.piv.ship_id: [port.src.calls.ship_id]
    port.dbo.piv.tot: [port.src.calls.fee, port.src.calls.berth]
- id: b1-mysql-everyday-insert
  dialect: mysql
  schema: core
  catalog:
    src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: datetime, fee: 'decimal(18,2)'}
    core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    INSERT IGNORE INTO `dues` SELECT SQL_NO_CACHE c.ship_id, IFNULL(SUM(c.fee), 0) FROM src.calls c FORCE INDEX (PRIMARY) GROUP BY c.ship_id WITH ROLLUP
  tables:
    core.dues: [src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee]
- id: b1-mysql-everyday-ctas-no-as
  dialect: mysql
  schema: core
  catalog:
    src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'decimal(18,2)', owner_id: bigint}
    src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: datetime, fee: 'decimal(18,2)'}
  sql: |
    CREATE TABLE t ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 SELECT name, DATE_FORMAT(arrived, '%Y') yr FROM src.ships s STRAIGHT_JOIN src.calls c ON c.ship_id = s.ship_id
  tables:
    core.t: [src.calls, src.ships]
  columns:
    core.t.name: [src.ships.name]
    core.t.yr: [src.calls.arrived]
- id: b1-mysql-two-target-update
  dialect: mysql
  schema: core
  catalog:
    src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'decimal(18,2)', owner_id: bigint}
    core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
    core.fleet: {ship_id: bigint, label: varchar(200), weight: 'decimal(18,2)'}
  sql: |
    UPDATE fleet f, dues d, src.ships s SET f.label = s.name, total = tons WHERE f.ship_id = s.ship_id AND d.ship_id = s.ship_id
  tables:
    core.fleet: [core.dues, src.ships]
    core.dues: [core.fleet, src.ships]
  columns:
    core.fleet.label: [src.ships.name]
    core.dues.total: [src.ships.tons]
- id: b1-mysql-ctas-declared-columns
  dialect: mysql
  schema: core
  catalog:
    src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'decimal(18,2)', owner_id: bigint}
  sql: |
    CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(50)) AS SELECT tons, name FROM src.ships
  tables:
    core.t: [src.ships]
  columns:
    core.t.tons: [src.ships.tons]
    core.t.name: [src.ships.name]
- id: b1-mysql-prepare-variable
  dialect: mysql
  schema: core
  catalog:
    src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: datetime, fee: 'decimal(18,2)'}
    core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    SET @q = 'INSERT INTO dues SELECT ship_id, fee FROM src.calls WHERE call_id > ?'; SET @n = 1;
    PREPARE st FROM @q; EXECUTE st USING @n; DEALLOCATE PREPARE st;
  tables:
    core.dues: [src.calls]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee]
- id: b1-mysql-event-delimiter
  dialect: mysql
  schema: core
  catalog:
    src.owners: {owner_id: bigint, company: varchar(200), parent_id: bigint}
    core.audit_log: {ref_id: bigint, note: varchar(200)}
  sql: |
    DELIMITER //
    CREATE DEFINER=`root`@`%` EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN
     SELECT MAX(owner_id), MIN(company) INTO @a, @b FROM src.owners; # why not
     INSERT INTO audit_log SET ref_id = @a, note = @b;
    END//
    DELIMITER ;
  tables:
    core.audit_log: [src.owners]
  columns:
    core.audit_log.ref_id: [src.owners.owner_id]
    core.audit_log.note: [src.owners.company]
- id: b1-mysql-exchange-partition
  dialect: mysql
  schema: core
  catalog:
    core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
    core.dues_old: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    ALTER TABLE dues EXCHANGE PARTITION p0 WITH TABLE dues_old WITHOUT VALIDATION
  tables:
    core.dues: [core.dues_old]
    core.dues_old: [core.dues]
  columns:
    core.dues.ship_id: [core.dues_old.ship_id]
    core.dues.total: [core.dues_old.total]
    core.dues_old.ship_id: [core.dues.ship_id]
    core.dues_old.total: [core.dues.total]
- id: b1-mysql-insert-table-natural
  dialect: mysql
  schema: core
  catalog:
    src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'decimal(18,2)', owner_id: bigint}
    src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: datetime, fee: 'decimal(18,2)'}
    core.dues: {ship_id: bigint, total: 'decimal(18,2)'}
  sql: |
    CREATE TEMPORARY TABLE w AS SELECT ship_id, fee FROM src.ships NATURAL RIGHT JOIN src.calls; INSERT INTO dues TABLE w;
  tables:
    core.dues: [src.calls, src.ships]
  columns:
    core.dues.ship_id: [src.calls.ship_id]
    core.dues.total: [src.calls.fee]
- id: b1-oracle-everyday-keep
  dialect: oracle
  schema: CORE
  catalog:
    SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR2(200), ARRIVED: TIMESTAMP, FEE: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE t TABLESPACE users PARALLEL 4 COMPRESS AS SELECT ship_id, MAX(berth) KEEP (DENSE_RANK LAST ORDER BY arrived) last_berth, SUM(DECODE(berth, 'N', fee, 0)) north FROM src.calls GROUP BY ship_id
  tables:
    CORE.T: [SRC.CALLS]
  columns:
    CORE.T.SHIP_ID: [SRC.CALLS.SHIP_ID]
    CORE.T.LAST_BERTH: [SRC.CALLS.BERTH, SRC.CALLS.ARRIVED]
    CORE.T.NORTH: [SRC.CALLS.BERTH, SRC.CALLS.FEE]
- id: b1-oracle-everyday-sequence
  dialect: oracle
  schema: CORE
  catalog:
    SRC.OWNERS: {OWNER_ID: NUMBER, COMPANY: VARCHAR2(200), PARENT_ID: NUMBER}
    CORE.AUDIT_LOG: {REF_ID: NUMBER, NOTE: VARCHAR2(200)}
  sql: |
    INSERT /*+ APPEND */ INTO audit_log a (a.ref_id, a.note) SELECT audit_seq.NEXTVAL, company || :1 FROM src.owners WHERE owner_id = :b2
  tables:
    CORE.AUDIT_LOG: [SRC.OWNERS]
  columns:
    CORE.AUDIT_LOG.NOTE: [SRC.OWNERS.COMPANY]
- id: b1-oracle-update-inline-view
  dialect: oracle
  schema: CORE
  catalog:
    SRC.SHIPS: {SHIP_ID: NUMBER, NAME: VARCHAR2(200), FLAG: VARCHAR2(200), TONS: 'NUMBER(18,2)', OWNER_ID: NUMBER}
    CORE.FLEET: {SHIP_ID: NUMBER, LABEL: VARCHAR2(200), WEIGHT: 'NUMBER(18,2)'}
  sql: |
    UPDATE (SELECT f.weight w, s.tons t FROM fleet f JOIN src.ships s ON s.ship_id = f.ship_id) SET w = t
  tables:
    CORE.FLEET: [SRC.SHIPS]
  columns:
    CORE.FLEET.WEIGHT: [SRC.SHIPS.TONS]
- id: b1-oracle-bulk-forall
  dialect: oracle
  schema: CORE
  catalog:
    SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR2(200), ARRIVED: TIMESTAMP, FEE: 'NUMBER(18,2)'}
    CORE.DUES: {SHIP_ID: NUMBER, TOTAL: 'NUMBER(18,2)'}
  sql: |
    DECLARE CURSOR c IS SELECT ship_id, fee FROM src.calls; TYPE tt IS TABLE OF c%ROWTYPE; l tt;
    BEGIN OPEN c; LOOP FETCH c BULK COLLECT INTO l LIMIT 100; EXIT WHEN l.COUNT = 0;
     FORALL i IN 1..l.COUNT SAVE EXCEPTIONS INSERT INTO dues VALUES l(i);
    END LOOP; CLOSE c; END;
    /
  tables:
    CORE.DUES: [SRC.CALLS]
  columns:
    CORE.DUES.SHIP_ID: [SRC.CALLS.SHIP_ID]
    CORE.DUES.TOTAL: [SRC.CALLS.FEE]
- id: b1-oracle-package-body
  dialect: oracle
  schema: CORE
  catalog:
    SRC.OWNERS: {OWNER_ID: NUMBER, COMPANY: VARCHAR2(200), PARENT_ID: NUMBER}
    CORE.AUDIT_LOG: {REF_ID: NUMBER, NOTE: VARCHAR2(200)}
  sql: |
    CREATE OR REPLACE PACKAGE BODY pk AS
     g CONSTANT NUMBER := 2;
     PROCEDURE put(p_id NUMBER, p_t VARCHAR2) IS PRAGMA AUTONOMOUS_TRANSACTION; BEGIN INSERT INTO audit_log VALUES (p_id, p_t); COMMIT; END;
     PROCEDURE go IS BEGIN FOR r IN (SELECT owner_id, company FROM src.owners) LOOP put(r.owner_id, p_t => r.company); END LOOP; END go;
    END pk;
  tables:
    CORE.AUDIT_LOG: [SRC.OWNERS]
  columns:
    CORE.AUDIT_LOG.REF_ID: [SRC.OWNERS.OWNER_ID]
    CORE.AUDIT_LOG.NOTE: [SRC.OWNERS.COMPANY]
- id: b1-oracle-xmltable
  dialect: oracle
  schema: CORE
  catalog:
    CORE.FLEET: {SHIP_ID: NUMBER, LABEL: VARCHAR2(200), WEIGHT: 'NUMBER(18,2)'}
    SRC.MANIFESTS: {CALL_ID: NUMBER, DOC: XMLTYPE}
  sql: |
    INSERT INTO fleet SELECT m.call_id, x.item, x.kg FROM src.manifests m, XMLTABLE('/a/i' PASSING m.doc COLUMNS item VARCHAR2(20) PATH '@n', kg NUMBER PATH 'w') x
  tables:
    CORE.FLEET: [SRC.MANIFESTS]
  columns:
    CORE.FLEET.SHIP_ID: [SRC.MANIFESTS.CALL_ID]
    CORE.FLEET.LABEL: [SRC.MANIFESTS.DOC]
    CORE.FLEET.WEIGHT: [SRC.MANIFESTS.DOC]
- id: b1-oracle-pivot-two-aggregates
  dialect: oracle
  schema: CORE
  catalog:
    SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR2(200), ARRIVED: TIMESTAMP, FEE: 'NUMBER(18,2)'}
  sql: |
    CREATE VIEW v AS SELECT * FROM (SELECT ship_id, berth, fee, arrived FROM src.calls) PIVOT (SUM(fee) AS amt, MAX(arrived) AS seen FOR berth IN ('N' AS north))
  tables:
    CORE.V: [SRC.CALLS]
  columns:
    CORE.V.SHIP_ID: [SRC.CALLS.SHIP_ID]
    CORE.V.NORTH_AMT: [SRC.CALLS.FEE, SRC.CALLS.BERTH]
    CORE.V.NORTH_SEEN: [SRC.CALLS.ARRIVED, SRC.CALLS.BERTH]
- id: b1-oracle-partition-flashback
  dialect: oracle
  schema: CORE
  catalog:
    SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR2(200), ARRIVED: TIMESTAMP, FEE: 'NUMBER(18,2)'}
    CORE.DUES: {SHIP_ID: NUMBER, TOTAL: 'NUMBER(18,2)'}
  sql: |
    INSERT INTO dues PARTITION (p1) SELECT c.ship_id, c.fee FROM src.calls PARTITION (p2024) AS OF TIMESTAMP SYSTIMESTAMP - INTERVAL '1' HOUR c FETCH FIRST 5 ROWS ONLY
  tables:
    CORE.DUES: [SRC.CALLS]
  columns:
    CORE.DUES.SHIP_ID: [SRC.CALLS.SHIP_ID]
    CORE.DUES.TOTAL: [SRC.CALLS.FEE]
- id: b1-postgres-everyday-matview
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: text, arrived: timestamp, fee: numeric}
  sql: |
    CREATE MATERIALIZED VIEW m AS SELECT DISTINCT ON (ship_id) ship_id, arrived::date, sum(fee) FILTER (WHERE berth <> '') OVER w AS run FROM src.calls WINDOW w AS (ORDER BY call_id) ORDER BY ship_id WITH NO DATA
  tables:
    port.core.m: [port.src.calls]
  columns:
    port.core.m.ship_id: [port.src.calls.ship_id]
    port.core.m.arrived: [port.src.calls.arrived]
    port.core.m.run: [port.src.calls.fee, port.src.calls.berth, port.src.calls.call_id]
- id: b1-postgres-everyday-tuple-update
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: text, flag: text, tons: numeric, owner_id: bigint}
    port.core.fleet: {ship_id: bigint, label: text, weight: numeric}
  sql: |
    UPDATE ONLY fleet f SET (label, weight) = (SELECT name, tons FROM src.ships s WHERE s.ship_id = f.ship_id)
  tables:
    port.core.fleet: [port.src.ships]
  columns:
    port.core.fleet.label: [port.src.ships.name]
    port.core.fleet.weight: [port.src.ships.tons]
- id: b1-postgres-two-writable-ctes
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: text, arrived: timestamp, fee: numeric}
    port.src.owners: {owner_id: bigint, company: text, parent_id: bigint}
    port.core.dues: {ship_id: bigint, total: numeric}
    port.core.fleet: {ship_id: bigint, label: text, weight: numeric}
  sql: |
    WITH a AS (INSERT INTO dues SELECT ship_id, fee FROM src.calls RETURNING 1), b AS (UPDATE fleet SET label = company FROM src.owners WHERE owner_id = ship_id) SELECT count(*) FROM a
  tables:
    port.core.dues: [port.src.calls]
    port.core.fleet: [port.src.owners]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
    port.core.fleet.label: [port.src.owners.company]
- id: b1-postgres-whole-row-json
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.owners: {owner_id: bigint, company: text, parent_id: bigint}
    port.core.audit_log: {ref_id: bigint, note: text}
  sql: |
    INSERT INTO audit_log SELECT o.owner_id, to_jsonb(o)::text FROM src.owners o
  tables:
    port.core.audit_log: [port.src.owners]
  columns:
    port.core.audit_log.ref_id: [port.src.owners.owner_id]
    port.core.audit_log.note: [port.src.owners.owner_id, port.src.owners.company, port.src.owners.parent_id]
- id: b1-postgres-rows-from
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.manifests: {call_id: bigint, doc: jsonb, tags: 'text[]'}
  sql: |
    CREATE TABLE r AS SELECT x.item, x.kg, x.tag FROM src.manifests m, ROWS FROM (jsonb_to_recordset(m.doc) AS (n text, w numeric), unnest(m.tags)) AS x(item, kg, tag)
  tables:
    port.core.r: [port.src.manifests]
  columns:
    port.core.r.item: [port.src.manifests.doc]
    port.core.r.kg: [port.src.manifests.doc]
    port.core.r.tag: [port.src.manifests.tags]
- id: b1-postgres-do-rowtype
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: text, flag: text, tons: numeric, owner_id: bigint}
    port.core.fleet: {ship_id: bigint, label: text, weight: numeric}
  sql: |
    DO $x$ DECLARE s src.ships%ROWTYPE; BEGIN
     SELECT * INTO STRICT s FROM src.ships LIMIT 1; PERFORM pg_sleep(1);
     CASE WHEN s.tons > 1 THEN INSERT INTO fleet VALUES (s.ship_id, s.name, s.tons); ELSE RAISE NOTICE 'no; %', s.name; END CASE;
    END $x$
  tables:
    port.core.fleet: [port.src.ships]
  columns:
    port.core.fleet.ship_id: [port.src.ships.ship_id]
    port.core.fleet.label: [port.src.ships.name]
    port.core.fleet.weight: [port.src.ships.tons]
- id: b1-postgres-begin-atomic
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: text, arrived: timestamp, fee: numeric}
    port.src.owners: {owner_id: bigint, company: text, parent_id: bigint}
    port.core.dues: {ship_id: bigint, total: numeric}
    port.core.audit_log: {ref_id: bigint, note: text}
  sql: |
    CREATE PROCEDURE p(lim numeric) LANGUAGE sql BEGIN ATOMIC
     INSERT INTO dues OVERRIDING SYSTEM VALUE SELECT ship_id, least(fee, lim) FROM src.calls;
     INSERT INTO audit_log SELECT owner_id, company FROM src.owners;
    END
  tables:
    port.core.dues: [port.src.calls]
    port.core.audit_log: [port.src.owners]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
    port.core.audit_log.ref_id: [port.src.owners.owner_id]
    port.core.audit_log.note: [port.src.owners.company]
- id: b1-postgres-table-command
  dialect: postgres
  database: port
  schema: core
  catalog:
    port.src.tides: {berth: text, am: numeric, pm: numeric}
  sql: |
    CREATE UNLOGGED TABLE t2 (b, hi) AS TABLE src.tides
  tables:
    port.core.t2: [port.src.tides]
  columns:
    port.core.t2.b: [port.src.tides.berth]
    port.core.t2.hi: [port.src.tides.am]
    port.core.t2.pm: [port.src.tides.pm]
- id: b1-redshift-everyday-late-view
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: timestamp, fee: 'numeric(18,2)'}
  sql: |
    CREATE OR REPLACE VIEW core.v AS SELECT ship_id, LISTAGG(DISTINCT berth, ',') WITHIN GROUP (ORDER BY berth) berths, DATEDIFF(day, MAX(arrived), GETDATE()) idle FROM src.calls GROUP BY 1 WITH NO SCHEMA BINDING
  tables:
    port.core.v: [port.src.calls]
  columns:
    port.core.v.ship_id: [port.src.calls.ship_id]
    port.core.v.berths: [port.src.calls.berth]
    port.core.v.idle: [port.src.calls.arrived]
- id: b1-redshift-everyday-update
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'numeric(18,2)', owner_id: bigint}
    port.core.fleet: {ship_id: bigint, label: varchar(200), weight: 'numeric(18,2)'}
  sql: |
    UPDATE fleet SET label = s.name, weight = NVL(s.tons, 0) FROM src.ships s WHERE fleet.ship_id = s.ship_id
  tables:
    port.core.fleet: [port.src.ships]
  columns:
    port.core.fleet.label: [port.src.ships.name]
    port.core.fleet.weight: [port.src.ships.tons]
- id: b1-redshift-merge-remove-duplicates
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.core.dues: {ship_id: bigint, total: 'numeric(18,2)'}
    port.src.dues_in: {ship_id: bigint, total: 'numeric(18,2)'}
  sql: |
    MERGE INTO dues USING src.dues_in s ON dues.ship_id = s.ship_id REMOVE DUPLICATES
  tables:
    port.core.dues: [port.src.dues_in]
  columns:
    port.core.dues.ship_id: [port.src.dues_in.ship_id]
    port.core.dues.total: [port.src.dues_in.total]
- id: b1-redshift-object-unpivot
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.manifests: {call_id: bigint, doc: super}
  sql: |
    CREATE TABLE kv AS SELECT m.call_id, k, v FROM src.manifests m, UNPIVOT m.doc AS v AT k
  tables:
    port.core.kv: [port.src.manifests]
  columns:
    port.core.kv.call_id: [port.src.manifests.call_id]
    port.core.kv.k: [port.src.manifests.doc]
    port.core.kv.v: [port.src.manifests.doc]
- id: b1-redshift-hash-temp-select-into
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: timestamp, fee: 'numeric(18,2)'}
    port.core.dues: {ship_id: bigint, total: 'numeric(18,2)'}
  sql: |
    SELECT TOP 10 ship_id, fee * 1.2 AS gross, gross - call_id AS odd INTO #big FROM src.calls ORDER BY fee DESC;
    INSERT INTO dues (SELECT ship_id, odd FROM #big);
  tables:
    port.core.dues: [port.src.calls]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee, port.src.calls.call_id]
- id: b1-redshift-nonatomic-record-loop
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.calls: {call_id: bigint, ship_id: bigint, berth: varchar(200), arrived: timestamp, fee: 'numeric(18,2)'}
    port.src.owners: {owner_id: bigint, company: varchar(200), parent_id: bigint}
    port.core.dues: {ship_id: bigint, total: 'numeric(18,2)'}
    port.core.audit_log: {ref_id: bigint, note: varchar(200)}
  sql: |
    CREATE OR REPLACE PROCEDURE p(n IN int, m INOUT int) NONATOMIC AS $$
    DECLARE r RECORD; q varchar(500) := 'INSERT INTO dues SELECT ship_id, fee FROM src.calls';
    BEGIN
     <<lp>> FOR r IN SELECT owner_id, company FROM src.owners LOOP
      EXIT lp WHEN r.owner_id > n; INSERT INTO audit_log VALUES (r.owner_id, r.company);
     END LOOP;
     EXECUTE q; GET DIAGNOSTICS m := ROW_COUNT;
    END; $$ LANGUAGE plpgsql;
  tables:
    port.core.dues: [port.src.calls]
    port.core.audit_log: [port.src.owners]
  columns:
    port.core.dues.ship_id: [port.src.calls.ship_id]
    port.core.dues.total: [port.src.calls.fee]
    port.core.audit_log.ref_id: [port.src.owners.owner_id]
    port.core.audit_log.note: [port.src.owners.company]
- id: b1-redshift-deep-copy
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'numeric(18,2)', owner_id: bigint}
    port.core.dues: {ship_id: bigint, total: 'numeric(18,2)'}
  sql: |
    CREATE TABLE tmp_copy (ship_id bigint ENCODE az64, total numeric(18,2) ENCODE zstd) DISTSTYLE KEY DISTKEY(ship_id) INTERLEAVED SORTKEY(ship_id, total);
    INSERT INTO tmp_copy SELECT ship_id, tons FROM src.ships;
    DROP TABLE dues; ALTER TABLE tmp_copy RENAME TO dues;
  tables:
    port.core.dues: [port.src.ships]
  columns:
    port.core.dues.ship_id: [port.src.ships.ship_id]
    port.core.dues.total: [port.src.ships.tons]
- id: b1-redshift-unknown-spectrum-exclude
  dialect: redshift
  database: port
  schema: core
  catalog:
    port.src.ships: {ship_id: bigint, name: varchar(200), flag: varchar(200), tons: 'numeric(18,2)', owner_id: bigint}
  sql: |
    CREATE TABLE enriched BACKUP NO AS SELECT s.*, speed FROM (SELECT * EXCLUDE (tons, owner_id, flag) FROM src.ships) s JOIN spectrum.pings p ON p.mmsi = s.ship_id
  tables:
    port.core.enriched: [port.spectrum.pings, port.src.ships]
  columns:
    port.core.enriched.ship_id: [port.src.ships.ship_id]
    port.core.enriched.name: [port.src.ships.name]
    port.core.enriched.speed: [port.spectrum.pings.speed]
- id: b1-snowflake-everyday-merge
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR, ARRIVED: TIMESTAMP_NTZ, FEE: 'NUMBER(18,2)'}
    PORT.CORE.DUES: {SHIP_ID: NUMBER, TOTAL: 'NUMBER(18,2)'}
  sql: |
    MERGE INTO dues d USING (SELECT ship_id, SUM(fee) f FROM src.calls GROUP BY 1) s ON d.ship_id = s.ship_id WHEN MATCHED AND s.f = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET total = s.f WHEN NOT MATCHED THEN INSERT VALUES (s.ship_id, s.f)
  tables:
    PORT.CORE.DUES: [PORT.SRC.CALLS]
  columns:
    PORT.CORE.DUES.SHIP_ID: [PORT.SRC.CALLS.SHIP_ID]
    PORT.CORE.DUES.TOTAL: [PORT.SRC.CALLS.FEE]
- id: b1-snowflake-everyday-overwrite
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.SHIPS: {SHIP_ID: NUMBER, NAME: VARCHAR, FLAG: VARCHAR, TONS: 'NUMBER(18,2)', OWNER_ID: NUMBER}
    PORT.SRC.OWNERS: {OWNER_ID: NUMBER, COMPANY: VARCHAR, PARENT_ID: NUMBER}
    PORT.CORE.FLEET: {SHIP_ID: NUMBER, LABEL: VARCHAR, WEIGHT: 'NUMBER(18,2)'}
  sql: |
    INSERT OVERWRITE INTO fleet SELECT ship_id, IFF(flag IS NULL, name, company), ZEROIFNULL(tons) FROM src.ships s LEFT JOIN src.owners o ON o.owner_id = s.owner_id
  tables:
    PORT.CORE.FLEET: [PORT.SRC.OWNERS, PORT.SRC.SHIPS]
  columns:
    PORT.CORE.FLEET.SHIP_ID: [PORT.SRC.SHIPS.SHIP_ID]
    PORT.CORE.FLEET.LABEL: [PORT.SRC.SHIPS.FLAG, PORT.SRC.SHIPS.NAME, PORT.SRC.OWNERS.COMPANY]
    PORT.CORE.FLEET.WEIGHT: [PORT.SRC.SHIPS.TONS]
- id: b1-snowflake-pivot-alias-list
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR, ARRIVED: TIMESTAMP_NTZ, FEE: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE by_berth AS SELECT * FROM (SELECT ship_id, berth, fee FROM src.calls) PIVOT (SUM(fee) FOR berth IN ('N', 'S') DEFAULT ON NULL (0)) AS p (ship, north, south)
  tables:
    PORT.CORE.BY_BERTH: [PORT.SRC.CALLS]
  columns:
    PORT.CORE.BY_BERTH.SHIP: [PORT.SRC.CALLS.SHIP_ID]
    PORT.CORE.BY_BERTH.NORTH: [PORT.SRC.CALLS.FEE, PORT.SRC.CALLS.BERTH]
    PORT.CORE.BY_BERTH.SOUTH: [PORT.SRC.CALLS.FEE, PORT.SRC.CALLS.BERTH]
- id: b1-snowflake-resultset-cursor
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.OWNERS: {OWNER_ID: NUMBER, COMPANY: VARCHAR, PARENT_ID: NUMBER}
    PORT.CORE.AUDIT_LOG: {REF_ID: NUMBER, NOTE: VARCHAR}
  sql: |
    EXECUTE IMMEDIATE $$
    DECLARE rs RESULTSET DEFAULT (SELECT owner_id, company FROM src.owners); c CURSOR FOR rs;
    BEGIN
     FOR r IN c DO
      LET i NUMBER := r.owner_id; LET s VARCHAR := UPPER(r.company);
      INSERT INTO audit_log VALUES (:i, :s);
     END FOR;
    END; $$
  tables:
    PORT.CORE.AUDIT_LOG: [PORT.SRC.OWNERS]
  columns:
    PORT.CORE.AUDIT_LOG.REF_ID: [PORT.SRC.OWNERS.OWNER_ID]
    PORT.CORE.AUDIT_LOG.NOTE: [PORT.SRC.OWNERS.COMPANY]
- id: b1-snowflake-positional-columns
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.SHIPS: {SHIP_ID: NUMBER, NAME: VARCHAR, FLAG: VARCHAR, TONS: 'NUMBER(18,2)', OWNER_ID: NUMBER}
    PORT.CORE.FLEET: {SHIP_ID: NUMBER, LABEL: VARCHAR, WEIGHT: 'NUMBER(18,2)'}
  sql: |
    INSERT INTO fleet SELECT t.$1, $3, $4 FROM src.ships t
  tables:
    PORT.CORE.FLEET: [PORT.SRC.SHIPS]
  columns:
    PORT.CORE.FLEET.SHIP_ID: [PORT.SRC.SHIPS.SHIP_ID]
    PORT.CORE.FLEET.LABEL: [PORT.SRC.SHIPS.FLAG]
    PORT.CORE.FLEET.WEIGHT: [PORT.SRC.SHIPS.TONS]
- id: b1-snowflake-split-to-table-ilike
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.SHIPS: {SHIP_ID: NUMBER, NAME: VARCHAR, FLAG: VARCHAR, TONS: 'NUMBER(18,2)', OWNER_ID: NUMBER}
    PORT.SRC.OWNERS: {OWNER_ID: NUMBER, COMPANY: VARCHAR, PARENT_ID: NUMBER}
  sql: |
    CREATE VIEW parts AS SELECT s.*, p.value AS word, p.index AS pos FROM (SELECT * ILIKE '%id' FROM src.ships) s JOIN src.owners o ON o.owner_id = s.owner_id, LATERAL SPLIT_TO_TABLE(o.company, ' ') p
  tables:
    PORT.CORE.PARTS: [PORT.SRC.OWNERS, PORT.SRC.SHIPS]
  columns:
    PORT.CORE.PARTS.SHIP_ID: [PORT.SRC.SHIPS.SHIP_ID]
    PORT.CORE.PARTS.OWNER_ID: [PORT.SRC.SHIPS.OWNER_ID]
    PORT.CORE.PARTS.WORD: [PORT.SRC.OWNERS.COMPANY]
    PORT.CORE.PARTS.POS: [PORT.SRC.OWNERS.COMPANY]
- id: b1-snowflake-build-swap-drop
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR, ARRIVED: TIMESTAMP_NTZ, FEE: 'NUMBER(18,2)'}
    PORT.CORE.DUES: {SHIP_ID: NUMBER, TOTAL: 'NUMBER(18,2)'}
  sql: |
    USE SCHEMA src;
    CREATE TABLE core.dues_new LIKE core.dues;
    INSERT INTO core.dues_new SELECT ship_id, fee FROM calls;
    ALTER TABLE core.dues SWAP WITH core.dues_new;
    DROP TABLE core.dues_new;
  tables:
    PORT.CORE.DUES: [PORT.SRC.CALLS]
  columns:
    PORT.CORE.DUES.SHIP_ID: [PORT.SRC.CALLS.SHIP_ID]
    PORT.CORE.DUES.TOTAL: [PORT.SRC.CALLS.FEE]
- id: b1-snowflake-match-recognize
  dialect: snowflake
  database: PORT
  schema: CORE
  catalog:
    PORT.SRC.CALLS: {CALL_ID: NUMBER, SHIP_ID: NUMBER, BERTH: VARCHAR, ARRIVED: TIMESTAMP_NTZ, FEE: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE rises AS SELECT * FROM src.calls MATCH_RECOGNIZE (PARTITION BY ship_id ORDER BY arrived MEASURES FIRST(arrived) AS began, MAX(fee) AS peak ONE ROW PER MATCH PATTERN (a up+) DEFINE up AS fee > LAG(fee))
  tables:
    PORT.CORE.RISES: [PORT.SRC.CALLS]
  columns:
    PORT.CORE.RISES.SHIP_ID: [PORT.SRC.CALLS.SHIP_ID]
    PORT.CORE.RISES.BEGAN: [PORT.SRC.CALLS.ARRIVED]
    PORT.CORE.RISES.PEAK: [PORT.SRC.CALLS.FEE]
