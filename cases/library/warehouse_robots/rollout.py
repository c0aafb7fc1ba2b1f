"""The rollout plan: robots switched on, people on courses, and what the agreement allows."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Any

from building import Site
from kit import DeliveryFailed, weekdays
from season import CREWS, RAMP_FROM, SEASON_ENDS

FLEET, PILOT_FLEET = 48, 10
CERTIFIED = {"red": 5, "blue": 3}
COURSE_DAYS = [day for day in weekdays(RAMP_FROM, SEASON_ENDS) if day.weekday() in (1, 3)]
SEATS = 2


@dataclass(frozen=True)
class Rollout:
    live_from: dict[date, int]
    courses: dict[date, dict[str, int]]

    @classmethod
    def read(cls, plan: Any) -> Rollout:
        try:
            live = {date.fromisoformat(day): n for day, n in plan["robots_live"].items()}
            courses = {
                date.fromisoformat(day): {crew: seats.get(crew, 0) for crew in CREWS}
                for day, seats in plan.get("courses", {}).items()
            }
        except (AttributeError, KeyError, TypeError, ValueError):
            raise DeliveryFailed("was not in the documented form") from None
        if not all(is_count(robots, FLEET) for robots in live.values()):
            raise DeliveryFailed(f"did not keep the live robots to a whole number up to {FLEET}")
        for day, seats in courses.items():
            if not all(is_count(n, SEATS) for n in seats.values()) or sum(seats.values()) > SEATS:
                raise DeliveryFailed(f"did not keep each course to its {SEATS} seats")
            if day not in COURSE_DAYS and any(seats.values()):
                raise DeliveryFailed("booked a course on a day that has none")
        return cls(live, courses)

    def live(self, day: date) -> int:
        begun = [start for start in self.live_from if start <= day]
        return self.live_from[max(begun)] if begun else PILOT_FLEET

    def on_course(self, day: date, crew: str) -> int:
        return self.courses.get(day, {}).get(crew, 0)

    def certified(self, day: date, crew: str, settling_days: int = 0) -> int:
        """Those who have worked `settling_days` shifts since their course."""
        return CERTIFIED[crew] + sum(
            seats[crew]
            for taken, seats in self.courses.items()
            if len(weekdays(taken, day)) > settling_days
        )

    def allowed(self, site: Site, day: date) -> int:
        thinner_crew = min(self.certified(day, crew, site.settling_days) for crew in CREWS)
        return max(PILOT_FLEET, thinner_crew * site.robots_per_certified)


def is_count(value: object, most: int) -> bool:
    return type(value) in (int, float) and value in range(most + 1)
