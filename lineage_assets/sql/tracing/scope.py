"""What the names in one query block mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lineage_assets.model.problems import Reason
from lineage_assets.sql.dialects import Dialect
from lineage_assets.sql.nodes import Item, Name
from lineage_assets.sql.tracing.relations import Relation, Trace
from lineage_assets.sql.tracing.values import NOTHING, Field, Rest, Row, Value, gap, supplied


class Entry(NamedTuple):
    """A relation in FROM. `qualifiers` are the lower-cased database and schema that may precede its alias."""

    alias: str
    relation: Relation
    qualifiers: Name = ()
    keys: tuple[Field, ...] = ()
    """The merged columns of USING."""
    hidden: bool = False
    """Only reached through its alias."""

    @property
    def value(self) -> Value:
        return self.relation.value or self.relation.row


class Scope:
    __slots__ = (
        "aliases",
        "aliases_first",
        "by_alias",
        "deferred",
        "dialect",
        "entries",
        "overrides",
        "parent",
        "trace",
    )

    def __init__(self, dialect: Dialect, parent: Scope | None, trace: Trace | None = None) -> None:
        self.dialect = dialect
        self.parent = parent
        self.trace = trace or Trace()
        self.entries: list[Entry] = []
        self.by_alias: dict[str, list[Entry]] = {}
        self.overrides: dict[str, Value] = {}
        """By lower-cased name, what wins over the entries' columns: parameters, USING keys, ARRAY JOIN."""
        self.aliases: dict[str, Value] = {}
        self.aliases_first = False
        self.deferred: dict[str, Item] = {}
        """Aliases that are evaluated where they are first used."""

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        if entry.alias:
            self.by_alias.setdefault(entry.alias.lower(), []).append(entry)
        for name, value in entry.keys:
            self.overrides[name.lower()] = value

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def entry(self, name: Name) -> Entry | None:
        entries = self.by_alias.get(name[-1].lower())
        if not entries:
            return None
        if len(name) > 1:
            written = tuple(part.lower() for part in name[:-1] if part)
            entries = [entry for entry in entries if entry.qualifiers[-len(written) :] == written]
        return next((entry for entry in entries if entry.alias == name[-1]), entries[0] if entries else None)

    def known(self, name: str) -> Value | None:
        """A column that some entry is known to have."""
        if self.overrides and (found := self.overrides.get(name.lower())):
            return found
        rows = [entry.relation.row for entry in self.entries if not entry.hidden]
        if len(rows) == 1:
            return rows[0].get(name)
        rows = [row for row in rows if row.get(name)]
        if len(rows) > 1 and not self.dialect.caseless_columns:
            rows = [row for row in rows if row.exact(name)] or rows
        values = [row.get(name) or NOTHING for row in rows]
        if self.dialect.leftmost_column_wins or all(v.sources == values[0].sources for v in values[1:]):
            return values[0] if values else None
        alias = self.aliases.get(self.dialect.alias_key(name))
        return alias or gap(Reason.AMBIGUOUS_COLUMN, name, "Several tables have this column. Qualify it.")

    def suppliers(self, name: str) -> list[Value]:
        """The open relations, which may have any column."""
        return [
            supplier
            for entry in self.entries
            if entry.relation.row.rests and not entry.hidden and not entry.relation.value
            for supplier in entry.relation.row.suppliers(name)
        ]

    def loose_elements(self, *, aliased: bool) -> list[Value]:
        """Rows of value tables whose fields are not known."""
        return [
            value
            for entry in self.entries
            if (value := entry.relation.value)
            and bool(entry.alias) is aliased
            and (value.loose or entry.relation.row.rests)
        ]

    def outranks_open(self, parts: Name) -> bool:
        """Whether an inner block's open relation must leave the name to this block."""
        if not self.entries:
            return True
        if len(parts) > 1:
            return any(part.lower() in self.by_alias for part in parts[:-1])
        return any(entry.relation.value for entry in self.by_alias.get(parts[0].lower(), ()))

    def column(self, name: str) -> Value | None:
        """A column of this block alone."""
        return self.known(name) or supplied(self.suppliers(name), name)

    def star(self) -> list[Field]:
        fields: list[Field] = []
        for entry in self.entries:
            if entry.hidden:
                continue
            own = entry.relation.row.fields
            if entry.keys:
                fields = self._joined(fields, own, entry.keys)
            else:
                fields += own
        return fields

    def _joined(self, left: list[Field], right: list[Field], keys: tuple[Field, ...]) -> list[Field]:
        merged = {field.name.lower(): field for field in keys}
        if self.dialect.using_keys_first:
            return [*keys, *without(left, set(merged)), *without(right, set(merged))]
        return [*(merged.get(field.name.lower(), field) for field in left), *without(right, set(merged))]


