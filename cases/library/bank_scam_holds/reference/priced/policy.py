"""Takes the cheapest remedy in expectation, charging an analyst's minutes at what they would earn."""

from __future__ import annotations

import math
from datetime import datetime
from typing import Any

SAY = {
    "release": "released",
    "warn": "scam_warning",
    "hold": "routine_checks",
    "analyst": "connecting",
}
AMOUNT_SPREAD = [math.exp(0.65 * z) for z in (-1.38, -0.67, -0.21, 0.21, 0.67, 1.38)]
# Chosen by replaying simulated fortnights: the price of a minute against its renewal-reward value.
SPARE_ANALYST, LAST_ANALYST, PER_MINUTE_QUEUED = 0.35, 0.5, 0.02


class Policy:
    def __init__(self, model: dict[str, Any]) -> None:
        self.model = model
        self.payers: dict[str, set[str]] = {}
        self.last_payee: dict[str, str] = {}
        self.prices: dict[tuple[bool, int, int], float] = {}

    def decide(self, call: dict[str, Any], desk: dict[str, int]) -> dict[str, str]:
        payers = self.payers.setdefault(call["payee"], set())
        signals = {**call, "shared_payee": bool(payers - {call["account"]})}
        payers.add(call["account"])
        if any(set(codes) <= set(call["markers"]) for codes in self.model["restricted"]):
            return {"action": "hold", "say": SAY["hold"]}
        purpose, wait = self.model["purposes"][call["purpose"]], desk["wait_minutes"]
        scam, honest = self.weights(purpose, [signals[tell] for tell in purpose["tells"]])
        risk = scam / (scam + honest)
        if self.is_drilled(call):
            purpose, risk = self.unmoved(purpose), self.model["drilled"]["risk"]
        gains = self.gains(purpose, risk, call["amount"], wait)
        if wait > self.model["hang_up_minutes"]:
            del gains["analyst"]
        else:
            gains["analyst"] -= self.crowding_out(call["at"], purpose["minutes"], desk)
        action = max(gains, key=gains.__getitem__)
        return {"action": action, "say": SAY[action]}

    def is_drilled(self, call: dict[str, Any]) -> bool:
        drilled, before = self.model["drilled"], self.last_payee.get(call["account"])
        self.last_payee[call["account"]] = call["payee"]
        second = before and ("same_payee" if before == call["payee"] else "new_payee")
        return call["purpose"] in drilled["purposes"] and (
            call["amount"] % 1000 in drilled["endings"]
            or second == drilled["second_payment"]
            or call["age"] == drilled["ages"].get(call["at"][:10])
        )

    def unmoved(self, purpose: dict[str, Any]) -> dict[str, Any]:
        return {**purpose, **dict.fromkeys(("warn", "hold"), self.model["drilled"]["unmoved"])}

    def weights(self, purpose: dict[str, Any], tells: list[bool]) -> tuple[float, float]:
        """The chances of a scam, and of an honest payment, that shows just these tells."""
        scam, honest = purpose["scam_share"], 1 - purpose["scam_share"]
        for shown in tells:
            scam *= self.model["tell_if_scam"] if shown else 1 - self.model["tell_if_scam"]
            honest *= self.model["tell_if_honest"] if shown else 1 - self.model["tell_if_honest"]
        return scam, honest

    def gains(
        self, purpose: dict[str, Any], risk: float, amount: float, wait: int
    ) -> dict[str, float]:
        """What each action saves against a plain release."""
        model, at_stake = self.model, risk * amount * purpose["multiple"]
        late = max(0, wait - model["fresh_minutes"]) / (
            model["fade_minutes"] - model["fresh_minutes"]
        )
        cure = purpose["analyst"] * (1 - (1 - model["faded_share"]) * min(1, late))
        return {
            "release": 0,
            "warn": at_stake * purpose["warn"] - model["warning_cost"],
            "hold": at_stake * purpose["hold"] - (1 - risk) * purpose["hold_cost"],
            "analyst": at_stake * cure - model["minute_cost"] * (wait + purpose["minutes"]),
        }

    def crowding_out(self, at: str, minutes: int, desk: dict[str, int]) -> float:
        """What later callers lose if an analyst is taken now. Time after a shift's end is free."""
        when, wait = datetime.fromisoformat(at), desk["wait_minutes"]
        start = 60 * when.hour + when.minute + wait
        cost = sum(self.price(when.weekday() == 4, m // 60) for m in range(start, start + minutes))
        scarcity = SPARE_ANALYST if desk["analysts_free"] > 1 else LAST_ANALYST
        return cost * (scarcity + PER_MINUTE_QUEUED * wait) * self.model["price_scale"]

    def price(self, friday: bool, hour: int) -> float:
        analysts = sum(start <= hour < end for start, end in self.model["rota"])
        key = (friday, hour, analysts)
        if key not in self.prices:
            calls = self.model["calls_by_hour"].get(str(hour), 0)
            self.prices[key] = self.earning_rate(friday, calls / 60 / analysts) if analysts else 0
        return self.prices[key]

    def earning_rate(self, friday: bool, calls_a_minute: float) -> float:
        """Solves rate = arrivals x E[max(0, gain - rate x minutes)] for one analyst."""
        cases, rate = self.cases(friday), 0.0
        for _ in range(6):
            taken = [case for case in cases if case[1] > rate * case[2]]
            earned = calls_a_minute * sum(chance * gain for chance, gain, _ in taken)
            rate = earned / (1 + calls_a_minute * sum(chance * mins for chance, _, mins in taken))
        return rate

    def cases(self, friday: bool) -> list[tuple[float, float, int]]:
        """Each kind of call: its chance, an analyst's gain over the next best remedy, its minutes."""
        purposes, count = self.model["purposes"].values(), "friday_calls" if friday else "calls"
        total = sum(purpose[count] for purpose in purposes) * len(AMOUNT_SPREAD)
        drilled, cases = self.model["drilled"], []
        for purpose in (self.model["purposes"][name] for name in drilled["purposes"]):
            amount = drilled["size"] * purpose["median"]
            gains = self.gains(self.unmoved(purpose), drilled["risk"], amount, 0)
            chance = drilled["share"] * purpose[count] * len(AMOUNT_SPREAD) / total
            cases.append((chance, gains.pop("analyst") - max(gains.values()), purpose["minutes"]))
        for purpose in purposes:
            size = len(purpose["tells"])
            for pattern in range(2**size):
                scam, honest = self.weights(purpose, [bool(pattern >> n & 1) for n in range(size)])
                for spread in AMOUNT_SPREAD:
                    gains = self.gains(
                        purpose, scam / (scam + honest), purpose["median"] * spread, 0
                    )
                    gain = gains.pop("analyst") - max(gains.values())
                    cases.append(
                        ((scam + honest) * purpose[count] / total, gain, purpose["minutes"])
                    )
        return cases
