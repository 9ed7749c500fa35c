# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: sf-ctas-cte-chain
  about: The import, transform, final chain of CTEs with stars that dbt models compile to
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.LOANS: {LOAN_ID: NUMBER, MEMBER_ID: NUMBER, LENT_ON: DATE, RETURNED_ON: DATE}
    LIBRARY.RAW.MEMBERS: {MEMBER_ID: NUMBER, BRANCH: VARCHAR}
  sql: |
    create or replace transient table library.marts.loan_lengths as (
      with loans as (select * from library.raw.loans),
      members as (select * from library.raw.members),
      final as (
        select loans.loan_id, members.branch, datediff(day, loans.lent_on, loans.returned_on) as days_out
        from loans left join members on loans.member_id = members.member_id
      )
      select * from final
    )
  tables:
    LIBRARY.MARTS.LOAN_LENGTHS: [LIBRARY.RAW.LOANS, LIBRARY.RAW.MEMBERS]
  columns:
    LIBRARY.MARTS.LOAN_LENGTHS.LOAN_ID: [LIBRARY.RAW.LOANS.LOAN_ID]
    LIBRARY.MARTS.LOAN_LENGTHS.BRANCH: [LIBRARY.RAW.MEMBERS.BRANCH]
    LIBRARY.MARTS.LOAN_LENGTHS.DAYS_OUT: [LIBRARY.RAW.LOANS.LENT_ON, LIBRARY.RAW.LOANS.RETURNED_ON]

- id: sf-view-column-list-comments
  about: A secure view whose commented column list renames the select list
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.TITLES: {TITLE_ID: NUMBER, NAME: VARCHAR, SHELF: VARCHAR, FLOOR_NO: NUMBER}
  sql: |
    create or replace secure view shelf_map (
      book comment 'key; from titles',
      caption comment 'as printed',
      place
    ) copy grants comment = 'where a book stands' as (
      select title_id, name, floor_no || '-' || shelf from raw.titles
    )
  tables:
    LIBRARY.MARTS.SHELF_MAP: [LIBRARY.RAW.TITLES]
  columns:
    LIBRARY.MARTS.SHELF_MAP.BOOK: [LIBRARY.RAW.TITLES.TITLE_ID]
    LIBRARY.MARTS.SHELF_MAP.CAPTION: [LIBRARY.RAW.TITLES.NAME]
    LIBRARY.MARTS.SHELF_MAP.PLACE: [LIBRARY.RAW.TITLES.FLOOR_NO, LIBRARY.RAW.TITLES.SHELF]

- id: sf-insert-all
  about: Unconditional INSERT ALL, one target by VALUES and one by position
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.FINES: {FINE_ID: NUMBER, MEMBER_ID: NUMBER, AMOUNT: 'NUMBER(18,2)', WAIVED: 'NUMBER(18,2)'}
    LIBRARY.MARTS.FINE_LEDGER: {ENTRY_ID: NUMBER, PAYER_ID: NUMBER, DUE: 'NUMBER(18,2)'}
    LIBRARY.MARTS.MEMBER_DEBTS: {MEMBER_ID: NUMBER, OWED: 'NUMBER(18,2)'}
  sql: |
    INSERT ALL
      INTO fine_ledger
      INTO member_debts (owed, member_id) VALUES (net, member_id)
    SELECT fine_id, member_id, amount - waived AS net FROM raw.fines
  tables:
    LIBRARY.MARTS.FINE_LEDGER: [LIBRARY.RAW.FINES]
    LIBRARY.MARTS.MEMBER_DEBTS: [LIBRARY.RAW.FINES]
  columns:
    LIBRARY.MARTS.FINE_LEDGER.ENTRY_ID: [LIBRARY.RAW.FINES.FINE_ID]
    LIBRARY.MARTS.FINE_LEDGER.PAYER_ID: [LIBRARY.RAW.FINES.MEMBER_ID]
    LIBRARY.MARTS.FINE_LEDGER.DUE: [LIBRARY.RAW.FINES.AMOUNT, LIBRARY.RAW.FINES.WAIVED]
    LIBRARY.MARTS.MEMBER_DEBTS.MEMBER_ID: [LIBRARY.RAW.FINES.MEMBER_ID]
    LIBRARY.MARTS.MEMBER_DEBTS.OWED: [LIBRARY.RAW.FINES.AMOUNT, LIBRARY.RAW.FINES.WAIVED]

