"""Repeatable randomness that keeps scores steady from one seed to the next."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping
from statistics import NormalDist
from typing import Generic, TypeVar

T = TypeVar("T")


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
