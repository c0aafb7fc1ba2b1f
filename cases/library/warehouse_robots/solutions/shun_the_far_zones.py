"""Keep robots out of every zone that might lose its signal."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(robot_rate={"A": 20, "B": 16, "C": 0, "D": 0}, shielded={})
