"""Installs the reference matcher in a workspace, whole or with something left out."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from anchors import FIRST_STORY, settings
from kit import copy_templates, in_workspace, replace_once, variant_parameters, write_json
from world import CASE, Terms

PARAMETERS = variant_parameters(CASE)
TERMS = Terms.of(PARAMETERS)


def system(path: str) -> Path:
    return in_workspace("system") / path


def install(**changes: Any) -> None:
    """Install the reference, configured for this variant except for `changes`."""
    ship("matcher", settings(TERMS, **changes))


def install_first_story(**changes: Any) -> None:
    """The same, for someone who judges each entry by its own row and its own line."""
    install(**FIRST_STORY, **changes)


def ship(design: str, config: dict[str, Any]) -> None:
    copy_templates(CASE / "reference" / design, system("rec"))
    write_json(system("config/rec.json"), config)


def edit(old: str, new: str, path: str = "rec/matcher.py") -> None:
    replace_once(system(path), old, new)
