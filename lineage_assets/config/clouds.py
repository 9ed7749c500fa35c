"""The keys with which a connection goes live, for cloud warehouses."""

import re
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    model_validator,
)

from lineage_assets.config.connection import Connection
from lineage_assets.config.fields import FilePath, Texts, one_or_many


def _shaped(pattern: str, mend: str) -> AfterValidator:
    """The value is not repeated in the error: a URL given by mistake may hold a password."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(mend)
        return value

    return AfterValidator(check)


def _warehouse_id(written: str | None) -> str | None:
    """The HTTP path of a cluster names no warehouse."""
    if written is None or "protocolv1" in written:
        return None
    return written.partition("?")[0].rstrip("/").rpartition("/")[2]


_ADDRESS = r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?/?"
Endpoint = Annotated[
    str, _shaped(f"https?://{_ADDRESS}", "write a URL with no login and no path, as https://host:port.")
]
Workspace = Annotated[
    str, _shaped(f"(https?://)?{_ADDRESS}", "write the workspace's host or URL, with no login and no path.")
]
Project = Annotated[
    str, _shaped(r"([\w.-]+:)?[\w-]+", "write a project's id, such as my-project, not its display name.")
]
Projects = Annotated[tuple[Project, ...], BeforeValidator(one_or_many)]
SystemName = Annotated[
    str, _shaped(r"[\w$]+(\.[\w$]+){1,2}", "write a dotted name of letters, digits and `_`, without quotes.")
]


class CloudConnection(Connection):
    request_timeout: PositiveInt = Field(60, description="Seconds to wait for one reply of the service.")
    retry_seconds: NonNegativeInt = Field(
        30, description="About how long a throttled or failed request is repeated before the step fails."
    )

    def _at_most_one(self, *keys: str) -> None:
        given = [f"`{key}`" for key in keys if getattr(self, key) is not None]
        if len(given) > 1:
            raise ValueError(f"give only one of {' and '.join(given)}.")

    def _needs(self, secret: str, partner: str) -> None:
        """One way only: the settings must stay valid when the store remembers them without their secrets."""
        if getattr(self, secret) is not None and getattr(self, partner) is None:
            raise ValueError(f"`{secret}` needs `{partner}`.")


class QueriedCloud(CloudConnection):
    """One whose catalog or history is read with SQL."""

    query_timeout: PositiveInt = Field(600, description="Seconds to wait for one catalog or history query.")


class BigQuery(QueriedCloud):
    projects: Projects = Field(
        (), description="The projects to crawl and mine. With them, the connection is live."
    )
    job_projects: Projects = Field(
        (), description="Further projects that only run jobs: they are mined and not crawled."
    )
    billing_project: Project | None = Field(
        None, description="Where our INFORMATION_SCHEMA queries run; the project that is read by default."
    )
    credentials_path: FilePath | None = Field(
        None, description="A key or workload identity file; else Application Default Credentials."
    )
    client_email: str | None = Field(None, description="A service account, with `private_key`.")
    private_key: SecretStr | None = Field(None, description="That account's key, in PEM.")
    impersonate: str | None = Field(None, description="A service account to act as.")
    endpoint: Endpoint | None = Field(
        None, description="Another address of the API. No credentials are sent to an http:// one."
    )

    @property
    def is_live(self) -> bool:
        return bool(self.projects or self.job_projects)

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        self._at_most_one("credentials_path", "private_key")
        self._needs("private_key", "client_email")
        return self


class Snowflake(QueriedCloud):
    account: str | None = Field(
        None, description="The account identifier, as myorg-myaccount. With it, the connection is live."
    )
    username: str | None = Field(None, description="The user that reads the catalog and the history.")
    password: SecretStr | None = Field(None, description="Its password or programmatic access token.")
    private_key: SecretStr | None = Field(None, description="Its key for key-pair login, in PEM.")
    private_key_path: FilePath | None = Field(None, description="A file that holds that key.")
    private_key_passphrase: SecretStr | None = Field(None, description="The passphrase of an encrypted key.")
    token: SecretStr | None = Field(None, description="An OAuth access token.")
    role: str | None = Field(None, description="The role to use; the user's default otherwise.")
    warehouse: str | None = Field(None, description="The warehouse to use; the user's default otherwise.")
    databases: Texts = Field((), description="The databases to read; all that the role sees by default.")
    account_usage_schema: SystemName = Field(
        "SNOWFLAKE.ACCOUNT_USAGE", description="The schema that holds QUERY_HISTORY and VIEWS."
    )
    endpoint: Endpoint | None = Field(None, description="Another address, such as a private link.")

    @property
    def is_live(self) -> bool:
        return self.account is not None

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        self._at_most_one("password", "private_key", "private_key_path", "token")
        return self


class Databricks(QueriedCloud):
    host: Workspace | None = Field(
        None, description="The workspace's host or URL. With it or `profile`, the connection is live."
    )
    profile: str | None = Field(None, description="A profile of ~/.databrickscfg.")
    token: SecretStr | None = Field(None, description="A personal access token.")
    client_id: str | None = Field(None, description="A service principal, with `client_secret`.")
    client_secret: SecretStr | None = Field(None, description="Its OAuth secret.")
    azure_tenant_id: str | None = Field(None, description="Makes that principal one of Microsoft Entra ID.")
    catalogs: Texts = Field((), description="The catalogs to read; all that the principal sees by default.")
    warehouse_id: Annotated[str | None, AfterValidator(_warehouse_id)] = Field(
        None,
        description="A SQL warehouse's id or HTTP path: read `history_table` on it, not the history API.",
    )
    history_table: SystemName = Field(
        "system.query.history", description="That table, or a view with its columns."
    )

    @property
    def is_live(self) -> bool:
        return self.host is not None or self.profile is not None

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        self._at_most_one("token", "client_id")
        self._needs("client_secret", "client_id")
        return self


class Athena(CloudConnection):
    region: str | None = Field(None, description="The AWS region. With it, the connection is live.")
    profile: str | None = Field(None, description="An AWS profile; else the usual credential chain.")
    access_key_id: SecretStr | None = Field(None, description="An AWS key, in place of the chain.")
    secret_access_key: SecretStr | None = Field(None, description="The secret of that key.")
    session_token: SecretStr | None = Field(None, description="The token of that key, if it is temporary.")
    role_arn: str | None = Field(None, description="A role to assume with those credentials.")
    workgroups: Texts = Field((), description="The workgroups to mine; all that can be listed by default.")
    catalog: str = Field("awsdatacatalog", description="The name of the Glue catalog in Athena's SQL.")
    catalog_id: str | None = Field(None, description="The account that holds that catalog, if it is another.")
    endpoint: Endpoint | None = Field(None, description="Another address for Athena, Glue and STS.")

    @property
    def is_live(self) -> bool:
        return self.region is not None

    @model_validator(mode="after")
    def _one_login(self) -> Self:
        self._at_most_one("profile", "access_key_id")
        self._needs("access_key_id", "secret_access_key")
        self._needs("secret_access_key", "access_key_id")
        return self
