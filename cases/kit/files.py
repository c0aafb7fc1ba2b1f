"""The variant's parameters, and writing a workspace from templates and tables.

These trust their paths. For anything that delivered code could have touched, see `scratch`.
"""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

PLACEHOLDER = re.compile(rb"\{\{([A-Za-z_]\w*)\}\}")


def variant_parameters(case: Path) -> dict[str, Any]:
    """The running variant's parameters, or the base variant's outside the platform."""
    given, path = os.environ.get("FDEGYM_VARIANT_PARAMS"), case / "variants.json"
    if given:
        return dict(json.loads(given))
    return dict(read_json(path)["base"]) if path.exists() else {}


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def read_table(path: Path) -> list[dict[str, str]]:
    """A tidy CSV, as `write_table` makes. For one that a person saved, use `read_history`."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_table(
    path: Path, rows: Sequence[Mapping[str, object]], columns: Sequence[str] | None = None
) -> None:
    """The columns are the first row's, unless named. Name them if there may be no rows."""
    columns = columns or list(rows[0])
    write_text(path, "\n".join([_line(columns), *table_lines(rows, columns)]) + "\n")


def table_lines(
    rows: Sequence[Mapping[str, object]], columns: Sequence[str] | None = None
) -> list[str]:
    """Each row as `write_table` would write it, for a grader's `held_out`."""
    return [_line(row[name] for name in columns or rows[0]) for row in rows]


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def copy_templates(source: Path, target: Path, values: Mapping[str, object] | None = None) -> None:
    """Copy a folder over another. With `values`, fill each `{{key}}` in its text files."""
    if not source.is_dir():
        raise FileNotFoundError(f"expected a folder at {source}")
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        if path.is_file() and "__pycache__" not in name.parts:
            data, copy = path.read_bytes(), target / name
            if values is not None and b"\0" not in data:
                data = _fill(f"{source.name}/{name}", data, values)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            if path.stat().st_mode & 0o100:
                copy.chmod(0o755)


def _fill(name: str, template: bytes, values: Mapping[str, object]) -> bytes:
    def value(found: re.Match[bytes]) -> bytes:
        key = found[1].decode()
        if key not in values:
            raise ValueError(
                f"{name}: {{{{{key}}}}} is not a parameter of the variant; "
                f"if it is no placeholder, write {{{{ {key} }}}}"
            )
        return str(values[key]).encode()

    return PLACEHOLDER.sub(value, template)
