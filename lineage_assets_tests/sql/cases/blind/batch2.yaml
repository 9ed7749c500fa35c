# Written from the vendors' documentation without sight of the analyzer. The answers are model-labelled.
- id: b2-athena-everyday-view
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar, born: date, dam_id: bigint}
    farm.src.herds: {herd_id: bigint, title: varchar, county: varchar}
  sql: |
    CREATE OR REPLACE VIEW "v" AS SELECT h.county, date_diff('day', min(c.born), current_date) age, array_agg(c.ear ORDER BY c.cow_id) tags FROM src.cows c INNER JOIN src.herds h ON (c.herd_id = h.herd_id) GROUP BY GROUPING SETS ((h.county), ())
  tables:
    farm.mart.v: [farm.src.cows, farm.src.herds]
  columns:
    farm.mart.v.county: [farm.src.herds.county]
    farm.mart.v.age: [farm.src.cows.born]
    farm.mart.v.tags: [farm.src.cows.ear, farm.src.cows.cow_id]
- id: b2-athena-everyday-path-column
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: bigint, title: varchar, county: varchar}
    farm.mart.journal: {ref_id: bigint, memo: varchar}
  sql: |
    INSERT INTO journal SELECT herd_id, concat(title, "$path") FROM src.herds TABLESAMPLE BERNOULLI (5) OFFSET 1 LIMIT 5
  tables:
    farm.mart.journal: [farm.src.herds]
  columns:
    farm.mart.journal.ref_id: [farm.src.herds.herd_id]
    farm.mart.journal.memo: [farm.src.herds.title]
- id: b2-athena-unnest-array-of-rows
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.mart.roster: {cow_id: bigint, caption: varchar, score: double}
    farm.src.visits: {cow_id: bigint, drugs: 'array<struct<name:string,mg:double>>'}
  sql: |
    INSERT INTO roster SELECT cow_id, d.name, d.mg FROM src.visits CROSS JOIN UNNEST(drugs) AS t(d)
  tables:
    farm.mart.roster: [farm.src.visits]
  columns:
    farm.mart.roster.cow_id: [farm.src.visits.cow_id]
    farm.mart.roster.caption: [farm.src.visits.drugs]
    farm.mart.roster.score: [farm.src.visits.drugs]
- id: b2-athena-row-star-aliases
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.feeds: {herd_id: bigint, hay: double, oats: double}
  sql: |
    CREATE TABLE t AS SELECT f.* AS (h, a, b) FROM src.feeds f
  tables:
    farm.mart.t: [farm.src.feeds]
  columns:
    farm.mart.t.h: [farm.src.feeds.herd_id]
    farm.mart.t.a: [farm.src.feeds.hay]
    farm.mart.t.b: [farm.src.feeds.oats]
- id: b2-athena-protected-view
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar, born: date, dam_id: bigint}
  sql: |
    CREATE PROTECTED MULTI DIALECT VIEW v SECURITY DEFINER AS SELECT herd_id, listagg(ear, ',' ON OVERFLOW TRUNCATE '..' WITH COUNT) WITHIN GROUP (ORDER BY born) tags FROM src.cows GROUP BY 1
  tables:
    farm.mart.v: [farm.src.cows]
  columns:
    farm.mart.v.herd_id: [farm.src.cows.herd_id]
    farm.mart.v.tags: [farm.src.cows.ear, farm.src.cows.born]
- id: b2-athena-external-function
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar, born: date, dam_id: bigint}
    farm.src.herds: {herd_id: bigint, title: varchar, county: varchar}
    farm.mart.journal: {ref_id: bigint, memo: varchar}
  sql: |
    USING EXTERNAL FUNCTION redact(x VARCHAR) RETURNS VARCHAR LAMBDA 'fn' SELECT redact(title) FROM src.herds;
    INSERT INTO journal SELECT cow_id, json_query(ear, 'lax $.a' WITH ARRAY WRAPPER NULL ON ERROR) FROM src.cows;
  tables:
    farm.mart.journal: [farm.src.cows]
  columns:
    farm.mart.journal.ref_id: [farm.src.cows.cow_id]
    farm.mart.journal.memo: [farm.src.cows.ear]
- id: b2-athena-parallel-literal-arrays
  dialect: athena
  database: farm
  schema: mart
  catalog:
    farm.src.feeds: {herd_id: bigint, hay: double, oats: double}
  sql: |
    CREATE TABLE t AS SELECT herd_id, crop, kg FROM src.feeds, UNNEST(ARRAY['hay', 'oats'], ARRAY[hay, oats]) u(crop, kg)
  tables:
    farm.mart.t: [farm.src.feeds]
  columns:
    farm.mart.t.herd_id: [farm.src.feeds.herd_id]
    farm.mart.t.kg: [farm.src.feeds.hay, farm.src.feeds.oats]
- id: b2-athena-unknown-full-using
  dialect: athena
  database: farm
  schema: mart
  catalog: {}
  sql: |
    CREATE TABLE t AS WITH a AS (SELECT * FROM lake.bought), b AS (SELECT * FROM lake.sold) SELECT sku, a.qty - b.units AS net FROM a FULL JOIN b USING (sku)
  tables:
    farm.mart.t: [farm.lake.bought, farm.lake.sold]
  columns:
    farm.mart.t.sku: [farm.lake.bought.sku, farm.lake.sold.sku]
    farm.mart.t.net: [farm.lake.bought.qty, farm.lake.sold.units]
- id: b2-bigquery-everyday-incremental
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: INT64, milked: TIMESTAMP, litres: NUMERIC, fat: NUMERIC}
    farm.mart.yields: {cow_id: INT64, amount: NUMERIC}
  sql: |
    /* {"app": "dbt"} */ merge into `farm`.`mart`.`yields` as DBT_INTERNAL_DEST using (select cow_id, sum(litres) amount from `farm.src.milkings` where date(milked) >= @run_date group by 1) as S on S.cow_id = DBT_INTERNAL_DEST.cow_id when matched then update set `amount` = S.`amount` when not matched by target then insert (`cow_id`, `amount`) values (`cow_id`, `amount`)
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres]
- id: b2-bigquery-everyday-matview
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: INT64, milked: TIMESTAMP, litres: NUMERIC, fat: NUMERIC}
  sql: |
    CREATE MATERIALIZED VIEW mart.mv CLUSTER BY cow_id OPTIONS (enable_refresh = true) AS SELECT cow_id, TIMESTAMP_TRUNC(milked, WEEK(MONDAY)) wk, EXTRACT(ISOYEAR FROM milked AT TIME ZONE 'UTC') y, AVG(fat) f FROM src.milkings GROUP BY 1, 2, 3
  tables:
    farm.mart.mv: [farm.src.milkings]
  columns:
    farm.mart.mv.cow_id: [farm.src.milkings.cow_id]
    farm.mart.mv.wk: [farm.src.milkings.milked]
    farm.mart.mv.y: [farm.src.milkings.milked]
    farm.mart.mv.f: [farm.src.milkings.fat]
