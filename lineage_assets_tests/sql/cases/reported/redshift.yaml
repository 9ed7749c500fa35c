# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: rs-ctas-dist-sort
  about: CTAS with distribution and sort keys and a parenthesised query
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.public.plays: {track_id: bigint, station: varchar(200), played_at: timestamp, seconds: bigint}
    radio.public.tracks: {track_id: bigint, artist: varchar(200)}
  sql: |
    CREATE TABLE marts.airtime DISTSTYLE KEY DISTKEY (artist) COMPOUND SORTKEY (artist, play_day) AS (
      SELECT t.artist, TRUNC(p.played_at) AS play_day, SUM(p.seconds) AS seconds
      FROM plays p JOIN tracks t ON t.track_id = p.track_id
      GROUP BY 1, 2
    );
  tables:
    radio.marts.airtime: [radio.public.plays, radio.public.tracks]
  columns:
    radio.marts.airtime.artist: [radio.public.tracks.artist]
    radio.marts.airtime.play_day: [radio.public.plays.played_at]
    radio.marts.airtime.seconds: [radio.public.plays.seconds]

- id: rs-temp-delete-insert
  about: 'The staged upsert: a temp table LIKE the target, DELETE USING, then INSERT'
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.landing.track_feed: {ref: bigint, name: varchar(200), length_ms: bigint}
    radio.public.tracks: {track_id: bigint, title: varchar(200), seconds: bigint}
  sql: |
    BEGIN;
    CREATE TEMP TABLE tracks_in (LIKE tracks);
    INSERT INTO tracks_in SELECT ref, BTRIM(name), length_ms / 1000 FROM landing.track_feed;
    DELETE FROM tracks USING tracks_in WHERE tracks.track_id = tracks_in.track_id;
    INSERT INTO tracks SELECT * FROM tracks_in;
    DROP TABLE tracks_in;
    END;
  tables:
    radio.public.tracks: [radio.landing.track_feed]
  columns:
    radio.public.tracks.track_id: [radio.landing.track_feed.ref]
    radio.public.tracks.title: [radio.landing.track_feed.name]
    radio.public.tracks.seconds: [radio.landing.track_feed.length_ms]

- id: rs-alter-append
  about: ALTER TABLE APPEND moves rows and matches columns by name
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.landing.plays: {seconds: bigint, track_id: bigint, batch: varchar(200)}
    radio.public.plays: {track_id: bigint, seconds: bigint}
  sql: |
    ALTER TABLE public.plays APPEND FROM landing.plays IGNOREEXTRA;
  tables:
    radio.public.plays: [radio.landing.plays]
  columns:
    radio.public.plays.track_id: [radio.landing.plays.track_id]
    radio.public.plays.seconds: [radio.landing.plays.seconds]

- id: rs-super-navigation
  about: Unnesting a SUPER array by naming it in FROM, with its index
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.public.playlists: {list_id: bigint, body: super, owner: super}
  sql: |
    CREATE TABLE marts.list_items AS
    SELECT p.list_id, item.track::bigint AS track_id, pos AS slot, p.owner.name::varchar AS owner_name
    FROM playlists p, p.body.items AS item AT pos;
  tables:
    radio.marts.list_items: [radio.public.playlists]
  columns:
    radio.marts.list_items.list_id: [radio.public.playlists.list_id]
    radio.marts.list_items.track_id: [radio.public.playlists.body]
    radio.marts.list_items.slot: [radio.public.playlists.body]
    radio.marts.list_items.owner_name: [radio.public.playlists.owner]

- id: rs-procedure
  about: A procedure that updates one table and rebuilds another from it
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.public.adverts: {advert_id: bigint, client: varchar(200), rate: 'numeric(18,2)'}
    radio.landing.rate_cards: {client: varchar(200), rate: 'numeric(18,2)'}
  sql: |
    CREATE OR REPLACE PROCEDURE refresh_rates(floor_rate IN numeric)
    AS $$
    BEGIN
      UPDATE adverts SET rate = c.rate FROM landing.rate_cards c WHERE c.client = adverts.client;
      DROP TABLE IF EXISTS marts.client_rates;
      CREATE TABLE marts.client_rates AS
        SELECT client, MAX(rate) AS top_rate FROM adverts WHERE rate > floor_rate GROUP BY client;
      RAISE INFO 'done';
    END;
    $$ LANGUAGE plpgsql;
  tables:
    radio.public.adverts: [radio.landing.rate_cards]
    radio.marts.client_rates: [radio.public.adverts]
  columns:
    radio.public.adverts.rate: [radio.landing.rate_cards.rate]
    radio.marts.client_rates.client: [radio.public.adverts.client]
    radio.marts.client_rates.top_rate: [radio.public.adverts.rate]

- id: rs-insert-list-then-cte
  about: A column list, then CTEs inside the INSERT, one of them named like a keyword
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.public.requests: {track_id: bigint, caller: varchar(200), asked_at: timestamp}
    radio.marts.wanted: {track: varchar(200), asks: bigint}
  sql: |
    /* {"job": "wanted"} */
    INSERT INTO marts.wanted (asks, track)
    WITH source AS (SELECT track_id, caller FROM requests), -- callers; not presenters
         model AS (SELECT COUNT(DISTINCT caller) AS n, track_id::varchar AS t FROM source GROUP BY 2)
    SELECT * FROM model;
  tables:
    radio.marts.wanted: [radio.public.requests]
  columns:
    radio.marts.wanted.asks: [radio.public.requests.caller]
    radio.marts.wanted.track: [radio.public.requests.track_id]

- id: rs-rename
  about: Renaming a standing table carries its data to the new name, in the same schema
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.marts.charts: {week_no: bigint, track_id: bigint}
  sql: |
    ALTER TABLE marts.charts RENAME TO charts_2025;
  tables:
    radio.marts.charts_2025: [radio.marts.charts]
  columns:
    radio.marts.charts_2025.week_no: [radio.marts.charts.week_no]
    radio.marts.charts_2025.track_id: [radio.marts.charts.track_id]

- id: rs-matview-scalar-subquery
  about: A materialized view where one table only filters and another feeds a subquery inside CASE
  dialect: redshift
  database: radio
  schema: public
  catalog:
    radio.public.shows: {show_id: bigint, host_id: bigint, kind: varchar(200), edition: bigint}
    radio.public.hosts: {host_id: bigint, stage_name: varchar(200)}
    radio.public.editions: {edition: bigint, live: boolean}
  sql: |
    CREATE MATERIALIZED VIEW marts.billing BACKUP NO AUTO REFRESH NO AS (
      WITH latest AS (SELECT MAX(edition) AS e FROM editions WHERE live)
      SELECT s.show_id,
             CASE WHEN s.kind = 'talk' THEN (SELECT MAX(h.stage_name) FROM hosts h WHERE h.host_id = s.host_id)
                  ELSE 'music' END AS billed_as
      FROM shows s
      WHERE s.edition = (SELECT e FROM latest)
    );
  tables:
    radio.marts.billing: [radio.public.editions, radio.public.hosts, radio.public.shows]
  columns:
    radio.marts.billing.show_id: [radio.public.shows.show_id]
    radio.marts.billing.billed_as: [radio.public.hosts.stage_name, radio.public.shows.kind]
