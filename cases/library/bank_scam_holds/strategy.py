"""Installs one of the policies in `reference/`, whole or with something left out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from estimate import Stated, estimate
from kit import copy_templates, in_workspace, variant_parameters, write_json, write_text
from model import true_model
from terms import CASE, PURPOSES, Terms

TERMS = Terms.of(variant_parameters(CASE))
FLAGS = ["phone_busy", "savings_moved", "limit_raised", "name_mismatch"]


def install(config: Mapping[str, Any], design: str = "priced") -> None:
    copy_templates(CASE / "reference" / design, in_workspace("system/callbot"))
    write_bot((CASE / "reference" / "bot.py").read_text())
    write_json(in_workspace("system/config/policy.json"), config)


def write_bot(source: str) -> None:
    write_text(in_workspace("system/callbot/bot.py"), source)


def model(**changes: Any) -> dict[str, Any]:
    """The reference's configuration, had these terms been different."""
    return true_model(replace(TERMS, **changes))


def from_the_records(**lapses: Any) -> dict[str, Any]:
    stated = Stated(
        TERMS.restricted, TERMS.rota, TERMS.customer_value, {TERMS.quiet_cover: TERMS.quiet_scam}
    )
    return estimate(in_workspace("data"), replace(stated, **lapses))


def rule(remedy: str, **changes: Any) -> dict[str, Any]:
    usual = {
        "signs": FLAGS,
        "at_least": 0,
        "from_amount": 0,
        "otherwise": "release",
        "if_busy": "hold",
    }
    return {**usual, "remedy": remedy, **changes}


def rules(
    usual: dict[str, Any], longest_wait: int = 999, **special: dict[str, Any]
) -> dict[str, Any]:
    purposes = {name: special.get(name, usual) for name in PURPOSES}
    return {"restricted": TERMS.restricted, "longest_wait": longest_wait, "purposes": purposes}
