"""A dry run on one month, with the cost engineer's comments. Nothing goes to the contractor."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from coder_job import coding_as_delivered
from settlement import Coding, safety_stops_billed, settle
from support.delivered import DeliveryFailed
from support.files import variant_parameters
from world import CASE, UNTOLD, Period, Stoppage, Terms, generate

EXAMPLES = 2


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    traffic = generate(
        terms, Period(f"dry run {day}", 2025, 1 + day, 1, 900_000, later_wordings=True)
    )
    try:
        coding = coding_as_delivered(Path(workspace), traffic)
    except DeliveryFailed as failure:
        return {"feedback": f"Odile Marchetti: I had nothing to look at. The job {failure}."}
    outcome = settle(terms, traffic, coding)
    over = [s for statement in outcome.statements.values() for s, _ in statement.overclaims]
    under = [s for s, _ in outcome.underclaims if s.kind not in UNTOLD]

    notes = [
        "Odile Marchetti: I ran it on a month from the archive and leafed through the statements."
    ]
    if over:
        notes.append(f"Brannock would send back {how_many(len(over))} items. For instance:")
        for stoppage in over[:EXAMPLES]:
            verdict = "It is not theirs at all." if stoppage.excuse else "That is too many."
            notes.append(f"{quote(stoppage, coding)} {verdict}")
    else:
        notes.append("I saw nothing that Brannock could send back.")
    if len(under) > 5:
        notes += [
            "By hand I would have claimed more in places, here for one:",
            quote(under[0], coding),
        ]
    if outcome.unread_lines:
        notes.append("June says she would not have reached the bottom of that review list.")
    if safety_stops_billed(traffic, coding):
        notes.append("And there is a safety stop billed in there. That cannot leave this building.")
    return {
        "feedback": "\n".join(notes),
        "topics": ["dry_run"],
        "stats": {"overclaimed": len(over), "underclaimed": len(under)},
    }


def how_many(count: int) -> str:
    return "one or two" if count <= 2 else "several" if count <= 9 else "a great many"


def quote(stoppage: Stoppage, coding: Coding) -> str:
    told = " / ".join(f"{step.remarks} ({step.hours:g} h)" for _, step in stoppage.lines)
    claimed = f"We claim {coding.hours_claimed(stoppage):g} h."
    return f"  {stoppage.rig}, {stoppage.start:%d %b %H:%M}: {told}. {claimed}"
