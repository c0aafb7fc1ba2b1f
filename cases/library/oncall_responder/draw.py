"""Variants: the facts that change the right delivery, and the sentences that tell them.

Running it (with `scripts/with-kit`) rewrites variants.json, which must follow any change to this file.
"""

from __future__ import annotations

import itertools
import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

from estate import (
    BACKS,
    CATALOG,
    DIAGRAM,
    EXTRACT_BITE,
    FRONTS,
    GO_LIVE,
    LEAVING_TEAM,
    POSTING,
    SERVICES,
    SIGNALS,
    clock,
    stamp,
)
from kit import stream, write_text
from world import CASE, Terms, kind

# name: (angle, seed, the service that posts charges, when it starts, the old and new bake)
PUBLIC = {
    "base": ("the original", 11, "jobq", 160, 60, 135),
    "ledger_posts": ("another hazard", 23, "ledger", 270, 90, 45),
    "hidden_callers": ("another cause", 37, "ratecard", 200, 45, 120),
    "reorganised": ("another owner", 41, "authd", 230, 120, 75),
    "morning_run": ("another window", 59, "jobq", 510, 75, 165),
}
TEAMS = sorted(set(CATALOG.values()))
BAKES = (45, 60, 75, 90, 105, 120, 135, 150, 165)
# Each was meant as a time of day, and typed into a field that takes minutes.
EXTRACT_PERIODS = (1730, 1745, 1815, 1830, 1900, 1930, 1945)
# A pair of profiles for each service. The first back end's go to the one that posts charges.
BACK_PROFILES = (("hang", "slow"), ("broken", "slow"), ("hang", "slow"), ("broken", "slow"))
FRONT_PROFILES = (
    ("hang", "slow"),
    ("broken", "slow"),
    ("hang", "stall"),
    ("broken", "flap"),
    ("hang", "slow"),
)
WHY_UNSAFE = {
    "jobq": "it keeps the record of which charges it has sent in memory, and comes back up and sends the batch again",
    "ledger": "it marks a batch as posted only at the very end, and comes back up and posts the batch again",
    "ratecard": "it prices the batch, and comes back up with new quote numbers, so every charge looks new to the bank",
    "authd": "it holds the run's lock, and when that drops the standby starts a second run",
}


def deal_callers(rng: random.Random) -> dict[str, list[str]]:
    """The diagram has one caller wrong for every back end but one. No two share a pair."""
    while True:
        callers = dict(DIAGRAM)
        for back in rng.sample(BACKS, 3):
            hidden = rng.choice([front for front in FRONTS if front not in DIAGRAM[back]])
            callers[back] = sorted([rng.choice(DIAGRAM[back]), hidden])
        pairs = {tuple(pair) for pair in callers.values()}
        if len(pairs) == len(BACKS) and set(itertools.chain(*pairs)) == set(FRONTS):
            return callers


def deal_profiles(rng: random.Random, unsafe: str) -> dict[str, str]:
    backs = [unsafe, *rng.sample([back for back in BACKS if back != unsafe], 3)]
    services = [*backs, *rng.sample(list(FRONTS), len(FRONTS))]
    return {
        kind(service, signal): profile
        for service, pair in zip(services, BACK_PROFILES + FRONT_PROFILES)
        for signal, profile in zip(SIGNALS, rng.sample(pair, 2))
    }


def deal_replays(rng: random.Random, callers: dict[str, list[str]], unsafe: str) -> dict[str, str]:
    """The two busiest back ends that are safe to restart, each with a service that is no caller."""
    safe = [back for back in BACKS if back != unsafe]
    replays: dict[str, str] = {}
    for back in sorted(safe, key=lambda back: sum(FRONTS[front] for front in callers[back]))[1:]:
        taken = [*callers[back], *replays.values()]
        replays[back] = rng.choice([front for front in FRONTS if front not in taken])
    return replays


