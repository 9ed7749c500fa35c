"""From a configuration to Dagster definitions."""

from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from lineage_assets.config.loading import load_config
from lineage_assets.config.settings import Config
from lineage_assets.orchestration.assets import build_assets
from lineage_assets.orchestration.external import table_specs
from lineage_assets.orchestration.jobs import Jobs
from lineage_assets.orchestration.layout import Layout
from lineage_assets.orchestration.schedules import build_schedules
from lineage_assets.orchestration.sensors import build_sensors


def build_definitions(
    config: Config | Path | str | None = None,
    *,
    key_prefix: str | Sequence[str] = (),
    external_assets: bool | None = None,
) -> dg.Definitions:
    """The assets, checks, jobs, sensors and schedules of an estate, ready for `Definitions.merge`.

    Args:
        config: The configuration file; by default $LINEAGE_CONFIG, else ./lineage.yaml, else the demo.
        key_prefix: Goes before every asset key, and before the names of jobs, sensors and schedules.
        external_assets: Also define each table of the published graph as an external asset. By default,
            as the configuration's key of that name says.
    """

    def read_config() -> Config:
        return config if isinstance(config, Config) else load_config(config)

    prefix = key_prefix.split("/") if isinstance(key_prefix, str) else key_prefix
    layout = Layout(read_config(), tuple(filter(None, prefix)))
    assets = build_assets(layout)
    jobs = Jobs(layout, assets, read_config)
    external = layout.config.external_assets if external_assets is None else external_assets
    return dg.Definitions(
        assets=[assets, *(table_specs(layout) if external else ())],
        jobs=[jobs.loaded, jobs.unloaded],
        sensors=build_sensors(jobs),
        schedules=build_schedules(jobs),
    )
