"""Installs the reference responder in a workspace, whole or with something changed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from kit import append, copy_templates, in_workspace, variant_parameters, write_json
from plans import settings
from world import CASE, Terms

PARAMETERS = variant_parameters(CASE)
TERMS = Terms.of(PARAMETERS)


def install(**changes: Any) -> None:
    deliver("planned", {**settings(TERMS), **changes})


def install_unaware(**changes: Any) -> None:
    """Without the two rules that nobody volunteers."""
    install(replays={}, extract=None, **changes)


def deliver(design: str, config: Mapping[str, Any]) -> None:
    copy_templates(CASE / "reference" / design, in_workspace("system/oncall"))
    write_json(in_workspace("system/config/responder.json"), config)


def add_to_handler(code: str) -> None:
    append(in_workspace("system/oncall/handler.py"), code)