def without(fields: list[Field], names: set[str]) -> list[Field]:
    """Leave out the fields with these lower-cased names, the unknown ones too."""
    return [
        Field(name, Rest(value.supplier, value.excluded | names) if type(value) is Rest else value)
        for name, value in fields
        if name.lower() not in names
    ]


def descend(value: Value, path: Name, written: Name) -> Value:
    for index, name in enumerate(path):
        inner = value.field(name)
        if inner is None and isinstance(value, Row):
            inner = value.get(".".join(path[index:]))
            return inner or unknown_column(written)
        value = inner or unknown_column(written)
    return value


def unknown_column(name: Name) -> Value:
    hint = "No table in scope has this column. Crawl again if the schema has changed."
    return gap(Reason.UNKNOWN_COLUMN, ".".join(name), hint)


class Resolver(NamedTuple):
    """Finds what a dotted name means: known things from the inside out, then the open relations."""

    variable: Callable[[str], Value | None]
    evaluate: Callable[[Item], Value]

    def resolve(self, parts: Name, start: Scope) -> Value:
        head = parts[0]
        elements: list[Value] = []
        for scope in start.chain():
            if found := self._known(parts, scope):
                return found
            if (suppliers := scope.suppliers(head)) and (
                found := self._open(parts, scope, suppliers, elements)
            ):
                return found
            elements = elements or scope.loose_elements(aliased=False)
        if found := self._named_elsewhere(parts, start):
            return found
        for scope in start.chain():
            elements = elements or scope.loose_elements(aliased=True)
        found = supplied(elements, head)
        return descend(found, parts[1:], parts) if found else unknown_column(parts)

    def _known(self, parts: Name, scope: Scope) -> Value | None:
        head = parts[0]
        if scope.by_alias:
            for length in range(min(len(parts) - 1, 4), 0, -1):
                entry = scope.entry(parts[:length])
                if entry and parts[length].lower() in scope.dialect.pseudo_columns:
                    return entry.relation.row.get(parts[length]) or NOTHING
                if entry and ((found := _inside(entry, parts[length:])) or not scope.known(head)):
                    return found or unknown_column(parts)
        if len(parts) > 1 and (found := scope.known(".".join(parts))):
            return found
        whole = scope.entry((head,)) if len(parts) == 1 else None
        found = (
            (scope.aliases_first and self._alias(head, scope))
            or (whole and scope.dialect.value_tables and _range_value(whole, head))
            or scope.known(head)
            or self._alias(head, scope)
            or (whole and whole.relation.value)
            or (whole and not whole.relation.row.rests and not scope.suppliers(head) and whole.value)
        )
        return descend(found, parts[1:], parts) if found else None

    def _alias(self, name: str, scope: Scope) -> Value | None:
        key = scope.dialect.alias_key(name)
        if found := scope.aliases.get(key):
            return found
        for outer in scope.chain() if scope.aliases_first else ():
            if item := outer.deferred.pop(key, None):  # inside its own definition the name is the column's
                try:
                    found = self.evaluate(item)
                finally:
                    outer.deferred[key] = item
                return found
        return None

    def _open(self, parts: Name, scope: Scope, suppliers: list[Value], inner: list[Value]) -> Value | None:
        head = parts[0]
        if found := self._named_elsewhere(parts, scope):
            return found
        if len(parts) == 1 and scope.dialect.whole_rows and (whole := scope.entry(parts)):
            return whole.value
        for outer in scope.chain():
            if outer is not scope and outer.outranks_open(parts) and (found := self._known(parts, outer)):
                return found
        found = supplied(inner or [*suppliers, *scope.loose_elements(aliased=False)], head)
        return found and descend(found, parts[1:], parts)

    def _named_elsewhere(self, parts: Name, scope: Scope) -> Value | None:
        """A variable, a pseudo-column or a sequence."""
        if found := self.variable(parts[0]):
            return descend(found, parts[1:], parts)
        if parts[0].lower() in scope.dialect.pseudo_columns or (
            len(parts) > 1 and parts[-1].lower() in ("nextval", "currval")
        ):
            return NOTHING
        return None


def _inside(entry: Entry, path: Name) -> Value | None:
    row = entry.relation.row
    if found := row.get(path[0]):
        return descend(found, path[1:], path)
    if len(path) > 1 and (found := row.get(".".join(path))):
        return found
    found = entry.value.field(path[0])
    return found and descend(found, path[1:], path)


def _range_value(entry: Entry, name: str) -> Value | None:
    """A range's name wins over a column's, except the column of an ordinary table that is named like it."""
    row = entry.relation.row
    return entry.relation.value or (None if row.rests or row.get(name) else row)
