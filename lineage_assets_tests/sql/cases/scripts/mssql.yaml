- defaults:
    dialect: mssql
    database: d
    schema: dbo
    catalog:
      src: id a b
      other: id c
      dst: id x y
      log: v
      log_next: v

- id: if-else-without-semicolons
  sql: |
    CREATE OR ALTER PROC load @mode AS char(1) = 'F', @n int OUTPUT WITH EXECUTE AS OWNER AS
    IF @mode = 'F' INSERT dst SELECT id, a, b FROM src
    ELSE IF @mode = 'P' BEGIN UPDATE d SET x = o.c FROM dst d JOIN other o ON o.id = d.id SET @n = @@ROWCOUNT END
    ELSE PRINT 'nothing'
    INSERT log (v) SELECT CASE WHEN a > 1 THEN b ELSE 0 END FROM src
  columns: {dst.id: src.id, dst.x: other.c src.a, dst.y: src.b, log.v: src.a src.b}

- id: try-catch-with-table-variable
  sql: |
    DECLARE @rows TABLE (n int IDENTITY(1,1) PRIMARY KEY, k int, amount money), @i int = 0
    BEGIN TRY
      BEGIN TRAN
      INSERT @rows SELECT id, a FROM src WITH (NOLOCK)
      ;WITH c AS (SELECT k, amount FROM @rows) INSERT INTO dst (id, x) SELECT k, amount FROM c
      COMMIT
    END TRY
    BEGIN CATCH
      IF @@TRANCOUNT > 0 ROLLBACK
      INSERT log (v) SELECT c FROM other (NOLOCK);
      THROW
    END CATCH
  columns: {dst.id: src.id, dst.x: src.a, log.v: other.c}

- id: select-assigns-variables
  sql: |
    DECLARE @p int, @q int = (SELECT MAX(c) FROM other)
    SELECT TOP 1 @p = a, @q += b FROM src ORDER BY id
    INSERT dst (x, y) VALUES (@p, @q)
  columns: {dst.x: src.a, dst.y: other.c src.b}

- id: dynamic-sql-built-from-constants
  sql: |
    DECLARE @t sysname = N'src', @sql nvarchar(max)
    SET @sql = N'INSERT INTO dst (x) ' + CHAR(10)
    SET @sql += N'SELECT a FROM ' + QUOTENAME(@t) + ' WHERE b = ''MARKER'''
    EXEC (@sql)
  columns: {dst.x: src.a}

- id: dynamic-sql-from-either-branch
  sql: |
    CREATE PROCEDURE p @full bit AS
    DECLARE @sql nvarchar(max) = 'INSERT log (v) SELECT '
    IF @full = 1 SET @sql = @sql + 'a FROM src' ELSE SET @sql = @sql + 'c FROM other'
    EXEC sys.sp_executesql @stmt = @sql
  columns: {log.v: other.c src.a}

- id: executesql-passes-and-returns-values
  sql: |
    DECLARE @top int, @low int
    SELECT @low = MIN(c) FROM other
    EXEC sp_executesql N'INSERT log (v) VALUES (@in) SELECT @out = MAX(a) FROM src', N'@in int, @out int OUTPUT', @low, @out = @top OUTPUT
    INSERT dst (x) VALUES (@top)
  columns: {log.v: other.c, dst.x: src.a}

- id: dynamic-sql-at-run-time-is-not-guessed
  sql: |
    CREATE PROCEDURE p @t sysname = 'src' AS
    EXEC ('INSERT INTO dst SELECT * FROM ' + @t)
    INSERT log (v) SELECT c FROM other
  columns: {log.v: other.c}
  problems: [dynamic_sql]

- id: insert-exec-of-a-string
  sql: |
    INSERT INTO dst (x, y) EXEC ('SELECT a, b FROM src')
  columns: {dst.x: src.a, dst.y: src.b}

- id: insert-exec-of-a-procedure
  sql: |
    CREATE PROCEDURE listing AS SET NOCOUNT ON SELECT id, c FROM other RETURN 0
    GO
    CREATE TABLE #got (k int, c int)
    INSERT #got EXEC listing
    INSERT dst (id, x) SELECT k, c FROM #got
  columns: {dst.id: other.id, dst.x: other.c}

