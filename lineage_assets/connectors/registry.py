"""Which module serves which connector. Each has `open_warehouse(settings) -> Warehouse`."""

from importlib import import_module

from lineage_assets.config.connection import Connection
from lineage_assets.connectors.protocol import Warehouse


def open_warehouse(settings: Connection) -> Warehouse:
    """Connects on first use. A missing driver is a SourceError that gives the install command."""
    module = import_module(f"lineage_assets.connectors.live.{settings.connector}")
    warehouse: Warehouse = module.open_warehouse(settings)
    return warehouse
