"""Works out from the workspace's records everything that nobody states."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from datetime import date, datetime
from itertools import permutations, product
from math import log
from pathlib import Path
from typing import Any

from history import SHORTHAND
from kit import read_table
from terms import CLAIM_KINDS

Model = dict[str, Any]
Observations = Iterable[tuple[Hashable, bool]]


def ordinal(text: str) -> int:
    return date.fromisoformat(text).toordinal()


def business_day(text: str) -> int:
    weeks, weekday = divmod(ordinal(text) - 1, 7)
    return weeks * 5 + weekday


def tally(observations: Observations) -> dict[Any, tuple[int, int]]:
    counts = Counter(observations)
    return {key: (counts[key, True], counts[key, False]) for key, _ in list(counts)}


def rates(observations: Observations) -> dict[Any, float]:
    return {key: (yes + 0.1) / (yes + no + 1) for key, (yes, no) in tally(observations).items()}


def fit(observations: Observations) -> float:
    """The log-likelihood of giving each group its own rate."""
    return sum(n * log(n / sum(pair)) for pair in tally(observations).values() for n in pair if n)


class Records:
    def __init__(self, data: Path, stated: Model) -> None:
        self.requests = {row["case_id"]: row for row in read_table(data / "requests.csv")}
        self.letters = list({r["case_id"]: r for r in read_table(data / "letters.csv")}.values())
        self.claims: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
        for row in read_table(data / "member_claims.csv"):
            self.claims[row["member"]][row["kind"]] = row
        self.attached: dict[tuple[str, str], dict[str, str]] = {}
        failed = self.audited(data, stated)
        for row in read_table(data / "papers.csv"):
            if row["source"] == "request":
                self.attached[row["case_id"], row["item"]] = row
            else:
                failed[row["case_id"], row["item"]] = row["finding"] == "fails"
        self.failed = {
            (case, item): fails
            for (case, item), fails in failed.items()
            if item != "therapy" or self.visits(case) < stated["therapy_visits"]
        }

    def audited(self, data: Path, stated: Model) -> dict[tuple[str, str], bool]:
        names = {short: name for name, short in SHORTHAND.items()}
        failed = {}
        for row in read_table(data / "audits.csv"):
            procedure = self.requests[row["case_id"]]["procedure"]
            if row["result"] != "no_chart":
                for item in stated["old"][names.get(procedure, procedure)]:
                    failed[row["case_id"], item] = item in row["failed_items"].split(";")
        return failed

    def claims_of(self, case: str) -> dict[str, dict[str, str]]:
        return self.claims[self.requests[case]["member"]]

    def visits(self, case: str) -> int:
        return int(self.claims_of(case).get("therapy", {"units": "0"})["units"])


def sitting_before(records: Records, minutes: int) -> dict[str, str]:
    """For each case, how its office's previous sitting was sent."""
    sent, sizes, last = {}, defaultdict(lambda: [1]), {}
    for case, row in records.requests.items():
        office, at = row["office"], datetime.fromisoformat(row["received"])
        if office not in last or (at - last[office]).total_seconds() > 60 * minutes:
            sizes[office].append(0)
        sizes[office][-1] += 1
        sent[case], last[office] = "stack" if sizes[office][-2] > 1 else "alone", at
    return sent


def sittings(records: Records) -> Model:
    """How a missing paper turns out, by how the same office sent its requests the time before."""
    missing = {key: fails for key, fails in records.failed.items() if key not in records.attached}

    def split(minutes: int) -> Observations:
        sent = sitting_before(records, minutes)
        return (((sent[case], item), fails) for (case, item), fails in missing.items())

    minutes = max((5, 10, 20, 40, 120, 600), key=lambda minutes: fit(split(minutes)))
    table: Model = {"alone": {}, "stack": {}}
    for (sent, item), rate in rates(split(minutes)).items():
        table[sent][item] = rate
    return {"sitting_minutes": minutes, "missing": table}


def overtaking(records: Records) -> Model:
    """Which two claims, how close together, foretell that the paper before will not hold up."""
    dates, gaps = defaultdict(list), defaultdict(list)
    for (case, _), paper in records.attached.items():
        dates[case].append(paper["dated"])
    for (case, item), paper in records.attached.items():
        if paper["finding"] == "meets" and (case, item) in records.failed:
            claims = {kind: row["date"] for kind, row in records.claims_of(case).items()}
            for first, second in permutations(CLAIM_KINDS, 2):
                latest = max((on for on in dates[case] if on < claims[first]), default="")
                gap = ordinal(claims[second]) - ordinal(claims[first])
                gaps[first, second].append(
                    (gap if paper["dated"] == latest else 0, records.failed[case, item])
                )

    def split(kinds: tuple[str, str], days: int) -> Observations:
        return (("overtaken" if 1 <= gap <= days else "sound", f) for gap, f in gaps[kinds])

    kinds, days = max(product(gaps, (3, 5, 7, 10, 14)), key=lambda choice: fit(split(*choice)))
    return {"telling_claims": kinds, "window": days, "attached": rates(split(kinds, days))}


def rounds(records: Records) -> Model:
    """The longest cycle that each office's answers keep to, and what is answered when it is met."""
    letters = [(records.requests[row["case_id"]]["office"], row) for row in records.letters]
    answers = [(office, row) for office, row in letters if row["answered"]]
    visits = {office: row["answered"] for office, row in answers}

    def days_to_visit(office: str, day: str, cycle: int) -> int:
        return 1 + (business_day(visits[office]) - business_day(day) - 1) % cycle

    cycle = max(
        cycle
        for cycle in range(1, 21)
        if all(days_to_visit(office, row["answered"], cycle) == cycle for office, row in answers)
    )
    tray = max(business_day(row["answered"]) - business_day(row["sent"]) for _, row in answers)
    answered = rates(
        (row["items"].count(";"), bool(row["answered"]))
        for office, row in letters
        if office in visits and days_to_visit(office, row["sent"], cycle) <= tray
    )
    by_length = [answered[extra] for extra in range(3)]
    return {"cycle": cycle, "rounds": visits, "tray_days": tray, "answers": by_length}


def estimate(data: Path, stated: Model) -> Model:
    records = Records(data, stated)
    return {**stated, **sittings(records), **overtaking(records), **rounds(records)}