- id: b2-bigquery-table-function-defined-then-used
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: INT64, milked: TIMESTAMP, litres: NUMERIC, fat: NUMERIC}
    farm.mart.yields: {cow_id: INT64, amount: NUMERIC}
  sql: |
    CREATE TABLE FUNCTION mart.rich(lo NUMERIC) AS SELECT cow_id, litres * fat AS solids FROM src.milkings WHERE fat > lo;
    INSERT mart.yields SELECT * FROM mart.rich(4);
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres, farm.src.milkings.fat]
- id: b2-bigquery-array-subquery-round-trip
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: INT64, herd_id: INT64, ear: STRING, born: DATE, dam_id: INT64}
    farm.src.herds: {herd_id: INT64, title: STRING, county: STRING}
  sql: |
    CREATE TABLE mart.t AS WITH h AS (SELECT herd_id, ARRAY(SELECT AS STRUCT c.ear, c.born FROM src.cows c WHERE c.herd_id = x.herd_id) kids FROM src.herds x)
    SELECT herd_id, kids[SAFE_OFFSET(0)].ear first_tag, (SELECT MAX(k.born) FROM h.kids k) youngest FROM h
  tables:
    farm.mart.t: [farm.src.cows, farm.src.herds]
  columns:
    farm.mart.t.herd_id: [farm.src.herds.herd_id]
    farm.mart.t.first_tag: [farm.src.cows.ear]
    farm.mart.t.youngest: [farm.src.cows.born]
- id: b2-bigquery-execute-into-using
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: INT64, milked: TIMESTAMP, litres: NUMERIC, fat: NUMERIC}
    farm.mart.yields: {cow_id: INT64, amount: NUMERIC}
  sql: |
    BEGIN DECLARE m NUMERIC;
     EXECUTE IMMEDIATE """SELECT MAX(litres) FROM src.milkings""" INTO m;
     REPEAT EXECUTE IMMEDIATE r'INSERT mart.yields VALUES (1, @v)' USING m AS v; UNTIL TRUE END REPEAT;
    END
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.amount: [farm.src.milkings.litres]
- id: b2-bigquery-snapshot-and-session
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: INT64, title: STRING, county: STRING}
    farm.src.feeds: {herd_id: INT64, hay: NUMERIC, oats: NUMERIC}
    farm.mart.journal: {ref_id: INT64, memo: STRING}
  sql: |
    CREATE SNAPSHOT TABLE bak.feeds_1 CLONE src.feeds FOR SYSTEM_TIME AS OF TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 HOUR) OPTIONS (description = 'x');
    CREATE TEMP TABLE s AS SELECT herd_id, title FROM src.herds; INSERT mart.journal SELECT * FROM _SESSION.s;
  tables:
    farm.bak.feeds_1: [farm.src.feeds]
    farm.mart.journal: [farm.src.herds]
  columns:
    farm.bak.feeds_1.herd_id: [farm.src.feeds.herd_id]
    farm.bak.feeds_1.hay: [farm.src.feeds.hay]
    farm.bak.feeds_1.oats: [farm.src.feeds.oats]
    farm.mart.journal.ref_id: [farm.src.herds.herd_id]
    farm.mart.journal.memo: [farm.src.herds.title]
- id: b2-bigquery-nested-update
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: INT64, title: STRING, county: STRING}
    farm.src.feeds: {herd_id: INT64, hay: NUMERIC, oats: NUMERIC}
    farm.mart.pens: {pen_id: INT64, info: 'STRUCT<name STRING,size NUMERIC>'}
  sql: |
    UPDATE mart.pens p SET p.info.name = h.title, info.size = (SELECT SUM(hay) FROM src.feeds f WHERE f.herd_id = h.herd_id) FROM src.herds h WHERE h.herd_id = p.pen_id
  tables:
    farm.mart.pens: [farm.src.feeds, farm.src.herds]
  columns:
    farm.mart.pens.info: [farm.src.herds.title, farm.src.feeds.hay]
- id: b2-bigquery-with-expression-corresponding
  dialect: bigquery
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: INT64, herd_id: INT64, ear: STRING, born: DATE, dam_id: INT64}
    farm.src.feeds: {herd_id: INT64, hay: NUMERIC, oats: NUMERIC}
  sql: |
    CREATE TABLE mart.t AS SELECT herd_id, WITH(a AS hay * 2, b AS a + oats, b / 2) AS v FROM src.feeds UNION ALL CORRESPONDING SELECT dam_id AS v, herd_id, ear FROM src.cows
  tables:
    farm.mart.t: [farm.src.cows, farm.src.feeds]
  columns:
    farm.mart.t.herd_id: [farm.src.feeds.herd_id, farm.src.cows.herd_id]
    farm.mart.t.v: [farm.src.feeds.hay, farm.src.feeds.oats, farm.src.cows.dam_id]
- id: b2-clickhouse-everyday-replace
  dialect: clickhouse
  schema: mart
  catalog:
    src.milkings: {cow_id: UInt64, milked: DateTime, litres: Float64, fat: Float64}
  sql: |
    CREATE OR REPLACE TABLE t ENGINE = ReplacingMergeTree(d) PARTITION BY toYYYYMM(d) ORDER BY cow_id TTL d + INTERVAL 1 YEAR SETTINGS index_granularity = 8192 AS SELECT cow_id, toDate(milked) d, fat > 4 ? litres : 0 AS rich FROM src.milkings
  tables:
    mart.t: [src.milkings]
  columns:
    mart.t.cow_id: [src.milkings.cow_id]
    mart.t.d: [src.milkings.milked]
    mart.t.rich: [src.milkings.fat, src.milkings.litres]
- id: b2-clickhouse-everyday-params
  dialect: clickhouse
  schema: mart
  catalog:
    src.milkings: {cow_id: UInt64, milked: DateTime, litres: Float64, fat: Float64}
    mart.yields: {cow_id: UInt64, amount: Float64}
  sql: |
    INSERT INTO TABLE yields SETTINGS async_insert = 1 SELECT cow_id, quantilesExact(0.5, 0.9)(litres)[1] FROM src.milkings WHERE milked > {since:DateTime} GROUP BY cow_id ORDER BY cow_id WITH FILL STEP 1
  tables:
    mart.yields: [src.milkings]
  columns:
    mart.yields.cow_id: [src.milkings.cow_id]
    mart.yields.amount: [src.milkings.litres]
- id: b2-clickhouse-nested-array-join
  dialect: clickhouse
  schema: mart
  catalog:
    mart.roster: {cow_id: UInt64, caption: String, score: Float64}
    src.visits: {cow_id: UInt64, drugs: 'Nested(name String,mg Float64)'}
  sql: |
    INSERT INTO roster SELECT cow_id, d.name, d.mg FROM src.visits ARRAY JOIN drugs AS d
  tables:
    mart.roster: [src.visits]
  columns:
    mart.roster.cow_id: [src.visits.cow_id]
    mart.roster.caption: [src.visits.drugs]
    mart.roster.score: [src.visits.drugs]
- id: b2-clickhouse-mutation
  dialect: clickhouse
  schema: mart
  catalog:
    src.cows: {cow_id: UInt64, herd_id: UInt64, ear: String, born: Date, dam_id: UInt64}
    src.milkings: {cow_id: UInt64, milked: DateTime, litres: Float64, fat: Float64}
    mart.roster: {cow_id: UInt64, caption: String, score: Float64}
  sql: |
    ALTER TABLE roster UPDATE score = (SELECT max(fat) FROM src.milkings), caption = 'x' WHERE cow_id IN (SELECT cow_id FROM src.cows)
  tables:
    mart.roster: [src.cows, src.milkings]
  columns:
    mart.roster.score: [src.milkings.fat]
- id: b2-clickhouse-inline-alias-with-first
  dialect: clickhouse
  schema: mart
  catalog:
    src.milkings: {cow_id: UInt64, milked: DateTime, litres: Float64, fat: Float64}
    mart.yields: {cow_id: UInt64, amount: Float64}
  sql: |
    WITH m AS (SELECT cow_id, (litres * fat AS solids) + 1 AS p, solids / 2 AS half FROM src.milkings) INSERT INTO yields SELECT cow_id, half FROM m
  tables:
    mart.yields: [src.milkings]
  columns:
    mart.yields.cow_id: [src.milkings.cow_id]
    mart.yields.amount: [src.milkings.litres, src.milkings.fat]
