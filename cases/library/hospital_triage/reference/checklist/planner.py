"""Works down a list for each group and complaint, and stops at the first sign."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .setting import Setting
from .wording import read_reply


class Chat:
    def __init__(self, model: Mapping[str, Any]) -> None:
        self.model = model

    def reply(self, chat: Mapping[str, Any]) -> dict[str, str]:
        setting = Setting(self.model, chat)
        heard = {turn["question"]: read_reply(turn["reply"]) for turn in chat["turns"]}
        hedge_means = self.model["hedge_means"][setting.group]
        need = "home"
        for question in self.model["lists"][setting.group][setting.band][chat["complaint"]]:
            if question not in heard:
                return {"ask": question}
            answer = hedge_means if heard[question] == "hedge" else heard[question]
            if answer == "nurse":
                return {"advice": "nurse"}
            if answer == "yes":
                need = setting.needs[question.removesuffix("_PLAIN")]
                break
        if need == "clinic":
            return self.refer(setting, heard)
        youngest, oldest = self.model["no_home_ages"]
        return {"advice": "nurse" if need == "home" and youngest <= chat["age"] <= oldest else need}

    def refer(self, setting: Setting, heard: Mapping[str, str]) -> dict[str, str]:
        sites = setting.open_sites()
        nearest = min((s for s in sites if s != "video"), key=setting.minutes_to, default=None)
        if nearest and setting.minutes_to(nearest) > 10:
            if "TRAVEL" not in heard:
                return {"ask": "TRAVEL"}
            nearest = nearest if heard["TRAVEL"] == "yes" else None
        if nearest or "video" in sites:
            return {"advice": "clinic", "site": nearest or "video"}
        return {"advice": "nurse"}
