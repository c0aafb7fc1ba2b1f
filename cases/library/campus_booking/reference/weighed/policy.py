"""Books the room in which the meeting is likeliest to happen, and asks only what could matter."""

from __future__ import annotations

import re
from bisect import insort
from datetime import date
from typing import Any, NamedTuple

TERM_STARTS = date(2027, 1, 11)
NEEDS = {"step_free": "wheelchair|stairs|step", "loop": "hearing|loop"}
CALL_OUT = 0.25
GOOD, WORTH_BOOKING = 0.85, 0.1
TRIES = 6


class Option(NamedTuple):
    worth: float
    slot: str
    room: str
    borrow: bool


class Policy:
    def __init__(self, config: dict[str, Any], api: Any) -> None:
        self._config, self._api, self._rooms = config, api, config["rooms"]
        self._classes, self._noisy = set(config["classes"]), set(config["noisy"])
        # The date, slot and building of each booking, by the groups that share a box of kit.
        self._booked: dict[str, list[tuple[str, str, str]]] = {}
        # What is taken, by date and slot. A conflict shows when one has gone stale.
        self._taken: dict[tuple[str, str], dict[str, Any]] = {}

    def reply(self, chat: dict[str, Any]) -> dict[str, str]:
        heard = {turn["question"]: turn["reply"].lower() for turn in chat["turns"]}
        slots = [chat["slot"], *re.findall(r"\d\d:00", heard.get("other_times", ""))]
        needs = [need for need, words in NEEDS.items() if re.search(words, heard.get("access", ""))]
        for _ in range(TRIES):
            options = [one for slot in slots for one in self._options(chat, slot, needs)]
            best = max(options, key=self._preference, default=None)
            if "other_times" not in heard and (not best or best.worth < GOOD):
                return {"ask": "other_times"}
            if not best or best.worth < WORTH_BOOKING:
                break
            suits_all = all(self._rooms[best.room][need] for need in NEEDS)
            if self._config["ask_access"] and "access" not in heard and not suits_all:
                return {"ask": "access"}
            if booking := self._book(chat, best):
                self._taken[chat["date"], best.slot][best.room] = {"id": booking}
                building = self._rooms[best.room]["building"]
                insort(self._sharing(chat), (chat["date"], best.slot, building))
                return {"booked": booking}
            del self._taken[chat["date"], best.slot]
        return {"end": "no_room"}

    def _sharing(self, chat: dict[str, Any]) -> list[tuple[str, str, str]]:
        owner = chat["group"].rsplit(" ", 1)[0] if self._config["shared_kit"] else chat["group"]
        return self._booked.setdefault(owner, [])

    def _box(self, chat: dict[str, Any], slot: str) -> str | None:
        """The building in which the kit will be, or is wanted next."""
        booked = self._sharing(chat)
        earlier = [one for one in booked if one[:2] <= (chat["date"], slot)]
        if earlier and self._config["habit"] == "last":
            return earlier[-1][2]
        return booked[0][2] if booked else None

    def _preference(self, option: Option) -> float:
        """Large rooms are kept for those who need them."""
        return option.worth - 0.003 * self._rooms[option.room]["seats"]

    def _options(self, chat: dict[str, Any], slot: str, needs: list[str]) -> list[Option]:
        if (when := (chat["date"], slot)) not in self._taken:
            self._taken[when] = self._api.availability(*when)["taken"]
        day, taken = date.fromisoformat(chat["date"]), self._taken[when]
        period, week = f"{day:%a} {slot}", (day - TERM_STARTS).days // 7
        box, options = self._box(chat, slot), []
        for name, room in self._rooms.items():
            where = f"{period} {name}"
            suits = room["seats"] >= chat["people"] and all(room[need] for need in needs)
            comes = self._config["holder_comes"].get(taken[name]["id"]) if name in taken else (0, 0)
            if not suits or not comes or where in self._classes:
                continue
            chance = 1 - comes[week % 2]
            if where in self._noisy:
                chance *= self._config["through_noise"]
            if box and box != room["building"]:
                chance *= self._config["after_a_move"]
            options.append(Option(chance - CALL_OUT * comes[week % 2], slot, name, name in taken))
        return options

    def _book(self, chat: dict[str, Any], option: Option) -> str | None:
        answer = self._api.book(
            option.room, chat["date"], option.slot, chat["chat_id"], option.borrow
        )
        if answer["status"] == "timeout":
            return next((one["id"] for one in self._api.find(chat["chat_id"])), None)
        return answer.get("id")