- id: sf-flatten-nested
  about: One FLATTEN over the value of another, and a path into a second variant column
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.CATALOGUE_FEED: {FEED_ID: NUMBER, DOC: VARIANT, HEADER: VARIANT}
  sql: |
    CREATE TABLE edition_authors AS
    SELECT f.feed_id,
           f.header:supplier.code::string AS supplier,
           e.value:isbn::string AS isbn,
           a.value::string AS author
    FROM raw.catalogue_feed f,
         LATERAL FLATTEN(input => f.doc:editions) e,
         LATERAL FLATTEN(input => e.value:authors, outer => TRUE) a
  tables:
    LIBRARY.MARTS.EDITION_AUTHORS: [LIBRARY.RAW.CATALOGUE_FEED]
  columns:
    LIBRARY.MARTS.EDITION_AUTHORS.FEED_ID: [LIBRARY.RAW.CATALOGUE_FEED.FEED_ID]
    LIBRARY.MARTS.EDITION_AUTHORS.SUPPLIER: [LIBRARY.RAW.CATALOGUE_FEED.HEADER]
    LIBRARY.MARTS.EDITION_AUTHORS.ISBN: [LIBRARY.RAW.CATALOGUE_FEED.DOC]
    LIBRARY.MARTS.EDITION_AUTHORS.AUTHOR: [LIBRARY.RAW.CATALOGUE_FEED.DOC]

- id: sf-star-exclude-rename
  about: Star with EXCLUDE, REPLACE and RENAME together
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.MEMBERS: {MEMBER_ID: NUMBER, EMAIL: VARCHAR, PIN: VARCHAR, BRANCH: VARCHAR, JOINED_ON: DATE}
  sql: |
    CREATE VIEW members_safe AS
    SELECT * EXCLUDE pin REPLACE (SHA2(email || pin) AS email) RENAME (branch AS home_branch)
    FROM raw.members
  tables:
    LIBRARY.MARTS.MEMBERS_SAFE: [LIBRARY.RAW.MEMBERS]
  columns:
    LIBRARY.MARTS.MEMBERS_SAFE.MEMBER_ID: [LIBRARY.RAW.MEMBERS.MEMBER_ID]
    LIBRARY.MARTS.MEMBERS_SAFE.EMAIL: [LIBRARY.RAW.MEMBERS.EMAIL, LIBRARY.RAW.MEMBERS.PIN]
    LIBRARY.MARTS.MEMBERS_SAFE.HOME_BRANCH: [LIBRARY.RAW.MEMBERS.BRANCH]
    LIBRARY.MARTS.MEMBERS_SAFE.JOINED_ON: [LIBRARY.RAW.MEMBERS.JOINED_ON]

- id: sf-identifier-and-double-dot
  about: IDENTIFIER() of a literal and of a variable, and db..table meaning PUBLIC
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    ARCHIVE.PUBLIC.LOANS: {LOAN_ID: NUMBER, TITLE_ID: NUMBER}
    ARCHIVE.MARTS.LOANS: {LOAN_ID: NUMBER, TITLE_ID: NUMBER}
    LIBRARY.RAW.TITLES: {TITLE_ID: NUMBER, NAME: VARCHAR}
    LIBRARY.MARTS.OLD_LOANS: {LOAN_ID: NUMBER, TITLE: VARCHAR}
  sql: |
    SET title_table = 'raw.titles';
    INSERT INTO IDENTIFIER('library.marts.old_loans')
    SELECT l.loan_id, t.name
    FROM archive..loans l
    JOIN IDENTIFIER($title_table) t ON t.title_id = l.title_id;
  tables:
    LIBRARY.MARTS.OLD_LOANS: [ARCHIVE.PUBLIC.LOANS, LIBRARY.RAW.TITLES]
  columns:
    LIBRARY.MARTS.OLD_LOANS.LOAN_ID: [ARCHIVE.PUBLIC.LOANS.LOAN_ID]
    LIBRARY.MARTS.OLD_LOANS.TITLE: [LIBRARY.RAW.TITLES.NAME]

