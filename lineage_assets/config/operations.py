"""How the assets are run and checked."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from lineage_assets.config.fields import Settings

Share = Annotated[float, Field(ge=0, le=1)]


class Checks(Settings):
    enabled: bool = Field(True, description="False: define no asset checks.")
    max_age_hours: PositiveFloat = Field(48, description="How old a crawl or a resume point may be.")
    min_parsed_share: Share = Field(0.95, description="The least share of statements that are parsed.")
    min_resolved_share: Share = Field(0.8, description="The least share of references that are resolved.")
    max_ambiguous_edges: NonNegativeInt = Field(
        0, description="The most edges that have an end with several owners."
    )
    max_table_loss: Share = Field(0.2, description="The largest share of tables that one crawl may lose.")
    max_edge_loss: Share = Field(0.2, description="The largest share of edges that one run may lose.")


class Sensors(Settings):
    enabled: bool = Field(True, description="False: the sensors stay off until they are started in Dagster.")
    interval_seconds: PositiveInt = Field(30, description="How often they look.")
    settle_seconds: NonNegativeFloat = Field(
        30, description="How long exported files must stay unchanged before they are read."
    )
