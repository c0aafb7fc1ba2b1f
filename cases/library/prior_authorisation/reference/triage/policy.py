"""Books each case one route on the day it comes, and lets the nurse take the dearest bookings."""

from __future__ import annotations

from datetime import date, datetime
from typing import Any, NamedTuple

Case = dict[str, Any]


class Route(NamedTuple):
    cost: float
    action: str
    items: list[str]


def workday(text: str) -> int:
    day = date.fromisoformat(text)
    return (day.toordinal() - 1) // 7 * 5 + day.weekday()


def calendar_days(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


class Policy:
    def __init__(self, facts: dict[str, Any]) -> None:
        self.facts = facts
        self.arrivals: dict[str, dict[str, datetime]] = {}

    def work(self, today: str, cases: list[Case], desk: dict[str, int]) -> list[dict[str, Any]]:
        for case in cases:
            seen = self.arrivals.setdefault(case["office"], {})
            seen[case["case_id"]] = datetime.fromisoformat(case["received"])
        orders, queue = {}, []
        for case in cases:
            route = self.route(workday(today), case)
            orders[case["case_id"]] = {"action": route.action, "items": route.items}
            call = self.facts["day_costs"][case["procedure"]] + self.facts["fees"]["nurse"]
            if today < case["due"] and route.cost > call + self.facts["fees"]["physician"]:
                queue.append((route.cost - call, case["case_id"]))
        for _, case_id in sorted(queue, reverse=True)[: desk["nurse_calls"]]:
            orders[case_id] = {"action": "nurse"}
        return [{"case_id": case_id, **order} for case_id, order in orders.items()]

    def company(self, case: Case) -> str:
        """Walks back through the office's requests, out of this sitting and into the one before."""
        seen = self.arrivals[case["office"]]
        times = sorted((at for at in seen.values() if at <= seen[case["case_id"]]), reverse=True)
        close = [
            (later - earlier).total_seconds() <= 60 * self.facts["sitting_minutes"]
            for later, earlier in zip(times, times[1:])
        ]
        before = close[close.index(False) + 1 :] if False in close else []
        return "stack" if before[:1] == [True] else "alone"

    def chances(self, case: Case) -> dict[str, float]:
        """The chance that each required item is met."""
        facts = self.facts
        required = facts["new" if case["service_date"] >= facts["new_from"] else "old"]
        risks = facts["missing"][self.company(case)]
        met = {item: 1 - risks[item] for item in required[case["procedure"]]}
        claimed = {claim["kind"]: claim["date"] for claim in case["claims"]}
        first, second = map(claimed.get, facts["telling_claims"])
        together = 1 <= calendar_days(first, second) <= facts["window"]
        dates = [paper["dated"] for paper in case["papers"] if paper["source"] == "request"]
        for paper in case["papers"]:
            if paper["item"] not in met:
                continue
            met[paper["item"]] = float(paper["finding"] == "meets")
            if paper["source"] == "request":
                since = any(paper["dated"] < on < first for on in dates)
                near = together and paper["dated"] < first and not since
                met[paper["item"]] *= 1 - facts["attached"]["overtaken" if near else "sound"]
        visits = sum(claim["units"] for claim in case["claims"] if claim["kind"] == "therapy")
        if visits >= facts["therapy_visits"]:
            met.pop("therapy", None)
        return met

    def decision(self, case: Case, met: dict[str, float]) -> Route:
        sound = 1.0
        for chance in met.values():
            sound *= chance
        approval = Route((1 - sound) * self.facts["prices"][case["procedure"]], "approve", [])
        if sound and met.keys() <= {paper["item"] for paper in case["papers"]}:
            return approval
        review = self.facts["fees"]["physician"] + sound * self.facts["appeal"]
        return min(approval, Route(review, "physician", []))

    def route(self, today: int, case: Case) -> Route:
        facts, met, letter = self.facts, self.chances(case), case["letter"]
        decision = self.decision(case, met)
        sent = workday(letter["sent"]) if letter else today
        known = facts["rounds"].get(case["office"])
        if not known:
            return decision
        visit = sent + 1 + (workday(known) - sent - 1) % facts["cycle"]
        if not today < visit <= workday(case["due"]):
            return decision
        longest = sum(chance > 0.6 for chance in facts["answers"])
        items = letter["items"] if letter else sorted(met, key=met.__getitem__)[:longest]
        rest = self.decision(case, {item: met[item] for item in met if item not in items}).cost
        fine = 1.0
        for item in items:
            fine *= met.get(item, 1)
        answered = fine * rest + (1 - fine) * facts["fees"]["physician"]
        chance = facts["answers"][len(items) - 1]
        cost = (visit - today) * facts["day_costs"][case["procedure"]]
        cost += chance * answered + (1 - chance) * decision.cost
        due_now = not letter and visit - today <= facts["tray_days"]
        return min(decision, Route(cost, "ask" if due_now else "wait", items))
