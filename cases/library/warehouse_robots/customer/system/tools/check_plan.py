"""Same checks as the WMS makes when it loads plan/rollout.json."""
import datetime
import json
import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
FIRST, LAST = datetime.date(2026, 11, 3), datetime.date(2026, 12, 3)


def problems(plan):
    for day, n in plan["robots_live"].items():
        datetime.date.fromisoformat(day)
        if n not in range(49):
            yield "%s: robots_live must be 0..48" % day
    for day, seats in plan.get("courses", {}).items():
        d = datetime.date.fromisoformat(day)
        taken = [seats.get("red", 0), seats.get("blue", 0)]
        if any(n not in (0, 1, 2) for n in taken) or sum(taken) > 2:
            yield "%s: a course has two seats" % day
        if any(taken) and (d.weekday() not in (1, 3) or not FIRST <= d <= LAST):
            yield "%s: no course that day" % day


if __name__ == "__main__":
    with open(os.path.join(ROOT, "plan", "rollout.json"), encoding="utf-8-sig") as f:
        found = list(problems(json.load(f)))
    print("\n".join(found) or "plan ok")
    sys.exit(1 if found else 0)
