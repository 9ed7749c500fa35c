"""The keys with which a connection goes live, for database servers."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, SecretStr, model_validator

from lineage_assets.config.connection import Connection
from lineage_assets.config.fields import FilePath, Texts

_ADDRESS = re.compile(r"(?:\[(.*)\]|([^:]*))[:,](\d+)")


def _is_host(host: str) -> str:
    # The value is not repeated: a URL given here may hold a password.
    if not host or re.search(r"://|[@=\s]", host) or host.count(":") == 1:
        raise ValueError("write the host's name or address, or host:port. The login has its own keys.")
    return host


def _is_table(name: str) -> str:
    if not re.fullmatch(r"[\w$]+(\.[\w$]+)?", name):
        raise ValueError(f"{name!r} is not a plain table name. Write it as schema.table, without quotes.")
    return name


Host = Annotated[str, AfterValidator(_is_host)]
Port = Annotated[int, Field(ge=1, le=65535)]
HistoryTable = Annotated[str, AfterValidator(_is_table)]
SslMode = Literal["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]


class ServerConnection(Connection):
    host: Host | None = Field(
        None, description="The server's name or address. With it, the connection is live."
    )
    port: Port | None = Field(None, description="The server's port; the system's usual one by default.")
    username: str | None = Field(None, description="The account that reads the catalog and the history.")
    password: SecretStr | None = Field(
        None, description="Its password. Write `${NAME}` to keep it out of here."
    )
    connect_timeout: PositiveInt = Field(15, description="Seconds to wait for the login.")
    query_timeout: PositiveInt = Field(600, description="Seconds to wait for one catalog or history query.")

    @model_validator(mode="before")
    @classmethod
    def _split_address(cls, keys: Any) -> Any:
        host = keys.get("host") if isinstance(keys, dict) else None
        if isinstance(host, str) and (found := _ADDRESS.fullmatch(host)):
            return {"port": found[3]} | keys | {"host": found[1] or found[2]}
        return keys

    @property
    def is_live(self) -> bool:
        return self.host is not None


class DatabasesConnection(ServerConnection):
    """For a server whose tables have a database above their schema."""

    database: str | None = Field(None, description="The database to log in to and read; else all are read.")
    all_databases: bool = Field(
        False, description="Also read the others that `database_filter_pattern` allows."
    )

    def reads(self, database: str) -> bool:
        named = self.all_databases or self.database is None or database.lower() == self.database.lower()
        return named and self.database_filter_pattern.allows(database)


class SchemasConnection(ServerConnection):
    """For a server whose databases hold tables directly, and so are the schemas of our names."""

    databases: Texts = Field((), description="The databases to read; all that the account sees by default.")

    def reads(self, database: str) -> bool:
        return not self.databases or database.lower() in map(str.lower, self.databases)


class LibpqConnection(DatabasesConnection):
    ssl_mode: SslMode | None = Field(None, description="As libpq's `sslmode`.")
    ssl_ca: FilePath | None = Field(
        None, description="The certificate authority's file, to verify the server."
    )


class Postgres(LibpqConnection):
    history_table: HistoryTable | None = Field(
        None, description="A view with the columns of pg_stat_statements, to read in its place."
    )


class Redshift(LibpqConnection):
    cluster_identifier: str | None = Field(
        None, description="Log in to this provisioned cluster through IAM."
    )
    workgroup: str | None = Field(None, description="Log in to this serverless workgroup through IAM.")
    region: str | None = Field(None, description="The AWS region for IAM; else that of the AWS settings.")
    profile: str | None = Field(None, description="The AWS profile for IAM; else the usual credential chain.")
    access_key_id: SecretStr | None = Field(None, description="An AWS key for IAM, in place of the chain.")
    secret_access_key: SecretStr | None = Field(None, description="The secret of that key.")
    session_token: SecretStr | None = Field(None, description="The token of that key, if it is temporary.")

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        if sum(way is not None for way in (self.password, self.cluster_identifier, self.workgroup)) > 1:
            raise ValueError("give only one of `password`, `cluster_identifier` and `workgroup`.")
        return self


class MySql(SchemasConnection):
    history: Literal["auto", "general_log", "slow_log", "digests"] = Field(
        "auto", description="Where to read statements. `auto` takes the fullest source that is switched on."
    )
    history_table: HistoryTable | None = Field(
        None, description="A table or view with the columns of that source, to read in its place."
    )
    ssl_mode: SslMode = Field("prefer", description="Whether to use TLS, and what to verify.")
    ssl_ca: FilePath | None = Field(
        None, description="The certificate authority's file, to verify the server."
    )

    @model_validator(mode="after")
    def _table_has_a_shape(self) -> Self:
        if self.history_table and self.history == "auto":
            raise ValueError("`history_table` needs `history`, to say which source's columns it has.")
        return self


class ClickHouse(SchemasConnection):
    secure: bool = Field(False, description="Use HTTPS.")
    ssl_ca: FilePath | None = Field(
        None, description="The certificate authority's file, to verify the server."
    )
    cluster: str | None = Field(None, description="Read the query log of every replica of this cluster.")


class SqlServer(DatabasesConnection):
    history: Literal["query_store", "plan_cache"] = Field(
        "query_store", description="Where to read statements."
    )
    encrypt: bool = Field(False, description="Refuse a connection without TLS.")


class Oracle(ServerConnection):
    service_name: str | None = Field(None, description="The database's service, with `host`.")
    dsn: SecretStr | None = Field(None, description="A connect descriptor or TNS alias, in place of `host`.")
    schemas: Texts = Field((), description="The schemas to read; all but Oracle's own by default.")
    dba_views: bool = Field(
        True, description="Read the DBA_ views. False: the ALL_ views, of granted objects."
    )

    @property
    def is_live(self) -> bool:
        return self.host is not None or self.dsn is not None

    @model_validator(mode="after")
    def _names_a_database(self) -> Self:
        if self.host and self.dsn:
            raise ValueError("give `host` or `dsn`, not both.")
        if self.host and not self.service_name:
            raise ValueError("`host` needs `service_name`, such as ORCLPDB1.")
        return self
