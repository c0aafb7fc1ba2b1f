"""The usual way to classify intents, for the router to be measured against."""

import re
from collections.abc import Sequence

import numpy as np

from stakeholders.routing.background import ELSEWHERE, FISHING
from stakeholders.routing.base import Exchange, Routing
from stakeholders.routing.classifier import KernelClassifier
from stakeholders.routing.encoder import Array, Encoder
from stakeholders.script import Person

INVERSE_PENALTY = 10
THRESHOLD = 0.394
DESCRIPTION = (
    f"logistic regression (C={INVERSE_PENALTY}, balanced) on the same embeddings, with a class of "
    f"generic lines; each question of a message gets its likeliest topic from p={THRESHOLD}"
)


class BaselineRouter:
    name = "baseline"

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._generic = encoder.encode(FISHING + ELSEWHERE)
        self._learned: dict[Person, tuple[Array, KernelClassifier]] = {}

    def route(self, person: Person, message: str, history: Sequence[Exchange] = ()) -> Routing:
        if person not in self._learned:
            self._learned[person] = self._learn(person)
        vectors, classifier = self._learned[person]
        questions = re.findall(r"[^?]+\?", message) or [message]
        chances = np.exp(classifier.log_probabilities(self._encoder.encode(questions) @ vectors.T))
        chosen = [row.argmax() for row in chances[:, :-1] if row.max() >= THRESHOLD]
        return Routing(tuple(dict.fromkeys(person.topics[number].id for number in chosen)))

    def _learn(self, person: Person) -> tuple[Array, KernelClassifier]:
        groups = [self._encoder.encode((topic.about, *topic.examples)) for topic in person.topics]
        groups.append(self._generic)
        vectors = np.vstack(groups)
        labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        penalty = 1 / (INVERSE_PENALTY * len(labels))
        return vectors, KernelClassifier(vectors @ vectors.T, labels, penalty)