- id: output-parameter
  sql: |
    CREATE PROCEDURE peak @floor int, @best int OUTPUT AS SELECT @best = MAX(a) + @floor FROM src
    GO
    DECLARE @v int, @f int = (SELECT MIN(c) FROM other)
    EXEC @rc = dbo.peak @best = @v OUTPUT, @floor = @f
    INSERT log VALUES (@v)
  columns: {log.v: other.c src.a}

- id: callee-fills-callers-temp-table
  sql: |
    CREATE PROCEDURE fill AS INSERT #work (n) SELECT a FROM src
    GO
    CREATE PROCEDURE main AS CREATE TABLE #work (n int) EXEC fill INSERT log SELECT n FROM #work
  columns: {log.v: src.a}

- id: table-valued-parameter
  sql: |
    CREATE PROCEDURE keep @rows dbo.Numbers READONLY AS INSERT log (v) SELECT n FROM @rows
    GO
    DECLARE @mine dbo.Numbers
    INSERT @mine (n) SELECT a FROM src
    EXEC keep @mine
  columns: {log.v: src.a}

- id: update-output-into
  sql: |
    UPDATE TOP (100) d SET x += s.a OUTPUT deleted.y INTO log (v) FROM dst d JOIN src s ON s.id = d.id OPTION (MAXDOP 1)
  columns: {dst.x: src.a, log.v: dst.y}
  tables: {dst: src, log: dst src}

- id: merge-output-through-table-variable
  sql: |
    DECLARE @done TABLE (what nvarchar(10), n int)
    MERGE dst AS d USING src AS s ON s.id = d.id
    WHEN MATCHED THEN UPDATE SET x = s.a
    WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
    OUTPUT $action, s.b INTO @done;
    INSERT log SELECT n FROM @done
  columns: {dst.x: src.a, dst.id: src.id, log.v: src.b}
  tables: {dst: src, log: dst src}

- id: insert-from-a-nested-merge
  sql: |
    INSERT log (v) SELECT n FROM (MERGE dst d USING src s ON s.id = d.id WHEN MATCHED THEN UPDATE SET x = s.a OUTPUT $action, s.b) AS changes (what, n) WHERE what = 'UPDATE';
  columns: {dst.x: src.a, log.v: src.b}
  tables: {dst: src, log: dst src}

- id: trigger-reads-inserted
  sql: |
    CREATE TRIGGER audit ON src AFTER INSERT, UPDATE AS
    IF UPDATE(a) INSERT dst (x, y) SELECT i.a, d.b FROM inserted i JOIN deleted d ON d.id = i.id
  columns: {dst.x: src.a, dst.y: src.b}

- id: inline-table-function
  sql: |
    CREATE FUNCTION dbo.big (@floor int) RETURNS TABLE AS RETURN (SELECT id, a FROM src WHERE a > @floor)
    GO
    INSERT dst (id, x) SELECT id, a FROM dbo.big(5)
  columns: {dst.id: src.id, dst.x: src.a}

- id: multi-statement-and-scalar-functions
  sql: |
    CREATE FUNCTION dbo.rows_of () RETURNS @out TABLE (n int) AS BEGIN INSERT @out SELECT a FROM src RETURN END
    GO
    CREATE FUNCTION dbo.rate (@k int) RETURNS int AS BEGIN DECLARE @r int SELECT @r = c FROM other RETURN @r END
    GO
    INSERT dst (x, y) SELECT n, dbo.rate(1) FROM dbo.rows_of()
  columns: {dst.x: src.a, dst.y: other.c}