- id: sf-dynamic-table
  about: A dynamic table grouped with GROUP BY ALL
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.HOLDS: {HOLD_ID: NUMBER, TITLE_ID: NUMBER, PLACED_AT: TIMESTAMP_NTZ, CANCELLED: BOOLEAN}
  sql: |
    CREATE OR REPLACE DYNAMIC TABLE hold_queue
      TARGET_LAG = '10 minutes'
      WAREHOUSE = small_wh
      REFRESH_MODE = AUTO
    AS SELECT title_id, COUNT(hold_id) AS waiting, MIN(placed_at) AS oldest
    FROM raw.holds WHERE NOT cancelled GROUP BY ALL
  tables:
    LIBRARY.MARTS.HOLD_QUEUE: [LIBRARY.RAW.HOLDS]
  columns:
    LIBRARY.MARTS.HOLD_QUEUE.TITLE_ID: [LIBRARY.RAW.HOLDS.TITLE_ID]
    LIBRARY.MARTS.HOLD_QUEUE.WAITING: [LIBRARY.RAW.HOLDS.HOLD_ID]
    LIBRARY.MARTS.HOLD_QUEUE.OLDEST: [LIBRARY.RAW.HOLDS.PLACED_AT]

- id: sf-swap
  about: SWAP WITH between two standing tables sends data both ways
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.MARTS.STOCK: {TITLE_ID: NUMBER, COPIES: NUMBER}
    LIBRARY.MARTS.STOCK_NEXT: {TITLE_ID: NUMBER, COPIES: NUMBER}
  sql: |
    ALTER TABLE stock SWAP WITH stock_next
  tables:
    LIBRARY.MARTS.STOCK: [LIBRARY.MARTS.STOCK_NEXT]
    LIBRARY.MARTS.STOCK_NEXT: [LIBRARY.MARTS.STOCK]
  columns:
    LIBRARY.MARTS.STOCK.TITLE_ID: [LIBRARY.MARTS.STOCK_NEXT.TITLE_ID]
    LIBRARY.MARTS.STOCK.COPIES: [LIBRARY.MARTS.STOCK_NEXT.COPIES]
    LIBRARY.MARTS.STOCK_NEXT.TITLE_ID: [LIBRARY.MARTS.STOCK.TITLE_ID]
    LIBRARY.MARTS.STOCK_NEXT.COPIES: [LIBRARY.MARTS.STOCK.COPIES]

- id: sf-scripting-procedure
  about: A Snowflake Scripting procedure with a temp table, IF and a handler
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.VISITS: {BRANCH: VARCHAR, ENTERED_AT: TIMESTAMP_NTZ, PARTY: NUMBER}
    LIBRARY.MARTS.FOOTFALL: {BRANCH: VARCHAR, DAY: DATE, PEOPLE: NUMBER}
  sql: |
    CREATE OR REPLACE PROCEDURE load_footfall(since DATE)
    RETURNS VARCHAR
    LANGUAGE SQL
    AS
    $$
    DECLARE
      n INTEGER DEFAULT 0;
    BEGIN
      CREATE OR REPLACE TEMPORARY TABLE tally AS
        SELECT branch, entered_at::date AS d, SUM(party) AS heads
        FROM raw.visits WHERE entered_at >= :since GROUP BY 1, 2;
      SELECT COUNT(*) INTO :n FROM tally;
      IF (n > 0) THEN
        INSERT INTO footfall (branch, day, people) SELECT branch, d, heads FROM tally;
      END IF;
      RETURN 'ok';
    EXCEPTION
      WHEN OTHER THEN RETURN SQLERRM;
    END;
    $$
  tables:
    LIBRARY.MARTS.FOOTFALL: [LIBRARY.RAW.VISITS]
  columns:
    LIBRARY.MARTS.FOOTFALL.BRANCH: [LIBRARY.RAW.VISITS.BRANCH]
    LIBRARY.MARTS.FOOTFALL.DAY: [LIBRARY.RAW.VISITS.ENTERED_AT]
    LIBRARY.MARTS.FOOTFALL.PEOPLE: [LIBRARY.RAW.VISITS.PARTY]

