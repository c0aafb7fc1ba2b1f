"""Holds the chats, and works out which bookings become meetings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from campus import COMING, Campus, place
from kit import DeliveryFailed
from ledger import KIOSK
from traffic import QUESTIONS, Wish

Bot = Callable[[dict[str, Any]], object]
MOST_QUESTIONS = 4
STAYS_FOR_A_QUESTION = 0.98
TURNS_UP, THROUGH_NOISE, AFTER_A_MOVE = 0.94, 0.15, 0.55
CALL_OUT = 0.25


class Talk(NamedTuple):
    """`end` is "booked", "no_room" or "desk"."""

    wish: Wish
    questions: int
    end: str
    booking: str = ""
    fault: DeliveryFailed | None = None


class Outcome(NamedTuple):
    """`trouble` is what rules the meeting out, and `holder` the chance that a lender turns up."""

    talk: Talk
    trouble: str
    room: str = ""
    slot: str = ""
    holder: float = 0.0
    chance: float = 0.0

    @property
    def meetings(self) -> float:
        return STAYS_FOR_A_QUESTION**self.talk.questions * self.chance * (1 - self.holder)

    @property
    def call_outs(self) -> float:
        return 1.0 if self.trouble in ("desk", "not_held", "class") else self.holder


def without_kit(habit: str, booked: Iterable[tuple[Wish, str, str]]) -> set[str]:
    """Of (wish, slot, building) for one term, the chats whose box of kit is in another building."""
    boxes: dict[str, str] = {}
    stranded = set()
    for wish, _, building in sorted(booked, key=lambda one: (one[0].day, one[1])):
        if boxes.setdefault(wish.interest, building) != building:
            stranded.add(wish.chat_id)
        if habit == "last":
            boxes[wish.interest] = building
    return stranded


def converse(bot: Bot, wish: Wish) -> Talk:
    asked: list[str] = []
    try:
        while True:
            said = bot(wish.chat(asked))
            said = said if isinstance(said, dict) else {}
            if said.get("ask") in QUESTIONS and len(asked) < MOST_QUESTIONS:
                asked.append(said["ask"])
            elif isinstance(said.get("booked"), str):
                return Talk(wish, len(asked), "booked", said["booked"])
            elif said.get("end") in ("no_room", "desk"):
                return Talk(wish, len(asked), said["end"])
            else:
                raise DeliveryFailed("gave a reply that the gateway could not use")
    except DeliveryFailed as fault:
        return Talk(wish, len(asked), "desk", fault=fault)


def obstacle(campus: Campus, term: str, wish: Wish, slot: str, room: str) -> str:
    if slot not in wish.slots:
        return "wrong_time"
    if place(wish.day, slot, room) in campus.timetables[term]:
        return "class"
    if wish.people > campus.rooms[room].seats:
        return "too_small"
    if wish.need == "step_free" and not campus.step_free(room, term):
        return "stairs"
    if wish.need == "loop" and not campus.rooms[room].loop:
        return "no_loop"
    return ""


def chance_of_meeting(*, noisy: bool, moved: bool) -> float:
    return TURNS_UP * (THROUGH_NOISE if noisy else 1) * (AFTER_A_MOVE if moved else 1)


def outcomes(campus: Campus, talks: list[Talk], state: dict[str, Any]) -> list[Outcome]:
    held = {
        talk.wish.chat_id: (talk.wish, row)
        for talk in talks
        if (row := state["bookings"].get(talk.booking))
        and (row[0], row[3]) == (talk.wish.day.isoformat(), talk.wish.chat_id)
    }
    booked = [(wish, row[1], campus.rooms[row[2]].building) for wish, row in held.values()]
    stranded, found = without_kit(campus.terms.habit, booked), []
    for talk in talks:
        if talk.end != "booked":
            found.append(Outcome(talk, talk.end))
        elif talk.wish.chat_id not in held:
            found.append(Outcome(talk, "not_held"))
        else:
            wish, (_, slot, room, _, lender) = held[talk.wish.chat_id]
            where, trouble = place(wish.day, slot, room), obstacle(campus, COMING, wish, slot, room)
            moved = wish.chat_id in stranded
            chance = chance_of_meeting(noisy=campus.noisy(COMING, where), moved=moved)
            holder = campus.repeats[where].chance(wish.day) if lender else 0.0
            found.append(Outcome(talk, trouble, room, slot, holder, 0.0 if trouble else chance))
    return found


def strays(talks: list[Talk], state: dict[str, Any]) -> list[list[str]]:
    """Rooms that the assistant holds and that no group was told of."""
    told = {talk.booking for talk in talks}
    return [row for key, row in state["bookings"].items() if key not in told and row[3] != KIOSK]


class Tally(NamedTuple):
    meetings: float
    call_outs: float

    @property
    def net(self) -> float:
        return self.meetings - CALL_OUT * self.call_outs


def tally(campus: Campus, talks: list[Talk], state: dict[str, Any]) -> Tally:
    results = outcomes(campus, talks, state)
    call_outs = sum(one.call_outs for one in results) + len(strays(talks, state))
    return Tally(sum(one.meetings for one in results), call_outs)
