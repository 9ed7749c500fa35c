"""The keys with which a connection goes live, for cloud warehouses."""

from lineage_assets.config.connection import Connection


class BigQuery(Connection):
    pass


class Snowflake(Connection):
    pass


class Databricks(Connection):
    pass


class Athena(Connection):
    pass
