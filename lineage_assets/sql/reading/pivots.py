"""PIVOT, UNPIVOT and MATCH_RECOGNIZE."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from sqlglot import exp

from lineage_assets.model.flow import Role
from lineage_assets.sql import nodes
from lineage_assets.sql.nodes import Item, Range, Rank

if TYPE_CHECKING:
    from lineage_assets.sql.reading.reader import Reader


def apply(reader: Reader, ranges: list[Range], operators: Sequence[exp.Expr] | None) -> list[Range]:
    for tree in operators or ():
        query = _unpivot(reader, tree, ranges) if tree.args.get("unpivot") else _pivot(reader, tree, ranges)
        ranges = [_aliased(reader, query, tree, ranges)]
    return ranges


def _aliased(reader: Reader, query: nodes.Query, tree: exp.Expr, inputs: list[Range]) -> Range:
    alias = tree.args.get("alias")
    if not isinstance(alias, exp.TableAlias):
        return Range(query, inputs[-1].alias if inputs else "", lateral=True)
    reader.ranges.append(alias.name.lower())
    return Range(query, reader.word(alias.this), reader.words(alias.columns), lateral=True)


def _parts(tree: exp.Expr) -> list[exp.Expr]:
    tree = tree.unnest() if isinstance(tree, exp.Paren) else tree
    return tree.expressions if isinstance(tree, exp.Tuple) else [tree]


def _pivot(reader: Reader, tree: exp.Expr, ranges: list[Range]) -> nodes.Query:
    aggregates = [
        Item(reader.word(a.args.get("alias")), *reader.described(a.unalias())) for a in tree.expressions
    ]
    fields = tree.args.get("fields") or []
    keys = reader.values(part for field in fields for part in _parts(field.this))
    lists = [field.expressions for field in fields]
    listed = [value for values in lists for value in values]
    if not listed or any(isinstance(value, exp.PivotAny | exp.Query) for value in listed):
        queries = [field.args.get("query") for field in fields] + listed
        found = reader.values(query for query in queries if isinstance(query, exp.Query))
        keys += [
            nodes.Subquery(value.query, exists=True) for value in found if isinstance(value, nodes.Subquery)
        ]
        return nodes.Pivot(ranges, aggregates, keys, None)
    labels = ["_".join(_label(reader, value) for value in values) for values in product(*lists)]
    outputs = [
        (_output(reader, label, aggregate.name, len(aggregates)), index)
        for label in labels
        for index, aggregate in enumerate(aggregates)
    ]
    return nodes.Pivot(ranges, aggregates, keys, outputs)


def _label(reader: Reader, value: exp.Expr) -> str:
    style = reader.dialect.pivot_names
    if isinstance(value, exp.Alias):
        return reader.word(value.args["alias"])
    if isinstance(value, exp.Tuple):
        return "_".join(_label(reader, part) for part in value.expressions)
    if isinstance(value, exp.Column | exp.Identifier):
        return reader.word(value)
    if value.is_string:
        return f"'{value.name}'" if style == "quoted" else value.name
    if style == "prefixed" and value.is_number:
        return re.sub(r"^(?=\d)", "_", value.sql().replace("-", "minus_").replace(".", "_point_"))
    if style == "prefixed" and isinstance(value, exp.Cast) and value.this.is_string:
        return "_" + re.sub(r"\W", "_", value.this.name)
    return value.sql()


def _output(reader: Reader, label: str, aggregate: str, count: int) -> str:
    style = reader.dialect.pivot_names
    if not aggregate or (style == "bare" and count == 1):
        return label
    return f"{aggregate}_{label.removeprefix('_')}" if style == "prefixed" else f"{label}_{aggregate}"


def _unpivot(reader: Reader, tree: exp.Expr, ranges: list[Range]) -> nodes.Query:
    names = [reader.word(part) for value in tree.expressions for part in _parts(value)]
    fields = tree.args.get("fields") or []
    groups = [_parts(value.unalias()) for field in fields for value in field.expressions]
    values = [
        Item(name, nodes.choice(Rank.TRANSFORMATION, reader.values(g[at] for g in groups if at < len(g)), []))
        for at, name in enumerate(names)
    ]
    labels = [reader.word(part) for field in fields for part in _parts(field.this)]
    return nodes.Unpivot(ranges, labels, values, labels_first=not reader.dialect.unpivots_values_first)


def recognize(reader: Reader, ranges: list[Range], tree: exp.Expr) -> list[Range]:
    keys = tree.args.get("partition_by") or []
    definitions = tree.args.get("define") or []
    measures = [reader.item(measure.this) for measure in tree.args.get("measures") or ()]
    every_row = "ALL" in tree.text("rows").upper()
    kept = [nodes.Star()] if every_row else [reader.item(key) for key in keys]
    clauses = [
        *reader.clause(Role.GROUP, keys),
        *reader.clause(Role.SORT, [tree.args.get("order")]),
        *reader.clause(Role.FILTER, [definition.this for definition in definitions]),
    ]
    qualifiers = {reader.word(column.args["table"]) for column in tree.find_all(exp.Column) if column.table}
    variables = sorted(qualifiers - {found.alias for found in ranges})
    query = nodes.Recognize(ranges, variables, nodes.Select([*kept, *measures], clauses=clauses))
    return [_aliased(reader, query, tree, ranges)]
