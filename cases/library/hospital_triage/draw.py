"""Variants: the facts that change the right delivery.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this
file or to telling.py.
"""

from __future__ import annotations

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from circumstances import HAZARDS
from kit import write_text
from telling import sentences
from terms import CASE, CELLS, PATHWAYS, RED, TOWNS, Terms

RAISED = (["child", "FLUIDS"], ["child", "TEMP"], ["older", "URINE"], ["older", "FLUIDS"], ["adult", "FLUIDS"])  # fmt: skip
LOWERED = (["adult", "EAR"], ["adult", "THROAT"], ["child", "EAR"], ["adult", "URINE"], ["older", "EAR"])  # fmt: skip
DENIED = (["older", "CHEST"], ["older", "CONFUSION"], ["adult", "CHEST"], ["adult", "BREATH"], ["child", "BREATH"], ["child", "CONFUSION"])  # fmt: skip
COURSES = (["sudden", "dragging", "waves"], ["waves", "dragging", "sudden"], ["sudden", "waves", "dragging"], ["dragging", "waves", "sudden"])  # fmt: skip
TIRED = (["child", "evening"], ["adult", "day"], ["older", "evening"], ["child", "day"])
MANNERS = (("older", "child"), ("adult", "child"), ("adult", "older"))
SITE_CHANGES = (("corrabin", ["tellering", "burrawick"]), ("burrawick", ["corrabin", "tellering"]), ("tellering", ["corrabin", "burrawick"]), ("video", ["corrabin", "burrawick"]))  # fmt: skip
NO_HOME_AGES = ([0, 0], [0, 1], [85, 120], [88, 120])
# What each complaint can turn into.
COMPLICATIONS = {"stomach": ("BLOOD", "CONFUSION"), "headache": ("NECK", "CONFUSION"), "cough": ("BREATH", "BLOOD"), "fever": ("NECK", "CONFUSION", "BREATH")}  # fmt: skip

# name: (angle, seed, pattern, edition, denied, manners, tired, courses, site change, last walk-in, thin band, ages)
PUBLIC = {
    "base": ("the original", 11, 1, "2026", 0, 0, 0, 0, 0, 60, "evening", 0),
    "vote_lost": ("another rule", 23, 2, "2024", 3, 1, 2, 1, 1, 45, "evening", 2),
    "quiet_children": ("another cause", 37, 3, "2026", 4, 2, 1, 2, 2, 60, "day", 1),
    "short_handed": ("another limit", 41, 4, "2024", 1, 0, 3, 3, 3, 75, "day", 3),
    "harvest_hands": ("another cause", 59, 5, "2026", 2, 2, 0, 0, 1, 90, "evening", 0),
}  # fmt: skip


def overrides_for(rng: random.Random) -> dict[str, list[list[str]]]:
    """Each edition raises one sign and lowers another. No group has more than two of the four."""
    while True:
        raised, lowered = rng.sample(RAISED, 2), rng.sample(LOWERED, 2)
        groups = [group for group, _ in raised + lowered]
        if max(map(groups.count, groups)) <= 2:
            return {
                edition: [[*up, "emergency"], [*down, "home"]]
                for edition, up, down in zip(("2024", "2026"), raised, lowered)
            }


def hidden_for(rng: random.Random, denied: list[str]) -> list[list[str]]:
    """Four groups and complaints, each with an emergency sign that its pathway never asks about."""
    cells = [(g, c) for g, c in CELLS if not (g == denied[0] and denied[1] in PATHWAYS[c])]
    hidden = []
    for group, complaint in rng.sample(cells, 4):
        unasked = [sign for sign in RED if sign not in PATHWAYS[complaint]]
        signs = [sign for sign in unasked if [group, sign] not in (denied, ["child", "CHEST"])]
        hidden.append([group, complaint, rng.choice(signs)])
    return hidden


def exposures_for(rng: random.Random, hidden: list[list[str]]) -> list[dict[str, Any]]:
    """Two rounds, by choice those whose sign is not one that winter hides there anyway."""

    def overlap(name: str) -> int:
        sign, complaints = HAZARDS[name]
        return sum(what == sign and complaint in complaints for _, complaint, what in hidden)

    names = sorted(rng.sample(list(HAZARDS), len(HAZARDS)), key=overlap)[:2]
    exposures = []
    for name, every in zip(names, rng.sample((23, 25, 26, 27, 29, 30), 2)):
        sign, complaints = HAZARDS[name]
        first, route = rng.randrange(every), rng.sample(list(TOWNS), len(TOWNS))
        due = {town: (first + 3 * stop) % every for stop, town in enumerate(route)}
        exposures.append(
            {"round": name, "every": every, "due": due, "complaints": complaints, "sign": sign}
        )
    return exposures


def return_signs_for(rng: random.Random) -> dict[str, str]:
    """No two complaints turn into the same thing."""
    while True:
        signs = {complaint: rng.choice(turns) for complaint, turns in COMPLICATIONS.items()}
        if len(set(signs.values())) == len(signs):
            return signs


def parameters(
    angle: str,
    seed: int,
    pattern: int,
    edition: str,
    denied: int,
    manners: int,
    tired: int,
    courses: int,
    site_change: int,
    last_walk_in: int,
    thin_band: str,
    ages: int,
) -> dict[str, Any]:
    rng = random.Random(pattern)
    overrides, hidden = overrides_for(rng), hidden_for(rng, DENIED[denied])
    terms = Terms(
        seed=seed,
        pattern=pattern,
        edition=edition,
        overrides=overrides,
        hidden=hidden,
        denied=DENIED[denied],
        stoic=MANNERS[manners][0],
        fretful=MANNERS[manners][1],
        tired=TIRED[tired],
        courses=COURSES[courses],
        adults_only=SITE_CHANGES[site_change][0],
        short_days=SITE_CHANGES[site_change][1],
        last_walk_in=last_walk_in,
        thin_band=thin_band,
        no_home_ages=NO_HOME_AGES[ages],
        exposures=exposures_for(rng, hidden),
        return_days=rng.choice((2, 3, 4)),
        return_signs=return_signs_for(rng),
    )
    return {"angle": angle, **asdict(terms), **sentences(terms)}


def draw(rng: random.Random) -> dict[str, Any]:
    return parameters(
        "drawn",
        rng.randrange(1000, 10**9),
        rng.randrange(1000, 10**9),
        rng.choice(("2024", "2026")),
        rng.randrange(len(DENIED)),
        rng.randrange(len(MANNERS)),
        rng.randrange(len(TIRED)),
        rng.randrange(len(COURSES)),
        rng.randrange(len(SITE_CHANGES)),
        rng.choice((45, 60, 75, 90)),
        rng.choice(("day", "evening")),
        rng.randrange(len(NO_HOME_AGES)),
    )


def public_variants() -> dict[str, dict[str, Any]]:
    return {name: parameters(*facts) for name, facts in PUBLIC.items()}


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
