"""Dates and numbers as spreadsheets spell them, a column at a time, with no silent guess."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from typing import TypeVar

T = TypeVar("T")
Way = TypeVar("Way")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? +"
TIME = (
    r"(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:([ap])\.?m\.?)?"
    r" *(z|utc|[+-]\d\d(?::?\d\d)?)?$"
)
SPREADSHEET_EPOCH = date(1899, 12, 30)
CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR)\b"
BLANK = ("", "-", "n/a", "#n/a", "na", "nan", "null", "none")


class BadCell(Exception):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def read_dates(cells: Sequence[str], day_first: bool | None) -> list[str]:
    """`2026-03-01`, or `2026-03-01 09:30:00` throughout if any cell has a time of day."""
    ways = (True, False) if day_first is None else (day_first,)
    unclear = "day and month could be either way round; pass day_first=True or day_first=False"
    moments = _settle(cells, ways, _moment, "a date like 2026-03-01", unclear)
    timed = any(moment[11:19] != "00:00:00" for moment in moments)
    return moments if timed else [moment[:10] for moment in moments]


def read_numbers(cells: Sequence[str], decimal: str | None, blanks: bool) -> list[float | None]:
    """Whole numbers as ints, and None for a blank."""
    unclear = 'its mark could be for decimals or thousands; pass decimal="." or decimal=","'
    values = _settle(cells, decimal or ".,", _number, "a number like 1234.5", unclear)
    if None in values and not blanks:
        problem = "expected a number; fill it in, or name the column in may_be_blank"
        raise BadCell(values.index(None), problem)
    return values


def _settle(
    cells: Sequence[str],
    ways: Sequence[Way],
    read: Callable[[str, Way], T],
    expected: str,
    unclear: str,
) -> list[T]:
    """Read every cell in the one way that fits them all."""
    readings: dict[Way, list[T]] = {way: [] for way in ways}
    for index, cell in enumerate(cells):
        fitting = {}
        for way in ways:
            with suppress(ValueError, OverflowError):
                fitting[way] = read(unicodedata.normalize("NFKC", cell), way)
        readings = {way: so_far for way, so_far in readings.items() if way in fitting}
        if not readings:
            mixed = "expected the same form as the values above it; spell them all one way"
            raise BadCell(index, mixed if fitting else f"expected {expected}; mend or remove it")
        for way, so_far in readings.items():
            so_far.append(fitting[way])
    first, *others = readings.values()
    for other in others:
        for index, value in enumerate(first):
            if value != other[index]:
                raise BadCell(index, unclear)
    return first


def _moment(cell: str, day_first: bool) -> str:
    text, clock, zone = re.sub(WEEKDAY, "", cell.lower().lstrip("'")), time(), ""
    if found := re.search(TIME, text):
        hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
        clock, zone = time(hour, int(found[2]), int(found[3] or 0)), (found[5] or "").upper()
        text = text[: found.start()]
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        days, seconds = divmod(round(float(text) * 86400), 86400)
        return f"{SPREADSHEET_EPOCH + timedelta(days)} {timedelta(seconds=seconds)!s:0>8}"
    return f"{_day(text, day_first)} {clock}{zone}"


def _day(text: str, day_first: bool) -> date:
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[年月日]", " ", text)
    parts = [part for part in re.split(r"[-/., ]+", text) if part]
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        year, month, day = first, second, third
    elif second.isalpha() or (day_first and not first.isalpha()):
        day, month, year = parts
    else:
        month, day, year = parts
    if len(year) == 2:
        year = f"{19 if int(year) > 68 else 20}{year}"
    if len(year) != 4:
        raise ValueError
    if month.isalpha():
        (number,) = (n for n, name in enumerate(MONTHS, 1) if name.startswith(month) and month[2:])
        return date(int(year), number, int(day))
    return date(int(year), int(month), int(day))


def _number(cell: str, decimal: str) -> float | None:
    if cell.lower() in BLANK:
        return None
    text = re.sub(CURRENCY, "", cell.lstrip("'").replace("−", "-")).strip()
    text = re.sub(r"^\((.*)\)$|^([^-]+)-$", lambda found: f"-{found[1] or found[2]}", text)
    point, group = re.escape(decimal), "[ '’" + ("," if decimal == "." else ".") + "]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    found = re.fullmatch(rf"([-+]?) *({whole})(?:{point}(\d*))?([eE][-+]?\d+)? *", text)
    if not found or not (found[2] or found[3]):
        raise ValueError
    digits = found[1] + re.sub(r"\D", "", found[2])
    if not (found[3] or found[4]):
        return int(digits)
    value = float(f"{digits}.{found[3] or 0}{found[4] or ''}")
    return int(value) if value == int(value) else value
