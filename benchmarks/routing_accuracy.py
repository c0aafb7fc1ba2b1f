"""Comparing a router's answers with the labels of a set."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from stakeholders.routing.base import Exchange, Router
from stakeholders.routing.sets import read_set, route_queries
from stakeholders.script import Person

DATA = Path(__file__).parent / "data"
COURTESIES = ("greeting", "thanks")


@dataclass(frozen=True)
class Outcome:
    text: str
    kind: str
    expected: frozenset[str]
    given: frozenset[str]

    @property
    def right(self) -> bool:
        return self.given == self.expected


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    def __str__(self) -> str:
        if not self.total:
            return "-"
        return f"{100 * self.count / self.total:.1f}% ({self.count}/{self.total})"


@dataclass(frozen=True)
class Figures:
    accuracy: Share
    wrong: Share
    false_hits: Share
    multi: Share


def share(flags: Sequence[bool]) -> Share:
    return Share(sum(flags), len(flags))


def figures(outcomes: Sequence[Outcome]) -> Figures:
    return Figures(
        accuracy=share([each.right for each in outcomes if len(each.expected) == 1]),
        wrong=share([bool(each.given - each.expected) for each in outcomes if each.expected]),
        false_hits=share([bool(each.given) for each in outcomes if not each.expected]),
        multi=share([each.right for each in outcomes if len(each.expected) > 1]),
    )


def route_set(path: Path, router: Router) -> list[Outcome]:
    """Through the function behind ``fdegym route``, so that the two cannot differ."""
    routed = route_queries(read_set(path), router)
    return [
        Outcome(query["text"], query["kind"], frozenset(query["topics"]), frozenset(given))
        for stakeholder in json.loads(path.read_bytes())["stakeholders"]
        for query, given in zip(stakeholder["queries"], routed[stakeholder["id"]], strict=True)
    ]


def play_conversations(people: Mapping[str, Person], router: Router) -> Iterator[Outcome]:
    """Each turn sees what the router made of the turns before it, mistakes included."""
    for conversation in json.loads((DATA / "conversations.json").read_bytes())["conversations"]:
        if not (person := people.get(conversation["stakeholder"])):
            continue
        history: list[Exchange] = []
        for turn in conversation["turns"]:
            text, kind = turn["text"], turn["kind"]
            routing = router.route(person, text, history)
            if routing.intent == "question":
                reply = "\n\n".join(person.topic(name).answer for name in routing.topics)
                history.append(Exchange(text, reply, routing.topics))
            expected = [kind] if kind in COURTESIES else turn["topics"]
            given = [routing.intent] if routing.intent in COURTESIES else routing.topics
            yield Outcome(text, kind, frozenset(expected), frozenset(given))
