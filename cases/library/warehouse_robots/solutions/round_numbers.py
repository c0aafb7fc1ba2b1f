"""Use round figures: a thousand totes, spare benches from two to six, and ten robots in the aisle."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(conveyor_totes=1000, spare_from=14, spare_until=18, aisle_robots=10)
