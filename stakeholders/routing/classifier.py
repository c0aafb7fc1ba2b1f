"""The two terms of statistics that scoring needs.

scikit-learn has both, but importing it would add about a second to every command-line question.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from stakeholders.routing.encoder import Array

STEPS = 150


class TermIndex:
    """The TF-IDF cosine between a text and each of some lines."""

    def __init__(self, lines: Sequence[str], terms: Callable[[str], Iterable[str]]) -> None:
        self._terms = terms
        self._size = len(lines)
        counted = [Counter(terms(line)) for line in lines]
        self._lines_with = Counter(term for counts in counted for term in counts)
        postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for row, counts in enumerate(counted):
            for term, weight in self._weigh(counts).items():
                postings[term][row] = weight
        self._postings = {
            term: (np.array(list(rows)), np.array(list(rows.values()), dtype=np.float32))
            for term, rows in postings.items()
        }

    def similarities(self, text: str) -> Array:
        found = np.zeros(self._size, dtype=np.float32)
        counts = Counter(self._terms(text))
        for term, weight in self._weigh(counts).items():
            if term in self._postings:
                rows, weights = self._postings[term]
                found[rows] += weight * weights
        return found

    def among_lines(self) -> Array:
        found = np.zeros((self._size, self._size), dtype=np.float32)
        for rows, weights in self._postings.values():
            found[rows[:, None], rows] += weights[:, None] * weights
        return found

    def _weigh(self, counts: Counter[str]) -> dict[str, float]:
        # Terms that no line has still count towards the length, so new words weaken a match.
        weights = {
            term: (1 + math.log(count))
            * (1 + math.log((1 + self._size) / (1 + self._lines_with[term])))
            for term, count in counts.items()
        }
        norm = math.hypot(*weights.values())
        return {term: weight / norm for term, weight in weights.items()}


class KernelClassifier:
    """Logistic regression with balanced classes, on similarities to the training lines."""

    def __init__(self, similarities: Array, labels: NDArray[np.intp], penalty: float) -> None:
        # The added constant plays the part of an intercept.
        kernel = (similarities + 1).astype(np.float32)
        sizes = np.bincount(labels)
        wanted = np.eye(len(sizes), dtype=np.float32)[labels]
        weights = (1 / (len(sizes) * sizes[labels]))[:, None].astype(np.float32)
        # Accelerated gradient descent. The step comes from a bound on the loss's curvature.
        curvature = float((np.abs(kernel) @ weights).max()) / 2 + penalty
        ratio = math.sqrt(penalty / curvature)
        momentum = (1 - ratio) / (1 + ratio)
        current: Array = np.zeros_like(wanted)
        ahead = current
        for _ in range(STEPS):
            error = np.exp(_log_softmax(kernel @ ahead)) - wanted
            stepped = ahead - (weights * error + penalty * ahead) / curvature
            current, ahead = stepped, stepped + momentum * (stepped - current)
        self._coefficients = current

    def log_probabilities(self, similarities: Array) -> Array:
        return _log_softmax((similarities + 1) @ self._coefficients)


def _log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result
