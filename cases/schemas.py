"""The schemas of a case's settings files. ``npcs.json`` is in ``stakeholders.script``."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, RootModel, model_validator

from stakeholders.script import Pattern

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]


class Described(BaseModel):
    """The text under each key is its description in the published JSON Schema."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class ServiceEntry(Described):
    name: Name
    """Its key in the workspace's `system/config/services.json`."""
    script: str
    """The program to run, as a path in the case."""


class Engagement(Described):
    rules: object = "v1"
    """Which built-in instructions follow the brief: v1, v2 or v3. Anything else means v1."""
    rules_extra: str = ""
    """Markdown added to the end of `TASK.md`."""
    llm: bool = False
    """The delivered system calls a language model, through the gateway."""
    dev_llm_calls: int = Field(300, ge=0)
    """Gateway calls for a whole attempt, while working."""
    dev_llm_usd: FiniteFloat = Field(0.25, ge=0)
    """Gateway spend for a whole attempt, while working, in US dollars."""
    prod_llm_calls: int = Field(600, ge=0)
    """Gateway calls for each grading."""
    prod_llm_usd: FiniteFloat = Field(0.30, ge=0)
    """Gateway spend for each grading, in US dollars."""
    services: list[ServiceEntry] = []
    """The customer's HTTP services, started for work and afresh for grading."""


class FramingGroup(Described):
    id: str
    """The group's name in the result."""
    any: list[Pattern]
    """Patterns, one of which `deliverables/problem_brief.md` should match."""


class Truth(Described):
    key_stakeholder_facts: list[str] = []
    """Ids of the facts that a good engagement gets from the staff."""
    fact_labels: dict[str, str] = {}
    """Each fact's id, and the sentence that tells it in the debrief."""
    framing: list[FramingGroup] | None = None
    """What a good problem brief mentions. Reported, and never part of the score."""


class Reserved(Described):
    """The parameters of a variant that mean something to the platform."""

    kpi_baseline: int | FiniteFloat | None = None
    """Replaces the grader's figure for the untouched system."""
    kpi_oracle: int | FiniteFloat | None = None
    """Replaces the grader's figure for the reference."""
    right_here: list[str] = []
    """Scripts in `solutions/`, without `.py`, that are correct in this variant."""
    angle: str | None = None
    """The kind of change that this variant makes, such as another rule or owner."""


class Variants(RootModel[dict[str, Reserved]]):
    @model_validator(mode="after")
    def _has_base(self) -> Self:
        if "base" not in self.root:
            raise ValueError("expected a variant named 'base'")
        return self


class Catalog(Described):
    model_config = ConfigDict(extra="forbid")

    title: str = Field(min_length=1, max_length=200)
    """The public title. It must not give the answer away."""
    summary: str = ""
    """The situation as the sponsor sees it, in a sentence or two."""
    sector: str = Field(max_length=80)
    """The customer's line of business."""
    difficulty: Literal["intro", "easy", "medium", "hard"]
    """How hard the case is for a working engineer."""
    minutes: int = Field(gt=0, le=10_000)
    """How long an attempt is expected to take."""
    skills: list[str] = []
    """What the case exercises, a few words each."""
    licence: str
    """The terms on which others may use the case, such as Apache-2.0."""
    provenance: str = ""
    """Where the story and data come from, and what is invented."""
    read_only: list[Name] = []
    """Top-level folders of the workspace that the learner cannot change."""
    start_check: str | None = None
    """A shell command, tried before hand-over, that shows that the system starts."""
    tutorial: bool = False
    """A first lesson, which counts on no leaderboard."""


class Step(Described):
    model_config = ConfigDict(extra="forbid")

    ask: str | None = None
    """The id of the person to write to."""
    text: str = ""
    """The message, with `ask`."""
    wait: str | None = None
    """How long to wait, such as 6h or 1.5d."""
    inbox: bool = False
    """Read the inbox."""
    pilot: bool = False
    """Run a trial day."""
    when: bool = True
    """False skips the step. A variant's parameter can decide."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.ask, self.wait, self.inbox, self.pilot))) != 1:
            raise ValueError("expected exactly one of 'ask', 'wait', 'inbox' and 'pilot'")
        return self


class Walkthrough(Described):
    steps: list[Step]
    """A good engagement, in order. Each step has one of `ask`, `wait`, `inbox` and `pilot`."""
    without: dict[str, list[str]] = {}
    """The facts that each script is graded without, by its path. Name every ablation here."""
