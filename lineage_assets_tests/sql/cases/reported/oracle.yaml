# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: ora-force-view-outer-join
  about: A view as the dictionary prints it, with (+) joins and WITH READ ONLY
  dialect: oracle
  schema: WATER
  catalog:
    WATER.METERS: {METER_ID: NUMBER, SERIAL: VARCHAR2(200), SITE_ID: NUMBER}
    WATER.SITES: {SITE_ID: NUMBER, TOWN: VARCHAR2(200)}
  sql: |
    CREATE OR REPLACE FORCE EDITIONABLE VIEW "WATER"."METER_TOWNS" ("METER", "PLACE") AS
    SELECT m.serial, NVL(s.town, 'unknown')
    FROM meters m, sites s
    WHERE m.site_id = s.site_id (+)
    WITH READ ONLY
  tables:
    WATER.METER_TOWNS: [WATER.METERS, WATER.SITES]
  columns:
    WATER.METER_TOWNS.METER: [WATER.METERS.SERIAL]
    WATER.METER_TOWNS.PLACE: [WATER.SITES.TOWN]

- id: ora-insert-all-conditional
  about: Conditional INSERT ALL that also writes one target twice
  dialect: oracle
  schema: WATER
  catalog:
    STG.READS: {METER_ID: NUMBER, DAY_UNITS: 'NUMBER(18,2)', NIGHT_UNITS: 'NUMBER(18,2)', FLAG: VARCHAR2(200)}
    WATER.USAGE: {METER_ID: NUMBER, BAND: VARCHAR2(200), UNITS: 'NUMBER(18,2)'}
    WATER.SUSPECT_READS: {METER_ID: NUMBER, REASON: VARCHAR2(200)}
  sql: |
    INSERT ALL
      WHEN flag IS NULL THEN
        INTO usage (meter_id, band, units) VALUES (meter_id, 'day', day_units)
        INTO usage (meter_id, band, units) VALUES (meter_id, 'night', night_units)
      ELSE
        INTO suspect_reads VALUES (meter_id, flag)
    SELECT meter_id, day_units, night_units, flag FROM stg.reads
  tables:
    WATER.USAGE: [STG.READS]
    WATER.SUSPECT_READS: [STG.READS]
  columns:
    WATER.USAGE.METER_ID: [STG.READS.METER_ID]
    WATER.USAGE.UNITS: [STG.READS.DAY_UNITS, STG.READS.NIGHT_UNITS]
    WATER.SUSPECT_READS.METER_ID: [STG.READS.METER_ID]
    WATER.SUSPECT_READS.REASON: [STG.READS.FLAG]

- id: ora-plsql-procedure
  about: A PL/SQL procedure with declarations, constant dynamic SQL, ELSIF and a handler
  dialect: oracle
  schema: WATER
  catalog:
    WATER.BILLS: {BILL_ID: NUMBER, ACCOUNT_ID: NUMBER, DUE: 'NUMBER(18,2)', PAID: 'NUMBER(18,2)'}
    WATER.ARREARS: {ACCOUNT_ID: NUMBER, OWING: 'NUMBER(18,2)'}
    WATER.CREDITS: {ACCOUNT_ID: NUMBER, SURPLUS: 'NUMBER(18,2)'}
  sql: |
    CREATE OR REPLACE PROCEDURE split_balances (p_mode IN VARCHAR2) IS
      v_rows PLS_INTEGER := 0;
      v_due  bills.due%TYPE;
    BEGIN
      EXECUTE IMMEDIATE 'TRUNCATE TABLE arrears';
      IF p_mode = 'DEBT' THEN
        INSERT INTO arrears SELECT account_id, SUM(due - paid) FROM bills WHERE due > paid GROUP BY account_id;
      ELSIF p_mode = 'CREDIT' THEN
        EXECUTE IMMEDIATE 'INSERT INTO credits SELECT account_id, paid FROM bills WHERE due = 0';
      END IF;
      v_rows := SQL%ROWCOUNT;
      COMMIT;
    EXCEPTION
      WHEN OTHERS THEN
        ROLLBACK;
        RAISE;
    END split_balances;
  tables:
    WATER.ARREARS: [WATER.BILLS]
    WATER.CREDITS: [WATER.BILLS]
  columns:
    WATER.ARREARS.ACCOUNT_ID: [WATER.BILLS.ACCOUNT_ID]
    WATER.ARREARS.OWING: [WATER.BILLS.DUE, WATER.BILLS.PAID]
    WATER.CREDITS.ACCOUNT_ID: [WATER.BILLS.ACCOUNT_ID]
    WATER.CREDITS.SURPLUS: [WATER.BILLS.PAID]

