# Kinds of statement from public bug reports against lineage tools. The answers are model-labelled.

- id: ms-view-brackets
  about: A view with bracketed names that hold spaces, alias = expression, and a table in another database
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Job Cards: {Job No: int, MechanicId: int, Hours Booked: 'decimal(18,2)'}
    People.hr.Mechanics: {MechanicId: int, Surname: nvarchar(200), Rate: 'decimal(18,2)'}
  sql: |
    CREATE VIEW [dbo].[Job Costs] AS
    SELECT j.[Job No], [Done By] = m.[Surname], j.[Hours Booked] * m.Rate AS [Labour Cost]
    FROM [Garage].[dbo].[Job Cards] AS j WITH (NOLOCK)
    INNER JOIN [People].[hr].[Mechanics] m ON m.MechanicId = j.MechanicId
  tables:
    Garage.dbo.Job Costs: [Garage.dbo.Job Cards, People.hr.Mechanics]
  columns:
    Garage.dbo.Job Costs.Job No: [Garage.dbo.Job Cards.Job No]
    Garage.dbo.Job Costs.Done By: [People.hr.Mechanics.Surname]
    Garage.dbo.Job Costs.Labour Cost: [Garage.dbo.Job Cards.Hours Booked, People.hr.Mechanics.Rate]

- id: ms-procedure-no-semicolons
  about: 'A procedure with no semicolons, a #temp hop, CASE ... END and two targets with different sources'
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Parts: {PartId: int, Cost: 'decimal(18,2)', OnHand: int}
    Garage.dbo.Suppliers: {SupplierId: int, Name: nvarchar(200), Country: nvarchar(200)}
    Garage.rpt.Reorder: {PartId: int, Urgency: nvarchar(200)}
    Garage.rpt.HomeSuppliers: {SupplierId: int, Name: nvarchar(200)}
  sql: |
    CREATE PROCEDURE rpt.Nightly @Floor int = 5
    AS
    BEGIN
      SET NOCOUNT ON
      IF OBJECT_ID('tempdb..#low') IS NOT NULL DROP TABLE #low
      SELECT PartId, CASE WHEN OnHand = 0 THEN 'now' ELSE 'soon' END AS Urgency
      INTO #low
      FROM dbo.Parts WHERE (OnHand < @Floor)
      TRUNCATE TABLE rpt.Reorder
      INSERT rpt.Reorder (PartId, Urgency)
      SELECT PartId, Urgency FROM #low
      INSERT INTO rpt.HomeSuppliers
      SELECT SupplierId, Name FROM dbo.Suppliers WHERE Country IN ('IE')
    END
  tables:
    Garage.rpt.Reorder: [Garage.dbo.Parts]
    Garage.rpt.HomeSuppliers: [Garage.dbo.Suppliers]
  columns:
    Garage.rpt.Reorder.PartId: [Garage.dbo.Parts.PartId]
    Garage.rpt.Reorder.Urgency: [Garage.dbo.Parts.OnHand]
    Garage.rpt.HomeSuppliers.SupplierId: [Garage.dbo.Suppliers.SupplierId]
    Garage.rpt.HomeSuppliers.Name: [Garage.dbo.Suppliers.Name]

- id: ms-update-alias-from
  about: UPDATE names an alias that the FROM clause defines second
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Parts: {PartId: int, Cost: 'decimal(18,2)', OnHand: int}
    Garage.stg.Deliveries: {PartId: int, Qty: int, UnitCost: 'decimal(18,2)'}
  sql: |
    UPDATE p
    SET p.Cost = d.UnitCost, OnHand += d.Qty
    FROM stg.Deliveries AS d
    INNER JOIN dbo.Parts AS p WITH (ROWLOCK) ON p.PartId = d.PartId;
  tables:
    Garage.dbo.Parts: [Garage.stg.Deliveries]
  columns:
    Garage.dbo.Parts.Cost: [Garage.stg.Deliveries.UnitCost]
    Garage.dbo.Parts.OnHand: [Garage.stg.Deliveries.Qty]

- id: ms-select-into-union
  about: SELECT INTO on the first branch of a UNION, and db..table for the default schema
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Invoices: {InvoiceId: int, Total: 'decimal(18,2)'}
    Archive.dbo.Invoices: {Ref: int, Gross: 'decimal(18,2)'}
  sql: |
    SELECT InvoiceId, Total INTO rpt.EveryInvoice FROM Invoices
    UNION ALL
    SELECT Ref, Gross FROM Archive..Invoices;
  tables:
    Garage.rpt.EveryInvoice: [Archive.dbo.Invoices, Garage.dbo.Invoices]
  columns:
    Garage.rpt.EveryInvoice.InvoiceId: [Archive.dbo.Invoices.Ref, Garage.dbo.Invoices.InvoiceId]
    Garage.rpt.EveryInvoice.Total: [Archive.dbo.Invoices.Gross, Garage.dbo.Invoices.Total]

