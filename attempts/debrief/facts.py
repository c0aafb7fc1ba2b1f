"""Each key fact: who knew it, and whether and when the learner got it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from attempts.debrief.contacts import Contact
from cases.format import Task
from stakeholders.script import Person, Topic


@dataclass(frozen=True)
class Source:
    name: str
    role: str
    says: str


@dataclass(frozen=True)
class KeyFact:
    label: str
    sources: list[Source]
    found: Contact | None
    # What last kept it back, if the learner did raise it with someone who knew.
    obstacle: str


def key_facts(*, task: Task, contacts: Sequence[Contact]) -> list[KeyFact]:
    return [_key_fact(task, fact, contacts) for fact in task.case.truth.key_stakeholder_facts]


def _key_fact(task: Task, fact: str, contacts: Sequence[Contact]) -> KeyFact:
    told = [
        (person, topic)
        for person in task.script.people
        for topic in person.topics
        if fact in topic.facts
    ]
    sources = [Source(person.name, person.role, topic.answer) for person, topic in told]
    sources += [
        Source(letter.sender, _("in your inbox"), letter.text)
        for letter in task.script.inbox
        if fact in letter.facts
    ]
    about = next((topic.about for person, topic in told if topic.about), "")
    label = task.fact_labels.get(fact) or about or fact.removeprefix("F_").replace("_", " ")
    found = next((contact for contact in contacts if fact in contact.new_facts), None)
    obstacles = [] if found else list(_obstacles(told, contacts))
    return KeyFact(label, sources, found, obstacles[-1] if obstacles else "")


def _obstacles(told: Sequence[tuple[Person, Topic]], contacts: Sequence[Contact]) -> Iterator[str]:
    put_off = _("You raised it with %s, who needed time. A later question would have got it.")
    reasons = {
        "gated": _("You raised it with %s, who wanted evidence first."),
        "needs_prior": _("You raised it with %s, who needed you to learn something else first."),
        "stalled": put_off,
        "too_soon": put_off,
    }
    for contact in contacts:
        for person, topic in told:
            for obstacle, reason in reasons.items():
                if (
                    contact.entry.to == person.id
                    and f"{topic.id}:{obstacle}" in contact.entry.topics
                ):
                    yield reason % person.name
