# Written from the vendors' documentation without sight of the analyzer. The answers are model-labelled.
- id: b4-athena-everyday-buckets
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: double, tax: double}
  sql: |
    CREATE TABLE t WITH (bucketed_by = ARRAY['pet_id'], bucket_count = 4) AS SELECT pet_id, if(grouping(pet_id) = 1, 0, sum(try(charge / tax))) r, date_format(max(seen), '%Y') y FROM ehr.exams GROUP BY CUBE (pet_id) FETCH FIRST 9 ROWS ONLY
  tables:
    clinic.bi.t: [clinic.ehr.exams]
  columns:
    clinic.bi.t.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.t.r: [clinic.ehr.exams.pet_id, clinic.ehr.exams.charge, clinic.ehr.exams.tax]
    clinic.bi.t.y: [clinic.ehr.exams.seen]
- id: b4-athena-everyday-dates
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar, kg: double, born: date}
    clinic.ehr.vitals: {pet_id: bigint, pulse: double, breaths: double}
    clinic.bi.letters: {ref_id: bigint, msg: varchar}
  sql: |
    INSERT INTO letters WITH d AS (SELECT x FROM UNNEST(sequence(DATE '2024-01-01', current_date, INTERVAL '1' DAY)) t(x)) SELECT pet_id, format('%s %s', breed, x) FROM d JOIN ehr.pets ON born = x WHERE kg > ALL (SELECT pulse FROM ehr.vitals)
  tables:
    clinic.bi.letters: [clinic.ehr.pets, clinic.ehr.vitals]
  columns:
    clinic.bi.letters.ref_id: [clinic.ehr.pets.pet_id]
    clinic.bi.letters.msg: [clinic.ehr.pets.breed]
- id: b4-athena-zip-unnest
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.vitals: {pet_id: bigint, pulse: double, breaths: double}
  sql: |
    CREATE VIEW v AS SELECT pet_id, k, val FROM ehr.vitals CROSS JOIN UNNEST(zip(ARRAY[pulse], ARRAY[breaths])) AS u(k, val)
  tables:
    clinic.bi.v: [clinic.ehr.vitals]
  columns:
    clinic.bi.v.pet_id: [clinic.ehr.vitals.pet_id]
    clinic.bi.v.k: [clinic.ehr.vitals.pulse]
    clinic.bi.v.val: [clinic.ehr.vitals.breaths]
- id: b4-athena-values-of-subqueries
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar, kg: double, born: date}
    clinic.ehr.clients: {client_id: bigint, surname: varchar, city: varchar}
    clinic.bi.profiles: {pet_id: bigint, blurb: varchar, rating: double}
  sql: |
    INSERT INTO profiles VALUES ROW(1, (SELECT arbitrary(city) FROM ehr.clients), 0e0), ROW(2, U&'\0041', (SELECT max(kg) FROM ehr.pets))
  tables:
    clinic.bi.profiles: [clinic.ehr.clients, clinic.ehr.pets]
  columns:
    clinic.bi.profiles.blurb: [clinic.ehr.clients.city]
    clinic.bi.profiles.rating: [clinic.ehr.pets.kg]
- id: b4-athena-json-object-table
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: bigint, surname: varchar, city: varchar}
  sql: |
    CREATE TABLE t AS SELECT json_object(KEY 's' VALUE surname, 'c' : city ABSENT ON NULL RETURNING varchar) o, json_value(city, 'lax $.a[$i]' PASSING client_id AS "i" RETURNING int DEFAULT 0 ON EMPTY) v FROM ehr.clients
  tables:
    clinic.bi.t: [clinic.ehr.clients]
  columns:
    clinic.bi.t.o: [clinic.ehr.clients.surname, clinic.ehr.clients.city]
    clinic.bi.t.v: [clinic.ehr.clients.city, clinic.ehr.clients.client_id]
- id: b4-athena-lambda-time-travel
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: double, tax: double}
  sql: |
    CREATE VIEW v AS SELECT pet_id, CAST(charge AS double precision) c, transform_values(map(ARRAY['a'], ARRAY[tax]), (charge, v) -> v * 2) m FROM ehr.exams FOR TIMESTAMP AS OF (current_timestamp - interval '1' day) e
  tables:
    clinic.bi.v: [clinic.ehr.exams]
  columns:
    clinic.bi.v.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.v.c: [clinic.ehr.exams.charge]
    clinic.bi.v.m: [clinic.ehr.exams.tax]
- id: b4-athena-iceberg-backtick-rename
  dialect: athena
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: double, tax: double}
    clinic.bi.billing: {pet_id: bigint, owed: double}
  sql: |
    CREATE TABLE billing__ha WITH (table_type = 'iceberg', is_external = false, location = 's3://b/') AS SELECT pet_id, tax AS owed FROM ehr.exams;
    ALTER TABLE `bi`.`billing` RENAME TO `bi`.`billing__bkp`; ALTER TABLE `bi`.`billing__ha` RENAME TO `bi`.`billing`; DROP TABLE IF EXISTS `bi`.`billing__bkp`;
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.tax]
- id: b4-athena-unknown-merge-star-cte
  dialect: athena
  database: clinic
  schema: bi
  catalog: {}
  sql: |
    MERGE INTO lake.dim d USING (WITH r AS (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ts) rn FROM lake.cdc) SELECT * FROM r WHERE rn = 1) s ON d.id = s.id WHEN MATCHED AND op = 'D' THEN DELETE WHEN NOT MATCHED THEN INSERT (id, nm, pos) VALUES (s.id, s.full_name, s.rn)
  tables:
    clinic.lake.dim: [clinic.lake.cdc]
  columns:
    clinic.lake.dim.id: [clinic.lake.cdc.id]
    clinic.lake.dim.nm: [clinic.lake.cdc.full_name]
    clinic.lake.dim.pos: [clinic.lake.cdc.id, clinic.lake.cdc.ts]
  problems: [ambiguous_column]
- id: b4-bigquery-everyday-sessions
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
  sql: |
    CREATE OR REPLACE VIEW `clinic.bi.v` (p OPTIONS (description = 'id'), s) AS SELECT pet_id, COUNTIF(gap > 30) OVER (w ROWS UNBOUNDED PRECEDING) FROM (SELECT *, TIMESTAMP_DIFF(seen, LAG(seen) OVER (ORDER BY exam_id), DAY) gap, FROM ehr.exams) WINDOW w AS (PARTITION BY pet_id ORDER BY seen)
  tables:
    clinic.bi.v: [clinic.ehr.exams]
  columns:
    clinic.bi.v.p: [clinic.ehr.exams.pet_id]
    clinic.bi.v.s: [clinic.ehr.exams.seen, clinic.ehr.exams.exam_id, clinic.ehr.exams.pet_id]
- id: b4-bigquery-everyday-safe
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: INT64, client_id: INT64, breed: STRING, kg: NUMERIC, born: DATE}
    clinic.ehr.clients: {client_id: INT64, surname: STRING, city: STRING}
    clinic.bi.profiles: {pet_id: INT64, blurb: STRING, rating: NUMERIC}
  sql: |
    INSERT bi.profiles SELECT pet_id, SAFE.REGEXP_EXTRACT(breed, r"^(\w+)"), SAFE_CAST(NET.HOST(c.city) AS NUMERIC) FROM ehr.pets p LEFT JOIN ehr.clients c USING (client_id) WHERE breed LIKE ANY ('a%', 'b%')
  tables:
    clinic.bi.profiles: [clinic.ehr.clients, clinic.ehr.pets]
  columns:
    clinic.bi.profiles.pet_id: [clinic.ehr.pets.pet_id]
    clinic.bi.profiles.blurb: [clinic.ehr.pets.breed]
    clinic.bi.profiles.rating: [clinic.ehr.clients.city]
