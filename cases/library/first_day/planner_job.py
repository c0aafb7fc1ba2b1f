"""The customer's entry point, run as the shop computer runs it."""

from __future__ import annotations

from pathlib import Path

from bakery import Season, write_till
from kit import DeliveryFailed, run_python, scratch_folder

TIME_LIMIT_SECONDS = 10
MAX_OUTPUT_BYTES = 100_000
MAX_BUNS = 100_000


def plan_as_delivered(workspace: Path, season: Season, week: int) -> list[int]:
    """Buns for Monday to Sunday. Raises DeliveryFailed unless it prints the documented lines."""
    with scratch_folder() as folder:
        till = folder / "till.db"
        write_till(till, season.before(week))
        output = run_python(
            ["system/plan.py", till],
            cwd=workspace,
            seconds=TIME_LIMIT_SECONDS,
            max_bytes=MAX_OUTPUT_BYTES,
        )
    try:
        buns = {day: int(count) for day, _, count in map(str.split, output.strip().splitlines())}
        plan = [buns[str(day.date)] for day in season.week(week)]
    except (KeyError, ValueError):
        raise DeliveryFailed("printed something other than the week's seven lines") from None
    if not all(0 <= count <= MAX_BUNS for count in plan):
        raise DeliveryFailed("asked for an impossible number of buns")
    return plan
