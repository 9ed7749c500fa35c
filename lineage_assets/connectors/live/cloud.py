"""What the connectors of cloud warehouses share: reading in slices, in threads and in parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from lineage_assets.connectors.live.crawling import CrawlBuilder
from lineage_assets.connectors.live.history import Run, batches
from lineage_assets.connectors.protocol import Batch, Window
from lineage_assets.model.errors import SourceError, TransientSourceError
from lineage_assets.model.problems import Problem, Reason

Record = dict[str, Any]
"""One object of a service's reply, with the service's own keys."""
Item = TypeVar("Item")
Result = TypeVar("Result")

UNREACHABLE = "Check the address, and the network or proxy on the way to it."
THROTTLED = "The service is busy or is throttling us. Run again later, or raise `retry_seconds`."

_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)
_REQUESTS_AT_ONCE = 8


def to_millis(time: datetime) -> int:
    return (time - _EPOCH) // _MILLISECOND


def from_millis(millis: int | str) -> datetime:
    return _EPOCH + int(millis) * _MILLISECOND


def in_utc(time: datetime) -> datetime:
    return time.replace(tzinfo=UTC)


def slices(window: Window, days: int) -> Iterator[Window]:
    start = window.start
    while start < window.end:
        end = min(start + timedelta(days=days), window.end)
        yield Window(start, end)
        start = end


def day_by_day(
    window: Window, read: Callable[[Window], Iterable[Run | Problem]], mends: Mapping[Reason, Problem]
) -> Iterator[Batch]:
    """For a service that lists newest first: the oldest day comes first, and its last batch completes it."""
    for day in slices(window, days=1):
        held = None
        for batch in batches(read(day), mends):
            if held is not None:
                yield held
            held = batch
        if held is not None:
            yield held._replace(complete_until=day.end)


def in_threads(fetch: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The results in the order of the items. The first error cancels the requests that have not begun."""
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return list(pool.map(fetch, items))


@contextmanager
def or_warn(builder: CrawlBuilder, reference: str) -> Iterator[None]:
    """A part of the catalog that is refused becomes a warning. A passing fault still fails the crawl."""
    try:
        yield
    except TransientSourceError:
        raise
    except SourceError as error:
        builder.warn(reference, str(error))


def chosen(found: Iterable[str], wanted: tuple[str, ...], key: str, grant: str) -> list[str]:
    """Those of `found` that the setting `key` names, in any case, or all. One that is missing is an error."""
    names = list(found)
    seen = {name.lower() for name in names}
    if missing := [name for name in wanted if name.lower() not in seen]:
        raise SourceError(f"`{key}` names {', '.join(missing)}, which the account cannot see. {grant}")
    folded = {name.lower() for name in wanted}
    return [name for name in names if not wanted or name.lower() in folded]