- id: b2-clickhouse-modify-star-numbers
  dialect: clickhouse
  schema: mart
  catalog:
    src.feeds: {herd_id: UInt64, hay: Float64, oats: Float64}
  sql: |
    CREATE VIEW v AS SELECT f.* EXCEPT oats REPLACE (hay + oats AS hay), n.number AS k FROM src.feeds f PASTE JOIN numbers(10) n
  tables:
    mart.v: [src.feeds]
  columns:
    mart.v.herd_id: [src.feeds.herd_id]
    mart.v.hay: [src.feeds.hay, src.feeds.oats]
- id: b2-clickhouse-move-partition-clone
  dialect: clickhouse
  schema: mart
  catalog:
    src.feeds: {herd_id: UInt64, hay: Float64, oats: Float64}
    mart.yields: {cow_id: UInt64, amount: Float64}
    mart.yields_cold: {cow_id: UInt64, amount: Float64}
  sql: |
    ALTER TABLE yields ON CLUSTER '{cluster}' MOVE PARTITION 202401 TO TABLE yields_cold; CREATE TABLE f2 CLONE AS src.feeds;
  tables:
    mart.yields_cold: [mart.yields]
    mart.f2: [src.feeds]
  columns:
    mart.yields_cold.cow_id: [mart.yields.cow_id]
    mart.yields_cold.amount: [mart.yields.amount]
    mart.f2.herd_id: [src.feeds.herd_id]
    mart.f2.hay: [src.feeds.hay]
    mart.f2.oats: [src.feeds.oats]
- id: b2-clickhouse-dictget-tuple-from-first
  dialect: clickhouse
  schema: mart
  catalog:
    src.cows: {cow_id: UInt64, herd_id: UInt64, ear: String, born: Date, dam_id: UInt64}
    src.herds: {herd_id: UInt64, title: String, county: String}
    mart.journal: {ref_id: UInt64, memo: String}
  sql: |
    INSERT INTO journal FROM src.cows SELECT cow_id, dictGetStringOrDefault('src.herds', 'title', toUInt64(herd_id), ear)
  tables:
    mart.journal: [src.cows, src.herds]
  columns:
    mart.journal.ref_id: [src.cows.cow_id]
    mart.journal.memo: [src.herds.title, src.cows.herd_id, src.cows.ear]
- id: b2-databricks-everyday-mv
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
  sql: |
    CREATE OR REPLACE MATERIALIZED VIEW mv (id COMMENT 'k', l) SCHEDULE EVERY 1 DAY AS SELECT cow_id, sum(litres) FILTER (WHERE fat > 3) FROM src.milkings GROUP BY 1
  tables:
    farm.mart.mv: [farm.src.milkings]
  columns:
    farm.mart.mv.id: [farm.src.milkings.cow_id]
    farm.mart.mv.l: [farm.src.milkings.litres, farm.src.milkings.fat]
- id: b2-databricks-everyday-distribute
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: string, born: date, dam_id: bigint}
    farm.mart.journal: {ref_id: bigint, memo: string}
  sql: |
    INSERT INTO TABLE journal SELECT /*+ REPARTITION(4) */ herd_id, array_join(collect_set(ear), ",") FROM src.cows TABLESAMPLE (10 PERCENT) GROUP BY herd_id DISTRIBUTE BY herd_id SORT BY herd_id
  tables:
    farm.mart.journal: [farm.src.cows]
  columns:
    farm.mart.journal.ref_id: [farm.src.cows.herd_id]
    farm.mart.journal.memo: [farm.src.cows.ear]
- id: b2-databricks-inline-and-json-tuple
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.visits: {cow_id: bigint, drugs: 'array<struct<name:string,mg:double>>', doc: string}
  sql: |
    CREATE TABLE t AS SELECT cow_id, name, mg, vet, doc:cost.net::double AS net FROM src.visits LATERAL VIEW OUTER inline(drugs) d LATERAL VIEW json_tuple(doc, 'vet') j AS vet
  tables:
    farm.mart.t: [farm.src.visits]
  columns:
    farm.mart.t.cow_id: [farm.src.visits.cow_id]
    farm.mart.t.name: [farm.src.visits.drugs]
    farm.mart.t.mg: [farm.src.visits.drugs]
    farm.mart.t.vet: [farm.src.visits.doc]
    farm.mart.t.net: [farm.src.visits.doc]
- id: b2-databricks-apply-changes
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
  sql: |
    CREATE OR REFRESH STREAMING TABLE cur;
    APPLY CHANGES INTO cur FROM STREAM(src.milkings) KEYS (cow_id) SEQUENCE BY milked COLUMNS * EXCEPT (milked) STORED AS SCD TYPE 1;
  tables:
    farm.mart.cur: [farm.src.milkings]
  columns:
    farm.mart.cur.cow_id: [farm.src.milkings.cow_id]
    farm.mart.cur.litres: [farm.src.milkings.litres]
    farm.mart.cur.fat: [farm.src.milkings.fat]
- id: b2-databricks-scripting
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.src.herds: {herd_id: bigint, title: string, county: string}
    farm.mart.yields: {cow_id: bigint, amount: 'decimal(18,2)'}
    farm.mart.journal: {ref_id: bigint, memo: string}
  sql: |
    BEGIN
     DECLARE t STRING DEFAULT 'src.herds';
     DECLARE EXIT HANDLER FOR SQLEXCEPTION INSERT INTO journal SELECT herd_id, title FROM IDENTIFIER(t);
     l: FOR r AS SELECT cow_id, fat FROM src.milkings DO INSERT INTO yields VALUES (r.cow_id, r.fat); END FOR l;
    END
  tables:
    farm.mart.journal: [farm.src.herds]
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.journal.ref_id: [farm.src.herds.herd_id]
    farm.mart.journal.memo: [farm.src.herds.title]
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.fat]
- id: b2-databricks-cache-table
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.mart.yields: {cow_id: bigint, amount: 'decimal(18,2)'}
  sql: |
    CACHE LAZY TABLE c AS SELECT cow_id, litres FROM src.milkings@v3; INSERT INTO yields TABLE c; UNCACHE TABLE c;
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres]
- id: b2-databricks-dynamic-partition-column-list
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.mart.parts: {cow_id: bigint, amount: 'decimal(18,2)', yr: bigint, mth: bigint}
  sql: |
    INSERT OVERWRITE parts PARTITION (yr = 2024, mth) (amount, cow_id, mth) SELECT litres, cow_id, month(milked) FROM src.milkings
  tables:
    farm.mart.parts: [farm.src.milkings]
  columns:
    farm.mart.parts.amount: [farm.src.milkings.litres]
    farm.mart.parts.cow_id: [farm.src.milkings.cow_id]
    farm.mart.parts.mth: [farm.src.milkings.milked]
- id: b2-databricks-posexplode-select
  dialect: databricks
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: bigint, title: string, county: string}
  sql: |
    CREATE VIEW v WITH SCHEMA EVOLUTION AS SELECT herd_id, posexplode(split(title, ' ')) FROM src.herds
  tables:
    farm.mart.v: [farm.src.herds]
  columns:
    farm.mart.v.herd_id: [farm.src.herds.herd_id]
    farm.mart.v.pos: [farm.src.herds.title]
    farm.mart.v.col: [farm.src.herds.title]
