# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: my-view-definer
  about: A view as the server prints it, with ALGORITHM, DEFINER and a parenthesised join
  dialect: mysql
  schema: hotel
  catalog:
    hotel.rooms: {room_id: int, label: varchar(200), type_id: int}
    hotel.room_types: {type_id: int, nightly: 'decimal(18,2)'}
  sql: |
    CREATE ALGORITHM=UNDEFINED DEFINER=`app`@`%` SQL SECURITY DEFINER VIEW `room_rates` AS select `r`.`label` AS `room`,(`t`.`nightly` * 7) AS `weekly` from (`hotel`.`rooms` `r` join `hotel`.`room_types` `t` on((`t`.`type_id` = `r`.`type_id`)))
  tables:
    hotel.room_rates: [hotel.room_types, hotel.rooms]
  columns:
    hotel.room_rates.room: [hotel.rooms.label]
    hotel.room_rates.weekly: [hotel.room_types.nightly]

- id: my-update-join-second-table
  about: UPDATE ... JOIN where the table written is the second one named
  dialect: mysql
  schema: hotel
  catalog:
    hotel.payments: {stay_id: int, amount: 'decimal(18,2)'}
    hotel.stays: {stay_id: int, paid: 'decimal(18,2)'}
  sql: |
    UPDATE (SELECT stay_id, SUM(amount) AS total FROM payments GROUP BY stay_id) p
    JOIN stays s ON s.stay_id = p.stay_id
    SET s.paid = p.total
  tables:
    hotel.stays: [hotel.payments]
  columns:
    hotel.stays.paid: [hotel.payments.amount]

- id: my-on-duplicate-key
  about: ON DUPLICATE KEY UPDATE with VALUES() and with a source column that the insert does not use
  dialect: mysql
  schema: hotel
  catalog:
    feed.guests: {guest_id: int, email: varchar(200), country: varchar(200)}
    hotel.guests: {guest_id: int, email: varchar(200), backup_email: varchar(200), country: varchar(200)}
  sql: |
    INSERT INTO guests (guest_id, email)
    SELECT f.guest_id, f.email FROM feed.guests f
    ON DUPLICATE KEY UPDATE backup_email = VALUES(email), country = f.country
  tables:
    hotel.guests: [feed.guests]
  columns:
    hotel.guests.guest_id: [feed.guests.guest_id]
    hotel.guests.email: [feed.guests.email]
    hotel.guests.backup_email: [feed.guests.email]
    hotel.guests.country: [feed.guests.country]

- id: my-procedure
  about: A procedure with a handler, a temporary table and a labelled loop
  dialect: mysql
  schema: hotel
  catalog:
    hotel.stays: {stay_id: int, room_id: int, left_on: date}
    hotel.cleaning: {room_id: int, due_on: date}
  sql: |
    CREATE DEFINER=`app`@`%` PROCEDURE plan_cleaning(IN days_ahead INT)
    BEGIN
      DECLARE i INT DEFAULT 0;
      DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
      DROP TEMPORARY TABLE IF EXISTS leaving;
      CREATE TEMPORARY TABLE leaving SELECT room_id, left_on FROM stays;
      each_day: WHILE i < days_ahead DO
        INSERT INTO cleaning (room_id, due_on)
        SELECT room_id, left_on FROM leaving WHERE left_on = CURDATE() + INTERVAL i DAY;
        SET i = i + 1;
      END WHILE each_day;
    END
  tables:
    hotel.cleaning: [hotel.stays]
  columns:
    hotel.cleaning.room_id: [hotel.stays.room_id]
    hotel.cleaning.due_on: [hotel.stays.left_on]

- id: my-replace-into
  about: REPLACE INTO ... SELECT by position
  dialect: mysql
  schema: hotel
  catalog:
    hotel.reviews: {review_id: int, room_id: int, stars: int}
    hotel.room_scores: {room_id: int, mean: 'decimal(18,2)', votes: int}
  sql: |
    REPLACE INTO room_scores
    SELECT room_id, AVG(stars), COUNT(*) FROM reviews GROUP BY room_id
  tables:
    hotel.room_scores: [hotel.reviews]
  columns:
    hotel.room_scores.room_id: [hotel.reviews.room_id]
    hotel.room_scores.mean: [hotel.reviews.stars]

- id: my-json-table
  about: JSON_TABLE turns one JSON column into several
  dialect: mysql
  schema: hotel
  catalog:
    hotel.bills: {bill_id: int, extras: json}
  sql: |
    CREATE TABLE bill_lines ENGINE=InnoDB
    SELECT b.bill_id, j.item, j.cost
    FROM bills b,
         JSON_TABLE(b.extras, '$[*]' COLUMNS (item VARCHAR(40) PATH '$.item', cost DECIMAL(8,2) PATH '$.cost')) AS j
  tables:
    hotel.bill_lines: [hotel.bills]
  columns:
    hotel.bill_lines.bill_id: [hotel.bills.bill_id]
    hotel.bill_lines.item: [hotel.bills.extras]
    hotel.bill_lines.cost: [hotel.bills.extras]

- id: my-insert-set-subquery
  about: INSERT ... SET whose values come from scalar subqueries, after USE
  dialect: mysql
  schema: hotel
  catalog:
    spa.visits: {visit_id: int, fee: 'decimal(18,2)'}
    hotel.visits: {visit_id: int, fee: 'decimal(18,2)'}
    spa.day_totals: {day: date, takings: 'decimal(18,2)'}
  sql: |
    USE spa;
    INSERT INTO day_totals SET day = CURDATE(), takings = (SELECT SUM(fee) FROM visits);
  tables:
    spa.day_totals: [spa.visits]
  columns:
    spa.day_totals.takings: [spa.visits.fee]

- id: my-ctas-group-concat
  about: CTAS with GROUP_CONCAT and a table that only filters
  dialect: mysql
  schema: hotel
  catalog:
    hotel.amenities: {room_id: int, name: varchar(200), weight: int}
    hotel.closures: {room_id: int}
  sql: |
    CREATE TABLE room_blurbs AS
    SELECT a.room_id, GROUP_CONCAT(a.name ORDER BY a.weight SEPARATOR '; ') AS blurb
    FROM amenities a
    WHERE NOT EXISTS (SELECT 1 FROM closures c WHERE c.room_id = a.room_id)
    GROUP BY a.room_id
  tables:
    hotel.room_blurbs: [hotel.amenities, hotel.closures]
  columns:
    hotel.room_blurbs.room_id: [hotel.amenities.room_id]
    hotel.room_blurbs.blurb: [hotel.amenities.name, hotel.amenities.weight]
