"""What can be said of a wire's item from the events that came before it."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

SIGNS = (
    "restated",
    "series_restated",
    "issuer_restated",
    "series_reshaped",
    "issuer_reshaped",
    "serial_behind",
    "serial_next",
    "won_last",
    "lost_last",
    "won_before_last",
    "lost_before_last",
)


def is_slip(event: dict[str, Any]) -> bool:
    """Last week's figure sent again, or a misplaced point."""
    figure, release = event["figure"], event["release"]
    return figure == release["previous"] or not 0.5 < figure / release["consensus"] < 2


class Signs:
    def __init__(self, fast: list[str]) -> None:
        self.fast = fast
        self.posted: dict[str, float] = {}
        self.restated: dict[str, bool] = {}
        self.serial: dict[str, int] = {}
        self.order: dict[str, list[str]] = defaultdict(list)
        self.past_orders: dict[str, list[list[str]]] = defaultdict(lambda: [[], []])

    def see(self, event: dict[str, Any]) -> set[str]:
        """Give it every event, in order."""
        release, wire = event["release"], event["source"]
        series, beat = release["series"], release["beat"]
        restated = self.posted.get(series, release["previous"]) != release["previous"]
        if event["kind"] == "posted":
            self.posted[series] = event["figure"]
            self.restated[series] = self.restated[release["issuer"]] = restated
            self.past_orders[beat].append(self.order.pop(release["release_id"], []))
        if event["kind"] != "item":
            return set()
        step = event["serial"] - self.serial.get(wire, 0)
        self.serial[wire] = event["serial"]
        if wire in self.fast:
            self.order[release["release_id"]].append(wire)
        before_last, last = self.past_orders[beat][-2:]
        shown = {
            "restated": restated,
            "series_restated": self.restated.get(series, False),
            "issuer_restated": self.restated.get(release["issuer"], False),
            "series_reshaped": restated != self.restated.get(series, False),
            "issuer_reshaped": restated != self.restated.get(release["issuer"], False),
            "serial_behind": step < 0,
            "serial_next": step == 1,
            "won_last": last[:1] == [wire],
            "lost_last": last[-1:] == [wire],
            "won_before_last": before_last[:1] == [wire],
            "lost_before_last": before_last[-1:] == [wire],
        }
        return {sign for sign, shows in shown.items() if shows}
