"""What admission found on one task."""

from typing import Literal, get_args

from pydantic import BaseModel, computed_field

from cases.strategies import Kind

FormatRule = Literal["required files", "mean of a shortcut", "mean of the literal request"]
AddedRule = Literal[
    "walkthrough",
    "alternate",
    "ablation",
    "agreement",
    "other variants",
    "reply leak",
    "held-out leak",
]
# A case that breaks only these still meets the anchors, and can be published for practice.
ADDED_RULES = frozenset(get_args(AddedRule))


class Outcome(BaseModel):
    """One strategy's score. ``uplift`` is None if it could not be graded."""

    name: str
    kind: Kind
    label: str
    expected: str
    floor: float | None = None
    ceiling: float | None = None
    uplift: float | None = None
    net: float | None = None
    passed: bool = False
    detail: str = ""


class Check(BaseModel):
    """A rule that is not about one strategy's own score."""

    rule: FormatRule | AddedRule
    name: str
    passed: bool
    detail: str = ""


class Report(BaseModel):
    id: str
    variant: str
    entries: list[Outcome]
    checks: list[Check]
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def failed_rules(self) -> list[str]:
        """A strategy's rule has the name of its kind."""
        kinds = {entry.kind for entry in self.entries if not entry.passed}
        return sorted({*kinds, *(check.rule for check in self.checks if not check.passed)})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.failed_rules

    @property
    def meets_anchors(self) -> bool:
        return ADDED_RULES.issuperset(self.failed_rules)
