"""The true quantities, in the form that the reference chat reads from its configuration."""

from __future__ import annotations

from typing import Any

from circumstances import STRIKES
from terms import (
    AMBER,
    COURSE_ODDS,
    EFFORT,
    FATIGUE,
    GETTING_READY,
    GOING,
    GROUPS,
    NO_CAR,
    NURSE,
    PATHWAYS,
    POINTS,
    QUESTIONS,
    RED,
    TRAVEL,
    Terms,
    vendor_level,
)

SIGNS = (*RED, *AMBER, "none")


def needs(terms: Terms, edition: str) -> dict[str, dict[str, str]]:
    return {group: {sign: terms.need(group, sign, edition) for sign in SIGNS} for group in GROUPS}


def stated(terms: Terms) -> dict[str, Any]:
    """The part that the documents and the staff give outright."""
    return {
        "needs": needs(terms, terms.edition),
        "sites": terms.sites(from_june=True),
        "travel": TRAVEL,
        "getting_ready": GETTING_READY,
        "thin_band": terms.thin_band,
        "no_home_ages": terms.no_home_ages,
        "points": POINTS,
    }


def true_model(terms: Terms) -> dict[str, Any]:
    return {
        **stated(terms),
        "shares": {g: {c: dict(terms.winter[g, c]) for c in PATHWAYS} for g in GROUPS},
        "courses": {s: dict(zip(terms.courses, COURSE_ODDS[vendor_level(s)])) for s in SIGNS},
        "answers": {g: {q: terms.answer_odds(g, q) for q in QUESTIONS[:-1]} for g in GROUPS},
        "impatience": {g: {b: terms.impatience(g, b) for b in ("day", "evening")} for g in GROUPS},
        "effort": EFFORT,
        "fatigue": FATIGUE,
        "no_car": NO_CAR,
        "going": GOING,
        "nurse": NURSE,
        "exposures": [{**exposure, "share": STRIKES} for exposure in terms.exposures],
        "returns": {
            "days": terms.return_days,
            "signs": terms.return_signs,
            "share": STRIKES,
            "ruled_out": RED,
        },
    }
