"""Time as the store keeps it: naive, in UTC."""

from datetime import UTC, date, datetime, time, timedelta


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def midnight(day: date, days_later: int = 0) -> datetime:
    return datetime.combine(day, time()) + timedelta(days=max(days_later, 1 - day.toordinal()))