- id: b4-bigquery-chained-calls-table-argument
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
    clinic.bi.billing: {pet_id: INT64, owed: NUMERIC}
  sql: |
    CREATE TABLE FUNCTION bi.gross(t TABLE<pet_id INT64, charge NUMERIC>) AS (SELECT pet_id, charge * 2 AS g FROM t);
    INSERT bi.billing SELECT pet_id, (g).ABS().ROUND(2) FROM bi.gross(TABLE ehr.exams);
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.charge]
- id: b4-bigquery-struct-union-by-position
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
    clinic.ehr.vitals: {pet_id: INT64, pulse: NUMERIC, breaths: NUMERIC}
  sql: |
    CREATE TABLE bi.t AS SELECT s.a, s.b FROM (SELECT STRUCT(pulse AS a, breaths AS b) s FROM ehr.vitals UNION ALL SELECT STRUCT(charge AS b, tax AS a) FROM ehr.exams)
  tables:
    clinic.bi.t: [clinic.ehr.exams, clinic.ehr.vitals]
  columns:
    clinic.bi.t.a: [clinic.ehr.vitals.pulse, clinic.ehr.exams.charge]
    clinic.bi.t.b: [clinic.ehr.vitals.breaths, clinic.ehr.exams.tax]
- id: b4-bigquery-if-of-structs
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
  sql: |
    CREATE TABLE bi.t AS SELECT r.x, r.y FROM (SELECT IF(pet_id > 0, STRUCT<x NUMERIC, y NUMERIC>(charge, tax), NULL) r FROM ehr.exams)
  tables:
    clinic.bi.t: [clinic.ehr.exams]
  columns:
    clinic.bi.t.x: [clinic.ehr.exams.pet_id, clinic.ehr.exams.charge]
    clinic.bi.t.y: [clinic.ehr.exams.pet_id, clinic.ehr.exams.tax]
- id: b4-bigquery-inout-call-chain
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: INT64, client_id: INT64, breed: STRING, kg: NUMERIC, born: DATE}
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
    clinic.bi.billing: {pet_id: INT64, owed: NUMERIC}
  sql: |
    CREATE PROCEDURE bi.bump(INOUT v NUMERIC) OPTIONS (strict_mode = false) BEGIN SET v = v + (SELECT MAX(tax) FROM ehr.exams); END;
    BEGIN DECLARE x DEFAULT (SELECT MIN(kg) FROM ehr.pets); CALL bi.bump(x); INSERT bi.billing (owed) VALUES (x); END;
  tables:
    clinic.bi.billing: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.bi.billing.owed: [clinic.ehr.exams.tax, clinic.ehr.pets.kg]
- id: b4-bigquery-load-temp-array-variable
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: INT64, surname: STRING, city: STRING}
    clinic.bi.letters: {ref_id: INT64, msg: STRING}
  sql: |
    DECLARE xs ARRAY<STRUCT<i INT64, m STRING>>;
    LOAD DATA OVERWRITE TEMP TABLE ld (k INT64) FROM FILES (format = 'CSV', uris = ['gs://b/*']);
    SET xs = ARRAY(SELECT AS STRUCT client_id, surname FROM ehr.clients JOIN ld ON k = client_id);
    INSERT bi.letters SELECT i, m FROM UNNEST(xs);
  tables:
    clinic.bi.letters: [clinic.ehr.clients]
  columns:
    clinic.bi.letters.ref_id: [clinic.ehr.clients.client_id]
    clinic.bi.letters.msg: [clinic.ehr.clients.surname]
- id: b4-bigquery-pipe-with-group-and-order
  dialect: bigquery
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: INT64, client_id: INT64, breed: STRING, kg: NUMERIC, born: DATE}
    clinic.ehr.exams: {exam_id: INT64, pet_id: INT64, seen: TIMESTAMP, charge: NUMERIC, tax: NUMERIC}
  sql: |
    CREATE TABLE bi.t AS FROM ehr.exams |> WITH p AS (SELECT pet_id, breed FROM ehr.pets) |> LEFT JOIN p USING (pet_id) |> UNPIVOT (amt FOR part IN (charge, tax)) |> AGGREGATE SUM(amt) AS s DESC GROUP AND ORDER BY breed, part |> LIMIT 5
  tables:
    clinic.bi.t: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.bi.t.breed: [clinic.ehr.pets.breed]
    clinic.bi.t.s: [clinic.ehr.exams.charge, clinic.ehr.exams.tax]
- id: b4-clickhouse-everyday-funnel
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.exams: {exam_id: UInt64, pet_id: UInt64, seen: DateTime, charge: Float64, tax: Float64}
  sql: |
    CREATE TABLE t ENGINE = SummingMergeTree PRIMARY KEY pet_id ORDER BY pet_id AS SELECT pet_id, windowFunnel(3600)(seen, charge > 0, tax > 0) AS lvl, toStartOfInterval(max(seen), INTERVAL 5 minute) AS b FROM ehr.exams GROUP BY ALL COMMENT 'x'
  tables:
    bi.t: [ehr.exams]
  columns:
    bi.t.pet_id: [ehr.exams.pet_id]
    bi.t.lvl: [ehr.exams.seen, ehr.exams.charge, ehr.exams.tax]
    bi.t.b: [ehr.exams.seen]
- id: b4-clickhouse-everyday-semi
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.pets: {pet_id: UInt64, client_id: UInt64, breed: String, kg: Float64, born: Date}
    ehr.clients: {client_id: UInt64, surname: String, city: String}
    bi.letters: {ref_id: UInt64, msg: String}
  sql: |
    INSERT INTO letters SELECT DISTINCT ON (city) client_id, lowerUTF8(surname) FROM ehr.clients AS c FINAL SEMI LEFT JOIN ehr.pets AS p USING client_id WHERE city GLOBAL NOT IN ('x') FORMAT Native
  tables:
    bi.letters: [ehr.clients, ehr.pets]
  columns:
    bi.letters.ref_id: [ehr.clients.client_id]
    bi.letters.msg: [ehr.clients.surname]
- id: b4-clickhouse-modify-query-in-script
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.exams: {exam_id: UInt64, pet_id: UInt64, seen: DateTime, charge: Float64, tax: Float64}
    bi.billing: {pet_id: UInt64, owed: Float64}
  sql: |
    CREATE MATERIALIZED VIEW mv TO billing (`pet_id` UInt64, `owed` Float64) AS SELECT pet_id, charge AS owed FROM ehr.exams;
    ALTER TABLE mv MODIFY QUERY SELECT charge + tax AS owed, pet_id FROM ehr.exams;
  tables:
    bi.billing: [ehr.exams]
  columns:
    bi.billing.pet_id: [ehr.exams.pet_id]
    bi.billing.owed: [ehr.exams.charge, ehr.exams.tax]
- id: b4-clickhouse-named-tuple-cast-star
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.vitals: {pet_id: UInt64, pulse: Float64, breaths: Float64}
  sql: |
    CREATE VIEW v AS SELECT t.a AS x, t.b AS y FROM (SELECT CAST((pulse, breaths), 'Tuple(a Float64, b Float64)') AS t FROM ehr.vitals)
  tables:
    bi.v: [ehr.vitals]
  columns:
    bi.v.x: [ehr.vitals.pulse]
    bi.v.y: [ehr.vitals.breaths]
- id: b4-clickhouse-apply-lambda-except-regex
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.exams: {exam_id: UInt64, pet_id: UInt64, seen: DateTime, charge: Float64, tax: Float64}
    bi.billing: {pet_id: UInt64, owed: Float64}
  sql: |
    INSERT INTO billing SELECT * EXCEPT ('^(exam|se|ta)') APPLY (x -> x + 1) APPLY toString FROM ehr.exams
  tables:
    bi.billing: [ehr.exams]
  columns:
    bi.billing.pet_id: [ehr.exams.pet_id]
    bi.billing.owed: [ehr.exams.charge]
- id: b4-clickhouse-interpolate-array-join-unaliased
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.pets: {pet_id: UInt64, client_id: UInt64, breed: String, kg: Float64, born: Date}
    bi.profiles: {pet_id: UInt64, blurb: String, rating: Float64}
  sql: |
    INSERT INTO profiles SELECT pet_id, bs, w FROM (SELECT pet_id, splitByChar(',', breed) AS bs, kg AS w FROM ehr.pets) ARRAY JOIN bs ORDER BY pet_id WITH FILL FROM 1 TO 9 INTERPOLATE (w AS w + 1)
  tables:
    bi.profiles: [ehr.pets]
  columns:
    bi.profiles.pet_id: [ehr.pets.pet_id]
    bi.profiles.blurb: [ehr.pets.breed]
    bi.profiles.rating: [ehr.pets.kg]
