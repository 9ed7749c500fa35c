"""A run that meets a fault: `python -m ... CONFIG kill N` dies at its Nth step, `... disk N` has N bytes a file.

A step is a call to the store or the replacement of a file. A run that ends prints how many it took.
"""

import itertools
import os
import resource
import signal
import sys
from pathlib import Path

from lineage_assets.config.loading import load_config
from lineage_assets.model.errors import LineageError
from lineage_assets.store.database import Database
from lineage_assets_tests.support import run_pipeline

config, fault, number = sys.argv[1], sys.argv[2], int(sys.argv[3])
steps = itertools.count(1)


def doomed(function):
    def step(*arguments, **options):
        if next(steps) == number and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments, **options)

    return step


Database.rows, Database.close, Path.replace = map(doomed, (Database.rows, Database.close, Path.replace))
if fault == "disk":
    resource.setrlimit(resource.RLIMIT_FSIZE, (number, number))
try:
    run_pipeline(load_config(config))
except LineageError as error:
    sys.exit(str(error))
print(next(steps) - 1)
