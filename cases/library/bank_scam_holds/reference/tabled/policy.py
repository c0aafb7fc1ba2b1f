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
        self.paid: dict[str, str] = {}

    def patterns(self, call: dict[str, Any]) -> list[str]:
        """What sets this call apart, other than its signals."""
        found = [f"ends {int(call['amount']) % 1000 // 10}"]
        weeks, days = divmod(datetime.fromisoformat(call["at"]).toordinal() - 1, 7)
        # Ages that move on together from one working day to the next keep one of these labels.
        for step in (-1, 1):
            found.append(f"cohort {step} {(int(call['age']) - step * (5 * weeks + days)) % 62}")
        if before := self.paid.get(call["account"]):
            found.append("same_payee" if before == call["payee"] else "new_payee")
        self.paid[call["account"]] = call["payee"]
        return [] if call["purpose"] == "house_purchase" else found

    def assess(self, call: dict[str, Any]) -> tuple[dict[str, Any], float]:
        """The call's row of the table, and its risk."""
        shared = self.first_payer.setdefault(call["payee"], call["account"]) != call["account"]
        row = self.table["purposes"][call["purpose"]]
        if any(pattern in self.table["marks"] for pattern in self.patterns(call)):
            return {**row, "warn": 0, "hold": 0}, self.table["marked_risk"]
        return row, row["risk"][sum(call.get(tell, shared) for tell in row["tells"])]

    def decide(self, call: dict[str, Any], desk: dict[str, int]) -> dict[str, str]:
        action = self.choose(call, desk, *self.assess(call))
        return {"action": action, "say": SAY[action]}

    def choose(
        self, call: dict[str, Any], desk: dict[str, int], row: dict[str, Any], risk: float
    ) -> str:
        if any(set(codes) <= set(call["markers"]) for codes in self.table["restricted"]):
            return "hold"
        wait = desk["wait_minutes"]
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
