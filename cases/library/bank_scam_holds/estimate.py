"""Builds the table policy from the workspace's records and from what staff state, and nothing else."""

from __future__ import annotations

import bisect
import runpy
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from statistics import mean
from typing import Any

from kit import read_table

Row = dict[str, Any]
FLAGS = ("phone_busy", "savings_moved", "limit_raised", "name_mismatch")
WAIT_BANDS = (5, 12, 20, 45)
BARS = (6, 9, 13, 18, 25, 35, 50)
POLICY = Path(__file__).resolve().parent / "reference" / "tabled" / "policy.py"
# The week that the analyst names, in which the cancellations move.
SCRIPT_CHANGED = "2026-07-20"


@dataclass
class Stated:
    """What staff and documents say, and which corrections the analyst thinks of."""

    restricted: list[list[str]]
    rota: list[list[int]]
    customer_value: int
    rehearsed: dict[str, str]
    script_changed: str = SCRIPT_CHANGED
    follow_customers: bool = True
    allow_for_lag: bool = True
    study_leftovers: bool = True


def day_of(text: str) -> date:
    return date(*map(int, reversed(text.split("/"))))


def match_claims(calls: list[Row], claims: list[Row], owners: dict[str, Row]) -> dict[str, Row]:
    """By the payment if possible, and otherwise to that customer's last cancelled call."""
    by_account, matched = defaultdict(list), {}
    for call in calls:
        by_account[call["account"]].append(call)
    for claim in claims:
        own = by_account[owners[claim["account"]]["current_account"]]
        paid = [call for call in own if call["payment_ref"] == claim["first_payment_ref"]]
        for call in (paid or [call for call in own if call["outcome"] == "cancelled"])[-1:]:
            matched[call["call_id"]] = claim
    return matched


def load(data: Path, stated: Stated) -> list[Row]:
    """Each call, with its claim and the chance that a loss would have been reported by now."""
    calls = list({row["call_id"]: row for row in read_table(data / "calls.csv")}.values())
    claims = read_table(data / "claims.csv")
    owners = {
        row[column]: row
        for row in read_table(data / "customers.csv")
        for column in ("current_account", "savings_account", "card_account")
    }
    redress = {
        row["payment_ref"]: int(row["redress"]) for row in read_table(data / "complaints.csv")
    }
    by_call = match_claims(calls, claims, owners)
    held = {call["account"] for call in calls}
    lags = defaultdict(list)
    for claim in claims:
        claim["scam_type"] = claim["scam_type"].lower().replace(" ", "_")
        # Claims on held payments are cut short by the extract's dates. The others are not.
        if owners[claim["account"]]["current_account"] not in held:
            lag = day_of(claim["reported_on"]) - day_of(claim["first_payment_on"])
            bisect.insort(lags[claim["scam_type"]], lag.days)
    payers, types = {}, defaultdict(Counter)
    patterns = runpy.run_path(str(POLICY))["Policy"]({}).patterns
    for call in calls:
        claim = by_call.get(call["call_id"])
        if claim and not (
            stated.follow_customers or claim["first_payment_ref"] == call["payment_ref"]
        ):
            claim = None
        if claim:
            types[call["purpose"]][claim["scam_type"]] += 1
        call.update({flag: call[flag] == "Y" for flag in FLAGS})
        call.update(
            claim=claim,
            shared_payee=payers.setdefault(call["payee"], call["account"]) != call["account"],
            patterns=patterns(call),
            amount=float(call["amount"]),
            markers=call["markers"].split(),
            left=bool(owners[call["account"]]["closed_on"]),
            redress=redress.get(call["payment_ref"], 0),
            remedy="release" if call["outcome"] == "timed_out" else call["action"],
            band=bisect.bisect_left(WAIT_BANDS, int(call["wait_minutes"] or 0)),
        )
    today = date.fromisoformat(calls[-1]["at"][:10])
    scams = {purpose: seen.most_common(1)[0][0] for purpose, seen in types.items()}
    for call in calls:
        call["recent"] = call["at"] >= stated.script_changed
        call["scam"] = (call["recent"] and stated.rehearsed.get(call["purpose"])) or scams[
            call["purpose"]
        ]
        age, known = (today - date.fromisoformat(call["at"][:10])).days, lags[call["scam"]]
        call["seen"] = bisect.bisect_right(known, age) / len(known) if stated.allow_for_lag else 1
    return [c for c in calls if not any(set(r) <= set(c["markers"]) for r in stated.restricted)]


