"""Installs a chat in a workspace: a design from `reference/`, and the model that it reads."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from estimates import Records, read_records
from kit import copy_templates, in_workspace, variant_parameters, write_json, write_text
from model import stated, true_model
from terms import CASE, Terms

TERMS = Terms.of(variant_parameters(CASE))


def system(path: str) -> Path:
    return in_workspace("system") / path


def install(model: Mapping[str, Any] | None = None, design: str = "planner") -> None:
    """Every design shares the reference's entry point, reader of replies and table of sites."""
    for folder in dict.fromkeys(("planner", design)):
        copy_templates(CASE / "reference" / folder, system("triage"))
    write_json(system("config/model.json"), model or true_model(TERMS))


def estimated(labels: str, *, look_back: bool = False) -> dict[str, Any]:
    records = Records(read_records(in_workspace("data")), labels, look_back=look_back)
    return {**stated(TERMS), **records.model()}


def always_advise(advice: str) -> None:
    write_text(system("triage/bot.py"), f"def reply(chat):\n    return {{'advice': {advice!r}}}\n")
