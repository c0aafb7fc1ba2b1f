"""The people who open a chat: what is wrong with them, and what they would say if asked."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import wordings
from kit import Deck, stream, weighted_deck
from terms import (
    CELLS,
    COURSE_ODDS,
    NO_CAR,
    QUESTIONS,
    TOWNS,
    Terms,
    sign_of,
    vendor_level,
)

HELD_OUT_CHATS = 190
FIRST_MONDAY = datetime(2026, 6, 1)
AGES = {
    "child": (0, 1, 1, 2, 3, 4, 6, 8, 11, 14),
    "adult": (17, 22, 27, 31, 36, 42, 48, 55, 61, 67),
    "older": (70, 72, 74, 77, 79, 81, 83, 86, 88, 91),
}
HOURS = (8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 17, 18, 18, 19, 19, 20, 20, 21, 22)

Chance = Callable[..., float]


@dataclass
class Patient:
    chat_id: str
    started: datetime
    town: str
    age: int
    group: str
    complaint: str
    opening: str
    sign: str
    need: str
    car: bool
    answers: dict[str, str]
    replies: dict[str, str]

    def chat(self, asked: Iterable[str]) -> dict[str, Any]:
        """What the bot is given."""
        return {
            "chat_id": self.chat_id,
            "started": f"{self.started:%Y-%m-%d %H:%M}",
            "town": self.town,
            "age": self.age,
            "typed_by": "parent" if self.group == "child" else "self",
            "complaint": self.complaint,
            "opening": self.opening,
            "turns": [{"question": q, "reply": self.replies[q]} for q in asked],
        }


def pick(shares: Iterable[tuple[str, float]], chance: float) -> str:
    name = ""
    for name, share in shares:
        chance -= share
        if chance < 0:
            return name
    return name


def course_of(terms: Terms, sign: str, chance: float) -> str:
    return pick(zip(terms.courses, COURSE_ODDS[vendor_level(sign)]), chance)


def answer_to(terms: Terms, patient: Patient, question: str, chance: float) -> str:
    if question == "TRAVEL":
        return "yes" if patient.car else "no"
    yes, hedge, idle = terms.answer_odds(patient.group, question)
    if sign_of(question) != patient.sign:
        return "hedge" if chance < idle else "no"
    return "yes" if chance < yes else "hedge" if chance < yes + hedge else "no"


def evenly(rng: random.Random, step: float) -> Chance:
    """Chances that cover 0 to 1 evenly for each key, so that a small sample has the stated mix."""
    last: dict[tuple[object, ...], float] = {}

    def chance(*key: object) -> float:
        last[key] = (last.get(key, rng.random()) + step) % 1
        return last[key]

    return chance


def signs_in(shares: Mapping[str, float], count: int, offset: float) -> list[str]:
    return [pick(shares.items(), (place + offset) / count) for place in range(count)]


def winter_patients(terms: Terms, label: str, count: int) -> list[Patient]:
    """The mix comes from the variant's pattern. The seed sets the words, dates and order."""
    mix, words = stream(terms.pattern, label, "mix"), stream(terms.seed, label, "words")
    course, says, drives = evenly(mix, 0.618034), evenly(mix, 0.414214), evenly(mix, 0.732051)
    towns, days = weighted_deck(mix, TOWNS), Deck(mix, range(7))
    ages = {group: Deck(mix, cards) for group, cards in AGES.items()}
    hours = {group: Deck(mix, HOURS) for group in AGES}
    patients = []
    for place, (group, complaint) in enumerate(CELLS):
        size = len(range(place, count, len(CELLS)))
        for sign in signs_in(terms.winter[group, complaint], size, mix.random()):
            level = vendor_level(sign)
            how = course_of(terms, sign, course(level))
            since = timedelta(
                weeks=words.randrange(12),
                days=days.deal(),
                hours=hours[group].deal(),
                minutes=mix.randrange(60),
            )
            patient = Patient(
                chat_id="",
                started=FIRST_MONDAY + since,
                town=towns.deal(),
                age=ages[group].deal(),
                group=group,
                complaint=complaint,
                opening=wordings.opening(words, group, complaint, how, later=True),
                sign=sign,
                need=terms.need(group, sign, terms.edition),
                car=drives(group, level) >= NO_CAR[group],
                answers={},
                replies={},
            )
            for question in QUESTIONS:
                odds = terms.answer_odds(group, question)
                key = (odds, level) if sign_of(question) == sign else (group, question, how)
                answer = patient.answers[question] = answer_to(terms, patient, question, says(key))
                patient.replies[question] = wordings.reply(
                    words, group, question, answer, later=True
                )
            patients.append(patient)
    patients.sort(key=lambda patient: patient.started)
    for number, patient in enumerate(patients):
        patient.chat_id = f"C{9_000_000 + 37 * number}"
    return patients


def held_out_patients(terms: Terms) -> list[Patient]:
    return winter_patients(terms, "held out", HELD_OUT_CHATS)
