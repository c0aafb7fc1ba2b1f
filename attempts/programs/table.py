"""Print one page of a table as JSON. Input is a line of JSON, then a CSV file's text if any."""

import csv
import io
import json
import os
import re
import shutil
import sqlite3
import sys
import time
from collections import Counter
from itertools import islice
from typing import Any
from urllib.parse import quote

CELL_CHARACTERS = 1000
MAX_COLUMNS = 200
COUNTED_ROWS = 100_000
TITLE_LINES = 10
CSV_TABLE = "data"
# No leading zeros, and short enough to be exact: anything else is a code, not an amount.
NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d{1,2})?")
READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, 33}  # 33: RECURSIVE
Request = dict[str, Any]
Row = tuple[int, list[str]]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def cell(value: object) -> str | None:
    if isinstance(value, bytes):
        return f"<{len(value):,} bytes>"
    text = str(value)
    return None if value is None else text[:CELL_CHARACTERS] + "…" * (len(text) > CELL_CHARACTERS)


def delimiter_of(text: str) -> str:
    """The one that splits the most lines into the same number of fields, then the most fields."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(text[:65536]), delimiter=delimiter), 50)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(",;\t|", key=fit)


def title_rows(rows: list[Row]) -> int:
    """How many lines of a single cell stand above the header, as a report's title does."""
    filled = [sum(bool(value.strip()) for value in row) for _, row in rows[:TITLE_LINES]]
    header = next((index for index, count in enumerate(filled) if count > 1), 0)
    return header if filled and filled[header] > 2 else 0


def read_csv(text: str) -> tuple[list[str], list[Row]]:
    """The column names, and each row with the number of its first line."""
    csv.field_size_limit(len(text) + 1)
    lines, skipped = io.StringIO(text), 0
    if hint := re.match(r'"?sep=([^"\n])"?\n', text):
        skipped = bool(lines.readline())
    delimiter = hint[1] if hint else delimiter_of(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], skipped + 1
    for row in reader:
        if any(map(str.strip, row)):
            rows.append((line, row[:MAX_COLUMNS]))
        line = reader.line_num + skipped + 1
    rows = rows[title_rows(rows) :]
    width = max((len(row) for _, row in rows), default=0)
    for _, row in rows:
        row += [""] * (width - len(row))
    columns: list[str] = []
    for index, name in enumerate(rows[0][1] if rows else [], 1):
        name = name.strip() or f"column_{index}"
        while name.lower() in map(str.lower, columns):
            name = f"{name}_{index}"
        columns.append(name)
    return columns, rows[1:]


def browse_csv(columns: list[str], rows: list[Row], request: Request) -> dict[str, Any]:
    """Not through SQLite, so that each value is shown just as the file spells it."""

    def order(row: Row) -> tuple[int, float, str]:
        value = row[1][request["sort"]].strip()
        return (0, float(value), "") if NUMBER.fullmatch(value) else (1, 0, value.casefold())

    if request["sort"] is not None and request["sort"] < len(columns):
        rows.sort(key=order, reverse=request["descending"])
    shown = rows[request["offset"] :][: request["limit"]]
    return {
        "columns": columns,
        "rows": [list(map(cell, row)) for _, row in shown],
        "lines": [line for line, _ in shown],
        "total": len(rows),
    }


def load_csv(columns: list[str], rows: list[Row]) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    numeric = [
        all(NUMBER.fullmatch(value) for _, row in rows if (value := row[index].strip()))
        for index in range(len(columns))
    ]
    if columns:
        kinds = ("NUMERIC" if is_number else "TEXT" for is_number in numeric)
        declared = ", ".join(
            f"{quoted(name)} {kind}" for name, kind in zip(columns, kinds, strict=True)
        )
        slots = ", ".join("nullif(trim(?), '')" if is_number else "?" for is_number in numeric)
        database.execute(f"CREATE TABLE {CSV_TABLE} ({declared})")
        database.executemany(f"INSERT INTO {CSV_TABLE} VALUES ({slots})", (row for _, row in rows))
    return database


def open_database(path: str) -> sqlite3.Connection:
    # The newest rows may be in the write-ahead log, which can only be read in a writable folder.
    if os.path.isfile(f"{path}-wal") and os.path.getsize(f"{path}-wal"):
        for suffix in ("", "-wal"):
            shutil.copyfile(path + suffix, f"/tmp/copy{suffix}")
        return sqlite3.connect("/tmp/copy")
    return sqlite3.connect(f"file:{quote(path)}?immutable=1", uri=True)


def only_reads(action: int, first: str | None, *rest: str | None) -> int:
    describes = action == sqlite3.SQLITE_PRAGMA and str(first).lower().endswith(("_info", "_list"))
    return sqlite3.SQLITE_OK if action in READS or describes else sqlite3.SQLITE_DENY


def query(database: sqlite3.Connection, request: Request, reply: dict[str, Any]) -> None:
    deadline = time.monotonic() + request["seconds"]
    database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    database.text_factory = lambda data: data.decode(errors="replace")
    names = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name"
    tables = [name for (name,) in database.execute(names) if not name.startswith("sqlite_")]
    table = request["table"] if request["table"] in tables else next(iter(tables), "")
    reply.update(tables=tables, table=table, columns=[], rows=[], total=0)
    sql = request["sql"].strip().rstrip(";")
    if not (sql or table):
        return
    # A virtual table, such as a full-text index, prepares writes of its own as it is opened.
    if sql:
        database.set_authorizer(only_reads)
    source = f"({sql}\n)" if sql else quoted(table)
    statement = sql or f"SELECT * FROM {source}"
    if request["sort"] is not None:
        direction = "DESC" if request["descending"] else "ASC"
        statement = f"SELECT * FROM {source} ORDER BY {request['sort'] + 1} {direction}"
    cursor = database.execute(statement)
    skipped = sum(1 for _ in islice(cursor, request["offset"]))
    rows = [list(map(cell, row[:MAX_COLUMNS])) for row in islice(cursor, request["limit"])]
    reply.update(columns=[name for name, *_ in cursor.description or ()][:MAX_COLUMNS], rows=rows)
    if sql:
        rest = sum(1 for _ in islice(cursor, COUNTED_ROWS))
        reply.update(total=skipped + len(rows) + rest, or_more=rest == COUNTED_ROWS)
    else:
        reply["total"] = database.execute(f"SELECT count(*) FROM {source}").fetchone()[0]


def answer(request: Request, text: str) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    try:
        if "database" in request:
            query(open_database(request["database"]), request, reply)
        elif request["sql"].strip():
            query(load_csv(*read_csv(text)), request, reply)
        else:
            reply = {"table": CSV_TABLE, **browse_csv(*read_csv(text), request)}
    except (MemoryError, OSError):
        reply["problem"] = "memory"
    except sqlite3.Error as error:
        problems = {
            "SQLITE_INTERRUPT": "time",
            "SQLITE_AUTH": "write",
            "SQLITE_CORRUPT": "corrupt",
            "SQLITE_NOTADB": "corrupt",
        }
        problem = problems.get(getattr(error, "sqlite_errorname", ""), "query")
        reply.update(problem=problem, detail=str(error))
    return reply


if __name__ == "__main__":
    first_line, _, rest = sys.stdin.buffer.read().decode().partition("\n")
    json.dump(answer(json.loads(first_line), rest), sys.stdout)
