"""Count the customers who were turned away, and bake no more than the oven holds."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.count_the_gulls()
strategy.mind_the_oven()