- id: b4-clickhouse-parallel-with
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.pets: {pet_id: UInt64, client_id: UInt64, breed: String, kg: Float64, born: Date}
    ehr.exams: {exam_id: UInt64, pet_id: UInt64, seen: DateTime, charge: Float64, tax: Float64}
  sql: |
    CREATE TABLE a ENGINE = Log AS SELECT kg FROM ehr.pets PARALLEL WITH CREATE TABLE b ENGINE = Log AS SELECT tax FROM ehr.exams
  tables:
    bi.a: [ehr.pets]
    bi.b: [ehr.exams]
  columns:
    bi.a.kg: [ehr.pets.kg]
    bi.b.tax: [ehr.exams.tax]
- id: b4-clickhouse-exchange-work-table-dict-tuple
  dialect: clickhouse
  schema: bi
  catalog:
    ehr.pets: {pet_id: UInt64, client_id: UInt64, breed: String, kg: Float64, born: Date}
    ehr.clients: {client_id: UInt64, surname: String, city: String}
    bi.letters: {ref_id: UInt64, msg: String}
  sql: |
    CREATE TABLE letters__dbt_tmp AS letters;
    INSERT INTO letters__dbt_tmp ("ref_id", "msg") SELECT pet_id, arrayStringConcat([dictGetOrNull('ehr.clients', 'city', client_id), breed]) FROM ehr.pets;
    EXCHANGE TABLES letters__dbt_tmp AND letters ON CLUSTER c; DROP TABLE IF EXISTS letters__dbt_tmp ON CLUSTER c NO DELAY;
  tables:
    bi.letters: [ehr.clients, ehr.pets]
  columns:
    bi.letters.ref_id: [ehr.pets.pet_id]
    bi.letters.msg: [ehr.clients.city, ehr.pets.client_id, ehr.pets.breed]
- id: b4-databricks-everyday-window
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
  sql: |
    CREATE TABLE IF NOT EXISTS t LOCATION 's3://b/t' AS SELECT window.start AS ws, sum(charge) c, first(tax, true) f FROM ehr.exams GROUP BY window(seen, '1 hour')
  tables:
    clinic.bi.t: [clinic.ehr.exams]
  columns:
    clinic.bi.t.ws: [clinic.ehr.exams.seen]
    clinic.bi.t.c: [clinic.ehr.exams.charge]
    clinic.bi.t.f: [clinic.ehr.exams.tax]
- id: b4-databricks-everyday-update
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: string, kg: 'decimal(18,2)', born: date}
    clinic.ehr.vitals: {pet_id: bigint, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
    clinic.bi.profiles: {pet_id: bigint, blurb: string, rating: 'decimal(18,2)'}
  sql: |
    UPDATE profiles AS p SET p.rating = (SELECT avg(kg) FROM ehr.pets x WHERE x.pet_id = p.pet_id), blurb = DEFAULT WHERE EXISTS (SELECT 1 FROM ehr.vitals v WHERE v.pet_id = p.pet_id AND pulse div 2 == 1)
  tables:
    clinic.bi.profiles: [clinic.ehr.pets, clinic.ehr.vitals]
  columns:
    clinic.bi.profiles.rating: [clinic.ehr.pets.kg]
- id: b4-databricks-replace-using
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.bi.billing: {pet_id: bigint, owed: 'decimal(18,2)'}
  sql: |
    INSERT INTO billing REPLACE USING (pet_id) SELECT pet_id, charge FROM ehr.exams WITH ('fetchSize' = '5')
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.charge]
- id: b4-databricks-arrays-zip
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.vitals: {pet_id: bigint, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
  sql: |
    CREATE TABLE t AS WITH a AS (SELECT collect_list(pulse) ps, collect_list(breaths) bs FROM ehr.vitals) SELECT z.ps AS p, z.bs AS b FROM a LATERAL VIEW explode(arrays_zip(ps, bs)) AS z
  tables:
    clinic.bi.t: [clinic.ehr.vitals]
  columns:
    clinic.bi.t.p: [clinic.ehr.vitals.pulse]
    clinic.bi.t.b: [clinic.ehr.vitals.breaths]
- id: b4-databricks-variant-explode-identifier-column
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.feeds: {id: bigint, doc: variant}
  sql: |
    CREATE VIEW IDENTIFIER('bi.' || 'v') AS SELECT IDENTIFIER('id') AS i, e.key, e.value:a[*].b AS b FROM ehr.feeds, LATERAL variant_explode(doc) e
  tables:
    clinic.bi.v: [clinic.ehr.feeds]
  columns:
    clinic.bi.v.i: [clinic.ehr.feeds.id]
    clinic.bi.v.key: [clinic.ehr.feeds.doc]
    clinic.bi.v.b: [clinic.ehr.feeds.doc]
- id: b4-databricks-sql-udf-execute-named
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: string, kg: 'decimal(18,2)', born: date}
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.bi.billing: {pet_id: bigint, owed: 'decimal(18,2)'}
  sql: |
    CREATE TEMPORARY FUNCTION lim() RETURNS DECIMAL(18,2) RETURN SELECT max(kg) FROM ehr.pets;
    EXECUTE IMMEDIATE 'INSERT INTO billing SELECT pet_id, least(tax, lim()) * :f FROM IDENTIFIER(:t)' USING 2 AS f, 'ehr.exams' AS t;
  tables:
    clinic.bi.billing: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.tax, clinic.ehr.pets.kg]
- id: b4-databricks-from-first-lateral-view-cte
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: bigint, surname: string, city: string}
    clinic.bi.profiles: {pet_id: bigint, blurb: string, rating: 'decimal(18,2)'}
    clinic.bi.letters: {ref_id: bigint, msg: string}
  sql: |
    WITH c AS (SELECT * FROM ehr.clients) FROM c
    INSERT OVERWRITE TABLE letters SELECT client_id, w LATERAL VIEW explode(split(city, ' ')) q AS w WHERE w <> ''
    INSERT INTO profiles (blurb) SELECT max(surname)
  tables:
    clinic.bi.letters: [clinic.ehr.clients]
    clinic.bi.profiles: [clinic.ehr.clients]
  columns:
    clinic.bi.letters.ref_id: [clinic.ehr.clients.client_id]
    clinic.bi.letters.msg: [clinic.ehr.clients.city]
    clinic.bi.profiles.blurb: [clinic.ehr.clients.surname]
