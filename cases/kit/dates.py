"""Calendars for generated worlds."""

from __future__ import annotations

from datetime import date, timedelta


def weekdays(first: date, before: date) -> list[date]:
    """Mondays to Fridays from `first`, up to but not including `before`."""
    days = (first + timedelta(offset) for offset in range((before - first).days))
    return [day for day in days if day.weekday() < 5]
