"""Installs the reference book in a workspace, whole or with something left out."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from anchors import settings
from kit import copy_templates, in_workspace, replace_once, variant_parameters, write_json
from world import CASE, TRADES, Terms

PARAMETERS = variant_parameters(CASE)
TERMS = Terms.of(PARAMETERS)
SILENCE_MEANS_NOTHING = {trade: ["usual", "usual"] for trade in TRADES}
NOTHING_MASKED = {"stand_in_days": None, "neighbours": {}}


def system(path: str) -> Path:
    return in_workspace("system") / path


def install(**changes: Any) -> None:
    """Install the reference, configured for this variant except for `changes`."""
    ship("book", {**settings(TERMS), **changes})


def install_unaware(**changes: Any) -> None:
    """The same, for someone who takes every first reading at its word."""
    install(**NOTHING_MASKED, misread_share=0, **changes)


def ship(design: str, config: dict[str, Any]) -> None:
    copy_templates(CASE / "reference" / design, system("settle"))
    write_json(system("config/job.json"), config)


def edit(old: str, new: str, path: str = "settle/book.py") -> None:
    replace_once(system(path), old, new)
