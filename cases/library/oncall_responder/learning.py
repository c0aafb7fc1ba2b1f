"""The alternate's model, from the workspace's records and what staff or documents state."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from estate import BACKS, DAY, DEAD_AGENT, FRONTS, MOVE, SERVICES, minute, stamp
from kit import read_table

# No fault that passed alone took this long, and none that people fixed took less.
STUCK = 25
# The soonest that anyone restarted anything, plus the minute that the alert took to resolve.
SILENCED = 8
BEAT_WIDTH = 12


class Outage(NamedTuple):
    began: int
    lasted: int
    signal: str
    services: frozenset[str]


def commonest(items: Iterable[Any]) -> Any:
    return Counter(items).most_common(1)[0][0]


def outages(data: Path) -> list[Outage]:
    groups: list[list[dict[str, str]]] = []
    for alert in read_table(data / "alerts.csv"):
        if alert["env"] == "prod":
            if not groups or minute(alert["fired_at"]) - minute(groups[-1][0]["fired_at"]) > 60:
                groups.append([])
            groups[-1].append(alert)
    return [
        Outage(
            began := minute(group[0]["fired_at"]),
            max(minute(alert["resolved_at"]) for alert in group) - began,
            group[0]["signal"],
            frozenset(alert["service"] for alert in group),
        )
        for group in groups
        if all(alert["resolved_at"] for alert in group)
    ]


def odds(unaided: list[int], restarted: list[int]) -> dict[str, Any]:
    """What passes shows only where restarts did not run, and what is broken only where they did."""
    passed = [lasted for lasted in unaided if lasted < STUCK]
    stuck = (len(unaided) - len(passed) + 0.5) / (len(unaided) + 1)
    broken = min(stuck, sum(lasted >= STUCK for lasted in restarted) / len(restarted))
    # An alert that was silenced says only that the fault ended before the silence did.
    ends = [range(lasted, lasted + 1 if lasted < SILENCED else 22) for lasted in passed]
    passes = [(end, (1 - stuck) / len(ends) / len(span)) for span in ends for end in span]
    return {"passes": passes, "hang": stuck - broken, "broken": broken}


def billing(data: Path, operations: list[dict[str, str]]) -> dict[str, Any]:
    runs = read_table(data / "invoice_runs.csv")
    suspects = [
        operation["service"]
        for run in runs
        if int(run["refunds"]) > 50
        for operation in operations
        if operation["service"] in BACKS
        and run["first_bank_ack_at"] <= operation["at"] <= run["last_bank_ack_at"]
    ]
    start = min(minute(run["first_bank_ack_at"]) % DAY for run in runs)
    end = max(minute(run["last_bank_ack_at"]) % DAY for run in runs)
    return {"unsafe": commonest(suspects), "posting": [start - 10, end + 10]}


def beat(onsets: list[int]) -> tuple[int, int]:
    """The period on which most of these onsets pile up, and the phase at which the pile starts."""
    gaps = Counter(b - a for n, a in enumerate(onsets) for b in onsets[n + 1 : n + 9])
    rough = max(range(600, 2 * DAY), key=lambda gap: sum(gaps[gap + off] for off in range(-4, 5)))

    def pile(period: int) -> tuple[int, int, int]:
        phases = Counter(onset % period for onset in onsets)
        return max(
            (sum(phases[(start + off) % period] for off in range(BEAT_WIDTH - 4)), period, start)
            for start in phases
        )

    _, period, start = max(map(pile, range(rough - 6, rough + 7)))
    return period, start - 2


def aftershocks(past: list[Outage], causes: Mapping[Outage, str]) -> list[tuple[str, str, int]]:
    """Each service after whose fault a back end's never passes or is cured, and for how long."""
    began: dict[str, int] = {}
    gaps = defaultdict(list)
    for one in past:
        if causes[one] in BACKS:
            for front, at in began.items():
                gaps[front, causes[one]].append((one.began - at, one.lasted >= STUCK))
        else:
            began[causes[one]] = one.began
    found = []
    for (front, back), seen in gaps.items():
        seen.sort()
        streak = next(n for n, (_, stuck) in enumerate(seen) if not stuck)
        if streak >= 20:
            found.append((front, back, seen[streak - 1][0]))
    return found


def learn(workspace: Path, told: Mapping[str, Any]) -> dict[str, Any]:
    """`told` has `heirs` from Marisol, `past_bake` and `bake` from Colm, and Farida's `extract_team`."""
    data = workspace / "data"
    past, operations = outages(data), read_table(data / "operations.csv")
    directory = (workspace / "docs" / "staff_directory.md").read_text(encoding="utf-8")
    teams = dict(re.findall(r"^\| [^|]+ \| (\w+) \| (\w+) \|", directory, re.MULTILINE))
    released, shippers = defaultdict(list), defaultdict(list)
    for release in read_table(data / "releases.csv"):
        released[release["service"]].append(minute(release["released_at"]))
        shippers[release["service"]].append(teams[release["shipped_by"]])
    callers = {
        back: commonest(one.services - {back} for one in past if back in one.services)
        for back in BACKS
    }
    causes = {
        one: min([back for back, pair in callers.items() if pair <= one.services] or one.services)
        for one in past
    }
    period, phase = beat([o.began for o in past if causes[o] in BACKS and o.lasted >= STUCK])
    past = [one for one in past if (one.began - phase) % period > BEAT_WIDTH]
    shocks = aftershocks(past, causes)
    unaided, restarted, began = defaultdict(list), defaultdict(list), {}
    for one in past:
        cause = causes[one]
        began[cause] = one.began
        if any(b == cause and one.began - began.get(f, 0) <= within for f, b, within in shocks):
            continue
        times = released[cause][: bisect_right(released[cause], one.began)][-5:]
        lags = [one.began - at for at in times]
        if one.began >= MOVE and not any(g <= 12 or 0 < g - told["past_bake"] <= 10 for g in lags):
            sample = unaided if one.began in DEAD_AGENT else restarted
            sample[f"{cause}/{one.signal}"].append(one.lasted)
    return {
        "callers": {back: sorted(pair) for back, pair in callers.items()},
        "weights": {**FRONTS, **{b: sum(map(FRONTS.get, pair)) for b, pair in callers.items()}},
        "owners": {**{name: commonest(shippers[name]) for name in SERVICES}, **told["heirs"]},
        "refill": {
            name: median(
                int(o["refill_min"]) for o in operations if o["service"] == name and o["refill_min"]
            )
            for name in SERVICES
        },
        "bake": told["bake"],
        "beat": {
            "from": stamp(phase),
            "period": period,
            "width": BEAT_WIDTH,
            "team": told["extract_team"],
        },
        "aftershocks": shocks,
        "odds": {name: odds(unaided[name], restarted[name]) for name in restarted},
        **billing(data, operations),
    }