- id: b2-mssql-everyday-string-agg
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.cows: {cow_id: int, herd_id: int, ear: nvarchar(200), born: date, dam_id: int}
    farm.dbo.journal: {ref_id: int, memo: nvarchar(200)}
  sql: |
    INSERT INTO dbo.journal (ref_id, memo) SELECT herd_id, STRING_AGG(CAST(ear AS nvarchar(max)) COLLATE Latin1_General_CI_AS, ',') WITHIN GROUP (ORDER BY born) FROM src.cows GROUP BY herd_id
  tables:
    farm.dbo.journal: [farm.src.cows]
  columns:
    farm.dbo.journal.ref_id: [farm.src.cows.herd_id]
    farm.dbo.journal.memo: [farm.src.cows.ear, farm.src.cows.born]
- id: b2-mssql-everyday-update-top
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.milkings: {cow_id: int, milked: datetime2, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.dbo.roster: {cow_id: int, caption: nvarchar(200), score: 'decimal(18,2)'}
  sql: |
    UPDATE TOP (500) dbo.roster SET score = ISNULL(m.fat, 0) FROM dbo.roster LEFT OUTER HASH JOIN src.milkings m (NOLOCK) ON m.cow_id = roster.cow_id
  tables:
    farm.dbo.roster: [farm.src.milkings]
  columns:
    farm.dbo.roster.score: [farm.src.milkings.fat]
- id: b2-mssql-merge-output-into
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.cows: {cow_id: int, herd_id: int, ear: nvarchar(200), born: date, dam_id: int}
    farm.dbo.roster: {cow_id: int, caption: nvarchar(200), score: 'decimal(18,2)'}
    farm.dbo.journal: {ref_id: int, memo: nvarchar(200)}
  sql: |
    DECLARE @o TABLE (act nvarchar(10), id int, nm nvarchar(200));
    MERGE roster t USING src.cows s ON s.cow_id = t.cow_id WHEN NOT MATCHED THEN INSERT (cow_id) VALUES (s.cow_id) OUTPUT $action, s.dam_id, s.ear INTO @o;
    INSERT journal SELECT id, nm FROM @o;
  tables:
    farm.dbo.roster: [farm.src.cows]
    farm.dbo.journal: [farm.dbo.roster, farm.src.cows]
  columns:
    farm.dbo.roster.cow_id: [farm.src.cows.cow_id]
    farm.dbo.journal.ref_id: [farm.src.cows.dam_id]
    farm.dbo.journal.memo: [farm.src.cows.ear]
- id: b2-mssql-composable-dml
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.milkings: {cow_id: int, milked: datetime2, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.dbo.yields: {cow_id: int, amount: 'decimal(18,2)'}
  sql: |
    INSERT INTO yields SELECT d.cow_id, d.litres FROM (DELETE FROM src.milkings OUTPUT deleted.cow_id, deleted.litres WHERE fat = 0) AS d
  tables:
    farm.dbo.yields: [farm.src.milkings]
  columns:
    farm.dbo.yields.cow_id: [farm.src.milkings.cow_id]
    farm.dbo.yields.amount: [farm.src.milkings.litres]
- id: b2-mssql-xml-nodes
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.dbo.journal: {ref_id: int, memo: nvarchar(200)}
    farm.src.visits: {cow_id: int, doc: xml}
  sql: |
    WITH XMLNAMESPACES (DEFAULT 'urn:x') INSERT journal SELECT v.cow_id, n.c.value('@name', 'nvarchar(50)') FROM src.visits v CROSS APPLY v.doc.nodes('/a/drug') n(c)
  tables:
    farm.dbo.journal: [farm.src.visits]
  columns:
    farm.dbo.journal.ref_id: [farm.src.visits.cow_id]
    farm.dbo.journal.memo: [farm.src.visits.doc]
- id: b2-mssql-select-assign-goto
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.cows: {cow_id: int, herd_id: int, ear: nvarchar(200), born: date, dam_id: int}
    farm.dbo.journal: {ref_id: int, memo: nvarchar(200)}
  sql: |
    ALTER PROCEDURE dbo.p @h int = NULL, @o int OUTPUT WITH RECOMPILE, EXECUTE AS OWNER AS
    DECLARE @s nvarchar(max) = '', @m int
    SELECT @s += ear, @m = dam_id FROM src.cows
    IF @@ROWCOUNT = 0 GOTO done ELSE BEGIN TRAN t1
    INSERT journal VALUES (@m, @s)
    COMMIT TRAN t1
    done:
    RAISERROR('end', 0, 1) WITH NOWAIT
    RETURN 0
  tables:
    farm.dbo.journal: [farm.src.cows]
  columns:
    farm.dbo.journal.ref_id: [farm.src.cows.dam_id]
    farm.dbo.journal.memo: [farm.src.cows.ear]
- id: b2-mssql-insert-exec-constant
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.herds: {herd_id: int, title: nvarchar(200), county: nvarchar(200)}
    farm.dbo.journal: {ref_id: int, memo: nvarchar(200)}
  sql: |
    CREATE TABLE #t (rn int IDENTITY(1,1), id int, nm nvarchar(200))
    INSERT #t EXEC ('SELECT herd_id, county FROM src.herds')
    INSERT journal SELECT id, value FROM #t CROSS APPLY STRING_SPLIT(nm, ',')
  tables:
    farm.dbo.journal: [farm.src.herds]
  columns:
    farm.dbo.journal.ref_id: [farm.src.herds.herd_id]
    farm.dbo.journal.memo: [farm.src.herds.county]
- id: b2-mssql-temporal-derived-update
  dialect: mssql
  database: farm
  schema: dbo
  catalog:
    farm.src.milkings: {cow_id: int, milked: datetime2, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    farm.dbo.roster: {cow_id: int, caption: nvarchar(200), score: 'decimal(18,2)'}
  sql: |
    (@P1 datetime2,@P2 numeric(10,2) OUTPUT)UPDATE x SET x.s = m.litres FROM (SELECT cow_id, score AS s FROM roster) x JOIN src.milkings FOR SYSTEM_TIME AS OF @P1 AS m ON m.cow_id = x.cow_id
  tables:
    farm.dbo.roster: [farm.src.milkings]
  columns:
    farm.dbo.roster.score: [farm.src.milkings.litres]
- id: b2-mysql-everyday-update
  dialect: mysql
  schema: mart
  catalog:
    src.milkings: {cow_id: bigint, milked: datetime, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    mart.roster: {cow_id: bigint, caption: varchar(200), score: 'decimal(18,2)'}
  sql: |
    UPDATE LOW_PRIORITY roster r JOIN (SELECT cow_id, AVG(fat) f FROM src.milkings GROUP BY cow_id) m USING (cow_id) SET score = m.f DIV 1
  tables:
    mart.roster: [src.milkings]
  columns:
    mart.roster.score: [src.milkings.fat]
- id: b2-mysql-everyday-view
  dialect: mysql
  schema: mart
  catalog:
    src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
  sql: |
    ALTER VIEW v (id, age) AS SELECT cow_id, TIMESTAMPDIFF(MONTH, born, NOW()) FROM src.cows WHERE ear RLIKE _utf8mb4'^a' WITH CASCADED CHECK OPTION
  tables:
    mart.v: [src.cows]
  columns:
    mart.v.id: [src.cows.cow_id]
    mart.v.age: [src.cows.born]
- id: b2-mysql-row-alias-upsert
  dialect: mysql
  schema: mart
  catalog:
    src.milkings: {cow_id: bigint, milked: datetime, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    mart.roster: {cow_id: bigint, caption: varchar(200), score: 'decimal(18,2)'}
  sql: |
    INSERT INTO roster (cow_id, score) VALUES (1, (SELECT MAX(fat) FROM src.milkings)) AS n(i, s) ON DUPLICATE KEY UPDATE caption = s
  tables:
    mart.roster: [src.milkings]
  columns:
    mart.roster.score: [src.milkings.fat]
    mart.roster.caption: [src.milkings.fat]
- id: b2-mysql-trigger
  dialect: mysql
  schema: mart
  catalog:
    src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
    src.herds: {herd_id: bigint, title: varchar(200), county: varchar(200)}
    mart.journal: {ref_id: bigint, memo: varchar(200)}
  sql: |
    CREATE TRIGGER tr AFTER INSERT ON src.cows FOR EACH ROW INSERT INTO journal VALUES (NEW.cow_id, (SELECT title FROM src.herds WHERE herd_id = NEW.herd_id))
  tables:
    mart.journal: [src.cows, src.herds]
  columns:
    mart.journal.ref_id: [src.cows.cow_id]
    mart.journal.memo: [src.herds.title]
- id: b2-mysql-dump-view
  dialect: mysql
  schema: mart
  catalog:
    src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
  sql: |
    /*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`a`@`localhost` SQL SECURITY DEFINER */ /*!50001 VIEW `v` AS select `src`.`cows`.`ear` AS `ear` from `src`.`cows` */;
  tables:
    mart.v: [src.cows]
  columns:
    mart.v.ear: [src.cows.ear]
- id: b2-mysql-user-variable-running
  dialect: mysql
  schema: mart
  catalog:
    src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
    src.milkings: {cow_id: bigint, milked: datetime, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
  sql: |
    SET @run := 0; CREATE TABLE t AS SELECT cow_id, @run := @run + litres AS run, MATCH (ear) AGAINST ('x' IN BOOLEAN MODE) rel FROM src.cows LEFT JOIN src.milkings USING (cow_id);
  tables:
    mart.t: [src.cows, src.milkings]
  columns:
    mart.t.cow_id: [src.cows.cow_id]
    mart.t.run: [src.milkings.litres]
    mart.t.rel: [src.cows.ear]
- id: b2-mysql-out-parameter-call
  dialect: mysql
  schema: mart
  catalog:
    src.milkings: {cow_id: bigint, milked: datetime, litres: 'decimal(18,2)', fat: 'decimal(18,2)'}
    mart.yields: {cow_id: bigint, amount: 'decimal(18,2)'}
  sql: |
    DELIMITER $$
    CREATE PROCEDURE best(OUT o DECIMAL(9,2)) READS SQL DATA BEGIN SELECT MAX(litres) FROM src.milkings INTO o; END$$
    CREATE PROCEDURE go() BEGIN DECLARE x DECIMAL(9,2); CALL best(x);
     CASE WHEN x > 0 THEN INSERT INTO yields VALUE (1, x); ELSE SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no'; END CASE; END$$
  tables:
    mart.yields: [src.milkings]
  columns:
    mart.yields.amount: [src.milkings.litres]
- id: b2-mysql-three-way-rename
  dialect: mysql
  schema: mart
  catalog:
    mart.yields: {cow_id: bigint, amount: 'decimal(18,2)'}
    mart.yields_next: {cow_id: bigint, amount: 'decimal(18,2)'}
  sql: |
    RENAME TABLE yields TO zz, yields_next TO yields, zz TO yields_next
  tables:
    mart.yields: [mart.yields_next]
    mart.yields_next: [mart.yields]
  columns:
    mart.yields.cow_id: [mart.yields_next.cow_id]
    mart.yields.amount: [mart.yields_next.amount]
    mart.yields_next.cow_id: [mart.yields.cow_id]
    mart.yields_next.amount: [mart.yields.amount]
- id: b2-oracle-everyday-correlated
  dialect: oracle
  schema: MART
  catalog:
    SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR2(200), BORN: DATE, DAM_ID: NUMBER}
    SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR2(200), COUNTY: VARCHAR2(200)}
    MART.ROSTER: {COW_ID: NUMBER, CAPTION: VARCHAR2(200), SCORE: 'NUMBER(18,2)'}
  sql: |
    UPDATE roster r SET (caption, score) = (SELECT MAX(c.ear), SUM(m.fat) FROM src.cows c, src.milkings m WHERE c.cow_id = m.cow_id AND c.cow_id = r.cow_id) WHERE EXISTS (SELECT 1 FROM src.herds)
  tables:
    MART.ROSTER: [SRC.COWS, SRC.HERDS, SRC.MILKINGS]
  columns:
    MART.ROSTER.CAPTION: [SRC.COWS.EAR]
    MART.ROSTER.SCORE: [SRC.MILKINGS.FAT]
- id: b2-oracle-everyday-view
  dialect: oracle
  schema: MART
  catalog:
    SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR2(200), BORN: DATE, DAM_ID: NUMBER}
  sql: |
    CREATE VIEW v BEQUEATH DEFINER AS SELECT UNIQUE ear, TRUNC(MONTHS_BETWEEN(SYSDATE, born)) age, TO_NUMBER(ear DEFAULT 0 ON CONVERSION ERROR) n, ROWID rid, USER who FROM src.cows
  tables:
    MART.V: [SRC.COWS]
  columns:
    MART.V.EAR: [SRC.COWS.EAR]
    MART.V.AGE: [SRC.COWS.BORN]
    MART.V.N: [SRC.COWS.EAR]
- id: b2-oracle-with-function
  dialect: oracle
  schema: MART
  catalog:
    SRC.FEEDS: {HERD_ID: NUMBER, HAY: 'NUMBER(18,2)', OATS: 'NUMBER(18,2)'}
  sql: |
    CREATE VIEW v AS WITH FUNCTION dbl(x NUMBER) RETURN NUMBER IS BEGIN RETURN x * 2; END;
    SELECT herd_id, dbl(hay) AS h FROM src.feeds
    /
  tables:
    MART.V: [SRC.FEEDS]
  columns:
    MART.V.HERD_ID: [SRC.FEEDS.HERD_ID]
    MART.V.H: [SRC.FEEDS.HAY]
- id: b2-oracle-set-row
  dialect: oracle
  schema: MART
  catalog:
    SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    MART.YIELDS: {COW_ID: NUMBER, AMOUNT: 'NUMBER(18,2)'}
  sql: |
    DECLARE r yields%ROWTYPE; rc SYS_REFCURSOR; BEGIN
     OPEN rc FOR SELECT cow_id, litres FROM src.milkings; FETCH rc INTO r.cow_id, r.amount;
     UPDATE yields SET ROW = r WHERE cow_id = 1; END;
  tables:
    MART.YIELDS: [SRC.MILKINGS]
  columns:
    MART.YIELDS.COW_ID: [SRC.MILKINGS.COW_ID]
    MART.YIELDS.AMOUNT: [SRC.MILKINGS.LITRES]
- id: b2-oracle-json-table-nested
  dialect: oracle
  schema: MART
  catalog:
    SRC.VISITS: {COW_ID: NUMBER, DOC: CLOB}
  sql: |
    CREATE TABLE t AS SELECT v.cow_id, j.* FROM src.visits v, JSON_TABLE(v.doc, '$' COLUMNS (vet VARCHAR2(9) PATH '$.vet', NESTED PATH '$.d[*]' COLUMNS (n FOR ORDINALITY, mg NUMBER PATH '$.mg'))) j
  tables:
    MART.T: [SRC.VISITS]
  columns:
    MART.T.COW_ID: [SRC.VISITS.COW_ID]
    MART.T.VET: [SRC.VISITS.DOC]
    MART.T.N: [SRC.VISITS.DOC]
    MART.T.MG: [SRC.VISITS.DOC]
- id: b2-oracle-private-temp-current-schema
  dialect: oracle
  schema: MART
  catalog:
    SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR2(200), COUNTY: VARCHAR2(200)}
    MART.JOURNAL: {REF_ID: NUMBER, MEMO: VARCHAR2(200)}
  sql: |
    ALTER SESSION SET CURRENT_SCHEMA = src;
    CREATE PRIVATE TEMPORARY TABLE ora$ptt_w ON COMMIT PRESERVE DEFINITION AS SELECT herd_id, title FROM herds;
    INSERT INTO mart.journal SELECT * FROM ora$ptt_w;
  tables:
    MART.JOURNAL: [SRC.HERDS]
  columns:
    MART.JOURNAL.REF_ID: [SRC.HERDS.HERD_ID]
    MART.JOURNAL.MEMO: [SRC.HERDS.TITLE]
- id: b2-oracle-search-cycle
  dialect: oracle
  schema: MART
  catalog:
    SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR2(200), BORN: DATE, DAM_ID: NUMBER}
  sql: |
    CREATE TABLE t AS WITH l (id, nm) AS (SELECT cow_id, ear FROM src.cows UNION ALL SELECT c.dam_id, l.nm FROM l, src.cows c WHERE c.cow_id = l.id) SEARCH DEPTH FIRST BY nm SET ord CYCLE id SET looped TO 'Y' DEFAULT 'N' SELECT id, nm FROM l
  tables:
    MART.T: [SRC.COWS]
  columns:
    MART.T.ID: [SRC.COWS.COW_ID, SRC.COWS.DAM_ID]
    MART.T.NM: [SRC.COWS.EAR]
- id: b2-oracle-insert-into-subquery-partition-join
  dialect: oracle
  schema: MART
  catalog:
    SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR2(200), BORN: DATE, DAM_ID: NUMBER}
    SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    MART.ROSTER: {COW_ID: NUMBER, CAPTION: VARCHAR2(200), SCORE: 'NUMBER(18,2)'}
  sql: |
    INSERT INTO (SELECT score, cow_id FROM roster) SELECT NVL(m.fat, 0), c.dam_id FROM src.milkings m PARTITION BY (m.cow_id) RIGHT OUTER JOIN src.cows c ON (c.born = m.milked)
  tables:
    MART.ROSTER: [SRC.COWS, SRC.MILKINGS]
  columns:
    MART.ROSTER.SCORE: [SRC.MILKINGS.FAT]
    MART.ROSTER.COW_ID: [SRC.COWS.DAM_ID]
