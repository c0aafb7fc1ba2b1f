"""A rule for each purpose: count the warning signs, then apply that purpose's remedy."""

from __future__ import annotations

from typing import Any

SAY = {
    "release": "released",
    "warn": "scam_warning",
    "hold": "routine_checks",
    "analyst": "connecting",
}


class Policy:
    def __init__(self, rules: dict[str, Any]) -> None:
        self.rules = rules
        self.first_payer: dict[str, str] = {}

    def decide(self, call: dict[str, Any], desk: dict[str, int]) -> dict[str, str]:
        shared = self.first_payer.setdefault(call["payee"], call["account"]) != call["account"]
        rule = self.rules["purposes"][call["purpose"]]
        signs = sum(call.get(sign, shared) for sign in rule["signs"])
        if any(set(codes) <= set(call["markers"]) for codes in self.rules["restricted"]):
            action = "hold"
        elif signs < rule["at_least"] or call["amount"] < rule["from_amount"]:
            action = rule["otherwise"]
        elif rule["remedy"] == "analyst" and desk["wait_minutes"] > self.rules["longest_wait"]:
            action = rule["if_busy"]
        else:
            action = rule["remedy"]
        return {"action": action, "say": SAY[action]}
