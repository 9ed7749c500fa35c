"""Published estates that the tests of questions and exports share. Each is run once for a test process."""

import json
import shutil
from contextlib import chdir

import pytest
from click.testing import CliRunner

from lineage_assets.cli.app import app
from lineage_assets.config.loading import load_config
from lineage_assets.config.locate import demo_file
from lineage_assets.graph import Lineage
from lineage_assets_tests.support import Estate, run_pipeline

ODD_TABLES = ['=cmd|"x"', "a.b c", "<img src=x>[1]#", "${HOME}(1,2)", "back\\slash\x1b[31m", "Ünï"]
ODD_COLUMN = '=1+"x".y'
_shared = {}


class Published:
    """A copy of a published file, with an edits file of its own."""

    def __init__(self, store, folder):
        folder.mkdir(exist_ok=True)
        self.store = shutil.copyfile(store, folder / "lineage.duckdb")
        self.config = folder / "lineage.yaml"
        self.config.write_text("store: lineage.duckdb\n")
        self.edits = folder / "lineage-edits.yaml"
        self.lineage = Lineage(config=self.config)

    def on(self, day):
        return Lineage(config=self.config, as_of=day)

    def run(self, *arguments, stdin=None):
        return CliRunner().invoke(app, [*map(str, arguments), "-c", str(self.config)], input=stdin)

    def text(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--json", **options))

    def export(self, *arguments):
        return json.loads(self.text("export", *arguments))


def _published(build, factory):
    if build not in _shared:
        home = factory.mktemp("estate")
        build(home)
        _shared[build] = Published(home / "lineage.duckdb", home / "copy")
    yield _shared[build]
    _shared[build].edits.unlink(missing_ok=True)


def _demo(folder):
    with chdir(folder):
        run_pipeline(load_config(demo_file()))


def _at(day, sql, user="etl"):
    return {"query_text": sql, "start_time": f"2026-01-{day:02} 03:00:00", "user_name": user}


def _tangle(folder):
    """Every way in which an edge can be missing, a cycle, and a connection with awkward names."""
    estate = Estate(folder, tags={"pii": {"columns": ["main/p.d.raw.secret", "p.d.raw.no_such"]}})
    names = "raw mid top ping pong dyn lonely skipped_t broken_t old fresh rebuilt from_far from_late"
    tables = {f"p.d.{name}": "id x secret" for name in names.split()}
    views = {"p.d.v1": "SELECT id, x FROM p.d.mid", "p.d.v2": "SELECT id FROM p.d.v1"}
    log = [
        _at(2, "INSERT p.d.mid (id, x) SELECT id, CONCAT(x, secret) FROM p.d.raw"),
        _at(2, "INSERT p.d.top (id) SELECT id FROM p.d.mid WHERE x > 'a'", user="ann"),
        _at(2, "INSERT p.d.pong (id) SELECT id FROM p.d.ping"),
        _at(2, "INSERT p.d.ping (id) SELECT id FROM p.d.pong"),
        _at(2, "INSERT p.d.dyn (id, x) SELECT id, nowhere FROM p.d.top"),
        _at(2, "INSERT p.d.skipped_t SELECT * FROM p.d.raw"),
        _at(2, "EXECUTE IMMEDIATE (SELECT x FROM p.d.lonely JOIN p.d.broken_t USING (id))"),
        _at(2, "INSERT p.d.from_far (id) SELECT id FROM q.d.far"),
        _at(3, "INSERT p.d.from_far (x) SELECT x FROM q.d.far"),
        _at(2, "INSERT p.d.from_late (id) SELECT id FROM vendor.d.ids"),
        _at(2, "CREATE OR REPLACE TABLE p.d.rebuilt AS SELECT * FROM p.d.old"),
        _at(10, "CREATE OR REPLACE TABLE p.d.rebuilt AS SELECT * FROM p.d.fresh"),
        _at(11, "CREATE OR REPLACE TABLE p.d.rebuilt AS SELECT * FROM p.d.fresh"),
        _at(20, "SELECT id FROM p.d.v2", user="bob"),
    ]
    estate.connection("main", tables | {"p.d.v1": "id x", "p.d.v2": "id"}, views, log=log)
    estate.options("main", table_filter_pattern={"excludes": ["skipped"]})
    estate.connection("twin", {"p.d.raw": "id x secret"})
    estate.connection("far", {"q.d.far": "id x"}, namespace="custom://far")
    estate.workflow("prod", "main", "twin")
    estate.connection("odd", {"db.s.plain": "id"}, connector="postgres")
    _give_odd_names(estate)
    estate.run()


def _give_odd_names(estate):
    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    with (estate.folder / "odd/catalog/columns.csv").open("a", encoding="utf-8") as file:
        file.writelines(f"db,s,{quoted(table)},{quoted(ODD_COLUMN)},1,text\n" for table in ODD_TABLES)
    estate.log(
        "odd", *(f"INSERT INTO db.s.{quoted(table)} SELECT id FROM db.s.plain" for table in ODD_TABLES)
    )


@pytest.fixture
def demo(tmp_path_factory):
    yield from _published(_demo, tmp_path_factory)


@pytest.fixture
def tangle(tmp_path_factory):
    yield from _published(_tangle, tmp_path_factory)
