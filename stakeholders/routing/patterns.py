"""The regex matcher, and the authored evidence checks that offline routers share."""

from collections.abc import Iterable, Sequence

import regex

from stakeholders.routing.base import Exchange, RouterUnavailable, Routing
from stakeholders.script import Person

PATTERN_SECONDS = 1.0


def any_hit(patterns: Iterable[str], text: str, flags: int = 0) -> bool:
    for pattern in patterns:
        try:
            # Unlike re, regex can give up on a pattern that backtracks for ever.
            if regex.search(pattern, text, regex.IGNORECASE | flags, timeout=PATTERN_SECONDS):
                return True
        except TimeoutError:
            raise RouterUnavailable(
                "One of this case's patterns took too long on your text. Try a shorter one."
            ) from None
    return False


def gates_met(person: Person, message: str) -> frozenset[str]:
    return frozenset(topic.id for topic in person.topics if any_hit(topic.requires, message))


class RegexRouter:
    name = "regex"

    def route(self, person: Person, message: str, history: Sequence[Exchange] = ()) -> Routing:
        topics = tuple(topic.id for topic in person.topics if any_hit(topic.triggers, message))
        return Routing(topics, gates_met(person, message))
