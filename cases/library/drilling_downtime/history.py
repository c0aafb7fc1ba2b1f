"""The records that fifteen months of the keyword coder left behind."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from coder_job import read_coding, rows_as_found
from kit import marked_ids, stream
from settlement import Coding, Outcome, Statement, challenge_chance, settle
from world import HISTORY, MudRecord, Stoppage, Terms, Traffic, generate

# The contractor's administrator gives no more away than she must, and often less.
REASONS = {
    "mud": ("Not for Contractor's account", "Ref. mud reports", "Ref. mud reports", "Para 7.4"),
    "rented": ("Not for Contractor's account", "Not Contractor's equipment", "Para 7.1"),
    "refused": ("Not for Contractor's account", "Operator was on notice", "Para 7.5"),
    "concurrent": ("No rig time lost", "Para 7.1"),
    "routine": ("Para 7.5",),
    "": ("Hours do not agree with our tour sheets", "Hours overstated"),
}
OTHER_REASONS = ("Not for Contractor's account", "Cause misattributed", "Para 7.1")
EVERY_REASON = sorted({*OTHER_REASONS, *(reason for some in REASONS.values() for reason in some)})
WRONG_REASON_CHANCE = 0.1
ERRORS_NAMED_AT_MOST = 2
TRY_ON_CHANCE = 0.8
# A notice that is not answered in this many days is conceded, right or wrong.
DAYS_TO_ANSWER = 14
LAPSE_CHANCE = 0.15
# The months whose notices arrived while the cost engineer was on leave.
LEAVE = ("2026-04",)
LUMP_CHANCE = 0.18
# Its notices came in less than a week before the engagement starts.
LAST_MONTH = "2026-08"


class Notice(NamedTuple):
    stoppage: Stoppage
    reason: str
    sound: bool


class Closing(NamedTuple):
    """How one statement ended. Only an argued one says anything about who was right."""

    rig: str
    month: str
    statement: Statement
    notices: list[Notice]
    way: str  # "paid", "argued", "lapsed" or "netted"

    @property
    def name(self) -> str:
        return f"CS-{self.rig[2:]}-{self.month[2:4]}{self.month[5:]}"

    @property
    def quarter(self) -> tuple[str, int]:
        return self.month[:4], (int(self.month[5:]) - 1) // 3

    def concedes(self, notice: Notice) -> bool:
        return self.way != "argued" or not notice.sound


@dataclass
class History:
    traffic: Traffic
    coded: list[dict[str, str]]
    coding: Coding
    outcome: Outcome
    statements: list[dict[str, str]]
    disputes: list[dict[str, str]]

    def review_log(self) -> list[dict[str, str]]:
        queued = set(self.coding.reviews)
        return [
            {
                "month": stoppage.month,
                "line_id": next(line_id for line_id in stoppage.line_ids if line_id in queued),
                "after_calling_rig": "not theirs" if stoppage.excuse else "Brannock",
            }
            for stoppage in self.outcome.reviewed
        ]

    def job_log(self) -> str:
        month_of = {row["line_id"]: row["start"][:7] for row in self.traffic.tables["downtime"]}
        counts = Counter((month_of[row["line_id"]], row["party"]) for row in self.coded)
        entries = []
        for month in sorted(set(month_of.values())):
            parties = " ".join(f"{p}={n}" for (m, p), n in sorted(counts.items()) if m == month)
            entries += [f"{month} INFO coded {parties}", f"{month} WARN smtp relay not configured, morning mail skipped"]  # fmt: skip
        return "\n".join(entries) + "\n"


class Administrator:
    """Reads each statement for Brannock, and names what she hopes to get struck off."""

    def __init__(self, terms: Terms, traffic: Traffic, coding: Coding) -> None:
        self.rng = stream(terms.seed, "disputes")
        self.terms = terms
        self.mud = MudRecord(terms, traffic.tables["mud_checks"])
        self.billed: dict[tuple[str, str], list[Stoppage]] = defaultdict(list)
        self.refusals: dict[tuple[str, str | None], list[date]] = defaultdict(list)
        for stoppage in traffic.stoppages:
            if coding.hours_claimed(stoppage):
                self.billed[stoppage.rig, stoppage.month].append(stoppage)
            if stoppage.kind == "service_refused":
                self.refusals[stoppage.rig, stoppage.equipment].append(stoppage.start.date())

    def close(self, rig: str, month: str, statement: Statement) -> Closing:
        rng = self.rng
        errors = [s for s, over in statement.overclaims if rng.random() < challenge_chance(over)]
        if not errors:
            return Closing(rig, month, statement, [], "paid")
        # The mechanics bring her the pump jobs, with the mud reports attached.
        errors.sort(key=lambda stoppage: stoppage.excuse != "mud")
        notices = [Notice(s, self.reason(s.excuse), False) for s in errors[:ERRORS_NAMED_AT_MOST]]
        # With the statement suspended anyway, she tries her luck on a sound item too.
        overclaimed = {stoppage for stoppage, _ in statement.overclaims}
        sound = [s for s in self.billed[rig, month] if s.hours_due and s not in overclaimed]
        if sound and rng.random() < TRY_ON_CHANCE:
            stoppage = rng.choice([s for s in sound if self.pretext(s)] or sound)
            notices.append(Notice(stoppage, self.reason(self.pretext(stoppage)), True))
        notices.sort(key=lambda notice: notice.stoppage.start)
        could_lapse = month < LAST_MONTH
        if month in LEAVE or (could_lapse and rng.random() < LAPSE_CHANCE):
            return Closing(rig, month, statement, notices, "lapsed")
        way = "netted" if rng.random() < LUMP_CHANCE else "argued"
        return Closing(rig, month, statement, notices, way)

    def pretext(self, stoppage: Stoppage) -> str | None:
        """An excuse that nearly applies."""
        day = stoppage.start.date()
        limit = self.terms.mud_limit_on(day)
        if stoppage.kind == "fluid_end" and self.mud.worst(stoppage) > 0.5 * limit:
            return "mud"
        ages = ((day - refusal).days for refusal in self.refusals[stoppage.rig, stoppage.equipment])
        return "refused" if any(0 <= age <= 4 * self.terms.refusal_days for age in ages) else None

    def reason(self, excuse: str | None) -> str:
        careless = self.rng.random() < WRONG_REASON_CHANCE
        return self.rng.choice(EVERY_REASON if careless else REASONS.get(excuse, OTHER_REASONS))


def notice_rows(
    rng: random.Random, closings: list[Closing], coding: Coding
) -> list[dict[str, str]]:
    rows = []
    for closing in closings:
        received = date.fromisoformat(f"{closing.month}-01") + timedelta(rng.randint(35, 39))
        if closing.way == "lapsed":
            days = rng.choice((None, *range(DAYS_TO_ANSWER + 1, DAYS_TO_ANSWER + 9)))
        else:
            days = rng.randint(1, 2 if closing.month == LAST_MONTH else DAYS_TO_ANSWER - 2)
        answered = days and received + timedelta(days)
        rows += [
            {
                "notice": f"DN-{number}",
                "statement": closing.name,
                "line_id": next(i for i in notice.stoppage.line_ids if i in coding.claims),
                "reason_given": notice.reason,
                "received": received.isoformat(),
                "answered": answered.isoformat() if answered else "",
                "result": "conceded" if closing.concedes(notice) else "withdrawn",
            }
            for number, notice in enumerate(closing.notices, 4100 + len(rows))
        ]
    # The cost engineer's gate in npcs.json knows a conceded notice by its number.
    conceded = {row["notice"] for row in rows if row["result"] == "conceded"}
    marked = marked_ids(rng, (row["notice"] for row in rows), conceded)
    return [{**row, "notice": marked[row["notice"]]} for row in rows]


def statement_rows(terms: Terms, closings: list[Closing]) -> list[dict[str, str]]:
    """Each figure was haggled over, and a quarter's lump was spread by what had been claimed."""
    rng = stream(terms.seed, "haggling")
    share = terms.settle_pct / 100
    lumps: dict[tuple[str, int], list[Statement]] = defaultdict(list)
    for closing in closings:
        if closing.way == "netted":
            lumps[closing.quarter].append(closing.statement)
    rows = []
    for closing in closings:
        statement, status = closing.statement, closing.way
        if status == "paid":
            collected = statement.claimed
        elif status == "netted":
            lump = lumps[closing.quarter]
            rate = share * sum(s.sound for s in lump) / sum(s.claimed for s in lump)
            collected = statement.claimed * rate
        else:
            status = "settled"
            collected = 500 * round(statement.sound * share * rng.uniform(0.5, 1.5) / 500)
        days = rng.randint(22, 38) if status == "paid" else rng.randint(70, 100)
        rows.append(
            {
                "statement": closing.name,
                "rig": closing.rig,
                "month": closing.month,
                "claimed_usd": f"{statement.claimed:.0f}",
                "status": status,
                "collected_usd": f"{collected:.0f}",
                "days_to_close": str(days),
            }
        )
    return rows


