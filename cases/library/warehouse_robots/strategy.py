"""Installs a design of dispatcher and a plan in a workspace, whole or with something left out."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import best
import season
from building import CASE, Site
from kit import copy_templates, in_workspace, variant_parameters, write_json

SITE = Site.of(variant_parameters(CASE))


def system(path: str) -> Path:
    return in_workspace("system") / path


def install(design: str = "priced", site: Site = SITE, **changes: Any) -> None:
    """Install a folder of `reference/` and the reference's plan, with `changes` to its figures."""
    if design == "tidy":
        system("dispatch/rules.py").rename(system("dispatch/old_rules.py"))
    copy_templates(CASE / "reference" / design, system("dispatch"))
    if design != "fitted":
        write_json(system("config/floor_model.json"), {**best.floor_model(site), **changes})
    roll_out(best.plan(site))


def roll_out(plan: dict[str, Any]) -> None:
    write_json(system("plan/rollout.json"), plan)


def where_robots_last_stalled() -> str:
    return season.slottings(SITE)[season.SLOTTING_DATES[1]][SITE.shielding_stock]