- id: b2-postgres-everyday-upsert
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: numeric, fat: numeric}
    farm.mart.yields: {cow_id: bigint, amount: numeric}
  sql: |
    INSERT INTO yields AS y SELECT cow_id, percentile_cont(0.5) WITHIN GROUP (ORDER BY litres) FROM src.milkings GROUP BY 1 ON CONFLICT ON CONSTRAINT pk DO UPDATE SET amount = y.amount + excluded.amount WHERE y.amount IS DISTINCT FROM excluded.amount RETURNING *
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres]
- id: b2-postgres-everyday-view
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: text, born: date, dam_id: bigint}
    farm.src.herds: {herd_id: bigint, title: text, county: text}
  sql: |
    CREATE VIEW v WITH (security_barrier) AS SELECT c.ear, upper(h.title), g::date AS d FROM src.cows c JOIN src.herds h USING (herd_id), generate_series(c.born, now(), '1 day') g WHERE h.county ~* ANY (ARRAY['a'::text])
  tables:
    farm.mart.v: [farm.src.cows, farm.src.herds]
  columns:
    farm.mart.v.ear: [farm.src.cows.ear]
    farm.mart.v.upper: [farm.src.herds.title]
    farm.mart.v.d: [farm.src.cows.born]
- id: b2-postgres-recursive-view
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: text, born: date, dam_id: bigint}
  sql: |
    CREATE RECURSIVE VIEW line (id, up, nm) AS SELECT cow_id, dam_id, ear FROM src.cows UNION ALL SELECT l.up, c.herd_id, l.nm FROM line l JOIN src.cows c ON c.cow_id = l.up
  tables:
    farm.mart.line: [farm.src.cows]
  columns:
    farm.mart.line.id: [farm.src.cows.cow_id, farm.src.cows.dam_id, farm.src.cows.herd_id]
    farm.mart.line.up: [farm.src.cows.dam_id, farm.src.cows.herd_id]
    farm.mart.line.nm: [farm.src.cows.ear]
