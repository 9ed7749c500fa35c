import pytest

from lineage_assets.model.catalog import Server
from lineage_assets.model.names import TableName
from lineage_assets.model.problems import Reason
from lineage_assets_tests.connectors.contract.mssql import OPTIONS, SqlServer
from lineage_assets_tests.connectors.contract.stage import around_now
from lineage_assets_tests.connectors.live.sources import crawled, mined, row_with, tables_of


@pytest.fixture
def server(monkeypatch):
    server = SqlServer(monkeypatch)
    server.add_object(1, "orders", "U", ["id"])
    return server


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("[orders]", TableName("Shop", "dbo", "orders")),
        ("[etl].[a.b]]c]", TableName("Shop", "etl", "a.b]c")),
        ("[Crm]..[people]", TableName("Crm", "dbo", "people")),
        ("[FAR\\ONE].[Crm].[core].[people]", TableName("Crm", "core", "people", "FAR\\ONE")),
        ("[FAR]..[core].[people]", TableName(None, "core", "people", "FAR")),
    ],
)
def test_a_synonym_stands_for_its_base_object(server, written, target):
    server.engine.execute("INSERT INTO sys.synonyms VALUES (5, 'short', ?)", [written])
    assert crawled(OPTIONS).redirects == [(TableName("Shop", "etl", "short"), target)]


@pytest.mark.parametrize(
    ("source", "provider", "expected"),
    [
        ("crm.invalid", "SQLNCLI", Server("crm.invalid", 1433, "Crm")),
        ("tcp:crm.invalid,1500", "MSOLEDBSQL", Server("crm.invalid", 1500, "Crm")),
        ("crm\\ONE", "SQLNCLI", Server("crm\\ONE", 1433, "Crm")),
        ("(local)", "SQLNCLI", Server(OPTIONS["host"], 1433, "Crm")),
        ("an ODBC name", "MSDASQL", Server(database="Crm")),
    ],
)
def test_a_linked_server_has_its_address_where_the_catalog_tells_it(server, source, provider, expected):
    server.engine.execute("INSERT INTO sys.servers VALUES ('FAR', ?, 'Crm', ?, 1)", [source, provider])
    assert crawled(OPTIONS).servers == {"FAR": expected}


def test_identity_columns_are_generated(server):
    server.add_object(2, "lines", "U", ["id", "sku"])
    server.engine.execute("UPDATE sys.columns SET is_identity = object_id = 2 AND name = 'id'")
    columns = tables_of(crawled(OPTIONS))["Shop.dbo.lines"].columns
    assert [(column.name, column.generated) for column in columns] == [("id", True), ("sku", False)]


def test_modules_are_read_and_those_that_cannot_be_are_reported(server):
    server.add_object(2, "load", "P", definition="CREATE PROC load AS SELECT 1")
    server.add_object(3, "locked", "V", ["id"])
    server.add_object(4, "compiled", "PC")
    server.engine.execute("INSERT INTO sys.databases VALUES ('Shut', 'ONLINE', 0), ('Off', 'OFFLINE', 0)")
    crawl = crawled(OPTIONS)
    assert [(routine.name.table, routine.kind) for routine in crawl.routines] == [("load", "procedure")]
    assert {problem.reference: problem.reason for problem in crawl.problems} == {
        "Shop.dbo.locked": Reason.HIDDEN_TEXT,
        "Shop.dbo.compiled": Reason.UNSUPPORTED,
        "Shut": Reason.CRAWL_WARNING,
    }


def test_a_modules_statements_have_its_schema_and_share_a_session(server):
    server.add_object(2, "load", "P", definition="CREATE PROC etl.load AS SELECT 1", schema=5)
    server.record(1, "(@day date)SELECT id INTO #t FROM orders", module=2)
    server.record(2, "SELECT id FROM #t", module=2)
    server.record(3, "(SELECT 1 AS alone)", context=2)
    rows, _ = mined(OPTIONS)
    first, second, alone = (row_with(rows, text) for text in ("INTO #t", "FROM #t", "alone"))
    assert first["query_text"] == "SELECT id INTO #t FROM orders" and first["schema_name"] == "etl"
    assert first["session_id"] == second["session_id"] is not None
    assert (alone["query_text"], alone["schema_name"], alone["session_id"]) == (
        "(SELECT 1 AS alone)",
        None,
        None,
    )


def test_withheld_text_and_a_full_query_store_are_reported(server):
    server.record(1, "** Restricted Text **", restricted=1)
    server.engine.execute("UPDATE sys.database_query_store_options SET actual_state_desc = 'READ_ONLY'")
    rows, problems = mined(OPTIONS)
    assert rows["text_fault"].to_list() == ["hidden_text"]
    assert [problem.reason for problem in problems] == [Reason.NOT_MINED, Reason.HIDDEN_TEXT]


def test_the_plan_cache_gives_each_batch_of_our_databases_once_in_utc(server):
    server.engine.execute("""
        INSERT INTO cached_text VALUES ('a', 5, NULL, '(@1 int)SELECT id FROM orders'),
            ('b', 5, 7, 'CREATE PROC p'), ('c', 1, NULL, 'SELECT 1'), ('d', 5, NULL, 'SELECT 2');
        INSERT INTO sys.dm_exec_query_stats
        SELECT handle, handle, getutcdate() + INTERVAL 2 HOUR FROM cached_text, range(2)""")
    rows, _ = mined(OPTIONS | {"history": "plan_cache", "filter_condition": "t.text NOT LIKE '%2'"})
    assert rows["query_text"].to_list() == ["SELECT id FROM orders"]
    assert around_now().start < rows["start_time"].item() < around_now().end
