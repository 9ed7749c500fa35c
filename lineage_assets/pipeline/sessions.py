"""Rule 10: replays a log in order, to find what each row's session had set and which rows filled its work tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lineage_assets.model.flow import Effects
from lineage_assets.model.names import Defaults, TableName
from lineage_assets.pipeline.jobs import Detail, Earlier
from lineage_assets.sql.binding import Step
from lineage_assets.sql.dialects import Dialect
from lineage_assets.sql.effects import effects
from lineage_assets.sql.outline import Outline

MAX_CONTEXT = 2000
"""How many earlier statements are followed for one write."""


class Logged(NamedTuple):
    """A process as its log rows give it."""

    statement: int
    outline: Outline
    defaults: Defaults
    destination: str | None


@dataclass(eq=False, slots=True)
class Variant:
    """A logged process with all that its log adds to it. Compared by identity, since details can be long."""

    process: int
    defaults: Defaults
    detail: Detail


@dataclass(eq=False, slots=True)
class Meaning:
    """A logged process under the defaults that its session had."""

    process: int
    step: Earlier
    effects: Effects
    alone: Variant


def effects_of(logged: Logged, defaults: Defaults, dialect: Dialect) -> Effects:
    """With names that are equal whenever they mean the same table."""
    destination = dialect.parse_name(logged.destination, defaults) if logged.destination else None
    found = effects(Step(logged.outline, defaults, destination))
    return Effects(found.defaults, *(frozenset(map(dialect.match_key, names)) for names in found[1:]))  # type: ignore[arg-type]


def meanings(
    rows: Iterable[tuple[int, str | None]], logged: Mapping[int, Logged], dialect: Dialect
) -> Iterator[Meaning | None]:
    """Replay USE and search paths. Equal meanings are one object; None is a row that could not be parsed."""
    known: dict[tuple[int, Defaults], Meaning] = {}
    settings: dict[
        str, tuple[Defaults, Defaults]
    ] = {}  # what the row of the last USE said, and what that set
    for process, session in rows:
        if (entry := logged.get(process)) is None:
            yield None
            continue
        setting = settings.get(session) if session else None
        defaults = _replayed(entry.defaults, *setting) if setting else entry.defaults
        if (meaning := known.get((process, defaults))) is None:
            step = Earlier(entry.statement, defaults, entry.destination)
            alone = Variant(process, defaults, Detail(search_path=defaults.search_path))
            meaning = known[process, defaults] = Meaning(
                process, step, effects_of(entry, defaults, dialect), alone
            )
        if session and meaning.effects.defaults != defaults:
            settings[session] = entry.defaults, meaning.effects.defaults
        yield meaning


def _replayed(own: Defaults, at_use: Defaults, after_use: Defaults) -> Defaults:
    """A log that records the defaults is believed: they count where they differ from those of the USE row."""
    if own.database not in (at_use.database, after_use.database, None):
        return own
    if own.schema not in (at_use.schema, after_use.schema, None):
        return Defaults(after_use.database, own.schema)
    return after_use


def short_lived(sequence: Iterable[Meaning | None]) -> set[TableName]:
    """The names that one row creates and a later one drops or renames away."""
    created: set[TableName] = set()
    found: set[TableName] = set()
    for meaning in sequence:
        if meaning:
            found |= meaning.effects.removes & created
            created |= meaning.effects.creates - meaning.effects.removes
    return found


@dataclass(eq=False, slots=True)
class _Filling:
    """One write to a work table, and the earlier writes that it builds on."""

    order: int
    meaning: Meaning
    parents: tuple["_Filling", ...]
    shape: int
    """The same for two fillings that consist of the same statements."""


@dataclass(slots=True)
class _Holder:
    creation: _Filling | None = None
    head: _Filling | None = None
    steps: set[Meaning] = field(default_factory=set)
    seen: set[tuple[Meaning, tuple[int, ...], int]] = field(default_factory=set)


class Replay:
    """Holders are found by session and name. A temp table's name is its last part; the origin's session is None."""

    def __init__(self, work_tables: frozenset[TableName]) -> None:
        self._work = work_tables
        self._holders: dict[tuple[str | None, TableName | str], _Holder] = {}
        self._shapes: dict[tuple[Meaning, tuple[int, ...]], int] = {}
        self._variants: dict[tuple[Meaning, tuple[int, ...], frozenset[TableName]], Variant] = {}
        self._order = 0

    def play(self, meaning: Meaning, session: str | None) -> Variant:
        self._order += 1
        done = meaning.effects
        held = frozenset(name for name in done.reads | done.writes if self._is_held(name, session, done))
        read = [self._find(name, session) for name in sorted(done.reads & held, key=str)]
        parents = tuple(holder.head for holder in read if holder and holder.head)
        appended = (
            self._find(name, session) for name in sorted((done.writes - done.creates) & held, key=str)
        )
        created = tuple(holder.creation for holder in appended if holder and holder.creation)
        unfilled = (
            frozenset(name for name in done.reads & held if not self._find(name, session)) - done.writes
        )
        variant = self._variant(meaning, parents + created, held - unfilled)
        for name in done.writes & held:
            self._fill(name, session, meaning, parents)
        for name in done.removes:
            for key in ((session, name.table), (session, name), (None, name)):
                self._holders.pop(key, None)
        return variant

    def _is_held(self, name: TableName, session: str | None, done: Effects) -> bool:
        if session and (name in done.temporary or (session, name.table) in self._holders):
            return name in done.temporary or self._hides(name, session)
        return name in self._work

    def _hides(self, name: TableName, session: str) -> bool:
        """A temp table does not hide a table that is named with another schema."""
        creation = self._holders[session, name.table].creation
        return creation is None or name in creation.meaning.effects.temporary or name not in self._work

    def _find(self, name: TableName, session: str | None) -> _Holder | None:
        holders = self._holders
        return holders.get((session, name.table)) or holders.get((session, name)) or holders.get((None, name))

    def _fill(
        self, name: TableName, session: str | None, meaning: Meaning, parents: tuple[_Filling, ...]
    ) -> None:
        done = meaning.effects
        is_temp = session and (name in done.temporary or (session, name.table) in self._holders)
        keys: list[tuple[str | None, TableName | str]] = (
            [(session, name.table)] if is_temp else [(None, name)]
        )
        if session and not is_temp:
            keys.append((session, name))
        for key in keys:
            if name in done.creates:
                first = self._filling(meaning, parents)
                self._holders[key] = _Holder(first, first)
                continue
            creation = self._holders[keys[0]].creation if keys[0] in self._holders else None
            self._append(self._holders.setdefault(key, _Holder(creation, creation)), meaning, parents)

    def _append(self, holder: _Holder, meaning: Meaning, parents: tuple[_Filling, ...]) -> None:
        """A repeat that can bring nothing new is left out, so that a loop does not grow the context."""
        holder.steps.add(meaning)
        others = tuple(parent for parent in parents if parent is not holder.head)
        key = meaning, tuple(parent.shape for parent in others), len(holder.steps) if others != parents else 0
        if key not in holder.seen:
            holder.seen.add(key)
            holder.head = self._filling(meaning, (holder.head, *others) if holder.head else others)

    def _filling(self, meaning: Meaning, parents: tuple[_Filling, ...]) -> _Filling:
        shape = self._shapes.setdefault((meaning, tuple(p.shape for p in parents)), len(self._shapes))
        return _Filling(self._order, meaning, parents, shape)

    def _variant(
        self, meaning: Meaning, parents: tuple[_Filling, ...], held: frozenset[TableName]
    ) -> Variant:
        reaches_a_table = bool(meaning.effects.writes - held)
        key = meaning, tuple(parent.shape for parent in parents if reaches_a_table), held
        if key not in self._variants:
            defaults = meaning.step.defaults
            if reaches_a_table:
                context, cut = _context(parents)
                detail = Detail(search_path=defaults.search_path, context=context, cut=cut)
            else:
                holders = tuple(sorted({name.table.lower() for name in held}))
                detail = Detail(search_path=defaults.search_path, holders=holders)
            self._variants[key] = Variant(meaning.process, defaults, detail)
        return self._variants[key]


def _context(heads: tuple[_Filling, ...]) -> tuple[tuple[Earlier, ...], bool]:
    """The statements behind these fillings in the order of the log, and whether some were left out."""
    steps: dict[int, Earlier] = {}
    pending, seen = list(heads), set(heads)
    while pending and len(steps) < MAX_CONTEXT:
        filling = pending.pop()
        steps[filling.order] = filling.meaning.step
        fresh = [parent for parent in filling.parents if parent not in seen]
        seen.update(fresh)
        pending += fresh
    return tuple(step for _, step in sorted(steps.items())), bool(pending)
