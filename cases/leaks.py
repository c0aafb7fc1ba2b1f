"""Look for secrets and real names in a case's files and in the workspaces that it builds."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal

import regex
from pydantic import BaseModel

from cases import world
from cases.format import Task
from cases.jobs import scratch_folder
from cases.readable import texts_in
from sandbox.folder import Folder

PATTERN_SECONDS = 20
WORD = re.compile(r"[^\W_]+")
KEYWORD = re.compile(r"^.{0,300}(?:key|pass|pwd|secret|token).{0,300}$", re.I | re.MULTILINE)
# detect-secrets' keyword check wants quotes or a known file type, and misses a plain .env line.
BARE_SETTING = regex.compile(
    r"(?m)^\s*(?:export )?\w*(?:KEY|PASSWORD|PWD|SECRET|TOKEN)=(?=\S*\d)[\w+/=!@#%^&*.-]{8,}\s*$"
)


class Finding(BaseModel):
    kind: Literal["secret", "name", "unread"]
    place: Literal["case", "workspace"]
    path: str
    line: int = 0
    # The name from the list, or the kind of secret. Never the secret itself.
    what: str = ""


def fingerprint(findings: Sequence[Finding]) -> str:
    """What a curator accepts, so that accepting these accepts no others."""
    return hashlib.sha256("".join(each.model_dump_json() for each in findings).encode()).hexdigest()


def scan(tasks: Sequence[Task], names: Sequence[str], step: Callable[[], None]) -> list[Finding]:
    """``tasks`` are of one case. ``step`` is called after each."""
    patterns = {name: _name_pattern(name) for name in names if WORD.search(name)}
    seen: set[tuple[str, int]] = set()
    found: dict[tuple[str, ...], Finding] = {}

    def look(folder: Folder, place: Literal["case", "workspace"]) -> None:
        for path, text in texts_in(folder):
            if (path, hash(text)) not in seen:
                seen.add((path, hash(text)))
                for kind, what, line in _hits(path, text, patterns):
                    finding = Finding(kind=kind, place=place, path=path, line=line, what=what)
                    found.setdefault((place, path, kind, what), finding)

    look(Folder(tasks[0].case.path), "case")
    for task in tasks:
        with scratch_folder() as workspace:
            world.lay_out(task, "L3", workspace)
            look(workspace, "workspace")
        step()
    return [found[key] for key in sorted(found)]


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", text)).casefold()


def _name_pattern(name: str) -> "regex.Pattern[str]":
    """Also as "Last, First", and as in a mail address or a file's name."""
    words = WORD.findall(_folded(name))
    turns = (words[cut:] + words[:cut] for cut in range(len(words)))
    orders = {r"[\W_]{0,3}".join(order) for order in turns}
    # Chinese has no spaces to end a word, and "\n" in a JSON string ends in a letter.
    start = r"(?:(?<![a-z])|(?<=\\[nt]))" if words[0][0].isascii() else ""
    end = "(?![a-z])" if words[-1][-1].isascii() else ""
    return regex.compile(f"{start}(?:{'|'.join(sorted(orders))}){end}")


@cache
def _secret_patterns() -> list[tuple[str, "regex.Pattern[str]"]]:
    # Imported late, as few commands need it.
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    plugins: dict[str, type] = get_mapping_from_secret_type_to_class()
    return [("Secret Keyword", BARE_SETTING)] + [
        (kind, regex.compile(pattern.pattern, pattern.flags | regex.MULTILINE))
        for kind, plugin in plugins.items()
        for pattern in getattr(plugin, "denylist", ())
        if not kind.startswith("Public IP")
    ]


def _first(pattern: "regex.Pattern[str]", text: str) -> int:
    """The line of the first hit, or 0."""
    hit = pattern.search(text, timeout=PATTERN_SECONDS)
    return text.count("\n", 0, hit.end() - len(hit[0].lstrip())) + 1 if hit else 0


def _assigned_secret(text: str) -> int:
    from detect_secrets.plugins.keyword import QUOTES_REQUIRED_DENYLIST_REGEX_TO_GROUP as QUOTED
    from detect_secrets.plugins.keyword import KeywordDetector

    for line in KEYWORD.finditer(text):
        values = KeywordDetector().analyze_string(line[0], QUOTED)
        if any(len(value) >= 6 and " " not in value for value in values):
            return text.count("\n", 0, line.start()) + 1
    return 0


def _hits(
    path: str, text: str | None, names: dict[str, "regex.Pattern[str]"]
) -> Iterator[tuple[Literal["secret", "name", "unread"], str, int]]:
    folded = _folded(text or "")
    try:
        for name, pattern in names.items():
            if (line := _first(pattern, folded)) or pattern.search(_folded(path)):
                yield "name", name, line
        if text is None:
            yield "unread", "", 0
            return
        if line := _assigned_secret(text):
            yield "secret", "Secret Keyword", line
        for kind, pattern in _secret_patterns():
            if line := _first(pattern, text):
                yield "secret", kind, line
    except TimeoutError:
        yield "unread", "", 0
