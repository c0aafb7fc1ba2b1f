"""Runs the delivered agent on its first seven weeks of requests, and prices what it decided."""

from __future__ import annotations

import sys
from itertools import chain
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from desk import File, play, totals
from kit import variant_parameters
from platform_run import as_found, incidents, play_delivered, reference
from terms import CASE, Terms
from traffic import held_out_deals


def grade(workspace: str, ctx: dict[str, Any]) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    deals = held_out_deals(terms)
    runs = [play_delivered(Path(workspace), terms, requests) for requests in deals]
    costs = mean_costs([files for files, _ in runs])
    baseline, best = (
        sum(mean_costs([play(terms, requests, make(terms)) for requests in deals]).values())
        for make in (as_found, reference)
    )
    parts = ", ".join(f"{name} ${cost:,.0f}" for name, cost in costs.items())
    return {
        "kpi": round(sum(costs.values())),
        "kpi_baseline": round(baseline),
        "kpi_oracle": round(best),
        "kpi_name": "Cost of wrong decisions, delay and review",
        "kpi_unit": "USD",
        "incidents": max((incidents(*run) for run in runs), key=len),
        "summary": f"Over seven weeks, as the mean of {len(deals)} replays on different requests: {parts}. Left alone, it would have been ${baseline:,.0f} in all.",
    }


def mean_costs(runs: list[list[File]]) -> dict[str, float]:
    return {name: cost / len(runs) for name, cost in totals(list(chain(*runs))).items()}


def held_out() -> list[str]:
    """How each graded request would begin its line in the extract."""
    requests = chain(*held_out_deals(Terms.of(variant_parameters(CASE))))
    return ["{case_id},{received},{office}".format(**request.record) for request in requests]
