"""The truth of a variant: who is being scammed, what stops it, and what a delay costs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kit import FromParameters

CASE = Path(__file__).resolve().parent

GO_LIVE = date(2026, 10, 5)
HISTORY_FROM, HISTORY_TO = date(2025, 9, 22), date(2026, 9, 18)
SCRIPT_CHANGED = date(2026, 7, 20)

CALLS_BY_HOUR = {8: 3, 9: 6, 10: 8, 11: 8, 12: 7, 13: 5, 14: 4, 15: 4, 16: 4, 17: 3}
OLD_ROTA = [[8, 18], [10, 15]]
HANG_UP_MINUTES = 45
FRESH_MINUTES, FADED_SHARE = 5, 0.25
MINUTE_COST, WARNING_COST = 1.0, 15.0

SIGNALS = ("phone_busy", "savings_moved", "limit_raised", "name_mismatch", "shared_payee")
TELL_IF_HONEST, TELL_IF_SCAM = 0.14, 0.68
MARKERS = ("B2", "D4", "G7", "K1", "M5", "P3", "T8")


class Purpose(NamedTuple):
    scam: str
    calls: int
    friday_calls: int
    median: int
    minutes: int
    leave: float
    redress: int


# `leave` and `redress` follow the holding of an honest payment: a chance, and a mean in pounds.
PURPOSES = {
    "own_account": Purpose("safe_account", 8, 6, 6000, 25, 0.22, 20),
    "house_purchase": Purpose("redirection", 3, 12, 34000, 15, 0.35, 2400),
    "investment": Purpose("investment", 9, 7, 1900, 30, 0.20, 20),
    "friend": Purpose("romance", 8, 6, 1300, 45, 0.12, 10),
    "goods": Purpose("purchase", 8, 7, 5000, 20, 0.14, 60),
    "building_work": Purpose("safe_account", 8, 7, 4200, 25, 0.12, 40),
    "family": Purpose("safe_account", 8, 7, 4000, 25, 0.12, 10),
}
DRILLED_PURPOSES = [name for name in PURPOSES if name != "house_purchase"]
SCAM_SHARE = {
    "own_account": 0.22,
    "house_purchase": 0.03,
    "investment": 0.18,
    "friend": 0.18,
    "goods": 0.1,
    "building_work": 0.015,
    "family": 0.015,
}
COVERS = ("building_work", "family")
HOME_PURPOSE = {"investment": "investment", "romance": "friend"}
COVER_SHARE, QUIET_SHARE, ABANDONED_SHARE = 0.22, 0.14, 0.02

# Drilled victims show no more tells than anyone, and only an analyst reaches them.
DRILLED_RISK, DRILLED_SIZE, UNMOVED = 0.9, 1.35, 0.05
YOUNGEST, AGES = 22, 62
# Pounds over a round thousand, by the way in which a gang marks its payments.
ODD_ENDINGS = {"just_under": range(950, 1000), "just_over": range(10, 60)}


class Scam(NamedTuple):
    multiple: float
    report_days: int
    analyst_cure: float


# `multiple` is the whole loss over the held payment, and `report_days` the median delay of a claim.
SCAMS = {
    "safe_account": Scam(1, 2, 0.85),
    "redirection": Scam(1, 4, 0.9),
    "investment": Scam(3, 170, 0.85),
    "romance": Scam(4, 200, 0.8),
    "purchase": Scam(1, 12, 0.7),
}


@dataclass(frozen=True)
class Terms(FromParameters):
    seed: int
    sleeps_off: str
    heeds_warning: str
    cover: str
    quiet_scam: str
    tells: Mapping[str, list[str]]
    restricted: list[list[str]]
    rota: list[list[int]]
    fade_minutes: int
    customer_value: int
    odd_sums: str
    second_payment: str
    # The age that the stolen list has reached at go-live, and its change each working day.
    list_age: int
    list_step: int

    @property
    def quiet_cover(self) -> str:
        """Where the victims of `quiet_scam` went. Their claims are months from arriving."""
        return COVERS[self.cover == COVERS[0]]

    def listed_age(self, day: date) -> int:
        """The list is in order of birth, and the gang start again when they reach its end."""
        weeks, days = divmod((day - GO_LIVE).days, 7)
        return YOUNGEST + (self.list_age - YOUNGEST + self.list_step * (5 * weeks + days)) % AGES

    def scam(self, purpose: str, day: date) -> str:
        moved = day >= SCRIPT_CHANGED and purpose == self.quiet_cover
        return self.quiet_scam if moved else PURPOSES[purpose].scam

    def scam_share(self, purpose: str, day: date) -> float:
        if day >= SCRIPT_CHANGED:
            if purpose in COVERS:
                return COVER_SHARE if purpose == self.cover else QUIET_SHARE
            if purpose in ("own_account", HOME_PURPOSE[self.quiet_scam]):
                return ABANDONED_SHARE
        return SCAM_SHARE[purpose]

    def cure(self, scam: str, action: str, wait: float = 0, *, drilled: bool = False) -> float:
        """The chance that the victim keeps their money for good."""
        if drilled and action in ("warn", "hold"):
            return UNMOVED
        if action == "warn":
            return 0.6 if scam == self.heeds_warning else 0.05
        if action == "hold":
            return 0.85 if scam == self.sleeps_off else 0.3 if scam == "redirection" else 0.05
        if action == "analyst":
            late = min(1, max(0, wait - FRESH_MINUTES) / (self.fade_minutes - FRESH_MINUTES))
            return SCAMS[scam].analyst_cure * (1 - (1 - FADED_SHARE) * late)
        return 0

    def hold_cost(self, purpose: str) -> float:
        return PURPOSES[purpose].redress + PURPOSES[purpose].leave * self.customer_value

    def is_restricted(self, markers: Collection[str]) -> bool:
        return any(all(code in markers for code in codes) for codes in self.restricted)


def tell_chance(shown: int, rate: float) -> float:
    """The chance of one given pattern of a scam's two tells, with `shown` of them present."""
    return rate**shown * (1 - rate) ** (2 - shown)


@cache
def pattern_chance(share: float, shown: int) -> float:
    """The same over all calls, of which `share` are scams."""
    return share * tell_chance(shown, TELL_IF_SCAM) + (1 - share) * tell_chance(
        shown, TELL_IF_HONEST
    )


@cache
def risk(share: float, shown: int) -> float:
    return share * tell_chance(shown, TELL_IF_SCAM) / pattern_chance(share, shown)
