"""Flash the first item that can be believed alone, or else two originals that agree."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .clocks import lifts_at
from .signs import Signs, is_slip


class Policy:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.signs = Signs()
        self.advances: dict[str, float] = {}
        self.figures: dict[str, set[float]] = defaultdict(set)

    def on_event(self, event: dict[str, Any], desk: dict[str, Any]) -> dict[str, Any] | None:
        config, release, kind = self.config, event["release"], event["kind"]
        key, wire, figure = release["release_id"], event["source"], event["figure"]
        shown = self.signs.see(event)
        if kind == "advance":
            self.advances[key] = figure
            stated = lifts_at(event) if config["local_clocks"] else release["due"]
            return {"wake_at": stated + config["riders"].get(release["issuer"], 0)}
        if kind == "tick":
            return {"flash": self.advances[key]}
        if kind == "editor":
            return {"flash": figure}
        if kind == "posted" or key in self.advances:
            return None
        if release["beat"] in config["copies"].get(wire, ()):
            return None
        if not is_slip(event):
            alone = release["beat"] in config["own"].get(wire, ()) or (
                wire in config["signs"] and config["signs"][wire] not in shown
            )
            alone = alone or self.signs.as_foretold(event, config)
            if figure in self.figures[key] or (alone and desk["sent"] is None):
                return {"flash": figure}
            self.figures[key].add(figure)
        in_time = desk["sent"] is None and not desk["rival_out"]
        return {"check": in_time and release["worth"] >= config["check_from"]}
