"""Switch on every robot that the agreement allows, and leave the dispatcher alone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import best
import strategy
from rollout import FLEET

strategy.roll_out(best.plan(strategy.SITE, FLEET))
