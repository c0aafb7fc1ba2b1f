"""Installs one of the policies in `reference/`, whole or with something left out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from entry import true_config
from estimate import estimate
from kit import (
    copy_templates,
    in_workspace,
    update_json,
    variant_parameters,
    write_json,
    write_text,
)
from terms import CASE, Terms

TERMS = Terms.of(variant_parameters(CASE))
BOT = """import json
from pathlib import Path

from flash.{design} import Policy

CONFIG = json.loads((Path(__file__).parents[1] / "config" / "policy.json").read_text())
on_event = Policy(CONFIG).on_event
"""


def install(config: Mapping[str, Any], design: str = "ruled") -> None:
    copy_templates(CASE / "reference", in_workspace("system/flash"))
    write_bot(BOT.format(design=design))
    write_json(in_workspace("system/config/policy.json"), config)


def write_bot(source: str) -> None:
    write_text(in_workspace("system/flash/bot.py"), source)


def retune(**changes: Any) -> None:
    update_json(in_workspace("system/config/flash.json"), **changes)


def config(**changes: Any) -> dict[str, Any]:
    return {**true_config(TERMS), **changes}


def from_the_records(candidates: tuple[str, ...], told_of_deal: bool = True) -> dict[str, Any]:
    """Takes from the variant only what staff state: the cost of an error, the deal and the rider."""
    measured = estimate(in_workspace("data"), candidates)
    for row in measured["wires"][TERMS.careful].values():
        row["copy"] = told_of_deal
    return {**measured, "wrong_multiple": TERMS.wrong_multiple, "riders": config()["riders"]}
