"""How strongly one question points at each of a person's topics."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from stakeholders.routing.background import ELSEWHERE, FISHING
from stakeholders.routing.classifier import KernelClassifier, TermIndex
from stakeholders.routing.encoder import Array, Encoder, unit
from stakeholders.routing.lessons import Lessons
from stakeholders.routing.message import is_question
from stakeholders.routing.spelling import Speller
from stakeholders.routing.words import (
    content_pieces,
    content_words,
    is_chinese,
    length,
    pieces,
    stem,
    words_and_pairs,
)

GENERIC = FISHING + ELSEWHERE
# A line this similar to one of a topic's questions may belong to it, so it is not taught as "none".
GENERIC_CLASH = 0.6
DECOY_CLASH = 0.75
# The share of similarity that comes from shared letters and words, and not from the model.
WORDING_SHARE = 0.35
# Directions in which one topic's questions vary by this much count for half.
PHRASING_VARIANCE = 0.02
# Divided by the number of classes, or each topic of a person with many would be learned less well.
PENALTY = 0.018
# From this similarity a question is one of the examples reworded, whatever the classifier thinks.
REWORDED = 0.9
REWORDED_SLOPE = 15
NEAREST_NONE = 3
NOT_ABOUT_LIKENESS = 0.5
TURNED_AWAY = -1.0
# The cosine between two questions on one topic, for examples of middling variety.
USUAL_LIKENESS = 0.45


@dataclass(frozen=True)
class Weights:
    """What is added to a topic's log probability. The held-out set has no say in these."""

    offset: float
    nearness: float
    terse: float
    log_length: float
    few_examples: float
    variety: float = 0


WITH_MODEL = Weights(
    offset=1.13, nearness=1.0, terse=0.75, log_length=0.28, few_examples=0.6, variety=0.8
)
WORDS_ONLY = Weights(offset=1.12, nearness=1.0, terse=0.4, log_length=0.22, few_examples=0.6)


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    folder: Path


class Scorer:
    """Learns one person's topics. Never changed afterwards, so threads may share it."""

    def __init__(self, lessons: Lessons, model: Model | None) -> None:
        self._model = model
        self._weights = WITH_MODEL if model else WORDS_ONLY
        labelled = lessons.labelled()
        authored = [*(line for line, _ in labelled), *lessons.not_about]
        decoys = lessons.decoys() if model else []
        lines = [*authored, *decoys, *GENERIC]
        none = len(lessons.topics)
        labels = np.array([label for _, label in labelled] + [none] * (len(lines) - len(labelled)))
        self._topic_lines = slice(len(labelled))
        self._not_about = slice(len(labelled), len(authored))
        self._examples = np.array([len(topic.questions) for topic in lessons.topics])
        asked = int(self._examples.sum())
        self._members = members = np.eye(none)[labels[:asked]]

        self._speller = Speller(authored, model.encoder.vocabulary if model else ())
        # With no model to weigh them, function words would drown the few words that matter.
        kinds = (pieces, words_and_pairs) if model else (content_pieces,)
        self._indexes = [TermIndex(lines, terms) for terms in kinds]
        similar = plain = np.mean([index.among_lines() for index in self._indexes], axis=0)
        if model:
            parts = (authored + decoys, GENERIC)
            vectors = np.vstack([model.encoder.encode_cached(p, model.folder) for p in parts])
            plain = vectors @ vectors.T
            self._damping = _damp_phrasing(vectors[:asked], members)
            self._vectors = unit(vectors @ self._damping)
            similar = _blend(self._vectors @ self._vectors.T, similar)

        limits = np.repeat(
            [np.inf, DECOY_CLASH, GENERIC_CLASH], [len(authored), len(decoys), len(GENERIC)]
        )
        self._variety = _variety(plain[:asked, :asked], members)
        self._kept = plain[:, :asked].max(axis=1) < limits
        self._is_none = labels[self._kept] == none
        self._classifier = KernelClassifier(
            similar[np.ix_(self._kept, self._kept)], labels[self._kept], PENALTY / (none + 1)
        )
        spread = (members * (similar[:asked, :asked] @ members)).sum(axis=0)
        self._centres = members / np.sqrt(np.maximum(spread, 1e-9))

        self._users: defaultdict[str, set[int]] = defaultdict(set)
        for line, label in labelled[:asked]:
            for word in content_words(line):
                for name in _names(word):
                    self._users[name].add(label)

    def scores(self, text: str) -> Array:
        """One for each topic, on the scale of a log probability. Zero is good enough to answer."""
        text = self._speller.correct(text)
        similar = np.mean([index.similarities(text) for index in self._indexes], axis=0)
        if self._model:
            vector = unit(self._model.encoder.encode([text])[0] @ self._damping)
            similar = _blend(self._vectors @ vector, similar)
        similar = similar[self._kept]

        # A classifier must put its belief somewhere, even when nothing it knows is close.
        nearness = similar[: len(self._centres)] @ self._centres
        nearness -= np.sort(similar[self._is_none])[-NEAREST_NONE:].mean()
        # Notes and long sentences both resemble the examples less than a plain question does.
        size = length(text)
        terse = 2 <= size <= 4 and not is_question(text.rstrip("?"))
        weights = self._weights
        scores: Array = (
            self._classifier.log_probabilities(similar)[:-1]
            + weights.offset
            + weights.nearness * nearness
            + weights.terse * terse
            + weights.log_length * math.log(min(max(size, 4), 30) / 8)
            + weights.few_examples / self._examples
            + weights.variety * self._variety
        )
        if self._turns_away(similar):
            return np.minimum(scores, TURNED_AWAY)
        nearest = (similar[: len(self._members), None] * self._members).max(axis=0)
        floor = np.where(nearest > REWORDED, REWORDED_SLOPE * (nearest - REWORDED), -np.inf)
        return np.maximum(scores, floor)

    def _turns_away(self, similar: Array) -> bool:
        closest = similar[self._topic_lines].max()
        # The author's few lines would otherwise be lost among hundreds of generated ones.
        excluded = similar[self._not_about].max(initial=0)
        return bool(closest <= 0 or excluded > max(closest, NOT_ABOUT_LIKENESS))

    def topics_named(self, words: Iterable[str]) -> int:
        """How many topics have one of these words to themselves."""
        users = (self._users.get(name, ()) for word in words for name in _names(word))
        return len({label for labels in users if len(labels) == 1 for label in labels})


def _names(word: str) -> list[str]:
    # Most Chinese words are two characters long, and nothing marks where they end.
    return [*map("".join, pairwise(word))] if is_chinese(word) else [stem(word)]


def _variety(similar: Array, members: Array) -> float:
    """Where a topic's own examples differ widely, a new question will be far from them too."""
    pairs = (members @ members.T > 0) & ~np.eye(len(members), dtype=bool)
    return USUAL_LIKENESS - float(similar[pairs].mean()) if pairs.any() else 0


def _blend(by_meaning: Array, by_wording: Array) -> Array:
    return (1 - WORDING_SHARE) * by_meaning + WORDING_SHARE * by_wording


def _damp_phrasing(vectors: Array, members: Array) -> Array:
    """A map that shrinks the ways in which questions on the same topic differ."""
    means = members.T @ vectors / members.sum(axis=0)[:, None]
    deviations = vectors - members @ means
    variances, directions = np.linalg.eigh(deviations.T @ deviations / len(vectors))
    damping: Array = (directions / np.sqrt(1 + variances / PHRASING_VARIANCE)).astype(np.float32)
    return damping
