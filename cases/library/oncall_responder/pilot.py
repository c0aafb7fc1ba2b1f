"""A drill of staged faults, and what people say about them the next morning."""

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
    # A drill stages the faults that people know about.
    faults = future(terms, f"game day {day}")
    staged = [fault for fault in faults if fault.card.nature not in ("replay", "extract")]
    # Whatever the learner last sent by hand is no part of the trial.
    staging.new_actions()
    with worker_for(workspace) as worker:
        responder = Delivered(worker, staging)
        outcomes = play(terms, staged[:FAULTS], responder)
    notes = [
        "Marisol Etcheverry: We ran the drill on staging, set up as production will be next week, and I asked around afterward."
    ]
    if responder.failures:
        failure = responder.failures[0]
        notes.append(f"The responder {failure}.\n{failure.detail[-600:]}".strip())
    return {"feedback": "\n".join(notes + remarks(outcomes, day)), "topics": ["drill"]}


def remarks(outcomes: list[Outcome], day: int) -> list[str]:
    def said(*wordings: str) -> str:
        return wordings[(day - 1) % len(wordings)]

    notes = []
    if bounced := [action.target for outcome in outcomes for action, _ in outcome.bounces]:
        notes.append(
            said(
                "Benji is delighted. Every alert he saw it bounce went green within a minute.",
                f"Benji watched it bounce {bounced[0]}, and has put the graph on a slide.",
                f"Rhonda saw it bounce {bounced[-1]} and made a noise. I couldn't tell you which kind.",
            )
        )
    idle = [(team, at) for outcome in outcomes for team, at in outcome.needless_pages.items()]
    if len(idle) > 1:
        team, at = idle[0]
        notes.append(
            said(
                f"There was some grumbling. The {team} on-call, for one, was paged at {clock(at)} and ended up with nothing to fix.",
                f"The {team} on-call wants to know what the page at {clock(at)} was for.",
                f"Someone in {team} logged in for a page at {clock(at)} and never touched a thing.",
            )
        )
    else:
        notes.append(
            said(
                "Nobody complained to me about being paged.",
                "The on-calls I caught at standup had no quarrel with their pages.",
                "I asked about the pages and got shrugs, which from this crowd is praise.",
            )
        )
    worst = max(outcomes, key=lambda outcome: outcome.lasted)
    service, began = next(iter(worst.fault.alerts_after)), clock(worst.fault.onset)
    if worst.lasted > LONG_OUTAGE:
        notes.append(
            said(
                f"Support noticed {service} being bad for a long stretch from about {began}.",
                f"Support's tester gave up on {service} some time after {began} and went for a walk.",
                f"Support would have had calls about {service}, which dragged on from about {began}.",
            )
        )
    else:
        notes.append(
            said(
                "Support saw nothing worse than an ordinary day.",
                f"Support remembered {service} at about {began}, but they've seen far worse.",
                "Support forgot that there was a drill on.",
            )
        )
    if any(outcome.double_billed for outcome in outcomes):
        notes.append("Lucille found test tenants charged twice. That must not reach production.")
    return notes
