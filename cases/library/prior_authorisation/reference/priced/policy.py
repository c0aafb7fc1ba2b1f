"""Takes each case's cheapest way to a decision, and gives the nurse those that she helps most."""

from __future__ import annotations

from datetime import date
from functools import cache
from math import prod
from typing import Any

Case = dict[str, Any]
Order = dict[str, Any]


@cache
def ordinal(text: str) -> int:
    return date.fromisoformat(text).toordinal()


def business_day(text: str) -> int:
    weeks, weekday = divmod(ordinal(text) - 1, 7)
    return weeks * 5 + weekday


def minute(case: Case) -> int:
    day, clock = case["received"].split()
    return ordinal(day) * 1440 + int(clock[:2]) * 60 + int(clock[3:])


def any_of(risks: list[float]) -> float:
    return 1 - prod(1 - risk for risk in risks)


class Policy:
    def __init__(self, model: dict[str, Any]) -> None:
        self.model = model
        self.sent: dict[str, str] = {}
        self.sitting: dict[str, tuple[str, int, int, str]] = {}

    def work(self, today: str, cases: list[Case], desk: dict[str, int]) -> list[Order]:
        self.note_sittings([case for case in cases if case["case_id"] not in self.sent])
        plans = [self.plan(business_day(today), case) for case in cases]
        plans.sort(key=lambda plan: -plan[0])
        return [
            {**order, "action": "nurse"} if gain > 0 and place < desk["nurse_calls"] else order
            for place, (gain, order) in enumerate(plans)
        ]

    def note_sittings(self, new: list[Case]) -> None:
        """Marks each case by how its office's previous sitting was sent."""
        for case in sorted(new, key=lambda case: case["received"]):
            day, at = case["received"][:10], minute(case)
            last_day, last_at, size, before = self.sitting.get(case["office"], ("", 0, 1, ""))
            if day != last_day or at - last_at > self.model["sitting_minutes"]:
                size, before = 0, "stack" if size > 1 else "alone"
            self.sitting[case["office"]] = day, at, size + 1, before
            self.sent[case["case_id"]] = before

    def doubts(self, case: Case) -> dict[str, float]:
        """The chance that each required item fails."""
        model = self.model
        edition = "new" if case["service_date"] >= model["new_from"] else "old"
        latest = {paper["item"]: paper for paper in case["papers"]}
        claims = {claim["kind"]: claim for claim in case["claims"]}
        visits = claims["therapy"]["units"] if "therapy" in claims else 0
        first, second = (claims[kind]["date"] for kind in model["telling_claims"])
        earlier = [
            paper["dated"]
            for paper in case["papers"]
            if paper["source"] == "request" and paper["dated"] < first
        ]
        together = 1 <= ordinal(second) - ordinal(first) <= model["window"]
        overtaken = max(earlier, default="") if together else ""
        risks = {}
        for item in model[edition][case["procedure"]]:
            paper = latest.get(item)
            if item == "therapy" and visits >= model["therapy_visits"]:
                continue
            if paper is None:
                risks[item] = model["missing"][self.sent[case["case_id"]]][item]
            elif paper["finding"] == "fails":
                risks[item] = 1.0
            elif paper["source"] == "request":
                risks[item] = model["attached"][
                    "overtaken" if paper["dated"] == overtaken else "sound"
                ]
        return risks

    def settle(self, case: Case, risks: dict[str, float]) -> tuple[float, str]:
        """The cost of deciding now. A physician denies only a file with a gap or a failing paper."""
        model, risk = self.model, any_of(list(risks.values()))
        held = {paper["item"] for paper in case["papers"]}
        ways = [(model["prices"][case["procedure"]] * risk, "approve")]
        if risk == 1 or risks.keys() - held:
            ways.append((model["fees"]["physician"] + model["appeal"] * (1 - risk), "physician"))
        return min(ways)

    def plan(self, today: int, case: Case) -> tuple[float, Order]:
        """What a nurse's call today would save, and the order to give if she is not free."""
        fees, risks = self.model["fees"], self.doubts(case)
        now, action = self.settle(case, risks)
        order = {"case_id": case["case_id"], "action": action}
        left = business_day(case["due"]) - today
        day_cost = self.model["day_costs"][case["procedure"]]
        if left == 0 or now <= day_cost:
            return 0, order
        nurse = day_cost + fees["nurse"] + fees["physician"] * any_of(list(risks.values()))
        fallback = min(now, nurse + self.model["nurse_price"])
        best = now
        for choice, items, sent, fee in self.letters(today, case, risks):
            found = any_of([risks.get(item, 0) for item in items])
            rest = self.settle(case, {i: risk for i, risk in risks.items() if i not in items})[0]
            answered = found * fees["physician"] + (1 - found) * rest
            # Backwards from the due date: each day, wait on or give the letter up.
            cost = give_up = now
            for chance in reversed(self.hazards(case["office"], items, sent, today, left)):
                cost = day_cost + chance * answered + (1 - chance) * min(cost, give_up)
                give_up = fallback
            if fee + cost < best:
                best, order = fee + cost, {**order, "action": choice, "items": items}
        return best - nurse, order

    def letters(
        self, today: int, case: Case, risks: dict[str, float]
    ) -> list[tuple[str, list[str], int, float]]:
        """Each letter worth waiting for: action, items, day and fee. One that would be early is held back."""
        letter = case["letter"]
        if letter:
            awaited = [] if letter["answered"] else letter["items"]
            return [("wait", awaited, business_day(letter["sent"]), 0)]
        early = (self.days_to_visit(case["office"], today) or 0) > self.model["tray_days"]
        worst = sorted(risks, key=lambda item: -risks[item])
        lists = [worst[:count] for count in range(1, len(worst) + 1)]
        action, fee = "wait" if early else "ask", self.model["fees"]["ask"]
        return [("wait", [], today, 0), *((action, items, today, fee) for items in lists)]

    def days_to_visit(self, office: str, day: int) -> int | None:
        visit = self.model["rounds"].get(office)
        return 1 + (business_day(visit) - day - 1) % self.model["cycle"] if visit else None

    def hazards(
        self, office: str, items: list[str], sent: int, today: int, left: int
    ) -> list[float]:
        """For each day up to the due date, the chance of an answer if none has come before."""
        if not items:
            return [0.0] * left
        cycle, answers = self.model["cycle"], self.model["answers"][len(items) - 1]
        visit = self.days_to_visit(office, sent)
        if visit:
            chances = {visit: answers}
        else:
            chances = dict.fromkeys(range(1, self.model["tray_days"] + 1), answers / cycle)
        unanswered, hazards = 1.0, []
        for lag in range(1, today - sent + left + 1):
            hazards.append(chances.get(lag, 0) / unanswered)
            unanswered -= chances.get(lag, 0)
        return hazards[-left:]
