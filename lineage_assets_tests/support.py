"""What tests of every package share."""

import os

import pytest


def need(found, what):
    """Return `found`; without it skip, or fail in CI, where everything must be installed."""
    if found:
        return found
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")
