- defaults:
    dialect: mysql
    schema: s
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: delimiter-cursor-and-handler
  sql: |
    DROP PROCEDURE IF EXISTS p;
    DELIMITER $$
    CREATE DEFINER='app'@'%' PROCEDURE p() COMMENT 'MARKER' MODIFIES SQL DATA
    main: BEGIN
      DECLARE done INT DEFAULT FALSE;
      DECLARE v1, v2 INT;
      DECLARE cur CURSOR FOR SELECT n, b FROM work;
      DECLARE CONTINUE HANDLER FOR NOT FOUND, SQLSTATE '02000' SET done = TRUE;
      CREATE TEMPORARY TABLE work AS SELECT a AS n, b FROM src;
      OPEN cur;
      rows_loop: LOOP
        FETCH cur INTO v1, v2;
        IF done THEN LEAVE rows_loop; ELSEIF v1 > 0 THEN REPLACE INTO dst (x, y) VALUES (v1, IF(v2 > 0, v2, 0)); END IF;
      END LOOP;
    END$$
    DELIMITER ;
    INSERT INTO log SELECT c FROM other;
  columns: {dst.x: src.a, dst.y: src.b, log.v: other.c}

- id: prepared-from-user-variables
  sql: |
    SET @t = 'src';
    SET @sql = CONCAT('INSERT INTO dst (x, y) SELECT a, ? FROM ', @t);
    SELECT MAX(c) INTO @top FROM other;
    PREPARE s FROM @sql; EXECUTE s USING @top; DEALLOCATE PREPARE s;
  columns: {dst.x: src.a, dst.y: other.c}

- id: dumped-trigger
  sql: |
    DELIMITER ;;
    /*!50003 CREATE*/ /*!50017 DEFINER=`a`@`b`*/ /*!50003 TRIGGER t AFTER INSERT ON src FOR EACH ROW INSERT INTO log SET v = NEW.a */;;
    DELIMITER ;
  columns: {log.v: src.a}

- id: event-with-repeat
  sql: |
    CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN
      DECLARE n INT;
      SELECT a FROM src LIMIT 1 INTO n;
      REPEAT INSERT LOW_PRIORITY IGNORE INTO log VALUES (n); SET n = n - 1; UNTIL n < 0 END REPEAT;
    END
  columns: {log.v: src.a}

- id: rename-swaps-a-work-table-in
  sql: |
    CREATE TABLE dst_new LIKE dst; INSERT INTO dst_new SELECT * FROM src;
    RENAME TABLE dst TO dst_old, dst_new TO dst; DROP TABLE dst_old;
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: three-renames-are-a-swap
  sql: |
    RENAME TABLE log TO spare, log_next TO log, spare TO log_next
  columns: {log.v: log_next.v, log_next.v: log.v}

- id: single-statement-body-and-out-parameter
  sql: |
    CREATE PROCEDURE peak(OUT best INT) SELECT MAX(a) INTO best FROM src;
    CALL peak(@v); INSERT INTO log VALUES (@v);
  columns: {log.v: src.a}

- id: assignment-inside-select
  sql: |
    SELECT @top := MAX(a) FROM src; INSERT INTO log VALUES (@top);
  columns: {log.v: src.a}

- id: case-statement-and-temporary-table
  sql: |
    CREATE PROCEDURE p(IN kind VARCHAR(9)) SQL SECURITY INVOKER
    BEGIN
      DECLARE gone CONDITION FOR 1051;
      DECLARE CONTINUE HANDLER FOR gone BEGIN END;
      CREATE TEMPORARY TABLE IF NOT EXISTS t (k INT, n INT, KEY (k), UNIQUE KEY u (n)) ENGINE=MEMORY;
      START TRANSACTION;
      INSERT t SELECT id, a FROM src;
      CASE kind WHEN 'MARKER' THEN UPDATE dst d JOIN t ON t.k = d.id SET d.x = t.n; ELSE BEGIN END; END CASE;
      IF (SELECT COUNT(*) FROM t) = 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'MARKER'; END IF;
      SET @a = 1, @b := (SELECT MAX(c) FROM other); # it's a comment
      INSERT INTO log VALUE (@b);
    END
  columns: {dst.x: src.a, log.v: other.c}

