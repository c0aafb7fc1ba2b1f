"""Sealed variants: drawn from the installation's secret, so that no public file holds them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac

from cases import admission, services, store
from cases.errors import CaseCodeFailed, CaseError
from cases.format import CaseFolder, Task
from cases.jobs import Jobs
from cases.models import CaseVersion, SealedVariant
from cases.reports import Report

MAX_AT_ONCE = 100
DRAWS_PER_TASK = 3
ANCHORS = ("kpi_baseline", "kpi_oracle")


@dataclass(frozen=True)
class Draw:
    name: str
    dropped_for: str = ""


def seal(*, version: CaseVersion, count: int, progress: Callable[[Draw], None]) -> list[Draw]:
    """Draw until ``count`` more are admitted. Those that are stay, even if this gives up."""
    case, draws = store.case_folder(version), list[Draw]()
    if not case.has("draw.py"):
        raise CaseError(f"draw.py: expected this file, to draw variants of {case.id}")
    if not 0 < count <= MAX_AT_ONCE:
        raise CaseError(f"expected a count from 1 to {MAX_AT_ONCE}, not {count}")
    if version.unavailable_reason:
        raise CaseError(version.unavailable_reason)
    rising = _is_rising(admission.measure_anchors(case.task()))
    while (kept := sum(not draw.dropped_for for draw in draws)) < count:
        # A draw.py that never works is given up on early.
        if len(draws) - kept >= DRAWS_PER_TASK * (kept + 2):
            raise CaseError(
                f"draw.py: gave up after {len(draws)} draws, of which {kept} were admitted; "
                f"the last was dropped as {draws[-1].dropped_for}"
            )
        draws.append(_try_draw(version, case, rising))
        progress(draws[-1])
    return draws


def seed_for(case_id: str, number: int) -> int:
    """The same for every version of a case, so that a corrected one can have the same tasks."""
    mac = salted_hmac("cases.sealing", f"{case_id}/{number}", algorithm="sha256")
    return int(mac.hexdigest(), 16)


def facts_of(parameters: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in parameters.items() if key not in (*ANCHORS, "angle")}


def _is_rising(anchors: tuple[float, float]) -> bool:
    return anchors[1] > anchors[0]


@transaction.atomic
def _next_number(version: CaseVersion) -> int:
    row = CaseVersion.objects.filter(pk=version.pk)
    row.update(draws=F("draws") + 1)
    return row.values_list("draws", flat=True).get()


def _try_draw(version: CaseVersion, case: CaseFolder, rising: bool) -> Draw:
    number = _next_number(version)
    name = f"sealed-{number}"
    try:
        parameters = _draw(case, seed_for(case.id, number))
        version.refresh_from_db(fields=["sealed"])
        others = (store.task(version, other) for other in version.tasks)
        if any(facts_of(other.parameters) == facts_of(parameters) for other in others):
            return Draw(name, "it repeats another task")
        case.check_task(Task(case, name, parameters))
        anchors = admission.measure_anchors(Task(case, name, parameters))
        if anchors[0] == anchors[1] or _is_rising(anchors) != rising:
            return Draw(name, "its reference does not beat the untouched system")
        task = Task(case, name, parameters | dict(zip(ANCHORS, anchors, strict=True)))
        report = admission.admit_task(task, stop_at_failure=True)
    except CaseCodeFailed as error:
        return Draw(name, error.for_operator())
    except CaseError as error:
        return Draw(name, str(error))
    if not report.passed:
        scripts = "".join(f" ({entry.name})" for entry in report.entries if not entry.passed)
        return Draw(name, f"it failed admission: {', '.join(report.failed_rules)}{scripts}")
    _keep(version, task, report)
    return Draw(name)


def _draw(case: CaseFolder, seed: int) -> dict[str, Any]:
    parameters = Jobs(case.task()).value_of("draw", "draw.py", seed=seed)
    if not isinstance(parameters, dict):
        raise CaseError("draw.py: expected draw(rng) to return a dict of parameters")
    return parameters


@transaction.atomic
def _keep(version: CaseVersion, task: Task, report: Report) -> None:
    locked = CaseVersion.objects.select_for_update().get(pk=version.pk)
    store.refuse_if_purged(locked)
    parameters = json.dumps(task.parameters)
    SealedVariant.objects.create(version=version, name=task.variant, parameters=parameters)
    version.sealed = [*locked.sealed, task.variant]
    version.save(update_fields=["sealed"])
    services.keep_report(version=version, report=report)
