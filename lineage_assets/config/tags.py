"""A sensitive-data tag, which follows direct column lineage."""

from pydantic import Field

from lineage_assets.config.fields import Regexes, Settings, Texts


class Tag(Settings):
    patterns: Regexes = Field((), description="Tag every column whose name matches, from its start.")
    columns: Texts = Field((), description="Tag these columns: `[connection/]database.schema.table.column`.")
