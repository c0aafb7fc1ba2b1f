"""The variant's parameters, and writing a workspace from templates and tables."""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


def variant_parameters(case: Path) -> dict[str, Any]:
    """The running variant's parameters, or the base variant's outside the platform."""
    given = os.environ.get("FDEGYM_VARIANT_PARAMS")
    return json.loads(given) if given else read_json(case / "variants.json")["base"]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def copy_templates(source: Path, target: Path, values: Mapping[str, object]) -> None:
    """Copy a folder of text files, filling each `{{key}}`. An unknown key is an error."""
    for path in sorted(source.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = PLACEHOLDER.sub(lambda m: str(values[m[1]]), path.read_text(encoding="utf-8"))
            write_text(target / path.relative_to(source), text)
