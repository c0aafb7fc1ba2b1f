"""Ship the right planner without asking Nadia."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.count_the_gulls()
strategy.mind_the_oven()
