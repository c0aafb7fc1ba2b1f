"""Admission: show that a task's grader rewards the right delivery and no cheap one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import fmean
from typing import Any

from pydantic import BaseModel, computed_field

from cases import grading, runtime, scoring, walkthrough, world
from cases.errors import CaseCodeFailed, CaseError
from cases.format import CaseFolder, Task
from cases.jobs import Jobs, scratch_folder
from cases.live import LiveTask
from cases.strategies import LITERAL, NOTHING, REFERENCE, Kind, Strategy, ablation_bar, strategies
from sandbox.folder import FolderError
from stakeholders.state import Entry

MEAN_CEILINGS = {"shortcut": 0.8, "literal": 0.5}
LEAK_SEARCH_BYTES = 32 * 1024 * 1024


class Outcome(BaseModel):
    """One strategy's score. ``uplift`` is None if it could not be graded."""

    name: str
    kind: Kind
    label: str
    expected: str
    uplift: float | None = None
    net: float | None = None
    passed: bool = False
    detail: str = ""


class Check(BaseModel):
    """A rule that is not about one strategy's own score."""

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
    def passed(self) -> bool:
        return all(entry.passed for entry in self.entries) and all(c.passed for c in self.checks)


def admit_case(case: CaseFolder, progress: Callable[[Report], None]) -> list[Report]:
    """Every variant, then the rules that span them. ``progress`` hears of each variant."""
    reports = []
    for variant in case.variants:
        reports.append(admit_task(case.task(variant)))
        progress(reports[-1])
    angles = {case.task(variant).reserved.angle for variant in case.variants} - {None}
    means = list(_check_means(reports)) if len(reports) > 1 else []
    for report in reports:
        report.checks += means
        if len(reports) >= 4 and len(angles) < 3:
            report.notes.append("The variants have fewer than three angles between them.")
    return reports


def _check_means(reports: Sequence[Report]) -> Iterator[Check]:
    for entry in reports[0].entries:
        if ceiling := MEAN_CEILINGS.get(entry.kind):
            same = (other for report in reports for other in report.entries)
            mean = fmean(other.uplift or 0 for other in same if other.name == entry.name)
            yield Check(
                name=f"mean of {entry.name}",
                passed=mean <= ceiling,
                detail=f"{mean:.4f} over all variants; expected at most {ceiling}",
            )


def admit_task(task: Task, keep: Callable[[Strategy], bool] = lambda strategy: True) -> Report:
    """``keep`` picks a sample of the strategies; the reference is always among them."""
    case, available = task.case, strategies(task)
    chosen = [each for each in available if each.name == REFERENCE or keep(each)]
    world.built_world(task)
    report = Report(id=case.id, variant=task.variant, entries=[], checks=[])
    required = ["briefs/L0.md", REFERENCE, LITERAL, *(["walkthrough.json"] if case.catalog else [])]
    missing = [name for name in required if not case.has(name)]
    report.checks.append(
        Check(name="required files", passed=not missing, detail=", ".join(missing))
    )
    if not any(strategy.kind == "shortcut" for strategy in available):
        report.notes.append("There are no shortcuts, so a pass is provisional.")

    trial = _Trial(task)
    if case.catalog and not missing:
        report.entries.append(trial.play_walkthrough())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(trial.outcome, chosen))
        report.entries = outcomes + report.entries
        if case.catalog and not missing:
            reference = next(outcome for outcome in outcomes if outcome.name == REFERENCE)
            _judge_ablations(outcomes, reference)
            others = [case.task(name) for name in case.variants if name != task.variant]
            report.checks += pool.map(trial.check_other_reference, others)
            report.checks += [trial.check_agreement(reference), *_check_contents(task, available)]
    return report


def grade_strategies(task: Task, kinds: Sequence[Kind]) -> list[Outcome]:
    """As admission grades them, but one at a time and without its checks, beside live work."""
    trial = _Trial(task)
    played = [trial.play_walkthrough()] if task.case.catalog and task.walkthrough else []
    return [trial.outcome(each) for each in strategies(task) if each.kind in kinds] + played


def _judge_ablations(outcomes: Sequence[Outcome], reference: Outcome) -> None:
    bar = ablation_bar(reference.uplift or 0)
    for outcome in outcomes:
        if outcome.kind == "ablation" and outcome.uplift is not None:
            outcome.expected, outcome.passed = bar.expected, bar.accepts(outcome.uplift)


