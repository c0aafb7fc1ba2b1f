"""What each question costs, and what each advice is worth, for one patient at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from .background import Lead
from .wording import read_course

# The advice, and its worth to someone who needs home care, a clinic and emergency care.
Option = tuple[dict[str, str], tuple[float, float, float]]
LEVELS = ("home", "clinic", "emergency")


class Setting:
    def __init__(self, model: Mapping[str, Any], chat: Mapping[str, Any]) -> None:
        self.model, self.chat = model, chat
        self.moment = datetime.fromisoformat(chat["started"])
        self.group = "child" if chat["age"] < 16 else "older" if chat["age"] >= 70 else "adult"
        self.band = "evening" if self.moment.hour >= 17 else "day"
        self.needs = model["needs"][self.group]
        self.answers = model["answers"][self.group]
        self.no_car = model["no_car"][self.group]
        self.lost = model["points"]["emergency_lost"]

    def prior(self, lead: Lead) -> dict[str, float]:
        course = read_course(self.chat["opening"])
        weights = dict.fromkeys(self.needs, 0.0)
        for usual, share in self.model["shares"][self.group][self.chat["complaint"]].items():
            sign = "none" if usual in lead.ruled_out else usual
            weights[sign] += (1 - lead.share) * share * self.model["courses"][sign].get(course, 1)
        # Those whom the lead is right about open like people with no sign.
        weights[lead.sign] += lead.share * self.model["courses"]["none"].get(course, 1)
        total = sum(weights.values())
        return {sign: weight / total for sign, weight in weights.items() if weight}

    def leaving(self, question: str, already_asked: int) -> float:
        model = self.model
        strain = model["effort"].get(question, 1) * (1 + model["fatigue"] * already_asked)
        return min(0.8, model["impatience"][self.group][self.band] * strain)

    def open_sites(self) -> list[str]:
        found = []
        for site, rules in self.model["sites"].items():
            arrives = self.moment.hour * 60 + self.moment.minute
            if site != "video":
                arrives += self.model["getting_ready"] + self.minutes_to(site)
            opens, closes = rules["hours"][self.moment.weekday() >= 5]
            in_time = opens * 60 <= arrives <= closes * 60 - rules["last_walk_in"]
            if in_time and (rules["children"] or self.group != "child"):
                found.append(site)
        return found

    def minutes_to(self, site: str) -> int:
        return self.model["travel"][self.chat["town"]][site]

    def going(self, site: str, no_car: float) -> float:
        odds = self.model["going"]
        if site == "video":
            return odds["video"]
        minutes = self.minutes_to(site)
        on_foot = odds["walk" if minutes <= odds["near"] else "stranded"]
        return no_car * on_foot + (1 - no_car) * (odds["car"] - odds["per_minute"] * minutes)

    def options(self, no_car: float) -> list[Option]:
        points, nurse = self.model["points"], self.model["nurse"]
        alone = self.moment.weekday() >= 5 or self.band == self.model["thin_band"]
        reach = nurse["one" if alone else "two"]
        price, needless = (
            nurse["minutes"] / nurse["minutes_per_point"],
            points["needless_emergency"],
        )
        by_nurse = (reach, reach * nurse["books"], reach + (1 - reach) * self.lost)
        options: list[Option] = [
            ({"advice": "nurse"}, (by_nurse[0] - price, by_nurse[1] - price, by_nurse[2] - price)),
            ({"advice": "emergency"}, (needless, needless, 1.0)),
        ]
        youngest, oldest = self.model["no_home_ages"]
        if not youngest <= self.chat["age"] <= oldest:
            options.append(({"advice": "home"}, (1.0, 0.0, points["emergency_home"])))
        sites = self.open_sites()
        if sites:
            site = max(sites, key=lambda site: self.going(site, no_car))
            worth = (0.0, self.going(site, no_car), self.lost)
            options.append(({"advice": "clinic", "site": site}, worth))
        return options
