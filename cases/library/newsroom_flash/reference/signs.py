"""What can be said of a wire's item from the events that came before it."""

from __future__ import annotations

from typing import Any

SIGNS = ("serial_behind", "serial_next")


def is_slip(event: dict[str, Any]) -> bool:
    """Last week's figure sent again, or a misplaced point."""
    figure, release = event["figure"], event["release"]
    return figure == release["previous"] or not 0.5 < figure / release["consensus"] < 2


def surprise(event: dict[str, Any]) -> float:
    return event["figure"] / event["release"]["consensus"] - 1


class Signs:
    def __init__(self) -> None:
        self.serial: dict[str, int] = {}
        self.surprises: dict[str, float] = {}

    def see(self, event: dict[str, Any]) -> set[str]:
        """Give it every event, in order."""
        if event["kind"] == "posted":
            self.surprises[event["release"]["series"]] = surprise(event)
        if event["kind"] != "item":
            return set()
        step = event["serial"] - self.serial.get(event["source"], 0)
        self.serial[event["source"]] = event["serial"]
        return {sign for sign, shows in zip(SIGNS, (step < 0, step == 1)) if shows}

    def as_foretold(self, event: dict[str, Any], config: dict[str, Any]) -> bool:
        leader, way = config["leaders"].get(event["release"]["series"], ("", 0))
        if leader not in self.surprises:
            return False
        return abs(surprise(event) - way * self.surprises[leader]) <= config["leeway"]
