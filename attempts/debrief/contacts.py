"""Each message, wait and trial run of an attempt, with who it went to and what it brought."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext as _

from attempts.models import Attempt, Event
from cases.format import Task
from stakeholders.script import Letter
from stakeholders.state import MESSAGES, Entry


@dataclass(frozen=True)
class Contact:
    number: int
    after: timedelta
    entry: Entry
    who: str
    letters: list[Letter]
    # The key facts that nothing earlier had given.
    new_facts: list[str]
    remark: str


def contacts(*, attempt: Attempt, task: Task) -> list[Contact]:
    unknown, made = list(task.case.truth.key_stakeholder_facts), []
    for event in attempt.events.filter(kind=Event.Kind.CONVERSATION):
        entry = Entry.model_validate(event.data)
        new = [fact for fact in unknown if fact in entry.facts]
        unknown = [fact for fact in unknown if fact not in new]
        read = entry.topics if entry.outcome == "inbox" else ()
        letters = [letter for letter in task.script.inbox if letter.id in read]
        after = event.at - attempt.started_at
        who, remark = _who(task, entry), _remark(task, entry)
        made.append(Contact(event.number, after, entry, who, letters, new, remark))
    return made


def cost_by_contact(made: Sequence[Contact]) -> list[tuple[str, float]]:
    """The dearest first."""
    costs: dict[str, float] = {}
    for contact in made:
        if contact.entry.cost:
            costs[contact.who] = costs.get(contact.who, 0) + contact.entry.cost
    return sorted(costs.items(), key=lambda total: -total[1])


def _who(task: Task, entry: Entry) -> str:
    if entry.outcome in MESSAGES and (person := task.script.person(entry.to)):
        return person.name
    return {"wait": _("Waiting"), "inbox": _("Inbox")}.get(entry.outcome, _("Trial run"))


def _remark(task: Task, entry: Entry) -> str:
    """Why a contact was dear or came to nothing."""
    if entry.outcome == "answered" and (person := task.script.person(entry.to)):
        if person.off_limits:
            return _("Off limits")
        if entry.cost > person.cost:
            return _("Dearer after many questions")
        return "" if entry.topics else _("Matched nothing they know")
    return {
        "refused": _("Out of patience"),
        "gone": _("Already gone"),
        "rephrase": _("Asked you to rephrase"),
        "trial_failed": _("Broke down"),
    }.get(entry.outcome, "")