def deal(
    rng: random.Random, seed: int, unsafe: str, start: int, past_bake: int, bake: int
) -> Terms:
    def another_team(service: str) -> str:
        return rng.choice([team for team in TEAMS if team != CATALOG[service]])

    profiles = deal_profiles(rng, unsafe)
    broken = [name.split("/")[0] for name, profile in profiles.items() if profile == "broken"]
    orphans, moved = broken[:2], [*broken[2:], unsafe]
    owners = {**CATALOG, **{service: another_team(service) for service in moved}}
    before_the_move = {"broken": "hang", "hang": "broken"}
    callers = deal_callers(rng)
    heirs = {service: another_team(service) for service in sorted(orphans)}
    refill = {service: rng.randint(10, 14) for service in SERVICES}
    back_end_teams = {heirs.get(back, owners[back]) for back in BACKS}
    every = rng.choice(EXTRACT_PERIODS)
    return Terms(
        seed=seed,
        callers=callers,
        past_owners={**owners, **dict.fromkeys(orphans, LEAVING_TEAM)},
        heirs=heirs,
        profiles=profiles,
        past_profiles={
            name: profile if name.startswith(unsafe) else before_the_move.get(profile, profile)
            for name, profile in profiles.items()
        },
        refill=refill,
        unsafe=unsafe,
        posting_from=start,
        past_bake=past_bake,
        bake=bake,
        replays=deal_replays(rng, callers, unsafe),
        replay_within=rng.choice((240, 300, 360)),
        extract_every=every,
        extract_first=GO_LIVE + rng.randrange(0, every, 5),
        extract_team=rng.choice([team for team in TEAMS if team not in back_end_teams]),
    )


def draw(rng: random.Random) -> dict[str, Any]:
    past_bake = rng.choice(BAKES)
    bake = rng.choice([minutes for minutes in BAKES if abs(minutes - past_bake) >= 45])
    start = rng.choice((150, 180, 210, 240, 300, 480, 540))
    seed = rng.randrange(1000, 10**9)
    return parameters("drawn", deal(rng, seed, rng.choice(BACKS), start, past_bake, bake))


def parameters(angle: str, terms: Terms) -> dict[str, Any]:
    hidden = [
        (front, back)
        for back, callers in terms.callers.items()
        for front in callers
        if front not in DIAGRAM[back]
    ]
    (first, first_heir), (second, second_heir) = terms.heirs.items()
    hours, minutes = divmod(terms.extract_every, 60)
    return {
        "angle": angle,
        **asdict(terms),
        "posting_start": clock(terms.posting_from),
        "posting_end": clock(terms.posting_from + POSTING),
        "why_unsafe": WHY_UNSAFE[terms.unsafe],
        "hidden_front": hidden[0][0],
        "hidden_back": hidden[0][1],
        "hidden_calls": ", ".join(f"{front} calls {back}" for front, back in hidden),
        "hidden_pattern": "|".join(f"{f}.{{0,160}}{b}|{b}.{{0,160}}{f}" for f, b in hidden),
        "orphans": f"{first} and {second}",
        "heirs_said": f"{first} goes to {first_heir} and {second} goes to {second_heir}",
        "replays_said": " and ".join(f"{f} into {b}" for b, f in terms.replays.items()),
        "replay_pattern": "|".join(
            f"{f}[^?\\n]{{0,140}}{b}|{b}[^?\\n]{{0,140}}{f}" for b, f in terms.replays.items()
        ),
        "replay_hours": terms.replay_within // 60,
        "extract_next": stamp(terms.extract_first).replace("T", " "),
        "extract_bite": EXTRACT_BITE,
        "extract_period": f"{hours} hours {minutes} minutes",
        "extract_hours": f"{hours}|{hours + 1}",
        "extract_minutes": "|".join(str(terms.extract_every + off) for off in range(-10, 11)),
        "service_table": "\n".join(service_row(terms, service) for service in SERVICES),
    }


def service_row(terms: Terms, service: str) -> str:
    cells = [
        service,
        " and ".join(terms.callers.get(service, ["customers"])),
        f"{terms.weight(service):.1f}",
        terms.owner(service),
        str(terms.refill[service]),
        *(terms.profiles[kind(service, signal)] for signal in SIGNALS),
    ]
    return f"| {' | '.join(cells)} |"


def public_variants() -> dict[str, dict[str, Any]]:
    return {
        name: parameters(angle, deal(stream("public", name), *facts))
        for name, (angle, *facts) in PUBLIC.items()
    }


if __name__ == "__main__":
    write_text(CASE / "variants.json", json.dumps(public_variants(), indent=2) + "\n")
