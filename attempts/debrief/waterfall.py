"""The way from the untouched system to the net score, one gain or loss at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.utils.translation import gettext as _

from attempts.debrief.scale import Scale, Span
from stakeholders.discovery import contact_cost
from stakeholders.state import MESSAGES, Entry


@dataclass(frozen=True)
class Step:
    label: str
    change: float
    span: Span


@dataclass(frozen=True)
class Waterfall:
    scale: Scale
    untouched: Span
    steps: list[Step]
    net: Span


def waterfall(*, result: dict[str, Any], entries: Sequence[Entry]) -> Waterfall:
    # An incident caps the uplift at 0, and only the bounded figure still has the gain.
    gross = result["uplift"]
    gain = gross if gross < 0 else result["uplift_bounded"]
    moves = [(_("Your delivery"), gain)]
    if result["incidents"] and gain > 0:
        moves.append((_("Lost to incidents"), gross - gain))
    for label, outcomes in (
        (_("Questions"), MESSAGES),
        (_("Waiting"), ("wait",)),
        (_("Trial runs"), ("trial",)),
    ):
        if paid := [entry for entry in entries if entry.outcome in outcomes]:
            moves.append((label, -contact_cost(paid)))
    levels = list(accumulate((move[1] for move in moves), initial=0.0))
    scale = Scale(levels)
    steps = [
        Step(label, change, scale.span(before, before + change))
        for (label, change), before in zip(moves, levels, strict=False)
    ]
    return Waterfall(scale, scale.span(0, 0), steps, scale.span(0, result["uplift_net"]))
