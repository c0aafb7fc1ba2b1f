"""The record of an engagement, and the state that is folded from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from stakeholders.routing.base import Exchange
from stakeholders.script import Letter, Person, Script

Outcome = Literal[
    "answered",  # accepted and charged, whether or not a topic matched
    "refused",  # patience or the shared budget was spent
    "gone",
    "rephrase",
    "courtesy",
    "wait",
    "inbox",
    "trial",
    "trial_failed",
]
MESSAGES = ("answered", "refused", "gone", "rephrase", "courtesy")
UNLOGGED = ("rephrase", "courtesy", "trial_failed")


class Entry(BaseModel):
    """One thing that happened. It holds every decision, so folding never routes again."""

    model_config = ConfigDict(frozen=True)

    outcome: Outcome
    ts: float
    at: str | None = None
    to: str
    question: str = ""
    reply: str = ""
    topics: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    n_asked: int = 0
    cost: float = 0.0
    minutes: float = 0.0
    routed: tuple[str, ...] = ()
    stalled: tuple[str, ...] = ()
    stats: Any = None

    def log_line(self) -> dict[str, Any]:
        """This entry as a line of ``logs/ask.jsonl``, which graders may read."""
        keys = {"ts", "at", "to", "question", "topics", "facts", "n_asked", "cost"}
        line = self.model_dump(mode="json", include=keys)
        if self.outcome == "trial":
            del line["at"]
            line["pilot"] = self.stats
        return line


@dataclass
class Stall:
    lines_used: int = 0
    last_ts: float = 0.0
    free_at: timedelta | None = None


@dataclass
class State:
    script: Script
    elapsed: timedelta = timedelta()
    asked: Counter[str] = field(default_factory=Counter)
    rephrases: Counter[str] = field(default_factory=Counter)
    known: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    stalls: dict[tuple[str, str], Stall] = field(default_factory=dict)
    history: defaultdict[str, list[Exchange]] = field(default_factory=lambda: defaultdict(list))
    trial_days: int = 0

    @classmethod
    def fold(cls, script: Script, entries: Iterable[Entry]) -> "State":
        state = cls(script)
        for entry in entries:
            state.apply(entry)
        return state

    def apply(self, entry: Entry) -> None:
        if entry.outcome == "gone":
            return
        if entry.outcome == "answered":
            self.asked[entry.to] += 1
            self.history[entry.to].append(Exchange(entry.question, entry.reply, entry.routed))
            for topic_id in entry.stalled:
                self._note_stall(entry, topic_id)
        elif entry.outcome == "rephrase":
            self.rephrases[entry.to] += 1
        elif entry.outcome == "inbox":
            self.read.update(entry.topics)
        elif entry.outcome in ("trial", "trial_failed"):
            self.trial_days += 1
        self.known.update(entry.facts)
        self.elapsed += timedelta(minutes=entry.minutes)

    def _note_stall(self, entry: Entry, topic_id: str) -> None:
        stall = self.stalls.setdefault((entry.to, topic_id), Stall())
        stall.lines_used += 1
        stall.last_ts = entry.ts
        person = self.script.person(entry.to)
        hours = person.topic(topic_id).available_after_hours if person else None
        if self.script.clock and hours:
            stall.free_at = self.elapsed + timedelta(hours=hours)

    @property
    def accepted(self) -> int:
        return self.asked.total()

    @property
    def now(self) -> datetime | None:
        return self.script.clock.start + self.elapsed if self.script.clock else None

    def stamp(self, later: timedelta = timedelta()) -> str | None:
        if not self.script.clock:
            return None
        moment = self.script.clock.start + self.elapsed + later
        if self.script.clock.lang == "zh":
            weekday = "一二三四五六日"[moment.weekday()]
            return f"{moment.month}月{moment.day}日 周{weekday} {moment:%H:%M}"
        return f"{moment:%a %d %b %H:%M}"

    def has_reached(self, moment: datetime | None) -> bool:
        return moment is not None and self.now is not None and self.now >= moment

    def _hours_passed(self, hours: float) -> bool:
        return self.script.clock is not None and self.elapsed >= timedelta(hours=hours)

    def is_gone(self, person: Person) -> bool:
        return (
            (person.gone_after_hours is not None and self._hours_passed(person.gone_after_hours))
            or self.has_reached(person.gone_at)
            or (person.gone_after_asks is not None and self.accepted >= person.gone_after_asks)
        )

    @property
    def shared_left(self) -> int | None:
        total = self.script.total_questions
        return None if total is None else total - self.accepted

    def patience_left(self, person: Person) -> int | None:
        return None if person.patience is None else person.patience - self.asked[person.id]

    def will_listen(self, person: Person) -> bool:
        budgets = (self.shared_left, self.patience_left(person))
        return not self.is_gone(person) and all(left is None or left > 0 for left in budgets)

    def questions_left(self, person: Person) -> int | None:
        """The count that a learner may see, if any."""
        if not self.script.show_budget:
            return None
        return self.patience_left(person) if self.shared_left is None else self.shared_left

    @property
    def arrived(self) -> list[Letter]:
        return [
            letter
            for letter in self.script.inbox
            if (letter.after_hours is None or self._hours_passed(letter.after_hours))
            and (letter.after_asks is None or self.accepted >= letter.after_asks)
            and (letter.after_fact is None or letter.after_fact in self.known)
        ]

    @property
    def unread(self) -> list[Letter]:
        return [letter for letter in self.arrived if letter.id not in self.read]

    @property
    def trials_left(self) -> int:
        return max(0, self.script.pilot.max_runs - self.trial_days)
