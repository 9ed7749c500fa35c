"""Carries steps out: the connections side by side, then one resolve. A failure stops only its own step."""

import logging
import re
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event, Thread

from pydantic import BaseModel, SecretStr

from lineage_assets.config.settings import Config
from lineage_assets.model.errors import LineageError
from lineage_assets.orchestration.steps import Days, Kind, Step
from lineage_assets.orchestration.watch import FileLedger
from lineage_assets.pipeline.reports import CrawlReport, MineReport
from lineage_assets.pipeline.runner import Pipeline

# Polars reads one file on all cores. More threads than this only add memory.
FILE_THREADS = 2
_ACTIVITIES = {Kind.CATALOG: "crawling", Kind.DBT: "reading dbt artifacts", Kind.QUERIES: "mining"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """A step has begun, or has read this many log rows so far."""

    step: Step
    rows: int = 0

    @property
    def activity(self) -> str:
        doing = _ACTIVITIES.get(self.step.kind, "resolving and publishing")
        return f"{doing}, {self.rows:,} rows read" if self.rows else doing


@dataclass(frozen=True)
class Failure:
    message: str
    exit_code: int = 1
    trace: str | None = None
    """Only for a fault that nobody foresaw."""


@dataclass(frozen=True)
class Outcome:
    step: Step
    seconds: float
    report: CrawlReport | MineReport | None = None
    failure: Failure | None = None

    def warning(self, config: Config) -> str | None:
        """The report's note, unless it only says that the connection is as it was configured."""
        if self.report is None:
            return None
        settings = config.connections[self.step.name]
        if self.step.kind == Kind.QUERIES and not settings.process_query_lineage:
            return None
        if self.step.kind != Kind.DBT and settings.dbt and not (settings.has_catalog or settings.has_history):
            return None
        return self.report.note


Update = Progress | Outcome


class Refresh:
    def __init__(self, config: Config, days: Days, accept_crawls: Sequence[str] = ()) -> None:
        self._config = config
        self._days = days
        self._accept_crawls = accept_crawls
        self._updates: SimpleQueue[Update] = SimpleQueue()
        self._stopped = Event()
        self._ledger = FileLedger(config)

    def run(self, steps: Sequence[Step]) -> Generator[Update, None, None]:
        """Every step gets one Outcome. Closing the generator stops the work."""
        with Pipeline(self._config) as pipeline:
            for connection in self._accept_crawls:
                pipeline.accept_crawl(connection)
            try:
                yield from self._ingest(pipeline, [step for step in steps if step.is_source])
            finally:
                self._stopped.set()
            yield from self._resolve(pipeline, [step for step in steps if not step.is_source])
        self._ledger.save()

    def _ingest(self, pipeline: Pipeline, steps: list[Step]) -> Iterator[Update]:
        by_connection = defaultdict(list)
        for step in steps:
            by_connection[step.name].append(step)
        for live, threads in ((True, self._config.parallel_connections), (False, FILE_THREADS)):
            jobs = [
                job for name, job in by_connection.items() if self._config.connections[name].is_live == live
            ]
            self._start(pipeline, jobs, threads)
        waiting = len(steps)
        while waiting:
            update = self._updates.get()
            waiting -= isinstance(update, Outcome)
            yield update

    def _start(self, pipeline: Pipeline, jobs: list[list[Step]], threads: int) -> None:
        """Daemon threads, not an executor's: a query that hangs must not keep a cancelled run alive."""
        queue: SimpleQueue[list[Step]] = SimpleQueue()
        for job in jobs:
            queue.put(job)
        for _ in range(min(threads, len(jobs))):
            Thread(target=self._work, args=(pipeline, queue), daemon=True).start()

    def _work(self, pipeline: Pipeline, queue: SimpleQueue[list[Step]]) -> None:
        for step in _drain(queue):
            if self._stopped.is_set():
                return
            self._updates.put(Progress(step))
            self._updates.put(self._attempt(step, lambda step: self._read(pipeline, step)))

    def _read(self, pipeline: Pipeline, step: Step) -> CrawlReport | MineReport:
        def progress(rows: int) -> None:
            if self._stopped.is_set():
                raise CancelledError
            self._updates.put(Progress(step, rows))

        signature = self._ledger.signature(step)
        if step.kind == Kind.QUERIES:
            mined = pipeline.mine(step.name, self._days.window, self._days.catch_up, progress)
            if self._days.catch_up:
                self._ledger.note(step, signature, whole=not mined.limited)
            return mined
        crawled = pipeline.read_dbt(step.name) if step.kind == Kind.DBT else pipeline.crawl(step.name)
        self._ledger.note(step, signature, whole=True)
        return crawled

    def _resolve(self, pipeline: Pipeline, steps: list[Step]) -> Iterator[Update]:
        if steps:
            yield from map(Progress, steps)
            done = self._attempt(steps[0], lambda _: pipeline.resolve())
            yield from (Outcome(step, done.seconds, failure=done.failure) for step in steps)

    def _attempt(self, step: Step, action: Callable[[Step], CrawlReport | MineReport | None]) -> Outcome:
        started = time.monotonic()
        try:
            report = action(step)
        except BaseException as error:  # a panic in Polars is no Exception
            if not step.is_source and not isinstance(error, Exception):
                raise  # on the calling thread, this is an interrupt
            failure = describe_failure(error, self._config)
            _log.debug("%s failed\n%s", step, failure.trace or failure.message)
            return Outcome(step, time.monotonic() - started, failure=failure)
        return Outcome(step, time.monotonic() - started, report)


def _drain(queue: SimpleQueue[list[Step]]) -> Iterator[Step]:
    while True:
        try:
            yield from queue.get_nowait()
        except Empty:
            return


def describe_failure(error: BaseException, config: Config) -> Failure:
    """A driver may quote a credential in its error, so the configured secrets are taken out."""
    secrets = sorted(filter(None, _secrets(config)), key=len, reverse=True)
    pattern = re.compile(
        "|".join(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])" for secret in secrets) or "(?!)"
    )
    if isinstance(error, LineageError):
        return Failure(pattern.sub("***", str(error)), error.exit_code)
    message = pattern.sub("***", f"{type(error).__name__}: {error}")
    frames = "".join(traceback.format_tb(error.__traceback__))
    return Failure(message, trace=pattern.sub("***", frames) + message)


def _secrets(value: object) -> Iterable[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel):
        yield from _secrets(vars(value))
    elif isinstance(value, dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _secrets(item)
