"""The schemas of a case's settings files. ``npcs.json`` is in ``stakeholders.script``."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, RootModel, model_validator

from stakeholders.script import Pattern

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]


class ServiceEntry(BaseModel):
    name: Name
    script: str


class Engagement(BaseModel):
    rules: object = "v1"
    rules_extra: str = ""
    llm: bool = False
    services: list[ServiceEntry] = []


class FramingGroup(BaseModel):
    id: str
    any: list[Pattern]


class Truth(BaseModel):
    key_stakeholder_facts: list[str] = []
    fact_labels: dict[str, str] = {}
    framing: list[FramingGroup] | None = None


class Reserved(BaseModel):
    """The parameters of a variant that mean something to the platform."""

    kpi_baseline: int | FiniteFloat | None = None
    kpi_oracle: int | FiniteFloat | None = None
    right_here: list[str] = []
    angle: str | None = None


class Variants(RootModel[dict[str, Reserved]]):
    @model_validator(mode="after")
    def _has_base(self) -> Self:
        if "base" not in self.root:
            raise ValueError("expected a variant named 'base'")
        return self


class Catalog(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field(min_length=1, max_length=200)
    summary: str = ""
    sector: str = Field(max_length=80)
    difficulty: Literal["intro", "easy", "medium", "hard"]
    minutes: int = Field(gt=0, le=10_000)
    skills: list[str] = []
    licence: str
    provenance: str = ""
    read_only: list[Name] = []
    start_check: str | None = None
    tutorial: bool = False


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ask: str | None = None
    text: str = ""
    wait: str | None = None
    inbox: bool = False
    pilot: bool = False
    when: bool = True

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.ask, self.wait, self.inbox, self.pilot))) != 1:
            raise ValueError("expected exactly one of 'ask', 'wait', 'inbox' and 'pilot'")
        return self


class Walkthrough(BaseModel):
    steps: list[Step]
    without: dict[str, list[str]] = {}
