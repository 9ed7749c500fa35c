"""Whatever stops a run, readers see a whole graph and the next run gives the clean result.

FAULT_POINTS=1000 kills a run at every one of its steps instead of at a sample.
"""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from lineage_assets.model.errors import StoreError
from lineage_assets.store.reader import open_published
from lineage_assets.store.working import Store, working_folder
from lineage_assets_tests.support import Estate, content

pytestmark = pytest.mark.slow

POINTS = int(os.environ.get("FAULT_POINTS", "8"))
TABLES = {f"p.d.{name}": "id x" for name in ("s", "t", "u", "v")}


def build(folder):
    estate = Estate(folder).connection("a", TABLES, views={"p.d.v": "SELECT * FROM p.d.t"})
    return estate.connection("b", {"q.d.t": "id"}, log=["INSERT INTO p.d.t SELECT * FROM p.d.s"]).workflow(
        "w", "a", "b"
    )


def grow(estate):
    script = [
        "CREATE TEMP TABLE w AS SELECT * FROM p.d.u",
        "INSERT INTO q.d.t SELECT x FROM w",
        "SELECT * FROM no.d.t",
    ]
    estate.log("b", *({"query_text": sql, "session_id": "1"} for sql in script))
    estate.catalog("a", TABLES, views={"p.d.v": "SELECT * FROM p.d.u"})
    return estate


def start(estate, fault="none", number=0):
    command = [
        sys.executable,
        "-m",
        "lineage_assets_tests.store.doomed_run",
        estate.config_path,
        fault,
        str(number),
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


class Story:
    """A first run, new input, and the clean second run that faults are compared with."""

    def __init__(self, folder):
        self._first = build(folder / "first")
        self._first.run()
        self.before = content(self._first.store)
        clean = self.copy(folder / "clean")
        self.steps = int(start(clean).communicate()[0])
        self.after = content(clean.store)

    def copy(self, folder):
        shutil.copytree(self._first.folder, folder)
        return grow(build(folder))


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("story"))
    assert story.before != story.after
    return story


def test_a_run_killed_at_any_step(story, tmp_path):
    spread = {1 + n * story.steps // POINTS for n in range(POINTS)}
    for step in sorted(spread | {story.steps - 8, story.steps - 1}):
        estate = story.copy(tmp_path / str(step))
        assert start(estate, "kill", step).wait() == -signal.SIGKILL
        assert content(estate.store) in (story.before, story.after), step
        estate.run()
        assert content(estate.store) == story.after, step
        shutil.rmtree(estate.folder)


@pytest.mark.parametrize("step", [2, 3, 7, 9])
def test_a_first_run_killed_while_it_creates_and_migrates_the_store(story, tmp_path, step):
    estate = build(tmp_path)
    assert start(estate, "kill", step).wait() == -signal.SIGKILL
    estate.run()
    assert content(estate.store) == story.before


@pytest.mark.parametrize("size", [1_000, 200_000])
def test_a_full_disk(story, tmp_path, size):
    estate = story.copy(tmp_path / "full")
    message = start(estate, "disk", size).communicate()[1]
    assert ("cannot write the store" in message, "Traceback" in message) == (True, False), message
    assert content(estate.store) == story.before
    estate.run()
    assert content(estate.store) == story.after


def test_two_writers_beside_a_reader(story, tmp_path):
    estate = story.copy(tmp_path / "busy")
    writers = [start(estate), start(estate)]
    while any(writer.poll() is None for writer in writers):
        seen = content(estate.store)
        assert seen["table_edges"]
        assert {edge[:8] for edge in seen["table_edges"]} >= {(*e[:4], *e[5:9]) for e in seen["column_edges"]}
    assert [writer.communicate()[1] for writer in writers] == ["", ""]
    assert content(estate.store) == story.after


def test_a_damaged_published_file_is_reported_and_the_next_run_publishes_it_again(story, tmp_path):
    estate = story.copy(tmp_path / "damaged")
    estate.store.write_bytes(estate.store.read_bytes()[:5000])
    with pytest.raises(StoreError, match=r"(?s)damaged.*lineage-assets run"):
        open_published(estate.store)
    estate.run()
    assert content(estate.store) == story.after


def test_a_damaged_working_file_is_reported_with_how_to_recover_and_left_alone(story, tmp_path):
    estate = story.copy(tmp_path / "damaged")
    Store(estate.store).file.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match=r"(?s)damaged.*lineage-assets backup"):
        estate.run()
    assert (Store(estate.store).file.stat().st_size, content(estate.store)) == (14_000, story.before)


def test_a_file_that_has_no_working_folder_is_never_overwritten(story, tmp_path):
    estate = story.copy(tmp_path / "lost")
    shutil.rmtree(working_folder(estate.store))
    with pytest.raises(StoreError, match="holds the mined history"):
        estate.run()
    assert content(estate.store) == story.before


def test_the_stores_files_are_private(tmp_path):
    estate = build(tmp_path)
    estate.run()
    folder = working_folder(estate.store)
    assert {path.stat().st_mode & 0o077 for path in (estate.store, folder, *folder.iterdir())} == {0}