def wrongly_billed(
    traffic: Traffic, coded: list[dict[str, str]], closings: list[Closing]
) -> set[str]:
    """The lines of stoppages that were overclaimed, blamed wrongly or conceded, and the doubles."""
    blamed = {row["line_id"] for row in coded if row["party"] == "CONTRACTOR"}
    wrong = [s for s in traffic.stoppages if s.excuse and blamed.intersection(s.line_ids)]
    for closing in closings:
        wrong += [stoppage for stoppage, _ in closing.statement.overclaims]
        wrong += [notice.stoppage for notice in closing.notices if closing.concedes(notice)]
    copies = defaultdict(list)
    for row in traffic.tables["downtime"]:
        if row["line_id"] in blamed:
            copies[row["rig"], row["start"]].append(row["line_id"])
    repeated = {line_id for ids in copies.values() if len(ids) > 1 for line_id in ids}
    return repeated.union(*(stoppage.line_ids for stoppage in wrong))


def replay(terms: Terms) -> History:
    traffic = generate(terms, HISTORY)
    coded = rows_as_found(traffic)
    coding = read_coding(coded, traffic)
    outcome = settle(terms, traffic, coding)
    administrator = Administrator(terms, traffic, coding)
    closings = [
        administrator.close(rig, month, statement)
        for (rig, month), statement in outcome.statements.items()
        if statement.claimed
    ]
    # The cost engineer's gate in npcs.json knows a wrongly billed line by its id.
    rng, ids = stream(terms.seed, "ids"), [row["line_id"] for row in coded]
    traffic.renumber(marked_ids(rng, ids, wrongly_billed(traffic, coded, closings)))
    coded = rows_as_found(traffic)
    coding = read_coding(coded, traffic)
    statements, disputes = statement_rows(terms, closings), notice_rows(rng, closings, coding)
    return History(traffic, coded, coding, outcome, statements, disputes)
