"""What every router takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from stakeholders.script import Person

# A question has topics or none. "unsure" is a near miss that is worth rephrasing.
Intent = Literal["question", "unsure", "greeting", "thanks"]


class RouterUnavailable(Exception):
    """The message could not be routed, so it must be neither answered nor charged."""


@dataclass(frozen=True)
class Exchange:
    """An earlier message to the same person, with the topics that it was routed to."""

    question: str
    reply: str
    topics: tuple[str, ...]


@dataclass(frozen=True)
class Routing:
    topics: tuple[str, ...] = ()
    gates_met: frozenset[str] = frozenset()
    intent: Intent = "question"


class Router(Protocol):
    @property
    def name(self) -> str:
        """Stored with each attempt: "regex", "embedding", "words" or "llm"."""

    def route(self, person: Person, message: str, history: Sequence[Exchange] = ()) -> Routing:
        """Route one message. ``history`` is oldest first. Raises RouterUnavailable."""
