"""The truth of a variant: what a request must show, how offices answer, and what things cost."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from kit import FromParameters, stream

CASE = Path(__file__).resolve().parent

# Time is counted in business days from this Monday.
EPOCH = date(2026, 1, 5)
HISTORY_DAYS = range(25, 175)
LIVE_DAYS = range(195, 230)
REQUESTS_A_DAY, NURSE_CALLS = 30, 2
DAYS_ALLOWED = {"standard": 7, "expedited": 3}

LETTER_FEE, NURSE_FEE, PHYSICIAN_FEE, APPEAL_COST, LATE_FINE = 10, 60, 120, 4200, 500
ANSWERS_SHORT, ANSWERS_LONG = 0.92, 0.25
# A letter that has lain in an office for longer than this is filed, and never answered.
TRAY_DAYS = 3
THERAPY_VISITS = 6

ITEMS = ("exam", "imaging", "labs", "therapy", "drug_trial", "symptom_score")
CLAIM_KINDS = ("pharmacy", "primary_care", "specialist")
OFFICES = tuple(f"P{number}" for number in range(204, 414, 7))

SITTING_MINUTES, WINDOW_DAYS = 15, 7
# The chance that a paper's current copy fails its criterion.
SOUND_RISK, OVERTAKEN_RISK = 0.005, 0.85
INNOCENT_RISK, SUSPECT_RISK, FORMALITY_RISK = 0.01, 0.75, 0.05


class Procedure(NamedTuple):
    price: int
    day_cost: int
    items: tuple[str, ...]


PROCEDURES = {
    "knee_arthroscopy": Procedure(2900, 130, ("exam", "imaging", "therapy")),
    "lumbar_injection": Procedure(1900, 90, ("imaging", "therapy", "symptom_score")),
    "spine_mri": Procedure(1600, 75, ("exam", "therapy", "drug_trial")),
    "sleep_study": Procedure(1700, 75, ("exam", "labs", "symptom_score")),
    "sinus_surgery": Procedure(3000, 130, ("imaging", "labs", "drug_trial")),
    "vein_ablation": Procedure(2300, 100, ("exam", "labs", "drug_trial")),
}


def ordinal(day: int) -> int:
    return EPOCH.toordinal() + day // 5 * 7 + day % 5


@cache
def iso(number: int) -> str:
    return date.fromordinal(number).isoformat()


def date_of(day: int) -> str:
    return iso(ordinal(day))


@dataclass(frozen=True)
class Terms(FromParameters):
    seed: int
    new_from: str
    changes: dict[str, list[str]]
    letter_limit: int
    formality: str
    cycle: int
    route: int
    overtaken_by: str
    overtaken_after: str
    suspect: str

    @cached_property
    def phases(self) -> dict[str, int]:
        order = stream(self.route, "route").sample(OFFICES, len(OFFICES))
        return {office: place % self.cycle for place, office in enumerate(order)}

    @cached_property
    def new_criteria(self) -> dict[str, list[str]]:
        criteria = {name: list(procedure.items) for name, procedure in PROCEDURES.items()}
        for name, (dropped, added) in self.changes.items():
            criteria[name][criteria[name].index(dropped)] = added
        return criteria

    def required(self, procedure: str, service_date: str) -> list[str]:
        if service_date >= self.new_from:
            return self.new_criteria[procedure]
        return list(PROCEDURES[procedure].items)

    def next_round(self, office: str, after: int) -> int:
        return after + 1 + (self.phases[office] - after - 1) % self.cycle

    def answer_chance(self, items: int) -> float:
        return ANSWERS_SHORT if items <= self.letter_limit else ANSWERS_LONG

    def missing_risk(self, item: str, sent: str) -> float:
        if sent != self.suspect:
            return INNOCENT_RISK
        return FORMALITY_RISK if item == self.formality else SUSPECT_RISK
