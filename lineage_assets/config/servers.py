"""The keys with which a connection goes live, for database servers."""

from lineage_assets.config.connection import Connection


class Postgres(Connection):
    pass


class MySql(Connection):
    pass


class ClickHouse(Connection):
    pass


class Redshift(Connection):
    pass


class SqlServer(Connection):
    pass


class Oracle(Connection):
    pass
