"""Finds where a script drops or renames a whole schema or database, which moves no data and so has no outline."""

from collections.abc import Iterator
from itertools import takewhile

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError

from lineage_assets.graph.catalog import PublishedCatalog
from lineage_assets.model.names import TableName

_KINDS = ("SCHEMA", "DATABASE", "CATALOG")
_AFTER_NAME = (
    ";",
    "CASCADE",
    "RESTRICT",
    "RENAME",
    "SET",
    "OWNER",
    "SYNC",
    "WITH",
    "GO",
    "DROP",
    "CREATE",
    "ALTER",
)


def removed_with_containers(sql: str, catalog: PublishedCatalog) -> Iterator[TableName]:
    dialect = catalog.dialect
    for kind, name in _removals(sql, dialect.sqlglot):
        parts = dialect.split_name(name)
        schema = dialect.match_key(dialect.complete((*parts, "_"), catalog.defaults))
        database = dialect.match_key(TableName(parts[-1], None, "_")).database
        # Several systems say DATABASE for a schema.
        for table in catalog.all_tables():
            key = dialect.match_key(table)
            if key[:2] == schema[:2] or (kind != "SCHEMA" and key.database == database):
                yield table


def _removals(sql: str, dialect: str) -> Iterator[tuple[str, str]]:
    if not any(kind in sql.upper() for kind in _KINDS):
        return
    try:
        tokens = tokenize(sql, dialect)
    except TokenError:  # the outline reports it
        return
    words = [
        "" if t.token_type in (TokenType.STRING, TokenType.IDENTIFIER) else t.text.upper() for t in tokens
    ]
    for place, verb in enumerate(words[:-2]):
        if verb not in ("DROP", "ALTER") or words[place + 1] not in _KINDS:
            continue
        start = place + (4 if words[place + 2] == "IF" else 2)
        end = start + len(list(takewhile(lambda word: word not in _AFTER_NAME, words[start:])))
        if start < end and (verb == "DROP" or words[end : end + 1] == ["RENAME"]):
            for name in sql[tokens[start].start : tokens[end - 1].end + 1].split(","):
                yield words[place + 1], name