- id: ora-cursor-for-loop
  about: A named cursor, read in a FOR loop, feeds INSERT ... VALUES
  dialect: oracle
  schema: WATER
  catalog:
    WATER.LEAKS: {LEAK_ID: NUMBER, PIPE_ID: NUMBER, LITRES: 'NUMBER(18,2)'}
    WATER.PIPES: {PIPE_ID: NUMBER, STREET: VARCHAR2(200)}
    WATER.WORK_ORDERS: {LEAK_ID: NUMBER, PLACE: VARCHAR2(200), RAISED_ON: DATE}
  sql: |
    DECLARE
      CURSOR c_leaks IS
        SELECT l.leak_id, p.street AS spot FROM leaks l JOIN pipes p ON p.pipe_id = l.pipe_id WHERE l.litres > 50;
    BEGIN
      FOR rec IN c_leaks LOOP
        INSERT INTO work_orders (leak_id, place, raised_on) VALUES (rec.leak_id, UPPER(rec.spot), SYSDATE);
      END LOOP;
      COMMIT;
    END;
  tables:
    WATER.WORK_ORDERS: [WATER.LEAKS, WATER.PIPES]
  columns:
    WATER.WORK_ORDERS.LEAK_ID: [WATER.LEAKS.LEAK_ID]
    WATER.WORK_ORDERS.PLACE: [WATER.PIPES.STREET]

- id: ora-merge-where-delete
  about: MERGE with WHERE and DELETE WHERE on its branches, and an error log clause
  dialect: oracle
  schema: WATER
  catalog:
    STG.TARIFFS: {CODE: VARCHAR2(200), RATE: 'NUMBER(18,2)', STATE: VARCHAR2(200)}
    WATER.TARIFFS: {CODE: VARCHAR2(200), RATE: 'NUMBER(18,2)', CHANGED_ON: DATE}
  sql: |
    MERGE INTO tariffs t
    USING (SELECT code, rate, state FROM stg.tariffs) s ON (t.code = s.code)
    WHEN MATCHED THEN UPDATE SET t.rate = s.rate, t.changed_on = SYSDATE WHERE t.rate <> s.rate
      DELETE WHERE s.state = 'GONE'
    WHEN NOT MATCHED THEN INSERT (t.code, t.rate) VALUES (s.code, s.rate) WHERE s.state = 'LIVE'
    LOG ERRORS REJECT LIMIT UNLIMITED
  tables:
    WATER.TARIFFS: [STG.TARIFFS]
  columns:
    WATER.TARIFFS.CODE: [STG.TARIFFS.CODE]
    WATER.TARIFFS.RATE: [STG.TARIFFS.RATE]

- id: ora-connect-by
  about: A hierarchical query; LEVEL is not a column and the CONNECT BY keys only join
  dialect: oracle
  schema: WATER
  catalog:
    WATER.MAINS: {MAIN_ID: NUMBER, FEEDS_FROM: NUMBER, LABEL: VARCHAR2(200)}
  sql: |
    CREATE TABLE main_tree NOLOGGING AS
    SELECT main_id, LEVEL AS depth, SYS_CONNECT_BY_PATH(label, '/') AS route, CONNECT_BY_ROOT main_id AS source_main
    FROM mains
    START WITH feeds_from IS NULL
    CONNECT BY NOCYCLE PRIOR main_id = feeds_from
  tables:
    WATER.MAIN_TREE: [WATER.MAINS]
  columns:
    WATER.MAIN_TREE.MAIN_ID: [WATER.MAINS.MAIN_ID]
    WATER.MAIN_TREE.ROUTE: [WATER.MAINS.LABEL]
    WATER.MAIN_TREE.SOURCE_MAIN: [WATER.MAINS.MAIN_ID]

