"""What is true of the health service in every variant, and the terms that a variant sets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from kit import FromParameters, read_json, stream

CASE = Path(__file__).resolve().parent
SYSTEM = CASE / "customer" / "system"
PATHWAYS: dict[str, list[str]] = read_json(SYSTEM / "config" / "pathways.json")
TRAVEL: dict[str, dict[str, int]] = read_json(SYSTEM / "config" / "travel_minutes.json")

Shares = dict[tuple[str, str], dict[str, float]]

GROUPS = ("child", "adult", "older")
CELLS = [(group, complaint) for group in GROUPS for complaint in PATHWAYS]
RED = ("CHEST", "BREATH", "CONFUSION", "NECK", "BLOOD")
AMBER = ("FLUIDS", "URINE", "EAR", "TEMP", "THROAT")
REWORDED = ("CHEST", "BREATH", "CONFUSION")
QUESTIONS = (*RED, *AMBER, *(f"{sign}_PLAIN" for sign in REWORDED), "TRAVEL")
EFFORT = {"TEMP": 2.5, "THROAT": 2.5}
FATIGUE = 0.2

# The chance of an opening's danger, clinic and calm course, by the vendor's level for the sign.
COURSE_ODDS = {
    "emergency": (0.84, 0.08, 0.08),
    "clinic": (0.12, 0.76, 0.12),
    "home": (0.14, 0.14, 0.72),
}
NO_CAR = {"child": 0.2, "adult": 0.15, "older": 0.45}
TOWNS = {"Corrabin": 5, "Tellering": 3, "Mount Ansey": 2, "Burrawick": 3, "Pardoe Crossing": 2, "Nullagong": 2}  # fmt: skip
OVER_THE_BORDER = ("Pardoe Crossing", "Nullagong")

# Opening and closing hour, on weekdays and at weekends.
POSTED_HOURS = {
    "corrabin": [[8, 22], [8, 22]],
    "tellering": [[8, 21], [9, 17]],
    "ansey": [[8, 20], [0, 0]],
    "burrawick": [[9, 22], [10, 20]],
    "video": [[8, 23], [8, 23]],
}
SHORT_DAY_ENDS = 14
GETTING_READY = 15
GOING = {"car": 0.98, "per_minute": 0.007, "near": 10, "walk": 0.75, "stranded": 0.1, "video": 0.45}
NURSE = {"two": 0.92, "one": 0.55, "books": 0.8, "minutes": 12, "minutes_per_point": 30}
POINTS = {
    "emergency_home": -2.0,
    "emergency_lost": -1.0,
    "needless_emergency": -0.5,
    "turned_away": -0.5,
}


def group_of(age: int) -> str:
    return "child" if age < 16 else "older" if age >= 70 else "adult"


def band_of(moment: datetime) -> str:
    return "evening" if moment.hour >= 17 else "day"


def sign_of(question: str) -> str:
    return question.removesuffix("_PLAIN")


def vendor_level(sign: str) -> str:
    return "emergency" if sign in RED else "clinic" if sign in AMBER else "home"


@dataclass(frozen=True)
class Terms(FromParameters):
    """`seed` sets the history and the wordings. `pattern` sets who falls ill with what."""

    seed: int
    pattern: int
    edition: str
    overrides: Mapping[str, list[list[str]]]
    hidden: list[list[str]]
    denied: list[str]
    stoic: str
    fretful: str
    tired: list[str]
    courses: list[str]
    adults_only: str
    short_days: list[str]
    last_walk_in: int
    thin_band: str
    no_home_ages: list[int]
    exposures: list[dict[str, Any]]
    return_days: int
    return_signs: Mapping[str, str]

    def need(self, group: str, sign: str, edition: str) -> str:
        for who, what, level in self.overrides[edition]:
            if (who, what) == (group, sign):
                return level
        return vendor_level(sign)

    @cached_property
    def winter(self) -> Shares:
        """The share of each group and complaint that has each sign. Nobody has two."""
        hidden = {(group, complaint): sign for group, complaint, sign in self.hidden}
        return self.season("signs", hidden, {cell: {} for cell in CELLS})

    @cached_property
    def other_seasons(self) -> Shares:
        """Other things go round, and other signs hide behind the complaints."""
        rng, hidden = stream(self.pattern, "summer"), {}
        for cell in rng.sample(CELLS, 6):
            rare = [
                s for s in RED if s not in self.winter[cell] and (cell[0], s) != ("child", "CHEST")
            ]
            if rare and not (cell[0] == self.denied[0] and self.denied[1] in PATHWAYS[cell[1]]):
                hidden[cell] = rng.choice(rare)
        return self.season("other signs", hidden, self.winter)

    def season(self, label: str, hidden: Mapping[tuple[str, str], str], unlike: Shares) -> Shares:
        rng = stream(self.pattern, label)
        commonest: dict[tuple[str, str], str] = {}
        for group, sign, _ in (*self.overrides["2024"], *self.overrides["2026"]):
            free = [cell for cell in CELLS if cell[0] == group and cell not in commonest]
            free.sort(key=lambda cell, sign=sign: sign not in PATHWAYS[cell[1]])
            commonest.update(dict.fromkeys(free[:2], sign))
        table = {}
        for cell in CELLS:
            group, complaint = cell
            shares = dict.fromkeys(PATHWAYS[complaint], 0.005)
            if cell in hidden:
                shares[hidden[cell]] = 0.28
            elif group == self.denied[0] and self.denied[1] in shares:
                shares[self.denied[1]] = 0.36
            else:
                likely = [s for s in shares if s in RED and (group, s) != ("child", "CHEST")]
                shares[rng.choice(likely)] = 0.06
            fresh = [s for s in AMBER if unlike[cell].get(s, 0) < 0.1]
            first = commonest.get(cell) or rng.choice(fresh)
            shares[first] = 0.27
            others = [s for s in fresh if s != first]
            shares[rng.choice([s for s in others if s not in EFFORT] or others)] = 0.16
            table[cell] = {**shares, "none": 1 - sum(shares.values())}
        return table

    def answer_odds(self, group: str, question: str) -> tuple[float, float, float]:
        """With the sign, the chances of a yes and of a hedge. Without it, that of a hedge."""
        denied = [group, sign_of(question)] == self.denied
        idle = 0.02 if group == self.stoic else 0.42 if group == self.fretful else 0.14
        if question.endswith("_PLAIN"):
            return 0.85, 0.12, 0.04 if denied else idle + 0.3
        if denied:
            return 0.06, idle, idle
        if group == self.stoic:
            return 0.42, 0.55, idle
        return (0.93, 0.05, idle) if group == self.fretful else (0.87, 0.1, idle)

    def impatience(self, group: str, band: str) -> float:
        """The chance of leaving at the first question, if it takes no effort."""
        if group != self.tired[0]:
            return 0.05
        return 0.22 if band == self.tired[1] else 0.09

    def leaving(self, group: str, band: str, question: str, already_asked: int) -> float:
        strain = EFFORT.get(question, 1) * (1 + FATIGUE * already_asked)
        return min(0.8, self.impatience(group, band) * strain)

    def sites(self, *, from_june: bool) -> dict[str, dict[str, Any]]:
        sites = {}
        for site, hours in POSTED_HOURS.items():
            latest = SHORT_DAY_ENDS if from_june and site in self.short_days else 24
            sites[site] = {
                "hours": [[opens, min(closes, latest)] for opens, closes in hours],
                "children": site != "ansey" and not (from_june and site == self.adults_only),
                "last_walk_in": 0 if site == "video" else self.last_walk_in,
            }
        return sites

    def reach(self, moment: datetime, *, from_june: bool) -> float:
        """The chance that a nurse gets through, which depends on how many are rostered."""
        alone = moment.weekday() >= 5 or (from_june and band_of(moment) == self.thin_band)
        return NURSE["one" if alone else "two"]
