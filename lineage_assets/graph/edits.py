"""Adds, hides and removes edges by hand. Names are checked against the graph, then written to the file."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from lineage_assets.graph import edits_file
from lineage_assets.graph.lineage import Lineage
from lineage_assets.graph.results import Edit, End
from lineage_assets.graph.snapshot import Snapshot
from lineage_assets.model.errors import UsageError

MAX_NOTE = 2_000


def listed(lineage: Lineage) -> list[Edit]:
    """Every edit of the file; `inactive` says why one has no effect."""
    return [placed.edit for placed in lineage.snapshot().edits]


def add(lineage: Lineage, source: str | End, target: str | End, note: str = "") -> Edit:
    """Add an edge, or give an added one a new note. From a column to a table, it is indirect use."""
    snapshot = lineage.snapshot()
    edit = _checked(snapshot, "add", source, target, note)
    _write(snapshot, edit)
    return edit


def hide(lineage: Lineage, source: str | End, target: str | End, note: str = "") -> Edit:
    """Hide a derived edge. A table edge takes its column edges with it."""
    snapshot = lineage.snapshot()
    edit = _checked(snapshot, "hide", source, target, note)
    if not _is_derived(snapshot, edit):
        raise UsageError(
            f"No statement or definition gives an edge from {source} to {target}, so there is none to hide. "
            "`lineage-assets edge remove` takes back an edge that was added by hand."
        )
    _write(snapshot, edit)
    return edit


def remove(lineage: Lineage, source: str | End, target: str | End) -> list[Edit]:
    """Take back what was added or hidden between these ends, also when they are gone."""
    snapshot = lineage.snapshot()
    wanted = [_spellings(snapshot, source), _spellings(snapshot, target)]
    doomed = [
        placed
        for placed in snapshot.edits
        if all(names & {str(end) for end in ends} for names, ends in zip(wanted, placed.ends, strict=True))
    ]
    if not doomed:
        raise UsageError(
            f"No edit runs from {source} to {target}. `lineage-assets edge list` shows the edits, and "
            "`lineage-assets edge hide` hides a derived edge."
        )
    edits_file.update(snapshot.edits_path, _without([placed.written for placed in doomed]))
    return [placed.edit for placed in doomed]


def _spellings(snapshot: Snapshot, name: str | End) -> set[str]:
    return {str(name), *(str(found.end) for found in snapshot.finder.candidates([name])[0])}


def _without(doomed: list[Edit]) -> Callable[[list[Edit]], list[Edit]]:
    keys = {replace(edit, note="") for edit in doomed}
    return lambda edits: [edit for edit in edits if replace(edit, note="") not in keys]


def _write(snapshot: Snapshot, edit: Edit) -> None:
    key = replace(edit, note="")
    spelled_otherwise = [p.written for p in snapshot.edits if replace(p.edit, note="", inactive=None) == key]
    others = _without([edit, *spelled_otherwise])
    edits_file.update(snapshot.edits_path, lambda edits: [*others(edits), edit])


def _checked(
    snapshot: Snapshot, action: Literal["add", "hide"], source: str | End, target: str | End, note: str
) -> Edit:
    start, end = snapshot.find(source), snapshot.find(target)
    if len(note) > MAX_NOTE:
        raise UsageError(f"The note has {len(note):,} characters. Keep it within {MAX_NOTE:,}.")
    for found in (start, end):
        if action == "add" and found.is_dropped_column:
            raise UsageError(f"{found.end} is no longer in the crawl, so no edge can be added to it.")
        if action == "add" and found.node.connection is None:
            raise UsageError(
                f"No connection owns {found.end}, so no edge can be added to it. Crawl it first."
            )
    if fault := edits_file.shape_fault(start.end, end.end):
        raise UsageError(f"{start.end} -> {end.end}: {fault}")
    note = note.encode(errors="replace").decode()
    return Edit(action, start.node.name, start.column, end.node.name, end.column, note)


def _is_derived(snapshot: Snapshot, edit: Edit) -> bool:
    ends = {"source": snapshot.find(End(edit.source)).id, "target": snapshot.find(End(edit.target)).id}
    if edit.source_column is None:
        return bool(snapshot.rows("FROM table_flows WHERE source = $source AND target = $target", **ends))
    query = """FROM column_flows WHERE source = $source AND target = $target
               AND source_column = $read AND target_column IS NOT DISTINCT FROM $written"""
    return bool(snapshot.rows(query, **ends, read=edit.source_column, written=edit.target_column))
