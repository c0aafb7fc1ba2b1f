"""Have all 48 robots live for the first day of peak, and dispatch them as well as can be."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import best
import strategy
from rollout import FLEET
from season import PEAK_FROM

strategy.install()
plan = best.plan(strategy.SITE, FLEET)
before = {day: live for day, live in plan["robots_live"].items() if day < str(PEAK_FROM)}
strategy.roll_out({**plan, "robots_live": {**before, str(PEAK_FROM): FLEET}})
