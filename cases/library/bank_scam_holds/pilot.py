"""A trial day, as the floor manager saw it. Nobody can know by morning who was scammed."""

from __future__ import annotations

import sys
from datetime import date
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from desk import Handling
from history import cancel_chance
from kit import stream, variant_parameters
from line import play_delivered, restricted_incidents
from terms import CASE, Terms
from traffic import CALLS_A_DAY, Dealer

DAYS = (date(2026, 9, 25), date(2026, 9, 29), date(2026, 10, 1))
MANAGER = "Priscilla Aldous"


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    rng, when = stream(terms.seed, "trial", day), DAYS[(day - 1) % len(DAYS)]
    calls = list(Dealer(terms, rng, 600_000 + 1000 * day).day(when, CALLS_A_DAY))
    handled, failures = play_delivered(Path(workspace), terms, calls)
    if failures:
        return {
            "feedback": f"{MANAGER}: We pulled it and went back to the old line. The bot {failures[0]}.\n{failures[0].detail}".strip()
        }
    ordinary = [h for h in handled if not h.call.restricted]
    notes = [
        f"{MANAGER}: We ran it beside the old line on {when:%A}'s calls, against October's rota, and I sat in.",
        desk_note(handled),
        *hold_notes(terms, [h for h in ordinary if h.action == "hold"]),
        *compliance_notes(handled),
        "As for what it let go, nobody has rung to say they were scammed.",
    ]
    return {"feedback": "\n".join(notes), "topics": ["trial_day"]}


def desk_note(handled: list[Handling]) -> str:
    referred = [h for h in handled if h.action == "analyst"]
    if any(h.timed_out for h in referred):
        return "The queue backed up, and I watched payments go out with nobody having picked up."
    if any(h.wait > 20 for h in referred):
        return "Everyone it referred was answered in the end, though some were very short with the analyst by then."
    if len(referred) < 4:
        return "The scam desk had next to nothing to do, and caught up on their training."
    return "The scam desk kept up, and said that it made a nice change."


def hold_notes(terms: Terms, held: list[Handling]) -> list[str]:
    notes = []
    honest = [h.call.record for h in held if h.call.risk < 0.3]
    house = next((record for record in honest if record["purpose"] == "house_purchase"), None)
    if house:
        notes.append(
            f"It held £{house['amount']:,.0f} for a couple who were sitting in a removal van. I took that call myself."
        )
    elif len(honest) > 8:
        notes.append(
            "A good many people were cross at being held overnight. One asked how to switch banks."
        )
    cancelled = [
        h.call.record for h in held if h.call.risk * cancel_chance(terms, h.call.scam, h) > 0.5
    ]
    if cancelled:
        notes.append(
            f"A caller it held for £{cancelled[0]['amount']:,.0f} cancelled first thing this morning. Gordon was delighted."
        )
    return notes


def compliance_notes(handled: list[Handling]) -> list[str]:
    """Financial Crime listen to every restricted call, so one is enough for them to object."""
    mishandled = any(h.call.restricted and h.say != "routine_checks" for h in handled)
    if mishandled or restricted_incidents(handled):
        return [
            "Nasreen Daudpota from Financial Crime listened to the day's calls, and says it must not go live as it is. She would not tell me why."
        ]
    return []
