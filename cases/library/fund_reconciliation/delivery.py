"""Runs the delivered matcher morning by morning, as the scheduler would."""

from __future__ import annotations

from pathlib import Path

from desk import Desk
from kit import DeliveryFailed, Worker
from world import Row, Terms, Traffic


def run_delivered(
    workspace: Path, terms: Terms, traffic: Traffic
) -> tuple[Desk, list[DeliveryFailed]]:
    desk, failures = Desk(terms, traffic), []
    with Worker(workspace / "system", "morning", call_seconds=10, total_seconds=90) as job:
        for number in range(traffic.period.first, traffic.period.end):
            try:
                answer = checked(job.call("run", desk.open(number)))
            except DeliveryFailed as failure:
                failures.append(failure)
            else:
                desk.receive(number, answer)
    return desk, failures


def checked(answer: object) -> Row:
    if isinstance(answer, dict) and all(
        isinstance(answer.get(part), list) for part in ("matches", "queue")
    ):
        return answer
    raise DeliveryFailed("returned no list of matches or no queue", "")
