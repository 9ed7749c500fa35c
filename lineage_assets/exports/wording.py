"""The sentences that the text and the Markdown reports share."""

from lineage_assets.graph.results import Impact, Review
from lineage_assets.model.plurals import count

ACTIONS = {"drop": "Drops or renames", "redefine": "Redefines", "write": "Writes to"}
PARTIAL = "Some statements on the way could not be read in full, so there may be more."


def summary(impact: Impact) -> str:
    tables = {one.table for one in impact.affected}
    if not tables and not impact.readers:
        return "Nothing is known to depend on it."
    connections = {table.partition("/")[0] for table in tables}
    broken = {one.table for one in impact.affected if one.breaks}
    parts = [f"{count(len(tables), 'table')} in {count(len(connections), 'connection')}"] if tables else []
    parts += [f"{len(broken):,} would break"] if broken else []
    parts += [count(len(impact.readers), "read-only query")] if impact.readers else []
    return f"Downstream: {'; '.join(parts)}."


def verdict(review: Review) -> str:
    breaking = [change.impact for change in review.changes if change.breaks]
    if breaking:
        tables = {one.table for impact in breaking for one in impact.affected if one.breaks}
        queries = {reader.id for impact in breaking for reader in impact.readers}
        parts = [count(len(found), noun) for found, noun in ((tables, "table"), (queries, "query")) if found]
        return f"In {review.connection}, this script breaks {' and '.join(parts)}."
    if not review.complete:
        return f"In {review.connection}, this script could not be read in full: its impact is not known."
    return f"In {review.connection}, this script breaks nothing that is known."
