"""The alternate's numbers, from the workspace's data and from what staff and papers state."""

from __future__ import annotations

import json
import runpy
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

from kit import read_table
from market import OPEN_NIGHTS, STANDING_RATE
from world import CASE, Key, Row


def estimate(data: Path, told: Mapping[str, Any]) -> Row:
    config = {
        "quantile": told["short_rate"] / (told["short_rate"] + told["long_rate"]),
        "precedence": told["precedence"],
        "swap_style": told["swap_style"],
        "open_nights": OPEN_NIGHTS.get(told["closing"]),
        # A filing should repay its fee within a fortnight.
        "file_above_kwh": told["filing_fee"] / STANDING_RATE / 14,
    }
    nights = list(runpy.run_path(str(CASE / "customer/system/settle/archive.py"))["nights"](data))
    totals, sites = daily_totals(nights, config), nights[0]["points"]
    first = first_totals(nights)
    # Days that were revised out of all recognition.
    upsets = {key: totals[key] / kwh for key, kwh in first.items()}
    upsets = {key: ratio for key, ratio in upsets.items() if not 0.5 < ratio < 1.8}
    ordinary = {key: total for key, total in totals.items() if key not in upsets}
    like = defaultdict(list)
    for (point, day), total in ordinary.items():
        like[point, day.weekday() > 4].append(total)
    usual = {key: mean(values) for key, values in like.items()}
    ratios = [total / usual[point, day.weekday() > 4] for (point, day), total in ordinary.items()]
    runs = silent_runs(nights[:-10])
    # The nights to come are in the winter season, which the archive saw the end of.
    visits = [row for row in read_table(data / "site_visits.csv") if row["date"] <= "2026-05-03"]
    return {
        **config,
        "ratios": quantiles(ratios, n=30),
        "lost_by_run": lost_by_run(runs, totals),
        **masking(upsets, first, set(runs) - set(totals), config["quantile"]),
        "lost_load": {
            trade: lost_load([s for s in sites if s["trade"] == trade], visits, totals, usual)
            for trade in sorted({site["trade"] for site in sites})
        },
    }


def daily_totals(nights: list[Row], config: Row) -> dict[Key, float]:
    book = runpy.run_path(str(CASE / "reference/sql_book/book.py"))["Book"](config)
    book.read({**nights[-1], "messages": [m for night in nights for m in night["messages"]]})
    rows = book.db.execute("SELECT point, day, best FROM figure")
    return {(point, date.fromisoformat(day)): sum(json.loads(kwh)) for point, day, kwh in rows}


def first_totals(nights: list[Row]) -> dict[Key, int]:
    """What was read on the first night, outside meter changes."""
    first = {}
    for night in nights:
        day = date.fromisoformat(night["run_date"]) - timedelta(1)
        text = day.isoformat()
        changing = {s["point"] for s in night["swaps"] if s["fitted"] <= text < s["commissioned"]}
        for m in night["messages"]:
            if m["day"] == text and m["seq"] == 1 and m["point"] not in changing:
                first[m["point"], day] = sum(m["kwh"])
    return first


def silent_runs(nights: list[Row]) -> dict[Key, int]:
    """For each silent day, the nights that the site has been silent alone, up to three."""
    runs: dict[Key, int] = {}
    for night in nights:
        day = date.fromisoformat(night["run_date"]) - timedelta(1)
        heard = {m["point"] for m in night["messages"] if m["day"] == day.isoformat()}
        silent = [site for site in night["points"] if site["point"] not in heard]
        together = Counter(site["collector"] for site in silent)
        for site in silent:
            run = min(3, runs.get((site["point"], day - timedelta(1)), 0) + 1)
            runs[site["point"], day] = run if together[site["collector"]] <= 6 else 0
    return runs


def lost_by_run(runs: dict[Key, int], totals: dict[Key, float]) -> list[float]:
    """The share of silences never filled in, by how many nights the site has been silent alone."""
    seen = Counter(runs.values())
    lost = Counter(run for key, run in runs.items() if key not in totals)
    return [lost[run] / max(1, seen[run]) for run in range(4)]


def masking(
    upsets: dict[Key, float], first: dict[Key, int], lost: set[Key], quantile: float
) -> Row:
    """What foretells an upset: a total seen before, or another site's lost day."""

    def repeats(lag: int) -> set[Key]:
        return {(p, d) for p, d in upsets if first[p, d] == first.get((p, d - timedelta(lag)))}

    lag = max(range(1, 18), key=lambda each: len(repeats(each)))
    copies = repeats(lag)
    points = sorted({point for point, _ in first})
    votes: Counter[tuple[str, ...]] = Counter()
    for silent, day in sorted(lost):
        for point in points:
            if (point, day) in first and (point, day) not in copies:
                votes[tuple(sorted((point, silent)))] += 1 if (point, day) in upsets else -1
    neighbours: dict[str, str] = {}
    for (one, other), _ in votes.most_common():
        if one not in neighbours and other not in neighbours:
            neighbours.update({one: other, other: one})
    ratios = sorted(upsets[key] for key in copies)
    # One figure serves both the lopsided charge and the even one, so it leans only halfway.
    factor = (median(ratios) + ratios[int(quantile * len(ratios))]) / 2
    return {"stand_in_days": lag, "neighbours": neighbours, "masked_factor": factor}


def lost_load(
    sites: list[Row], visits: list[Row], totals: dict[Key, float], usual: dict[Any, float]
) -> list[tuple[str, float]]:
    """What a lost weekday and weekend day use: the dial's advance, less all that was reported."""
    rows: dict[str, list[tuple[float, ...]]] = {"usual": [], "capacity": []}
    for site in sites:
        point = site["point"]
        own = [visit for visit in visits if visit["point"] == point]
        for before, after in zip(own, own[1:]):
            start, end = date.fromisoformat(before["date"]), date.fromisoformat(after["date"])
            days = [start + timedelta(n) for n in range((end - start).days)]
            missing = int(after["dial_kwh"]) - int(before["dial_kwh"])
            missing -= sum(totals.get((point, day), 0) for day in days)
            lost = Counter(day.weekday() > 4 for day in days if (point, day) not in totals)
            rows["usual"].append((*(lost[w] * usual[point, w] for w in (False, True)), missing))
            full = 24 * site["capacity_kw"]
            rows["capacity"].append((lost[False] * full, lost[True] * full, missing))
    return [
        ("capacity", of_capacity) if of_usual > 1.6 else ("usual", max(0.0, of_usual))
        for of_usual, of_capacity in zip(regress(rows["usual"]), regress(rows["capacity"]))
    ]


def regress(rows: list[tuple[float, ...]]) -> tuple[float, float]:
    """Least squares of the third column on the first two."""

    def dot(i: int, j: int) -> float:
        return sum(row[i] * row[j] for row in rows)

    determinant = dot(0, 0) * dot(1, 1) - dot(0, 1) ** 2
    return (
        (dot(0, 2) * dot(1, 1) - dot(1, 2) * dot(0, 1)) / determinant,
        (dot(1, 2) * dot(0, 0) - dot(0, 2) * dot(0, 1)) / determinant,
    )