- id: sp-rename-swaps-a-work-table-in
  sql: |
    SELECT id, a AS x, b AS y INTO dst_new FROM src
    EXEC sp_rename 'dbo.dst', 'dst_old'
    EXEC sp_rename @objname = N'dst_new', @newname = N'dst'
    DROP TABLE IF EXISTS dst_old
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: early-exit-does-not-drop-for-the-rest
  sql: |
    SELECT a INTO #t FROM src
    IF NOT EXISTS (SELECT 1 FROM #t) BEGIN DROP TABLE #t GOTO done END
    INSERT log SELECT a FROM #t
    done:
    RETURN
  columns: {log.v: src.a}

- id: truncated-temp-table-forgets
  sql: |
    CREATE TABLE #t (n int)
    INSERT #t SELECT a FROM src
    INSERT dst (x) SELECT n FROM #t
    TRUNCATE TABLE #t
    INSERT #t SELECT c FROM other
    ALTER TABLE #t ADD m int NULL, z int
    UPDATE #t SET m = n
    INSERT log SELECT m FROM #t
  columns: {dst.x: src.a, log.v: other.c}

- id: one-bad-statement-loses-only-itself
  sql: |
    INSERT dst (x) SELECT a FROM src
    UPDATE SET WHERE
    INSERT log SELECT c FROM other
  columns: {dst.x: src.a, log.v: other.c}
  problems: [parse_error]

- id: cursor-variable-and-paging
  sql: |
    DECLARE @c CURSOR, @v int
    SET @c = CURSOR FAST_FORWARD FOR SELECT a FROM src ORDER BY id OFFSET 0 ROWS FETCH NEXT 5 ROWS ONLY
    OPEN @c FETCH NEXT FROM @c INTO @v
    WHILE (@@FETCH_STATUS = 0) BEGIN INSERT log SELECT @v FETCH @c INTO @v END
  columns: {log.v: src.a}

- id: union-and-bracketed-select
  sql: |
    INSERT log (SELECT a FROM src)
    SELECT 1
    INSERT dst (x) SELECT b FROM src UNION ALL SELECT c FROM other
    SELECT id FROM src
  columns: {log.v: src.a, dst.x: other.c src.b}

- id: ssms-script
  sql: |
    USE [d]
    GO
    /****** Object: StoredProcedure ******/
    SET ANSI_NULLS ON
    GO
    SET QUOTED_IDENTIFIER ON
    GO
    ALTER PROCEDURE [dbo].[Load It] (@From date = NULL, @Name nvarchar(50) = N'MARKER')
    WITH RECOMPILE
    AS BEGIN
    SET NOCOUNT, XACT_ABORT ON
    SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED
    SET IDENTITY_INSERT dst ON
    IF OBJECT_ID(N'tempdb..#a') IS NOT NULL
      DROP TABLE #a
    CREATE TABLE #a (k int NOT NULL PRIMARY KEY, n decimal(18, 2) DEFAULT (0), INDEX ix (n))
    CREATE NONCLUSTERED INDEX ix2 ON #a (n) INCLUDE (k) WITH (FILLFACTOR = 90)
    INSERT INTO #a
    SELECT id, a FROM dbo.src
    UPDATE STATISTICS #a
    UPDATE a SET n = n * o.c FROM #a a INNER JOIN other o ON o.id = a.k
    DELETE a FROM #a a WHERE n IS NULL
    ;WITH x AS (SELECT *, ROW_NUMBER() OVER (ORDER BY k) rn FROM #a) DELETE FROM x WHERE rn > 1
    INSERT dst (id, x) SELECT k, n FROM #a
    RAISERROR ('MARKER', 0, 1) WITH NOWAIT
    WAITFOR DELAY '00:00:01'
    RETURN (0)
    END
    GO
    GRANT EXECUTE ON [dbo].[Load It] TO x
  columns: {dst.id: src.id, dst.x: other.c src.a}

- id: merge-between-statements
  sql: |
    DECLARE @n int
    SELECT @n = COUNT(*) FROM src
    WHILE @n > 0
    BEGIN
     MERGE INTO dst t USING (SELECT id, a FROM src) s ON t.id = s.id
     WHEN MATCHED AND t.x <> s.a THEN UPDATE SET t.x = CASE WHEN s.a > 0 THEN s.a ELSE 0 END
     WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
     WHEN NOT MATCHED BY SOURCE THEN DELETE;
     SET @n -= 1
     IF @n < 5 BREAK ELSE CONTINUE
    END
    WITH c (n) AS (SELECT c FROM other) INSERT log SELECT n FROM c
  columns: {dst.x: src.a, dst.id: src.id, log.v: other.c}

- id: insert-output-into-table-variable
  sql: |
    DECLARE @ids TABLE (k int)
    INSERT INTO dst (id, x) OUTPUT inserted.id INTO @ids (k) SELECT id, a FROM src
    INSERT log SELECT k FROM @ids
  columns: {dst.id: src.id, dst.x: src.a, log.v: dst.id}

- id: global-temp-and-tempdb-names
  sql: |
    SELECT a INTO ##shared FROM src
    SELECT a INTO tempdb..#mine FROM ##shared
    INSERT log SELECT a FROM tempdb.dbo.#mine
  columns: {log.v: src.a}

- id: use-inside-dynamic-sql-ends-with-it
  sql: |
    EXEC ('USE elsewhere; SELECT 1')
    INSERT log SELECT a FROM src
  columns: {log.v: src.a}

- id: template-with-replace
  sql: |
    DECLARE @sql nvarchar(max) = N'INSERT log SELECT {col} FROM src'
    SET @sql = REPLACE(@sql, '{col}', 'b')
    PRINT @sql
    EXECUTE sp_executesql @sql
    SELECT @sql = N'INSERT dst (x) SELECT c FROM other'
    EXECUTE (@sql)
  columns: {log.v: src.b, dst.x: other.c}

- id: string-aliases
  sql: |
    SELECT a AS 'first', b 'second', 'third' = id INTO #t FROM src WHERE a LIKE 'MARKER' OR b IN ('MARKER')
    INSERT dst SELECT third, [first], second FROM #t
  columns: {dst.id: src.id, dst.x: src.a, dst.y: src.b}

- id: variable-in-update-and-set-subquery
  sql: |
    DECLARE @v int
    SET @v = (SELECT TOP 1 c FROM other ORDER BY id)
    UPDATE dst SET x = @v WHERE id = 1
    SET @v = 5
    INSERT log VALUES (@v)
  columns: {dst.x: other.c}

- id: plan-cache-prefix-before-with
  sql: |
    (@P1 varchar(8000),@P2 decimal(10,2) OUTPUT)WITH c AS (SELECT a FROM src WHERE b = @P1) INSERT INTO log SELECT a * @P2 FROM c
  columns: {log.v: src.a}

- id: prepared-by-a-driver
  sql: |
    declare @p1 int
    set @p1=NULL
    exec sp_prepexec @p1 output,N'@P0 nvarchar(4000)',N'INSERT INTO log SELECT a FROM src WHERE b = @P0',N'MARKER'
    select @p1
  columns: {log.v: src.a}

- id: alter-view-and-switch
  sql: |
    ALTER VIEW fresh (v) WITH SCHEMABINDING AS SELECT a FROM dbo.src
    GO
    ALTER TABLE log_next SWITCH PARTITION $PARTITION.f(1) TO log PARTITION 2 WITH (WAIT_AT_LOW_PRIORITY (MAX_DURATION = 1 MINUTES, ABORT_AFTER_WAIT = SELF))
  columns: {fresh.v: src.a, log.v: log_next.v}

- id: temp-dropped-and-made-again-in-a-loop
  sql: |
    WHILE 1 = 1 BEGIN
     SELECT a INTO #t FROM src INSERT dst (x) SELECT a FROM #t DROP TABLE #t
     SELECT c AS a INTO #t FROM other INSERT log SELECT a FROM #t DROP TABLE #t
    END
  columns: {dst.x: src.a, log.v: other.c}

- id: case-in-set-and-if
  sql: |
    DECLARE @v int
    SET @v = CASE WHEN 1 = 1 THEN (SELECT MAX(a) FROM src) ELSE 0 END
    IF CASE WHEN @v > 1 THEN 1 ELSE 0 END = 1 INSERT log VALUES (@v) ELSE UPDATE dst SET x = CASE WHEN 1 = 0 THEN @v END
  columns: {log.v: src.a, dst.x: src.a}

- id: insert-with-cte-after-create
  sql: |
    CREATE TABLE #t (n int)
    ;WITH a AS (SELECT a FROM src), b AS (SELECT a FROM a)
    INSERT INTO #t SELECT a FROM b
    SELECT * FROM #t
    UPDATE dst SET x = (SELECT MAX(n) FROM #t)
    DELETE FROM dst WHERE x IS NULL
    INSERT log EXEC sp_executesql N'SELECT c FROM other'
  columns: {dst.x: src.a, log.v: other.c}

- id: table-variable-joined-and-updated
  sql: |
    DECLARE @t AS TABLE (k int, n int NULL)
    INSERT INTO @t (k) SELECT id FROM src
    UPDATE t SET n = o.c FROM @t t JOIN other o ON o.id = t.k
    UPDATE @t SET n = n + 1
    DELETE FROM @t WHERE n = 0
    MERGE dst USING @t s ON s.k = dst.id WHEN MATCHED THEN UPDATE SET x = s.n;
  columns: {dst.x: other.c}
  tables: {dst: other src}

- id: concatenated-in-exec
  sql: |
    DECLARE @cols varchar(50) = 'a, b', @from varchar(50); SELECT @from = 'dbo.src'
    EXEC ('INSERT dst (x, y) SELECT ' + @cols + ' FROM ' + @from)
  columns: {dst.x: src.a, dst.y: src.b}

- id: select-builds-text-from-rows
  sql: |
    DECLARE @sql nvarchar(max) = N''
    SELECT @sql += N'INSERT log SELECT a FROM ' + QUOTENAME(c) FROM other
    EXEC sp_executesql @sql
  columns: {}
  problems: [dynamic_sql]

- id: words-that-start-statements-inside-one
  sql: |
    SELECT a AS [end], b AS copy, id AS [select] INTO #t FROM src s WHERE EXISTS (SELECT 1) EXCEPT SELECT 1, 2, 3
    ALTER TABLE #t ALTER COLUMN copy bigint
    ALTER TABLE #t ADD CONSTRAINT fk FOREIGN KEY ([end]) REFERENCES x (a) ON DELETE CASCADE ON UPDATE SET NULL
    ALTER INDEX ALL ON dst REBUILD
    INSERT dst (x, y) SELECT [end], copy FROM #t t INNER MERGE JOIN other o ON o.id = t.[select]
  columns: {dst.x: src.a, dst.y: src.b}
  tables: {dst: other src}

- id: go-with-count-and-crlf
  sql: |
    INSERT log SELECT a FROM src
    go 2
    DECLARE @go int
    INSERT dst (x) SELECT c FROM other
    GO -- end
  columns: {log.v: src.a, dst.x: other.c}

- id: cte-update-in-procedure
  sql: |
    CREATE PROC p AS
    WITH c AS (SELECT d.x, s.a FROM dst d JOIN src s ON s.id = d.id) UPDATE c SET x = a
    SELECT @@ROWCOUNT
  columns: {dst.x: src.a}

- id: numbered-and-schema-less
  sql: |
    CREATE PROCEDURE p;1 @a int, @t varchar(9) = 'MARKER' OUT AS BEGIN INSERT log SELECT a FROM src END
  columns: {log.v: src.a}

- id: begin-tran-names
  sql: |
    BEGIN TRANSACTION t1 SAVE TRAN s1 INSERT log SELECT a FROM src IF @@ERROR <> 0 ROLLBACK TRAN s1 ELSE COMMIT TRAN t1 UPDATE dst SET x = c FROM other
  columns: {log.v: src.a, dst.x: other.c}

- id: delete-output-into-temp
  sql: |
    CREATE TABLE #gone (n int)
    DELETE TOP (5) s OUTPUT deleted.a INTO #gone OUTPUT deleted.id FROM src s WHERE b = 1
    INSERT INTO log SELECT * FROM #gone
  columns: {log.v: src.a}

- id: use-switches-database
  sql: |
    USE elsewhere
    GO
    INSERT d.dbo.log SELECT a FROM d..src
    USE d
    INSERT dst (x) SELECT c FROM other
  columns: {log.v: src.a, dst.x: other.c}

- id: insert-values-then-select
  sql: |
    INSERT INTO log VALUES (1), (2)
    SELECT a FROM src
    INSERT dst DEFAULT VALUES
    SELECT id, a, b FROM src
  columns: {}

- id: synapse-ctas-and-rename-object
  sql: |
    CREATE TABLE dbo.log_new WITH (DISTRIBUTION = ROUND_ROBIN, HEAP) AS SELECT a AS v FROM dbo.src OPTION (LABEL = 'MARKER');
    RENAME OBJECT dbo.log TO log_old; RENAME OBJECT dbo.log_new TO log; DROP TABLE dbo.log_old;
  columns: {log.v: src.a}

- id: else-after-semicolon-and-nested-if
  sql: |
    IF 1 = 1 IF 2 = 2 INSERT log SELECT a FROM src; ELSE INSERT log SELECT b FROM src; ELSE BEGIN; INSERT log SELECT c FROM other; END;
  columns: {log.v: other.c src.a src.b}
