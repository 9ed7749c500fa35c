"""Runs a command and measures it together with all the processes that it starts."""

import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    wall: float
    cpu: float
    megabytes: int
    """The peak of the summed resident sizes, sampled ten times a second. Shared pages count once a process."""
    output: str

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU s, {self.megabytes} MB"


def measure(*command: str | Path) -> Measured:
    began, peak, cpu = time.monotonic(), 0, dict[int, float]()
    with tempfile.TemporaryFile("w+") as output, psutil.Popen(command, stdout=output) as process:
        family: list[psutil.Process] = [process]
        for tick in count():
            if tick % 10 == 5:  # looking for children reads all of /proc, which would slow the command down
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
            resident = 0
            for member in family:
                with suppress(psutil.Error):
                    resident += member.memory_info().rss
                    cpu[member.pid] = sum(member.cpu_times()[:2])
            peak = max(peak, resident)
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.1)
                break
        wall = time.monotonic() - began
        if status:
            raise subprocess.CalledProcessError(status, command)
        output.seek(0)
        return Measured(wall, sum(cpu.values()), peak >> 20, output.read())
