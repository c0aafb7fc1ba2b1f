"""Weigh each figure by its wires' measured records, and flash when the risk is worth taking."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .clocks import lifts_at
from .signs import Signs, is_slip

# The chance that a wire which errs hits on one particular figure.
COINCIDENCE = 0.01
# Roughly the share of a release's worth that is lost by waiting for the next original.
COST_OF_WAITING = 0.4


class Policy:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.signs = Signs()
        self.embargoed: dict[str, float] = {}
        self.odds: dict[str, dict[float, float]] = defaultdict(dict)

    def error_rate(self, event: dict[str, Any], shown: set[str]) -> float | None:
        """None for an item that adds nothing."""
        row = self.config["wires"].get(event["source"], {}).get(event["release"]["beat"])
        if not row or row["copy"] or is_slip(event):
            return None
        if self.signs.as_foretold(event, self.config):
            return COINCIDENCE
        return row["with_sign"] if row["sign"] in shown else row["otherwise"]

    def on_event(self, event: dict[str, Any], desk: dict[str, Any]) -> dict[str, Any] | None:
        key, shown = event["release"]["release_id"], self.signs.see(event)
        if event["kind"] == "advance":
            self.embargoed[key] = event["figure"]
            rider = self.config["riders"].get(event["release"]["issuer"], 0)
            return {"wake_at": lifts_at(event) + rider}
        if key in self.embargoed:
            return {"flash": self.embargoed[key]} if event["kind"] == "tick" else None
        if event["kind"] != "item":
            return {"flash": event["figure"]}
        odds, error = self.odds[key], self.error_rate(event, shown)
        if error is not None:
            figure = event["figure"]
            odds[figure] = odds.get(figure, COINCIDENCE) * (1 - error) / (error * COINCIDENCE)
            best = max(odds, key=odds.__getitem__)
            risk = 1 - odds[best] / (1 + sum(odds.values()))
            if risk * (1 + self.config["wrong_multiple"]) < COST_OF_WAITING:
                return {"flash": best}
        early = desk["sent"] is None and not desk["rival_out"]
        return {"check": early and event["release"]["worth"] >= self.config["check_from"]}
