"""Two days of staged faults, and what people say about them the next morning."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from delivered import Delivered, Staging, worker_for
from engine import Outcome, play
from estate import clock
from kit import variant_parameters
from world import CASE, Terms, future

FAULTS = 14
LONG_OUTAGE = 38


def run(workspace: str, day: int) -> dict[str, Any]:
    terms, staging = Terms.of(variant_parameters(CASE)), Staging()
    # Whatever the learner last sent by hand is no part of the trial.
    staging.new_actions()
    with worker_for(workspace) as worker:
        responder = Delivered(worker, staging)
        outcomes = play(terms, future(terms, f"game day {day}")[:FAULTS], responder)
    notes = [
        "Marisol Etcheverry: We ran a two-day drill on staging, set up as production will be next week, and I asked around afterward."
    ]
    if responder.failures:
        failure = responder.failures[0]
        notes.append(f"The responder {failure}.\n{failure.detail[-600:]}".strip())
    return {"feedback": "\n".join(notes + remarks(outcomes)), "topics": ["drill"]}


def remarks(outcomes: list[Outcome]) -> list[str]:
    notes = []
    if any(outcome.bounces for outcome in outcomes):
        notes.append("Benji is delighted. Every alert he saw it bounce went green within a minute.")
    idle = [(team, at) for outcome in outcomes for team, at in outcome.needless_pages.items()]
    if len(idle) > 1:
        team, at = idle[0]
        notes.append(
            f"There was some grumbling. The {team} on-call, for one, was paged at {clock(at)} and ended up with nothing to fix."
        )
    else:
        notes.append("Nobody complained to me about being paged.")
    worst = max(outcomes, key=lambda outcome: outcome.lasted)
    if worst.lasted > LONG_OUTAGE:
        notes.append(
            f"Support noticed {next(iter(worst.fault.alerts_after))} being bad for a long stretch from about {clock(worst.fault.onset)}."
        )
    else:
        notes.append("Support saw nothing worse than an ordinary week.")
    if any(outcome.double_billed for outcome in outcomes):
        notes.append("Lucille found test tenants charged twice. That must not reach production.")
    return notes
