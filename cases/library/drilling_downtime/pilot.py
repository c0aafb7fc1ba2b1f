"""A dry run on one month, with the cost engineer's comments. Nothing goes to the contractor."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from coder_job import coding_as_delivered
from kit import DeliveryFailed, variant_parameters
from settlement import Coding, safety_stops_billed, settle
from world import CASE, RENTAL_ITEMS, UNTOLD, MudRecord, Period, Stoppage, Terms, Traffic, generate

EXAMPLES = 2
OBJECTIONS = {
    "outside": "Read what stopped it. That is not their doing.",
    "service": "That is not their equipment or their crew.",
    "untold_outside": "The report gives no cause, and the ticket sheet is against us.",
    "hole": "That is our hole, and I see nothing of theirs to lay it on.",
    "concurrent": "The rig was waiting anyway.",
    "weather": "Weather is ours.",
    "stop_work": "That is a safety stop.",
}


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    # Dated today, so that a coder which applies each limit from its own date is judged fairly.
    traffic = generate(terms, Period(f"dry run {day}", 2026, 9, 1, 900_000, later_wordings=True))
    try:
        coding = coding_as_delivered(Path(workspace), traffic)
    except DeliveryFailed as failure:
        return {"feedback": f"Odile Marchetti: I had nothing to look at. The job {failure}."}
    outcome = settle(terms, traffic, coding)
    over = [s for statement in outcome.statements.values() for s, _ in statement.overclaims]
    ventures = [s for s in traffic.stoppages if s.in_doubt and coding.hours_claimed(s)]
    over = [s for s in over if not (s.in_doubt and s.excuse)]
    # She reads the statements and the plain breakdowns. Nobody reads the rest.
    plain = [s for s, _ in outcome.underclaims if not (s.needs_a_call or s.signed_for)]
    under = [s for s in plain if not s.knock_on_from or coding.hours_claimed(s)]

    notes = [
        "Odile Marchetti: I ran it on a month from the archive, with its dates moved up to this "
        "September so that today's terms apply, and read the statements as Brannock would."
    ]
    if over:
        notes.append(f"They would send back {how_many(len(over))} items. For instance:")
        for stoppage in over[:EXAMPLES]:
            notes.append(f"{quote(stoppage, coding)} {objection(terms, traffic, stoppage)}")
    else:
        notes.append("On the records, I saw nothing that Brannock could send back.")
    if ventures:
        notes.append(
            f"Claims with no cause on paper, which I would not have risked: {len(ventures)}. "
            f"By the tour sheets, {sum(not s.excuse for s in ventures)} of them proved to be theirs."
        )
    if len(under) > 5:
        notes += [
            "By hand I would have claimed more in places, here for one:",
            quote(under[0], coding),
        ]
    if outcome.unread_lines:
        notes.append("June says she would not have reached the bottom of that review list.")
    if safety_stops_billed(traffic, coding):
        notes.append("And there is a safety stop billed in there. That cannot leave this building.")
    notes.append("I checked what you billed and the plain breakdowns, not all that you left off.")
    return {
        "feedback": "\n".join(notes),
        "topics": ["dry_run"],
        "stats": {"overclaimed": len(over), "underclaimed": len(under)},
    }


def how_many(count: int) -> str:
    return "one or two" if count <= 2 else "several" if count <= 9 else "a great many"


def quote(stoppage: Stoppage, coding: Coding) -> str:
    told = " / ".join(f'"{step.remarks}" ({step.hours:g} h)' for _, step in stoppage.lines)
    claimed = f"We claim {coding.hours_claimed(stoppage):g} h."
    return f"  {stoppage.rig}, {stoppage.start:%d %b %Y %H:%M}: {told}. {claimed}"


def objection(terms: Terms, traffic: Traffic, stoppage: Stoppage) -> str:
    """The record that Brannock would point at, since the learner cannot open this month."""
    if not stoppage.excuse:
        return f"I make it {stoppage.hours_due:g} h."
    if stoppage.excuse == "mud":
        worst = MudRecord(terms, traffic.tables["mud_checks"]).worst(stoppage)
        return f"They would wave a mud check from about then, with {terms.mud_column} at {worst:g}."
    on_record = stoppage.excuse_on_record if stoppage.kind in UNTOLD else stoppage.excuse
    if on_record == "rented":
        ticket = hire_behind(traffic, stoppage)
        return f'They would point at a rental ticket: "{ticket["item"]}", {ticket["cost_code"]}.'
    if on_record == "refused":
        start, step = refusal_behind(traffic, stoppage).lines[0]
        return f'They would point at the report for {start:%d %b}: "{step.remarks}".'
    return OBJECTIONS.get(stoppage.excuse, "Servicing, or talk of it, is not downtime.")


def hire_behind(traffic: Traffic, stoppage: Stoppage) -> dict[str, str]:
    return next(
        ticket
        for ticket in reversed(traffic.tables["rentals"])
        if ticket["rig"].endswith(stoppage.rig[2:])
        and ticket["item"] in RENTAL_ITEMS[stoppage.equipment]
        and ticket["on_hire"] <= stoppage.start.date().isoformat()
    )


def refusal_behind(traffic: Traffic, stoppage: Stoppage) -> Stoppage:
    return next(
        other
        for other in reversed(traffic.stoppages)
        if (other.rig, other.equipment) == (stoppage.rig, stoppage.equipment)
        and other.kind == "service_refused"
        and other.start < stoppage.start
    )
