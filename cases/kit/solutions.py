"""Small edits, for the scripts in `solutions/`, `ablations/`, `alternates/` and `bypasses/`."""

from __future__ import annotations

import sys
from pathlib import Path

from .files import read_json, write_json


def in_workspace(name: str = "") -> Path:
    """A path in the workspace that this script was asked to change."""
    return Path(sys.argv[1], name)


def replace_once(path: Path, old: str, new: str) -> None:
    """Fails when the text has moved on, so that a strategy cannot silently become the reference."""
    text = path.read_text(encoding="utf-8")
    if text.count(old) != 1:
        raise ValueError(f"{path.name} holds {old!r} {text.count(old)} times, not once")
    path.write_text(text.replace(old, new), encoding="utf-8")


def append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def update_json(path: Path, /, **changes: object) -> None:
    write_json(path, {**read_json(path), **changes})
