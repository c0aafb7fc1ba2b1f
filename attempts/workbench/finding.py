"""Find files by name or by content. Each search stops in time and says if it stopped early."""

import heapq
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attempts import selectors
from attempts.models import Attempt
from attempts.text import decode
from sandbox.folder import Folder, FolderError, Item, printable
from sandbox.guest.limits import MIB

SECONDS = 2.0
NAMES_SHOWN = 50
FILES_SHOWN = 60
LINES_PER_FILE = 20
SEARCHED_BYTES = 8 * MIB
EXCERPT_BEFORE, EXCERPT_AFTER = 24, 120
SKIPPED = frozenset({".git", "__pycache__"})


class _Files:
    """The workspace's files, until the time is up."""

    def __init__(self, attempt: Attempt) -> None:
        self.folder: Folder = selectors.live_task(attempt=attempt).workspace
        self.complete = True

    def __iter__(self) -> Iterator[Item]:
        deadline = time.monotonic() + SECONDS
        for item in self.folder.walk(SKIPPED):
            if time.monotonic() > deadline:
                self.complete = False
                return
            if item.kind == "file" and printable(item.path) == item.path:
                yield item


def by_name(*, attempt: Attempt, query: str) -> dict[str, Any]:
    wanted, found = "".join(query.casefold().split()), _Files(attempt)

    def ranked() -> Iterator[tuple[int, int, str]]:
        for item in found:
            path = "".join(item.path.casefold().split())
            letters = iter(path)
            if all(letter in letters for letter in wanted):
                closeness = (wanted not in path.rpartition("/")[2]) + (wanted not in path)
                yield closeness, item.path.count("/"), item.path

    paths = [path for *_, path in heapq.nsmallest(NAMES_SHOWN, ranked())]
    return {"paths": paths, "complete": found.complete}


def by_content(*, attempt: Attempt, query: str) -> dict[str, Any]:
    """``query`` is plain text, and case is ignored."""
    pattern, found = re.compile(re.escape(query), re.IGNORECASE), _Files(attempt)
    results: list[dict[str, Any]] = []
    for item in found:
        if len(results) == FILES_SHOWN:
            found.complete = False
            break
        with suppress(FolderError):
            whole = item.size <= SEARCHED_BYTES
            if text := decode(found.folder.read(item.path, SEARCHED_BYTES), whole=whole):
                found.complete &= whole
                if lines := _matching_lines(text.text, pattern):
                    more = len(lines) > LINES_PER_FILE
                    results.append(
                        {"path": item.path, "lines": lines[:LINES_PER_FILE], "more": more}
                    )
    return {"files": results, "complete": found.complete}


def _matching_lines(text: str, pattern: re.Pattern[str]) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = []
    position, number = 0, 1
    while len(lines) <= LINES_PER_FILE and (hit := pattern.search(text, position)):
        number += text.count("\n", position, hit.start())
        start = text.rfind("\n", 0, hit.start()) + 1
        position = end if (end := text.find("\n", hit.end())) >= 0 else len(text)
        cut = max(start, hit.start() - EXCERPT_BEFORE)
        lines.append(
            {
                "number": number,
                "before": "…" * (cut > start) + text[cut : hit.start()].lstrip(),
                "match": hit[0],
                "after": text[hit.end() : min(position, hit.end() + EXCERPT_AFTER)],
            }
        )
    return lines
