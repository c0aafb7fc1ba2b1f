"""The routers that need no language model."""

import re
from collections.abc import Sequence
from pathlib import Path

from stakeholders.routing.base import Exchange, RouterUnavailable, Routing
from stakeholders.routing.model import model_is_present
from stakeholders.routing.patterns import gates_met
from stakeholders.script import Person


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}|[\u4e00-\u9fff]", text.lower()))


class OfflineRouter:
    def __init__(self, name: str) -> None:
        self.name = name

    def prepare(self, person: Person) -> None:
        """Do now the work that the first message to this person would wait for."""

    def route(self, person: Person, message: str, history: Sequence[Exchange] = ()) -> Routing:
        asked = _words(message)
        scores = [
            (len(asked & _words(line)) / (len(asked | _words(line)) or 1), topic.id)
            for topic in person.topics
            for line in (topic.about, *topic.examples)
        ]
        score, best = max(scores, default=(0, ""))
        return Routing((best,) if score > 0.25 else (), gates_met(person, message))


def embedding_router(folder: Path) -> OfflineRouter:
    if not model_is_present(folder):
        raise RouterUnavailable(f"The routing model is not in {folder}.")
    return OfflineRouter("embedding")


def word_router() -> OfflineRouter:
    return OfflineRouter("words")
