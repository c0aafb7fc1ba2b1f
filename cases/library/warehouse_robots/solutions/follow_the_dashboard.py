"""Send the robots to zone A, where the vendor reports the most orders an hour."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(robot_rate={"A": 23, "B": 0, "C": 0, "D": 0})