- id: b4-databricks-struct-star-nested-except
  dialect: databricks
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.vitals: {pet_id: bigint, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
  sql: |
    CREATE TABLE t AS SELECT s.pulse AS p, to_json(s) AS j FROM (SELECT * EXCEPT (s.breaths) FROM (SELECT struct(*) AS s FROM ehr.vitals))
  tables:
    clinic.bi.t: [clinic.ehr.vitals]
  columns:
    clinic.bi.t.p: [clinic.ehr.vitals.pulse]
    clinic.bi.t.j: [clinic.ehr.vitals.pet_id, clinic.ehr.vitals.pulse]
- id: b4-mssql-everyday-ties
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.pets: {pet_id: int, client_id: int, breed: nvarchar(200), kg: 'decimal(18,2)', born: date}
    clinic.ehr.clients: {client_id: int, surname: nvarchar(200), city: nvarchar(200)}
  sql: |
    SELECT TOP 3 WITH TIES 'who' = surname, DATEDIFF(yy, born, GETDATE()) 'age', CHECKSUM(breed, kg) h INTO dbo.t FROM ehr.clients c JOIN ehr.pets p ON p.client_id = c.client_id ORDER BY kg
  tables:
    clinic.dbo.t: [clinic.ehr.clients, clinic.ehr.pets]
  columns:
    clinic.dbo.t.who: [clinic.ehr.clients.surname]
    clinic.dbo.t.age: [clinic.ehr.pets.born]
    clinic.dbo.t.h: [clinic.ehr.pets.breed, clinic.ehr.pets.kg]
- id: b4-mssql-everyday-merge-values
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.exams: {exam_id: int, pet_id: int, seen: datetime2, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.dbo.billing: {pet_id: int, owed: 'decimal(18,2)'}
  sql: |
    MERGE TOP (10) INTO dbo.billing AS t USING (SELECT pet_id, SUM(charge) FROM ehr.exams GROUP BY pet_id) AS s (id, c) ON t.pet_id = s.id WHEN MATCHED THEN UPDATE SET owed += c WHEN NOT MATCHED BY TARGET THEN INSERT VALUES (id, c) OPTION (RECOMPILE);
  tables:
    clinic.dbo.billing: [clinic.ehr.exams]
  columns:
    clinic.dbo.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.dbo.billing.owed: [clinic.ehr.exams.charge]
- id: b4-mssql-quirky-update
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.exams: {exam_id: int, pet_id: int, seen: datetime2, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.dbo.billing: {pet_id: int, owed: 'decimal(18,2)'}
  sql: |
    DECLARE @r decimal(18,2) = 0
    UPDATE b SET @r = owed = @r + e.charge FROM billing b JOIN ehr.exams e ON e.pet_id = b.pet_id
  tables:
    clinic.dbo.billing: [clinic.ehr.exams]
  columns:
    clinic.dbo.billing.owed: [clinic.ehr.exams.charge]
- id: b4-mssql-insert-exec-procedure
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.clients: {client_id: int, surname: nvarchar(200), city: nvarchar(200)}
    clinic.dbo.letters: {ref_id: int, msg: nvarchar(200)}
  sql: |
    CREATE PROC dbo.lister AS SET NOCOUNT ON SELECT client_id, surname FROM ehr.clients
    GO
    INSERT INTO letters EXEC dbo.lister
  tables:
    clinic.dbo.letters: [clinic.ehr.clients]
  columns:
    clinic.dbo.letters.ref_id: [clinic.ehr.clients.client_id]
    clinic.dbo.letters.msg: [clinic.ehr.clients.surname]
- id: b4-mssql-double-unpivot-nested-join
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.pets: {pet_id: int, client_id: int, breed: nvarchar(200), kg: 'decimal(18,2)', born: date}
    clinic.ehr.clients: {client_id: int, surname: nvarchar(200), city: nvarchar(200)}
    clinic.ehr.vitals: {pet_id: int, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
  sql: |
    SELECT id, val INTO dbo.t FROM (SELECT v.pet_id id, pulse, breaths, kg FROM ehr.vitals v LEFT JOIN ehr.pets p JOIN ehr.clients c ON c.client_id = p.client_id ON p.pet_id = v.pet_id) x UNPIVOT (a FOR n IN (pulse, breaths)) u UNPIVOT (val FOR m IN (a, kg)) w
  tables:
    clinic.dbo.t: [clinic.ehr.clients, clinic.ehr.pets, clinic.ehr.vitals]
  columns:
    clinic.dbo.t.id: [clinic.ehr.vitals.pet_id]
    clinic.dbo.t.val: [clinic.ehr.vitals.pulse, clinic.ehr.vitals.breaths, clinic.ehr.pets.kg]
- id: b4-mssql-multi-statement-function
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.pets: {pet_id: int, client_id: int, breed: nvarchar(200), kg: 'decimal(18,2)', born: date}
    clinic.ehr.exams: {exam_id: int, pet_id: int, seen: datetime2, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.dbo.billing: {pet_id: int, owed: 'decimal(18,2)'}
  sql: |
    CREATE FUNCTION dbo.f() RETURNS @r TABLE (i int, v money) AS BEGIN INSERT @r SELECT pet_id, NULL FROM ehr.pets UPDATE r SET v = tax FROM @r r JOIN ehr.exams e ON e.pet_id = r.i RETURN END
    GO
    WITH c AS (SELECT owed, pet_id FROM billing) INSERT c SELECT v, i FROM dbo.f()
  tables:
    clinic.dbo.billing: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.dbo.billing.pet_id: [clinic.ehr.pets.pet_id]
    clinic.dbo.billing.owed: [clinic.ehr.exams.tax]
- id: b4-mssql-openxml-handle
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.dbo.letters: {ref_id: int, msg: nvarchar(200)}
    clinic.ehr.feeds: {id: int, doc: xml}
  sql: |
    DECLARE @h int, @x xml = (SELECT TOP 1 doc FROM ehr.feeds)
    EXEC sp_xml_preparedocument @h OUTPUT, @x
    INSERT letters SELECT i, m FROM OPENXML(@h, '/r/c', 1) WITH (i int '@i', m nvarchar(50) '@m')
    EXEC sp_xml_removedocument @h
  tables:
    clinic.dbo.letters: [clinic.ehr.feeds]
  columns:
    clinic.dbo.letters.ref_id: [clinic.ehr.feeds.doc]
    clinic.dbo.letters.msg: [clinic.ehr.feeds.doc]
- id: b4-mssql-prepexec-trace
  dialect: mssql
  database: clinic
  schema: dbo
  catalog:
    clinic.ehr.exams: {exam_id: int, pet_id: int, seen: datetime2, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    clinic.dbo.billing: {pet_id: int, owed: 'decimal(18,2)'}
  sql: |
    declare @p1 int
    set @p1=-1
    exec sp_prepexec @p1 output,N'@P0 int',N'INSERT INTO [dbo].[billing] SELECT NEXT VALUE FOR dbo.sq OVER (ORDER BY (SELECT 1)), {fn ABS(tax)} FROM [ehr].[exams] WHERE exam_id !< @P0',7
    select @p1
  tables:
    clinic.dbo.billing: [clinic.ehr.exams]
  columns:
    clinic.dbo.billing.owed: [clinic.ehr.exams.tax]
- id: b4-mysql-everyday-group-concat
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
    bi.letters: {ref_id: bigint, msg: varchar(200)}
  sql: |
    INSERT INTO letters SELECT HIGH_PRIORITY DISTINCTROW client_id, SUBSTRING_INDEX(GROUP_CONCAT(DISTINCT breed, kg ORDER BY born DESC SEPARATOR '|'), '|', 1) FROM ehr.pets GROUP BY 1
  tables:
    bi.letters: [ehr.pets]
  columns:
    bi.letters.ref_id: [ehr.pets.client_id]
    bi.letters.msg: [ehr.pets.breed, ehr.pets.kg, ehr.pets.born]
- id: b4-mysql-everyday-intervals
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
  sql: |
    CREATE OR REPLACE SQL SECURITY INVOKER VIEW v AS SELECT born + INTERVAL kg DAY AS due, EXTRACT(YEAR_MONTH FROM born) ym, CAST(kg AS UNSIGNED INTEGER) k, breed SOUNDS LIKE 'x' AS s FROM ehr.pets WHERE kg > 1 && !(pet_id XOR 1)
  tables:
    bi.v: [ehr.pets]
  columns:
    bi.v.due: [ehr.pets.born, ehr.pets.kg]
    bi.v.ym: [ehr.pets.born]
    bi.v.k: [ehr.pets.kg]
    bi.v.s: [ehr.pets.breed]
- id: b4-mysql-member-of-update
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
    ehr.vitals: {pet_id: bigint, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
    bi.profiles: {pet_id: bigint, blurb: varchar(200), rating: 'decimal(18,2)'}
  sql: |
    UPDATE profiles SET rating = (SELECT MAX(kg) FROM ehr.pets), blurb = 'n/a' WHERE pet_id MEMBER OF ((SELECT JSON_ARRAYAGG(pet_id) FROM ehr.vitals))
  tables:
    bi.profiles: [ehr.pets, ehr.vitals]
  columns:
    bi.profiles.rating: [ehr.pets.kg]
- id: b4-mysql-temp-change-column
  dialect: mysql
  schema: bi
  catalog:
    ehr.exams: {exam_id: bigint, pet_id: bigint, seen: datetime, charge: 'decimal(18,2)', tax: 'decimal(18,2)'}
    bi.billing: {pet_id: bigint, owed: 'decimal(18,2)'}
  sql: |
    CREATE TEMPORARY TABLE w (KEY (pet_id)) SELECT pet_id, charge, tax FROM ehr.exams;
    ALTER TABLE w CHANGE COLUMN tax vat DECIMAL(9,2) AFTER pet_id, DROP charge;
    INSERT billing SELECT * FROM w;
  tables:
    bi.billing: [ehr.exams]
  columns:
    bi.billing.pet_id: [ehr.exams.pet_id]
    bi.billing.owed: [ehr.exams.tax]
- id: b4-mysql-concat-constant-prepare-using
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
    ehr.vitals: {pet_id: bigint, pulse: 'decimal(18,2)', breaths: 'decimal(18,2)'}
    bi.billing: {pet_id: bigint, owed: 'decimal(18,2)'}
  sql: |
    SELECT MAX(pulse) INTO @p FROM ehr.vitals; SET @t = 'ehr.pets';
    SET @s = CONCAT('INSERT INTO billing ', 'SELECT pet_id, ? FROM ehr.pets');
    PREPARE s FROM @s; EXECUTE s USING @p;
  tables:
    bi.billing: [ehr.pets, ehr.vitals]
  columns:
    bi.billing.pet_id: [ehr.pets.pet_id]
    bi.billing.owed: [ehr.vitals.pulse]
- id: b4-mysql-nested-blocks-two-cursors
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
    ehr.clients: {client_id: bigint, surname: varchar(200), city: varchar(200)}
    bi.profiles: {pet_id: bigint, blurb: varchar(200), rating: 'decimal(18,2)'}
    bi.letters: {ref_id: bigint, msg: varchar(200)}
  sql: |
    CREATE PROCEDURE p() MODIFIES SQL DATA COMMENT 'begin; end' o: BEGIN DECLARE i, j INT; DECLARE v TEXT CHARSET utf8mb4; DECLARE c CURSOR FOR SELECT client_id, city FROM ehr.clients; OPEN c; FETCH NEXT FROM c INTO i, v;
     n: BEGIN DECLARE v TEXT; DECLARE c CURSOR FOR SELECT pet_id, breed FROM ehr.pets; OPEN c; FETCH c INTO j, v; INSERT INTO profiles (pet_id, blurb) VALUES (j, v); END n;
     INSERT INTO letters VALUES (i, IF(i > 0, v, REPEAT('-', 3))); END o
  tables:
    bi.profiles: [ehr.pets]
    bi.letters: [ehr.clients]
  columns:
    bi.profiles.pet_id: [ehr.pets.pet_id]
    bi.profiles.blurb: [ehr.pets.breed]
    bi.letters.ref_id: [ehr.clients.client_id]
    bi.letters.msg: [ehr.clients.client_id, ehr.clients.city]
- id: b4-mysql-digit-names-digest
  dialect: mysql
  schema: bi
  catalog:
    bi.billing: {pet_id: bigint, owed: 'decimal(18,2)'}
    ehr.2024_log: {1st_id: bigint, $amt: 'decimal(18,2)'}
  sql: |
    INSERT INTO `billing` ( `pet_id` , `owed` ) SELECT 1st_id , l.$amt FROM ehr.2024_log l WHERE 1st_id IN (...) LIMIT ?
  tables:
    bi.billing: [ehr.2024_log]
  columns:
    bi.billing.pet_id: [ehr.2024_log.1st_id]
    bi.billing.owed: [ehr.2024_log.$amt]
- id: b4-mysql-upsert-derived-union
  dialect: mysql
  schema: bi
  catalog:
    ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'decimal(18,2)', born: date}
    ehr.clients: {client_id: bigint, surname: varchar(200), city: varchar(200)}
    bi.profiles: {pet_id: bigint, blurb: varchar(200), rating: 'decimal(18,2)'}
  sql: |
    INSERT INTO profiles (pet_id) SELECT i FROM (SELECT pet_id, breed, kg FROM ehr.pets UNION ALL TABLE ehr.clients) AS d (i, b, k) ON DUPLICATE KEY UPDATE profiles.blurb := b, rating = DEFAULT(rating)
  tables:
    bi.profiles: [ehr.clients, ehr.pets]
  columns:
    bi.profiles.pet_id: [ehr.pets.pet_id, ehr.clients.client_id]
    bi.profiles.blurb: [ehr.pets.breed, ehr.clients.surname]
- id: b4-oracle-everyday-merge
  dialect: oracle
  schema: BI
  catalog:
    EHR.EXAMS: {EXAM_ID: NUMBER, PET_ID: NUMBER, SEEN: TIMESTAMP, CHARGE: 'NUMBER(18,2)', TAX: 'NUMBER(18,2)'}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    MERGE /*+ PARALLEL(b 4) */ INTO billing b USING ehr.exams e ON (b.pet_id = e.pet_id AND e.seen > DATE '2024-01-01') WHEN NOT MATCHED THEN INSERT VALUES (e.pet_id, ROUND(e.charge, 2)) WHEN MATCHED THEN UPDATE SET owed = NVL(owed, 0) + e.tax
  tables:
    BI.BILLING: [EHR.EXAMS]
  columns:
    BI.BILLING.PET_ID: [EHR.EXAMS.PET_ID]
    BI.BILLING.OWED: [EHR.EXAMS.CHARGE, EHR.EXAMS.TAX]
- id: b4-oracle-everyday-mview
  dialect: oracle
  schema: BI
  catalog:
    EHR.EXAMS: {EXAM_ID: NUMBER, PET_ID: NUMBER, SEEN: TIMESTAMP, CHARGE: 'NUMBER(18,2)', TAX: 'NUMBER(18,2)'}
  sql: |
    CREATE MATERIALIZED VIEW mv ("ID", "D") ORGANIZATION HEAP NOCOMPRESS LOGGING USING INDEX REFRESH FORCE START WITH SYSDATE NEXT SYSDATE + 1 WITH ROWID USING DEFAULT LOCAL ROLLBACK SEGMENT ENABLE QUERY REWRITE AS SELECT pet_id, (SYSTIMESTAMP - seen) DAY(5) TO SECOND FROM ehr.exams WHERE tax ^= 0
  tables:
    BI.MV: [EHR.EXAMS]
  columns:
    BI.MV.ID: [EHR.EXAMS.PET_ID]
    BI.MV.D: [EHR.EXAMS.SEEN]
- id: b4-oracle-pipelined-function
  dialect: oracle
  schema: BI
  catalog:
    EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR2(200), KG: 'NUMBER(18,2)', BORN: DATE}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    CREATE FUNCTION f RETURN sys.odcinumberlist PIPELINED IS BEGIN FOR r IN (SELECT pet_id, kg FROM ehr.pets) LOOP PIPE ROW (r.pet_id); END LOOP; RETURN; END;
    /
    INSERT INTO billing (pet_id) SELECT t.COLUMN_VALUE FROM TABLE(f()) t;
  tables:
    BI.BILLING: [EHR.PETS]
  columns:
    BI.BILLING.PET_ID: [EHR.PETS.PET_ID]
- id: b4-oracle-dynamic-bulk-forall-merge
  dialect: oracle
  schema: BI
  catalog:
    EHR.VITALS: {PET_ID: NUMBER, PULSE: 'NUMBER(18,2)', BREATHS: 'NUMBER(18,2)'}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    DECLARE TYPE r_t IS RECORD (i NUMBER, v NUMBER); TYPE t_t IS TABLE OF r_t; l t_t; BEGIN
     EXECUTE IMMEDIATE 'SELECT pet_id, pulse FROM ehr.vitals' BULK COLLECT INTO l;
     FORALL k IN INDICES OF l MERGE INTO billing b USING (SELECT l(k).i i, l(k).v v FROM dual) s ON (b.pet_id = s.i) WHEN MATCHED THEN UPDATE SET owed = s.v; END;
  tables:
    BI.BILLING: [EHR.VITALS]
  columns:
    BI.BILLING.OWED: [EHR.VITALS.PULSE]
- id: b4-oracle-parameter-cursor-current-of
  dialect: oracle
  schema: BI
  catalog:
    EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR2(200), KG: 'NUMBER(18,2)', BORN: DATE}
    EHR.EXAMS: {EXAM_ID: NUMBER, PET_ID: NUMBER, SEEN: TIMESTAMP, CHARGE: 'NUMBER(18,2)', TAX: 'NUMBER(18,2)'}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    <<m>> DECLARE CURSOR c (f NUMBER) IS SELECT charge * f AS amt FROM ehr.exams; CURSOR u IS SELECT * FROM billing FOR UPDATE OF owed NOWAIT; k NUMBER; BEGIN
     SELECT MAX(kg) INTO m.k FROM ehr.pets;
     FOR b IN u LOOP FOR r IN c(k) LOOP CONTINUE WHEN r.amt IS NULL; UPDATE billing SET owed = r.amt WHERE CURRENT OF u; END LOOP; END LOOP; END m;
  tables:
    BI.BILLING: [EHR.EXAMS, EHR.PETS]
  columns:
    BI.BILLING.OWED: [EHR.EXAMS.CHARGE, EHR.PETS.KG]
- id: b4-oracle-insert-first-log-errors-with
  dialect: oracle
  schema: BI
  catalog:
    EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR2(200), KG: 'NUMBER(18,2)', BORN: DATE}
    EHR.CLIENTS: {CLIENT_ID: NUMBER, SURNAME: VARCHAR2(200), CITY: VARCHAR2(200)}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
    BI.LETTERS: {REF_ID: NUMBER, MSG: VARCHAR2(200)}
  sql: |
    INSERT FIRST WHEN kg > 9 THEN INTO billing VALUES (pet_id, kg) LOG ERRORS ('a') REJECT LIMIT 5 WHEN 1 = 1 THEN INTO letters (ref_id, msg) VALUES (sq.NEXTVAL, nm)
    WITH c AS (SELECT client_id, surname nm FROM ehr.clients) SELECT p.pet_id, p.kg, x.nm FROM ehr.pets p OUTER APPLY (SELECT nm FROM c WHERE c.client_id = p.client_id) x
  tables:
    BI.BILLING: [EHR.CLIENTS, EHR.PETS]
    BI.LETTERS: [EHR.CLIENTS, EHR.PETS]
  columns:
    BI.BILLING.PET_ID: [EHR.PETS.PET_ID]
    BI.BILLING.OWED: [EHR.PETS.KG]
    BI.LETTERS.MSG: [EHR.CLIENTS.SURNAME]
- id: b4-oracle-json-dot-hash-names
  dialect: oracle
  schema: BI
  catalog:
    EHR.FEED#IN: {ID#: NUMBER, DOC: JSON}
  sql: |
    CREATE VIEW v AS SELECT f.id#, f.doc.items[0].price.number() AS p, JSON_OBJECT('a' IS f.id# FORMAT JSON) AS o FROM ehr.feed#in f WHERE f.doc IS JSON
  tables:
    BI.V: [EHR.FEED#IN]
  columns:
    BI.V.ID#: [EHR.FEED#IN.ID#]
    BI.V.P: [EHR.FEED#IN.DOC]
    BI.V.O: [EHR.FEED#IN.ID#]
- id: b4-oracle-exchange-work-table
  dialect: oracle
  schema: BI
  catalog:
    EHR.EXAMS: {EXAM_ID: NUMBER, PET_ID: NUMBER, SEEN: TIMESTAMP, CHARGE: 'NUMBER(18,2)', TAX: 'NUMBER(18,2)'}
    BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE x FOR EXCHANGE WITH TABLE billing; INSERT /*+ APPEND */ INTO x SELECT pet_id, tax FROM ehr.exams;
    ALTER TABLE billing EXCHANGE PARTITION FOR (5) WITH TABLE x INCLUDING INDEXES WITHOUT VALIDATION UPDATE GLOBAL INDEXES; DROP TABLE x PURGE;
  tables:
    BI.BILLING: [EHR.EXAMS]
  columns:
    BI.BILLING.PET_ID: [EHR.EXAMS.PET_ID]
    BI.BILLING.OWED: [EHR.EXAMS.TAX]
- id: b4-postgres-everyday-operators
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: bigint, surname: text, city: text}
  sql: |
    CREATE TABLE t WITH (fillfactor = 70) AS SELECT client_id, to_tsvector('english', surname) @@ plainto_tsquery(city) AS hit, trim(BOTH ' ' FROM city) AS c, surname::jsonb #>> '{a,b}' AS j FROM ehr.clients WHERE client_id BETWEEN SYMMETRIC 9 AND 1 FOR UPDATE SKIP LOCKED
  tables:
    clinic.bi.t: [clinic.ehr.clients]
  columns:
    clinic.bi.t.client_id: [clinic.ehr.clients.client_id]
    clinic.bi.t.hit: [clinic.ehr.clients.surname, clinic.ehr.clients.city]
    clinic.bi.t.c: [clinic.ehr.clients.city]
    clinic.bi.t.j: [clinic.ehr.clients.surname]
- id: b4-postgres-everyday-materialized-cte
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: text, kg: numeric, born: date}
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: numeric, tax: numeric}
    clinic.bi.profiles: {pet_id: bigint, blurb: text, rating: numeric}
  sql: |
    INSERT INTO profiles WITH m AS NOT MATERIALIZED (SELECT pet_id, mode() WITHIN GROUP (ORDER BY charge) c FROM ehr.exams GROUP BY DISTINCT ROLLUP (pet_id)) SELECT p.pet_id, (array_agg(breed ORDER BY born))[1], max(c) FROM m JOIN ehr.pets p ON p.pet_id = m.pet_id GROUP BY 1 ON CONFLICT (pet_id) WHERE rating > 0 DO NOTHING
  tables:
    clinic.bi.profiles: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.bi.profiles.pet_id: [clinic.ehr.pets.pet_id]
    clinic.bi.profiles.blurb: [clinic.ehr.pets.breed, clinic.ehr.pets.born]
    clinic.bi.profiles.rating: [clinic.ehr.exams.charge]
- id: b4-postgres-create-as-execute
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: text, kg: numeric, born: date}
  sql: |
    PREPARE q (numeric) AS SELECT pet_id, kg * $1 AS w FROM ehr.pets; CREATE TABLE t AS EXECUTE q (2);
  tables:
    clinic.bi.t: [clinic.ehr.pets]
  columns:
    clinic.bi.t.pet_id: [clinic.ehr.pets.pet_id]
    clinic.bi.t.w: [clinic.ehr.pets.kg]
- id: b4-postgres-return-query-function
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: text, kg: numeric, born: date}
    clinic.ehr.clients: {client_id: bigint, surname: text, city: text}
    clinic.bi.letters: {ref_id: bigint, msg: text}
  sql: |
    CREATE FUNCTION f(lo int DEFAULT 0) RETURNS TABLE (i bigint, m text) AS $$ #variable_conflict use_column
    BEGIN RETURN QUERY SELECT client_id, surname FROM ehr.clients; FOR i, m IN SELECT pet_id, breed FROM ehr.pets LOOP RETURN NEXT; END LOOP; END $$ LANGUAGE plpgsql STABLE;
    INSERT INTO letters SELECT * FROM f(lo => 1);
  tables:
    clinic.bi.letters: [clinic.ehr.clients, clinic.ehr.pets]
  columns:
    clinic.bi.letters.ref_id: [clinic.ehr.clients.client_id, clinic.ehr.pets.pet_id]
    clinic.bi.letters.msg: [clinic.ehr.clients.surname, clinic.ehr.pets.breed]
- id: b4-postgres-merge-returning-cte
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: numeric, tax: numeric}
    clinic.bi.billing: {pet_id: bigint, owed: numeric}
    clinic.bi.profiles: {pet_id: bigint, blurb: text, rating: numeric}
  sql: |
    WITH m AS (MERGE INTO billing b USING ehr.exams e ON e.pet_id = b.pet_id WHEN MATCHED THEN UPDATE SET owed = e.charge WHEN NOT MATCHED BY SOURCE THEN DELETE RETURNING merge_action() AS act, b.pet_id, e.tax) INSERT INTO profiles SELECT pet_id, act, tax FROM m
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
    clinic.bi.profiles: [clinic.bi.billing, clinic.ehr.exams]
  columns:
    clinic.bi.billing.owed: [clinic.ehr.exams.charge]
    clinic.bi.profiles.pet_id: [clinic.bi.billing.pet_id]
    clinic.bi.profiles.rating: [clinic.ehr.exams.tax]
