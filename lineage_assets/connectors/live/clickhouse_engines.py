"""ClickHouse engines that show another table. Their arguments may hold passwords, so none is kept whole."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import regex

from lineage_assets.config.fields import REGEX_SECONDS
from lineage_assets.connectors.live.crawling import CrawlBuilder
from lineage_assets.connectors.live.sessions import SqlWarehouse, port_number
from lineage_assets.model.catalog import Column, Remote, Server, Table
from lineage_assets.model.names import TableName

_STRING = r"'((?:[^'\\]|\\.)*)'"
_LEADING_STRINGS = re.compile(rf"\w+\(((?:{_STRING}(?:, )?)+)")
_DICTIONARY_SOURCE = re.compile(rf"SOURCE\((CLICKHOUSE|MYSQL|POSTGRESQL)\(((?:[^')]|{_STRING})*)\)")
_PORTS = {"mysql": 3306, "postgresql": 5432}
_STORAGE = ("S3", "Iceberg", "DeltaLake", "Hudi", "HDFS")


def follow_engine(
    table: Table,
    engine: str,
    declaration: str,
    catalog: Mapping[TableName, Sequence[Column]],
    warehouse: SqlWarehouse[Any],
    builder: CrawlBuilder,
) -> Table:
    """`declaration` is the engine with its arguments, or a dictionary's CREATE statement."""
    found = _LEADING_STRINGS.match(declaration)
    arguments = [_unescaped(text) for text in re.findall(_STRING, found[1] if found else "")]
    match engine, arguments:
        case ("Distributed", [_, database, name, *_]) | ("Buffer" | "Alias", [database, name, *_]):
            return replace(table, mirrors=Remote(TableName(None, database or table.name.schema, name)))
        case "MySQL" | "PostgreSQL", [address, database, name, *rest]:
            source = {"db": database, "table": name, "schema": rest[2] if len(rest) > 2 else ""}
            source["host"], _, source["port"] = address.partition(":")
            return _foreign(table, engine.lower(), source, warehouse, builder)
        case "Dictionary", _ if found := _DICTIONARY_SOURCE.search(declaration):
            pairs = re.findall(rf"(\w+) (?:{_STRING}|(\w+))", found[2])
            source = {key.lower(): _unescaped(text) or word for key, text, word in pairs}
            return _foreign(replace(table, kind="dictionary"), found[1].lower(), source, warehouse, builder)
        case "Merge", [database, pattern]:
            return _merged(table, database, pattern, catalog, builder)
        case _, [address, *_] if engine.startswith(_STORAGE):
            return replace(table, kind="external", location=re.sub(r"(?<=://)[^/]*@|\?.*", "", address))
        case "Distributed" | "Merge" | "MySQL" | "PostgreSQL", _:
            builder.warn(
                str(table.name), f"Its {engine} engine does not spell out its source. Add a link rule."
            )
    return table


def _foreign(
    table: Table, system: str, source: Mapping[str, str], warehouse: SqlWarehouse[Any], builder: CrawlBuilder
) -> Table:
    if "query" in source and system == "clickhouse":
        return replace(table, definition=source["query"])
    if "table" not in source:
        builder.warn(str(table.name), "Its source names no table. Add a link rule.")
        return table
    database, host = source.get("db"), warehouse.remote(source.get("host"))
    if system == "clickhouse" and host == warehouse.address.host:
        return replace(table, mirrors=Remote(TableName(None, database or table.name.schema, source["table"])))
    # Between two ClickHouse servers the port is the native one, which no connection of ours has.
    port = port_number(source.get("port"), _PORTS[system]) if system in _PORTS else None
    key = f"{host}:{port}" if port else str(host)
    builder.crawl.servers[key] = Server(host, port)
    name = TableName(None, database, source["table"], key)
    if system == "postgresql":
        name = name._replace(database=database, schema=source.get("schema") or "public")
    return replace(table, kind="foreign" if table.kind == "table" else table.kind, mirrors=Remote(name))


def _merged(
    table: Table,
    database: str,
    pattern: str,
    catalog: Mapping[TableName, Sequence[Column]],
    builder: CrawlBuilder,
) -> Table:
    """A Merge table is a view of every table whose name matches, column by column of the same name."""
    try:
        members = [
            name
            for name in catalog
            if name.schema == database
            and name != table.name
            and regex.search(pattern, name.table, timeout=REGEX_SECONDS)
        ]
    except (regex.error, TimeoutError):
        builder.warn(
            str(table.name), "The pattern of its Merge engine cannot be matched here. Add a link rule."
        )
        return table
    branches = []
    for member in members:
        there = {column.name for column in catalog[member]}
        names = [(_quoted(column.name), column.name in there) for column in table.columns]
        items = ", ".join(name if is_there else f"NULL AS {name}" for name, is_there in names)
        branches.append(f"SELECT {items} FROM {_quoted(database)}.{_quoted(member.table)}")
    return replace(table, kind="view", definition=" UNION ALL ".join(branches)) if branches else table


def _unescaped(text: str) -> str:
    return re.sub(r"\\(['\\])", r"\1", text)


def _quoted(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "``") + "`"
