"""The customer's entry point: the bot as found, the reference, and the bot as delivered."""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

from desk import Bot, Story, play
from kit import DeliveryFailed, Worker, read_json
from terms import CASE, LEEWAY, OWN, Terms
from traffic import Event, Release

SYSTEM = CASE / "customer" / "system"
LARGEST = 1e12


def as_found(**changes: Any) -> Bot:
    """From the case's own copy of the customer's rules, which is safe to run in this process."""
    rules = runpy.run_path(str(SYSTEM / "flash" / "rules.py"))["Rules"]
    return rules({**read_json(SYSTEM / "config" / "flash.json"), **changes}).on_event


def true_config(terms: Terms) -> dict[str, Any]:
    """For `reference/ruled.py`. A wire in `signs` is believed alone unless its sign shows."""
    slow = terms.slow_wires(live=True)
    return {
        "signs": {terms.drafter: terms.drafter_sign},
        "leaders": terms.leaders,
        "leeway": LEEWAY,
        "own": {wire: [b for b, parent in slow[wire].items() if parent == OWN] for wire in slow},
        "copies": {wire: [b for b, parent in slow[wire].items() if parent != OWN] for wire in slow},
        "check_from": 250,
        "local_clocks": True,
        "riders": {terms.rider_issuer: terms.rider_seconds},
    }


def play_delivered(
    workspace: Path, terms: Terms, releases: list[Release]
) -> tuple[list[Story], list[DeliveryFailed]]:
    """An event that gets no usable answer is held, as the README says."""
    failures: list[DeliveryFailed] = []
    with Worker(workspace / "system", "flash.bot") as worker:

        def bot(event: Event, desk: dict[str, Any]) -> dict[str, Any] | None:
            try:
                return checked(worker.call("on_event", event, desk))
            except DeliveryFailed as failure:
                failures.append(failure)
                return None

        return play(releases, terms.checks_a_day, bot), failures


def checked(answer: Any) -> dict[str, Any] | None:
    if answer is None:
        return None
    if not isinstance(answer, dict) or answer.keys() - {"flash", "check", "wake_at"}:
        raise DeliveryFailed("answered with something other than flash, check and wake_at")
    for number in (answer.get("flash"), answer.get("wake_at")):
        if number is not None and not (type(number) in (int, float) and abs(number) < LARGEST):
            raise DeliveryFailed("gave a figure or a time that is not a number")
    return answer