- id: ora-materialized-view
  about: A materialized view with refresh clauses and an ordered LISTAGG
  dialect: oracle
  schema: WATER
  catalog:
    WATER.SAMPLES: {SITE_ID: NUMBER, CHEMICAL: VARCHAR2(200), TAKEN_ON: DATE, PPM: 'NUMBER(18,2)'}
  sql: |
    CREATE MATERIALIZED VIEW site_quality
    BUILD IMMEDIATE
    REFRESH COMPLETE ON DEMAND
    AS SELECT site_id, MAX(ppm) AS worst, LISTAGG(chemical, ',') WITHIN GROUP (ORDER BY taken_on) AS found
    FROM samples
    GROUP BY site_id
  tables:
    WATER.SITE_QUALITY: [WATER.SAMPLES]
  columns:
    WATER.SITE_QUALITY.SITE_ID: [WATER.SAMPLES.SITE_ID]
    WATER.SITE_QUALITY.WORST: [WATER.SAMPLES.PPM]
    WATER.SITE_QUALITY.FOUND: [WATER.SAMPLES.CHEMICAL, WATER.SAMPLES.TAKEN_ON]

- id: ora-minus
  about: The right side of MINUS only removes rows
  dialect: oracle
  schema: WATER
  catalog:
    WATER.ACCOUNTS: {ACCOUNT_ID: NUMBER, POSTCODE: VARCHAR2(200)}
    STG.OPTED_OUT: {ACCOUNT_ID: NUMBER, POSTCODE: VARCHAR2(200)}
    WATER.MAILING: {ACCOUNT_ID: NUMBER, POSTCODE: VARCHAR2(200)}
  sql: |
    INSERT INTO mailing
    SELECT account_id, postcode FROM accounts
    MINUS
    SELECT account_id, postcode FROM stg.opted_out
  tables:
    WATER.MAILING: [STG.OPTED_OUT, WATER.ACCOUNTS]
  columns:
    WATER.MAILING.ACCOUNT_ID: [WATER.ACCOUNTS.ACCOUNT_ID]
    WATER.MAILING.POSTCODE: [WATER.ACCOUNTS.POSTCODE]

- id: ora-star-over-inline-views
  about: Stars over nested inline views, inserted by position
  dialect: oracle
  schema: WATER
  catalog:
    WATER.PUMPS: {PUMP_ID: NUMBER, MAKE: VARCHAR2(200), HOURS: 'NUMBER(18,2)'}
    WATER.SERVICE_DUE: {PUMP: VARCHAR2(200), KIND: VARCHAR2(200), RUN_HOURS: 'NUMBER(18,2)'}
  sql: |
    INSERT INTO service_due
    SELECT outer_q.* FROM (
      SELECT * FROM (SELECT TO_CHAR(pump_id) p, make m, hours h FROM pumps ORDER BY hours DESC)
      WHERE ROWNUM <= 10
    ) outer_q
  tables:
    WATER.SERVICE_DUE: [WATER.PUMPS]
  columns:
    WATER.SERVICE_DUE.PUMP: [WATER.PUMPS.PUMP_ID]
    WATER.SERVICE_DUE.KIND: [WATER.PUMPS.MAKE]
    WATER.SERVICE_DUE.RUN_HOURS: [WATER.PUMPS.HOURS]

- id: ora-q-quote-dual
  about: A q-quoted string that holds a quote and SQL, and DUAL, which is not a source
  dialect: oracle
  schema: WATER
  catalog:
    WATER.VALVES: {VALVE_ID: NUMBER, STATE: VARCHAR2(200)}
    WATER.NOTES: {VALVE_ID: NUMBER, BODY: VARCHAR2(200)}
  sql: |
    INSERT INTO notes (valve_id, body)
    SELECT valve_id, q'[it's shut; select * from pumps]' || state FROM valves
    UNION ALL
    SELECT 0, 'none' FROM dual
  tables:
    WATER.NOTES: [WATER.VALVES]
  columns:
    WATER.NOTES.VALVE_ID: [WATER.VALVES.VALVE_ID]
    WATER.NOTES.BODY: [WATER.VALVES.STATE]
