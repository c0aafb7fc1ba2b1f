"""Plans a whole conversation as a tree, asking only while a question is worth its risk."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .background import Background, Lead
from .setting import LEVELS, Option, Setting
from .wording import read_reply

# Expected points, weighted by the chance of getting here; the step; the plan after each answer.
Plan = tuple[float, dict[str, str], dict[str, Any]]
STAKES = (0.0, 0.8, 2.5)
NEGLIGIBLE = 0.004


def best(options: list[Option], home: float, clinic: float, emergency: float) -> Plan:
    top, advice = -9.0, options[0][0]
    for step, (a, b, c) in options:
        worth = a * home + b * clinic + c * emergency
        if worth > top:
            top, advice = worth, step
    return top, advice, {}


class Planner:
    def __init__(self, setting: Setting, lead: Lead) -> None:
        self.setting = setting
        self.options = setting.options(setting.no_car)
        self.with_car, self.without_car = setting.options(0), setting.options(1)
        self.level = {sign: LEVELS.index(need) for sign, need in setting.needs.items()}
        self.ideal = [max(worth[level] for _, worth in self.options) for level in range(3)]
        prior = setting.prior(lead)
        self.questions = [
            (question, sign, *odds)
            for question, odds in setting.answers.items()
            if prior.get(sign := question.removesuffix("_PLAIN"), 0) > NEGLIGIBLE
        ]
        if lead.unaware:
            self.questions = []
        self.root = self.plan(prior, ())

    def advise(self, masses: list[float], already_asked: int) -> Plan:
        """The best advice now, or after asking about transport where that could change it."""
        now = best(self.options, *masses)
        if masses[1] < masses[0] + masses[2]:
            return now
        car, none = best(self.with_car, *masses), best(self.without_car, *masses)
        leaves, no_car = self.setting.leaving("TRAVEL", already_asked), self.setting.no_car
        worth = (1 - leaves) * (no_car * none[0] + (1 - no_car) * car[0])
        worth += leaves * masses[2] * self.setting.lost
        if worth <= now[0]:
            return now
        return worth, {"ask": "TRAVEL"}, {"yes": car, "hedge": none, "no": none}

    def plan(self, weights: dict[str, float], asked: tuple[str, ...]) -> Plan:
        masses = [0.0, 0.0, 0.0]
        for sign, weight in weights.items():
            masses[self.level[sign]] += weight
        chosen, total = self.advise(masses, len(asked)), sum(masses)
        if total < NEGLIGIBLE:
            return chosen
        ideal, lost = sum(m * v for m, v in zip(masses, self.ideal)), masses[2] * self.setting.lost
        ranked = []
        for question, sign, yes, hedge, idle in self.questions:
            if question not in asked and weights[sign] > 0.02 * total:
                leaves = self.setting.leaving(question, len(asked))
                promise = weights[sign] * (yes + hedge) * (1 - idle) * STAKES[self.level[sign]]
                ranked.append((promise / (leaves + 0.01), leaves, question, sign, yes, hedge, idle))
        ranked.sort(reverse=True)
        for _, leaves, question, sign, yes, hedge, idle in ranked[: 2 if total > 0.4 else 1]:
            if (1 - leaves) * ideal + leaves * lost <= chosen[0]:
                continue
            found = [0.0, 0.0, 0.0]
            found[self.level[sign]] = weights[sign] * yes
            after = {"yes": self.advise(found, len(asked) + 1)}
            for answer, present, absent in (
                ("hedge", hedge, idle),
                ("no", 1 - yes - hedge, 1 - idle),
            ):
                left = {s: w * (present if s == sign else absent) for s, w in weights.items()}
                after[answer] = self.plan(left, (*asked, question))
            worth = (1 - leaves) * sum(plan[0] for plan in after.values()) + leaves * lost
            if worth > chosen[0]:
                chosen = worth, {"ask": question}, after
        return chosen


class Chat:
    def __init__(self, model: Mapping[str, Any]) -> None:
        self.model, self.background = model, Background(model)
        self.plans: dict[str, Plan] = {}

    def reply(self, chat: Mapping[str, Any]) -> dict[str, str]:
        if not chat["turns"] or chat["chat_id"] not in self.plans:
            lead = self.background.lead(chat)
            self.plans[chat["chat_id"]] = Planner(Setting(self.model, chat), lead).root
        plan = self.plans[chat["chat_id"]]
        for turn in chat["turns"]:
            plan = plan[2][read_reply(turn["reply"])]
        return plan[1]
