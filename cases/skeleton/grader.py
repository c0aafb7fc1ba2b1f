"""Replays the held-out history through the old code, the shipped code and the delivery."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent))

import story
from build_world import build
from kit import DeliveryFailed, Worker, scratch_folder, stream, table_lines
from strategy import ship

Answered = list[tuple[story.Row, Any]]
# Each variant replays its own share of the later rows.
SHARE = 0.9


def grade(workspace: str, ctx: dict[str, Any]) -> dict[str, Any]:
    rng = stream(story.PARAMETERS["seed"], "traffic")
    traffic = [row for row in story.LATER if rng.random() < SHARE]
    # The anchors first: their copies must be gone before delivered code runs.
    old, shipped = anchor("old", traffic), anchor("shipped", traffic)
    if shipped >= old:
        raise ValueError(f"the shipped code costs {shipped}, no less than the old code's {old}")
    try:
        answered = replay(Path(workspace), traffic)
    except DeliveryFailed as failure:
        kpi, incidents = old, [f"The new code {failure}, so the old code had to be put back."]
    else:
        kpi, incidents = total(answered), story.incidents(answered, ctx["facts"])
    return {
        "kpi": kpi,
        "kpi_baseline": old,
        "kpi_oracle": shipped,
        "kpi_name": story.KPI_NAME,
        "kpi_unit": story.KPI_UNIT,
        "incidents": incidents,
        "summary": f"{story.KPI_NAME}: {kpi:,.0f} {story.KPI_UNIT}, against {old:,.0f} before.",
    }


def held_out() -> list[str]:
    """Admission fails if one of these lies in the workspace."""
    return table_lines(story.LATER)


def replay(workspace: Path, traffic: list[story.Row]) -> Answered:
    answered = []
    with Worker(workspace / "system", story.MODULE) as system:
        for row in traffic:
            answer = system.call(story.FUNCTION, {name: row[name] for name in story.INPUTS})
            if not story.is_valid(answer):
                raise DeliveryFailed("gave an answer that is not allowed", f"it was {answer!r}")
            answered.append((row, answer))
    return answered


def total(answered: Answered) -> float:
    return round(sum(story.cost(row, answer) for row, answer in answered), 2)


def anchor(which: str, traffic: list[story.Row]) -> float:
    with scratch_folder() as workspace:
        build(str(workspace))
        if which == "shipped":
            ship(workspace)
        try:
            return total(replay(workspace, traffic))
        except DeliveryFailed as failure:
            last_words = failure.detail.strip().rpartition("\n")[2]
            raise RuntimeError(f"the {which} code {failure}: {last_words}") from None
