# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: ch-ctas-engine
  about: CTAS with an engine clause, FINAL, PREWHERE and SETTINGS
  dialect: clickhouse
  schema: game
  catalog:
    game.matches: {match_id: UInt64, map_name: String, seconds: UInt64, ranked: UInt8, ended_at: DateTime}
  sql: |
    CREATE TABLE stats.map_times ENGINE = MergeTree ORDER BY map_name AS
    SELECT map_name, quantile(0.9)(seconds) AS slow, argMax(match_id, ended_at) AS last_match
    FROM matches FINAL
    PREWHERE ranked = 1
    GROUP BY map_name
    SETTINGS max_threads = 2
  tables:
    stats.map_times: [game.matches]
  columns:
    stats.map_times.map_name: [game.matches.map_name]
    stats.map_times.slow: [game.matches.seconds]
    stats.map_times.last_match: [game.matches.ended_at, game.matches.match_id]

- id: ch-materialized-view-to
  about: A materialized view writes its TO table, matching columns by name
  dialect: clickhouse
  schema: game
  catalog:
    game.kills: {player_id: UInt64, weapon: String, damage: Float64, happened_at: DateTime}
    stats.weapon_days: {day: Date, weapon: String, total: Float64}
  sql: |
    CREATE MATERIALIZED VIEW stats.weapon_days_mv TO stats.weapon_days AS
    SELECT weapon, sum(damage) AS total, toDate(happened_at) AS day
    FROM game.kills
    GROUP BY weapon, day
  tables:
    stats.weapon_days: [game.kills]
  columns:
    stats.weapon_days.day: [game.kills.happened_at]
    stats.weapon_days.weapon: [game.kills.weapon]
    stats.weapon_days.total: [game.kills.damage]

- id: ch-array-join
  about: ARRAY JOIN names arrays, not tables
  dialect: clickhouse
  schema: game
  catalog:
    game.loadouts: {player_id: UInt64, items: Array(String), counts: Array(UInt64)}
    stats.inventory: {player_id: UInt64, item: String, amount: UInt64}
  sql: |
    INSERT INTO stats.inventory
    SELECT player_id, item, n
    FROM loadouts
    LEFT ARRAY JOIN items AS item, counts AS n
  tables:
    stats.inventory: [game.loadouts]
  columns:
    stats.inventory.player_id: [game.loadouts.player_id]
    stats.inventory.item: [game.loadouts.items]
    stats.inventory.amount: [game.loadouts.counts]

- id: ch-with-expression-alias
  about: WITH names an expression and a scalar subquery instead of a table
  dialect: clickhouse
  schema: game
  catalog:
    game.scores: {player_id: UInt64, points: Float64, bonus: Float64}
    game.seasons: {season_id: UInt64, top_score: Float64}
  sql: |
    CREATE VIEW stats.score_share AS
    WITH points + bonus AS earned,
         (SELECT max(top_score) FROM game.seasons) AS best
    SELECT player_id, earned / best AS share
    FROM game.scores
  tables:
    stats.score_share: [game.scores, game.seasons]
  columns:
    stats.score_share.player_id: [game.scores.player_id]
    stats.score_share.share: [game.scores.bonus, game.scores.points, game.seasons.top_score]

- id: ch-exchange-tables
  about: EXCHANGE TABLES between two standing tables
  dialect: clickhouse
  schema: game
  catalog:
    game.ladder: {player_id: UInt64, place: UInt64}
    game.ladder_next: {player_id: UInt64, place: UInt64}
  sql: |
    EXCHANGE TABLES ladder AND game.ladder_next
  tables:
    game.ladder: [game.ladder_next]
    game.ladder_next: [game.ladder]
  columns:
    game.ladder.player_id: [game.ladder_next.player_id]
    game.ladder.place: [game.ladder_next.place]
    game.ladder_next.player_id: [game.ladder.player_id]
    game.ladder_next.place: [game.ladder.place]

- id: ch-dictget
  about: dictGet reads a dictionary that is named only in a string
  dialect: clickhouse
  schema: game
  catalog:
    game.logins: {player_id: UInt64, country_id: UInt64}
    ref.countries: {country_id: UInt64, name: String}
    stats.player_countries: {player_id: UInt64, country: String}
  sql: |
    INSERT INTO stats.player_countries
    SELECT player_id, dictGet('ref.countries', 'name', country_id)
    FROM logins
  tables:
    stats.player_countries: [game.logins, ref.countries]
  columns:
    stats.player_countries.player_id: [game.logins.player_id]
    stats.player_countries.country: [game.logins.country_id, ref.countries.name]

- id: ch-materialized-view-own-storage
  about: A materialized view with its own engine is itself the target
  dialect: clickhouse
  schema: game
  catalog:
    game.purchases: {player_id: UInt64, coins: UInt64, bought_at: DateTime}
  sql: |
    CREATE MATERIALIZED VIEW stats.spend
    ENGINE = AggregatingMergeTree ORDER BY day POPULATE
    AS SELECT toDate(bought_at) AS day, sumState(coins) AS coins_state, uniqState(player_id) AS buyers
    FROM game.purchases
    GROUP BY day
  tables:
    stats.spend: [game.purchases]
  columns:
    stats.spend.day: [game.purchases.bought_at]
    stats.spend.coins_state: [game.purchases.coins]
    stats.spend.buyers: [game.purchases.player_id]

- id: ch-alias-wins-over-column
  about: An alias is visible before its definition and wins over a column of the same name
  dialect: clickhouse
  schema: game
  catalog:
    game.rounds: {round_id: UInt64, score: Float64, raw: Float64, penalty: Float64}
  sql: |
    CREATE TABLE stats.round_scores ENGINE = Memory AS
    SELECT round_id, score * 2 AS doubled, raw - penalty AS score
    FROM rounds
  tables:
    stats.round_scores: [game.rounds]
  columns:
    stats.round_scores.round_id: [game.rounds.round_id]
    stats.round_scores.doubled: [game.rounds.penalty, game.rounds.raw]
    stats.round_scores.score: [game.rounds.penalty, game.rounds.raw]
