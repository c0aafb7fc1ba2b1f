"""Installs the shipped code, for the grader's anchor and the scripts that admission tries."""

from pathlib import Path

from kit import copy_templates, in_workspace, replace_once
from story import CASE, MODULE, PARAMETERS


def ship(workspace: Path, **changes: object) -> None:
    """Copy `shipped/` over `system/`, filled in for this variant except for `changes`."""
    if unknown := sorted(changes.keys() - PARAMETERS.keys()):
        raise ValueError(f"{unknown[0]} is not a parameter of the variant")
    copy_templates(CASE / "shipped", workspace / "system", {**PARAMETERS, **changes})


def edit(old: str, new: str) -> None:
    replace_once(in_workspace("system") / f"{MODULE.replace('.', '/')}.py", old, new)
