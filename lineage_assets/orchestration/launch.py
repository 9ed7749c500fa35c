"""Materializes the assets in this process."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import dagster as dg

from lineage_assets.config.settings import Config, suggestion
from lineage_assets.model.errors import ConfigError, UsageError
from lineage_assets.orchestration.assets import Listener, build_assets
from lineage_assets.orchestration.jobs import asset_job
from lineage_assets.orchestration.layout import Layout
from lineage_assets.orchestration.refresh import Outcome, Update
from lineage_assets.orchestration.steps import Kind, select_days, select_steps

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# Dagster would otherwise take over the terminal's streams to copy them into its logs.
_NO_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


@dataclass(frozen=True)
class RunResult:
    outcomes: list[Outcome]

    @property
    def exit_code(self) -> int:
        return max((outcome.failure.exit_code for outcome in self.outcomes if outcome.failure), default=0)

    def by_connection(self) -> dict[str, list[Outcome]]:
        grouped: dict[str, list[Outcome]] = {}
        for outcome in sorted(self.outcomes, key=lambda outcome: outcome.step.name):
            if outcome.step.is_source:
                grouped.setdefault(outcome.step.name, []).append(outcome)
        return grouped


def run(
    config: Config,
    *,
    workflow: str | None = None,
    connections: Sequence[str] = (),
    first: date | None = None,
    last: date | None = None,
    kinds: Collection[str] | None = None,
    accept_crawls: Sequence[str] = (),
    on_event: Listener | None = None,
) -> RunResult:
    """In $DAGSTER_HOME's instance, else an ephemeral one. A failed step is an outcome, not an exception."""
    steps, days = select_steps(config, workflow, connections, kinds), select_days(config, first, last)
    crawled = [step.name for step in steps if step.kind == Kind.CATALOG]
    for name in accept_crawls:
        if name not in crawled:
            raise UsageError(
                f"--accept-crawl: this run crawls no connection `{name}`. {suggestion(name, crawled)}"
            )
    layout, outcomes = Layout(config), []

    def listen(update: Update) -> None:
        if isinstance(update, Outcome):
            outcomes.append(update)
        if on_event:
            on_event(update)

    if not steps:
        return RunResult([])
    home = os.environ.get("DAGSTER_HOME")
    with _instance(home) as instance:
        job = asset_job(layout, build_assets(layout, listen, accept_crawls, recorded=bool(home)))
        # Each partition costs events, which nobody can read in an ephemeral instance.
        partitions = layout.partition_tags(days.first if home else days.last, days.last)
        try:
            job.execute_in_process(
                run_config=_QUIET,
                instance=instance,
                asset_selection=[layout.key(step) for step in steps],
                tags=layout.day_tags(days) | partitions,
            )
        except dg.Failure:
            if not any(outcome.failure for outcome in outcomes):
                raise
    return RunResult(outcomes)


def _instance(home: str | None) -> dg.DagsterInstance:
    if not home:
        return dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}})
    folder = Path(home).expanduser()
    if not folder.is_dir():
        raise ConfigError(f"$DAGSTER_HOME is {home}, which is no folder. Create it, or unset the variable.")
    try:
        return dg.DagsterInstance.local_temp(str(folder.absolute()), overrides={"compute_logs": _NO_CAPTURE})
    except dg.DagsterInvalidConfigError as error:
        raise ConfigError(f"{folder / 'dagster.yaml'}: {error}") from error