- id: b4-postgres-psql-script
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: numeric, tax: numeric}
    clinic.bi.billing: {pet_id: bigint, owed: numeric}
  sql: "\\set ON_ERROR_STOP on\nCREATE TEMP TABLE rates (k bigint, r numeric);\nCOPY rates (k, r) FROM stdin;\n1\t0.5\n\\.\nSELECT pg_catalog.set_config('search_path', 'ehr', false);\nINSERT INTO bi.billing SELECT pet_id, charge OPERATOR(pg_catalog.*) r FROM exams JOIN rates ON k = exam_id;\n"
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.charge]
- id: b4-postgres-create-schema-elements
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: text, kg: numeric, born: date}
    clinic.ehr.clients: {client_id: bigint, surname: text, city: text}
  sql: |
    CREATE SCHEMA rpt CREATE VIEW names AS SELECT surname FROM ehr.clients CREATE VIEW weights AS SELECT kg FROM ehr.pets;
  tables:
    clinic.rpt.names: [clinic.ehr.clients]
    clinic.rpt.weights: [clinic.ehr.pets]
  columns:
    clinic.rpt.names.surname: [clinic.ehr.clients.surname]
    clinic.rpt.weights.kg: [clinic.ehr.pets.kg]
- id: b4-postgres-excluded-row-using-alias
  dialect: postgres
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: text, kg: numeric, born: date}
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: numeric, tax: numeric}
    clinic.ehr.vitals: {pet_id: bigint, pulse: numeric, breaths: numeric}
    clinic.bi.profiles: {pet_id: bigint, blurb: text, rating: numeric}
  sql: |
    INSERT INTO profiles (pet_id, rating) SELECT j.pet_id, x FROM ehr.vitals RIGHT JOIN ehr.exams USING (pet_id) AS j, LATERAL unnest(ARRAY[pulse, tax]) x ON CONFLICT (pet_id) DO UPDATE SET (blurb, rating) = (SELECT excluded.rating::text, max(kg) FROM ehr.pets)
  tables:
    clinic.bi.profiles: [clinic.ehr.exams, clinic.ehr.pets, clinic.ehr.vitals]
  columns:
    clinic.bi.profiles.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.profiles.rating: [clinic.ehr.vitals.pulse, clinic.ehr.exams.tax, clinic.ehr.pets.kg]
    clinic.bi.profiles.blurb: [clinic.ehr.vitals.pulse, clinic.ehr.exams.tax]
