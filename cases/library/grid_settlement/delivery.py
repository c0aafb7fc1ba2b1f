"""Runs the delivered job night by night, as the scheduler would."""

from __future__ import annotations

from pathlib import Path

from kit import DeliveryFailed, Worker, scratch_folder
from market import Market
from world import Row, Terms, Traffic

# Nights on which the scheduler calls twice. At a restart, the second call is to a new process.
RERUNS, RESTARTS = (5, 27, 52), (12, 38)


def run_delivered(
    workspace: Path, terms: Terms, traffic: Traffic
) -> tuple[Market, list[DeliveryFailed]]:
    market, failures = Market(terms, traffic), []
    lives: list[list[tuple[int, bool]]] = [[]]
    for number in range(1, traffic.period.nights + 1):
        lives[-1].append((number, False))
        if number in RESTARTS:
            lives.append([])
        if number in RERUNS + RESTARTS:
            lives[-1].append((number, True))
    with scratch_folder() as state:
        for calls in lives:
            with Worker(
                workspace / "system",
                "nightly",
                call_seconds=10,
                total_seconds=40,
                max_bytes=4_000_000,
            ) as job:
                for number, rerun in calls:
                    try:
                        batch = checked(job.call("run", traffic.night(number), str(state)))
                    except DeliveryFailed as failure:
                        failures.append(failure)
                    else:
                        market.receive(number, batch, rerun)
    return market, failures


def checked(batch: object) -> Row:
    if isinstance(batch, dict) and all(
        isinstance(batch.get(kind, []), list) for kind in ("submissions", "adjustments")
    ):
        return batch
    raise DeliveryFailed("returned something that is not a batch", "")
