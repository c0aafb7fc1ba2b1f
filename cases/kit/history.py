"""A customer's history, from a CSV as people really save it, split by date."""

from __future__ import annotations

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from .cells import BadCell, read_dates, read_numbers

Row = dict[str, Any]
Record = tuple[int, list[str]]
HEADER_WITHIN = 30
TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a")) | {0xA0: " ", 0x202F: " "}


class HistoryError(ValueError):
    """Names the file, the line, the value and the fix."""


def read_history(
    path: Path,
    *,
    date: str,
    text: Sequence[str] = (),
    numbers: Sequence[str] = (),
    may_be_blank: Sequence[str] = (),
    day_first: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> list[Row]:
    """The named columns and no others, oldest row first, with dates in ISO form.

    The order of day and month, and the decimal mark, are taken from the column where one of its
    values settles them. Where none does, say which with `day_first` or `decimal`.
    """
    names = [date, *text, *numbers]
    try:
        records = list(_body(_decode(path.read_bytes(), encoding), names))
        lines = [line for line, _ in records]
        columns: dict[str, Sequence[object]] = {}
        for index, name in enumerate(names):
            cells = [record[index] for _, record in records]
            try:
                if name == date:
                    columns[name] = read_dates(cells, day_first)
                elif name in numbers:
                    columns[name] = read_numbers(cells, decimal, name in may_be_blank)
                else:
                    columns[name] = cells
            except BadCell as bad:
                where = f"line {lines[bad.index]}: {name} is {cells[bad.index][:60]!r}"
                raise HistoryError(f"{where}: {bad}") from None
        if not records:
            raise HistoryError("expected rows under the header")
    except HistoryError as error:
        raise HistoryError(f"{path.name}: {error}") from None
    rows = [{name: columns[name][index] for name in names} for index in range(len(records))]
    return sorted(rows, key=lambda row: str(row[date]))


def split_history(rows: Sequence[Row], *, date: str, at: str) -> tuple[list[Row], list[Row]]:
    """The rows before the day `at`, for the learner, and the rest, to hold out."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", at):
        raise HistoryError(f"expected a day like 2026-03-01 to split at, not {at!r}")
    past, later = [row for row in rows if row[date] < at], [row for row in rows if row[date] >= at]
    if not (past and later):
        days = sorted(row[date][:10] for row in rows) or ["nothing"]
        raise HistoryError(
            f"expected rows on both sides of {at}, but they run from {days[0]} to {days[-1]}"
        )
    return past, later


def _decode(data: bytes, encoding: str | None) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise HistoryError("expected CSV, not a workbook; save the sheet as CSV UTF-8")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif not encoding and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # No guess: the old encodings all read each other's files, with the wrong letters.
        line = len((data[: error.start] + b".").splitlines())
        raise HistoryError(
            f"line {line}: expected {encoding or 'UTF-8'} text; save it as CSV UTF-8, "
            'or name its encoding, such as encoding="cp1252" for Excel in western Europe'
        ) from None
    text = unicodedata.normalize("NFC", text).translate(INVISIBLE)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _records(text: str, delimiter: str) -> Iterator[Record]:
    """Each record that is not blank, with the line on which it starts."""
    # Strict, or one stray quote would swallow the rows after it. Spaces after a quote are let by.
    after_quote = f'(?<=[^"{delimiter}\\n ]") +(?=[{delimiter}\\n])'
    source = io.StringIO(re.sub(after_quote, "", text))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            if any(cells := [cell.strip() for cell in record]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise HistoryError(f"line {line}: expected CSV, with its quotes paired ({error})") from None


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _header(text: str, names: Sequence[str]) -> tuple[list[str], Iterator[Record]]:
    """The first row to hold every name under any delimiter, and the records after it."""
    wanted, nearest = set(map(_key, names)), (0, 0, [""])
    for delimiter in ",;\t|":
        records = _records(text, delimiter)
        try:
            for _, cells in islice(records, HEADER_WITHIN):
                found = wanted.intersection(map(_key, cells))
                if found == wanted:
                    return cells, records
                nearest = max(nearest, (len(found), len(cells), cells), key=lambda n: n[:2])
        except HistoryError:
            continue
    if not text.strip():
        raise HistoryError("expected a header and rows, but the file is empty")
    missing = [name for name in names if _key(name) not in map(_key, nearest[2])]
    raise HistoryError(
        f"expected a header with {', '.join(map(repr, missing))}; "
        f"the nearest row has {', '.join(map(repr, nearest[2]))[:300]}"
    )


def _body(text: str, names: Sequence[str]) -> Iterator[Record]:
    """The named cells of each row of data. The date comes first."""
    header, records = _header(text, names)
    keys = list(map(_key, header))
    if twice := [name for name in names if keys.count(_key(name)) > 1]:
        raise HistoryError(f"expected one column named {twice[0]!r}; rename the other")
    places = [keys.index(_key(name)) for name in names]
    for line, cells in records:
        if any(cells[len(header) :]):
            raise HistoryError(
                f"line {line}: expected {len(header)} cells, not {len(cells)}; "
                "put quotes round any value that holds the delimiter"
            )
        padded = cells + [""] * len(header)
        dated = re.search(r"\d", padded[places[0]])
        if dated or not (cells == header or TOTAL.fullmatch(next(filter(None, cells)))):
            yield line, [padded[place] for place in places]