- id: b2-postgres-composite-expand
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: bigint, title: text, county: text}
    farm.src.feeds: {herd_id: bigint, hay: numeric, oats: numeric}
    farm.mart.journal: {ref_id: bigint, memo: text}
  sql: |
    INSERT INTO journal SELECT (q.h).herd_id, (h).county FROM (SELECT h FROM src.herds h) q; CREATE TABLE t AS SELECT (x).* FROM (SELECT f AS x FROM src.feeds f) z;
  tables:
    farm.mart.journal: [farm.src.herds]
    farm.mart.t: [farm.src.feeds]
  columns:
    farm.mart.journal.ref_id: [farm.src.herds.herd_id]
    farm.mart.journal.memo: [farm.src.herds.county]
    farm.mart.t.herd_id: [farm.src.feeds.herd_id]
    farm.mart.t.hay: [farm.src.feeds.hay]
    farm.mart.t.oats: [farm.src.feeds.oats]
- id: b2-postgres-explain-analyze-prepare
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: numeric, fat: numeric}
    farm.src.herds: {herd_id: bigint, title: text, county: text}
    farm.mart.yields: {cow_id: bigint, amount: numeric}
    farm.mart.journal: {ref_id: bigint, memo: text}
  sql: |
    PREPARE q(int) AS INSERT INTO yields SELECT cow_id, fat FROM src.milkings WHERE cow_id = $1; EXECUTE q(3);
    EXPLAIN (FORMAT JSON) INSERT INTO journal SELECT herd_id, title FROM src.herds;
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.fat]
- id: b2-postgres-foreach-returning-into
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.mart.journal: {ref_id: bigint, memo: text}
    farm.src.visits: {cow_id: bigint, drugs: 'text[]'}
  sql: |
    CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql SET work_mem = '1GB' AS $f$ DECLARE a text[]; x text; i bigint; BEGIN
     DELETE FROM src.visits WHERE cow_id = 1 RETURNING cow_id, drugs INTO i, a;
     FOREACH x IN ARRAY a LOOP EXECUTE 'INSERT INTO journal VALUES ($1, $2)' USING i, x; END LOOP; END $f$
  tables:
    farm.mart.journal: [farm.src.visits]
  columns:
    farm.mart.journal.ref_id: [farm.src.visits.cow_id]
    farm.mart.journal.memo: [farm.src.visits.drugs]
- id: b2-postgres-merge-tuple-lateral-values
  dialect: postgres
  database: farm
  schema: mart
  catalog:
    farm.src.feeds: {herd_id: bigint, hay: numeric, oats: numeric}
    farm.mart.roster: {cow_id: bigint, caption: text, score: numeric}
  sql: |
    MERGE INTO roster r USING (SELECT f.herd_id, v.* FROM src.feeds f CROSS JOIN LATERAL (VALUES ('hay', f.hay), ('oats', f.oats)) v(k, kg)) s ON r.cow_id = s.herd_id WHEN MATCHED AND kg = 0 THEN DO NOTHING WHEN MATCHED THEN UPDATE SET (caption, score) = ROW(s.k, s.kg) WHEN NOT MATCHED THEN INSERT DEFAULT VALUES
  tables:
    farm.mart.roster: [farm.src.feeds]
  columns:
    farm.mart.roster.score: [farm.src.feeds.hay, farm.src.feeds.oats]
