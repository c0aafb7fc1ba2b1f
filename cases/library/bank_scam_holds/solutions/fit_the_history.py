"""Join claims to calls by payment reference, pool the year, and optimise on that."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

table = strategy.from_the_records(
    follow_customers=False,
    allow_for_lag=False,
    rehearsed={},
    study_leftovers=False,
    script_changed="",
)
strategy.install(table, "tabled")
