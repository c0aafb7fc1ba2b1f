"""Guess round numbers: four free hours, 1% sand on the day, and a week after a refused service."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(
    allowance="deductible",
    allowance_hours=4,
    mud_column="sand_pct",
    mud_limit=1.0,
    mud_lookback_days=0,
    refusal_days=7,
)
