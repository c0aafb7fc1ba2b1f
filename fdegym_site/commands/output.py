"""Results go to stdout, and everything else to stderr."""

import json
import sys
from collections.abc import Sequence

from django.db import OperationalError

from attempts.errors import Refused
from cases.blobs import BlobDamaged
from cases.errors import CaseCodeFailed, CaseError
from sandbox.contract import SandboxUnavailable
from sandbox.folder import FolderError
from stakeholders.routing.base import RouterUnavailable


class CommandFailed(Exception):
    pass


EXPECTED_FAILURES = (
    BlobDamaged,
    CaseCodeFailed,
    CaseError,
    CommandFailed,
    FolderError,
    OperationalError,
    OSError,
    Refused,
    RouterUnavailable,
    SandboxUnavailable,
)


def describe(error: Exception) -> str:
    """One line."""
    text = str(error)
    if isinstance(error, CaseCodeFailed):
        text = error.for_operator()
    elif isinstance(error, OperationalError):
        text = f"the database cannot be used: {text}"
    return " ".join(text.split())


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(indent + "  ".join(cells).rstrip())
