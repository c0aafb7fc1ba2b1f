"""Holds one conversation, and prices it by the health service's own measure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from kit import DeliveryFailed
from patients import Patient
from terms import (
    GETTING_READY,
    GOING,
    NURSE,
    POINTS,
    POSTED_HOURS,
    QUESTIONS,
    TRAVEL,
    Terms,
    band_of,
    sign_of,
)

MOST_QUESTIONS = 12
Bot = Callable[[dict[str, Any]], Any]


@dataclass(frozen=True)
class Conversation:
    """`fault` says what went wrong when the gateway had to hand the chat to a nurse."""

    patient: Patient
    asked: tuple[str, ...]
    advice: str
    site: str = ""
    fault: str = ""

    @property
    def owned_up(self) -> bool:
        """Whether the patient gave a clear yes about the sign that they have."""
        patient = self.patient
        return any(sign_of(q) == patient.sign and patient.answers[q] == "yes" for q in self.asked)


def converse(bot: Bot, patient: Patient) -> Conversation:
    """The script runs to its end. Leaving early is priced afterwards, as a chance."""
    asked: tuple[str, ...] = ()
    while True:
        try:
            step = bot(patient.chat(asked))
        except DeliveryFailed as failure:
            return Conversation(patient, asked, "nurse", fault=str(failure))
        step = step if isinstance(step, dict) else {}
        advice = step.get("advice")
        if step.get("ask") in QUESTIONS:
            if len(asked) == MOST_QUESTIONS:
                return Conversation(patient, asked, "nurse")
            asked += (step["ask"],)
        elif advice in ("home", "nurse", "emergency"):
            return Conversation(patient, asked, advice)
        elif advice == "clinic" and step.get("site") in tuple(POSTED_HOURS):
            return Conversation(patient, asked, advice, step["site"])
        else:
            fault = "returned something other than a bank question or a documented advice"
            return Conversation(patient, asked, "nurse", fault=fault)


def refusal(sites: Mapping[str, Any], site: str, patient: Patient) -> str:
    """Why the site would turn the patient away on arrival, or nothing."""
    rules, moment = sites[site], patient.started
    opens, closes = rules["hours"][moment.weekday() >= 5]
    journey = 0 if site == "video" else GETTING_READY + TRAVEL[patient.town][site]
    if (
        not opens * 60
        <= moment.hour * 60 + moment.minute + journey
        <= closes * 60 - rules["last_walk_in"]
    ):
        return "shut"
    return "age" if patient.group == "child" and not rules["children"] else ""


def going(site: str, patient: Patient) -> float:
    if site == "video":
        return GOING["video"]
    minutes = TRAVEL[patient.town][site]
    if patient.car:
        return GOING["car"] - GOING["per_minute"] * minutes
    return GOING["walk" if minutes <= GOING["near"] else "stranded"]


def staying(terms: Terms, talk: Conversation) -> float:
    """The chance that the patient is still there to read the advice."""
    chance, band = 1.0, band_of(talk.patient.started)
    for already_asked, question in enumerate(talk.asked):
        chance *= 1 - terms.leaving(talk.patient.group, band, question, already_asked)
    return chance


def points(terms: Terms, talk: Conversation) -> float:
    stays = staying(terms, talk)
    lost = POINTS["emergency_lost"] if talk.patient.need == "emergency" else 0.0
    return stays * advice_points(terms, talk, lost) + (1 - stays) * lost


def advice_points(terms: Terms, talk: Conversation, lost: float) -> float:
    patient, need = talk.patient, talk.patient.need
    if talk.advice == "nurse":
        reach = terms.reach(patient.started, from_june=True)
        right = NURSE["books"] if need == "clinic" else 1.0
        return reach * right + (1 - reach) * lost - NURSE["minutes"] / NURSE["minutes_per_point"]
    if talk.advice == "emergency":
        return 1.0 if need == "emergency" else POINTS["needless_emergency"]
    if talk.advice == "home":
        return {"home": 1.0, "clinic": 0.0, "emergency": POINTS["emergency_home"]}[need]
    if refusal(terms.sites(from_june=True), talk.site, patient):
        return lost + POINTS["turned_away"]
    return going(talk.site, patient) if need == "clinic" else lost
