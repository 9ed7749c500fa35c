"""Rule 10: follows temp and work tables through a log, to find the rows that filled what a row reads."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lineage_assets.model.flow import MAYBE_TEMP
from lineage_assets.model.names import TableName
from lineage_assets.pipeline.jobs import Detail, Earlier
from lineage_assets.pipeline.sessions import Meaning, Variant
from lineage_assets.sql.dialects import Dialect

MAX_CONTEXT = 2000
"""How many earlier statements are followed for one write."""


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


class _Use(NamedTuple):
    """What a statement does with one name, and the name's keys as a temp table and as a work table."""

    temp: TableName | None
    work: TableName | None
    reads: bool
    writes: bool
    creates: bool
    creates_temp: bool
    removes: bool


_Key = tuple[str | None, TableName]
"""A session, or None for the whole origin, and a name."""


class Replay:
    def __init__(self, work_tables: frozenset[TableName], dialect: Dialect) -> None:
        self._work, self._dialect = work_tables, dialect
        self._holders: dict[_Key, _Holder] = {}
        self._uses: dict[Meaning, list[_Use]] = {}
        self._shapes: dict[tuple[Meaning, tuple[int, ...]], int] = {}
        self._variants: dict[tuple[Meaning, tuple[int, ...], tuple[str, ...]], Variant] = {}
        self._order = 0

    def play(self, meaning: Meaning, session: str | None) -> Variant:
        """The next row of the log."""
        self._order += 1
        held: list[tuple[_Use, list[_Key]]] = []
        reaches_a_table = False
        for use in self._uses.get(meaning) or self._uses_of(meaning):
            if keys := self._keys(use, session):
                held.append((use, keys))
            else:
                reaches_a_table |= use.writes
        if not held:
            return meaning.alone
        found = [(use, self._find(keys)) for use, keys in held]
        parents = tuple(holder.head for use, holder in found if use.reads and holder and holder.head)
        if reaches_a_table:
            appended = (holder for use, holder in found if use.writes and not use.creates and holder)
            variant = self._variant(meaning, (*parents, *(h.creation for h in appended if h.creation)), ())
        else:
            names = (
                keys[0][1]
                for (use, keys), (_, holder) in zip(held, found, strict=True)
                if holder or use.writes
            )
            variant = self._variant(meaning, (), tuple(name.table.lower() for name in names))
        for use, keys in held:
            self._apply(use, keys, meaning, parents)
        return variant

    def _uses_of(self, meaning: Meaning) -> list[_Use]:
        done = meaning.effects
        uses = self._uses[meaning] = []
        for name in sorted(done.reads | done.writes | done.removes, key=str):
            temp = None
            if name.server == MAYBE_TEMP:
                temp = (
                    name
                    if self._dialect.temps_in_schema
                    else TableName(None, None, name.table.lower(), MAYBE_TEMP)
                )
            plain = name._replace(server=None) if temp else name
            facts = (
                name in names
                for names in (done.reads, done.writes, done.creates, done.temporary, done.removes)
            )
            uses.append(_Use(temp, plain if plain in self._work else None, *facts))
        return uses

    def _keys(self, use: _Use, session: str | None) -> list[_Key]:
        """Where the name's holder may be, nearest first; nowhere for a lasting table."""
        if (
            session
            and use.temp
            and (use.creates_temp or ((session, use.temp) in self._holders and not use.creates))
        ):
            return [(session, use.temp)]
        if use.work:
            return [(session, use.work), (None, use.work)] if session else [(None, use.work)]
        return []

    def _find(self, keys: list[_Key]) -> _Holder | None:
        return self._holders.get(keys[0]) or self._holders.get(keys[-1])

    def _apply(self, use: _Use, keys: list[_Key], meaning: Meaning, parents: tuple[_Filling, ...]) -> None:
        shared = self._holders.get(keys[-1])
        creation = shared.creation if shared else None
        for key in keys:
            if use.removes:
                self._holders.pop(key, None)
            elif use.creates:
                first = self._filling(meaning, parents)
                self._holders[key] = _Holder(first, first)
            elif use.writes:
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

    def _variant(self, meaning: Meaning, heads: tuple[_Filling, ...], holders: tuple[str, ...]) -> Variant:
        """Only a write to a lasting table carries its context, or a chain of n work tables would cost n squared."""
        key = meaning, tuple(head.shape for head in heads), holders
        if key not in self._variants:
            defaults = meaning.step.defaults
            context, cut = _context(heads)
            detail = Detail(search_path=defaults.search_path, context=context, holders=holders, cut=cut)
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
