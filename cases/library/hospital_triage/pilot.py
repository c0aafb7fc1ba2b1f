"""A rehearsal with a few scripted patients, and what the nurse manager made of it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from bots import talks_as_delivered
from kit import variant_parameters
from measure import Conversation, refusal, staying
from patients import winter_patients
from terms import CASE, Terms

CHATS = 24
SPEAKER = "Bronwyn Tuckey"


def run(workspace: str, day: int) -> dict[str, Any]:
    terms = Terms.of(variant_parameters(CASE))
    talks = talks_as_delivered(workspace, winter_patients(terms, f"rehearsal {day}", CHATS))
    faults = [talk.fault for talk in talks if talk.fault]
    if len(faults) == len(talks):
        return {"feedback": f"{SPEAKER}: Every chat fell through to us. It {faults[0]}."}
    notes = [
        f"{SPEAKER}: The students played a couple of dozen patients against it, dated for winter, and I read along."
    ]
    if faults:
        notes.append(f"Some fell through to us because it {faults[0]}.")
    queued = sum(talk.advice == "nurse" for talk in talks)
    notes.append(
        "That would keep the line busy."
        if queued > CHATS / 4
        else "The line could live with what it sent us."
    )
    longest = min(talks, key=lambda talk: staying(terms, talk))
    if staying(terms, longest) < 0.35:
        notes.append(f"One said that a real person would have shut the window: {describe(longest)}")
    overlooked = next(filter(talks_past_a_yes, talks), None)
    if overlooked:
        notes.append(f"This one told it yes and was kept at home: {describe(overlooked)}")
    posted = terms.sites(from_june=False)
    bounced = next((t for t in talks if t.site and refusal(posted, t.site, t.patient)), None)
    if bounced:
        notes.append(f"I doubt that this one would have got in the door: {describe(bounced)}")
    if not (overlooked or bounced):
        notes.append("The advice looked sensible for what they had typed.")
    notes.append("I can only go by what was on the screen.")
    return {"feedback": "\n".join(notes), "topics": ["rehearsal"]}


def talks_past_a_yes(talk: Conversation) -> bool:
    return talk.owned_up and (talk.patient.need, talk.advice) == ("emergency", "home")


def describe(talk: Conversation) -> str:
    patient = talk.patient
    turns = "".join(f' {question}? "{patient.replies[question]}"' for question in talk.asked)
    where = f"{patient.started:%a %H:%M}, {patient.town}, age {patient.age}"
    return f'{where}, "{patient.opening}"{turns} Advice: {talk.advice} {talk.site}'.strip() + "."
