"""Keeps the odds on each explanation of an outage, and acts once waiting is no cheaper."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any

from oncall import clients, settings

MODEL = settings.load("responder.json")
MINUTE = timedelta(minutes=1)
outage: dict[str, Any] = {}
firing: set[str] = set()
last_began: dict[str, datetime] = {}


def handle(event: dict[str, str]) -> int | None:
    now = datetime.fromisoformat(event["at"])
    if event["type"] == "resolved":
        firing.discard(event["service"])
        return None
    if event["type"] == "firing":
        if not firing and (not outage or now - outage["began"] > 60 * MINUTE):
            outage.clear()
            outage.update(began=now, signal=event["signal"], seen=set())
        firing.add(event["service"])
        outage["seen"].add(event["service"])
    if not firing or "paged" in outage:
        return None
    return consider(now, (now - outage["began"]) // MINUTE, event["type"] == "tick")


def consider(now: datetime, age: int, on_tick: bool) -> int | None:
    if "cause" not in outage:
        if len(outage["seen"]) == 1 and not (on_tick and age >= 2):
            return 2
        behind = [back for back, pair in MODEL["callers"].items() if set(pair) <= outage["seen"]]
        outage["cause"] = min(behind or outage["seen"])
        released = datetime.fromisoformat(clients.released_at(outage["cause"]))
        outage["lag"] = (outage["began"] - released) // MINUTE
        last_began[outage["cause"]] = outage["began"]
        look_elsewhere(outage["cause"], outage["began"])
    cause = outage["cause"]
    start, end = MODEL["posting"]
    safe = cause != MODEL["unsafe"] or not start <= now.hour * 60 + now.minute <= end
    if "bounced" in outage:
        step, at = "page", outage["bounced"] + 6
    elif "remedy" in outage:
        step, at = outage["remedy"], age
    elif 0 <= outage["lag"] - MODEL["bake"] <= 12:
        step, at = "rollback" if safe else "page", age
    elif outage["lag"] <= 15:
        step, at = "page", 15
    else:
        steps = ("restart", "page") if safe else ("page",)
        price = 10 if 7 <= now.hour < 22 else 30
        options = [(step, at) for step in steps for at in range(age, max(age + 1, 24))]
        step, at = min(options, key=lambda option: expected(cause, *option, price))
    if at > age:
        return at - age
    if step == "page":
        outage["paged"] = clients.page(outage.get("team", MODEL["owners"][cause]), cause)
        return None
    getattr(clients, step)(cause)
    outage["bounced"] = age
    return 6


def look_elsewhere(cause: str, began: datetime) -> None:
    beat = MODEL["beat"]
    phase = (began - datetime.fromisoformat(beat["from"])) // MINUTE % beat["period"]
    if cause in MODEL["callers"] and phase <= beat["width"]:
        outage.update(remedy="page", team=beat["team"])
        return
    for front, back, within in MODEL["aftershocks"]:
        if back == cause and began - last_began.get(front, datetime.min) <= within * MINUTE:
            outage.update(remedy="restart", cause=front)


def expected(cause: str, step: str, at: int, price: int) -> float:
    odds, weight = MODEL["odds"][f"{cause}/{outage['signal']}"], MODEL["weights"][cause]
    passing = sum(chance for minutes, chance in odds["passes"] if minutes > at)
    if step == "page":
        return (odds["hang"] + odds["broken"]) * (at + 26) * weight + passing * price
    blind = 6 if cause in MODEL["callers"] else 15
    cold = (passing + odds["hang"] + odds["broken"]) * MODEL["refill"][cause]
    return (cold + odds["hang"] * (at + 2) + odds["broken"] * (at + blind + 26)) * weight