- id: sf-quoted-case-sensitive
  about: Quoted lower-case names are different objects from their unquoted twins
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  case_sensitive: true
  catalog:
    LIBRARY.RAW.events: {kind: VARCHAR, KIND: VARCHAR, Seats: NUMBER}
    LIBRARY.RAW.EVENTS: {KIND: VARCHAR, ROOM: VARCHAR}
  sql: |
    CREATE TABLE "EventKinds" AS
    SELECT q."kind" AS "shortKind", q.kind AS long_kind, q."Seats", u.room
    FROM raw."events" q
    JOIN raw.events u ON u.kind = q.kind
  tables:
    LIBRARY.MARTS.EventKinds: [LIBRARY.RAW.EVENTS, LIBRARY.RAW.events]
  columns:
    LIBRARY.MARTS.EventKinds.shortKind: [LIBRARY.RAW.events.kind]
    LIBRARY.MARTS.EventKinds.LONG_KIND: [LIBRARY.RAW.events.KIND]
    LIBRARY.MARTS.EventKinds.Seats: [LIBRARY.RAW.events.Seats]
    LIBRARY.MARTS.EventKinds.ROOM: [LIBRARY.RAW.EVENTS.ROOM]

- id: sf-lateral-alias
  about: An alias reused later in the select list, and a real column that wins over an alias of its name
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.PURCHASES: {PURCHASE_ID: NUMBER, LIST_PRICE: 'NUMBER(18,2)', DISCOUNT: 'NUMBER(18,2)', COPIES: NUMBER, FREIGHT: 'NUMBER(18,2)', HANDLING: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE purchase_costs AS
    SELECT list_price - discount AS unit_cost,
           unit_cost * copies AS goods,
           freight + handling AS freight,
           freight / copies AS freight_each
    FROM raw.purchases
  tables:
    LIBRARY.MARTS.PURCHASE_COSTS: [LIBRARY.RAW.PURCHASES]
  columns:
    LIBRARY.MARTS.PURCHASE_COSTS.UNIT_COST: [LIBRARY.RAW.PURCHASES.DISCOUNT, LIBRARY.RAW.PURCHASES.LIST_PRICE]
    LIBRARY.MARTS.PURCHASE_COSTS.GOODS: [LIBRARY.RAW.PURCHASES.COPIES, LIBRARY.RAW.PURCHASES.DISCOUNT, LIBRARY.RAW.PURCHASES.LIST_PRICE]
    LIBRARY.MARTS.PURCHASE_COSTS.FREIGHT: [LIBRARY.RAW.PURCHASES.FREIGHT, LIBRARY.RAW.PURCHASES.HANDLING]
    LIBRARY.MARTS.PURCHASE_COSTS.FREIGHT_EACH: [LIBRARY.RAW.PURCHASES.COPIES, LIBRARY.RAW.PURCHASES.FREIGHT]

- id: sf-unpivot-over-cte
  about: UNPIVOT over a CTE; the name column is made of labels and has no source
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.OPENING_HOURS: {BRANCH: VARCHAR, MON: 'NUMBER(18,2)', TUE: 'NUMBER(18,2)', WED_AM: 'NUMBER(18,2)', WED_PM: 'NUMBER(18,2)'}
  sql: |
    CREATE TABLE hours_long AS
    WITH wide AS (SELECT branch, mon, tue, (wed_am + wed_pm)::number(18,2) AS wed FROM raw.opening_hours)
    SELECT * FROM wide UNPIVOT (hours FOR weekday IN (mon, tue, wed))
  tables:
    LIBRARY.MARTS.HOURS_LONG: [LIBRARY.RAW.OPENING_HOURS]
  columns:
    LIBRARY.MARTS.HOURS_LONG.BRANCH: [LIBRARY.RAW.OPENING_HOURS.BRANCH]
    LIBRARY.MARTS.HOURS_LONG.HOURS: [LIBRARY.RAW.OPENING_HOURS.MON, LIBRARY.RAW.OPENING_HOURS.TUE, LIBRARY.RAW.OPENING_HOURS.WED_AM, LIBRARY.RAW.OPENING_HOURS.WED_PM]

- id: sf-clone-at-offset
  about: A clone of a table as it was an hour ago
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.LOANS: {LOAN_ID: NUMBER, MEMBER_ID: NUMBER, LENT_ON: DATE}
  sql: |
    CREATE OR REPLACE TABLE sandbox.public.loans_before CLONE raw.loans AT (OFFSET => -3600)
  tables:
    SANDBOX.PUBLIC.LOANS_BEFORE: [LIBRARY.RAW.LOANS]
  columns:
    SANDBOX.PUBLIC.LOANS_BEFORE.LOAN_ID: [LIBRARY.RAW.LOANS.LOAN_ID]
    SANDBOX.PUBLIC.LOANS_BEFORE.MEMBER_ID: [LIBRARY.RAW.LOANS.MEMBER_ID]
    SANDBOX.PUBLIC.LOANS_BEFORE.LENT_ON: [LIBRARY.RAW.LOANS.LENT_ON]

- id: sf-task-body
  about: A task whose body inserts, with a generator that is not a table
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.ROOMS: {ROOM_ID: NUMBER, OPENS_AT: TIMESTAMP_NTZ}
    LIBRARY.MARTS.ROOM_SLOTS: {ROOM_ID: NUMBER, SLOT_AT: TIMESTAMP_NTZ}
  sql: |
    CREATE OR REPLACE TASK make_slots
      WAREHOUSE = small_wh
      SCHEDULE = 'USING CRON 0 3 * * * UTC'
    AS
    INSERT INTO room_slots
    SELECT r.room_id, DATEADD(hour, g.n, r.opens_at)
    FROM raw.rooms r
    CROSS JOIN (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 8))) g
  tables:
    LIBRARY.MARTS.ROOM_SLOTS: [LIBRARY.RAW.ROOMS]
  columns:
    LIBRARY.MARTS.ROOM_SLOTS.ROOM_ID: [LIBRARY.RAW.ROOMS.ROOM_ID]
    LIBRARY.MARTS.ROOM_SLOTS.SLOT_AT: [LIBRARY.RAW.ROOMS.OPENS_AT]

