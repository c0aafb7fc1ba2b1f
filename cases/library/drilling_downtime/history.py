"""The records that fifteen months of the keyword coder left behind."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coder_job import read_coding, rows_as_found
from settlement import Coding, Outcome, challenge_chance, settle
from support.marks import marked_ids
from support.seeded import stream
from world import HISTORY, Stoppage, Terms, Traffic, generate

# The contractor's administrator gives no more away than she must, and often less.
REASONS = {
    "mud": ("Not for Contractor's account", "Ref. mud reports", "Para 7.4"),
    "rented": ("Not for Contractor's account", "Not Contractor's equipment", "Para 7.1"),
    "refused": ("Not for Contractor's account", "Operator was on notice", "Para 7.5"),
    "concurrent": ("No rig time lost", "Para 7.1"),
    "routine": ("Para 7.5",),
    "": ("Hours do not agree with our tour sheets", "Hours overstated"),
}
OTHER_REASONS = ("Not for Contractor's account", "Cause misattributed", "Para 7.1")
LINES_NAMED_AT_MOST = 2


@dataclass
class History:
    traffic: Traffic
    coded: list[dict[str, str]]
    coding: Coding
    outcome: Outcome
    statements: list[dict[str, str]] = field(default_factory=list)
    disputes: list[dict[str, str]] = field(default_factory=list)

    def billed_lines(self, stoppage: Stoppage) -> list[str]:
        return [line_id for line_id in stoppage.line_ids if line_id in self.coding.claims]

    def add_dispute(self, statement: str, stoppage: Stoppage, reason: str, result: str) -> None:
        self.disputes.append(
            {
                "notice": f"DN-{4100 + len(self.disputes)}",
                "statement": statement,
                "line_id": self.billed_lines(stoppage)[0],
                "reason_given": reason,
                "result": result,
            }
        )

    def mark_conceded_notices(self, rng: random.Random) -> None:
        numbers = [notice["notice"] for notice in self.disputes]
        conceded = {notice["notice"] for notice in self.disputes if notice["result"] == "conceded"}
        marked = marked_ids(rng, numbers, conceded)
        for notice in self.disputes:
            notice["notice"] = marked[notice["notice"]]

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


def wrongly_billed(terms: Terms, traffic: Traffic) -> set[str]:
    """The lines of stoppages that the old coder overclaimed or blamed wrongly, and its doubles."""
    coded = rows_as_found(traffic)
    coding = read_coding(coded, traffic)
    blamed = {row["line_id"] for row in coded if row["party"] == "CONTRACTOR"}
    statements = settle(terms, traffic, coding).statements.values()
    wrong = [stoppage for statement in statements for stoppage, _ in statement.overclaims]
    wrong += [s for s in traffic.stoppages if s.excuse and blamed.intersection(s.line_ids)]
    copies = defaultdict(list)
    for row in traffic.tables["downtime"]:
        if row["line_id"] in blamed:
            copies[row["rig"], row["start"]].append(row["line_id"])
    repeated = {line_id for ids in copies.values() if len(ids) > 1 for line_id in ids}
    return repeated.union(*(stoppage.line_ids for stoppage in wrong))


def replay(terms: Terms) -> History:
    traffic = generate(terms, HISTORY)
    ids = [row["line_id"] for row in traffic.tables["downtime"]]
    # The cost engineer's gate in npcs.json knows a wrongly billed line, and a conceded notice, by its id.
    traffic.renumber(marked_ids(stream(terms.seed, "ids"), ids, wrongly_billed(terms, traffic)))
    coded = rows_as_found(traffic)
    coding = read_coding(coded, traffic)
    history = History(traffic, coded, coding, settle(terms, traffic, coding))
    rng = stream(terms.seed, "disputes")
    billed = defaultdict(list)
    for stoppage in traffic.stoppages:
        if history.billed_lines(stoppage):
            billed[stoppage.rig, stoppage.month].append(stoppage)
    for (rig, month), statement in history.outcome.statements.items():
        if not statement.claimed:
            continue
        name = f"CS-{rig[2:]}-{month[2:4]}{month[5:]}"
        noticed = [
            s for s, excess in statement.overclaims if rng.random() < challenge_chance(excess)
        ]
        for stoppage in noticed[:LINES_NAMED_AT_MOST]:
            reason = rng.choice(REASONS.get(stoppage.excuse, OTHER_REASONS))
            history.add_dispute(name, stoppage, reason, "conceded")
        # With the statement suspended anyway, she sometimes tries her luck on a sound item too.
        overclaimed = {stoppage for stoppage, _ in statement.overclaims}
        sound = [s for s in billed[rig, month] if s.hours_due and s not in overclaimed]
        if len(noticed) == 1 and sound and rng.random() < 0.6:
            stoppage = rng.choice(sound)
            reasons = REASONS["mud"] if stoppage.kind == "fluid_end" else OTHER_REASONS
            history.add_dispute(name, stoppage, rng.choice(reasons), "withdrawn")
        collected = statement.sound * terms.settle_pct / 100 if noticed else statement.claimed
        history.statements.append(
            {
                "statement": name,
                "rig": rig,
                "month": month,
                "claimed_usd": f"{statement.claimed:.0f}",
                "status": "settled" if noticed else "paid",
                "collected_usd": f"{collected:.0f}",
                "days_to_close": str(rng.randint(70, 100) if noticed else rng.randint(22, 38)),
            }
        )
    history.mark_conceded_notices(rng)
    return history
