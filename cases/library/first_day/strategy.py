"""Edits to the planner, for the scripts that admission tries."""

import sys
from pathlib import Path

from bakery import OVEN
from support.edits import replace_once


def path(name: str) -> Path:
    return Path(sys.argv[1]) / name


def edit(old: str, new: str) -> None:
    replace_once(path("system/plan.py"), old, new)


def count_the_gulls() -> None:
    edit('KEYS = ["BUN"]', 'KEYS = ["BUN", "GULL"]')


def mind_the_oven() -> None:
    edit("OVEN = 180", f"OVEN = {OVEN}")
