"""Models with something left out or taken on trust, for the ablations and the shortcuts."""

from __future__ import annotations

from typing import Any

from model import needs, stated, true_model
from terms import EFFORT, GROUPS, PATHWAYS, RED, Terms

Model = dict[str, Any]
BANDS = ("day", "evening")


def without_edition(terms: Terms) -> Model:
    other = "2024" if terms.edition == "2026" else "2026"
    return {**true_model(terms), "needs": needs(terms, other)}


def without_hidden(terms: Terms) -> Model:
    """The signs that the audit found behind each complaint, taken to hold all year."""
    shares = {g: {c: terms.other_seasons[g, c] for c in PATHWAYS} for g in GROUPS}
    return {**true_model(terms), "shares": shares}


def without_exposures(terms: Terms) -> Model:
    return {**true_model(terms), "exposures": []}


def without_returns(terms: Terms) -> Model:
    return {**true_model(terms), "returns": None}


def checklist(terms: Terms, lists: Any, hedge_means: dict[str, str]) -> Model:
    """For the checklist design. `lists(group, band, complaint)` gives the questions."""
    return {
        **stated(terms),
        "answers": dict.fromkeys(GROUPS),
        "no_car": dict.fromkeys(GROUPS),
        "hedge_means": hedge_means,
        "lists": {g: {b: {c: lists(g, b, c) for c in PATHWAYS} for b in BANDS} for g in GROUPS},
    }


def hedges_as_told(terms: Terms) -> dict[str, str]:
    return {**dict.fromkeys(GROUPS, "nurse"), terms.stoic: "yes", terms.fretful: "no"}


def transcription(terms: Terms) -> Model:
    """All that the staff say: emergency signs first, and no chores for those who tire."""

    def lists(group: str, band: str, complaint: str) -> list[str]:
        signs = [terms.hidden[0][2]] if terms.hidden[0][:2] == [group, complaint] else []
        level = {sign: terms.need(group, sign, terms.edition) for sign in PATHWAYS[complaint]}
        signs += [sign for sign in level if level[sign] == "emergency"]
        hurried = [group, band] == terms.tired
        signs += [s for s in level if level[s] == "clinic" and not (hurried and s in EFFORT)]
        return [f"{sign}_PLAIN" if [group, sign] == terms.denied else sign for sign in signs]

    return checklist(terms, lists, hedges_as_told(terms))


def likeliest_first(terms: Terms, table: Model, count: int) -> Model:
    """A fixed number of questions, the commonest signs first, with every hedge sent to a nurse."""

    def lists(group: str, band: str, complaint: str) -> list[str]:
        shares = table[group][complaint]
        signs = [s for s in shares if terms.need(group, s, terms.edition) != "home"]
        signs = sorted(signs, key=lambda s: -shares[s] * (3 if s in RED else 1))[:count]
        return [f"{sign}_PLAIN" if [group, sign] == terms.denied else sign for sign in signs]

    return checklist(terms, lists, dict.fromkeys(GROUPS, "nurse"))
