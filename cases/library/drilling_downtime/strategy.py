"""Installs the reference coder in a workspace, whole or with something left out."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kit import (
    copy_templates,
    in_workspace,
    replace_once,
    update_json,
    variant_parameters,
    write_json,
)
from world import CASE, HOLE_NEEDS, Terms

PARAMETERS = variant_parameters(CASE)


def system(path: str) -> Path:
    return in_workspace("system") / path


def settings(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The reference coder's configuration for a variant."""
    trips, recharged = parameters["recovery"] != "no_trips", parameters["recharged_rentals"]
    return {
        "allowance": parameters["allowance"],
        "allowance_hours": parameters["allowance_hours"],
        "comeback_hours": 72,
        "recovery_activities": ["condition", "trip"] if trips else ["condition"],
        "recovery_cap": 0.5 if parameters["recovery"] == "half" else None,
        "mud_column": parameters["mud_column"],
        "mud_limit": parameters["mud_limit"],
        "mud_lookback_days": parameters["mud_lookback_days"],
        "refusal_days": parameters["refusal_days"],
        "our_rental_codes": ["AFE", "RCHG"] if recharged == "operator" else ["AFE"],
        "knock_on_units": HOLE_NEEDS[parameters["hole_needs"]],
        "knock_on_hours": parameters["knock_on_hours"],
        "hot_shot_codes": ["RCHG"],
        "odds": Terms.of(parameters).odds(),
        "queue_size": parameters["queue_size"],
        "settle_share": parameters["settle_pct"] / 100,
    }


def install(design: str = "coder", **changes: Any) -> None:
    """Install a folder of `reference/`, configured for this variant except for `changes`."""
    copy_templates(CASE / "reference" / design, system("npt"))
    write_config({**settings(PARAMETERS), **changes})


def claim_only_the_certain() -> None:
    edit("odds", "range(len(likely) + 1)", "[0]")


def write_config(config: Mapping[str, Any]) -> None:
    write_json(system("config/coder.json"), config)


def configure(**changes: Any) -> None:
    update_json(system("config/coder.json"), **changes)


def edit(module: str, old: str, new: str) -> None:
    replace_once(system(f"npt/{module}.py"), old, new)
