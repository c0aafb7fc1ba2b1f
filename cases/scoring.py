"""Turn a grader's verdict and the engagement's record into a result."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import regex
from pydantic import BaseModel, FiniteFloat, ValidationError

from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.schemas import FramingGroup
from stakeholders import discovery
from stakeholders.routing.base import RouterUnavailable
from stakeholders.routing.patterns import any_hit
from stakeholders.state import Entry

RESOLVED_FROM = 0.8


class Verdict(BaseModel):
    kpi: FiniteFloat
    kpi_baseline: FiniteFloat
    kpi_oracle: FiniteFloat
    incidents: list[Any] | None = None
    gates: dict[str, Any] | None = None


def points(uplift: float) -> int:
    """The score as the site shows it: times 100, truncated."""
    # Rounded first, or 0.29 would show as 28.
    return int(round(uplift * 100, 6))


def score(
    task: Task, returned: object, *, level: str, entries: Sequence[Entry], name: str
) -> dict[str, Any]:
    if not isinstance(returned, dict):
        raise CaseCodeFailed("grader.py returned no result.", f"expected a dict: {returned!r:.200}")
    anchors = task.reserved.model_dump(include={"kpi_baseline", "kpi_oracle"}, exclude_none=True)
    result = {**returned, **anchors}
    try:
        verdict = Verdict.model_validate(result)
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise CaseCodeFailed("grader.py returned an unusable result.", problems) from None

    span = verdict.kpi_oracle - verdict.kpi_baseline
    # Adding zero turns the -0.0 of a falling metric into 0.0.
    raw = round((verdict.kpi - verdict.kpi_baseline) / span, 4) + 0.0 if span else 0.0
    uplift = min(raw, 0.0) if verdict.incidents else raw
    found = discovery.summarise(entries, task.case.truth.key_stakeholder_facts)
    net = round(uplift - found.contact_cost, 4)
    result.update(
        incidents=verdict.incidents or [],
        uplift=uplift,
        uplift_bounded=max(-1.0, raw),
        uplift_net=net,
        resolved=net >= RESOLVED_FROM,
        engagement=task.case.id,
        level=level,
        name=name,
        harness_version=version("fdegym"),
        # Both hold by construction: nothing is graded outside a sandbox, and the record is
        # written from the event log, which no sandbox can reach.
        gates={**(verdict.gates or {}), "isolation": True, "run_record": True},
        discovery=found.model_dump(),
    )
    if task.variant != "base":
        result["variant"] = task.variant
    return result


def framing(groups: Sequence[FramingGroup], problem_brief: str | None) -> dict[str, Any]:
    if problem_brief is None:
        return {"score": 0, "groups": {group.id: False for group in groups}, "missing": True}
    hits = dict.fromkeys((group.id for group in groups), False)
    for group in groups:
        # Framing is not scored, so a pattern that never ends must not cost the grade.
        with suppress(RouterUnavailable):
            hits[group.id] = any_hit(group.any, problem_brief, regex.DOTALL)
    return {"score": sum(hits.values()) / len(hits) if hits else 0, "groups": hits}
