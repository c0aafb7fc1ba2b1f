"""What a policy believes: the configuration that the policies in `reference/` read."""

from __future__ import annotations

from statistics import mean
from typing import Any

from terms import (
    APPEAL_COST,
    ITEMS,
    LETTER_FEE,
    NURSE_FEE,
    OFFICES,
    OVERTAKEN_RISK,
    PHYSICIAN_FEE,
    PROCEDURES,
    SITTING_MINUTES,
    SOUND_RISK,
    THERAPY_VISITS,
    TRAY_DAYS,
    WINDOW_DAYS,
    Terms,
    date_of,
)
from traffic import OVERTAKEN_PER_PAPER

Model = dict[str, Any]
# What a nurse's call on a later day is likely to be worth to some other case.
NURSE_PRICE = 1000


def stated(terms: Terms) -> Model:
    """Only what the documents and the staff give outright."""
    return {
        "old": {name: list(procedure.items) for name, procedure in PROCEDURES.items()},
        "new": terms.new_criteria,
        "new_from": terms.new_from,
        "therapy_visits": THERAPY_VISITS,
        "prices": {name: procedure.price for name, procedure in PROCEDURES.items()},
        "day_costs": {name: procedure.day_cost for name, procedure in PROCEDURES.items()},
        "fees": {"ask": LETTER_FEE, "nurse": NURSE_FEE, "physician": PHYSICIAN_FEE},
        "appeal": APPEAL_COST,
    }


def true_model(terms: Terms) -> Model:
    return {
        **stated(terms),
        "nurse_price": NURSE_PRICE,
        "answers": [terms.answer_chance(count) for count in (1, 2, 3)],
        "tray_days": TRAY_DAYS,
        "cycle": terms.cycle,
        "rounds": {office: date_of(terms.next_round(office, 0)) for office in OFFICES},
        "sitting_minutes": SITTING_MINUTES,
        "missing": {
            sent: {item: terms.missing_risk(item, sent) for item in ITEMS}
            for sent in ("alone", "stack")
        },
        "telling_claims": [terms.overtaken_after, terms.overtaken_by],
        "window": WINDOW_DAYS,
        "attached": {"sound": SOUND_RISK, "overtaken": OVERTAKEN_RISK},
    }


def without_rounds(model: Model) -> Model:
    return {**model, "rounds": {}}


def without_sittings(model: Model) -> Model:
    pooled = {item: mean(risks[item] for risks in model["missing"].values()) for item in ITEMS}
    return {**model, "missing": {"alone": pooled, "stack": pooled}}


def without_overtaking(model: Model) -> Model:
    pooled = SOUND_RISK + OVERTAKEN_PER_PAPER * OVERTAKEN_RISK
    return {**model, "attached": {"sound": pooled, "overtaken": pooled}}


def first_story(model: Model) -> Model:
    return without_rounds(without_sittings(without_overtaking(model)))