def rates(
    calls: list[Row], key: Callable[[Row], Hashable], exposure: Callable[[Row], float]
) -> dict[Any, float]:
    claims, exposed = Counter(), Counter()
    for call in calls:
        claims[key(call)] += bool(call["claim"])
        exposed[key(call)] += exposure(call)
    return defaultdict(float, {k: claims[k] / exposed[k] for k in exposed if exposed[k]})


def marks_of_the_drilled(calls: list[Row]) -> dict[str, float]:
    """Patterns under which most payments that no analyst saw were lost, with that share."""
    claims, exposure = Counter(), Counter()
    for call in calls:
        if call["remedy"] != "analyst":
            for pattern in call["patterns"]:
                claims[pattern] += bool(call["claim"])
                exposure[pattern] += call["seen"]
    shares = {key: count / exposure[key] for key, count in claims.items() if count >= 10}
    return {key: min(1, share) for key, share in shares.items() if share > 0.55}


def best_tells(calls: list[Row]) -> list[str]:
    """The two signals with most claims beyond what their calls' purpose and remedy would give."""
    usual = rates(calls, lambda c: (c["group"], c["remedy"]), lambda c: c["seen"])

    def lift(signal: str) -> float:
        found = rates(
            calls, lambda c: c[signal], lambda c: c["seen"] * usual[c["group"], c["remedy"]]
        )
        return found[True] / (found[False] + 0.05)

    return sorted((*FLAGS, "shared_payee"), key=lift)[-2:]


def fit_scam(calls: list[Row]) -> tuple[dict[Any, float], dict[Any, float]]:
    """Splits claim rates into a risk for each cell and a share that gets past each remedy."""
    passed: dict[Any, float] = defaultdict(lambda: 1.0)
    for _ in range(6):
        risk = rates(calls, lambda c: c["cell"], lambda c, past=passed: c["seen"] * past[c["way"]])
        passed = rates(calls, lambda c: c["way"], lambda c, r=risk: c["seen"] * r[c["cell"]])
    # Releases are few, and the weakest remedy does next to nothing, so the two set the scale.
    weakest = max(("warn", "hold"), key=lambda remedy: passed[remedy, 0])
    scale = (passed["release", 0] + passed[weakest, 0]) / 2
    return (
        defaultdict(float, {cell: min(0.95, value * scale) for cell, value in risk.items()}),
        defaultdict(float, {way: min(1, value / scale) for way, value in passed.items()}),
    )


def risk_from_cancellations(calls: list[Row], risk: dict[Any, float]) -> dict[Any, float]:
    """Recent calls have no claims yet, but victims cancel, at a rate that the older calls show."""
    cells = defaultdict(list)
    for call in calls:
        if call["remedy"] in ("hold", "analyst"):
            cells[call["cell"]].append(call["outcome"] == "cancelled")
    old = [cell for cell in cells if not cell[0][1]]
    slope, floor = fit_line([(risk[cell], mean(cells[cell]), len(cells[cell])) for cell in old])
    return {
        cell: min(0.95, max(0, (mean(cancels) - floor) / slope))
        for cell, cancels in cells.items()
        if cell not in old
    }


def fit_line(points: list[tuple[float, float, int]]) -> tuple[float, float]:
    """Slope and intercept by weighted least squares."""
    weight = sum(w for _, _, w in points)
    x0, y0 = (sum(point[axis] * point[2] for point in points) / weight for axis in (0, 1))
    slope = sum(w * (x - x0) * (y - y0) for x, y, w in points) / sum(
        w * (x - x0) ** 2 for x, _, w in points
    )
    return slope, y0 - slope * x0


