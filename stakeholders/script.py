"""The schema of ``npcs.json``. Unknown keys are kept out of the way, as the format allows them."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"expected a regular expression, but {pattern!r}: {error}") from None
    return pattern


def _read_moment(value: object) -> datetime:
    try:
        return datetime.strptime(str(value), "%Y-%m-%dT%H:%M")
    except ValueError:
        raise ValueError(f"expected a time like 2027-03-01T09:00, not {value!r}") from None


Pattern = Annotated[str, AfterValidator(_compiles)]
Moment = Annotated[datetime, BeforeValidator(_read_moment)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0)]
Id = Annotated[str, Field(min_length=1)]


def _refuse_repeats(ids: Iterable[str], what: str) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"expected each {what} id once, but {repeated[0]!r} is repeated")


class Part(BaseModel):
    """Frozen, with tuples for lists, so that a router can cache its work per person."""

    model_config = ConfigDict(frozen=True, extra="ignore")


class Topic(Part):
    id: Id
    answer: str
    facts: tuple[str, ...] = ()
    triggers: tuple[Pattern, ...] = ()
    about: str = ""
    examples: tuple[str, ...] = ()
    requires: tuple[Pattern, ...] = ()
    gate: str | tuple[str, ...] | None = None
    gate_miss: str | None = None
    requires_hint: str | None = None
    requires_facts: tuple[str, ...] = ()
    requires_miss: str | None = None
    exclusive: bool = False
    stall: tuple[str, ...] = ()
    stall_again: str | None = None
    available_at: Moment | None = None
    available_after_hours: Amount | None = None
    stall_seconds: Amount | None = None

    @property
    def gated(self) -> bool:
        return bool(self.gate or self.requires)


class Person(Part):
    id: Id
    name: str
    role: str
    blurb: str
    topics: tuple[Topic, ...] = ()
    fallback: str = ""
    not_about: tuple[str, ...] = ()
    rephrase: str | None = None
    greeting: str | None = None
    welcome: str | None = None
    patience: Count | None = None
    out_of_patience: str | None = None
    cost: Amount = 0
    soft_limit: Count | None = None
    over_factor: Amount = 3
    off_limits: bool = False
    off_limits_reply: str | None = None
    overflow: str | None = None
    gone_after_hours: Amount | None = None
    gone_at: Moment | None = None
    gone_after_asks: Count | None = None
    gone_label: str | None = None
    gone_reply: str | None = None

    @model_validator(mode="after")
    def _has_a_script(self) -> Self:
        if self.topics or not self.off_limits:
            for key in ("topics", "fallback"):
                if key not in self.model_fields_set:
                    raise ValueError(f"expected the key {key!r}")
        _refuse_repeats((topic.id for topic in self.topics), "topic")
        return self

    def topic(self, topic_id: str) -> Topic:
        return next(topic for topic in self.topics if topic.id == topic_id)


class Clock(Part):
    start: Moment
    ask_minutes: Amount = 120
    wait_cost_per_day: Amount = 0
    lang: str = "en"


class Letter(Part):
    """A message that arrives in the inbox once all of its conditions hold."""

    id: Id
    sender: str = Field(alias="from")
    text: str
    facts: tuple[str, ...] = ()
    after_hours: Amount | None = None
    after_asks: Count | None = None
    after_fact: str | None = None


class TrialRules(Part):
    max_runs: Count = 3
    cost: tuple[Amount, ...] = Field(default=(0,), min_length=1)
    exhausted: str | None = None


class Script(Part):
    people: tuple[Person, ...] = Field(alias="npcs")
    matcher: Literal["regex", "llm", "semantic"] = "regex"
    total_questions: Count | None = None
    show_budget: bool = True
    clock: Clock | None = None
    inbox: tuple[Letter, ...] = ()
    pilot: TrialRules = TrialRules()

    @field_validator("matcher", mode="before")
    @classmethod
    def _anything_else_is_regex(cls, value: Any) -> Any:
        return value if value in ("llm", "semantic") else "regex"

    @model_validator(mode="after")
    def _can_be_routed(self) -> Self:
        _refuse_repeats((person.id for person in self.people), "person")
        _refuse_repeats((letter.id for letter in self.inbox), "inbox")
        if self.matcher != "regex":
            for person in self.people:
                for topic in person.topics:
                    if not topic.about:
                        raise ValueError(
                            f"expected 'about' on topic {topic.id!r} of {person.id!r}, "
                            f"as the {self.matcher} matcher needs it"
                        )
        return self

    def person(self, person_id: str) -> Person | None:
        return next((person for person in self.people if person.id == person_id), None)
