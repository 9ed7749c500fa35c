"""CSV in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from lineage_assets.graph.results import Impact

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


@lru_cache(maxsize=2**16, typed=True)
def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return _cell(", ".join(value))
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_rows(rows: Iterable[Sequence[object]]) -> str:
    """Text is always quoted, so that a spreadsheet which splits at semicolons finds no formula inside it."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return ",".join(header) + "\n" + csv_rows(rows)


def csv_of(kind: type[Struct], records: Iterable[Struct]) -> str:
    """One row for each record, with its fields for columns."""
    fields = kind.__struct_fields__
    return csv_text(fields, ([getattr(record, field) for field in fields] for record in records))


def impact_csv(*impacts: Impact) -> str:
    header = ("subject", "table", "column", "kind", "use", "depth", "via", "breaks", "users")
    rows: list[Sequence[object]] = []
    for impact in impacts:
        subject = str(impact.subject)
        rows += [
            (subject, a.table, a.column, a.kind, a.use, a.depth, a.via, a.breaks, "") for a in impact.affected
        ]
        rows += [(subject, "", "", "query", "read", 1, p.id, True, p.users) for p in impact.readers]
    return csv_text(header, rows)
