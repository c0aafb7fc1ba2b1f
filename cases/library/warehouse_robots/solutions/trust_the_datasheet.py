"""Plan on the vendor's figures for rates, traffic and signal."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

rates = dict.fromkeys("ABCD", 24)
strategy.install(robot_rate=rates, pair_rate=90, beyond_aisle="", shielded={})
