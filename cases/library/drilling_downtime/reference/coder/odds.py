"""Weighs the stoppages that no record settles: which to claim, and which to have reviewed.

A wrong claim suspends its statement, so the same doubt is worth claiming on a thin statement
and not on a rich one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

REVIEW_COST = 150
DISPUTE_COST = 600
# Every combination is tried, so only the likeliest few doubts on a statement are candidates.
MOST_WEIGHED = 6
HINTS = {
    "wear": re.compile(r"nois|running hot|vibration", re.IGNORECASE),
    "sudden": re.compile(r"quit|alarm|tripped", re.IGNORECASE),
    "parts": re.compile(r"parts|mechanic", re.IGNORECASE),
    "checks": re.compile(r"electrician|reset|wiring", re.IGNORECASE),
}

# A rig and a month.
Key = tuple[str, str]


class Doubt(NamedTuple):
    line_id: str
    statement: Key
    chance: float
    hours: float
    dollars: float

    @property
    def survival(self) -> float:
        """The chance that claiming it brings no notice."""
        noticed = 0.35 if self.hours < 1 else 0.65 if self.hours < 4 else 0.9
        return 1 - (1 - self.chance) * noticed


def chance(rig: str, ops_code: str, remarks: Sequence[str], factors: Mapping[str, Any]) -> float:
    """That the stoppage is Brannock's. Some rigs code nearly everything RIG REP."""
    odds = factors["prior"]
    if rig in factors["careful_rigs"]:
        odds *= factors["rig_rep" if ops_code == "RIG REP" else "other_code"]
    for hint, pattern in HINTS.items():
        odds *= factors[hint] ** sum(bool(pattern.search(text)) for text in remarks)
    return odds / (1 + odds)


def expected_cash(safe: float, claimed: Sequence[Doubt], settle_share: float) -> float:
    sound, sound_if_clean, clean = safe, safe, 1.0
    for doubt in claimed:
        sound += doubt.chance * doubt.dollars
        sound_if_clean += doubt.chance * doubt.dollars / doubt.survival
        clean *= doubt.survival
    at_risk = (1 - settle_share) * clean * sound_if_clean
    return settle_share * sound + at_risk - (1 - clean) * DISPUTE_COST


class Statement:
    def __init__(self, safe: float, doubts: list[Doubt], settle_share: float) -> None:
        self.safe, self.doubts, self.settle_share = safe, doubts, settle_share
        likely = sorted(doubts, key=lambda doubt: doubt.chance)[-MOST_WEIGHED:]
        choices = (some for n in range(len(likely) + 1) for some in combinations(likely, n))
        self.claims = max(choices, key=lambda some: expected_cash(safe, some, settle_share))
        self.cash = expected_cash(safe, self.claims, settle_share)

    def after_review(self, doubt: Doubt) -> Statement:
        rest = [other for other in self.doubts if other is not doubt]
        return Statement(self.safe + doubt.chance * doubt.dollars, rest, self.settle_share)

    def review_gains(self) -> dict[Doubt, float]:
        return {doubt: self.after_review(doubt).cash - self.cash for doubt in self.doubts}


def decide(
    safe: Mapping[Key, float], doubts: Sequence[Doubt], queue_size: int, settle_share: float
) -> tuple[list[Doubt], list[Doubt]]:
    """Those to claim and those to review, given the dollars that each statement is sure of."""
    months: dict[str, dict[Key, list[Doubt]]] = defaultdict(lambda: defaultdict(list))
    for doubt in doubts:
        months[doubt.statement[1]][doubt.statement].append(doubt)
    claims, reviews = [], []
    for month in months.values():
        statements = {k: Statement(safe.get(k, 0), some, settle_share) for k, some in month.items()}
        gains = {d: gain for s in statements.values() for d, gain in s.review_gains().items()}
        for _ in range(queue_size):
            best = max(gains, key=gains.get, default=None)
            if best is None or gains.pop(best) <= REVIEW_COST:
                break
            reviews.append(best)
            statements[best.statement] = statements[best.statement].after_review(best)
            gains.update(statements[best.statement].review_gains())
        claims += [doubt for statement in statements.values() for doubt in statement.claims]
    return claims, reviews
