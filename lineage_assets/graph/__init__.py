"""Questions to the published store, with the manual edits laid over it."""

from lineage_assets.graph.lineage import Lineage

__all__ = ["Lineage"]
