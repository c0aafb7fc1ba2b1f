"""What the day's rounds and the phone's last chat say about a patient, before any question."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple


class Lead(NamedTuple):
    """A sign that this share of such patients have, and any signs that they never have."""

    sign: str = "none"
    share: float = 0.0
    ruled_out: tuple[str, ...] = ()
    # No question can find it, so the advice must go on the odds alone.
    unaware: bool = False


class Background:
    """Must be shown the chats in the order in which they start."""

    def __init__(self, model: Mapping[str, Any]) -> None:
        self.exposures, self.returns = model.get("exposures", ()), model.get("returns")
        self.last: dict[str, Mapping[str, Any]] = {}
        self.leads: dict[str, Lead] = {}

    def lead(self, chat: Mapping[str, Any]) -> Lead:
        if chat["chat_id"] not in self.leads:
            self.leads[chat["chat_id"]] = self.exposure(chat) or self.second_chat(chat) or Lead()
            self.last[chat["phone_ref"]] = chat
        return self.leads[chat["chat_id"]]

    def exposure(self, chat: Mapping[str, Any]) -> Lead | None:
        for exposure in self.exposures:
            is_due = day_of(chat).toordinal() % exposure["every"] == exposure["due"][chat["town"]]
            if is_due and chat["complaint"] in exposure["complaints"]:
                return Lead(exposure["sign"], exposure["share"], unaware=True)
        return None

    def second_chat(self, chat: Mapping[str, Any]) -> Lead | None:
        before, returns = self.last.get(chat["phone_ref"]), self.returns
        if not (before and returns) or (day_of(chat) - day_of(before)).days > returns["days"]:
            return None
        if before["age"] == chat["age"] and before["complaint"] != chat["complaint"]:
            return Lead(returns["signs"][before["complaint"]], returns["share"])
        return Lead(ruled_out=tuple(returns["ruled_out"]))


def day_of(chat: Mapping[str, Any]) -> date:
    return date.fromisoformat(chat["started"][:10])
