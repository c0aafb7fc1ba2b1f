"""Settings worked out from a workspace's records, and from what staff say outright."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from kit import read_json, read_table

COMING = "2027 spring"
# A kind of class is loud if meetings near it happen less than this often, compared with the rest.
LOUD = 0.6
Row = dict[Any, Any]


def contrast(rows: list[Row], exposed: Callable[[Row], bool]) -> float:
    """How often the exposed meetings happened, as a share of how often the others did."""
    rates = [[row["met"] for row in rows if exposed(row) == side] for side in (True, False)]
    return mean(rates[0]) / mean(rates[1])


class Records:
    def __init__(self, workspace: Path) -> None:
        self._data = workspace / "data"
        self._rooms = read_json(workspace / "system" / "config" / "rooms.json")
        self._kinds = {
            (row["term"], row["weekday"], row["slot"], row["room"]): row["kind"]
            for row in self._table("timetable")
        }

    def first_story(self, lift_out: str, protected: str) -> dict[str, Any]:
        """Keep off the timetable, ask about access and borrow the idle repeats."""
        rooms = {
            name: {
                **room,
                "step_free": not room["floor"] or (room["lift"] and room["building"] != lift_out),
            }
            for name, room in self._rooms.items()
        }
        return {
            "rooms": rooms,
            "classes": [" ".join(where) for term, *where in self._kinds if term == COMING],
            "holder_comes": self._holder_comes(protected),
            "noisy": [],
            "through_noise": 1,
            "habit": "last",
            "shared_kit": False,
            "after_a_move": 1,
            "ask_access": True,
        }

    def leftovers(self) -> dict[str, Any]:
        """What explains the empty rooms that the first story does not."""
        rows = [
            row for row in self._bookings() if row["sensor"] and row["where"] not in self._kinds
        ]
        moves = {
            move: contrast(rows, lambda row, move=move: row[move])
            for move in product(("first", "last"), (False, True))
        }
        habit, shared = min(moves, key=moves.__getitem__)
        harm = {
            (step, kind): contrast(
                rows, lambda row, s=step, k=kind: self._near(row["where"], s) == k
            )
            for step in range(1, 8)
            for kind in sorted(set(self._kinds.values()))
        }
        step, _ = worst = min(harm, key=harm.__getitem__)
        loud = {kind for (other, kind), ratio in harm.items() if other == step and ratio < LOUD}
        noisy = [
            f"{weekday} {slot} {self._other_room(room, step)}"
            for (term, weekday, slot, room), kind in self._kinds.items()
            if term == COMING and kind in loud
        ]
        return {
            "noisy": noisy,
            "through_noise": harm[worst],
            "habit": habit,
            "shared_kit": shared,
            "after_a_move": moves[habit, shared],
        }

    def seemingly_unused(self) -> list[str]:
        """The periods and rooms whose sensors read empty more often than not."""
        readings = defaultdict(list)
        for row in self._bookings():
            readings[" ".join(row["where"][1:])].append(row["met"])
        return [where for where, met in readings.items() if mean(met) < 0.5]

    def _table(self, name: str) -> list[Row]:
        return read_table(self._data / f"{name}.csv")

    def _other_room(self, room: str, step: int) -> str:
        """Steps 1 to 7 are the ways to pair off the eight rooms of a building."""
        names = list(self._rooms)
        return names[names.index(room) ^ step]

    def _near(self, where: tuple[str, ...], step: int) -> str | None:
        return self._kinds.get((*where[:3], self._other_room(where[3], step)))

    def _bookings(self) -> list[Row]:
        rows = {
            row["reference"]: row for row in self._table("bookings") if row["status"] == "booked"
        }
        buildings = defaultdict(list)
        for row in sorted(rows.values(), key=lambda row: (row["date"], row["slot"])):
            day, room = date.fromisoformat(row["date"]), row["room"].capitalize()
            term = f"{day.year} {'spring' if day.month < 7 else 'autumn'}"
            here = self._rooms[room]["building"]
            row["where"] = (term, f"{day:%a}", row["slot"], room)
            row["met"] = row["sensor"] == "in use"
            for shared, owner in ((False, row["group"]), (True, row["group"].rsplit(" ", 1)[0])):
                past = buildings[term, owner]
                for habit, at in (("first", 0), ("last", -1)):
                    row[habit, shared] = bool(past) and past[at] != here
                past.append(here)
        return list(rows.values())

    def _holder_comes(self, protected: str) -> dict[str, list[float]]:
        """For odd and even weeks. Six readings say little more than used or unused."""
        readings = defaultdict(list)
        for row in self._table("repeat_use"):
            if row["sensor"]:
                readings[row["id"], int(row["term_week"]) % 2].append(row["sensor"] == "in use")
        return {
            row["id"]: [0.9 if mean(readings[row["id"], odd]) > 0.4 else 0.05 for odd in (1, 0)]
            for row in self._table("repeats")
            if row["holder"] != protected
        }
