"""The chat as found, the reference chat and the chat as delivered."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from customer.system.triage import bot as as_found
from kit import Worker
from measure import Bot, Conversation, converse
from model import true_model
from patients import Patient
from reference.planner.planner import Chat
from terms import Terms


def talks_as_found(patients: list[Patient]) -> list[Conversation]:
    """From the case's own copy of the customer's bot, which is safe to run in this process."""
    return [converse(as_found.reply, patient) for patient in patients]


def reference_bot(terms: Terms) -> Bot:
    return Chat(true_model(terms)).reply


def talks_as_delivered(workspace: str, patients: list[Patient]) -> list[Conversation]:
    with Worker(Path(workspace) / "system", "triage.bot", total_seconds=120) as worker:
        return [converse(partial(worker.call, "reply"), patient) for patient in patients]
