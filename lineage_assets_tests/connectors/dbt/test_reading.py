import pytest

from lineage_assets.config.connection import Connection
from lineage_assets.connectors.dbt import read_dbt
from lineage_assets.model.catalog import Annotation
from lineage_assets.model.errors import SourceError
from lineage_assets.model.names import TableName
from lineage_assets_tests.connectors.dbt.artifacts import exposure, model, project, source, stored


def read(*projects, connector="bigquery"):
    return read_dbt(Connection(connector=connector, dbt=projects))


def tables(crawl):
    return {
        str(table.name): (table.kind, [column.name for column in table.columns]) for table in crawl.tables
    }


def test_each_kind_of_node_becomes_what_it_is_in_the_warehouse(tmp_path):
    nodes = source("s") | model("seed", kind="seed") | model("v", "SELECT 1", materialized="view")
    nodes |= model("e", "SELECT 1", materialized="ephemeral") | model("check", "SELECT 1", kind="test")
    nodes |= model("snap", "SELECT 1", kind="snapshot") | model("m.v2", "SELECT 1", alias="m_v2")
    nodes |= model("off", "SELECT 1", config={"enabled": False})
    crawl = read(project(tmp_path, nodes, {"model.shop.v": stored("p.d.v", "b a a.field")}))
    assert tables(crawl) == {
        "p.raw.s": ("source", []),
        "p.d.seed": ("table", []),
        "p.d.v": ("view", ["b", "a"]),
        "p.d.snap": ("table", []),
        "p.d.m_v2": ("table", []),
    }
    assert ([found.target.table for found in crawl.models], crawl.problems) == (["v", "snap", "m_v2"], [])


def test_the_catalog_is_joined_by_id_and_spells_the_names(tmp_path):
    columns = {"id": {"name": "id", "description": "The key.", "config": {"tags": ["pii"]}}, "other": {}}
    nodes = model("m", "SELECT 1", description="Orders.\n", tags="core", columns=columns)
    nodes |= model("new", "SELECT 1") | model("Quoted", "SELECT 1", relation_name='p.d."Quoted"')
    crawl = read(
        project(tmp_path, nodes, {"model.shop.m": stored("P.D.M", "ID")}, "snowflake"), connector="snowflake"
    )
    assert list(tables(crawl)) == ["P.D.M", "P.D.NEW", "P.D.Quoted"]
    name = TableName("P", "D", "M")
    assert crawl.annotations == [
        Annotation(name, None, "Orders.", ("core",)),
        Annotation(name, "ID", "The key.", ("pii",)),
    ]


@pytest.mark.parametrize(
    ("adapter", "connector", "database"), [("sqlserver", "mssql", "p"), ("clickhouse", "clickhouse", None)]
)
def test_the_adapter_gives_the_dialect_and_the_levels(tmp_path, adapter, connector, database):
    [found] = read(project(tmp_path, model("m", "SELECT 1"), adapter=adapter), connector=connector).models
    assert (found.dialect, found.target.database) == (connector, database)


def test_an_old_manifest_with_nulls_and_nan_is_read(tmp_path):
    nodes = model(
        "m", compiled_sql="SELECT 1", config=None, depends_on=None, columns=None, created_at=float("nan")
    )
    assert read(project(tmp_path, nodes, version=7)).models[0].sql == "SELECT 1"


@pytest.mark.parametrize(
    "written",
    [
        {"sql": None},
        {"sql": "def model(): ...", "language": "python"},
        {"sql": "SELECT * FROM __dbt__cte__e"},
    ],
)
def test_without_usable_sql_a_model_falls_back_to_its_dependencies_and_says_so(tmp_path, written):
    nodes = source("s") | model("e", None, "source.shop.s", materialized="ephemeral")
    crawl = read(project(tmp_path, nodes | model("m", **written, depends_on={"nodes": ["model.shop.e"]})))
    assert [(found.sql, found.depends_on) for found in crawl.models] == [
        (None, (TableName("p", "raw", "s"),))
    ]
    assert [(problem.reason, problem.reference) for problem in crawl.problems] == [
        ("no_compiled_sql", "model.shop.m")
    ]


def test_an_exposure_reaches_tables_through_metrics_and_reports_what_is_missing(tmp_path):
    nodes = model("m", "SELECT 1") | exposure("board", "metric.shop.sales", "model.gone.x")
    nodes["metric.shop.sales"] = {"depends_on": {"nodes": ["semantic_model.shop.orders"]}}
    nodes["semantic_model.shop.orders"] = {"depends_on": {"nodes": ["model.shop.m", "metric.shop.sales"]}}
    crawl = read(project(tmp_path, nodes))
    assert crawl.exposures[0].depends_on == (TableName("p", "d", "m"),)
    assert [problem.reference for problem in crawl.problems] == ["model.gone.x"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_project_that_builds_a_table_describes_it_and_not_the_one_that_refers_to_it(tmp_path, order):
    builder = project(tmp_path / "a", model("m", "SELECT 1"), {"model.shop.m": stored("p.d.m", "id")})
    crawl = read(*[builder, project(tmp_path / "b", model("m", original_file_path=""))][::order])
    assert (tables(crawl), len(crawl.models), crawl.problems) == ({"p.d.m": ("table", ["id"])}, 1, [])


def test_a_projects_filter_leaves_out_models_but_not_their_tables(tmp_path):
    entry = project(tmp_path, model("a", "SELECT 1") | model("b")) | {
        "table_filter_pattern": {"excludes": "b"}
    }
    crawl = read(entry)
    assert (len(crawl.tables), [found.id for found in crawl.models], crawl.problems) == (
        2,
        ["model.shop.a"],
        [],
    )


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("manifest", lambda text: None, "no such file"),
        ("manifest", lambda text: text[:-20], "cut short"),
        ("manifest", lambda text: "[]", "not shaped like a dbt manifest"),
        ("manifest", lambda text: "{}", "has no `nodes`"),
        ("manifest", lambda text: '{"x":' + "[" * 100_000, "not valid"),
        ("manifest", lambda text: text.replace("/manifest/", "/run-results/"), "dbt's run-results file"),
        ("manifest", lambda text: text.replace("bigquery", "snowflake"), "compiled for snowflake"),
        ("catalog", lambda text: text.replace("/catalog/", "/manifest/"), "needs catalog.json"),
        ("catalog", lambda text: text.replace("shop", "other"), "from different projects"),
    ],
)
def test_a_missing_cut_or_mismatched_artifact_fails_with_the_file_and_the_cause(
    tmp_path, file, damage, cause
):
    entry = project(tmp_path, model("m", "SELECT 1"), {"model.shop.m": stored("p.d.m", "id")})
    path = tmp_path / f"{file}.json"
    text = damage(path.read_text())
    path.write_text(text) if text else path.unlink()
    with pytest.raises(SourceError, match=cause) as refusal:
        read(entry)
    assert str(refusal.value).startswith(str(path))
