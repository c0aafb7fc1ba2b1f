"""Admission: show that a task's grader rewards the right delivery and no cheap one."""

import fnmatch
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from cases import world
from cases.errors import CaseCodeFailed, CaseError
from cases.format import CaseFolder, Task
from cases.giveaways import check_giveaways
from cases.reports import Check, FormatRule, Outcome, Report
from cases.strategies import LITERAL, NOTHING, REFERENCE, Kind, Strategy, ablation_bar, strategies
from cases.trial import WALKTHROUGH, Trial

MEANS: dict[Kind, tuple[FormatRule, float]] = {
    "shortcut": ("mean of a shortcut", 0.8),
    "literal": ("mean of the literal request", 0.5),
}


def admit_task(
    task: Task,
    keep: Callable[[Strategy], bool] = lambda strategy: True,
    *,
    step: Callable[[], None] = lambda: None,
    stop_at_failure: bool = False,
) -> Report:
    """``keep`` picks a sample of the strategies; the reference is always among them."""
    case = task.case
    missing = ", ".join(name for name in ("briefs/L0.md", REFERENCE, LITERAL) if not case.has(name))
    required = Check(
        rule="required files", name="required files", passed=not missing, detail=missing
    )
    report = Report(id=case.id, variant=task.variant, entries=[], checks=[required])
    if not any(strategy.kind == "shortcut" for strategy in strategies(task)):
        report.notes.append("There are no shortcuts, so a pass is provisional.")
    for _ in _try_everything(task, report, keep):
        step()
        if stop_at_failure and not report.passed:
            break
    report.entries.sort(key=lambda entry: entry.kind == "walkthrough")
    return report


def _try_everything(task: Task, report: Report, keep: Callable[[Strategy], bool]) -> Iterator[None]:
    """Adds to ``report``, and yields after each thing that took time."""
    case, trial = task.case, Trial(task)
    nothing, *scripts = available = strategies(task)
    try:
        world.built_world(task)
    except CaseCodeFailed as error:
        report.entries.append(trial.ungraded(nothing, error.for_operator()))
        return
    if keep(nothing):
        report.entries.append(trial.outcome(nothing))
        yield
        # With a grader that hangs, each further strategy would wait out the same limit.
        if report.entries[0].uplift is None:
            return
    if case.catalog and report.checks[0].passed:
        report.entries.append(trial.play_walkthrough())
        yield
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        if case.catalog or task.is_sealed:
            others = [case.task(name) for name in case.variants if name != task.variant]
            for check in pool.map(
                trial.check_other_reference, others if case.has(REFERENCE) else []
            ):
                report.checks.append(check)
                yield
        reference = None
        chosen = [each for each in scripts if each.name == REFERENCE or keep(each)]
        for outcome in pool.map(trial.outcome, chosen):
            reference = outcome if outcome.name == REFERENCE else reference
            if outcome.kind == "ablation" and reference:
                trial.judge(outcome, ablation_bar(reference.uplift or 0))
            report.entries.append(outcome)
            yield
    finally:
        pool.shutdown(cancel_futures=True)
    if case.catalog and reference:
        giveaways, notes = check_giveaways(task)
        report.checks += [trial.check_agreement(reference), *_coverage(task, available), *giveaways]
        report.notes += notes


def try_matching(task: Task, patterns: Sequence[str]) -> Report:
    """Grade only the strategies whose names fit a shell pattern, with none of the other rules."""
    available, trial = strategies(task), Trial(task)
    names = [each.name for each in available] + ([WALKTHROUGH] if task.case.catalog else [])
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            raise CaseError(f"{pattern!r}: expected to match a script's path, such as {REFERENCE}")
    wanted = {name for pattern in patterns for name in fnmatch.filter(names, pattern)}
    if task.case.catalog and WALKTHROUGH not in wanted:
        trial.earn_facts()
    played = [trial.play_walkthrough()] if WALKTHROUGH in wanted else []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        entries = list(pool.map(trial.outcome, (each for each in available if each.name in wanted)))
    return Report(id=task.case.id, variant=task.variant, entries=entries + played, checks=[])


def steps_of(task: Task) -> int:
    """About how often ``admit_task`` calls ``step``."""
    return len(strategies(task)) + (len(task.case.variants) if task.case.catalog else 0)


def _coverage(task: Task, available: Sequence[Strategy]) -> Iterator[Check]:
    without = task.walkthrough.without if task.walkthrough else {}
    kinds = {each.name: each.kind for each in available}
    if unknown := [name for name in without if name not in kinds]:
        raise CaseError(f"walkthrough.json: without: expected a script's path, not {unknown[0]!r}")
    ablated = {fact for name in without if kinds[name] == "ablation" for fact in without[name]}
    lacking = ", ".join(f for f in task.case.truth.key_stakeholder_facts if f not in ablated)
    name = "each key fact has an ablation"
    yield Check(rule="ablation", name=name, passed=not lacking, detail=lacking)
    yield Check(
        rule="alternate", name="there is an alternate", passed="alternate" in kinds.values()
    )


def judge_together(case: CaseFolder, reports: Sequence[Report]) -> None:
    """Add the rules that span a case's own variants to each of their reports."""
    angles = {case.task(variant).reserved.angle for variant in case.variants} - {None}
    means = list(_check_means(reports)) if len(reports) > 1 else []
    for report in reports:
        report.checks += means
        if len(reports) >= 4 and len(angles) < 3:
            report.notes.append("The variants have fewer than three angles between them.")


def _check_means(reports: Sequence[Report]) -> Iterator[Check]:
    for entry in reports[0].entries:
        if entry.kind in MEANS:
            rule, ceiling = MEANS[entry.kind]
            same = (other for report in reports for other in report.entries)
            mean = fmean(other.uplift or 0 for other in same if other.name == entry.name)
            detail = f"{mean:.4f} over all variants; expected at most {ceiling}"
            yield Check(
                rule=rule, name=f"mean of {entry.name}", passed=mean <= ceiling, detail=detail
            )


def measure_anchors(task: Task) -> tuple[float, float]:
    """The metric of the untouched system and of the reference."""
    # A grader may leave the anchors to the variant, and cannot be scored without some.
    trial = Trial(
        Task(task.case, task.variant, {"kpi_baseline": 0, "kpi_oracle": 1} | task.parameters)
    )
    if task.case.catalog:
        trial.earn_facts()
    return trial.grade(NOTHING)["kpi"], trial.grade(REFERENCE)["kpi"]


def grade_strategies(task: Task, kinds: Sequence[Kind]) -> list[Outcome]:
    """As admission grades them, but one at a time and without its checks, beside live work."""
    trial = Trial(task)
    played = [trial.play_walkthrough()] if task.case.catalog and task.walkthrough else []
    return [trial.outcome(each) for each in strategies(task) if each.kind in kinds] + played
