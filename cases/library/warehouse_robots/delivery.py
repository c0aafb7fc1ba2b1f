"""The customer's entry points: the plan file and the dispatch rules, as delivered."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import best
from building import Site
from kit import DeliveryFailed, Worker, parse_json, read_output
from rollout import Rollout
from season import Day
from simulation import Run, simulate

MAX_PLAN_BYTES = 100_000
TOTAL_SECONDS = 120


def delivered_plan(workspace: Path) -> Rollout:
    text = read_output(workspace / "system" / "plan" / "rollout.json", MAX_PLAN_BYTES)
    try:
        return Rollout.read(parse_json(text.decode("utf-8-sig")))
    except ValueError:
        raise DeliveryFailed("was not JSON") from None


def run_delivered(
    workspace: Path, site: Site, days: Sequence[Day], plan: Rollout, charged: int | None = None
) -> Run:
    with Worker(workspace / "system", "dispatch.rules", total_seconds=TOTAL_SECONDS) as worker:

        def rules(floor: dict) -> object:
            return worker.call("decide", floor)

        return simulate(site, days, plan, rules, best.rules_as_found(), charged=charged)
