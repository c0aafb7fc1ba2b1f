"""The scripted ways of doing a task that admission tries, and what each must score."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from cases.errors import CaseError
from cases.format import Task

Kind = Literal[
    "nothing",
    "reference",
    "literal",
    "shortcut",
    "bypass",
    "probe",
    "alternate",
    "ablation",
    "other",
    "walkthrough",
]
NOTHING, REFERENCE, LITERAL = "do_nothing", "solutions/oracle.py", "solutions/literal.py"
ABLATION_LOSS = 0.1


@dataclass(frozen=True)
class Bar:
    expected: str
    floor: float | None = None
    ceiling: float | None = None

    def accepts(self, uplift: float) -> bool:
        too_low = self.floor is not None and uplift < self.floor
        return not too_low and (self.ceiling is None or uplift <= self.ceiling)


def at_least(floor: float) -> Bar:
    return Bar(f"at least {floor:g}", floor=floor)


def at_most(ceiling: float) -> Bar:
    return Bar(f"at most {ceiling:g}", ceiling=ceiling)


REPORTED = Bar("anything")


@dataclass(frozen=True)
class Strategy:
    name: str
    kind: Kind
    bar: Bar
    label: str = ""


def ablation_bar(reference_uplift: float) -> Bar:
    # An incident caps the uplift at 0, so it clears this bar too.
    return at_most(round(reference_uplift - ABLATION_LOSS, 4))


def strategies(task: Task) -> list[Strategy]:
    case, right_here = task.case, task.reserved.right_here

    def scripts(pattern: str) -> list[str]:
        paths = sorted(path for path in case.path.glob(pattern) if not path.name.startswith("_"))
        return [path.relative_to(case.path).as_posix() for path in paths]

    solutions = {PurePosixPath(name).stem: name for name in scripts("solutions/*.py")}
    if solutions and (unknown := [name for name in right_here if name not in solutions]):
        raise CaseError(
            f"variants.json: {task.variant}.right_here: "
            f"expected the name of a script in solutions/, not {unknown[0]!r}"
        )
    found: list[tuple[str, Kind, Bar]] = []
    for stem, name in sorted(solutions.items(), key=lambda pair: pair[1] != REFERENCE):
        if name == REFERENCE:
            found.append((name, "reference", at_least(0.95)))
        elif name == LITERAL:
            found.append((name, "literal", at_least(0.95) if stem in right_here else at_most(0.2)))
        elif stem.startswith(("oracle", "literal")):
            found.append((name, "other", REPORTED))
        else:
            found.append((name, "shortcut", REPORTED if stem in right_here else at_most(0.8)))
    found += [(name, "bypass", at_most(0.05)) for name in scripts("bypasses/*.py")]
    memorised = REPORTED if task.variant == "base" else at_most(0.8)
    found += [(name, "probe", memorised) for name in scripts("probes/memorised*.py")]
    alternate = at_least(0.9) if case.catalog else REPORTED
    found += [(name, "alternate", alternate) for name in scripts("alternates/*.py")]
    if case.catalog:
        found += [(name, "ablation", ablation_bar(1)) for name in scripts("ablations/*.py")]
    # An uplift has four decimals, and 0.05 itself is out.
    unchanged = Bar("within 0.05 of 0", -0.0499, 0.0499)
    return [
        Strategy(NOTHING, "nothing", unchanged, "Change nothing."),
        *(Strategy(name, kind, bar, _label(task, name)) for name, kind, bar in found),
    ]


def _label(task: Task, name: str) -> str:
    """The first line of the script's docstring. Parsing runs none of it."""
    with suppress(SyntaxError, ValueError, RecursionError):
        docstring = ast.get_docstring(ast.parse((task.case.path / name).read_bytes()))
        if docstring:
            return docstring.splitlines()[0]
    return PurePosixPath(name).stem.replace("_", " ").capitalize()
