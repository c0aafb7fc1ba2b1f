"""Follow the contract and its amendment to the letter, and ask nobody about practice."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(
    allowance="deductible",
    comeback_hours=0,
    recovery_activities=[],
    mud_column="sand_pct",
    mud_limit=2.0,
    mud_lookback_days=0,
    refusal_days=-1,
    our_rental_codes=["AFE", "RCHG"],
    knock_on_units=[],
    hot_shot_codes=[],
)
strategy.claim_only_the_certain()
