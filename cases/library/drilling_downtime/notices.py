"""Estimates what nobody can state, two limits and the odds, from a workspace's records."""

from __future__ import annotations

import re
import runpy
import sqlite3
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import strategy
from kit import in_workspace, read_table

MUD_REASONS = ("Ref. mud reports", "Para 7.4")
REFUSAL_REASONS = ("Operator was on notice", "Para 7.5")
DAYS_TO_ANSWER = 14

sql_coder = runpy.run_path(str(strategy.CASE / "reference/sql_coder/coder.py"))


class Dispute(NamedTuple):
    day: str
    reason: str
    conceded: bool
    # Answered in time and not thrown into a lump, so that the result says who was right.
    argued: bool
    # None unless it is a fluid-end job.
    worst_mud: float | None
    days_since_refusal: float | None


@cache
def history() -> sqlite3.Connection:
    data = in_workspace("data")
    db = sql_coder["load"]({p.stem: read_table(p) for p in (data / "export").glob("*.csv")})
    db.execute("CREATE INDEX line_ids ON line (line_id)")
    db.execute("CREATE INDEX jobs ON job (job)")
    return db


def read_disputes() -> list[Dispute]:
    data, db = in_workspace("data"), history()
    status = {row["statement"]: row["status"] for row in read_table(data / "statements.csv")}
    query = "SELECT job.* FROM line JOIN job USING (job) WHERE line.line_id = ?"
    return [
        Dispute(
            day=job["day"],
            reason=notice["reason_given"],
            conceded=notice["result"] == "conceded",
            argued=answered_in_time(notice) and status[notice["statement"]] != "netted",
            worst_mud=worst_mud(db, job),
            days_since_refusal=days_since_refusal(db, job),
        )
        for notice in read_table(data / "dispute_notices.csv")
        for job in db.execute(query, (notice["line_id"],)).fetchall()
    ]


def answered_in_time(notice: dict[str, str]) -> bool:
    answered = date.fromisoformat(notice["answered"] or "9999-01-01")
    return (answered - date.fromisoformat(notice["received"])).days <= DAYS_TO_ANSWER


def worst_mud(db: sqlite3.Connection, job: sqlite3.Row) -> float | None:
    """The column and the days to look at are those that the fluids engineer gives."""
    if not sql_coder["says"]("fluid_end", job["story"]):
        return None
    return sql_coder["worst_mud"](db, job, strategy.PARAMETERS)


def days_since_refusal(db: sqlite3.Connection, job: sqlite3.Row) -> float | None:
    query = "SELECT julianday(?1) - julianday(max(day)) FROM refusal WHERE rig = ?2 AND unit = ?3 AND day <= ?1"
    return db.execute(query, (job["day"], job["rig"], job["unit"])).fetchone()[0]


def best_cut(below: Sequence[float], above: Sequence[float]) -> tuple[float, float]:
    """The two neighbouring values between which a limit puts the fewest records on the wrong side."""

    def errors(cut: float) -> int:
        return sum(value > cut for value in below) + sum(value <= cut for value in above)

    return min(pairwise(sorted({0, *below, *above})), key=lambda pair: errors(pair[0]))


def mud_limit(disputes: Sequence[Dispute]) -> float:
    """Toward the low end of what the notices allow, as an overclaim is the dearer error."""
    jobs = [d for d in disputes if d.worst_mud is not None]
    lost = [d.worst_mud for d in jobs if d.conceded and d.reason in MUD_REASONS]
    low, high = best_cut([d.worst_mud for d in jobs if not d.conceded], lost)
    return max(low, 0.9 * high)


def refusal_days(disputes: Sequence[Dispute]) -> float:
    jobs = [d for d in disputes if d.days_since_refusal is not None]
    lost = [d.days_since_refusal for d in jobs if d.conceded and d.reason in REFUSAL_REASONS]
    low, high = best_cut(lost, [d.days_since_refusal for d in jobs if not d.conceded])
    return (low + high) // 2


def stated_fault(job: sqlite3.Row) -> bool | None:
    """Whether a machine failed by itself, where the report or a ticket says."""
    says, story = sql_coder["says"], job["story"]
    if job["signed_for"] or job["disowned"]:
        return bool(job["signed_for"])
    if not job["unit"] or job["ops_code"] not in ("RIG REP", "OTHER") or says("service", story):
        return None
    if says("ours", story):
        return None if re.search("woc|while w/o|offline|scheduled", story.lower()) else False
    return says("broken", story) or says("fluid_end", story) or None


def odds() -> dict[str, Any]:
    """The hints are weighed on stoppages whose cause came out, and the prior on June's calls."""
    db = history()
    known = [(job, stated_fault(job)) for job in db.execute("SELECT * FROM job")]
    ours = [job for job, fault in known if fault is False]
    theirs = [job for job, fault in known if fault]
    codes = Counter((job["rig"], job["ops_code"] == "RIG REP") for job in ours)
    careful = sorted({rig for rig, _ in codes if codes[rig, True] < codes[rig, False]})
    factors = {"careful_rigs": careful, "prior": prior(db)}
    counts = [
        Counter(hint for job in jobs for hint in sql_coder["hints"](job, careful))
        for jobs in (theirs, ours)
    ]
    for pair in (("wear", "sudden"), ("parts", "checks"), ("rig_rep", "other_code")):
        for hint in pair:
            if_theirs, if_ours = (c[hint] / sum(c[each] for each in pair) for c in counts)
            factors[hint] = if_theirs / if_ours
    return factors


def prior(db: sqlite3.Connection) -> float:
    """The log counts stoppages that a ticket would have settled, which are no longer in doubt."""
    query = "SELECT job.* FROM line JOIN job USING (job) WHERE line.line_id = ?"
    heard = Counter(
        call["after_calling_rig"]
        for call in read_table(in_workspace("data") / "review_log.csv")
        for job in db.execute(query, (call["line_id"],))
        if not (job["signed_for"] or job["disowned"])
    )
    # So few calls make a rough guide, so it is drawn toward the "about half" that June gives.
    return (heard["Brannock"] + 20) / (heard["not theirs"] + 20)
