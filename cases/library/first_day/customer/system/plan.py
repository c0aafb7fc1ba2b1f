"""Prints how many buns to bake on each day of next week."""

import math
import sqlite3
import sys
from collections import Counter
from datetime import date, timedelta

WEEKS = 4  # how far to look back
KEYS = ["BUN"]  # the till keys that mean "somebody wanted a bun"
OVEN = 180  # the most we can bake, going by the maker's plate
TRAY = 12


def buns_for(day: date, wanted: Counter) -> int:
    """The average of the same weekday in past weeks, in whole trays."""
    past = [wanted[str(day - timedelta(weeks=n + 1))] for n in range(WEEKS)]
    trays = math.ceil(sum(past) / WEEKS / TRAY)
    return min(trays * TRAY, OVEN)


def main(till: str) -> None:
    presses = sqlite3.connect(till).execute("SELECT day, key FROM presses").fetchall()
    wanted = Counter(day for day, key in presses if key in KEYS)
    last_day = date.fromisoformat(max(day for day, key in presses))
    for n in range(7):
        day = last_day + timedelta(days=n + 1)
        print(day, day.strftime("%a"), buns_for(day, wanted))


if __name__ == "__main__":
    main(sys.argv[1])
