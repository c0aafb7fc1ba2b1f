"""Grade scripted strategies on one task, with whatever its walkthrough earned."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from cases import grading, runtime, scoring, walkthrough, world
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.jobs import Jobs, scratch_folder
from cases.live import LiveTask
from cases.reports import AddedRule, Check, Outcome
from cases.schemas import Walkthrough
from cases.strategies import NOTHING, REFERENCE, Bar, Strategy
from stakeholders.routing.base import RouterUnavailable
from stakeholders.state import Entry

WALKTHROUGH = "walkthrough"


class Trial:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._entries: list[Entry] | None = None

    def earn_facts(self) -> list[Entry]:
        """Play the walkthrough for its facts alone, without grading what follows it."""
        if self._task.walkthrough:
            with scratch_folder() as home:
                self._play(home.root, self._task.walkthrough)
        return self._entries or []

    def _play(self, home: Path, steps: Walkthrough) -> LiveTask:
        live = LiveTask(self._task, home)
        live.create("L3")
        self._entries = walkthrough.play(live, steps)
        return live

    def play_walkthrough(self) -> Outcome:
        outcome = Outcome(
            name=WALKTHROUGH,
            kind="walkthrough",
            label="A good engagement, then the reference.",
            expected=f"every key fact, and at least {scoring.RESOLVED_FROM} net",
            floor=scoring.RESOLVED_FROM,
        )
        if not self._task.walkthrough:
            outcome.detail = "walkthrough.json is missing"
            return outcome
        try:
            with scratch_folder() as home:
                live = self._play(home.root, self._task.walkthrough)
                entries = self._entries or []
                Jobs(self._task).apply_strategy(REFERENCE, live.workspace.root)
                result = grading.grade(
                    self._task, home, level="L3", name=outcome.name, entries=entries
                )
        except CaseCodeFailed as error:
            outcome.detail = error.for_operator()
            return outcome
        except RouterUnavailable as error:
            outcome.detail = str(error)
            return outcome
        found = result["discovery"]["facts_obtained"]
        missed = [fact for fact in self._task.case.truth.key_stakeholder_facts if fact not in found]
        outcome.uplift, outcome.net = result["uplift"], result["uplift_net"]
        outcome.passed = result["resolved"] and not missed
        outcome.detail = f"net {outcome.net:.4f}" + "".join(f"; missed {fact}" for fact in missed)
        if missed:
            unanswered = [e.question for e in entries if e.outcome == "rephrase"]
            unanswered += [e.question for e in entries if e.outcome == "answered" and not e.topics]
            outcome.detail += "".join(f"; not understood: {text[:80]!r}" for text in unanswered)
        return outcome

    def grade(self, name: str, author: Task | None = None) -> dict[str, Any]:
        """``author`` is the variant that the script believes it is in."""
        entries, stem = self._entries, PurePosixPath(name).stem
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

    def ungraded(self, strategy: Strategy, detail: str = "") -> Outcome:
        outcome = Outcome(
            name=strategy.name, kind=strategy.kind, label=strategy.label, expected="", detail=detail
        )
        self.judge(outcome, strategy.bar)
        return outcome

    def judge(self, outcome: Outcome, bar: Bar) -> None:
        outcome.expected, outcome.floor, outcome.ceiling = bar.expected, bar.floor, bar.ceiling
        if outcome.uplift is not None:
            outcome.passed = bar.accepts(outcome.uplift)
        else:
            # The format only reports on alternates, whatever becomes of them.
            outcome.passed = outcome.kind == "alternate" and not self._task.case.catalog

    def outcome(self, strategy: Strategy) -> Outcome:
        try:
            result = self.grade(strategy.name)
        except CaseCodeFailed as error:
            return self.ungraded(strategy, error.for_operator())
        outcome = self.ungraded(strategy, "; ".join(map(str, result["incidents"])))
        outcome.uplift = result["uplift"]
        self.judge(outcome, strategy.bar)
        return outcome

    def _check_reference(
        self, author: Task, rule: AddedRule, name: str, accepts: Callable[[float], bool]
    ) -> Check:
        try:
            uplift = self.grade(REFERENCE, author)["uplift"]
        except CaseCodeFailed as error:
            return Check(rule=rule, name=name, passed=False, detail=error.for_operator())
        return Check(rule=rule, name=name, passed=accepts(uplift), detail=f"uplift {uplift:.4f}")

    def check_other_reference(self, other: Task) -> Check:
        name = f"the reference of {other.variant} does not resolve it"
        return self._check_reference(
            other, "other variants", name, lambda uplift: uplift < scoring.RESOLVED_FROM
        )

    def check_agreement(self, first: Outcome) -> Check:
        return self._check_reference(
            self._task, "agreement", "two gradings agree", lambda uplift: uplift == first.uplift
        )
