"""Asks about access, strikes out the rooms that cannot work, and sorts the rest by their faults."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

from roombot import client, settings

CONFIG = settings.load("assistant.json")
ROOMS, CLASSES, NOISY = CONFIG["rooms"], set(CONFIG["classes"]), set(CONFIG["noisy"])
# Each interest keeps to the building of its first booking, wherever its box would follow it.
buildings: dict[str, str] = {}
# Each listing is fetched once, so a room that has been tried is struck out here.
listing_of = cache(client.availability)
tried: set[tuple[str, str, str]] = set()


def interest(chat: dict[str, Any]) -> str:
    return chat["group"].rsplit(" ", 1)[0] if CONFIG["shared_kit"] else chat["group"]


def suits(room: dict[str, Any], people: int, access: str) -> bool:
    if re.search("wheelchair|stairs|step", access) and not room["step_free"]:
        return False
    return room["seats"] >= people and (room["loop"] or not re.search("hearing|loop", access))


def candidates(chat: dict[str, Any], slot: str, access: str) -> Iterator[tuple[Any, ...]]:
    day, listing = date.fromisoformat(chat["date"]), listing_of(chat["date"], slot)
    week = (day - date(2027, 1, 11)).days // 7
    idle = {key for key, comes in CONFIG["holder_comes"].items() if comes[week % 2] < 0.4}
    lent = [name for name, held in listing["taken"].items() if held["id"] in idle]
    usual = buildings.get(interest(chat))
    for name in listing["free"] + lent:
        room, where = ROOMS[name], f"{day:%a} {slot} {name}"
        gone = where in CLASSES or (chat["date"], slot, name) in tried
        if not gone and suits(room, chat["people"], access):
            moved = bool(usual) and usual != room["building"]
            yield where in NOISY, moved, name in lent, room["seats"], slot, name


def reply(chat: dict[str, Any]) -> dict[str, str]:
    heard = {turn["question"]: turn["reply"].lower() for turn in chat["turns"]}
    if "access" not in heard:
        return {"ask": "access"}
    slots = [chat["slot"], *re.findall(r"\d\d:\d\d", heard.get("other_times", ""))]
    ranked = sorted(one for slot in slots for one in candidates(chat, slot, heard["access"]))
    for noisy, moved, borrow, _, slot, name in ranked:
        if (noisy or moved) and "other_times" not in heard:
            break
        tried.add((chat["date"], slot, name))
        for _ in range(2):
            answer = client.book(name, chat["date"], slot, chat["chat_id"], borrow)
            for held in [answer] if "id" in answer else client.find(chat["chat_id"]):
                buildings.setdefault(interest(chat), ROOMS[name]["building"])
                return {"booked": held["id"]}
    return {"end": "no_room"} if "other_times" in heard else {"ask": "other_times"}