- id: b4-redshift-everyday-json
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: bigint, surname: varchar(200), city: varchar(200)}
  sql: |
    create table t sortkey auto as select client_id, json_extract_path_text(city, 'a', true) a, nvl2(surname, 1, 0)::bool has from ehr.clients where surname similar to '%a%' limit all
  tables:
    clinic.bi.t: [clinic.ehr.clients]
  columns:
    clinic.bi.t.client_id: [clinic.ehr.clients.client_id]
    clinic.bi.t.a: [clinic.ehr.clients.city]
    clinic.bi.t.has: [clinic.ehr.clients.surname]
- id: b4-redshift-everyday-qualify
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'numeric(18,2)', tax: 'numeric(18,2)'}
    clinic.bi.profiles: {pet_id: bigint, blurb: varchar(200), rating: 'numeric(18,2)'}
  sql: |
    insert into profiles (pet_id, rating) select pet_id, nth_value(charge, 2) ignore nulls over (partition by pet_id order by seen rows between unbounded preceding and unbounded following) from ehr.exams e qualify row_number() over (order by tax) = 1
  tables:
    clinic.bi.profiles: [clinic.ehr.exams]
  columns:
    clinic.bi.profiles.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.profiles.rating: [clinic.ehr.exams.charge, clinic.ehr.exams.pet_id, clinic.ehr.exams.seen]
