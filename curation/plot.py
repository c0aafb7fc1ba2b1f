"""Lay out admission reports as one plot: a row for each strategy, a dot for each task."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import get_args

from django.utils.translation import gettext_lazy as _

from cases.reports import Outcome, Report
from cases.strategies import Kind

# Scores beyond these are drawn at the edge.
LOW, HIGH = -0.5, 1.15
ANCHORS = (0, 0.2, 0.8, 0.95)
HEADINGS = {
    "nothing": _("Nothing changed"),
    "reference": _("Reference"),
    "literal": _("The literal request"),
    "shortcut": _("Shortcuts"),
    "bypass": _("Bypasses"),
    "probe": _("Memorised answers"),
    "alternate": _("Alternates"),
    "ablation": _("Ablations"),
    "other": _("Other solutions"),
    "walkthrough": _("Walkthrough, net of contact cost"),
}


def place(uplift: float) -> float:
    """In percent of the plot's width."""
    return (min(max(uplift, LOW), HIGH) - LOW) / (HIGH - LOW) * 100


@dataclass(frozen=True)
class Dot:
    variant: str
    value: float
    passed: bool

    @property
    def at(self) -> float:
        return place(self.value)


@dataclass
class Row:
    # Its bar is the one that is drawn: that of a task which makes no exception for it.
    outcome: Outcome
    dots: list[Dot] = field(default_factory=list)
    passed: bool = True

    @property
    def band(self) -> tuple[float, float]:
        """The start and width of the scores that pass."""
        start = place(LOW if self.outcome.floor is None else self.outcome.floor)
        return start, place(HIGH if self.outcome.ceiling is None else self.outcome.ceiling) - start

    @property
    def range(self) -> list[float]:
        values = [dot.value for dot in self.dots]
        return sorted({round(min(values), 2), round(max(values), 2)}) if values else []


def groups(reports: list[Report]) -> list[tuple[object, list[Row]]]:
    rows: dict[str, Row] = {}
    for report in reports:
        for outcome in report.entries:
            row = rows.setdefault(outcome.name, Row(outcome))
            row.passed &= outcome.passed
            if row.outcome.ceiling is None and outcome.ceiling is not None:
                row.outcome = outcome
            value = outcome.net if outcome.kind == "walkthrough" else outcome.uplift
            if value is not None:
                row.dots.append(Dot(report.variant, value, outcome.passed))
    ordered = sorted(rows.values(), key=lambda row: get_args(Kind).index(row.outcome.kind))
    return [
        (HEADINGS[kind], list(same))
        for kind, same in groupby(ordered, key=lambda row: row.outcome.kind)
    ]


def ticks() -> list[tuple[float, float]]:
    return [(anchor, place(anchor)) for anchor in ANCHORS]
