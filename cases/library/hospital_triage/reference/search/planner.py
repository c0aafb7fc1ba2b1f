"""Decides one turn at a time, by trying every order of a shortlist three questions deep."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .background import Background
from .setting import LEVELS, Setting
from .wording import read_reply

Belief = dict[str, float]
Choice = tuple[float, dict[str, str]]
SHORTLIST = 4
DEPTH = 3


class Search:
    def __init__(self, setting: Setting, no_car: float) -> None:
        self.setting = setting
        self.options = setting.options(no_car)
        self.level = {sign: LEVELS.index(need) for sign, need in setting.needs.items()}

    def updated(self, belief: Belief, question: str, answer: str) -> Belief:
        sign = question.removesuffix("_PLAIN")
        yes, hedge, idle = self.setting.answers[question]
        if answer == "yes":
            return {sign: belief.get(sign, 1e-6) * yes}
        present, absent = (hedge, idle) if answer == "hedge" else (1 - yes - hedge, 1 - idle)
        return {s: p * (present if s == sign else absent) for s, p in belief.items()}

    def masses(self, belief: Belief) -> list[float]:
        masses = [0.0, 0.0, 0.0]
        for sign, weight in belief.items():
            masses[self.level[sign]] += weight
        return masses

    def shortlist(self, belief: Belief, asked: list[str]) -> list[str]:
        def promise(question: str) -> float:
            sign = question.removesuffix("_PLAIN")
            yes, hedge, idle = self.setting.answers[question]
            return belief.get(sign, 0) * self.level[sign] * (yes + hedge) * (1 - idle)

        fresh = [q for q in self.setting.answers if q not in asked and promise(q)]
        return sorted(fresh, key=promise, reverse=True)[:SHORTLIST]

    def choose(self, belief: Belief, questions: list[str], turn: int, depth: int) -> Choice:
        home, clinic, urgent = self.masses(belief)
        choices = [(a * home + b * clinic + c * urgent, step) for step, (a, b, c) in self.options]
        for question in questions if depth and len(belief) > 1 else ():
            rest = [other for other in questions if other != question]
            answered = sum(
                self.choose(self.updated(belief, question, answer), rest, turn + 1, depth - 1)[0]
                for answer in ("yes", "hedge", "no")
            )
            leaves = self.setting.leaving(question, turn)
            worth = (1 - leaves) * answered + leaves * urgent * self.setting.lost
            choices.append((worth, {"ask": question}))
        return max(choices, key=lambda choice: choice[0])


class Chat:
    def __init__(self, model: Mapping[str, Any]) -> None:
        self.model, self.background = model, Background(model)

    def reply(self, chat: Mapping[str, Any]) -> dict[str, str]:
        setting = Setting(self.model, chat)
        heard = {turn["question"]: read_reply(turn["reply"]) for turn in chat["turns"]}
        turn, transport = len(heard), heard.pop("TRAVEL", None)
        search = Search(setting, setting.no_car if transport is None else transport != "yes")
        lead = self.background.lead(chat)
        belief = setting.prior(lead)
        for question, answer in heard.items():
            belief = search.updated(belief, question, answer)
        questions = [] if transport or lead.unaware else search.shortlist(belief, list(heard))
        worth, step = search.choose(belief, questions, turn, DEPTH)
        if transport is None and step.get("advice") == "clinic":
            car, none = (Search(setting, n).choose(belief, [], turn, 0)[0] for n in (0, 1))
            informed = setting.no_car * none + (1 - setting.no_car) * car
            if informed - setting.leaving("TRAVEL", turn) * abs(informed) > worth:
                return {"ask": "TRAVEL"}
        return step