- id: ms-cross-apply
  about: OUTER APPLY of a correlated subquery and CROSS APPLY of a VALUES list
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Cars: {CarId: int, FrontTread: 'decimal(18,2)', RearTread: 'decimal(18,2)'}
    Garage.dbo.Tests: {CarId: int, Result: nvarchar(200), TestedAt: datetime2}
    Garage.rpt.TyreChecks: {CarId: int, Axle: nvarchar(200), Tread: 'decimal(18,2)', LastResult: nvarchar(200)}
  sql: |
    INSERT INTO rpt.TyreChecks (CarId, Axle, Tread, LastResult)
    SELECT c.CarId, v.Axle, v.Tread, t.Result
    FROM Cars c
    OUTER APPLY (SELECT TOP 1 Result FROM Tests WHERE Tests.CarId = c.CarId ORDER BY TestedAt DESC) t
    CROSS APPLY (VALUES ('front', c.FrontTread), ('rear', c.RearTread)) v (Axle, Tread);
  tables:
    Garage.rpt.TyreChecks: [Garage.dbo.Cars, Garage.dbo.Tests]
  columns:
    Garage.rpt.TyreChecks.CarId: [Garage.dbo.Cars.CarId]
    Garage.rpt.TyreChecks.Tread: [Garage.dbo.Cars.FrontTread, Garage.dbo.Cars.RearTread]
    Garage.rpt.TyreChecks.LastResult: [Garage.dbo.Tests.Result]

- id: ms-delete-output-into
  about: DELETE ... OUTPUT INTO moves the deleted rows to another table
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Quotes: {QuoteId: int, Amount: 'decimal(18,2)', ExpiresAt: datetime2}
    Garage.hist.Quotes: {Ref: int, Amount: 'decimal(18,2)', MovedAt: datetime2}
  sql: |
    DELETE FROM dbo.Quotes
    OUTPUT deleted.QuoteId, deleted.Amount, SYSDATETIME() INTO hist.Quotes (Ref, Amount, MovedAt)
    WHERE ExpiresAt < SYSDATETIME();
  tables:
    Garage.hist.Quotes: [Garage.dbo.Quotes]
  columns:
    Garage.hist.Quotes.Ref: [Garage.dbo.Quotes.QuoteId]
    Garage.hist.Quotes.Amount: [Garage.dbo.Quotes.Amount]

- id: ms-merge-by-source
  about: MERGE after a CTE, with a lock hint and all three branches
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.stg.Prices: {Code: nvarchar(200), Net: 'decimal(18,2)', Vat: 'decimal(18,2)'}
    Garage.dbo.PriceList: {Code: nvarchar(200), Gross: 'decimal(18,2)', Retired: bit}
  sql: |
    WITH fresh AS (SELECT Code, Net + Vat AS Gross FROM stg.Prices)
    MERGE dbo.PriceList WITH (HOLDLOCK) AS t
    USING fresh AS s ON s.Code = t.Code
    WHEN MATCHED THEN UPDATE SET Gross = s.Gross
    WHEN NOT MATCHED BY TARGET THEN INSERT (Code, Gross, Retired) VALUES (s.Code, s.Gross, 0)
    WHEN NOT MATCHED BY SOURCE THEN UPDATE SET Retired = 1;
  tables:
    Garage.dbo.PriceList: [Garage.stg.Prices]
  columns:
    Garage.dbo.PriceList.Code: [Garage.stg.Prices.Code]
    Garage.dbo.PriceList.Gross: [Garage.stg.Prices.Net, Garage.stg.Prices.Vat]

- id: ms-temp-name-reused
  about: 'One #temp name holds two different things in turn, and a real table has that name without the #'
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.batch: {Ref: int, Note: nvarchar(200)}
    Garage.dbo.Recalls: {RecallId: int, Defect: nvarchar(200)}
    Garage.dbo.Warranties: {WarrantyId: int, Terms: nvarchar(200)}
    Garage.rpt.RecallNotes: {Ref: int, Note: nvarchar(200)}
    Garage.rpt.WarrantyNotes: {Ref: int, Note: nvarchar(200)}
  sql: |
    SELECT RecallId AS Ref, Defect AS Note INTO #batch FROM Recalls;
    INSERT INTO rpt.RecallNotes SELECT * FROM #batch;
    DROP TABLE #batch;
    GO
    SELECT WarrantyId AS Ref, Terms AS Note INTO #batch FROM Warranties;
    INSERT INTO rpt.WarrantyNotes SELECT * FROM #batch;
    GO
  tables:
    Garage.rpt.RecallNotes: [Garage.dbo.Recalls]
    Garage.rpt.WarrantyNotes: [Garage.dbo.Warranties]
  columns:
    Garage.rpt.RecallNotes.Ref: [Garage.dbo.Recalls.RecallId]
    Garage.rpt.RecallNotes.Note: [Garage.dbo.Recalls.Defect]
    Garage.rpt.WarrantyNotes.Ref: [Garage.dbo.Warranties.WarrantyId]
    Garage.rpt.WarrantyNotes.Note: [Garage.dbo.Warranties.Terms]