- id: b2-postgres-set-schema-case
  dialect: postgres
  database: farm
  schema: mart
  case_sensitive: true
  catalog:
    farm.src.Vets: {Id: bigint, Name: text, name: text}
  sql: |
    CREATE TABLE Work1 AS SELECT "Id", Name AS Low, "Name" AS "Up" FROM SRC."Vets"; ALTER TABLE work1 SET SCHEMA pub;
  tables:
    farm.pub.work1: [farm.src.Vets]
  columns:
    farm.pub.work1.Id: [farm.src.Vets.Id]
    farm.pub.work1.low: [farm.src.Vets.name]
    farm.pub.work1.Up: [farm.src.Vets.Name]
- id: b2-redshift-everyday-insert
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'numeric(18,2)', fat: 'numeric(18,2)'}
    farm.mart.yields: {cow_id: bigint, amount: 'numeric(18,2)'}
  sql: |
    insert into mart.yields (select cow_id, ratio_to_report(litres) over (partition by trunc(milked)) from src.milkings where milked > sysdate - 7)
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres, farm.src.milkings.milked]
- id: b2-redshift-everyday-approximate
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
  sql: |
    create table t diststyle all compound sortkey (herd_id) as select herd_id, approximate count(distinct dam_id) dams, convert_timezone('UTC', 'EST', max(born)) b from src.cows group by 1
  tables:
    farm.mart.t: [farm.src.cows]
  columns:
    farm.mart.t.herd_id: [farm.src.cows.herd_id]
    farm.mart.t.dams: [farm.src.cows.dam_id]
    farm.mart.t.b: [farm.src.cows.born]
- id: b2-redshift-pivot-star
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.herds: {herd_id: bigint, title: varchar(200), county: varchar(200)}
  sql: |
    CREATE TABLE t AS SELECT * FROM (SELECT herd_id, county, title FROM src.herds) PIVOT (MAX(title) FOR county IN ('cork', 'kerry' AS k))
  tables:
    farm.mart.t: [farm.src.herds]
  columns:
    farm.mart.t.herd_id: [farm.src.herds.herd_id]
    farm.mart.t.cork: [farm.src.herds.title, farm.src.herds.county]
    farm.mart.t.k: [farm.src.herds.title, farm.src.herds.county]
- id: b2-redshift-unpivot-nulls
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.feeds: {herd_id: bigint, hay: 'numeric(18,2)', oats: 'numeric(18,2)'}
    farm.mart.roster: {cow_id: bigint, caption: varchar(200), score: 'numeric(18,2)'}
  sql: |
    INSERT INTO roster SELECT herd_id, crop, kg FROM src.feeds UNPIVOT INCLUDE NULLS (kg FOR crop IN (hay AS h, oats AS o))
  tables:
    farm.mart.roster: [farm.src.feeds]
  columns:
    farm.mart.roster.cow_id: [farm.src.feeds.herd_id]
    farm.mart.roster.score: [farm.src.feeds.hay, farm.src.feeds.oats]
- id: b2-redshift-super-nested
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.visits: {cow_id: bigint, doc: super}
  sql: |
    CREATE VIEW v AS SELECT x.cow_id, d.name::varchar AS drug, dose.mg AS mg, x.doc.vet[0].surname AS vet FROM src.visits x, x.doc.drugs d LEFT JOIN d.doses dose ON TRUE
  tables:
    farm.mart.v: [farm.src.visits]
  columns:
    farm.mart.v.cow_id: [farm.src.visits.cow_id]
    farm.mart.v.drug: [farm.src.visits.doc]
    farm.mart.v.mg: [farm.src.visits.doc]
    farm.mart.v.vet: [farm.src.visits.doc]
- id: b2-redshift-concatenated-dynamic
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'numeric(18,2)', fat: 'numeric(18,2)'}
    farm.src.herds: {herd_id: bigint, title: varchar(200), county: varchar(200)}
    farm.mart.roster: {cow_id: bigint, caption: varchar(200), score: 'numeric(18,2)'}
    farm.mart.journal: {ref_id: bigint, memo: varchar(200)}
  sql: |
    CREATE PROCEDURE p(t varchar) AS $$ DECLARE mx numeric; BEGIN
     SELECT INTO mx MAX(fat) FROM src.milkings;
     EXECUTE 'INSERT INTO journal ' || 'SELECT herd_id, title FROM src.herds';
     EXECUTE 'DELETE FROM ' || quote_ident(t);
     UPDATE roster SET score = mx; END $$ LANGUAGE plpgsql SECURITY INVOKER
  tables:
    farm.mart.journal: [farm.src.herds]
    farm.mart.roster: [farm.src.milkings]
  columns:
    farm.mart.journal.ref_id: [farm.src.herds.herd_id]
    farm.mart.journal.memo: [farm.src.herds.title]
    farm.mart.roster.score: [farm.src.milkings.fat]
  problems: [dynamic_sql]
- id: b2-redshift-escaped-newlines
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.milkings: {cow_id: bigint, milked: timestamp, litres: 'numeric(18,2)', fat: 'numeric(18,2)'}
    farm.mart.yields: {cow_id: bigint, amount: 'numeric(18,2)'}
  sql: |
    -- Looker Query Context '{"user_id":1}'\nINSERT INTO yields\nSELECT cow_id, -- who\n  litres\nFROM src.milkings\nWHERE fat > $1
  tables:
    farm.mart.yields: [farm.src.milkings]
  columns:
    farm.mart.yields.cow_id: [farm.src.milkings.cow_id]
    farm.mart.yields.amount: [farm.src.milkings.litres]
- id: b2-redshift-temp-altered
  dialect: redshift
  database: farm
  schema: mart
  catalog:
    farm.src.cows: {cow_id: bigint, herd_id: bigint, ear: varchar(200), born: date, dam_id: bigint}
    farm.src.herds: {herd_id: bigint, title: varchar(200), county: varchar(200)}
    farm.mart.journal: {ref_id: bigint, memo: varchar(200)}
  sql: |
    CREATE TEMP TABLE w AS SELECT cow_id, herd_id FROM src.cows; ALTER TABLE w ADD COLUMN nm varchar(50);
    UPDATE w SET nm = h.title FROM src.herds h WHERE h.herd_id = w.herd_id; ALTER TABLE w DROP COLUMN herd_id;
    INSERT INTO journal SELECT * FROM w;
  tables:
    farm.mart.journal: [farm.src.cows, farm.src.herds]
  columns:
    farm.mart.journal.ref_id: [farm.src.cows.cow_id]
    farm.mart.journal.memo: [farm.src.herds.title]
- id: b2-snowflake-everyday-qualify
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP_NTZ, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
  sql: |
    create or replace table latest cluster by (cow_id) as select cow_id, last_value(fat) ignore nulls over (partition by cow_id order by milked) fat, date_trunc(month, milked) mth from src.milkings qualify row_number() over (partition by cow_id order by litres) = 1
  tables:
    FARM.MART.LATEST: [FARM.SRC.MILKINGS]
  columns:
    FARM.MART.LATEST.COW_ID: [FARM.SRC.MILKINGS.COW_ID]
    FARM.MART.LATEST.FAT: [FARM.SRC.MILKINGS.FAT, FARM.SRC.MILKINGS.COW_ID, FARM.SRC.MILKINGS.MILKED]
    FARM.MART.LATEST.MTH: [FARM.SRC.MILKINGS.MILKED]
