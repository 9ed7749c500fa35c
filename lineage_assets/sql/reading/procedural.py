"""The pieces of procedural code: variables, cursors, branches, calls and definitions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lineage_assets.sql import statements as st
from lineage_assets.sql.nodes import Opaque
from lineage_assets.sql.text import pieces

if TYPE_CHECKING:
    from lineage_assets.sql.reading.script import ScriptReader

_NAMED_ARGUMENT = re.compile(r"\s*(?:@(\w+)\s*=|(\w+)\s*(?:=>|:=))(.*)", re.S)


def variable(text: str) -> str:
    return text.strip().lstrip(":$").strip('"`[]').lower()


def read(script: ScriptReader, piece: pieces.Piece) -> list[st.Statement]:
    match piece:
        case pieces.Declare(names):
            return [st.Declare([variable(name) for name in names])]
        case pieces.Assign(names, query):
            return [st.Assign([variable(name) for name in names], _run(script, query))]
        case pieces.Hold(name, query):
            return [st.Hold(variable(name), _run(script, query))]
        case pieces.Call():
            return [_call(script, piece)]
        case pieces.Branch(inner, repeats):
            return [st.Branch(script.statements(inner), repeats)]
        case pieces.Definition(name, parameters, inner):
            parts = script.dialect.split_name(name) if name else None
            return [st.Definition(parts, [variable(one) for one in parameters], script.statements(inner))]
    return []


def _run(script: ScriptReader, query: str) -> st.Run:
    """A query that cannot be read gives rows that carry its problem."""
    for statement in script.sql(query):
        if isinstance(statement, st.Run):
            return statement
        if isinstance(statement, st.Partial):
            return st.Run(Opaque([], statement.problem))
    return st.Run(Opaque())


def _call(script: ScriptReader, piece: pieces.Call) -> st.Call:
    name = script.dialect.split_name(piece.name)
    script.routine_names.add(name[-1].lower())
    values = ", ".join(map(_argument, piece.arguments))
    arguments = _run(script, f"SELECT {values}") if values else None
    into, _, columns = (piece.into or "").partition("(")
    listed = [script.dialect.split_name(one)[-1] for one in columns.rstrip(") ").split(",") if one.strip()]
    return st.Call(name, arguments, script.name(into) if into else None, listed)


def _argument(text: str) -> str:
    named = _NAMED_ARGUMENT.fullmatch(text)
    return f"{named[3]} AS {named[1] or named[2]}" if named else f"{text} AS _"
