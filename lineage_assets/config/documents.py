"""Reads a YAML file into plain data, and fills in `${NAME}` from the environment."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from lineage_assets.model.errors import ConfigError

_VARIABLE = re.compile(r"\$(\$?)\{(\w+)\}")


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), yaml.CSafeLoader)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise ConfigError(f"{path}: {error}") from None


def expand(value: Any, place: str) -> Any:
    """Values are filled in after parsing, so that a password's characters are never read as YAML."""
    if isinstance(value, dict):
        return {key: expand(item, f"{place}.{key}" if place else str(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [expand(item, place) for item in value]
    if isinstance(value, str):
        return _VARIABLE.sub(lambda found: _look_up(found, place), value)
    return value


def _look_up(found: re.Match[str], place: str) -> str:
    escaped, name = found.groups()
    if escaped:
        return found[0][1:]
    if name not in os.environ:
        raise ConfigError(f"{place}: the environment variable {name} is not set. Export it and try again.")
    return os.environ[name]
