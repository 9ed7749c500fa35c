"""What a worker process does before its first task."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading


def prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    logging.disable(logging.CRITICAL)  # parsers log the text that they cannot read
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)  # a tree is many objects, all freed together
    if parent := multiprocessing.parent_process():
        _end_with(parent)


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    """End this process when its parent does, even by `kill -9`."""
    if sys.platform == "linux":
        import fcntl

        # Compiled parsing lets no Python thread run. SIGIO, sent when the parent's pipe closes, needs none.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, fcntl.fcntl(parent.sentinel, fcntl.F_GETFL) | os.O_ASYNC)

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
