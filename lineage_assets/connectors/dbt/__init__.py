"""dbt projects, read from their manifest.json and catalog.json."""

from lineage_assets.connectors.dbt.projects import SOURCE_KIND, read_dbt

__all__ = ["SOURCE_KIND", "read_dbt"]
