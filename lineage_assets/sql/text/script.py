"""Lower a script to pieces."""

from typing import NamedTuple

from lineage_assets.sql.text.lexicon import Lexicon, lexicon
from lineage_assets.sql.text.pieces import Piece, Sql
from lineage_assets.sql.text.source import Source, scan


class Constant(NamedTuple):
    start: int
    end: int
    value: str
    is_sql: bool


def constants(source: Source, rules: Lexicon) -> list[Constant]:
    return []


def lower(text: str, dialect: str) -> list[Piece]:
    source = scan(text, lexicon(dialect))
    pieces: list[Piece] = []
    start = 0
    for part in source.bare.split(";"):
        if part.strip():
            pieces.append(Sql(source.text[start : start + len(part)].strip()))
        start += len(part) + 1
    return pieces
