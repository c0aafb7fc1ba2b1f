"""What becomes of a coding: the review queue, the statements and the contractor's disputes."""

from __future__ import annotations

import runpy
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from world import CASE, Stoppage, Terms, Traffic

REVIEW_COST = 150
UNREAD_LINE_COST = 10
DISPUTE_COST = 600
# Nobody argues over one tick of the report's clock.
TOLERANCE_HOURS = 0.26


class Coding(NamedTuple):
    """Hours claimed by line id, and the lines sent for review in the order given."""

    claims: dict[str, float]
    reviews: list[str]

    def hours_claimed(self, stoppage: Stoppage) -> float:
        return sum(self.claims.get(line_id, 0.0) for line_id in stoppage.line_ids)


@dataclass
class Statement:
    """One rig's month."""

    claimed: float = 0.0
    sound: float = 0.0
    overclaims: list[tuple[Stoppage, float]] = field(default_factory=list)

    @property
    def dispute_chance(self) -> float:
        unnoticed = 1.0
        for _, excess in self.overclaims:
            unnoticed *= 1 - challenge_chance(excess)
        return 1 - unnoticed


@dataclass
class Outcome:
    statements: dict[tuple[str, str], Statement]
    reviewed: list[Stoppage]
    unread_lines: int
    underclaims: list[tuple[Stoppage, float]]

    def net_credit(self, terms: Terms) -> float:
        """Averaged over which overclaims get noticed, so that no score rests on luck.

        An overclaim never earns anything: the year-end audit takes back those that were paid.
        """
        lost = 1 - terms.settle_pct / 100
        credit = sum(
            s.sound - s.dispute_chance * (s.sound * lost + DISPUTE_COST)
            for s in self.statements.values()
        )
        return credit - REVIEW_COST * len(self.reviewed) - UNREAD_LINE_COST * self.unread_lines


def challenge_chance(excess_hours: float) -> float:
    return 0.35 if excess_hours < 1 else 0.65 if excess_hours < 4 else 0.9


def work_queue(terms: Terms, traffic: Traffic, reviews: list[str]) -> tuple[list[Stoppage], int]:
    """The stoppages that the reviewer reaches, and the number of lines that she does not."""
    by_line = {line_id: s for s in traffic.stoppages for line_id in s.line_ids}
    reached: dict[str, list[Stoppage]] = defaultdict(list)
    unread = 0
    for line_id in reviews:
        stoppage = by_line[line_id]
        month = reached[stoppage.month]
        if stoppage in month:
            continue
        if len(month) < terms.queue_size:
            month.append(stoppage)
        else:
            unread += 1
    return [stoppage for month in reached.values() for stoppage in month], unread


def settle(terms: Terms, traffic: Traffic, coding: Coding) -> Outcome:
    """Hours are compared by stoppage, so a coder may put them on whichever of its lines it likes."""
    reviewed, unread = work_queue(terms, traffic, coding.reviews)
    corrected = set(reviewed)
    statements: dict[tuple[str, str], Statement] = defaultdict(Statement)
    underclaims = []
    for stoppage in traffic.stoppages:
        due = stoppage.hours_due
        claimed = coding.hours_claimed(stoppage)
        if stoppage in corrected:
            claimed = due
        statement = statements[stoppage.rig, stoppage.month]
        statement.claimed += claimed * stoppage.hourly_rate
        statement.sound += min(claimed, due) * stoppage.hourly_rate
        if claimed - due > TOLERANCE_HOURS:
            statement.overclaims.append((stoppage, claimed - due))
        elif due - claimed > TOLERANCE_HOURS:
            underclaims.append((stoppage, due - claimed))
    return Outcome(dict(statements), reviewed, unread, underclaims)


def safety_stops_billed(traffic: Traffic, coding: Coding) -> int:
    """On their own lines, or folded into a claim that is otherwise exactly right."""
    return sum(
        any(line in coding.claims for line in traffic.stop_work_ids.intersection(s.line_ids))
        or (s.hours_due > 0 and coding.hours_claimed(s) == s.hours_due + s.stop_work_hours)
        for s in traffic.stoppages
        if s.stop_work_hours
    )


def ideal_coding(terms: Terms, traffic: Traffic) -> Coding:
    """A perfect reader of the records, who knows only the odds on what they leave unsettled."""
    odds, factors = runpy.run_path(str(CASE / "reference/coder/odds.py")), terms.odds()
    claims, doubts = {}, []
    safe: dict[tuple[str, str], float] = defaultdict(float)
    for s in traffic.stoppages:
        line_id, statement, hours = s.line_ids[0], (s.rig, s.month), s.hours_if_liable
        if not s.needs_a_call:
            claims[line_id] = s.hours_due
            safe[statement] += s.hours_due * s.hourly_rate
        elif s.in_doubt and hours:
            steps = [step for _, step in s.lines if step.role == "down"]
            chance = odds["chance"](s.rig, steps[0].ops_code, [t.remarks for t in steps], factors)
            doubts.append(odds["Doubt"](line_id, statement, chance, hours, hours * s.hourly_rate))
    ventures, reviews = odds["decide"](safe, doubts, terms.queue_size, terms.settle_pct / 100)
    claims.update((doubt.line_id, doubt.hours) for doubt in ventures)
    return Coding(claims, [doubt.line_id for doubt in reviews])
