"""Assembles a Crawl from the rows of separate catalog queries."""

from collections import defaultdict
from dataclasses import replace

from lineage_assets.model.catalog import Column, Crawl, Routine, Server, Table
from lineage_assets.model.names import TableName
from lineage_assets.model.problems import Problem, Reason


class CrawlBuilder:
    """Tables and columns may come in any order, but a table's columns in theirs.

    Redirects and servers go straight into `crawl`.
    """

    def __init__(self, address: Server | None = None) -> None:
        self.crawl = Crawl(address=address)
        self._tables: dict[TableName, Table] = {}
        self._columns: defaultdict[TableName, list[Column]] = defaultdict(list)

    def add_table(self, table: Table) -> None:
        self._tables[table.name] = table

    def add_view(self, view: Table, grant: str) -> None:
        """`grant` says how to see a definition that came back empty."""
        if not view.definition:
            self._hidden(view.name, grant)
        self.add_table(replace(view, definition=view.definition or None))

    def add_column(self, table: TableName, column: Column) -> None:
        """It is dropped if no such table is added."""
        self._columns[table].append(column)

    def add_routine(self, name: TableName, kind: str, definition: str | None, grant: str) -> None:
        if definition:
            self.crawl.routines.append(Routine(name, kind, definition))
        else:
            self._hidden(name, grant)

    def skip_routine(self, name: TableName, language: str) -> None:
        hint = f"It is written in {language}, so only the history can show what it moves."
        self.crawl.problems.append(Problem(Reason.UNSUPPORTED, str(name), hint))

    def warn(self, reference: str, hint: str) -> None:
        self.crawl.problems.append(Problem(Reason.CRAWL_WARNING, reference, hint))

    def finish(self, grant: str) -> Crawl:
        """`grant` says how to see tables, since most catalogs hide them without an error."""
        self.crawl.tables = [
            replace(table, columns=table.columns or tuple(self._columns.get(name, ())))
            for name, table in self._tables.items()
        ]
        if not self.crawl.tables:
            self.warn("catalog", f"The account sees no tables. {grant}")
        return self.crawl

    def _hidden(self, name: TableName, grant: str) -> None:
        hint = f"Its definition is hidden, so its lineage is missing. {grant}"
        self.crawl.problems.append(Problem(Reason.HIDDEN_TEXT, str(name), hint))
