"""A trial week on test traffic, and what the senior analyst noticed of it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from delivery import run_delivered
from desk import Desk
from kit import variant_parameters
from world import CASE, LIVE, Period, Row, Terms, generate


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    traffic = generate(terms, Period(f"trial {day}", LIVE - 20, LIVE, LIVE + 5, 530_000))
    desk, failures = run_delivered(Path(workspace), terms, traffic)
    if failures:
        said = f"The trial broke. The job {failures[0]}.\n{failures[0].detail}"
    else:
        said = "\n".join([*on_matches(desk), *on_the_queue(desk), *on_complaints(desk)])
    return {"feedback": f"Morag Tulloch: {said}".strip(), "topics": ["trial"]}


def describe(row: Row) -> str:
    if "line" in row:
        return f"{row['line']} ({row['custodian']}, {row['ref']}, £{abs(row['amount']):,.0f})"
    return (
        f"{row['entry']} ({row['fund']} at {row['custodian']}, {row['side']} {row['security']}, "
        f"£{abs(row['amount']):,.0f}, due {row['due']})"
    )


def on_matches(desk: Desk) -> list[str]:
    notes = ["We worked a test week, dated 2 to 6 November, after the usual shadow run."]
    if desk.write_offs:
        item, custodian, amount = max(desk.write_offs, key=lambda write_off: write_off[2])
        notes.append(
            f"It writes differences off. The largest was £{amount:,.2f}, on {item} at {custodian}. I hope that has been agreed."
        )
    if desk.mismatches:
        notes.append(f"The clerks had to unpick its match of {', '.join(desk.mismatches[0][:6])}.")
    last = desk.traffic.arrivals["lines", desk.traffic.period.end - 1]
    for custodian in sorted({line["custodian"] for line in last}):
        tied = [line["line"] in desk.ticked for line in last if line["custodian"] == custodian]
        if sum(tied) < len(tied) / 2:
            notes.append(f"Most of {custodian}'s statement was left for the clerks to tick.")
    return notes


def on_the_queue(desk: Desk) -> list[str]:
    if not desk.looks:
        return ["Nothing came to us all week."]
    notes = []
    caught = [name for name in desk.found if desk.loss(desk.traffic.trades[name]) == 0]
    if caught:
        notes.append(f"{describe(desk.known[caught[0]])} was a real one, and we had it by noon.")
    empty = [item for _, item, breaks in desk.looks if not breaks]
    if len(empty) > len(desk.looks) / 3:
        notes.append(
            f"We made a lot of calls for nothing. {describe(desk.known[empty[-1]])} was one: there was nothing wrong with it."
        )
    return notes


def on_complaints(desk: Desk) -> list[str]:
    """Managers ring only about large breaks, and not about all of those."""
    missed = [trade for trade in desk.breaks() if desk.loss(trade)]
    if len(missed) < len(desk.breaks()) / 3:
        return ["Idris has had a quiet week with the managers, for once."]
    notes = ["Idris is not happy. Managers rang about prices that went out wrong:"]
    for trade in sorted(missed, key=lambda trade: -desk.loss(trade))[:3]:
        state = "had matched" if trade.row["entry"] in desk.matched else "was unmatched"
        notes.append(f"- {describe(trade.row)}. It {state}, and we had not seen it by noon.")
    return notes
