"""A DB-API connection for a system that cannot run here.

The connector's SQL is translated from its dialect and run on DuckDB tables that are shaped after the
vendor's documented views. So joins, windows and filters are really evaluated, but not by the real engine.
"""

from contextlib import contextmanager

import duckdb
import sqlglot
from sqlglot import exp


class StandIn:
    def __init__(self, dialect, error, system):
        """`error` makes the driver's exception from a text. `system` creates the views and functions."""
        self.dialect, self.error = dialect, error
        self.engine = duckdb.connect(config={"threads": 1})
        self.engine.execute("SET TimeZone = 'UTC'")
        self.engine.execute(system)
        self.faults = {}

    @contextmanager
    def failing(self, view, error, after_rows=0):
        """Queries of `view` raise `error`, once they have given so many rows."""
        self.faults[view] = (error, after_rows)
        try:
            yield {}
        finally:
            del self.faults[view]

    def cursor(self):
        return _Cursor(self)

    def close(self):
        """The tables outlive a connection."""

    def translate(self, sql):
        return sqlglot.parse_one(sql, read=self.dialect).transform(self.rewrite).sql("duckdb", comments=False)

    def rewrite(self, node):
        return exp.var(f"${node.name}") if isinstance(node, exp.Placeholder) else node


class _Cursor:
    def __init__(self, stand_in):
        self._stand_in = stand_in

    def __enter__(self):
        return self

    def __exit__(self, *_):
        return None

    def execute(self, sql, parameters=None, **_):
        try:
            self._rows = (
                self._stand_in.engine.cursor().execute(self._stand_in.translate(sql), parameters).fetchall()
            )
        except duckdb.Error as error:
            raise self._stand_in.error(str(error)) from None
        self._error = None
        for view, (error, after_rows) in self._stand_in.faults.items():
            if view in sql:
                self._rows, self._error = self._rows[:after_rows], error

    def fetchmany(self, size):
        if self._error and not self._rows:
            raise self._error
        page, self._rows = self._rows[:size], self._rows[size:]
        return page
