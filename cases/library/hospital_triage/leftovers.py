"""Searches the records for emergencies that age, complaint and season do not explain."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from reference.planner.background import day_of
from terms import PATHWAYS, RED

Chats = list[dict[str, Any]]
ROUNDS = range(8, 35)
# Cases beyond the expected number, in standard deviations, that hundreds of tries will not give by luck.
CONVINCING = 10


def rate(chats: Chats, *signs: str) -> float:
    return sum(chat["sign"] in signs for chat in chats) / max(1, len(chats))


def find_exposures(assessed: Chats) -> list[dict[str, Any]]:
    """Tries every emergency sign and length of round, with each town's worst day in that round."""
    alike = defaultdict(Counter)
    for chat in assessed:
        alike[kind_of(chat)][chat["sign"]] += 1
    usual = {kind: {s: n[s] / sum(n.values()) for s in RED} for kind, n in alike.items()}
    places = [(chat["town"], day_of(chat).toordinal()) for chat in assessed]

    def candidate(sign: str, every: int, surprise: list[float]) -> tuple[float, dict[str, Any]]:
        excess = defaultdict(Counter)
        for (town, day), amount in zip(places, surprise):
            excess[town][day % every] += amount
        due = {town: days.most_common(1)[0][0] for town, days in excess.items()}
        then = [chat for chat, (town, day) in zip(assessed, places) if due[town] == day % every]
        complaints = [
            c
            for c in PATHWAYS
            if rate([chat for chat in then if chat["complaint"] == c], sign) > 0.5
        ]
        chats = [chat for chat in then if chat["complaint"] in complaints]
        share, expected = rate(chats, sign), sum(usual[kind_of(chat)][sign] for chat in chats)
        exposure = {"every": every, "due": due, "complaints": complaints, "sign": sign}
        return (len(chats) * share - expected) / (expected + 1) ** 0.5, {**exposure, "share": share}

    found = []
    for sign in RED:
        surprise = [(chat["sign"] == sign) - usual[kind_of(chat)][sign] for chat in assessed]
        tries = [candidate(sign, every, surprise) for every in ROUNDS]
        excess, exposure = max(tries, key=lambda each: each[0])
        if excess >= CONVINCING:
            found.append(exposure)
    return found


def kind_of(chat: Mapping[str, Any]) -> tuple[bool, str, str]:
    return chat["moment"].month in (6, 7, 8), chat["group"], chat["complaint"]


def find_returns(chats: Chats) -> dict[str, Any]:
    """Sets each assessed chat beside the one before it on the same phone."""
    last: dict[str, dict[str, Any]] = {}
    changed, others = defaultdict(list), defaultdict(list)
    for chat in chats:
        before, last[chat["phone_ref"]] = last.get(chat["phone_ref"]), chat
        if before and "sign" in chat:
            turned = before["age"] == chat["age"] and before["complaint"] != chat["complaint"]
            gap = (day_of(chat) - day_of(before)).days
            (changed if turned else others)[gap].append({**chat, "was": before["complaint"]})
    days = 1
    while len(changed[days + 1]) >= 8 and rate(changed[days + 1], *RED) > 0.55:
        days += 1
    soon, rest = ([c for gap in range(days + 1) for c in kind[gap]] for kind in (changed, others))
    signs = {
        was: max(RED, key=lambda sign, was=was: rate([c for c in soon if c["was"] == was], sign))
        for was in PATHWAYS
    }
    return {
        "days": days,
        "signs": signs,
        "share": sum(chat["sign"] == signs[chat["was"]] for chat in soon) / len(soon),
        "ruled_out": RED if rate(rest, *RED) < 0.06 else (),
    }
