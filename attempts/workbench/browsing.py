"""Describe a workspace's folders and files for the workbench, reading only so much of each."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from attempts import selectors
from attempts.models import Attempt
from attempts.services import files
from attempts.text import decode
from cases import markdown
from sandbox.folder import Folder, FolderError, Item, printable

PAGE_SIZE = 300
MARKDOWN_CHARACTERS = 200_000
SQLITE_HEADER = b"SQLite format 3\0"
TABLE_SUFFIXES = (".csv", ".tsv")


def _workspace(attempt: Attempt) -> Folder:
    return selectors.live_task(attempt=attempt).workspace


def _stamp(item: Item) -> str:
    return f"{item.kind}:{item.size}:{item.modified_ns}"


def stamps(*, attempt: Attempt, paths: Iterable[str]) -> dict[str, str | None]:
    """A value for each path that changes when it does. None if it is gone."""
    workspace = _workspace(attempt)

    def stamp(path: str) -> str | None:
        try:
            return _stamp(workspace.item(path)) if path else str(workspace.root.stat().st_mtime_ns)
        except FolderError:
            return None

    return {path: stamp(path) for path in paths}


def listing(*, attempt: Attempt, path: str, offset: int) -> dict[str, Any]:
    stamp = stamps(attempt=attempt, paths=[path])[path]
    items, total = _workspace(attempt).page(path, offset=offset, limit=PAGE_SIZE)
    return {
        "stamp": stamp,
        "total": total,
        "items": [
            {
                "path": printable(item.path),
                "name": printable(item.name),
                "kind": item.kind if printable(item.name) == item.name else "misnamed",
                "read_only": files.is_read_only(attempt=attempt, path=item.path),
            }
            for item in items
        ],
    }


def describe(*, attempt: Attempt, path: str) -> dict[str, Any]:
    workspace = _workspace(attempt)
    item = workspace.item(path)
    about = {"path": item.path, "kind": item.kind, "size": item.size, "stamp": _stamp(item)}
    if item.kind != "file":
        return {**about, "target": printable(item.target)}
    content = workspace.read(path, files.EDIT_BYTES + 1)
    if content.startswith(SQLITE_HEADER):
        return {**about, "kind": "database"}
    whole = len(content) <= files.EDIT_BYTES
    if not (found := decode(content[: files.EDIT_BYTES], whole=whole)):
        return {**about, "kind": "binary"}
    text, suffix = found.text, PurePosixPath(path).suffix.lower()
    is_markdown = suffix in (".md", ".markdown") and len(text) <= MARKDOWN_CHARACTERS
    return {
        **about,
        "kind": "text",
        "text": text,
        "version": files.version_of(content),
        "whole": whole,
        "read_only": not whole or files.is_read_only(attempt=attempt, path=path),
        "encoding": found.encoding + (" BOM" if found.mark else ""),
        "line_end": {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}[found.line_end],
        "is_table": suffix in TABLE_SUFFIXES,
        "html": markdown.render(text) if is_markdown else None,
    }


def describe_notes(*, attempt: Attempt) -> dict[str, Any]:
    version = files.version_of(attempt.notes.encode())
    return {"kind": "text", "text": attempt.notes, "version": version, "whole": True}