def estimate(data: Path, stated: Stated) -> dict[str, Any]:
    every_call = load(data, stated)
    marks = marks_of_the_drilled(every_call) if stated.study_leftovers else {}
    calls = [call for call in every_call if marks.keys().isdisjoint(call["patterns"])]
    leave_anyway = mean(call["left"] for call in calls if call["remedy"] != "hold")
    purposes, saved, possible = {}, Counter(), Counter()
    for scam in sorted({call["scam"] for call in calls}):
        own = [call for call in calls if call["scam"] == scam]
        for call in own:
            call["group"] = (
                call["purpose"],
                call["recent"] and scam in ("safe_account", *stated.rehearsed.values()),
            )
            call["way"] = (call["remedy"], call["band"] if call["remedy"] == "analyst" else 0)
        tells = best_tells(own)
        for call in own:
            call["cell"] = (call["group"], sum(call[tell] for tell in tells))
        risk, passed = fit_scam(own)
        if scam in stated.rehearsed.values():
            risk.update(risk_from_cancellations(own, risk))
        cure = 1 - passed["analyst", 0]
        for call in own:
            if call["remedy"] == "analyst":
                saved[call["band"]] += call["seen"] * risk[call["cell"]] * (1 - passed[call["way"]])
                possible[call["band"]] += call["seen"] * risk[call["cell"]] * cure
        multiple = mean(int(c["claim"]["total_lost"]) / c["amount"] for c in own if c["claim"])
        for purpose in sorted({call["purpose"] for call in own}):
            these = [call for call in own if call["purpose"] == purpose]
            if not these[-1]["recent"]:
                continue
            holds = [c for c in calls if c["purpose"] == purpose and c["remedy"] == "hold"]
            honest = sum(call["outcome"] == "paid" for call in holds)
            paid = sum(
                c["redress"] + (c["left"] - leave_anyway) * stated.customer_value for c in holds
            )
            purposes[purpose] = {
                "tells": tells,
                "risk": [risk[these[-1]["group"], shown] for shown in range(3)],
                "multiple": multiple,
                "warn": 1 - passed["warn", 0],
                "hold": 1 - passed["hold", 0],
                "analyst": cure,
                "hold_cost": paid / honest,
                "minutes": mean(int(c["analyst_minutes"]) for c in these if c["analyst_minutes"]),
            }
    days = len({call["at"][:10] for call in calls})
    table = {
        "restricted": stated.restricted,
        "warning_cost": 15,
        "marks": sorted(marks),
        "marked_risk": mean(marks.values()) if marks else 0,
        "purposes": purposes,
        "fade": [[limit, min(1, saved[n] / possible[n])] for n, limit in enumerate(WAIT_BANDS)],
        "calls_by_hour": {
            str(hour): count / days
            for hour, count in Counter(int(c["at"][11:13]) for c in every_call).items()
        },
    }
    recent = [call for call in every_call if call["at"] >= SCRIPT_CHANGED]
    table["bar"] = max(
        BARS, key=lambda bar: replayed_saving({**table, "bar": bar}, recent, stated.rota)
    )
    return table


def replayed_saving(table: dict[str, Any], calls: list[Row], rota: list[list[int]]) -> float:
    """What the table believes that it would have saved on these calls, under the new rota."""
    policy, total = runpy.run_path(str(POLICY))["Policy"](table), 0.0
    desks: dict[date, list[float]] = defaultdict(lambda: [60 * start for start, _ in rota])
    for call in calls:
        when = datetime.fromisoformat(call["at"])
        now, free = 60 * when.hour + when.minute, desks[when.date()]
        waits = [
            max(0, at - now) if max(at, now) < 60 * end else 999 for at, (_, end) in zip(free, rota)
        ]
        wait, (row, risk) = min(waits), policy.assess(call)
        on_shift = sum(start <= when.hour < end for start, end in rota)
        action = policy.choose(call, {"wait_minutes": wait, "analysts_on": on_shift}, row, risk)
        saving = risk * call["amount"] * row["multiple"] * row.get(action, 0)
        if action == "analyst":
            free[waits.index(wait)] = now + wait + row["minutes"]
            saving = (
                saving * next(s for limit, s in table["fade"] if wait <= limit)
                - wait
                - row["minutes"]
            )
        total += saving - {
            "hold": (1 - risk) * row["hold_cost"],
            "warn": table["warning_cost"],
        }.get(action, 0)
    return total
