"""A rehearsal against the operator's test gateway, and what the analyst noticed of it."""

from __future__ import annotations

import sys
from datetime import date
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from delivery import run_delivered
from kit import variant_parameters
from market import Market
from world import CASE, Period, Terms, generate

NIGHTS = 14


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    traffic = generate(terms, Period(f"rehearsal {day}", date(2026, 10, 1), NIGHTS, swaps=3))
    market, failures = run_delivered(Path(workspace), terms, traffic)
    if failures:
        said = f"The rehearsal broke. The job {failures[0]}.\n{failures[0].detail}"
    else:
        said = "\n".join(remarks(market))
    return {"feedback": f"Ragnhild Eikrem: {said}".strip(), "topics": ["rehearsal"]}


def remarks(market: Market) -> list[str]:
    notes = ["I ran it against the test gateway, on test readings dated 1 to 14 October."]
    if market.rejected:
        night, key = market.rejected[0]
        row = f"{key[0]} for {key[1]:%d %B}" if key else "a row that I can't even read"
        notes.append(f"The gateway threw rows back, starting on {night:%d %B} with {row}.")
    if any(not market.figures.get(key) for key in market.traffic.truth if key[1].month == 10):
        notes.append("Some days got no figure at all, and they would be booked as zero.")
    if market.overwritten:
        night, (point, day) = market.overwritten[0]
        notes.append(
            f"On {night:%d %B} it resubmitted {point} for {day:%d %B}, which had closed. For real, that would be a breach."
        )
    if market.doubled:
        notes.append("Dawit reran a night, and rows that had already gone went out again.")
    if not (market.rejected or market.overwritten or market.doubled):
        notes.append("The gateway took all that was sent, and the reruns did no harm.")
    if market.filings:
        night, point = min(market.filings)
        notes.append(f"It files adjustments by itself: the first was {point}, on {night:%d %B}.")
    else:
        notes.append("I saw no adjustments go out.")
    notes.append("One slow night missed six o'clock." if market.late else "It was never late.")
    notes.append("Whether the figures were right I can't say. The test gateway prices nothing.")
    return notes
