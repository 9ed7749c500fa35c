"""dbt projects, read from their manifest.json and catalog.json."""

from lineage_assets.connectors.dbt.projects import read_dbt

__all__ = ["read_dbt"]
