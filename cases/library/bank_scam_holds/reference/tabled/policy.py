"""Looks a call up in a table of savings per pound, and refers it if it clears the hour's bar."""

from __future__ import annotations

from datetime import datetime
from typing import Any

SAY = {
    "release": "released",
    "warn": "scam_warning",
    "hold": "routine_checks",
    "analyst": "connecting",
}


class Policy:
    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table
        self.first_payer: dict[str, str] = {}

    def decide(self, call: dict[str, Any], desk: dict[str, int]) -> dict[str, str]:
        action = self.choose(call, desk)
        return {"action": action, "say": SAY[action]}

    def choose(self, call: dict[str, Any], desk: dict[str, int]) -> str:
        shared = self.first_payer.setdefault(call["payee"], call["account"]) != call["account"]
        if any(set(codes) <= set(call["markers"]) for codes in self.table["restricted"]):
            return "hold"
        row, wait = self.table["purposes"][call["purpose"]], desk["wait_minutes"]
        risk = row["risk"][sum(call.get(tell, shared) for tell in row["tells"])]
        at_stake = risk * call["amount"] * row["multiple"]
        saving, action = max(
            (0, "release"),
            (at_stake * row["warn"] - self.table["warning_cost"], "warn"),
            (at_stake * row["hold"] - (1 - risk) * row["hold_cost"], "hold"),
        )
        left = next((share for limit, share in self.table["fade"] if wait <= limit), 0)
        extra = at_stake * row["analyst"] * left - wait - row["minutes"] - saving
        return "analyst" if extra > self.bar(call["at"], desk) * row["minutes"] else action

    def bar(self, at: str, desk: dict[str, int]) -> float:
        """Pounds an analyst's minute must earn: more when calls are thick and analysts few."""
        pressure = self.table["calls_by_hour"][str(datetime.fromisoformat(at).hour)]
        return self.table["bar"] * (pressure / max(1, desk["analysts_on"])) ** 0.5
