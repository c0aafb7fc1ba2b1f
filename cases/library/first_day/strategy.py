"""Edits to the planner, for the scripts that admission tries."""

from bakery import OVEN
from kit import in_workspace, replace_once


def edit(old: str, new: str) -> None:
    replace_once(in_workspace("system/plan.py"), old, new)


def count_the_gulls() -> None:
    edit('KEYS = ["BUN"]', 'KEYS = ["BUN", "GULL"]')


def mind_the_oven() -> None:
    edit("OVEN = 180", f"OVEN = {OVEN}")
