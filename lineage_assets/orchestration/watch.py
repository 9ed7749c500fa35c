"""Tells whether a step's exported files have changed since a run last took them in."""

from hashlib import blake2b
from typing import NamedTuple
from uuid import uuid4

from lineage_assets.config.settings import Config
from lineage_assets.connectors.files.watch import watched_files
from lineage_assets.orchestration.steps import Step
from lineage_assets.store.working import Store, recall, remember

_KEY = "intake"


class Signature(NamedTuple):
    digest: str
    """Of the files' names, sizes and times, and of the settings with which they are read."""
    modified: float


class Intake:
    """The signatures that runs have taken in. They are in the store, so every kind of run counts."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._noted: dict[str, str] = {}

    def signature(self, step: Step) -> Signature | None:
        """None when the step reads no files, or none is there."""
        settings = self._config.connections[step.name]
        files = []
        for path in watched_files(settings).get(step.kind.value, ()):
            try:
                found = path.stat()
            except OSError:  # gone since it was listed; a run would say so
                continue
            files.append((str(path), found.st_size, found.st_mtime))
        if not files:
            return None
        text = repr(
            (sorted(files), settings.model_dump_json(), self._config.start_date, self._config.end_date)
        )
        return Signature(blake2b(text.encode(), digest_size=8).hexdigest(), max(time for *_, time in files))

    def note(self, step: Step, signature: Signature | None, whole: bool) -> None:
        """A run that `result_limit` cut short leaves a new mark, so that the sensor asks for another."""
        if signature:
            self._noted[str(step)] = signature.digest if whole else f"part-{uuid4().hex}"

    def save(self) -> None:
        if self._noted:
            with Store(self._config.store) as store, store.transaction() as database:
                taken = recall(database, _KEY) or {}
                if not self._noted.items() <= taken.items():
                    remember(database, _KEY, taken | self._noted)

    def taken(self) -> dict[str, str]:
        """The digest that was last taken in, by the step's name."""
        with Store(self._config.store) as store:
            return store.recall(_KEY) or {}
