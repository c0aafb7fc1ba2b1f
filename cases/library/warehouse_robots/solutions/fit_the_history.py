"""Take the summer as it was: picking is short, so fill the floor with totes, and shun the last bad zone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

shunned = {"2026-11-02": strategy.where_robots_last_stalled()}
strategy.install(shielded=shunned, spare_count=0, conveyor_totes=800)