- id: ms-switch-partition
  about: ALTER TABLE ... SWITCH moves rows from the altered table to the other
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.stg.Telemetry: {CarId: int, Km: int, ReadAt: datetime2}
    Garage.dbo.Telemetry: {CarId: int, Km: int, ReadAt: datetime2}
  sql: |
    ALTER TABLE stg.Telemetry SWITCH TO dbo.Telemetry PARTITION 7;
  tables:
    Garage.dbo.Telemetry: [Garage.stg.Telemetry]
  columns:
    Garage.dbo.Telemetry.CarId: [Garage.stg.Telemetry.CarId]
    Garage.dbo.Telemetry.Km: [Garage.stg.Telemetry.Km]
    Garage.dbo.Telemetry.ReadAt: [Garage.stg.Telemetry.ReadAt]

- id: ms-cached-plan-parameters
  about: Text as the plan cache keeps it, with a parameter list ahead of the statement
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Bookings: {BookingId: int, Bay: int, StartsAt: datetime2}
    Garage.rpt.BayDiary: {BookingId: int, StartsAt: datetime2, Label: nvarchar(200)}
  sql: |
    (@bay int,@label nvarchar(40))INSERT INTO rpt.BayDiary (BookingId, StartsAt, Label)
    SELECT BookingId, StartsAt, @label FROM dbo.Bookings WHERE Bay = @bay OPTION (RECOMPILE)
  tables:
    Garage.rpt.BayDiary: [Garage.dbo.Bookings]
  columns:
    Garage.rpt.BayDiary.BookingId: [Garage.dbo.Bookings.BookingId]
    Garage.rpt.BayDiary.StartsAt: [Garage.dbo.Bookings.StartsAt]

- id: ms-insert-list-beats-alias
  about: The INSERT column list decides the target columns, not the aliases or the catalog's order
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.stg.Owners: {Forename: nvarchar(200), Surname: nvarchar(200), Town: nvarchar(200)}
    Garage.dbo.Owners: {Town: nvarchar(200), Surname: nvarchar(200), Forename: nvarchar(200)}
  sql: |
    INSERT INTO dbo.Owners (Surname, Forename, Town)
    SELECT Forename AS Forename, Surname AS Surname, Town FROM stg.Owners;
  tables:
    Garage.dbo.Owners: [Garage.stg.Owners]
  columns:
    Garage.dbo.Owners.Surname: [Garage.stg.Owners.Forename]
    Garage.dbo.Owners.Forename: [Garage.stg.Owners.Surname]
    Garage.dbo.Owners.Town: [Garage.stg.Owners.Town]

- id: ms-cursor-variables
  about: A cursor copies rows through variables
  dialect: mssql
  database: Garage
  schema: dbo
  catalog:
    Garage.dbo.Leases: {LeaseId: int, Monthly: 'decimal(18,2)', Months: int}
    Garage.rpt.LeaseTotals: {LeaseId: int, Total: 'decimal(18,2)'}
  sql: |
    DECLARE @id int, @due decimal(18,2)
    DECLARE lease_rows CURSOR LOCAL FAST_FORWARD FOR SELECT LeaseId, Monthly * Months FROM dbo.Leases
    OPEN lease_rows
    FETCH NEXT FROM lease_rows INTO @id, @due
    WHILE @@FETCH_STATUS = 0
    BEGIN
      INSERT INTO rpt.LeaseTotals (LeaseId, Total) VALUES (@id, @due)
      FETCH NEXT FROM lease_rows INTO @id, @due
    END
    CLOSE lease_rows
    DEALLOCATE lease_rows
  tables:
    Garage.rpt.LeaseTotals: [Garage.dbo.Leases]
  columns:
    Garage.rpt.LeaseTotals.LeaseId: [Garage.dbo.Leases.LeaseId]
    Garage.rpt.LeaseTotals.Total: [Garage.dbo.Leases.Monthly, Garage.dbo.Leases.Months]
