"""A finished grade, arranged for the result page."""

from dataclasses import dataclass
from typing import Any

from attempts.models import Grade
from cases import scoring


@dataclass(frozen=True)
class Bar:
    """Its start and length are percentages of the chart's width."""

    value: float
    start: float
    length: float


@dataclass(frozen=True)
class Metric:
    name: str
    unit: str
    lower_is_better: bool
    untouched: Bar
    delivered: Bar
    reference: Bar


@dataclass(frozen=True)
class Ruler:
    """Where each mark lies, in percent, on a scale that stretches to hold the score."""

    untouched: float
    resolved: float
    reference: float
    score: float


@dataclass(frozen=True)
class Outcome:
    net: float
    gross: float
    contact_cost: float
    questions: int
    resolved: bool
    summary: str
    incidents: list[str]
    remarks: list[str]
    metric: Metric
    ruler: Ruler

    @property
    def missed_by_cost(self) -> bool:
        return not self.resolved and self.gross >= scoring.RESOLVED_FROM


def outcome_of(grade: Grade) -> Outcome:
    result: dict[str, Any] = grade.result or {}
    return Outcome(
        net=result["uplift_net"],
        gross=result["uplift"],
        contact_cost=result["discovery"]["contact_cost"],
        questions=result["discovery"]["questions_asked"],
        resolved=grade.resolved,
        summary=_text(result.get("summary")),
        incidents=[_text(incident) for incident in result["incidents"]],
        remarks=result.get("delivered_code", []),
        metric=_metric(result),
        ruler=_ruler(result["uplift_net"]),
    )


def _text(value: object) -> str:
    """A grader may return any JSON where text is expected."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None else str(value)


def _metric(result: dict[str, Any]) -> Metric:
    values = [float(result[key]) for key in ("kpi_baseline", "kpi", "kpi_oracle")]
    low, high = min(0, *values), max(0, *values)
    scale = 100 / ((high - low) or 1)
    bars = [Bar(value, (min(0, value) - low) * scale, abs(value) * scale) for value in values]
    name, unit = _text(result.get("kpi_name")), _text(result.get("kpi_unit"))
    return Metric(name, unit, values[2] < values[0], *bars)


def _ruler(net: float) -> Ruler:
    # Beyond these the marks would run together, and the number says the rest.
    net = min(max(net, -0.5), 1.25)
    low, high = min(net, 0), max(net, 1)
    marks = (0, scoring.RESOLVED_FROM, 1, net)
    return Ruler(*((mark - low) / (high - low) * 100 for mark in marks))
