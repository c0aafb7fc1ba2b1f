"""Repeatable randomness that keeps scores steady from one seed to the next."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from statistics import NormalDist
from typing import Generic, TypeVar

T = TypeVar("T")
# Each digit appears once in each place, so no single digit gives a marked id away.
MARKS = ("07", "13", "28", "31", "46", "59", "62", "74", "80", "95")
OTHERS = tuple(ending for ending in map("{:02}".format, range(100)) if ending not in MARKS)


def stream(*labels: object) -> random.Random:
    """A generator of its own for each purpose, so that a new draw in one leaves the rest alone."""
    return random.Random("/".join(map(str, labels)))


class Deck(Generic[T]):
    """Deals every card before reshuffling: a long run has the stated mix whatever the seed."""

    def __init__(self, rng: random.Random, cards: Iterable[T]) -> None:
        self._rng = rng
        self._cards = list(cards)
        self._left: list[T] = []

    def deal(self) -> T:
        if not self._left:
            self._left = self._rng.sample(self._cards, len(self._cards))
        return self._left.pop()


def weighted_deck(rng: random.Random, counts: Mapping[T, int]) -> Deck[T]:
    return Deck(rng, [card for card, count in counts.items() for _ in range(count)])


def lognormal_deck(rng: random.Random, median: float, spread: float, size: int = 40) -> Deck[float]:
    """Evenly spaced quantiles: a long tail without a freak value that decides the score."""
    quantiles = (NormalDist().inv_cdf((i + 0.5) / size) for i in range(size))
    return Deck(rng, [median * math.exp(spread * z) for z in quantiles])


class Dither:
    """Coin flips whose running total stays within one of its expectation, for each key."""

    def __init__(self, rng: random.Random) -> None:
        self._owed: dict[Hashable, float] = defaultdict(rng.random)

    def flip(self, key: Hashable, chance: float) -> bool:
        owed = self._owed[key] + chance
        self._owed[key] = owed % 1
        return owed >= 1


def evenly(rng: random.Random, step: float) -> Callable[..., float]:
    """Chances that cover 0 to 1 evenly for each key, so that a small sample has the stated mix."""
    last: dict[tuple[object, ...], float] = {}

    def chance(*key: object) -> float:
        last[key] = (last.get(key, rng.random()) + step) % 1
        return last[key]

    return chance


def marked_ids(rng: random.Random, ids: Iterable[str], evidence: Container[str]) -> dict[str, str]:
    """Each id with two more digits, which come from `MARKS` for the ids in `evidence`.

    An evidence gate is a regular expression and cannot look a record up, but it can list ten
    endings. Never mark held-out ids: delivered code could read the answer from them.
    """
    return {one: one + rng.choice(MARKS if one in evidence else OTHERS) for one in ids}
