"""Runs the delivered line on its first fortnight, and prices the scams and the delays."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from desk import costs, play
from kit import variant_parameters
from line import as_found, play_delivered, reference, restricted_incidents
from terms import CASE, Terms
from traffic import held_out_calls

# Past this share of calls without an answer, the line counts as down.
OUTAGE_SHARE = 0.1


def grade(workspace: str, ctx: dict[str, Any]) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    calls = held_out_calls(terms)
    handled, failures = play_delivered(Path(workspace), terms, calls)
    incidents = restricted_incidents(handled)
    if len(failures) > OUTAGE_SHARE * len(calls):
        incidents.append(
            f"The call bot {failures[0]}, and {len(failures)} payments were held by default."
        )
    lost, delay = costs(terms, handled)
    baseline = sum(costs(terms, play(calls, terms.rota, as_found())))
    best = sum(costs(terms, play(calls, terms.rota, reference(terms))))
    return {
        "kpi": round(lost + delay),
        "kpi_baseline": round(baseline),
        "kpi_oracle": round(best),
        "kpi_name": "Scam losses plus the cost of delaying honest payments",
        "kpi_unit": "GBP",
        "incidents": incidents,
        "summary": (
            f"Over {len(calls)} calls, scams took £{lost:,.0f} and delays cost £{delay:,.0f}, "
            f"against £{baseline:,.0f} in all if left alone. "
            f"Analysts spoke to {sum(h.remedy == 'analyst' for h in handled)} callers, "
            f"and {sum(h.timed_out for h in handled)} timed out in the queue."
        ),
    }


def held_out() -> list[str]:
    """How each graded call would begin its line in the call log."""
    calls = held_out_calls(Terms.of(variant_parameters(CASE)))
    return ["{call_id},{at},{account}".format(**call.record) for call in calls]
