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
    WithJsonSchema,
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
Moment = Annotated[
    datetime,
    BeforeValidator(_read_moment),
    WithJsonSchema({"type": "string", "pattern": r"^\d{4}-\d\d?-\d\d?T\d\d?:\d\d?$"}),
]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0)]
Id = Annotated[str, Field(min_length=1)]


def _refuse_repeats(ids: Iterable[str], what: str) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"expected each {what} id once, but {repeated[0]!r} is repeated")


class Part(BaseModel):
    """Frozen, with tuples for lists, so that a router can cache its work per person."""

    model_config = ConfigDict(frozen=True, extra="ignore", use_attribute_docstrings=True)


class Topic(Part):
    id: Id
    """A few meaningful words, unique for this person. The offline router learns from it."""
    answer: str
    """The reply, word for word."""
    facts: tuple[str, ...] = ()
    """Ids of the facts that the answer releases."""
    triggers: tuple[Pattern, ...] = ()
    """For the regex matcher: any hit, ignoring case, selects the topic."""
    about: str = ""
    """One plain line on what the topic covers. The semantic and llm matchers need it."""
    examples: tuple[str, ...] = ()
    """Questions that should reach this topic, as a newcomer would word them."""
    requires: tuple[Pattern, ...] = ()
    """Evidence: one of these patterns must match the message before the answer is given."""
    gate: str | tuple[str, ...] | None = None
    """For a language model: conditions, in prose, that the message must all meet."""
    gate_miss: str | None = None
    """The reply when the evidence or condition is missing."""
    requires_hint: str | None = None
    """Used in place of `gate_miss` if that is absent."""
    requires_facts: tuple[str, ...] = ()
    """Facts that must all be known before this message."""
    requires_miss: str | None = None
    """The reply when one of `requires_facts` is not yet known."""
    exclusive: bool = False
    """Once its gate is met, this topic displaces every other that the message matched."""
    stall: tuple[str, ...] = ()
    """Replies that put the learner off, one for each asking, before the answer."""
    stall_again: str | None = None
    """The reply when asked again too soon after stalling."""
    available_at: Moment | None = None
    """Stalling ends at this time on the clock. Needs `stall`."""
    available_after_hours: Amount | None = None
    """Clock hours from the last stalling reply until the answer. Needs `stall`."""
    stall_seconds: Amount | None = None
    """Real seconds from the last stalling reply until the answer. Needs `stall`."""

    @property
    def gated(self) -> bool:
        return bool(self.gate or self.requires)


class Person(Part):
    id: Id
    """What the learner types in `bin/ask ID`."""
    name: str
    """The name in the directory."""
    role: str
    """The job title in the directory."""
    blurb: str
    """A line about them in the directory."""
    topics: tuple[Topic, ...] = ()
    """What they can answer. Only someone off limits may leave this out."""
    fallback: str = ""
    """The reply when no topic fits. Only someone off limits may leave this out."""
    not_about: tuple[str, ...] = ()
    """Near misses: questions that sound like a topic but should not earn its answer."""
    rephrase: str | None = None
    """The free reply to a question that nearly fits a topic."""
    greeting: str | None = None
    """The free reply to a greeting, under the semantic matcher."""
    welcome: str | None = None
    """The free reply to thanks, under the semantic matcher."""
    patience: Count | None = None
    """How many messages they accept."""
    out_of_patience: str | None = None
    """The reply once their patience or the shared budget is spent."""
    cost: Amount = 0
    """What each message takes off the score, where the reference scores 1."""
    soft_limit: Count | None = None
    """After this many messages, each costs `cost` times `over_factor`."""
    over_factor: Amount = 3
    """How much dearer a message is beyond `soft_limit`."""
    off_limits: bool = False
    """They should not be contacted. Any message releases the fact `F_off_limits:ID`."""
    off_limits_reply: str | None = None
    """The reply of someone who is off limits and has no topics."""
    overflow: str | None = None
    """Added to the reply when a message matches more than four topics."""
    gone_after_hours: Amount | None = None
    """They leave once this many hours have passed on the clock."""
    gone_at: Moment | None = None
    """They leave at this time on the clock."""
    gone_after_asks: Count | None = None
    """They leave once this many messages have been accepted, by anyone."""
    gone_label: str | None = None
    """The mark beside their name once they have left."""
    gone_reply: str | None = None
    """The automatic reply once they have left."""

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
    """When the engagement begins, such as 2027-03-01T09:00."""
    ask_minutes: Amount = 120
    """How far each message moves the clock."""
    wait_cost_per_day: Amount = 0
    """What a day of waiting takes off the score."""
    lang: str = "en"
    """`zh` gives time stamps in Chinese; anything else, in English."""


class Letter(Part):
    """A message that arrives in the inbox once all of its conditions hold."""

    id: Id
    """Unique in the inbox."""
    sender: str = Field(alias="from")
    """The sender's name, as shown."""
    text: str
    """The message."""
    facts: tuple[str, ...] = ()
    """Ids of the facts that reading it releases."""
    after_hours: Amount | None = None
    """Arrives only once this many hours have passed on the clock."""
    after_asks: Count | None = None
    """Arrives only once this many messages have been accepted."""
    after_fact: str | None = None
    """Arrives only once this fact is known."""


class TrialRules(Part):
    max_runs: Count = 3
    """How many trial days the learner may run."""
    cost: tuple[Amount, ...] = Field(default=(0,), min_length=1)
    """What each trial day takes off the score, in order. The last price repeats."""
    exhausted: str | None = None
    """The reply once the trial days are used up."""


class Script(Part):
    people: tuple[Person, ...] = Field(alias="npcs")
    """The customer's people, in directory order."""
    matcher: Literal["regex", "llm", "semantic"] = "regex"
    """How questions reach topics: by patterns, a language model, or offline by meaning."""
    total_questions: Count | None = None
    """A budget of messages that everyone shares."""
    show_budget: bool = True
    """Whether replies say how many questions are left. The limits apply either way."""
    clock: Clock | None = None
    """The engagement's calendar. Without one there is no waiting."""
    inbox: tuple[Letter, ...] = ()
    """Messages that arrive by themselves."""
    pilot: TrialRules = TrialRules()
    """The number and price of the trial days that `pilot.py` runs."""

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