- id: b4-redshift-append-through-work-table
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'numeric(18,2)', tax: 'numeric(18,2)'}
    clinic.bi.billing: {pet_id: bigint, owed: 'numeric(18,2)'}
  sql: |
    CREATE TABLE stg (owed numeric(18,2), extra int, pet_id bigint); INSERT INTO stg SELECT charge, exam_id, pet_id FROM ehr.exams;
    ALTER TABLE billing APPEND FROM stg IGNOREEXTRA; DROP TABLE stg;
  tables:
    clinic.bi.billing: [clinic.ehr.exams]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.exams.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.exams.charge]
- id: b4-redshift-call-out-temp-table
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'numeric(18,2)', born: date}
    clinic.bi.billing: {pet_id: bigint, owed: 'numeric(18,2)'}
  sql: |
    CREATE PROCEDURE fill() AS $$ BEGIN DROP TABLE IF EXISTS w; CREATE TEMP TABLE w AS SELECT pet_id, kg FROM ehr.pets; END; $$ LANGUAGE plpgsql;
    CALL fill(); INSERT INTO billing SELECT * FROM w;
  tables:
    clinic.bi.billing: [clinic.ehr.pets]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.pets.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.pets.kg]
- id: b4-redshift-truncate-and-reuse
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'numeric(18,2)', born: date}
    clinic.ehr.vitals: {pet_id: bigint, pulse: 'numeric(18,2)', breaths: 'numeric(18,2)'}
    clinic.bi.billing: {pet_id: bigint, owed: 'numeric(18,2)'}
    clinic.bi.profiles: {pet_id: bigint, blurb: varchar(200), rating: 'numeric(18,2)'}
  sql: |
    CREATE TEMP TABLE w (i bigint, v numeric(18,2)); INSERT INTO w SELECT pet_id, kg FROM ehr.pets; INSERT INTO billing SELECT * FROM w;
    TRUNCATE w; INSERT INTO w SELECT pet_id, pulse FROM ehr.vitals; INSERT INTO profiles (pet_id, rating) SELECT * FROM w;
  tables:
    clinic.bi.billing: [clinic.ehr.pets]
    clinic.bi.profiles: [clinic.ehr.vitals]
  columns:
    clinic.bi.billing.pet_id: [clinic.ehr.pets.pet_id]
    clinic.bi.billing.owed: [clinic.ehr.pets.kg]
    clinic.bi.profiles.pet_id: [clinic.ehr.vitals.pet_id]
    clinic.bi.profiles.rating: [clinic.ehr.vitals.pulse]
- id: b4-redshift-identity-skipped-connect-by
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'numeric(18,2)', born: date}
    clinic.bi.letters: {ref_id: bigint, msg: varchar(200)}
  sql: |
    CREATE TEMP TABLE w (sk bigint IDENTITY(0, 1), i bigint, m varchar(99));
    INSERT INTO w (i, m) SELECT client_id, breed FROM ehr.pets START WITH pet_id = 1 CONNECT BY PRIOR pet_id = client_id;
    INSERT INTO letters SELECT sk, m FROM w;
  tables:
    clinic.bi.letters: [clinic.ehr.pets]
  columns:
    clinic.bi.letters.msg: [clinic.ehr.pets.breed]
- id: b4-redshift-bracket-names-outer-plus
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.pets: {pet_id: bigint, client_id: bigint, breed: varchar(200), kg: 'numeric(18,2)', born: date}
    clinic.ehr.exams: {exam_id: bigint, pet_id: bigint, seen: timestamp, charge: 'numeric(18,2)', tax: 'numeric(18,2)'}
  sql: |
    CREATE VIEW v AS SELECT p.breed, @ kg AS mass, |/ charge AS rt FROM ehr.pets p, ehr.exams e WHERE p.pet_id = e.pet_id (+)
  tables:
    clinic.bi.v: [clinic.ehr.exams, clinic.ehr.pets]
  columns:
    clinic.bi.v.breed: [clinic.ehr.pets.breed]
    clinic.bi.v.mass: [clinic.ehr.pets.kg]
    clinic.bi.v.rt: [clinic.ehr.exams.charge]
