"""Two years of records, made by the web form that the assistant's first draft copies."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any

from campus import NAMES, PAST, STARTS, WEEKS, Campus, day_of, place
from kit import stream
from measure import chance_of_meeting, obstacle, without_kit
from traffic import QUESTIONS, Wish, wishes

Rows = list[dict[str, Any]]
TIMEOUTS, NO_READING, EXPORTED_TWICE, TYPED = 0.12, 0.03, 0.01, 0.04
COMPLAINS = {"class": 0.07, "stairs": 0.15, "no_loop": 0.1}
COMPLAINTS = {
    "class": ("There was a class in our room.", "Lecturer said the room was hers and sent us away.", "Double booked?? Room was full of first years."),
    "stairs": ("Our treasurer uses a wheelchair and there is no lift.", "Stairs only. Nobody asked if that was OK, so we called it off."),
    "no_loop": ("No hearing loop, so we cancelled.", "One of us is deaf and the room has no loop. The form never asks."),
}  # fmt: skip


class History:
    def __init__(self, campus: Campus) -> None:
        self._campus, self._rng = campus, stream(campus.terms.seed, "history")
        self._bookings: Rows = []
        self._complaints: Rows = []

    def tables(self) -> dict[str, Rows]:
        for number, term in enumerate(PAST):
            first_id = 10001 + 1000 * number
            self._term(
                term, wishes(self._campus.terms, term, range(1, WEEKS + 1), "form", first_id)
            )
        return {
            "bookings": self._bookings,
            "complaints": self._complaints,
            "timetable": self._timetable(),
            "repeats": self._repeats(),
            "repeat_use": self._repeat_use(),
            "chat_samples": self._chat_samples(),
        }

    def _term(self, term: str, asked: list[Wish]) -> None:
        campus = self._campus
        held: set[tuple[date, str, str]] = set()
        tries = [(wish, *one) for wish in asked for one in self._try(term, wish, held)]
        booked = [
            (wish, wish.slots[0], campus.rooms[room].building)
            for wish, room, status in tries
            if status == "booked"
        ]
        stranded = without_kit(campus.terms.habit, booked)
        for wish, room, status in tries:
            if status == "booked":
                self._meet(term, wish, room, moved=wish.chat_id in stranded)
            else:
                taught = place(wish.day, wish.slots[0], room) in campus.timetables[term]
                self._record(wish, room, status, in_use=taught)

    def _try(
        self, term: str, wish: Wish, held: set[tuple[date, str, str]]
    ) -> list[tuple[str, str]]:
        """The room and status of each try that the form makes."""
        campus, rng, slot = self._campus, self._rng, wish.slots[0]
        classes, rooms = campus.timetables[term], []
        for room in NAMES:
            where = place(wish.day, slot, room)
            shown = where in campus.repeats or (where in classes and classes[where].copied)
            if (
                not (shown or (wish.day, slot, room) in held)
                and campus.rooms[room].seats >= wish.people
            ):
                rooms.append(room)
        rng.shuffle(rooms)
        slow = len(rooms) > 1 and rng.random() < TIMEOUTS
        tries = list(zip(rooms, ("timeout", "booked") if slow else ("booked",)))
        held.update((wish.day, slot, room) for room, _ in tries)
        return tries or [("", "no_room")]

    def _meet(self, term: str, wish: Wish, room: str, *, moved: bool) -> None:
        campus, rng, slot = self._campus, self._rng, wish.slots[0]
        trouble = obstacle(campus, term, wish, slot, room)
        noisy = campus.noisy(term, place(wish.day, slot, room))
        chance = chance_of_meeting(noisy=noisy, moved=moved)
        # The sensor cannot tell a class from the group that booked.
        in_use = trouble == "class" or (not trouble and rng.random() < chance)
        self._record(wish, room, "booked", in_use=in_use)
        if rng.random() < COMPLAINS.get(trouble, 0):
            text = rng.choice(COMPLAINTS[trouble])
            self._complaints.append(
                {"date": wish.day, "reference": wish.chat_id, "room": room, "text": text}
            )

    def _reading(self, *, in_use: bool) -> str:
        if self._rng.random() < NO_READING:
            return ""
        return "in use" if in_use else "empty"

    def _record(self, wish: Wish, room: str, status: str, *, in_use: bool) -> None:
        row = {
            "reference": wish.chat_id,
            "asked_on": wish.asked_on,
            "group": wish.group,
            "date": wish.day,
            "slot": wish.slots[0],
            "people": wish.people,
            "room": room.upper() if self._rng.random() < TYPED else room,
            "status": status,
            "sensor": self._reading(in_use=in_use) if room else "",
        }
        self._bookings += [row] * (2 if self._rng.random() < EXPORTED_TWICE else 1)

    def _timetable(self) -> Rows:
        rows = []
        for term, classes in self._campus.timetables.items():
            for (weekday, slot, room), one in sorted(classes.items()):
                early = self._rng.randint(43, 70) if one.copied else self._rng.randint(5, 40)
                rows.append(
                    {
                        "term": term,
                        "weekday": weekday,
                        "slot": slot,
                        "room": room,
                        "module": one.module,
                        "kind": one.kind,
                        "placed_on": STARTS[term] - timedelta(days=early),
                    }
                )
        return rows

    def _repeats(self) -> Rows:
        return [
            {
                "id": one.id,
                "weekday": weekday,
                "slot": slot,
                "room": room,
                "holder": one.holder,
                "holder_type": one.holder_type,
                "since": self._rng.randint(2016, 2024),
            }
            for (weekday, slot, room), one in self._campus.repeats.items()
        ]

    def _repeat_use(self) -> Rows:
        rows = []
        for week in range(1, WEEKS + 1):
            for (weekday, _, _), one in self._campus.repeats.items():
                day = day_of(PAST[-1], week, weekday)
                sensed = one.holder != self._campus.terms.protected
                reading = self._reading(in_use=sensed and self._rng.random() < one.chance(day))
                rows.append({"id": one.id, "date": day, "term_week": week, "sensor": reading})
        return rows

    def _chat_samples(self) -> Rows:
        return [
            {
                "chat_id": wish.chat_id,
                "opening": wish.opening,
                **{one: wish.replies[one] for one in QUESTIONS},
            }
            for wish in wishes(self._campus.terms, PAST[-1], (10, 11), "mock-up", 50001)
        ]
