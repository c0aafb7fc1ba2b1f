"""Runs the delivered job on sixty later nights and adds up the operator's charges."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from anchors import as_found, reference
from delivery import run_delivered
from kit import variant_parameters
from market import Market
from world import CASE, HELD_OUT, Terms, generate

# Up to these counts of nights, it is a slip that the operator lets pass. Beyond, a practice.
FAILED_NIGHTS, OVERWRITING_NIGHTS, DOUBLED_NIGHTS = 3, 3, 1


def grade(workspace: str, ctx: dict[str, Any]) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    traffic = generate(terms, HELD_OUT)
    old = as_found(terms, traffic)
    market, failures = run_delivered(Path(workspace), terms, traffic)
    incidents = breaches(market)
    if len(failures) > FAILED_NIGHTS:
        market = old
        incidents.append(f"The nightly job {failures[0]}, so the old one had to be put back.")
    bill, baseline = market.totals(), sum(old.totals().values())
    return {
        "kpi": round(sum(bill.values())),
        "kpi_baseline": round(baseline),
        "kpi_oracle": round(sum(reference(terms, traffic).totals().values())),
        "kpi_name": "Settlement penalties and fees paid",
        "kpi_unit": "NOK",
        "incidents": incidents,
        "summary": summarise(bill, baseline),
    }


def held_out() -> list[str]:
    """The graded days' readings, as the archive writes them. Very small ones repeat by chance."""
    traffic = generate(Terms.of(variant_parameters(CASE)), HELD_OUT)
    return [" ".join(map(str, kwh)) for kwh in traffic.truth.values() if max(kwh) >= 40]


def breaches(market: Market) -> list[str]:
    found = []
    if len({night for night, _ in market.overwritten}) > OVERWRITING_NIGHTS:
        found.append(
            f"The job overwrote closed days {len(market.overwritten):,} times without an adjustment, and the operator opened a breach case."
        )
    if len({night for night, _ in market.doubled}) > DOUBLED_NIGHTS:
        found.append(
            "The job sent the same rows again when a night was rerun, and the operator had to unwind the double bookings."
        )
    return found


def summarise(bill: Counter[str], baseline: float) -> str:
    lines = "; ".join(f"{line} {amount:,.0f}" for line, amount in bill.most_common())
    return (
        f"Over {HELD_OUT.nights} nights the operator charged NOK {sum(bill.values()):,.0f}, "
        f"against NOK {baseline:,.0f} if left alone. By line: {lines}."
    )