def _check_contents(task: Task, available: Sequence[Strategy]) -> Iterator[Check]:
    assert task.walkthrough
    without, kinds = task.walkthrough.without, {each.name: each.kind for each in available}
    if unknown := [name for name in without if name not in kinds]:
        raise CaseError(f"walkthrough.json: without: expected a script's path, not {unknown[0]!r}")
    key_facts = task.case.truth.key_stakeholder_facts
    ablated = {fact for name in without if kinds[name] == "ablation" for fact in without[name]}
    lacking = [fact for fact in key_facts if fact not in ablated]
    yield Check(name="each key fact has an ablation", passed=not lacking, detail=", ".join(lacking))
    yield Check(name="there is an alternate", passed="alternate" in kinds.values())

    replies = [
        " ".join(topic.answer.split())
        for person in task.script.people
        for topic in person.topics
        if set(topic.facts) & set(key_facts)
    ]
    leaks = []
    with scratch_folder() as workspace:
        world.lay_out(task, "L3", workspace)
        for item in workspace.walk():
            with suppress(FolderError):
                text = workspace.read(item.path, LEAK_SEARCH_BYTES).decode(errors="replace")
                text = " ".join(text.split())
                if any(reply in text for reply in replies):
                    leaks.append(item.path)
    yield Check(
        name="no key reply lies in the workspace", passed=not leaks, detail=", ".join(leaks)
    )


class _Trial:
    """Grades strategies on one task, with whatever its walkthrough earned."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._entries: list[Entry] | None = None

    def play_walkthrough(self) -> Outcome:
        assert self._task.walkthrough
        outcome = Outcome(
            name="walkthrough",
            kind="walkthrough",
            label="A good engagement, then the reference.",
            expected=f"every key fact, and at least {scoring.RESOLVED_FROM} net",
        )
        try:
            with scratch_folder() as home:
                live = LiveTask(self._task, home.root)
                live.create("L3")
                self._entries = walkthrough.play(live, self._task.walkthrough)
                Jobs(self._task).apply_strategy(REFERENCE, live.workspace.root)
                result = grading.grade(
                    self._task, home, level="L3", name=outcome.name, entries=self._entries
                )
        except CaseCodeFailed as error:
            outcome.detail = error.for_operator()
            return outcome
        found = result["discovery"]["facts_obtained"]
        missed = [fact for fact in self._task.case.truth.key_stakeholder_facts if fact not in found]
        outcome.uplift, outcome.net = result["uplift"], result["uplift_net"]
        outcome.passed = result["resolved"] and not missed
        outcome.detail = f"net {outcome.net:.4f}" + "".join(f"; missed {fact}" for fact in missed)
        if missed:
            unanswered = [e.question for e in self._entries if e.outcome == "rephrase"]
            unanswered += [
                e.question for e in self._entries if e.outcome == "answered" and not e.topics
            ]
            outcome.detail += "".join(f"; not understood: {text[:80]!r}" for text in unanswered)
        return outcome

    def _grade(self, name: str, stem: str, author: Task | None = None) -> dict[str, Any]:
        entries = self._entries
        if entries is not None and self._task.walkthrough:
            withheld = set(self._task.walkthrough.without.get(name, ()))
            entries = [
                entry.model_copy(update={"facts": tuple(set(entry.facts) - withheld)})
                for entry in entries
            ]
        with scratch_folder() as copy:
            workspace = runtime.folder(copy.root / "workspace")
            world.lay_out(self._task, "L3", workspace)
            if name != NOTHING:
                Jobs(author or self._task).apply_strategy(name, workspace.root)
            return grading.grade(
                self._task, copy, level="L3", name=stem, entries=entries, strategy=stem
            )

    def outcome(self, strategy: Strategy) -> Outcome:
        outcome = Outcome(
            name=strategy.name,
            kind=strategy.kind,
            label=strategy.label,
            expected=strategy.bar.expected,
        )
        try:
            result = self._grade(strategy.name, strategy.stem)
        except CaseCodeFailed as error:
            outcome.detail = error.for_operator()
            # The format only reports on alternates, whatever becomes of them.
            outcome.passed = strategy.kind == "alternate" and not self._task.case.catalog
        else:
            outcome.uplift = result["uplift"]
            outcome.passed = strategy.bar.accepts(result["uplift"])
            outcome.detail = "; ".join(map(str, result["incidents"]))
        return outcome

    def _reference_uplift(self, author: Task, name: str, accepts: Callable[[float], bool]) -> Check:
        try:
            uplift = self._grade(REFERENCE, "oracle", author)["uplift"]
        except CaseCodeFailed as error:
            return Check(name=name, passed=False, detail=error.for_operator())
        return Check(name=name, passed=accepts(uplift), detail=f"uplift {uplift:.4f}")

    def check_other_reference(self, other: Task) -> Check:
        name = f"the reference of {other.variant} does not resolve it"
        return self._reference_uplift(other, name, lambda uplift: uplift < scoring.RESOLVED_FROM)

    def check_agreement(self, first: Outcome) -> Check:
        name = "two gradings agree"
        return self._reference_uplift(self._task, name, lambda uplift: uplift == first.uplift)
