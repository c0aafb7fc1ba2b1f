"""A case folder, read and checked. Nothing here runs the case's code."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from cases import reading
from cases.errors import CaseError
from cases.schemas import Catalog, Engagement, Reserved, Truth, Variants, Walkthrough
from stakeholders.script import Script

Value = TypeVar("Value")
LEVELS = ("L0", "L1", "L2", "L3")
CASE_ID = re.compile(r"[a-z0-9_]{1,80}")
OLD_SNAPSHOT = re.compile(r".*_r\d+")
ALWAYS_READ_ONLY = ("TASK.md", "bin")


class CaseFolder:
    """Reads each file when it is first needed. ``check`` reads them all."""

    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name
        self._tasks: dict[str, Task] = {}

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    @cached_property
    def engagement(self) -> Engagement:
        return reading.read_model(self.path, "engagement.json", Engagement)

    @cached_property
    def truth(self) -> Truth:
        return reading.read_model(self.path, "truth.json", Truth)

    @cached_property
    def catalog(self) -> Catalog | None:
        name = "catalog.toml"
        return reading.read_model(self.path, name, Catalog) if self.has(name) else None

    @cached_property
    def variants(self) -> dict[str, dict[str, Any]]:
        """Base first, then in file order."""
        name = "variants.json"
        if not self.has(name):
            return {"base": {}}
        variants = reading.parse(name, reading.read_text(self.path, name))
        reading.validate(name, Variants, variants)
        return {"base": variants["base"], **variants}

    @property
    def levels(self) -> list[str]:
        return [level for level in LEVELS if self.has(f"briefs/{level}.md")]

    @property
    def read_only(self) -> tuple[str, ...]:
        return (*ALWAYS_READ_ONLY, *(self.catalog.read_only if self.catalog else ()))

    @property
    def title(self) -> str:
        if self.catalog:
            return self.catalog.title
        heading = re.search(r"^#\s+(?:Engagement:\s*)?(.+)", self.task().brief("L3"), re.MULTILINE)
        return heading[1].strip()[:200] if heading else self.id

    @property
    def sponsor(self) -> str:
        found = re.search(r"\*\*Sponsor:\s*(.+?)\*\*", self.task().brief("L3"))
        return found[1].strip() if found else ""

    def task(self, variant: str = "base") -> "Task":
        if variant not in self.variants:
            raise CaseError(
                f"{self.id} has no variant {variant!r}; it has {', '.join(self.variants)}"
            )
        if variant not in self._tasks:
            self._tasks[variant] = Task(self, variant, self.variants[variant])
        return self._tasks[variant]

    def check(self) -> None:
        """Raise one CaseError that holds every problem found."""
        problems: dict[str, list[str]] = {}

        def attempt(read: Callable[[], Value], variant: str = "") -> Value | None:
            try:
                return read()
            except CaseError as error:
                for problem in error.problems:
                    problems.setdefault(problem, []).append(variant)
                return None

        if not CASE_ID.fullmatch(self.id) or OLD_SNAPSHOT.fullmatch(self.id):
            problems[
                f"folder name {self.id!r}: expected 1 to 80 of a-z, 0-9 and _, "
                "not ending in _r and digits"
            ] = [""]
        for name in ("build_world.py", "grader.py", "npcs.json", "briefs/L3.md"):
            if not self.has(name):
                problems[f"{name}: expected this file, which is required"] = [""]
        attempt(lambda: self.truth)
        attempt(lambda: self.catalog)
        attempt(self._check_services)
        for name in filter(self.has, ("build_world.py", "grader.py", "pilot.py", "draw.py")):
            attempt(partial(reading.check_python, self.path, name))
        variants = attempt(lambda: self.variants) or {}
        for variant in variants:
            for read in self._readings(self.task(variant)):
                attempt(read, variant)
        if problems:
            raise CaseError(
                *(
                    problem
                    if "" in where or set(where) == set(variants)
                    else f"{problem} (in {', '.join(dict.fromkeys(where))})"
                    for problem, where in problems.items()
                )
            )

    def check_task(self, task: "Task") -> None:
        """For a variant that is not in ``variants.json``. Raises at the first problem."""
        reading.validate("draw.py", Reserved, task.parameters)
        for read in self._readings(task):
            read()

    def _readings(self, task: "Task") -> list[Callable[[], object]]:
        names = ("script", "rules_extra", "walkthrough", "debrief", "fact_labels")
        parts = [partial(getattr, task, name) for name in names]
        return [*parts, *(partial(task.brief, level) for level in self.levels)]

    def _check_services(self) -> None:
        names = [service.name for service in self.engagement.services]
        for index, service in enumerate(self.engagement.services):
            key = f"engagement.json: services[{index}]"
            script = (self.path / service.script).resolve()
            if not (script.is_file() and script.is_relative_to(self.path.resolve())):
                raise CaseError(
                    f"{key}.script: expected a file in the case, not {service.script!r}"
                )
            if service.name in names[:index]:
                raise CaseError(f"{key}.name: expected each name once, not {service.name!r} again")


@dataclass(frozen=True)
class Task:
    """A case in one variant."""

    case: CaseFolder
    variant: str
    parameters: dict[str, Any]

    @property
    def is_sealed(self) -> bool:
        return self.variant not in self.case.variants

    @cached_property
    def reserved(self) -> Reserved:
        return Reserved.model_validate(self.parameters)

    def _filled(self, name: str) -> str:
        text = reading.read_text(self.case.path, name)
        return reading.fill(name, text, self.parameters, as_json=name.endswith(".json"))

    def _model(self, name: str, model: type[reading.Model]) -> reading.Model:
        return reading.validate(name, model, reading.parse(name, self._filled(name)))

    def brief(self, level: str) -> str:
        if level not in self.case.levels:
            raise CaseError(
                f"briefs/{level}.md: expected this file for level {level}; "
                f"{self.case.id} has {', '.join(self.case.levels) or 'no levels'}"
            )
        return self._filled(f"briefs/{level}.md")

    @cached_property
    def script(self) -> Script:
        return self._model("npcs.json", Script)

    @cached_property
    def rules_extra(self) -> str:
        text = self.case.engagement.rules_extra
        return reading.fill("engagement.json: rules_extra", text, self.parameters)

    @cached_property
    def walkthrough(self) -> Walkthrough | None:
        name = "walkthrough.json"
        return self._model(name, Walkthrough) if self.case.has(name) else None

    @cached_property
    def debrief(self) -> str:
        return self._filled("debrief.md") if self.case.has("debrief.md") else ""

    @cached_property
    def fact_labels(self) -> dict[str, str]:
        return {
            fact: reading.fill(f"truth.json: fact_labels.{fact}", label, self.parameters)
            for fact, label in self.case.truth.fact_labels.items()
        }
