import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lineage_assets.graph.names import full_name, split
from lineage_assets.graph.results import End
from lineage_assets.model.errors import UsageError
from lineage_assets_tests.graph.estates import ODD_COLUMN, ODD_TABLES


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('a."`[] /\n', min_size=1), min_size=1, max_size=4))
def test_a_spelled_name_reads_back_as_its_parts(parts):
    assert split(full_name("c", *parts).removeprefix("c/")) == parts


def test_leading_parts_case_and_quotes_are_free(tangle):
    for name in ("main/p.d.mid.x", "p.d.mid.x", "d.mid.x", "MID.X", 'main/"mid".[x]', "`p.d.mid`.x"):
        assert tangle.lineage.find(name) == End("main/p.d.mid", "x")


def test_every_name_in_an_answer_can_be_asked_about(tangle):
    walk = tangle.lineage.downstream("plain.id")
    assert {node.table for node in walk.nodes.values()} == {"plain", *ODD_TABLES}
    for edge in walk.edges:
        assert tangle.lineage.find(str(End(edge.target, edge.target_column))) == End(edge.target, ODD_COLUMN)
    for table in ODD_TABLES:
        assert tangle.lineage.details(f"odd/db.s.{table}").node.table == table


def test_a_name_that_several_connections_hold_lists_them(tangle):
    with pytest.raises(UsageError, match=r"could mean.*\n  main/p.d.raw\n  twin/p.d.raw"):
        tangle.lineage.find("p.d.raw")


def test_an_owned_table_wins_over_its_unresolved_namesake(tangle):
    assert tangle.lineage.find("q.d.far") == End("far/q.d.far")
    assert tangle.lineage.find("?/q.d.far") == End("?/q.d.far")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("p.d.rebiult", "main/p.d.rebuilt"),
        ("mian/p.d.rebuilt", "main/p.d.rebuilt"),
        ("rebiult.id", "main/p.d.rebuilt"),
        ("mid.secrte", "main/p.d.mid.secret"),
    ],
)
def test_a_misspelled_name_gets_suggestions(tangle, typed, meant):
    result = tangle.run("upstream", typed)
    assert result.exit_code == 2
    assert f"Did you mean:\n  {meant}" in result.stderr


@pytest.mark.parametrize(
    "name", ["", ".", '"', "main/", "'; DROP TABLE nodes; --", "\udcff", "\0", "a." * 5000]
)
def test_nonsense_is_no_name(tangle, name):
    with pytest.raises(UsageError, match="There is no table or column"):
        tangle.lineage.find(name)


def test_a_filtered_table_is_named_as_such(tangle):
    with pytest.raises(UsageError, match="left out by a filter pattern of the connection main"):
        tangle.lineage.upstream("skipped_t")


def test_search_ranks_whole_names_first_and_finds_columns(demo):
    assert demo.lineage.search("orders")[0].name == "app_db/shop.public.orders"
    hits = demo.json("search", "dim_cust", "emai")
    assert [hit["name"] for hit in hits] == ["analytics/larkspur-analytics.marts.dim_customers.email"]
    assert {hit.node.connection for hit in demo.lineage.search("fx", connection="staging")} == {"staging"}
    assert demo.lineage.search("%") == []