- id: b4-redshift-quoted-body-exception
  dialect: redshift
  database: clinic
  schema: bi
  catalog:
    clinic.ehr.clients: {client_id: bigint, surname: varchar(200), city: varchar(200)}
    clinic.bi.letters: {ref_id: bigint, msg: varchar(200)}
  sql: |
    CREATE OR REPLACE PROCEDURE p(OUT n int) LANGUAGE plpgsql AS 'DECLARE r ehr.clients%ROWTYPE; BEGIN SELECT * INTO r FROM ehr.clients; IF NOT FOUND THEN RAISE EXCEPTION ''none''; ELSEIF r.client_id > 1 THEN n := 1; END IF;
    EXCEPTION WHEN OTHERS THEN INSERT INTO letters VALUES (r.client_id, SQLERRM || r.city); END;'
  tables:
    clinic.bi.letters: [clinic.ehr.clients]
  columns:
    clinic.bi.letters.ref_id: [clinic.ehr.clients.client_id]
    clinic.bi.letters.msg: [clinic.ehr.clients.city]
- id: b4-snowflake-everyday-agg
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR, KG: 'NUMBER(18,2)', BORN: DATE}
  sql: |
    create table t copy grants as select client_id, array_agg(distinct breed) within group (order by breed) breeds, boolor_agg(kg > 9) big, max(born)::timestamp_ltz(9) b from ehr.pets where breed ilike any ('a%') group by client_id
  tables:
    CLINIC.BI.T: [CLINIC.EHR.PETS]
  columns:
    CLINIC.BI.T.CLIENT_ID: [CLINIC.EHR.PETS.CLIENT_ID]
    CLINIC.BI.T.BREEDS: [CLINIC.EHR.PETS.BREED]
    CLINIC.BI.T.BIG: [CLINIC.EHR.PETS.KG]
    CLINIC.BI.T.B: [CLINIC.EHR.PETS.BORN]
- id: b4-snowflake-everyday-transaction
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR, KG: 'NUMBER(18,2)', BORN: DATE}
    CLINIC.EHR.EXAMS: {EXAM_ID: NUMBER, PET_ID: NUMBER, SEEN: TIMESTAMP_NTZ, CHARGE: 'NUMBER(18,2)', TAX: 'NUMBER(18,2)'}
    CLINIC.BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    begin name tx; delete from billing using ehr.pets p where p.pet_id = billing.pet_id; insert into billing (select pet_id, nvl(charge, 0) + tax from ehr.exams); commit;
  tables:
    CLINIC.BI.BILLING: [CLINIC.EHR.EXAMS]
  columns:
    CLINIC.BI.BILLING.PET_ID: [CLINIC.EHR.EXAMS.PET_ID]
    CLINIC.BI.BILLING.OWED: [CLINIC.EHR.EXAMS.CHARGE, CLINIC.EHR.EXAMS.TAX]
- id: b4-snowflake-pivot-default-names
  dialect: snowflake
  database: CLINIC
  schema: BI
  case_sensitive: true
  catalog:
    CLINIC.EHR.Sales: {PET_ID: NUMBER, QTR: VARCHAR, AMT: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE clinic.bi.t AS SELECT pet_id, "'Q1'" AS "first" FROM ehr."Sales" PIVOT (SUM(amt) FOR qtr IN (ANY ORDER BY qtr))
  tables:
    CLINIC.BI.T: [CLINIC.EHR.Sales]
  columns:
    CLINIC.BI.T.PET_ID: [CLINIC.EHR.Sales.PET_ID]
    CLINIC.BI.T.first: [CLINIC.EHR.Sales.AMT, CLINIC.EHR.Sales.QTR]
- id: b4-snowflake-values-column-names-udtf
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR, KG: 'NUMBER(18,2)', BORN: DATE}
    CLINIC.BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    CREATE FUNCTION heavy(m NUMBER) RETURNS TABLE (id NUMBER, w NUMBER) AS 'SELECT pet_id, kg FROM clinic.ehr.pets WHERE kg > m';
    INSERT INTO billing SELECT h.id, h.w * column2 FROM TABLE(heavy(3)) h, (VALUES (1, 2));
  tables:
    CLINIC.BI.BILLING: [CLINIC.EHR.PETS]
  columns:
    CLINIC.BI.BILLING.PET_ID: [CLINIC.EHR.PETS.PET_ID]
    CLINIC.BI.BILLING.OWED: [CLINIC.EHR.PETS.KG]
- id: b4-snowflake-cursor-using-into
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.CLIENTS: {CLIENT_ID: NUMBER, SURNAME: VARCHAR, CITY: VARCHAR}
    CLINIC.BI.LETTERS: {REF_ID: NUMBER, MSG: VARCHAR}
  sql: |
    DECLARE a NUMBER; b VARCHAR; c CURSOR FOR SELECT client_id, city FROM ehr.clients WHERE client_id > ?; q VARCHAR;
    BEGIN OPEN c USING (a); FETCH c INTO a, b;
     q := 'INSERT INTO letters (msg, ref_id) VALUES (?, ?)';
     LOOP EXECUTE IMMEDIATE :q USING (b, a); BREAK; END LOOP; CLOSE c;
    EXCEPTION WHEN STATEMENT_ERROR OR EXPRESSION_ERROR CONTINUE THEN RETURN OBJECT_CONSTRUCT('e', SQLCODE); END;
  tables:
    CLINIC.BI.LETTERS: [CLINIC.EHR.CLIENTS]
  columns:
    CLINIC.BI.LETTERS.REF_ID: [CLINIC.EHR.CLIENTS.CLIENT_ID]
    CLINIC.BI.LETTERS.MSG: [CLINIC.EHR.CLIENTS.CITY]
- id: b4-snowflake-alert-action
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.VITALS: {PET_ID: NUMBER, PULSE: 'NUMBER(18,2)', BREATHS: 'NUMBER(18,2)'}
    CLINIC.BI.BILLING: {PET_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    CREATE OR REPLACE ALERT al WAREHOUSE = w SCHEDULE = '1 MINUTE' IF (EXISTS (SELECT 1 FROM ehr.vitals WHERE pulse > 200)) THEN INSERT INTO billing SELECT pet_id, pulse FROM ehr.vitals
  tables:
    CLINIC.BI.BILLING: [CLINIC.EHR.VITALS]
  columns:
    CLINIC.BI.BILLING.PET_ID: [CLINIC.EHR.VITALS.PET_ID]
    CLINIC.BI.BILLING.OWED: [CLINIC.EHR.VITALS.PULSE]
- id: b4-snowflake-object-constant-directed
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog:
    CLINIC.EHR.PETS: {PET_ID: NUMBER, CLIENT_ID: NUMBER, BREED: VARCHAR, KG: 'NUMBER(18,2)', BORN: DATE}
    CLINIC.EHR.CLIENTS: {CLIENT_ID: NUMBER, SURNAME: VARCHAR, CITY: VARCHAR}
  sql: |
    CREATE VIEW v AS SELECT {'b': p.breed, 'w': [p.kg, **[1, 2]]} AS o, {c.* EXCLUDE client_id} AS who FROM ehr.pets p INNER DIRECTED JOIN ehr.clients c ON c.client_id = p.client_id
  tables:
    CLINIC.BI.V: [CLINIC.EHR.CLIENTS, CLINIC.EHR.PETS]
  columns:
    CLINIC.BI.V.O: [CLINIC.EHR.PETS.BREED, CLINIC.EHR.PETS.KG]
    CLINIC.BI.V.WHO: [CLINIC.EHR.CLIENTS.SURNAME, CLINIC.EHR.CLIENTS.CITY]
- id: b4-snowflake-flatten-alias-list-unknown
  dialect: snowflake
  database: CLINIC
  schema: BI
  catalog: {}
  sql: |
    USE DATABASE lake;
    CREATE TABLE o AS SELECT k, val:id::int id, hdr FROM public.blobs, TABLE(FLATTEN(PARSE_JSON(payload), RECURSIVE => TRUE)) AS f (sq, k, pth, ix, val, ths);
  tables:
    LAKE.PUBLIC.O: [LAKE.PUBLIC.BLOBS]
  columns:
    LAKE.PUBLIC.O.K: [LAKE.PUBLIC.BLOBS.PAYLOAD]
    LAKE.PUBLIC.O.ID: [LAKE.PUBLIC.BLOBS.PAYLOAD]
    LAKE.PUBLIC.O.HDR: [LAKE.PUBLIC.BLOBS.HDR]
