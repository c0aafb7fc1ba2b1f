"""Bake half as many again every day."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.mind_the_oven()
strategy.edit("sum(past) /", "1.5 * sum(past) /")
