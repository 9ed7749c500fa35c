- defaults:
    dialect: mssql
    database: p
    schema: dbo
    catalog: {s: a b c, u: a x y, t: k v w, n: {id: int, j: nvarchar, doc: xml}}
- id: update-through-a-cte
  sql: WITH m AS (SELECT v AS vv, b FROM t JOIN s ON a = k) UPDATE m SET vv = b
  columns: {t.v: s.b}
- id: update-through-a-derived-table
  sql: UPDATE m SET v = rn FROM (SELECT v, ROW_NUMBER() OVER (ORDER BY b) rn FROM t, s) m
  columns: {t.v: s.b}
- id: update-a-temp-table-through-a-cte
  sql: |
    SELECT a, 0 z INTO #h FROM s;
    WITH m AS (SELECT z, x FROM #h h JOIN u ON u.a = h.a) UPDATE m SET z = x;
    INSERT t (k) SELECT z FROM #h
  columns: {t.k: u.x}
  tables: {t: s u}
- id: update-names-the-aliased-table
  sql: UPDATE dbo.t SET v = m.k + b FROM t m JOIN s ON a = m.k
  columns: {t.v: s.b t.k}
- id: merge-into-a-cte
  sql: WITH m AS (SELECT * FROM t WHERE w = 1) MERGE m USING s ON k = a WHEN NOT MATCHED THEN INSERT (k) VALUES (a);
  columns: {t.k: s.a}
- id: merge-output
  sql: |
    MERGE t USING (SELECT a, b FROM s) m (e, f) ON k = e WHEN MATCHED THEN UPDATE SET v = f
    OUTPUT $action, inserted.v, m.e INTO o (act, z, y);
  columns: {t.v: s.b, o.z: t.v, o.y: s.a}
- id: insert-from-a-merge
  sql: |
    INSERT o (z) SELECT e FROM (MERGE t USING s ON k = a WHEN MATCHED THEN UPDATE SET v = b OUTPUT s.c) m (e);
  columns: {t.v: s.b, o.z: s.c}
  tables: {t: s, o: s t}
- id: insert-output-into-a-variable
  sql: |
    DECLARE @ids TABLE (id int)
    INSERT t (k) OUTPUT inserted.k INTO @ids SELECT a FROM s
    INSERT o (z) SELECT id FROM @ids
  columns: {t.k: s.a, o.z: t.k}
- id: identity-and-computed-columns
  sql: |
    CREATE TABLE #h (id int IDENTITY(1, 1), e int, f int, g AS e + f)
    INSERT #h SELECT a, b FROM s
    INSERT t SELECT id, f, g FROM #h
  columns: {t.v: s.b, t.w: s.a s.b}
- id: openjson
  sql: |
    SELECT m.f, e.[value] v, q.value z INTO o FROM n CROSS APPLY OPENJSON(j, '$.r') WITH (f int '$.f') m
    OUTER APPLY OPENJSON(j) e CROSS APPLY STRING_SPLIT(id, ',') q
  columns: {o.f: n.j, o.v: n.j, o.z: n.id}
- id: xml-methods
  sql: SELECT e.value('@f', 'int') f, m.e.query('.') g, n.doc.value('.', 'int') h INTO o FROM n CROSS APPLY doc.nodes('/r') m (e)
  columns: {o.f: n.doc, o.g: n.doc, o.h: n.doc}
- id: for-xml-path
  sql: |
    SELECT STUFF((SELECT ',' + x FROM u WHERE u.a = s.a ORDER BY y FOR XML PATH(''), TYPE).value('.', 'varchar(max)'), 1, 1, '') z,
      (SELECT x, y FROM u FOR JSON PATH) j INTO o FROM s
  columns: {o.z: u.x, o.j: u.x u.y}
  tables: {o: s u}
- id: pivot-and-unpivot
  sql: |
    SELECT a, [1] one, m INTO o FROM s PIVOT (SUM(b) FOR c IN ([1], m)) pv;
    INSERT t SELECT * FROM u UNPIVOT (val FOR label IN (x, y)) up
  columns: {o.a: s.a, o.one: s.b s.c, o.m: s.b s.c, t.k: u.a, t.v: u.x u.y}
- id: linked-server
  sql: INSERT t (k) SELECT z FROM far.e.dbo.m
  columns: {t.k: far.e.dbo.m.z}
- id: temporal-table
  sql: INSERT t (k) SELECT TOP (5) m.a FROM s FOR SYSTEM_TIME AS OF '2026-01-01' m WITH (NOLOCK)
  columns: {t.k: s.a}
- id: shape-only
  sql: SELECT TOP 0 * INTO o FROM s; SELECT * INTO e FROM s WHERE 1 = 2
  tables: {}
- id: own-schema-then-dbo
  schema: sales
  catalog: {dbo.e: f}
  sql: INSERT t (k) SELECT f FROM e
  columns: {t.k: dbo.e.f}
- id: alter-view
  sql: ALTER VIEW o (z) WITH SCHEMABINDING AS SELECT b FROM dbo.s
  columns: {o.z: s.b}
- id: temp-table-from-elsewhere
  sql: "INSERT t (k) SELECT z FROM #gone"
  tables: {}
  problems: [unknown_table]
- id: date-parts
  sql: SELECT DATEPART(wk, z) m, DATENAME(dw, z) q, DATETRUNC(month, z) e, DATEDIFF_BIG(ms, z, z) f, DATE_BUCKET(week, 1, z) g INTO o FROM m
  columns: {o.m: m.z, o.q: m.z, o.e: m.z, o.f: m.z, o.g: m.z}
- id: delete-with-join-output
  sql: DELETE m OUTPUT deleted.k, s.b INTO o (e, f) FROM t m JOIN s ON a = k
  columns: {o.e: t.k, o.f: s.b}
- id: string-agg
  sql: SELECT STRING_AGG(a, ',') WITHIN GROUP (ORDER BY b) z, IIF(c > 0, 1, 0) 'y' INTO o FROM s
  columns: {o.z: s.a s.b, o.y: s.c}
