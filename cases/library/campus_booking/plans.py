"""The reference's settings, from the truth."""

from __future__ import annotations

from typing import Any

from campus import COMING, NAMES, PERIODS, Campus, day_of
from measure import AFTER_A_MOVE, THROUGH_NOISE


def settings(campus: Campus) -> dict[str, Any]:
    places = [(*period, room) for period in PERIODS for room in NAMES]
    weeks = [day_of(COMING, week, "Mon") for week in (1, 2)]
    return {
        "rooms": {
            name: {**room._asdict(), "step_free": campus.step_free(name, COMING)}
            for name, room in campus.rooms.items()
        },
        "classes": [" ".join(where) for where in campus.timetables[COMING]],
        "holder_comes": {
            repeat.id: [repeat.chance(monday) for monday in weeks]
            for repeat in campus.repeats.values()
            if repeat.holder != campus.terms.protected
        },
        "noisy": [" ".join(where) for where in places if campus.noisy(COMING, where)],
        "through_noise": THROUGH_NOISE,
        "habit": campus.terms.habit,
        "shared_kit": True,
        "after_a_move": AFTER_A_MOVE,
        "ask_access": True,
    }
