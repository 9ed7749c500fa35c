"""Reads a live source as the pipeline does."""

from contextlib import closing
from pathlib import Path

import polars as pl

from lineage_assets.config.loading import build_config
from lineage_assets.connectors.protocol import HISTORY_SCHEMA
from lineage_assets.connectors.registry import open_warehouse
from lineage_assets_tests.connectors.contract.stage import around_now


def settings_of(options):
    document = {"start_date": "2020-01-01", "connections": {"source": options}}
    return build_config(document, Path.cwd()).connections["source"]


def opened(options):
    return closing(open_warehouse(settings_of(options)))


def crawled(options):
    with opened(options) as warehouse:
        return warehouse.crawl()


def tables_of(crawl):
    return {str(table.name): table for table in crawl.tables}


def mined(options, window=None):
    """The rows, and the problems."""
    with opened(options) as warehouse:
        found = list(warehouse.history(window or around_now()))
    rows = pl.concat([HISTORY_SCHEMA.to_frame(), *(batch.rows for batch in found)])
    return rows, [problem for batch in found for problem in batch.problems]


def row_with(rows, text):
    (row,) = rows.filter(pl.col("query_text").str.contains(text, literal=True)).to_dicts()
    return row
