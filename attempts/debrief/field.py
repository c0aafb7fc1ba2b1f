"""Where a delivery stands among the literal request and the shortcuts."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from attempts.debrief.scale import Scale, Span
from attempts.models import AnswerKey
from cases.reports import Outcome


@dataclass(frozen=True)
class Runner:
    kind: str
    label: str
    uplift: float
    had_incident: bool
    span: Span


@dataclass(frozen=True)
class Field:
    scale: Scale
    runners: list[Runner]
    # What the case's own walkthrough paid for every key fact.
    good_cost: float | None


def field(*, key: AnswerKey, gross: float, had_incident: bool) -> Field | None:
    """Best first, before contact cost, which a script does not pay. None until it is known."""
    if key.outcomes is None:
        return None
    rows = [
        ("reference", _("The reference solution"), 1.0, False),
        ("mine", _("Your delivery"), gross, had_incident),
        ("nothing", _("Change nothing"), 0.0, False),
    ]
    good_cost = None
    for outcome in map(Outcome.model_validate, key.outcomes):
        uplift = outcome.uplift or 0
        if outcome.kind != "walkthrough":
            rows.append((outcome.kind, outcome.label.rstrip("."), uplift, bool(outcome.detail)))
        elif outcome.passed:
            good_cost = uplift - (outcome.net or 0)
    rows.sort(key=lambda row: -row[2])
    scale = Scale(row[2] for row in rows)
    return Field(scale, [Runner(*row, scale.span(0, row[2])) for row in rows], good_cost)
