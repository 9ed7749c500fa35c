"""Variables, cursors, branches and calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from lineage_assets.model.problems import Problem, Reason
from lineage_assets.sql import statements as st
from lineage_assets.sql.nodes import Range, Table
from lineage_assets.sql.tracing.delivery import note_query
from lineage_assets.sql.tracing.lifecycle import short_lived
from lineage_assets.sql.tracing.relations import Relation, Trace, by_position, either, no_rows, unknown_rows
from lineage_assets.sql.tracing.session import Place, Session
from lineage_assets.sql.tracing.values import NOTHING, Row, Value
from lineage_assets.sql.tracing.writes import Target

if TYPE_CHECKING:
    from lineage_assets.sql.tracing.binder import Binder

Key = TypeVar("Key")


def _set(session: Session, name: str, value: Value, trace: Trace) -> None:
    session.variables[name] = Relation(value.row() or Row([]), trace, value)
    session.cursors.discard(name)


def declare(binder: Binder, node: st.Declare) -> None:
    for name in node.names:
        _set(binder.session, name, NOTHING, Trace())


def assign(binder: Binder, node: st.Assign) -> None:
    relation = binder.query(node.run.query, None)
    note_query(binder.session, relation)
    row = relation.row
    if len(node.names) == 1:
        values = [relation.scalar]
    else:
        row = (relation.scalar.row() if len(row.fields) == 1 else None) or row
        values = by_position(row, len(node.names))
    for name, value in zip(node.names, values, strict=False):
        _set(binder.session, name, value, relation.trace)


def hold(binder: Binder, node: st.Hold) -> None:
    relation = binder.query(node.run.query, None)
    note_query(binder.session, relation)
    binder.session.variables[node.name] = relation
    binder.session.cursors.add(node.name)


def branch(binder: Binder, node: st.Branch) -> None:
    """Afterwards a name holds what it held before or what the branch gave it. A loop runs twice."""
    session = binder.session
    if node.repeats and session.reporting:
        with session.muted():
            _maybe(binder, node.statements)
    _maybe(binder, node.statements)


def _maybe(binder: Binder, statements: Sequence[st.Statement]) -> None:
    session = binder.session
    variables, held = dict(session.variables), dict(session.held)
    binder.run(statements)
    _join(variables, session.variables)
    _join(held, session.held)


def _join(before: dict[Key, Relation], after: dict[Key, Relation]) -> None:
    for name, old in before.items():
        if (new := after.get(name)) and new is not old:
            after[name] = either(old, new)


@contextmanager
def _own_variables(session: Session) -> Iterator[None]:
    variables, cursors = dict(session.variables), set(session.cursors)
    try:
        yield
    finally:
        session.variables, session.cursors = variables, cursors


def define(binder: Binder, node: st.Definition) -> None:
    """A routine's definition has the lineage of its body."""
    session = binder.session
    if node.name is None:
        binder.run(node.statements)
        return
    session.procedures[node.name[-1].lower()] = node
    held = dict(session.held)
    _run_body(binder, node, no_rows())
    session.held = held


def _run_body(binder: Binder, node: st.Definition, arguments: Relation) -> None:
    session = binder.session
    with session.calling(node) as allowed, _own_variables(session):
        if not allowed:
            return
        unnamed = [value for name, value in arguments.row.fields if name == "_"]
        for index, name in enumerate(node.parameters):
            given = arguments.row.get(name.lstrip("@"))
            value = given or (unnamed[index] if index < len(unnamed) else NOTHING)
            _set(session, name, value, arguments.trace if value.sources else Trace())
        binder.run(node.statements)


def call(binder: Binder, node: st.Call) -> None:
    session = binder.session
    arguments = binder.query(node.arguments.query, None) if node.arguments else no_rows()
    session.result = None
    if defined := session.procedures.get(node.name[-1].lower()):
        _run_body(binder, defined, arguments)
    else:
        _call_crawled(binder, node, arguments)
    if node.into and (result := session.result):
        target = Target(binder, Range(Table(node.into)), None)
        trace = Trace(result.trace)
        target.add(target.fill(result.row, node.columns, trace, match_names=False))
        target.finish(trace)
    session.result = None


def _call_crawled(binder: Binder, node: st.Call, arguments: Relation) -> None:
    session = binder.session
    name = binder.tables.full(node.name)
    known = session.catalog.routine(name)
    if known is None:
        if not binder.dialect.is_system(name):
            hint = "The body of this procedure is not known, so what it writes is missing. Crawl it."
            problem = Problem(Reason.UNKNOWN_ROUTINE, str(name), hint)
            session.report(problem)
            session.result = unknown_rows(problem)
        return
    place = Place.of(known.body)
    place.routine = known.name
    statements = known.body.outline.statements
    session.short_lived |= short_lived(statements, place)
    for problem in known.body.outline.problems:
        session.report(problem)
    definitions = [statement for statement in statements if isinstance(statement, st.Definition)]
    body = definitions[0] if len(definitions) == 1 else st.Definition(None, [], statements)
    if not any(caller == known.name for caller in session.callers):
        with session.calling(known.name) as allowed:
            if allowed:
                _run_body(binder.elsewhere(place), body, arguments)
