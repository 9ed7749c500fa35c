"""The `lineage-assets` command: thin shells over the pipeline and the graph."""

from lineage_assets.cli.app import app as main

__all__ = ["main"]
