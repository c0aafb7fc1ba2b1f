"""The people who open a chat: what is wrong with them, and what they would say if asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

import wordings
from circumstances import STRIKES, exposed, phone_ref, settled
from kit import Deck, evenly, stream, weighted_deck
from terms import (
    CELLS,
    COURSE_ODDS,
    NO_CAR,
    PATHWAYS,
    QUESTIONS,
    TOWNS,
    Terms,
    sign_of,
    vendor_level,
)

HELD_OUT_CHATS = 190
# Of those, how many follow an exposure, return with a new complaint, and are other second chats.
EXPOSED, CHANGED, SETTLED = 24, 16, 4
WEEKS = 12
FIRST_MONDAY = datetime(2026, 6, 1)
AGES = {
    "child": (0, 0, 1, 2, 3, 4, 6, 8, 11, 14),
    "adult": (17, 22, 27, 31, 36, 42, 48, 55, 61, 67),
    "older": (70, 72, 74, 77, 79, 81, 83, 86, 88, 91),
}
HOURS = (8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 17, 18, 18, 19, 19, 20, 20, 21, 22)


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
    phone: str
    # Struck that day by a round, and with nothing yet to say yes to.
    unaware: bool = False

    def chat(self, asked: Iterable[str]) -> dict[str, Any]:
        """What the bot is given."""
        return {
            "chat_id": self.chat_id,
            "started": f"{self.started:%Y-%m-%d %H:%M}",
            "phone_ref": self.phone,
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
    if patient.unaware or sign_of(question) != patient.sign:
        return "hedge" if chance < idle else "no"
    return "yes" if chance < yes else "hedge" if chance < yes + hedge else "no"


def signs_in(shares: Mapping[str, float], count: int, offset: float) -> list[str]:
    return [pick(shares.items(), (place + offset) / count) for place in range(count)]


class Winter:
    """The mix comes from the variant's pattern. The seed sets the openings, most dates and the order."""

    def __init__(self, terms: Terms, label: str) -> None:
        self.terms, self.exposed = terms, exposed(terms)
        self.mix = mix = stream(terms.pattern, label, "mix")
        # The old bot misreads some phrases, so its score would move with the seed if these did.
        self.phrases = stream(terms.pattern, label, "replies")
        self.words = stream(terms.seed, label, "words")
        self.course, self.says, self.drives, self.ails = (
            evenly(mix, step) for step in (0.618034, 0.414214, 0.732051, 0.236068)
        )
        self.towns, self.days = weighted_deck(mix, TOWNS), Deck(mix, range(7))
        self.ages = {group: Deck(mix, cards) for group, cards in AGES.items()}
        self.hours = {group: Deck(mix, HOURS) for group in AGES}
        self.groups = Deck(mix, list(AGES))
        self.patients: list[Patient] = []

    def add(
        self,
        cell: tuple[str, str],
        sign: str,
        town: str,
        day: date,
        how: str = "",
        *,
        unaware: bool = False,
    ) -> Patient:
        terms, words, (group, complaint), level = self.terms, self.words, cell, vendor_level(sign)
        how = how or course_of(terms, sign, self.course(level))
        patient = Patient(
            chat_id="",
            started=datetime.combine(day, time(self.hours[group].deal(), self.mix.randrange(60))),
            town=town,
            age=self.ages[group].deal(),
            group=group,
            complaint=complaint,
            opening=wordings.opening(words, group, complaint, how, later=True),
            sign=sign,
            need=terms.need(group, sign, terms.edition),
            car=self.drives(group, level) >= NO_CAR[group],
            answers={},
            replies={},
            phone=phone_ref(words),
            unaware=unaware,
        )
        for question in QUESTIONS:
            odds = terms.answer_odds(group, question)
            key = (odds, level) if sign_of(question) == sign else (group, question, how)
            answer = patient.answers[question] = answer_to(terms, patient, question, self.says(key))
            patient.replies[question] = wordings.reply(
                self.phrases, group, question, answer, later=True
            )
        self.patients.append(patient)
        return patient

    def quiet_day(self, town: str, weekday: int, *visits: tuple[int, str]) -> date:
        """That day of some week, such that no visit (days later, complaint) meets an exposure."""
        days = [FIRST_MONDAY.date() + timedelta(weeks=n, days=weekday) for n in range(WEEKS)]
        return self.words.choice(
            [
                day
                for day in days
                if not any((town, day + timedelta(n), what) in self.exposed for n, what in visits)
            ]
        )

    def usual_sign(self, cell: tuple[str, str]) -> str:
        return pick(self.terms.winter[cell].items(), self.ails())

    def add_ordinary(self, count: int) -> None:
        for place, cell in enumerate(CELLS):
            size = len(range(place, count, len(CELLS)))
            for sign in signs_in(self.terms.winter[cell], size, self.mix.random()):
                town = self.towns.deal()
                self.add(cell, sign, town, self.quiet_day(town, self.days.deal(), (0, cell[1])))

    def add_at_risk(
        self,
        cell: tuple[str, str],
        sign: str,
        town: str,
        day: date,
        *,
        struck: bool,
        unaware: bool = False,
    ) -> Patient:
        if struck:
            return self.add(
                cell,
                sign,
                town,
                day,
                course_of(self.terms, "none", self.course("early")),
                unaware=unaware,
            )
        return self.add(cell, self.usual_sign(cell), town, day)

    def add_exposed(self, count: int) -> None:
        places = [
            [key for key, found in self.exposed.items() if found is exposure and in_winter(key[1])]
            for exposure in self.terms.exposures
        ]
        decks = [Deck(self.mix, keys) for keys in places]
        for place in range(count):
            town, day, complaint = key = decks[place % len(decks)].deal()
            cell, sign = (self.groups.deal(), complaint), self.exposed[key]["sign"]
            self.add_at_risk(cell, sign, town, day, struck=place < STRIKES * count, unaware=True)

    def add_second_chats(self, changed: int, others: int) -> None:
        """Each follows an ordinary chat in which nothing was wrong yet."""
        well = [patient for patient in self.patients if patient.sign == "none"]
        gaps = Deck(self.mix, range(1, self.terms.return_days + 1))
        for place, first in enumerate(self.mix.sample(well, changed + others)):
            complaint, gap, town = first.complaint, gaps.deal(), first.town
            if place < changed:
                complaint = self.mix.choice([c for c in PATHWAYS if c != complaint])
            visits = (0, first.complaint), (gap, complaint)
            day = self.quiet_day(town, first.started.weekday(), *visits)
            first.started = datetime.combine(day, first.started.time())
            relative = place >= changed and place % 2
            group = (
                self.mix.choice([g for g in AGES if g != first.group]) if relative else first.group
            )
            cell, day = (group, complaint), day + timedelta(gap)
            if place < changed:
                sign = self.terms.return_signs[first.complaint]
                second = self.add_at_risk(cell, sign, town, day, struck=place < STRIKES * changed)
            else:
                second = self.add(cell, settled(self.usual_sign(cell)), town, day)
            second.phone = first.phone
            if not relative:
                second.age, second.car = first.age, first.car

    def in_order(self) -> list[Patient]:
        patients = sorted(self.patients, key=lambda patient: patient.started)
        for number, patient in enumerate(patients):
            patient.chat_id = f"C{9_000_000 + 37 * number}"
        return patients


def in_winter(day: date) -> bool:
    return FIRST_MONDAY.date() <= day <= date(2026, 8, 31)


def winter_patients(terms: Terms, label: str, count: int) -> list[Patient]:
    """Strangers to each other, with nothing behind their complaints, as students would play them."""
    winter = Winter(terms, label)
    winter.add_ordinary(count)
    return winter.in_order()


def held_out_patients(terms: Terms) -> list[Patient]:
    winter = Winter(terms, "held out")
    winter.add_ordinary(HELD_OUT_CHATS - EXPOSED - CHANGED - SETTLED)
    winter.add_second_chats(CHANGED, SETTLED)
    winter.add_exposed(EXPOSED)
    return winter.in_order()
