"""The routers that need no language model."""

import functools
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stakeholders.routing.base import Exchange, Routing
from stakeholders.routing.lessons import Lessons
from stakeholders.routing.words import is_chinese
from stakeholders.script import Person

if TYPE_CHECKING:
    from stakeholders.routing.scoring import Model, Scorer

# A scorer takes about two megabytes. This holds the staff of a dozen cases.
MAX_PEOPLE_REMEMBERED = 96

_learning = threading.Lock()


@functools.lru_cache(maxsize=MAX_PEOPLE_REMEMBERED)
def _learn(lessons: Lessons, model: "Model | None") -> "Scorer":
    from stakeholders.routing.scoring import Scorer

    # The model knows only English. To it, all Chinese sentences look alike.
    chinese = is_chinese(" ".join(line for line, _ in lessons.labelled()))
    # One at a time, which bounds the memory that a crowd of first questions can take.
    with _learning:
        return Scorer(lessons, None if chinese else model)


class OfflineRouter:
    """Cheap to make and safe to share: the model and what is learned belong to the process."""

    def __init__(self, model: "Model | None") -> None:
        self._model = model

    @property
    def name(self) -> str:
        return "embedding" if self._model else "words"

    def prepare(self, person: Person) -> None:
        """Do now the work that the first message to this person would wait for."""
        if person.topics:
            _learn(Lessons.of(person), self._model)

    def route(self, person: Person, message: str, history: Sequence[Exchange] = ()) -> Routing:
        from stakeholders.routing.decision import Decision

        if not person.topics:
            return Routing()
        scorer = _learn(Lessons.of(person), self._model)
        return Decision(person, scorer, message, history).routing()


def embedding_router(folder: Path) -> OfflineRouter:
    """Raises RouterUnavailable if the model in ``folder`` is absent or corrupt."""
    from stakeholders.routing.encoder import shared_encoder
    from stakeholders.routing.scoring import Model

    return OfflineRouter(Model(shared_encoder(folder), folder))


def word_router() -> OfflineRouter:
    return OfflineRouter(None)