- id: b2-snowflake-everyday-update
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR, BORN: DATE, DAM_ID: NUMBER}
    FARM.SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR, COUNTY: VARCHAR}
    FARM.MART.ROSTER: {COW_ID: NUMBER, CAPTION: VARCHAR, SCORE: 'NUMBER(18,2)'}
  sql: |
    update roster r set caption = concat_ws('-', c.ear, h.title) from src.cows c, src.herds h where c.cow_id = r.cow_id and h.herd_id = c.herd_id // tidy
  tables:
    FARM.MART.ROSTER: [FARM.SRC.COWS, FARM.SRC.HERDS]
  columns:
    FARM.MART.ROSTER.CAPTION: [FARM.SRC.COWS.EAR, FARM.SRC.HERDS.TITLE]
- id: b2-snowflake-overwrite-first
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP_NTZ, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    FARM.MART.YIELDS: {COW_ID: NUMBER, AMOUNT: 'NUMBER(18,2)'}
    FARM.MART.ROSTER: {COW_ID: NUMBER, CAPTION: VARCHAR, SCORE: 'NUMBER(18,2)'}
    FARM.MART.JOURNAL: {REF_ID: NUMBER, MEMO: VARCHAR}
  sql: |
    INSERT OVERWRITE FIRST WHEN l > 10 THEN INTO yields VALUES (cow_id, l) WHEN fat > 1 THEN INTO roster (cow_id, score) VALUES (cow_id, fat) ELSE INTO journal VALUES (cow_id, DEFAULT) SELECT cow_id, litres l, fat FROM src.milkings
  tables:
    FARM.MART.YIELDS: [FARM.SRC.MILKINGS]
    FARM.MART.ROSTER: [FARM.SRC.MILKINGS]
    FARM.MART.JOURNAL: [FARM.SRC.MILKINGS]
  columns:
    FARM.MART.YIELDS.COW_ID: [FARM.SRC.MILKINGS.COW_ID]
    FARM.MART.YIELDS.AMOUNT: [FARM.SRC.MILKINGS.LITRES]
    FARM.MART.ROSTER.COW_ID: [FARM.SRC.MILKINGS.COW_ID]
    FARM.MART.ROSTER.SCORE: [FARM.SRC.MILKINGS.FAT]
    FARM.MART.JOURNAL.REF_ID: [FARM.SRC.MILKINGS.COW_ID]
- id: b2-snowflake-quoted-body-procedure
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR, COUNTY: VARCHAR}
    FARM.MART.JOURNAL: {REF_ID: NUMBER, MEMO: VARCHAR}
  sql: |
    CREATE OR REPLACE PROCEDURE "LOAD"("N" NUMBER(38,0)) RETURNS VARCHAR(16777216) LANGUAGE SQL EXECUTE AS CALLER AS 'DECLARE t VARCHAR DEFAULT ''src.herds''; e EXCEPTION (-20001, ''bad; very'');
    BEGIN INSERT INTO journal SELECT herd_id, title || ''!'' FROM IDENTIFIER(:t); IF (SQLROWCOUNT = 0) THEN RAISE e; END IF; RETURN ''ok''; END';
  tables:
    FARM.MART.JOURNAL: [FARM.SRC.HERDS]
  columns:
    FARM.MART.JOURNAL.REF_ID: [FARM.SRC.HERDS.HERD_ID]
    FARM.MART.JOURNAL.MEMO: [FARM.SRC.HERDS.TITLE]
- id: b2-snowflake-asof-object-star
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP_NTZ, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    FARM.SRC.FEEDS: {HERD_ID: NUMBER, HAY: 'NUMBER(18,2)', OATS: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE t AS SELECT m.litres, OBJECT_CONSTRUCT(f.*) AS ration FROM src.milkings m ASOF JOIN src.feeds f MATCH_CONDITION (m.fat >= f.hay)
  tables:
    FARM.MART.T: [FARM.SRC.FEEDS, FARM.SRC.MILKINGS]
  columns:
    FARM.MART.T.LITRES: [FARM.SRC.MILKINGS.LITRES]
    FARM.MART.T.RATION: [FARM.SRC.FEEDS.HERD_ID, FARM.SRC.FEEDS.HAY, FARM.SRC.FEEDS.OATS]
- id: b2-snowflake-changes-table-literal
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP_NTZ, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    FARM.SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR, COUNTY: VARCHAR}
    FARM.MART.YIELDS: {COW_ID: NUMBER, AMOUNT: 'NUMBER(18,2)'}
    FARM.MART.JOURNAL: {REF_ID: NUMBER, MEMO: VARCHAR}
  sql: |
    INSERT INTO yields SELECT cow_id, IFF(METADATA$ACTION = 'DELETE', 0, litres) FROM src.milkings CHANGES (INFORMATION => DEFAULT) AT (OFFSET => -60);
    INSERT INTO journal SELECT herd_id, county FROM TABLE('src.herds');
  tables:
    FARM.MART.YIELDS: [FARM.SRC.MILKINGS]
    FARM.MART.JOURNAL: [FARM.SRC.HERDS]
  columns:
    FARM.MART.YIELDS.COW_ID: [FARM.SRC.MILKINGS.COW_ID]
    FARM.MART.YIELDS.AMOUNT: [FARM.SRC.MILKINGS.LITRES]
    FARM.MART.JOURNAL.REF_ID: [FARM.SRC.HERDS.HERD_ID]
    FARM.MART.JOURNAL.MEMO: [FARM.SRC.HERDS.COUNTY]
- id: b2-snowflake-flow-operator
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.MILKINGS: {COW_ID: NUMBER, MILKED: TIMESTAMP_NTZ, LITRES: 'NUMBER(18,2)', FAT: 'NUMBER(18,2)'}
    FARM.MART.YIELDS: {COW_ID: NUMBER, AMOUNT: 'NUMBER(18,2)'}
  sql: |
    SELECT cow_id, SUM(litres) AS l FROM src.milkings GROUP BY 1 ->> INSERT INTO yields SELECT cow_id, l FROM $1;
  tables:
    FARM.MART.YIELDS: [FARM.SRC.MILKINGS]
  columns:
    FARM.MART.YIELDS.COW_ID: [FARM.SRC.MILKINGS.COW_ID]
    FARM.MART.YIELDS.AMOUNT: [FARM.SRC.MILKINGS.LITRES]
- id: b2-snowflake-governed-view-by-name
  dialect: snowflake
  database: FARM
  schema: MART
  catalog:
    FARM.SRC.COWS: {COW_ID: NUMBER, HERD_ID: NUMBER, EAR: VARCHAR, BORN: DATE, DAM_ID: NUMBER}
    FARM.SRC.HERDS: {HERD_ID: NUMBER, TITLE: VARCHAR, COUNTY: VARCHAR}
  sql: |
    CREATE OR REPLACE VIEW v (a WITH MASKING POLICY sec.m WITH TAG (sec.pii = 'y'), b) WITH ROW ACCESS POLICY sec.r ON (b) CHANGE_TRACKING = TRUE AS SELECT ear AS x, herd_id FROM src.cows UNION ALL BY NAME SELECT herd_id, title AS x FROM src.herds
  tables:
    FARM.MART.V: [FARM.SRC.COWS, FARM.SRC.HERDS]
  columns:
    FARM.MART.V.A: [FARM.SRC.COWS.EAR, FARM.SRC.HERDS.TITLE]
    FARM.MART.V.B: [FARM.SRC.COWS.HERD_ID, FARM.SRC.HERDS.HERD_ID]
