"""Place scores on a chart."""

from collections.abc import Iterable
from dataclasses import dataclass

from cases.scoring import RESOLVED_FROM

# One disaster would otherwise squash every other bar. Its number says the rest.
LOWEST, HIGHEST = -1.0, 2.0


@dataclass(frozen=True)
class Span:
    """In percent of the chart's width."""

    start: float
    length: float


class Scale:
    """Always holds the untouched system and the reference."""

    def __init__(self, scores: Iterable[float]) -> None:
        held = [0.0, 1.0, *scores]
        self._low, self._high = max(min(held), LOWEST), min(max(held), HIGHEST)
        self.zero, self.resolved = self._place(0), self._place(RESOLVED_FROM)

    def _place(self, score: float) -> float:
        return min(max((score - self._low) / (self._high - self._low), 0), 1) * 100

    def span(self, one: float, other: float) -> Span:
        start, end = sorted((self._place(one), self._place(other)))
        return Span(start, end - start)
