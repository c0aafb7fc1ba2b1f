"""Measures each wire from the workspace's records, for `reference/weighed.py`."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from kit import read_table
from reference.signs import Signs, is_slip, surprise
from terms import WIRES

FULL_NAME = {wire[:3].upper(): wire for wire in WIRES}
# A copy has its parent's figure, and follows it by a few seconds, at least this often.
COPY_SHARE, COPY_SECONDS = 0.9, 7
CLOSE = 0.003


class Seen(NamedTuple):
    beat: str
    wrong: bool
    signs: set[str]
    echoes: set[str]


def read_events(data: Path) -> list[dict[str, Any]]:
    diary = {
        row["release_id"]: {**row, **{key: float(row[key]) for key in ("previous", "consensus")}}
        for row in read_table(data / "diary.csv")
    }
    return [
        {
            "kind": row["kind"],
            "at": datetime.fromisoformat(row["at"] + "+00:00").timestamp(),
            "source": FULL_NAME.get(row["source"], row["source"]),
            "serial": int(row["serial"] or 0),
            "figure": float(row["figure"].replace(",", "")),
            "release": diary[row["release_id"]],
        }
        for row in {row["line_id"]: row for row in read_table(data / "feed.csv")}.values()
    ]


def leaders(events: list[dict[str, Any]]) -> dict[str, Any]:
    """Each series whose surprise is nearly always another's latest, or its opposite."""
    latest: dict[str, float] = {}
    gaps = defaultdict(list)
    for event in (event for event in events if event["kind"] == "posted"):
        series, now = event["release"]["series"], surprise(event)
        for (other, then), way in product(latest.items(), (1, -1)):
            gaps[series, other, way].append(abs(now - way * then))
        latest[series] = now
    # Two series may follow one leader, so the closest in the worst weeks is taken.
    usual = {key: sorted(seen)[-3] for key, seen in gaps.items()}
    close = sorted((key for key in usual if usual[key] < CLOSE), key=lambda key: -usual[key])
    pairs = {series: (other, way) for series, other, way in close}
    return {"leaders": pairs, "leeway": 1.5 * median(usual[key] for key in close)}


def observe(events: list[dict[str, Any]]) -> dict[str, list[Seen]]:
    truth = {e["release"]["release_id"]: e["figure"] for e in events if e["kind"] == "posted"}
    signs, earlier, seen = Signs(), defaultdict(list), defaultdict(list)
    for event in events:
        shown, key = signs.see(event), event["release"]["release_id"]
        if event["kind"] == "item" and not is_slip(event):
            echoes = {
                other["source"]
                for other in earlier[key]
                if other["figure"] == event["figure"] and event["at"] - other["at"] < COPY_SECONDS
            }
            wrong = event["figure"] != truth[key]
            seen[event["source"]].append(Seen(event["release"]["beat"], wrong, shown, echoes))
            earlier[key].append(event)
    return seen


def error_rate(items: list[Seen]) -> float:
    return (sum(item.wrong for item in items) + 0.5) / (len(items) + 1)


def best_sign(items: list[Seen], candidates: tuple[str, ...]) -> str | None:
    """The sign whose absence leaves the fewest errors, if it accounts for most of them."""
    left = {sign: error_rate([i for i in items if sign not in i.signs]) for sign in candidates}
    best = min(left, key=left.__getitem__, default=None)
    return best if best and left[best] < error_rate(items) / 3 else None


def estimate(data: Path, candidates: tuple[str, ...]) -> dict[str, Any]:
    events, wires = read_events(data), {}
    for wire, items in observe(events).items():
        sign, wires[wire] = best_sign(items, candidates), {}
        for beat in sorted({item.beat for item in items}):
            here = [item for item in items if item.beat == beat]
            echoed = max(sum(other in item.echoes for item in here) for other in WIRES)
            wires[wire][beat] = {
                "copy": echoed > COPY_SHARE * len(here),
                "sign": sign,
                "with_sign": error_rate([item for item in here if sign in item.signs]),
                "otherwise": error_rate([item for item in here if sign not in item.signs]),
            }
    worth = median(int(event["release"]["worth"]) for event in events)
    return {**leaders(events), "wires": wires, "check_from": worth + 1}