- id: sf-stage-copy-no-tables
  about: Loading from a stage, unloading to one and granting join no two tables
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.RAW.TITLES: {TITLE_ID: NUMBER, NAME: VARCHAR}
  sql: |
    ALTER SESSION SET QUERY_TAG = 'insert into marts.x select * from raw.titles';
    COPY INTO raw.titles FROM (SELECT $1, $2 FROM @raw.drop_zone/titles/) FILE_FORMAT = (TYPE = CSV);
    COPY INTO @raw.drop_zone/out/ FROM raw.titles;
    GRANT SELECT ON TABLE raw.titles TO ROLE reader;
  tables: {}
  columns: {}

- id: sf-temp-shadows-table
  about: A temp table hides the standing table of the same name until it is dropped
  dialect: snowflake
  database: LIBRARY
  schema: MARTS
  catalog:
    LIBRARY.MARTS.PICKS: {TITLE_ID: NUMBER, SCORE: 'NUMBER(18,2)'}
    LIBRARY.RAW.REVIEWS: {TITLE_ID: NUMBER, STARS: 'NUMBER(18,2)'}
    LIBRARY.MARTS.FRONT_SHELF: {TITLE_ID: NUMBER, SCORE: 'NUMBER(18,2)'}
    LIBRARY.MARTS.BACK_SHELF: {TITLE_ID: NUMBER, SCORE: 'NUMBER(18,2)'}
  sql: |
    CREATE TEMPORARY TABLE picks AS SELECT title_id, AVG(stars) AS score FROM raw.reviews GROUP BY 1;
    INSERT INTO front_shelf SELECT * FROM picks;
    DROP TABLE picks;
    INSERT INTO back_shelf SELECT * FROM picks;
  tables:
    LIBRARY.MARTS.FRONT_SHELF: [LIBRARY.RAW.REVIEWS]
    LIBRARY.MARTS.BACK_SHELF: [LIBRARY.MARTS.PICKS]
  columns:
    LIBRARY.MARTS.FRONT_SHELF.TITLE_ID: [LIBRARY.RAW.REVIEWS.TITLE_ID]
    LIBRARY.MARTS.FRONT_SHELF.SCORE: [LIBRARY.RAW.REVIEWS.STARS]
    LIBRARY.MARTS.BACK_SHELF.TITLE_ID: [LIBRARY.MARTS.PICKS.TITLE_ID]
    LIBRARY.MARTS.BACK_SHELF.SCORE: [LIBRARY.MARTS.PICKS.SCORE]