- id: stored-function
  sql: |
    CREATE FUNCTION rate(k INT) RETURNS DECIMAL(9,2) DETERMINISTIC READS SQL DATA RETURN (SELECT c FROM other WHERE id = k);
    INSERT INTO log SELECT rate(1);
  columns: {log.v: other.c}

- id: body-as-the-catalog-keeps-it
  sql: |
    BEGIN DECLARE n INT; SELECT MAX(a) INTO n FROM src; WHILE n > 0 DO INSERT INTO log (v) VALUES (n); SET n = n - 1; END WHILE; END
  columns: {log.v: src.a}

- id: prepared-from-a-literal
  sql: |
    PREPARE s FROM "INSERT INTO log SELECT a FROM src WHERE b = 'MARKER'"; EXECUTE s; DROP PREPARE s;
  columns: {log.v: src.a}

- id: digest-text
  sql: |
    INSERT INTO `log` ( `v` ) SELECT `s` . `a` FROM `src` `s` WHERE `b` IN (...) AND `id` > ? LIMIT ?
  columns: {log.v: src.a}

- id: variable-wins-over-a-column
  sql: |
    CREATE PROCEDURE p() BEGIN DECLARE a INT; SELECT MAX(c) INTO a FROM other; INSERT INTO dst (x, y) SELECT a, s.a FROM src s; END
  columns: {dst.x: other.c, dst.y: src.a}

- id: if-function-at-statement-level
  sql: |
    CREATE PROCEDURE p(n INT) BEGIN
      IF (n > 0) AND IF(n > 1, 1, 0) THEN INSERT INTO log SELECT IF(a, b, 0) FROM src;
      ELSE BEGIN DROP TABLE IF EXISTS fresh; CREATE TABLE IF NOT EXISTS fresh SELECT c AS v FROM other; END; END IF;
      lbl: REPEAT SET n = n - 1; UNTIL n <= 0 END REPEAT lbl;
    END
  columns: {log.v: src.a src.b, fresh.v: other.c}

- id: trigger-sets-new
  sql: |
    CREATE TRIGGER t BEFORE INSERT ON dst FOR EACH ROW SET NEW.x = (SELECT c FROM other WHERE id = NEW.id)
  columns: {dst.x: other.c}

- id: slash-delimiter
  sql: |
    DELIMITER //
    CREATE PROCEDURE p() BEGIN INSERT INTO log SELECT a / b FROM src; END //
    CREATE PROCEDURE q() BEGIN CALL p; UPDATE dst, other SET x = c WHERE dst.id = other.id; END//
    DELIMITER ;
  columns: {log.v: src.a src.b, dst.x: other.c}

- id: load-data-and-locks
  sql: |
    LOCK TABLES log WRITE; SET NAMES utf8mb4; SET FOREIGN_KEY_CHECKS = 0, SESSION sql_mode = 'x'; LOAD DATA INFILE 'MARKER' INTO TABLE src; INSERT INTO log SELECT a FROM src; UNLOCK TABLES; SELECT a INTO OUTFILE 'MARKER' FIELDS TERMINATED BY ',' FROM src
  columns: {log.v: src.a}

- id: exchange-and-rename-as
  sql: |
    ALTER TABLE log EXCHANGE PARTITION p WITH TABLE log_next WITHOUT VALIDATION; ALTER TABLE other ADD INDEX i (c), RENAME TO fresh
  columns: {log.v: log_next.v, log_next.v: log.v, fresh.id: other.id, fresh.c: other.c}

- id: dumped-view
  sql: |
    /*!50001 CREATE ALGORITHM=UNDEFINED */
    /*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
    /*!50001 VIEW `fresh` AS select `src`.`a` AS `v` from `src` */;
  columns: {fresh.v: src.a}

- id: definer-is-the-current-user
  sql: |
    CREATE DEFINER = CURRENT_USER() VIEW fresh AS SELECT a AS v FROM src
  columns: {fresh.v: src.a}

- id: column-added-in-a-place
  sql: |
    CREATE TEMPORARY TABLE t (p INT); ALTER TABLE t ADD q INT NOT NULL FIRST; INSERT INTO t SELECT a, b FROM src; INSERT INTO log SELECT q FROM t;
  columns: {log.v: src.a}
